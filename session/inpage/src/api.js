// What Go may call in a document. Each function has its stub in package inpage, but for
// awaitsPress and guardsKeys, which a new frame calls in its parent.

export { frameElements, knownId, nodeOf } from './dom/dom.js';
export { fieldContents } from './dom/secrets.js';
export { addSheetCopy } from './dom/sheets.js';
export { adoptRoot, pageVersion } from './dom/watch.js';
export { describeNodes, detailOf } from './list/describe.js';
export { closedRootCount, scan } from './list/scan.js';
export * from './input/calls.js';
export { mapFromFrame } from './input/frames.js';
export { awaitsPress, refusePresses, swallowClick } from './input/guard.js';
export { guardsKeys, refuseKeys } from './input/keyguard.js';
export { matchOption } from './input/text.js';
export { awaitPolling, dragOutcome, dragState, handleOf, nextAim, planDrop } from './drag/drag.js';
export { clearEndsOfEdges, sortOutcome, watchDrag } from './drag/drag.js';
export { beginAction, endAction, expectWorkers, settle } from './settle/settle.js';
export { declinePrompts } from './settle/prompts.js';
export { explainNode } from './query/explain.js';
export { queryDocument } from './query/query.js';
export { describeSubject, firstUnique } from './query/rank.js';
export { showOverlay, showPointer } from './view/overlay.js';
export { narrowTo, readBlocks, scrollMain, wheelPoint } from './view/reading.js';
export { placeInView, viewSlice } from './view/view.js';
