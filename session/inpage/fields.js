// Readies fields for the keys that Go sends, and sets those that no key can.

import { deepFocus, flatChildren, flatContains, idOf, nodeOf } from './dom.js';
import { isUnderstudy } from './doubles.js';
import { markupOf, Takes } from './facts.js';
import { surfaceOf } from './hit.js';
import { tidy } from './names.js';
import { isDisabled, wordSet } from './roles.js';
import { isSecret } from './secrets.js';
import { fieldValue, isShown } from './rows.js';
import { digestKeys } from './settle.js';

/** Inputs whose keys depend on the locale, or that open a picker. */
const pickedTypes = wordSet('color date datetime-local month time week');

/** Counts the input events that typing sets off. */
let inputsSeen = 0;
let valueAtFocus = '';
const countInput = () => inputsSeen++;

/** @param {Element} el @returns {Element[]} */
function fieldsIn(el) {
  if (el.matches('input,textarea,select') || markupOf(el).control === 'editable') {
    const { takes, ariaHidden } = markupOf(el);
    const usable = isShown(el) && !(takes === Takes.option && isUnderstudy(el, ariaHidden));
    return takes && (usable || takes === Takes.file) ? [el] : [];
  }
  return flatChildren(el).flatMap((child) => (child instanceof Element ? fieldsIn(child) : []));
}

/** The field that an element is, labels, or wraps. @param {Element} el */
function fieldOf(el) {
  if (el instanceof HTMLLabelElement && el.control) return el.control;
  const inner = fieldsIn(el);
  return inner.length === 1 ? inner[0] : el;
}

/**
 * Says what kind of field an element is or stands for.
 * @param {number} id
 */
export function inspectField(id) {
  const given = nodeOf(id);
  if (!given) return null;
  const el = fieldOf(given);
  const { takes, type, role } = markupOf(el);
  const editable = el instanceof HTMLElement && el.isContentEditable;
  return {
    node: idOf(el),
    takes: editable ? Takes.text : takes,
    type,
    role,
    native: el.matches('input,textarea,select') && !surfaceOf(el),
    picked: pickedTypes.has(type),
    multiline: editable || el.localName === 'textarea',
    multiple: el.hasAttribute('multiple'),
    disabled: isDisabled(el),
  };
}

/**
 * Focuses a field and selects its content.
 * @param {number} id
 * @returns {Promise<{problem?: string, empty?: boolean}>}
 */
export async function focusField(id) {
  const el = nodeOf(id);
  if (!(el instanceof HTMLElement || el instanceof SVGElement)) return { problem: 'gone' };
  el.focus({ preventScroll: true });
  await digestKeys(true); // a mask may be about to place the caret
  const focused = deepFocus();
  if (
    !focused ||
    !(
      flatContains(el, focused) ||
      (focused instanceof HTMLElement && focused.isContentEditable && flatContains(focused, el))
    )
  ) {
    return { problem: 'does not keep the focus' };
  }
  // Some fields are read-only only until they are focused.
  if (el.hasAttribute('readonly') || el.getAttribute('aria-readonly') === 'true') return { problem: 'is read-only' };
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) el.select();
  inputsSeen = 0;
  addEventListener('input', countInput, true);
  valueAtFocus = fieldValue(el);
  return { empty: valueAtFocus === '' && !surfaceOf(el) };
}

/** The focused element, if it takes input. */
function focusedField() {
  const el = deepFocus();
  return el && (markupOf(el).takes || (el instanceof HTMLElement && el.isContentEditable)) ? el : null;
}

/**
 * Waits between two keys, and says whether the page had put work off, and whether a field still has the focus.
 * @param {boolean} patient
 */
export async function pauseInTyping(patient) {
  return { deferred: await digestKeys(patient), focused: focusedField() !== null };
}

/**
 * Says how typing went. A secret field's content is compared here, and not sent.
 * @param {number} id
 * @param {string} typed
 */
