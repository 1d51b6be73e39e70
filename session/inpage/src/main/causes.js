// Follows which of the page's work a step caused.
//
// While a step runs, the code that is running has a cause: the input event, or
// the timer or request whose callback it is. Work that it begins is counted,
// and passes the cause on when it completes. Work that is older than the step,
// or was begun by such work or by a socket, is background: it has no cause and
// passes none on. A task that comes in by a way that is not wrapped (a module
// that has loaded, an observer) is taken to follow from the last caused one.
//
// A chain of causes that comes back to a call site is a loop. Nothing tells a
// job of many turns from polling, so a loop is waited for within a limit, and
// then left to run. So is a timer that is too long to wait for. What an action
// has left running is followed still, to be named if it outlasts the step. What
// a load has left running is the page's background.

import {
  addListener,
  apply,
  callSite,
  getOwnPropertyDescriptor,
  onMessage,
  placeOf,
  sendText,
  textBefore,
  unwatched,
  wrap,
} from './bridge.js';

/**
 * @typedef {'timer' | 'interval' | 'countdown' | 'frame' | 'message' | 'request'} WorkKind
 *   A countdown is an interval that has a way to stop itself, as a progress bar has.
 * @typedef {object} Work
 * @property {WorkKind} kind
 * @property {string} label what to call it if it outlasts the step
 * @property {string} site the stack that began it
 * @property {Work | null} cause
 * @property {number} step
 * @property {boolean} hurried it is due before a person's next key would be
 * @property {boolean} left it is not waited for
 * @property {number} turns how often its chain has been at its site before
 * @property {number} began
 * @property {number} since when its chain first was
 */

/**
 * For how many turns and milliseconds a loop is waited for: if a load began it, and if an action did.
 * @type {Record<WorkKind, Record<'load' | 'action', [number, number]>>}
 */
const loopLimits = {
  timer: { load: [8, 600], action: [24, 1500] },
  interval: { load: [3, 600], action: [3, 600] },
  countdown: { load: [3, 600], action: [Infinity, 2500] },
  frame: { load: [3, 600], action: [3, 600] },
  message: { load: [Infinity, 1500], action: [Infinity, 1500] },
  request: { load: [24, 1500], action: [Infinity, Infinity] },
};
/** A loop with no delay to speak of is one job done in slices. */
const slicedDelay = 4;
const slicedTurns = 50;
/** A loop with a longer pause than this is more likely a clock, a caret or polling than a job. */
const longestPause = 250;
const longestAnimation = 750;
export const longestTimer = 1000;
/** A timer of this length or more is no part of an action's outcome: a time-out, an autosave, the end of a toast. */
const distantTimer = 5000;
/** A loop of frame callbacks that has been quiet for longer than this has stopped. */
const longestTick = 50;
const betweenKeys = 20;
/** How far back a chain is searched for a call site. */
const chainDepth = 24;
/** A page that loads by itself has no step to end its load. */
const unattendedLoad = 60_000;

const inputEvents = `pointerover pointerout pointermove pointerdown pointerup mouseover mouseout mousemove mousedown
  mouseup click dblclick contextmenu wheel keydown keyup input change dragstart dragenter dragover drop dragend
  popstate hashchange DOMContentLoaded load`.split(/\s+/);

const movesPointer = unwatched(new Set(inputEvents.filter((type) => /^(mouse|pointer)(over|out|move)$/.test(type))));

const NativeObserver = MutationObserver;
const { WebSocket: NativeSocket, EventSource: NativeEventSource } = window;
const clock = performance.now.bind(performance);
const currentEvent = getOwnPropertyDescriptor(window, 'event')?.get;
const { port1: hopIn, port2: hopOut } = new MessageChannel();
const postHop = hopOut.postMessage.bind(hopOut, 0);

let step = 0;
/** When the step stops being followed. A new document is one: its load is the cause. */
let activeUntil = clock() + unattendedLoad;
/** @type {Work} */
let lastCause = firstCause();
/** The cause of the code that is running, or null in background work. @type {Work | null} */
let cause = lastCause;
/** @type {Set<Work>} */
const pending = unwatched(new Set());
/** Caused work that is not waited for. @type {Set<Work>} */
const leftRunning = unwatched(new Set());
/** The work among that whose code is running. @type {Work | null} */
let leftCause = null;
/** Whether caused code has run since the isolated world last asked. */
let stirred = false;
/** Whether hurried work has begun since it last asked about that. */
let hasHurried = false;
/** Whether the page will act on the next frame: it has scrolled or runs a loop, or it observes layout. */
export const needsFrame = { owed: false, observing: false };
/** The work that an object's events belong to. @type {WeakMap<object, Work | null>} */
export const owners = unwatched(new WeakMap());
/** @type {MutationObserver | undefined} */
let changeWatcher;
let lastAttributeChange = 0;
let lastResumed = 0;
let lastInput = 0;
let pointerPlace = '';
let lastTick = Number.NEGATIVE_INFINITY;

