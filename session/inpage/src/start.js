// The entry of the isolated world. It runs once a document, before the page's own scripts.

import { stopWatchingDrag } from './drag/drag.js';
import { forgetDrop } from './drag/drop.js';
import { disarmGuard, inheritGuard, listenForPresses, refusePressesAfterDialogs } from './input/guard.js';
import { followActions } from './settle/settle.js';
import { watchPage } from './dom/watch.js';

watchPage();
listenForPresses();
inheritGuard();
refusePressesAfterDialogs();
followActions(() => {
  disarmGuard();
  stopWatchingDrag();
  forgetDrop();
});

export * from './api.js';
