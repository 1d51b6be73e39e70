// The state of one search of a document: which shadow roots it enters, and what
// it has worked out about the page, which cannot change while it runs.

import { allRoots, isOverlay } from '../dom/dom.js';
import { factsOf } from '../dom/facts.js';
import { adoptRoot, pageVersion } from '../dom/watch.js';

/**
 * Which shadow roots a search enters: all, as dowser does; the open ones, as
 * Playwright does; or none, as SeleniumBase does.
 * @typedef {'all' | 'open' | 'light'} Piercing
 * @typedef {Document | ShadowRoot | Element} Scope
 */

/** The page cannot draw or answer while a search runs, so one that takes this many milliseconds is given up. */
const searchBudget = 2000;

/** A fault in a selector that only the browser can see. */
export class SelectorFault extends Error {
  column = 1;
}

/**
 * The node above another in the DOM, where a shadow root hangs below its host.
 * @param {Node} node
 * @returns {Scope | null}
 */
export function nodeAbove(node) {
  return /** @type {Scope | null} */ (node.parentNode ?? (node instanceof ShadowRoot ? node.host : null));
}

/**
 * The element above another in the DOM, out of a shadow root if need be.
 * @param {Node} node
 */
export function elementAbove(node) {
  return node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : null);
}

/**
 * Adds a node and all above it to a set.
 * @param {Set<Node>} marked
 * @param {Node} from
 */
export function markUpward(marked, from) {
  for (let node = /** @type {Node | null} */ (from); node && !marked.has(node); node = nodeAbove(node))
    marked.add(node);
}

/**
 * A native search, as an array. Indexing is several times faster than a NodeList's iterator.
 * @param {Scope} root
 * @param {string} css
 * @param {Element[]} [into]
 */
export function selectIn(root, css, into = []) {
  const list = root.querySelectorAll(css);
  for (let i = 0, count = list.length; i < count; i++) into.push(list[i]);
  return into;
}

/**
 * Each selector of a list costs a pass over the document, whereas the browser keeps count of a tag.
 * @param {string} css
 */
function withoutAbsentTags(css) {
  if (!/^[\w,[\]-]+$/.test(css)) return css;
  const present = css.split(',').filter((tag) => tag.includes('[') || document.getElementsByTagName(tag).length);
  return present.join() || css;
}

let parsedRootsAdopted = false;

/** A scan does not go into hidden parts of the page, but a hidden match in a shadow root there counts. */
function adoptParsedRoots() {
  if (parsedRootsAdopted) return;
  parsedRootsAdopted = document.readyState !== 'loading';
  const trees = allRoots();
  for (const tree of trees) {
    for (const { shadowRoot } of selectIn(tree, '*')) {
      if (shadowRoot && !factsOf(shadowRoot.host).shadow) {
        adoptRoot(shadowRoot);
        trees.push(shadowRoot);
      }
    }
  }
}

export class Search {
  /** @param {Piercing} piercing */
  constructor(piercing) {
    this.piercing = piercing;
    /** Whether a role also finds hidden elements, to tell if a selector will stay unique when they show. */
    this.countsHidden = false;
    /** The roots that it enters, by host. @type {Map<Node, ShadowRoot>} */
    this.shadows = new Map();
    /** Hosts and all above them. @type {Set<Node>} */
    this.aboveShadows = new Set();
    /** The text in which a pattern that asks for it was found. @type {Map<Element, string>} */
    this.reported = new Map();
    /** @type {Map<unknown, any>} */
    this.memos = new Map();
    this.deadline = 0;
    this.steps = 0;
    /** Where the part that is being run starts, for a fault's message. */
    this.column = 1;
    for (const root of piercing === 'light' ? [] : allRoots()) {
      if (!(root instanceof ShadowRoot) || isOverlay(root.host)) continue;
      if (piercing === 'open' && root.mode !== 'open') continue;
      this.shadows.set(root.host, root);
      markUpward(this.aboveShadows, root.host);
    }
  }

