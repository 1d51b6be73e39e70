// One attempt to find where an element can be pressed, and the scrolling that
// may make the next attempt work. Go owns the retrying: see aim.go.

import { deepHit, flatClosest, flatContains, flatParent, nodeOf, selectEverywhere, tagOf } from '../dom/dom.js';
import { markupOf, styleOf } from '../dom/facts.js';
import { State } from '../generated.js';
import { armGuard } from './guard.js';
import { boxesOf, centreOf, findPoints, hasRoom, partsOf, reachOf, visiblePart } from '../dom/hit.js';
import { isMoving } from '../dom/motion.js';
import { panesOf } from '../dom/hit.js';
import { imageOf, isControl, rowOf } from '../list/rows.js';
import { digestKeys, nextFrame } from '../settle/settle.js';
import { hoverTriggerOf } from '../dom/sheets.js';
import { contextsOf } from '../list/twins.js';
import { topModal } from '../list/walk.js';
import { pageVersion } from '../dom/watch.js';

/**
 * @typedef {import('../dom/hit.js').Point} Point
 * @typedef {object} AimRequest
 * @property {number} node
 * @property {number} kind
 * @property {number} reach
 * @property {boolean} hasContext
 * @property {number} count how many points to offer
 * @property {'press' | 'grip' | 'move' | ''} guard which event to check, when it comes
 * @property {boolean} throughControls
 * @property {boolean} force
 */

/** @type {ScrollLogicalPosition[]} */
const alignments = ['center', 'nearest', 'start', 'end'];

/** What stands for an element in a message. @param {Element} el */
export function culpritOf(el) {
  return { tag: tagOf(el), row: rowOf(el).encode() };
}

/** The element that makes another inert, if one does. @param {Element} el */
function inertCause(el) {
  const modal = topModal();
  return modal && !flatContains(modal, el) ? modal : flatClosest(el, (outer) => markupOf(outer).inert);
}

/**
 * Whether a cover is a menu or a tip beside what is hovered.
 * @param {Element} cover
 * @param {Element} el what it covers
 */
function isByPointer(cover, el) {
  const near = 40;
  const hovered = selectEverywhere(':hover').at(-1);
  if (!hovered || flatContains(hovered, el) || flatContains(el, hovered)) return false;
  const layer = flatClosest(cover, (outer) => /absolute|fixed/.test(styleOf(outer).position)) ?? cover;
  const [a, b] = [hovered.getBoundingClientRect(), layer.getBoundingClientRect()];
  const gap = Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom);
  return gap < near && b.height < innerHeight;
}

/** Whether a pseudo-element is a layer over its element's content. @param {Element} el @param {string} pseudo */
function drawsLayer(el, pseudo) {
  const { content, position, pointerEvents } = getComputedStyle(el, pseudo);
  return content !== 'none' && /absolute|fixed/.test(position) && pointerEvents !== 'none';
}

/** A corner of the window, or the middle of a side, that is as bare as any. @returns {Point} */
export function restingPoint() {
  const [right, bottom] = [document.documentElement.clientWidth - 2, document.documentElement.clientHeight - 2];
  const hovered = selectEverywhere(':hover').at(-1);
  const points = [right, 1].flatMap((x) => [bottom, bottom / 2, 1].map((y) => ({ x, y })));
  const isBare = (/** @type {Point} */ { x, y }) =>
    !flatClosest(deepHit(x, y), (el) => el === hovered || isControl(el));
  return points.find(isBare) ?? points[0];
}

/**
 * A press on the very centre is how a screen reader's looks, and a page may then not start a drag.
 * @param {Element} el
 * @param {Point} point
 */
function offCentre(el, point) {
  const beside = { x: point.x + 1, y: point.y + 1 };
  return reachOf(el, deepHit(beside.x, beside.y)) >= reachOf(el, deepHit(point.x, point.y)) ? beside : point;
}

/**
 * @param {Element} el
 * @param {AimRequest} request
 */
function findOpening(el, request) {
  if (isMoving(el)) return { problem: 'moving' };
  if (request.force) {
    const box = partsOf(el)
      .flatMap((part) => boxesOf(part).map((whole) => visiblePart(part, whole)))
      .find(hasRoom);
    const point = box && centreOf(box);
    const hit = point && deepHit(point.x, point.y);
    if (!hit) return { problem: 'out of view' };
    return {
      points: [point],
      culprit: flatContains(el, hit) ? undefined : culpritOf(flatClosest(hit, isControl) ?? hit),
    };
  }
  const { points, cover } = findPoints(el, {
    ...request,
    grip: request.guard === 'grip',
    behind: /grip|move/.test(request.guard),
  });
  if (points.length) return { points: request.guard === 'grip' ? points.map((point) => offCentre(el, point)) : points };
  const inert = inertCause(el);
  if (inert) return { problem: inert.localName === 'dialog' ? 'covered' : 'inert', culprit: culpritOf(inert) };
  if (!partsOf(el).some((part) => boxesOf(part).length)) return { problem: 'no size' };
  if (!cover) return { problem: 'out of view' };
  if (!flatContains(cover, el))
    return { problem: 'covered', culprit: culpritOf(cover), byPointer: isByPointer(cover, el) };
  if (styleOf(el).pointerEvents === 'none') return { problem: 'no pointer events' };
  const veil = ['::after', '::before'].find((pseudo) => drawsLayer(cover, pseudo));
  if (veil) return { problem: 'covered', culprit: { ...culpritOf(cover), tag: tagOf(cover) + veil } };
  return { problem: 'clipped', culprit: culpritOf(cover) };
}

