import { find, findAll, say } from './dom.js';

/** A press becomes a drag once the pointer has gone this many pixels. */
const dragThreshold = 4;

/**
 * Puts a chip before the first one in the list whose middle is below y.
 * @param {HTMLElement} chip
 * @param {HTMLElement} list
 * @param {number} y
 */
function place(chip, list, y) {
  const next = [...list.querySelectorAll('.chip')].find((other) => {
    const box = other.getBoundingClientRect();
    return other !== chip && y < box.top + box.height / 2;
  });
  list.insertBefore(chip, next ?? null);
}

/**
 * Lets the pointer carry an element, and reports where it was let go.
 * @param {HTMLElement} element
 * @param {(dx: number, dy: number, y: number) => void} dropped
 */
function carry(element, dropped) {
  element.addEventListener('pointerdown', (press) => {
    if (press.button !== 0) return;
    const held = new AbortController();
    let lifted = false;
    /** @param {PointerEvent} event */
    const move = (event) => {
      const [dx, dy] = [event.clientX - press.clientX, event.clientY - press.clientY];
      lifted ||= Math.hypot(dx, dy) >= dragThreshold;
      if (lifted) element.style.translate = `${dx}px ${dy}px`;
    };
    /** @param {PointerEvent} event */
    const release = (event) => {
      held.abort();
      element.style.translate = '';
      if (lifted && event.type === 'pointerup') {
        dropped(event.clientX - press.clientX, event.clientY - press.clientY, event.clientY);
      }
    };
    element.setPointerCapture(press.pointerId);
    element.addEventListener('pointermove', move, { signal: held.signal });
    element.addEventListener('pointerup', release, { signal: held.signal });
    element.addEventListener('pointercancel', release, { signal: held.signal });
  });
}

/** @type {HTMLElement | undefined} */
let dragged;

for (const card of findAll('[draggable]')) {
  card.addEventListener('dragstart', (event) => {
    dragged = card;
    event.dataTransfer?.setData('text/plain', card.textContent);
  });
  card.addEventListener('dragend', () => {
    dragged = undefined;
  });
}

for (const column of findAll('.column')) {
  column.addEventListener('dragover', (event) => {
    if (dragged) event.preventDefault();
  });
  column.addEventListener('drop', (event) => {
    event.preventDefault();
    if (!dragged) return;
    place(dragged, column, event.clientY);
    say(`Moved ${dragged.textContent} to ${column.ariaLabel}`);
  });
}

for (const chip of findAll('#queue .chip')) {
  carry(chip, (_dx, dy, y) => {
    // A chip that is let go on the middle of another takes its place, whichever way it came.
    place(chip, find('#queue', HTMLElement), y + Math.sign(dy) * dragThreshold);
    const order = findAll('#queue .chip').map((each) => each.textContent);
    say(`The queue is now ${order.join(', ')}`);
  });
}

const magnet = find('#magnet', HTMLElement);
const fridge = find('#fridge', HTMLElement);
carry(magnet, (dx, dy) => {
  const left = Math.round(Math.max(0, Math.min(magnet.offsetLeft + dx, fridge.clientWidth - magnet.offsetWidth)));
  const top = Math.round(Math.max(0, Math.min(magnet.offsetTop + dy, fridge.clientHeight - magnet.offsetHeight)));
  Object.assign(magnet.style, { left: `${left}px`, top: `${top}px` });
  say(`The magnet is at ${left}, ${top}`);
});
