// Whether an element is drawn nowhere though its styles show it: cut off by a
// clip or by overflow that nobody can scroll, or on the back of a turned card.

import { parentOf } from './content.js';
import { deepFocus, flatClosest, flatParent } from './dom.js';
import { displayOf, factsOf, isInFlow, isInline, scans, styleOf } from './facts.js';
import { Handles } from './handles.js';
import { partsOf } from './hit.js';
import { parkedDistance } from './sheets.js';

/**
 * @typedef {object} Clipper an element that hides some of what is in it
 * @property {Element} el
 * @property {Box | null} shape what its clip leaves, which nothing inside escapes
 * @property {number[]} travel how far its content can be scrolled in x and y; Infinity where overflow shows
 * @property {DOMRect} box
 * @property {Clipper | null} outer the next one around it
 */

/** A box no larger than this holds what is meant for the keyboard and for screen readers, which is listed. */
const readersOnlySide = 2;
/** How many of a pane's first children may have its wheel handler. */
const wheelChildren = 3;
const noRoom = { left: 0, top: 0, right: 0, bottom: 0 };

/** @param {string} length @param {number} whole */
function clipPixels(length, whole) {
  return Number.parseFloat(length) * (length.endsWith('%') ? whole / 100 : 1);
}

/** The bounds of a clip-path, or null for a shape that is not worked out. @param {string} path @param {DOMRect} box @returns {Box | null} */
export function pathBounds(path, { left, top, right, bottom, width, height }) {
  const [, shape, inside = ''] = /^(\w+)\(([^()]*)\)/.exec(path) ?? [];
  const lengths = inside.replace(/\b(round|at)\b.*/, '').match(/-?[\d.]+%?/g) ?? [];
  if (shape === 'circle' || shape === 'ellipse')
    return lengths.some((radius) => !clipPixels(radius, 1)) ? noRoom : null;
  if (shape === 'inset') {
    const [t = '0', r = t, b = t, l = r] = lengths;
    const [x1, x2] = [l, r].map((length) => clipPixels(length, width));
    const [y1, y2] = [t, b].map((length) => clipPixels(length, height));
    return { left: left + x1, top: top + y1, right: right - x2, bottom: bottom - y2 };
  }
  if (shape !== 'polygon') return null;
  const xs = lengths.filter((_, i) => i % 2 === 0).map((x) => left + clipPixels(x, width));
  const ys = lengths.filter((_, i) => i % 2 === 1).map((y) => top + clipPixels(y, height));
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

/** Whether an element has been turned so that its back is to the viewer. @param {Element} el */
function facesAway(el) {
  let turn = new DOMMatrix();
  for (let at = /** @type {Element | null} */ (el); at;) {
    const { transform, rotate } = styleOf(at);
    turn = new DOMMatrix(transform).multiply(turn);
    const [, axis, angle] = /^([xy]) (\S+)$/.exec(rotate) ?? [];
    if (axis) turn = new DOMMatrix(`rotate${axis}(${angle})`).multiply(turn);
    at = flatParent(at);
    if (at && styleOf(at).transformStyle !== 'preserve-3d') break;
  }
  return turn.inverse().m33 < 0;
}

/** Whether a script moves an element's content when the wheel turns, as drawn scroll bars and maps do. @param {Facts} facts */
function followsWheel(facts) {
  const near = [facts, parentOf(facts), ...[...facts.el.children].slice(0, wheelChildren).map(factsOf)];
  return near.some((other) => other && other.handlers & Handles.wheel);
}

/** @param {Facts} facts @param {Clipper | null} outer @returns {Clipper | null} */
function readClipper(facts, outer) {
  const { el } = facts;
  const style = styleOf(el, facts);
  const { clip, clipPath, overflow } = style;
  const turned = style.backfaceVisibility === 'hidden' && facesAway(el);
  const cut = clip !== 'auto' && !isInFlow(el) && /^rect\(([\d.]+px), [^,]+, \1,/.test(clip);
  const spills = overflow === 'visible' || isInline(displayOf(facts));
  if (!turned && !cut && clipPath === 'none' && spills) return outer;
  const box = el.getBoundingClientRect();
  if (box.width > 0 && box.width <= readersOnlySide && box.height <= readersOnlySide) return null;
  /** @param {string} value @param {number} beyond */
  const travelOf = (value, beyond) => {
    if (value === 'visible' || spills) return Infinity;
    return followsWheel(facts) ? Number.MAX_VALUE : /auto|scroll/.test(value) ? beyond : 0;
  };
  const travel = [
    travelOf(style.overflowX, el.scrollWidth - el.clientWidth),
    travelOf(style.overflowY, el.scrollHeight - el.clientHeight),
  ];
  return { el, box, outer, travel, shape: turned || cut ? noRoom : pathBounds(clipPath, box) };
}

/** The nearest clipper of an element and its ancestors. A scan reads each once. @param {Facts | null} facts @returns {Clipper | null} */
function clipperOf(facts) {
  if (!facts || facts.tag === 'body' || facts.tag === 'html') return null;
  if (facts.clipperIn !== scans.running || !scans.running) {
    facts.clipper = readClipper(facts, clipperOf(parentOf(facts)));
    facts.clipperIn = scans.running;
  }
  return facts.clipper;
}

/** Whether an element is positioned against something outside an ancestor, whose overflow then does not hold it. @param {Element} el @param {Element} outer */
function escapesOverflow(el, outer) {
  const free = flatClosest(el, (inner) => {
    const { position } = styleOf(inner);
    if (inner === outer || position === 'fixed') return true;
    return position === 'absolute' && inner instanceof HTMLElement && !outer.contains(inner.offsetParent);
  });
  return free !== outer;
}

/** Whether a box is further above or left of the page than any drawer is. @param {Box} box */
function isParked({ right, bottom }) {
  if (bottom + scrollY < -parkedDistance) return true;
  return right < -parkedDistance && right + document.documentElement.scrollWidth - innerWidth < -parkedDistance;
}

/** @param {Element} el @param {boolean} offscreen whether it may be out of the window */
function isCutOff(el, offscreen) {
  let clipper = clipperOf(factsOf(el));
  if (!clipper && !offscreen) return false;
  const own = el.getBoundingClientRect();
  if (!own.width && !own.height) return clipper?.shape === noRoom;
  let x = [own.left, own.right];
  let y = [own.top, own.bottom];
  /** @param {number[]} span @param {number} from @param {number} to */
  const misses = (span, from, to) => to <= from || span[1] <= from || span[0] >= to;
  for (; clipper; clipper = clipper.outer) {
    const { shape, box, travel } = clipper;
    const outside =
      misses(x, box.left - travel[0], box.right + travel[0]) || misses(y, box.top - travel[1], box.bottom + travel[1]);
    if (outside && clipper.el !== el && !escapesOverflow(el, clipper.el)) return true;
    // What scrolls can be brought to any place in its scroller.
    if (travel[0] > 0 && travel[0] < Infinity) x = [box.left, box.right];
    if (travel[1] > 0 && travel[1] < Infinity) y = [box.top, box.bottom];
    if (shape && (misses(x, shape.left, shape.right) || misses(y, shape.top, shape.bottom))) return true;
  }
  // An entry of a parked menu is hidden until a hover. A link that is parked alone comes in with the focus.
  const parked = offscreen && isParked({ left: x[0], right: x[1], top: y[0], bottom: y[1] });
  return parked && isParked((flatParent(el) ?? el).getBoundingClientRect());
}

/** Whether a link jumps within the page, and is its first or outside its flow: such a one shows itself when Tab reaches it. @param {Element} el */
function isSkipLink(el) {
  return /^#./.test(el.getAttribute('href') ?? '') && (!isInFlow(el) || document.querySelector('a[href]') === el);
}

/**
 * Whether nothing of an element can be seen, nor of a label or a box that stands for it.
 * @param {Element} el
 * @param {boolean} [offscreen] false spares a measurement
 */
export function isClippedAway(el, offscreen = true) {
  if (!isCutOff(el, offscreen) || el === deepFocus() || isSkipLink(el)) return false;
  return partsOf(el).every((part) => isCutOff(part, offscreen));
}
