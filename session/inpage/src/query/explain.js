// Why a press would or would not reach a selector's match, as the page stands.
// Nothing here scrolls or moves the pointer. Go puts it into words: see query/explain.go.

import { boxesOf, visiblePart } from '../dom/boxes.js';
import { deepHit, flatClosest, flatContains, flatParent, nodeOf, shadowOf, tagOf } from '../dom/dom.js';
import { styleOf } from '../dom/facts.js';
import { centreOf, hasRoom } from '../dom/geometry.js';
import { findPoints, partsOf, placementOf } from '../dom/hit.js';
import { isControl, isDisabled, markupOf } from '../dom/markup.js';
import { hoverTriggerOf, readableRules } from '../dom/sheets.js';
import { isShown, proxyLabelsOf, topModal } from '../dom/visible.js';
import { pageVersion } from '../dom/watch.js';
import { rowOf } from '../list/describe.js';
import { hasVisibleBox } from './css.js';
import { ariaHiddenBy } from './role.js';
import { selectIn } from './search.js';

/**
 * @typedef {{ selector: string, style: CSSStyleDeclaration }} HidingRule
 * @typedef {{ by: Element, rule: string }} Hiding
 * @typedef {Map<Node, HidingRule[]>} RulesByRoot
 */

/** The most characters of a hiding rule's selector that are shown. */
const longestRuleSelector = 120;
/** An element in the flow is drawn above a z-index of -1, and below one of 0. */
const flowLayer = -0.5;
/** How many levels up a cover is looked for. */
const coverLevels = 4;
/** The grids of points that are tried if an element's centre is covered, in points a side. */
const finerGrids = [3, 7];

/** Whether dowser counts a match as visible: it, or a label that stands in for it, takes up room. @param {Element} el */
export function isMatchVisible(el) {
  if (!isShown(el)) return proxyLabelsOf(el).length > 0;
  if (el instanceof HTMLElement && el.offsetWidth && el.offsetHeight) return true;
  return partsOf(el).some((part) => boxesOf(part).length > 0);
}

/**
 * @param {CSSRuleList | null} rules
 * @param {string} outer the selector that these rules are nested in
 * @param {HidingRule[]} into
 */
function collectHidingRules(rules, outer, into) {
  for (const any of rules ?? []) {
    if (any instanceof CSSMediaRule && !matchMedia(any.conditionText).matches) continue;
    const rule = /** @type {Partial<CSSStyleRule & CSSImportRule>} */ (any);
    const selector = rule.selectorText?.replaceAll('&', () => `:is(${outer})`) ?? outer;
    if (selector && rule.style && (rule.style.display === 'none' || rule.style.visibility)) {
      into.push({ selector, style: rule.style });
    }
    collectHidingRules(rule.styleSheet ? readableRules(rule.styleSheet) : (rule.cssRules ?? null), selector, into);
  }
}

/**
 * Names the declaration that gives an element a hiding value, and where it stands.
 * @param {Element} el
 * @param {'display' | 'visibility'} property
 * @param {RulesByRoot} known
 */
function hidingRule(el, property, known) {
  const value = styleOf(el)[property];
  const declaration = `${property}: ${value}`;
  if (/** @type {HTMLElement} */ (el).style?.[property] === value) return `style="${declaration}"`;
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  const rules = known.get(root) ?? [];
  if (!known.has(root)) {
    known.set(root, rules);
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) {
      if (!sheet.disabled && matchMedia(sheet.media.mediaText).matches)
        collectHidingRules(readableRules(sheet), '', rules);
    }
  }
  const rule = rules.findLast(
    ({ selector, style }) =>
      style[property] === value && CSS.supports(`selector(:is(${selector}))`) && el.matches(selector),
  );
  return rule ? `${rule.selector.slice(0, longestRuleSelector)} { ${declaration} }` : declaration;
}

/**
 * Why an element draws nothing of itself or of the child that it is asked about, or ''.
 * @param {Element} el
 * @param {Element | null} child
 * @param {RulesByRoot} known
 */
