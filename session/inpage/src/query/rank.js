// What Go needs to propose selectors for an element, and the check of its
// proposals. The choosing and ranking are in the selector package.

import { opaqueTags } from '../dom/content.js';
import { nodeOf } from '../dom/dom.js';
import { markupOf } from '../dom/markup.js';
import { isShown } from '../dom/visible.js';
import { Takes } from '../generated.js';
import { cacheFor } from './cache.js';
import { locatorName } from './name.js';
import { runParts } from './parts.js';
import { controlAround, hasLikeNeighbour, runRequest } from './query.js';
import { isHiddenFromRoles, locatorRole } from './role.js';
import { elementAbove, SelectorFault } from './search.js';
import { labelTexts, normalizeSpaces, ownTexts, textReader } from './text.js';

/**
 * @typedef {import('./search.js').Search} Search
 * @typedef {import('./query.js').Request & QuickCheck} Proposal
 * @typedef {object} QuickCheck
 * @property {number} tail how many of its last parts search inside an ancestor
 * @property {number} within how many levels up that ancestor is
 */

/** The attributes that selectors are made of. A field's value is never among them. */
const identifyingAttributes = /^(id|class|name|type|title|alt|placeholder|href|src|for|aria-label|data-[a-z-]+)$/;
const longestText = 200;
/** A text is cut to this before its white space is collapsed, which saves time on a large container. */
const longestRawText = 20 * longestText;
/** An element with more children than this is not known by its whole text. */
const mostChildren = 20;
/** How many levels up an element's row or card may be, and how much of each is read. */
const scopeLevels = 12;
const elementsPerScope = 80;
const textsPerScope = 6;
/** How many of the elements inside the subject are tried as its icon. */
const mostIcons = 4;

/** Whether an element's text is what a user typed or chose. @param {Element} el */
function holdsInput(el) {
  const { takes } = markupOf(el);
  return takes === Takes.text || takes === Takes.option || (el instanceof HTMLElement && el.isContentEditable);
}

/** Whether an element shows no text: it is not drawn, or is shrunk to a dot for screen readers. @param {Element} el */
function hidesText(el) {
  if (!isShown(el)) return true;
  const { width, height } = el.getBoundingClientRect();
  return Math.min(width, height) <= 1 && getComputedStyle(el).overflow !== 'visible';
}

/** Whether some of a drawn element's text cannot be seen. @param {Element} el */
function holdsHiddenText(el) {
  if (el.matches('canvas, video, audio, object')) return true; // theirs is for browsers that cannot draw them
  const hasWords = (/** @type {Element} */ inner) => !opaqueTags.has(inner.localName) && inner.textContent.trim();
  return isShown(el) && [...el.querySelectorAll('*')].some((inner) => hasWords(inner) && hidesText(inner));
}

/** An element's whole text, unless it is long or a field's content is in it. @param {Search} search @param {Element} el */
function fixedText(search, el) {
  if (el.childElementCount > mostChildren || holdsInput(el)) return '';
  // Playwright's versions disagree on whether a reset button's value is its text.
  if (markupOf(el).type === 'reset') return '';
  if (el.querySelector('textarea,select,[contenteditable],[role=textbox]')) return '';
  return normalizeSpaces(textReader(search)(el).slice(0, longestRawText)).slice(0, longestText).toWellFormed();
}

/**
 * The first texts in a row or card that may tell it from the others.
 * @param {Search} search
 * @param {Element} scope
 * @param {Element} subject whose text is left out, since every row has it
 */
function identifyingTexts(search, scope, subject) {
  /** @type {{ text: string, whole: boolean, heading: boolean, path: string[] }[]} */
  const texts = [];
  let left = elementsPerScope;
  const drawn = isShown(scope);
  /** @param {Element} el @param {string[]} path @param {boolean} inHeading */
  const visit = (el, path, inHeading) => {
    const { role } = markupOf(el);
    if (el !== scope && (el === subject || role === 'button' || (drawn && hidesText(el)))) return;
    if (opaqueTags.has(el.localName) || el.localName === 'input' || holdsInput(el)) return;
    const heading = inHeading || role === 'heading' || /^(legend|caption|th|summary)$/.test(el.localName);
    const text = ownTexts(el).map(normalizeSpaces).find(Boolean);
    if (text && text.length < longestText) texts.push({ text, whole: text === fixedText(search, el), heading, path });
    for (const parent of [el, search.shadows.get(el)]) {
      for (let child = parent?.firstElementChild; child; child = child.nextElementSibling) {
        if (left-- <= 0 || texts.length >= textsPerScope) return;
        visit(child, [...path, child.localName], heading);
      }
    }
  };
  visit(scope, [], false);
  return texts;
}

