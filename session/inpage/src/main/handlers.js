// Tells the isolated world what it cannot see: which elements have handlers,
// the shadow roots that scripts attach, and what custom elements say of themselves.

import { Handles } from '../dom/handles.js';
import { apply, getOwnPropertyDescriptor, onMessage, sendNode, sendText, wrap } from './bridge.js';

/** The bit in Handles of each type of event. It has no prototype, for a page may add to Object's. @type {Record<string, number>} */
const handlerBits = Object.create(null);
for (const [bit, types] of /** @type {[number, string][]} */ ([
  [Handles.click, 'click dblclick doubleclick contextmenu'],
  [Handles.press, 'mousedown pointerdown mouseup pointerup'],
  [Handles.hover, 'mouseenter mouseover pointerenter pointerover'],
  [Handles.move, 'mousemove pointermove'],
  [Handles.wheel, 'wheel mousewheel'],
  [Handles.dragOver, 'dragover'],
  [Handles.drop, 'drop'],
  // Chromium makes webkitTransitionEnd of the ontransitionend attribute.
  [Handles.animationEnd, 'transitionend webkitTransitionEnd animationend'],
])) {
  for (const type of types.split(' ')) handlerBits[type] = bit;
}

/** An element that listens to this many kinds of event is a framework's root, which only delegates. */
const rootListenerKinds = 24;

/** Native controls are listed whatever their handlers, so asking about them would be wasted. */
const worthAsking = ':not(a[href],input,select,textarea,option,br,script,style)';

// The command line API is in scope only while this script first runs. Asking it
// in the page costs under a microsecond an element, where DOMDebugger would
// need a round trip for each element that has a listener.
/** @type {typeof getEventListeners} */
export const listenersOf = typeof getEventListeners === 'function' ? getEventListeners : () => ({});
const ownKeys = Reflect.ownKeys;
const inDocument = Document.prototype.querySelectorAll;
const inShadow = DocumentFragment.prototype.querySelectorAll;
/** @type {WeakMap<Element, number>} */
const reported = new WeakMap();
const NativeMap = Map;
/** The custom elements that have internals, and what was last reported of those. @type {WeakMap<Element, {internals: ElementInternals, sent: string}>} */
const customs = new WeakMap();
const internalAttributes = ['Label', 'Checked', 'Selected', 'Pressed', 'Expanded', 'Disabled'];

const holdsProps = -1;
/** @type {Record<string | symbol, number>} */
const keyMeanings = Object.create(null);

/** The handler that an element's property would be, or holdsProps, or 0. @param {string | symbol} key */
function meaningOf(key) {
  const name = typeof key === 'string' ? key : (key.description ?? '');
  if (typeof key === 'string' && name[0] !== '_' && name[0] !== '$') return 0;
  return handlerBits[name.slice(2)] ?? (/props|^\$?ev/i.test(name) ? holdsProps : 0);
}

/** @param {number} bit that of the handler's event @param {Function} handler */
function bitsOf(bit, handler) {
  return bit === Handles.click && handler.length === 0 ? bit | Handles.forItself : bit;
}

/**
 * Frameworks that delegate events keep the handler on the element: as a property named
 * for the event (Solid's $$click), or in an object of props (React's onClick).
 * @param {any} el
 */
function frameworkHandlers(el) {
  let bits = 0;
  for (const key of ownKeys(el)) {
    keyMeanings[key] ??= meaningOf(key);
    const meaning = keyMeanings[key];
    const value = meaning && el[key];
    if (!value) continue;
    if (meaning !== holdsProps) bits |= bitsOf(meaning, value);
    else if (typeof value === 'object') {
      for (const prop in value) {
        if (typeof value[prop] !== 'function') continue;
        bits |= bitsOf(handlerBits[prop.replace(/^on/, '').toLowerCase()], value[prop]);
      }
    }
  }
  return bits;
}

/**
 * jQuery keeps, on the element that listens, a table of events with the selectors that they are delegated to.
 * @param {any} holder
 * @param {Map<Element, number>} delegated takes the handlers of the elements that match
 */
function readDelegates(holder, delegated) {
  for (const key of ownKeys(holder)) {
    const events = getOwnPropertyDescriptor(holder, key)?.value?.events;
    for (const type in events) {
      for (let i = 0; handlerBits[type] && i < events[type]?.length; i++) {
        for (const el of matchesIn(holder, events[type][i]?.selector)) {
          delegated.set(el, (delegated.get(el) ?? 0) | handlerBits[type]);
        }
      }
    }
  }
}

/** @param {ParentNode} holder @param {string | undefined} selector */
function matchesIn(holder, selector) {
  if (!selector || selector === '*') return [];
  try {
    return holder.querySelectorAll(selector.startsWith('>') ? `:scope ${selector}` : selector);
  } catch {
    return []; // the selector is in jQuery's own dialect
  }
}

/** @param {Element | Document} el @param {Map<Element, number>} delegated */
function handlersOf(el, delegated) {
  let bits = 0;
  let kinds = 0;
  const listeners = listenersOf(el);
  for (const type in listeners) {
    for (const { listener } of listeners[type]) bits |= bitsOf(handlerBits[type], /** @type {Function} */ (listener));
    kinds++;
  }
  if (bits) readDelegates(el, delegated);
  return kinds >= rootListenerKinds ? 0 : bits | frameworkHandlers(el);
}

/** @param {Element} el @param {{internals: any, sent: string}} custom */
function reportInternals(el, custom) {
  let text = `role\t${custom.internals.role ?? ''}`;
  for (const name of internalAttributes) {
    const value = custom.internals[`aria${name}`];
    if (value) text += `\naria-${name.toLowerCase()}\t${value.replace(/\s/g, ' ')}`;
  }
  if (text === custom.sent) return;
  custom.sent = text;
  sendText('internals', text);
  sendNode('internals of', el);
}

/** @param {Node} root */
function reportChangedHandlers(root) {
  const elements = apply(root === document ? inDocument : inShadow, root, [worthAsking]);
  /** @type {Map<Element, number>} */
  const delegated = new NativeMap();
  for (let i = root === document ? -1 : 0, count = elements.length; i < count; i++) {
    const el = i < 0 ? root : elements[i];
    let bits = 0;
    try {
      bits = handlersOf(el, delegated) | (delegated.size && (delegated.get(el) ?? 0));
      const custom = customs.get(el);
      if (custom) reportInternals(el, custom);
    } catch {
      // A getter of the page's threw; that element just has no handlers that we know of.
    }
    if (i < 0 || bits === (reported.get(el) ?? 0)) continue;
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
  wrap(HTMLElement.prototype, 'attachInternals', (native, self, args) => {
    const internals = apply(native, self, args);
    customs.set(self, { internals, sent: '' });
    return internals;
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
