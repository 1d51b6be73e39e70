// Works out where a dragged element must be let go, and sees what the page makes of it.
//
// Sortable lists differ: some move the item as soon as the pointer is over a
// neighbour, some once it is past the neighbour's middle, and some only at the
// drop, by which half it is in. One rule suits them all: go to the far side of
// the neighbour whose place is wanted. Where the page moves the item as the drag
// goes on, the result is checked and corrected before the release.

import { culpritOf } from './aim.js';
import { allRoots, deepHit, flatClosest, flatContains, flatParent, idOf, nodeOf } from './dom.js';
import { markupOf, State, styleOf } from './facts.js';
import { boxesOf, centreOf, hasRoom, samplesOf, visiblePart } from './hit.js';
import { hasInk } from './names.js';
import { hasOwnText, isControl, isShown } from './rows.js';
import { pageVersion } from './watch.js';

/**
 * @typedef {import('./hit.js').Point} Point
 * @typedef {'on' | 'before' | 'after'} Place
 * @typedef {object} DropPlan
 * @property {Element} area what to let go over
 * @property {Place} place
 * @property {number} offset how far from the middle "before" and "after" are, as a share of the area
 * @property {Element | null} item the dragged item, when the area is a neighbour like it
 * @property {Element | null} itemNext its next sibling when it was last looked at
 * @property {boolean} aimed
 * @property {Point} aside how far from the best point the drop is, because that is covered
 */

const itemRoles = ['listitem', 'row', 'option', 'treeitem', 'tab'];
/** How far up from a handle or a label its item may be. */
const itemDepth = 4;

/** @type {DropPlan | null} */
let dropPlan = null;
const dragging = {
  start: /** @type {Event | null} */ (null),
  item: /** @type {Element | null} */ (null),
  dropped: false,
  version: 0,
  slot: () => false,
  /** What the page has added since the drag began. @type {WeakSet<Node>} */
  newcomers: new WeakSet(),
};
const newcomerWatcher = new MutationObserver((records) => records.forEach(noteNewcomers));

/** @param {MutationRecord} record */
function noteNewcomers(record) {
  for (const node of record.addedNodes) dragging.newcomers.add(node);
}

export function stopWatchingDrag() {
  newcomerWatcher.disconnect();
  dropPlan = null;
  Object.assign(dragging, { start: null, item: null, slot: () => false });
}

/** @param {Element | null} a @param {Element | null} b */
function lookAlike(a, b) {
  if (!a || !b || a === b || a.localName !== b.localName) return false;
  return a.classList.length + b.classList.length === 0 || [...a.classList].some((name) => b.classList.contains(name));
}

/** The item that an element is, or is the handle or the label of. @param {Element} el */
function itemOf(el) {
  const part = !hasInk(el.textContent.replace(/[^\p{L}\p{N}]/gu, '')) || styleOf(el).display.startsWith('inline');
  let outer = /** @type {Element | null} */ (el);
  for (let i = 0; outer && outer !== document.body && i < itemDepth; i++, outer = flatParent(outer)) {
    if (outer.getAttribute('draggable') === 'true' || itemRoles.includes(markupOf(outer).role)) return outer;
    if (
      (i === 0 || part) &&
      (lookAlike(outer, outer.nextElementSibling) || lookAlike(outer, outer.previousElementSibling))
    )
      return outer;
  }
  return el;
}

/**
 * The part of an element that starts a drag, if it has a handle; else the element.
 * @param {number} id
 */
export function handleOf(id) {
  const el = nodeOf(id);
  if (!el || styleOf(el).cursor.includes('grab') || markupOf(el).states & State.draggable) return id;
  /** @param {Element} inner */
  const grips = (inner) =>
    /grab|move/.test(styleOf(inner).cursor) && styleOf(inner).cursor !== styleOf(flatParent(inner) ?? inner).cursor;
  const handles = /grab|move/.test(styleOf(el).cursor)
    ? []
    : [...itemOf(el).querySelectorAll('*')].slice(0, 60).filter((inner) => grips(inner) && isShown(inner));
  return handles.length === 1 ? idOf(handles[0]) : id;
}

