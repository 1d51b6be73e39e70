// The options of a select, a datalist or a list box, and which of them are chosen.

import { flatChildren, idOf, nodeOf } from '../dom/dom.js';
import { markupOf } from '../dom/facts.js';
import { State } from '../generated.js';
import { announceChange } from './fields.js';
import { keyGuard } from './keyguard.js';
import { nameOf, tidy } from '../dom/names.js';
import { isDisabled } from '../dom/roles.js';
import { isShown } from '../list/rows.js';

/** @param {Element} el @returns {Element[]} */
function drawnOptions(el) {
  if (markupOf(el).role === 'option') return isShown(el) ? [el] : [];
  return flatChildren(el).flatMap((child) => (child instanceof Element ? drawnOptions(child) : []));
}

/**
 * An element's options, as Go chooses among them; null if it has left the page and none has taken its place.
 * @param {number} id
 */
export function optionsOf(id) {
  const { hold } = keyGuard;
  const el = nodeOf(id) ?? (hold && redrawnSelect(hold.field));
  if (!el) return null;
  if (el instanceof HTMLSelectElement) {
    return [...el.options].map((option) => ({
      label: tidy(option.label),
      value: option.value,
      disabled: !isChoosable(option),
      chosen: option.selected,
    }));
  }
  if (el instanceof HTMLInputElement) {
    return [...(el.list?.options ?? [])].map(({ label, value, disabled }) => ({
      label: tidy(label || value),
      value,
      disabled,
    }));
  }
  return drawnOptions(el).map((option) => ({
    node: idOf(option),
    label: nameOf(option),
    disabled: isDisabled(option),
    chosen: (markupOf(option).states & (State.selected | State.checked)) !== 0,
    tells: option.ariaSelected !== null || option.ariaChecked !== null,
  }));
}

/** The one select that has the id or the name of one that has left the page. @param {Element} old */
function redrawnSelect(old) {
  const key = old.id ? 'id' : 'name';
  const same = [...document.querySelectorAll(`select[${key}]`)].filter(
    (el) => el.getAttribute(key) === old.getAttribute(key),
  );
  return same.length === 1 ? same[0] : null;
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
  const el = nodeOf(id);
  if (el instanceof HTMLSelectElement && !keyGuard.hold?.heard) selectExactly(el, indexes);
}

/** @param {HTMLSelectElement} el @param {number[]} indexes */
function selectExactly(el, indexes) {
  for (const option of el.options) option.selected = indexes.includes(option.index);
  announceChange(el);
}
