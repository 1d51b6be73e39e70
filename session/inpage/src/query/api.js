export { explainNodes } from './explain.js';
export { isNodeVisible, queryDocument } from './query.js';
export { describeLineage, firstUnique } from './rank.js';
