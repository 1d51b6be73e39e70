// What ARIA and HTML say of roles and names, as far as the list (markup.js, names.js) and
// selectors (query/role.js, query/name.js) agree. Exported tests carry it, so it keeps no state.

import { wordSet } from './strings.js';

export const widgetRoles = wordSet(`button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio
  searchbox slider spinbutton switch tab textbox treeitem doc-backlink doc-biblioref doc-glossref doc-noteref`);

/** Roles that are controls only when they can take the focus. */
export const focusableRoles = wordSet('gridcell columnheader rowheader row separator scrollbar');

const otherRoles = wordSet(`alert alertdialog application article banner blockquote caption cell code complementary
  contentinfo definition deletion dialog directory document emphasis feed figure form generic grid group heading
  image img insertion list listbox listitem log main mark marquee math menu menubar meter navigation none note
  paragraph presentation progressbar radiogroup region rowgroup search status strong subscript superscript table
  tablist tabpanel term time timer toolbar tooltip tree treegrid`);

export const namedByContent = wordSet(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab tooltip treeitem doc-backlink doc-biblioref doc-glossref doc-noteref`);

/** @type {Record<string, string>} */
export const defaultButtonNames = { submit: 'Submit', reset: 'Reset', image: 'Submit', file: 'Choose File' };

/** @param {string} pairs as in "a:1 b:2" */
function wordMap(pairs) {
  return new Map(pairs.split(/\s+/).map((pair) => /** @type {[string, string]} */ (pair.split(':'))));
}

const roleByTag = wordMap(`article:article aside:complementary blockquote:blockquote button:button caption:caption
  code:code datalist:listbox dd:definition del:deletion details:group dfn:term dialog:dialog dt:term em:emphasis
  fieldset:group figure:figure h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading hr:separator
  ins:insertion li:listitem main:main mark:mark math:math menu:list meter:meter nav:navigation ol:list optgroup:group
  option:option output:status p:paragraph progress:progressbar search:search strong:strong sub:subscript summary:button
  sup:superscript svg:img table:table tbody:rowgroup td:cell textarea:textbox tfoot:rowgroup thead:rowgroup time:time
  tr:row ul:list`);

const roleByInputType = wordMap(`button:button submit:button reset:button image:button file:button checkbox:checkbox
  radio:radio range:slider number:spinbutton search:searchbox hidden:`);

/** The first word of a role attribute that is a role, or ''. @param {string} attribute */
export function explicitRole(attribute) {
  const words = attribute.toLowerCase().split(/\s+/);
  return words.find((word) => widgetRoles.has(word) || focusableRoles.has(word) || otherRoles.has(word)) ?? '';
}

/** @param {Element} el */
function hasName(el) {
  return el.hasAttribute('aria-label') || el.hasAttribute('aria-labelledby') || el.hasAttribute('title');
}

/**
 * The role that Chromium gives an element for its tag, or ''.
 * @param {Element} el
 * @param {string} tag
 */
export function implicitRole(el, tag) {
  switch (tag) {
    case 'a':
    case 'area':
      return el.hasAttribute('href') || el.hasAttribute('xlink:href') ? 'link' : '';
    case 'input':
      if (!(el instanceof HTMLInputElement)) return '';
      return el.list && el.type !== 'range' ? 'combobox' : (roleByInputType.get(el.type) ?? 'textbox');
    case 'select':
      return el.hasAttribute('multiple') || Number(el.getAttribute('size')) > 1 ? 'listbox' : 'combobox';
    case 'header':
    case 'footer':
      if (el.parentElement?.closest('article,aside,main,nav,section,dialog,[role=dialog]')) return '';
      return tag === 'header' ? 'banner' : 'contentinfo';
    case 'section':
      return hasName(el) ? 'region' : '';
    case 'form':
      return hasName(el) ? 'form' : '';
    case 'img':
      return el.getAttribute('alt') === '' && !hasName(el) ? 'presentation' : 'img';
    case 'th':
      return el.getAttribute('scope') === 'row' ? 'rowheader' : 'columnheader';
    default:
      return roleByTag.get(tag) ?? '';
  }
}

/**
 * The text that CSS puts before or after an element's content.
 * @param {Element} el
 * @param {'::before' | '::after'} pseudo
 * @param {boolean} padsAlt whether to set alternative text off with spaces, as Chromium does and Playwright does not
 */
export function generatedText(el, pseudo, padsAlt) {
  const style = getComputedStyle(el, pseudo);
  const content = style.content;
  if (!content.includes('"') || style.display === 'none') return '';
  // What follows a slash is the alternative text.
  /** @type {string[]} */
  const parts = content.match(/url\("[^"]*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  const text = parts
    .slice(parts.indexOf('/') + 1)
    .filter((part) => part[0] === '"')
    .map((part) => part.slice(1, -1).replace(/\\[0-9a-f]+ ?/g, ' '))
    .map((part) => part.replace(/\\(.)/g, '$1'))
    .join('');
  return text && (style.display !== 'inline' || (padsAlt && parts.includes('/'))) ? ` ${text} ` : text;
}
