// Waits for the work that a step caused in this document: what main/causes.js
// counts, the animations that began meanwhile, and the load of a new document.

import { tagOf } from '../dom/dom.js';
import { isDeaf, onMain, tellMain } from '../dom/link.js';
import { animatedElement, isUnderWay, mayChangeList, runningAnimations, timeLeft, wokenDuring } from '../dom/motion.js';
import { pageVersion, watchDocument } from '../dom/watch.js';

/** A frame that is off screen or in a hidden tab may get no frame callbacks at all. */
const longestFrame = 100;
const recheckInterval = 15;
/** A longer animation is a progress bar or scenery, and is not waited for. */
const longestEffect = 2500;
/** How long a scroll is followed for, and an animation that a script makes. */
const longestScroll = 1500;
const longestScripted = 750;

/** Whether this document's load is the present step's doing. */
let loadCounts = true;
/** @type {WeakSet<Animation>} */
let metAnimations = new WeakSet();
/** Whether each is waited for. @type {Map<Animation, boolean>} */
const causedAnimations = new Map();
/** The DOM's version when the page last had a frame to react to it. */
let versionAtFrame = -1;
let stepBegan = 0;
let scrollsSeen = 0;
/** A wait that Go has given up on must not go on consuming the main world's reports. */
let settleTurn = 0;
let mainStatus = '';
let wakeSettler = () => {};

/** Resolves in a task that is queued behind those that are waiting. @returns {Promise<unknown>} */
function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/** Resolves once the page has had a frame, with its scroll events and observers. */
export async function nextFrame() {
  if (isDeaf()) return;
  await new Promise((resolve) => {
    const timer = setTimeout(resolve, longestFrame);
    requestAnimationFrame(() => resolve(clearTimeout(timer)));
  });
  await nextTask();
}

/** Takes note of the animations that have begun. @param {boolean} caused */
function meetAnimations(caused) {
  for (const animation of runningAnimations()) {
    if (metAnimations.has(animation)) continue;
    metAnimations.add(animation);
    if (caused && mayChangeList(animation)) causedAnimations.set(animation, timeLeft(animation) <= longestEffect);
  }
}

/** Whether dowser is acting; any other trusted input is a person's or another tool's. */
export const acting = { now: false };

/** Starts a step: whatever the page is doing now is background. */
export function beginAction() {
  settleTurn++;
  acting.now = true;
  loadCounts = false;
  metAnimations = new WeakSet();
  causedAnimations.clear();
  meetAnimations(false);
  versionAtFrame = pageVersion();
  stepBegan = performance.now();
  tellMain('begin');
}

/** Drops what other modules kept for a step. */
let forgetAction = () => {};

export function endAction() {
  settleTurn++;
  acting.now = loadCounts = false;
  causedAnimations.clear();
  forgetAction();
  tellMain('end');
}

/** What is running, and whether the page needs a task or a frame before that can be trusted. */
function takeStock() {
  mainStatus = '000';
  tellMain('status');
  const [[stirred, owed, observing], ...work] = mainStatus.split('\n');
  const [pending, left] = ['+', '-'].map((sign) =>
    work.filter((line) => line[0] === sign).map((line) => line.slice(1)),
  );
  meetAnimations(true);
  let ended = false;
  for (const [animation, awaited] of causedAnimations) {
    const el = animatedElement(animation);
    if (!el?.isConnected || !isUnderWay(animation)) ended = causedAnimations.delete(animation);
    else if (awaited || !loadCounts) (awaited ? pending : left).push(`an animation of ${tagOf(el)}`);
  }
  if (loadCounts && document.readyState !== 'complete') pending.push('the page load');
  else watchDocument(); // to know by the next step what is never at rest
  return { pending, left, stirred: stirred === '1', wantsFrame: ended || owed === '1', observing: observing === '1' };
}

/**
 * Lets the page have frames for as long as it keeps scrolling, or keeps changing an element that the step woke.
 * That is how an animation shows which was handed to a loop that was already running.
 * @param {number} end when to give up
 */
async function followFrames(end) {
  const began = performance.now();
  /** @type {Set<unknown> | null} */
  let moving = null;
  for (let more = true; more && performance.now() < end; ) {
    const seen = scrollsSeen;
    const woken = await wokenDuring(loadCounts ? Number.POSITIVE_INFINITY : stepBegan, nextFrame);
    moving = new Set([...woken].filter((facts) => moving?.has(facts) ?? true));
    const age = performance.now() - began;
    more = (seen !== scrollsSeen && age < longestScroll) || (moving.size > 0 && age < longestScripted);
  }
}

/**
 * @param {number} limit in milliseconds
 * @param {boolean} scrolled whether the step may have scrolled the page
 * @returns {Promise<{pending: string[], left?: string[], worked: boolean}>} what is still running at the limit, what
 * is running and was not waited for, and whether there was any work
 */
export async function settle(limit, scrolled) {
  if (isDeaf()) return { pending: [], worked: false };
  acting.now = true;
  const end = performance.now() + limit;
  const turn = ++settleTurn;
  let owesFrame = scrolled;
  let unobserved = false;
  for (let worked = false; ; worked = true) {
    await nextTask();
    if (turn !== settleTurn) return { pending: [], worked };
    const { pending, left, stirred, wantsFrame, observing } = takeStock();
    owesFrame ||= wantsFrame;
    unobserved ||= stirred && observing && pageVersion() !== versionAtFrame;
    if (!pending.length && !stirred && !owesFrame && !unobserved) return { pending, left, worked };
    if (performance.now() >= end) return { pending, left, worked: true };
    if (pending.length) {
      await new Promise((resolve) => {
        wakeSettler = () => resolve(0);
        setTimeout(resolve, recheckInterval);
      });
    } else if (!stirred) {
      versionAtFrame = pageVersion();
      await (owesFrame ? followFrames(end) : nextFrame());
      owesFrame = unobserved = false;
    }
  }
}

/**
 * Lets the page do what it put off until just after a key, as it would between a person's keys.
 * It returns whether there was any such work.
 * @param {boolean} wait whether to wait for short timers and the next frame too, or only for tasks that are due
 */
export async function digestKeys(wait) {
  const end = performance.now() + longestFrame;
  for (let hurried = false; !isDeaf(); ) {
    mainStatus = '00';
    tellMain('hurried');
    hurried ||= wait && mainStatus[0] === '1';
    const due = wait && mainStatus[1] === '1' && performance.now() < end;
    await (due ? new Promise((resolve) => setTimeout(resolve, 1)) : nextTask());
    if (!due) return hurried;
  }
  return false;
}

/** A worker has had a response, so an answer that it owes is waited for anew. */
export function expectWorkers() {
  tellMain('workers');
}

/** @param {() => void} forget runs as each step ends */
export function followActions(forget) {
  forgetAction = forget;
  onMain('status', (event) => {
    mainStatus = event.detail;
  });
  onMain('worker', () => dowserNotify('worker'));
  onMain('idle', () => wakeSettler());
  // Animations cannot be traced to a cause, so they are sorted by when they appear.
  onMain('background', () => acting.now && meetAnimations(true));
  onMain('foreground', () => acting.now && meetAnimations(false));
  // A download link starts no navigation that CDP reports, and the download is only announced later.
  window.navigation?.addEventListener(
    'navigate',
    (event) => event.downloadRequest !== null && dowserNotify('download'),
  );
  addEventListener('scroll', () => scrollsSeen++, { capture: true, passive: true });
}
