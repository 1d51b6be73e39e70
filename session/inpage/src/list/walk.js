// The walk that lists a document: one pass over the flat tree, in page order. It costs a few
// style reads an element and skips what is not displayed. draft.js decides which rows stay.

import { thicknessOf } from '../dom/boxes.js';
import { contentOf, opaqueTags } from '../dom/content.js';
import { isFrame, overlayTag, tagOf } from '../dom/dom.js';
import { displayOf, factsOf, isInline, scans, styleOf } from '../dom/facts.js';
import { Handles } from '../dom/handles.js';
import { markupOf } from '../dom/markup.js';
import { nameOf } from '../dom/names.js';
import { hoverTriggers } from '../dom/sheets.js';
import { hasText, tidy, wordSet } from '../dom/strings.js';
import { isShown, proxiedTypes, topModal } from '../dom/visible.js';
import { Kind, Limit, State, Takes } from '../generated.js';
import { isDraggable, isLinkInLabel, isPainted, Why, whyCandidate } from './candidates.js';
import { Draft, In } from './draft.js';
import { farRun, isCollapsed, lineOf } from './layout.js';
import { isHiddenValueField } from './merge.js';
import { Row } from './row.js';
import { containerRow, controlRow, textRow } from './rows.js';

/** Among this many siblings, one measurement tells whether all that is in one of them is off screen. */
const manySiblings = 30;
/** A frame that is narrower or lower than this is a tracker or a helper. */
const leastFrameSide = 2;
const leastContainerSide = 8;

const groupRoles = wordSet(`alertdialog banner complementary contentinfo dialog form listbox main menu menubar
  navigation radiogroup region search tablist toolbar tree`);

/** Whether a select has opened a list that is part of the page. @param {Element} select */
function isOpenPicker(select) {
  return styleOf(select).appearance === 'base-select' && select.matches(':open');
}

/** Whether an element is worth a row as a container. @param {Facts} facts @param {boolean} holdsRows */
function isContainer(facts, holdsRows) {
  const { el, tag } = facts;
  const { role, label } = markupOf(el, facts);
  const display = displayOf(facts);
  if (role !== 'img' && tag !== 'canvas') {
    if (tag === 'html' || tag === 'body') return false;
    if (isInline(display) || display === 'table-cell' || el instanceof SVGElement) return false;
    const marked = role || label || facts.handlers & (Handles.drop | Handles.dragOver) || el.hasAttribute('id');
    if (holdsRows && !marked && !isPainted(el)) return false;
  }
  return thicknessOf(el) >= leastContainerSide && isShown(el);
}

/** In its methods, `flags` is a set of In. */
export class Walk {
  draft = new Draft();
  /** The name in Limit of the one that was reached, if any. */
  limit = '';
  depth = 0;
  /** The innermost ancestor that clips its content to nothing. @type {Element | null} */
  collapser = null;

  /** @param {boolean} containers whether to list containers too */
  constructor(containers) {
    this.containers = containers;
  }

  /** Lists the document. */
  run() {
    const { focused } = this.draft;
    // An element is given an EditContext without any sign.
    if (focused && /** @type {any} */ (focused).editContext) factsOf(focused).markup = null;
    const top = topModal() ?? document.documentElement;
    if (top) this.visit(factsOf(top), 0, 'auto');
    return this.draft.finish();
  }

  /** @param {Facts} facts @param {number} inherited @param {string} outerCursor */
  visit(facts, inherited, outerCursor) {
    const { el } = facts;
    const { draft } = this;
    const display = displayOf(facts);
    if (facts.tag === 'map') this.visitMap(el, inherited);
    const markup = markupOf(el, facts);
    if (display === 'none' || markup.inert || facts.tag === overlayTag || facts.tag === 'map') return;
    const start = draft.rows.length;
    if (start >= Limit.rows) {
      this.limit = 'rows';
      return;
    }

    let flags = inherited;
    if (flags & In.collapsed && this.escapesCollapse(el)) flags &= ~In.collapsed;
    if (markup.states & State.disabled) flags |= In.disabled;
    if (markup.ariaHidden) flags |= In.ariaHidden;
    if (!isInline(display)) flags &= ~In.text;

    if (markup.embeds && isFrame(el)) this.visitFrame(el, flags);
    else if (markup.control) this.visitControl(facts, flags);
    else {
      const outerGroup = draft.group;
      if (markup.role && groupRoles.has(markup.role)) {
        draft.group = draft.add(new Row(facts, Kind.group, markup.role, nameOf(el))).id;
      }
      this.visitOther(facts, flags, outerCursor);
      draft.group = outerGroup;
    }
    if (hoverTriggers.size && hoverTriggers.has(el)) draft.markFirstControl(start, State.hoverMenu);
  }

  /** @param {Element} el */
  escapesCollapse(el) {
    const { position } = styleOf(el);
    if (position !== 'absolute') return position === 'fixed';
    return !(el instanceof HTMLElement && this.collapser?.contains(el.offsetParent));
  }

  /** @param {Element} el @param {number} flags */
  visitFrame(el, flags) {
    if (flags & In.collapsed || !isShown(el) || Math.min(el.clientWidth, el.clientHeight) < leastFrameSide) return;
    const name = nameOf(el) || tidy(el.getAttribute('name') ?? '') || tagOf(el);
    this.draft.add(new Row(factsOf(el), Kind.frame, 'frame', name));
    this.draft.met.controls += 2; // it holds controls of its own, so what is around it is no wrapper of one
  }

