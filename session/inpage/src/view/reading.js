// The page as text, and scrolling to read more of it.

import { mainCanvas } from '../dom/boxes.js';
import { opaqueTags } from '../dom/content.js';
import { deepHit, flatChildren, flatClosest, idOf, isFrame, isOverlay, nodeOf, selectEverywhere } from '../dom/dom.js';
import { isInline, styleOf } from '../dom/facts.js';
import { findPoints } from '../dom/hit.js';
import { isControl } from '../dom/markup.js';
import { tidy } from '../dom/strings.js';
import { isShown, topModal } from '../dom/visible.js';
import { Limit } from '../generated.js';

/** A page with a large canvas that overflows by fewer pixels than this was not made to scroll. */
const leastScroll = 50;
/** The most characters that are read of one document. */
const longestReading = 5_000_000;

/** The document's text in order, as inpage.Block. */
export function readBlocks() {
  /** @type {{ node: number, text?: string }[]} */
  const blocks = [];
  let room = longestReading;
  let run = '';
  /** @param {Element} block */
  const flush = (block) => {
    const lines = styleOf(block).whiteSpace.startsWith('pre') ? run.split('\n') : [run];
    for (const line of lines) {
      const text = room > 0 ? tidy(line, room) : '';
      room -= text.length;
      if (text) blocks.push({ node: idOf(block), text });
    }
    run = '';
  };
  /** @param {Element} el @param {Element} outer @param {number} depth */
  const visit = (el, outer, depth) => {
    const display = styleOf(el).display;
    if (display === 'none' || depth > Limit.depth || isOverlay(el)) return;
    const frame = isFrame(el);
    const flows = !frame && el.localName !== 'br' && (isInline(display) || /^(inline|table-cell)/.test(display));
    if (!flows && run) flush(outer);
    if (frame && isShown(el)) blocks.push({ node: idOf(el) });
    if (opaqueTags.has(el.localName)) return;
    const block = flows ? outer : el;
    const gap = isInline(display) ? '' : ' ';
    const closed = el.localName === 'details' && !el.hasAttribute('open');
    run += gap;
    for (const child of flatChildren(el)) {
      if (child instanceof Element) visit(child, block, depth + 1);
      else if (child instanceof Text && !closed && (!child.data.trim() || isShown(el))) run += child.data;
    }
    run += gap;
    if (!flows) flush(block);
  };
  if (document.documentElement) visit(document.documentElement, document.documentElement, 0);
  return blocks;
}

/** @param {Element} el */
function canScroll(el) {
  return (
    el.scrollHeight > el.clientHeight + 1 &&
    /auto|scroll/.test(styleOf(el).overflowY) &&
    el !== document.documentElement
  );
}

/** Where the wheel is turned on a page that has nothing to scroll. */
export function wheelPoint() {
  const canvas = mainCanvas(0);
  return (canvas && findPoints(canvas).points[0]) ?? { x: innerWidth / 2, y: innerHeight / 2 };
}

/** The page if it scrolls; else the pane in the middle of the window; else the largest, unless the page is a canvas. */
function mainScroller() {
  const page = document.scrollingElement;
  const locked = [document.documentElement, document.body].some(
    (el) => el && /hidden|clip/.test(styleOf(el).overflowY),
  );
  const modal = topModal();
  if (page && !locked && !modal && page.scrollHeight > page.clientHeight + 1) return page;
  const central = flatClosest(deepHit(innerWidth / 2, innerHeight / 2), canScroll);
  /** @param {Element} el */
  const area = (el) => el.clientWidth * el.clientHeight;
  const largest = () =>
    selectEverywhere('*')
      .filter((el) => el.clientHeight > 0 && canScroll(el) && isShown(el))
      .sort((a, b) => area(b) - area(a))[0];
  return central ?? (mainCanvas() ? null : largest());
}

/**
 * Scrolls the page's main content, and returns how far it went, or null if nothing here scrolls.
 * @param {number} pixels
 */
export function scrollMain(pixels) {
  const scroller = mainScroller();
  if (!scroller || (scroller.scrollHeight - scroller.clientHeight < leastScroll && mainCanvas())) return null;
  const before = scroller.scrollTop;
  scroller.scrollBy({ top: pixels, behavior: 'instant' });
  return scroller.scrollTop - before;
}

/**
 * The innermost element of a block that still holds some words, or the control around that.
 * @param {number} id
 * @param {string} words
 */
export function narrowTo(id, words) {
  const wanted = words.toLowerCase();
  /** @param {Node} node @returns {node is Element} */
  const holds = (node) =>
    node instanceof Element && isShown(node) && node.textContent.replace(/\s+/g, ' ').toLowerCase().includes(wanted);
  let el = nodeOf(id);
  const inLine = (/** @type {Element} */ child) => /^(inline|table-cell)/.test(styleOf(child).display);
  for (let inner = el; inner; inner = flatChildren(inner).filter(holds).find(inLine) ?? null) el = inner;
  return el ? idOf(flatClosest(el, isControl) ?? el) : id;
}
