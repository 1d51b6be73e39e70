// Sees what a page makes of a drag.

import { allRoots, flatClosest, flatContains, flatParent, isOverlay, nodeOf } from '../dom/dom.js';
import { boxesOf, centreOf } from '../dom/hit.js';
import { tidy } from '../dom/names.js';
import { scrollOf } from './panes.js';
import { drawnText, isShown } from '../list/rows.js';
import { distanceBetween } from './sorting.js';
import { pageVersion } from '../dom/watch.js';

/** @typedef {import('../dom/hit.js').Point} Point */

const dragEvents = ['pointerdown', 'pointerup', 'dragstart', 'dragover', 'drop', 'input'];
/** The attributes by which a script puts an element somewhere. */
const placingAttribute = /^(style|transform|c?[xy]|d|points)$/;
const longestRowName = 40;

/** What has happened in this document since just before a drag's press. */
class DragWatch {
  /** @param {Element | null} source null if it is in another document */
  constructor(source) {
    this.source = source;
    this.text = source?.textContent ?? '';
    this.draggable = flatClosest(source, (el) => el.getAttribute('draggable') === 'true') !== null;
    /** The source and each element around it, with its parent. @type {Map<Element, Element | null>} */
    this.parents = new Map();
    for (let el = source; el; el = flatParent(el)) this.parents.set(el, flatParent(el));
    /** @type {Map<Element, Point>} */
    this.grips = new Map();
    this.box = source && scrolledBox(source);
    this.version = pageVersion();
    /** The last event of each type. @type {Record<string, MouseEvent | undefined>} */
    this.events = {};
    /** Whether each node that has come or gone was there at first. @type {Map<Node, boolean>} */
    this.wasThere = new Map();
    /** The first value of each attribute that has changed; a text's is under ''. @type {Map<Node, Map<string, string>>} */
    this.oldValues = new Map();
    this.observer = new MutationObserver((records) => this.note(records));
    const changes = { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true };
    for (const root of allRoots()) this.observer.observe(root, changes);
  }

  note(records = this.observer.takeRecords()) {
    for (const { type, target, addedNodes, removedNodes, attributeName, oldValue } of records) {
      for (const node of removedNodes) if (!this.wasThere.has(node)) this.wasThere.set(node, true);
      for (const node of addedNodes) if (!this.wasThere.has(node)) this.wasThere.set(node, false);
      if (type === 'childList' || isOverlay(target)) continue;
      const values = this.oldValues.get(target) ?? new Map();
      if (!values.has(attributeName ?? '')) values.set(attributeName ?? '', oldValue ?? '');
      this.oldValues.set(target, values);
    }
  }

  /** The attributes of a node that are not what they were. @param {Node} node */
  changesOf(node) {
    const now = (/** @type {string} */ name) => (node instanceof Element ? node.getAttribute(name) : node.nodeValue);
    return [...(this.oldValues.get(node) ?? [])]
      .filter(([name, old]) => old !== (now(name) ?? ''))
      .map(([name]) => name);
  }

  /** The nodes that have come, or gone, for good. @param {boolean} come */
  nodesThatHave(come) {
    const changed = [...this.wasThere].filter(([node, was]) => was !== come && node.isConnected === come);
    return changed.map(([node]) => node).filter((node) => !isOverlay(node));
  }
}

/** @type {DragWatch | null} */
let dragWatch = null;

/** @param {Event} event */
function noteDragEvent(event) {
  if (!dragWatch) return;
  dragWatch.events[event.type] = /** @type {MouseEvent} */ (event);
  if (!(event instanceof MouseEvent) || event.type !== 'pointerdown') return;
  for (const el of dragWatch.parents.keys()) {
    const { x, y } = centreOf(el.getBoundingClientRect());
    dragWatch.grips.set(el, { x: event.x - x, y: event.y - y });
  }
}

/** How far from its centre the source, or an element around it, was pressed. @param {Element} el */
export function gripOn(el) {
  return dragWatch?.grips.get(el);
}

/** An element's box, as it would be with its panes scrolled back. @param {Element} el */
function scrolledBox(el) {
  const [{ x, y, width, height }, scroll] = [el.getBoundingClientRect(), scrollOf(el)];
  return { x: x + scroll.x, y: y + scroll.y, width, height };
}

/**
 * Starts to watch a drag in this document, and returns whether it has a canvas in view, whose changes the DOM does not show.
 * @param {number} sourceId 0 if the source is in another document
 */
export function watchDrag(sourceId) {
  stopWatchingDrag();
  dragWatch = new DragWatch(nodeOf(sourceId));
  for (const type of dragEvents) addEventListener(type, noteDragEvent, true);
  return allRoots().some((root) => [...root.querySelectorAll('canvas')].some(isShown));
}

export function stopWatchingDrag() {
  dragWatch?.observer.disconnect();
  dragWatch = null;
}

