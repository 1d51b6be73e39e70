// What kind of field an element is, what it holds, and how those are set that no key can set.

import { deepFocus, flatChildren, flatClosest, idOf, isFrame, nodeOf } from '../dom/dom.js';
import { isUnderstudy } from '../list/doubles.js';
import { markupOf, styleOf } from '../dom/facts.js';
import { Takes } from '../generated.js';
import { surfaceOf } from '../dom/hit.js';
import { isShortBox } from './keyguard.js';
import { isDisabled, wordSet } from '../dom/roles.js';
import { drawnText, isShown } from '../list/rows.js';

/** Inputs whose keys depend on the locale, or that open a picker. */
const pickedTypes = wordSet('color date datetime-local month time week');

/** The editing host that an element is or is in. @param {Element} el */
export function editorOf(el) {
  let host = el instanceof HTMLElement && el.isContentEditable && !el.matches('input,textarea') ? el : null;
  while (host?.parentElement?.isContentEditable) host = host.parentElement;
  return host;
}

/** @param {Element} el */
export function isTextField(el) {
  return (
    editorOf(el) !== null ||
    surfaceOf(el) !== null ||
    (el.matches('input,textarea') && markupOf(el).takes === Takes.text)
  );
}

/** The selection as seen from an element's own tree. @param {Element} el @returns {Selection | null} */
export function selectionOf(el) {
  return /** @type {any} */ (el.getRootNode()).getSelection?.() ?? null;
}

/** The text that a field shows, less an editor's placeholder and the invisible characters that hold its caret. @param {Element} el */
export function textOfField(el) {
  const surface = surfaceOf(el);
  if (!surface && (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement)) return el.value;
  let text = drawnText(surface ?? el);
  for (const inert of el.querySelectorAll('[contenteditable=false]')) {
    if (styleOf(inert).pointerEvents === 'none') text = text.replace(drawnText(inert), '');
  }
  return text.replace(/[\u200b\ufeff]/g, '').replace(/^\n+|\n+$/g, '');
}

/** @param {Element} el @returns {Element[]} */
function fieldsIn(el) {
  if (el.matches('input,textarea,select') || editorOf(el) === el || surfaceOf(el)) {
    const { takes, ariaHidden } = markupOf(el);
    const usable =
      isShown(el) &&
      !(ariaHidden && el.hasAttribute('readonly')) &&
      !(takes === Takes.option && isUnderstudy(el, ariaHidden));
    return (takes || isTextField(el)) && (usable || takes === Takes.file) ? [el] : [];
  }
  return flatChildren(el).flatMap((child) => (child instanceof Element ? fieldsIn(child) : []));
}

/** The field that an element is, labels, wraps, or is drawn for. @param {Element} el */
function fieldOf(el) {
  if (el instanceof HTMLLabelElement && el.control) return el.control;
  const inner = fieldsIn(el);
  if (inner.length === 1) return inner[0];
  if (inner.length > 1 && inner.every((box) => isTextField(box) && isShortBox(box))) return inner[0];
  return el;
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

/** The fields of Go's type `field`. @param {Element} el */
export function describeField(el) {
  const { takes, type, role, control } = markupOf(el);
  const text = isTextField(el);
  const drawn = surfaceOf(el) !== null;
  const editor = editorOf(el);
  return {
    node: idOf(el),
    takes: text ? Takes.text : takes,
    type,
    role,
    text,
    native: el.matches('input,textarea,select') && !drawn,
    picked: pickedTypes.has(type),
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
    // A space or a letter would work such a control.
    widget: control !== '' && el.localName !== 'canvas' && !/cell$|textbox|searchbox|application/.test(role),
  };
}

/** Says what kind of field an element is or stands for. @param {number} id */
export function inspectField(id) {
  const given = nodeOf(id);
  return given && describeField(fieldOf(given));
}

/** The number of the element that has the focus, or 0 if that is in another document or nowhere. */
export function focusedNode() {
  const el = deepFocus();
  return el && document.hasFocus() && !isFrame(el) && (el !== document.body || editorOf(el)) ? idOf(el) : 0;
}

/** @param {Element} el */
export function announceChange(el) {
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
