// Accessible names, as Chromium computes them (accname 1.2 and HTML-AAM), and
// the plain text of an element. Element.computedName would be exact, but it
// takes over ten milliseconds a call on a large page.

import { flatChildren, selectEverywhere } from './dom.js';
import { factsOf, markupOf, styleOf, Takes } from './facts.js';
import { isSecret, wordSet } from './roles.js';
import { sheetFacts } from './sheets.js';
import { pageVersion } from './watch.js';

/** The longest name or text that a row holds. */
export const longestName = 300;
/** How many nodes one name may draw on, so that nested controls do not cost the square of their number. */
const nodesPerName = 400;

const namedByContent = wordSet(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab tooltip treeitem doc-backlink doc-biblioref doc-glossref doc-noteref`);
/** Containers whose content is no part of the name of what is around them. */
const keepsItsContent = wordSet('menu menubar tree treegrid grid tablist dialog alertdialog navigation main toolbar');
/** Elements whose children are not drawn as text. */
export const opaqueTags = wordSet(`script style noscript template head title desc metadata defs select textarea iframe
  frame video audio object canvas datalist`);
/** @type {Record<string, string>} */
const defaultButtonNames = { submit: 'Submit', reset: 'Reset', image: 'Submit', file: 'Choose File' };
/** @type {Record<string, string>} */
const captionTags = { fieldset: 'legend', table: 'caption', figure: 'figcaption' };

/** @type {Map<Element, HTMLLabelElement[]>} */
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

/** Collapses white space, and cuts what is too long. @param {string} text @param {number} [limit] */
export function tidy(text, limit = longestName) {
  const short = text.length > limit * 20 ? text.trim().slice(0, limit * 20) : text;
  const plain = /[^\S ]| {2}|^ | $/.test(short) ? short.replace(/\s+/g, ' ').trim() : short;
  return plain.length > limit ? `${plain.slice(0, limit - 1).toWellFormed()}…` : plain;
}

/**
 * A control's labels. Element.labels walks the whole document for each control.
 * @param {Element} el
 */
export function labelsOf(el) {
  const version = pageVersion();
  if (labelsVersion !== version) {
    labelsVersion = version;
    labelsByControl = new Map();
    for (const label of selectEverywhere('label')) {
      const control = label instanceof HTMLLabelElement && label.control;
      if (control) labelsByControl.set(control, [...(labelsByControl.get(control) ?? []), label]);
    }
  }
  return labelsByControl.get(el);
}

/**
 * @param {Element} el
 * @param {'::before' | '::after'} pseudo
 */
function generatedText(el, pseudo) {
  const style = getComputedStyle(el, pseudo);
  const content = style.content;
  if (!content.includes('"') || style.display === 'none') return '';
  // What follows a slash is the alternative text.
  /** @type {string[]} */
  const parts = content.match(/url\("[^"]*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  const text = parts
    .slice(parts.indexOf('/') + 1)
    .filter((part) => part[0] === '"')
    .map((part) =>
      part
        .slice(1, -1)
        .replace(/\\[0-9a-f]+ ?/g, ' ')
        .replace(/\\(.)/g, '$1'),
    )
    .join('');
  return text && (style.display !== 'inline' || parts.includes('/')) ? ` ${text} ` : text;
}

/**
 * @param {Element} el
 * @param {Naming} naming
 */
function contentName(el, naming) {
  let text = '';
  for (const child of flatChildren(el)) {
    if (--nodesLeft < 0) break;
    if (child.nodeType === Node.TEXT_NODE) text += /** @type {Text} */ (child).data;
    else if (child.nodeType === Node.ELEMENT_NODE) text += partName(/** @type {Element} */ (child), naming);
  }
  return withGeneratedText(el, text);
}

/**
 * Puts an element's ::before and ::after text around its content's.
 * @param {Element} el
 * @param {string} text
 */
export function withGeneratedText(el, text) {
  const facts = factsOf(el);
  if (!sheetFacts.generatesText || facts.plainUnder === sheetFacts.version) return text;
  const before = generatedText(el, '::before');
  const after = generatedText(el, '::after');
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
 * @param {Element} el
 * @param {Naming} naming
 * @returns {string}
 */
function partName(el, naming) {
  const facts = factsOf(el);
  const markup = markupOf(el, facts);
  const style = styleOf(el, facts);
  const display = style.display;
  if (!naming.evenHidden && (markup.ariaHidden || display === 'none' || style.visibility !== 'visible')) return '';
  if (el === naming.subject || naming.skip?.(el)) return ' ';
  if (facts.tag === 'br' || facts.tag === 'wbr') return ' ';
  const given = (markup.takes && markup.takes !== Takes.file && embeddedValue(el)) || givenName(el, naming);
  if (given) return ` ${given} `;
  if (opaqueTags.has(facts.tag) || (keepsItsContent.has(markup.role) && !naming.skip)) return '';
  if (markup.role === 'group' && roleOfSubject(naming) === 'treeitem') return '';
  const text = contentName(el, naming);
  if (!text && markup.role) return ` ${el.getAttribute('title') ?? ''} `;
  return display === 'inline' || display === 'contents' ? text : ` ${text} `;
}

/** @param {Naming} naming */
function roleOfSubject(naming) {
  return markupOf(naming.subject).role;
}

/**
 * @param {Element} label
 * @param {Naming} naming
 */
function referencedName(label, naming) {
  const inner = { ...naming, referenced: true, evenHidden: !label.checkVisibility({ visibilityProperty: true }) };
  if (label === naming.subject) return markupOf(label).label || contentName(label, inner);
  return (markupOf(label).takes && embeddedValue(label)) || givenName(label, inner) || contentName(label, inner);
}

/**
 * The name that attributes and labels give an element.
 * @param {Element} el
 * @param {Naming} naming
 * @returns {string}
 */
function givenName(el, naming) {
  const facts = factsOf(el);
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
  const captionTag = el instanceof SVGElement ? 'title' : captionTags[facts.tag];
  return (typeof captionTag === 'string' && el.querySelector(`:scope > ${captionTag}`)?.textContent) || '';
}

/** An element's accessible name. @param {Element} el */
export function nameOf(el) {
  const markup = markupOf(el);
  if (markup.label && !markup.labelled) return tidy(markup.label);
  nodesLeft = nodesPerName;
  const naming = { subject: el, referenced: false, evenHidden: false, skip: null };
  return (
    tidy(givenName(el, naming)) ||
    (namedByContent.has(markup.role) && !markup.type ? tidy(contentName(el, naming)) : '') ||
    tidy(el.getAttribute('title') || el.getAttribute('placeholder') || el.getAttribute('aria-placeholder') || '')
  );
}

/** The name that an element has from its aria-label or its labels, whatever its role. @param {Element} el */
export function labelledName(el) {
  nodesLeft = nodesPerName;
  const naming = { subject: el, referenced: false, evenHidden: false, skip: null };
  return tidy(markupOf(el).label || (labelsOf(el) ?? []).map((label) => referencedName(label, naming)).join(' '));
}

/**
 * The words that an element shows, for one that has no accessible name.
 * @param {Element} el
 * @param {(inner: Element) => unknown} skip which elements inside it to leave out
 */
export function shownWords(el, skip) {
  nodesLeft = nodesPerName;
  return tidy(contentName(el, { subject: el, referenced: false, evenHidden: false, skip }));
}

/** Whether text has more than white space. @param {string} text */
export function hasInk(text) {
  return /\S/.test(text);
}

/**
 * An element's own text with that of the inline elements in it, as one string.
 * @param {Element} el
 * @returns {string}
 */
export function inlineText(el) {
  let text = '';
  for (const child of flatChildren(el)) {
    if (child.nodeType === Node.TEXT_NODE) text += /** @type {Text} */ (child).data;
    else if (child instanceof Element) {
      const style = styleOf(child);
      if (style.display === 'none' || opaqueTags.has(child.localName)) continue;
      const inline = child.localName !== 'br' && isInline(style.display) && style.visibility === 'visible';
      text += inline ? inlineText(child) : ' ';
    }
  }
  return text;
}

/** @param {string} display */
export function isInline(display) {
  return display === 'inline' || display === 'contents';
}
