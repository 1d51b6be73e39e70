// Roles and names as getByRole sees them. The list follows Chromium, from which
// Playwright departs in small ways: it puts no space around an inline image's
// text, gives a summary no role, and so on. A selector must follow Playwright,
// or it would match here and fail there.

import { allRoots, flatChildren, shadowOf } from '../dom/dom.js';
import { factsOf, markupOf, styleOf } from '../dom/facts.js';
import { State, Takes } from '../generated.js';
import { labelsOf, withGeneratedText } from '../dom/names.js';
import { hasVisibleBox } from './css.js';
import { elementAbove } from './search.js';
import { evenSpaces, patternTest } from './text.js';
import { isDisabled } from '../dom/roles.js';
import { isSecret } from '../dom/secrets.js';
import { sheetFacts } from '../dom/sheets.js';

/**
 * @typedef {import('./search.js').Search} Search
 * @typedef {object} NameWalk
 * @property {Element} subject
 * @property {Set<Element> | null} visited labels and what they name, once one is followed
 * @property {boolean} evenHidden
 * @property {boolean} referenced aria-labelledby has been followed, and is not followed twice
 * @property {{ used: boolean }} values whether a field's value went into the name
 */

/** The tags that can have a role without a role attribute. A role that is not here may be on any. */
const tagsByRole = new Map(
  Object.entries({
    button: 'button,input',
    link: 'a,area',
    textbox: 'input,textarea',
    searchbox: 'input',
    checkbox: 'input',
    radio: 'input',
    slider: 'input',
    spinbutton: 'input',
    combobox: 'input,select',
    listbox: 'select,datalist',
    option: 'option',
    heading: 'h1,h2,h3,h4,h5,h6',
    img: 'img,svg',
    list: 'ul,ol,menu',
    listitem: 'li',
    table: 'table',
    row: 'tr',
    cell: 'td',
    gridcell: 'td',
    article: 'article',
    banner: 'header',
    contentinfo: 'footer',
    dialog: 'dialog',
    form: 'form',
    group: 'details,fieldset,optgroup',
    main: 'main',
    navigation: 'nav',
    region: 'section',
    menuitem: '[role]',
    tab: '[role]',
    '*': 'a,area,button,input,select,textarea,summary,h1,h2,h3,h4,h5,h6',
  }),
);

const rolesNamedByContent =
  /^(button|cell|checkbox|(column|row)header|gridcell|heading|link|menuitem.*|option|radio|row|switch|tab|tooltip|treeitem)$/;
const rolesKeptOutOfNames =
  /^(alert|alertdialog|application|article|banner|blockquote|complementary|dialog|document|feed|figure|form|grid|group|img|log|main|menu|menubar|navigation|note|radiogroup|search|status|tablist|tabpanel|timer|toolbar|tree|treegrid)$/;
/** The roles that can have each state. */
const rolesByState = {
  checked: /^(checkbox|menuitemcheckbox|menuitemradio|option|radio|switch|treeitem)$/,
  selected: /^(columnheader|gridcell|option|row|rowheader|tab|treeitem)$/,
};

/** Inside these, a header or a footer is no landmark. */
const sectioning =
  ':is(article,aside,main,nav,section):not([role]),[role=article],[role=complementary],[role=main],[role=navigation],[role=region]';

/** @param {Element} th */
function headerRole(th) {
  const scope = th.getAttribute('scope') ?? '';
  if (/^(row|col)(group)?$/.test(scope)) return scope.startsWith('row') ? 'rowheader' : 'columnheader';
  const beside = [th.previousElementSibling, th.nextElementSibling];
  if (!beside.some(Boolean) && th.closest('table')?.rows.length === 1) return '';
  const besideData = beside.some(
    (cell) => cell?.localName === 'td' && (cell.textContent.trim() || cell.firstElementChild),
  );
  return besideData ? 'rowheader' : 'columnheader';
}

