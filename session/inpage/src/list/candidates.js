// Decides whether an element that is no control by its markup is one all the
// same: by its handlers, its cursor, or what hovering it reveals.

import { contentOf, parentOf } from '../dom/content.js';
import { flatClosest, flatParent } from '../dom/dom.js';
import { displayOf, factsOf, isInline, scans, styleOf } from '../dom/facts.js';
import { Handles } from '../dom/handles.js';
import { markupOf } from '../dom/markup.js';
import { highlightsOnHover, hoverPointers, hoverTriggers } from '../dom/sheets.js';
import { wordSet } from '../dom/strings.js';
import { State } from '../generated.js';
import { isSublist } from './rows.js';

/** @typedef {import('../dom/facts.js').Facts} Facts */

/** Why such an element is listed. The detail pane shows these words. */
export const Why = {
  click: 'click handler',
  press: 'press handler',
  cursor: 'pointer cursor',
  drag: 'draggable',
  hover: 'hover handler',
  reveals: 'reveals something on hover',
  delegated: 'a handler higher up',
  focus: 'takes the focus',
  menu: 'an entry of a menu',
  canvas: 'a canvas that takes the focus or the pointer',
};

/**
 * @typedef {object} Held what is inside an element
 * @property {number} controls
 * @property {number} texts pieces of text outside those
 * @property {number} regions landmarks, and containers that delegate
 * @property {number} parts those of the controls that have neither markup nor a name: ports, handles
 * @property {number} labels the labels of controls
 */

const listTags = wordSet('ul ol menu table tbody');
const grabCursors = wordSet('grab grabbing move all-scroll -webkit-grab col-resize row-resize ew-resize ns-resize');
const barRoles = wordSet('toolbar tablist menubar menu tree radiogroup');
const closableRoles = wordSet('tab option treeitem');
const closingWords = /(close|remove|delete|dismiss)(?![ds]\b)/i;
/** An element with a handler and more than this inside it is a region that delegates, not a card. */
const recordControls = 3;
const cardTexts = 6;

/**
 * @param {Element} el
 * @param {Facts} facts
 * @param {string} cursor its cursor, if that is not its parent's
 * @param {boolean} inControl
 * @returns {string} why it might be a control, or ''
 */
export function clueOf(el, facts, cursor, inControl) {
  if (facts.tag === 'body' || facts.tag === 'html') return '';
  if (facts.handlers & Handles.click) return Why.click;
  if (isDraggable(el, facts, cursor)) return Why.drag;
  const askedFor = facts.handlers & Handles.byAncestor;
  if (inControl) return askedFor || closesItem(facts) ? Why.delegated : '';
  if (facts.tag === 'canvas' && takesInput(facts)) return Why.canvas;
  if (cursor === 'pointer' || (hoverPointers.size && hoverPointers.has(el))) return Why.cursor;
  if (facts.handlers & Handles.press) return Why.press;
  if (askedFor || isPicked(facts)) return Why.delegated;
  if (hoverTriggers.has(el)) return Why.reveals;
  if (facts.handlers & Handles.hover) return Why.hover;
  const { role, tabbable, unfocusable, popup, keyed } = markupOf(el, facts);
  if ((tabbable || unfocusable) && (popup || el.parentElement?.role === 'menu') && role !== 'menu') return Why.menu;
  if ((facts.tag === 'li' || facts.tag === 'tr' || keyed) && isDelegatedTo(el, facts)) return Why.delegated;
  if (isUnderListener(facts) && highlightsOnHover(el)) return Why.delegated;
  return tabbable && !role && facts.tag !== 'pre' && styleOf(el, facts).overflow === 'visible' ? Why.focus : '';
}

/** @param {Facts} facts */
function takesInput(facts) {
  const { tabbable, unfocusable } = markupOf(facts.el, facts);
  return tabbable || unfocusable || facts.handlers & (Handles.press | Handles.move | Handles.wheel);
}

/** Whether an element is the cross on a tab or a chip, which a handler on the whole bar tells by where the press fell. @param {Facts} facts */
function closesItem(facts) {
  const { classes, tip, label } = markupOf(facts.el, facts);
  if (!closingWords.test(classes) && !closingWords.test(tip || label)) return false;
  const item = flatClosest(
    flatParent(facts.el),
    (outer) => markupOf(outer).control || closingWords.test(markupOf(outer).classes),
  );
  const worded = (/** @type {Element} */ el) => /[\p{L}\p{N}]{2}/u.test(el.textContent);
  return !!item && closableRoles.has(markupOf(item).role) && worded(item) && !worded(facts.el);
}

/** Whether an element is one of a kind in a container, or a cell in a table, whose handler acts on what is clicked. @param {Facts} facts */
function isPicked(facts) {
  let holder = parentOf(facts);
  const row = holder;
  for (let up = 0; facts.tag === 'td' && up < 2 && holder && !(holder.handlers & Handles.forAnyChild); up++)
    holder = parentOf(holder);
  if (!row || !holder || !(holder.handlers & Handles.forAnyChild) || holder.tag === 'body') return false;
  const { elements, hasText } = contentOf(row);
  return !hasText && elements.length > 1 && elements.at(-1)?.tag === facts.tag && elements.at(-2)?.tag === facts.tag;
}

