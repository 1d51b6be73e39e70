// Says where a drag's pointer goes next, one move at a time.
//
// It goes to the target's centre, or to the side that the step names. If the page then shows that it is sorting a list
// (see sorting.js), the pointer is steered until the item is in the wanted place. Each point is kept in view and clear
// of covers, and is followed if the page scrolls.

import { culpritOf } from '../input/aim.js';
import { deepHit, flatClosest, flatContains, idOf, nodeOf } from '../dom/dom.js';
import { dragState, gripOn, isLifted, isOfTheDrag, lastDragEvent, wasReinserted, wasTouched } from './drag.js';
import { factsOf, Handles, markupOf, styleOf } from '../dom/facts.js';
import { boxesOf, centreOf, hasRoom, isWithin, samplesOf, visiblePart } from '../dom/hit.js';
import { itemOf, listUnder, lookAlike, ownLineOf } from './items.js';
import { clearOfEdges, scrollOf } from './panes.js';
import { hasOwnText, isShown } from '../list/rows.js';
import { distanceBetween, findSortings, flowOf, isInFlow, likeliestSorting, Sorting } from './sorting.js';

/**
 * @typedef {import('../dom/hit.js').Point} Point
 * @typedef {import('./sorting.js').Place} Place
 * @typedef {object} Goal a point, told by the element that it is on
 * @property {Element} area
 * @property {Point} heading the direction to arrive in; 0, 0 for any
 * @property {(length: number) => number} past how far beyond the area's middle, given its length that way
 * @property {number} [pushes] in steering, how often the pointer has been sent over this area before
 * @property {number} [x] where to stay across a column
 * @typedef {{goal: Goal, point: Point, aside: Point, scroll: Point}} Aim where the pointer was sent for a goal
 * @typedef {{points?: Point[], edge?: Point | null, heading?: Point, scrolled?: boolean, drifted?: boolean, node?: number, problem?: string, culprit?: object}} DropAnswer
 */

/** A list that sorts only at the drop goes by the half of a row, so the centre is missed by this much, to the right side. */
const centreBias = 1.5;
/** A page may give a row's side only a few pixels. */
const sideDepth = 3;
/** How far past a row's middle each push of the pointer goes, as a share of the row. */
const pushDepths = [0.2, 0.35, 0.45, 0.05, 0.7, 1, 1.4];
/** How many pushes a list gets in all, and how many while it has not been seen to sort. */
const mostPushes = 14;
const trialPushes = 4;
/** Some libraries look at the pointer on a timer, and not when it moves. */
const pollingTime = 60;

/** @param {Element} el */
function edgesOf(el) {
  const { borderTop, borderRight, borderBottom, borderLeft } = styleOf(el);
  return [borderTop, borderRight, borderBottom, borderLeft];
}

export class DropPlan {
  /** @param {Element} target @param {Element | null} source @param {Place} place */
  constructor(target, source, place) {
    this.target = target;
    this.source = source;
    this.place = place;
    this.sortings = source ? findSortings(source, target, place) : [];
    this.likeliest = likeliestSorting(this.sortings);
    /** The pair that the page has been seen to sort. @type {Sorting | undefined} */
    this.seen = undefined;
    this.item = this.likeliest?.item.el ?? (source && itemOf(source));
    /** The list under the target, if that is a column's heading, until it has been tried. */
    this.column = place === 'on' && source ? listUnder(target, itemOf(source)) : null;
    const first = source && [...(this.column?.children ?? [])].find((el) => lookAlike(el, itemOf(source)));
    this.atTop = source && first ? new Sorting(itemOf(source), first, 'before') : null;
    /** The pair that are rows of one list, if there is one. */
    this.rows = this.sortings.find(({ alike, atHome, inFlow }) => alike && atHome && inFlow);
    /** How the neighbour's edges were drawn, and whether the page has drawn a line along one, where the item would go. */
    this.edges = this.rows ? edgesOf(this.rows.neighbour.el) : [];
    this.lined = false;
    this.pushes = 0;
    this.rested = false;
    /** Whether the list has sorted an earlier drop of this step, and how far outside the target's side to let go. */
    this.corrects = false;
    this.beyond = 0;
    /** Whether the rows have only been slid aside, which shows what a drop would do and does not yet do it. */
    this.previewed = false;
    /** The plain reading of the step, once it has been aimed at. @type {Goal | null} */
    this.plain = null;
    /** @type {Aim | null} */
    this.aim = null;
  }
}

