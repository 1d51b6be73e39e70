// Records what a page does during a drag.

import { allRoots, flatClosest, flatParent, isOverlay } from '../dom/dom.js';
import { centreOf } from '../dom/geometry.js';
import { pageVersion } from '../dom/watch.js';
import { shifted } from '../input/geometry.js';
import { unscrolledPlace } from './panes.js';

const dragEvents = ['pointerdown', 'pointerup', 'dragstart', 'dragover', 'drop', 'input'];

/** What has happened in this document since just before a drag's press. */
export class DragWatch {
  /** The source and each element around it, with its parent. @type {Map<Element, Element | null>} */
  parents = new Map();
  /** How far from its centre each of those was pressed. @type {Map<Element, Point>} */
  grips = new Map();
  /** The last event of each type. @type {Record<string, MouseEvent | undefined>} */
  events = {};
  /** Whether each node that has come or gone was there at first. @type {Map<Node, boolean>} */
  wasThere = new Map();
  /** The first value of each attribute that has changed; a text's is under ''. @type {Map<Node, Map<string, string>>} */
  oldValues = new Map();
  observer = new MutationObserver((records) => this.update(records));

  /** @param {Element | null} source null if it is in another document */
  constructor(source) {
    this.source = source;
    this.text = source?.textContent ?? '';
    this.draggable = flatClosest(source, (el) => el.getAttribute('draggable') === 'true') !== null;
    for (let el = source; el; el = flatParent(el)) this.parents.set(el, flatParent(el));
    this.place = source && unscrolledPlace(source);
    this.version = pageVersion();
    const changes = { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true };
    for (const root of allRoots()) this.observer.observe(root, changes);
    for (const type of dragEvents) addEventListener(type, this, true);
  }

  stop() {
    this.observer.disconnect();
    for (const type of dragEvents) removeEventListener(type, this, true);
  }

  /** @param {any} event */
  handleEvent(event) {
    this.events[event.type] = event;
    if (event.type !== 'pointerdown') return;
    for (const el of this.parents.keys()) this.grips.set(el, shifted(event, centreOf(el.getBoundingClientRect()), -1));
  }

  update(records = this.observer.takeRecords()) {
    for (const { type, target, addedNodes, removedNodes, attributeName, oldValue } of records) {
      for (const node of removedNodes) if (!this.wasThere.has(node)) this.wasThere.set(node, true);
      for (const node of addedNodes) if (!this.wasThere.has(node)) this.wasThere.set(node, false);
      if (type === 'childList' || isOverlay(target)) continue;
      const values = this.oldValues.get(target) ?? new Map();
      if (!values.has(attributeName ?? '')) values.set(attributeName ?? '', oldValue ?? '');
      this.oldValues.set(target, values);
    }
  }

  /** Whether the page has begun an HTML5 drag. */
  get native() {
    return this.events.dragstart?.defaultPrevented === false;
  }

  /** The fields of inpage.DragState. */
  state() {
    const { dragstart, pointerdown } = this.events;
    const [lifted, pressed] = [dragstart?.target, pointerdown?.target];
    const stayed = pressed instanceof Element && pressed.isConnected;
    const stray = stayed && lifted instanceof Element && !lifted.contains(pressed);
    const refused = !!dragstart?.defaultPrevented && this.draggable;
    return { stray, refused, native: this.native, reacted: pageVersion() !== this.version };
  }

  /** The attributes of a node that are not what they were. @param {Node} node */
  changesOf(node) {
    const now = (/** @type {string} */ name) => (node instanceof Element ? node.getAttribute(name) : node.nodeValue);
    return [...(this.oldValues.get(node) ?? [])]
      .filter(([name, old]) => old !== (now(name) ?? ''))
      .map(([name]) => name);
  }

  /** The nodes that are in the page and were not, or the other way round. */
  addedOrRemoved() {
    this.update();
    return [...this.wasThere].flatMap(([node, was]) => (node.isConnected === was || isOverlay(node) ? [] : [node]));
  }

  /** Whether an element is what is dragged, or something that the drag has added, such as its picture. @param {Element} el */
  belongsToDrag(el) {
    this.update();
    return this.parents.has(el) || this.wasThere.get(el) === false;
  }

  /** Whether the page has taken an element for what is dragged: it has changed its look, or begun an HTML5 drag in it. @param {Element} el */
  isLifted(el) {
    this.update();
    const started = this.events.dragstart?.target;
    return (started instanceof Node && el.contains(started)) || this.changesOf(el).length > 0;
  }

  /** Whether the page has changed an element's attributes, if only for a while. @param {Element} el */
  wasModified(el) {
    return this.oldValues.has(el);
  }

  /** Whether the page has moved an element in the DOM. @param {Element} el */
  wasReinserted(el) {
    return this.wasThere.get(el) === true;
  }

  /** Whether all nodes and words are as they were, and the page has taken no HTML5 drop. */
  onlyLooksChanged() {
    if (this.events.drop || this.addedOrRemoved().length) return false;
    return ![...this.oldValues.keys()].some((node) => node instanceof Text);
  }
}
