// What kind of field an element is and what it holds, and how to set the kinds that cannot be typed into.

import { drawnText } from '../dom/content.js';
import { flatChildren, flatClosest } from '../dom/dom.js';
import { styleOf } from '../dom/facts.js';
import { editorBoxOf } from '../dom/hit.js';
import { isDisabled, markupOf } from '../dom/markup.js';
import { isShown } from '../dom/visible.js';
import { Takes } from '../generated.js';
import { isHiddenValueField } from '../list/merge.js';

/** Inputs whose keys depend on the locale, or that open a picker. */
const pickedTypes = ['color', 'date', 'datetime-local', 'month', 'time', 'week'];
/** One box of a split code or date holds no more characters than this, or is no wider. */
const longestBox = 8;
const widestBox = 80;
/** Values that differ by less are the same, but for rounding. */
const roundingError = 1e-9;

/** The editing host that an element is or is in. @param {Element} el */
export function editorOf(el) {
  let host = el instanceof HTMLElement && el.isContentEditable && !el.matches('input,textarea') ? el : null;
  while (host?.parentElement?.isContentEditable) host = host.parentElement;
  return host;
}

/** @param {Element} el */
export function isTextField(el) {
  if (editorOf(el) || editorBoxOf(el)) return true;
  return el.matches('input,textarea') && markupOf(el).takes === Takes.text;
}

/** Whether a field may be one box of a split code or date. @param {Element} el */
export function isShortBox(el) {
  if (el instanceof HTMLInputElement && el.maxLength > 0) return el.maxLength <= longestBox;
  return el.localName !== 'textarea' && el.getBoundingClientRect().width <= widestBox;
}

/** The selection as seen from an element's own tree. @param {Element} el @returns {Selection | null} */
export function selectionOf(el) {
  return /** @type {any} */ (el.getRootNode()).getSelection?.() ?? null;
}

/** The text that a field shows, less an editor's placeholder and the invisible characters that hold its caret. @param {Element} el */
export function textOfField(el) {
  const editorBox = editorBoxOf(el);
  if (!editorBox && (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement)) return el.value;
  let text = drawnText(editorBox ?? el);
  for (const inert of el.querySelectorAll('[contenteditable=false]')) {
    if (styleOf(inert).pointerEvents === 'none') text = text.replace(drawnText(inert), '');
  }
  return text.replace(/[\u200b\ufeff]/g, '').replace(/^\n+|\n+$/g, '');
}

/** @param {Element} el @returns {Element[]} */
function fieldsIn(el) {
  if (el.matches('input,textarea,select') || editorOf(el) === el || editorBoxOf(el)) {
    const { takes, ariaHidden } = markupOf(el);
    const onlyCarriesValue = takes === Takes.option && isHiddenValueField(el, ariaHidden);
    const usable = isShown(el) && !(ariaHidden && el.hasAttribute('readonly')) && !onlyCarriesValue;
    return (takes || isTextField(el)) && (usable || takes === Takes.file) ? [el] : [];
  }
  return flatChildren(el).flatMap((child) => (child instanceof Element ? fieldsIn(child) : []));
}

/** The field that an element is, labels, wraps, or is drawn for. @param {Element} el */
export function fieldOf(el) {
  if (el instanceof HTMLLabelElement && el.control) return el.control;
  const inner = fieldsIn(el);
  const isSplit = inner.length > 1 && inner.every((box) => isTextField(box) && isShortBox(box));
  return inner.length === 1 || isSplit ? inner[0] : el;
}

/**
 * How an element that is no text field is made to take keys.
 * @param {Element} el
 * @returns {'click' | 'focus' | ''}
 */
function openerOf(el) {
  const cell = flatClosest(el, (outer) => /cell$/.test(markupOf(outer).role) || markupOf(outer).control);
  const inGrid = (/** @type {Element} */ outer) =>
    /grid|application/.test(markupOf(outer).role) || outer.hasAttribute('tabindex');
  if (cell && /cell$/.test(markupOf(cell).role) && flatClosest(cell, inGrid))
    return el.matches(':focus') ? 'focus' : 'click';
  if (el.localName === 'canvas' && !el.hasAttribute('tabindex')) return 'click';
  return el.hasAttribute('tabindex') && !el.matches('a,button,input,summary') ? 'focus' : '';
}

/** The fields of inpage.FieldTraits. @param {Element} el */
export function describeField(el) {
  const { takes, type, role, control } = markupOf(el);
  const text = isTextField(el);
  const drawn = editorBoxOf(el) !== null;
  const editor = editorOf(el);
  return {
    node: el,
    takes: text ? Takes.text : takes,
    type,
    role,
    text,
    native: el.matches('input,textarea,select') && !drawn,
    picked: pickedTypes.includes(type),
    multiline: el.localName !== 'input',
    multiple: el.hasAttribute('multiple') || el.ariaMultiSelectable === 'true',
    disabled: isDisabled(el),
    readOnly: el.hasAttribute('readonly') || el.ariaReadOnly === 'true',
    drawn,
    code: drawn || (!!editor && /mono|courier|consol/i.test(styleOf(el).fontFamily)),
    part: !!editor && editor !== el,
    box: isShortBox(el),
    listed: el instanceof HTMLInputElement && el.list !== null,
    popsUp: el.ariaHasPopup === 'listbox' || /list|both/.test(el.ariaAutoComplete ?? ''),
    opener: text ? '' : openerOf(el),
    // A space or a letter would activate such a control.
    widget: control !== '' && el.localName !== 'canvas' && !/cell$|textbox|searchbox|application/.test(role),
  };
}

/** @param {Element} el */
export function announceChange(el) {
  el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  el.dispatchEvent(new Event('change', { bubbles: true }));
}

/**
 * Sets a date, a time or a colour. It returns false, having changed nothing, if the field does not take the value.
 * @param {HTMLInputElement} el
 * @param {string} value
 */
export function setPicked(el, value) {
  const trial = /** @type {HTMLInputElement} */ (el.cloneNode());
  trial.value = value;
  if (el.type === 'color' ? !/^#[0-9a-f]{6}$/i.test(value) : value !== '' && trial.value === '') return false;
  Reflect.set(HTMLInputElement.prototype, 'value', value, el); // React ignores a change made through its own setter
  announceChange(el);
  return true;
}

/**
 * Sets a native slider one key press short of a value, so that a real key makes the change.
 * @param {HTMLInputElement} el
 * @param {number} value
 * @returns {{key?: string, nearest?: string, min?: string, max?: string, step?: string}} the key to press, if any, or the slider's limits
 */
export function approachValue(el, value) {
  const trial = /** @type {HTMLInputElement} */ (el.cloneNode());
  trial.valueAsNumber = value;
  if (Math.abs(trial.valueAsNumber - value) > roundingError)
    return { nearest: trial.value, min: el.min || '0', max: el.max || '100', step: el.step || '1' };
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

/** A slider's value, or NaN if it has none. @param {Element} el */
export function sliderValue(el) {
  return el instanceof HTMLInputElement ? el.valueAsNumber : Number.parseFloat(el.getAttribute('aria-valuenow') ?? '');
}