/** Whether an element's parent or grandparent has a click handler that may serve what is in it. @param {Facts} facts */
function isUnderListener(facts) {
  for (let outer = parentOf(facts), up = 0; outer && up < 2; outer = parentOf(outer), up++) {
    if (outer.handlers & Handles.click) return !(outer.handlers & Handles.forItself) && outer.tag !== 'body';
  }
  return false;
}

/** Whether an item's list listens for clicks. @param {Element} el @param {Facts} facts */
function isDelegatedTo(el, facts) {
  let list = el.parentElement;
  while (list && facts.tag === 'li' && !factsOf(list).handlers && isSublist(list))
    list = list.parentElement?.parentElement ?? null;
  if (!list || list === document.body) return false;
  const table = facts.tag === 'tr' && list.localName === 'tbody' && list.parentElement;
  const handlers = factsOf(list).handlers | (table ? factsOf(table).handlers : 0);
  return (handlers & Handles.click) !== 0 && (facts.tag === 'li' || holdsRepeats(list));
}

/**
 * @param {Element} el
 * @param {Facts} facts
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

/** Whether an element listens for presses only to sort its items, however few they are. @param {Facts} facts */
function sortsItems(facts) {
  if (!(facts.handlers & Handles.press)) return false;
  if (facts.handlers & Handles.dragOver && !(facts.handlers & Handles.click)) return true;
  const { elements, hasText } = contentOf(facts);
  const items = elements.filter((item) => markupOf(item.el, item).role !== 'heading');
  /** @param {Facts} item */
  const isCard = (item) =>
    item.tag === items[0].tag &&
    item.el.classList[0] === items[0].el.classList[0] &&
    !isInline(displayOf(item)) &&
    isPainted(item.el);
  if (hasText || !items.length || !items.every(isCard)) return false;
  return items.length > 1 || isRepeatedInPage(items[0].el) || facts.el.clientHeight > 2 * items[0].el.clientHeight;
}

/** Which kinds of element a scan has found in a list. */
const listedKinds = { scan: 0, /** @type {Map<string, boolean>} */ known: new Map() };

/** Whether elements of one's class are in a list anywhere, though this one may be alone in its own. @param {Element} el */
export function isRepeatedInPage(el) {
  if (!el.classList.length) return false;
  const kind = `${CSS.escape(el.localName)}.${CSS.escape(el.classList[0])}`;
  if (listedKinds.scan !== scans.count) Object.assign(listedKinds, { scan: scans.count, known: new Map() });
  const listed =
    listedKinds.known.get(kind) ?? !!(/** @type {ParentNode} */ (el.getRootNode()).querySelector(`${kind} + ${kind}`));
  listedKinds.known.set(kind, listed);
  return listed;
}

/** Whether an element has a background or a border. @param {Element} el */
export function isPainted(el) {
  const style = styleOf(el);
  return style.backgroundColor !== 'rgba(0, 0, 0, 0)' || style.borderTopWidth !== '0px';
}

/**
 * Judges an element with a clue, once it is known what is inside it.
 * @param {Element} el
 * @param {string} why
 * @param {boolean} pointer whether it has a pointer cursor of its own
 * @param {Held} held
 */
export function isControlAfterAll(el, why, pointer, { controls, parts, texts, regions, labels }) {
  if (why === Why.drag) return controls !== 1 || texts > 0;
  if (why === Why.canvas) return true;
  // Style sheets give every label a pointer, even one that is for no field.
  if (why === Why.cursor && el.localName === 'label' && !factsOf(el).handlers) return false;
  if (why === Why.menu) return controls === 0;
  if (why === Why.focus) return controls === 0 && texts === 1;
  // A list's divider is no item of it.
  if (why === Why.delegated && el.localName === 'li' && !texts && markupOf(el).ariaHidden) return false;
  const onlyWraps = controls + labels > 0 && texts === 0;
  if (onlyWraps || (controls > 0 && (why === Why.reveals || why === Why.hover))) return false;
  if (controls > 0 && why === Why.delegated) return texts === 1 && [...el.children].some(isSublist);
  if (why === Why.click && texts === 1 && parts > 0 && parts === controls && !regions) return true;
  if (pointer) return !(listTags.has(el.localName) && texts > 1);
  const facts = factsOf(el);
  const { role } = markupOf(el, facts);
  const own = facts.handlers & Handles.forItself;
  const mostControls = own || role === 'row' || role === 'listitem' || role === 'article' ? recordControls : 1;
  if (regions > 0 || role.endsWith('dialog') || controls > mostControls || texts > cardTexts || sortsItems(facts))
    return false;
  if (!own && (barRoles.has(role) || (contentOf(facts).elements.some((inner) => listTags.has(inner.tag)) && controls)))
    return false;
  if (controls + texts < 2) return true;
  if (!own && holdsRepeats(el) && role !== 'row') return false;
  const box = el.getBoundingClientRect();
  return box.width * box.height < (innerWidth * innerHeight) / 2 && !['main', 'form'].includes(el.localName);
}
