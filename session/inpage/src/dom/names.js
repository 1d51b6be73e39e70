// Accessible names, as Chromium computes them (accname 1.2 and HTML-AAM). Element.computedName
// would be exact, but it takes over ten milliseconds a call on a large page.

import { Takes } from '../generated.js';
import { defaultButtonNames, generatedText, namedByContent } from './aria.js';
import { contentOf, opaqueTags } from './content.js';
import { selectEverywhere } from './dom.js';
import { displayOf, factsOf, isInline, styleOf } from './facts.js';
import { markupOf } from './markup.js';
import { isSecret } from './secrets.js';
import { sheetFacts } from './sheets.js';
import { readable, wordSet } from './strings.js';
import { knownVersion } from './watch.js';

/** How many nodes one name may draw on, so that nested controls do not cost the square of their number. */
const nodesPerName = 400;

/** Containers whose content is no part of the name of what is around them. */
const unnamedContainers = wordSet('menu menubar tree treegrid grid tablist dialog alertdialog navigation main toolbar');
const captionTags = new Map(Object.entries({ fieldset: 'legend', table: 'caption', figure: 'figcaption' }));

/** @type {Map<Element | null, HTMLLabelElement[]>} */
let labelsByControl = new Map();
let labelsVersion = -1;
let nodesLeft = 0;

/**
 * @typedef {object} Naming
 * @property {Element} subject the element whose name is wanted
 * @property {boolean} referenced aria-labelledby has been followed, and is not followed twice
 * @property {boolean} evenHidden
 * @property {((el: Element) => unknown) | null} skip
 */

/**
 * A control's labels. Element.labels walks the whole document for each control.
 * @param {Element} el
 */
export function labelsOf(el) {
  const version = knownVersion();
  if (labelsVersion !== version) {
    labelsVersion = version;
    const labels = selectEverywhere('label').filter((label) => label instanceof HTMLLabelElement);
    labelsByControl = Map.groupBy(labels, (label) => label.control);
  }
  return labelsByControl.size ? labelsByControl.get(el) : undefined;
}

/**
 * @param {Facts} facts
 * @param {Naming} naming
 */
function contentName(facts, naming) {
  let text = '';
  for (const item of contentOf(facts).items) {
    if (--nodesLeft < 0) break;
    text += typeof item === 'string' ? item : partName(item, naming);
  }
  return withGeneratedText(facts, text, true);
}

/**
 * Puts an element's ::before and ::after text around its content's.
 * @param {Facts} facts
 * @param {string} text
 * @param {boolean} padsAlt whether to set alternative text off with spaces, as Chromium does and Playwright does not
 */
export function withGeneratedText(facts, text, padsAlt) {
  if (!sheetFacts.generatesText || facts.plainUnder === sheetFacts.version) return text;
  const before = generatedText(facts.el, '::before', padsAlt);
  const after = generatedText(facts.el, '::after', padsAlt);
  if (!before && !after) facts.plainUnder = sheetFacts.version;
  return before + text + after;
}

/** What a field inside a label adds to it. @param {Element} el */
function embeddedValue(el) {
  if (el instanceof HTMLSelectElement) return el.selectedOptions[0]?.label ?? '';
  if (isSecret(el)) return '';
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  return el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow') ?? '';
}

/**
 * What an element inside a control, or inside its label, adds to the name.
 * @param {Facts} facts
 * @param {Naming} naming
 * @returns {string}
 */
function partName(facts, naming) {
  const { el } = facts;
  const markup = markupOf(el, facts);
  if (markup.ariaHidden && !naming.evenHidden) return '';
  const display = displayOf(facts);
  if (!naming.evenHidden && (display === 'none' || styleOf(el, facts).visibility !== 'visible')) return '';
  if (el === naming.subject || naming.skip?.(el)) return ' ';
  if (facts.tag === 'br' || facts.tag === 'wbr') return ' ';
  const given = (markup.takes && markup.takes !== Takes.file && embeddedValue(el)) || givenName(facts, naming);
  if (given) return ` ${given} `;
  if (opaqueTags.has(facts.tag) || (unnamedContainers.has(markup.role) && !naming.skip)) return '';
  if (markup.role === 'group' && markupOf(naming.subject).role === 'treeitem') return '';
  const text = contentName(facts, naming);
  if (!text && markup.role) return ` ${el.getAttribute('title') ?? ''} `;
  return isInline(display) ? text : ` ${text} `;
}

