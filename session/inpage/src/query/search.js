// The state of one search of a document: which shadow roots it enters, and what
// it has worked out about the page, which cannot change while it runs.
//
// Exported tests carry this module with parts.js, css.js, text.js, role.js and name.js, and run
// them in a page's own world. So these import only each other and dom/aria.js, and do nothing on import.

import { generatedText } from '../dom/aria.js';

/**
 * Which shadow roots a search enters: all, as dowser does; the open ones, as
 * Playwright does; or none, as SeleniumBase does.
 * @typedef {'all' | 'open' | 'light'} Piercing
 * @typedef {Document | ShadowRoot | Element} Scope
 */

/** The page cannot draw or answer while a search runs, so one that takes this many milliseconds is given up. */
export const searchTimeout = 2000;
/** Reading the clock costs more than testing an element, so it is read once in this many tests. */
const testsPerClockReading = 64;

/** A fault in a selector that only the browser can see. */
export class SelectorFault extends Error {
  column = 1;

  /** @param {string} message */
  constructor(message, advice = '') {
    super(message);
    this.advice = advice;
  }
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
 * The nearest of an element and those above it that passes a test.
 * @param {Element | null} from
 * @param {(el: Element) => unknown} test
 */
export function closestAbove(from, test) {
  let el = from;
  while (el && !test(el)) el = elementAbove(el);
  return el;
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

/** @param {Document | ShadowRoot} tree @returns {ShadowRoot[]} */
export function openRootsIn(tree) {
  return selectIn(tree, '*').flatMap(({ shadowRoot }) => (shadowRoot ? [shadowRoot, ...openRootsIn(shadowRoot)] : []));
}

/** `new Search()` sees the page as its own scripts do. In cache.js, dowser swaps the lookups for its own. */
export class Search {
  /** @param {Piercing} piercing @param {ShadowRoot[]} roots those that it enters */
  constructor(piercing = 'open', roots = openRootsIn(document)) {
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
    this.deadline = Infinity;
    this.tests = 0;
    /** Where the part that is being run starts, for a fault's message. */
    this.column = 1;
    for (const root of roots) {
      this.shadows.set(root.host, root);
      markUpward(this.aboveShadows, root.host);
    }
  }

  /** @param {Element} el @param {string} name */
  attribute = (el, name) => el.getAttribute(name);
  /** @type {(el: Element) => CSSStyleDeclaration} */
  styleOf = (el) => getComputedStyle(el);
  /** @type {(el: Element) => Element[] | undefined} */
  labelsOf = (/** @type {any} */ el) => (el.labels?.length ? [...el.labels] : undefined);
  /** Whether a field's value must be kept out of names. @type {(el: Element) => boolean} */
  isSecret = (el) => el.matches('input[type=password i]');
  /** Whether an element is dowser's, and so never a match. @type {(el: Element) => boolean} */
  isOverlay = () => false;
  /** Whether CSS may put text before or after an element. @type {(el: Element) => boolean} */
  mayGenerateText = () => true;
  /** @param {Element} el @param {string} text */
  withGeneratedText = (el, text) => generatedText(el, '::before', false) + text + generatedText(el, '::after', false);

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

  /** Ends a search that is past its deadline. */
  checkDeadline() {
    if (++this.tests % testsPerClockReading === 0 && performance.now() > this.deadline) {
      throw new SelectorFault(
        `it takes over ${searchTimeout / 1000} s on this page`,
        'start it with something narrower',
      );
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
