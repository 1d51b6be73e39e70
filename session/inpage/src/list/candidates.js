// Finds the controls that have no markup to say so. An element is a candidate by its handlers,
// its cursor or what hovering it reveals, and what it holds then decides whether it is a control.

import { contentOf, parentOf } from '../dom/content.js';
import { flatClosest, flatParent } from '../dom/dom.js';
import { displayOf, factsOf, isInline, scans, styleOf } from '../dom/facts.js';
import { Handles } from '../dom/handles.js';
import { markupOf } from '../dom/markup.js';
import { highlightsOnHover, hoverPointers, hoverTriggers } from '../dom/sheets.js';
import { tidy, wordSet } from '../dom/strings.js';
import { State } from '../generated.js';
import { isSublist } from './rows.js';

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
 * @property {number} nameless those of the controls that have neither markup nor a name: ports, handles
 * @property {number} labels the labels of controls
 */

const listTags = wordSet('ul ol menu table tbody');
const grabCursors = wordSet('grab grabbing move all-scroll -webkit-grab col-resize row-resize ew-resize ns-resize');
const barRoles = wordSet('toolbar tablist menubar menu tree radiogroup');
const closableRoles = wordSet('tab option treeitem');
const closingWords = /(close|remove|delete|dismiss)(?![ds]\b)/i;
/** An element with a handler and more than this inside it is a region that delegates, not a card. */
const cardControls = 3;
const cardTexts = 6;
const cardShareOfWindow = 1 / 2;
const cardRoles = wordSet('row listitem article');
/** How far above an item that is highlighted on hover its list's handler may be. */
const listenerDepth = 2;

/**
 * @param {Facts} facts
 * @param {string} cursor its cursor, if that is not its parent's
 * @param {boolean} inControl
 * @returns {string} why it might be a control, or ''
 */
export function whyCandidate(facts, cursor, inControl) {
  const { el, tag, handlers } = facts;
  if (tag === 'body' || tag === 'html') return '';
  if (handlers & Handles.click) return Why.click;
  if (isDraggable(facts, cursor)) return Why.drag;
  if (inControl) return closesItem(facts) ? Why.delegated : '';
  const { role, tabbable, unfocusable, popup, keyed } = markupOf(el, facts);
  const focusable = tabbable || unfocusable;
  if (tag === 'canvas' && (focusable || handlers & (Handles.press | Handles.move | Handles.wheel))) return Why.canvas;
  if (cursor === 'pointer' || (hoverPointers.size && hoverPointers.has(el))) return Why.cursor;
  if (handlers & Handles.press) return Why.press;
  if (hoverTriggers.has(el)) return Why.reveals;
  if (handlers & Handles.hover) return Why.hover;
  // JupyterLab gives no role to the entry that opens a submenu.
  if (focusable && (popup || el.parentElement?.role === 'menu') && role !== 'menu') return Why.menu;
  if ((tag === 'li' || tag === 'tr' || keyed) && isDelegatedTo(facts)) return Why.delegated;
  // The rows of JupyterLab's file browser have no other mark.
  if (isUnderListener(facts) && highlightsOnHover(el)) return Why.delegated;
  return tabbable && !role && tag !== 'pre' && styleOf(el, facts).overflow === 'visible' ? Why.focus : '';
}

/** Whether an element is the ✕ on a tab. JupyterLab has one handler on the whole bar, which looks at where the press fell. @param {Facts} facts */
function closesItem(facts) {
  const { classes, tip, label } = markupOf(facts.el, facts);
  if (!closingWords.test(classes) && !closingWords.test(tip || label)) return false;
  const owns = (/** @type {Element} */ outer) => markupOf(outer).control || closingWords.test(markupOf(outer).classes);
  const item = flatClosest(flatParent(facts.el), owns);
  const worded = (/** @type {Element} */ el) => /[\p{L}\p{N}]{2}/u.test(el.textContent);
  return !!item && closableRoles.has(markupOf(item).role) && worded(item) && !worded(facts.el);
}

/** Whether an element's parent or grandparent has a click handler that may serve what is in it. @param {Facts} facts */
function isUnderListener(facts) {
  for (let outer = parentOf(facts), up = 0; outer && up < listenerDepth; outer = parentOf(outer), up++) {
    if (outer.handlers & Handles.click) return !(outer.handlers & Handles.forItself) && outer.tag !== 'body';
  }
  return false;
}

