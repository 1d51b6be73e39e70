// Finds elements for rod and SeleniumBase, which have no selectors by role, label or text. It reads
// selectors in the short form that query.go prints, and runs them with dowser's own engine.

import { hasVisibleBox } from '../../../session/inpage/src/query/css.js';
import { runParts } from '../../../session/inpage/src/query/parts.js';
import { roleState } from '../../../session/inpage/src/query/role.js';
import { Search } from '../../../session/inpage/src/query/search.js';

/** @typedef {Record<string, any>} By one search, its filters, or both */

/** A string stands for the whole text. @param {string | object} text */
function patternOf(text) {
  return typeof text === 'string' ? { mode: 'whole', text } : text;
}

/**
 * @param {(By | string)[]} chain
 * @param {Map<string, object>} parsedCSS
 * @returns {any[]} each a selector.Part
 */
function partsOf(chain, parsedCSS) {
  const inner = (/** @type {By[]} */ chain) => ({ parts: partsOf(chain, parsedCSS) });
  /** The searches come first, since a Go map has no order. @type {Record<string, (value: any, by: By) => object>} */
  const readers = {
    css: (source) => ({ css: parsedCSS.get(source) ?? [[{ plain: source }]] }),
    xpath: (source) => ({ source }),
    role: (role, { name, role: _, hasText, hasNotText, ...states }) => ({
      role,
      text: patternOf(name),
      states: Object.entries(states).map(([name, value]) => ({ name, value })),
    }),
    text: (text) => ({ text: patternOf(text) }),
    ownText: (text) => ({ kind: 'text', text: { mode: 'own', text } }),
    label: (text) => ({ text: patternOf(text) }),
    link: (text) => ({ text: patternOf(text) }),
    attribute: (attr, { is }) => ({ kind: 'attr', attr, text: patternOf(is) }),
    shadow: () => ({}),
    hasText: (text) => ({ kind: 'has-text', text: patternOf(text) }),
    hasNotText: (text) => ({ kind: 'has-text', text: patternOf(text), not: true }),
    has: (chain) => ({ inner: inner(chain) }),
    hasNot: (chain) => ({ kind: 'has', inner: inner(chain), not: true }),
    and: (chain) => ({ inner: inner(chain) }),
    or: (chain) => ({ inner: inner(chain) }),
    visible: (visible) => ({ not: !visible }),
    nth: (index) => ({ index }),
  };
  return chain
    .map((by) => /** @type {By} */ (typeof by === 'string' ? { css: by } : by))
    .flatMap((by) =>
      Object.entries(readers).flatMap(([kind, read]) => (kind in by ? { kind, ...read(by[kind], by) } : [])),
    );
}

/** A field's value, or the labels of a drop-down's chosen options. @param {any} el */
function shownValue(el) {
  return el.selectedOptions
    ? [...el.selectedOptions].map(({ label }) => label).join(', ')
    : (el.value ?? el.textContent);
}

/**
 * The visible elements that a chain finds. A last entry with `checked` or `value` is what they are expected to have.
 * @param {[string, object][]} parsedCSS what Go has made of the CSS that is more than one plain compound
 * @param {(By | string)[]} chain
 * @param {boolean} orFileField whether a hidden file field counts, as it takes files all the same
 */
export function run(parsedCSS, chain, orFileField = true) {
  if (document.readyState === 'loading') throw new Error('the page is still loading');
  const search = new Search();
  const found = runParts(search, partsOf(chain, new Map(parsedCSS)), document).filter(
    (/** @type {any} */ el) => (orFileField && el.type === 'file') || [el, ...(el.labels ?? [])].some(hasVisibleBox),
  );
  const { role, checked, value } = /** @type {By} */ (chain.at(-1));
  for (const el of role ? [] : found) {
    if (value !== undefined && shownValue(el) !== value) throw new Error(`the value is "${shownValue(el)}"`);
    if (checked && roleState(search, el, 'checked') !== checked) throw new Error(`checked is not ${checked}`);
  }
  return found;
}