/** An element's position among the siblings of its tag, from 1, or 0 if it has none. @param {Element} el */
function positionOfType(el) {
  const tag = el.localName;
  let position = 1;
  for (let other = el.previousElementSibling; other; other = other.previousElementSibling) {
    if (other.localName === tag) position++;
  }
  return el.matches(':only-of-type') ? 0 : position;
}

/** Whether an element is of one kind with its neighbour, as rows and cards are. @param {Element} el */
function isOneOfRows(el) {
  const sharesClass = (/** @type {Element} */ other) =>
    el.className === other.className || [...el.classList].some((name) => other.classList.contains(name));
  return hasLikeNeighbour(el, el.localName === 'div' ? sharesClass : undefined);
}

/** @param {Element} el @param {Element} subject */
function attributesOf(el, subject) {
  /** @type {Record<string, string>} */
  const attributes = {};
  const choice = /^(radio|checkbox)$/.test(markupOf(el).type);
  // A page may copy what is typed into a data attribute of the field or of its wrapper.
  const typed = 'value' in subject && markupOf(subject).takes ? String(subject.value) : '';
  for (const { name, value } of el.attributes) {
    const wanted = identifyingAttributes.test(name) || (choice && name === 'value');
    if (!wanted || value.length > longestText || (typed && name.startsWith('data-') && value === typed)) continue;
    attributes[name] = value.toWellFormed();
  }
  return attributes;
}

/**
 * The fields of selector.Node.
 * @param {Search} search
 * @param {Element} el
 * @param {Element} subject
 * @param {boolean} mayBeRow whether it is near enough to be the subject's row or card
 */
function nodeFacts(search, el, subject, mayBeRow) {
  const role = isHiddenFromRoles(search, el) ? '' : locatorRole(search, el);
  const markup = markupOf(el);
  const values = { used: false };
  const named = role && (el === subject || markup.label || markup.labelled || el.localName === 'fieldset');
  const name = named ? locatorName(search, el, false, values) : '';
  return {
    tag: el.localName,
    foreign: !(el instanceof HTMLElement),
    attributes: attributesOf(el, subject),
    role,
    name: values.used ? '' : name.slice(0, longestText).toWellFormed(),
    position: positionOfType(el),
    repeats: hasLikeNeighbour(el),
    row: isOneOfRows(el),
    topOfShadow: el.parentNode instanceof ShadowRoot,
    texts: mayBeRow ? identifyingTexts(search, el, subject) : [],
  };
}

/**
 * The fields of selector.Subject, or null for an element that has left the page.
 * @param {number} cacheId
 * @param {number} id
 */
export function describeSubject(cacheId, id) {
  const subject = nodeOf(id);
  if (!subject) return null;
  const search = cacheFor(cacheId).search('all', false);
  const ancestry = [];
  for (let el = /** @type {Element | null} */ (subject); el; el = elementAbove(el)) {
    const ofPage = el === document.body || el === document.documentElement;
    ancestry.push(nodeFacts(search, el, subject, !ofPage && ancestry.length <= scopeLevels));
  }
  const wrapper = subject.closest('label');
  const label = wrapper && !fixedText(search, wrapper) ? '' : (labelTexts(search, subject)[0] ?? '');
  const text = fixedText(search, subject);
  const inside = holdsInput(subject) ? [] : Array.prototype.slice.call(subject.querySelectorAll('*'), 0, mostIcons);
  return {
    ancestry,
    icons: inside
      .filter((el) => !el.textContent.trim() && !holdsInput(el) && isShown(el))
      .map((el) => ({ tag: el.localName, attributes: attributesOf(el, subject) })),
    text: text && holdsHiddenText(subject) ? '' : text,
    label: normalizeSpaces(label).slice(0, longestText).toWellFormed(),
  };
}

/**
 * The index of the first proposal that matches an element alone, hidden elements counted, or -1.
 * @param {number} cacheId
 * @param {number} id
 * @param {Proposal[]} proposals
 */
export function firstUnique(cacheId, id, proposals) {
  const subject = nodeOf(id);
  if (!subject) return -1;
  const cache = cacheFor(cacheId);
  /** @param {Proposal} proposal @param {Element[]} found */
  const isAlone = (proposal, found) =>
    found.length === 1 && (proposal.toControls ? controlAround(found[0]) : found[0]) === subject;
  /** @param {Proposal} proposal */
  const passes = (proposal) => {
    const { parts, prefersOpen, tail, within } = proposal;
    let scope = subject;
    for (let level = 0; level < within; level++) scope = elementAbove(scope) ?? scope;
    // A search inside the one ancestor rules most proposals out without a search of the page.
    if (tail && !isAlone(proposal, runParts(cache.search('all', true), parts.slice(-tail), scope, 2))) return false;
    return isAlone(proposal, runRequest(cache, { parts, prefersOpen, piercing: 'all', countsHidden: true }, 2).found);
  };
  try {
    return proposals.findIndex(passes);
  } catch (error) {
    if (error instanceof SelectorFault) return -1;
    throw error;
  }
}
