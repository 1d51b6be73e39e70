// Keeps one row for what is one control to a person, though a widget builds it
// of several elements that each look like one. The row that stays remembers the
// others, because a press may have to land on them (see partsOf in hit.js).

import { thicknessOf } from '../dom/boxes.js';
import { flatClosest, flatContains, flatParent } from '../dom/dom.js';
import { factsOf, scans, styleOf } from '../dom/facts.js';
import { editorBoxOf } from '../dom/hit.js';
import { markupOf } from '../dom/markup.js';
import { labelsOf } from '../dom/names.js';
import { tidy } from '../dom/strings.js';
import { proxiedTypes } from '../dom/visible.js';
import { Kind, State, Takes } from '../generated.js';
import { Why } from './candidates.js';
import { fills, isMostOf } from './layout.js';
import { readWrapper, textRow } from './rows.js';

/** A box that is narrower or lower than this is not meant to be seen or hit. */
const leastSide = 4;
/** The box around a field is no taller than this, and holds no more beside the field: a unit, a clear button. */
const tallestWrapper = 100;
const wrapperControls = 4;
const wrapperTexts = 3;
/** A node's buttons and ports may be drawn before its body. */
const rowsBeforeBody = 20;

/** @param {(Row | null)[]} rows @param {number} at */
export function dropRow(rows, at) {
  const row = rows[at];
  if (row) row.facts.listedIn = -scans.count;
  rows[at] = null;
}

/** Whether an element is there for screen readers or the keyboard only. @param {Element} el */
function isShrunk(el) {
  const parent = flatParent(el);
  const wrappers = [parent, parent && flatParent(parent)];
  const clipping = wrappers.filter((outer) => outer && styleOf(outer).overflow !== 'visible');
  return [el, ...clipping].some((box) => box && thicknessOf(box) < leastSide);
}

/**
 * Whether a native field only carries the value of a widget that is drawn beside it, as in MUI and Shoelace.
 * @param {Element} el
 * @param {boolean} ariaHidden it or an ancestor is
 */
export function isHiddenValueField(el, ariaHidden) {
  const { takes, type, unfocusable } = markupOf(el);
  const skipped = ariaHidden ? takes || type : unfocusable && (takes === Takes.text || takes === Takes.option);
  if (!skipped || takes === Takes.file) return false;
  return styleOf(el).opacity === '0' || isShrunk(el) || (Number(styleOf(el).zIndex) < 0 && ariaHidden);
}

/**
 * Merges a control with the only one that it holds, and says which of the two was dropped, if either.
 * @param {(Row | null)[]} rows
 * @param {number} start where the outer one's row is
 * @returns {'outer' | 'inner' | ''}
 */
export function mergeNested(rows, start) {
  const at = rows.findLastIndex((row) => row?.kind === Kind.control);
  const [outer, inner] = /** @type {Row[]} */ ([rows[start], rows[at]]);
  // ARIA 1.1 has a combobox around its field.
  if (inner.takes === Takes.text && outer.role === 'combobox') {
    dropRow(rows, start);
    inner.facts.wrapper = outer.el;
    return 'outer';
  }
  const native = markupOf(inner.el).type;
  const same = inner.name === outer.name || (!inner.name && inner.role === 'clickable' && fills(inner.el, outer.el));
  if (!same || inner.takes || (native && inner.role !== outer.role)) return '';
  dropRow(rows, at);
  if (!native) outer.facts.pressPart = inner.facts.pressPart ?? inner.el;
  outer.states |= inner.states & (State.draggable | State.checked);
  return 'inner';
}

/**
 * Merges an element with a handler into the control around it, if it is all of that one's text, as in AG Grid's headers.
 * @param {Element} el
 * @param {Row} outer
 */
export function mergeIntoEnclosing(el, outer) {
  const text = tidy(el.textContent);
  if (!text || outer.takes || !outer.name.includes(text)) return false;
  if (text !== outer.name && text !== tidy(outer.el.textContent)) return false;
  outer.facts.pressPart ??= el;
  return true;
}

/**
 * Drops the row of the nameless shape that fills a control and takes its presses, as a Node-RED node has.
 * @param {(Row | null)[]} rows
 * @param {number} start where the control's row is
 * @returns {boolean} whether there was one
 */
export function mergeBody(rows, start) {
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
function needsWrapper({ el, takes }) {
  const style = styleOf(el);
  if (takes === Takes.text && markupOf(el).type && style.borderBottomWidth === '0px') return true;
  return !labelsOf(el) && (isShrunk(el) || style.pointerEvents === 'none' || Number(style.zIndex) < 0);
}

/**
 * Merges the box that MUI, Ant Design or Element Plus draws around a field into its row, if the element is one.
 * @param {Element} el
 * @param {(Row | null)[]} rows
 * @param {number} start where the rows inside it begin
 * @param {import('./candidates.js').Held} held
 */
export function mergeFieldWrapper(el, rows, start, { controls, texts }) {
  if (controls === 0 || controls > wrapperControls || texts > wrapperTexts) return false;
  const fields = rows
    .slice(start)
    .filter((row) => row?.kind === Kind.control && (row.takes || proxiedTypes.has(markupOf(row.el).type)));
  const field = fields.length === 1 && fields[0];
  if (!field || field.takes === Takes.file) return false;
  const { facts } = field;
  const filled = field.takes && fills(facts.wrapper ?? field.el, el);
  if (el.getBoundingClientRect().height > tallestWrapper || !(filled || (!facts.wrapper && needsWrapper(field))))
    return false;
  facts.wrapper ??= el;
  readWrapper(field, facts.wrapper);
  for (let at = start; at < rows.length; at++) {
    const row = rows[at];
    if (row?.kind === Kind.control && row.facts.why === Why.cursor) dropRow(rows, at);
  }
  return true;
}

/**
 * Turns into text the captions whose handler only passes a click on to their field, such as the label of MUI's select.
 * @param {import('./draft.js').Draft} draft
 */
export function dropCaptions({ rows, labelled, unmarked }) {
  for (const control of unmarked.size ? labelled : []) {
    const isField = markupOf(control).takes || control.hasAttribute('aria-haspopup');
    for (const label of control.ariaLabelledByElements ?? []) {
      const caption = flatClosest(label, (el) => unmarked.has(el) || flatContains(el, control));
      const row = caption && rows[unmarked.get(caption) ?? -1];
      if (!row || flatContains(caption, control) || tidy(caption.textContent) !== tidy(label.textContent)) continue;
      if (caption.localName !== 'label' && (!isField || styleOf(caption).cursor === 'pointer')) continue;
      const at = /** @type {number} */ (unmarked.get(caption));
      dropRow(rows, at);
      rows[at] = Object.assign(textRow(factsOf(caption)), { name: row.name, group: row.group });
    }
  }
}

/**
 * Drops the nameless parts of an editor that draws its own text, such as Monaco: scroll bars, gutters, a minimap.
 * @param {import('./draft.js').Draft} draft
 */
export function dropEditorParts({ rows, editors, unmarked }) {
  for (const editor of unmarked.size ? editors.map(editorBoxOf).filter((el) => el !== null) : []) {
    for (const [el, at] of unmarked) if (rows[at]?.name === '' && editor.contains(el)) dropRow(rows, at);
  }
}
