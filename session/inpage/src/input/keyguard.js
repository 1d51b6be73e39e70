// Makes sure that the keys of a step reach the field that they are for, or nothing.
//
// Keys go to whatever has the focus, and a page can move that at any moment,
// even between a key's events. So each real event is checked before any handler
// of the page's sees it, and from the first that has strayed all are swallowed.
// Only the same field drawn anew, the editor that opens on a cell, the next box
// of a split code or date, and the block that a line break makes take over.

import { culpritOf } from './aim.js';
import { deepFocus, flatClosest, flatContains, flatParent, nodeOf } from '../dom/dom.js';
import { markupOf, styleOf } from '../dom/facts.js';
import { Takes } from '../generated.js';
import { describeField, editorOf, isTextField, selectionOf, textOfField } from './fields.js';
import { centreOf, isWithin } from '../dom/hit.js';
import { isDeaf } from '../dom/link.js';
import { nameOf } from '../dom/names.js';
import { isShown } from '../list/rows.js';
import { digestKeys } from '../settle/settle.js';
import { fold } from './typing.js';

/**
 * @typedef {object} KeyHold
 * @property {Element} field what takes the keys now
 * @property {Element[]} earlier the boxes or blocks that it has taken over from
 * @property {Element | null} holder what has the focus for a canvas or a cell, which need not itself
 * @property {DOMRect} place where the field was
 * @property {Element | null} dialog the one that it is in
 * @property {string} name its accessible name
 * @property {string} text the letters and digits that it may hold: its old ones, and those to be typed
 * @property {string} before its text before any key
 * @property {boolean} changed it has held some other text since
 * @property {boolean} heard an input event has come
 * @property {boolean} broke the last key was a line break
 * @property {string} unbroken the editor's HTML before the line break that is being made, or ''
 * @property {KeyboardEvent | null} lastKey
 * @property {number} arrived how many keys have come since Go last asked
 * @property {Element | null} thief where a key went instead
 */

const keyEvents = ['keydown', 'keypress', 'beforeinput', 'keyup'];
/** A guard that Go never stood down must not block a person at a headed window. */
const keyGuardLifetime = 60_000;
/** One box of a split code or date holds no more characters than this, or is no wider. */
const longestBox = 8;
const widestBox = 80;
/** How many levels up the boxes of one widget meet. */
const widgetDepth = 4;

/** hold is null in a document that no key is meant for. */
export const keyGuard = { until: 0, hold: /** @type {KeyHold | null} */ (null) };

export function listenForKeys() {
  for (const type of keyEvents) addEventListener(type, onKeyEvent, true);
  addEventListener('input', onFieldInput, true);
}

/** Has this document swallow any key, because the next ones are meant for another. */
export function refuseKeys() {
  listenForKeys(); // document.open() removes listeners
  Object.assign(keyGuard, { until: performance.now() + keyGuardLifetime, hold: null });
}

export function releaseKeys() {
  Object.assign(keyGuard, { until: 0, hold: null });
}

export function guardsKeys() {
  return performance.now() < keyGuard.until;
}

/** @param {Element} el */
function dialogOf(el) {
  return flatClosest(el, (outer) => markupOf(outer).role.endsWith('dialog'));
}

/** @param {Element} el */
export function isShortBox(el) {
  if (el instanceof HTMLInputElement && el.maxLength > 0) return el.maxLength <= longestBox;
  return el.localName !== 'textarea' && el.getBoundingClientRect().width <= widestBox;
}

/** @param {Element} box @param {Element} next */
function isNextBox(box, next) {
  if (!isShortBox(box) || !isShortBox(next) || box.localName !== next.localName) return false;
  let widget = box;
  for (let up = 0; up < widgetDepth && !flatContains(widget, next); up++) widget = flatParent(widget) ?? widget;
  const [own, other] = [box.getBoundingClientRect(), next.getBoundingClientRect()];
  const follows =
    box.getRootNode() !== next.getRootNode() || box.compareDocumentPosition(next) & Node.DOCUMENT_POSITION_FOLLOWING;
  return !!follows && flatContains(widget, next) && other.top < own.bottom + own.height && other.bottom > own.top;
}

/** Whether an element is the field drawn anew, or the editor that has opened on it. @param {KeyHold} hold @param {Element} next */
function isReplacement({ field, place, name, text }, next) {
  const box = next.getBoundingClientRect();
  const samePlace = isWithin(centreOf(box), place) || isWithin(centreOf(place), box);
  if (!isTextField(field)) return samePlace || flatContains(field, next);
  if (!text.includes(fold(textOfField(next)))) return false;
  if (!next.matches('input,textarea')) return !field.matches('input') && samePlace && !isShown(field);
  const shares = (/** @type {string} */ key) =>
    !!field.getAttribute(key) && field.getAttribute(key) === next.getAttribute(key);
  const alike =
    markupOf(field).type === markupOf(next).type && (shares('id') || shares('name') || nameOf(next) === name);
  return alike && (samePlace || !isShown(field));
}

/** The element that a key would type into: in rich text, the one around the selection. @param {Element} field */
function receiverOfKeys(field) {
  const focus = deepFocus();
  if (!(focus instanceof HTMLElement) || !focus.isContentEditable || focus === field) return focus;
  const selection = selectionOf(focus);
  const around = selection?.rangeCount ? selection.getRangeAt(0).commonAncestorContainer : null;
  const el = around instanceof Element ? around : (around?.parentElement ?? focus);
  if (field instanceof HTMLElement && field.isContentEditable && field.contains(el)) return field;
  return flatClosest(el, (outer) => outer === focus || styleOf(outer).display !== 'inline');
}

