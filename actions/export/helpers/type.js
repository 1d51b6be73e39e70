// The routine for a type step.

import { awaited, folded, holds, isSeen, obstacleTo, pause, shownText } from './reach.js';

/** @typedef {import('./reach.js').Routine} Routine */

/** @returns {any} */
function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** @param {any} element */
function takesText(element) {
  const noText = /^(button|submit|reset|image|checkbox|radio|file|hidden)$/;
  return element.matches('input, textarea')
    ? !noText.test(element.type)
    : element.isContentEditable || !!element.editContext;
}

// A code editor takes its keys in an element that does not show them.
/** @param {any} element */
function isKeySink(element) {
  const { opacity, color } = getComputedStyle(element);
  const unseen = element.offsetWidth < 12 || opacity === '0' || color === 'rgba(0, 0, 0, 0)';
  return !!element.editContext || (element.matches('textarea') && unseen);
}

// Waits until a person could use the field that an element is or labels, and returns that field.
/** @param {any} element @param {boolean} writing */
export async function usableField(element, writing) {
  const field = element.closest('label')?.control ?? element;
  const parent = field.parentElement;
  // A widget may draw its value or its hint over its own field.
  const snug = parent && parent.offsetHeight <= 3 * field.offsetHeight && parent !== document.body;
  const surface = snug ? (field.role === 'combobox' && parent.parentElement) || parent : field;
  const problem = () =>
    writing && field.readOnly ? 'is read-only' : isKeySink(field) ? '' : obstacleTo(field, surface);
  if (!(await awaited(() => !problem(), 10000))) throw new Error('the field '.concat(problem()));
  return field;
}

