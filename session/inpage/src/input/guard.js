// Makes sure that a press reaches the element that it was aimed at, or nothing.
//
// The page can change between aiming and pressing, and the pointer's own move
// can shift it. So each document is told what it may expect, and checks the
// real event before any handler of the page's sees it. A press on anything else
// is swallowed whole, and Go aims again. So is a release that the element has
// slid away from; the page has had its press then, and is spared the second.

import { deepHit, flatClosest, tagOf } from '../dom/dom.js';
import { factsOf, Handles } from '../dom/facts.js';
import { boxesOf, isWithin, partsOf, Reach, reachOf } from '../dom/hit.js';
import { acting } from '../settle/settle.js';
import { listenForKeys, refuseKeys, releaseKeys } from './keyguard.js';
import { isDeaf, onMain } from '../dom/link.js';
import { isDisabled } from '../dom/roles.js';
import { isControl, rowOf } from '../list/rows.js';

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
/** A press that a busy page has held up for longer may have been reported as failed. */
const latestPress = 3000;

/** @type {{event: string, target: Element | null, name: string, throughControls: boolean, until: number} | null} */
let expected = null;
let swallowing = false;
/** Whether a press has reached the expected element. */
let pressed = false;
/** The element whose release is still owed. @type {Element | null} */
let slipped = null;
/** The move that reached the expected element. @type {{target: Element, x: number, y: number} | null} */
let arrival = null;

/**
 * @param {'press' | 'grip' | 'move'} event a grip is a press whose release may be anywhere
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

function expectsPress() {
  return expected?.event === 'press' || expected?.event === 'grip';
}

export function awaitsPress() {
  return expectsPress() && !pressed;
}

/** A frame that appears under the pointer just before the press is in time to take it, and so is one that takes the focus. */
export function inheritGuard() {
  try {
    const outer = parent !== window && /** @type {any} */ (parent).dowser;
    if (outer?.awaitsPress?.()) refusePresses();
    if (outer?.guardsKeys?.()) refuseKeys();
  } catch {
    // The parent is of another origin. Such a frame takes long enough to load for Go to tell it.
  }
}

/** A press that a dialog has held up was reported as not made, so it must not come after the answer. */
export function refusePressesAfterDialogs() {
  onMain('answered', () => awaitsPress() && refusePresses());
}

export function disarmGuard() {
  releaseKeys();
  expected = slipped = arrival = null;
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
  if (reachOf(target, hit) >= (throughControls ? Reach.behind : Reach.direct)) return true;
  // The first click of two may have had the element drawn again.
  if (!pressed || target.isConnected) return false;
  return flatClosest(hit, (el) => el.localName === target.localName && el.textContent === name) !== null;
}

/**
 * Whether the pressed element has moved from under the pointer. One that the press has covered or closed has not.
 * @param {NonNullable<typeof expected>} guard
 * @param {MouseEvent} event
 */
function hasSlipped(guard, event) {
  if (!guard.target?.isConnected || isExpected(guard, landingOf(event))) return false;
  const boxes = partsOf(guard.target).flatMap(boxesOf);
  return boxes.length > 0 && !boxes.some((box) => isWithin(event, box));
}

/** @param {Event} event */
function onPress(event) {
  if (!event.isTrusted || !(event instanceof MouseEvent)) return;
  if (expected && event.timeStamp > expected.until) disarmGuard();
  if (event.type === 'pointerdown' && expected && expectsPress()) {
    const hit = landingOf(event);
    const late = performance.now() - event.timeStamp > latestPress;
    swallowing = late || !isExpected(expected, hit) || isDisabled(expected.target ?? document.documentElement);
    pressed = !swallowing;
    dowserNotify(swallowing ? `missed ${hit ? tagOf(hit) : 'the page'}` : 'reached');
  } else if (event.type === 'pointerup' && expected?.event === 'press' && pressed) {
    swallowing = hasSlipped(expected, event);
    slipped = swallowing ? expected.target : null;
    dowserNotify(swallowing ? 'slipped' : 'released');
  }
  if (slipped && !swallowing) event.stopImmediatePropagation();
  else if (swallowing || (event.type === 'click' && expected?.event === 'click')) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === 'click' && !acting.now) noteManual('click on', landingOf(event));
}

/** @param {Event} event */
function onMove(event) {
  if (!event.isTrusted || expected?.event !== 'move' || !(event instanceof MouseEvent)) return;
  if (!isExpected(expected, landingOf(event))) return;
  if (expected.target) arrival = { target: expected.target, x: event.clientX, y: event.clientY };
  expected = null;
  dowserNotify('reached');
}

/** Whether the hovered element may want to see the pointer move on it, and a move of a pixel would stay there. */
export function wantsNudge() {
  if (!arrival || !flatClosest(arrival.target, (el) => factsOf(el).handlers & Handles.move)) return false;
  return reachOf(arrival.target, deepHit(arrival.x + 2, arrival.y)) !== Reach.none;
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
  listenForKeys();
  addEventListener('keydown', onKey, true);
}
