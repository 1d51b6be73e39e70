// The main world's end of the link to the isolated world, and the one way in
// which this world's scripts wrap a built-in.
//
// The worlds share DOM objects but no JavaScript, so they talk by synchronous
// events. `performance` carries them: document.open() does not clear its
// listeners, and as it is no node, a related target inside a closed shadow root
// arrives as it is. Built-ins are taken now, before the page can replace them.

import { ownScript } from '../generated.js';

export const { apply, getOwnPropertyDescriptor, defineProperty } = Reflect;
const { getOwnPropertyDescriptors, defineProperties, getPrototypeOf } = Object;
export const { addEventListener: addListener, dispatchEvent: dispatch } = EventTarget.prototype;
const carrier = performance;
const NativeProxy = Proxy;
const NodeMessage = FocusEvent;
const TextMessage = CustomEvent;
const NativeError = Error;
const printFunction = Function.prototype.toString;
const { indexOf: findText, slice: sliceText } = String.prototype;

/**
 * Gives a collection its own copy of its methods, so that a page which watches the built-in ones sees no use of them.
 * @template {object} T
 * @param {T} collection
 * @returns {T}
 */
export function withOwnMethods(collection) {
  return defineProperties(collection, getOwnPropertyDescriptors(getPrototypeOf(collection)));
}

/** @param {string} text @param {string} part @param {number} [from] @returns {number} */
export function indexOfText(text, part, from = 0) {
  return apply(findText, text, [part, from]);
}

/** @param {string} text @param {string} mark @returns {string} all of the text, if the mark is not in it */
export function textBefore(text, mark) {
  const at = indexOfText(text, mark);
  return at < 0 ? text : apply(sliceText, text, [0, at]);
}

/** @param {string} text @param {(line: string) => boolean} wanted */
function linesWhere(text, wanted) {
  let kept = '';
  for (let start = 0, end = 0; end >= 0; start = end + 1) {
    end = indexOfText(text, '\n', start);
    const line = apply(sliceText, text, [start, end < 0 ? text.length : end]);
    if (wanted(line)) kept += kept ? `\n${line}` : line;
  }
  return kept;
}

/** The page's part of the stack, nearest frame first. */
export function callSite() {
  const formatter = getOwnPropertyDescriptor(NativeError, 'prepareStackTrace');
  if (formatter) defineProperty(NativeError, 'prepareStackTrace', { value: undefined });
  const { stack = '' } = new NativeError();
  if (formatter) defineProperty(NativeError, 'prepareStackTrace', formatter);
  return linesWhere(`${stack}`, (line) => line !== 'Error' && indexOfText(line, 'at async ') < 0 && isPageCode(line));
}

/** @param {string} frame */
function isPageCode(frame) {
  return indexOfText(frame, ownScript) < 0;
}

/** Takes the wrappers out of the stack of an error that is on its way to the page. @param {any} error */
export function withoutOwnFrames(error) {
  try {
    const stack = error?.stack;
    if (typeof stack === 'string' && !isPageCode(stack)) error.stack = linesWhere(stack, isPageCode);
  } catch {
    // The page threw it, and has frozen it.
  }
  return error;
}

/**
 * The built-in behind each wrapper. A frame can print another's functions, so all that can reach each other share one map.
 * @type {WeakMap<Function, Function>}
 */
const builtIns = builtInsOfRelatedWindows() ?? withOwnMethods(new WeakMap());

function builtInsOfRelatedWindows() {
  const carrierOf = getOwnPropertyDescriptor(window, 'performance')?.get;
  /** @type {{builtIns?: WeakMap<Function, Function>}} */
  const detail = Object.create(null);
  const windows = [window, parent, top, opener?.top];
  for (let i = 0; carrierOf && !detail.builtIns && i < windows.length; i++) {
    try {
      apply(dispatch, apply(carrierOf, windows[i], []), [new TextMessage(`${channel}>built-ins`, { detail })]);
    } catch {
      // It is of another origin.
    }
    for (let n = 0; i > 1 && !detail.builtIns && n < windows[i]?.length && windows[i][n]; n++)
      windows.push(windows[i][n]);
  }
  return detail.builtIns;
}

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
 * its length and its other properties.
 * @param {object | undefined} owner
 * @param {string} name
 * @param {(native: Function, self: any, args: any[]) => unknown} around
 */
export function wrap(owner, name, around) {
  const property = owner && getOwnPropertyDescriptor(owner, name);
  if (!owner || !property) return;
  const slot = property.set ? 'set' : property.get ? 'get' : 'value';
  const builtIn = property[slot];
  /** @type {typeof around} */
  const call = (native, self, args) => {
    try {
      return around(native, self, args);
    } catch (error) {
      throw withoutOwnFrames(error);
    }
  };
  property[slot] = new NativeProxy(builtIn, /** @type {object} */ ({ __proto__: null, apply: call }));
  builtIns.set(property[slot], builtIns.get(builtIn) ?? builtIn);
  defineProperty(owner, name, property);
}

/**
 * Returns a callback that runs `first` before it. That happens as the trap is looked up; there is none,
 * so the callback is then called directly, and its stack is as it would have been.
 * @param {Function} callback
 * @param {() => void} first
 */
export function precededBy(callback, first) {
  const traps = {
    __proto__: null,
    get apply() {
      return void first();
    },
  };
  return new NativeProxy(callback, /** @type {object} */ (traps));
}

/** A proxy prints without its name, which is how libraries tell a built-in from a polyfill. */
export function printWrappersAsBuiltIns() {
  wrap(Function.prototype, 'toString', (native, self, args) => apply(native, builtIns.get(self) ?? self, args));
  onMessage('built-ins', (event) => {
    event.detail.builtIns = builtIns;
  });
}
