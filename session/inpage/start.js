import { inheritGuard, listenForPresses, refusePressesAfterDialogs } from './guard.js';
import { followSteps } from './settle.js';
import { watchPage } from './watch.js';

/** Runs once a document, before the page's own scripts. */
export function start() {
  watchPage();
  listenForPresses();
  inheritGuard();
  refusePressesAfterDialogs();
  followSteps();
}
