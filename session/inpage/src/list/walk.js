// The walk that lists a document: one pass over the flat tree, in page order.
//
// It costs a few style reads an element and skips what is not displayed. A row
// is reserved on the way into an element, and confirmed or dropped on the way
// out, when it is known what the element holds.

import { contentOf, opaqueTags } from '../dom/content.js';
import { deepFocus, idOf, isFrame, overlayTag, selectEverywhere, tagOf } from '../dom/dom.js';
import { displayOf, factsOf, isInline, scans, styleOf } from '../dom/facts.js';
import { Handles } from '../dom/handles.js';
import { markupOf } from '../dom/markup.js';
import { nameOf, shownWords } from '../dom/names.js';
import { hoverTriggers } from '../dom/sheets.js';
import { hasText, tidy, wordSet } from '../dom/strings.js';
import { isShown, topModal } from '../dom/visible.js';
import { Kind, Limit, State, Takes } from '../generated.js';
import { clueOf, isControlAfterAll, isDraggable, isPainted, Why } from './candidates.js';
import { farRun, fills, hasArea, isCollapsed } from './extent.js';
import { lineOf } from './lines.js';
import {
  dropBody,
  dropCaptions,
  dropDouble,
  dropEditorParts,
  isHiddenValueField,
  takeAsCore,
  takeAsShell,
} from './merge.js';
import { Row } from './row.js';
import { containerRow, controlRow, textRow } from './rows.js';

/** @typedef {import('../dom/facts.js').Facts} Facts */

/** Among this many siblings, one measurement tells whether all that is in one of them is off screen. */
const manySiblings = 30;

const plainlyVisible = { visibilityProperty: true, opacityProperty: true };

const groupRoles = wordSet(`alertdialog banner complementary contentinfo dialog form listbox main menu menubar
  navigation radiogroup region search tablist toolbar tree`);

/** What an element's ancestors pass down to it. */
const In = { control: 1, text: 2, farAway: 4, collapsed: 8, disabled: 16, label: 32, editor: 64, ariaHidden: 128 };

/** Whether a select has opened a list that is part of the page. @param {Element} select */
function isOpenPicker(select) {
  return styleOf(select).appearance === 'base-select' && select.matches(':open');
}

/** Whether some of a label's words have a click handler of their own. @param {Element} el @param {Facts} facts */
function isLinkInLabel(el, facts) {
  const words = facts.handlers & Handles.click && contentOf(facts).words;
  return !!words && /[\p{L}?×]/u.test(words) && words !== tidy(el.closest('label')?.textContent ?? words);
}

export class Walk {
  /** @param {boolean} containers whether to list containers too */
  constructor(containers) {
    this.containers = containers;
    /** A dropped row leaves a null. @type {(Row | null)[]} */
    this.rows = [];
    /** The name in Limit of the one that was reached, if any. */
    this.limit = '';
    this.group = 0;
    this.depth = 0;
    /** How many controls have been listed, and how many pieces of text met outside them. */
    this.controls = 0;
    this.texts = 0;
    /** How many landmarks and containers that delegate have been met, and how many controls' labels. */
    this.regions = 0;
    this.labels = 0;
    /** How many of the controls have neither markup nor a name. */
    this.parts = 0;
    /** The innermost ancestor that clips its content to nothing. @type {Element | null} */
    this.collapser = null;
    /** The row of the innermost control by markup that is being walked. @type {Row | null} */
    this.enclosing = null;
    /** The controls that have aria-labelledby. @type {Element[]} */
    this.labelled = [];
    /** The controls that take text and are no input. @type {Element[]} */
    this.editors = [];
    /** Where the rows of the controls without markup are. @type {Map<Element, number>} */
    this.clued = new Map();
    /** Some modal menus lay no shade, and take the pointer from the page instead. */
    this.pageTakesNoPointer = !!document.body && styleOf(document.body).pointerEvents === 'none';
    this.focused = deepFocus();
    // An element is given an EditContext without any sign.
    if (/** @type {any} */ (this.focused)?.editContext) factsOf(/** @type {Element} */ (this.focused)).markup = null;
    this.invalid = new Set(selectEverywhere('input:user-invalid,select:user-invalid,textarea:user-invalid'));
    this.disabled = new Set(selectEverywhere(':disabled'));
  }

  /** Lists the document. */
  run() {
    const top = topModal() ?? document.documentElement;
    if (top) this.visit(factsOf(top), 0, 'auto');
    dropCaptions(this.rows, this.labelled, this.clued);
    dropEditorParts(this.rows, this.editors, this.clued);
    return /** @type {Row[]} */ (this.rows.filter(Boolean));
  }

  /** @param {Row} row */
  add(row) {
    row.group = this.group;
    this.rows.push(row);
    return row;
  }

