// Keeps one row for what is one control to a person, though a widget builds it
// of several elements that each look like one. The row that stays remembers the
// others, because a press may have to land on them (see partsOf in hit.js).

import { flatClosest, flatContains, flatParent } from '../dom/dom.js';
import { factsOf, scans, styleOf } from '../dom/facts.js';
import { editorBoxOf } from '../dom/hit.js';
import { markupOf } from '../dom/markup.js';
import { labelsOf } from '../dom/names.js';
import { tidy } from '../dom/strings.js';
import { Kind, State, Takes } from '../generated.js';
import { Why } from './candidates.js';
import { fills, isMostOf } from './extent.js';
import { readShell, textRow } from './rows.js';

/** @typedef {import('./row.js').Row} Row */

/** A box that is narrower or lower than this is not meant to be seen or hit. */
const leastSide = 4;
/** A field's shell is no taller than this, and holds no more beside the field: a unit, a clear button. */
const tallestShell = 100;
const shellControls = 4;
const shellTexts = 3;
/** A node's buttons and ports may be drawn before its body. */
const rowsBeforeBody = 20;

/** @param {(Row | null)[]} rows @param {number} at */
function dropRow(rows, at) {
  const row = rows[at];
  if (row) factsOf(row.el).listedIn = -scans.count;
  rows[at] = null;
}

/** @param {Element} el */
function isToggle(el) {
  const type = markupOf(el).type;
  return type === 'checkbox' || type === 'radio';
}

/** @param {Element | null} el */
function isTiny(el) {
  const box = el?.getBoundingClientRect();
  return !!box && (box.width < leastSide || box.height < leastSide);
}

/** Whether an element is there for screen readers or the keyboard only. @param {Element} el */
function isShrunk(el) {
  const parent = flatParent(el);
  const wrappers = [parent, parent && flatParent(parent)];
  return isTiny(el) || wrappers.some((outer) => outer && styleOf(outer).overflow !== 'visible' && isTiny(outer));
}

/**
 * Whether a native field only carries the value of a widget that is drawn beside it.
 * @param {Element} el
 * @param {boolean} ariaHidden it or an ancestor is
 */
export function isHiddenValueField(el, ariaHidden) {
  const { takes, type, unfocusable } = markupOf(el);
  const disowned = ariaHidden ? takes || type : unfocusable && (takes === Takes.text || takes === Takes.option);
  return (
    !!disowned &&
    takes !== Takes.file &&
    (styleOf(el).opacity === '0' || isShrunk(el) || (Number(styleOf(el).zIndex) < 0 && ariaHidden))
  );
}

/**
 * Settles a control that holds exactly one other, and says which of the two was dropped, if either.
 * @param {(Row | null)[]} rows
 * @param {number} start where the outer one's row is
 * @returns {'outer' | 'inner' | ''}
 */
export function dropDouble(rows, start) {
  const at = rows.findLastIndex((row) => row?.kind === Kind.control);
  const [outer, inner] = /** @type {Row[]} */ ([rows[start], rows[at]]);
  if (inner.takes === Takes.text && outer.role === 'combobox') {
    dropRow(rows, start);
    factsOf(inner.el).wrapper = outer.el;
    return 'outer';
  }
  const native = markupOf(inner.el).type;
  const same = inner.name === outer.name || (!inner.name && inner.role === 'clickable' && fills(inner.el, outer.el));
  if (!same || inner.takes || (native && inner.role !== outer.role)) return '';
  dropRow(rows, at);
  if (!native) factsOf(outer.el).pressPart = factsOf(inner.el).pressPart ?? inner.el;
  outer.states |= inner.states & (State.draggable | State.checked);
  return 'inner';
}

/**
 * Whether an element with a handler is all the text of the control around it, and so its core.
 * @param {Element} el
 * @param {Row} outer
 */
export function takeAsCore(el, outer) {
  const text = tidy(el.textContent);
  if (
    !text ||
    outer.takes ||
    !outer.name.includes(text) ||
    (text !== outer.name && text !== tidy(outer.el.textContent))
  )
    return false;
  factsOf(outer.el).pressPart ??= el;
  return true;
}

