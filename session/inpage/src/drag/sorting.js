// Reads where a sortable list has put a dragged item, during the drag and after it.
//
// Markup does not tell which of the elements around the pressed one is the item, nor whether there is a list at all.
// So each ancestor of the source is paired with a similar ancestor of the destination, and the page shows which pair it sorts.
//
// The wanted place is a gap between two rows. A page shows where the item would go in one of two ways: it puts the
// item or a placeholder there, or it leaves the DOM alone and slides the rows aside. Either way, those two rows alone
// tell whether the item is short of the gap, in it, or past it.

import { thicknessOf } from '../dom/boxes.js';
import { hasOwnText } from '../dom/content.js';
import { comesBefore, flatContains, flatParent } from '../dom/dom.js';
import { isInFlow, isInline, styleOf } from '../dom/facts.js';
import { hasRoom } from '../dom/geometry.js';
import { distanceBetween } from '../input/geometry.js';
import { hasWords, isCard, isMarkedAsItem, itemOf, likeSiblings, lookAlike, wordsOf } from './items.js';

/** @typedef {'on' | 'before' | 'after'} Place */

/** Anything thinner is a line that marks a drop, and holds no place. */
const thinnestPlaceholder = 6;
/** Reading the drawn text of more characters than this is too slow, and they are seldom one row's. */
const longestRow = 2000;
/** A rule or a spacer is no thicker. */
const thickestRule = 2;
/** More pixels than any list is wide: it weighs one measure so that another only breaks ties. */
const tieBreaker = 1e4;
/** Rows of one kind have an unlikeness() below this: they share most of their classes. */
const mostUnlikeRows = 0.4;

/** Whether an element is a row of the list that another is in, and no heading, rule or spacer. @param {Element} el @param {Element} like */
function isRowLike(el, like) {
  const alike = el === like || lookAlike(el, like) || (el.localName === like.localName && hasWords(el));
  return alike && thicknessOf(el) > thickestRule;
}

/** The nearest row on one side of another. @param {Element} row @param {number} side @param {Element} [skip] */
function rowBeside(row, side, skip) {
  let el = /** @type {Element | null} */ (row);
  do el = el && (side < 0 ? el.previousElementSibling : el.nextElementSibling);
  while (el && (el === skip || !isRowLike(el, row)));
  return el;
}

/** The direction in which a row's list runs. @param {Element} row @returns {Point} */
export function flowOf(row) {
  /** @param {Element | null} a */
  const sharesLine = (a) => {
    const b = a && rowBeside(a, 1);
    if (!a || !b) return false;
    const [one, other] = [a.getBoundingClientRect(), b.getBoundingClientRect()];
    return Math.abs(one.left - other.left) > Math.abs(one.top - other.top) && other.top < one.bottom;
  };
  const previous = rowBeside(row, -1);
  const list = styleOf(flatParent(row) ?? row);
  const across =
    previous || rowBeside(row, 1)
      ? [row, previous, previous && rowBeside(previous, -1)].some(sharesLine)
      : isInline(styleOf(row).display) || (list.display.endsWith('flex') && list.flexDirection.startsWith('row'));
  return across ? { x: list.direction === 'rtl' ? -1 : 1, y: 0 } : { x: 0, y: 1 };
}

/** How far an element's style puts it from where it is laid out. @param {Element} el @returns {Point} */
function slideOf(el) {
  const { transform, translate, left, top } = styleOf(el);
  const { e, f } = new DOMMatrix(transform);
  const [x, y, dx, dy] = [left, top, ...translate.split(' '), ''].map((length) => Number.parseFloat(length) || 0);
  return { x: e + x + dx, y: f + y + dy };
}

/** A row, and where it was before the drag. */
class TrackedRow {
  /** @param {Element} el @param {Element} item */
  constructor(el, item) {
    this.el = el;
    this.text = el.textContent;
    this.words = this.text.length < longestRow ? wordsOf(el) : '';
    this.list = /** @type {Element} */ (el.parentElement);
    this.followsItem = this.list === item.parentElement && comesBefore(item, el);
    this.start = this.placeOf(el);
    this.slide = slideOf(el);
    /** A row that makes way for the item goes further than this. */
    this.leastMove = thicknessOf(item) / 2;
  }

  /** @param {Element} el @returns {Point} */
  placeOf(el) {
    const [own, outer] = [el.getBoundingClientRect(), this.list.getBoundingClientRect()];
    return { x: own.left - outer.left + this.list.scrollLeft, y: own.top - outer.top + this.list.scrollTop };
  }

