// How long a loop is waited for. Nothing tells a job of many turns from polling, so each kind has a limit.

/**
 * @typedef {'timer' | 'interval' | 'countdown' | 'frame' | 'message' | 'request'} WorkKind
 *   A countdown is an interval that has a way to stop itself, as a progress bar has.
 */

/**
 * The most turns and milliseconds: if a load began the loop, and if an action did.
 * @type {Record<WorkKind, Record<'load' | 'action', [number, number]>>}
 */
const limits = {
  timer: { load: [8, 600], action: [24, 1500] },
  interval: { load: [3, 600], action: [3, 600] },
  countdown: { load: [3, 600], action: [Infinity, 2500] },
  frame: { load: [3, 600], action: [3, 600] },
  message: { load: [Infinity, 1500], action: [Infinity, 1500] },
  request: { load: [24, 1500], action: [Infinity, Infinity] },
};
/** A loop with no delay to speak of is one job done in slices, as a long list is drawn. */
const slicedDelay = 4;
const slicedTurns = 50;
/** A loop with a longer pause than this is more likely a clock, a caret or polling than a job. */
export const longestPause = 250;
/** An animation made by script, as jQuery's are, changes the page at least this often, and lasts this long at most. */
export const slowestAnimation = 100;
const longestAnimation = 750;

/**
 * @param {{kind: WorkKind, delay: number, age: number, turns: number, byAction: boolean, awaited?: boolean}} loop
 * @param {() => boolean} animating whether the page is changing
 */
export function exceedsLimit({ kind, delay, age, turns, byAction, awaited }, animating) {
  const timed = kind !== 'message' && kind !== 'request';
  if (timed && delay <= slowestAnimation && age <= longestAnimation && animating()) return false;
  // Code goes on after `await new Promise(requestAnimationFrame)`, as it does after a sleep.
  const limit = limits[awaited ? 'timer' : kind][byAction && delay <= longestPause ? 'action' : 'load'];
  const sliced = (kind === 'timer' || kind === 'interval') && delay <= slicedDelay;
  return age > limit[1] || turns > (sliced ? slicedTurns : limit[0]);
}