/** An element's role for getByRole, or ''. @param {Element} el */
export function locatorRole(el) {
  const facts = factsOf(el);
  const markup = markupOf(el, facts);
  const { role } = markup;
  const words = el.getAttribute('role');
  if (words === null || !words.toLowerCase().includes(role)) return roleOfTag(el, facts.tag, markup);
  // Playwright knows only the roles of ARIA 1.2 itself.
  if (role !== 'image' && !role.startsWith('doc-')) return role;
  if (el.matches(':any-link')) return 'link';
  return { button: 'button', img: 'img', svg: 'img' }[facts.tag] ?? '';
}

/**
 * @param {Element} el
 * @param {string} tag
 * @param {import('../dom/roles.js').Markup} markup
 */
function roleOfTag(el, tag, { role, control }) {
  switch (tag) {
    case 'html':
      return 'document';
    case 'summary':
    case 'video':
    case 'audio':
      return '';
    case 'header':
    case 'footer':
      return el.closest(sectioning) ? '' : { header: 'banner', footer: 'contentinfo' }[tag];
    case 'section':
    case 'form':
      return el.matches('[aria-label],[aria-labelledby]') ? role : '';
    case 'li':
      return roleUnder(el.parentElement, role);
    case 'th':
      return roleUnder(el.closest('table'), headerRole(el));
    case 'td':
    case 'tr':
    case 'tbody':
    case 'thead':
    case 'tfoot':
      return roleUnder(el.closest('table'), role);
    default:
      return control === 'editable' ? '' : role;
  }
}

/**
 * The role of a part of a list or a table, which depends on that of the whole.
 * @param {Element | null} whole
 * @param {string} role
 */
function roleUnder(whole, role) {
  const outer = whole ? markupOf(whole).role : '';
  if (outer === 'none' || outer === 'presentation') return outer;
  return role === 'cell' && outer.endsWith('grid') ? 'gridcell' : role;
}

/**
 * Whether an element is kept from assistive technology, and so from getByRole.
 * @param {Element} el
 * @returns {boolean}
 */
export function isHiddenFromRoles(el) {
  if (!el.checkVisibility({ visibilityProperty: true })) {
    const select = el.closest('select');
    if (select && select !== el) return styleOf(el).display === 'none' || isHiddenFromRoles(select);
    if (!hasVisibleBox(el)) return true;
  }
  for (let outer = /** @type {Element | null} */ (el); outer; outer = elementAbove(outer)) {
    if (markupOf(outer).ariaHidden) return true;
  }
  return false;
}

/**
 * @param {Element} el
 * @param {NameWalk} walk
 */
function nameFromContent(el, walk) {
  const plain = !el.firstElementChild && !shadowOf(el) && factsOf(el).tag !== 'slot';
  let text = plain ? el.textContent : '';
  for (const child of plain ? [] : flatChildren(el)) {
    if (child.nodeType === Node.TEXT_NODE) text += child.nodeValue;
    else if (child.nodeType === Node.ELEMENT_NODE) text += nameOfChild(/** @type {Element} */ (child), walk);
  }
  for (const id of (el === walk.subject && el.getAttribute('aria-owns')?.split(' ')) || []) {
    const owned = /** @type {Document} */ (el.getRootNode()).getElementById(id);
    if (owned && !el.contains(owned)) text += nameOfChild(owned, walk);
  }
  return withGeneratedText(factsOf(el), text, false);
}

/**
 * @param {Element} el
 * @param {NameWalk} walk
 */
function nameOfChild(el, walk) {
  const facts = factsOf(el);
  const style = styleOf(el, facts);
  const display = style.display;
  const hidden = markupOf(el, facts).ariaHidden || display === 'none' || style.visibility !== 'visible';
  const silent = (hidden && !walk.evenHidden) || el === walk.subject || /^((no)?script|style)$/.test(facts.tag);
  const text = silent ? '' : textAlternative(el, walk, false);
  return display === 'inline' && facts.tag !== 'br' ? text : ` ${text} `;
}

/**
 * @param {readonly Element[]} labels
 * @param {NameWalk} walk
 * @param {boolean} referenced
 */