/** The list under a column's heading, if it is like the one that the item is in. @param {Element} heading @param {Element} item */
function listUnder(heading, item) {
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

/** @param {Element} a @param {Element} b */
function comesBefore(a, b) {
  return (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}

/**
 * @param {number} targetId
 * @param {number} sourceId 0 if the source is in another document
 * @param {Place} place
 */
export function planDrop(targetId, sourceId, place) {
  const [target, source] = [nodeOf(targetId), nodeOf(sourceId)];
  watchDrag(sourceId);
  if (!target) return;
  dropPlan = { area: target, place, offset: 0.3, item: null, itemNext: null, aimed: false, aside: { x: 0, y: 0 } };
  if (!source) return;
  const item = itemOf(source);
  const neighbour = flatClosest(target, (el) => el.parentNode === item.parentNode) ?? itemOf(target);
  const standsForIt = neighbour === target || hasOwnText(target) || lookAlike(target, source);
  if (!lookAlike(neighbour, item) || !standsForIt || neighbour !== itemOf(target)) {
    dropPlan.area = (place === 'on' && listUnder(target, item)) || (place === 'on' ? target : itemOf(target));
    return;
  }
  Object.assign(dropPlan, { area: neighbour, item, itemNext: item.nextElementSibling });
  if (place === 'on') {
    dropPlan.place = item.parentNode === neighbour.parentNode && comesBefore(item, neighbour) ? 'after' : 'before';
    dropPlan.offset = 0.15; // still in the middle half, which in a tree means "into"
  }
}

/** @param {Event} event */
function noteDragEvent(event) {
  if (event.type === 'dragstart') dragging.start = event;
  else dragging.dropped = true;
}

/** Starts to watch a drag in this document. @param {number} sourceId */
export function watchDrag(sourceId) {
  const source = nodeOf(sourceId);
  const item = source && itemOf(source);
  // What the page puts between the items for the drag, such as a drop mark, moves none of them.
  const parent = item?.parentNode;
  const before = [...(parent?.children ?? [])];
  /** @param {Element[]} order @param {Set<Element>} among */
  const placeIn = (order, among) => (item ? order.filter((el) => among.has(el)).indexOf(item) : 0);
  const slot = () => {
    const now = [...(parent?.children ?? [])];
    return item?.parentNode !== parent || placeIn(now, new Set(before)) !== placeIn(before, new Set(now));
  };
  Object.assign(dragging, {
    start: null,
    item,
    dropped: false,
    version: pageVersion(),
    slot,
    newcomers: new WeakSet(),
  });
  for (const root of allRoots()) newcomerWatcher.observe(root, { childList: true, subtree: true });
  dropPlan = null;
  for (const type of ['dragstart', 'drop']) addEventListener(type, noteDragEvent, true);
}

/** What the page has made of the drag so far. */
export function dragState() {
  return {
    native: dragging.start !== null && !dragging.start.defaultPrevented,
    dropped: dragging.dropped,
    moved: dragging.slot(),
    reacted: pageVersion() !== dragging.version,
    selected: getSelection()?.isCollapsed === false,
  };
}

/** Whether an element's siblings are laid out beside it and not under it. @param {Element} el */
function liesInRow(el) {
  const box = el.getBoundingClientRect();
  const others = [el.nextElementSibling, el.previousElementSibling].map((other) => other?.getBoundingClientRect());
  return others.some(
    (other) => other && hasRoom(other) && Math.abs(other.top - box.top) < 2 && other.left !== box.left,
  );
}

/**
 * The neighbour to go to, and which side of it; null if the item is in place.
 * @param {DropPlan} plan
 * @returns {{area: Element, side: number} | null}
 */
function approachOf({ area, item, place, aimed }) {
  const side = { before: -1, on: 0, after: 1 }[place];
  if (!item || item.parentNode !== area.parentNode) return { area, side };
  const travel = comesBefore(item, area) ? 1 : -1;
  const adjacent = side < 0 ? area.previousElementSibling : area.nextElementSibling;
  if (adjacent === item) return aimed ? null : { area: item, side: 0 };
  return travel === side || !adjacent ? { area, side } : { area: adjacent, side: travel };
}

/**
 * What would take a drop in an area's stead. What the drag itself has put there does not count: the item, its
 * picture, a drop mark, a shield over the page, a neighbour that is sliding aside.
 * @param {Element} area
 * @param {Point} point
 */
function dropCover(area, { x, y }) {
  const hit = deepHit(x, y);
  if (!hit || flatContains(area, hit) || flatContains(hit, area)) return null;
  const { item, newcomers } = dragging;
  for (const record of newcomerWatcher.takeRecords()) noteNewcomers(record);
  const ofTheDrag = flatClosest(hit, (el) => {
    if (flatContains(el, area)) return false;
    const sliding = dropPlan?.item && el.parentNode === area.parentNode && styleOf(el).transform !== 'none';
    return el === item || newcomers.has(el) || sliding || (!!item && el.textContent === item.textContent);
  });
  const box = hit.getBoundingClientRect();
  return ofTheDrag || (box.width >= innerWidth - 20 && box.height >= innerHeight - 20) ? null : hit;
}

/**
 * Where to take the pointer next. No points, and no problem, mean that it is where it should be let go.
 * @returns {{points?: Point[], problem?: string, culprit?: object, node?: number, heading?: Point}}
 */
export function dropPoint() {
  const plan = dropPlan;
  if (!plan?.area.isConnected) return plan?.aimed ? {} : { problem: 'gone' };
  // A neighbour that was only slid aside must not be chased.
  if (plan.aimed && plan.item && plan.item.nextElementSibling === plan.itemNext) return {};
  plan.itemNext = plan.item?.nextElementSibling ?? null;
  const approach = approachOf(plan);
  if (!approach || (plan.aimed && plan.item && !flatContains(document.documentElement, plan.item))) return {};
  const { area, side } = approach;
  const whole = boxesOf(area)[0];
  if (!whole) return plan.aimed ? {} : { problem: 'hidden' };
  const box = visiblePart(area, whole);
  const point = centreOf(side ? whole : box);
  const heading = liesInRow(area)
    ? { x: side * (styleOf(area).direction === 'rtl' ? -1 : 1), y: 0 }
    : { x: 0, y: side };
  point.x += heading.x * plan.offset * (whole.right - whole.left);
  point.y += heading.y * plan.offset * (whole.bottom - whole.top);
  const inView = point.x >= box.left && point.x < box.right && point.y >= box.top && point.y < box.bottom;
  if (!inView) return { problem: 'out of view', node: idOf(area) };
  if (!plan.aimed) {
    const cover = dropCover(area, point);
    // Only a move across the list keeps the place in it.
    const inLine = (/** @type {Point} */ other) => ({
      x: heading.x ? point.x : other.x,
      y: heading.y ? point.y : other.y,
    });
    const clear = cover
      ? samplesOf(box, 7)
          .map(inLine)
          .find((other) => !dropCover(area, other))
      : point;
    if (cover && !clear) return { problem: 'covered', culprit: culpritOf(cover), node: idOf(area) };
    if (clear) plan.aside = { x: clear.x - point.x, y: clear.y - point.y };
  }
  plan.aimed = true;
  return { points: [{ x: point.x + plan.aside.x, y: point.y + plan.aside.y }], heading, node: idOf(area) };
}
