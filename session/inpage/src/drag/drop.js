// Says where a drag's pointer goes next, one move at a time.
//
// It goes to the destination's centre, or to the side that the step names. If the page then shows that it is sorting a list
// (see sorting.js), the pointer is steered until the item is in the wanted place. Each point is kept in view and clear
// of covers, and is followed if the page scrolls.

import { boxesOf, visiblePart } from '../dom/boxes.js';
import { hasOwnText } from '../dom/content.js';
import { deepHit, flatClosest, flatContains } from '../dom/dom.js';
import { factsOf, isInFlow, styleOf } from '../dom/facts.js';
import { centreOf, hasRoom, isWithin, samplesOf } from '../dom/geometry.js';
import { Handles } from '../dom/handles.js';
import { markupOf } from '../dom/markup.js';
import { isShown } from '../dom/visible.js';
import { distanceBetween, shifted } from '../input/geometry.js';
import { itemOf, listUnder, lookAlike, ownLineOf } from './items.js';
import { clearOfEdges, scrollOf } from './panes.js';
import { findSortings, flowOf, likeliestSorting, Sorting } from './sorting.js';

/**
 * @typedef {import('./sorting.js').Place} Place
 * @typedef {object} Goal a point, given relative to an element so that it follows that
 * @property {Element} area
 * @property {Point} heading the direction to arrive in; 0, 0 for any
 * @property {(length: number) => number} past how far beyond the area's middle, given its length that way
 * @property {number} [pushes] in steering, how often the pointer has been sent over this area before
 * @property {number} [x] where to stay across a column
 * @typedef {{goal: Goal, point: Point, offset: Point, scroll: Point}} Aim where the pointer was sent for a goal
 * @typedef {{points?: Point[], edge?: Point | null, heading?: Point, scrolled?: boolean, drifted?: boolean, node?: Element, problem?: string, culprit?: Element}} DropAim the fields of inpage.DropAim
 */

/** A list that sorts only at the drop asks which half of a row the pointer is in, so it goes this far into the wanted half. */
const centreBias = 1.5;
/** A page may give a row's side only a few pixels. */
const sideDepth = 3;
/** How far past a row's middle each push of the pointer goes, as a share of the row. */
const pushDepths = [0.2, 0.35, 0.45, 0.05, 0.7, 1, 1.4];
/** How many pushes a list gets in all, and how many while it has not been seen to sort. */
const mostPushes = 14;
const trialPushes = 4;
/** SortableJS's fallback looks at the pointer on a timer, and not when it moves. */
const pollingTime = 60;
/** A cover that comes this close to the window's size is a shield, which a page puts up to catch the drag's events. */
const shieldMargin = 20;
/** A point that is clear of covers is looked for on a grid of this many points each way. */
const searchGrid = 7;
/** A smaller scroll is rounding. */
const leastDrift = 2;
const zero = { x: 0, y: 0 };

/** @param {Element} el */
function bordersOf(el) {
  const { borderTop, borderRight, borderBottom, borderLeft } = styleOf(el);
  return [borderTop, borderRight, borderBottom, borderLeft];
}

/** Where one drag is to end, and what has been tried to get it there. */
export class DropPlan {
  /**
   * @param {import('./watch.js').DragWatch} watch
   * @param {Element} destination
   * @param {Element | null} source null if it is in another document
   * @param {Place} place
   * @param {{beyond: number} | null} correction what sortOutcome() has asked for, if this is a further drag
   */
  constructor(watch, destination, source, place, correction = null) {
    this.watch = watch;
    this.destination = destination;
    this.source = source;
    this.place = place;
    this.sortings = source ? findSortings(source, destination, place) : [];
    this.likeliest = likeliestSorting(this.sortings);
    /** The pair that the page has been seen to sort. @type {Sorting | undefined} */
    this.seen = undefined;
    this.item = this.likeliest?.item.el ?? (source && itemOf(source));
    /** The list under the destination, if that is a column's heading, until it has been tried. */
    this.column = place === 'on' && source ? listUnder(destination, itemOf(source)) : null;
    // dragula and hello-pangea take no drop on a heading, so the item is steered to the top of the list.
    const first = source && [...(this.column?.children ?? [])].find((el) => lookAlike(el, itemOf(source)));
    this.atTop = source && first ? new Sorting(itemOf(source), first, 'before') : null;
    /** The pair that are rows of one list, if there is one. */
    this.rows = this.sortings.find(({ alike, sameList, inFlow }) => alike && sameList && inFlow);
    /** How the neighbour's borders were drawn, and whether the page has drawn a line along one, where the item would go. */
    this.borders = this.rows ? bordersOf(this.rows.neighbour.el) : [];
    this.showsLine = false;
    this.pushes = 0;
    this.aligned = false;
    /** Whether the list has sorted an earlier drop of this step, and how far outside the destination's side to let go. */
    this.corrects = correction !== null;
    this.beyond = correction?.beyond ?? 0;
    /** Whether the rows have only been slid aside, which shows what a drop would do and does not yet do it. */
    this.previewed = false;
    /** Where the step says to let go, once that has been aimed at. @type {Goal | null} */
    this.first = null;
    /** @type {Aim | null} */
    this.aim = null;
  }
}

