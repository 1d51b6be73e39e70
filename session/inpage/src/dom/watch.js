// Notices that the page has changed: drops the facts that the change makes out of
// date, and tells Go, once between scans.

import { isOverlay, keepRoot } from './dom.js';
import { contentVersion, factsOf, knownFacts } from './facts.js';
import { onMain, runsNoScripts } from './link.js';

/** Changes that make no mutation record. Some of these events stop at a shadow root, so each root is listened to. */
const changeEvents = ['input', 'change', 'scroll', 'toggle', 'transitionend', 'animationend', 'load', 'focusin'];
const watchedChanges = { subtree: true, childList: true, characterData: true, attributeOldValue: true };
const valuePollInterval = 1000;
/** An element whose attributes have not changed for this long is at rest. */
const restingTime = 1000;

/** The elements whose attributes have changed while someone is asking. @type {Set<Facts> | null} */
let changedElements = null;
/** @type {MutationObserver | undefined} */
let mutationWatcher;
let mutationCount = 0;
let watching = false;
let wasLoading = false;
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

/** @param {MutationRecord} record */
function forgetContent({ type, target, removedNodes }) {
  const parent = type === 'childList' ? target : target.parentNode;
  const facts = parent && knownFacts(parent instanceof ShadowRoot ? parent.host : parent);
  if (facts) facts.content = null;
  // What has been taken out may be changed there, and put back.
  for (const node of removedNodes) if (knownFacts(node)) mutationWatcher?.observe(node, watchedChanges);
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  if (records.every(isOverlayChange)) return;
  const now = performance.now();
  for (const record of records) {
    if (record.type !== 'attributes') {
      forgetContent(record);
      continue;
    }
    const facts = factsOf(/** @type {Element} */ (record.target));
    if (now - facts.changedAt > restingTime) facts.changingSince = now;
    facts.changedAt = now;
    changedElements?.add(facts);
    if (record.attributeName === 'style') continue;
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
  noteMutations(mutationWatcher?.takeRecords() ?? []);
  return knownVersion();
}

/** pageVersion() for code that runs right after it, or in a task of its own. */
export function knownVersion() {
  watchDocument();
  return mutationCount;
}

/** Drops all that is kept, if the document may have changed without a record: the parser makes none for a shadow root. */
export function forgetIfUnwatched() {
  if (wasLoading || runsNoScripts()) {
    contentVersion.now++;
    mutationCount++;
  }
  wasLoading = document.readyState === 'loading';
}

/** Watching starts only when a fact is first kept, so that a loading page makes no record for each of its nodes. */
export function watchDocument() {
  if (watching) return;
  watching = true;
  wasLoading = document.readyState === 'loading';
  watchRoot(document);
}

/** @param {Document | ShadowRoot} root */
function watchRoot(root) {
  mutationWatcher ??= new MutationObserver(noteMutations);
  mutationWatcher.observe(root, watchedChanges);
  for (const type of changeEvents) root.addEventListener(type, noteChange, { capture: true, passive: true });
}

/** Starts to list and watch a shadow root, however it was found. @param {ShadowRoot} root */
export function adoptRoot(root) {
  if (isOverlay(root.host) || !keepRoot(root)) return;
  watchRoot(root);
  factsOf(root.host).content = null;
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

/**
 * The elements that change during a wait, and were at rest until some moment: what a script has begun to animate.
 * @param {number} since
 * @param {() => Promise<unknown>} wait
 */
export async function animatedDuring(since, wait) {
  const changed = new Set();
  changedElements = changed;
  await wait();
  if (changedElements === changed) changedElements = null;
  return new Set([...changed].filter((facts) => facts.changingSince >= since));
}
