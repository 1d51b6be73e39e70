// What is behind a modal that is not a native one. Libraries mark theirs in
// many ways or not at all, but each lays a shade over the page, and the
// browser's hit test tells what is above that and what is below.

import { viewportBox } from '../dom/boxes.js';
import { parentOf } from '../dom/content.js';
import { deepHit, flatContains } from '../dom/dom.js';
import { factsOf, styleOf } from '../dom/facts.js';
import { centreOf, hasRoom, overlap } from '../dom/geometry.js';
import { markupOf } from '../dom/markup.js';
import { Kind, State } from '../generated.js';
import { isMostOf } from './extent.js';

/**
 * @typedef {import('../dom/facts.js').Facts} Facts
 * @typedef {import('./row.js').Row} Row
 */

/** A modal's shades cover at least this share of the window. Less is a card's or a picture's. */
const leastShaded = 1 / 3;
const mostProbes = 40;

/** @param {Element} el */
function fillsWindow(el) {
  const box = el.getBoundingClientRect();
  return box.left <= 1 && box.top <= 1 && box.right >= innerWidth * 0.95 && box.bottom >= innerHeight * 0.95;
}

/** Whether what is under an element shows through it, dimmed or blurred. @param {Element} el */
function dims(el) {
  const { backgroundColor, opacity, backdropFilter } = styleOf(el);
  const alpha = Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(backgroundColor)?.[1] ?? 1) * Number(opacity);
  return (alpha > 0 && alpha < 1) || backdropFilter !== 'none';
}

/** What a layer is laid over: the document, or the pane that it is positioned in. @param {Element} el */
function paneUnder(el) {
  if (el.localName === 'canvas' || !/absolute|fixed/.test(styleOf(el).position)) return null;
  if (fillsWindow(el)) return document.documentElement;
  const pane = el instanceof HTMLElement ? el.offsetParent : null;
  return pane && dims(el) && isMostOf(el, pane) ? pane : null;
}

/** Everything at a point, topmost first. @param {import('../dom/geometry.js').Point} point */
function stackAt({ x, y }) {
  const root = /** @type {Document | ShadowRoot | undefined} */ (deepHit(x, y)?.getRootNode());
  return root?.elementsFromPoint(x, y) ?? [];
}

/** @param {Facts | null} facts @param {(outer: Facts) => unknown} test */
function isUnder(facts, test) {
  for (let outer = facts; outer; outer = parentOf(outer)) if (test(outer)) return true;
  return false;
}

/** Whether a row is in content that the page hides from screen readers. @param {Row} row */
function isAriaHidden(row) {
  return isUnder(row.facts, (outer) => markupOf(outer.el, outer).ariaHidden);
}

class Shade {
  /** @param {Element} el @param {Element} pane */
  constructor(el, pane) {
    this.el = el;
    this.pane = factsOf(pane);
    this.box = el.getBoundingClientRect();
    /** What is in it or has been seen above it. */
    this.front = new Set([factsOf(el)]);
  }

  /** @param {import('../dom/geometry.js').Point} point */
  spans({ x, y }) {
    return x >= this.box.left && x < this.box.right && y >= this.box.top && y < this.box.bottom;
  }

  /** @param {Facts} facts */
  hasInFront(facts) {
    return isUnder(facts, (outer) => this.front.has(outer));
  }

  /** Notes what is above it at a point. @param {import('../dom/geometry.js').Point} point */
  probe(point) {
    const stack = stackAt(point);
    const at = stack.findIndex((el) => flatContains(el, this.el));
    for (const el of stack.slice(0, Math.max(at, 0))) this.front.add(factsOf(el));
  }

  /** @param {Row} row */
  hides(row) {
    // A press on a shade may close its modal, but says no more than Escape does.
    if (row.el === this.el) return !row.name;
    if (!isUnder(row.facts, (outer) => outer === this.pane) || this.hasInFront(row.facts)) return false;
    if (row.kind === Kind.text || row.kind === Kind.container || row.states & State.offscreen) return true;
    return (row.states & State.covered) !== 0 && this.spans(middleOf(row.el));
  }
}

/** The centre of the part of an element that is in the window. @param {Element} el */
function middleOf(el) {
  return centreOf(overlap(el.getBoundingClientRect(), viewportBox()));
}

/** The topmost shade above each of some elements. @param {Element[]} covered */
function shadesOver(covered) {
  /** @type {Shade[]} */
  const shades = [];
  const step = Math.ceil(covered.length / mostProbes);
  for (let i = 0; i < covered.length; i += step) {
    const el = covered[i];
    const point = middleOf(el);
    if (shades.some((shade) => shade.spans(point))) continue;
    const stack = stackAt(point);
    const own = stack.findIndex((layer) => flatContains(layer, el));
    const layers = stack.slice(0, own < 0 ? undefined : own).filter(paneUnder);
    const layer = layers.find(dims) ?? layers.at(-1);
    if (layer) shades.push(new Shade(layer, /** @type {Element} */ (paneUnder(layer))));
  }
  return shades;
}

/** A modal without a shade must say both that it is one and what it shuts out: cookie bars claim the first alone. @param {Row[]} dialogs */
function declaredModalTest(dialogs) {
  const modals = dialogs.filter(
    (row) => row.el.ariaModal === 'true' && !isAriaHidden(row) && hasRoom(row.el.getBoundingClientRect()),
  );
  if (!modals.length) return null;
  return (/** @type {Row} */ row) => isAriaHidden(row) && !modals.some(({ el }) => flatContains(el, row.el));
}

/**
 * Tells which rows are behind a modal, or returns null if there is none. A veil with nothing on it is no modal, nor
 * is a clear one unless the page says so: what those cover stays in the list, with the cover to blame.
 * @param {Row[]} rows with their covered and off screen states
 * @returns {((row: Row) => boolean) | null}
 */
export function modalTest(rows) {
  const placed = rows.filter(
    (row) => (row.kind === Kind.control || row.kind === Kind.frame) && !(row.states & State.offscreen),
  );
  const covered = placed.filter((row) => row.states & State.covered);
  const dialogs = rows.filter((row) => row.kind === Kind.group && row.role.endsWith('dialog'));
  const shades = shadesOver(covered.map((row) => row.el));
  // All the controls behind a dialog may be off screen.
  if (!shades.length && dialogs.length && document.body)
    shades.push(...shadesOver([document.body]).filter((shade) => dims(shade.el)));
  const area = shades.reduce((sum, { box }) => sum + box.width * box.height, 0);
  if (area < leastShaded * innerWidth * innerHeight) return declaredModalTest(dialogs);

  let dimsAround = false;
  let declared = covered.some(isAriaHidden);
  for (const shade of shades) {
    for (const row of [...dialogs, ...placed]) {
      if (row.states & State.covered || (row.el === shade.el && row.kind !== Kind.group)) continue;
      const point = middleOf(row.el);
      if (!shade.hasInFront(row.facts) && shade.spans(point)) shade.probe(point);
      if (!shade.hasInFront(row.facts)) continue;
      declared ||= row.kind === Kind.group;
      dimsAround ||= covered.length > 0 && dims(shade.el);
    }
  }
  return declared || dimsAround ? (row) => shades.some((shade) => shade.hides(row)) : null;
}
