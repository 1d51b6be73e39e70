// Works out where a dragged element must be let go.
//
// Sortable lists differ: some move the item as soon as the pointer is over a
// neighbour, some once it is past the neighbour's middle, and some only at the
// drop, by which half it is in. One rule suits them all: go to the far side of
// the neighbour whose place is wanted. Where the page moves the item as the drag
// goes on, the result is checked and corrected before the release. Some go by the
// item's box and not by the pointer, so the box is first laid over the neighbour.

import { culpritOf } from './aim.js';
import { deepHit, flatClosest, flatContains, idOf, nodeOf } from './dom.js';
import { dragState, gripOffset, isOfTheDrag, narrowItem, watchDrag } from './drag.js';
import { factsOf, Handles, markupOf, styleOf } from './facts.js';
import { boxesOf, centreOf, hasRoom, samplesOf, visiblePart } from './hit.js';
import { itemOf, liesInRow, listUnder, lookAlike, neighbourOf, ownLineOf } from './items.js';
import { clearOfEdges, scrollOf } from './panes.js';

/**
 * @typedef {import('./hit.js').Point} Point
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
 * @typedef {object} Aim where the pointer was last sent
 * @property {Element} area
 * @property {number} side
 * @property {Point} point
 * @property {Point} aside how far that is from the best point
 * @property {Point} heading
 * @property {Point} scroll how far the area's panes were scrolled then
 * @typedef {{points?: Point[], edge?: Point | null, heading?: Point, scrolled?: boolean, drifted?: boolean, node?: number, problem?: string, culprit?: object}} DropAnswer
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

/** @type {DropPlan | null} */
let dropPlan = null;

export function forgetDrop() {
  dropPlan = null;
}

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
 * @param {number} targetId
 * @param {number} sourceId 0 if the source is in another document
 * @param {Place} place
 */
