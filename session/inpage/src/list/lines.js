// Finds which texts stand side by side, so that a change in one is reported with the rest of its row.

import { contentOf, parentOf } from '../dom/content.js';
import { idOf } from '../dom/dom.js';
import { displayOf, styleOf } from '../dom/facts.js';
import { markupOf } from '../dom/markup.js';

/** @typedef {import('../dom/facts.js').Facts} Facts */

/** How far up from a text a table's row may be, and a row that is only laid out as one. */
const rowDepth = 6;
const layoutDepth = 2;

/** The number of the row in which a text stands beside others, or 0. @param {Facts} text */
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
