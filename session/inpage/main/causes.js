// Follows which of the page's work a step caused.
//
// While a step runs, the code that is running has a cause: the input event, or
// the timer or request whose callback it is. Work that it begins is counted,
// and passes the cause on when it completes. Work that is older than the step,
// or was begun by such work or by a socket, is background: it has no cause and
// passes none on. A task that comes in by a way that is not wrapped (a module
// that has loaded, an observer) is taken to follow from the last caused one.
//
// A chain of causes that comes back to a call site is a loop. It goes on
// counting for a few turns, or for as long as an animation might take if it is
// changing attributes; after that it is polling, and background.

import { addListener, apply, getOwnPropertyDescriptor, onMessage, sendText, wrap } from './bridge.js';

/**
 * @typedef {'timer' | 'frame' | 'message' | 'request'} WorkKind
 * @typedef {object} Work
 * @property {string} label what to call it if it outlasts the step
 * @property {string} site the stack that began it
 * @property {Work | null} cause
 * @property {number} step
 * @property {boolean} [hurried] it is due before a person's next key would be
 * @property {number} turns how often its chain has been at its site before
 * @property {number} since when its chain first was
 */

/** How many turns a loop counts for, and for how many milliseconds. @type {Record<WorkKind, [number, number]>} */
const loopLimits = {
  timer: [3, 600],
  frame: [3, 600],
  message: [1e6, 1500],
  request: [8, 1500],
};
/** A loop with no delay to speak of is one job done in slices. */
const slicedDelay = 4;
const slicedTurns = 50;
const longestAnimation = 750;
/** How long a loop counts for if an action began it and it has a way to stop itself, as a progress bar has. */
const longestJob = 2500;
export const longestTimer = 1000;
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

const NativeError = Error;
const NativeObserver = MutationObserver;
const sockets = [WebSocket, EventSource];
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
const pending = new Set();
/** Whether caused code has run since the isolated world last asked. */
let stirred = false;
/** Whether hurried work has begun since it last asked about that. */
let hasHurried = false;
/** Whether the page will act on the next frame: it has scrolled or runs a loop, or it observes layout. */
export const needsFrame = { owed: false, observing: false };
/** The work that an object's events belong to. @type {WeakMap<object, Work | null>} */
export const owners = new WeakMap();
/** @type {MutationObserver | undefined} */
let attributeWatcher;
let lastAttributeChange = 0;
let lastResumed = 0;
let lastInput = 0;
let pointerPlace = '';
let lastTick = Number.NEGATIVE_INFINITY;

/** @returns {Work} */
function firstCause() {
  return { label: '', site: '', cause: null, step, turns: 0, since: 0 };
}

/** The page's part of the stack, nearest frame first. */
function callSite() {
  const stack = new NativeError().stack;
  if (typeof stack !== 'string') return '';
  const lines = stack.split('\n').filter((line) => !line.includes('at async ') && !line.includes(ownScript));
  return lines.slice(1).join('\n');
}

/** How this script shows in a stack; Go gives it the name. */
const ownScript = 'dowser-causes';

/** Whether the page's attributes are changing, as they do in an animation made by script. */
function animating() {
  if (!attributeWatcher) {
    attributeWatcher = new NativeObserver(() => {
      lastAttributeChange = clock();
    });
    attributeWatcher.observe(document, { attributes: true, subtree: true });
  }
  return attributeWatcher.takeRecords().length > 0 || clock() - lastAttributeChange < 100;
}

/**
 * Finds the last turn of the same loop. A callback's stack is the start of the
 * stack that first called the same function.
 * @param {string} site
 * @param {string} label
 * @param {number} delay
 */
function lastTurn(site, label, delay) {
  const wanted = delay >= longestTimer ? site.split('\n', 1)[0] : site;
  let work = cause;
  for (let depth = 0; work?.cause && depth < chainDepth; depth++, work = work.cause) {
    if (work.site.startsWith(wanted) && (wanted || work.label === label)) return work;
  }
  return null;
}

/**
 * @param {Work} work
 * @param {WorkKind} kind
 * @param {number} delay
 */
function isPolling(work, kind, delay) {
  const [turns, duration] = loopLimits[kind];
  const age = clock() + delay - work.since;
  if ((kind === 'timer' || kind === 'frame') && delay <= 100 && age <= longestAnimation && animating()) return false;
  return age > duration || work.turns > (kind === 'timer' && delay <= slicedDelay ? slicedTurns : turns);
}

/** Takes the cause from the object whose event is being handled, if it has one. */
function consultEvent() {
  const source = currentEvent && apply(currentEvent, window, [])?.target;
  if (!source) return;
  if (sockets.some((socket) => source instanceof socket)) resume(null);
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
 * @param {boolean} [stopsItself]
 * @returns {Work | null}
 */
export function beginWork(kind, label, delay = 0, stopsItself = false) {
  if (!isCaused()) return null;
  const site = callSite();
  const last = lastTurn(site, label, delay);
  const hurried = !last && (kind === 'frame' || (kind === 'timer' && delay <= betweenKeys));
  const work = { label, site, cause, step, hurried, turns: last ? last.turns + 1 : 0, since: last?.since ?? clock() };
  hasHurried ||= hurried;
  const isJob = stopsItself && step > 0 && clock() - work.since < longestJob;
  if (last && !isJob && isPolling(work, kind, delay)) return null;
  // A message may go to another thread and never be seen again, so it only earns one more task.
  if (kind === 'message') stirred = true;
  else pending.add(work);
  return work;
}

/**
 * Notes that work is over, or was cancelled, and returns whether it was still waited for.
 * @param {Work | null | undefined} work
 */
export function endWork(work) {
  const waited = !!work && pending.delete(work);
  if (waited && pending.size === 0) sendText('idle');
  return waited;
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
  if (work?.step === step) {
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
  if (!/^(mouse|pointer)(over|out|move)$/.test(type)) lastInput = clock();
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
  pending.clear();
  stirred = hasHurried = needsFrame.owed = false;
  attributeWatcher?.disconnect();
  attributeWatcher = undefined;
}

function listenForInput() {
  for (const type of inputEvents) apply(addListener, window, [type, onInput, { capture: true, passive: true }]);
}

export function followCauses() {
  // The task that background work ran in is over when any message arrives.
  hopIn.onmessage = () => {
    if (cause) return;
    cause = lastCause;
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
    sendText('status', `${+hasHurried}${+[...pending].some((work) => work.hurried)}`);
    hasHurried = false;
  });
  onMessage('end', () => restart(0));
  onMessage('status', () => {
    let status = `${+stirred}${+needsFrame.owed}${+needsFrame.observing}`;
    for (const work of pending) status += `\n${work.label}`;
    stirred = needsFrame.owed = false;
    sendText('status', status);
  });
}
