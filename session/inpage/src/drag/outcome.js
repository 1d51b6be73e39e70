// Says what a drag has changed in a document.

import { boxesOf } from '../dom/boxes.js';
import { flatContains, flatParent } from '../dom/dom.js';
import { centreOf } from '../dom/geometry.js';
import { isShown } from '../dom/visible.js';
import { distanceBetween } from '../input/geometry.js';
import { wordsOf } from './items.js';
import { unscrolledPlace } from './panes.js';

/** @typedef {import('./watch.js').DragWatch} DragWatch */

/** The attributes by which a script puts an element somewhere. */
const placingAttribute = /^(style|transform|c?[xy]|d|points)$/;
/** A splitter's bar is moved by the pane that it sizes. It counts if it went this far, and this close to as far as the pointer. */
const shortestCarry = 20;
const carryTolerance = 2;

/** How far the source has moved, if the page has put it somewhere. @param {DragWatch} watch */
function shiftOf(watch) {
  const { source, place, parents } = watch;
  if (!source?.isConnected || !place || !isShown(source)) return null;
  const placed = [...parents].some(
    ([el, parent]) => flatParent(el) !== parent || watch.changesOf(el).some((name) => placingAttribute.test(name)),
  );
  const now = unscrolledPlace(source);
  const by = { x: Math.round(now.x - place.x), y: Math.round(now.y - place.y) };
  const { pointerdown: from, pointerup: to } = watch.events;
  const carried =
    from && to && Math.min(Math.abs(to.x - from.x - by.x), Math.abs(to.y - from.y - by.y)) < carryTolerance;
  return (placed || carried) && Math.hypot(by.x, by.y) > (placed ? 0 : shortestCarry) ? by : null;
}

/**
 * The fields of inpage.DragOutcome, once the drag is over.
 * @param {DragWatch} watch
 * @param {Element | null} destination null if there is none in this document
 */
export function dragOutcome(watch, destination) {
  const { source, text, events } = watch;
  const nodes = watch.addedOrRemoved();
  const added = nodes.filter((node) => node.isConnected);
  const redrawn = new Set(nodes.map((node) => !node.isConnected && node.textContent).filter(Boolean));
  const end = events.drop ?? events.pointerup ?? { x: 0, y: 0 };
  const wayTo = (/** @type {Element} */ el) => distanceBetween(centreOf(el.getBoundingClientRect()), end);
  const [appeared] = added
    .filter((node) => node instanceof Element)
    .filter((el) => !redrawn.has(el.textContent) && isShown(el) && boxesOf(el).length)
    .sort((a, b) => wayTo(a) - wayTo(b));
  const left = !!source && !source.isConnected;
  const copy = left && text ? added.find((node) => node.textContent?.includes(text)) : undefined;
  const wasOutside = !!destination && !watch.parents.has(destination);
  const modified = watch.oldValues.keys().some((node) => node.isConnected && watch.changesOf(node).length);
  return {
    ...watch.state(),
    dropped: !!events.drop,
    inside: wasOutside && (copy ? destination.contains(copy) : flatContains(destination, source)),
    gone: left && !copy,
    by: shiftOf(watch),
    value: events.input && source instanceof HTMLInputElement && source.type === 'range' ? source.value : '',
    appeared: appeared ? wordsOf(appeared) : null,
    changed: nodes.length > 0 || !!events.input || modified,
    selected: getSelection()?.isCollapsed === false,
  };
}
