// Follows which of the page's work an action caused.
//
// While an action runs, the code that is running has a cause: the input event, or
// the timer or request whose callback it is. Work that it begins is counted,
// and passes the cause on when it completes. Work that is older than the action,
// or was begun by such work or by a socket, is background: it has no cause and
// passes none on. A task that comes in by a way that is not wrapped (a module
// that has loaded, an observer) is taken to follow from the last caused one.
//
// A chain of causes that comes back to a call site is a loop, which is waited for
// within the limits of loops.js and then left to run. So is a timer that is too
// long to wait for. What an action has left running is still followed, to be named
// in its result. What a load has left running is the page's background.

import {
  addListener,
  apply,
  callSite,
  getOwnPropertyDescriptor,
  onMessage,
  indexOfText,
  sendText,
  textBefore,
  withOwnMethods,
  wrap,
} from './bridge.js';
import { exceedsLimit, longestPause, slowestAnimation } from './loops.js';

/**
 * @typedef {import('./loops.js').WorkKind} WorkKind
 * @typedef {object} Work
 * @property {WorkKind} kind
 * @property {string} label what to call it if it outlasts the action
 * @property {string} site the stack that began it
 * @property {Work | null} cause
 * @property {number} action the number of the one that caused it; 0 is the load
 * @property {boolean} keyWork it is due before a person's next key would be
 * @property {boolean} left it is not waited for
 * @property {number} turns how often its chain has been at its site before
 * @property {number} began
 * @property {number} since when its chain first was
 */

export const longestTimer = 1000;
/** A timer of this length or more is no part of an action's outcome: a time-out, an autosave, the end of a toast. */
const distantTimer = 5000;
/** A loop of frame callbacks that has been quiet for longer than this has stopped. */
const frameGap = 50;
/** Work that is due this soon runs between two keys of a fast typist. */
const betweenKeys = 20;
/** How far back a chain is searched for a call site. */
const chainDepth = 24;
/** A page that loads by itself has no action to end its load. */
const unattendedLoad = 60_000;

const inputEvents = `pointerover pointerout pointermove pointerdown pointerup mouseover mouseout mousemove mousedown
  mouseup click dblclick contextmenu wheel keydown keyup input change dragstart dragenter dragover drop dragend
  popstate hashchange DOMContentLoaded load`.split(/\s+/);

const movesPointer = withOwnMethods(
  new Set(inputEvents.filter((type) => /^(mouse|pointer)(over|out|move)$/.test(type))),
);

const NativeObserver = MutationObserver;
const { WebSocket: NativeSocket, EventSource: NativeEventSource } = window;
const clock = performance.now.bind(performance);
const currentEvent = getOwnPropertyDescriptor(window, 'event')?.get;
const { port1: taskEndIn, port2: taskEndOut } = new MessageChannel();
const postTaskEnd = taskEndOut.postMessage.bind(taskEndOut, 0);

let action = 0;
/** When the action stops being followed. A new document is one: its load is the cause. */
let activeUntil = clock() + unattendedLoad;
/** @type {Work} */
let lastCause = firstCause();
/** The cause of the code that is running, or null in background work. @type {Work | null} */
let cause = lastCause;
/** @type {Set<Work>} */
const pending = withOwnMethods(new Set());
/** Caused work that is not waited for. @type {Set<Work>} */
const leftRunning = withOwnMethods(new Set());
/** The one of those whose code is running. @type {Work | null} */
let leftCause = null;
/** Whether caused code has run since the isolated world last asked. */
let causedCodeRan = false;
/** Whether key work has begun since it last asked about that. */
let keyWorkBegan = false;
/** Whether the page will act on the next frame: it has scrolled or runs a loop, or it observes layout. */
export const needsFrame = { owed: false, observing: false };
/** The work that an object's events belong to. @type {WeakMap<object, Work | null>} */
export const owners = withOwnMethods(new WeakMap());
/** @type {MutationObserver | undefined} */
let changeWatcher;
let lastAttributeChange = 0;
let lastResumed = 0;
let lastInput = 0;
let pointerPlace = '';
let lastBackgroundFrame = Number.NEGATIVE_INFINITY;

/** @returns {Work} */
function firstCause() {
  return newWork('message', '');
}

/** @param {WorkKind} kind @param {string} label @returns {Work} */
function newWork(kind, label) {
  const began = clock();
  return { kind, label, site: '', cause: null, action, keyWork: false, left: false, turns: 0, began, since: began };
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
  return clock() - lastAttributeChange < slowestAnimation;
}

/**
 * Finds the previous turn of the same loop. A callback's stack is the start of the
 * stack that first called the same function.
 * @param {string} site
 * @param {string} label
 * @param {number} delay
 */
function previousTurn(site, label, delay) {
  const wanted = delay >= longestTimer ? textBefore(site, '\n') : site;
  let work = cause;
  for (let depth = 0; work?.cause && depth < chainDepth; depth++, work = work.cause) {
    if (indexOfText(work.site, wanted) === 0 && (wanted || work.label === label)) return work;
  }
  return null;
}

/**
 * Whether a loop has been waited for long enough.
 * @param {Work} work
 * @param {Work} last its turn before
 * @param {number} delay
 */
