// Keeps a drag's pointer away from the edges of scrolling panes, where pages scroll by themselves for as long as it stays.

import { panesOf } from '../dom/boxes.js';
import { centreOf } from '../dom/geometry.js';
import { distanceBetween, nearestInside, shifted, wayToMiddle } from '../input/geometry.js';
import { nextFrame } from '../settle/settle.js';

/** The share of a pane, at each edge, in which a page may do that. */
const edgeBand = 0.27;
/** A point this far inside a pane's edge is in every page's band. */
const edgeDepth = 6;

/** How far an element's panes are scrolled, in all. @param {Element} el @returns {Point} */
export function scrollOf(el) {
  return panesOf(el).reduce((sum, pane) => ({ x: sum.x + pane.scrollLeft, y: sum.y + pane.scrollTop }), { x: 0, y: 0 });
}

/** Where an element would be with its panes scrolled back. @param {Element} el */
export function unscrolledPlace(el) {
  return shifted(el.getBoundingClientRect(), scrollOf(el));
}

/**
 * Scrolls points to the middle of each of an element's panes whose edge they are near or past.
 * @param {Element} el
 * @param {Point[]} from
 * @param {boolean} wholeBand whether all of the band counts as near
 * @returns {{point: Point, edge: Point | null}} where the first point is now, and where it came into an inner pane
 */
export function clearOfEdges(el, from, wholeBand) {
  const margin = (/** @type {number} */ size) => Math.max(wholeBand ? size * edgeBand : 0, edgeDepth);
  let points = from;
  /** @type {Point | null} */
  let edge = null;
  for (const pane of panesOf(el)) {
    const inner = pane !== document.scrollingElement;
    const { left, top } = inner ? pane.getBoundingClientRect() : { left: 0, top: 0 };
    const { clientWidth: width, clientHeight: height, scrollLeft, scrollTop } = pane;
    const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
    const within = nearestInside({ left, top, right: left + width, bottom: top + height }, points[0], edgeDepth);
    const cameIn = inner && distanceBetween(within, points[0]) > 0;
    const [x, y] = [wayToMiddle(xs, left, width, margin(width)), wayToMiddle(ys, top, height, margin(height))];
    pane.scrollBy({ left: x, top: y, behavior: 'instant' });
    const moved = { x: scrollLeft - pane.scrollLeft, y: scrollTop - pane.scrollTop };
    points = points.map((point) => shifted(point, moved));
    edge = edge ? shifted(edge, moved) : cameIn ? within : null;
  }
  return { point: points[0], edge };
}

/**
 * Scrolls both ends of a drag away from the edges before it starts: not every page follows a scroll in mid-drag.
 * @param {Element} source
 * @param {Element | null} destination null if it is in another document
 * @returns {Promise<Point>} the way from the one to the other
 */
export async function clearEndsOfEdges(source, destination) {
  const from = centreOf(source.getBoundingClientRect());
  const to = destination?.checkVisibility() ? centreOf(destination.getBoundingClientRect()) : from;
  const way = shifted(to, from, -1);
  const [pane] = panesOf(source);
  if (!pane) return way;
  const bothFit = Math.max(Math.abs(way.x) / pane.clientWidth, Math.abs(way.y) / pane.clientHeight) < 1 - edgeBand / 2;
  const { point } = clearOfEdges(source, bothFit ? [from, to] : [from], true);
  // React Aria scrolls back, at the press, to the last position that it has heard of.
  if (distanceBetween(point, from) > 0) await nextFrame();
  return way;
}