/** @returns {Work} */
function firstCause() {
  return newWork('message', '');
}

/** @param {WorkKind} kind @param {string} label @returns {Work} */
function newWork(kind, label) {
  const began = clock();
  return { kind, label, site: '', cause: null, step, hurried: false, left: false, turns: 0, began, since: began };
}

/** @param {MutationRecord[]} records */
function noteChanges(records) {
  if (records.length) lastAttributeChange = clock();
}

/** Whether the page's attributes are changing, as they do in an animation made by script. */
function animating() {
  if (!changeWatcher) {
    changeWatcher = new NativeObserver(noteChanges);
    changeWatcher.observe(document, { attributes: true, subtree: true });
  }
  noteChanges(changeWatcher.takeRecords());
  return clock() - lastAttributeChange < 100;
}

/**
 * Finds the last turn of the same loop. A callback's stack is the start of the
 * stack that first called the same function.
 * @param {string} site
 * @param {string} label
 * @param {number} delay
 */
function lastTurn(site, label, delay) {
  const wanted = delay >= longestTimer ? textBefore(site, '\n') : site;
  let work = cause;
  for (let depth = 0; work?.cause && depth < chainDepth; depth++, work = work.cause) {
    if (placeOf(work.site, wanted) === 0 && (wanted || work.label === label)) return work;
  }
  return null;
}

/** Whether work was begun to fulfil a promise: some code goes on after it. @param {Work} work */
function isAwaited(work) {
  return placeOf(work.site, 'at new Promise') >= 0;
}

/**
 * Whether a loop has been waited for long enough.
 * @param {Work} work
 * @param {Work} last its turn before
 * @param {number} delay
 */
function isPastLimit(work, last, delay) {
  const { kind } = work;
  // Drawing between the requests or sleeps of a job is no loop of its own.
  if (step > 0 && (kind === 'frame' || kind === 'message')) {
    for (let link = work.cause; link && link !== last; link = link.cause) {
      if (link.kind === 'request' || link.kind === 'timer') return false;
    }
  }
  const limits =
    loopLimits[kind === 'frame' && isAwaited(work) ? 'timer' : kind][
      step > 0 && delay <= longestPause ? 'action' : 'load'
    ];
  const age = clock() + delay - work.since;
  if (kind !== 'message' && kind !== 'request' && delay <= 100 && age <= longestAnimation && animating()) return false;
  const sliced = (kind === 'timer' || kind === 'interval') && delay <= slicedDelay;
  return age > limits[1] || work.turns > (sliced ? slicedTurns : limits[0]);
}

/** Takes the cause from the object whose event is being handled, if it has one. */
function consultEvent() {
  const source = currentEvent && apply(currentEvent, window, [])?.target;
  if (!source) return;
  if (source instanceof NativeSocket || source instanceof NativeEventSource) resume(null);
  else if (owners.has(source)) resume(owners.get(source) ?? null);
}

/** Whether the code that is running was caused by a step. */
export function isCaused() {
  if (clock() > activeUntil) return false;
  consultEvent();
  return cause !== null;
}

/**
 * Notes that work begins. It returns null for background work.
 * @param {WorkKind} kind
 * @param {string} label
 * @param {number} [delay]
 * @returns {Work | null}
 */
export function beginWork(kind, label, delay = 0) {
  if (delay >= distantTimer || (kind === 'interval' && delay > longestPause)) return null;
  if (!isCaused()) return leftCause && leave(newWork(kind, leftCause.label));
  const work = newWork(kind, label);
  if (delay > (kind === 'countdown' ? longestPause : longestTimer)) return leave(work);
  work.site = callSite();
  work.cause = cause;
  const last = lastTurn(work.site, label, delay);
  if (last) {
    work.turns = last.turns + 1;
    work.since = last.since;
    if (isPastLimit(work, last, delay)) return leave(newWork(kind, `a loop that repeats ${label}`));
  } else {
    work.hurried = kind !== 'message' && kind !== 'request' && delay <= betweenKeys;
    hasHurried ||= work.hurried;
  }
  // A message may go to another thread and never be seen again, so it only earns one more task.
  if (kind === 'message') stirred = true;
  else pending.add(work);
  return work;
}

