// Names as getByRole sees them. They must differ from the list's (dom/names.js), which are
// Chromium's: Playwright puts no space around an inline image's text, reads other containers'
// content, and cuts nothing short.

import { defaultButtonNames, namedByContent } from '../dom/aria.js';
import { isHiddenFromRoles, locatorRole } from './role.js';
import { normalizeSpaces } from './text.js';

/**
 * @typedef {import('./search.js').Search} Search
 * @typedef {object} NameWalk
 * @property {Search} search
 * @property {Element} subject
 * @property {Set<Element> | null} visited labels and what they name, once one is followed
 * @property {boolean} evenHidden
 * @property {boolean} referenced aria-labelledby has been followed, and is not followed twice
 * @property {{ used: boolean }} values whether a field's value went into the name
 */

const rolesKeptOutOfNames =
  /^(alert|alertdialog|application|article|banner|blockquote|complementary|dialog|document|feed|figure|form|grid|group|img|log|main|menu|menubar|navigation|note|radiogroup|search|status|tablist|tabpanel|timer|toolbar|tree|treegrid)$/;

const namingAttributes =
  '[aria-label],[aria-labelledby],[aria-owns],[aria-valuenow],[aria-valuetext],[title],[summary]';

/** Whether an element holds what a user types or chooses. @param {Element} el @param {string} role */
function hasValue(el, role) {
  if (/^((text|search|combo|list)box|slider|spinbutton)$/.test(role)) return true;
  const { editContext, isContentEditable } = /** @type {any} */ (el);
  return !!editContext || (isContentEditable && !el.parentElement?.isContentEditable);
}

/** An element's children as they are drawn. @param {Search} search @param {Element} el */
function drawnChildren(search, el) {
  const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
  return assigned.length ? assigned : (search.shadows.get(el) ?? el).childNodes;
}

/**
 * @param {Element} el
 * @param {NameWalk} walk
 */
function nameFromContent(el, walk) {
  const plain = !el.firstElementChild && !walk.search.shadows.has(el) && el.localName !== 'slot';
  let text = plain ? el.textContent : '';
  for (const child of plain ? [] : drawnChildren(walk.search, el)) {
    if (child.nodeType === Node.TEXT_NODE) text += child.nodeValue;
    else if (child.nodeType === Node.ELEMENT_NODE) text += nameOfChild(/** @type {Element} */ (child), walk);
  }
  for (const id of (el === walk.subject && el.getAttribute('aria-owns')?.split(' ')) || []) {
    const owned = /** @type {Document} */ (el.getRootNode()).getElementById(id);
    if (owned && !el.contains(owned)) text += nameOfChild(owned, walk);
  }
  return walk.search.withGeneratedText(el, text);
}

/**
 * @param {Element} el
 * @param {NameWalk} walk
 */
function nameOfChild(el, walk) {
  const { display, visibility } = walk.search.styleOf(el);
  const hidden = display === 'none' || visibility !== 'visible' || walk.search.attribute(el, 'aria-hidden') === 'true';
  const silent = (hidden && !walk.evenHidden) || el === walk.subject || /^((no)?script|style)$/.test(el.localName);
  const text = silent ? '' : textAlternative(el, walk, false);
  return display === 'inline' && el.localName !== 'br' ? text : ` ${text} `;
}

/**
 * @param {readonly Element[]} labels
 * @param {NameWalk} walk
 * @param {boolean} referenced
 */
function nameFromLabels(labels, walk, referenced) {
  walk.visited ??= new Set();
  const names = labels.map((label) => {
    if (walk.visited?.has(label)) return '';
    walk.visited?.add(label);
    const evenHidden = walk.evenHidden || isHiddenFromRoles(walk.search, label);
    return textAlternative(label, { ...walk, evenHidden, referenced }, true);
  });
  return names.join(' ');
}

/**
 * What a field adds to the name of something around it.
 * @param {Element} el
 * @param {NameWalk} walk
 */
function valueInName(el, walk) {
  walk.values.used = true;
  if (walk.search.isSecret(el)) return '';
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.text).join(' ');
  const text = el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow');
  return text ?? (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement ? el.value : el.textContent);
}

/**
 * The name that HTML gives an element, or null where its content may.
 * @param {Element} el
 * @param {NameWalk} walk
 * @returns {string | null}
 */
