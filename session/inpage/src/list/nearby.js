// The texts in and beside an element, from which a context is chosen.

import { contentOf, opaqueTags } from '../dom/content.js';
import { displayOf, factsOf, scans } from '../dom/facts.js';
import { markupOf } from '../dom/markup.js';
import { isSecret } from '../dom/secrets.js';
import { hasText, readable } from '../dom/strings.js';
import { Takes } from '../generated.js';
import { fieldValue } from './values.js';

const longestContext = 60;
/** A context is chosen from this many texts, which are looked for in this many nodes. */
export const contextChoices = 7;
const nodesPerContext = 150;
/** A text beside a control is no taller than this, and no more siblings away. */
const tallestLabel = 150;
const mostSiblings = 8;

/** What else counts as text near a control, and what does not. */
export const Near = { values: 1, noControls: 2, noLabels: 4 };

/** Whether an element's text is another control's name. @param {Facts} facts @param {number} near a set of Near */
function isTaken(facts, near) {
  if (near & Near.noControls && facts.listedIn === scans.count) return true;
  return (near & Near.noLabels) !== 0 && facts.el instanceof HTMLLabelElement && facts.el.control !== null;
}

/**
 * The first pieces of text that show in an element, headings first.
 * @param {Facts} outer
 * @param {number} near a set of Near
 * @param {number} [count]
 */
export function textsIn(outer, near, count = contextChoices) {
  /** @type {string[]} */
  const texts = [];
  /** @type {string[]} */
  const headings = [];
  let budget = nodesPerContext;
  /** @param {Facts} facts @param {string[]} into */
  const visit = (facts, into) => {
    const { el } = facts;
    if (facts !== outer && displayOf(facts) === 'none') return;
    const markup = markupOf(el, facts);
    if (near & Near.values && markup.type && markup.takes === Takes.text && !isSecret(el)) into.push(fieldValue(el));
    else if (into !== headings && isTaken(facts, near)) return;
    else if (markup.role === 'img') into.push(el.getAttribute('alt') ?? '');
    if (opaqueTags.has(facts.tag)) return;
    const content = contentOf(facts);
    for (const item of content.items) {
      if (--budget < 0 || headings.length + texts.length > count * 2) break;
      if (typeof item !== 'string') visit(item, markupOf(item.el, item).role === 'heading' ? headings : into);
      else if (content.hasText && hasText(item)) into.push(item);
    }
  };
  visit(outer, texts);
  const worded = [...headings, ...texts].filter((text) => /[\p{L}\p{N}]/u.test(text));
  return [...new Set(worded.slice(0, count).map((text) => readable(text, longestContext)))];
}

/**
 * The nearest text on one side of an element, for controls that sit side by side with their labels.
 * @param {Element} el
 * @param {number} near
 * @param {'previousSibling' | 'nextSibling'} [side]
 */
export function textBeside(el, near, side = 'previousSibling') {
  let node = el[side];
  for (let passed = 0; node && passed < mostSiblings; passed++, node = node[side]) {
    if (node instanceof Text && /[\p{L}\p{N}]/u.test(node.data)) return [readable(node.data, longestContext)];
    // A whole panel beside a nameless control is no label of it.
    if (near & Near.noLabels && node instanceof Element && node.clientHeight > tallestLabel) break;
    const texts =
      node instanceof Element && node.checkVisibility() ? textsIn(factsOf(node), near | Near.noControls) : [];
    if (texts.length) return texts;
  }
  return [];
}
