// Makes up a name for a control that shows only a picture, from what its
// authors called it: a tooltip, an id, a class, an icon. The name of a part
// follows that of the control that owns it: "function 1 · output".
//
// A guess draws only on the element, what is in it and what is around it, never
// on the list, so that it is the same when the row is checked before an action.

import { contentOf, parentOf } from '../dom/content.js';
import { displayOf, factsOf, scans, styleOf } from '../dom/facts.js';
import { markupOf } from '../dom/markup.js';
import { labelsOf } from '../dom/names.js';
import { readable, tidy, wordSet } from '../dom/strings.js';
import { State } from '../generated.js';
import { controlRow } from './rows.js';

/** Words that say what kind of thing an element is or how it looks just now, but not what it is for. */
const fillerWords =
  wordSet(`a active box btn button buttons child component container control controls default disabled div
  draggable el element filled focus focused handle hover hovered icon icons id img inner is item js large lg link md
  mod outer outline outlined pinned port primary root rounded secondary selected sm small svg trigger ui widget wrap wrapper xl xs`);
/** Words that tell what a control is for, wherever in a class they stand. */
const purposeWords = wordSet(`add cancel clear close collapse copy delete destroy disable dismiss download edit enable
  expand help hide input lock menu more next options output play prev previous refresh remove resize save search
  separator settings share source target toggle trash undo upload`);
const iconClass =
  /(?:^|\s)(?:fa|bi|mdi|pi|ti|ri|bx|ph|la|lucide|[\w-]*icons?)--?(?!(?:solid|regular|light|brands|fw|lg|sm|xs|spin|stack|\d\w*)(?:\s|$))([\w-]+)/g;
/** The icons that are named for their shape, and always mean one thing. @type {Map<string, string>} */
const iconMeanings = new Map(
  Object.entries({ bars: 'menu', cog: 'settings', link: 'link', times: 'close', x: 'close', xmark: 'close' }),
);
const componentClass = /(?<!\S)(?!\S*-mod-)([a-z]+-[A-Z][\w-]+|[A-Z]\w+-[\w-]+|[a-z-]+__[a-z-]+)(?!\S)/g;
/** What React's useId puts into an id, with all before it. */
const generatedPrefix = /^.*(:|»|_r_\w+_)-?/;
const lineTags = wordSet('line path polyline');
const mostWords = 3;
const mostInnerParts = 6;
/** How many ancestors may give an identifier its prefix, or be its owner. */
const nearAncestors = 4;
const labelAncestors = 8;
const mostWrappers = 2;
const longestOwner = 40;
const mostClassesRead = 12;
const mostKeptIdentifiers = 5000;
/** A component's class that starts with a word this short starts with its library's prefix: jp, lm, Mui. */
const longestNamespace = 3;

/** @type {Map<string, string[][]>} */
const splitIdentifiers = new Map();

/** The words of each identifier in an attribute, less those that a tool has numbered or hashed. @param {string} text */
export function identifiersIn(text) {
  let known = splitIdentifiers.get(text);
  if (!known) {
    known = text
      .split(/\s+/, mostClassesRead)
      .filter((name) => /^[a-z][\w.-]*$/i.test(name) && !/^(css|sc|jsx|svelte)-|\d[a-z]|[a-z]\d{2}/i.test(name))
      .map((name) => name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)?.map((word) => word.toLowerCase()) ?? []);
    if (splitIdentifiers.size > mostKeptIdentifiers) splitIdentifiers.clear();
    splitIdentifiers.set(text, known);
  }
  return known;
}

/** @param {string[]} words */
export function phraseOf(words) {
  const useful = words.filter((word) => word.length > 1 && !fillerWords.has(word) && /[aeiouy]/.test(word));
  return [...new Set(useful)].slice(-mostWords).join(' ');
}

/** How many words an identifier starts with that one of an ancestor's starts with too. @param {string[]} words @param {Facts} facts */
function prefixLength(words, facts) {
  let longest = 0;
  for (let outer = parentOf(facts), up = 0; outer && up < nearAncestors; outer = parentOf(outer), up++) {
    const { id, classes } = markupOf(outer.el, outer);
    for (const other of [...identifiersIn(id), ...identifiersIn(classes)]) {
      let shared = 0;
      while (shared < words.length && words[shared] === other[shared]) shared++;
      longest = Math.max(longest, shared);
    }
  }
  return longest;
}

/** What an identifier says of its element that it does not say of those around it. @param {string[]} words @param {Facts} facts */
function ownPhrase(words, facts) {
  return phraseOf(words.slice(prefixLength(words, facts)));
}

/** An element with the wrappers that hold nothing else. @param {Facts} facts */
function withWrappers(facts) {
  const all = [facts];
  for (let outer = parentOf(facts); outer && all.length <= mostWrappers; outer = parentOf(outer)) {
    const { elements, hasText } = contentOf(outer);
    if (elements.length > 1 || hasText || outer.tag === 'body' || markupOf(outer.el, outer).control) break;
    all.push(outer);
  }
  return all;
}

/** An element with the first few that show in it, other controls apart. @param {Facts} facts */
function withInnerParts(facts) {
  const all = [facts];
  for (let i = 0; i < all.length; i++) {
    for (const inner of contentOf(all[i]).elements) {
      if (all.length > mostInnerParts) return all;
      if (displayOf(inner) !== 'none' && inner.listedIn !== scans.count) all.push(inner);
    }
  }
  return all;
}

/** @param {Facts} facts */
function idPhrase(facts) {
  const { id, key } = markupOf(facts.el, facts);
  const words = identifiersIn(key)[0] ?? identifiersIn(id.replace(generatedPrefix, ''))[0];
  // An id that ends in a number is one of many that a script has made.
  return words && (key || !/\d$/.test(id)) ? ownPhrase(words, facts) || phraseOf(words.slice(-1)) : '';
}

