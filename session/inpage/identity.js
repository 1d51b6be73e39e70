// A list reuses its nodes, so a "Delete" may come to stand beside another item
// while it is on screen. A row that shows no text of its item keeps some
// unshown, to be checked before an action.

import { contentOf, displayOf, markupOf, parentOf } from './facts.js';
import { hasInk, opaqueTags, readable } from './names.js';
import { wordSet } from './roles.js';

/**
 * @typedef {import('./facts.js').Facts} Facts
 * @typedef {import('./rows.js').Row} Row
 */

const recordRoles = wordSet('listitem row article treeitem option');
const itemClass = /(^|[\s_-])(item|row|card|entry|tile)(\s|$)|[a-z](Item|Row|Card)(\b|_)/;
const farthestItem = 6;
const nodesPerItem = 60;
const longestItemText = 60;
/** Text that changes while its item stays: a time, an amount, a count. */
const tickingText = /^\P{L}*$|^\W*\d|\d:\d\d|:\s*\d|\(\d+\)|\d\s?(%|m?s\b|sec|min|hour)|\bago\b|(…|\.\.\.)\s*$/u;

/** Whether an element is one thing of a list, table or grid, even if it is the only one just now. @param {Facts} facts */
export function isListItem(facts) {
  const { role, classes, itemKey } = markupOf(facts.el, facts);
  if (recordRoles.has(role) || itemKey || (classes !== '' && itemClass.test(classes))) return true;
  const siblings = facts.home?.elements ?? [];
  // An item in the middle has its like at either end.
  const other = siblings.length > 1 && (siblings.at(-1) === facts ? siblings.at(-2) : siblings.at(-1));
  if (!other || facts.tag === 'td' || other.tag !== facts.tag || markupOf(other.el, other).classes !== classes)
    return false;
  const [own, others] = [contentOf(facts).elements, contentOf(other).elements];
  return own.length > 1 && own.length === others.length && own.every((part, i) => part.tag === others[i].tag);
}

/** The item around a control. @param {Facts} facts */
export function itemAround(facts) {
  for (let outer = parentOf(facts), up = 0; outer && up < farthestItem; outer = parentOf(outer), up++) {
    if (outer.tag === 'body') break;
    if (isListItem(outer)) return outer;
  }
  return null;
}

/**
 * The first texts of an item that say what it is, and not how it is doing.
 * @param {Facts} item
 * @param {number} count
 */
function steadyTexts(item, count) {
  /** @type {string[]} */
  const texts = [];
  let budget = nodesPerItem * count;
  /** @param {Facts} facts */
  const visit = (facts) => {
    const { live, role, takes } = markupOf(facts.el, facts);
    if (live || takes || role === 'button' || opaqueTags.has(facts.tag) || displayOf(facts) === 'none') return;
    for (const part of contentOf(facts).items) {
      if (texts.length >= count || --budget < 0) return;
      if (typeof part !== 'string') visit(part);
      else if (hasInk(part) && !tickingText.test(part)) texts.push(readable(part, longestItemText));
    }
  };
  visit(item);
  return texts;
}

/** The text that a control's item is known by, or '' if it has no item or is that text itself. @param {Row} row */
export function itemTextOf(row) {
  const item = itemAround(row.facts);
  const text = (item && steadyTexts(item, 1)[0]) || '';
  return row.name.includes(text.replace(/…$/, '')) ? '' : text;
}

/** The texts among which itemTextOf's must still be: an item that has opened has new ones ahead of the old. @param {Row} row */
export function itemTextsNow(row) {
  const item = itemAround(row.facts);
  return item ? steadyTexts(item, 40) : null;
}