function nameFromHTML(el, walk) {
  /** @param {string[]} names */
  const attribute = (...names) => names.map((name) => el.getAttribute(name)).find((text) => text?.trim()) ?? '';
  const type = el instanceof HTMLInputElement ? el.type : '';
  if (/^(button|submit|reset)$/.test(type)) return attribute('value') || defaultButtonNames[type] || attribute('title');
  const labels = walk.search.labelsOf(el);
  if (labels) return nameFromLabels(labels, walk, walk.referenced);
  if (type === 'file') return defaultButtonNames.file;
  if (type === 'image') return attribute('alt', 'title') || defaultButtonNames.image;
  if (el.matches('input,textarea,select')) return attribute('title', 'placeholder');
  if (el.matches('img,area')) return attribute('alt', 'title');
  const caption = el.querySelector(':scope > :is(legend,caption,figcaption,title)');
  return caption ? nameFromContent(caption, { ...walk, evenHidden: true }) : attribute('summary') || null;
}

/**
 * @param {Element} el
 * @param {NameWalk} walk
 * @param {boolean} isLabel it names another element, so all its content counts
 * @returns {string}
 */
function textAlternative(el, walk, isLabel) {
  const { search } = walk;
  const inner = el !== walk.subject;
  if (!walk.referenced && el.hasAttribute('aria-labelledby')) {
    const text = nameFromLabels(el.ariaLabelledByElements ?? [], walk, true);
    if (text.trim()) return text;
  }
  const role = locatorRole(search, el);
  if (inner && hasValue(el, role)) return valueInName(el, walk);
  const label = search.attribute(el, 'aria-label');
  if (label?.trim()) return label;
  const tag = el.localName;
  const byHTML = /^(input|textarea|select|img|area|fieldset|table|figure|svg|meter|progress|output)$/.test(tag);
  const given = byHTML || (tag === 'button' && search.labelsOf(el)) ? nameFromHTML(el, walk) : null;
  if (given !== null) return given;
  const open = isLabel || (inner ? walk.visited || !rolesKeptOutOfNames.test(role) : namedByContent.has(role));
  if (open && !inner && hasValue(el, role)) walk.values.used = true; // as in <h1 contenteditable>
  const text = open ? nameFromContent(el, walk) : '';
  return (inner ? text : text.trim()) || (el.getAttribute('title') ?? '');
}

/**
 * An element's name for getByRole.
 * @param {Search} search
 * @param {Element} el
 * @param {{ used: boolean }} [values] is told if a field's value went into the name
 */
export function locatorName(search, el, evenHidden = false, values = { used: false }) {
  const walk = { search, subject: el, visited: null, evenHidden, referenced: false, values };
  return normalizeSpaces(textAlternative(el, walk, false));
}

/**
 * Whether all of an element's name, if it has one, comes from its text nodes.
 * @param {Search} search
 * @param {Element} el
 * @returns {boolean}
 */
function isNamedByTextAlone(search, el) {
  // A custom element may name itself without any attribute.
  if (/^(img|input|select|textarea|slot|area)$|-/.test(el.localName)) return false;
  if (search.shadows.has(el) || search.mayGenerateText(el)) return false;
  if (el.hasAttributes() && el.matches(namingAttributes)) return false;
  for (let child = el.firstElementChild; child; child = child.nextElementSibling) {
    if (!isNamedByTextAlone(search, child)) return false;
  }
  return true;
}

/**
 * Makes a test that rules most elements out without a look at any style: a name
 * that is made of text nodes has no letters that they lack, and none out of order.
 * @param {Search} search
 * @param {import('./text.js').Pattern} pattern
 * @returns {(el: Element) => boolean}
 */
export function mayHaveNameTest(search, pattern) {
  if (pattern.mode === 'regexp') return () => true;
  const letters = [...normalizeSpaces(pattern.text).toLowerCase().replaceAll(' ', '')];
  return (el) => {
    const text = el.textContent.toLowerCase();
    let at = 0;
    for (let i = 0; i < letters.length && at >= 0; i++) {
      at = text.indexOf(letters[i], at);
      if (at >= 0) at++;
    }
    return at >= 0 || !isNamedByTextAlone(search, el) || search.labelsOf(el) !== undefined;
  };
}
