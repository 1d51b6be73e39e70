// Searches as dowser makes them: with the shadow roots that it knows, closed ones too, and with what it keeps of each element.

import { allRoots, isOverlay } from '../dom/dom.js';
import { factsOf, styleOf } from '../dom/facts.js';
import { labelsOf, withGeneratedText } from '../dom/names.js';
import { isSecret } from '../dom/secrets.js';
import { sheetFacts } from '../dom/sheets.js';
import { adoptRoot, pageVersion } from '../dom/watch.js';
import { openRootsIn, Search, searchTimeout } from './search.js';

/** @typedef {import('./search.js').Piercing} Piercing */

/** @type {Partial<Search>} */
const lookups = {
  styleOf,
  labelsOf,
  isSecret,
  isOverlay,
  attribute: (el, name) => el.getAttribute(name) ?? factsOf(el).internals?.[name] ?? null,
  mayGenerateText: (el) => sheetFacts.generatesText && factsOf(el).plainUnder !== sheetFacts.version,
  withGeneratedText: (el, text) => withGeneratedText(factsOf(el), text, false),
};

/**
 * The searches that Go makes to answer one question, such as a keystroke in the
 * lab. They share what they have worked out for as long as the DOM stays the same.
 */
export class SearchCache {
  /** @type {Map<Piercing, Search>} */
  searches = new Map();
  /** Whole results, by request. @type {Map<string, Element[]>} */
  results = new Map();
  roots = allRoots().filter((root) => root instanceof ShadowRoot);

  /** @param {string} key */
  constructor(key) {
    this.key = key;
  }

  /**
   * @param {Piercing} piercing
   * @param {boolean} countsHidden
   */
  search(piercing, countsHidden) {
    const entered = () => this.roots.filter((root) => piercing === 'all' || piercing === root.mode);
    const search = this.searches.get(piercing) ?? Object.assign(new Search(piercing, entered()), lookups);
    this.searches.set(piercing, search);
    return Object.assign(search, { countsHidden, reported: new Map(), deadline: performance.now() + searchTimeout });
  }
}

let parsedRootsAdopted = false;

/** A scan does not go into hidden parts of the page, but a hidden match in a shadow root there counts. */
function adoptParsedRoots() {
  if (parsedRootsAdopted) return;
  parsedRootsAdopted = document.readyState !== 'loading';
  for (const root of allRoots().flatMap(openRootsIn)) adoptRoot(root);
}

/** Held weakly, so that it keeps no removed element alive. @type {WeakRef<SearchCache> | undefined} */
let lastCache;

/** @param {number} id Go's number for the question */
export function cacheFor(id) {
  adoptParsedRoots();
  const key = `${id} ${pageVersion()}`;
  const last = lastCache?.deref();
  const cache = last?.key === key ? last : new SearchCache(key);
  lastCache = new WeakRef(cache);
  return cache;
}