  /** @param {Element} map @param {number} flags */
  visitMap(map, flags) {
    for (const area of map.querySelectorAll('area')) {
      const facts = factsOf(area);
      const why = markupOf(area, facts).control || (facts.handlers & Handles.click ? Why.click : '');
      if (why && isShown(area)) this.draft.confirm(this.draft.add(controlRow(facts)), why, flags);
    }
  }

  /** @param {Facts} facts @param {number} flags */
  visitControl(facts, flags) {
    const { el } = facts;
    const { draft } = this;
    const markup = markupOf(el, facts);
    const start = draft.rows.length;
    facts.wrapper = facts.pressPart = null;
    const ariaHidden = (flags & In.ariaHidden) !== 0;
    const hidden = (ariaHidden || markup.unfocusable) && isHiddenValueField(el, ariaHidden);
    const usable = facts.listedIn !== scans.count && !hidden && draft.isUsable(facts, flags);
    const row = usable ? draft.add(controlRow(facts)) : null;
    if (row && !markup.type && markup.role !== 'link' && !(flags & In.farAway)) {
      if (isDraggable(facts, styleOf(el, facts).cursor)) row.states |= State.draggable;
    }
    const { enclosing, met } = draft;
    const { controls, texts } = met;
    draft.enclosing = row ?? enclosing;
    const inside = flags | (row ? In.control | In.text : 0) | (markup.takes === Takes.text ? In.editor : 0);
    const listbox = facts.tag === 'select' && (markup.role === 'listbox' || isOpenPicker(el));
    if (listbox || !opaqueTags.has(facts.tag)) this.visitChildren(facts, inside, 'pointer');
    met.texts = texts;
    draft.enclosing = enclosing;
    if (row) draft.endControl(start, met.controls - controls, flags);
  }

  /** @param {Facts} facts @param {number} inherited @param {string} outerCursor */
  visitOther(facts, inherited, outerCursor) {
    const { rows, met, group } = this.draft;
    let flags = inherited;
    const inControl = (flags & In.control) !== 0;
    const cursor = inControl && !facts.handlers ? outerCursor : styleOf(facts.el, facts).cursor;
    const ownCursor = cursor === outerCursor || flags & In.editor ? '' : cursor;
    if (facts.tag === 'label' && this.visitLabel(facts, flags)) flags |= In.label;
    let why = flags & In.label && !isLinkInLabel(facts) ? '' : whyCandidate(facts, ownCursor, inControl);
    // The items of a list that has a pointer cursor inherit it, as Ant Design's do.
    if (!why && cursor === 'pointer' && facts.tag === 'li' && !inControl) why = Why.cursor;

    const start = rows.length;
    if (why || this.containers) rows.push(null);
    const { controls, nameless, texts, labels } = met;
    const opaque = opaqueTags.has(facts.tag);
    const ownText = !opaque && this.visitText(facts, flags);
    if (!opaque) this.visitChildren(facts, ownText ? flags | In.text : flags, cursor);

    if (why) {
      const held = {
        controls: met.controls - controls,
        nameless: met.nameless - nameless,
        texts: met.texts - texts,
        labels: met.labels - labels,
      };
      if (this.draft.endCandidate(facts, why, flags, start, ownCursor, held)) met.texts = texts;
    }
    const mayContain = this.containers && !rows[start] && !ownText && !(flags & (In.control | In.collapsed));
    if (mayContain && isContainer(facts, rows.length > start + 1)) rows[start] = containerRow(facts);
    const reserved = why || this.containers ? rows[start] : null;
    if (reserved) reserved.group = group;
  }

  /**
   * Lists a hidden checkbox, radio or file input at its label. It returns whether the label is a control's.
   * @param {Facts} label
   * @param {number} flags
   */
  visitLabel(label, flags) {
    const { draft } = this;
    const control = label.el instanceof HTMLLabelElement ? label.el.control : null;
    if (!control) return false;
    draft.met.labels++;
    const facts = factsOf(control);
    const hidden = proxiedTypes.has(markupOf(control, facts).type) && !draft.isUsable(facts, flags);
    if (hidden && facts.listedIn !== scans.count && draft.isUsable(label, flags)) {
      draft.confirm(draft.add(controlRow(facts)), 'its label', flags);
    }
    return true;
  }

  /**
   * Lists an element's own text, unless it is part of the text around it. It returns whether it has any.
   * @param {Facts} facts
   * @param {number} flags
   */
  visitText(facts, flags) {
    if (flags & (In.control | In.collapsed)) return false;
    // Code is one text, however many spans colour it.
    const code = facts.tag === 'pre' || facts.tag === 'code';
    if (!contentOf(facts).hasText && !(code && hasText(facts.el.textContent))) return false;
    if (flags & In.text) return true;
    if (!isShown(facts.el)) return false;
    const row = this.draft.add(textRow(facts));
    row.far = (flags & In.farAway) !== 0;
    row.line = lineOf(facts);
    if (!(flags & (In.label | In.ariaHidden))) this.draft.met.texts++;
    return true;
  }

  /** @param {Facts} facts @param {number} inherited @param {string} cursor */
  visitChildren(facts, inherited, cursor) {
    const children = contentOf(facts).elements;
    if (!children.length) return;
    if (this.depth >= Limit.depth) {
      this.limit = 'depth';
      return;
    }

    let flags = inherited;
    const { collapser } = this;
    if (!(flags & In.control) && isCollapsed(facts)) {
      flags |= In.collapsed;
      this.collapser = facts.el;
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
