// The routine for a drag to an element. It starts before the press, waits at its first yield while the
// test lifts the source and moves to the target's middle, and then corrects the pointer by what the page shows.

import { awaited, holds, isSeen, pause } from './reach.js';

/** @typedef {{x: number, y: number}} Point */

/** @param {Element} element @returns {Point} */
function centreOf(element) {
  const box = element.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

// Remembers where an item and its siblings are, to tell later which of them have made way.
/** @param {Element} item @param {Element | null} source */
function watchList(item, source) {
  const list = /** @type {Element} */ (item.parentElement);
  const items = [...list.children].filter(isSeen);
  /** @type {(element: Element) => Point} */
  const placeOf = (element) => {
    const [own, outer] = [centreOf(element), list.getBoundingClientRect()];
    return { x: own.x - outer.x + list.scrollLeft, y: own.y - outer.y + list.scrollTop };
  };
  const slots = items.map(placeOf);
  const { width, height } = item.getBoundingClientRect();
  const own = items.findIndex((element) => holds(element, source));
  const from = own < 0 ? items.length : own;
  const index = items.indexOf(item);
  const inRow = [slots[index - 1], slots[index + 1]].some(
    (next) => next && Math.abs(next.y - slots[index].y) < height / 2,
  );
  const last = slots[slots.length - 1];
  slots.push(inRow ? { x: last.x + width, y: last.y } : { x: last?.x, y: last?.y + height });
  // A neighbour makes way for the whole of an item. A column that moves by less has only lost or gained a card.
  const held = items[own]?.getBoundingClientRect();
  const least = held ? Math.min(held.width, held.height) / 2 : Math.min(width, height, 24) / 3;
  /** @type {(i: number) => boolean} */
  const madeWay = (i) => {
    const now = placeOf(items[i]);
    return i !== own && isSeen(items[i]) && Math.hypot(now.x - slots[i].x, now.y - slots[i].y) > least;
  };
  return {
    item,
    slots,
    from,
    index,
    inRow,
    hasSource: own >= 0,
    sorts: () => items.some((_, i) => madeWay(i)),
    // The place that the source would now drop into.
    gap: () => items.reduce((gap, _, i) => gap + (madeWay(i) ? Math.sign(i - from) : 0), from),
    // Where a place is on screen, or a point that many items beyond it.
    /** @type {(i: number, beyond: number) => Point} */
    pointAt: (i, beyond) => {
      const outer = list.getBoundingClientRect();
      const [x, y] = [slots[i].x + outer.x - list.scrollLeft, slots[i].y + outer.y - list.scrollTop];
      return inRow ? { x: x + beyond * width, y } : { x, y: y + beyond * height };
    },
    layout: () => JSON.stringify(items.map(placeOf)),
  };
}

// Whether one of two elements has all the classes of the other, as items of one kind do in any state.
/** @param {Element} a @param {Element | null} b */
function isAlike(a, b) {
  const shared = [...a.classList].filter((name) => b?.classList.contains(name)).length;
  return a.localName === b?.localName && shared === Math.min(a.classList.length, b.classList.length);
}

// Returns a function that finds an element again, or the one that a page has drawn in its place.
/** @param {Element} element */
function rememberElement(element) {
  const [root, text] = [/** @type {Document} */ (element.getRootNode()), element.textContent];
  return () => {
    if (element.isConnected && element.textContent === text) return element;
    const twins = [...root.querySelectorAll(element.localName)].filter(
      (other) => other.textContent === text && isSeen(other),
    );
    const alike = twins.filter((other) => isAlike(element, other));
    return alike.length === 1 ? alike[0] : element.isConnected ? element : null;
  };
}

// Says how many places after the target the source is, among the children of the nearest element that holds both.
/** @param {Element | null} source @param {Element | null} target */
function standing(source, target) {
  let list = target?.parentElement;
  while (list && !holds(list, source)) list = list.parentElement;
  if (!list) return null;
  const items = [...list.children].filter(isSeen);
  const [a, b] = [source, target].map((inner) => items.findIndex((item) => holds(item, inner)));
  return { list, distance: a - b, itemOfTarget: items[b] };
}

// What is dropped on a column's heading goes to the top of the list under it.
/** @param {Element} target @param {Point | null} start */
function listUnder(target, start) {
  const heading = target.closest('h1, h2, h3, h4, h5, h6, [role=heading]');
  const list = heading?.nextElementSibling ?? heading?.parentElement?.nextElementSibling;
  const [box, own] = [list?.getBoundingClientRect(), target.getBoundingClientRect()];
  const fromAside = box && start && (start.x < box.left || start.x > box.right);
  return fromAside && box.top > own.top && box.top < own.bottom + 48 ? list : null;
}

/**
 * @param {Element} target
 * @param {string} place before, on or after
 * @param {Element | null} source null if it is in another frame
 * @returns {import('./reach.js').Routine}
 */
export async function* steerDrag(target, place, source) {
  /** @type {ReturnType<typeof watchList>[]} */
  const lists = [];
  for (let item = target; item.parentElement && !holds(item, source); item = item.parentElement) {
    if (isSeen(item)) lists.push(watchList(item, source));
  }
  /** @type {(element: Element) => boolean} */
  const hasTwin = (element) =>
    [element.previousElementSibling, element.nextElementSibling].some(
      (next) => element.className && next?.className && isAlike(element, next) && !element.matches('td, span'),
    );
  const likeliest =
    lists.find(({ item }) => item.matches('li, tr, [draggable=true], [role=listitem], [role=row], [role=treeitem]')) ??
    lists.find(({ item }) => hasTwin(item)) ??
    (source ? lists.at(-1) : lists[0]);
  const [findSource, findTarget] = [source ? rememberElement(source) : () => null, rememberElement(target)];
  const before = standing(source, target);
  const column = place === 'on' ? listUnder(target, source && centreOf(source)) : null;

  /** @type {Point | undefined} */
  let pointer;
  const seen = new Set();
  const watch = new AbortController();
  for (const type of ['pointermove', 'dragenter', 'dragover', 'dragstart', 'drop']) {
    const note = (/** @type {any} */ event) => {
      seen.add(type);
      pointer = { x: event.clientX, y: event.clientY };
    };
    addEventListener(type, note, { capture: true, signal: watch.signal });
  }
  const changes = new MutationObserver(() => seen.add('change'));
  changes.observe(target.getRootNode(), { subtree: true, childList: true, attributes: true });
  yield [0, 0];

  await pause(50);
  const middle = pointer ?? centreOf(target);
  /** @type {(to: Point) => number[]} */
  const way = (to) => [to.x - (pointer ?? middle).x, to.y - (pointer ?? middle).y];
  const rest = async () => {
    for (let last = '', tries = 0; tries < 12; tries++) {
      await pause(80);
      const now = lists.map((list) => list.layout()).join();
      if (now === last) return;
      last = now;
    }
  };
  const sorting = () =>
    column
      ? undefined
      : lists.find(
          (list) => list.sorts() && (list === likeliest || list.item !== before?.itemOfTarget || list.hasSource),
        );
  await rest();
  if (column) {
    const box = column.getBoundingClientRect();
    yield way({ x: middle.x, y: box.top + Math.min(16, box.height / 3) });
  } else if (likeliest && !sorting() && (place !== 'on' || likeliest.hasSource)) {
    // Go to the side that is asked for. For a neighbour, see whether it makes way once its middle is passed.
    const side = place === 'after' || (place === 'on' && likeliest.from < likeliest.index) ? 1 : -1;
    const [box, centre] = [likeliest.item.getBoundingClientRect(), centreOf(likeliest.item)];
    /** @type {(part: number) => Point} */
    const past = (part) =>
      likeliest.inRow
        ? { x: centre.x + part * side * box.width, y: middle.y }
        : { x: middle.x, y: centre.y + part * side * box.height };
    yield way(past(0.35));
    await rest();
    // A list that sorts only at the drop goes by the half of the item, and a tree takes the middle for "into".
    const isPeer = seen.has('dragstart') && isAlike(target, source);
    if (place === 'on' && !sorting()) yield way(isPeer ? past(0.12) : middle);
  }
  const list = sorting();
  /** @type {(among: {from: number, index: number}) => string} */
  const sideOf = ({ from, index }) => (from < index ? 'after' : 'before');
  const wantedSide = place !== 'on' ? place : list ? sideOf(list) : '';
  if (list) {
    const wanted = list.index + (wantedSide === 'after' ? 1 : 0) - (list.from < list.index ? 1 : 0);
    // Go to that place, and from there further each time the list has not given way.
    // An HTML5 drop is one more move, so the pointer must be there even if the gap already is.
    const least = seen.has('dragstart') ? 1 : 0;
    for (let tries = 0, last = 0, beyond = 0; tries < least || (tries < 16 && list.gap() !== wanted); tries++) {
      const direction = Math.sign(wanted - list.gap());
      [beyond, last] = [direction === last ? beyond + 0.2 * direction : 0, direction];
      const { x, y } = list.pointAt(wanted, beyond);
      yield way({ x: list.inRow ? x : middle.x, y });
      await rest();
    }
  }
  // A page takes a drop only after it has seen the pointer move on the spot, but that may undo a sort.
  for (const nudge of list ? [] : [1, -1]) {
    await pause(100);
    yield [nudge, 0];
  }
  yield 'release';
  yield 'check';

  const flows =
    likeliest?.item instanceof HTMLElement && /static|relative/.test(getComputedStyle(likeliest.item).position);
  const problem = () => {
    if (seen.has('dragstart') && !seen.has('drop') && !list) return 'the page did not take the drop';
    if (!seen.has('drop') && !seen.has('change') && !target.matches('canvas')) return 'the page did nothing';
    const after = standing(findSource(), findTarget());
    if (!after) return '';
    // A list that has sorted itself at the drop must have put the item in its neighbour's place.
    const sorted = flows && likeliest.hasSource && after.list === before?.list && after.distance !== before.distance;
    const side = wantedSide || (sorted && after.distance !== 0 ? sideOf(likeliest) : '');
    if (!side) return '';
    // Two items that are still in their own lists may well be in neighbouring columns.
    const apart =
      after.list === before?.list &&
      after.distance === before.distance &&
      likeliest &&
      !likeliest.hasSource &&
      after.itemOfTarget !== likeliest.item;
    const copied = apart && (likeliest.item.parentElement?.childElementCount ?? 0) >= likeliest.slots.length;
    return copied || (!apart && after.distance === (side === 'after' ? 1 : -1))
      ? ''
      : 'the item is not '.concat(side, ' the target');
  };
  await awaited(() => !problem(), 2000);
  watch.abort();
  changes.disconnect();
  if (problem()) throw new Error('after the drag, '.concat(problem()));
}
