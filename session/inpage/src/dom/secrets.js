// Which fields hold a secret. Their content leaves the page only to be masked elsewhere.

import { idOf, nodeOf } from './dom.js';
import { factsOf, markupOf, styleOf } from './facts.js';
import { State, Takes } from '../generated.js';
import { tidy } from './names.js';

export const secretMask = '••••••';

/** How forms mark, or commonly name, the fields whose content must not be shown or stored. */
const secretAutocomplete = /password|one-time-code|cc-(number|csc|exp)/i;
const secretWords =
  /pass(word|wort|wd|code|phrase)|(^|[^a-z])(pwd|[th]?otp|cvv2?|cvc|csc|pin|2fa|mfa)([^a-z]|$)|(card|cc)[\s_-]?(num|no\b)|(one[\s_-]?time|security|verification)[\s_-]?code/i;
const postalWords = /postal|post[\s_-]?code|(^|[^a-z])zip/i;
const addressWords = /address(?<!e-?mail.?address)|street|city|district|deliver|shipping/i;

/** The fields that have been checked for being one box of a split code. @type {WeakSet<Element>} */
const checkedForBoxes = new WeakSet();

/** The words in an element's id and name. @param {Element} el */
function wordsInMarkup(el) {
  const names = `${el.getAttribute('name') ?? ''} ${el.getAttribute('id') ?? ''}`;
  return names.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/pass (word|code|phrase)/i, 'password');
}

/** Whether a field takes a postcode, which in India is a "PIN code" of six digits. @param {Element} el */
function isPostal(el, name = '') {
  const { placeholder, maxLength, labels } = /** @type {HTMLInputElement} */ (el);
  const words = [name, labels?.[0]?.textContent, el.ariaLabel, placeholder, wordsInMarkup(el)].join(' ');
  if (postalWords.test(`${words} ${el.getAttribute('autocomplete')}`)) return true;
  if (!/pin[\s_-]?code/i.test(words) || (maxLength > 0 && maxLength < 6)) return false;
  const fields = [...(el.closest('form') ?? document).querySelectorAll('input,textarea')].slice(0, 50);
  const around = `${fields.map((each) => `${wordsInMarkup(each)} ${each.ariaLabel}`)} ${wordsAround(el)}`;
  return maxLength === 6 || /pincode/i.test(words) || addressWords.test(around);
}

/** The start of the text in the nearest elements around one. @param {Element} el */
function wordsAround(el) {
  let words = '';
  for (let outer = el.parentElement, up = 0; outer && up < 5 && words.length < 40; outer = outer.parentElement, up++) {
    // biome-ignore lint/performance/useDomNodeTextContent: textContent has scripts and hidden text too
    words = `${outer.ariaLabel ?? ''} ${outer.innerText?.slice(0, 400)}`;
  }
  return words;
}

/** @param {Element} el @param {import('./roles.js').Markup} markup */
export function noteSecretMarkup(el, markup) {
  // A combobox asks for a "new-password" only to be spared the browser's suggestions.
  const mayBeSecret = el.localName === 'input' && markup.takes === Takes.text && markup.role !== 'combobox';
  factsOf(el).wasSecret ||=
    markup.type === 'password' ||
    (mayBeSecret &&
      (secretAutocomplete.test(el.getAttribute('autocomplete') ?? '') ||
        (secretWords.test(wordsInMarkup(el)) && !isPostal(el))));
}

/** How many characters a field takes if it may be one box of a split code or number; else 0. @param {Element} el */
function boxSize(el) {
  if (!(el instanceof HTMLInputElement) || markupOf(el).takes !== Takes.text) return 0;
  if (el.maxLength > 0 && el.maxLength <= 4) return el.maxLength;
  // A box that takes a pasted code has no limit, and is known by being about square.
  const width = el.checkVisibility({ contentVisibilityAuto: true }) ? el.offsetWidth : 0;
  return width > 0 && width <= Math.min(80, 2 * el.offsetHeight) ? 1 : 0;
}

/** The row of three or more like boxes that a field is in, or none. @param {Element} el @returns {Element[]} */
function boxesAround(el) {
  const size = boxSize(el);
  /** @type {Element[]} */
  let inputs = [];
  for (let outer = el.parentElement, up = 0; size && outer && up < 4; outer = outer.parentElement, up++) {
    const inside = outer.getElementsByTagName('input');
    if (inside[20]) break;
    inputs = [...inside];
  }
  let from = inputs.indexOf(el);
  let to = from + 1;
  while (from > 0 && boxSize(inputs[from - 1]) === size) from--;
  while (to < inputs.length && boxSize(inputs[to]) === size) to++;
  return to - from >= 3 ? inputs.slice(from, to) : [];
}

/** Whether a field is one box of a secret: another of them is marked as one, or the words around ask for a code. @param {Element} el */
function isSecretBox(el) {
  const boxes = boxesAround(el);
  if (!boxes.length || isPostal(el)) return false;
  if (boxes.some((box) => factsOf(box).wasSecret)) return true;
  const words = `${boxes[0].ariaLabel} ${wordsAround(boxes[0])}`;
  return boxSize(el) === 1 && (secretWords.test(words) || /\bcode\b/i.test(words)) && !postalWords.test(words);
}

/**
 * Whether a field holds a password, a one-time code or a card's details, or once did.
 * @param {Element} el
 * @param {string} [name] its accessible name
 */
export function isSecret(el, name = '') {
  const facts = factsOf(el);
  if (markupOf(el, facts).takes !== Takes.text) return false;
  if (facts.tag !== 'input') return facts.wasSecret;
  facts.wasSecret ||= name.length < 40 && secretWords.test(name) && !isPostal(el, name);
  if (!facts.wasSecret && !checkedForBoxes.has(el) && el.checkVisibility()) {
    checkedForBoxes.add(el);
    facts.wasSecret = isSecretBox(el);
  }
  return facts.wasSecret;
}

/** Whether CSS draws a field's content as dots, which makes it a secret one. @param {Element} el */
function noteDrawnAsDots(el) {
  const security = styleOf(el).getPropertyValue('-webkit-text-security');
  if (security && security !== 'none') factsOf(el).wasSecret = true;
}

/**
 * Gives a field's row its value, or a mask in its place.
 * @param {import('../list/rows.js').Row} row
 * @param {string} value
 */
export function showValue(row, value) {
  const { facts } = row;
  if (row.takes === Takes.text && facts.checkedAs !== row.name) {
    facts.checkedAs = row.name;
    noteDrawnAsDots(row.el);
    isSecret(row.el, row.name);
  }
  if (facts.wasSecret) row.states |= State.secret;
  row.value = facts.wasSecret ? value && secretMask : tidy(value);
}

/**
 * The fields of page.Field for a field and, if it is one box of several, for those after it.
 * @param {number} id
 */
export function fieldContents(id) {
  const el = nodeOf(id);
  if (!(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement)) return [];
  const row = /** @type {(typeof el)[]} */ (boxesAround(el));
  return (row.length ? row.slice(row.indexOf(el)) : [el]).map((field) => ({
    node: idOf(field),
    param: field.name,
    content: field.value,
    limit: row.length ? boxSize(field) : Math.max(field.maxLength, 0),
  }));
}