function whyNotDrawn(el, child, known) {
  if (el instanceof HTMLSelectElement && child) return 'it is closed';
  if (el instanceof HTMLDetailsElement && !el.open && child && child.localName !== 'summary') return 'it is closed';
  if (child?.parentNode === el && shadowOf(el)) return 'no slot takes it';
  if (styleOf(el).contentVisibility === 'hidden' && child) return 'content-visibility: hidden';
  if (styleOf(el).display !== 'none') return '';
  if (el.hasAttribute('hidden')) return 'the hidden attribute';
  if (markupOf(el).type === 'hidden') return 'type="hidden"';
  return el.matches('dialog:not([open]),[popover]:not(:popover-open)')
    ? 'it is closed'
    : hidingRule(el, 'display', known);
}

/**
 * The outermost element that hides another, and how.
 * @param {Element} el
 * @param {RulesByRoot} known
 * @returns {Hiding}
 */
function hidingOf(el, known) {
  if (isShown(el)) return { by: el, rule: 'it has no size' };
  /** @type {Hiding | null} */
  let hiding = null;
  let child = null;
  for (let outer = /** @type {Element | null} */ (el); outer; child = outer, outer = flatParent(outer)) {
    const rule = whyNotDrawn(outer, child, known);
    if (rule) hiding = { by: outer, rule };
  }
  if (hiding) return hiding;
  if (styleOf(el).visibility === 'visible') return { by: el, rule: 'it is not drawn' };
  const by = flatClosest(el, (outer) => styleOf(flatParent(outer) ?? outer).visibility === 'visible') ?? el;
  return { by, rule: hidingRule(by, 'visibility', known) };
}

/**
 * The ancestor that clips an element away with no means to scroll to it.
 * @param {Element} el
 */
function collapsedAround(el) {
  return flatClosest(flatParent(el), (outer) => {
    const { overflow, display } = styleOf(outer);
    return /hidden|clip/.test(overflow) && display !== 'contents' && !hasRoom(outer.getBoundingClientRect());
  });
}

/** The fixed element that lies over all of the viewport, as a consent banner's backdrop does. */
function backdropOverPage() {
  const backdrop = flatClosest(deepHit(1, 1), (el) => styleOf(el).position === 'fixed');
  const box = backdrop?.getBoundingClientRect();
  const { width = innerWidth, height = innerHeight } = visualViewport ?? {};
  // A fixed backdrop that lies below the content is only hit where there is none.
  return backdrop && box && box.right >= width && box.bottom >= height && layerOf(backdrop) > 0 ? backdrop : null;
}

/** How high an element is drawn among its siblings. @param {Element} el */
function layerOf(el) {
  const { position, zIndex } = styleOf(el);
  return position === 'static' ? flowLayer : Number(zIndex) || 0;
}

/**
 * What is laid over all of an element that is out of view. No hit test reaches there, so
 * this goes by boxes, and looks where a cover mostly stands: beside it, or a few levels up.
 * @param {Element} el
 */
function coverOffScreen(el) {
  const box = el.getBoundingClientRect();
  let layer = layerOf(el);
  for (let inner = el, level = 0; inner.parentElement && level < coverLevels; inner = inner.parentElement, level++) {
    layer = Math.max(layer, layerOf(inner));
    const { previousElementSibling: before, nextElementSibling: after, parentElement: parent } = inner;
    for (const other of new Set([after, parent.lastElementChild, before, parent.firstElementChild])) {
      if (!other || other === inner || styleOf(other).position !== 'absolute') continue;
      const later = inner.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;
      const above = layerOf(other) > layer || (later && layerOf(other) === layer);
      const over = other.getBoundingClientRect();
      const whole =
        over.left <= box.left && over.right >= box.right && over.top <= box.top && over.bottom >= box.bottom;
      if (above && whole && isShown(other) && styleOf(other).pointerEvents !== 'none') return other;
    }
  }
  return null;
}

/**
 * What is in the way of dowser's press on a visible element.
 * @param {Element} el
 * @param {Element | null} modal
 * @param {Element | null} backdrop
 * @returns {{ problem: string, by?: Element | null, point?: import('../dom/geometry.js').Point }}
 */
