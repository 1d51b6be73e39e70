// Sees what a page makes of a drag.

import { allRoots, flatClosest, flatContains, flatParent, nodeOf } from './dom.js';
import { factsOf } from './facts.js';
import { centreOf } from './hit.js';
import { hasWords, itemOf, saysItIsAnItem } from './items.js';
import { pageVersion } from './watch.js';

const dragging = {
  start: /** @type {Event | null} */ (null),
  item: /** @type {Element | null} */ (null),
  source: /** @type {Element | null} */ (null),
  began: 0,
  /** How far from the item's centre it was pressed. */
  grip: { x: 0, y: 0 },
  dropped: false,
  version: 0,
  slot: () => false,
  /** What the page has added since the drag began. @type {WeakSet<Node>} */
  newcomers: new WeakSet(),
};
const newcomerWatcher = new MutationObserver((records) => records.forEach(noteNewcomers));

/** @param {MutationRecord} record */
function noteNewcomers(record) {
  for (const node of record.addedNodes) dragging.newcomers.add(node);
}

export function stopWatchingDrag() {
  newcomerWatcher.disconnect();
  Object.assign(dragging, { start: null, item: null, source: null, slot: () => false });
}

/** @param {Event} event */
function noteDragEvent(event) {
  if (event.type === 'dragstart') dragging.start = event;
  else dragging.dropped = true;
}

/** @param {PointerEvent} press */
function noteGrip(press) {
  const centre = dragging.item && centreOf(dragging.item.getBoundingClientRect());
  if (centre) dragging.grip = { x: press.clientX - centre.x, y: press.clientY - centre.y };
}

/**
 * Once the drag has begun: if the box around the pressed words was taken for the item, and the page has left that
 * box alone, takes the words for the item and returns true.
 */
export function narrowItem() {
  const { item, source, began } = dragging;
  pageVersion();
  if (!item?.isConnected || !source || item === source || saysItIsAnItem(item) || !hasWords(source)) return false;
  const stirred = flatClosest(flatParent(source), (el) => factsOf(el).stirredAt > began);
  if (dragging.start || dragging.slot() || (stirred && flatContains(item, stirred))) return false;
  Object.assign(dragging, { item: source, grip: { x: 0, y: 0 } });
  return true;
}

export function gripOffset() {
  return dragging.grip;
}

/** Starts to watch a drag in this document. @param {number} sourceId */
export function watchDrag(sourceId) {
  const source = nodeOf(sourceId);
  const item = source && itemOf(source);
  // What the page puts between the items for the drag, such as a drop mark, moves none of them.
  const parent = item?.parentNode;
  const before = [...(parent?.children ?? [])];
  /** @param {Element[]} order @param {Set<Element>} among */
  const placeIn = (order, among) => (item ? order.filter((el) => among.has(el)).indexOf(item) : 0);
  const slot = () => {
    const now = [...(parent?.children ?? [])];
    return item?.parentNode !== parent || placeIn(now, new Set(before)) !== placeIn(before, new Set(now));
  };
  Object.assign(dragging, {
    start: null,
    item,
    source,
    began: performance.now(),
    grip: { x: 0, y: 0 },
    dropped: false,
    version: pageVersion(),
    slot,
    newcomers: new WeakSet(),
  });
  for (const root of allRoots()) newcomerWatcher.observe(root, { childList: true, subtree: true });
  for (const type of ['dragstart', 'drop']) addEventListener(type, noteDragEvent, true);
  addEventListener('pointerdown', noteGrip, true);
}

/** What the page has made of the drag so far. */
export function dragState() {
  return {
    native: dragging.start !== null && !dragging.start.defaultPrevented,
    refused: !!dragging.start?.defaultPrevented && dragging.item?.getAttribute('draggable') === 'true',
    dropped: dragging.dropped,
    moved: dragging.slot(),
    reacted: pageVersion() !== dragging.version,
    selected: getSelection()?.isCollapsed === false,
  };
}

/** Whether an element is the dragged item, a picture of it, or something that the drag has added. @param {Element} el */
export function isOfTheDrag(el) {
  newcomerWatcher.takeRecords().forEach(noteNewcomers);
  const { item, newcomers } = dragging;
  return el === item || newcomers.has(el) || el.textContent === item?.textContent;
}
