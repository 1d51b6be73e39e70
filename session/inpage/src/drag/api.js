export { dragOutcome, dragState, watchDrag } from './drag.js';
export { awaitPolling, dropPoint, planDrop } from './drop.js';
export { handleOf } from './items.js';
export { clearEndsOfEdges } from './panes.js';
export { sortOutcome } from './sorted.js';
