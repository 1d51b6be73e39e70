// Which fields are secret by their type, their autocomplete hint or their name.

import { Takes } from '../generated.js';
import { factsOf } from './facts.js';

/** How forms mark, or commonly name, the fields whose content must not be shown or stored. */
const secretAutocomplete = /password|one-time-code|cc-(number|csc|exp)/i;

export const secretWords =
  /pass(word|wort|wd|code|phrase)|(^|[^a-z])(pwd|[th]?otp|cvv2?|cvc|csc|pin|2fa|mfa)([^a-z]|$)|(card|cc)[\s_-]?(num|no\b)|(one[\s_-]?time|security|verification)[\s_-]?code/i;

export const postalWords = /postal|post[\s_-]?code|(^|[^a-z])zip/i;

const addressWords = /address(?<!e-?mail.?address)|street|city|district|deliver|shipping/i;

const postcodeLength = 6;
/** How much of a form is read to tell an address from a payment. */
const mostFieldsRead = 50;
/** Ancestors are read until their text is `enough` characters long; each is cut at `longest`. */
const around = { ancestors: 5, enough: 40, longest: 400 };

/** The words in an element's id and name. @param {Element} el */
function wordsInMarkup(el) {
  const names = `${el.getAttribute('name') ?? ''} ${el.getAttribute('id') ?? ''}`;
  return names.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/pass (word|code|phrase)/i, 'password');
}

/** Whether a field takes a postcode, which in India is a "PIN code" of six digits. @param {Element} el */
export function isPostal(el, name = '') {
  const { placeholder, maxLength, labels } = /** @type {HTMLInputElement} */ (el);
  const words = [name, labels?.[0]?.textContent, el.ariaLabel, placeholder, wordsInMarkup(el)].join(' ');
  if (postalWords.test(`${words} ${el.getAttribute('autocomplete')}`)) return true;
  if (!/pin[\s_-]?code/i.test(words) || (maxLength > 0 && maxLength < postcodeLength)) return false;
  const fields = [...(el.closest('form') ?? document).querySelectorAll('input,textarea')].slice(0, mostFieldsRead);
  const nearby = `${fields.map((each) => `${wordsInMarkup(each)} ${each.ariaLabel}`)} ${wordsAround(el)}`;
  return maxLength === postcodeLength || /pincode/i.test(words) || addressWords.test(nearby);
}

/** The start of the text in the nearest elements around one. @param {Element} el */
export function wordsAround(el) {
  let words = '';
  for (let outer = el.parentElement, up = 0; outer && up < around.ancestors; outer = outer.parentElement, up++) {
    if (words.length >= around.enough) break;
    // biome-ignore lint/performance/useDomNodeTextContent: textContent has scripts and hidden text too
    words = `${outer.ariaLabel ?? ''} ${outer.innerText?.slice(0, around.longest)}`;
  }
  return words;
}

/** @param {Element} el @param {import('./markup.js').Markup} markup */
export function noteSecretMarkup(el, markup) {
  // A combobox asks for a "new-password" only to be spared the browser's suggestions.
  const mayBeSecret = el.localName === 'input' && markup.takes === Takes.text && markup.role !== 'combobox';
  factsOf(el).wasSecret ||=
    markup.type === 'password' ||
    (mayBeSecret &&
      (secretAutocomplete.test(el.getAttribute('autocomplete') ?? '') ||
        (secretWords.test(wordsInMarkup(el)) && !isPostal(el))));
}
