// A page may reuse a list's nodes, so that the "Delete" that was beside "Apples" is now
// beside "Pears". So a row keeps a text of its item, which is checked before an action.

import { contentOf, opaqueTags, parentOf } from '../dom/content.js';
import { displayOf } from '../dom/facts.js';
import { markupOf } from '../dom/markup.js';
import { hasText, readable, wordSet } from '../dom/strings.js';
import { Context } from '../generated.js';

const recordRoles = wordSet('listitem row article treeitem option');
const itemClass = /(^|[\s_-])(item|row|card|entry|tile)(\s|$)|[a-z](Item|Row|Card)(\b|_)/;
const farthestItem = 6;
const nodesPerItem = 60;
const longestItemText = 60;
const recheckedTexts = 40;
/** Text that changes while its item stays: a time, an amount, a count. */
const changingText = /^\P{L}*$|^\W*\d|\d:\d\d|:\s*\d|\(\d+\)|\d\s?(%|m?s\b|sec|min|hour)|\bago\b|(…|\.\.\.)\s*$/u;

/** Whether an element is one thing of a list, table or grid, even if it is the only one just now. @param {Facts} facts */
export function isListItem(facts) {
  const { role, classes, itemKey } = markupOf(facts.el, facts);
  if (recordRoles.has(role) || itemKey || (classes !== '' && itemClass.test(classes))) return true;
  const siblings = facts.parentContent?.elements;
  if (!siblings || facts.tag === 'td' || contentOf(facts).elements.length < 2) return false;
  // A heading or a footer may stand at either end of the items.
  return [0, 1, -1].some((place) => isBuiltLike(facts, siblings.at(place)));
}

/** Whether another element is built as one is. @param {Facts} facts @param {Facts | undefined} other */
function isBuiltLike(facts, other) {
  if (!other || other === facts || other.tag !== facts.tag) return false;
  const [own, others] = [contentOf(facts).elements, contentOf(other).elements];
  if (own.length !== others.length) return false;
  const sameClasses = markupOf(other.el, other).classes === markupOf(facts.el, facts).classes;
  return sameClasses && own.every((part, i) => part.tag === others[i].tag);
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
 * The first texts of an item that say what it is, and not its status.
 * @param {Facts} item
 * @param {number} count
 */
function stableTexts(item, count) {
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
      else if (hasText(part) && !changingText.test(part)) texts.push(readable(part, longestItemText));
    }
  };
  visit(item);
  return texts;
}

/** Gives controls the text that their item is known by, unless that is their own name. @param {Row[]} rows in page order */
export function addItemTexts(rows) {
  let [item, text] = [/** @type {Facts | null} */ (null), ''];
  for (const row of rows) {
    const around = itemAround(row.facts);
    if (around !== item) [item, text] = [around, (around && stableTexts(around, 1)[0]) || ''];
    if (row.name.includes(text.length < longestItemText ? text : text.slice(0, -1))) continue;
    row.item = text;
    row.reach = Context.byItem;
  }
}

/** The texts among which a row's item text must still be: an item that has opened has new ones ahead of the old. @param {Row} row */
export function itemTextsNow(row) {
  const item = itemAround(row.facts);
  return item ? stableTexts(item, recheckedTexts) : null;
}
