// Makes sure that a press reaches the element that it was aimed at, or nothing.
//
// The page can change between aiming and pressing, and the pointer's own move
// can shift it. So each document is told what it may expect, and checks the
// real event before any handler of the page's sees it. A press on anything else
// is swallowed whole, and Go aims again. If the element moves away between the
// press and the release, the release is swallowed, and the page does not see the
// next attempt's press, since it has had one already.

import { boxesOf } from '../dom/boxes.js';
import { deepHit, flatClosest, tagOf } from '../dom/dom.js';
import { factsOf } from '../dom/facts.js';
import { isWithin } from '../dom/geometry.js';
import { Handles } from '../dom/handles.js';
import { partsOf, Reach, reachOf } from '../dom/hit.js';
import { onMain, runsNoScripts } from '../dom/link.js';
import { isControl, isDisabled } from '../dom/markup.js';
import { wordSet } from '../dom/strings.js';
import { rowOf } from '../list/describe.js';
import { acting } from '../settle/settle.js';
import { listenForKeys, refuseKeys, releaseKeys } from './keyguard.js';

const pressEvents = wordSet('pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu');
/** A guard that Go never turned off must not block a person at a headed window. */
const guardLifetime = 10_000;
/** A press that a busy page has held up for longer may have been reported as failed. */
const latestPress = 3000;
/** How much of an element's name a note of manual input quotes. */
const longestNotedName = 60;

/** @type {{event: string, target: Element | null, text: string, throughControls: boolean, deadline: number} | null} */
let expected = null;
let swallowing = false;
/** Whether a press has reached the expected element. */
let pressed = false;
/** The element that has had a press, and moved away before the release. @type {Element | null} */
let slipped = null;

/**
 * @param {import('./aim.js').Purpose | 'click'} event
 * @param {Element | null} [target] null when no press is meant for this document
 * @param {boolean} [throughControls]
 */
export function armGuard(event, target = null, throughControls = false) {
  listenForPresses(); // document.open() removes listeners
  const deadline = performance.now() + guardLifetime;
  expected = { event, target, text: target?.textContent ?? '', throughControls, deadline };
  swallowing = pressed = false;
  if (target && runsNoScripts()) dowserNotify('reached');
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

/**
 * Copies the parent's guards to a new frame, before Go can reach it: a frame that a hover puts under the pointer
 * would take the press, and one that takes the focus would take the keys.
 */
export function inheritGuard() {
  try {
    /** @type {typeof import('../api.js') | undefined} */
    const outer = parent === window ? undefined : /** @type {any} */ (parent).dowser;
    if (outer?.awaitsPress()) refusePresses();
    if (outer?.guardsKeys()) refuseKeys();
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
  expected = slipped = null;
  swallowing = false;
}

/** Has the click that would follow a release swallowed, as when a drag is given up. */
export function swallowClick() {
  const pressWasSwallowed = swallowing;
  armGuard('click');
  swallowing = pressWasSwallowed; // its release must not reach the page either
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
function isExpected({ target, text, throughControls }, hit) {
  if (!target) return false;
  if (reachOf(target, hit) >= (throughControls ? Reach.behind : Reach.direct)) return true;
  // The first click of two may have had the element drawn again.
  if (!pressed || target.isConnected) return false;
  return flatClosest(hit, (el) => el.localName === target.localName && el.textContent === text) !== null;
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
  if (expected && event.timeStamp > expected.deadline) disarmGuard();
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
  const { target } = expected;
  if (!target || !isExpected(expected, landingOf(event))) return;
  expected = null;
  const listens = flatClosest(target, (el) => factsOf(el).handlers & Handles.move);
  // Go will move one pixel more. Looking two ahead leaves a margin.
  const staysOn = listens && reachOf(target, deepHit(event.clientX + 2, event.clientY)) !== Reach.none;
  dowserNotify(staysOn ? 'reached listening' : 'reached');
}

/** Tells Go where a person's own input went, and never what was typed. @param {string} what @param {Element | null} el */
function noteManual(what, el) {
  const row = el && rowOf(flatClosest(el, isControl) ?? el);
  if (row) dowserNotify(`manual ${what} ${row.role}${row.name && ` "${row.name.slice(0, longestNotedName)}"`}`);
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