  /** The element that shows the row now: pages draw rows anew, and hand an element from one row to another. */
  find(list = this.list) {
    const kept = this.el.parentElement === list ? this.el : null;
    if (kept?.textContent === this.text) return kept;
    /** @param {(el: Element) => boolean} test */
    const only = (test) => {
      const matches = [...list.children].filter((el) => el.localName === this.el.localName && test(el));
      return matches.length === 1 && this.text ? matches[0] : null;
    };
    // WordPress writes the place into a row's hidden text ("Block 3 of 4"), so only its first line stays the same.
    const byWords = () => (this.words ? only((el) => wordsOf(el) === this.words) : null);
    return only((el) => el.textContent === this.text) ?? kept ?? (list === this.list ? byWords() : null);
  }

  get moved() {
    const el = this.find();
    return !!el && distanceBetween(this.placeOf(el), this.start) > this.leastMove;
  }

  get slid() {
    const el = this.find();
    return !!el && distanceBetween(slideOf(el), this.slide) > this.leastMove;
  }
}

/** An item and the neighbour that it is to go beside, if the page turns out to sort them. */
export class Sorting {
  /** @param {Element} item @param {Element} neighbour @param {Place} place */
  constructor(item, neighbour, place) {
    const track = (/** @type {Element | null} */ el) => el && new TrackedRow(el, item);
    this.item = new TrackedRow(item, item);
    this.neighbour = new TrackedRow(neighbour, item);
    this.list = this.neighbour.list;
    this.sameList = this.list === this.item.list;
    this.alike = isRowLike(neighbour, item);
    this.inFlow = isInFlow(item);
    this.flow = flowOf(neighbour);
    /** The wanted side of the neighbour: 1 is after it. An item that is dropped on a later row goes after that. */
    this.side = place === 'after' || (place === 'on' && this.neighbour.followsItem) ? 1 : -1;
    const beyond = track(rowBeside(neighbour, this.side, item));
    /** The rows before and after the wanted place, and those around the place that the item began in. */
    this.wanted = this.side < 0 ? [beyond, this.neighbour] : [this.neighbour, beyond];
    this.origin = [track(rowBeside(item, -1)), track(rowBeside(item, 1))];
    this.known = new Set([...this.list.children, ...this.item.list.children]);
    /** A row of another list that has the item's words already. */
    this.duplicate = this.sameList ? null : this.item.find(this.list);
    this.firstWay = this.wayToGo();
  }

  /** What the page has put in a list to hold the item's place. @param {Element} list @param {boolean} [dropped] */
  placeholderIn(list, dropped) {
    const holdsPlace = (/** @type {Element} */ el) => isInFlow(el) && thicknessOf(el) >= thinnestPlaceholder;
    const added = [...list.children].filter((el) => !this.known.has(el) && holdsPlace(el));
    if (added.length !== 1) return null;
    // If the item is still in its place, a new row with other words is a hint, such as "Drop it above".
    const { el: item, text } = this.item;
    const stays = item.isConnected && isInFlow(item) && hasRoom(item.getBoundingClientRect());
    return stays && !dropped && hasWords(added[0]) && added[0].textContent !== text ? null : added[0];
  }

  /** What stands for the item in the neighbour's list. @param {boolean} [dropped] */
  marker(dropped) {
    const [found, placeholder] = [this.item.find(this.list), this.placeholderIn(this.list, dropped)];
    // A row that follows the pointer is out of the flow, and where it is in the DOM then says nothing of its place.
    const placed = found && (isInFlow(found) || (!this.inFlow && (this.sameList || dropped)));
    const item = placed && found !== this.duplicate ? found : null;
    return dropped ? (item ?? (this.sameList ? null : placeholder)) : (placeholder ?? item);
  }

  /**
   * Which way the item has yet to go to be between two rows: 1 is forwards, -1 backwards, and null into their list.
   * @param {boolean} [dropped]
   * @param {(TrackedRow | null)[]} rows
   */
  wayToGo(dropped, [previous, next] = this.wanted) {
    const marker = this.marker(dropped);
    // After the drop, rows that are laid out by their order slide only as an animation.
    const slides = !(dropped && marker && isInFlow(marker)) && (previous?.slid || next?.slid);
    if ((!slides && !marker) || ![previous, next].some((row) => row?.find())) return null;
    /** Whether the item is past a row; undefined if the row has gone. @param {TrackedRow | null} row */
    const isPast = (row) => {
      const el = row?.find();
      if (!row || !el) return undefined;
      return slides || !marker ? row.moved === row.followsItem : comesBefore(el, marker);
    };
    return isPast(previous) === false ? 1 : isPast(next) ? -1 : 0;
  }

