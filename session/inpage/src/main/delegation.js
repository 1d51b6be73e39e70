// Reads from a click handler's source whom it serves.
//
// A handler that is shared by many elements has to ask what was clicked, and
// the names that it asks by survive minifying: target.closest('.row'),
// target.dataset.action. One that never looks at its event serves only the
// element that it is on. One that passes the event on says nothing either way.

import { sourceOf } from './bridge.js';

/**
 * @typedef {object} Reading
 * @property {string[]} selectors the descendants that it acts for
 * @property {boolean} only it acts for nothing else
 * @property {boolean} picks it acts on whatever was clicked
 * @property {boolean} own it does the same wherever the click falls
 */

/** @type {Reading} */
const opaque = { selectors: [], only: false, picks: false, own: false };
const longestSource = 6000;
const mostReadings = 2000;
/** @type {WeakMap<Function, Reading>} */
const readingsByFunction = new WeakMap();
/** A page makes a closure a row, all of one source. @type {Map<string, Reading>} */
const readingsBySource = new Map();

// In these, § stands for the event's target.
const byCall =
  /(?<not>!?)§\??\.(?<question>closest|matches|classList\.contains|(?:has|get)Attribute)\(\s*(['"`])(?<name>[^§\n]+?)\3\s*\)/g;
const byData = /(?<not>!?)§\.(?<question>dataset)\.(?<name>\w+)/g;
const byComparison =
  /§\.(?<question>tagName|nodeName|localName|id|className)(\.to\w+\(\))?\s*(?<not>[!=])==?\s*['"`](?<name>[\w-]+)['"`]/g;
/** An answer that is kept in a variable, and tested at once. */
const throughVariable = /([\w$]+)\s*=\s*(§\.\w+\([^()]*\))[;\s]*(if\s*\(!?)?\1(?=\s*[)|&])/g;
const usesTarget = /§\.(?!id\b|tagName|nodeName|className|matches|closest|isContentEditable)|(?<!contains)\(§[,)]/;
/** What a handler says that is no deed: it stops the event, or leaves when it has found nothing. */
const formalities =
  /[\w$]+\.(preventDefault|stop\w*Propagation)\(\)|\bif\s*\(![^()]*\)\s*\{?\s*return\b|\b(else\s+)?if\s*\(/g;
/** Signs that a handler has something to do when the target is none of what it asks for. */
const otherwise = /\belse\b|\breturn\b|\bdefault\b|\|\||[?!][^.?=]/;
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

/**
 * Takes out of a handler's body what it asks of the target.
 * @param {string} body
 * @returns {{rest: string, tested: string[], used: string[]}} the selectors that it goes on for, and those that it takes for granted
 */
function takeQuestions(body) {
  /** @type {Record<string, string[]>} */
  const { tested, used } = { tested: [], used: [] };
  let rest = body.replace(throughVariable, '$3$2');
  for (const pattern of [byCall, byData, byComparison]) {
    rest = rest.replace(pattern, (asking, ...found) => {
      const [at, text, { not, question, name }] = found.slice(-3);
      const after = text.slice(at + asking.length);
      if (after[0] === '.') used.push(selectorFor(question, name));
      else if ((not === '!') === turnsAway.test(after)) tested.push(selectorFor(question, name));
      return not === '!' ? '!' : '';
    });
  }
  return { rest, tested, used };
}

/** @param {string} source @returns {Reading} */
function readSource(source) {
  const head = /^(?:async\b)?\s*(?:([\w$]+)|[\w$\s]*\(\s*([\w$]*)[^)]*\))\s*(?:=>|\{)/.exec(source);
  if (!head || source.includes('[native code]')) return opaque;
  const { rest, tested, used } = takeQuestions(markTargets(source.slice(head[0].length), source));
  const selectors = (tested.length ? tested : used).filter((selector) => !selector.endsWith('*'));
  const deeds = rest.replace(formalities, '');
  const names = new Set(deeds.match(/[\w$]+|§/g));
  const looks = selectors.length > 0 || ['§', 'event', 'arguments', head[1] ?? head[2]].some((name) => names.has(name));
  return {
    selectors,
    only: tested.length > 0 && !otherwise.test(deeds),
    picks: !selectors.length && usesTarget.test(deeds),
    own: !looks && /\(|\+\+|[^=]=[^=>]/.test(deeds),
  };
}

/** @param {unknown} handler @returns {Reading} */
export function readHandler(handler) {
  if (typeof handler !== 'function') return opaque;
  let reading = readingsByFunction.get(handler);
  if (reading) return reading;
  const source = sourceOf(handler);
  if (source.length > longestSource) return opaque;
  reading = readingsBySource.get(source) ?? readSource(source);
  if (readingsBySource.size >= mostReadings) readingsBySource.clear();
  readingsBySource.set(source, reading);
  readingsByFunction.set(handler, reading);
  return reading;
}
