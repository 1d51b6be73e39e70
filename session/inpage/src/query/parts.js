// Runs the parts of a parsed selector, one after the other, in one document.

import { hasVisibleBox, selectCSS } from './css.js';
import { locatorName, mayHaveNameTest } from './name.js';
import { candidatesFor, hasRole, isHiddenFromRoles, roleState } from './role.js';
import { SelectorFault } from './search.js';
import { holdsTextTest, labelledElements, labelTexts, patternTest, textFinder, textReader } from './text.js';

/**
 * @typedef {import('./search.js').Search} Search
 * @typedef {import('./search.js').Scope} Scope
 * @typedef {object} Part selector.Part; its kind says which fields are set
 * @property {string} kind
 * @property {string} source
 * @property {boolean} [native]
 * @property {import('./css.js').Compound[][]} css
 * @property {import('./text.js').Pattern} text
 * @property {string} role
 * @property {{ name: string, value: string }[]} [states]
 * @property {string} attr
 * @property {number} [index]
 * @property {boolean} [not]
 * @property {{ parts: Part[] }} inner
 * @property {number} [column]
 */

/**
 * @param {string} source
 * @param {Node} context
 */
function evaluateXPath(source, context) {
  const result = document.evaluate(source, context, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i));
  const elements = nodes.filter((node) => node instanceof Element);
  if (!elements.length && nodes[0] && nodes[0] !== document) {
    throw new SelectorFault('it selects text or attributes, not elements', 'end it at the element');
  }
  return elements;
}

/**
 * @param {Search} search
 * @param {string} source
 * @param {Scope} scope
 */
function selectXPath(search, source, scope) {
  const descends = /^\.?\/\//.test(source) && search.piercing === 'all';
  return (descends ? search.treesIn(scope) : [scope]).flatMap((tree) => {
    const relative = source.startsWith('/') && tree !== document ? `.${source}` : source;
    if (!(tree instanceof ShadowRoot)) return evaluateXPath(relative, tree);
    // A shadow root cannot be XPath's context, but it can be reached as its child's parent.
    const found = tree.firstElementChild ? evaluateXPath(`../${relative}`, tree.firstElementChild) : [];
    return found.filter((el) => tree.contains(el));
  });
}

/**
 * @param {Search} search
 * @param {import('./text.js').Pattern} pattern
 * @returns {(link: Element) => boolean}
 */
function linkTest(search, pattern) {
  const fits = patternTest(search, pattern);
  /** @param {string} text */
  const letters = (text) => text.replace(/\s+/g, '').toLowerCase();
  const [firstWord] = pattern.mode === 'regexp' ? [''] : pattern.text.split(/\s/).map(letters);
  // WebDriver goes by the drawn text, which is costly to ask for, and which a hidden link lacks.
  return (link) =>
    letters(link.textContent).includes(firstWord) &&
    (search.piercing !== 'light' || link.checkVisibility({ visibilityProperty: true })) &&
    // biome-ignore lint/performance/useDomNodeTextContent: the drawn text is what is wanted
    fits(link instanceof HTMLElement && pattern.mode !== 'regexp' ? link.innerText : link.textContent, link);
}

/**
 * @param {Search} search
 * @param {Part} part
 * @returns {(scope: Scope, enough: number) => Element[]}
 */
function roleFinder(search, { role, text, states = [] }) {
  const css = candidatesFor(role);
  const wanted = states.filter((state) => state.name !== 'includeHidden');
  const withHidden = states.some((state) => state.name === 'includeHidden' && state.value === 'true');
  const fits = text && patternTest(search, text);
  const mayHaveName = text && mayHaveNameTest(search, text);
  /** @param {Element} el */
  const isNamed = (el) => {
    if (!mayHaveName(el)) return false;
    // A hidden element's content is all hidden, so it would have no name.
    const evenHidden = withHidden || (search.countsHidden && !el.checkVisibility({ visibilityProperty: true }));
    /** @type {Map<Element, string>} */
    const names = search.once(evenHidden ? 'all names' : 'names', () => new Map());
    const name = names.get(el) ?? locatorName(search, el, evenHidden);
    names.set(el, name);
    return fits(name, el);
  };
  return (scope, enough) => {
    const found = [];
    for (const el of search.select(scope, css)) {
      search.checkDeadline();
      if (!hasRole(search, el, role) || (text && !isNamed(el))) continue;
      if (wanted.some((state) => roleState(search, el, state.name) !== state.value)) continue;
      if (!withHidden && !search.countsHidden && isHiddenFromRoles(search, el)) continue;
      if (found.push(el) >= enough) break;
    }
    return found;
  };
}

