// Tells the isolated world what it cannot see: which elements have handlers,
// and the shadow roots that scripts attach.

import { apply, onMessage, sendNode, sendText, wrap } from './bridge.js';

/** The bits of an element's handlers, as Handles in ../facts.js has them. @type {Record<string, number>} */
const handlerBits = Object.assign(Object.create(null), {
  click: 1,
  dblclick: 1,
  doubleclick: 1,
  contextmenu: 1,
  mousedown: 2,
  pointerdown: 2,
  mouseup: 2,
  pointerup: 2,
  mouseenter: 4,
  mouseover: 4,
  pointerenter: 4,
  pointerover: 4,
  dragstart: 8,
  drop: 16,
  transitionend: 32,
  animationend: 32,
});

/** An element that listens to this many kinds of event is a framework's root, which only delegates. */
const rootListenerKinds = 24;

/** Native controls are listed whatever their handlers, so asking about them would be wasted. */
const worthAsking = ':not(a[href],input,select,textarea,option,br,script,style)';

// The command line API is in scope only while this script first runs. Asking it
// in the page costs under a microsecond an element, where DOMDebugger would
// need a round trip for each element that has a listener.
const listenersOf = typeof getEventListeners === 'function' ? getEventListeners : () => ({});
const ownKeys = Reflect.ownKeys;
const inDocument = Document.prototype.querySelectorAll;
const inShadow = DocumentFragment.prototype.querySelectorAll;
/** @type {WeakMap<Element, number>} */
const reported = new WeakMap();

/**
 * Frameworks that delegate events keep the handler on the element: as a
 * property named for the event ($$click), or in an object of props (onClick).
 * @param {any} el
 */
function frameworkHandlers(el) {
  let bits = 0;
  for (const key of ownKeys(el)) {
    const name = typeof key === 'string' ? key : (key.description ?? '');
    if (typeof key === 'string' && name[0] !== '_' && name[0] !== '$') continue;
    const value = el[key];
    if (!value) continue;
    bits |= handlerBits[name.slice(2)];
    if (typeof value !== 'object' || !/props|^\$?ev/i.test(name)) continue;
    for (const prop in value) {
      const type = prop[0] === 'o' && prop[1] === 'n' ? prop.slice(2).toLowerCase() : prop;
      if (handlerBits[type] && typeof value[prop] === 'function') bits |= handlerBits[type];
    }
  }
  return bits;
}

/** @param {Element} el */
function handlersOf(el) {
  let bits = 0;
  let kinds = 0;
  for (const type in listenersOf(el)) {
    bits |= handlerBits[type];
    kinds++;
  }
  return kinds >= rootListenerKinds ? 0 : bits | frameworkHandlers(el);
}

/** @param {Node} root */
function reportChangedHandlers(root) {
  const elements = apply(root === document ? inDocument : inShadow, root, [worthAsking]);
  for (let i = 0, count = elements.length; i < count; i++) {
    const el = elements[i];
    let bits = 0;
    try {
      bits = handlersOf(el);
    } catch {
      // A getter of the page's threw; that element just has no handlers that we know of.
    }
    if (bits === (reported.get(el) ?? 0)) continue;
    reported.set(el, bits);
    sendNode('handlers', el, bits);
  }
}

export function reportHandlers() {
  onMessage('handlers', (event) => reportChangedHandlers(event.relatedTarget));
  wrap(Element.prototype, 'attachShadow', (native, self, args) => {
    const root = apply(native, self, args);
    sendNode('shadow', root);
    return root;
  });
  // These can make closed shadow roots without attachShadow.
  for (const owner of [Element.prototype, ShadowRoot.prototype, Document]) {
    for (const name of ['setHTMLUnsafe', 'parseHTMLUnsafe']) {
      wrap(owner, name, (native, self, args) => {
        sendText('parsed');
        return apply(native, self, args);
      });
    }
  }
}
