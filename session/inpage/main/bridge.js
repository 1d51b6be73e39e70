// The main world's end of the line to the isolated world, and the one way in
// which this world's scripts wrap a built-in.
//
// The worlds share DOM objects but no JavaScript, so they talk by synchronous
// events. `performance` carries them: document.open() does not clear its
// listeners, and as it is no node, a related target inside a closed shadow root
// arrives as it is. Built-ins are taken now, before the page can replace them.

export const { apply, getOwnPropertyDescriptor, defineProperty } = Reflect;
export const { addEventListener: addListener, dispatchEvent: dispatch } = EventTarget.prototype;
const carrier = performance;
const NativeProxy = Proxy;
const NodeMessage = FocusEvent;
const TextMessage = CustomEvent;
const printFunction = Function.prototype.toString;

/** @param {Function} code @returns {string} */
export function sourceOf(code) {
  return apply(printFunction, code, []);
}

/**
 * @param {string} name
 * @param {(event: any) => void} handler
 */
export function onMessage(name, handler) {
  apply(addListener, carrier, [`${channel}>${name}`, handler]);
}

/**
 * @param {string} name
 * @param {string} [detail]
 */
export function sendText(name, detail = '') {
  apply(dispatch, carrier, [new TextMessage(`${channel}<${name}`, { detail })]);
}

/**
 * @param {string} name
 * @param {Node} node
 * @param {number} [detail]
 */
export function sendNode(name, node, detail = 0) {
  apply(dispatch, carrier, [new NodeMessage(`${channel}<${name}`, { relatedTarget: node, detail })]);
}

/**
 * Wraps a method, or a property's setter or else its getter, if this browser has it. A proxy keeps its name,
 * its length and its "native code" text.
 * @param {object | undefined} owner
 * @param {string} name
 * @param {(native: Function, self: any, args: any[]) => unknown} around
 */
export function wrap(owner, name, around) {
  const property = owner && getOwnPropertyDescriptor(owner, name);
  if (!owner || !property) return;
  const slot = property.set ? 'set' : property.get ? 'get' : 'value';
  property[slot] = new NativeProxy(property[slot], { apply: around });
  defineProperty(owner, name, property);
}