  /**
   * Works something out once a search.
   * @template T
   * @param {unknown} key
   * @param {() => T} make
   * @returns {T}
   */
  once(key, make) {
    let value = this.memos.get(key);
    if (value === undefined) {
      value = make();
      this.memos.set(key, value);
    }
    return value;
  }

  /** Counts a step of work, and ends a search that is over its budget. */
  step() {
    if (++this.steps % 64 === 0 && performance.now() > this.deadline) {
      throw new SelectorFault(`it takes over ${searchBudget / 1000} s on this page; start it with something narrower`);
    }
  }

  /**
   * A scope and the shadow roots below it. Playwright lists a tree's own
   * matches before those in its shadow roots, and nth() counts in that order.
   * @param {Scope} scope
   * @returns {Scope[]}
   */
  treesIn(scope) {
    const trees = [scope];
    /** @param {Scope} node */
    const visit = (node) => {
      const root = this.shadows.get(node);
      if (root) trees.push(root);
      if (root && this.aboveShadows.has(root)) visit(root);
      for (let child = node.firstElementChild; child; child = child.nextElementSibling) {
        if (this.aboveShadows.has(child)) visit(child);
      }
    };
    if (this.aboveShadows.has(scope)) visit(scope);
    return trees;
  }

  /**
   * The elements below a scope that match CSS without combinators. The caller must not change the array.
   * @param {Scope} scope
   * @param {string} css
   * @returns {Element[]}
   */
  select(scope, css) {
    const collect = () => {
      /** @type {Element[]} */
      const found = [];
      for (const tree of this.treesIn(scope)) selectIn(tree, tree === document ? withoutAbsentTags(css) : css, found);
      return found;
    };
    return scope === document ? this.once(`select ${css}`, collect) : collect();
  }

  /**
   * Sorts elements into page order, with a host's shadow root after its children.
   * @param {Set<Element>} elements
   */
  inPageOrder(elements) {
    if (elements.size < 2) return [...elements];
    /** @type {Set<Node>} */
    const onTheWay = new Set();
    for (const el of elements) markUpward(onTheWay, el);
    /** @type {Element[]} */
    const sorted = [];
    /** @param {Scope} node */
    const visit = (node) => {
      if (node instanceof Element && elements.has(node)) sorted.push(node);
      for (let child = node.firstElementChild; child; child = child.nextElementSibling) {
        if (onTheWay.has(child)) visit(child);
      }
      const root = this.shadows.get(node);
      if (root && onTheWay.has(root)) visit(root);
    };
    // Starting at the lowest common ancestor keeps a search of each row from costing the whole table.
    const [first] = elements;
    const parent = first.parentElement;
    const siblings = parent && [...elements].every((el) => parent.contains(el));
    visit(siblings ? parent : document);
    return sorted;
  }
}

/**
 * The searches that Go makes to answer one question, such as a keystroke in the
 * lab. They share what they have worked out for as long as the DOM stays the same.
 */
export class Round {
  /** @param {string} key */
  constructor(key) {
    this.key = key;
    /** @type {Map<Piercing, Search>} */
    this.searches = new Map();
    const roots = allRoots();
    this.hasShadows = roots.length > 1;
    this.hasClosedShadows = roots.some((root) => root instanceof ShadowRoot && root.mode === 'closed');
    /** Whole results, by request. @type {Map<string, Element[]>} */
    this.results = new Map();
  }

  /**
   * @param {Piercing} piercing
   * @param {boolean} countsHidden
   */
  search(piercing, countsHidden) {
    const search = this.searches.get(piercing) ?? new Search(piercing);
    this.searches.set(piercing, search);
    return Object.assign(search, { countsHidden, reported: new Map(), deadline: performance.now() + searchBudget });
  }
}

/** Held weakly, so that it keeps no removed element alive. @type {WeakRef<Round> | undefined} */
let lastRound;

/** @param {number} id Go's number for the round */
export function roundOf(id) {
  adoptParsedRoots();
  const key = `${id} ${pageVersion()}`;
  const last = lastRound?.deref();
  const round = last?.key === key ? last : new Round(key);
  lastRound = new WeakRef(round);
  return round;
}
