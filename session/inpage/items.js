// Makes out the items of a list or a board: what is dragged with an element, by which handle, and among which others.

import { flatClosest, flatContains, flatParent, idOf, nodeOf } from './dom.js';
import { markupOf, State, styleOf } from './facts.js';
import { boxesOf, hasRoom } from './hit.js';
import { hasOwnText, isControl, isShown } from './rows.js';
import { hoverTriggerOf } from './sheets.js';

const itemRoles = ['listitem', 'row', 'option', 'treeitem', 'tab'];
/** How far up from a handle or a label its item may be. */
const itemDepth = 4;
/** How many of an item's elements are searched for a handle. */
const handleSearch = 60;

/** @param {Element} a @param {Element} b */
function sharesClass(a, b) {
  return a !== b && a.localName === b.localName && [...a.classList].some((name) => b.classList.contains(name));
}

/** @param {Element | null} a @param {Element | null} b */
export function lookAlike(a, b) {
  if (!a || !b || a === b || a.localName !== b.localName) return false;
  return a.classList.length + b.classList.length === 0 || sharesClass(a, b);
}

/** @param {Element} el */
function likeSiblings(el) {
  return [el.nextElementSibling, el.previousElementSibling].filter((other) => lookAlike(el, other));
}

/** The item that an element is, or is the handle or the label of. @param {Element} el */
export function itemOf(el) {
  const part = !/[\p{L}\p{N}]/u.test(el.textContent) || styleOf(el).display.startsWith('inline');
  let outer = /** @type {Element | null} */ (el);
  for (
    let i = 0;
    outer && outer !== document.body && i < itemDepth;
    i++, outer = outer.parentElement ?? flatParent(outer)
  ) {
    if (outer.getAttribute('draggable') === 'true' || itemRoles.includes(markupOf(outer).role)) return outer;
    if ((i === 0 || part) && likeSiblings(outer).length) return outer;
  }
  return el;
}

/**
 * The item like a dragged one that a drop's target is, or is the label of.
 * @param {Element} target
 * @param {Element} source
 */
export function neighbourOf(target, source) {
  const item = itemOf(source);
  const own = itemOf(target);
  const labels = hasOwnText(target) || lookAlike(target, source);
  if (lookAlike(own, item) && (own === target || labels) && !flatContains(own, item)) return own;
  const alike = (/** @type {Element} */ el) =>
    sharesClass(el, item) || (el.localName.includes('-') && lookAlike(el, item));
  const card = labels ? flatClosest(target, alike) : null;
  return card && !flatContains(card, item) ? card : null;
}

/**
 * The part of an element that starts a drag, if it has a handle; else the element.
 * @param {number} id
 */
export function handleOf(id) {
  const el = nodeOf(id);
  const grabs = (/** @type {Element} */ inner) => /grab|move/.test(styleOf(inner).cursor);
  if (!el || grabs(el) || markupOf(el).states & State.draggable) return id;
  /** @param {Element} inner */
  const grips = (inner) =>
    markupOf(inner).states & State.draggable || (grabs(inner) && !grabs(flatParent(inner) ?? inner));
  const inside = [...itemOf(el).querySelectorAll('*')].slice(0, handleSearch);
  // One that holds text is an item of a list inside this one.
  const handles = inside.filter(
    (inner) => grips(inner) && (grabs(inner) || !/\p{L}{2}.*\p{L}/su.test(inner.textContent)),
  );
  const usable = handles.filter((inner) => isShown(inner) || hoverTriggerOf(inner));
  return usable.length === 1 ? idOf(usable[0]) : id;
}

/** The list under a column's heading, if it is like the one that the item is in. @param {Element} heading @param {Element} item */
export function listUnder(heading, item) {
  const home = item.parentElement;
  if (!home || isControl(heading) || !hasOwnText(heading)) return null;
  // A plain div says nothing of itself, so it must also be in a column like the item's.
  const plain = !home.classList.length && home.localName === 'div';
  /** @param {Element} list */
  const likeHome = (list) =>
    lookAlike(list, home) && (!plain || lookAlike(list.parentElement, home.parentElement)) && !list.contains(heading);
  for (let outer = heading.parentElement, i = 0; outer && i < 2; outer = outer.parentElement, i++) {
    if (lookAlike(outer, home) || outer.contains(item)) return null;
    const lists = [...outer.querySelectorAll(home.localName)].filter((list) => likeHome(list) && isShown(list));
    if (lists.length === 1) return lists[0];
  }
  return null;
}

/** Whether the items of an element's list are laid out side by side. @param {Element} el */
export function liesInRow(el) {
  const item = flatClosest(el, (outer) => likeSiblings(outer).length);
  if (!item) return false;
  const box = item.getBoundingClientRect();
  return likeSiblings(item)
    .map((other) => /** @type {Element} */ (other).getBoundingClientRect())
    .some((other) => hasRoom(other) && Math.abs(other.top - box.top) < 2 && other.left !== box.left);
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
