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
  for (let item = target; item.parentElement; item = item.parentElement) {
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
      const most = side ? Infinity : 0.4 * (inRow ? box.width : box.height);
      const offset = Math.max(-most, Math.min(most, way));
      return inRow ? [offset, 0] : [0, offset];
    }
    if (list.height > box.height + 48) break; // too tall to be the target's own row
  }
  return side ? [(side * box.width) / 4, (side * box.height) / 4] : [0, -Math.min(4, box.height / 4)];
}