/** The direction along a list to one side of a row. @param {Point} flow @param {number} side 1 is after it */
function towards(flow, side) {
  return shifted(zero, flow, side);
}

/** @param {Element} area @returns {Goal} */
function middleGoal(area) {
  return { area, heading: zero, past: () => 0 };
}

/** @param {Element} area @param {Point} heading @returns {Goal} */
function sideGoal(area, heading) {
  return { area, heading, past: (length) => length / 2 - Math.min(sideDepth, length / 4) };
}

/** Where the step says to let go. @param {DropPlan} plan @returns {Goal} */
function firstGoal({ watch, destination, place, likeliest, beyond }) {
  if (place !== 'on') {
    if (likeliest?.firstWay === 0) return middleGoal(likeliest.marker() ?? destination);
    const row = likeliest?.neighbour.find() ?? itemOf(destination);
    const side = sideGoal(row, towards(likeliest?.flow ?? flowOf(row), place === 'after' ? 1 : -1));
    return beyond ? { ...side, past: (length) => length / 2 + beyond } : side;
  }
  const row = likeliest?.neighbour.find();
  if (!likeliest || !row || !isInFlow(row)) return middleGoal(destination);
  // A drop on a row's label is a drop on the row, once the page has lifted a row like it.
  const labels = hasOwnText(destination) && !(factsOf(destination).handlers & Handles.drop);
  const area = labels && watch.isLifted(likeliest.item.el) ? row : destination;
  return { area, heading: towards(likeliest.flow, likeliest.side), past: () => centreBias };
}

/**
 * Sends the pointer over the row that the item has yet to pass, further each time.
 * @param {DropPlan} plan
 * @param {Sorting} sorting
 * @param {number | null} way
 * @returns {Goal | null}
 */
function pushGoal(plan, sorting, way) {
  const area = (way ? sorting.wanted[way > 0 ? 0 : 1] : sorting.neighbour)?.find();
  if (!area || plan.pushes++ >= (plan.seen ? mostPushes : trialPushes)) return null;
  const last = plan.aim?.goal;
  const pushes = last?.area === area && last.pushes !== undefined ? (last.pushes + 1) % pushDepths.length : 0;
  const heading = towards(sorting.flow, way ?? sorting.side);
  // jQuery UI takes a flex row or grid for a column, and waits for a move up or down.
  if (pushes === 1 && heading.x) heading.y = way ?? sorting.side;
  return { area, heading, pushes, past: (length) => length * pushDepths[pushes] };
}

/**
 * A list that has not moved yet, but may if the pointer goes further over a row. That is so if it has a placeholder, if the step
 * says before or after, or if it has lifted the item and has not highlighted the row under the pointer, as it would a folder.
 * @param {DropPlan} plan
 */
function listToTry({ watch, sortings, likeliest, place, beyond }) {
  const held = sortings.find((each) => each.alike && each.hasPlaceholder());
  if (held || !likeliest || beyond) return held;
  const { item, neighbour, inFlow, sameList, list, known } = likeliest;
  // A list that has added a line between its rows sorts only at the drop.
  if (watch.native && [...list.children].some((el) => !known.has(el))) return undefined;
  // The rows of one list all take drops, or none does.
  const isZone = (factsOf(neighbour.el).handlers & ~factsOf(item.el).handlers & Handles.drop) !== 0;
  const unmarked = inFlow && sameList && !isZone && watch.isLifted(item.el) && !watch.wasModified(neighbour.el);
  return place !== 'on' || (unmarked && markupOf(item.el).role !== 'treeitem') ? likeliest : undefined;
}