/**
 * Makes the function that gives what a part finds from one element.
 * @param {Search} search
 * @param {Part} part
 * @returns {(scope: Scope, enough: number) => Scope[]}
 */
function partFinder(search, part) {
  /** @param {(el: Element) => boolean} test */
  const filterBy = (test) => (/** @type {Scope} */ el) =>
    test(/** @type {Element} */ (el)) !== !!part.not ? [el] : [];
  /** @param {string} css @param {(el: Element) => boolean} test */
  const selectBy = (css, test) => (/** @type {Scope} */ scope) => search.select(scope, css).filter(test);
  switch (part.kind) {
    case 'css':
      return (scope) => selectCSS(search, part.css, scope, part.native ? part.source : undefined);
    case 'xpath':
      return (scope) => selectXPath(search, part.source, scope);
    case 'text':
      return textFinder(search, part.text);
    case 'role':
      return roleFinder(search, part);
    case 'label': {
      const fits = patternTest(search, part.text);
      return selectBy(labelledElements, (el) => labelTexts(search, el).some((text) => fits(text, el)));
    }
    case 'attr':
    case 'any-attr': {
      const fits = patternTest(search, part.text, true);
      const names = part.attr.split(' ');
      return selectBy(names.map((name) => `[${CSS.escape(name)}]`).join(), (el) => {
        const name = names.find((name) => el.hasAttribute(name) && fits(el.getAttribute(name) ?? '', el));
        if (name && part.kind === 'any-attr') search.reported.set(el, name);
        return name !== undefined;
      });
    }
    case 'link':
      return selectBy('a', linkTest(search, part.text));
    case 'visible':
      return filterBy(hasVisibleBox);
    case 'has-text': {
      const fits = patternTest(search, part.text);
      const read = textReader(search);
      return filterBy((el) => fits(read(el), el));
    }
    case 'has': {
      const [first, second] = part.inner.parts;
      if (first.kind === 'text' && !second) return filterBy(holdsTextTest(search, first.text));
      return filterBy((el) => runParts(search, part.inner.parts, el, 1).length > 0);
    }
    default:
      return (host) => {
        const root = search.piercing === 'light' ? /** @type {Element} */ (host).shadowRoot : search.shadows.get(host);
        return root ? [root] : [];
      };
  }
}

/**
 * Runs parts that treat each element by itself, unlike nth, and, or. It goes depth first, so that it can stop early.
 * @param {Search} search
 * @param {Part[]} parts
 * @param {Scope[]} scopes
 * @param {number} enough
 */
function runEach(search, parts, scopes, enough) {
  /** @type {(Set<Scope> | undefined)[]} */
  const seen = [];
  /** @type {Element[]} */
  const found = [];
  /** @param {Scope} scope @param {number} at */
  const follow = (scope, at) => {
    if (at === parts.length) {
      const el = /** @type {Element} */ (scope);
      if (!search.isOverlay(el)) found.push(el);
      return;
    }
    search.checkDeadline();
    const part = parts[at];
    search.column = part.column ?? search.column;
    const find = search.once(part, () => partFinder(search, part));
    for (const next of find(scope, at === parts.length - 1 ? enough + 1 : Infinity)) {
      // One search has no duplicates, but searches from nested elements overlap.
      if (at > 0 || scopes.length > 1) {
        seen[at] ??= new Set();
        if (seen[at].has(next)) continue;
        seen[at].add(next);
      }
      follow(next, at + 1);
      if (found.length >= enough) return;
    }
  };
  for (const scope of scopes) if (found.length < enough) follow(scope, 0);
  return found;
}

/**
 * The elements that a chain of parts finds from a scope.
 * @param {Search} search
 * @param {Part[]} parts
 * @param {Scope} scope
 * @param {number} [enough] it may stop at this many
 * @returns {Element[]}
 */
export function runParts(search, parts, scope, enough = Infinity) {
  const at = parts.findLastIndex((part) => part.kind === 'nth' || part.kind === 'and' || part.kind === 'or');
  if (at < 0) return runEach(search, parts, [scope], enough);
  const { kind, index = 0, inner } = parts[at];
  let found = runParts(search, parts.slice(0, at), scope, kind === 'nth' && index >= 0 ? index + 1 : Infinity);
  if (kind === 'nth') found = found.slice(index, index + 1 || undefined);
  else if (kind === 'or') found = search.inPageOrder(new Set([...found, ...runParts(search, inner.parts, scope)]));
  else {
    const both = new Set(found);
    found = runParts(search, inner.parts, scope).filter((el) => both.has(el));
  }
  return runEach(search, parts.slice(at + 1), found, enough);
}
