// Notices that the page has changed: forgets the facts that a change outdates,
// and tells Go, once between scans.

import { isOverlay, keepRoot } from './dom.js';
import { factsOf } from './facts.js';
import { onMain } from './link.js';

/** Changes that are no mutations. Not all of them leave a shadow root, so each root is listened to. */
const changeEvents = ['input', 'change', 'scroll', 'toggle', 'transitionend', 'animationend', 'load', 'focusin'];
const valuePollInterval = 1000;

const mutationWatcher = new MutationObserver(noteMutations);
let mutationCount = 0;
/** Whether Go wants to hear of the next change. */
let changeAwaited = false;
/** @type {ReturnType<typeof setInterval> | undefined} */
let valuePoll;
/** Whether HTML has been parsed that could hold closed shadow roots, which only CDP can reach. */
export const parsing = { unchecked: true };

function noteChange() {
  if (!changeAwaited) return;
  changeAwaited = false;
  clearInterval(valuePoll);
  dowserNotify('changed');
}

/** @param {MutationRecord} record */
function isOverlayChange(record) {
  const { addedNodes, removedNodes } = record;
  return isOverlay(addedNodes.length + removedNodes.length === 1 ? (addedNodes[0] ?? removedNodes[0]) : record.target);
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  if (records.every(isOverlayChange)) return;
  for (const record of records) {
    if (record.type !== 'attributes' || record.attributeName === 'style') continue;
    const facts = factsOf(/** @type {Element} */ (record.target));
    facts.markup = null;
    facts.checkedAs = null;
    facts.plainUnder = -1;
    facts.wasSecret ||= record.attributeName === 'type' && record.oldValue?.toLowerCase() === 'password';
  }
  mutationCount++;
  noteChange();
}

/** A number that goes up whenever the DOM changes. Asking also brings the facts up to date. */
export function pageVersion() {
  noteMutations(mutationWatcher.takeRecords());
  return mutationCount;
}

/** @param {Document | ShadowRoot} root */
function watchRoot(root) {
  mutationWatcher.observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
    attributeOldValue: true,
  });
  for (const type of changeEvents) root.addEventListener(type, noteChange, { capture: true, passive: true });
}

/** Takes in a shadow root, however it was found. @param {ShadowRoot} root */
export function adoptRoot(root) {
  if (isOverlay(root.host) || !keepRoot(root)) return;
  watchRoot(root);
  mutationCount++;
  noteChange();
}

/**
 * Has the next change reported to Go.
 * @param {(() => boolean) | null} valuesChanged polled, since a script can set a field's value without any signal
 */
export function awaitChange(valuesChanged) {
  changeAwaited = true;
  watchRoot(document); // document.open() removes listeners
  clearInterval(valuePoll);
  if (valuesChanged) valuePoll = setInterval(() => valuesChanged() && noteChange(), valuePollInterval);
}

export function watchPage() {
  watchRoot(document);
  for (const type of ['resize', 'pointerover']) addEventListener(type, noteChange, { capture: true, passive: true });
  onMain('shadow', (event) => adoptRoot(event.relatedTarget));
  onMain('handlers', (event) => {
    factsOf(event.relatedTarget).handlers = event.detail;
  });
  let internals = '';
  onMain('internals', (event) => {
    internals = event.detail;
  });
  onMain('internals of', (event) => {
    const pairs = internals.split('\n').map((line) => line.split('\t'));
    Object.assign(factsOf(event.relatedTarget), { internals: Object.fromEntries(pairs), markup: null });
  });
  onMain('parsed', () => {
    parsing.unchecked = true;
  });
}
