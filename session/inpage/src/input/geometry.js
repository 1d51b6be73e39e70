// Arithmetic on points and boxes, for aiming and dragging. It needs no DOM.

/** @param {Point} a @param {Point} b */
export function distanceBetween(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** @param {Point} point @param {Point} way @param {number} times @returns {Point} */
export function shifted(point, way, times = 1) {
  return { x: point.x + way.x * times, y: point.y + way.y * times };
}

/** The widest gap between two boxes along either axis; negative if they overlap. @param {Box} a @param {Box} b */
export function gapBetween(a, b) {
  return Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom);
}

/** The nearest point that is at least `inset` inside a box. @param {Box} box @param {Point} point @param {number} inset */
export function nearestInside({ left, top, right, bottom }, { x, y }, inset) {
  return {
    x: Math.min(Math.max(x, left + inset), right - inset),
    y: Math.min(Math.max(y, top + inset), bottom - inset),
  };
}

/**
 * How far to scroll to centre some places on an axis, or 0 if none is within `margin` of an end.
 * @param {number[]} places @param {number} start @param {number} size @param {number} margin
 */
export function wayToMiddle(places, start, size, margin) {
  const ways = places.map((at) => at - start - size / 2);
  return ways.some((way) => Math.abs(way) > size / 2 - margin) ? (Math.min(...ways) + Math.max(...ways)) / 2 : 0;
}
