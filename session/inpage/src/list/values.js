// What a field holds, as its row shows it.

import { drawnText } from '../dom/content.js';
import { styleOf } from '../dom/facts.js';
import { editorBoxOf } from '../dom/hit.js';
import { markupOf } from '../dom/markup.js';
import { shownWords } from '../dom/names.js';
import { isSecret, secretMask } from '../dom/secrets.js';
import { hasText, tidy } from '../dom/strings.js';
import { State, Takes } from '../generated.js';

/** What a field holds, unshortened and unmasked. @param {Element} el */
export function fieldValue(el) {
  if (el instanceof HTMLInputElement) {
    return el.type === 'file' ? [...(el.files ?? [])].map((file) => file.name).join(', ') : el.value;
  }
  if (el instanceof HTMLTextAreaElement) return el.value;
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(', ');
  const aria = el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow');
  if (aria !== null) return aria;
  return markupOf(el).takes === Takes.option ? shownWords(el, isBesideTheChoice) : drawnText(el).replace(/\n$/, '');
}

/** Whether a part of a drawn drop-down is something other than what is chosen. @param {Element} el */
function isBesideTheChoice(el) {
  const { takes, role } = markupOf(el);
  return takes || role === 'listbox' || role === 'button' || role === 'img';
}

/** The lines that show in Monaco, whose EditContext is on an empty element. They may be in any order in the DOM. @param {Element} el */
function drawnLines(el) {
  const editor = /** @type {any} */ (el).editContext && editorBoxOf(el);
  const blocks = editor ? [...editor.querySelectorAll('div')] : [];
  const text = blocks.find((block) => styleOf(block).cursor === 'text' && hasText(block.textContent));
  const lines = [...(text?.children ?? [])];
  lines.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
  return lines.map((line) => line.textContent).join(' ');
}

/** Gives a field's row its value, or a mask in its place. @param {Row} row */
export function readValue(row) {
  const { el, facts } = row;
  if (row.takes === Takes.text && facts.checkedAs !== row.name) {
    facts.checkedAs = row.name;
    const dots = styleOf(el).getPropertyValue('-webkit-text-security');
    facts.wasSecret ||= dots !== '' && dots !== 'none';
    isSecret(el, row.name); // it leaves its answer in facts.wasSecret
  }
  const plain = facts.tag === 'input' && row.takes !== Takes.file;
  const value = plain ? /** @type {HTMLInputElement} */ (el).value : fieldValue(el) || drawnLines(el);
  if (facts.wasSecret) row.states |= State.secret;
  row.value = facts.wasSecret ? value && secretMask : tidy(value);
}
