export { describeNodes } from './rows.js';
export { closedRootCount, detailOf, scan } from './scan.js';
