// Works out where a dragged element must be let go.
//
// Sortable lists differ: some move the item as soon as the pointer is over a
// neighbour, some once it is past the neighbour's middle, and some only at the
// drop, by which half it is in. One rule suits them all: go to the far side of
// the neighbour whose place is wanted. Where the page moves the item as the drag
// goes on, the result is checked and corrected before the release. Some go by the
// item's box and not by the pointer, so the box is first laid over the neighbour.

import { dragState, gripOffset } from './drag.js';
import { markupOf, styleOf } from './facts.js';
import { boxesOf, centreOf, hasRoom, visiblePart } from './hit.js';
import { itemOf, liesInRow, listUnder, lookAlike, neighbourOf, ownLineOf } from './items.js';

/**
 * @typedef {import('./hit.js').Point} Point
 * @typedef {import('./drop.js').Aim} Aim
 * @typedef {'on' | 'before' | 'after'} Place
 * @typedef {object} DropPlan
 * @property {Element} target
 * @property {Element} area what to let go over
 * @property {Place} place
 * @property {boolean} swaps the item was dropped on a neighbour, whose place it is to take
 * @property {Element | null} dragged the item, if it is in this document
 * @property {import('./hit.js').Box} size its box before the drag
 * @property {boolean} sorts the area is a neighbour like it
 * @property {Element | null} itemNext its next sibling when it was last looked at
 * @property {Map<Element, Point>} homes where the neighbour and those beside it were in their list, before the drag
 * @property {'box' | 'pointer' | 'far' | 'gap'} guide what is aimed: the item's box; the pointer; the pointer, further on;
 *   or the box, past a gap that has opened on the wrong side
 * @property {Aim | null} aim
 */

/** How far from the middle a side is, as a share of the area. A swap stays in the middle half, which in a tree means "into". */
const sideOffset = 0.3;
const swapOffset = 0.15;
const farOffset = 0.42;
/** How far from the middle the pointer may go for the sake of the item's box, and how far the two must differ to matter. */
const mostGripOffset = 0.3;
const leastGripOffset = 0.15;
/** An HTML5 drag goes by the pointer alone, and a page may give a side only a few pixels. */
const nativeSideDepth = 3;