/**
 * Lays the item over its placeholder, once, as a person does before letting go. WordPress nests one that overlaps the row above.
 * @param {DropPlan} plan
 * @param {Sorting} sorting
 * @param {Point} at
 * @returns {Goal | null}
 */
function placeholderGoal(plan, sorting, at) {
  const [area, grip] = [sorting.placeholderIn(sorting.list), plan.watch.grips.get(sorting.item.el)];
  if (plan.aligned || plan.previewed || !area || !grip || sorting.flow.x || plan.watch.native) return null;
  plan.aligned = true;
  const { top, height } = area.getBoundingClientRect();
  const past = Math.sign(grip.y) * Math.min(Math.abs(grip.y), height / 2 - sideDepth);
  const side = Math.sign(top + height / 2 + past - at.y);
  const near = Math.abs(top + height / 2 + past - at.y) <= sideDepth;
  return near ? null : { area, heading: { x: 0, y: side }, past: () => past * side, pushes: 0, x: at.x };
}

/**
 * Where to go now that the pointer has arrived and the page has answered. null is nowhere: let go.
 * @param {DropPlan} plan
 * @param {Goal} goal
 * @param {Point} at
 * @returns {Goal | 'stuck' | null}
 */
function nextGoal(plan, goal, at) {
  const { watch, destination, column, atTop, sortings } = plan;
  if (plan.place === 'on' && flatContains(destination, plan.source)) return null;
  const accepted = !!watch.events.dragover?.defaultPrevented;
  if (column && goal === plan.first && !accepted) {
    Object.assign(plan, { column: null, sortings: atTop ? [atTop] : [] });
    return atTop ? sideGoal(atTop.neighbour.el, towards(atTop.flow, -1)) : middleGoal(column);
  }
  // While the pointer is on a tall row, a short item swaps with it and back again, and so may be where it began.
  const swappedBack = (/** @type {Sorting} */ each) =>
    each.sameList &&
    each.hasPlaceholder() &&
    each.item.el.parentElement === each.list &&
    watch.wasReinserted(each.item.el);
  plan.seen ??= sortings.find((each) => each.isRearranged()) ?? sortings.find(swappedBack);
  const sorting = plan.seen ?? listToTry(plan);
  const way = sorting?.wayToGo();
  plan.previewed = !!sorting?.wanted.some((row) => row?.slid);
  if (sorting && way === 0) return plan.seen ? placeholderGoal(plan, sorting, at) : null;
  const pushed = sorting && pushGoal(plan, sorting, way ?? null);
  if (pushed) return pushed;
  if (plan.seen) return 'stuck';
  if (goal.pushes !== undefined) return plan.first;
  if (goal !== plan.first)
    return accepted || [...goal.area.children].some((el) => watch.belongsToDrag(el)) ? null : plan.first;
  const boxes = boxesOf(goal.area);
  const left = boxes.length && !boxes.some((box) => isWithin(at, box));
  return left && !plan.beyond ? goal : null;
}

/**
 * What would take a drop instead of an area. What the drag itself has put there does not count: the item, its
 * picture, a drop mark, a shield over the page.
 * @param {DropPlan} plan
 * @param {Element} area
 * @param {Element | null} hit
 */
function dropCover({ watch }, area, hit) {
  if (!hit || flatContains(area, hit) || flatContains(hit, area)) return null;
  if (flatClosest(hit, (el) => !flatContains(el, area) && watch.belongsToDrag(el))) return null;
  const box = hit.getBoundingClientRect();
  return box.width >= innerWidth - shieldMargin && box.height >= innerHeight - shieldMargin ? null : hit;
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
  return zone !== area && !(zone?.classList.length && lookAlike(zone, plan.item));
}

/**
 * How far from a point the nearest one is that nothing else would take.
 * @param {DropPlan} plan
 * @param {Goal} goal
 * @param {Box} box
 * @param {Point} point
 */
function findOffset(plan, { area, heading }, box, point) {
  // Only a move across a list keeps the place in it.
  const fixed = plan.place === 'on' ? zero : heading;
  const offsetTo = (/** @type {Point} */ { x, y }) => ({ x: fixed.x ? 0 : x - point.x, y: fixed.y ? 0 : y - point.y });
  const choices = [zero, ...samplesOf(box, searchGrid).map(offsetTo)];
  const hitAt = (/** @type {Point} */ { x, y }) => deepHit(point.x + x, point.y + y);
  const isClear = (/** @type {Point} */ offset) => !dropCover(plan, area, hitAt(offset));
  return choices.find((offset) => isClear(offset) && !isInnerZone(plan, area, hitAt(offset))) ?? choices.find(isClear);
}

