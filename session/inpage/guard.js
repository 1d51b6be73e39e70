// Makes sure that a press reaches the element that it was aimed at, or nothing.
//
// The page can change between aiming and pressing, and the pointer's own move
// can shift it. So each document is told what it may expect, and checks the
// real event before any handler of the page's sees it. A press on anything else
// is swallowed whole, and Go aims again.

import { deepHit, flatClosest, tagOf } from './dom.js';
import { Reach, reachOf } from './hit.js';
import { isDeaf } from './link.js';
import { isControl, rowOf } from './rows.js';

const pressEvents = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'dblclick',
  'auxclick',
  'contextmenu',
];
/** A guard that Go never stood down must not block a person at a headed window. */
const guardLifetime = 10_000;

/** @type {{event: string, target: Element | null, name: string, throughControls: boolean, until: number} | null} */
let expected = null;
let swallowing = false;
/** Whether a press has reached the expected element. */
let pressed = false;
/** Whether dowser is acting; any other trusted input is a person's or another tool's. */
export const acting = { now: false };

/**
 * @param {'press' | 'move'} event
 * @param {Element | null} [target] null when no press is meant for this document
 * @param {boolean} [throughControls]
 */
export function armGuard(event, target = null, throughControls = false) {
  listenForPresses(); // document.open() removes listeners
  expected = {
    event,
    target,
    name: target?.textContent ?? '',
    throughControls,
    until: performance.now() + guardLifetime,
  };
  swallowing = pressed = false;
  if (target && isDeaf()) dowserNotify('reached');
}

/** Has this document swallow any press, because the next one is meant for another. */
export function refusePresses() {
  armGuard('press');
}

export function awaitsPress() {
  return expected?.event === 'press' && !pressed;
}

/** A frame that appears under the pointer just before the press is in time to take it. */
export function inheritGuard() {
  try {
    if (parent !== window && /** @type {any} */ (parent).dowser?.awaitsPress()) refusePresses();
  } catch {
    // The parent is of another origin. Such a frame takes long enough to load for Go to tell it.
  }
}

export function disarmGuard() {
  expected = null;
  swallowing = false;
}

/** Has the click that would follow a release swallowed, as when a drag is given up. */
export function swallowClick() {
  expected = {
    event: 'click',
    target: null,
    name: '',
    throughControls: false,
    until: performance.now() + guardLifetime,
  };
}

/** @param {MouseEvent} event */
function landingOf(event) {
  const first = event.composedPath()[0];
  return first instanceof Element ? deepHit(event.clientX, event.clientY, first) : null;
}

/**
 * @param {NonNullable<typeof expected>} guard
 * @param {Element | null} hit
 */
function isExpected({ target, name, throughControls }, hit) {
  if (!target) return false;
  if (reachOf(target, hit) >= (throughControls ? Reach.nestedControl : Reach.direct)) return true;
  // The first click of two may have had the element drawn again.
  if (!pressed || target.isConnected) return false;
  return flatClosest(hit, (el) => el.localName === target.localName && el.textContent === name) !== null;
}

/** @param {Event} event */
function onPress(event) {
  if (!event.isTrusted || !(event instanceof MouseEvent)) return;
  if (expected && performance.now() > expected.until) disarmGuard();
  if (event.type === 'pointerdown' && expected?.event === 'press') {
    const hit = landingOf(event);
    swallowing = !isExpected(expected, hit);
    pressed = !swallowing;
    dowserNotify(swallowing ? `missed ${hit ? tagOf(hit) : 'the page'}` : 'reached');
  }
  if (swallowing || (event.type === 'click' && expected?.event === 'click')) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === 'click' && !acting.now) noteManual('click on', landingOf(event));
}

/** @param {Event} event */
function onMove(event) {
  if (!event.isTrusted || expected?.event !== 'move' || !(event instanceof MouseEvent)) return;
  if (!isExpected(expected, landingOf(event))) return;
  expected = null;
  dowserNotify('reached');
}

/**
 * Says where input went, and never what was typed.
 * @param {string} what
 * @param {Element | null} el
 */
function noteManual(what, el) {
  const row = el && rowOf(flatClosest(el, isControl) ?? el);
  if (row) dowserNotify(`manual ${what} ${row.role}${row.name && ` "${row.name.slice(0, 60)}"`}`);
}

/** @param {Event} event */
function onKey(event) {
  if (event.isTrusted && !acting.now && event.target instanceof Element) noteManual('keys in', event.target);
}

export function listenForPresses() {
  for (const type of pressEvents) addEventListener(type, onPress, true);
  addEventListener('pointermove', onMove, { capture: true, passive: true });
  addEventListener('keydown', onKey, true);
}
