export { beginAction, endAction, expectWorkers, nextFrame, settle } from './settle.js';
