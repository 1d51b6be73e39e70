// Roles and states as getByRole sees them. The list follows Chromium, from which
// Playwright departs in small ways: it gives a summary no role, and so on. A
// selector must follow Playwright, or it would match here and fail there.

import { explicitRole, focusableRoles, implicitRole, widgetRoles } from '../dom/aria.js';
import { hasVisibleBox } from './css.js';
import { closestAbove } from './search.js';

/** @typedef {import('./search.js').Search} Search */

/** The tags that can have a role without a role attribute. A role that is not here may be on any. */
const tagsByRole = Object.entries({
  'button,input': /^button$/,
  'a,area': /^link$/,
  'input,select,textarea,datalist': /^((text|search|check|combo|list)box|radio|slider|spinbutton)$/,
  'h1,h2,h3,h4,h5,h6': /^heading$/,
  'img,svg': /^img$/,
  'ul,ol,menu,li': /^list(item)?$/,
  'table,tr': /^(table|row)$/,
  td: /^(grid)?cell$/,
  'option,details,fieldset,optgroup': /^(option|group)$/,
  'article,header,footer,dialog,form,main,nav,section':
    /^(article|banner|contentinfo|dialog|form|main|navigation|region)$/,
  '[role]': /^(menuitem|tab)$/,
  'a,area,button,input,select,textarea,summary,h1,h2,h3,h4,h5,h6': /^\*$/,
});

/** CSS for the elements that may have a role. @param {string} role */
export function candidatesFor(role) {
  const tags = tagsByRole.find(([, roles]) => roles.test(role));
  return tags ? `${tags[0]},[role]` : '*';
}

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

/** @param {Search} search @param {Element | null} el */
function givenRole(search, el) {
  const words = el && search.attribute(el, 'role');
  // Playwright knows only the roles of ARIA 1.2 itself.
  return words ? explicitRole(words.replace(/\b(image|doc-\S+)/gi, '')) : '';
}

/** @param {string} role */
function isPresentational(role) {
  return role === 'none' || role === 'presentation';
}

/** An element's role for getByRole, or ''. @param {Search} search @param {Element} el */
export function locatorRole(search, el) {
  const role = givenRole(search, el);
  const ignored = isPresentational(role) && el.matches(':any-link,button,input,select,textarea');
  return role && !ignored ? role : roleOfTag(search, el);
}

/** @param {Search} search @param {Element} el */
function roleOfTag(search, el) {
  const tag = el.localName;
  const role = implicitRole(el, tag);
  switch (tag) {
    case 'html':
      return 'document';
    case 'summary':
      return '';
    case 'header':
    case 'footer':
      return el.closest(sectioning) ? '' : { header: 'banner', footer: 'contentinfo' }[tag];
    case 'section':
    case 'form':
      return el.matches('[aria-label],[aria-labelledby]') ? role : '';
    case 'li':
      return roleUnder(givenRole(search, el.parentElement), role);
    case 'th':
    case 'td':
    case 'tr':
    case 'tbody':
    case 'thead':
    case 'tfoot':
      return roleUnder(givenRole(search, el.closest('table')), tag === 'th' ? headerRole(el) : role);
    default:
      return role;
  }
}

/** The role of an item or a cell, which depends on that of its list or table. @param {string} outer @param {string} role */
function roleUnder(outer, role) {
  if (isPresentational(outer)) return outer;
  return role === 'cell' && outer.endsWith('grid') ? 'gridcell' : role;
}

/**
 * Whether an element has a role. Near misses ask for "*", which is any control or heading.
 * @param {Search} search
 * @param {Element} el
 * @param {string} wanted
 */
export function hasRole(search, el, wanted) {
  const role = locatorRole(search, el);
  if (wanted !== '*') return role === wanted;
  return (
    widgetRoles.has(role) ||
    role === 'heading' ||
    el.matches(focusableRoles.has(role) ? '[tabindex]' : 'select,summary')
  );
}

/** The element whose aria-hidden keeps another from getByRole. @param {Element} el @returns {Element | null} */
export function ariaHiddenBy(el) {
  const root = el.getRootNode();
  return el.closest('[aria-hidden=true]') ?? (root instanceof ShadowRoot ? ariaHiddenBy(root.host) : null);
}

/**
 * Whether an element is kept from assistive technology, and so from getByRole.
 * @param {Search} search
 * @param {Element} el
 * @returns {boolean}
 */
export function isHiddenFromRoles(search, el) {
  if (!el.checkVisibility({ visibilityProperty: true })) {
    const select = el.closest('select');
    if (select && select !== el) return search.styleOf(el).display === 'none' || isHiddenFromRoles(search, select);
    if (!hasVisibleBox(el)) return true;
  }
  return ariaHiddenBy(el) !== null;
}

/**
 * An element's state as a selector spells it, or '' if it has none.
 * @param {Search} search
 * @param {Element} el
 * @param {string} name
 */
export function roleState(search, el, name) {
  const aria = (of = el) => search.attribute(of, `aria-${name}`)?.toLowerCase();
  const isSet = String(aria() === 'true');
  switch (name) {
    case 'checked':
      if (el instanceof HTMLInputElement && /^(checkbox|radio)$/.test(el.type)) {
        return el.indeterminate ? 'mixed' : String(el.checked);
      }
      return aria() === 'mixed' && rolesByState.checked.test(locatorRole(search, el)) ? 'mixed' : isSet;
    case 'pressed':
      return aria() === 'mixed' ? 'mixed' : isSet;
    case 'selected':
      if (el instanceof HTMLOptionElement) return String(el.selected);
      return rolesByState.selected.test(locatorRole(search, el)) ? isSet : 'false';
    case 'expanded':
      if (el instanceof HTMLDetailsElement) return String(el.open);
      return aria() === undefined ? '' : isSet;
    case 'disabled':
      if (el instanceof HTMLOptionElement) return String(el.closest('[disabled]:not(select)') !== null);
      return String(el.matches(':disabled') || closestAbove(el, (outer) => aria(outer) === 'true') !== null);
    default:
      return /^h([1-6])$/.exec(el.localName)?.[1] ?? aria() ?? '';
  }
}
