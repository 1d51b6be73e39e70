// Finds a point at which a press reaches an element, as the page stands.

import { boxesOf, viewportBox, visiblePart } from './boxes.js';
import { deepHit, flatClosest, flatContains, flatParent } from './dom.js';
import { factsOf, styleOf } from './facts.js';
import { centreOf, hasRoom, overlap, samplesOf } from './geometry.js';
import { Handles } from './handles.js';
import { isControl, isListed, markupOf } from './markup.js';
import { labelsOf } from './names.js';
import { isShown } from './visible.js';

/** The grids that a box is sampled on, coarsest first. Each has the centre in it. */
const samplingGrids = [1, 3, 7, 19];
const outlineSamples = 16;
/** An editor's text area that is narrower than this is not meant to be seen. */
const leastSeenWidth = 5;
/** How much of an element a control inside it must fill to count as the element itself. */
const filledBy = { shape: 0.5, control: 0.6, controlInControl: 0.9 };
/** When only the page's root listens, text is pressed through an ancestor of at most this many times its area. */
const largestBacking = 4;

/** Whether an element is the tiny box in which CodeMirror 5 hides its text area. @param {Element | null} el */
export function hidesTextArea(el) {
  const wrapsOne = el?.childElementCount === 1 && el.firstElementChild?.localName === 'textarea';
  return wrapsOne && el.clientWidth > 0 && el.clientWidth < leastSeenWidth;
}

/** Whether a text area is only there to catch an editor's keys. @param {Element} el */
function isHiddenTextArea(el) {
  const { opacity, zIndex } = styleOf(el);
  return opacity === '0' || Number(zIndex) < 0 || el.clientWidth < leastSeenWidth || hidesTextArea(el.parentElement);
}

/** The editor that draws its own text, and takes its keys through an unseen text area or an EditContext. @param {Element} el */
export function editorBoxOf(el) {
  const { tag } = factsOf(el);
  if (tag === 'textarea' ? !isHiddenTextArea(el) : !(/** @type {any} */ (el).editContext)) return null;
  if (tag !== 'textarea' && el.clientWidth > leastSeenWidth && !(Number(styleOf(el).zIndex) < 0)) return el;
  const surface = flatClosest(flatParent(el), (outer) => outer.clientHeight > 0);
  return surface === document.body ? null : surface;
}

/** What passes a press on to an element: its labels, and the box that a widget draws around it. @param {Element} el @returns {Element[]} */
function proxiesOf(el) {
  const wrapper = factsOf(el).wrapper ?? editorBoxOf(el);
  const labels = (markupOf(el).control && labelsOf(el)) || [];
  return wrapper ? [...labels, wrapper] : labels;
}

/** Where an element can be pressed, best first. @param {Element} el @returns {Element[]} */
export function partsOf(el) {
  const inner = factsOf(el).pressPart ?? soleControlOf(el);
  return [...(inner ? [inner] : []), el, ...proxiesOf(el)].filter(isShown);
}

/** Whether a press on an element is its own, and not that of the element around it. @param {Element} el */
function takesPresses(el) {
  const { role, embeds } = markupOf(el);
  const labelled = el instanceof HTMLLabelElement && el.control;
  return isControl(el) || embeds || role.endsWith('dialog') || (!!labelled && isControl(labelled));
}

/** Whether a drag from a hit would take an image or a link, and not the element around it. @param {Element} el @param {Element | null} hit */
function dragsItself(el, hit) {
  const source = flatClosest(hit, (inner) => inner === el || (inner instanceof HTMLElement && inner.draggable));
  return !!source && source !== el && !source.hasAttribute('draggable');
}

/** @param {Element} el */
function areaOf(el) {
  const { width, height } = el.getBoundingClientRect();
  return width * height;
}

/**
 * Whether a control inside an element is, to a person, the element itself: a shape of a drawing, the one control
 * that a component is made of, or one that fills it.
 * @param {Element} inner
 * @param {Element} el
 */
function isPartOf(inner, el) {
  if (markupOf(inner).embeds) return false;
  const filled = areaOf(inner) / areaOf(el);
  if (inner instanceof SVGElement && !markupOf(inner).control) return filled > filledBy.shape || !isListed(inner);
  return inner === soleControlOf(el) || filled > (isControl(el) ? filledBy.controlInControl : filledBy.control);
}

/** The one control in a component's shadow tree. @param {Element} el @returns {Element | null} */
function soleControlOf(el) {
  const root = factsOf(el).shadow;
  if (!root || markupOf(el).control) return null;
  const controls = [...root.querySelectorAll('*')].filter(
    (inner) => (markupOf(inner).control || soleControlOf(inner)) && isShown(inner),
  );
  return controls.length === 1 ? (soleControlOf(controls[0]) ?? controls[0]) : null;
}

/** Whether what lies under an element that takes no pointer events acts for it. @param {Element} el @param {Element} hit */
function actsFor(el, hit) {
  if (el instanceof SVGElement && hit instanceof SVGElement && el.parentNode === hit.parentNode) return true;
  if (!flatContains(hit, el) || isPageRoot(hit)) return false;
  const listens = (/** @type {Element} */ outer) =>
    isPageRoot(outer) || takesPresses(outer) || factsOf(outer).handlers & (Handles.click | Handles.press);
  const listener = flatClosest(hit, listens);
  return !!listener && (!isPageRoot(listener) || areaOf(hit) < largestBacking * areaOf(el));
}

/** @param {Element} el */
function isPageRoot(el) {
  return el === document.body || el === document.documentElement;
}