/** @type {DropPlan | null} */
let dropPlan = null;

export function currentDrop() {
  return dropPlan;
}

export function forgetDrop() {
  dropPlan = null;
}

/**
 * @param {number} targetId
 * @param {number} sourceId 0 if the source is in another document
 * @param {Place} place
 * @param {{beyond: number} | null} correction what sortOutcome() has asked for, if this is a further drag
 */
export function planDrop(targetId, sourceId, place, correction) {
  const target = nodeOf(targetId);
  dropPlan = target && new DropPlan(target, nodeOf(sourceId), place);
  if (dropPlan && correction) Object.assign(dropPlan, { corrects: true, beyond: correction.beyond });
}

/** @param {Point} flow @param {number} side @returns {Point} */
export function towards(flow, side) {
  return { x: flow.x * side, y: flow.y * side };
}

/** @param {Element} area @returns {Goal} */
function middleGoal(area) {
  return { area, heading: { x: 0, y: 0 }, past: () => 0 };
}

/** @param {Element} area @param {Point} heading @returns {Goal} */
function sideGoal(area, heading) {
  return { area, heading, past: (length) => length / 2 - Math.min(sideDepth, length / 4) };
}

/** Where the step says to let go. @param {DropPlan} plan @returns {Goal} */
function plainGoal({ target, place, likeliest, beyond }) {
  if (place !== 'on') {
    if (likeliest?.firstError === 0) return middleGoal(likeliest.marker() ?? target);
    const row = likeliest?.neighbour.find() ?? itemOf(target);
    const side = sideGoal(row, towards(likeliest?.flow ?? flowOf(row), place === 'after' ? 1 : -1));
    return beyond ? { ...side, past: (length) => length / 2 + beyond } : side;
  }
  const row = likeliest?.neighbour.find();
  if (!likeliest || !row || !isInFlow(row)) return middleGoal(target);
  // Words stand for their row once the page has lifted one like it.
  const labels = hasOwnText(target) && !(factsOf(target).handlers & Handles.drop);
  const area = labels && isLifted(likeliest.item.el) ? row : target;
  return { area, heading: towards(likeliest.flow, likeliest.side), past: () => centreBias };
}

/**
 * Sends the pointer over the row that the item has yet to pass, further each time.
 * @param {DropPlan} plan
 * @param {Sorting} sorting
 * @param {number | null} error
 * @returns {Goal | null}
 */
function pushGoal(plan, sorting, error) {
  const area = (error ? sorting.wanted[error > 0 ? 0 : 1] : sorting.neighbour)?.find();
  if (!area || plan.pushes++ >= (plan.seen ? mostPushes : trialPushes)) return null;
  const last = plan.aim?.goal;
  const pushes = last?.area === area && last.pushes !== undefined ? (last.pushes + 1) % pushDepths.length : 0;
  const heading = towards(sorting.flow, error ?? sorting.side);
  // jQuery UI takes a flex row or grid for a column, and waits for a move up or down.
  if (pushes === 1 && heading.x) heading.y = error ?? sorting.side;
  return { area, heading, pushes, past: (length) => length * pushDepths[pushes] };
}

/**
 * A list that has not moved yet, but may if the pointer goes over a row: it has a placeholder, or the step takes it for a list,
 * or it has lifted a row and has not answered the pointer on the other's centre, as a folder would.
 * @param {DropPlan} plan
 */