function isPastLimit(work, last, delay) {
  const { kind, turns } = work;
  // Drawing between the requests or sleeps of a job, as a progress display does, is no loop of its own.
  if (action > 0 && (kind === 'frame' || kind === 'message')) {
    for (let link = work.cause; link && link !== last; link = link.cause) {
      if (link.kind === 'request' || link.kind === 'timer') return false;
    }
  }
  const awaited = kind === 'frame' && indexOfText(work.site, 'at new Promise') >= 0;
  const age = clock() + delay - work.since;
  return exceedsLimit({ kind, delay, age, turns, awaited, byAction: action > 0 }, animating);
}

/** Takes the cause from the object whose event is being handled, if it has one. */
function takeCauseFromEvent() {
  const source = currentEvent && apply(currentEvent, window, [])?.target;
  if (!source) return;
  if (source instanceof NativeSocket || source instanceof NativeEventSource) resume(null);
  else if (owners.has(source)) resume(owners.get(source) ?? null);
}

/** Whether the code that is running was caused by an action. */
export function isCaused() {
  if (clock() > activeUntil) return false;
  takeCauseFromEvent();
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
  if (!isCaused()) return leftCause && leaveRunning(newWork(kind, leftCause.label));
  const work = newWork(kind, label);
  if (delay > (kind === 'countdown' ? longestPause : longestTimer)) return leaveRunning(work);
  work.site = callSite();
  work.cause = cause;
  const last = previousTurn(work.site, label, delay);
  if (last) {
    work.turns = last.turns + 1;
    work.since = last.since;
    if (isPastLimit(work, last, delay)) return leaveRunning(newWork(kind, `a loop that repeats ${label}`));
  } else {
    work.keyWork = kind !== 'message' && kind !== 'request' && delay <= betweenKeys;
    keyWorkBegan ||= work.keyWork;
  }
  // A message may go to another thread and never be seen again, so it only earns one more task.
  if (kind === 'message') causedCodeRan = true;
  else pending.add(work);
  return work;
}

/** @param {Work} work */
function leaveRunning(work) {
  if (action === 0) return null;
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

/** Ends work whose result the page is about to get. @param {Work | null} work */
export function completeWork(work) {
  resume(work);
  endWork(work);
}

/** Stops waiting for work that may never end, and returns whether it had not. @param {Work} work */
export function giveUp(work) {
  const waited = endWork(work);
  if (waited) leaveRunning(work);
  return waited;
}

/** Waits again for work that was given up on. @param {Work} work */
export function waitAgain(work) {
  if (!leftRunning.delete(work)) return;
  work.left = false;
  pending.add(work);
}

/** Marks the animations that background code began, unless it is a frame loop that the action may just have used. */
function leaveBackground() {
  if (lastBackgroundFrame < lastResumed - frameGap || clock() > lastResumed + frameGap) sendText('foreground');
}

/**
 * Notes that the code which runs next follows from work.
 * @param {Work | null} work
 */
export function resume(work) {
  if (clock() > activeUntil) return;
  leftCause = work?.action === action && work.left ? work : null;
  if (work?.kind === 'message') leftRunning.delete(work);
  if (work?.action === action && !work.left) {
    if (!cause) leaveBackground();
    cause = lastCause = work;
    causedCodeRan = true;
    lastResumed = clock();
    needsFrame.owed ||= lastResumed - lastBackgroundFrame < frameGap;
  } else if (cause) {
    cause = null;
    sendText('background');
    postTaskEnd();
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
  else if (clock() - lastInput > frameGap) return;
  resume(firstCause());
}

/** Notes a frame callback that is background. An action can queue work for such a loop by no wrapped call. */
export function noteBackgroundFrame() {
  lastBackgroundFrame = clock();
}

/** @param {number} until */
function restart(until) {
  action++;
  activeUntil = until;
  cause = lastCause = firstCause();
  leftCause = null;
  pending.clear();
  leftRunning.clear();
  causedCodeRan = keyWorkBegan = needsFrame.owed = false;
  changeWatcher?.disconnect();
  changeWatcher = undefined;
}

function listenForInput() {
  for (const type of inputEvents) apply(addListener, window, [type, onInput, { capture: true, passive: true }]);
}

export function followCauses() {
  // The task that background work ran in is over when any message arrives.
  taskEndIn.onmessage = () => {
    if (cause) return;
    cause = lastCause;
    leftCause = null;
    leaveBackground();
  };
  apply(addListener, window, ['message', taskEndIn.onmessage, { capture: true }]);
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
  onMessage('key-work', () => {
    let due = false;
    pending.forEach((work) => {
      due ||= work.keyWork;
    });
    sendText('status', `${+keyWorkBegan}${+due}`);
    keyWorkBegan = false;
  });
  onMessage('end', () => restart(0));
  onMessage('status', () => {
    let status = `${+causedCodeRan}${+needsFrame.owed}${+needsFrame.observing}`;
    pending.forEach((work) => {
      status += `\n+${work.kind} ${work.label}`;
    });
    leftRunning.forEach((work) => {
      status += `\n-${work.label}`;
    });
    causedCodeRan = needsFrame.owed = false;
    sendText('status', status);
  });
}