function pressProblem(el, modal, backdrop) {
  if (modal && !flatContains(modal, el)) return { problem: 'covered', by: modal };
  const inert = flatClosest(el, (outer) => markupOf(outer).inert);
  if (inert) return { problem: 'inert', by: inert };
  /** @param {number[]} grids */
  const sample = (grids) => findPoints(el, { throughControls: true, grids });
  const inView = !placementOf(el, false).offscreen;
  // The centre is tried alone first: with finer grids, findPoints goes on to look for a point that misses the controls inside.
  const centre = inView ? sample([1]) : { points: [], cover: null };
  const { points, cover } = inView && !centre.points.length ? sample(finerGrids) : centre;
  if (points.length) return { problem: '', point: points[0] };
  if (cover && !flatContains(cover, el)) return { problem: 'covered', by: cover };
  if (styleOf(el).pointerEvents === 'none') return { problem: 'no pointer events' };
  const clip = cover ?? collapsedAround(el);
  if (clip) return { problem: 'clipped', by: clip };
  const beforePage = partsOf(el)
    .flatMap(boxesOf)
    .every((box) => box.bottom + scrollY <= 0 || (box.right + scrollX <= 0 && styleOf(el).direction === 'ltr'));
  const scrolled = flatClosest(
    flatParent(el),
    (outer) => outer !== document.scrollingElement && outer.scrollTop + outer.scrollLeft,
  );
  if (beforePage && !scrolled) return { problem: 'outside' };
  const farCover =
    coverOffScreen(el) ??
    (backdrop && !flatClosest(el, (outer) => layerOf(outer) >= layerOf(backdrop)) ? backdrop : null);
  return farCover && !partsOf(el).includes(farCover)
    ? { problem: 'covered', by: farCover }
    : { problem: 'out of view' };
}

/**
 * What lies over the centre of an element, which is where other tools press.
 * @param {Element} el
 */
function centreCover(el) {
  const [box] = [...el.getClientRects()].map((whole) => visiblePart(el, whole)).filter(hasRoom);
  if (!box) return null;
  const { x, y } = centreOf(box);
  const hit = deepHit(x, y);
  return flatContains(el.closest('button,a,[role=button],[role=link]') ?? el, hit) ? null : hit;
}

/**
 * What must be hovered to show an element. In `li:hover > ul`, the li has no name, so its first control stands for it.
 * @param {Element} el
 */
function whatToHover(el) {
  const trigger = hoverTriggerOf(el);
  if (!trigger || isControl(trigger)) return trigger;
  const first = selectIn(trigger, '*').find(isControl);
  return first && hoverTriggerOf(first) !== trigger ? first : trigger;
}

/** "closed" if any shadow root around an element is, else "open", or '' outside all. @param {Element} el @returns {string} */
function shadowModeOf(el) {
  const root = el.getRootNode();
  if (!(root instanceof ShadowRoot)) return '';
  return shadowModeOf(root.host) === 'closed' ? 'closed' : root.mode;
}

/** @param {number} id */
export function explainNode(id) {
  pageVersion();
  const el = nodeOf(id);
  return el && explainer(false)(el);
}

/**
 * Makes the function that gives an element's inpage.Explanation.
 * @param {boolean} forTools whether to add what only matters to other tools
 */
export function explainer(forTools) {
  /** @type {RulesByRoot} */
  const known = new Map();
  const modal = topModal();
  const backdrop = backdropOverPage();
  /** @param {Element | null | undefined} el */
  const tag = (el) => (el ? tagOf(el) : '');
  return (/** @type {Element} */ el) => {
    const hiding = isMatchVisible(el) ? null : hidingOf(el, known);
    const { problem, by, point } = hiding
      ? { problem: 'hidden', by: hiding.by, point: undefined }
      : pressProblem(el, modal, backdrop);
    const trigger = whatToHover(el);
    const root = el.getRootNode();
    return {
      row: rowOf(el).encode(),
      tag: tagOf(el),
      problem,
      by: tag(by),
      bySelf: by === el,
      rule: hiding?.rule,
      point,
      disabled: isDisabled(el),
      trigger: trigger ? rowOf(trigger).encode() : '',
      shadow: shadowModeOf(el),
      host: root instanceof ShadowRoot ? tagOf(root.host) : '',
      ariaHiddenBy: tag(ariaHiddenBy(el)),
      ...(forTools && {
        boxless: !hasVisibleBox(el),
        transparent: !el.checkVisibility({ opacityProperty: true }),
        centreCover: tag(centreCover(el)),
      }),
    };
  };
}
