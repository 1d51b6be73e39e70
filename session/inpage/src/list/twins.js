// Tells apart controls that have the same role and name, or no name.
//
// Each twin's own territory is its largest ancestor that holds no other twin: a
// table row, a card. Its context is the first text there that fewest of the
// other twins also have. Finding the territories costs one visit an ancestor.

import { tagOf } from '../dom/dom.js';
import { contentOf, displayOf, factsOf, markupOf, parentOf, scans } from '../dom/facts.js';
import { State, Takes } from '../generated.js';
import { isTickBox, labelAround, pictureOf } from './guess.js';
import { addItemTexts, isListItem, itemAround, itemTextsNow } from './identity.js';
import { hasInk, opaqueTags, readable } from '../dom/names.js';
import { isSecret } from '../dom/secrets.js';
import { byItem, byOrder, fieldValue, Kind, noReach } from './rows.js';

/**
 * @typedef {import('../dom/facts.js').Facts} Facts
 * @typedef {import('./rows.js').Row} Row
 */

const longestContext = 60;
const contextChoices = 7;
const nodesPerContext = 150;
/** A nameless control is known by what is right beside it. */
const namelessReach = 2;
const namelessNeighbours = 4;
const tallestLabel = 150;
/** Icons that look alike are often unrelated, and what is far from one says nothing of it. */
const guessedReach = 2;

/** What else counts as text near a control, and what does not. */
const Near = { values: 1, noControls: 2, noLabels: 4 };

/** Whether an element's text is another control's name. @param {Facts} facts @param {number} near a set of Near */
function isTaken(facts, near) {
  if (near & Near.noControls && facts.listedIn === scans.count) return true;
  return (near & Near.noLabels) !== 0 && facts.el instanceof HTMLLabelElement && facts.el.control !== null;
}

/**
 * The first pieces of text that show in an element, headings first.
 * @param {Facts} outer
 * @param {number} near a set of Near
 * @param {number} [count]
 */
export function textsIn(outer, near, count = contextChoices) {
  /** @type {string[]} */
  const texts = [];
  /** @type {string[]} */
  const headings = [];
  let budget = nodesPerContext;
  /** @param {Facts} facts @param {string[]} into */
  const visit = (facts, into) => {
    const { el } = facts;
    if (facts !== outer && displayOf(facts) === 'none') return;
    const markup = markupOf(el, facts);
    if (near & Near.values && markup.type && markup.takes === Takes.text && !isSecret(el)) into.push(fieldValue(el));
    else if (into !== headings && isTaken(facts, near)) return;
    else if (markup.role === 'img') into.push(el.getAttribute('alt') ?? '');
    if (opaqueTags.has(facts.tag)) return;
    const { items, inked } = contentOf(facts);
    for (const item of items) {
      if (--budget < 0 || headings.length + texts.length > count * 2) break;
      if (typeof item !== 'string') visit(item, markupOf(item.el, item).role === 'heading' ? headings : into);
      else if (inked && hasInk(item)) into.push(item);
    }
  };
  visit(outer, texts);
  const worded = [...headings, ...texts].filter((text) => /[\p{L}\p{N}]/u.test(text));
  return [...new Set(worded.slice(0, count).map((text) => readable(text, longestContext)))];
}

/**
 * The nearest text on one side of an element, for controls that sit side by side with their labels.
 * @param {Element} el
 * @param {number} near
 * @param {'previousSibling' | 'nextSibling'} [side]
 */
function textBeside(el, near, side = 'previousSibling') {
  let node = el[side];
  for (let steps = 0; node && steps < 8; steps++, node = node[side]) {
    if (node instanceof Text && /[\p{L}\p{N}]/u.test(node.data)) return [readable(node.data, longestContext)];
    // A whole panel beside a nameless control is no label of it.
    if (near & Near.noLabels && node instanceof Element && node.clientHeight > tallestLabel) break;
    const texts =
      node instanceof Element && node.checkVisibility() ? textsIn(factsOf(node), near | Near.noControls) : [];
    if (texts.length) return texts;
  }
  return [];
}

/**
 * The texts that could be a control's context.
 * @param {Row} row
 * @param {number} reach how many ancestors up its territory is
 * @param {(territory: Facts, near: number) => string[]} read
 */
function choicesOf(row, reach, read) {
  // A box to tick stands before its words.
  const after = !row.name && isTickBox(row) ? textBeside(row.el, Near.noLabels, 'nextSibling') : [];
  if (after.length && !/\S/.test(row.el.previousSibling?.nodeValue ?? '')) return after;
  let territory = row.facts;
  let inItem = false;
  for (let i = 0; i < reach; i++) {
    territory = parentOf(territory) ?? territory;
    inItem &&= contentOf(territory).elements.length === 1;
    inItem ||= territory.listedIn === scans.count || isListItem(territory);
  }
  // An item's title is often a link. Anywhere else, another control's name would mislead.
  const near = (inItem && (row.name || !row.takes) ? 0 : Near.noControls) | (inItem && row.name ? 0 : Near.noLabels);
  const isNews = (/** @type {string} */ text) => !row.name.includes(text);
  // A field's content may name the button beside it, but not another field: that would change as a form is filled.
  const texts = reach ? read(territory, near | (row.takes ? 0 : Near.values)).filter(isNews) : [];
  return texts.length ? texts : textBeside(territory.el, row.name ? 0 : Near.noLabels).filter(isNews);
}

