// The entry of the isolated world. It runs once a document, before the page's own scripts.

import { watchPage } from './dom/watch.js';
import { stopWatchingDrag } from './drag/drag.js';
import { disarmGuard, inheritGuard, listenForPresses, refusePressesAfterDialogs } from './input/guard.js';
import { followActions } from './settle/settle.js';

watchPage();
listenForPresses();
inheritGuard();
refusePressesAfterDialogs();
followActions(() => {
  disarmGuard();
  stopWatchingDrag();
});

export * from './api.js';
