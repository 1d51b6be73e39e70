// One row of a list, and how it is sent to Go (see rows.go).

import { isClippedAway } from './clip.js';
import { deepFocus, flatClosest, idOf, nodeOf, tagOf } from '../dom/dom.js';
import { contentOf, factsOf, Handles, markupOf, scans, styleOf } from '../dom/facts.js';
import { State, Takes } from '../generated.js';
import { guessName } from './guess.js';
import { surfaceOf } from '../dom/hit.js';
import { hasInk, inlineText, labelledName, labelsOf, nameOf, opaqueTags, readable, shownWords } from '../dom/names.js';
import { isDisabled } from '../dom/roles.js';
import { showValue } from '../dom/secrets.js';
import { isRevealedByHover } from '../dom/sheets.js';
import { textsIn } from './twins.js';
import { pageVersion } from '../dom/watch.js';

/** @typedef {import('../dom/facts.js').Facts} Facts */

/** The first three are page.Kind. A group heads other rows; a frame stands for another document's. */
export const Kind = { control: 0, text: 1, container: 2, group: 3, frame: 4 };
/** The reach of a context that is a hint about the element itself, and not text near it. */
export const noReach = 65535;
/** The reach of a context that only counts the twins, because no text tells them apart. */
export const byOrder = noReach - 1;
/** The reach of a row that is checked by its item's text, whatever its context. */
export const byItem = noReach - 2;

export class Row {
  /**
   * @param {Facts} facts
   * @param {number} kind
   * @param {string} role
   * @param {string} name
   */
  constructor(facts, kind, role, name) {
    this.facts = facts;
    this.el = facts.el;
    this.id = facts.id || idOf(facts.el);
    this.kind = kind;
    this.group = 0;
    /** For text, the number of the table's row, or the like, that it stands in. */
    this.line = 0;
    this.states = 0;
    this.takes = 0;
    this.reach = 0;
    this.role = role;
    this.name = name;
    this.value = '';
    this.context = '';
    this.cover = '';
    this.item = '';
    /** It is too far from the window to be worth a look. */
    this.far = false;
  }

  /** @param {Row | undefined} other */
  equals(other) {
    return (
      other !== undefined &&
      this.id === other.id &&
      this.kind === other.kind &&
      this.group === other.group &&
      this.line === other.line &&
      this.states === other.states &&
      this.takes === other.takes &&
      this.reach === other.reach &&
      this.role === other.role &&
      this.name === other.name &&
      this.value === other.value &&
      this.context === other.context &&
      this.cover === other.cover &&
      this.item === other.item
    );
  }

  /** No field holds a tab or a line break: all text has been through tidy(). */
  encode() {
    const numbers = `${this.id}\t${this.kind}\t${this.group}\t${this.states}\t${this.takes}\t${this.reach}\t${this.line}`;
    return `${numbers}\t${this.role}\t${this.name}\t${this.value}\t${this.context}\t${this.cover}\t${this.item}`;
  }
}

/** What a field holds, unshortened and unmasked. @param {Element} el */
export function fieldValue(el) {
  if (el instanceof HTMLInputElement) {
    return el.type === 'file' ? [...(el.files ?? [])].map((file) => file.name).join(', ') : el.value;
  }
  if (el instanceof HTMLTextAreaElement) return el.value;
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(', ');
  const aria = el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow');
  return (
    aria ?? (markupOf(el).takes === Takes.option ? shownWords(el, isBesideTheChoice) : drawnText(el).replace(/\n$/, ''))
  );
}

/** Whether a part of a drawn drop-down is something other than what is chosen. @param {Element} el */
function isBesideTheChoice(el) {
  const { takes, role } = markupOf(el);
  return takes || role === 'listbox' || role === 'button' || role === 'img';
}

/** An element's text with its line breaks, and without what is hidden. @param {Element} el */
export function drawnText(el) {
  // biome-ignore lint/performance/useDomNodeTextContent: textContent has neither
  return el instanceof HTMLElement ? el.innerText : el.textContent;
}

/** Whether an element is a list under an item of another, as in a tree. @param {Element} el */
export function isSublist(el) {
  return (el.localName === 'ul' || el.localName === 'ol') && el.parentElement?.localName === 'li';
}

/** @param {Element} el */
function isOtherControl(el) {
  return markupOf(el).control || factsOf(el).handlers & Handles.byAncestor || isRevealedByHover(el) || isSublist(el);
}

/**
 * A control's row, less what depends on its place in the page.
 * @param {Element} el
 * @param {Facts} [facts]
 */
export function controlRow(el, facts = factsOf(el)) {
  const markup = markupOf(el, facts);
  const named = markup.control || markup.label || markup.labelled || markup.role === 'img';
  let name = named ? nameOf(el, facts) : '';
  // The name of a button or a link has all its words already.
  const read = markup.role === 'button' || markup.role === 'link';
  if (!name && !read && markup.takes !== Takes.text && !markup.type && !opaqueTags.has(facts.tag)) {
    name = shownWords(el, isOtherControl) || (named ? '' : nameOf(el)) || shownWords(el, () => false);
  }
  if (!name && markup.control) name = hostName(el);
  const row = new Row(facts, Kind.control, markup.control ? markup.role : 'clickable', name);
  row.states = markup.states;
  row.takes = markup.takes;
  if (markup.takes) readValue(row, facts);
  else if (markup.type === 'checkbox' || markup.type === 'radio') {
    const box = /** @type {HTMLInputElement} */ (el);
    row.states |= box.indeterminate ? State.mixed : box.checked ? State.checked : 0;
  } else if (facts.tag === 'summary') {
    row.states |= el.parentElement?.hasAttribute('open') ? State.expanded : State.collapsed;
  } else if (facts.tag === 'option' && /** @type {HTMLOptionElement} */ (el).selected) row.states |= State.selected;
  if (facts.shell) readShell(row, facts.shell);
  return row;
}

