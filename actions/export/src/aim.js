// Says whether a press would reach an element, and has what all routines share.
//
// A routine runs in the page and fails by throwing. It yields what only the framework can do: an element to click,
// a key to press, points to move the pointer through, "mouseDown", "mouseUp", or "check" once it has done its
// work, after which the page may leave.

import { boxesOf, viewportBox } from '../../../session/inpage/src/dom/boxes.js';
import { deepHit, flatContains, tagOf } from '../../../session/inpage/src/dom/dom.js';
import { centreOf, overlap } from '../../../session/inpage/src/dom/geometry.js';
import { reachOf } from '../../../session/inpage/src/dom/hit.js';
import { isDisabled } from '../../../session/inpage/src/dom/markup.js';
import { adoptRoot, pageVersion } from '../../../session/inpage/src/dom/watch.js';
import { align } from '../../../session/inpage/src/input/scroll.js';

/** @typedef {AsyncGenerator<Element | string | number[][], void>} Routine */

/** How long a routine waits for something that it needs, and for the result of what it has done. */
export const timeout = 10_000;
export const resultTimeout = 1000;
export const pollInterval = 30;

/** @param {number} ms */
export function pause(ms) {
  return new Promise((wake) => setTimeout(wake, ms));
}

/** Returns the first answer that is truthy, or the last. @template T @param {() => T} ask @param {number} ms */
export async function poll(ask, ms) {
  for (const deadline = Date.now() + ms; !ask() && Date.now() < deadline;) await pause(pollInterval);
  return ask();
}

/** Does what a scan does for dowser: it finds the shadow roots. @param {Document | ShadowRoot} tree */
export function readPage(tree = document) {
  for (const { shadowRoot } of tree.querySelectorAll('*')) {
    if (!shadowRoot) continue;
    adoptRoot(shadowRoot);
    readPage(shadowRoot);
  }
  pageVersion();
}

/**
 * Says what a press on an element's middle, where the frameworks press, would hit instead, or returns "".
 * @param {Element} el
 * @param {Element} surface a hit anywhere in this will do
 */
export function coverOf(el, surface = el) {
  const cover = () => {
    const { x, y } = centreOf(overlap(boxesOf(el)[0] ?? el.getBoundingClientRect(), viewportBox()));
    const hit = deepHit(x, y);
    if (!hit) return 'is out of reach';
    // dowser presses the listed row around a label, such as a node in Node-RED. A test has only the label.
    const card = getComputedStyle(el).pointerEvents === 'none' && hit.parentElement;
    const onCard = card && flatContains(card, el) && !flatContains(card, document.body);
    return reachOf(el, hit) || onCard || flatContains(surface, hit) ? '' : `is covered by ${tagOf(hit)}`;
  };
  // A scroll closes the menu that the pointer holds open, so it comes second.
  if (cover()) align(el, 0);
  return cover();
}

/** Says why a person could not use an element, or returns "". @param {Element} el @param {Element} surface */
export function obstacleTo(el, surface = el) {
  return isDisabled(el) ? 'is disabled' : coverOf(el, surface);
}

/** Whether a press rightly goes to the card that an element is drawn on, which a framework takes for a cover. @param {Element} el */
export function passesThrough(el) {
  return getComputedStyle(el).pointerEvents === 'none' && !obstacleTo(el);
}
