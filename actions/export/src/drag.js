// The routines that drag: session/drag.go, drag_carry.go and drop.go, with the framework's mouse. A drag to
// an element is two, lift and drop, since the destination may be in another frame or show only in between.

import { runningAnimations } from '../../../session/inpage/src/dom/motion.js';
import { pageVersion } from '../../../session/inpage/src/dom/watch.js';
import { awaitPolling, DropPlan, nextAim } from '../../../session/inpage/src/drag/drop.js';
import { handleOf } from '../../../session/inpage/src/drag/items.js';
import { dragOutcome } from '../../../session/inpage/src/drag/outcome.js';
import { clearEndsOfEdges } from '../../../session/inpage/src/drag/panes.js';
import { sortOutcome } from '../../../session/inpage/src/drag/sorted.js';
import { DragWatch } from '../../../session/inpage/src/drag/watch.js';
import { findOpening } from '../../../session/inpage/src/input/aim.js';
import { shifted } from '../../../session/inpage/src/input/geometry.js';
import { align, reveal } from '../../../session/inpage/src/input/scroll.js';
import { pause, poll, resultTimeout, timeout } from './aim.js';

/**
 * @typedef {import('./aim.js').Routine} Routine
 * @typedef {{x: number, y: number}} Point
 * @typedef {'on' | 'before' | 'after'} Place
 */

/** A library may start a drag only after a press this long. An item may take this long to glide into its place. */
const longPress = 350;
const longestGlide = 600;
/** The page has answered a move once it has not changed for this long. */
const quietTime = 80;
/** How far the pointer goes from the press, until the page reacts. All libraries' thresholds are below the shortest lift. */
const liftDistances = [6, 12, 18, 32, 56];
const shortestLift = 18;
/** The last pixels before a point: libraries count moves, and go by their direction. */
const approach = [5, 4, 3, 2, 1];
/** How often the pointer is aimed in one drag, and how often one step drags an item that a list has put elsewhere. */
const mostAims = 24;
const mostDrags = 3;

/** The drag that was last begun in this document. @type {{watch: DragWatch, plan: DropPlan | null, at: Point}} */
let drag;

/** Points are given from the corner of the root element, which a framework can find in any frame. @param {Point[]} points */
function moveThrough(...points) {
  const corner = document.documentElement.getBoundingClientRect();
  drag.at = points[points.length - 1];
  return points.map(({ x, y }) => [x - corner.x, y - corner.y]);
}

/** @param {Point} from @param {Point} way @param {number} distance */
function along(from, way, distance) {
  return shifted(from, way, distance / (Math.hypot(way.x, way.y) || 1));
}

async function awaitRest() {
  const deadline = Date.now() + longestGlide;
  for (let version = -1; (version !== pageVersion() || runningAnimations().length) && Date.now() < deadline;) {
    version = pageVersion();
    await pause(quietTime);
  }
}

/**
 * Presses on an element, or on its handle, and passes the delay and the distance that libraries wait for.
 * @param {Element} source
 * @param {Element | null} destination null if it is not in this document, or not yet
 * @param {Place} place
 * @param {{by?: Point, correction?: {beyond: number}}} more
 * @returns {Routine}
 */
export async function* lift(source, destination, place, { by, correction } = {}) {
  const way = by ?? (destination ? await clearEndsOfEdges(source, destination) : { x: 1, y: 1 });
  const handle = handleOf(source);
  const opening = () => findOpening(handle, { purpose: 'grip', throughControls: true });
  if (!opening().points) reveal(handle);
  const [start] = (await poll(() => opening().points, timeout)) ?? [];
  if (!start) throw new Error(`the element cannot be dragged: ${opening().problem}`);
  drag?.watch.stop();
  const watch = new DragWatch(source);
  drag = { watch, plan: destination && new DropPlan(watch, destination, source, place, correction), at: start };
  yield moveThrough(start);
  yield 'mouseDown';
  await pause(longPress);
  for (const distance of liftDistances) {
    if (by && distance > Math.hypot(by.x, by.y)) break; // in a drawing program, going too far would draw too far
    yield moveThrough(along(start, way, distance));
    if (distance >= shortestLift && (watch.native || watch.state().reacted)) break;
  }
  await awaitRest();
  if (by) yield* arrive(shifted(start, by), by);
}