/** @param {Element} a @param {Element} b */
function comesBefore(a, b) {
  return (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}

/** @param {Element} el @returns {Point} */
function placeInList(el) {
  const list = el.parentElement ?? el;
  const [own, outer] = [el.getBoundingClientRect(), list.getBoundingClientRect()];
  return { x: own.left - outer.left + list.scrollLeft, y: own.top - outer.top + list.scrollTop };
}

/**
 * @param {Element} target
 * @param {Element | null} source
 * @param {Place} place
 */
export function makePlan(target, source, place) {
  const dragged = source && itemOf(source);
  /** @type {DropPlan} */
  const plan = {
    target,
    area: target,
    place,
    swaps: false,
    dragged,
    size: (dragged ?? target).getBoundingClientRect(),
    sorts: false,
    itemNext: null,
    homes: new Map(),
    guide: 'box',
    aim: null,
  };
  if (!source || !dragged) return plan;
  const neighbour = neighbourOf(target, source);
  const list = !neighbour && place === 'on' ? listUnder(target, dragged) : null;
  const first = list && [...list.children].find((el) => lookAlike(el, dragged));
  if (first) planSort(plan, dragged, first, 'before');
  else if (!neighbour) plan.area = place === 'on' ? (list ?? target) : itemOf(target);
  else if (place === 'on' && markupOf(neighbour).role === 'treeitem') plan.area = neighbour;
  else planSort(plan, dragged, neighbour, place);
  return plan;
}

/**
 * @param {DropPlan} plan
 * @param {Element} dragged
 * @param {Element} neighbour
 * @param {Place} place
 */
function planSort(plan, dragged, neighbour, place) {
  Object.assign(plan, { area: neighbour, place, sorts: true, swaps: place === 'on' });
  for (const el of [neighbour.previousElementSibling, neighbour, neighbour.nextElementSibling]) {
    if (el) plan.homes.set(el, placeInList(el));
  }
  if (plan.swaps)
    plan.place = dragged.parentNode === neighbour.parentNode && comesBefore(dragged, neighbour) ? 'after' : 'before';
}

/** An element's length in one direction. @param {import('./hit.js').Box} box @param {Point} heading */
function lengthOf(box, heading) {
  return heading.x ? box.right - box.left : box.bottom - box.top;
}

/**
 * The neighbour to go to, and which side of it; null if the item is in place.
 * @param {DropPlan} plan
 * @returns {{area: Element, side: number} | null}
 */
export function approachOf({ area, dragged: item, sorts, place, aim }) {
  const side = { before: -1, on: 0, after: 1 }[place];
  if (!sorts || !item || item.parentNode !== area.parentNode) return { area, side };
  const travel = comesBefore(item, area) ? 1 : -1;
  const adjacent = side < 0 ? area.previousElementSibling : area.nextElementSibling;
  if (adjacent === item) return aim ? null : { area: item, side: 0 };
  return travel === side || !adjacent ? { area, side } : { area: adjacent, side: travel };
}

/** How far from a box's centre the pointer must be for the item's centre to be near it. @param {import('./hit.js').Box} box */
function gripWithin(box) {
  /** @param {number} offset @param {number} length */
  const within = (offset, length) =>
    Math.sign(offset) * Math.min(Math.abs(offset), Math.max(length, 0) * mostGripOffset);
  const { x, y } = gripOffset();
  return { x: within(x, box.right - box.left), y: within(y, box.bottom - box.top) };
}

/**
 * Changes a plan's guide if the neighbour shows that the item is not on its wanted side, and says whether it did.
 * @param {DropPlan} plan
 * @param {Aim} aim
 */
export function changeGuide(plan, { area, heading }) {
  const [home, now] = [plan.homes.get(area), placeInList(area)];
  if (!home || plan.guide === 'gap') return false;
  const fled = (now.x - home.x) * heading.x + (now.y - home.y) * heading.y;
  const sameList = area.parentNode === plan.dragged?.parentNode;
  const gap = lengthOf(plan.size, heading) / 2;
  const stayed = Math.hypot(now.x - home.x, now.y - home.y) < gap;
  if (fled > gap && plan.place === 'after' && !sameList) plan.guide = 'gap';
  else if (stayed && plan.guide === 'box') plan.guide = 'pointer';
  else if (stayed && plan.guide === 'pointer' && sameList && area !== plan.dragged && !dragState().native)
    plan.guide = 'far';
  else return false;
  return true;
}

/**
 * How far past an area's middle the pointer must go. It skips the guide by the box where that makes no difference.
 * @param {DropPlan} plan
 * @param {Element} area
 * @param {number} length the area's
 * @param {Point} heading
 * @param {Point | null} grip null in an HTML5 drag
 */
function offsetAlong(plan, area, length, heading, grip) {
  if (!grip) {
    if (plan.guide === 'box') plan.guide = 'pointer';
    return plan.swaps ? length * swapOffset : Math.max(length / 2 - nativeSideDepth, 0);
  }
  const atHome = plan.sorts && area.parentNode === plan.dragged?.parentNode && markupOf(area).role !== 'treeitem';
  // An item that is longer than its neighbour would reach past it.
  const overhang = atHome ? Math.max(lengthOf(plan.size, heading) - length, 0) / 2 : 0;
  const byBox = Math.max(grip.x * heading.x + grip.y * heading.y - overhang, 2 - length / 2);
  if (plan.guide === 'box' && !(plan.sorts && Math.abs(byBox) > length * leastGripOffset)) plan.guide = 'pointer';
  if (plan.guide === 'pointer') return length * (plan.swaps || atHome ? swapOffset : sideOffset);
  return plan.guide === 'far' ? length * farOffset : byBox;
}

/**
 * The best point to let go at, which may be out of view.
 * @param {DropPlan} plan
 * @param {Element} area
 * @param {number} side
 */
export function bestDrop(plan, area, side) {
  const box = plan.swaps || side <= 0 ? ownLineOf(area) : boxesOf(area)[0];
  if (!box) return null;
  const shown = visiblePart(area, box);
  const point = centreOf(side || !hasRoom(shown) ? box : shown);
  const across = liesInRow(area);
  const heading = across ? { x: side * (styleOf(area).direction === 'rtl' ? -1 : 1), y: 0 } : { x: 0, y: side };
  const { native } = dragState();
  const grip = native ? { x: 0, y: 0 } : gripWithin(side ? box : shown);
  const offset = offsetAlong(plan, area, lengthOf(box, heading), heading, native ? null : grip);
  // A list that slides its items aside goes by where they were, and need not slide those that are out of view.
  const now = placeInList(area);
  const home = (!plan.aim && !hasRoom(shown) && !native && plan.homes.get(area)) || now;
  const slid = { x: home.x - now.x, y: home.y - now.y };
  return {
    point: {
      x: point.x + slid.x + (heading.x ? heading.x * offset : grip.x),
      y: point.y + slid.y + (heading.y ? heading.y * offset : grip.y),
    },
    slid,
    heading,
  };
}
