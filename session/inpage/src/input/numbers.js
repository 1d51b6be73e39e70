// Go knows elements by their numbers. These wrappers convert, so that the functions in them see only elements.

import { idOf, nodeOf, tagOf } from '../dom/dom.js';
import { rowOf } from '../list/describe.js';

/** An element becomes its number, and a `culprit` what a message needs of it. @param {any} value @returns {unknown} */
function encode(value, key = '') {
  if (value instanceof Element)
    return key === 'culprit' ? { tag: tagOf(value), row: rowOf(value).encode() } : idOf(value);
  if (Array.isArray(value)) return value.map((item) => encode(item));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, encode(inner, name)]));
}

/** Wraps a function whose answer has elements in it. @param {(...args: any[]) => unknown} answer */
export function forGo(answer) {
  return async (/** @type {any[]} */ ...args) => encode(await answer(...args));
}

/** Wraps a function of an element. It answers null once that has left the page. @param {(el: any, ...args: any[]) => unknown} answer */
export function onNode(answer) {
  return forGo((id, ...args) => {
    const el = nodeOf(id);
    return el && answer(el, ...args);
  });
}