/** A goal's point, which may be out of view. @param {DropPlan} plan @param {Goal} goal */
function goalPoint(plan, { area, heading, past, pushes, x }) {
  const goesPast = heading.x + heading.y > 0 && (plan.place === 'after' || pushes !== undefined);
  const box = goesPast ? boxesOf(area)[0] : ownLineOf(area);
  if (!box || (pushes === undefined && !isShown(area))) return null;
  const shown = visiblePart(area, box);
  const [middle, seen] = [centreOf(box), centreOf(hasRoom(shown) ? shown : box)];
  // In a list, the item's box is kept in line with the rows: some go by the box, and some indent it if it strays.
  const centred = pushes === undefined && plan.place === 'on' && area === plan.destination;
  const sorting = centred || plan.watch.native ? undefined : (plan.seen ?? plan.likeliest);
  const grip = (sorting && plan.watch.grips.get(sorting.item.el)) ?? zero;
  /** @param {'x' | 'y'} axis @param {number} length */
  const along = (axis, length) =>
    heading[axis]
      ? middle[axis] + heading[axis] * past(length)
      : seen[axis] + Math.sign(grip[axis]) * Math.min(Math.abs(grip[axis]), Math.max(length / 2 - sideDepth, 0));
  return { x: x ?? along('x', box.right - box.left), y: along('y', box.bottom - box.top) };
}

/**
 * Aims at a goal, scrolling it away from the edges.
 * @param {DropPlan} plan
 * @param {Goal} goal
 * @param {Point | null} best
 * @param {boolean} drifted whether the page has scrolled by itself
 * @returns {DropAim}
 */
function aimAt(plan, goal, best, drifted) {
  const { area, heading, pushes } = goal;
  if (!best) return { problem: 'hidden' };
  const { point, edge } = clearOfEdges(area, [best], drifted);
  let offset = zero;
  // A push may leave its row, and a drifted point has been checked. Once the pointer is there, the item's picture hides any cover.
  if (pushes === undefined && !plan.beyond && !drifted) {
    const box = visiblePart(area, boxesOf(area)[0]);
    if (!isWithin(point, box)) return { problem: 'out of view', node: area };
    const clear = plan.aim?.goal === goal ? plan.aim.offset : findOffset(plan, goal, box, point);
    if (!clear) return { problem: 'covered', culprit: deepHit(point.x, point.y) ?? area, node: area };
    offset = clear;
  }
  plan.aim = { goal, point: shifted(point, offset), offset, scroll: scrollOf(area) };
  return { points: [plan.aim.point], edge, heading, drifted, node: area, scrolled: distanceBetween(point, best) > 0 };
}

/** Where the page has scrolled an aim to, if it has. @param {Aim} aim */
function driftOf({ goal, point, scroll }) {
  const now = scrollOf(goal.area);
  const drifted = goal.area.isConnected && distanceBetween(now, scroll) >= leastDrift;
  return drifted ? shifted(shifted(point, scroll), now, -1) : null;
}

/**
 * Where to take the pointer next. No points, and no problem, mean that it is where it should be let go.
 * @param {DropPlan} plan
 * @param {boolean} arrived whether the pointer has been to the last aim
 * @returns {DropAim}
 */
export function nextAim(plan, arrived) {
  const { aim } = plan;
  if (!aim) {
    const goal = firstGoal(plan);
    plan.first = goal;
    return goal.area.isConnected ? aimAt(plan, goal, goalPoint(plan, goal), false) : { problem: 'gone' };
  }
  const drift = driftOf(aim);
  if (drift || !arrived) return aimAt(plan, aim.goal, drift ?? goalPoint(plan, aim.goal), drift !== null);
  const borders = plan.rows ? bordersOf(plan.rows.neighbour.el) : [];
  plan.showsLine ||= borders.filter((border, side) => border !== plan.borders[side]).length === 1;
  const goal = nextGoal(plan, aim.goal, aim.point);
  if (goal === 'stuck') return { problem: goal };
  return goal ? aimAt(plan, goal, goalPoint(plan, goal), false) : {};
}

/** Waits for a library that polls the pointer, if there may be a list to sort. @param {DropPlan} plan */
export async function awaitPolling({ sortings, column }) {
  if (column || sortings.some(({ alike }) => alike)) await new Promise((resolve) => setTimeout(resolve, pollingTime));
}