/** @param {Facts} facts */
function purposePhrase(facts) {
  for (const words of identifiersIn(markupOf(facts.el, facts).classes)) {
    const last = words.findLast((word) => !fillerWords.has(word)) ?? '';
    if (purposeWords.has(last) && !words.includes('has')) return ownPhrase(words, facts) || last;
  }
  return '';
}

/** @param {Facts} facts */
function iconPhrase(facts) {
  const { classes, icon } = markupOf(facts.el, facts);
  for (const name of icon ? [icon] : [...classes.matchAll(iconClass)].map((match) => match[1])) {
    const phrase = iconMeanings.get(name) ?? phraseOf(identifiersIn(name)[0] ?? []);
    if (phrase) return phrase;
  }
  return '';
}

/** The end of a class that names a component or its part, and so is no utility class. @param {Facts} facts */
function partPhrase(facts) {
  const { classes } = markupOf(facts.el, facts);
  const words = identifiersIn(classes)[0] ?? [];
  const last = identifiersIn(classes.match(componentClass)?.at(-1) ?? '')[0] ?? [];
  const own = prefixLength(words, facts) > 1 && ownPhrase(words, facts);
  return own || phraseOf(last.slice(last[0]?.length <= longestNamespace ? 1 : 0));
}

/** @param {Facts[]} among @param {(facts: Facts) => string} read */
function firstPhrase(among, read) {
  for (const facts of among) {
    const phrase = read(facts);
    if (phrase) return phrase;
  }
  return '';
}

/** What an element's markup calls it, best source first. @param {Facts} facts */
function markupPhrase(facts) {
  const [inner, outer] = [withInnerParts(facts), withWrappers(facts)];
  // An element's markup is a new object whenever its attributes change.
  const sources = [...inner, ...outer, parentOf(facts) ?? facts].map((part) => markupOf(part.el, part));
  const { guess } = facts;
  if (guess?.sources.length === sources.length && sources.every((markup, i) => markup === guess.sources[i]))
    return guess.phrase;
  facts.guess = { sources, phrase: bestPhrase(facts, inner, outer) };
  return facts.guess.phrase;
}

/** @param {Facts} facts @param {Facts[]} inner it and its parts @param {Facts[]} outer it and its wrappers */
function bestPhrase(facts, inner, outer) {
  return (
    firstPhrase([...inner, ...outer], (part) => readable(markupOf(part.el, part).tip)) ||
    (facts.tag === 'canvas' ? 'canvas' : '') ||
    idPhrase(facts) ||
    firstPhrase(outer, purposePhrase) ||
    firstPhrase(inner, iconPhrase) ||
    firstPhrase(inner, idPhrase) ||
    // A wire in Node-RED.
    (lineTags.has(facts.tag) && styleOf(facts.el).fill === 'none' ? 'line' : '') ||
    firstPhrase(outer, partPhrase)
  );
}

/** The named control that an element is a part of. @param {Facts} facts */
function ownerOf(facts) {
  for (let outer = parentOf(facts), up = 0; outer && up < nearAncestors; outer = parentOf(outer), up++) {
    const name = outer.listedIn === scans.count && controlRow(outer).name;
    if (name) return { el: outer.el, name: tidy(name, longestOwner) };
  }
  return null;
}

/** The side of its owner that a part is on, or '' if it is in the middle. @param {Element} el @param {Element} owner */
function sideOf(el, owner) {
  const [part, all] = [el.getBoundingClientRect(), owner.getBoundingClientRect()];
  const x = (part.left + part.right - all.left - all.right) / all.width;
  const y = (part.top + part.bottom - all.top - all.bottom) / all.height;
  // x and y run from -1 at one edge to 1 at the other.
  if (Math.max(Math.abs(x), Math.abs(y)) <= 1 / 2) return '';
  return Math.abs(x) >= Math.abs(y) ? (x < 0 ? 'left' : 'right') : y < 0 ? 'top' : 'bottom';
}

/** What a control's tooltip or icon says, for one whose name is only a number or a sign. @param {Facts} facts */
export function iconNameOf(facts) {
  const inner = withInnerParts(facts);
  return firstPhrase(inner, (part) => readable(markupOf(part.el, part).tip)) || firstPhrase(inner, iconPhrase);
}

/** The label of the nearest element around a field that has one, as a JupyterLab cell has. @param {Facts} facts */
export function enclosingLabel(facts) {
  for (let outer = parentOf(facts), up = 0; outer && up < labelAncestors; outer = parentOf(outer), up++) {
    const { label, role, control } = markupOf(outer.el, outer);
    if (label) return control || role === 'main' || role === 'region' ? '' : label;
  }
  return '';
}

/** @param {Row} row */
export function isCheckable({ role }) {
  return role === 'checkbox' || role === 'radio' || role === 'switch';
}

/** Names a control that has no name, if anything hints at one. A field is named only by its label's icon. @param {Row} row */
export function guessName(row) {
  if (row.name) return;
  if (row.takes || isCheckable(row)) {
    row.name = firstPhrase((labelsOf(row.el) ?? []).map(factsOf), iconNameOf);
  } else {
    const owner = ownerOf(row.facts);
    const isButton = /(button|btn)(\s|$)/i.test(markupOf(row.el).classes);
    const part = markupPhrase(row.facts) || (owner ? (isButton ? 'button' : sideOf(row.el, owner.el)) : '');
    row.name = owner && part && !part.includes(owner.name) ? `${owner.name} · ${part}` : part || (owner?.name ?? '');
  }
  if (row.name) row.states |= State.guessed;
}