function listToTry({ sortings, likeliest, place, beyond }) {
  const held = sortings.find((each) => each.alike && each.holdsAPlace());
  if (held || !likeliest || beyond) return held;
  const { item, neighbour, inFlow, atHome, list, known } = likeliest;
  // A line between the rows is the answer of a list that sorts at the drop.
  if (dragState().native && [...list.children].some((el) => !known.has(el))) return undefined;
  // The rows of one list all take drops, or none does.
  const isZone = (factsOf(neighbour.el).handlers & ~factsOf(item.el).handlers & Handles.drop) !== 0;
  const silent = inFlow && atHome && !isZone && isLifted(item.el) && !wasTouched(neighbour.el);
  return place !== 'on' || (silent && markupOf(item.el).role !== 'treeitem') ? likeliest : undefined;
}

/**
 * Lays the item over its placeholder, once, as a person does before letting go. WordPress nests one that overlaps the row above.
 * @param {DropPlan} plan
 * @param {Sorting} sorting
 * @param {Point} at
 * @returns {Goal | null}
 */
function restGoal(plan, sorting, at) {
  const [area, grip] = [sorting.placeholderIn(sorting.list), gripOn(sorting.item.el)];
  if (plan.rested || plan.previewed || !area || !grip || sorting.flow.x || dragState().native) return null;
  plan.rested = true;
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
  const { target, column, atTop, sortings } = plan;
  if (plan.place === 'on' && flatContains(target, plan.source)) return null;
  const accepted = !!lastDragEvent('dragover')?.defaultPrevented;
  if (column && goal === plan.plain && !accepted) {
    Object.assign(plan, { column: null, sortings: atTop ? [atTop] : [] });
    return atTop ? sideGoal(atTop.neighbour.el, towards(atTop.flow, -1)) : middleGoal(column);
  }
  // A short row swaps with a tall one and back again while the pointer is on that.
  const swappedBack = (/** @type {Sorting} */ each) =>
    each.atHome && each.holdsAPlace() && each.item.el.parentElement === each.list && wasReinserted(each.item.el);
  plan.seen ??= sortings.find((each) => each.isRearranged()) ?? sortings.find(swappedBack);
  const sorting = plan.seen ?? listToTry(plan);
  const error = sorting?.error();
  plan.previewed = !!sorting?.wanted.some((row) => row?.slid);
  if (sorting && error === 0) return plan.seen ? restGoal(plan, sorting, at) : null;
  const pushed = sorting && pushGoal(plan, sorting, error ?? null);
  if (pushed) return pushed;
  if (plan.seen) return 'stuck';
  if (goal.pushes !== undefined) return plan.plain;
  if (goal !== plan.plain) return accepted || [...goal.area.children].some(isOfTheDrag) ? null : plan.plain;
  const boxes = boxesOf(goal.area);
  const left = boxes.length && !boxes.some((box) => isWithin(at, box));
  return left && !plan.beyond ? goal : null;
}

/**
 * What would take a drop in an area's stead. What the drag itself has put there does not count: the item, its
 * picture, a drop mark, a shield over the page, a neighbour that is sliding aside.
 * @param {Element} area
 * @param {Element | null} hit
 */
function dropCover(area, hit) {
  if (!hit || flatContains(area, hit) || flatContains(hit, area)) return null;
  const slides = (/** @type {Element} */ el) =>
    el.parentElement?.contains(area) && isInFlow(el) && el instanceof HTMLElement && styleOf(el).transform !== 'none';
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
  return zone !== area && !(zone?.classList.length && lookAlike(zone, plan.item));
}

/**
 * How far from a point the nearest one is that nothing else would take.
 * @param {DropPlan} plan
 * @param {Goal} goal
 * @param {import('../dom/hit.js').Box} box
 * @param {Point} point
 */
function findAside(plan, { area, heading }, box, point) {
  // Only a move across a list keeps the place in it.
  const free = plan.place === 'on' ? { x: 0, y: 0 } : heading;
  const others = samplesOf(box, 7).map(({ x, y }) => ({ x: free.x ? 0 : x - point.x, y: free.y ? 0 : y - point.y }));
  const choices = [{ x: 0, y: 0 }, ...others];
  const hitAt = (/** @type {Point} */ { x, y }) => deepHit(point.x + x, point.y + y);
  const isClear = (/** @type {Point} */ aside) => !dropCover(area, hitAt(aside));
  return choices.find((aside) => isClear(aside) && !isInnerZone(plan, area, hitAt(aside))) ?? choices.find(isClear);
}

