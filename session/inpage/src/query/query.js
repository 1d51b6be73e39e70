// Runs a parsed selector in one document. Go parses it, and takes it from frame
// to frame: see match_search.go.

import { flatClosest, flatContains, flatParent, idOf, isOverlay, nodeOf } from '../dom/dom.js';
import { markupOf } from '../dom/facts.js';
import { Takes } from '../generated.js';
import { boxesOf, partsOf } from '../dom/hit.js';
import { hasVisibleBox, selectCSS } from './css.js';
import { roleFinder } from './role.js';
import { elementAbove, roundOf, SelectorFault } from './search.js';
import { holdsTextTest, labelledElements, labelTexts, patternTest, textFinder, textReader } from './text.js';
import { isControl, isShown, standInsFor } from '../list/rows.js';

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
 * @typedef {object} Request
 * @property {number} round
 * @property {Part[]} parts
 * @property {import('./search.js').Piercing} piercing
 * @property {boolean} pinned closed shadow roots are only entered if there is no match outside them
 * @property {boolean} toControls a match inside a control stands for that control
 * @property {number} limit how many matches to return, and how many visible ones besides
 * @property {number} enough the search may stop at this many matches, unless it is 0
 * @property {boolean} census whether to count the visible matches
 * @property {boolean} countsHidden whether a role also finds hidden elements
 * @property {number} around unless it is 0, only visible matches in this node, or else in its row or card, count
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
    throw new SelectorFault('it selects text or attributes, not elements; end it at the element');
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
    (search.piercing !== 'light' || isShown(link)) &&
    // biome-ignore lint/performance/useDomNodeTextContent: the drawn text is what is wanted
    fits(link instanceof HTMLElement && pattern.mode !== 'regexp' ? link.innerText : link.textContent, link);
}

/**
 * Makes the function that gives what a part finds from one element.
 * @param {Search} search
 * @param {Part} part
 * @returns {(scope: Scope, enough: number) => Scope[]}
 */
function partFinder(search, part) {
  /** @param {(el: Element) => boolean} test */
  const keeping = (test) => (/** @type {Scope} */ el) => (test(/** @type {Element} */ (el)) !== !!part.not ? [el] : []);
  /** @param {string} css @param {(el: Element) => boolean} test */
  const among = (css, test) => (/** @type {Scope} */ scope) => search.select(scope, css).filter(test);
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
      return among(labelledElements, (el) => labelTexts(search, el).some((text) => fits(text, el)));
    }
    case 'attr': {
      const fits = patternTest(search, part.text, true);
      return among(`[${CSS.escape(part.attr)}]`, (el) => fits(el.getAttribute(part.attr) ?? '', el));
    }
    case 'any-attr': {
      const fits = patternTest(search, part.text, true);
      const names = part.attr.split(' ');
      return among(names.map((name) => `[${name}]`).join(), (el) => {
        const name = names.find((name) => fits(el.getAttribute(name) ?? '', el));
        if (name) search.reported.set(el, name);
        return name !== undefined;
      });
    }
    case 'link':
      return among('a', linkTest(search, part.text));
    case 'visible':
      return keeping(hasVisibleBox);
    case 'has-text': {
      const fits = patternTest(search, part.text);
      const read = textReader(search);
      return keeping((el) => fits(read(el), el));
    }
    case 'has': {
      const [first, second] = part.inner.parts;
      if (first.kind === 'text' && !second) return keeping(holdsTextTest(search, first.text));
      return keeping((el) => runParts(search, part.inner.parts, el, 1).length > 0);
    }
    default:
      return (host) => {
        const root = search.piercing === 'light' ? /** @type {Element} */ (host).shadowRoot : search.shadows.get(host);
        return root ? [root] : [];
      };
  }
}

/**
 * Takes each of some elements through parts that treat them one by one. Going
 * depth first lets it stop early.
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
      if (!isOverlay(el)) found.push(el);
      return;
    }
    search.step();
    const part = parts[at];
    search.column = part.column ?? search.column;
    const find = search.once(part, () => partFinder(search, part));
    for (const next of find(scope, at === parts.length - 1 ? enough + 1 : Infinity)) {
      // One search has no doubles, but searches from nested elements overlap.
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

/** Whether an element has siblings of its own kind. @param {Element} el */
export function hasLookalike(el) {
  return [el.previousElementSibling, el.nextElementSibling].some((other) => other?.localName === el.localName);
}

/**
 * The control that a piece of text is part of, or else the text's own element.
 * @param {Element} el
 */
