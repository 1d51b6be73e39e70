// Replaces a field's content, and judges what has become of it. Texts are compared
// here, so that a secret field's content never leaves the page.

import { describeField, editorOf, selectionOf, textOfField } from './fields.js';
import { surfaceOf } from '../dom/hit.js';
import { isShortBox, keepsKeys, keyGuard, releaseKeys } from './keyguard.js';
import { tidy } from '../dom/names.js';
import { isSecret } from '../dom/secrets.js';
import { digestKeys, nextFrame, settle } from '../settle/settle.js';

/** What a field shows when it holds nothing: zeros, a dialling code, a mask, a prefix such as https://. */
const blankForm = /^[\W0]*$|^\s*\+\d{1,3}\W*$|_|[:/#-]\s*$/;

/** Slate takes in a selection at most every 100 ms. */
const longestSelectionDelay = 150;

/** The old text that must not outlast the typing, folded. */
let oldText = '';

/** A text's letters and digits, which are what stays when a page reformats it. @param {string} text */
export function fold(text) {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** The field's text, folded. In a code editor, digits may be the numbers of its lines. @param {Element} field @param {string} text */
function gistOf(field, text) {
  return surfaceOf(field) ? fold(text).replace(/\d/g, '') : fold(text);
}

/**
 * Selects the field's content and nothing around it, and lets the page learn of that.
 * @param {boolean} slowly whether a plain field gets a frame too, which is when its select event comes
 * @returns {Promise<boolean>} whether there is any content
 */
export async function selectContent(slowly) {
  const { hold } = keyGuard;
  if (!hold) return false;
  const { field } = hold;
  const filled = textOfField(field) !== '' || !!editorOf(field)?.contains(field.querySelector('img'));
  if (!slowly) oldText = gistOf(field, hold.before);
  if (surfaceOf(field)) return true;
  if (!filled) {
    // A click leaves the caret after the invisible character that keeps an empty block open.
    if (editorOf(field) && field.lastChild instanceof Text)
      selectionOf(field)?.collapse(field.lastChild, field.lastChild.length);
    return false;
  }
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else if (editorOf(field)) selectionOf(field)?.selectAllChildren(field);
  await (slowly || editorOf(field) ? awaitSelection() : digestKeys(true));
  return true;
}

/** Gives an editor time to learn of a new selection: it hears of it by the next frame, and may act on a timer. */
async function awaitSelection() {
  await nextFrame();
  await settle(longestSelectionDelay, false);
}

/**
 * Says whether the first key has left old text in the field, and what field that is by now.
 * @param {string} typed
 */
export function checkFirstKey(typed) {
  const { hold } = keyGuard;
  if (!hold) return { survives: false };
  const { field } = hold;
  const described = describeField(field);
  const rest = fold(textOfField(field)).replace(fold(typed), '');
  // A plain field may put its own signs around the key; rich text has none.
  const survives = editorOf(field)
    ? rest !== '' && oldText.includes(rest.slice(-3))
    : rest.length >= Math.max(oldText.length - 1, 1);
  const movedOn = isShortBox(field) && !field.matches(':focus');
  return { field: described, survives: survives && oldText !== '' && described.text && !movedOn && !surfaceOf(field) };
}

/** How many characters an erasure has left in the field. What it has removed once is not old text if it comes back. */
export function checkErasure() {
  const { hold } = keyGuard;
  if (!hold) return 0;
  const text = textOfField(hold.field);
  if (fold(text) === '' || (!editorOf(hold.field) && blankForm.test(text))) oldText = '';
  return oldText ? text.length : 0;
}

/** Waits after select-all has been pressed. A page that acts on it decides what is replaced: a terminal keeps its screen. */
export function awaitSelectAll() {
  const { hold } = keyGuard;
  if (hold?.lastKey?.defaultPrevented && surfaceOf(hold.field)) oldText = '';
  return awaitSelection();
}

/** Offers the field a text as a paste, and returns whether the page took it. @param {string} text */
export function pasteText(text) {
  const { hold } = keyGuard;
  if (!hold || !keepsKeys(hold, true)) return false;
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  let bubbled = false;
  const note = () => {
    bubbled = true;
  };
  addEventListener('paste', note);
  const ignored = hold.field.dispatchEvent(
    new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
  removeEventListener('paste', note);
  hold.heard ||= !ignored || !bubbled;
  return !ignored || !bubbled;
}

/**
 * @param {import('./keyguard.js').KeyHold} hold
 * @param {string} value what its boxes hold now
 * @param {string} typed
 */
function verdictOn({ field, earlier, before, changed, heard, lastKey }, value, typed) {
  const [now, wanted] = [gistOf(field, value), gistOf(field, typed)];
  const bare = (/** @type {string} */ text) => (earlier.length ? text.replace(/\s/g, '') : tidy(text, text.length + 1));
  if (bare(value) === bare(typed)) return 'same';
  if (oldText && now !== wanted && !wanted.includes(oldText) && value !== before) {
    const rest = now.replace(oldText, '');
    if (rest !== now && rest.includes(wanted)) return 'kept';
    if (editorOf(field) && now.includes(wanted) && oldText.includes(now.replace(wanted, '').slice(-20))) return 'kept';
  }
  if (!describeField(field).text) {
    if (fold(value).includes(fold(typed)) && value !== before) return 'same';
    if (!field.matches('canvas,:has(canvas)')) return 'ignored';
    return lastKey?.defaultPrevented ? 'taken' : 'unknown';
  }
  if (surfaceOf(field)) return heard || value !== before ? 'same' : 'ignored';
  if (value === '' && !changed) return 'ignored';
  if (value !== before || earlier.length || (heard && wanted && now.includes(wanted))) return 'other';
  if (!changed) return 'ignored';
  return before ? 'undone' : 'other';
}

/**
 * Says how typing went, and stands the guard down.
 * @param {string} typed
 * @returns {{verdict: string, value?: string}}
 */
export function checkTyping(typed) {
  const { hold } = keyGuard;
  if (hold) keepsKeys(hold, false); // the page may have drawn the field anew
  releaseKeys();
  if (!hold?.field.isConnected) return { verdict: 'same' };
  const boxes = [...hold.earlier, hold.field];
  const value = boxes.map(textOfField).join(' ');
  // A code editor draws only the lines in view.
  const partly = describeField(hold.field).code && value.includes('\n') && fold(typed).includes(fold(value));
  const verdict = partly ? 'same' : verdictOn(hold, value, typed);
  return { verdict, value: boxes.some((box) => isSecret(box)) ? undefined : tidy(value) };
}
