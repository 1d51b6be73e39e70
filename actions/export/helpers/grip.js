// Where a drag takes hold.

// Returns the handle of the item that source is in, if it has one; else source.
/** @param {Element} source */
export function handleOf(source) {
  /** @param {Element | null} element */
  const grips = (element) =>
    !!element &&
    (/grab|move/.test(getComputedStyle(element).cursor) ||
      /sortable|draggable/i.test(element.ariaRoleDescription ?? ''));
  if (grips(source) || source.matches('[draggable=true]')) return source;
  for (let item = source, depth = 0; item.parentElement && depth < 4; item = item.parentElement, depth++) {
    const handles = [...item.querySelectorAll('*')].filter(
      (inner) => grips(inner) && !grips(inner.parentElement) && inner.checkVisibility(),
    );
    if (handles.length === 1) return handles[0];
    const hasTwin = [item.previousElementSibling, item.nextElementSibling].some(
      (next) => next?.tagName === item.tagName && next.className === item.className,
    );
    const inline = getComputedStyle(item).display.startsWith('inline');
    // Further out, a handle would be that of another item.
    if (handles.length > 1 || item.matches('li, tr, [role=listitem], [role=row]') || (hasTwin && !inline)) break;
  }
  return source;
}