/** A goal's point, which may be out of view. @param {DropPlan} plan @param {Goal} goal */
function goalPoint(plan, { area, heading, past, pushes, x }) {
  const goesPast = heading.x + heading.y > 0 && (plan.place === 'after' || pushes !== undefined);
  const box = goesPast ? boxesOf(area)[0] : ownLineOf(area);
  if (!box || (pushes === undefined && !isShown(area))) return null;
  const shown = visiblePart(area, box);
  const [middle, seen] = [centreOf(box), centreOf(hasRoom(shown) ? shown : box)];
  // In a list, the item's box is kept in line with the rows: some go by the box, and some indent it if it strays.
  const centred = pushes === undefined && plan.place === 'on' && area === plan.target;
  const sorting = centred || dragState().native ? undefined : (plan.seen ?? plan.likeliest);
  const grip = (sorting && gripOn(sorting.item.el)) ?? { x: 0, y: 0 };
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
 * @returns {DropAnswer}
 */
function takeAim(plan, goal, best, drifted) {
  const { area, heading, pushes } = goal;
  if (!best) return { problem: 'hidden' };
  const { point, edge } = clearOfEdges(area, [best], drifted);
  const node = idOf(area);
  let aside = { x: 0, y: 0 };
  // A push may leave its row, and a drifted point has been checked. Once the pointer is there, the item's picture hides any cover.
  if (pushes === undefined && !plan.beyond && !drifted) {
    const box = visiblePart(area, boxesOf(area)[0]);
    if (!isWithin(point, box)) return { problem: 'out of view', node };
    const clear = plan.aim?.goal === goal ? plan.aim.aside : findAside(plan, goal, box, point);
    if (!clear) return { problem: 'covered', culprit: culpritOf(deepHit(point.x, point.y) ?? area), node };
    aside = clear;
  }
  plan.aim = { goal, point: { x: point.x + aside.x, y: point.y + aside.y }, aside, scroll: scrollOf(area) };
  return { points: [plan.aim.point], edge, heading, drifted, node, scrolled: distanceBetween(point, best) > 0 };
}

/** Where the page has scrolled an aim to, if it has. @param {Aim} aim */
function driftOf({ goal, point, scroll }) {
  const now = scrollOf(goal.area);
  const drifted = goal.area.isConnected && distanceBetween(now, scroll) >= 2;
  return drifted ? { x: point.x + scroll.x - now.x, y: point.y + scroll.y - now.y } : null;
}

/**
 * Where to take the pointer next. No points, and no problem, mean that it is where it should be let go.
 * @param {boolean} arrived whether the pointer has been to the last aim
 * @returns {DropAnswer}
 */
export function dropPoint(arrived) {
  const plan = dropPlan;
  if (!plan) return { problem: 'gone' };
  const { aim } = plan;
  if (!aim) {
    const goal = plainGoal(plan);
    plan.plain = goal;
    return goal.area.isConnected ? takeAim(plan, goal, goalPoint(plan, goal), false) : { problem: 'gone' };
  }
  const drift = driftOf(aim);
  if (drift || !arrived) return takeAim(plan, aim.goal, drift ?? goalPoint(plan, aim.goal), drift !== null);
  const edges = plan.rows ? edgesOf(plan.rows.neighbour.el) : [];
  plan.lined ||= edges.filter((edge, side) => edge !== plan.edges[side]).length === 1;
  const goal = nextGoal(plan, aim.goal, aim.point);
  if (goal === 'stuck') return { problem: goal };
  return goal ? takeAim(plan, goal, goalPoint(plan, goal), false) : {};
}

/** Waits for a library that polls the pointer, if there may be a list to sort. */
export async function awaitPolling() {
  const { sortings = [], column } = dropPlan ?? {};
  if (column || sortings.some(({ alike }) => alike)) await new Promise((resolve) => setTimeout(resolve, pollingTime));
}
