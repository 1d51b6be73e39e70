// Which fields hold a secret. Their content never leaves the page.

import { factsOf, markupOf, State, styleOf, Takes } from './facts.js';
import { tidy } from './names.js';

const secretMask = '••••••';

/** How forms mark, or commonly name, the fields whose content must not be shown or stored. */
const secretAutocomplete = /password|one-time-code|cc-(number|csc|exp)/i;
const secretWords =
  /pass(word|wd|code|phrase)|(^|[^a-z])(pwd|[th]?otp|cvv2?|cvc|csc|pin|2fa|mfa)([^a-z]|$)|(card|cc)[\s_-]?(num|no\b)|(one[\s_-]?time|security|verification)[\s_-]?code/i;

/** @param {Element} el */
function looksSecret(el) {
  if (secretAutocomplete.test(el.getAttribute('autocomplete') ?? '')) return true;
  const names = `${el.getAttribute('name') ?? ''} ${el.getAttribute('id') ?? ''}`;
  return secretWords.test(names.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/pass (word|code|phrase)/i, 'password'));
}

/** @param {Element} el @param {import('./roles.js').Markup} markup */
export function noteSecretMarkup(el, markup) {
  // A combobox asks for a "new-password" only to be spared the browser's suggestions.
  const mayBeSecret = el.localName === 'input' && markup.takes === Takes.text && markup.role !== 'combobox';
  factsOf(el).wasSecret ||= markup.type === 'password' || (mayBeSecret && looksSecret(el));
}

/**
 * Whether a field holds a password, a one-time code or a card's details, or once did.
 * @param {Element} el
 * @param {string} [name] its accessible name
 */
export function isSecret(el, name = '') {
  const facts = factsOf(el);
  if (markupOf(el, facts).takes !== Takes.text) return false;
  facts.wasSecret ||= facts.tag === 'input' && name.length < 40 && secretWords.test(name);
  return facts.wasSecret;
}

/** Whether CSS draws a field's content as dots, which makes it a secret one. @param {Element} el */
function noteDrawnAsDots(el) {
  const security = styleOf(el).getPropertyValue('-webkit-text-security');
  if (security && security !== 'none') factsOf(el).wasSecret = true;
}

/**
 * Gives a field's row its value, or a mask in its place.
 * @param {import('./rows.js').Row} row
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
