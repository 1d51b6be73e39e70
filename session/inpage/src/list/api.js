export { describeNodes, detailOf } from './describe.js';
export { closedRootCount, scan } from './scan.js';