/**
 * Fills a field's row in from the words in the box around it, where a widget shows its choice.
 * @param {Row} row
 * @param {Element} shell
 */
export function readShell(row, shell) {
  if (row.role === 'combobox') row.value ||= shownWords(shell, isOtherControl);
  else if (!row.takes) row.name ||= shownWords(shell, isOtherControl);
}

/** What a web component is called, for the nameless control inside it. @param {Element} el */
function hostName(el) {
  const root = el.getRootNode();
  return root instanceof ShadowRoot ? labelledName(root.host) : '';
}

/**
 * @param {Row} row
 * @param {Facts} facts
 */
function readValue(row, facts) {
  const plain = facts.tag === 'input' && row.takes !== Takes.file;
  showValue(row, plain ? /** @type {HTMLInputElement} */ (row.el).value : fieldValue(row.el) || drawnLines(row.el));
}

/** The lines that show in an editor whose EditContext is on an empty element. They may be in any order in the DOM. @param {Element} el */
function drawnLines(el) {
  const surface = /** @type {any} */ (el).editContext && surfaceOf(el);
  const blocks = surface ? [...surface.querySelectorAll('div')] : [];
  const text = blocks.find((block) => styleOf(block).cursor === 'text' && hasInk(block.textContent));
  const lines = [...(text?.children ?? [])].sort(
    (a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top,
  );
  return lines.map((line) => line.textContent).join(' ');
}

/** The row of an element that has text of its own. @param {Facts} facts */
export function textRow(facts) {
  const role = markupOf(facts.el, facts).role === 'heading' ? 'heading' : 'text';
  return new Row(facts, Kind.text, role, contentOf(facts).words || readable(inlineText(facts)));
}

/** @param {Element} el */
export function containerRow(el) {
  const markup = markupOf(el);
  const name = markup.label || markup.labelled || markup.role === 'img' ? nameOf(el) : '';
  const row = new Row(
    factsOf(el),
    Kind.container,
    (name && markup.role) || 'group',
    name || (textsIn(factsOf(el), 0, 1)[0] ?? ''),
  );
  row.context = tagOf(el);
  row.reach = noReach;
  return row;
}

/** @param {Element} el */
export function hasOwnText(el) {
  return contentOf(factsOf(el)).inked;
}

/**
 * Whether an element is drawn, and not inert. It may yet be covered or scrolled away.
 * @param {Element} el
 * @returns {boolean}
 */
export function isShown(el) {
  if (el.localName === 'area') return imageOf(el) !== null;
  if (el.checkVisibility({ visibilityProperty: true })) return true;
  const style = styleOf(el);
  const boxed = style.display === 'contents' && flatClosest(el, (outer) => styleOf(outer).display !== 'contents');
  return !!boxed && style.visibility === 'visible' && boxed.checkVisibility();
}

/** The image that an area of a map lies on. @param {Element} area */
export function imageOf(area) {
  const name = area.closest('map')?.getAttribute('name');
  const root = /** @type {Document | ShadowRoot} */ (area.getRootNode());
  const images = name ? [...root.querySelectorAll(`img[usemap="#${CSS.escape(name)}"]`)] : [];
  return images.find(isShown) ?? null;
}

/** The visible labels of a checkbox, radio or file input, which stand in for it when it is hidden. @param {Element} el */
export function standInsFor(el) {
  const type = markupOf(el).type;
  return type === 'checkbox' || type === 'radio' || type === 'file' ? (labelsOf(el) ?? []).filter(isShown) : [];
}

/**
 * The row of any element as it is now, outside a scan.
 * @param {Element} el
 * @param {number} [kind] the kind that it was listed as
 */
export function rowOf(el, kind = kindOf(el)) {
  const row = kind === Kind.control ? controlRow(el) : kind === Kind.text ? textRow(factsOf(el)) : containerRow(el);
  if (kind === Kind.control) guessName(row);
  if (isDisabled(el)) row.states |= State.disabled;
  if ((!isShown(el) && !standInsFor(el).length) || isClippedAway(el)) row.states |= State.hidden;
  if (el === deepFocus()) row.states |= State.focused;
  return row;
}

/** @param {Element} el */
function kindOf(el) {
  if (isControl(el)) return Kind.control;
  return hasOwnText(el) && !opaqueTags.has(el.localName) ? Kind.text : Kind.container;
}

/** Whether the last scan listed an element as a control. @param {Element} el */
export function isListed(el) {
  return scans.count > 0 && factsOf(el).listedIn === scans.count;
}

/** Whether an element is a control: by the last scan or, if that did not meet it, by its markup. @param {Element} el */
export function isControl(el) {
  return isListed(el) || (markupOf(el).control !== '' && factsOf(el).listedIn !== -scans.count);
}

/**
 * The encoded rows of any nodes. One that has left the page gives ''.
 * @param {number[]} ids
 */
export function describeNodes(ids) {
  pageVersion();
  return ids.map((id) => {
    const el = nodeOf(id);
    return el ? rowOf(el).encode() : '';
  });
}
