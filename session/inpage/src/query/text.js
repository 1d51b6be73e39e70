// Text as Playwright's selectors see it: all of an element's text nodes, drawn
// or not, and those of its shadow root, with a button input's value.

import { markUpward } from './search.js';

/**
 * @typedef {import('./search.js').Search} Search
 * @typedef {import('./search.js').Scope} Scope
 * @typedef {object} Pattern selector.Pattern
 * @property {'substring' | 'whole' | 'own' | 'prefix' | 'suffix' | 'regexp'} mode
 * @property {string} text
 * @property {boolean} [ignoreCase]
 * @property {string} [flags]
 * @property {boolean} [report]
 */

const buttonInputs = 'input[type=submit i],input[type=button i],input[type=reset i]';

/** Makes runs of white space one space, and drops what has no width. @param {string} text */
export function normalizeSpaces(text) {
  if (!/[^\S ]|[\u200b\u00ad]| {2}|^ | $/.test(text)) return text;
  return text
    .replace(/[\u200b\u00ad]/g, '')
    .trim()
    .replace(/\s+/g, ' ');
}

/**
 * One regular expression does for every mode, and saves making a normalized copy of each text.
 * @param {Pattern} pattern
 * @param {boolean} verbatim
 * @returns {(text: string) => boolean}
 */
export function compilePattern(pattern, verbatim) {
  const { mode } = pattern;
  if (mode === 'regexp') {
    const regexp = new RegExp(pattern.text, pattern.flags);
    return (text) => text.search(regexp) >= 0;
  }
  const [unseen, blank] = verbatim ? ['', ''] : ['[\\u200b\\u00ad]*', '[\\s\\u200b\\u00ad]*'];
  const letters = [...(verbatim ? pattern.text : normalizeSpaces(pattern.text))].map((letter) =>
    letter === ' ' && !verbatim ? `\\s${blank}` : letter.replace(/[$()*+./?[\\\]^{|}]/, '\\$&') + unseen,
  );
  const start = mode === 'substring' || mode === 'suffix' ? '' : `^${blank}`;
  const end = mode === 'substring' || mode === 'prefix' ? '' : `${blank}$`;
  const regexp = new RegExp(start + letters.join('') + end, pattern.ignoreCase ? 'i' : '');
  return (text) => regexp.test(text);
}

/**
 * Makes the test of whether a text, which belongs to an element, fits a pattern.
 * @param {Search} search
 * @param {Pattern} pattern
 * @param {boolean} [verbatim] white space counts as it stands
 * @returns {(text: string, owner: Element) => boolean}
 */
export function patternTest(search, pattern, verbatim = false) {
  return search.once(pattern, () => {
    const test = compilePattern(pattern, verbatim);
    if (!pattern.report) return test;
    return (/** @type {string} */ text, /** @type {Element} */ owner) => {
      const fits = test(text);
      if (fits) search.reported.set(owner, text);
      return fits;
    };
  });
}

/**
 * Makes the function that gives a node's text, which for most is just textContent.
 * @param {Search} search
 * @returns {(node: Element | ShadowRoot) => string}
 */
export function textReader(search) {
  return search.once(textReader, () => {
    // Those whose textContent is not their text: they hold a shadow root, a script or a button input.
    const special = new Set(search.aboveShadows);
    for (const el of search.select(document, 'head,script,style,noscript,input')) {
      if (el.localName !== 'input' || el.matches(buttonInputs)) markUpward(special, el);
    }
    for (const el of document.head?.querySelectorAll('*') ?? []) special.add(el);
    /** @type {Map<Node, string>} */
    const known = new Map();
    /** @param {Element | ShadowRoot} node @returns {string} */
    const assemble = (node) => {
      if (isTextless(node)) return '';
      if (node instanceof HTMLInputElement) return node.matches(buttonInputs) ? node.value : '';
      let text = '';
      for (let child = node.firstChild; child; child = child.nextSibling) {
        if (child.nodeType === Node.TEXT_NODE) text += child.nodeValue;
        else if (child.nodeType === Node.ELEMENT_NODE) text += read(/** @type {Element} */ (child));
      }
      const root = search.shadows.get(node);
      return root ? text + read(root) : text;
    };
    /** @param {Element | ShadowRoot} node @returns {string} */
    const read = (node) => {
      if (!special.has(node) && (!search.shadows.size || node.getRootNode() === document)) return node.textContent;
      const text = known.get(node) ?? assemble(node);
      known.set(node, text);
      return text;
    };
    return read;
  });
}

