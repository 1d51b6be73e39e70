// What an element's tag and attributes say: its role, whether it is a control,
// what input it takes, and the states that ARIA gives it.

import { State, Takes } from '../generated.js';
import { explicitRole, focusableRoles, implicitRole, widgetRoles } from './aria.js';
import { flatClosest } from './dom.js';
import { factsOf, scans } from './facts.js';
import { noteSecretMarkup } from './secretnames.js';
import { readable, wordSet } from './strings.js';
import { watchDocument } from './watch.js';

export class Markup {
  /** The ARIA role, or '' for none. */
  role = '';
  /** Why it is a control, or '' if its markup does not make it one. */
  control = '';
  takes = Takes.nothing;
  states = 0;
  /** An input's type. */
  type = '';
  /** Its aria-label, and whether it has aria-labelledby. */
  label = '';
  labelled = false;
  ariaHidden = false;
  inert = false;
  /** It may hold a document. */
  embeds = false;
  /** Whether its tabindex has Tab skip it, or stop at it. */
  unfocusable = false;
  tabbable = false;
  /** It has a data attribute, by which a list's handler could tell it; and one that is a record's id or key. */
  keyed = false;
  itemKey = false;
  /** It says that it opens a menu or the like. */
  popup = false;
  /** It shows a status, a time or a count. */
  live = false;
  /** What a name can be guessed from: its id, classes, test id or command, tooltip, and the name of its picture. */
  id = '';
  classes = '';
  key = '';
  tip = '';
  icon = '';
}

const embeddingTags = wordSet('iframe frame object embed');

const liveRoles = wordSet('alert log marquee meter progressbar status time timer');
const liveName = /(status|state|clock|timer?|counter|count|badge|progress|ticker)(\s|$)/i;
const tipAttribute =
  /^(title|(data-|mat|uk-)?(tooltip|tip)(-content|-text)?|data-((bs-)?(original-)?title|tippy-content))$/;
const keyAttribute = /^data-(test-?id|test|cy|qa|action|command|handleid)$/;
const itemKeyAttribute = /^data-(\w+-)?(id|key|index)$/;
const iconAttribute = /^((data-)?icon|src|(xlink:)?href)$/;

const textlessTypes = wordSet('button submit reset image checkbox radio hidden');

/** @type {Record<string, Record<string, number>>} */
const ariaStates = {
  'aria-checked': { true: State.checked, mixed: State.mixed },
  'aria-selected': { true: State.selected },
  'aria-pressed': { true: State.pressed, mixed: State.mixed },
  'aria-expanded': { true: State.expanded, false: State.collapsed },
  'aria-disabled': { true: State.disabled },
  'aria-readonly': { true: State.readOnly },
  'aria-required': { true: State.required },
  'aria-invalid': { true: State.invalid },
  'aria-haspopup': { true: State.hoverMenu, menu: State.hoverMenu },
  'aria-grabbed': { true: State.draggable, false: State.draggable },
  draggable: { true: State.draggable },
};

/**
 * @param {Element} el
 * @param {string} tag
 * @param {Markup} markup
 */
function readNativeControl(el, tag, markup) {
  if (tag === 'input' && el instanceof HTMLInputElement) {
    markup.type = el.type;
    if (el.type === 'file' || el.type === 'range') markup.takes = Takes[el.type];
    else if (!textlessTypes.has(el.type)) markup.takes = Takes.text;
    if (markup.role) markup.control = 'input tag';
  } else if (tag === 'textarea' || tag === 'select') {
    markup.takes = tag === 'select' ? Takes.option : Takes.text;
    markup.control = `${tag} tag`;
  } else if (markup.role === 'link' || tag === 'button' || tag === 'option') {
    markup.control = `${tag} tag`;
  } else if (tag === 'summary' && el.parentElement?.localName === 'details') {
    markup.control = 'summary tag';
  } else if ((tag === 'video' || tag === 'audio') && el.hasAttribute('controls')) {
    markup.role = tag;
    markup.control = `${tag} controls`;
  }
}

/**
 * @param {Element} el
 * @param {Markup} markup
 * @param {string} roles
 */
