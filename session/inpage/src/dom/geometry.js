// Points and boxes, in CSS pixels. Nothing here needs a document.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{left: number, top: number, right: number, bottom: number}} Box
 */

/** @param {Box} a @param {Box} b @returns {Box} */
export function overlap(a, b) {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** @param {Box} box */
export function hasRoom(box) {
  return box.right - box.left >= 0.5 && box.bottom - box.top >= 0.5;
}

/** @param {Box} box @returns {Point} */
export function centreOf(box) {
  return { x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 };
}

/** @param {Point} point @param {Box} box */
export function isWithin({ x, y }, box) {
  return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
}

/**
 * Points spread over a box, the middle ones first.
 * @param {Box} box
 * @param {number} grid
 * @returns {Point[]}
 */
export function samplesOf(box, grid) {
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  /** @param {number} length */
  const steps = (length) => {
    const count = Math.min(grid, Math.max(1, Math.floor(length / 2)));
    const inner = Array.from({ length: count }, (_, i) => (i + 0.5) / count);
    return grid > 3 && length > 8 ? [...inner, 2 / length, 1 - 2 / length] : inner;
  };
  const ys = steps(height);
  return steps(width)
    .flatMap((x) => ys.map((y) => ({ x, y })))
    .sort((a, b) => Math.hypot(a.x - 0.5, a.y - 0.5) - Math.hypot(b.x - 0.5, b.y - 0.5))
    .map(({ x, y }) => ({ x: box.left + x * width, y: box.top + y * height }));
}
