// Points and boxes, in CSS pixels. Nothing here needs a document.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{left: number, top: number, right: number, bottom: number}} Box
 */

/** A box that is thinner than this cannot be hit. */
const leastSide = 0.5;
/** Samples are at least this far apart. A fine grid also has some this far from each edge, if the box has room. */
const sampleGap = 2;
const coarseGrid = 3;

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
  return box.right - box.left >= leastSide && box.bottom - box.top >= leastSide;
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
  const fractions = (length) => {
    const count = Math.min(grid, Math.max(1, Math.floor(length / sampleGap)));
    const inner = Array.from({ length: count }, (_, i) => (i + 0.5) / count);
    return grid > coarseGrid && length > 4 * sampleGap ? [...inner, sampleGap / length, 1 - sampleGap / length] : inner;
  };
  const ys = fractions(height);
  return fractions(width)
    .flatMap((x) => ys.map((y) => ({ x, y })))
    .sort((a, b) => Math.hypot(a.x - 0.5, a.y - 0.5) - Math.hypot(b.x - 0.5, b.y - 0.5))
    .map(({ x, y }) => ({ x: box.left + x * width, y: box.top + y * height }));
}
