// The flat tree, which is the page as it is drawn: shadow roots in place of
// their hosts' children, slots filled. And the numbers that Go knows nodes by.

import { factsOf } from './facts.js';

const classesInTag = 2;
const longestTag = 60;

/** @type {Map<number, WeakRef<Element>>} */
const nodesById = new Map();
const forgetNode = /* @__PURE__ */ new FinalizationRegistry((/** @type {number} */ id) => nodesById.delete(id));
let lastNodeId = 0;
/** @type {Set<WeakRef<ShadowRoot>>} */
const knownRoots = new Set();

/** The number that Go knows an element by. @param {Element} el */
export function idOf(el) {
  const facts = factsOf(el);
  if (!facts.id) {
    facts.id = ++lastNodeId;
    nodesById.set(facts.id, new WeakRef(el));
    forgetNode.register(el, facts.id);
  }
  return facts.id;
}

/**
 * The element with a number, if it is still in this document.
 * @param {number} id
 * @returns {Element | null}
 */
export function nodeOf(id) {
  const el = nodesById.get(id)?.deref();
  return el?.isConnected && el.ownerDocument === document ? el : null;
}

/**
 * Remembers a shadow root, and returns whether it is a new one.
 * @param {ShadowRoot} root
 */
export function keepRoot(root) {
  const facts = factsOf(root.host);
  if (facts.shadow) return false;
  facts.shadow = root;
  knownRoots.add(new WeakRef(root));
  return true;
}

/**
 * An element's shadow root, open or closed.
 * @param {Element} el
 * @returns {ShadowRoot | null}
 */
export function shadowOf(el) {
  return el.shadowRoot ?? factsOf(el).shadow;
}

/**
 * The document and the shadow roots that are known to be in it.
 * @returns {(Document | ShadowRoot)[]}
 */
export function allRoots() {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const ref of knownRoots) {
    const root = ref.deref();
    if (!root) knownRoots.delete(ref);
    else if (root.isConnected) roots.push(root);
  }
  return roots;
}

/**
 * Every element in any root that matches a CSS selector.
 * @param {string} selector
 */
export function selectEverywhere(selector) {
  return allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
export function flatParent(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const root = shadowOf(parent);
  if (!root) return parent;
  if (root.mode === 'open') return /** @type {Element} */ (node).assignedSlot ?? parent;
  // assignedSlot is null for a slot in a closed root.
  return [...root.querySelectorAll('slot')].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/**
 * @param {Element} el
 * @returns {Node[]}
 */
export function flatChildren(el) {
  if (el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length) return assigned;
  }
  const children = [];
  for (let child = (shadowOf(el) ?? el).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/**
 * The nearest of an element and its flat ancestors that passes a test.
 * @param {Element | null} from
 * @param {(el: Element) => unknown} test
 */
export function flatClosest(from, test) {
  let el = from;
  while (el && !test(el)) el = flatParent(el);
  return el;
}

/**
 * Whether inner is outer or is drawn inside it.
 * @param {Element} outer
 * @param {Element | null} inner
 */
export function flatContains(outer, inner) {
  return flatClosest(inner, (el) => el === outer) !== null;
}

/** @param {Element} a @param {Element} b in the same tree */
export function comesBefore(a, b) {
  return (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}

/**
 * The innermost element that a press at a point would reach.
 * @param {number} x
 * @param {number} y
 * @param {Element | null} [outer] where the press is known to have got to
 */
export function deepHit(x, y, outer = document.elementFromPoint(x, y)) {
  let hit = outer;
  while (hit) {
    const inner = shadowOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit || !flatContains(hit, inner)) break;
    hit = inner;
  }
  return hit;
}

/** The innermost focused element. */
export function deepFocus() {
  let el = document.activeElement;
  for (let inner = el; inner; inner = shadowOf(inner)?.activeElement ?? null) el = inner;
  return el;
}

/** A short description in CSS's style: div#promo, or else button.primary. @param {Element} el */
export function tagOf(el) {
  const id = el.getAttribute('id');
  const classes = (el.getAttribute('class') ?? '').trim().split(/\s+/, classesInTag).filter(Boolean);
  const tag = el.localName + (id ? `#${id}` : classes.map((name) => `.${name}`).join(''));
  return tag.replace(/\s/g, '').slice(0, longestTag);
}

/** The numbers of this document's frame elements. */
export function frameElements() {
  return selectEverywhere('iframe,frame,object,embed').filter(isFrame).map(idOf);
}

/** Whether an element holds a document. @param {Element} el */
export function isFrame(el) {
  if (el instanceof HTMLObjectElement) return el.contentWindow !== null;
  if (el instanceof HTMLEmbedElement) return /html|svg/.test(el.type || el.src);
  return el.localName === 'iframe' || el.localName === 'frame';
}

/** An element's number if Go has been told of it, or 0. @param {Element} el */
export function knownId(el) {
  return factsOf(el).id;
}

/** The one element that dowser adds to a page, in a headed window. Nothing may list it or react to it. */
export const overlayTag = 'dowser-overlay';

/** @param {Node} node */
export function isOverlay(node) {
  return node instanceof Element && node.localName === overlayTag;
}