export function checkTyping(id, typed) {
  removeEventListener('input', countInput, true);
  const el = nodeOf(id) ?? focusedField(); // the page may have drawn the field anew
  if (!el) return { same: true };
  const value = fieldValue(el);
  // What an editor's unseen text area holds says nothing of its content.
  const same = tidy(value, value.length + 1) === tidy(typed, typed.length + 1) || (inputsSeen > 0 && !!surfaceOf(el));
  return { same, heard: inputsSeen > 0 || value !== valueAtFocus, value: isSecret(el) ? null : tidy(value) };
}

/** @param {Element} el */
function announceChange(el) {
  el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  el.dispatchEvent(new Event('change', { bubbles: true }));
}

/**
 * Sets a date, a time or a colour. It returns false, having changed nothing, if the field does not take the value.
 * @param {number} id
 * @param {string} value
 */
export function setPicked(id, value) {
  const el = nodeOf(id);
  if (!(el instanceof HTMLInputElement)) return false;
  const trial = /** @type {HTMLInputElement} */ (el.cloneNode());
  trial.value = value;
  if (el.type === 'color' ? !/^#[0-9a-f]{6}$/i.test(value) : value !== '' && trial.value === '') return false;
  el.value = value;
  announceChange(el);
  return true;
}

/**
 * Sets a native slider one step short of a value, so that a real key makes the change.
 * @param {number} id
 * @param {number} value
 * @returns {{key?: string, problem?: string}} the key to press, if any
 */
export function approachValue(id, value) {
  const el = nodeOf(id);
  if (!(el instanceof HTMLInputElement)) return { problem: 'gone' };
  const trial = /** @type {HTMLInputElement} */ (el.cloneNode());
  trial.valueAsNumber = value;
  if (Math.abs(trial.valueAsNumber - value) > 1e-9) {
    return {
      problem: `takes ${el.min || 0} to ${el.max || 100} in steps of ${el.step || 1}; the nearest is ${trial.value}`,
    };
  }
  if (el.value === trial.value) return {};
  const rising = value > el.valueAsNumber;
  el.value = trial.value;
  if (el.step === 'any') {
    announceChange(el);
    return {};
  }
  el.stepUp(rising ? -1 : 1);
  return { key: rising ? 'ArrowUp' : 'ArrowDown' };
}

/** A slider's value, or null if it has none. @param {number} id */
export function sliderValue(id) {
  const el = nodeOf(id);
  return el instanceof HTMLInputElement ? el.valueAsNumber : Number.parseFloat(el?.getAttribute('aria-valuenow') ?? '');
}

/**
 * The options of a select, as Go chooses among them.
 * @param {number} id
 */
export function optionsOf(id) {
  const el = nodeOf(id);
  const options = el instanceof HTMLSelectElement ? [...el.options] : [];
  return options.map((option) => ({ label: tidy(option.label), value: option.value, disabled: !isChoosable(option) }));
}

/** @param {HTMLOptionElement} option */
function isChoosable(option) {
  return !option.matches(':disabled') && getComputedStyle(option).display !== 'none';
}

/**
 * Chooses options. Where it can, it selects the option before the wanted one and returns true, so that a real
 * ArrowDown makes the change. On macOS that key opens the native popup, which CDP cannot reach.
 * @param {number} id
 * @param {number[]} indexes
 */
export function chooseOptions(id, indexes) {
  const el = nodeOf(id);
  if (!(el instanceof HTMLSelectElement)) return false;
  const options = [...el.options];
  if (options.every((option, i) => option.selected === indexes.includes(i))) return false;
  const dropdown = markupOf(el).role === 'combobox' && getComputedStyle(el).appearance !== 'base-select';
  if (dropdown && !navigator.platform.startsWith('Mac')) {
    el.selectedIndex = options.slice(0, indexes[0]).findLastIndex(isChoosable);
    return true;
  }
  selectExactly(el, indexes);
  return false;
}

/**
 * Makes the choice by script if the page kept the key from making it.
 * @param {number} id
 * @param {number[]} indexes
 */
export function finishChoosing(id, indexes) {
  removeEventListener('input', countInput, true);
  const el = nodeOf(id);
  if (el instanceof HTMLSelectElement && !inputsSeen) selectExactly(el, indexes);
}

/** @param {HTMLSelectElement} el @param {number[]} indexes */
function selectExactly(el, indexes) {
  for (const option of el.options) option.selected = indexes.includes(option.index);
  announceChange(el);
}
