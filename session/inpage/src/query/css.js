// CSS as Playwright runs it: combinators cross into shadow roots, and there are
// pseudo-classes for text and visibility. A selector is worked from left to
// right, a set of elements at a time, so each compound costs one native search.

import { elementAbove, nodeAbove, selectIn } from './search.js';
import { holdsTextTest, isTextless, patternTest, smallestTextTest, textReader } from './text.js';

/**
 * @typedef {import('./search.js').Search} Search
 * @typedef {import('./search.js').Scope} Scope
 * @typedef {object} Compound selector.Compound
 * @property {string} [combinator]
 * @property {string} [plain]
 * @property {Pseudo[]} [pseudos]
 * @typedef {object} Pseudo selector.Pseudo
 * @property {string} name
 * @property {import('./text.js').Pattern} text
 * @property {Compound[][]} list
 * @property {number} index
 * @property {string} [native]
 */

/**
 * Whether Playwright calls a node visible: it has a box with an area, however transparent or covered.
 * @param {Node} node
 * @returns {boolean}
 */
export function hasVisibleBox(node) {
  let boxed = /** @type {Element | Range} */ (node);
  if (node instanceof Element) {
    if (!node.checkVisibility({ visibilityProperty: true })) {
      return getComputedStyle(node).display === 'contents' && [...node.childNodes].some(hasVisibleBox);
    }
  } else {
    boxed = new Range();
    boxed.selectNode(node);
  }
  const box = boxed.getBoundingClientRect();
  return box.width > 0 && box.height > 0;
}

/**
 * @param {Search} search
 * @param {Compound[]} compounds
 * @returns {(el: Element) => boolean}
 */
function hasTest(search, compounds) {
  const staysInside = compounds.every(({ combinator }) => combinator !== '+' && combinator !== '~');
  const byText = staysInside && compounds.at(-1)?.pseudos?.find(({ name }) => name.startsWith('text'));
  const mayHave = byText ? holdsTextTest(search, byText.text) : () => true;
  return (el) => mayHave(el) && selectComplex(search, compounds, el).length > 0;
}

/**
 * @param {Search} search
 * @param {Pseudo} pseudo
 * @param {Scope} scope
 * @returns {(el: Element) => boolean}
 */
function pseudoTest(search, pseudo, scope) {
  const { name, native } = pseudo;
  if (native && !search.shadows.size && (name === 'has' || scope === document)) return (el) => el.matches(native);
  switch (name) {
    case 'scope':
      return (el) => el === (scope === document ? document.documentElement : scope);
    case 'visible':
      return hasVisibleBox;
    case 'has': {
      const tests = pseudo.list.map((compounds) => hasTest(search, compounds));
      return (el) => tests.some((test) => test(el));
    }
    case 'is':
    case 'where':
    case 'not': {
      const inList = new Set(pseudo.list.flatMap((compounds) => selectComplex(search, compounds, scope)));
      return (el) => inList.has(el) !== (name === 'not');
    }
    case 'nth-match': {
      const nth = selectCSS(search, pseudo.list, scope)[pseudo.index - 1];
      return (el) => el === nth;
    }
    case 'contains': {
      // SeleniumBase makes XPath's contains(., text) of it, in which case and white space count.
      const fits = patternTest(search, pseudo.text, true);
      return (el) => fits(el.textContent, el);
    }
    case 'has-text': {
      const fits = patternTest(search, pseudo.text);
      const read = textReader(search);
      return (el) => fits(read(el), el) && !isTextless(el);
    }
    default:
      return smallestTextTest(search, pseudo.text);
  }
}

/**
 * Makes the test of whether an element stands to one of a set as a combinator says.
 * @param {Set<Node>} before
 * @param {string | undefined} combinator
 * @returns {(el: Element) => boolean}
 */
function combinatorTest(before, combinator) {
  const sideways = combinator === '+' || combinator === '~';
  /** @type {(node: Node) => Node | null} */
  const previous = sideways ? (node) => /** @type {Element} */ (node).previousElementSibling : nodeAbove;
  if (combinator === '+' || combinator === '>') {
    return (el) => [previous(el), sideways ? null : elementAbove(el)].some((node) => node && before.has(node));
  }
  // Each node is walked over once, however many candidates lie behind it.
  /** @type {Map<Node, boolean>} */
  const isRelated = new Map();
  return (el) => {
    const walked = [];
    let node = previous(el);
    for (; node && !before.has(node) && !isRelated.has(node); node = previous(node)) walked.push(node);
    const related = node !== null && isRelated.get(node) !== false;
    for (const passed of walked) isRelated.set(passed, related);
    return related;
  };
}

/**
 * The elements that stand to one node as a combinator says, and match plain CSS.
 * @param {Search} search
 * @param {Scope} from
 * @param {string | undefined} combinator
 * @param {string} css
 */
function selectFrom(search, from, combinator, css) {
  if (combinator === ' ') return search.select(from, css);
  const next = from instanceof Element ? from.nextElementSibling : null;
  const starts = combinator === '>' ? [from.firstElementChild, search.shadows.get(from)?.firstElementChild] : [next];
  const found = [];
  for (const start of starts) {
    for (let el = start; el; el = combinator === '+' ? null : el.nextElementSibling) {
      if (el.matches(css)) found.push(el);
    }
  }
  return found;
}

/** @param {Compound} compound */
function namesScope(compound) {
  return compound.pseudos?.some((pseudo) => pseudo.name === 'scope');
}

/**
 * @param {Search} search
 * @param {Compound[]} compounds
 * @param {Scope} scope
 * @returns {Element[]}
 */
function selectComplex(search, compounds, scope) {
  search.checkDeadline();
  // With :scope, a selector may reach the scope's siblings.
  const area = (compounds.some(namesScope) && elementAbove(scope)) || scope;
  /** @type {Element[] | null} */
  let found = null;
  for (const compound of compounds) {
    const css = compound.plain ?? '*';
    if (!found && scope instanceof ShadowRoot && namesScope(compound)) {
      found = compounds.length > 1 ? [/** @type {any} */ (scope)] : [];
      continue;
    }
    if (!found) {
      const self = namesScope(compound) && scope instanceof Element;
      found = self ? [scope].filter((el) => el.matches(css)) : search.select(area, css);
    } else if (found.length === 1) found = selectFrom(search, found[0], compound.combinator, css);
    else found = search.select(area, css).filter(combinatorTest(new Set(found), compound.combinator));
    for (const pseudo of compound.pseudos ?? []) {
      if (found.length) found = found.filter(pseudoTest(search, pseudo, scope));
    }
    if (!found.length) break;
  }
  return found ?? [];
}

/**
 * The elements below a scope that match a selector list.
 * @param {Search} search
 * @param {Compound[][]} list
 * @param {Scope} scope
 * @param {string} [native] the list's source, if the browser can run it
 * @returns {Element[]}
 */
export function selectCSS(search, list, scope, native) {
  if (native && scope === document && !search.shadows.size) return selectIn(document, native);
  if (list.length === 1) return selectComplex(search, list[0], scope);
  return search.inPageOrder(new Set(list.flatMap((compounds) => selectComplex(search, compounds, scope))));
}