function readExplicitRole(el, markup, roles) {
  const role = explicitRole(roles);
  if (!role || (markup.control && (role === 'none' || role === 'presentation'))) return;
  markup.role = role;
  if (markup.control) return;
  const focusable = el.hasAttribute('tabindex');
  const dropsDown =
    role === 'listbox' && focusable && (el.hasAttribute('aria-haspopup') || el.ariaExpanded === 'false');
  if (dropsDown || widgetRoles.has(role) || (focusable && focusableRoles.has(role))) markup.control = `role ${role}`;
  if (role === 'slider' || role === 'spinbutton') markup.takes = Takes.range;
  else if (role === 'combobox' || dropsDown) markup.takes = Takes.option;
  else if (role === 'textbox' || role === 'searchbox') markup.takes = Takes.text;
}

/** @param {Markup} markup */
function makeEditable(markup) {
  markup.takes = Takes.text;
  markup.control ||= 'editable';
  if (!widgetRoles.has(markup.role)) markup.role = 'textbox';
}

/** @param {Element} el @param {Markup} markup @param {string} name @param {string} value */
function readAttribute(el, markup, name, value) {
  if (name === 'class') markup.classes = value;
  else if (name === 'id') markup.id = value;
  else if (name === 'aria-label') markup.label = readable(value);
  else if (name === 'aria-labelledby') markup.labelled = true;
  else if (name === 'aria-hidden') markup.ariaHidden = value === 'true';
  else if (name === 'aria-live') markup.live = value !== 'off';
  else if (name === 'aria-haspopup') markup.popup = value !== 'false';
  else if (name === 'aria-roledescription' && /sortable|draggable/i.test(value)) markup.states |= State.draggable;
  else if (name === 'inert') markup.inert = true;
  else if (name === 'readonly') markup.states |= State.readOnly;
  else if (name === 'required') markup.states |= State.required;
  else if (name === 'tabindex') {
    markup.unfocusable = value === '-1';
    markup.tabbable = Number.parseInt(value, 10) >= 0;
  } else if (name === 'contenteditable') {
    if (el instanceof HTMLElement && el.isContentEditable && !el.parentElement?.isContentEditable) makeEditable(markup);
  } else if (tipAttribute.test(name)) markup.tip ||= value === 'true' ? '' : value;
  else if (keyAttribute.test(name)) markup.key ||= value.replace(/^.*:/, '');
  else if (itemKeyAttribute.test(name)) markup.itemKey = true;
  else if (iconAttribute.test(name) && !value.startsWith('data:') && el.localName !== 'a') {
    markup.icon ||= value.replace(/\?.*/, '').replace(/^.*[/#:]|\.\w+$/g, '');
  }
  markup.keyed ||= name.startsWith('data-');
  if (Object.hasOwn(ariaStates, name)) markup.states |= ariaStates[name][value.toLowerCase()];
}

/** @param {Facts} facts */
function readMarkup({ el, tag, internals }) {
  const markup = new Markup();
  markup.role = implicitRole(el, tag);
  markup.embeds = embeddingTags.has(tag);
  readNativeControl(el, tag, markup);
  if (internals || el.hasAttributes()) {
    const attributes = [...el.getAttributeNames(), ...Object.keys(internals ?? {})];
    /** @param {string} name */
    const read = (name) => el.getAttribute(name) ?? internals?.[name] ?? '';
    if (attributes.includes('role')) readExplicitRole(el, markup, read('role'));
    for (const attribute of attributes) readAttribute(el, markup, attribute, read(attribute));
    if (markup.tabbable && focusableRoles.has(markup.role)) markup.control ||= 'takes the focus';
    noteSecretMarkup(el, markup);
  }
  markup.live ||= liveRoles.has(markup.role) || liveName.test(markup.classes) || liveName.test(markup.id);
  if (/** @type {any} */ (el).editContext || (tag === 'body' && document.designMode === 'on')) makeEditable(markup);
  return markup;
}

/** @param {Element} el */
export function isDisabled(el) {
  return el.matches(':disabled') || flatClosest(el, (outer) => markupOf(outer).states & State.disabled) !== null;
}

/**
 * @param {Element} el
 * @param {Facts} [facts]
 */
export function markupOf(el, facts = factsOf(el)) {
  if (!facts.markup) {
    watchDocument();
    facts.markup = readMarkup(facts);
  }
  return facts.markup;
}

/** Whether the last scan listed an element as a control. @param {Element} el */
export function isListed(el) {
  return scans.count > 0 && factsOf(el).listedIn === scans.count;
}

/** Whether an element is a control: by the last scan or, if that did not meet it, by its markup. @param {Element} el */
export function isControl(el) {
  return isListed(el) || (markupOf(el).control !== '' && factsOf(el).listedIn !== -scans.count);
}
