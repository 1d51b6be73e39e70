// The routine that types: session/typing.go, as far as a framework can follow it.

import { deepFocus } from '../../../session/inpage/src/dom/dom.js';
import { isShown } from '../../../session/inpage/src/dom/visible.js';
import { Takes } from '../../../session/inpage/src/generated.js';
import {
  approachValue,
  describeField,
  editorOf,
  fieldOf,
  isTextField,
  setPicked,
  sliderValue,
} from '../../../session/inpage/src/input/fields.js';
import { Typing } from '../../../session/inpage/src/input/typing.js';
import { obstacleTo, pause, poll, pollInterval, resultTimeout, timeout } from './aim.js';

/** @typedef {import('./aim.js').Routine} Routine */

/** An editor learns of a selection or of a new block by an event, and Slate only every 100 ms. */
const editorDelay = 120;
/** A parent that is at most this many times as tall as a field is the widget's own box. */
const tallestWidget = 3;
const narrowestField = 12;

/** Whether a field is too narrow to press, as react-select's is until it is typed into. @param {HTMLElement} field */
export function isSpeck(field) {
  return field.role === 'combobox' && field.offsetWidth < narrowestField;
}

/** Waits until a person could use the field that an element stands for, and returns that. @param {Element} el */
export async function usableField(el) {
  const field = /** @type {any} */ (fieldOf(el));
  const parent = field.parentElement;
  // A widget may draw its value or its hint over its own field.
  const snug = parent && parent.offsetHeight <= tallestWidget * field.offsetHeight && parent !== document.body;
  const surface = snug || isSpeck(field) ? (field.role === 'combobox' && parent.parentElement) || parent : field;
  const obstacle = () => (describeField(field).drawn ? '' : obstacleTo(isSpeck(field) ? surface : field, surface));
  if (!(await poll(() => !obstacle(), timeout))) throw new Error(`the field ${obstacle()}`);
  return field;
}

/** @param {any} slider @param {number} wanted @returns {Routine} */
async function* slide(slider, wanted) {
  if (Number.isNaN(wanted) || (slider.type === 'range' && approachValue(slider, wanted).nearest))
    throw new Error('the slider does not take this value');
  const gap = () => Math.fround(wanted) - Math.fround(sliderValue(slider));
  for (let last = Infinity; gap() !== 0; await poll(() => Math.abs(gap()) !== last, resultTimeout)) {
    if (!(Math.abs(gap()) < last)) throw new Error('the slider does not go to this value');
    last = Math.abs(gap());
    yield gap() > 0 ? 'ArrowUp' : 'ArrowDown';
  }
}

/** Inserts what no key would: Enter may submit. An editor that keeps the text itself does so on the event. @param {string} data */
function insertText(data) {
  const editor = /** @type {HTMLElement} */ (deepFocus());
  const inputType = data === '\n' && editor.isContentEditable ? 'insertParagraph' : 'insertText';
  const event = new InputEvent('beforeinput', { inputType, data, bubbles: true, cancelable: true, composed: true });
  if (editor.dispatchEvent(event) && !document.execCommand(inputType, false, data))
    throw new Error('the field did not take the text');
}

/** @param {Typing} typing @param {string} text @returns {Routine} */
async function* replaceContent(typing, text) {
  const { code, drawn, part } = describeField(typing.field);
  const filled = typing.selectContent();
  // A code editor draws only some of its lines. In one block, the key would select the other blocks too.
  if (filled && code && !part) {
    yield 'ControlOrMeta+a';
    typing.noteSelectAll();
  }
  await pause(editorDelay);
  if (!text && filled) yield 'Backspace';
  // A paste is the one input to which a code editor adds no brackets and no indent.
  if (text && code && typing.paste(text)) return;
  for (const letter of drawn && text ? [text] : text) {
    if (!typing.keepsKeys(true)) throw new Error('the field lost the focus, so the other keys were not sent');
    typing.noteKey(new KeyboardEvent('keydown', { key: letter === '\n' ? 'Enter' : letter }));
    if (/^[ -~]$/.test(letter)) yield letter;
    else insertText(letter);
    if (letter === '\n') await pause(editorDelay);
  }
}

/** Replaces what a field holds, and nothing around it. @param {any} field @param {string} text @returns {Routine} */
export async function* typeInto(field, text) {
  const traits = describeField(field);
  if (!traits.multiline && text.includes('\n')) throw new Error('the field holds one line');
  if (!traits.text && !traits.opener && traits.takes !== Takes.range) throw new Error('the element takes no text');
  let typing = new Typing(field, text);
  const clicked = traits.opener === 'click' || field.localName === 'canvas';
  if (clicked) yield field;
  else (editorOf(field) ?? field).focus();
  if (!(await poll(() => !describeField(field).readOnly, timeout))) throw new Error('the field is read-only');
  if (traits.takes === Takes.range) return yield* slide(field, Number(text));
  if (traits.picked) {
    yield 'check';
    if (!setPicked(field, text)) throw new Error('the field does not take this value');
    return;
  }
  await pause(traits.native ? pollInterval : editorDelay);
  const focus = deepFocus();
  // A placeholder may give way to an editor in another place.
  if (!traits.text && !isShown(field) && focus && isTextField(focus)) typing = new Typing(focus, text);
  if (!(await poll(() => typing.start(clicked), resultTimeout))) throw new Error('the field does not keep the focus');
  if (!describeField(typing.field).text && traits.widget) throw new Error('the element takes no text');
  for (const type of ['input', 'beforeinput'])
    typing.field.addEventListener(type, () => (typing.sawInput = true), { once: true });
  yield* replaceContent(typing, text);

  yield 'check';
  typing.noteKey();
  const failed = () => ['kept', 'undone', 'ignored'].includes(typing.verdict(text));
  if (!(await poll(() => !failed(), resultTimeout)))
    throw new Error(typing.before ? 'the field kept its old text' : 'the field ignored the keys');
}
