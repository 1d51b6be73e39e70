// Maps points from a frame's own coordinates to those of the document around it.

import { deepHit, flatParent, idOf, nodeOf } from '../dom/dom.js';
import { styleOf } from '../dom/facts.js';
import { centreOf } from '../dom/geometry.js';
import { isMoving } from '../dom/motion.js';

/** How an element is scaled, turned and skewed, by its own transforms and its ancestors'. @param {Element} el */
function linearTransform(el) {
  let total = new DOMMatrix().scale(el.currentCSSZoom ?? 1);
  for (let outer = /** @type {Element | null} */ (el); outer; outer = flatParent(outer)) {
    const { rotate, scale, transform } = styleOf(outer);
    const own = new DOMMatrix();
    if (/^[-\d.e]+deg$/.test(rotate)) own.rotateSelf(Number.parseFloat(rotate));
    if (scale !== 'none') own.scaleSelf(...scale.split(' ').map(Number));
    total = own.multiply(new DOMMatrix(transform)).multiply(total);
  }
  return total;
}

/**
 * An affine transform keeps a box's centre at the centre of its bounds, so that anchors the mapping.
 * @param {number} id a frame element
 * @param {Point[]} points
 * @returns {Point[]}
 */
export function mapFromFrame(id, points) {
  const frame = nodeOf(id);
  if (!(frame instanceof HTMLElement)) return [];
  const { a, b, c, d } = linearTransform(frame);
  const centre = centreOf(frame.getBoundingClientRect());
  const style = styleOf(frame);
  const left = frame.clientLeft + Number.parseFloat(style.paddingLeft) - frame.offsetWidth / 2;
  const top = frame.clientTop + Number.parseFloat(style.paddingTop) - frame.offsetHeight / 2;
  return points.map(({ x, y }) => ({
    x: centre.x + a * (left + x) + c * (top + y),
    y: centre.y + b * (left + x) + d * (top + y),
  }));
}

/**
 * Maps points out of a frame, and keeps those at which a press would enter it.
 * @param {Element} frame
 * @param {Point[]} points
 * @returns {import('./aim.js').Opening}
 */
export function aimThroughFrame(frame, points) {
  if (!frame.checkVisibility({ visibilityProperty: true })) return { problem: 'hidden' };
  if (isMoving(frame)) return { problem: 'moving' };
  const mapped = mapFromFrame(idOf(frame), points);
  const hits = mapped.map(({ x, y }) => deepHit(x, y));
  const clear = mapped.filter((_, i) => hits[i] === frame);
  if (clear.length) return { points: clear };
  const cover = hits.find((hit) => hit && !hit.contains(frame));
  return cover ? { problem: 'covered', culprit: cover } : { problem: 'out of view' };
}
