export {
  awaitPolling,
  clearEndsOfEdges,
  dragOutcome,
  dragState,
  handleOf,
  nextAim,
  planDrop,
  sortOutcome,
  watchDrag,
} from './drag.js';
