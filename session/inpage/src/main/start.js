// The entry of the page's own world. It runs once a document, before the page's own scripts.

import { onMessage, printWrappersAsBuiltIns } from './bridge.js';
import { followCauses } from './causes.js';
import { reportHandlers } from './handlers.js';
import { declinePrompts } from './prompts.js';
import { wrapWork } from './work.js';
import { wrapMessages, wrapServiceWorkers } from './workers.js';

printWrappersAsBuiltIns();
reportHandlers();
followCauses();
wrapWork();
wrapMessages();
wrapServiceWorkers();
onMessage('decline', declinePrompts);
