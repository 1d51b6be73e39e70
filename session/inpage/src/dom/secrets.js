// Which fields hold a secret. Their content leaves the page only to be masked elsewhere.

import { Takes } from '../generated.js';
import { idOf, nodeOf } from './dom.js';
import { factsOf } from './facts.js';
import { markupOf } from './markup.js';
import { isPostal, postalWords, secretWords, wordsAround } from './secretnames.js';

export const secretMask = '••••••';

/** A split code has at least this many boxes, each taking at most this many characters, or else at most this wide. */
const splitCode = { leastBoxes: 3, longestPart: 4, widestBox: 80 };
/** Its other boxes are looked for in this many ancestors, unless they hold more inputs than a code has. */
const boxAncestors = 4;
const mostBoxes = 20;
/** A longer name is a sentence that only mentions a secret. */
const longestSecretName = 40;

/** The fields that have been checked for being one box of a split code. @type {WeakSet<Element>} */
const checkedForBoxes = new WeakSet();

/** How many characters a field takes if it may be one box of a split code or number; else 0. @param {Element} el */
function boxSize(el) {
  if (!(el instanceof HTMLInputElement) || markupOf(el).takes !== Takes.text) return 0;
  if (el.maxLength > 0 && el.maxLength <= splitCode.longestPart) return el.maxLength;
  // A box that takes a pasted code has no limit, and is known by being about square.
  const width = el.checkVisibility({ contentVisibilityAuto: true }) ? el.offsetWidth : 0;
  return width > 0 && width <= Math.min(splitCode.widestBox, 2 * el.offsetHeight) ? 1 : 0;
}

/** The row of three or more like boxes that a field is in, or none. @param {Element} el @returns {Element[]} */
function boxesAround(el) {
  const size = boxSize(el);
  /** @type {Element[]} */
  let inputs = [];
  for (let outer = el.parentElement, up = 0; size && outer && up < boxAncestors; outer = outer.parentElement, up++) {
    const inside = outer.getElementsByTagName('input');
    if (inside[mostBoxes]) break;
    inputs = [...inside];
  }
  let from = inputs.indexOf(el);
  let to = from + 1;
  while (from > 0 && boxSize(inputs[from - 1]) === size) from--;
  while (to < inputs.length && boxSize(inputs[to]) === size) to++;
  return to - from >= splitCode.leastBoxes ? inputs.slice(from, to) : [];
}

/** Whether a field is one box of a secret: another of them is marked as one, or the words around ask for a code. @param {Element} el */
function isSecretBox(el) {
  const boxes = boxesAround(el);
  if (!boxes.length || isPostal(el)) return false;
  if (boxes.some((box) => factsOf(box).wasSecret)) return true;
  const words = `${boxes[0].ariaLabel} ${wordsAround(boxes[0])}`;
  return boxSize(el) === 1 && (secretWords.test(words) || /\bcode\b/i.test(words)) && !postalWords.test(words);
}

/**
 * Whether a field holds a password, a one-time code or a card's details, or once did.
 * @param {Element} el
 * @param {string} [name] its accessible name
 */
export function isSecret(el, name = '') {
  const facts = factsOf(el);
  if (markupOf(el, facts).takes !== Takes.text) return false;
  if (facts.tag !== 'input') return facts.wasSecret;
  facts.wasSecret ||= name.length < longestSecretName && secretWords.test(name) && !isPostal(el, name);
  if (!facts.wasSecret && !checkedForBoxes.has(el) && el.checkVisibility()) {
    checkedForBoxes.add(el);
    facts.wasSecret = isSecretBox(el);
  }
  return facts.wasSecret;
}

/**
 * The fields of page.Field for a field and, if it is one box of several, for those after it.
 * @param {number} id
 */
export function fieldContents(id) {
  const el = nodeOf(id);
  if (!(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement)) return [];
  const row = /** @type {(typeof el)[]} */ (boxesAround(el));
  return (row.length ? row.slice(row.indexOf(el)) : [el]).map((field) => ({
    node: idOf(field),
    param: field.name,
    content: field.value,
    limit: row.length ? boxSize(field) : Math.max(field.maxLength, 0),
  }));
}
