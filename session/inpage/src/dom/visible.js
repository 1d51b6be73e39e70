// Whether styles show an element. For what a clip hides, see clip.js.

import { flatClosest, selectEverywhere } from './dom.js';
import { styleOf } from './facts.js';
import { markupOf } from './markup.js';
import { labelsOf } from './names.js';

/**
 * Whether an element is drawn, and not inert. It may yet be covered or scrolled away.
 * @param {Element} el
 * @returns {boolean}
 */
export function isShown(el) {
  if (el.localName === 'area') return imageOf(el) !== null;
  if (el.checkVisibility({ visibilityProperty: true })) return true;
  const style = styleOf(el);
  const boxed = style.display === 'contents' && flatClosest(el, (outer) => styleOf(outer).display !== 'contents');
  return !!boxed && style.visibility === 'visible' && boxed.checkVisibility();
}

/** The image that an area of a map lies on. @param {Element} area */
export function imageOf(area) {
  const name = area.closest('map')?.getAttribute('name');
  const root = /** @type {Document | ShadowRoot} */ (area.getRootNode());
  const images = name ? [...root.querySelectorAll(`img[usemap="#${CSS.escape(name)}"]`)] : [];
  return images.find(isShown) ?? null;
}

/** The types of input that a page commonly hides, and has a label stand for. */
export const proxiedTypes = new Set(['checkbox', 'radio', 'file']);

/** The visible labels that take the presses of such an input. @param {Element} el */
export function proxyLabelsOf(el) {
  return proxiedTypes.has(markupOf(el).type) ? (labelsOf(el) ?? []).filter(isShown) : [];
}

/** The topmost modal dialog, which makes all else inert. */
export function topModal() {
  const modals = selectEverywhere('dialog:modal');
  return modals.findLast((modal) => modal.matches(':focus-within')) ?? modals.at(-1) ?? null;
}