/**
 * Says what an element is now, and where it can be reached or why it cannot.
 * @param {AimRequest} request
 */
export function aim(request) {
  const el = nodeOf(request.node);
  if (!el) return { problem: 'gone' };
  pageVersion();
  const row = rowOf(el, request.kind);
  const now = { row: row.encode(), contexts: request.hasContext ? contextsOf(row, request.reach) : null };
  if (row.states & State.hidden) {
    const trigger = hoverTriggerOf(el);
    return { ...now, problem: 'hidden', culprit: trigger && culpritOf(trigger) };
  }
  const opening = findOpening(el, request);
  if (opening.points && request.guard) armGuard(request.guard, el, request.throughControls);
  return { ...now, ...opening };
}

/** Returns a function that puts back the scroll positions around an element. @param {Element} el */
function scrollRestorer(el) {
  /** @type {[Element, number, number][]} */
  const positions = [];
  for (let outer = flatParent(el); outer; outer = flatParent(outer))
    positions.push([outer, outer.scrollLeft, outer.scrollTop]);
  return () => {
    for (const [outer, left, top] of positions) outer.scrollTo({ left, top, behavior: 'instant' });
  };
}

/**
 * @param {Element} el
 * @param {ScrollLogicalPosition} alignment
 */
export function scrollInto(el, alignment) {
  const image = el.localName === 'area' ? imageOf(el) : null;
  // A hidden input may be parked far from the label that stands in for it.
  const drawn = image ?? partsOf(el).find((part) => boxesOf(part).some((box) => box.right - box.left > 2)) ?? el;
  const boxed = flatClosest(drawn, (outer) => outer.getClientRects().length > 0) ?? drawn;
  boxed.scrollIntoView({
    block: alignment,
    inline: alignment === 'center' ? 'nearest' : alignment,
    behavior: 'instant',
  });
}

/** @param {Element} el */
function isInTheClear(el) {
  return findPoints(el, { grids: [1, 3] }).points.length > 0;
}

/** Scrolls an element across each pane that it is in, looking for a gap between sticky bars. @param {Element} el */
function sweep(el) {
  const stops = 16;
  for (const pane of panesOf(el)) {
    const axes = [pane.scrollHeight > pane.clientHeight && 'top', pane.scrollWidth > pane.clientWidth && 'left'];
    for (const axis of axes.filter(Boolean)) {
      const stride = (axis === 'top' ? pane.clientHeight : pane.clientWidth) / stops;
      for (let stop = -stops; stop < stops; stop++) {
        scrollInto(el, 'center');
        pane.scrollBy({ [String(axis)]: stop * stride, behavior: 'instant' });
        if (isInTheClear(el)) return true;
      }
    }
  }
  return false;
}

/**
 * Scrolls until an element can be reached, and lets the page react. A scroll that does not help is undone.
 * @param {number} id
 * @param {boolean} gently whether to scroll as little as will do, for the sake of a hover menu
 */
export async function reveal(id, gently) {
  const el = nodeOf(id);
  if (!el) return;
  const covered = findPoints(el, { grids: [1, 3] }).cover !== null;
  const restore = scrollRestorer(el);
  const order = gently ? ['nearest', ...alignments] : alignments;
  const helped = /** @type {ScrollLogicalPosition[]} */ (order).some((alignment) => {
    scrollInto(el, alignment);
    return isInTheClear(el);
  });
  if (!helped && !sweep(el)) {
    if (covered) restore();
    else scrollInto(el, 'center');
  }
  await nextFrame();
  await digestKeys(true); // a long list draws the rows that have come into view a moment later
}

/**
 * Scrolls an element, and the frames around it, to the n-th alignment. It returns whether the element moved.
 * @param {number} id
 * @param {number} n
 */
export async function align(id, n) {
  const el = nodeOf(id);
  if (!el) return false;
  const before = el.getBoundingClientRect();
  scrollInto(el, alignments[n % alignments.length]);
  const after = el.getBoundingClientRect();
  await nextFrame();
  return after.x !== before.x || after.y !== before.y;
}

/**
 * A point inside the popup that an element is in, as near to the element as can be seen. With the
 * pointer there, the popup stays hovered while it is scrolled.
 * @param {number} id
 * @returns {Point[]}
 */
export function steppingStones(id) {
  const el = nodeOf(id);
  const trigger = el && hoverTriggerOf(el);
  const popup =
    el &&
    flatClosest(flatParent(el), (outer) => styleOf(outer).position === 'absolute' || flatParent(outer) === trigger);
  if (!el || !popup || popup === document.documentElement) return [];
  const part = visiblePart(popup, popup.getBoundingClientRect());
  if (!hasRoom(part)) return [];
  const { x, y } = centreOf(el.getBoundingClientRect());
  const point = {
    x: Math.min(Math.max(x, part.left + 4), part.right - 4),
    y: Math.min(Math.max(y, part.top + 4), part.bottom - 4),
  };
  return flatContains(popup, deepHit(point.x, point.y)) ? [point] : [];
}