/** @param {Point} to @param {Point} [heading] @returns {Routine} */
async function* arrive(to, heading) {
  const way = heading?.x || heading?.y ? heading : shifted(to, drag.at, -1);
  yield moveThrough(...approach.map((short) => along(to, way, -short)));
  await awaitRest();
  yield moveThrough(to);
  if (drag.plan) await awaitPolling(drag.plan);
  await awaitRest();
}

/** @param {Element} source @param {number} x @param {number} y @returns {Routine} */
export async function* dragBy(source, x, y) {
  yield* lift(source, null, 'on', { by: { x, y } });
  drag.watch.stop();
  yield* release();
}

/** @returns {Routine} */
async function* release() {
  yield 'check';
  yield 'mouseUp';
  await pause(longestGlide);
}

/** Takes the pointer to where the plan says to let go. @param {DropPlan} plan @returns {Routine} */
async function* carry(plan) {
  for (let turn = 0, arrived = false; turn < mostAims; turn++) {
    const { points, heading, edge, problem, node } = nextAim(plan, arrived);
    if (!points && !problem) return;
    if (!points && (!node || turn === mostAims - 1)) throw new Error(`the target cannot be reached: ${problem}`);
    // dnd-kit measures its items again only when it scrolls a pane itself, so the pointer first goes to the pane's edge.
    const toEdge = turn === 0 && !plan.watch.native && edge;
    arrived = !!points && !toEdge;
    if (toEdge) yield moveThrough(toEdge);
    else if (points) yield* arrive(points[0], heading);
    else if (node) align(node, turn);
    if (!arrived) await awaitRest();
  }
  throw new Error('the page keeps moving the target away');
}

/** Says what is wrong with a drop, or returns "". @param {DropPlan} plan @param {Awaited<ReturnType<typeof sortOutcome>>} sorted */
function faultOf({ watch, destination, place }, sorted) {
  const { dropped, reacted, inside, gone, by, appeared } = dragOutcome(watch, destination);
  // dnd-kit only tells the page what was dropped on what. The page may then sort, or do something else.
  if (sorted)
    return sorted.right || (sorted.declined && appeared !== null) ? '' : `the item is not ${place} the target`;
  const moved = inside || gone || by || appeared !== null;
  if ((watch.native || watch.events.dragover) && !dropped && !moved) return 'the page did not take the drop';
  return dropped || reacted || destination.matches('canvas') ? '' : 'the page did nothing';
}

/**
 * Drops what has been lifted, and fails if it ends elsewhere.
 * @param {Element} destination
 * @param {Element | null} source null if it is in another document
 * @param {Place} place
 * @returns {Routine}
 */
export async function* drop(destination, source, place, drags = 1) {
  if (!source) {
    drag?.watch.stop();
    drag = { watch: new DragWatch(null), plan: null, at: { x: 0, y: 0 } };
    destination.scrollIntoView({ block: 'nearest', behavior: 'instant' }); // and with it, its frame
  }
  drag.plan ??= new DropPlan(drag.watch, destination, source, place);
  const { plan } = drag;
  yield* carry(plan);
  yield* release();
  let sorted = await sortOutcome(plan);
  if (faultOf(plan, sorted) && !sorted?.again) sorted = await pause(resultTimeout).then(() => sortOutcome(plan));
  const [fault, again] = [faultOf(plan, sorted), sorted?.again];
  plan.watch.stop();
  if (again && drags < mostDrags) {
    const side = again.after ? 'after' : 'before';
    yield* lift(again.source, again.destination, side, { correction: { beyond: again.beyond ?? 0 } });
    yield* drop(again.destination, again.source, side, drags + 1);
  } else if (fault) throw new Error(`after the drag, ${fault}`);
}
