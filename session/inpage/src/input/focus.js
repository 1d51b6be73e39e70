// Where a key would go, and which elements may take over from a field while it is typed into.

import { deepFocus, flatClosest, flatContains, flatParent } from '../dom/dom.js';
import { styleOf } from '../dom/facts.js';
import { centreOf, isWithin } from '../dom/geometry.js';
import { markupOf } from '../dom/markup.js';
import { nameOf } from '../dom/names.js';
import { isShown } from '../dom/visible.js';
import { Takes } from '../generated.js';
import { isShortBox, isTextField, selectionOf, textOfField } from './fields.js';
import { fold } from './text.js';

/** How many levels up the boxes of one split code or date meet. */
const widgetDepth = 4;
/** A field that is thinner than this is only there to catch keys. */
const thinnestField = 5;

/** @param {Element} el */
export function dialogOf(el) {
  return flatClosest(el, (outer) => markupOf(outer).role.endsWith('dialog'));
}

/** Whether two fields are boxes of one split code or date, in that order. @param {Element} box @param {Element} next */
export function isNextBox(box, next) {
  if (!isShortBox(box) || !isShortBox(next) || box.localName !== next.localName) return false;
  let widget = box;
  for (let up = 0; up < widgetDepth && !flatContains(widget, next); up++) widget = flatParent(widget) ?? widget;
  const [own, other] = [box.getBoundingClientRect(), next.getBoundingClientRect()];
  const follows =
    box.getRootNode() !== next.getRootNode() || box.compareDocumentPosition(next) & Node.DOCUMENT_POSITION_FOLLOWING;
  return !!follows && flatContains(widget, next) && other.top < own.bottom + own.height && other.bottom > own.top;
}

/**
 * Whether an element is the field drawn anew, or the editor that has opened on it.
 * @param {{field: Element, place: DOMRect, name: string, allowedText: string}} typing
 * @param {Element} next
 */
export function isReplacement({ field, place, name, allowedText }, next) {
  const box = next.getBoundingClientRect();
  const samePlace = isWithin(centreOf(box), place) || isWithin(centreOf(place), box);
  if (!isTextField(field)) return samePlace || flatContains(field, next);
  if (!allowedText.includes(fold(textOfField(next)))) return false;
  if (!next.matches('input,textarea')) return !field.matches('input') && samePlace && !isShown(field);
  const shares = (/** @type {string} */ key) =>
    !!field.getAttribute(key) && field.getAttribute(key) === next.getAttribute(key);
  const alike =
    markupOf(field).type === markupOf(next).type && (shares('id') || shares('name') || nameOf(next) === name);
  return alike && (samePlace || !isShown(field));
}

/** The element that a key would type into: in rich text, the one around the selection. @param {Element} field */
export function receiverOfKeys(field) {
  const focus = deepFocus();
  if (!(focus instanceof HTMLElement) || !focus.isContentEditable || focus === field) return focus;
  const selection = selectionOf(focus);
  const around = selection?.rangeCount ? selection.getRangeAt(0).commonAncestorContainer : null;
  const el = around instanceof Element ? around : (around?.parentElement ?? focus);
  if (field instanceof HTMLElement && field.isContentEditable && field.contains(el)) return field;
  return flatClosest(el, (outer) => outer === focus || styleOf(outer).display !== 'inline');
}

/** Whether an element takes keys for a canvas or a cell: it is around that, or is a field that nobody sees. @param {Element} focus @param {Element} el */
export function takesKeysFor(focus, el) {
  if (flatContains(focus, el)) return true;
  const { width, height } = focus.getBoundingClientRect();
  return (
    markupOf(focus).takes === Takes.text && (styleOf(focus).opacity === '0' || Math.min(width, height) < thinnestField)
  );
}
