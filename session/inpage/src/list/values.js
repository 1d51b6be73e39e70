// What a field holds, as its row shows it.

import { drawnText } from '../dom/content.js';
import { factsOf, styleOf } from '../dom/facts.js';
import { editorBoxOf } from '../dom/hit.js';
import { markupOf } from '../dom/markup.js';
import { shownWords } from '../dom/names.js';
import { isSecret, secretMask } from '../dom/secrets.js';
import { hasText, tidy } from '../dom/strings.js';
import { State, Takes } from '../generated.js';

/** @typedef {import('./row.js').Row} Row */

/** What a field holds, unshortened and unmasked. @param {Element} el */
export function fieldValue(el) {
  if (el instanceof HTMLInputElement) {
    return el.type === 'file' ? [...(el.files ?? [])].map((file) => file.name).join(', ') : el.value;
  }
  if (el instanceof HTMLTextAreaElement) return el.value;
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(', ');
  const aria = el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow');
  return (
    aria ?? (markupOf(el).takes === Takes.option ? shownWords(el, isBesideTheChoice) : drawnText(el).replace(/\n$/, ''))
  );
}

/** Whether a part of a drawn drop-down is something other than what is chosen. @param {Element} el */
function isBesideTheChoice(el) {
  const { takes, role } = markupOf(el);
  return takes || role === 'listbox' || role === 'button' || role === 'img';
}

/**
 * @param {Row} row
 * @param {import('../dom/facts.js').Facts} facts
 */
export function readValue(row, facts) {
  const plain = facts.tag === 'input' && row.takes !== Takes.file;
  showValue(row, plain ? /** @type {HTMLInputElement} */ (row.el).value : fieldValue(row.el) || drawnLines(row.el));
}

/** The lines that show in an editor whose EditContext is on an empty element. They may be in any order in the DOM. @param {Element} el */
function drawnLines(el) {
  const surface = /** @type {any} */ (el).editContext && editorBoxOf(el);
  const blocks = surface ? [...surface.querySelectorAll('div')] : [];
  const text = blocks.find((block) => styleOf(block).cursor === 'text' && hasText(block.textContent));
  const lines = [...(text?.children ?? [])].sort(
    (a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top,
  );
  return lines.map((line) => line.textContent).join(' ');
}

/** Whether CSS draws a field's content as dots, which makes it a secret one. @param {Element} el */
function noteDrawnAsDots(el) {
  const security = styleOf(el).getPropertyValue('-webkit-text-security');
  if (security && security !== 'none') factsOf(el).wasSecret = true;
}

/**
 * Gives a field's row its value, or a mask in its place.
 * @param {Row} row
 * @param {string} value
 */
function showValue(row, value) {
  const { facts } = row;
  if (row.takes === Takes.text && facts.checkedAs !== row.name) {
    facts.checkedAs = row.name;
    noteDrawnAsDots(row.el);
    isSecret(row.el, row.name);
  }
  if (facts.wasSecret) row.states |= State.secret;
  row.value = facts.wasSecret ? value && secretMask : tidy(value);
}
