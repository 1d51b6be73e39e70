// Scrolls an element to where it can be pressed.

import { boxesOf } from '../dom/boxes.js';
import { flatClosest, flatParent } from '../dom/dom.js';
import { findPoints, partsOf } from '../dom/hit.js';
import { imageOf } from '../dom/visible.js';

/** @type {ScrollLogicalPosition[]} */
const alignments = ['center', 'nearest', 'start', 'end'];
/** Each scroll position gets only a coarse search: the centre, then three points by three. */
const coarse = { grids: [1, 3] };
/** An input that is no wider is hidden, and may be parked far from the label that stands in for it. */
const widestHiddenInput = 2;

/** @param {Element} el @param {ScrollLogicalPosition} block */
function scrollInto(el, block) {
  const isDrawn = (/** @type {Element} */ part) =>
    boxesOf(part).some((box) => box.right - box.left > widestHiddenInput);
  const drawn = (el.localName === 'area' ? imageOf(el) : null) ?? partsOf(el).find(isDrawn) ?? el;
  const boxed = flatClosest(drawn, (outer) => outer.getClientRects().length > 0) ?? drawn;
  boxed.scrollIntoView({ block, inline: block === 'center' ? 'nearest' : block, behavior: 'instant' });
}

/**
 * Scrolls until an element can be reached. If it was covered and stays so, the scroll is undone.
 * @param {Element} el
 * @param {boolean} minimal whether to scroll as little as will do, so that a hover menu stays open
 */
export function reveal(el, minimal = false) {
  const covered = findPoints(el, coarse).cover !== null;
  const before = [];
  for (let pane = flatParent(el); pane; pane = flatParent(pane))
    before.push({ pane, left: pane.scrollLeft, top: pane.scrollTop });
  for (const alignment of minimal ? alignments.toSpliced(0, 0, 'nearest') : alignments) {
    scrollInto(el, alignment);
    if (findPoints(el, coarse).points.length) return;
  }
  if (covered) for (const { pane, left, top } of before) pane.scrollTo({ left, top, behavior: 'instant' });
  else scrollInto(el, 'center');
}

/** Scrolls an element, and the frames around it, to the n-th alignment, and returns whether it moved. @param {Element} el @param {number} n */
export function align(el, n) {
  const before = el.getBoundingClientRect();
  scrollInto(el, alignments[n % alignments.length]);
  const after = el.getBoundingClientRect();
  return after.x !== before.x || after.y !== before.y;
}
