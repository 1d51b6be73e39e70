// The function that an export with a drag carries. The limits on locate.js hold for it too.

/**
 * @param {Element} target
 * @param {{place: string, dx: number, dy: number}} drag dx and dy lead from the target's middle to the source's
 * @returns {number[]} where to let go, from the target's middle
 */
export function dropOffset(target, { place, dx, dy }) {
  const box = target.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const side = place === 'on' ? 0 : place === 'after' ? 1 : -1;
  // What is dropped on a column's heading goes to the top of the list under it.
  const heading = side ? null : target.closest('h1, h2, h3, h4, h5, h6, [role=heading]');
  const under = (heading?.nextElementSibling ?? heading?.parentElement?.nextElementSibling)?.getBoundingClientRect();
  const fromAside = under && (x + dx < under.left || x + dx > under.right);
  if (fromAside && under.top > y && under.top < box.bottom + 48) {
    return [0, under.top + Math.min(16, under.height / 3) - y];
  }
  // The target may be one line of a card in a stack of cards.
  /** @param {Element | null | undefined} card */
  const isStacked = (card) =>
    !!card?.className &&
    card.clientHeight < 200 &&
    [card.previousElementSibling, card.nextElementSibling].some(
      (next) =>
        next?.className === card.className && next.getBoundingClientRect().left === card.getBoundingClientRect().left,
    );
  let item = [target, target.parentElement, target.parentElement?.parentElement].find(isStacked) ?? target;
  const line = item.getBoundingClientRect();
  for (; item.parentElement; item = item.parentElement) {
    const list = item.parentElement.getBoundingClientRect();
    if (x + dx >= list.left && x + dx <= list.right && y + dy >= list.top && y + dy <= list.bottom) {
      // Within one list, an item takes the place of the last neighbour whose middle it has passed.
      const inRow = Math.abs(dy) < item.getBoundingClientRect().height / 2;
      const travel = -Math.sign(inRow ? dx : dy);
      const nearer = side < 0 ? item.previousElementSibling : item.nextElementSibling;
      const last = ((side === -travel && nearer) || item).getBoundingClientRect();
      const part = 0.5 + travel * (side ? 0.3 : 0.15);
      const way = inRow ? last.x + last.width * part - x : last.y + last.height * part - y;
      // A target that is no list's item must not be missed.
      const most = side ? Infinity : inRow ? 0.4 * box.width : line.height - 0.6 * box.height;
      const offset = Math.max(-most, Math.min(most, way));
      return inRow ? [offset, 0] : [0, offset];
    }
    if (list.height > line.height + 48) break; // too tall to be the target's own row
  }
  if (side <= 0) return [(side * box.width) / 4, -Math.min(side ? Infinity : 4, box.height / 4)];
  // In another list, the place after an item is the start of the next one, or the room at the end.
  const own = item.getBoundingClientRect();
  const next = item.nextElementSibling?.getBoundingClientRect();
  if (next?.height && next.top < own.bottom - 1) return [box.width / 4, box.height / 4];
  const end = item.parentElement?.getBoundingClientRect().bottom ?? own.bottom;
  return [0, Math.min(own.bottom + own.height / 3, end - 3) - y];
}