export function planDrop(targetId, sourceId, place) {
  const [target, source] = [nodeOf(targetId), nodeOf(sourceId)];
  watchDrag(sourceId);
  const dragged = source && itemOf(source);
  dropPlan = target && {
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
  if (!dropPlan || !target || !source || !dragged) return;
  const neighbour = neighbourOf(target, source);
  const list = !neighbour && place === 'on' ? listUnder(target, dragged) : null;
  const first = list && [...list.children].find((el) => lookAlike(el, dragged));
  if (first) planSort(dropPlan, dragged, first, 'before');
  else if (!neighbour) dropPlan.area = place === 'on' ? (list ?? target) : itemOf(target);
  else if (place === 'on' && markupOf(neighbour).role === 'treeitem') dropPlan.area = neighbour;
  else planSort(dropPlan, dragged, neighbour, place);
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
function approachOf({ area, dragged: item, sorts, place, aim }) {
  const side = { before: -1, on: 0, after: 1 }[place];
  if (!sorts || !item || item.parentNode !== area.parentNode) return { area, side };
  const travel = comesBefore(item, area) ? 1 : -1;
  const adjacent = side < 0 ? area.previousElementSibling : area.nextElementSibling;
  if (adjacent === item) return aim ? null : { area: item, side: 0 };
  return travel === side || !adjacent ? { area, side } : { area: adjacent, side: travel };
}

/**
 * What would take a drop in an area's stead. What the drag itself has put there does not count: the item, its
 * picture, a drop mark, a shield over the page, a neighbour that is sliding aside.
 * @param {DropPlan} plan
 * @param {Element} area
 * @param {Element | null} hit
 */
function dropCover(plan, area, hit) {
  if (!hit || flatContains(area, hit) || flatContains(hit, area)) return null;
  const slides = (/** @type {Element} */ el) =>
    plan.sorts && el.parentNode === area.parentNode && styleOf(el).transform !== 'none';
  if (flatClosest(hit, (el) => !flatContains(el, area) && (isOfTheDrag(el) || slides(el)))) return null;
  const box = hit.getBoundingClientRect();
  return box.width >= innerWidth - 20 && box.height >= innerHeight - 20 ? null : hit;
}

/**
 * Whether a hit is on a drop zone of its own inside an area. The items of a column take a drop for the column.
 * @param {DropPlan} plan
 * @param {Element} area
 * @param {Element | null} hit
 */
function isInnerZone(plan, area, hit) {
  if (!(factsOf(area).handlers & Handles.drop) || !flatContains(area, hit)) return false;
  const zone = flatClosest(hit, (el) => factsOf(el).handlers & Handles.drop);
  return zone !== area && !(zone?.classList.length && lookAlike(zone, plan.dragged));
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
function changeGuide(plan, { area, heading }) {
  const [home, now] = [plan.homes.get(area), placeInList(area)];
  if (!home || plan.guide === 'gap') return false;
  const fled = (now.x - home.x) * heading.x + (now.y - home.y) * heading.y;
  const sameList = area.parentNode === plan.dragged?.parentNode;
  const gap = lengthOf(plan.size, heading) / 2;
  if (fled > gap && plan.place === 'after' && !sameList) plan.guide = 'gap';
  else if (fled > -gap && plan.guide === 'box') plan.guide = 'pointer';
  else if (fled > -gap && plan.guide === 'pointer' && sameList && heading.x + heading.y && !dragState().native)
    plan.guide = 'far';
  else return false;
  return true;
}

/**
 * The best point to let go at, which may be out of view.
 * @param {DropPlan} plan
 * @param {Element} area
 * @param {number} side
 */
function bestDrop(plan, area, side) {
  const box = plan.swaps || side <= 0 ? ownLineOf(area) : boxesOf(area)[0];
  if (!box) return null;
  const shown = visiblePart(area, box);
  const point = centreOf(side || !hasRoom(shown) ? box : shown);
  const across = liesInRow(area);
  const heading = across ? { x: side * (styleOf(area).direction === 'rtl' ? -1 : 1), y: 0 } : { x: 0, y: side };
  const length = lengthOf(box, heading);
  const { native } = dragState();
  const toSide = native ? Math.max(length / 2 - nativeSideDepth, 0) : length * sideOffset;
  const atHome = plan.sorts && area.parentNode === plan.dragged?.parentNode && markupOf(area).role !== 'treeitem';
  let offset = plan.swaps || (atHome && !native) ? length * swapOffset : toSide;
  const grip = native ? { x: 0, y: 0 } : gripWithin(side ? box : shown);
  // An item that is longer than its neighbour would reach past it.
  const overhang = atHome && !native ? Math.max(lengthOf(plan.size, heading) - length, 0) / 2 : 0;
  const along = Math.max(grip.x * heading.x + grip.y * heading.y - overhang, 2 - length / 2);
  if (plan.guide === 'box' && !(plan.sorts && Math.abs(along) > length * leastGripOffset)) plan.guide = 'pointer';
  if (plan.guide !== 'pointer' && !native) offset = plan.guide === 'far' ? length * farOffset : along;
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

/**
 * Aims at an area, scrolling it away from the edges.
 * @param {DropPlan} plan
 * @param {Element} area
 * @param {number} side
 * @returns {DropAnswer}
 */
function takeAim(plan, area, side) {
  const best = bestDrop(plan, area, side);
  if (!best) return plan.aim ? {} : { problem: 'hidden' };
  const { heading } = best;
  const drifted = !!plan.aim && driftOf(plan.aim) !== null;
  const { point, edge } = clearOfEdges(area, [best.point], drifted);
  const box = visiblePart(area, boxesOf(area)[0]);
  const node = idOf(area);
  const [x, y] = [point.x - best.slid.x, point.y - best.slid.y];
  if (x < box.left || x >= box.right || y < box.top || y >= box.bottom) {
    return { problem: 'out of view', node };
  }
  // Once the pointer is there, the picture of the item hides what covers it.
  const aside = plan.aim?.area === area ? plan.aim.aside : findAside(plan, area, box, { x, y }, heading);
  if (!aside) return { problem: 'covered', culprit: culpritOf(deepHit(point.x, point.y) ?? area), node };
  plan.aim = {
    area,
    side,
    point: { x: point.x + aside.x, y: point.y + aside.y },
    aside,
    heading,
    scroll: scrollOf(area),
  };
  return {
    points: [plan.aim.point],
    edge,
    heading,
    drifted,
    node,
    scrolled: point.x !== best.point.x || point.y !== best.point.y,
  };
}

/**
 * How far from a point the nearest one is that nothing else would take.
 * @param {DropPlan} plan
 * @param {Element} area
 * @param {import('./hit.js').Box} box
 * @param {Point} point
 * @param {Point} heading only a move across it keeps the place in a list
 */
function findAside(plan, area, box, point, heading) {
  const others = samplesOf(box, 7).map(({ x, y }) => ({
    x: heading.x ? 0 : x - point.x,
    y: heading.y ? 0 : y - point.y,
  }));
  const choices = [{ x: 0, y: 0 }, ...others];
  const hitAt = (/** @type {Point} */ { x, y }) => deepHit(point.x + x, point.y + y);
  const isClear = (/** @type {Point} */ aside) => !dropCover(plan, area, hitAt(aside));
  return choices.find((aside) => isClear(aside) && !isInnerZone(plan, area, hitAt(aside))) ?? choices.find(isClear);
}

/** Where the page has scrolled an aim to, if it has. @param {Aim} aim */
function driftOf({ area, point, scroll }) {
  const now = scrollOf(area);
  const [x, y] = [scroll.x - now.x, scroll.y - now.y];
  return Math.hypot(x, y) < 2 ? null : { x: point.x + x, y: point.y + y };
}

/**
 * Follows the last aim, if its panes have scrolled since.
 * @param {Aim} aim
 * @returns {DropAnswer}
 */
function followScroll(aim) {
  const point = driftOf(aim);
  if (!point) return {};
  aim.point = clearOfEdges(aim.area, [point], true).point;
  aim.scroll = scrollOf(aim.area);
  return { points: [aim.point], heading: aim.heading, node: idOf(aim.area), scrolled: true, drifted: true };
}

/**
 * Where to take the pointer next. No points, and no problem, mean that it is where it should be let go.
 * @param {boolean} arrived whether the pointer has been to the last aim
 * @returns {DropAnswer}
 */
export function dropPoint(arrived) {
  const plan = dropPlan;
  if (!plan?.area.isConnected) return plan?.aim ? {} : { problem: 'gone' };
  if (!plan.aim && narrowItem() && plan.swaps)
    Object.assign(plan, { area: plan.target, place: 'on', sorts: false, swaps: false });
  const { aim, dragged } = plan;
  // A neighbour that was only slid aside must not be chased.
  if (aim && plan.sorts && (!dragged?.isConnected || dragged.nextElementSibling === plan.itemNext)) {
    const followed = followScroll(aim);
    if (arrived && !followed.points && changeGuide(plan, aim)) return takeAim(plan, aim.area, aim.side);
    return followed.points || arrived ? followed : { points: [aim.point], heading: aim.heading, node: idOf(aim.area) };
  }
  plan.itemNext = dragged?.nextElementSibling ?? null;
  if (aim) plan.guide = 'pointer';
  const approach = approachOf(plan);
  return approach ? takeAim(plan, approach.area, approach.side) : {};
}