/** What an element says of itself, when no text near it says more. @param {Row} row */
function hintOf(row) {
  if (row.kind !== Kind.control) return tagOf(row.el);
  return row.name ? pictureOf(row.facts) : (row.takes && labelAround(row.facts)) || tagOf(row.el);
}

/**
 * The texts among which a row's context must still be, or null if it only has its place among its twins.
 * @param {Row} row
 * @param {number} reach
 */
export function contextsOf(row, reach) {
  if (reach === byItem) return itemTextsNow(row);
  if (reach >= byOrder) return reach === noReach ? [hintOf(row)] : null;
  // More texts than a scan chooses from: a card that has opened has new ones ahead of the old.
  return choicesOf(row, reach, (territory, near) => textsIn(territory, near, 6 * contextChoices));
}

/** Reads each territory once: the controls in one are twins of different sets. */
function territoryReader() {
  /** @type {Map<Facts, string[]>[]} */
  const known = Array.from({ length: 8 }, () => new Map());
  return (/** @type {Facts} */ territory, /** @type {number} */ near) => {
    const texts = known[near].get(territory) ?? textsIn(territory, near);
    known[near].set(territory, texts);
    return texts;
  };
}

/**
 * Finds how far up each twin's territory is.
 * @param {Row[]} twins
 */
function measureReach(twins) {
  /** Whether an ancestor holds more than one twin. @type {Map<Facts, boolean>} */
  const shared = new Map();
  for (const { facts } of twins) {
    for (let outer = parentOf(facts); outer; outer = parentOf(outer)) {
      const met = shared.has(outer);
      shared.set(outer, met);
      if (met) break;
    }
  }
  for (const row of twins) {
    const isIcon = row.name ? row.states & State.guessed : row.role === 'clickable';
    const limit = row.name || twins.length > 1 ? byItem - 1 : namelessReach;
    for (let outer = parentOf(row.facts); outer && row.reach < limit; outer = parentOf(outer)) {
      if (shared.get(outer) || outer.tag === 'body') break;
      if (isIcon && row.reach >= guessedReach && !itemAround(row.facts)) break;
      if (limit === namelessReach && contentOf(outer).elements.length > namelessNeighbours) break;
      row.reach++;
      const { role } = markupOf(outer.el, outer);
      if (role === 'row' || role === 'article') break;
    }
  }
}

/** @param {Row[]} twins @param {ReturnType<typeof territoryReader>} read */
function tellApart(twins, read) {
  measureReach(twins);
  const choices = twins.map((row) => choicesOf(row, row.reach, read));
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const text of choices.flat()) uses.set(text, (uses.get(text) ?? 0) + 1);
  twins.forEach((row, i) => {
    let fewest = Number.POSITIVE_INFINITY;
    for (const text of choices[i]) {
      // A bare number may be the row's place, which stays when the row is reused.
      const count = (uses.get(text) ?? 0) + (/\p{L}/u.test(text) ? 0 : 0.5);
      if (count < fewest) [row.context, fewest] = [text, count];
      if (fewest === 1) break;
    }
    if (!row.name && (!row.context || (twins.length === 1 && !row.takes && !isTickBox(row)))) {
      [row.context, row.reach] = [hintOf(row), noReach];
    } else if (row.name && fewest >= twins.length) [row.context, row.reach] = [`${i + 1} of ${twins.length}`, byOrder];
  });
  const hinted = twins.filter((row) => row.reach === noReach);
  for (const same of Map.groupBy(hinted, (row) => row.context).values()) {
    for (const [i, row] of same.length > 1 ? same.entries() : [])
      [row.context, row.reach] = [`${row.context} · ${i + 1} of ${same.length}`, byOrder];
  }
}

/** Gives a context to each control that needs one, and its item's text to the rest. @param {Row[]} controls */
export function addContexts(controls) {
  /** @type {Map<string, Row>} */
  const firstByName = new Map();
  /** @type {Map<string, Row[]>} */
  const alike = new Map();
  /** @param {Row} row */
  const add = (row) => {
    const key = `${row.role} ${row.name}`;
    if (alike.get(key)?.push(row) === undefined) alike.set(key, [row]);
  };
  const added = new Set();
  for (const row of controls) {
    const first = row.name ? firstByName.get(row.name) : row;
    if (!first) {
      firstByName.set(row.name, row);
      continue;
    }
    if (first !== row && !added.has(first)) {
      added.add(first);
      add(first);
    }
    add(row);
  }
  const read = territoryReader();
  for (const twins of alike.values()) if (twins.length > 1 || !twins[0].name) tellApart(twins, read);
  for (const row of controls) {
    const picture = row.name.length < 4 && !row.context && /^\P{L}+$/u.test(row.name) && hintOf(row);
    if (picture && picture !== row.name) [row.context, row.reach] = [picture, noReach];
  }
  addItemTexts(controls.filter((row) => !row.context || row.reach >= byOrder));
}