/** The drag's last event of a type. @param {string} type */
export function lastDragEvent(type) {
  return dragWatch?.events[type];
}

/** What the page has made of the drag so far. */
export function dragState() {
  const start = lastDragEvent('dragstart');
  const [lifted, pressed] = [start?.target, lastDragEvent('pointerdown')?.target];
  return {
    stray: lifted instanceof Element && pressed instanceof Element && pressed.isConnected && !lifted.contains(pressed),
    native: !!start && !start.defaultPrevented,
    refused: !!start?.defaultPrevented && !!dragWatch?.draggable,
    reacted: pageVersion() !== dragWatch?.version,
  };
}

/** Whether an element is what is dragged, a picture of it, or something that the drag has added. @param {Element} el */
export function isOfTheDrag(el) {
  if (!dragWatch) return false;
  dragWatch.note();
  return dragWatch.parents.has(el) || dragWatch.wasThere.get(el) === false;
}

/** Whether the page has taken an element for what is dragged: it has changed its look, or begun an HTML5 drag in it. @param {Element} el */
export function isLifted(el) {
  dragWatch?.note();
  const started = lastDragEvent('dragstart')?.target;
  return (started instanceof Node && el.contains(started)) || !!dragWatch?.changesOf(el).length;
}

/** Whether the page has changed an element's attributes in the drag, if only for a while. @param {Element} el */
export function wasTouched(el) {
  return !!dragWatch?.oldValues.has(el);
}

/** Whether the drag has left all nodes and words as they were, and the page has taken no HTML5 drop. */
export function onlyLooksChanged() {
  const watch = dragWatch;
  if (!watch || watch.events.drop) return false;
  watch.note();
  const reworded = [...watch.oldValues.keys()].some((node) => node instanceof Text);
  return !reworded && !watch.nodesThatHave(true).length && !watch.nodesThatHave(false).length;
}

/** Whether the page has moved an element in the DOM during the drag. @param {Element} el */
export function wasReinserted(el) {
  return dragWatch?.wasThere.get(el) === true;
}

/** What a message calls an element: its first line of words. @param {Element | undefined} el */
export function wordsOf(el) {
  const text = el ? drawnText(el) : '';
  return tidy(text.match(/^.*\p{L}.*$/mu)?.[0] ?? text, longestRowName);
}

/** How the source's box differs, if the page has put it somewhere. @param {DragWatch} watch */
function shiftOf(watch) {
  const { source, box, parents } = watch;
  if (!source?.isConnected || !box || !isShown(source)) return null;
  const placed = [...parents].some(
    ([el, parent]) => flatParent(el) !== parent || watch.changesOf(el).some((name) => placingAttribute.test(name)),
  );
  const now = scrolledBox(source);
  // A splitter's bar is carried along by the pane that it sizes.
  const [from, to] = [lastDragEvent('pointerdown'), lastDragEvent('pointerup')];
  const by = { x: Math.round(now.x - box.x), y: Math.round(now.y - box.y) };
  const carried = from && to && (Math.abs(to.x - from.x - by.x) < 2 || Math.abs(to.y - from.y - by.y) < 2);
  const far = Math.hypot(by.x, by.y) > (placed ? 0 : 20);
  return far && (placed || carried) ? by : null;
}

/**
 * What is different now that the drag is over.
 * @param {number} targetId 0 if there is none in this document
 */
export function dragOutcome(targetId) {
  const watch = dragWatch;
  if (!watch) return {};
  watch.note();
  const { source, text, events } = watch;
  const target = nodeOf(targetId);
  const [come, gone] = [watch.nodesThatHave(true), watch.nodesThatHave(false)];
  const redrawn = new Set(gone.map((node) => node.textContent).filter(Boolean));
  const end = events.drop ?? events.pointerup ?? { x: 0, y: 0 };
  const wayTo = (/** @type {Element} */ el) => distanceBetween(centreOf(el.getBoundingClientRect()), end);
  const [appeared] = come
    .filter((node) => node instanceof Element)
    .filter((el) => !redrawn.has(el.textContent) && isShown(el) && boxesOf(el).length)
    .sort((a, b) => wayTo(a) - wayTo(b));
  const left = !!source && !source.isConnected;
  const twin = left && text ? come.find((node) => node.textContent?.includes(text)) : undefined;
  const holdsIt = !!target && !watch.parents.has(target);
  return {
    ...dragState(),
    dropped: !!events.drop,
    inside: holdsIt && (twin ? target.contains(twin) : flatContains(target, source)),
    gone: left && !twin,
    by: shiftOf(watch),
    value: events.input && source instanceof HTMLInputElement && source.type === 'range' ? source.value : '',
    appeared: appeared ? wordsOf(appeared) : null,
    changed:
      come.length + gone.length > 0 ||
      !!events.input ||
      [...watch.oldValues.keys()].some((node) => node.isConnected && watch.changesOf(node).length),
    selected: getSelection()?.isCollapsed === false,
  };
}
