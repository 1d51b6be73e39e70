// An element's children and text in the flat tree, kept until they change.

import { flatChildren, flatParent } from './dom.js';
import { contentVersion, displayOf, factsOf, isInline, styleOf } from './facts.js';
import { hasText, readable, wordSet } from './strings.js';
import { adoptRoot, watchDocument } from './watch.js';

/** Elements whose children are not drawn as text. */
export const opaqueTags =
  /* @__PURE__ */ wordSet(`script style noscript template head title desc metadata defs select textarea iframe
  frame video audio object canvas datalist`);

/** An element's children in the flat tree. */
export class Content {
  /** @param {Facts} facts */
  constructor(facts) {
    this.owner = facts;
    this.version = contentVersion.now;
    /** Elements, and the text between them. @type {(Facts | string)[]} */
    this.items = [];
    /** @type {Facts[]} */
    this.elements = [];
    /** Whether its own text is more than white space. */
    this.hasText = false;
    const open = facts.shadow ? null : facts.el.shadowRoot;
    if (open) adoptRoot(open);
    let run = '';
    for (const child of flatChildren(facts.el)) {
      const type = child.nodeType;
      if (type === Node.TEXT_NODE) run += /** @type {Text} */ (child).data;
      if (type !== Node.ELEMENT_NODE) continue;
      this.addText(run);
      run = '';
      const inner = factsOf(/** @type {Element} */ (child));
      if (facts.content && facts.content.version !== this.version) inner.markup = null;
      inner.parentContent = facts.tag === 'slot' ? null : this;
      this.items.push(inner);
      this.elements.push(inner);
    }
    this.addText(run);
    /** Its text as a row shows it, if it holds no elements. */
    this.words = this.elements.length ? '' : readable(run);
  }

  /** @param {string} text */
  addText(text) {
    if (text) this.items.push(text);
    this.hasText ||= hasText(text);
  }
}

/** flatParent, without asking the browser if the parent's content is known. @param {Facts} facts */
export function parentOf(facts) {
  const kept = facts.parentContent;
  if (kept && kept.owner.content === kept && kept.version === contentVersion.now) return kept.owner;
  const parent = flatParent(facts.el);
  return parent && factsOf(parent);
}

/** @param {Facts} facts */
export function contentOf(facts) {
  // What a slot shows can change without a record of it.
  if (facts.content?.version === contentVersion.now && facts.tag !== 'slot') return facts.content;
  watchDocument();
  facts.content = new Content(facts);
  return facts.content;
}

/** @param {Element} el */
export function hasOwnText(el) {
  return contentOf(factsOf(el)).hasText;
}

/** An element's text with its line breaks, and without what is hidden. @param {Element} el */
export function drawnText(el) {
  // biome-ignore lint/performance/useDomNodeTextContent: textContent has neither
  return el instanceof HTMLElement ? el.innerText : el.textContent;
}

/**
 * An element's own text with that of the inline elements in it, as one string.
 * @param {Facts} facts
 * @returns {string}
 */
export function inlineText(facts) {
  let text = '';
  for (const item of contentOf(facts).items) {
    if (typeof item === 'string') text += item;
    else if (displayOf(item) !== 'none' && !opaqueTags.has(item.tag)) {
      const inline = item.tag !== 'br' && isInline(displayOf(item)) && styleOf(item.el, item).visibility === 'visible';
      text += inline ? inlineText(item) : ' ';
    }
  }
  return text;
}