/**
 * How a press that lands on one element relates to the element that it was meant for. `behind` is an ancestor of an
 * element that takes no pointer events: the wrapper that shows a disabled button's tooltip, or a drag handle's item.
 */
export const Reach = { none: 0, behind: 1, nestedControl: 2, direct: 3 };

/**
 * @param {Element} el
 * @param {Element | null} hit
 */
export function reachOf(el, hit) {
  let nested = false;
  const proxies = proxiesOf(el);
  for (let inner = hit; inner; inner = flatParent(inner)) {
    if (inner === el || proxies.includes(inner)) return nested ? Reach.nestedControl : Reach.direct;
    nested ||= takesPresses(inner) && !(flatContains(el, inner) && isPartOf(inner, el));
  }
  if (!hit || styleOf(el).pointerEvents !== 'none') return Reach.none;
  // Text or an icon that takes no pointer events is pressed through what it is drawn on.
  if (!isControl(el) && actsFor(el, hit)) return Reach.direct;
  return flatContains(hit, el) && !isPageRoot(hit) ? Reach.behind : Reach.none;
}

/** Points along an SVG shape's outline, which a grid can miss. @param {Element} el @returns {Point[]} */
function outlinePoints(el) {
  const matrix = el instanceof SVGGeometryElement && el.getScreenCTM();
  if (!matrix) return [];
  const length = el.getTotalLength();
  return Array.from({ length: outlineSamples }, (_, i) => {
    const { x, y } = el.getPointAtLength((length * (i + 0.5)) / outlineSamples).matrixTransform(matrix);
    return { x, y };
  });
}

/**
 * Looks for points that reach an element, without scrolling.
 * @param {Element} el
 * @param {{count?: number, throughControls?: boolean, behind?: boolean, grip?: boolean, grids?: number[]}} [options]
 *   how many points are wanted; whether one on a control inside the element, or behind it, will do if there is no
 *   other; and whether a drag starts there
 * @returns {{points: Point[], cover: Element | null}} with no points, cover is what is in the way; null is out of view
 */
export function findPoints(
  el,
  { count = 1, throughControls = false, behind = false, grip = false, grids = samplingGrids } = {},
) {
  const viewport = viewportBox();
  const boxes = partsOf(el).flatMap((part) => boxesOf(part).map((box) => ({ part, box: overlap(box, viewport) })));
  /** The points so far, by their Reach. @type {Point[][]} */
  const found = [[], [], [], []];
  /** @type {Element | null} */
  let cover = null;
  for (const grid of grids) {
    for (const entry of boxes) {
      // Clipping is only worked out once the centre has failed.
      if (grid > 1) entry.box = visiblePart(entry.part, entry.box);
      if (!hasRoom(entry.box)) continue;
      const outline = grid === samplingGrids[1] ? outlinePoints(entry.part) : [];
      for (const point of [...samplesOf(entry.box, grid), ...outline]) {
        const hit = deepHit(point.x, point.y);
        const reach = Math.min(reachOf(el, hit), grip && dragsItself(el, hit) ? Reach.nestedControl : Reach.direct);
        if (found[reach].push(point) >= count && reach === Reach.direct) return { points: found[reach], cover: null };
        if (grid > 1 && reach !== Reach.direct && hit && (!cover || flatContains(cover, el))) cover = hit;
      }
    }
    if (found[Reach.direct].length && grid > 1) break;
  }
  const onControls = throughControls ? found[Reach.nestedControl] : [];
  const fallback = onControls.concat(behind ? found[Reach.behind] : []).slice(0, count);
  return { points: found[Reach.direct].length ? found[Reach.direct] : fallback, cover: cover && coverOf(el, cover) };
}

/**
 * The element to blame for a hit: the control or the named layer that it is part of.
 * @param {Element} el
 * @param {Element} hit
 */
function coverOf(el, hit) {
  const named = flatClosest(hit, (outer) => isControl(outer) || outer.hasAttribute('id') || flatContains(outer, el));
  return named && !flatContains(named, el) ? named : hit;
}

const inView = { offscreen: false, cover: null, tested: true };
export const outOfView = { offscreen: true, cover: null, tested: false, scaledAway: false };

/**
 * A quick test of whether a row's element is off screen or covered.
 * @param {Element} el
 * @param {boolean} mayTest whether a hit test can be afforded
 * @returns {{offscreen: boolean, cover: Element | null, tested: boolean, scaledAway?: boolean}}
 */
export function placementOf(el, mayTest) {
  const box = el.getBoundingClientRect();
  if (hasRoom(box)) {
    if (box.top >= innerHeight || box.bottom <= 0 || box.left >= innerWidth || box.right <= 0) {
      if (!proxiesOf(el).length) return outOfView;
    } else {
      const { x, y } = centreOf(box);
      if (!mayTest || reachOf(el, deepHit(x, y))) return inView;
    }
  } else if (el instanceof HTMLElement && el.offsetHeight > 0 && el.offsetWidth > 0) {
    // It is laid out with a size, so a transform has taken that away.
    if (!partsOf(el).flatMap(boxesOf).length) return { ...outOfView, scaledAway: true };
  }
  const { points, cover } = findPoints(el, { throughControls: true, grids: [1, 2] });
  // Where only an ancestor was hit, a coarse grid has missed an odd shape, or the element is clipped.
  const covering = cover && !flatContains(cover, el) ? cover : null;
  return { offscreen: !points.length && !cover, cover: points.length ? null : covering, tested: cover !== null };
}
