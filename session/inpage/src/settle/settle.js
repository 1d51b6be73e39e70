// Waits for the work that an action caused in this document: what main/causes.js
// counts, the animations that began meanwhile, and the load of a new document.

import { tagOf } from '../dom/dom.js';
import { onMain, runsNoScripts, tellMain } from '../dom/link.js';
import { animatedElement, isUnderWay, mayChangeList, runningAnimations, timeLeft } from '../dom/motion.js';
import { animatedDuring, pageVersion, watchDocument } from '../dom/watch.js';
import { addWait, parseStatus } from './status.js';

/** A frame that is off screen or in a hidden tab may get no frame callbacks at all. */
const longestFrame = 100;
const recheckInterval = 15;
/** A longer animation is a progress bar or decoration, and is not waited for. */
const longestEffect = 2500;
/** How long a scroll is followed for, and an animation that a script makes. */
const longestScroll = 1500;
const longestScripted = 750;

/** Whether this document's load is the present action's doing. */
let loadCounts = true;
/** @type {WeakSet<Animation>} */
let seenAnimations = new WeakSet();
/** Whether each is waited for. @type {Map<Animation, boolean>} */
const causedAnimations = new Map();
/** The DOM's version when the page last had a frame to react to it. */
let versionAtFrame = -1;
let actionBegan = 0;
let scrollsSeen = 0;
/** A wait that Go has given up on must not go on consuming the main world's reports. */
let latestWait = 0;
let mainStatus = '';
let wakeOnIdle = () => {};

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
  if (runsNoScripts()) return;
  await new Promise((resolve) => {
    const timer = setTimeout(resolve, longestFrame);
    requestAnimationFrame(() => resolve(clearTimeout(timer)));
  });
  await nextTask();
}

/** Takes note of the animations that have begun. @param {boolean} caused */
function noteNewAnimations(caused) {
  for (const animation of runningAnimations()) {
    if (seenAnimations.has(animation)) continue;
    seenAnimations.add(animation);
    if (caused && mayChangeList(animation)) causedAnimations.set(animation, timeLeft(animation) <= longestEffect);
  }
}

/** Whether dowser is acting; any other trusted input is a person's or another tool's. */
export const acting = { now: false };

/** Starts an action: whatever the page is doing now is background. */
export function beginAction() {
  latestWait++;
  acting.now = true;
  loadCounts = false;
  seenAnimations = new WeakSet();
  causedAnimations.clear();
  noteNewAnimations(false);
  versionAtFrame = pageVersion();
  actionBegan = performance.now();
  tellMain('begin');
}

/** Drops what other modules kept for an action. */
let forgetAction = () => {};

export function endAction() {
  latestWait++;
  acting.now = loadCounts = false;
  causedAnimations.clear();
  forgetAction();
  tellMain('end');
}

/** What is running, and whether the page needs a task or a frame before that can be trusted. */
function readStatus() {
  mainStatus = '000';
  tellMain('status');
  const { pending, left, ran, frameOwed, observing } = parseStatus(mainStatus);
  noteNewAnimations(true);
  let ended = false;
  for (const [animation, awaited] of causedAnimations) {
    const el = animatedElement(animation);
    if (!el?.isConnected || !isUnderWay(animation)) ended = causedAnimations.delete(animation);
    else if (awaited) pending.set(`an animation of ${tagOf(el)}`, 'animation');
    else if (!loadCounts) left.push(`an animation of ${tagOf(el)}`);
  }
  if (loadCounts && document.readyState !== 'complete') pending.set('the page load', 'load');
  else watchDocument(); // so that the next action knows which elements always change
  return { pending, left, ran, wantsFrame: ended || frameOwed, observing };
}

/**
 * Lets the page have frames for as long as it keeps scrolling, or keeps changing an element that was
 * still until the action. That is the only sign of an animation in a frame loop that was already running, as GSAP's is.
 * @param {number} end when to give up
 */
async function followFrames(end) {
  const began = performance.now();
  /** @type {Set<unknown> | null} */
  let moving = null;
  for (let more = true; more && performance.now() < end;) {
    const seen = scrollsSeen;
    const changed = await animatedDuring(loadCounts ? Number.POSITIVE_INFINITY : actionBegan, nextFrame);
    moving = new Set([...changed].filter((facts) => moving?.has(facts) ?? true));
    const age = performance.now() - began;
    more = (seen !== scrollsSeen && age < longestScroll) || (moving.size > 0 && age < longestScripted);
  }
}

/**
 * Waits for the action's work. See inpage.Settled for the answer.
 * @param {number} timeout in milliseconds
 * @param {boolean} scrolled whether the action may have scrolled the page
 */
export async function settle(timeout, scrolled) {
  if (runsNoScripts()) return { pending: [], worked: false };
  acting.now = true;
  const end = performance.now() + timeout;
  const thisWait = ++latestWait;
  const waits = new Map();
  let last = { at: performance.now(), pending: new Map() };
  let owesFrame = scrolled;
  let unobserved = false;
  for (let worked = false; ; worked = true) {
    await nextTask();
    if (thisWait !== latestWait) return { pending: [], worked };
    const { pending, left, ran, wantsFrame, observing } = readStatus();
    addWait(waits, last.pending, performance.now() - last.at);
    last = { at: performance.now(), pending };
    owesFrame ||= wantsFrame;
    unobserved ||= ran && observing && pageVersion() !== versionAtFrame;
    const busy = pending.size > 0 || ran || owesFrame || unobserved;
    if (!busy || performance.now() >= end) {
      return { pending: [...pending.keys()], left, worked: worked || busy, waits: [...waits.values()] };
    }
    if (pending.size) {
      await new Promise((resolve) => {
        wakeOnIdle = () => resolve(0);
        setTimeout(resolve, recheckInterval);
      });
    } else if (!ran) {
      versionAtFrame = pageVersion();
      last.pending.set('its reaction to a scroll, a resize or an animation', 'next frames');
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
export async function awaitKeyWork(wait) {
  const end = performance.now() + longestFrame;
  for (let began = false; !runsNoScripts();) {
    mainStatus = '00';
    tellMain('key-work');
    began ||= wait && mainStatus[0] === '1';
    const due = wait && mainStatus[1] === '1' && performance.now() < end;
    await (due ? new Promise((resolve) => setTimeout(resolve, 1)) : nextTask());
    if (!due) return began;
  }
  return false;
}

/** A worker has had a response, so an answer that it owes is waited for anew. */
export function expectWorkers() {
  tellMain('workers');
}

/** @param {() => void} forget runs as each action ends */
export function followActions(forget) {
  forgetAction = forget;
  onMain('status', (event) => {
    mainStatus = event.detail;
  });
  onMain('worker', () => dowserNotify('worker'));
  onMain('idle', () => wakeOnIdle());
  // Animations cannot be traced to a cause, so they are sorted by when they appear.
  onMain('background', () => acting.now && noteNewAnimations(true));
  onMain('foreground', () => acting.now && noteNewAnimations(false));
  // A download link starts no navigation that CDP reports, and the download is only announced later.
  window.navigation?.addEventListener(
    'navigate',
    (event) => event.downloadRequest !== null && dowserNotify('download'),
  );
  addEventListener('scroll', () => scrollsSeen++, { capture: true, passive: true });
}
