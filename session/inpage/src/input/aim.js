// One attempt to find where an element can be pressed. Go does the retrying: see aim.go.

import { boxesOf, visiblePart } from '../dom/boxes.js';
import { deepHit, flatClosest, flatContains, selectEverywhere } from '../dom/dom.js';
import { isInFlow, styleOf } from '../dom/facts.js';
import { centreOf, hasRoom } from '../dom/geometry.js';
import { findPoints, partsOf, reachOf } from '../dom/hit.js';
import { isControl, markupOf } from '../dom/markup.js';
import { isMoving } from '../dom/motion.js';
import { topModal } from '../dom/visible.js';
import { gapBetween } from './geometry.js';

/**
 * @typedef {'press' | 'grip' | 'move'} Purpose a grip is a drag's press, whose release may be anywhere
 * @typedef {'hidden' | 'moving' | 'covered' | 'inert' | 'no size' | 'no pointer events' | 'clipped' | 'out of view'} Problem
 * @typedef {{points?: Point[], problem?: Problem, culprit?: Element | null, pseudo?: string, byPointer?: boolean}} Opening
 */

/** A menu or a tooltip opens within this many pixels of what is hovered. */
const widestMenuGap = 40;

/** The element that makes another inert, if one does. @param {Element} el */
function inertCause(el) {
  const modal = topModal();
  return modal && !flatContains(modal, el) ? modal : flatClosest(el, (outer) => markupOf(outer).inert);
}

/** Whether what covers an element is a menu or a tooltip beside what is hovered. @param {Element} cover @param {Element} el */
function isByPointer(cover, el) {
  const hovered = selectEverywhere(':hover').at(-1);
  if (!hovered || flatContains(hovered, el) || flatContains(el, hovered)) return false;
  const layer = flatClosest(cover, (outer) => !isInFlow(outer)) ?? cover;
  const box = layer.getBoundingClientRect();
  return gapBetween(hovered.getBoundingClientRect(), box) < widestMenuGap && box.height < innerHeight;
}

/** Whether a pseudo-element is a layer over its element's content. @param {Element} el @param {string} pseudo */
function drawsLayer(el, pseudo) {
  const { content, position, pointerEvents } = getComputedStyle(el, pseudo);
  return content !== 'none' && /absolute|fixed/.test(position) && pointerEvents !== 'none';
}

/** A corner of the window, or the middle of a side, where the pointer is on no control. @returns {Point} */
export function restingPoint() {
  const [right, bottom] = [document.documentElement.clientWidth - 2, document.documentElement.clientHeight - 2];
  const hovered = selectEverywhere(':hover').at(-1);
  const points = [right, 1].flatMap((x) => [bottom, bottom / 2, 1].map((y) => ({ x, y })));
  return points.find(({ x, y }) => !flatClosest(deepHit(x, y), (el) => el === hovered || isControl(el))) ?? points[0];
}

/** React Aria takes a press on the very centre for a screen reader's, and starts no drag. @param {Element} el @param {Point} point */
function offCentre(el, point) {
  const beside = { x: point.x + 1, y: point.y + 1 };
  return reachOf(el, deepHit(beside.x, beside.y)) >= reachOf(el, deepHit(point.x, point.y)) ? beside : point;
}

/** The centre of what shows of an element, and what else a press there would hit. @param {Element} el @returns {Opening} */
function forcedOpening(el) {
  const box = partsOf(el)
    .flatMap((part) => boxesOf(part).map((whole) => visiblePart(part, whole)))
    .find(hasRoom);
  const point = box && centreOf(box);
  const hit = point && deepHit(point.x, point.y);
  if (!hit) return { problem: 'out of view' };
  return { points: [point], culprit: flatContains(el, hit) ? null : (flatClosest(hit, isControl) ?? hit) };
}

/**
 * Where an element can be reached without scrolling, or why it cannot.
 * @param {Element} el
 * @param {{purpose?: Purpose | '', count?: number, throughControls?: boolean, force?: boolean}} request
 * @returns {Opening}
 */
export function findOpening(el, { purpose, count, throughControls, force }) {
  if (isMoving(el)) return { problem: 'moving' };
  if (force) return forcedOpening(el);
  const grip = purpose === 'grip';
  const { points, cover } = findPoints(el, { count, throughControls, grip, behind: grip || purpose === 'move' });
  if (points.length) return { points: grip ? points.map((point) => offCentre(el, point)) : points };
  const inert = inertCause(el);
  if (inert) return { problem: inert.localName === 'dialog' ? 'covered' : 'inert', culprit: inert };
  if (!partsOf(el).some((part) => boxesOf(part).length)) return { problem: 'no size' };
  if (!cover) return { problem: 'out of view' };
  if (!flatContains(cover, el)) return { problem: 'covered', culprit: cover, byPointer: isByPointer(cover, el) };
  if (styleOf(el).pointerEvents === 'none') return { problem: 'no pointer events' };
  const pseudo = ['::after', '::before'].find((name) => drawsLayer(cover, name));
  return { problem: pseudo ? 'covered' : 'clipped', culprit: cover, pseudo };
}