export function controlAround(el) {
  const control = flatClosest(el, (outer) => isControl(outer) || outer instanceof HTMLLabelElement);
  if (!control || control === el || !isShown(el)) return labelledControl(el) ?? el;
  if (!isControl(control)) return labelledControl(control) ?? el;
  // In an editor, or among the items of a list with one listener, it matters where the press lands.
  const markup = markupOf(control);
  if (markup.takes === Takes.text) return el;
  for (let inner = el; inner !== control && !markup.control; inner = flatParent(inner) ?? control) {
    const next = inner.nextElementSibling ?? inner.previousElementSibling;
    if (hasLookalike(inner) && next?.className === inner.className) return el;
  }
  return control;
}

/** @param {Element} label */
function labelledControl(label) {
  const control = label instanceof HTMLLabelElement && !isControl(label) && isShown(label) && label.control;
  return control && isMatchVisible(control) ? control : null;
}

/** Whether dowser counts a match as visible: it, or a label that stands in for it, takes up room. @param {Element} el */
export function isMatchVisible(el) {
  if (!isShown(el)) return standInsFor(el).length > 0;
  if (el instanceof HTMLElement && el.offsetWidth && el.offsetHeight) return true;
  return partsOf(el).some((part) => boxesOf(part).length > 0);
}

/** {@link isMatchVisible} for Go. @param {number} id */
export function isNodeVisible(id) {
  const el = nodeOf(id);
  return el !== null && isMatchVisible(el);
}

/**
 * Runs a request's parts over the document, and returns the search that found something.
 * @param {import('./search.js').Round} round
 * @param {Pick<Request, 'parts' | 'piercing' | 'pinned' | 'countsHidden'>} request
 * @param {number} [enough]
 */
export function runRequest(round, { parts, piercing, pinned, countsHidden }, enough = Infinity) {
  // What Playwright finds must be found here too, though a closed root's text or elements would change the outcome.
  const twice = piercing === 'all' && round.hasClosedShadows;
  /** @type {import('./search.js').Piercing[]} */
  const order = !twice ? [piercing] : pinned ? ['open', 'all'] : ['all', 'open'];
  const alike = !round.hasShadows && !parts.some((part) => part.kind === 'link');
  let search = round.search(piercing, countsHidden);
  for (const next of order) {
    search = round.search(next, countsHidden);
    const key = JSON.stringify([alike || next, countsHidden, enough, parts]);
    try {
      compilePatterns(search, parts);
      const found = round.results.get(key) ?? runParts(search, parts, document, enough);
      round.results.set(key, found);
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
  const refused = error instanceof SyntaxError || error instanceof DOMException;
  const wrongType = error instanceof TypeError && error.message.includes('node set');
  if (!(error instanceof SelectorFault) && !refused && !wrongType) return error;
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
  if (!search.reported.size) return '';
  for (let outer = /** @type {Element | null} */ (el); outer; outer = elementAbove(outer)) {
    const text = search.reported.get(outer);
    if (text !== undefined) return text.slice(0, 2000);
  }
  return '';
}

/** Whether an element is a row of a list or a table, or one of several cards. @param {Element} el */
function isItem(el) {
  if (el.matches('li,tr,article,[role=row],[role=listitem],[role=treeitem]')) return true;
  const [kind] = el.classList;
  const isTwin = (/** @type {Element | null} */ other) =>
    other?.localName === el.localName && other.classList[0] === kind;
  const alike = isTwin(el.previousElementSibling) || isTwin(el.nextElementSibling);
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
 * @param {Request} request
 */
export function queryDocument(request) {
  try {
    const { search, found } = runRequest(roundOf(request.round), request, request.enough || Infinity);
    const standsFor = new Map(request.toControls ? found.map((el) => [controlAround(el), el]) : []);
    const all = request.toControls ? [...standsFor.keys()] : found;
    const matches = request.around ? matchesAround(all, nodeOf(request.around)) : all;
    const hits = [];
    let visibles = 0;
    for (const [i, el] of matches.entries()) {
      if (i >= request.limit && !request.census) break;
      const visible = isMatchVisible(el);
      if (visible) visibles++;
      if (i < request.limit || (visible && visibles <= request.limit)) {
        hits.push({ id: idOf(el), visible, seen: reportedText(search, standsFor.get(el) ?? el) });
      }
    }
    return { total: matches.length, visible: visibles, hits };
  } catch (error) {
    if (!(error instanceof SelectorFault)) throw error;
    return { fault: { column: error.column, message: error.message } };
  }
}
