// Tells apart controls that have the same role and name, or no name.
//
// Each twin's own territory is its largest ancestor that holds no other twin: a
// table row, a card. Its context is the first text there that fewest of the
// other twins also have. Finding the territories costs one visit an ancestor.

import { contentOf, parentOf } from '../dom/content.js';
import { tagOf } from '../dom/dom.js';
import { scans } from '../dom/facts.js';
import { markupOf } from '../dom/markup.js';
import { Context, Kind, State } from '../generated.js';
import { isTickBox, labelAround, pictureOf } from './guess.js';
import { addItemTexts, isListItem, itemAround, itemTextsNow } from './identity.js';
import { contextChoices, Near, textBeside, textsIn } from './nearby.js';

/**
 * @typedef {import('../dom/facts.js').Facts} Facts
 * @typedef {import('./row.js').Row} Row
 */

/** A nameless control is known by what is right beside it. */
const namelessReach = 2;
const namelessNeighbours = 4;
/** Icons that look alike are often unrelated, and what is far from one says nothing of it. */
const guessedReach = 2;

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
  if (reach === Context.byItem) return itemTextsNow(row);
  if (reach >= Context.byOrder) return reach === Context.ownHint ? [hintOf(row)] : null;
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
    const limit = row.name || twins.length > 1 ? Context.byItem - 1 : namelessReach;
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
function distinguish(twins, read) {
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
      [row.context, row.reach] = [hintOf(row), Context.ownHint];
    } else if (row.name && fewest >= twins.length)
      [row.context, row.reach] = [`${i + 1} of ${twins.length}`, Context.byOrder];
  });
  const hinted = twins.filter((row) => row.reach === Context.ownHint);
  for (const same of Map.groupBy(hinted, (row) => row.context).values()) {
    for (const [i, row] of same.length > 1 ? same.entries() : [])
      [row.context, row.reach] = [`${row.context} · ${i + 1} of ${same.length}`, Context.byOrder];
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
  for (const twins of alike.values()) if (twins.length > 1 || !twins[0].name) distinguish(twins, read);
  for (const row of controls) {
    const picture = row.name.length < 4 && !row.context && /^\P{L}+$/u.test(row.name) && hintOf(row);
    if (picture && picture !== row.name) [row.context, row.reach] = [picture, Context.ownHint];
  }
  addItemTexts(controls.filter((row) => !row.context || row.reach >= Context.byOrder));
}