/**
 * Whether the next key would reach the field or its successor.
 * @param {KeyHold} hold
 * @param {boolean} coming whether that key is here, so that a further box or block is now in use
 */
export function keepsKeys(hold, coming) {
  const { field } = hold;
  const next = receiverOfKeys(field);
  if (!next || hold.thief) return false;
  if (next === field) return true;
  if (isTextField(next) && dialogOf(next) === hold.dialog) {
    const newBlock = hold.broke && editorOf(next) && !fold(textOfField(next));
    const continues = isTextField(field) && field.isConnected && (newBlock || isNextBox(field, next));
    if (continues && !coming) return true;
    if (continues) hold.earlier.push(field);
    if (continues && next instanceof HTMLInputElement) next.select();
    if (continues || isReplacement(hold, next)) {
      Object.assign(hold, { field: next, holder: null, place: next.getBoundingClientRect() });
      return true;
    }
  }
  return next === hold.holder;
}

/** @param {KeyHold} hold */
function noteContent(hold) {
  hold.changed ||= ![hold.before, ''].includes(textOfField(hold.field));
}

/** @param {Event} event */
function onKeyEvent(event) {
  if (!event.isTrusted || !guardsKeys()) return;
  const { hold } = keyGuard;
  const release = event.type === 'keyup';
  if (!hold || !keepsKeys(hold, event.type === 'keydown' || (!release && !hold.broke))) {
    event.preventDefault();
    event.stopImmediatePropagation();
    if (hold && !release) hold.thief ??= deepFocus() ?? document.documentElement;
  } else if (event instanceof KeyboardEvent && event.type === 'keydown' && !/^(Control|Meta|Shift)$/.test(event.key)) {
    noteContent(hold);
    // The command for a new paragraph comes as a key without a name.
    const unbroken = event.key ? '' : (editorOf(hold.field)?.outerHTML ?? '');
    Object.assign(hold, {
      arrived: hold.arrived + 1,
      lastKey: event,
      broke: !event.key || event.key === 'Enter',
      unbroken,
    });
  }
}

function onFieldInput() {
  if (keyGuard.hold) keyGuard.hold.heard = true;
}

/** Whether an element takes keys for a canvas or a cell: it is around that, or is a field that nobody sees. @param {Element} focus @param {Element} el */
function holdsFocusFor(focus, el) {
  if (flatContains(focus, el)) return true;
  const { width, height } = focus.getBoundingClientRect();
  return markupOf(focus).takes === Takes.text && (styleOf(focus).opacity === '0' || Math.min(width, height) < 5);
}

/**
 * Focuses an element, and lets keys reach it alone.
 * @param {number} id
 * @param {string} text what is to be typed
 * @param {boolean} clicked whether a click has already put the focus where the page wants it
 * @returns {Promise<{problem?: string, culprit?: object, field?: object}>} the field that has the focus by then
 */
export async function holdKeys(id, text, clicked) {
  const el = nodeOf(id);
  if (!(el instanceof HTMLElement || el instanceof SVGElement)) return { problem: 'gone' };
  refuseKeys();
  const before = textOfField(el);
  /** @type {KeyHold} */
  const hold = {
    field: el,
    earlier: [],
    holder: null,
    place: el.getBoundingClientRect(),
    dialog: dialogOf(el),
    name: nameOf(el),
    text: `${fold(before)} ${fold(text)}`,
    before,
    changed: false,
    heard: false,
    broke: false,
    unbroken: '',
    lastKey: null,
    arrived: 0,
    thief: null,
  };
  const editor = editorOf(el);
  if (!clicked) (editor ?? el).focus({ preventScroll: true });
  await digestKeys(true); // a mask may be about to place the caret
  const focus = deepFocus();
  if (editor && editor !== el && focus === editor) selectionOf(el)?.selectAllChildren(el);
  if (clicked && focus && holdsFocusFor(focus, el)) hold.holder = focus;
  if (!keepsKeys(hold, false) || (hold.field !== focus && !hold.holder && !editorOf(hold.field))) {
    return { problem: 'lost', culprit: focus && focus !== document.body ? culpritOf(focus) : undefined };
  }
  hold.before = textOfField(hold.field);
  keyGuard.hold = hold;
  return { field: describeField(hold.field) };
}

/**
 * Waits between two keys, as a person would, and says how those so far have fared.
 * @param {boolean} waits
 * @param {boolean} patient whether to wait for short timers too
 */
export async function pauseInTyping(waits, patient) {
  const deferred = waits && (await digestKeys(patient));
  const { hold } = keyGuard;
  if (!hold) return { kept: false };
  const kept = keepsKeys(hold, false);
  const arrived = isDeaf() ? -1 : hold.arrived;
  const thief = hold.thief ?? deepFocus();
  const unbroken = hold.unbroken === editorOf(hold.field)?.outerHTML && receiverOfKeys(hold.field) === hold.field;
  noteContent(hold);
  Object.assign(hold, { arrived: 0, unbroken: '' });
  keyGuard.until = performance.now() + keyGuardLifetime;
  const culprit = !kept && thief && thief !== document.body ? culpritOf(thief) : undefined;
  return { deferred, arrived, kept, unbroken, strayed: hold.thief !== null, culprit };
}