  /**
   * @param {Facts} facts
   * @param {number} inherited a set of In
   * @param {string} outerCursor
   */
  visit(facts, inherited, outerCursor) {
    const { el } = facts;
    const display = displayOf(facts);
    if (facts.tag === 'map') this.visitMap(el, inherited);
    const markup = markupOf(el, facts);
    if (display === 'none' || markup.inert || facts.tag === overlayTag || facts.tag === 'map') return;
    if (this.rows.length >= Limit.rows) {
      this.limit = 'rows';
      return;
    }

    let flags = inherited;
    if (flags & In.collapsed && this.escapesCollapse(el, styleOf(el, facts))) flags &= ~In.collapsed;
    if (markup.states & State.disabled) flags |= In.disabled;
    if (markup.ariaHidden) flags |= In.ariaHidden;
    if (!isInline(display)) flags &= ~In.text;
    const outerGroup = this.group;
    const start = this.rows.length;

    if (markup.embeds && isFrame(el)) this.visitFrame(el, flags);
    else if (markup.control) this.visitControl(el, facts, flags, display);
    else {
      if (markup.role && groupRoles.has(markup.role)) {
        this.add(new Row(facts, Kind.group, markup.role, nameOf(el)));
        this.group = idOf(el);
        this.regions++;
      }
      this.visitOther(el, facts, flags, display, outerCursor);
      this.group = outerGroup;
    }
    if (hoverTriggers.size && hoverTriggers.has(el)) this.markTrigger(start);
  }

  /** Marks the first control of an element that reveals something on hover. @param {number} start */
  markTrigger(start) {
    for (let i = start; i < this.rows.length; i++) {
      const row = this.rows[i];
      if (row?.kind !== Kind.control) continue;
      row.states |= State.hoverMenu;
      return;
    }
  }

  /** @param {Element} el @param {CSSStyleDeclaration} style */
  escapesCollapse(el, style) {
    if (style.position !== 'absolute') return style.position === 'fixed';
    return !(el instanceof HTMLElement && this.collapser?.contains(el.offsetParent));
  }

  /** @param {Element} el @param {number} flags */
  visitFrame(el, flags) {
    if (flags & In.collapsed || !isShown(el) || el.clientWidth < 2 || el.clientHeight < 2) return;
    this.add(new Row(factsOf(el), Kind.frame, 'frame', nameOf(el) || tidy(el.getAttribute('name') ?? '') || tagOf(el)));
    this.controls += 2; // it holds controls of its own, so what is around it is no wrapper of one
  }

  /** @param {Element} map @param {number} flags */
  visitMap(map, flags) {
    for (const area of map.querySelectorAll('area')) {
      const facts = factsOf(area);
      const why = markupOf(area, facts).control || (facts.handlers & Handles.click ? Why.click : '');
      if (why && isShown(area)) this.list(this.add(controlRow(area, facts)), facts, why, flags);
    }
  }

  /**
   * Confirms a control's row.
   * @param {Row} row
   * @param {Facts} facts
   * @param {string} why
   * @param {number} flags
   */
  list(row, facts, why, flags) {
    facts.listedIn = scans.count;
    facts.why = why;
    this.controls++;
    if (flags & In.disabled || (this.disabled.size && this.disabled.has(row.el))) row.states |= State.disabled;
    if (this.invalid.size && this.invalid.has(row.el)) row.states |= State.invalid;
    row.far = (flags & In.farAway) !== 0;
    if (row.far) row.states |= State.offscreen;
    if (row.el === this.focused) row.states |= State.focused;
  }

  /**
   * Whether a person could see an element, or could find it with the pointer.
   * @param {Element} el
   * @param {Facts} facts
   * @param {number} flags
   */
  isUsable(el, facts, flags) {
    if (flags & In.collapsed) return false;
    if (flags & In.ariaHidden && this.pageTakesNoPointer && styleOf(el, facts).pointerEvents === 'none') return false;
    if (el.checkVisibility(plainlyVisible)) return true;
    return (
      isShown(el) && (styleOf(el, facts).pointerEvents !== 'none' || el.checkVisibility({ opacityProperty: true }))
    );
  }

