// Reads from a click handler's source whom it serves.
//
// A handler that is shared by many elements has to ask what was clicked, and
// the names that it asks by survive minifying: target.closest('.row'),
// target.dataset.action. One that never looks at its event serves only the
// element that it is on. One that passes the event on says nothing either way.

import { apply } from './bridge.js';

/**
 * @typedef {object} Reading
 * @property {string[]} selectors the descendants that it acts for
 * @property {boolean} picks it acts on whatever was clicked
 * @property {boolean} own it does the same wherever the click falls
 */

/** @type {Reading} */
const opaque = { selectors: [], picks: false, own: false };
const longestSource = 6000;
const mostReadings = 2000;
const sourceOf = Function.prototype.toString;
/** @type {WeakMap<Function, Reading>} */
const readingsByFunction = new WeakMap();
/** A page makes a closure a row, all of one source. @type {Map<string, Reading>} */
const readingsBySource = new Map();

// In these, § stands for the event's target.
const byCall = /(!?)§\??\.(closest|matches|classList\.contains|hasAttribute|getAttribute)\(\s*(['"`])([^§]+?)\3\s*\)/g;
const byData = /(!?)§\.(dataset)\.()(\w+)/g;
const byComparison =
  /§\.(tagName|nodeName|localName|id|className)(?:\.to\w+Case\(\))?\s*([!=])==?\s*(['"`])([\w-]+)\3/g;
/** What follows a test that ends the handler, or that only lets it go on if it fails. */
const turnsAway = /^\s*(\)\s*\{?\s*return\s*[;}\n]|\|\|(?![^;]*§))/;

/** @param {string} question how the handler asks @param {string} name what it asks for */
function selectorFor(question, name) {
  if (question === 'dataset') return `[data-${name.replace(/[A-Z]/g, '-$&').toLowerCase()}]`;
  if (question.endsWith('Attribute')) return `[${name}]`;
  if (question.startsWith('class')) return `.${name}`;
  return question === 'id' ? `#${name}` : name;
}

/** Writes every mention of the event's target as §. @param {string} body @param {string} source all of the function */
function markTargets(body, source) {
  const aliases = [...source.matchAll(/([\w$]+)\s*=\s*[\w$]+\.target\b(?![.?])|\btarget\s*:\s*([\w$]+)/g)];
  const names = [
    '[\\w$]+\\.target',
    'target',
    ...aliases.map((alias) => (alias[1] ?? alias[2]).replaceAll('$', '\\$')),
  ];
  return body.replace(new RegExp(`(?<![\\w$.'"\`-])(?:${names.join('|')})(?![\\w$])`, 'g'), '§');
}

/** @param {string} source @returns {Reading} */
function readSource(source) {
  const head = /^(?:async\b)?\s*(?:([\w$]+)\s*=>|[\w$\s]*\(\s*([\w$]*)[^)]*\))/.exec(source);
  if (!head || source.includes('[native code]')) return opaque;
  let body = markTargets(source.slice(head[0].length), source);
  /** @type {string[]} */
  const selectors = [];
  /** @param {string} test @param {boolean} negated @param {string} selector @param {number} at @param {string} text */
  const take = (test, negated, selector, at, text) => {
    const rest = text.slice(at + test.length);
    if (rest[0] === '.') return test; // it is used, not tested
    if (negated === turnsAway.test(rest)) selectors.push(selector);
    return '';
  };
  for (const pattern of [byCall, byData]) {
    body = body.replace(pattern, (test, not, question, _, name, at, text) =>
      take(test, not === '!', selectorFor(question, name), at, text),
    );
  }
  body = body.replace(byComparison, (test, question, sign, _, name, at, text) =>
    take(test, sign === '!', selectorFor(question, name), at, text),
  );
  body = body.replace(/[\w$]+\.(preventDefault|stop\w*Propagation)\(\)|\bif\s*\(/g, '');
  const names = new Set(body.match(/[\w$]+|§/g));
  const looks = selectors.length > 0 || ['§', 'event', 'arguments', head[1] ?? head[2]].some((name) => names.has(name));
  return {
    selectors,
    picks:
      !selectors.length &&
      /§\.(?!id\b|tagName|nodeName|className|matches|isContentEditable)|(?<!contains)\(§[,)]/.test(body),
    own: !looks && /\(|\+\+|[^=]=[^=>]/.test(body.replace('=>', '')),
  };
}

/** @param {unknown} handler @returns {Reading} */
export function readHandler(handler) {
  if (typeof handler !== 'function') return opaque;
  let reading = readingsByFunction.get(handler);
  if (reading) return reading;
  const source = apply(sourceOf, handler, []);
  reading = source.length > longestSource ? opaque : (readingsBySource.get(source) ?? readSource(source));
  if (readingsBySource.size >= mostReadings) readingsBySource.clear();
  readingsBySource.set(source, reading);
  readingsByFunction.set(handler, reading);
  return reading;
}