/**
 * @param {Element} label
 * @param {Naming} naming
 */
function referencedName(label, naming) {
  const inner = { ...naming, referenced: true, evenHidden: !label.checkVisibility({ visibilityProperty: true }) };
  const facts = factsOf(label);
  if (label === naming.subject) return markupOf(label).label || contentName(facts, inner);
  return (markupOf(label).takes && embeddedValue(label)) || givenName(facts, inner) || contentName(facts, inner);
}

/**
 * The name that attributes and labels give an element.
 * @param {Facts} facts
 * @param {Naming} naming
 * @returns {string}
 */
function givenName(facts, naming) {
  const { el } = facts;
  const markup = markupOf(el, facts);
  if (markup.labelled && !naming.referenced) {
    const text = (el.ariaLabelledByElements ?? []).map((label) => referencedName(label, naming)).join(' ');
    if (text.trim()) return text;
  }
  if (markup.label) return markup.label;
  const labels = el === naming.subject && markup.control && labelsOf(el);
  const labelText = labels ? labels.map((label) => referencedName(label, naming)).join(' ') : '';
  if (labelText.trim()) return labelText;
  if (facts.tag === 'img' || facts.tag === 'area') return el.getAttribute('alt') ?? el.getAttribute('title') ?? '';
  if (facts.tag === 'input' && markup.role === 'button') {
    const own = markup.type === 'file' ? null : (el.getAttribute('alt') ?? el.getAttribute('value'));
    return own ?? el.getAttribute('title') ?? defaultButtonNames[markup.type] ?? '';
  }
  if (facts.tag === 'option' || facts.tag === 'optgroup') return el.getAttribute('label') ?? '';
  const captionTag = captionTags.get(facts.tag) ?? 'title'; // only SVG has one there
  return contentOf(facts).elements.find((inner) => inner.tag === captionTag)?.el.textContent ?? '';
}

/** @param {Element} subject @param {Naming['skip']} skip @returns {Naming} */
function startNaming(subject, skip) {
  nodesLeft = nodesPerName;
  return { subject, referenced: false, evenHidden: false, skip };
}

/** Tidies a name, which is mostly the same from scan to scan. @param {Facts} facts @param {string} text */
function tidiedName(facts, text) {
  if (facts.rawName !== text) [facts.rawName, facts.name] = [text, readable(text)];
  return facts.name;
}

/** An element's accessible name. @param {Element} el @param {Facts} [facts] */
export function nameOf(el, facts = factsOf(el)) {
  const markup = markupOf(el, facts);
  if (markup.label && !markup.labelled) return markup.label;
  const naming = startNaming(el, null);
  return (
    readable(givenName(facts, naming)) ||
    (namedByContent.has(markup.role) && !markup.type ? tidiedName(facts, contentName(facts, naming)) : '') ||
    readable(el.getAttribute('title') || el.getAttribute('placeholder') || el.getAttribute('aria-placeholder') || '')
  );
}

/** The name that an element has from its aria-label or its labels, whatever its role. @param {Element} el */
export function labelledName(el) {
  const naming = startNaming(el, null);
  return readable(markupOf(el).label || (labelsOf(el) ?? []).map((label) => referencedName(label, naming)).join(' '));
}

/**
 * The words that an element shows, for one that has no accessible name.
 * @param {Element} el
 * @param {(inner: Element) => unknown} skip which elements inside it to leave out
 */
export function shownWords(el, skip) {
  return readable(contentName(factsOf(el), startNaming(el, skip)));
}
