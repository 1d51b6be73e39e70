export { frameElements, knownId, nodeOf } from './dom.js';
export { fieldContents } from './secrets.js';
export { addSheetCopy } from './sheets.js';
export { adoptRoot, pageVersion } from './watch.js';
