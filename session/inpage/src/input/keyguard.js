// Makes sure that the keys of a step reach the field that they are for, or nothing.
//
// Keys go to whatever has the focus, and a page can move that at any moment,
// even between a key's events. So each real event is checked before any handler
// of the page's sees it, and from the first that has strayed all are swallowed.
// Only the same field drawn anew, the editor that opens on a cell, the next box
// of a split code or date, and the block that a line break makes take over.

import { deepFocus } from '../dom/dom.js';
import { runsNoScripts } from '../dom/link.js';
import { awaitKeyWork } from '../settle/settle.js';
import { describeField, editorOf } from './fields.js';
import { receiverOfKeys, Typing } from './typing.js';

const keyEvents = ['keydown', 'keypress', 'beforeinput', 'keyup'];
/** A guard that Go never turned off must not block a person at a headed window. */
const keyGuardLifetime = 60_000;

/** null in a document that no key is meant for. @type {Typing | null} */
export let typing = null;
let deadline = 0;
/** How many keys have come since Go last asked, and the editor's HTML before a new paragraph among them. */
let arrived = 0;
let htmlBeforeBreak = '';

export function listenForKeys() {
  for (const type of keyEvents) addEventListener(type, onKeyEvent, true);
  addEventListener('input', onFieldInput, true);
}

/** Has this document swallow any key, because the next ones are meant for another. */
export function refuseKeys() {
  listenForKeys(); // document.open() removes listeners
  typing = null;
  renewGuard();
}

function renewGuard() {
  [deadline, arrived, htmlBeforeBreak] = [performance.now() + keyGuardLifetime, 0, ''];
}

export function releaseKeys() {
  [typing, deadline] = [null, 0];
}

export function guardsKeys() {
  return performance.now() < deadline;
}

/** @param {Event} event */
function onKeyEvent(event) {
  if (!event.isTrusted || !guardsKeys()) return;
  const release = event.type === 'keyup';
  if (!typing?.keepsKeys(event.type === 'keydown' || (!release && !typing.afterBreak))) {
    event.preventDefault();
    event.stopImmediatePropagation();
    if (typing && !release) typing.strayedTo ??= deepFocus() ?? document.documentElement;
  } else if (event instanceof KeyboardEvent && event.type === 'keydown' && !/^(Control|Meta|Shift)$/.test(event.key)) {
    typing.noteKey(event);
    arrived++;
    htmlBeforeBreak = event.key ? '' : (editorOf(typing.field)?.outerHTML ?? '');
  }
}

function onFieldInput() {
  if (typing) typing.sawInput = true;
}

/** What to blame for a lost focus. @param {Element | null} el */
function blame(el) {
  return { lost: true, culprit: el === document.body ? null : el };
}

/**
 * Focuses an element, lets keys reach it alone, and describes the field that has the focus by then.
 * @param {HTMLElement} el
 * @param {string} text what is to be typed
 * @param {boolean} clicked whether a click has already put the focus where the page wants it
 */
export async function holdKeys(el, text, clicked) {
  refuseKeys();
  const next = new Typing(el, text);
  if (!clicked) (editorOf(el) ?? el).focus({ preventScroll: true });
  await awaitKeyWork(true); // a mask may be about to place the caret
  if (!next.start(clicked)) return blame(deepFocus());
  typing = next;
  return { field: describeField(next.field) };
}

/**
 * Waits between two keys, as a person would, and says what has become of those so far.
 * @param {boolean} waits
 * @param {boolean} forTimers whether to wait for short timers too
 */
export async function pauseTyping(waits, forTimers) {
  const deferred = waits && (await awaitKeyWork(forTimers));
  if (!typing) return blame(null);
  const lost = typing.keepsKeys(false) ? null : blame(typing.strayedTo ?? deepFocus());
  const { field, strayedTo } = typing;
  const ignoredBreak = htmlBeforeBreak === editorOf(field)?.outerHTML && receiverOfKeys(field) === field;
  const count = runsNoScripts() ? -1 : arrived;
  typing.noteKey();
  renewGuard();
  return { ...lost, deferred, ignoredBreak, arrived: count, strayed: strayedTo !== null };
}