function nameFromLabels(labels, walk, referenced) {
  walk.visited ??= new Set();
  const names = labels.map((label) => {
    if (walk.visited?.has(label)) return '';
    walk.visited?.add(label);
    const evenHidden = walk.evenHidden || isHiddenFromRoles(label);
    return textAlternative(label, { ...walk, evenHidden, referenced }, true);
  });
  return names.join(' ');
}

/**
 * What a field adds to the name of something around it.
 * @param {Element} el
 * @param {NameWalk} walk
 */
function valueInName(el, walk) {
  walk.values.used = true;
  if (isSecret(el)) return '';
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.text).join(' ');
  const text = el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow');
  return text ?? (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement ? el.value : el.textContent);
}

/**
 * The name that HTML gives an element, or null where its content may.
 * @param {Element} el
 * @param {string} tag
 * @param {NameWalk} walk
 * @returns {string | null}
 */
function nameFromHTML(el, tag, walk) {
  /** @param {string[]} names */
  const attribute = (...names) => names.map((name) => el.getAttribute(name)).find((text) => text?.trim()) ?? '';
  if (el instanceof HTMLInputElement && /^(button|submit|reset)$/.test(el.type)) {
    return attribute('value') || { submit: 'Submit', reset: 'Reset' }[el.type] || attribute('title');
  }
  const labels = labelsOf(el);
  if (labels) return nameFromLabels(labels, walk, walk.referenced);
  switch (tag) {
    case 'input':
    case 'textarea':
    case 'select':
      if (markupOf(el).type === 'file') return 'Choose File';
      return markupOf(el).type === 'image' ? attribute('alt', 'title') || 'Submit' : attribute('title', 'placeholder');
    case 'img':
    case 'area':
      return attribute('alt', 'title');
    default: {
      const caption = el.querySelector(':scope > :is(legend,caption,figcaption,title)');
      return caption ? nameFromContent(caption, { ...walk, evenHidden: true }) : attribute('summary') || null;
    }
  }
}

/**
 * @param {Element} el
 * @param {NameWalk} walk
 * @param {boolean} isLabel it names another element, so all its content counts
 * @returns {string}
 */
function textAlternative(el, walk, isLabel) {
  const facts = factsOf(el);
  const markup = markupOf(el, facts);
  const inner = el !== walk.subject;
  if (markup.labelled && !walk.referenced) {
    const text = nameFromLabels(el.ariaLabelledByElements ?? [], walk, true);
    if (text.trim()) return text;
  }
  if (inner && markup.takes && markup.takes !== Takes.file) return valueInName(el, walk);
  if (markup.label) return markup.label;
  const byHTML = /^(input|textarea|select|img|area|fieldset|table|figure|svg|meter|progress|output)$/.test(facts.tag);
  const given = byHTML || (facts.tag === 'button' && labelsOf(el)) ? nameFromHTML(el, facts.tag, walk) : null;
  if (given !== null) return given;
  const open =
    isLabel ||
    (inner ? walk.visited || !rolesKeptOutOfNames.test(markup.role) : rolesNamedByContent.test(locatorRole(el)));
  const text = open ? nameFromContent(el, walk) : '';
  return (inner ? text : text.trim()) || (el.getAttribute('title') ?? '');
}

/**
 * An element's name for getByRole.
 * @param {Element} el
 * @param {boolean} evenHidden
 * @param {{ used: boolean }} [values] is told if a field's value went into the name
 */
export function locatorName(el, evenHidden, values = { used: false }) {
  return evenSpaces(textAlternative(el, { subject: el, visited: null, evenHidden, referenced: false, values }, false));
}

/**
 * An element's state as a selector spells it, or '' if it has none.
 * @param {Element} el
 * @param {string} name
 */
