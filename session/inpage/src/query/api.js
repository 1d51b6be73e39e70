export { explainNode } from './explain.js';
export { queryDocument } from './query.js';
export { describeSubject, firstUnique } from './rank.js';