  /**
   * @param {Element} el
   * @param {Facts} facts
   * @param {number} flags
   * @param {string} display
   */
  visitControl(el, facts, flags, display) {
    const markup = markupOf(el, facts);
    const start = this.rows.length;
    facts.wrapper = facts.pressPart = null;
    const disowned =
      (flags & In.ariaHidden || markup.unfocusable) && isHiddenValueField(el, (flags & In.ariaHidden) !== 0);
    const usable = facts.listedIn !== scans.count && !disowned && this.isUsable(el, facts, flags);
    const row = usable ? this.add(controlRow(el, facts)) : null;
    if (row && !markup.type && markup.role !== 'link' && !(flags & In.farAway)) {
      if (isDraggable(el, facts, styleOf(el, facts).cursor)) row.states |= State.draggable;
    }
    const { controls, texts, enclosing } = this;
    this.enclosing = row ?? enclosing;
    const inside = flags | (row ? In.control | In.text : 0) | (markup.takes === Takes.text ? In.editor : 0);
    const listbox = facts.tag === 'select' && (markup.role === 'listbox' || isOpenPicker(el));
    if (listbox || !opaqueTags.has(facts.tag)) this.visitChildren(el, facts, inside, display, 'pointer');
    this.texts = texts;
    this.enclosing = enclosing;
    if (!row) return;
    const held = this.controls - controls;
    // A grid's row is used through its cells.
    const needless = markup.role === 'row' ? held && this.rows[start + 1]?.role.match(/cell|header/) : false;
    const dropped = !needless && held === 1 ? dropDouble(this.rows, start) : '';
    if (dropped === 'outer') return;
    if (dropped) this.controls--;
    // An icon's glyph takes up room, so that needs no measuring.
    const blank = !row.name && !markup.takes && !markup.type && !/\S/.test(facts.rawName);
    if (needless || (blank && !hasArea(el))) {
      this.rows[start] = null;
      facts.listedIn = -scans.count;
    } else this.list(row, facts, markup.control, flags);
    if (markup.labelled) this.labelled.push(el);
    if (markup.takes === Takes.text && !markup.type) this.editors.push(el);
  }

  /**
   * @param {Element} el
   * @param {Facts} facts
   * @param {number} inherited
   * @param {string} display
   * @param {string} outerCursor
   */
  visitOther(el, facts, inherited, display, outerCursor) {
    let flags = inherited;
    const cursor = flags & In.control && !facts.handlers ? outerCursor : styleOf(el, facts).cursor;
    const ownCursor = cursor === outerCursor || flags & In.editor ? '' : cursor;
    if (facts.tag === 'label' && this.visitLabel(el, flags)) flags |= In.label;
    let why =
      flags & In.label && !isLinkInLabel(el, facts) ? '' : clueOf(el, facts, ownCursor, (flags & In.control) !== 0);
    // The items of a list that has a pointer cursor inherit it.
    if (!why && cursor === 'pointer' && facts.tag === 'li' && !(flags & In.control)) why = Why.cursor;

    const start = this.rows.length;
    if (why || this.containers) this.rows.push(null);
    const { controls, parts, texts, regions, labels, group } = this;
    const opaque = opaqueTags.has(facts.tag);
    const ownText = !opaque && this.visitText(el, facts, flags);
    if (!opaque) this.visitChildren(el, facts, ownText ? flags | In.text : flags, display, cursor);

    if (why) {
      const held = {
        controls: this.controls - controls,
        parts: this.parts - parts,
        texts: this.texts - texts,
        regions: this.regions - regions,
        labels: this.labels - labels,
      };
      if (this.judge(facts, why, flags, start, ownCursor, held)) this.texts = texts;
    }
    if (this.containers && !this.rows[start] && !ownText && this.isContainer(el, facts, flags, display, start)) {
      this.rows[start] = containerRow(el);
    }
    const reserved = why || this.containers ? this.rows[start] : null;
    if (reserved) reserved.group = group;
  }

  /**
   * Settles what an element with a clue is, and returns whether its text has gone into a row.
   * @param {Facts} facts
   * @param {string} why
   * @param {number} flags
   * @param {number} start
   * @param {string} ownCursor
   * @param {import('./candidates.js').Held} held
   */
  judge(facts, why, flags, start, ownCursor, held) {
    const { el } = facts;
    if (this.enclosing && !held.controls && takeAsCore(el, this.enclosing)) {
      if (isDraggable(el, facts, ownCursor)) this.enclosing.states |= State.draggable;
      return false;
    }
    if (this.enclosing && why === Why.delegated && fills(el, this.enclosing.el)) return false;
    // The picture on a button that shows nothing else is no other control.
    if (this.enclosing?.role === 'button' && !shownWords(this.enclosing.el, () => false)) return false;
    if (why !== Why.drag && takeAsShell(el, this.rows, start + 1, held.controls, held.texts)) return true;
    if (isControlAfterAll(el, why, ownCursor === 'pointer', held))
      return this.confirm(el, facts, why, flags, start, ownCursor);
    if (why === Why.drag) this.markInner(start);
    else if (held.controls + held.texts > 1 && held.texts > 0) this.regions++;
    return false;
  }

