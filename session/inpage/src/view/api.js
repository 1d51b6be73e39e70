export { showOverlay, showPointer } from './overlay.js';
export { narrowTo, readBlocks, scrollMain, wheelPoint } from './reading.js';
export { placeInView, viewSlice } from './view.js';
