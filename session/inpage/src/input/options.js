// The options of a select, a datalist or a list box, and which of them are chosen.

import { flatChildren } from '../dom/dom.js';
import { isDisabled, markupOf } from '../dom/markup.js';
import { nameOf } from '../dom/names.js';
import { tidy } from '../dom/strings.js';
import { isShown } from '../dom/visible.js';
import { State } from '../generated.js';
import { announceChange } from './fields.js';

/** @param {Element} el @returns {Element[]} */
function drawnOptions(el) {
  if (markupOf(el).role === 'option') return isShown(el) ? [el] : [];
  return flatChildren(el).flatMap((child) => (child instanceof Element ? drawnOptions(child) : []));
}

/** The fields of inpage.Option, for each of an element's options. @param {Element} el */
export function optionsOf(el) {
  if (el instanceof HTMLSelectElement) {
    return [...el.options].map((option) => ({
      label: tidy(option.label),
      value: option.value,
      disabled: !isChoosable(option),
      chosen: option.selected,
    }));
  }
  if (el instanceof HTMLInputElement) {
    const suggestions = [...(el.list?.options ?? [])];
    return suggestions.map(({ label, value, disabled }) => ({ label: tidy(label || value), value, disabled }));
  }
  return drawnOptions(el).map((node) => ({
    node,
    label: nameOf(node),
    disabled: isDisabled(node),
    chosen: (markupOf(node).states & (State.selected | State.checked)) !== 0,
    hasState: node.ariaSelected !== null || node.ariaChecked !== null,
  }));
}

/** The one select that has the id or the name of one that has left the page. @param {Element} old */
export function redrawnSelect(old) {
  const key = old.id ? 'id' : 'name';
  const selects = [...document.querySelectorAll(`select[${key}]`)];
  const same = selects.filter((el) => el.getAttribute(key) === old.getAttribute(key));
  return same.length === 1 ? same[0] : null;
}

/** @param {HTMLOptionElement} option */
function isChoosable(option) {
  return !option.matches(':disabled') && getComputedStyle(option).display !== 'none';
}

/**
 * Chooses options. Where it can, it selects the option before the wanted one and returns true, so that a real
 * ArrowDown makes the change. On macOS that key opens the native popup, which CDP cannot reach.
 * @param {HTMLSelectElement} el
 * @param {number[]} indexes
 */
export function chooseOptions(el, indexes) {
  const options = [...el.options];
  if (options.every((option, i) => option.selected === indexes.includes(i))) return false;
  const dropdown = markupOf(el).role === 'combobox' && getComputedStyle(el).appearance !== 'base-select';
  const byKey = dropdown && !navigator.platform.startsWith('Mac');
  if (byKey) el.selectedIndex = options.slice(0, indexes[0]).findLastIndex(isChoosable);
  else selectExactly(el, indexes);
  return byKey;
}

/** @param {HTMLSelectElement} el @param {number[]} indexes */
export function selectExactly(el, indexes) {
  for (const option of el.options) option.selected = indexes.includes(option.index);
  announceChange(el);
}