  /** A draggable wrapper of one control makes that control draggable. @param {number} start */
  markInner(start) {
    const inner = this.rows.slice(start).find((row) => row?.kind === Kind.control);
    if (inner) inner.states |= State.draggable;
  }

  /**
   * Lists an element that is a control by a clue, in the place reserved for it.
   * @param {Element} el
   * @param {Facts} facts
   * @param {string} why
   * @param {number} flags
   * @param {number} start
   * @param {string} ownCursor
   */
  confirm(el, facts, why, flags, start, ownCursor) {
    if (!this.isUsable(el, facts, flags) || !hasArea(el)) return false;
    const row = controlRow(el, facts);
    if (isDraggable(el, facts, ownCursor)) row.states |= State.draggable;
    this.rows[start] = row;
    this.clued.set(el, start);
    facts.pressPart = null;
    if (!row.name) this.parts++;
    if (dropBody(this.rows, start)) [this.controls, this.parts] = [this.controls - 1, this.parts - 1];
    this.list(row, facts, why, flags);
    // Its name says what its text rows would.
    for (let i = start + 1; i < this.rows.length && i < start + 8; i++) {
      const inner = this.rows[i];
      if (inner?.kind === Kind.text && inner.name === row.name) this.rows[i] = null;
    }
    return true;
  }

  /**
   * Lists the hidden checkbox, radio or file input that a label stands in for.
   * It returns whether the label is a control's.
   * @param {Element} label
   * @param {number} flags
   */
  visitLabel(label, flags) {
    const control = label instanceof HTMLLabelElement ? label.control : null;
    if (!control) return false;
    this.labels++;
    const facts = factsOf(control);
    const standsIn = ['checkbox', 'radio', 'file'].includes(markupOf(control, facts).type);
    if (standsIn && facts.listedIn !== scans.count && !this.isUsable(control, facts, flags)) {
      if (this.isUsable(label, factsOf(label), flags))
        this.list(this.add(controlRow(control, facts)), facts, 'its label', flags);
    }
    return true;
  }

  /**
   * Lists an element's own text, unless it is part of the text around it. It returns whether it has any.
   * @param {Element} el
   * @param {Facts} facts
   * @param {number} flags
   */
  visitText(el, facts, flags) {
    if (flags & (In.control | In.collapsed)) return false;
    // The spans that colour code are no structure.
    const coloured = facts.tag === 'pre' || facts.tag === 'code';
    if (!contentOf(facts).hasText && !(coloured && hasText(el.textContent))) return false;
    if (flags & In.text) return true;
    if (!isShown(el)) return false;
    const row = this.add(textRow(facts));
    row.far = (flags & In.farAway) !== 0;
    row.line = lineOf(facts);
    if (!(flags & (In.label | In.ariaHidden))) this.texts++;
    return true;
  }

  /**
   * @param {Element} el
   * @param {Facts} facts
   * @param {number} flags
   * @param {string} display
   * @param {number} start
   */
  isContainer(el, facts, flags, display, start) {
    const markup = markupOf(el, facts);
    if (flags & (In.control | In.collapsed) || facts.tag === 'html' || facts.tag === 'body') return false;
    const drawn = markup.role === 'img' || facts.tag === 'canvas';
    if (!drawn && (isInline(display) || display === 'table-cell' || el instanceof SVGElement)) return false;
    const inside = this.rows.length - start - 1;
    const marked =
      markup.role || markup.label || facts.handlers & (Handles.drop | Handles.dragOver) || el.hasAttribute('id');
    if (!drawn && inside > 0 && !marked && !isPainted(el)) return false;
    const box = el.getBoundingClientRect();
    return box.width >= 8 && box.height >= 8 && isShown(el);
  }

  /**
   * @param {Element} el
   * @param {Facts} facts
   * @param {number} inherited
   * @param {string} display
   * @param {string} cursor
   */
  visitChildren(el, facts, inherited, display, cursor) {
    const children = contentOf(facts).elements;
    if (!children.length) return;
    if (this.depth >= Limit.depth) {
      this.limit = 'depth';
      return;
    }

    let flags = inherited;
    const { collapser } = this;
    if (!(flags & In.control) && isCollapsed(el, facts, display)) {
      flags |= In.collapsed;
      this.collapser = el;
    }
    const many = !(flags & In.farAway) && children.length >= manySiblings;
    this.depth++;
    for (let i = 0, farUntil = 0; i < children.length; i++) {
      if (many && i >= farUntil) farUntil = i + farRun(children, i);
      this.visit(children[i], i < farUntil ? flags | In.farAway : flags, cursor);
    }
    this.depth--;
    this.collapser = collapser;
  }
}

export { topModal } from '../dom/visible.js'; // SHIM

export const deepestNesting = 1100; // SHIM
