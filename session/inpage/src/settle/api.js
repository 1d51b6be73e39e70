export { beginAction, endAction, expectWorkers, nextFrame, settle } from './settle.js';
export { declinePrompts } from './prompts.js';
