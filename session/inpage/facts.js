// What is known of each element. Reading an attribute or making a style object
// crosses into the browser's C++, which is most of a scan's cost, so whatever
// follows from an element's attributes alone is kept until one of them changes.

import { readMarkup } from './roles.js';

/** The bits of an element's handlers, as main/handlers.js reports them. */
export const Handles = { click: 1, press: 2, hover: 4, drag: 8, drop: 16, animationEnd: 32, move: 64 };

/** The bits of page.States. */
export const State = {
  checked: 1 << 0,
  mixed: 1 << 1,
  selected: 1 << 2,
  pressed: 1 << 3,
  expanded: 1 << 4,
  collapsed: 1 << 5,
  disabled: 1 << 6,
  readOnly: 1 << 7,
  required: 1 << 8,
  invalid: 1 << 9,
  focused: 1 << 10,
  secret: 1 << 11,
  draggable: 1 << 12,
  hoverMenu: 1 << 13,
  covered: 1 << 14,
  offscreen: 1 << 15,
  hidden: 1 << 16,
};

/** page.Takes. */
export const Takes = { nothing: 0, text: 1, option: 2, file: 3, range: 4 };

export class Facts {
  /** @param {Element} el */
  constructor(el) {
    /** Its number, once Go has been told of it. */
    this.id = 0;
    this.tag = el.localName;
    /** @type {ShadowRoot | null} */
    this.shadow = null;
    /** A live object. @type {CSSStyleDeclaration | null} */
    this.style = null;
    /** @type {import('./roles.js').Markup | null} */
    this.markup = null;
    this.handlers = 0;
    /** The role and ARIA attributes that a custom element gives itself. @type {Record<string, string> | null} */
    this.internals = null;
    /** As of the last scan: the box around it and the part inside it that stand for it (see doubles.js). */
    this.shell = /** @type {Element | null} */ (null);
    this.core = /** @type {Element | null} */ (null);
    /** It has been a password field, so "show password" does not reveal it. */
    this.wasSecret = false;
    /** The version of the style sheets under which it had no ::before or ::after text. */
    this.plainUnder = -1;
    /** The name under which it was last checked for being a secret field. @type {string | null} */
    this.checkedAs = null;
    /** The last scan that listed it as a control, negated if it was dropped as a double; and why it was listed. */
    this.listedIn = 0;
    this.why = '';
  }
}

// A property on the wrapper is faster than a WeakMap, and each world has its own wrappers.
const factsKey = Symbol('facts');

/**
 * @param {Element} el
 * @returns {Facts}
 */
export function factsOf(el) {
  const holder = /** @type {any} */ (el);
  holder[factsKey] ??= new Facts(el);
  return holder[factsKey];
}

/**
 * @param {Element} el
 * @param {Facts} [facts]
 */
export function styleOf(el, facts = factsOf(el)) {
  facts.style ??= getComputedStyle(el);
  return facts.style;
}

/**
 * @param {Element} el
 * @param {Facts} [facts]
 */
export function markupOf(el, facts = factsOf(el)) {
  facts.markup ??= readMarkup(el, facts.tag);
  return facts.markup;
}