/** @param {Element | ShadowRoot} node */
export function isTextless(node) {
  return node instanceof Element && (/^((no)?script|style)$/.test(node.localName) || document.head?.contains(node));
}

/** The runs of text that stand directly in an element. @param {Element} el */
export function ownTexts(el) {
  if (el instanceof HTMLInputElement) return el.matches(buttonInputs) ? [el.value] : [];
  const runs = [''];
  for (let child = el.firstChild; child; child = child.nextSibling) {
    if (child.nodeType === Node.TEXT_NODE) runs[runs.length - 1] += child.nodeValue;
    else if (child.nodeType !== Node.COMMENT_NODE) runs.push('');
  }
  return runs.filter(Boolean);
}

/**
 * Makes the test of whether an element is a smallest one whose text fits a pattern.
 * @param {Search} search
 * @param {Pattern} pattern
 * @returns {(el: Element) => boolean}
 */
export function smallestTextTest(search, pattern) {
  const fits = patternTest(search, pattern);
  if (pattern.mode === 'own') {
    return (el) => {
      const runs = ownTexts(el);
      return (runs.length ? runs : ['']).some((run) => fits(run, el)) && !isTextless(el);
    };
  }
  const read = textReader(search);
  return (el) => {
    if (!fits(read(el), el)) return false;
    for (let child = el.firstElementChild; child; child = child.nextElementSibling) {
      if (fits(read(child), child)) return false;
    }
    const root = search.shadows.get(el);
    return !(root && fits(read(root), el)) && !isTextless(el);
  };
}

/**
 * Makes a test that an element's text passes if anything inside it fits a pattern.
 * @param {Pattern} pattern
 * @returns {(text: string) => boolean}
 */
export function mayHoldTest(pattern) {
  if (pattern.mode !== 'regexp') return compilePattern({ ...pattern, mode: 'substring' }, false);
  const looksAround = /[$^]|\\b|\(\?<?[=!]/i.test(pattern.text) || pattern.flags?.includes('y');
  return looksAround ? () => true : compilePattern(pattern, true);
}

/**
 * Makes the search for the smallest elements, in or at a scope, whose text fits
 * a pattern. It goes down only where the text is, so it reads few elements.
 * @param {Search} search
 * @param {Pattern} pattern
 * @returns {(scope: Scope, enough: number) => Element[]}
 */
export function textFinder(search, pattern) {
  const read = textReader(search);
  const mayHold = mayHoldTest(pattern);
  const isSmallest = smallestTextTest(search, pattern);
  return (scope, enough) => {
    /** @type {Element[]} */
    const found = [];
    /** @param {Scope} node */
    const visitChildren = (node) => {
      for (let el = node.firstElementChild; el && found.length < enough; el = el.nextElementSibling) visit(el);
    };
    /** @param {Element} el */
    const visit = (el) => {
      search.checkDeadline();
      if (!mayHold(read(el))) return;
      if (isSmallest(el)) found.push(el);
      visitChildren(el);
    };
    for (const tree of search.treesIn(scope)) {
      if (tree instanceof Element) visit(tree);
      else visitChildren(tree);
    }
    return found;
  };
}

/**
 * Makes the test of whether an element is or holds a smallest one whose text fits a pattern. Rows
 * are mostly told apart so, and one search of the page costs less than a look into each row.
 * @param {Search} search
 * @param {Pattern} pattern
 * @returns {(el: Element) => boolean}
 */
export function holdsTextTest(search, pattern) {
  const holders = search.once(`holders ${JSON.stringify(pattern)}`, () => {
    /** @type {Set<Node>} */
    const marked = new Set();
    for (const el of textFinder(search, pattern)(document, Infinity)) markUpward(marked, el);
    return marked;
  });
  return (el) => holders.has(el);
}

/** What getByLabel may find. */
export const labelledElements = '[aria-labelledby],[aria-label],button,input,meter,output,progress,select,textarea';

/**
 * The texts that getByLabel knows an element by.
 * @param {Search} search
 * @param {Element} el
 */
export function labelTexts(search, el) {
  const read = textReader(search);
  const referenced = el.hasAttribute('aria-labelledby') ? el.ariaLabelledByElements : null;
  if (referenced?.length) return referenced.map(read);
  const own = el.getAttribute('aria-label');
  return own?.trim() ? [own] : (search.labelsOf(el)?.map(read) ?? []);
}
