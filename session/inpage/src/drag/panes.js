// Keeps a drag's pointer away from the edges of scrolling panes, where pages scroll by themselves for as long as it stays.

import { nodeOf } from '../dom/dom.js';
import { panesOf, centreOf } from '../dom/hit.js';
import { nextFrame } from '../settle/settle.js';

/** @typedef {import('../dom/hit.js').Point} Point */

/** The share of a pane, at each edge, in which a page may do that. */
const edgeBand = 0.27;
/** A point this far inside a pane's edge is in every page's band. */
const edgeDepth = 6;

/** How far an element's panes are scrolled, in all. @param {Element} el @returns {Point} */
export function scrollOf(el) {
  return panesOf(el).reduce((sum, pane) => ({ x: sum.x + pane.scrollLeft, y: sum.y + pane.scrollTop }), { x: 0, y: 0 });
}

/**
 * How far to scroll along one axis to have some places in the middle, if any of them is in a band at the edge.
 * @param {number[]} places
 * @param {number} start
 * @param {number} size
 * @param {number} band
 */
function wayToMiddle(places, start, size, band) {
  const ways = places.map((at) => at - start - size / 2);
  return ways.some((way) => Math.abs(way) > size / 2 - Math.max(size * band, edgeDepth))
    ? (Math.min(...ways) + Math.max(...ways)) / 2
    : 0;
}

/**
 * Scrolls points to the middle of each of an element's panes whose edge they are near or past.
 * @param {Element} el
 * @param {Point[]} from
 * @param {boolean} wary whether the whole band counts as near
 * @returns {{point: Point, edge: Point | null}} where the first point is now, and where it came into an inner pane
 */
export function clearOfEdges(el, from, wary) {
  const band = wary ? edgeBand : 0;
  let points = from;
  /** @type {Point | null} */
  let edge = null;
  for (const pane of panesOf(el)) {
    const inner = pane !== document.scrollingElement;
    const { left, top } = inner ? pane.getBoundingClientRect() : { left: 0, top: 0 };
    const { clientWidth: width, clientHeight: height, scrollLeft, scrollTop } = pane;
    const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
    const within = {
      x: Math.min(Math.max(xs[0], left + edgeDepth), left + width - edgeDepth),
      y: Math.min(Math.max(ys[0], top + edgeDepth), top + height - edgeDepth),
    };
    const cameIn = inner && (within.x !== xs[0] || within.y !== ys[0]);
    pane.scrollBy({
      left: wayToMiddle(xs, left, width, band),
      top: wayToMiddle(ys, top, height, band),
      behavior: 'instant',
    });
    const moved = (/** @type {Point} */ { x, y }) => ({
      x: x + scrollLeft - pane.scrollLeft,
      y: y + scrollTop - pane.scrollTop,
    });
    points = points.map(moved);
    edge = edge ? moved(edge) : cameIn ? within : null;
  }
  return { point: points[0], edge };
}

/**
 * Scrolls both ends of a drag away from the edges before it starts: not every page follows a scroll in mid-drag.
 * @param {number} sourceId
 * @param {number} targetId 0 if the target is in another document
 * @returns {Promise<Point>} the way from the one to the other
 */
export async function clearEndsOfEdges(sourceId, targetId) {
  const ends = [nodeOf(sourceId), nodeOf(targetId)].filter((el) => el !== null);
  const [from, to = from] = ends.map((el) => centreOf(el.getBoundingClientRect()));
  const way = from && ends[1]?.checkVisibility() ? { x: to.x - from.x, y: to.y - from.y } : { x: 0, y: 0 };
  const pane = from && panesOf(ends[0])[0];
  if (!pane) return way;
  const bothFit = Math.max(Math.abs(way.x) / pane.clientWidth, Math.abs(way.y) / pane.clientHeight) < 1 - edgeBand / 2;
  const { point } = clearOfEdges(ends[0], bothFit ? [from, { x: from.x + way.x, y: from.y + way.y }] : [from], true);
  // React Aria scrolls back, at the press, to the last position that it has heard of.
  if (point.x !== from.x || point.y !== from.y) await nextFrame();
  return way;
}
