// What all routines share. A routine runs in the page, and yields what only the test's tool can do:
// an element to click, a key to press, an offset [x, y] to move the pointer by, "release" for the
// mouse button, or "check" once it has done its work, after which the page may leave. It fails by throwing.
// The limits on locate.js hold for these files too, and they share one scope.

/** @typedef {AsyncGenerator<Element | string | number[], void>} Routine */

/** @param {number} ms */
export function pause(ms) {
  return new Promise((wake) => setTimeout(wake, ms));
}

/** @template T @param {() => T} look @param {number} ms */
export async function awaited(look, ms) {
  for (const end = Date.now() + ms; !look() && Date.now() < end; ) await pause(30);
  return look();
}

/** @param {string | null | undefined} text */
export function folded(text) {
  return (text ?? '').replace(/[\s\u200b\ufeff]+/g, ' ').trim();
}

/** @param {any} element */
export function shownText(element) {
  /** biome-ignore lint/performance/useDomNodeTextContent: hidden text must not count, and blocks must stay apart */
  return folded(element.innerText);
}

/** @param {Element} element */
export function isSeen(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
}

/** @param {any} outer @param {any} inner @returns {boolean} */
export function holds(outer, inner) {
  return !!inner && (inner === outer || holds(outer, inner.assignedSlot ?? inner.parentNode ?? inner.host));
}

// Says what a press on the middle of an element would hit in place of the surface, or returns "".
/** @param {Element} element @param {Element} surface */
export function coverOf(element, surface = element) {
  const cover = () => {
    const box = [...element.getClientRects()].find((part) => part.width > 0) ?? element.getBoundingClientRect();
    const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
    const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
    const root = /** @type {Document} */ (element.getRootNode());
    const hit = box.bottom > 0 && box.top < innerHeight ? root.elementFromPoint?.(x, y) : null;
    if (holds(surface, hit) || (hit?.closest('label')?.control ?? null) === element) return '';
    // What takes no pointer events is pressed through the card that it is drawn on.
    const card = holds(hit, element) ? hit : hit?.parentElement;
    if (getComputedStyle(element).pointerEvents === 'none' && holds(card, element) && !holds(card, document.body))
      return '';
    return hit ? 'is covered by '.concat(hit.localName, hit.id && '#', hit.id) : 'is out of reach';
  };
  // A scroll closes the menu that the pointer holds open, so it comes second.
  if (cover()) element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  return cover();
}

// Says why a person could not use an element, or returns "".
/** @param {Element} element @param {Element} surface */
export function obstacleTo(element, surface = element) {
  return element.closest('[aria-disabled=true]') || element.matches(':disabled, button:disabled *')
    ? 'is disabled'
    : coverOf(element, surface);
}

// Whether a press on an element rightly goes to the card that it is drawn on, which a test's tool takes for a cover.
/** @param {Element} element */
export function passesThrough(element) {
  return getComputedStyle(element).pointerEvents === 'none' && !obstacleTo(element);
}
