// Runs a parsed selector in one document. Go parses it, and takes it from frame
// to frame: see package query.

import { flatClosest, flatContains, flatParent, idOf, nodeOf } from '../dom/dom.js';
import { isControl, markupOf } from '../dom/markup.js';
import { isShown } from '../dom/visible.js';
import { Takes } from '../generated.js';
import { rowOf } from '../list/describe.js';
import { cacheFor } from './cache.js';
import { explainer, isMatchVisible } from './explain.js';
import { runParts } from './parts.js';
import { closestAbove, SelectorFault } from './search.js';
import { patternTest } from './text.js';

/**
 * @typedef {import('./search.js').Search} Search
 * @typedef {object} Request inpage.Search, which explains the fields
 * @property {import('./parts.js').Part[]} parts
 * @property {import('./search.js').Piercing} piercing
 * @property {boolean} prefersOpen
 * @property {boolean} toControls
 * @property {boolean} countsHidden
 * @property {boolean} rows
 * @property {number} explained
 * @property {number} limit
 * @property {number} enough
 * @property {number} visibleAmong
 * @property {number} around
 */

/** The most characters of a near miss's text that go to Go. */
const longestReport = 2000;

/**
 * Whether the element before or after one has the same tag, and passes a test.
 * @param {Element} el
 * @param {(other: Element) => boolean} test
 */
export function hasLikeNeighbour(el, test = () => true) {
  return [el.previousElementSibling, el.nextElementSibling].some(
    (other) => other?.localName === el.localName && test(other),
  );
}

/**
 * The control that a piece of text is part of, or else the text's own element.
 * @param {Element} el
 */
export function controlAround(el) {
  const control = flatClosest(el, (outer) => isControl(outer) || outer instanceof HTMLLabelElement);
  if (!control || control === el || !isShown(el)) return labelledControl(el) ?? el;
  if (!isControl(control)) return labelledControl(control) ?? el;
  // In an editor, or among the items of a list that share one listener, it matters where the press lands.
  const markup = markupOf(control);
  if (markup.takes === Takes.text) return el;
  for (let inner = el; inner !== control && !markup.control; inner = flatParent(inner) ?? control) {
    if (hasLikeNeighbour(inner, (other) => other.className === inner.className)) return el;
  }
  return control;
}

/** @param {Element} label */
function labelledControl(label) {
  const control = label instanceof HTMLLabelElement && !isControl(label) && isShown(label) && label.control;
  return control && isMatchVisible(control) ? control : null;
}

/**
 * Runs a request's parts over the document, and returns the search that found something.
 * @param {import('./cache.js').SearchCache} cache
 * @param {Pick<Request, 'parts' | 'piercing' | 'prefersOpen' | 'countsHidden'>} request
 * @param {number} [enough]
 */
export function runRequest(cache, { parts, piercing, prefersOpen, countsHidden }, enough = Infinity) {
  // What Playwright finds must be found here too, though a closed root's text or elements would change the outcome.
  const twice = piercing === 'all' && cache.roots.some((root) => root.mode === 'closed');
  /** @type {import('./search.js').Piercing[]} */
  const order = !twice ? [piercing] : prefersOpen ? ['open', 'all'] : ['all', 'open'];
  // Without shadow roots, every tool finds the same, but for a link's text.
  const sameForAll = !cache.roots.length && !parts.some((part) => part.kind === 'link');
  let search = cache.search(piercing, countsHidden);
  for (const next of order) {
    search = cache.search(next, countsHidden);
    const key = JSON.stringify([sameForAll || next, countsHidden, enough, parts]);
    try {
      compilePatterns(search, parts);
      const found = cache.results.get(key) ?? runParts(search, parts, document, enough);
      cache.results.set(key, found);
      if (found.length) return { search, found };
    } catch (error) {
      throw faultOf(error, search);
    }
  }
  return { search, found: [] };
}

/**
 * Has a bad regular expression refused even if the search never gets as far as its part.
 * @param {Search} search
 * @param {any} value a selector's parts, or anything inside them
 */
function compilePatterns(search, value) {
  search.column = value.column ?? search.column;
  if (value.mode === 'regexp') patternTest(search, value);
  for (const inner of Object.values(value)) if (typeof inner === 'object') compilePatterns(search, inner);
}

/**
 * The browser refuses a bad regular expression, CSS or XPath by throwing.
 * @param {unknown} error
 * @param {Search} search
 */
function faultOf(error, search) {
  if (error instanceof SelectorFault) return Object.assign(error, { column: search.column });
  const refused = error instanceof SyntaxError || error instanceof DOMException;
  const wrongType = error instanceof TypeError && error.message.includes('node set');
  if (!refused && !wrongType) return error;
  const reason = wrongType
    ? 'it gives a value, not elements'
    : error.message.replace(/^Failed to execute .*?: |: \/.{80,}\/\w*(?=: )/s, '');
  return Object.assign(new SelectorFault(reason), { column: search.column });
}

/**
 * The text in which a near miss's pattern was found, at or around a match.
 * @param {Search} search
 * @param {Element} el
 */
function reportedText(search, el) {
  const owner = search.reported.size ? closestAbove(el, (outer) => search.reported.has(outer)) : null;
  return (owner && search.reported.get(owner)?.slice(0, longestReport)) ?? '';
}

/** Whether an element is a row of a list or a table, or one of several cards. @param {Element} el */
function isItem(el) {
  if (el.matches('li,tr,article,[role=row],[role=listitem],[role=treeitem]')) return true;
  const alike = hasLikeNeighbour(el, (other) => other.classList[0] === el.classList[0]);
  return alike && el.childElementCount > 1 && !el.matches('td,th,[role=cell],[role=gridcell]');
}

/**
 * The visible matches in an element, or if there are none, in the item that it is part of.
 * @param {Element[]} matches
 * @param {Element | null} el
 */
function matchesAround(matches, el) {
  const inside = (/** @type {Element | null} */ outer) =>
    matches.filter((match) => outer && flatContains(outer, match) && isMatchVisible(match));
  const own = inside(el);
  return own.length ? own : inside(flatClosest(el, isItem));
}

/**
 * Finds a selector's matches in this document.
 * @param {number} cacheId
 * @param {Request} request
 */
export function queryDocument(cacheId, request) {
  try {
    const { search, found } = runRequest(cacheFor(cacheId), request, request.enough || Infinity);
    const standsFor = new Map(request.toControls ? found.map((el) => [controlAround(el), el]) : []);
    const all = request.toControls ? [...standsFor.keys()] : found;
    const matches = request.around ? matchesAround(all, nodeOf(request.around)) : all;
    const explain = request.explained && matches.length ? explainer(request.piercing !== 'all') : null;
    const hits = [];
    let visibles = 0;
    for (const [i, el] of matches.entries()) {
      if (i >= request.limit && matches.length > request.visibleAmong) break;
      const visible = isMatchVisible(el);
      if (visible) visibles++;
      if (i < request.limit || (visible && visibles <= request.limit)) {
        const facts = explain && i < request.explained ? explain(el) : { row: request.rows ? rowOf(el).encode() : '' };
        hits.push({ node: idOf(el), visible, facts, seen: reportedText(search, standsFor.get(el) ?? el) });
      }
    }
    return { total: matches.length, visible: visibles, hits };
  } catch (error) {
    if (!(error instanceof SelectorFault)) throw error;
    return { fault: { column: error.column, message: error.message, advice: error.advice } };
  }
}
