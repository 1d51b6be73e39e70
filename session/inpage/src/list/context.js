// Gives a context to namesakes, which are controls with the same role and name, and to controls with no name.
//
// A namesake's scope is its largest ancestor that holds none of the others: a
// table row, a card. Its context is the first text there that fewest of the
// others also have. Finding the scopes costs one visit an ancestor.

import { contentOf, parentOf } from '../dom/content.js';
import { tagOf } from '../dom/dom.js';
import { scans } from '../dom/facts.js';
import { markupOf } from '../dom/markup.js';
import { Context, Kind, State } from '../generated.js';
import { enclosingLabel, iconNameOf, isCheckable } from './guess.js';
import { addItemTexts, isListItem, itemAround, itemTextsNow } from './identity.js';
import { contextChoices, Near, textBeside, textsIn } from './nearby.js';

/** A nameless control is known by what is right beside it. */
const namelessDepth = 2;
const namelessNeighbours = 4;
/** Icons that look alike are often unrelated, and what is far from one says nothing of it. */
const guessedDepth = 2;
/** A name that is this short and has no letter, such as "3" or "+", gets its icon as a context. */
const longestSign = 3;
/** A bare number loses a tie: it may be the row's place, which stays when the row is reused. */
const numberPenalty = 0.5;
/** More texts than a scan chooses from: a card that has opened has new ones ahead of the old. */
const recheckedTexts = 6 * contextChoices;

/**
 * The texts that could be a control's context.
 * @param {Row} row
 * @param {number} reach how many ancestors up its scope is
 * @param {(scope: Facts, near: number) => string[]} read
 */
function choicesOf(row, reach, read) {
  // A checkbox stands before its words.
  const after = !row.name && isCheckable(row) ? textBeside(row.el, Near.noLabels, 'nextSibling') : [];
  if (after.length && !/\S/.test(row.el.previousSibling?.nodeValue ?? '')) return after;
  let scope = row.facts;
  let inItem = false;
  for (let i = 0; i < reach; i++) {
    scope = parentOf(scope) ?? scope;
    inItem &&= contentOf(scope).elements.length === 1;
    inItem ||= scope.listedIn === scans.count || isListItem(scope);
  }
  // An item's title is often a link. Anywhere else, another control's name would mislead.
  const near = (inItem && (row.name || !row.takes) ? 0 : Near.noControls) | (inItem && row.name ? 0 : Near.noLabels);
  const isNotInName = (/** @type {string} */ text) => !row.name.includes(text);
  // A field's content may name the button beside it, but not another field: that would change as a form is filled.
  const texts = reach ? read(scope, near | (row.takes ? 0 : Near.values)).filter(isNotInName) : [];
  return texts.length ? texts : textBeside(scope.el, row.name ? 0 : Near.noLabels).filter(isNotInName);
}

/** What an element says of itself, when no text near it says more. @param {Row} row */
function hintOf(row) {
  if (row.kind !== Kind.control) return tagOf(row.el);
  return row.name ? iconNameOf(row.facts) : (row.takes && enclosingLabel(row.facts)) || tagOf(row.el);
}

/**
 * The texts among which a row's context must still be, or null if it only has its place among its namesakes.
 * @param {Row} row
 * @param {number} reach
 */
export function contextsOf(row, reach) {
  if (reach === Context.byItem) return itemTextsNow(row);
  if (reach >= Context.byOrder) return reach === Context.ownHint ? [hintOf(row)] : null;
  return choicesOf(row, reach, (scope, near) => textsIn(scope, near, recheckedTexts));
}

/** Reads each scope once: the controls in one are namesakes of different sets. */
function scopeReader() {
  /** @type {Map<Facts, string[]>[]} */
  const known = [];
  return (/** @type {Facts} */ scope, /** @type {number} */ near) => {
    known[near] ??= new Map();
    const texts = known[near].get(scope) ?? textsIn(scope, near);
    known[near].set(scope, texts);
    return texts;
  };
}

/**
 * Finds how far up each namesake's scope is.
 * @param {Row[]} namesakes
 */
function findScopes(namesakes) {
  /** Whether an ancestor holds more than one namesake. @type {Map<Facts, boolean>} */
  const shared = new Map();
  for (const { facts } of namesakes) {
    for (let outer = parentOf(facts); outer; outer = parentOf(outer)) {
      const met = shared.has(outer);
      shared.set(outer, met);
      if (met) break;
    }
  }
  for (const row of namesakes) {
    const isIcon = row.name ? row.states & State.guessed : row.role === 'clickable';
    const limit = row.name || namesakes.length > 1 ? Context.byItem - 1 : namelessDepth;
    for (let outer = parentOf(row.facts); outer && row.reach < limit; outer = parentOf(outer)) {
      if (shared.get(outer) || outer.tag === 'body') break;
      if (isIcon && row.reach >= guessedDepth && !itemAround(row.facts)) break;
      if (limit === namelessDepth && contentOf(outer).elements.length > namelessNeighbours) break;
      row.reach++;
      const { role } = markupOf(outer.el, outer);
      if (role === 'row' || role === 'article') break;
    }
  }
}

/** @param {Row[]} namesakes @param {ReturnType<typeof scopeReader>} read */
function distinguish(namesakes, read) {
  findScopes(namesakes);
  const choices = namesakes.map((row) => choicesOf(row, row.reach, read));
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const text of choices.flat()) uses.set(text, (uses.get(text) ?? 0) + 1);
  namesakes.forEach((row, i) => {
    let fewest = Number.POSITIVE_INFINITY;
    for (const text of choices[i]) {
      const count = (uses.get(text) ?? 0) + (/\p{L}/u.test(text) ? 0 : numberPenalty);
      if (count < fewest) [row.context, fewest] = [text, count];
      if (fewest === 1) break;
    }
    if (!row.name && (!row.context || (namesakes.length === 1 && !row.takes && !isCheckable(row)))) {
      [row.context, row.reach] = [hintOf(row), Context.ownHint];
    } else if (row.name && fewest >= namesakes.length)
      [row.context, row.reach] = [`${i + 1} of ${namesakes.length}`, Context.byOrder];
  });
  const hinted = namesakes.filter((row) => row.reach === Context.ownHint);
  for (const same of Map.groupBy(hinted, (row) => row.context).values()) {
    for (const [i, row] of same.length > 1 ? same.entries() : [])
      [row.context, row.reach] = [`${row.context} · ${i + 1} of ${same.length}`, Context.byOrder];
  }
}

/** Gives a context to each control that needs one, and its item's text to the rest. @param {Row[]} controls */
export function addContexts(controls) {
  const read = scopeReader();
  // Most names are unique, and a group for each would cost more than finding those that are not.
  const [seen, repeated] = [new Set(), new Set([''])];
  for (const { name } of controls) (seen.has(name) ? repeated : seen).add(name);
  const ambiguous = controls.filter((row) => repeated.has(row.name));
  for (const namesakes of Map.groupBy(ambiguous, (row) => `${row.role} ${row.name}`).values()) {
    if (namesakes.length > 1 || !namesakes[0].name) distinguish(namesakes, read);
  }
  for (const row of controls) {
    const picture = row.name.length <= longestSign && !row.context && /^\P{L}+$/u.test(row.name) && hintOf(row);
    if (picture && picture !== row.name) [row.context, row.reach] = [picture, Context.ownHint];
  }
  addItemTexts(controls.filter((row) => !row.context || row.reach >= Context.byOrder));
}
