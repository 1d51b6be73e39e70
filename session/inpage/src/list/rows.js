// Makes the row of a control, a text or a container.

import { contentOf, inlineText, opaqueTags } from '../dom/content.js';
import { tagOf } from '../dom/dom.js';
import { markupOf } from '../dom/markup.js';
import { labelledName, nameOf, shownWords } from '../dom/names.js';
import { isRevealedByHover } from '../dom/sheets.js';
import { readable } from '../dom/strings.js';
import { Context, Kind, State, Takes } from '../generated.js';
import { textsIn } from './nearby.js';
import { Row } from './row.js';
import { readValue } from './values.js';

/** Whether an element is a list under an item of another, as in a tree. @param {Element} el */
export function isSublist(el) {
  return (el.localName === 'ul' || el.localName === 'ol') && el.parentElement?.localName === 'li';
}

/** @param {Element} el */
function isOtherControl(el) {
  return markupOf(el).control || isRevealedByHover(el) || isSublist(el);
}

/** A control's row, less what depends on its place in the page. @param {Facts} facts */
export function controlRow(facts) {
  const { el } = facts;
  const markup = markupOf(el, facts);
  const named = markup.control || markup.label || markup.labelled || markup.role === 'img';
  let name = named ? nameOf(el, facts) : '';
  // The name of a button or a link has all its words already.
  const read = markup.role === 'button' || markup.role === 'link';
  if (!name && !read && markup.takes !== Takes.text && !markup.type && !opaqueTags.has(facts.tag)) {
    name = shownWords(el, isOtherControl) || (named ? '' : nameOf(el)) || shownWords(el, () => false);
  }
  // The nameless control inside a web component is called what that is.
  const root = !name && markup.control && el.getRootNode();
  if (root instanceof ShadowRoot) name = labelledName(root.host);
  const row = new Row(facts, Kind.control, markup.control ? markup.role : 'clickable', name);
  row.states = markup.states;
  row.takes = markup.takes;
  if (markup.takes) readValue(row);
  else if (markup.type === 'checkbox' || markup.type === 'radio') {
    const box = /** @type {HTMLInputElement} */ (el);
    row.states |= box.indeterminate ? State.mixed : box.checked ? State.checked : 0;
  } else if (facts.tag === 'summary') {
    row.states |= el.parentElement?.hasAttribute('open') ? State.expanded : State.collapsed;
  } else if (facts.tag === 'option' && /** @type {HTMLOptionElement} */ (el).selected) row.states |= State.selected;
  if (facts.wrapper) readWrapper(row, facts.wrapper);
  return row;
}

/**
 * Fills a field's row in from the words in the box around it, where a widget shows its choice.
 * @param {Row} row
 * @param {Element} wrapper
 */
export function readWrapper(row, wrapper) {
  if (row.role === 'combobox') row.value ||= shownWords(wrapper, isOtherControl);
  else if (!row.takes) row.name ||= shownWords(wrapper, isOtherControl);
}

/** The row of an element that has text of its own. @param {Facts} facts */
export function textRow(facts) {
  const role = markupOf(facts.el, facts).role === 'heading' ? 'heading' : 'text';
  return new Row(facts, Kind.text, role, contentOf(facts).words || readable(inlineText(facts)));
}

/** @param {Facts} facts */
export function containerRow(facts) {
  const { role, label, labelled } = markupOf(facts.el, facts);
  const name = label || labelled || role === 'img' ? nameOf(facts.el) : '';
  const row = new Row(facts, Kind.container, (name && role) || 'group', name || (textsIn(facts, 0, 1)[0] ?? ''));
  row.context = tagOf(facts.el);
  row.reach = Context.ownHint;
  return row;
}
