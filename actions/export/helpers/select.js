// The routine for a select step.

import { awaited, folded, isSeen, shownText } from './reach.js';
import { optionNamed, setOptions, typeText, usableField } from './type.js';

/** @typedef {import('./reach.js').Routine} Routine */

/** @param {Element[]} elements @param {string} text */
function drawnOption(elements, text) {
  const options = elements
    .filter((element) => isSeen(element) && element.ariaDisabled !== 'true')
    .map((element) => ({ element, label: element.ariaLabel ?? shownText(element) }));
  return optionNamed(options, text)?.element;
}

/** @param {Element} listbox @param {string[]} wanted @returns {Routine} */
async function* clickOptions(listbox, wanted) {
  const all = () => [...listbox.querySelectorAll('[role=option]')];
  const isChosen = (/** @type {Element | undefined} */ option) => option?.ariaSelected ?? option?.ariaChecked;
  const several = listbox.ariaMultiSelectable === 'true';
  for (const text of wanted) {
    const option = await awaited(() => drawnOption(all(), text), 10000);
    if (!option) throw new Error('the list has no such option');
    if (!several || isChosen(option) !== 'true') yield option;
  }
  const named = () => wanted.map((text) => drawnOption(all(), text));
  for (const option of several ? all() : []) if (isChosen(option) === 'true' && !named().includes(option)) yield option;
  yield 'check';
  if (!(await awaited(() => named().every((option) => isChosen(option) !== 'false'), 1000)))
    throw new Error('the choice did not hold');
}

// Opens a combobox by a click, else by an arrow key, else by typing, and clicks the option.
/** @param {any} box @param {string} text @returns {Routine} */
async function* chooseInCombobox(box, text) {
  const roots = [...new Set([box.getRootNode(), document])];
  const seen = (/** @type {string} */ css) => roots.flatMap((root) => [...root.querySelectorAll(css)]).filter(isSeen);
  const isOpen = box.ariaExpanded === 'true';
  const before = new Set(isOpen ? [] : seen('*'));
  const fresh = (/** @type {string} */ css) => seen(css).filter((element) => !before.has(element));
  // A widget that draws only the options in view gives them no role.
  const option = () =>
    drawnOption(fresh('[role=option]'), text) ?? (isOpen ? undefined : drawnOption(fresh(':not(:has(*))'), text));
  const widget = box.parentElement?.parentElement?.parentElement ?? box;
  const shown = () => shownText(widget).concat(' ', box.value ?? '');
  const old = shown();
  const input = box.matches('input:not([readonly])') ? box : box.querySelector('input:not([readonly])');
  if (input && box.offsetWidth < 12)
    input.focus(); // it grows with what is typed
  else if (!isOpen) yield box;
  if (!(await awaited(option, 500)) && !fresh('[role=option]').length) yield 'ArrowDown';
  if (!(await awaited(option, 500)) && input)
    for await (const step of typeText(input, text)) if (step !== 'check') yield step;
  const found = await awaited(option, 10000);
  if (!found) throw new Error('the combobox shows no such option');
  yield found;
  yield 'check';
  const holdsChoice = () =>
    !box.isConnected || shown() !== old || old.toLowerCase().includes(folded(text).toLowerCase());
  await awaited(() => !isSeen(found), 300);
  if (!(await awaited(holdsChoice, 1000))) throw new Error('the choice did not hold');
}

// Chooses options by their whole label or value.
/** @param {Element} element @param {string[]} wanted @returns {Routine} */
export async function* selectOptions(element, wanted) {
  const field = await usableField(element, false);
  if (field.matches('select')) return yield* setOptions(field, wanted);
  if (field.role === 'listbox') return yield* clickOptions(field, wanted);
  if (wanted.length > 1) throw new Error('the field takes one option');
  if (field.list) {
    const option = await awaited(() => optionNamed([...field.list.options], wanted[0]), 10000);
    if (!option) throw new Error('the field suggests no such option');
    return yield* typeText(field, option.value);
  }
  const marks = '[role=combobox], [aria-haspopup=listbox], [aria-autocomplete]';
  if (!field.closest(marks) && !field.querySelector(marks)) throw new Error('the element has no options');
  yield* chooseInCombobox(field, wanted[0]);
}
