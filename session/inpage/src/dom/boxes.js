// Where an element is drawn, and what scrolls it.

import { flatChildren, flatParent, selectEverywhere } from './dom.js';
import { styleOf } from './facts.js';
import { hasRoom, overlap } from './geometry.js';
import { sheetFacts } from './sheets.js';
import { imageOf, isShown } from './visible.js';

/** How many of an element's lines, or of its children, are measured. */
const mostBoxes = 12;
/** An image map's circle has x, y and a radius. */
const circleCoords = 3;

/** @returns {Box} */
export function viewportBox() {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

/** The shorter side of an element's box. @param {Element} el */
export function thicknessOf(el) {
  const { width, height } = el.getBoundingClientRect();
  return Math.min(width, height);
}

/**
 * The part of a box that is inside the viewport and the ancestors that clip an element.
 * @param {Element} el
 * @param {Box} box
 */
export function visiblePart(el, box) {
  let part = overlap(box, viewportBox());
  let position = styleOf(el).position;
  for (let outer = flatParent(el); outer && position !== 'fixed'; outer = flatParent(outer)) {
    const style = styleOf(outer);
    if (position === 'absolute' && style.position === 'static' && style.transform === 'none') continue;
    position = style.position;
    const clips = style.overflow !== 'visible' && style.display !== 'inline' && style.display !== 'contents';
    if (clips && outer !== document.body && outer !== document.documentElement) {
      part = overlap(part, outer.getBoundingClientRect());
    }
  }
  return part;
}

/** The bounds of an image map's area. @param {Element} area @returns {Box[]} */
function areaBoxes(area) {
  const image = imageOf(area)?.getBoundingClientRect();
  if (!image) return [];
  const numbers = (area.getAttribute('coords')?.match(/-?[\d.]+/g) ?? []).map(Number);
  if (numbers.length < circleCoords) return [image];
  const radius = numbers.length === circleCoords ? (numbers.pop() ?? 0) : 0;
  const xs = numbers.filter((_, i) => i % 2 === 0).map((x) => image.left + x);
  const ys = numbers.filter((_, i) => i % 2 === 1).map((y) => image.top + y);
  const [left, right] = [Math.min(...xs) - radius, Math.max(...xs) + radius];
  return [{ left, right, top: Math.min(...ys) - radius, bottom: Math.max(...ys) + radius }];
}

/**
 * The boxes that an element is drawn in: its own, or failing those its content's.
 * @param {Element} el
 * @returns {Box[]}
 */
export function boxesOf(el) {
  if (el.localName === 'area') return areaBoxes(el);
  /** @type {Box[]} */
  const own = [...el.getClientRects()].slice(0, mostBoxes);
  if (el instanceof SVGGeometryElement) {
    return own.map((box) => ({ left: box.left - 1, top: box.top - 1, right: box.right + 1, bottom: box.bottom + 1 }));
  }
  if (own.some(hasRoom)) return own.filter(hasRoom);
  const range = new Range();
  const inner = flatChildren(el)
    .slice(0, mostBoxes)
    .flatMap((child) => {
      if (child instanceof Element) return boxesOf(child);
      range.selectNode(child);
      return [...range.getClientRects()].filter(hasRoom);
    });
  return inner.length ? inner : generatedBoxes(el);
}

/** The boxes of an element's ::before and ::after, where they are positioned. @param {Element} el @returns {Box[]} */
function generatedBoxes(el) {
  const block = styleOf(el).position === 'static' && el instanceof HTMLElement ? el.offsetParent : el;
  if (!block || !sheetFacts.generatesText) return [];
  const initial = block === document.body && styleOf(block).position === 'static';
  const origin = initial ? { left: -scrollX, top: -scrollY } : block.getBoundingClientRect();
  return ['::before', '::after']
    .map((pseudo) => getComputedStyle(el, pseudo))
    .filter((style) => style.content !== 'none' && style.position === 'absolute')
    .map((style) => {
      const [x, y, width, height] = [style.left, style.top, style.width, style.height].map(Number.parseFloat);
      return new DOMRect(origin.left + x, origin.top + y, width, height);
    })
    .filter(hasRoom);
}

/** The panes whose scrolling moves an element, innermost first. @param {Element} el */
export function panesOf(el) {
  const panes = [];
  for (let inner = el, pane = flatParent(el); pane; inner = pane, pane = flatParent(pane)) {
    if (styleOf(inner).position === 'fixed') break;
    const scrolls = pane === document.scrollingElement || /auto|scroll/.test(styleOf(pane).overflow);
    if (scrolls && (pane.scrollHeight > pane.clientHeight || pane.scrollWidth > pane.clientWidth)) panes.push(pane);
  }
  return panes;
}

/** The largest canvas in view that takes up more than a share of the window. @param {number} [share] */
export function mainCanvas(share = 1 / 4) {
  const areas = selectEverywhere('canvas').map((canvas) => {
    const { left, top, right, bottom } = visiblePart(canvas, canvas.getBoundingClientRect());
    return { canvas, area: Math.max(right - left, 0) * (bottom - top) };
  });
  const large = areas.filter(({ canvas, area }) => area > innerWidth * innerHeight * share && isShown(canvas));
  return large.sort((a, b) => b.area - a.area)[0]?.canvas;
}
