// Tells apart controls that have the same role and name, or no name.
//
// Each twin's own territory is its largest ancestor that holds no other twin: a
// table row, a card. Its context is the first text there that fewest of the
// other twins also have. Finding the territories costs one visit an ancestor.

import { flatParent, tagOf } from './dom.js';
import { contentOf, displayOf, factsOf, markupOf, Takes } from './facts.js';
import { hasInk, opaqueTags, tidy } from './names.js';
import { isSecret } from './roles.js';
import { byOrder, fieldValue, noReach } from './rows.js';

/** @typedef {import('./rows.js').Row} Row */

const longestContext = 60;
const contextChoices = 6;
const nodesPerContext = 150;
/** A nameless control is known by what is right beside it. */
const namelessReach = 2;
const namelessNeighbours = 4;

/**
 * The first pieces of text that show in an element, headings first.
 * @param {Element} outer
 * @param {Element | null} except
 * @param {number} [count]
 */
export function textsIn(outer, except, count = contextChoices) {
  /** @type {string[]} */
  const texts = [];
  /** @type {string[]} */
  const headings = [];
  let budget = nodesPerContext;
  // A field's content may name the button beside it, but not another field: that would change as a form is filled.
  const withValues = except && !markupOf(except).takes;
  /** @param {import('./facts.js').Facts} facts @param {string[]} into */
  const visit = (facts, into) => {
    const { el } = facts;
    if (el === except || (el !== outer && displayOf(facts) === 'none')) return;
    const markup = markupOf(el, facts);
    if (withValues && markup.type && markup.takes === Takes.text && !isSecret(el)) into.push(fieldValue(el));
    else if (markup.role === 'img') into.push(el.getAttribute('alt') ?? '');
    if (opaqueTags.has(facts.tag)) return;
    const { items, inked } = contentOf(facts);
    for (const item of items) {
      if (--budget < 0 || headings.length + texts.length > count * 2) break;
      if (typeof item !== 'string') visit(item, markupOf(item.el, item).role === 'heading' ? headings : into);
      else if (inked && hasInk(item)) into.push(item);
    }
  };
  visit(factsOf(outer), texts);
  const worded = [...headings, ...texts].filter((text) => /[\p{L}\p{N}]/u.test(text));
  return worded.slice(0, count).map((text) => tidy(text, longestContext));
}

/** The nearest text before an element, for controls that sit side by side with their labels. @param {Element} el */
function textBefore(el) {
  let node = el.previousSibling;
  for (let steps = 0; node && steps < 8; steps++, node = node.previousSibling) {
    if (node instanceof Text && /[\p{L}\p{N}]/u.test(node.data)) return [tidy(node.data, longestContext)];
    const texts =
      node instanceof Element && !markupOf(node).control && node.checkVisibility() ? textsIn(node, null) : [];
    if (texts.length) return texts;
  }
  return [];
}

/**
 * The texts that could be an element's context.
 * @param {Element} el
 * @param {number} reach how many ancestors up its territory is
 * @param {number} [count]
 */
export function contextsOf(el, reach, count = contextChoices) {
  if (reach === noReach) return [tagOf(el)];
  let territory = el;
  for (let i = 0; i < reach; i++) territory = flatParent(territory) ?? territory;
  const texts = territory === el ? [] : textsIn(territory, el, count);
  return texts.length ? texts : textBefore(territory);
}

/** @param {Element} el */
function isRecord(el) {
  const role = markupOf(el).role;
  return role === 'row' || role === 'article';
}

/**
 * Finds how far up each twin's territory is.
 * @param {Row[]} twins
 */
function measureReach(twins) {
  /** Whether an ancestor holds more than one twin. @type {Map<Element, boolean>} */
  const shared = new Map();
  for (const { el } of twins) {
    for (let outer = flatParent(el); outer; outer = flatParent(outer)) {
      const met = shared.has(outer);
      shared.set(outer, met);
      if (met) break;
    }
  }
  for (const row of twins) {
    const limit = row.name || twins.length > 1 ? byOrder - 1 : namelessReach;
    for (let outer = flatParent(row.el); outer && row.reach < limit; outer = flatParent(outer)) {
      if (shared.get(outer) || outer === document.body) break;
      if (limit === namelessReach && outer.childElementCount > namelessNeighbours) break;
      row.reach++;
      if (isRecord(outer)) break;
    }
  }
}

/** @param {Row[]} twins */
function tellApart(twins) {
  measureReach(twins);
  const choices = twins.map((row) => contextsOf(row.el, row.reach));
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const texts of choices) for (const text of new Set(texts)) uses.set(text, (uses.get(text) ?? 0) + 1);
  twins.forEach((row, i) => {
    let fewest = Number.POSITIVE_INFINITY;
    for (const text of choices[i]) {
      // A bare number may be the row's place, which stays when the row is reused.
      const count = (uses.get(text) ?? 0) + (/\p{L}/u.test(text) ? 0 : 0.5);
      if (count < fewest && text !== row.name) [row.context, fewest] = [text, count];
      if (fewest === 1) break;
    }
    if (!row.name && (!row.context || (twins.length === 1 && !row.takes))) {
      [row.context, row.reach] = [tagOf(row.el), noReach];
    } else if (row.name && fewest >= twins.length) [row.context, row.reach] = [`${i + 1} of ${twins.length}`, byOrder];
  });
}

/** Gives a context to each control that needs one. @param {Row[]} controls */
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
  for (const twins of alike.values()) if (twins.length > 1 || !twins[0].name) tellApart(twins);
}