/** Whether an item's list listens for clicks. @param {Facts} facts */
function isDelegatedTo(facts) {
  let list = facts.el.parentElement;
  while (list && facts.tag === 'li' && !factsOf(list).handlers && isSublist(list))
    list = list.parentElement?.parentElement ?? null;
  if (!list || list === document.body) return false;
  const table = facts.tag === 'tr' && list.localName === 'tbody' && list.parentElement;
  const handlers = factsOf(list).handlers | (table ? factsOf(table).handlers : 0);
  return (handlers & Handles.click) !== 0 && (facts.tag === 'li' || holdsRepeats(list));
}

/** @param {Facts} facts @param {string} cursor */
export function isDraggable(facts, cursor) {
  return (markupOf(facts.el, facts).states & State.draggable) !== 0 || (cursor !== '' && grabCursors.has(cursor));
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

/** Whether an element listens for presses only to sort its items, as SortableJS's and jQuery UI's lists do. @param {Facts} facts */
function sortsItems(facts) {
  if (!(facts.handlers & Handles.press)) return false;
  if (facts.handlers & Handles.dragOver && !(facts.handlers & Handles.click)) return true;
  const { elements, hasText } = contentOf(facts);
  const items = elements.filter((item) => markupOf(item.el, item).role !== 'heading');
  /** @param {Facts} item */
  const isItem = (item) =>
    item.tag === items[0].tag &&
    item.el.classList[0] === items[0].el.classList[0] &&
    !isInline(displayOf(item)) &&
    isPainted(item.el);
  if (hasText || !items.length || !items.every(isItem)) return false;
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
 * Judges a candidate, once it is known what is inside it.
 * @param {Facts} facts
 * @param {string} why
 * @param {boolean} pointer whether it has a pointer cursor of its own
 * @param {Held} held
 */
export function isRealControl(facts, why, pointer, { controls, nameless, texts, labels }) {
  const { el, tag } = facts;
  if (why === Why.drag) return controls !== 1 || texts > 0;
  if (why === Why.canvas) return true;
  if (why === Why.menu) return controls === 0;
  if (why === Why.focus) return controls === 0 && texts === 1;
  // Node-RED gives every label a pointer, even one that is for no field.
  if (why === Why.cursor && tag === 'label' && !facts.handlers) return false;
  // A divider in WordPress's menu.
  if (why === Why.delegated && tag === 'li' && !texts && markupOf(el).ariaHidden) return false;
  const onlyWraps = controls + labels > 0 && texts === 0;
  if (onlyWraps || (controls > 0 && (why === Why.reveals || why === Why.hover))) return false;
  if (controls > 0 && why === Why.delegated) return texts === 1 && [...el.children].some(isSublist);
  // A React Flow node: one text and its handles.
  if (why === Why.click && texts === 1 && nameless > 0 && nameless === controls) return true;
  return pointer ? !(listTags.has(tag) && texts > 1) : isCard(facts, controls, texts);
}

/**
 * Whether an element with a handler is one thing to click, and not a region that listens for what is in it.
 * @param {Facts} facts
 * @param {number} controls
 * @param {number} texts
 */
function isCard(facts, controls, texts) {
  const { el } = facts;
  const { role } = markupOf(el, facts);
  // An inline handler that never mentions its event is like one that takes none.
  const own = facts.handlers & Handles.forItself || /^(?!.*\bevent\b)./s.test(el.getAttribute('onclick') ?? '');
  const mostControls = own || cardRoles.has(role) ? cardControls : 1;
  if (role.endsWith('dialog') || controls > mostControls || texts > cardTexts || sortsItems(facts)) return false;
  const holdsList = controls > 0 && contentOf(facts).elements.some((inner) => listTags.has(inner.tag));
  if (!own && (barRoles.has(role) || holdsList)) return false;
  if (controls + texts < 2) return true;
  if (!own && holdsRepeats(el) && role !== 'row') return false;
  const { width, height } = el.getBoundingClientRect();
  return width * height < innerWidth * innerHeight * cardShareOfWindow;
}

/** Whether some of a label's words have a click handler of their own: "I accept the terms". @param {Facts} facts */
export function isLinkInLabel(facts) {
  const words = facts.handlers & Handles.click && contentOf(facts).words;
  return !!words && /[\p{L}?×]/u.test(words) && words !== tidy(facts.el.closest('label')?.textContent ?? words);
}
