// What is known of each element. Reading an attribute or making a style object
// crosses into the browser's C++, which is most of a scan's cost, so whatever
// follows from an element's attributes or children alone is kept until they
// change (see watch.js). Styles can change without a sign, and are never kept
// from one scan to the next.

export class Facts {
  /** @param {Element} el */
  constructor(el) {
    /** Its number, once Go has been told of it. */
    this.id = 0;
    this.el = el;
    this.tag = el.localName;
    /** @type {ShadowRoot | null} */
    this.shadow = null;
    /** A live object. @type {CSSStyleDeclaration | null} */
    this.style = null;
    /** @type {import('./markup.js').Markup | null} */
    this.markup = null;
    /** @type {import('./content.js').Content | null} */
    this.content = null;
    /** Its parent's content, as last read. @type {import('./content.js').Content | null} */
    this.parentContent = null;
    /** Its display, and the scan in which that was read. */
    this.display = '';
    this.displayIn = 0;
    /** The nearest element that clips it, and the scan in which that was found. @type {import('./clip.js').Clipper | null} */
    this.clipper = null;
    this.clipperIn = 0;
    /** What guess.js last made of it, and from what. @type {{sources: object[], phrase: string} | null} */
    this.guess = null;
    /** The name that its content last gave it, before and after tidy(). */
    this.rawName = '';
    this.name = '';
    /** When its attributes last changed, and when they began to after a rest. */
    this.changedAt = Number.NEGATIVE_INFINITY;
    this.changingSince = 0;
    this.handlers = 0;
    /** The role and ARIA attributes that a custom element gives itself. @type {Record<string, string> | null} */
    this.internals = null;
    /** As of the last scan: the box around it, and the part inside it, that take its presses (see list/merge.js). */
    this.wrapper = /** @type {Element | null} */ (null);
    this.pressPart = /** @type {Element | null} */ (null);
    /** It has been a password field, so "show password" does not reveal it. */
    this.wasSecret = false;
    /** The version of the style sheets under which it had no ::before or ::after text. */
    this.plainUnder = -1;
    /** The name under which it was last checked for being a secret field. @type {string | null} */
    this.checkedAs = null;
    /** The last scan that listed it as a control, negated if it was merged into another row; and why it was listed. */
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

/** @param {Node} node @returns {Facts | undefined} */
export function knownFacts(node) {
  return /** @type {any} */ (node)[factsKey];
}

/**
 * @param {Element} el
 * @param {Facts} [facts]
 */
export function styleOf(el, facts = factsOf(el)) {
  facts.style ??= getComputedStyle(el);
  return facts.style;
}

/** The number of the last scan, and of the one that is running, or 0. */
export const scans = { count: 0, running: 0 };

/** @param {Facts} facts */
export function displayOf(facts) {
  if (facts.displayIn !== scans.running || !scans.running) {
    facts.display = styleOf(facts.el, facts).display;
    facts.displayIn = scans.running;
  }
  return facts.display;
}

/** Raised when the page may have changed without a mutation record, which puts all kept content out of date. */
export const contentVersion = { now: 0 };

/** Whether an element is laid out among its siblings, and not positioned over them. @param {Element} el */
export function isInFlow(el) {
  return !/absolute|fixed/.test(styleOf(el).position);
}

/** @param {string} display */
export function isInline(display) {
  return display === 'inline' || display === 'contents';
}