/**
 * Drops the row of the nameless shape that fills a control and takes its presses, as a diagram's node has.
 * @param {(Row | null)[]} rows
 * @param {number} start where the control's row is
 * @returns {boolean} whether there was one
 */
export function dropBody(rows, start) {
  const outer = /** @type {Row} */ (rows[start]);
  const isBody = (/** @type {Row | null} */ row) =>
    row?.role === 'clickable' && !row.name && isMostOf(row.el, outer.el);
  const at = start + 1 + rows.slice(start + 1, start + 1 + rowsBeforeBody).findIndex(isBody);
  if (at === start) return false;
  const body = /** @type {Row} */ (rows[at]);
  dropRow(rows, at);
  outer.facts.pressPart = body.el;
  outer.states |= body.states & State.draggable;
  return true;
}

/** Whether a field leaves it to what is around it to be seen, or to take a press. @param {Row} field */
function needsShell({ el, takes }) {
  const style = styleOf(el);
  if (takes === Takes.text && markupOf(el).type && style.borderBottomWidth === '0px') return true;
  return !labelsOf(el) && (isShrunk(el) || style.pointerEvents === 'none' || Number(style.zIndex) < 0);
}

/**
 * Whether an element with a handler is the box that a widget draws around its one field.
 * @param {Element} el
 * @param {(Row | null)[]} rows
 * @param {number} start where the rows inside it begin
 * @param {number} controls how many controls it holds
 * @param {number} texts how many pieces of text
 */
export function takeAsShell(el, rows, start, controls, texts) {
  if (controls === 0 || controls > shellControls || texts > shellTexts) return false;
  const fields = rows.slice(start).filter((row) => row?.kind === Kind.control && (row.takes || isToggle(row.el)));
  const field = fields.length === 1 && fields[0];
  if (!field || field.takes === Takes.file) return false;
  const facts = factsOf(field.el);
  const box = el.getBoundingClientRect();
  const filled = field.takes && fills(facts.wrapper ?? field.el, el);
  if (box.height > tallestShell || !(filled || (!facts.wrapper && needsShell(field)))) return false;
  facts.wrapper ??= el;
  readShell(field, facts.wrapper);
  for (let at = start; at < rows.length; at++) {
    const row = rows[at];
    if (row?.kind === Kind.control && factsOf(row.el).why === Why.cursor) dropRow(rows, at);
  }
  return true;
}

/**
 * Turns into text the captions whose handler only passes a click on to their field.
 * @param {(Row | null)[]} rows
 * @param {Element[]} labelled the controls that have aria-labelledby
 * @param {Map<Element, number>} clued where the rows of controls without markup are
 */
export function dropCaptions(rows, labelled, clued) {
  for (const control of clued.size ? labelled : []) {
    const isField = markupOf(control).takes || control.hasAttribute('aria-haspopup');
    for (const label of control.ariaLabelledByElements ?? []) {
      const caption = flatClosest(label, (el) => clued.has(el) || flatContains(el, control));
      const row = caption && rows[clued.get(caption) ?? -1];
      if (!row || flatContains(caption, control) || tidy(caption.textContent) !== tidy(label.textContent)) continue;
      if (caption.localName !== 'label' && (!isField || styleOf(caption).cursor === 'pointer')) continue;
      const at = /** @type {number} */ (clued.get(caption));
      dropRow(rows, at);
      rows[at] = Object.assign(textRow(factsOf(caption)), { name: row.name, group: row.group });
    }
  }
}

/**
 * Drops the nameless parts of the editors that draw their own text: scroll bars, gutters, a minimap.
 * @param {(Row | null)[]} rows
 * @param {Element[]} editors
 * @param {Map<Element, number>} clued where the rows of controls without markup are
 */
export function dropEditorParts(rows, editors, clued) {
  for (const surface of clued.size ? editors.map(editorBoxOf).filter((el) => el !== null) : []) {
    for (const [el, at] of clued) if (rows[at]?.name === '' && surface.contains(el)) dropRow(rows, at);
  }
}
