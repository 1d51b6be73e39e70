// Describes single elements, outside a scan.

import { isClippedAway } from '../dom/clip.js';
import { drawnText, hasOwnText, opaqueTags } from '../dom/content.js';
import { deepFocus, nodeOf, tagOf } from '../dom/dom.js';
import { factsOf } from '../dom/facts.js';
import { isControl, isDisabled, isListed, markupOf } from '../dom/markup.js';
import { isSecret } from '../dom/secrets.js';
import { tidy } from '../dom/strings.js';
import { isShown, proxyLabelsOf } from '../dom/visible.js';
import { pageVersion } from '../dom/watch.js';
import { Kind, State, Takes } from '../generated.js';
import { guessName } from './guess.js';
import { containerRow, controlRow, textRow } from './rows.js';
import { fieldValue } from './values.js';

const longestDetail = 20_000;

/**
 * The row of any element as it is now, outside a scan.
 * @param {Element} el
 * @param {number} [kind] the kind that it was listed as
 */
export function rowOf(el, kind = kindOf(el)) {
  const row = (kind === Kind.control ? controlRow : kind === Kind.text ? textRow : containerRow)(factsOf(el));
  if (kind === Kind.control) guessName(row);
  if (isDisabled(el)) row.states |= State.disabled;
  if ((!isShown(el) && !proxyLabelsOf(el).length) || isClippedAway(el)) row.states |= State.hidden;
  if (el === deepFocus()) row.states |= State.focused;
  return row;
}

/** @param {Element} el */
function kindOf(el) {
  if (isControl(el)) return Kind.control;
  return hasOwnText(el) && !opaqueTags.has(el.localName) ? Kind.text : Kind.container;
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

/** @param {Element} el */
function rangeOf(el) {
  const native = el instanceof HTMLInputElement;
  const [min, max] = native ? [el.min, el.max] : [el.getAttribute('aria-valuemin'), el.getAttribute('aria-valuemax')];
  return `${min || 0} to ${max || 100}`;
}

/**
 * The fields of page.Detail, or null for a node that has left the page.
 * @param {number} id
 * @param {number} kind
 */
export function detailOf(id, kind) {
  const el = nodeOf(id);
  if (!el) return null;
  pageVersion();
  const row = rowOf(el, kind);
  const box = el.getBoundingClientRect();
  const secret = isSecret(el, row.name);
  const whyUnlisted = markupOf(el).control || (kind === Kind.text ? 'has text' : 'holds other elements');
  return {
    row: row.encode(),
    tag: tagOf(el),
    why: isListed(el) ? factsOf(el).why : whyUnlisted,
    box: { x: box.x, y: box.y, w: box.width, h: box.height },
    href: el instanceof HTMLAnchorElement || el instanceof HTMLAreaElement ? el.href : '',
    text: secret ? '' : tidy(drawnText(el), longestDetail),
    value: secret || !row.takes ? '' : fieldValue(el),
    options: el instanceof HTMLSelectElement ? [...el.options].map((option) => tidy(option.label)) : [],
    range: row.takes === Takes.range ? rangeOf(el) : '',
  };
}
