// Finds where a list has put an item that was dropped in it, and how another drag would correct that.

import { deepHit, flatContains, idOf } from '../dom/dom.js';
import { dragState, onlyLooksChanged, wasReinserted, wasTouched, wordsOf } from './drag.js';
import { currentDrop, towards } from './drop.js';
import { centreOf } from '../dom/hit.js';
import { nextFrame } from '../settle/settle.js';

/** @typedef {import('./sorting.js').Sorting} Sorting */

/** How long a list may take to show its new order by ways that settling does not follow. WordPress draws it when idle. */
const latestRedraw = 600;

/** readSorted(), once the item is in its place or has had time to get there. */
export async function sortOutcome() {
  const plan = currentDrop();
  if (!plan) return null;
  const { likeliest } = plan;
  const maySort =
    !!likeliest &&
    likeliest.inFlow &&
    likeliest.atHome &&
    !!likeliest.origin.find(Boolean) &&
    wasTouched(likeliest.item.el);
  for (const end = performance.now() + latestRedraw; ; await nextFrame()) {
    const outcome = readSorted(plan);
    const final = outcome ? outcome.right : !maySort || !plan.source?.isConnected;
    if (final || performance.now() > end) return outcome;
  }
}

/**
 * Where the item has ended, if it is a list's, and whether that is the wanted place. If the page sorted it only at the drop,
 * and put it elsewhere, `again` says how a second drag gets it there.
 * @param {import('./drop.js').DropPlan} plan
 */
function readSorted(plan) {
  const { sortings, likeliest, rows, seen, place, source } = plan;
  /** What is dropped on a zone may be put beside it, and that is no list. @param {Sorting} each */
  const hasSorted = (each) =>
    place === 'on' ? each.alike && each.item.find(each.list) && each.isRearranged(true) : each.isRearranged(true);
  const moved = seen?.isRearranged(true) ? seen : sortings.find(hasSorted);
  // A list that puts an item before the row under it takes a drop on the very next row for the item's own place.
  const next = !!rows && rows.item.el.nextElementSibling === rows.neighbour.el;
  const putBack = next && (plan.lined || (dragState().native && wasReinserted(rows.item.el)));
  const ignored = next && wasTouched(rows.item.el) && wasTouched(rows.neighbour.el) && onlyLooksChanged();
  const sorting = moved ?? seen ?? (place !== 'on' ? likeliest : putBack || ignored ? rows : null);
  if (!sorting?.list.isConnected) return null;
  const error = sorting.error(true);
  const now = sorting.describe();
  if (!moved && place === 'on' && !now && !source?.isConnected) return null; // merged with its neighbour, or filed in it
  // A column that does not sort takes a card that is dropped on another, and puts it where it will.
  const right = error === 0 || (!!moved && !seen && place === 'on' && !sorting.atHome);
  // A list that marks the row under the pointer, and then does nothing, has taken the drop for the item's own place.
  const marked = place !== 'on' && wasTouched(sorting.neighbour.el);
  const sortsAtDrop = !seen && (moved || plan.corrects || putBack || marked);
  const again = sortsAtDrop && !right ? correctionOf(sorting, error, source) : null;
  const declined = !moved && place === 'on' && plan.previewed;
  return {
    right,
    moved: !!moved,
    declined,
    again,
    ...now,
    previous: wordsOf(now?.previous),
    next: wordsOf(now?.next),
  };
}

/**
 * The drag that takes an item from where a drop has put it to the wanted place. A drop that fell short is tried from
 * the other side of the gap. One that overshot is tried as it was, since the item now comes from the other direction.
 * @param {Sorting} sorting
 * @param {number | null} error
 * @param {Element | null} source
 */
function correctionOf(sorting, error, source) {
  const item = sorting.marker(true);
  const [named, side] = [sorting.neighbour.find(), sorting.side];
  if (!item || !named) return null;
  const from = idOf(source && flatContains(item, source) ? source : item);
  if (error !== sorting.firstError) return { source: from, target: idOf(named), after: side > 0 };
  const other = sorting.wanted[side > 0 ? 1 : 0]?.find();
  if (other) return { source: from, target: idOf(other), after: side < 0 };
  // At the end of a list, the other side is the bare space beyond its last row.
  const box = named.getBoundingClientRect();
  const [heading, middle] = [towards(sorting.flow, side), centreOf(box)];
  const beyond = [8, 24, 48, 96].find((way) => {
    const hit = deepHit(middle.x + heading.x * (box.width / 2 + way), middle.y + heading.y * (box.height / 2 + way));
    return hit && hit !== named && flatContains(hit, named);
  });
  return beyond ? { source: from, target: idOf(named), after: side > 0, beyond } : null;
}
