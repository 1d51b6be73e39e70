// Finds the items of a list or a board: what is dragged with an element, by which handle, and among which others.

import { boxesOf } from '../dom/boxes.js';
import { drawnText, hasOwnText } from '../dom/content.js';
import { flatClosest, flatParent } from '../dom/dom.js';
import { factsOf, isInline, styleOf } from '../dom/facts.js';
import { Handles } from '../dom/handles.js';
import { isControl, markupOf } from '../dom/markup.js';
import { hoverTriggerOf } from '../dom/sheets.js';
import { tidy } from '../dom/strings.js';
import { isShown } from '../dom/visible.js';
import { State } from '../generated.js';
import { isPainted, isRepeatedInPage } from '../list/candidates.js';

const itemRoles = ['listitem', 'row', 'option', 'treeitem', 'tab'];
/** How far up from a handle or a label its item may be. */
const itemDepth = 5;
/** A wrapper is no more than this taller than its card. */
const wrapperPadding = 24;
const widestHandle = 80;
/** How many of an item's elements are searched for a handle. */
const handleSearch = 60;
/** How far up from a heading its column may be. */
const columnDepth = 2;
const longestRowName = 40;

/** @param {Element | null} a @param {Element | null} b */
export function lookAlike(a, b) {
  if (!a || !b || a === b || a.localName !== b.localName) return false;
  return a.classList.length + b.classList.length === 0 || [...a.classList].some((name) => b.classList.contains(name));
}

/** The elements on either side of one that look like it. @param {Element} el */
export function likeSiblings(el) {
  return [el.nextElementSibling, el.previousElementSibling].filter((other) => lookAlike(el, other));
}

/** @param {Element} el */
export function hasWords(el) {
  return /[\p{L}\p{N}]/u.test(el.textContent);
}

/** What a message calls an element: its first line of words. @param {Element | undefined} el */
export function wordsOf(el) {
  const text = el ? drawnText(el) : '';
  return tidy(text.match(/^.*\p{L}.*$/mu)?.[0] ?? text, longestRowName);
}

/** @param {Element} el */
function hasGrabCursor(el) {
  return /grab|move/.test(styleOf(el).cursor);
}

/** Whether a draggable element is only the grip of the words beside it. @param {Element} el */
function isNativeHandle(el) {
  const outer = el.parentElement;
  if (!outer || hasWords(el) || !hasWords(outer) || el.getBoundingClientRect().width > widestHandle / 2) return false;
  return el.localName !== 'img' && outer.querySelectorAll('[draggable=true]').length === 1;
}

/** @param {Element} el */
export function isMarkedAsItem(el) {
  return (el.getAttribute('draggable') === 'true' && !isNativeHandle(el)) || itemRoles.includes(markupOf(el).role);
}

/** Whether an element is drawn as a box of its own, with words in it. @param {Element} el */
export function isCard(el) {
  return el.localName !== 'button' && !isInline(styleOf(el).display) && isPainted(el) && hasWords(el);
}

/** Whether an element is one of several lines or cells of an item. @param {Element} el */
function isLineOfItem(el) {
  const outer = el.parentElement;
  if (!outer || isCard(el) || factsOf(el).handlers & Handles.press) return false;
  return isMarkedAsItem(outer) || (hasGrabCursor(outer) && likeSiblings(outer).length > 0);
}

/** A card, or the wrapper by which its list holds it. @param {Element} card */
function withWrapper(card) {
  const tallest = card.getBoundingClientRect().height + wrapperPadding;
  for (let el = /** @type {Element | null} */ (card); el; el = el.parentElement) {
    if (el.getBoundingClientRect().height > tallest) break;
    if (isMarkedAsItem(el) || likeSiblings(el).length || isRepeatedInPage(el)) return el;
  }
  return null;
}

/** The item that an element is, or is the handle or the label of. @param {Element} el */
export function itemOf(el) {
  const inLine = isInline(styleOf(el).display) || /flex|grid/.test(styleOf(flatParent(el) ?? el).display);
  const part = inLine || !hasWords(el);
  let outer = /** @type {Element | null} */ (el);
  for (let i = 0; outer && outer !== document.body && i < itemDepth; i++) {
    if (isMarkedAsItem(outer)) return outer;
    if (isCard(outer)) return withWrapper(outer) ?? (part ? outer : el);
    if ((i === 0 || part) && likeSiblings(outer).length && !isLineOfItem(outer)) return outer;
    outer = outer.parentElement ?? flatParent(outer);
  }
  return el;
}

/** The part of an element that starts a drag, if it has a handle; else the element. @param {Element} el */
export function handleOf(el) {
  if (styleOf(el).pointerEvents === 'none') {
    // A handle that is only for the keyboard lets a press through to its item.
    const under = flatClosest(el, (outer) => styleOf(outer).pointerEvents !== 'none');
    return under && (under.closest('[draggable=true]') || hasGrabCursor(under)) ? under : el;
  }
  if (hasGrabCursor(el) || markupOf(el).states & State.draggable) return el;
  /** @param {Element} inner */
  const isHandle = (inner) =>
    markupOf(inner).states & State.draggable || (hasGrabCursor(inner) && !hasGrabCursor(flatParent(inner) ?? inner));
  // A label is dragged by its item's handle, but a port or a splitter, which has no words, by itself.
  const scope = hasWords(el) && !(factsOf(el).handlers & Handles.press) ? itemOf(el) : el;
  const inside = [...scope.querySelectorAll('*')].slice(0, handleSearch);
  /** Any other that holds text is an item of a list inside this one. @param {Element} inner */
  const mayHoldText = (inner) =>
    hasGrabCursor(inner) && (el.contains(inner) || inner.getBoundingClientRect().width <= widestHandle);
  const usable = inside
    .filter((inner) => isHandle(inner) && (mayHoldText(inner) || !/\p{L}{2}.*\p{L}/su.test(inner.textContent)))
    .filter((inner) => (isShown(inner) ? styleOf(inner).pointerEvents !== 'none' : hoverTriggerOf(inner)));
  return usable.length === 1 ? usable[0] : el;
}

/** The list under a column's heading, if it is like the one that the item is in. @param {Element} heading @param {Element} item */
export function listUnder(heading, item) {
  const home = item.parentElement;
  if (!home || isControl(heading) || !hasOwnText(heading)) return null;
  // Any two divs without classes look alike, so such a list must also be in a column like the item's.
  const plain = !home.classList.length && home.localName === 'div';
  /** @param {Element} list */
  const likeHome = (list) =>
    lookAlike(list, home) && (!plain || lookAlike(list.parentElement, home.parentElement)) && !list.contains(heading);
  for (let outer = heading.parentElement, i = 0; outer && i < columnDepth; outer = outer.parentElement, i++) {
    if (lookAlike(outer, home) || outer.contains(item)) return null;
    const lists = [...outer.querySelectorAll(home.localName)].filter((list) => likeHome(list) && isShown(list));
    if (lists.length === 1) return lists[0];
  }
  return null;
}

/** An item's box, less the items that are nested under it, as in a tree. @param {Element} item */
export function ownLineOf(item) {
  const box = boxesOf(item)[0];
  const { role } = markupOf(item);
  if (!box || !itemRoles.includes(role)) return box;
  const nested = [...item.querySelectorAll(item.localName)].find((el) => markupOf(el).role === role && isShown(el));
  const bottom = nested?.getBoundingClientRect().top ?? box.top;
  return bottom > box.top ? { left: box.left, right: box.right, top: box.top, bottom } : box;
}
