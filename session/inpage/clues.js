// Decides whether an element that is no control by its markup is one all the
// same: by its handlers, its cursor, or what hovering it reveals.

import { contentOf, displayOf, factsOf, Handles, markupOf, State, styleOf } from './facts.js';
import { wordSet } from './roles.js';
import { hoverPointers, hoverTriggers } from './sheets.js';

/** Why such an element is listed. The detail pane shows these words. */
export const Why = {
  click: 'click handler',
  press: 'press handler',
  cursor: 'pointer cursor',
  drag: 'draggable',
  hover: 'hover handler',
  reveals: 'reveals something on hover',
  delegated: 'its list has a click handler',
  focus: 'takes the focus',
};

/**
 * @typedef {object} Held what is inside an element
 * @property {number} controls
 * @property {number} texts pieces of text outside those
 * @property {number} regions landmarks, and containers that delegate
 * @property {number} labels the labels of controls
 */

const listTags = wordSet('ul ol menu table tbody');
const grabCursors = wordSet('grab grabbing move all-scroll -webkit-grab col-resize row-resize ew-resize ns-resize');
/** An element with a handler and more than this inside it is a region that delegates, not a card. */
const recordControls = 3;
const cardTexts = 6;

/**
 * @param {Element} el
 * @param {import('./facts.js').Facts} facts
 * @param {string} cursor its cursor, if that is not its parent's
 * @param {boolean} inControl
 * @returns {string} why it might be a control, or ''
 */
export function clueOf(el, facts, cursor, inControl) {
  if (facts.tag === 'body' || facts.tag === 'html') return '';
  if (facts.handlers & Handles.click) return Why.click;
  if (isDraggable(el, facts, cursor)) return Why.drag;
  if (inControl) return '';
  if (cursor === 'pointer' || (hoverPointers.size && hoverPointers.has(el))) return Why.cursor;
  if (facts.handlers & Handles.press) return Why.press;
  if (hoverTriggers.has(el)) return Why.reveals;
  if (facts.handlers & Handles.hover) return Why.hover;
  const { role, tabbable, keyed } = markupOf(el, facts);
  if ((facts.tag === 'li' || facts.tag === 'tr' || keyed) && isDelegatedTo(el, facts)) return Why.delegated;
  return tabbable && !role && facts.tag !== 'pre' && styleOf(el, facts).overflow === 'visible' ? Why.focus : '';
}

/** Whether an item's list listens for clicks. @param {Element} el @param {import('./facts.js').Facts} facts */
function isDelegatedTo(el, facts) {
  const list = el.parentElement;
  if (!list || list === document.body) return false;
  const table = facts.tag === 'tr' && list.localName === 'tbody' && list.parentElement;
  const handlers = factsOf(list).handlers | (table ? factsOf(table).handlers : 0);
  return (handlers & Handles.click) !== 0 && (facts.tag === 'li' || holdsRepeats(list));
}

/**
 * @param {Element} el
 * @param {import('./facts.js').Facts} facts
 * @param {string} cursor
 */
export function isDraggable(el, facts, cursor) {
  if (markupOf(el, facts).states & State.draggable) return true;
  return cursor !== '' && grabCursors.has(cursor) && (facts.tag !== 'textarea' || styleOf(el).resize === 'none');
}

/** Whether an element's children are one thing repeated. @param {Element} el */
function holdsRepeats(el) {
  if (listTags.has(el.localName)) return true;
  const children = contentOf(factsOf(el)).elements;
  const last = children[children.length - 1];
  if (children.length < 3 || displayOf(children[0]) === 'inline') return false;
  return children
    .slice(0, 2)
    .every((other) => other.tag === last.tag && other.el.classList[0] === last.el.classList[0]);
}

/**
 * Judges an element with a clue, once it is known what is inside it.
 * @param {Element} el
 * @param {string} why
 * @param {boolean} pointer whether it has a pointer cursor of its own
 * @param {Held} held
 */
export function isControlAfterAll(el, why, pointer, { controls, texts, regions, labels }) {
  if (why === Why.drag) return controls !== 1 || texts > 0;
  if (why === Why.focus) return controls === 0 && texts === 1;
  const onlyWraps = controls + labels > 0 && texts === 0;
  if (onlyWraps || (controls > 0 && (why === Why.reveals || why === Why.hover || why === Why.delegated))) return false;
  if (pointer) return !(listTags.has(el.localName) && texts > 1);
  const { role } = markupOf(el);
  const mostControls = role === 'row' || role === 'listitem' || role === 'article' ? recordControls : 1;
  if (regions > 0 || role.endsWith('dialog') || controls > mostControls || texts > cardTexts) return false;
  if (controls + texts < 2) return true;
  if (holdsRepeats(el) && role !== 'row') return false;
  const box = el.getBoundingClientRect();
  return box.width * box.height < (innerWidth * innerHeight) / 2 && !['main', 'form'].includes(el.localName);
}