function roleState(el, name) {
  const { states, type } = markupOf(el);
  const role = locatorRole(el);
  switch (name) {
    case 'checked':
      if (el instanceof HTMLInputElement && /^(checkbox|radio)$/.test(type)) {
        return el.indeterminate ? 'mixed' : String(el.checked);
      }
      return rolesByState.checked.test(role) && states & State.mixed ? 'mixed' : String(!!(states & State.checked));
    case 'pressed':
      return states & State.mixed ? 'mixed' : String(!!(states & State.pressed));
    case 'selected':
      if (el instanceof HTMLOptionElement) return String(el.selected);
      return String(rolesByState.selected.test(role) && !!(states & State.selected));
    case 'expanded':
      if (el instanceof HTMLDetailsElement) return String(el.open);
      return el.hasAttribute('aria-expanded') ? String(!!(states & State.expanded)) : '';
    case 'disabled':
      return String(el instanceof HTMLOptionElement ? el.closest('[disabled]:not(select)') !== null : isDisabled(el));
    default:
      return /^h([1-6])$/.exec(el.localName)?.[1] ?? el.getAttribute('aria-level') ?? '';
  }
}

/**
 * Whether all of an element's name, if it has one, comes from its text nodes.
 * @param {Element} el
 * @returns {boolean}
 */
function isNamedByTextAlone(el) {
  const facts = factsOf(el);
  const markup = markupOf(el, facts);
  if (markup.label || markup.labelled || markup.takes || facts.shadow) return false;
  if (el.hasAttributes() && el.matches('[title],[summary],[aria-owns]')) return false;
  if (facts.tag === 'img' || facts.tag === 'input' || facts.tag === 'slot' || facts.tag === 'area') return false;
  if (sheetFacts.generatesText && facts.plainUnder !== sheetFacts.version) return false;
  for (let child = el.firstElementChild; child; child = child.nextElementSibling) {
    if (!isNamedByTextAlone(child)) return false;
  }
  return true;
}

/**
 * Makes a test that rules most elements out without a look at any style: a name
 * that is made of text nodes has no letters that they lack, and none out of order.
 * @param {import('./text.js').Pattern} pattern
 * @returns {(el: Element) => boolean}
 */
function spellingTest(pattern) {
  const letters = [...evenSpaces(pattern.text).toLowerCase().replaceAll(' ', '')];
  const anyLabel = document.getElementsByTagName('label').length > 0 || allRoots().length > 1;
  return (el) => {
    const text = el.textContent.toLowerCase();
    let at = 0;
    for (let i = 0; i < letters.length && at >= 0; i++) {
      at = text.indexOf(letters[i], at);
      if (at >= 0) at++;
    }
    return at >= 0 || !isNamedByTextAlone(el) || (anyLabel && labelsOf(el) !== undefined);
  };
}

/**
 * Makes the search for a role. The role "*", which only near misses ask for, is any.
 * @param {Search} search
 * @param {import('./query.js').Part} part
 * @returns {(scope: import('./search.js').Scope, enough: number) => Element[]}
 */
export function roleFinder(search, part) {
  const { role, text } = part;
  const tags = tagsByRole.get(role);
  const css = tags ? `${tags},[role]` : '*';
  const states = (part.states ?? []).filter((state) => state.name !== 'includeHidden');
  const withHidden = part.states?.some((state) => state.name === 'includeHidden' && state.value === 'true') ?? false;
  const fits = text && patternTest(search, text);
  const maySpell = text && text.mode !== 'regexp' ? spellingTest(text) : () => true;
  /** @param {Element} el */
  const isNamed = (el) => {
    if (!maySpell(el)) return false;
    // A hidden element's content is all hidden, so it would have no name.
    const evenHidden = withHidden || (search.countsHidden && !el.checkVisibility({ visibilityProperty: true }));
    /** @type {Map<Element, string>} */
    const names = search.once(evenHidden ? 'all names' : 'names', () => new Map());
    const name = names.get(el) ?? locatorName(el, evenHidden);
    names.set(el, name);
    return fits(name, el);
  };
  return (scope, enough) => {
    const found = [];
    for (const el of search.select(scope, css)) {
      search.step();
      if (role === '*' ? !markupOf(el).control && markupOf(el).role !== 'heading' : locatorRole(el) !== role) continue;
      if ((text && !isNamed(el)) || states.some((state) => roleState(el, state.name) !== state.value)) continue;
      if (!withHidden && !search.countsHidden && isHiddenFromRoles(el)) continue;
      if (found.push(el) >= enough) break;
    }
    return found;
  };
}