/** @param {Element} field */
function announceChange(field) {
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

// Prefers a label to a value, and either to a label in another case.
/** @template {{label: string, value?: string}} T @param {T[]} options @param {string} text */
export function optionNamed(options, text) {
  return (
    options.find((option) => folded(option.label) === folded(text)) ??
    options.find((option) => text && option.value === text) ??
    options.find((option) => folded(option.label).toLowerCase() === folded(text).toLowerCase())
  );
}

/** @param {HTMLSelectElement} select @param {string[]} wanted @returns {Routine} */
export async function* setOptions(select, wanted) {
  if (wanted.length > 1 && !select.multiple) throw new Error('the drop-down takes one option');
  const named = () =>
    wanted.map((text) =>
      optionNamed(
        [...select.querySelectorAll('option')].filter((o) => !o.matches(':disabled')),
        text,
      ),
    );
  if (!(await awaited(() => named().every(Boolean), 10000))) throw new Error('the drop-down has no such option');
  yield 'check';
  const chosen = named();
  select.focus();
  for (const option of select.options) option.selected = chosen.includes(option);
  announceChange(select);
  await pause(50);
  if (select.isConnected && named().some((option) => option && !option.selected))
    throw new Error('the page undid the choice');
}

// Sliders, dates and colours take no typing.
/** @param {HTMLInputElement} field @param {string} text @returns {Routine} */
async function* setValue(field, text) {
  yield 'check';
  field.focus();
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value')?.set?.call(field, text);
  const taken = field.type === 'range' ? Number(field.value) === Number(text) : !field.value === !text;
  if (!taken) throw new Error('the field does not take this value');
  announceChange(field);
}

/** @param {HTMLElement} slider @param {number} wanted @returns {Routine} */
async function* stepSlider(slider, wanted) {
  const gap = () => wanted - Number(slider.ariaValueNow);
  slider.focus();
  for (let last = Infinity; Math.abs(gap()) > 1e-9; await awaited(() => Math.abs(gap()) !== last, 300)) {
    if (Math.abs(gap()) >= last) throw new Error('the slider does not go to this value');
    last = Math.abs(gap());
    yield gap() > 0 ? 'ArrowUp' : 'ArrowDown';
  }
}

// Focuses a field and returns what then takes the keys: the field, its editor, or what it has turned into.
/** @param {any} field @returns {AsyncGenerator<Element, any>} */
async function* focusField(field) {
  const host = field.isContentEditable ? field.closest('[contenteditable]') : field;
  const before = focusedElement();
  const isOwn = () => {
    const now = focusedElement();
    return takesText(now) && (holds(host, now) || (now !== before && !(field.isConnected && isSeen(field))));
  };
  host.focus();
  await pause(30);
  if (await awaited(isOwn, takesText(field) || !field.isConnected ? 1000 : 0)) return focusedElement();
  if (takesText(field)) throw new Error('the field does not keep the focus');
  if (field.matches('button, a, input, summary')) throw new Error('the element takes no text');
  yield field;
  const opened = () => isOwn() || (focusedElement() !== before && takesText(focusedElement()));
  if ((await awaited(opened, 200)) || field.closest('canvas, [role=grid], [role=treegrid], [role=application]'))
    return focusedElement();
  if (focusedElement() !== document.body && holds(focusedElement(), field)) return focusedElement();
  throw new Error('the element takes no text');
}

// A paste is the one input to which a code editor adds no brackets and no indent.
/** @param {Element} editor @param {string} text */
function paste(editor, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  if (editor.dispatchEvent(event)) insertText(text);
}

// Inserts what no key would: Enter may submit. An editor that keeps the text itself does so on the first event.
/** @param {string} text */
function insertText(text) {
  const editor = focusedElement();
  const inputType = text === '\n' && editor.isContentEditable ? 'insertParagraph' : 'insertText';
  const event = new InputEvent('beforeinput', {
    inputType,
    data: text,
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  if (editor.dispatchEvent(event) && !document.execCommand(inputType, false, text))
    throw new Error('the field did not take the text');
}

// Only the next box of a split code or date, or the next block of an editor, may take over from the field.
/** @param {any} editor @param {string} text @returns {Routine} */
async function* sendKeys(editor, text) {
  let newLine = false;
  for (const letter of text) {
    const now = focusedElement();
    const isBox = editor.role === 'spinbutton' || editor.value?.length <= 4;
    const nextBox = isBox && now.localName === editor.localName && holds(editor.parentElement?.parentElement, now);
    if (now !== editor && takesText(editor) && !(takesText(now) && (nextBox || newLine || !editor.isConnected)))
      throw new Error('the field lost the focus, so the other keys were not sent');
    editor = now;
    newLine = letter === '\n';
    if (letter >= ' ' && letter <= '~') yield letter;
    else insertText(letter);
    if (newLine) await pause(100);
  }
}

// Replaces what a field holds, and nothing around it.
/** @param {Element} element @param {string} text @returns {Routine} */
export async function* typeText(element, text) {
  const field = await usableField(element, true);
  if (field.matches('select')) return yield* setOptions(field, [text]);
  if (/^(range|color|date|time|datetime-local|month|week)$/.test(field.type)) return yield* setValue(field, text);
  if (field.role === 'slider') return yield* stepSlider(field, Number(text));
  if (field.matches('input') && text.includes('\n')) throw new Error('the field holds one line');
  const editor = yield* focusField(field);
  if (!takesText(editor) || (field.matches('canvas') && isKeySink(editor))) return yield* sendKeys(editor, text);

  const own = field.isContentEditable && holds(editor, field) ? field : editor;
  const content = () => (isKeySink(editor) ? '' : folded(own.value ?? shownText(own)));
  const old = content();
  const style = getComputedStyle(own);
  const isCode =
    isKeySink(editor) || (own.isContentEditable && /mono/i.test(style.fontFamily) && style.whiteSpace !== 'normal');
  let heard = false;
  for (const type of ['beforeinput', 'input']) editor.addEventListener(type, () => (heard = true), { once: true });
  // A code editor draws only some of its lines. In an empty block, the key would select all the other blocks.
  if (isKeySink(editor) || (isCode && old && own === editor)) yield 'ControlOrMeta+a';
  else if (own.select) own.select();
  else if (old || own !== editor) getSelection()?.selectAllChildren(own);
  await pause(120); // an editor learns of a selection by an event, and some only every 100 ms
  if (!text && (old || isKeySink(editor))) yield 'Backspace';
  else if (text && isCode) paste(editor, text);
  else yield* sendKeys(editor, text);

  yield 'check';
  const letters = (/** @type {string} */ words) => words.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const [was, wanted] = [letters(old), letters(text)];
  const kept = () => was && !wanted.includes(was) && [was, was + wanted, wanted + was].includes(letters(content()));
  const ignored = () => wanted && !isKeySink(editor) && !heard && content() === old && was !== wanted;
  if (await awaited(() => !own.isConnected || !(kept() || ignored()), 1000)) return;
  throw new Error(kept() ? 'the field kept its old text' : 'the field ignored the keys');
}
