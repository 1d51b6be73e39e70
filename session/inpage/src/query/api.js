export { explainNodes } from './explain.js';
export { isNodeVisible, queryDocument } from './query.js';
export { describeSubject, firstUnique } from './rank.js';