/** @param {Work} work */
function leave(work) {
  if (step === 0) return null;
  work.left = true;
  leftRunning.add(work);
  return work;
}

/**
 * Notes that work is over, or was cancelled, and returns whether it was still waited for.
 * @param {Work | null | undefined} work
 */
export function endWork(work) {
  if (!work) return false;
  leftRunning.delete(work);
  const waited = pending.delete(work);
  if (waited && pending.size === 0) sendText('idle');
  return waited;
}

/** Stops waiting for work that may never end, and returns whether it had not. @param {Work} work */
export function giveUp(work) {
  const waited = endWork(work);
  if (waited) leave(work);
  return waited;
}

/** Waits again for work that was given up on. @param {Work} work */
export function takeBack(work) {
  if (!leftRunning.delete(work)) return;
  work.left = false;
  pending.add(work);
}

/** The animations that have begun meanwhile are background, unless a loop may have been handed them just before. */
function leaveBackground() {
  if (lastTick < lastResumed - longestTick || clock() > lastResumed + longestTick) sendText('foreground');
}

/**
 * Notes that the code which runs next follows from work.
 * @param {Work | null} work
 */
export function resume(work) {
  if (clock() > activeUntil) return;
  leftCause = work?.step === step && work.left ? work : null;
  if (work?.kind === 'message') leftRunning.delete(work);
  if (work?.step === step && !work.left) {
    if (!cause) leaveBackground();
    cause = lastCause = work;
    stirred = true;
    lastResumed = clock();
    needsFrame.owed ||= lastResumed - lastTick < longestTick;
  } else if (cause) {
    cause = null;
    sendText('background');
    postHop();
  }
}

/** @param {Event} event */
function onInput(event) {
  if (!event.isTrusted) return;
  const { type, screenX, screenY } = /** @type {MouseEvent} */ (event);
  const place = `${screenX | 0} ${screenY | 0}`; // only pointer events have fractions
  // The browser also sends these when the page changes under a pointer that is at rest.
  if (!movesPointer.has(type)) lastInput = clock();
  else if (place !== pointerPlace) [pointerPlace, lastInput] = [place, clock()];
  else if (clock() - lastInput > longestTick) return;
  resume(firstCause());
}

/** Notes a frame callback that is background. Work can be handed to such a loop without any call that is wrapped. */
export function noteTicker() {
  lastTick = clock();
}

/** @param {number} until */
function restart(until) {
  step++;
  activeUntil = until;
  cause = lastCause = firstCause();
  leftCause = null;
  pending.clear();
  leftRunning.clear();
  stirred = hasHurried = needsFrame.owed = false;
  changeWatcher?.disconnect();
  changeWatcher = undefined;
}

function listenForInput() {
  for (const type of inputEvents) apply(addListener, window, [type, onInput, { capture: true, passive: true }]);
}

export function followCauses() {
  // The task that background work ran in is over when any message arrives.
  hopIn.onmessage = () => {
    if (cause) return;
    cause = lastCause;
    leftCause = null;
    leaveBackground();
  };
  apply(addListener, window, ['message', hopIn.onmessage, { capture: true }]);
  listenForInput();
  onMessage('begin', () => {
    restart(Number.POSITIVE_INFINITY);
    listenForInput(); // document.open() removes listeners
  });
  // What a script does once its dialog is answered is the answer's doing, whatever opened the dialog.
  for (const name of ['alert', 'confirm', 'prompt']) {
    wrap(window, name, (native, self, args) => {
      const answer = apply(native, self, args);
      activeUntil = Math.max(activeUntil, clock() + unattendedLoad);
      resume(firstCause());
      sendText('answered');
      return answer;
    });
  }
  onMessage('hurried', () => {
    let due = false;
    pending.forEach((work) => {
      due ||= work.hurried;
    });
    sendText('status', `${+hasHurried}${+due}`);
    hasHurried = false;
  });
  onMessage('end', () => restart(0));
  onMessage('status', () => {
    let status = `${+stirred}${+needsFrame.owed}${+needsFrame.observing}`;
    pending.forEach((work) => {
      status += `\n+${work.label}`;
    });
    leftRunning.forEach((work) => {
      status += `\n-${work.label}`;
    });
    stirred = needsFrame.owed = false;
    sendText('status', status);
  });
}
