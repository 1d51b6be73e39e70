// The drag in progress in this document, as Go calls it. A number is 0 for an element of another document.
// The other modules take plain elements and keep no state, so that exported tests can carry them too.

import { nodeOf, selectEverywhere } from '../dom/dom.js';
import { isShown } from '../dom/visible.js';
import { forGo, onNode } from '../input/numbers.js';
import { DragWatch } from './watch.js';
import { nextFrame } from '../settle/settle.js';
import * as drop from './drop.js';
import * as items from './items.js';
import * as outcome from './outcome.js';
import * as panes from './panes.js';
import * as sorted from './sorted.js';

/** @type {DragWatch | null} */
let watch = null;
/** @type {drop.DropPlan | null} */
let plan = null;

/** Starts to watch, and returns whether a canvas shows, whose changes are not in the DOM. @param {number} source */
export function watchDrag(source) {
  stopWatchingDrag();
  watch = new DragWatch(nodeOf(source));
  return selectEverywhere('canvas').some(isShown);
}

export function stopWatchingDrag() {
  watch?.stop();
  watch = plan = null;
}

export const planDrop = onNode((destination, source, place, correction) => {
  plan = watch && new drop.DropPlan(watch, destination, nodeOf(source), place, correction);
});
export const handleOf = onNode(items.handleOf);
export const clearEndsOfEdges = onNode((source, destination) => panes.clearEndsOfEdges(source, nodeOf(destination)));
export const dragState = forGo(() => watch?.state());
export const nextAim = forGo(async (arrived) => {
  const aim = plan && drop.nextAim(plan, arrived);
  if (aim?.scrolled) await nextFrame(); // the page hears of the scroll only then
  return aim;
});
export const awaitPolling = forGo(() => plan && drop.awaitPolling(plan));
export const sortOutcome = forGo(() => plan && sorted.sortOutcome(plan));
export const dragOutcome = forGo((destination) => watch && outcome.dragOutcome(watch, nodeOf(destination)));
