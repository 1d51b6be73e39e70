// The list while a walk builds it. A control's row is reserved on the way into its element, and
// confirmed, merged or dropped on the way out, when it is known what the element holds.

import { deepFocus, selectEverywhere } from '../dom/dom.js';
import { scans, styleOf } from '../dom/facts.js';
import { markupOf } from '../dom/markup.js';
import { shownWords } from '../dom/names.js';
import { isShown } from '../dom/visible.js';
import { Kind, State, Takes } from '../generated.js';
import { isDraggable, isRealControl, Why } from './candidates.js';
import { hasArea } from './layout.js';
import {
  dropCaptions,
  dropEditorParts,
  dropRow,
  mergeBody,
  mergeFieldWrapper,
  mergeIntoEnclosing,
  mergeNested,
} from './merge.js';
import { controlRow } from './rows.js';

/** What an element's ancestors pass down to it. */
export const In = {
  control: 1,
  text: 2,
  farAway: 4,
  collapsed: 8,
  disabled: 16,
  label: 32,
  editor: 64,
  ariaHidden: 128,
};

const plainlyVisible = { visibilityProperty: true, opacityProperty: true };
/** How many of the rows in a control are checked for only repeating its name. */
const repeatedTextRows = 7;

export class Draft {
  /** A dropped row leaves a null. @type {(Row | null)[]} */
  rows = [];
  /** The node of the group that new rows go under. */
  group = 0;
  /** What has been met so far. What an element holds is the difference. @type {import('./candidates.js').Held} */
  met = { controls: 0, nameless: 0, texts: 0, labels: 0 };
  /** The row of the innermost control by markup that is being walked. @type {Row | null} */
  enclosing = null;
  /** The controls that have aria-labelledby. @type {Element[]} */
  labelled = [];
  /** The controls that take text and are no input. @type {Element[]} */
  editors = [];
  /** Where the rows of the controls without markup are. @type {Map<Element, number>} */
  unmarked = new Map();
  /** Radix's modal menus have no backdrop, and take the pointer from the page instead. */
  pageTakesNoPointer = !!document.body && styleOf(document.body).pointerEvents === 'none';
  focused = deepFocus();
  invalid = new Set(selectEverywhere('input:user-invalid,select:user-invalid,textarea:user-invalid'));
  disabled = new Set(selectEverywhere(':disabled'));

  /** @param {Row} row */
  add(row) {
    row.group = this.group;
    this.rows.push(row);
    return row;
  }

  finish() {
    dropCaptions(this);
    dropEditorParts(this);
    return this.rows.filter((row) => row !== null);
  }

  /** Gives a state to the first control from a place on. @param {number} start @param {number} state */
  markFirstControl(start, state) {
    for (let i = start; i < this.rows.length; i++) {
      const row = this.rows[i];
      if (row?.kind !== Kind.control) continue;
      row.states |= state;
      return;
    }
  }

  /** Whether a person could see an element, or could find it with the pointer. @param {Facts} facts @param {number} flags */
  isUsable(facts, flags) {
    const { el } = facts;
    if (flags & In.collapsed) return false;
    if (flags & In.ariaHidden && this.pageTakesNoPointer && styleOf(el, facts).pointerEvents === 'none') return false;
    if (el.checkVisibility(plainlyVisible)) return true;
    if (!isShown(el)) return false;
    return styleOf(el, facts).pointerEvents !== 'none' || el.checkVisibility({ opacityProperty: true });
  }

  /** Confirms a control's row. @param {Row} row @param {string} why @param {number} flags */
  confirm(row, why, flags) {
    row.facts.listedIn = scans.count;
    row.facts.why = why;
    this.met.controls++;
    if (flags & In.disabled || (this.disabled.size && this.disabled.has(row.el))) row.states |= State.disabled;
    if (this.invalid.size && this.invalid.has(row.el)) row.states |= State.invalid;
    row.far = (flags & In.farAway) !== 0;
    if (row.far) row.states |= State.offscreen;
    if (row.el === this.focused) row.states |= State.focused;
  }

  /**
   * Ends the row of a control by markup.
   * @param {number} start its place
   * @param {number} held how many controls it holds
   * @param {number} flags
   */
  endControl(start, held, flags) {
    const row = /** @type {Row} */ (this.rows[start]);
    const { el, facts } = row;
    const markup = markupOf(el, facts);
    // A grid's row is used through its cells.
    const gridRow = markup.role === 'row' && held > 0 && /cell|header/.test(this.rows[start + 1]?.role ?? '');
    const dropped = !gridRow && held === 1 ? mergeNested(this.rows, start) : '';
    if (dropped === 'outer') return;
    if (dropped) this.met.controls--;
    // An icon's glyph takes up room, so that needs no measuring.
    const blank = !row.name && !markup.takes && !markup.type && !/\S/.test(facts.rawName);
    if (gridRow || (blank && !hasArea(el))) dropRow(this.rows, start);
    else this.confirm(row, markup.control, flags);
    if (markup.labelled) this.labelled.push(el);
    if (markup.takes === Takes.text && !markup.type) this.editors.push(el);
  }

  /**
   * Decides what a candidate is, and returns whether its text has gone into a row.
   * @param {Facts} facts
   * @param {string} why
   * @param {number} flags
   * @param {number} start the place reserved for it
   * @param {string} ownCursor
   * @param {import('./candidates.js').Held} held
   */
  endCandidate(facts, why, flags, start, ownCursor, held) {
    const { el } = facts;
    const { enclosing, rows, met } = this;
    const draggable = isDraggable(facts, ownCursor) ? State.draggable : 0;
    if (enclosing && !held.controls && mergeIntoEnclosing(el, enclosing)) {
      enclosing.states |= draggable;
      return false;
    }
    // The picture on a button that shows nothing else is no other control.
    if (enclosing?.role === 'button' && !shownWords(enclosing.el, () => false)) return false;
    if (why !== Why.drag && mergeFieldWrapper(el, rows, start + 1, held)) return true;
    if (!isRealControl(facts, why, ownCursor === 'pointer', held)) {
      // A draggable wrapper of one control makes that control draggable.
      if (why === Why.drag) this.markFirstControl(start, State.draggable);
      return false;
    }
    if (!this.isUsable(facts, flags) || !hasArea(el)) return false;

    const row = controlRow(facts);
    row.states |= draggable;
    rows[start] = row;
    this.unmarked.set(el, start);
    facts.pressPart = null;
    if (!row.name) met.nameless++;
    if (mergeBody(rows, start)) [met.controls, met.nameless] = [met.controls - 1, met.nameless - 1];
    this.confirm(row, why, flags);
    for (let i = start + 1; i <= start + repeatedTextRows && i < rows.length; i++) {
      if (rows[i]?.kind === Kind.text && rows[i]?.name === row.name) rows[i] = null;
    }
    return true;
  }
}
