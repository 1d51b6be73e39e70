// What a scan asks of the layout: whether an element has any room, is far off screen, or stands in a row.

import { boxesOf } from '../dom/boxes.js';
import { contentOf, parentOf } from '../dom/content.js';
import { idOf } from '../dom/dom.js';
import { displayOf, isInline, styleOf } from '../dom/facts.js';
import { hidesTextArea } from '../dom/hit.js';
import { markupOf } from '../dom/markup.js';

/** The most siblings that two measurements may place off screen. */
const longestRun = 20;
/** How far up from a text a table's row may be, and a row that is only laid out as one. */
const rowDepth = 6;
const layoutDepth = 2;

/** Whether an element clips its content to nothing, as a closed accordion does. @param {Facts} facts */
export function isCollapsed(facts) {
  const { el } = facts;
  const display = displayOf(facts);
  if (isInline(display) || display.startsWith('table') || facts.tag === 'html' || facts.tag === 'body') return false;
  const style = styleOf(el, facts);
  if (style.overflow === 'visible') return false;
  const flat = el.clientHeight === 0 && style.overflowY !== 'visible' && !hidesTextArea(el);
  return flat || (el.clientWidth === 0 && style.overflowX !== 'visible');
}

/** Whether an element is far, which is more than the window's height, above the window (-1), below it (1), or neither. @param {Facts} facts */
function farSide({ el }) {
  const box = el.getBoundingClientRect();
  return box.height > 0 ? Number(box.top > 2 * innerHeight) - Number(box.bottom < -innerHeight) : 0;
}

/** Whether an element is far below the window, or has been scrolled far above it. @param {Element} el */
export function isFarOff(el) {
  const { top, bottom } = el.getBoundingClientRect();
  return top > 2 * innerHeight || (bottom < -innerHeight && top + scrollY > 0);
}

/**
 * How many siblings from one on are far off screen. A run of one tag is taken to lie between its ends.
 * @param {Facts[]} siblings
 * @param {number} from
 */
export function farRun(siblings, from) {
  const side = farSide(siblings[from]);
  if (!side) return 0;
  let last = from;
  while (last < from + longestRun && siblings[last + 1]?.tag === siblings[from].tag) last++;
  return last > from && farSide(siblings[last]) === side ? last - from + 1 : 1;
}

/** Whether an element or one of its children takes up any room. @param {Element} el @returns {boolean} */
export function hasArea(el) {
  const box = el.getBoundingClientRect();
  return (box.width > 0 && box.height > 0) || boxesOf(el).length > 0;
}

/** Whether an element takes up most of another's width. @param {Element} el @param {Element} outer */
export function fills(el, outer) {
  return 2 * el.getBoundingClientRect().width >= outer.getBoundingClientRect().width;
}

/** Whether an element takes up most of another's width and height. @param {Element} el @param {Element} outer */
export function isMostOf(el, outer) {
  return fills(el, outer) && 2 * el.getBoundingClientRect().height >= outer.getBoundingClientRect().height;
}

/** The number of the row in which a text stands beside others, so that a change is reported with them; or 0. @param {Facts} text */
export function lineOf(text) {
  /** @type {Facts | null} */
  let laidOut = null;
  for (let up = 0, outer = parentOf(text); outer && up < rowDepth; up++, outer = parentOf(outer)) {
    const display = displayOf(outer);
    if (display === 'table-row' || markupOf(outer.el, outer).role === 'row') return idOf(outer.el);
    if (laidOut || up >= layoutDepth || contentOf(outer).elements.length < 2) continue;
    if (display === 'grid' || (display === 'flex' && styleOf(outer.el, outer).flexDirection === 'row')) laidOut = outer;
  }
  return laidOut ? idOf(laidOut.el) : 0;
}
