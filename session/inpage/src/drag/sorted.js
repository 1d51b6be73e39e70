// Finds where a list has put an item that was dropped in it, and how another drag would correct that.

import { deepHit, flatContains } from '../dom/dom.js';
import { centreOf } from '../dom/geometry.js';
import { nextFrame } from '../settle/settle.js';
import { wordsOf } from './items.js';

/** @typedef {import('./sorting.js').Sorting} Sorting */

/** How long a list may take to show its new order by ways that settling does not follow. WordPress draws it when idle. */
const latestRedraw = 600;
/** How far past a list's last row to look for space that is the list's own. */
const distancesPastEnd = [8, 24, 48, 96];

/** readSorted(), once the item is in its place or has had time to get there. @param {import('./drop.js').DropPlan} plan */
export async function sortOutcome(plan) {
  const { likeliest, watch } = plan;
  const maySort =
    likeliest?.inFlow && likeliest.sameList && likeliest.origin.some(Boolean) && watch.wasModified(likeliest.item.el);
  for (const deadline = performance.now() + latestRedraw; ; await nextFrame()) {
    const outcome = readSorted(plan);
    const final = outcome ? outcome.right : !maySort || !plan.source?.isConnected;
    if (final || performance.now() > deadline) return outcome;
  }
}

/**
 * Where the item has ended, if it is a list's, and whether that is the wanted place. If the page sorted it only at the drop,
 * and put it elsewhere, `again` says how a second drag gets it there.
 * @param {import('./drop.js').DropPlan} plan
 */
function readSorted(plan) {
  const { watch, sortings, likeliest, rows, seen, place, source } = plan;
  /** What is dropped on a zone may be put beside it, and that is no list. @param {Sorting} each */
  const hasSorted = (each) =>
    place === 'on' ? each.alike && each.item.find(each.list) && each.isRearranged(true) : each.isRearranged(true);
  const moved = seen?.isRearranged(true) ? seen : sortings.find(hasSorted);
  // A list that puts an item before the row under it takes a drop on the very next row for the item's own place.
  const next = !!rows && rows.item.el.nextElementSibling === rows.neighbour.el;
  const putBack = next && (plan.showsLine || (watch.native && watch.wasReinserted(rows.item.el)));
  const ignored =
    next && watch.wasModified(rows.item.el) && watch.wasModified(rows.neighbour.el) && watch.onlyLooksChanged();
  const sorting = moved ?? seen ?? (place !== 'on' ? likeliest : putBack || ignored ? rows : null);
  if (!sorting?.list.isConnected) return null;
  const way = sorting.wayToGo(true);
  const now = sorting.describe();
  if (!moved && place === 'on' && !now && !source?.isConnected) return null; // merged with its neighbour, or filed in it
  // A column that does not sort takes a card that is dropped on another, and puts it where it will.
  const right = way === 0 || (!!moved && !seen && place === 'on' && !sorting.sameList);
  // A list that marks the row under the pointer, and then does nothing, has taken the drop for the item's own place.
  const marked = place !== 'on' && watch.wasModified(sorting.neighbour.el);
  const sortsAtDrop = !seen && (moved || plan.corrects || putBack || marked);
  const again = sortsAtDrop && !right ? correctionOf(sorting, way, source) : null;
  const declined = !moved && place === 'on' && plan.previewed;
  const names = { previous: wordsOf(now?.previous), next: wordsOf(now?.next) };
  return { right, moved: !!moved, declined, again, ...now, ...names };
}

/**
 * The drag that takes an item from where a drop has put it to the wanted place. A drop that fell short is tried from
 * the other side of the gap. One that overshot is tried as it was, since the item now comes from the other direction.
 * @param {Sorting} sorting
 * @param {number | null} way
 * @param {Element | null} source
 */
function correctionOf(sorting, way, source) {
  const item = sorting.marker(true);
  const [named, side] = [sorting.neighbour.find(), sorting.side];
  if (!item || !named) return null;
  const from = source && flatContains(item, source) ? source : item;
  if (way !== sorting.firstWay) return { source: from, destination: named, after: side > 0 };
  const other = sorting.wanted[side > 0 ? 1 : 0]?.find();
  if (other) return { source: from, destination: other, after: side < 0 };
  // JupyterLab always drops before a row. At the end of a list, the other side is the bare space beyond its last row.
  const box = named.getBoundingClientRect();
  const [{ x, y }, middle] = [sorting.flow, centreOf(box)];
  const beyond = distancesPastEnd.find((gap) => {
    const hit = deepHit(middle.x + side * x * (box.width / 2 + gap), middle.y + side * y * (box.height / 2 + gap));
    return hit && hit !== named && flatContains(hit, named);
  });
  return beyond ? { source: from, destination: named, after: side > 0, beyond } : null;
}
