// The routines for type and select steps. Choosing follows session/select.go and combobox.go.

import { drawnText } from '../../../session/inpage/src/dom/content.js';
import { selectEverywhere } from '../../../session/inpage/src/dom/dom.js';
import { isDisabled } from '../../../session/inpage/src/dom/markup.js';
import { nameOf } from '../../../session/inpage/src/dom/names.js';
import { tidy } from '../../../session/inpage/src/dom/strings.js';
import { describeField } from '../../../session/inpage/src/input/fields.js';
import { optionsOf, selectExactly } from '../../../session/inpage/src/input/options.js';
import { fold, matchOption } from '../../../session/inpage/src/input/text.js';
import { hasVisibleBox } from '../../../session/inpage/src/query/css.js';
import { pause, poll, pollInterval, resultTimeout, timeout } from './aim.js';
import { isSpeck, typeInto, usableField } from './type.js';

/**
 * @typedef {import('./aim.js').Routine} Routine
 * @typedef {{label: string, value?: string, disabled: boolean, chosen?: boolean, node?: any, hasState?: boolean}} Option
 */

/** How long a popup gets to show its options, before another way to open it is tried. */
const popupTimeout = 500;

/** @param {Option[]} options @param {string} text */
function optionNamed(options, text) {
  const option = options[matchOption(options, text)];
  return option?.disabled ? undefined : option;
}

/** Chooses in a select or a list box. @param {any} field @param {string[]} wanted @returns {Routine} */
async function* chooseInList(field, wanted) {
  /** @type {(options?: Option[]) => (Option | undefined)[]} */
  const named = (options = optionsOf(field)) => wanted.map((text) => optionNamed(options, text));
  if (!(await poll(() => named().every(Boolean), timeout))) throw new Error('the field has no such option');
  const { native, multiple } = describeField(field);
  if (!native) {
    for (const i of wanted.keys()) if (!multiple || !named()[i]?.chosen) yield named()[i]?.node;
    const options = /** @type {Option[]} */ (optionsOf(field));
    for (const option of options) if (multiple && option.chosen && !named(options).includes(option)) yield option.node;
  }
  yield 'check';
  if (native) {
    field.focus();
    selectExactly(
      field,
      wanted.map((text) => matchOption(optionsOf(field), text)),
    );
    await pause(2 * pollInterval);
  }
  const holds = () => named().every((option) => !option || option.chosen || option.hasState === false);
  if (!(await poll(() => !field.isConnected || holds(), resultTimeout))) throw new Error('the page undid the choice');
}

/** Opens a combobox by a click, else by an arrow key, else by typing, and clicks the option. @param {any} box @param {string} text @returns {Routine} */
async function* chooseInPopup(box, text) {
  const isOpen = box.ariaExpanded === 'true';
  const before = new Set(isOpen ? [] : selectEverywhere('*').filter(hasVisibleBox));
  /** @param {string} css */
  const added = (css) =>
    selectEverywhere(css)
      .filter((node) => !before.has(node) && hasVisibleBox(node))
      .map((node) => ({ node, label: nameOf(node) || tidy(drawnText(node)), disabled: isDisabled(node) }));
  // A widget that draws only the options in view gives them no role.
  const option = () =>
    optionNamed(added('[role=option]'), text) ?? (!isOpen && optionNamed(added(':not(:has(*))'), text));
  const widget = box.parentElement?.parentElement?.parentElement ?? box;
  const shown = () => fold(drawnText(widget) + (box.value ?? ''));
  const old = shown();
  const takesText = describeField(box).text && !box.readOnly;
  if (isSpeck(box)) box.focus();
  else if (!isOpen) yield box;
  if (!(await poll(option, popupTimeout)) && !added('[role=option]').length) yield 'ArrowDown';
  if (!(await poll(option, popupTimeout)) && takesText)
    for await (const request of typeInto(box, text)) if (request !== 'check') yield request;
  const found = await poll(option, timeout);
  if (!found) throw new Error('the combobox shows no such option');
  yield found.node;
  yield 'check';
  await poll(() => !hasVisibleBox(found.node), popupTimeout);
  if (!(await poll(() => !box.isConnected || shown() !== old || old.includes(fold(text)), resultTimeout)))
    throw new Error('the choice did not hold');
}

/** Chooses options by their whole label or value. @param {Element} el @param {string[]} wanted @returns {Routine} */
export async function* selectOptions(el, wanted) {
  const field = await usableField(el);
  const { role, multiple, listed, popsUp } = describeField(field);
  if (wanted.length > 1 && !multiple) throw new Error('the field takes one option');
  if (field.localName === 'select' || role === 'listbox') return yield* chooseInList(field, wanted);
  if (listed) {
    const option = await poll(() => optionNamed(optionsOf(field), wanted[0]), timeout);
    if (!option?.value) throw new Error('the field suggests no such option');
    return yield* typeInto(field, option.value);
  }
  if (!popsUp && !field.closest('[role=combobox], [aria-haspopup=listbox]'))
    throw new Error('the element has no options');
  yield* chooseInPopup(field, wanted[0]);
}

/** @param {Element} el @param {string} text @returns {Routine} */
export async function* typeText(el, text) {
  const field = await usableField(el);
  const { role, text: takesText, readOnly } = describeField(field);
  yield* (role === 'combobox' && (readOnly || !takesText)) || field.localName === 'select'
    ? selectOptions(field, [text])
    : typeInto(field, text);
}
