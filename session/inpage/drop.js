// Takes a drag to where its plan says (see dropplan.js): to a point that is in view and that nothing covers, as the page scrolls.

import { culpritOf } from './aim.js';
import { deepHit, flatClosest, flatContains, idOf, nodeOf } from './dom.js';
import { isOfTheDrag, narrowItem, watchDrag } from './drag.js';
import { approachOf, bestDrop, changeGuide, makePlan } from './dropplan.js';
import { factsOf, Handles, styleOf } from './facts.js';
import { boxesOf, samplesOf, visiblePart } from './hit.js';
import { lookAlike } from './items.js';
import { clearOfEdges, scrollOf } from './panes.js';

/**
 * @typedef {import('./hit.js').Point} Point
 * @typedef {import('./dropplan.js').DropPlan} DropPlan
 * @typedef {object} Aim where the pointer was last sent
 * @property {Element} area
 * @property {number} side
 * @property {Point} point
 * @property {Point} aside how far that is from the best point
 * @property {Point} heading
 * @property {Point} scroll how far the area's panes were scrolled then
 * @typedef {{points?: Point[], edge?: Point | null, heading?: Point, scrolled?: boolean, drifted?: boolean, node?: number, problem?: string, culprit?: object}} DropAnswer
 */

/** @type {DropPlan | null} */
let dropPlan = null;

export function forgetDrop() {
  dropPlan = null;
}

/**
 * @param {number} targetId
 * @param {number} sourceId 0 if the source is in another document
 * @param {import('./dropplan.js').Place} place
 */
export function planDrop(targetId, sourceId, place) {
  const target = nodeOf(targetId);
  watchDrag(sourceId);
  dropPlan = target && makePlan(target, nodeOf(sourceId), place);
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