  /** Whether the page shows the item in a new place in the neighbour's list. @param {boolean} [dropped] */
  isRearranged(dropped) {
    if (!this.sameList) return this.wayToGo(dropped) !== null;
    // A diagram moves a node to the end of the DOM to draw it on top, which displaces nothing.
    const displaced = this.inFlow || [...this.origin, ...this.wanted].some((row) => row?.moved);
    return displaced && (!!this.wayToGo(dropped, this.origin) || (!!this.firstWay && this.wayToGo(dropped) === 0));
  }

  hasPlaceholder() {
    return this.placeholderIn(this.item.list) !== null;
  }

  /** The item's place among its list's rows as they are drawn, and the rows on either side. */
  describe() {
    const item = this.marker(true);
    if (!item) return null;
    const rows = [...this.list.children].filter((el) => isRowLike(el, item) || isRowLike(el, this.neighbour.el));
    const along = (/** @type {Element} */ el) => {
      const { left, top } = el.getBoundingClientRect();
      return this.flow.x ? top * tieBreaker + left * this.flow.x : top;
    };
    if (!isInFlow(item)) rows.sort((a, b) => along(a) - along(b));
    const at = rows.indexOf(item);
    return { place: at + 1, of: rows.length, previous: rows[at - 1], next: rows[at + 1] };
  }
}

/** An element and those around it, up to the one that also holds another. @param {Element | null} el @param {Element} other @returns {Element[]} */
function branchOf(el, other) {
  if (!el || flatContains(el, other)) return [];
  const around = branchOf(el.parentElement ?? flatParent(el), other);
  return el instanceof HTMLElement && el.parentElement && hasRoom(el.getBoundingClientRect())
    ? [el, ...around]
    : around;
}

/** How unlike two elements are, by their classes and then by their size. @param {Element} a @param {Element} b */
function unlikeness(a, b) {
  const names = new Set([...a.classList, ...b.classList]).size;
  const shared = a.classList.length + b.classList.length - names;
  const [one, other] = [a.getBoundingClientRect(), b.getBoundingClientRect()];
  const sizeGap = Math.abs(one.width - other.width) + Math.abs(one.height - other.height);
  return (names && 1 - shared / names) + sizeGap / tieBreaker;
}

/**
 * The pairs that a page might sort, innermost first.
 * @param {Element} source
 * @param {Element} destination
 * @param {Place} place
 */
export function findSortings(source, destination, place) {
  const around = branchOf(destination, source);
  const sortings = branchOf(source, destination).flatMap((item) => {
    const neighbour =
      around.find((el) => el.parentElement === item.parentElement) ??
      around.filter((el) => lookAlike(el, item)).sort((a, b) => unlikeness(a, item) - unlikeness(b, item))[0];
    return neighbour ? [new Sorting(item, neighbour, place)] : [];
  });
  // What comes from a palette need not look like the rows that it joins.
  const [item, row] = [itemOf(source), itemOf(destination)];
  const paired = sortings.some(({ neighbour }) => neighbour.el === row);
  const mayBeRow = place !== 'on' || row !== destination || hasOwnText(row);
  if (!paired && mayBeRow && item.parentElement && around.includes(row))
    sortings.unshift(new Sorting(item, row, place));
  return sortings;
}

/** The pair that looks most like rows of a list. It is only asked for until the page has shown one. @param {Sorting[]} sortings */
export function likeliestSorting(sortings) {
  /** @param {TrackedRow} row */
  const isRepeated = ({ el }) =>
    !isInline(styleOf(el).display) && likeSiblings(el).some((other) => other && unlikeness(el, other) < mostUnlikeRows);
  /** @param {Sorting} sorting */
  const areRows = ({ alike, sameList, item, neighbour }) =>
    alike && (sameList || [item, neighbour].some(isRepeated) || (isCard(item.el) && isCard(neighbour.el)));
  const items = sortings.filter(({ item, neighbour }) => isMarkedAsItem(item.el) && isMarkedAsItem(neighbour.el));
  const inAList = items.find(({ origin, wanted }) => origin.some(Boolean) || wanted.every(Boolean));
  return inAList ?? items[0] ?? sortings.find(areRows) ?? null;
}
