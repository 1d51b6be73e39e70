// What is behind a modal that is not a native one. Libraries mark theirs in
// many ways or not at all, but each lays a backdrop over the page, and the
// browser's hit test tells what is above that and what is below.

import { viewportBox } from '../dom/boxes.js';
import { parentOf } from '../dom/content.js';
import { deepHit, flatContains } from '../dom/dom.js';
import { factsOf, isInFlow, styleOf } from '../dom/facts.js';
import { centreOf, hasRoom, overlap } from '../dom/geometry.js';
import { markupOf } from '../dom/markup.js';
import { Kind, State } from '../generated.js';
import { isMostOf } from './layout.js';

/** A modal's backdrops cover at least this share of the window. Less is a card's or a picture's. */
const leastCovered = 1 / 3;
const mostProbes = 40;
/** A layer fills the window though it leaves out a scroll bar. */
const windowShare = 0.95;

/** @param {Element} el */
function fillsWindow(el) {
  const { left, top, right, bottom } = el.getBoundingClientRect();
  return left <= 1 && top <= 1 && right >= innerWidth * windowShare && bottom >= innerHeight * windowShare;
}

/** Whether what is under an element shows through it, dimmed or blurred. @param {Element} el */
function dims(el) {
  const { backgroundColor, opacity, backdropFilter } = styleOf(el);
  const alpha = Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(backgroundColor)?.[1] ?? 1) * Number(opacity);
  return (alpha > 0 && alpha < 1) || backdropFilter !== 'none';
}

/** What a layer is laid over: the document, or the pane that it is positioned in. @param {Element} el */
function paneUnder(el) {
  if (el.localName === 'canvas' || isInFlow(el)) return null;
  if (fillsWindow(el)) return document.documentElement;
  const pane = el instanceof HTMLElement ? el.offsetParent : null;
  return pane && dims(el) && isMostOf(el, pane) ? pane : null;
}

/** Everything at a point, topmost first. @param {Point} point */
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

class Backdrop {
  /** @param {Element} el @param {Element} pane */
  constructor(el, pane) {
    this.el = el;
    this.pane = factsOf(pane);
    this.box = el.getBoundingClientRect();
    /** What is in it or has been seen above it. */
    this.front = new Set([factsOf(el)]);
  }

  /** @param {Point} point */
  spans({ x, y }) {
    return x >= this.box.left && x < this.box.right && y >= this.box.top && y < this.box.bottom;
  }

  /** @param {Facts} facts */
  hasInFront(facts) {
    return isUnder(facts, (outer) => this.front.has(outer));
  }

  /** Notes what is above it at a point. @param {Point} point */
  probe(point) {
    const stack = stackAt(point);
    const at = stack.findIndex((el) => flatContains(el, this.el));
    for (const el of stack.slice(0, Math.max(at, 0))) this.front.add(factsOf(el));
  }

  /** @param {Row} row */
  hides(row) {
    // A press on a backdrop may close its modal, but so does Escape, so a nameless one is no row.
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

/** The topmost backdrop above each of some elements. @param {Element[]} covered */
function backdropsOver(covered) {
  /** @type {Backdrop[]} */
  const backdrops = [];
  const stride = Math.ceil(covered.length / mostProbes);
  for (let i = 0; i < covered.length; i += stride) {
    const el = covered[i];
    const point = middleOf(el);
    if (backdrops.some((backdrop) => backdrop.spans(point))) continue;
    const stack = stackAt(point);
    const own = stack.findIndex((layer) => flatContains(layer, el));
    const layers = stack.slice(0, own < 0 ? undefined : own).filter(paneUnder);
    const layer = layers.find(dims) ?? layers.at(-1);
    if (layer) backdrops.push(new Backdrop(layer, /** @type {Element} */ (paneUnder(layer))));
  }
  return backdrops;
}

/** A modal without a backdrop must say both that it is one and what it hides: cookie bars claim the first alone. @param {Row[]} dialogs */
function declaredModalTest(dialogs) {
  const modals = dialogs.filter(
    (row) => row.el.ariaModal === 'true' && !isAriaHidden(row) && hasRoom(row.el.getBoundingClientRect()),
  );
  if (!modals.length) return null;
  return (/** @type {Row} */ row) => isAriaHidden(row) && !modals.some(({ el }) => flatContains(el, row.el));
}

/**
 * Tells which rows are behind a modal, or returns null if there is none. A backdrop with nothing on it is no modal, nor
 * is a transparent one unless the page says so: what those cover stays in the list, with the cover to blame.
 * @param {Row[]} rows with their covered and off screen states
 * @returns {((row: Row) => boolean) | null}
 */
export function modalTest(rows) {
  const placed = rows.filter(
    (row) => (row.kind === Kind.control || row.kind === Kind.frame) && !(row.states & State.offscreen),
  );
  const covered = placed.filter((row) => row.states & State.covered);
  const dialogs = rows.filter((row) => row.kind === Kind.group && row.role.endsWith('dialog'));
  const backdrops = backdropsOver(covered.map((row) => row.el));
  // All the controls behind a dialog may be off screen.
  if (!backdrops.length && dialogs.length && document.body)
    backdrops.push(...backdropsOver([document.body]).filter((backdrop) => dims(backdrop.el)));
  const area = backdrops.reduce((sum, { box }) => sum + box.width * box.height, 0);
  if (area < leastCovered * innerWidth * innerHeight) return declaredModalTest(dialogs);

  let dimsAround = false;
  let declared = covered.some(isAriaHidden);
  for (const backdrop of backdrops) {
    for (const row of [...dialogs, ...placed]) {
      if (row.states & State.covered || (row.el === backdrop.el && row.kind !== Kind.group)) continue;
      const point = middleOf(row.el);
      if (!backdrop.hasInFront(row.facts) && backdrop.spans(point)) backdrop.probe(point);
      if (!backdrop.hasInFront(row.facts)) continue;
      declared ||= row.kind === Kind.group;
      dimsAround ||= covered.length > 0 && dims(backdrop.el);
    }
  }
  return declared || dimsAround ? (row) => backdrops.some((backdrop) => backdrop.hides(row)) : null;
}
