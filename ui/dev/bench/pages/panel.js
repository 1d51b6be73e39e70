// The strip of controls at the top of every page. Each action on it raises the
// tally by one, so a list is right if it shows the next tally.
{
  let tally = Number(new URLSearchParams(location.search).get('tally'));
  const show = () => document.getElementById('bench-tally')?.replaceChildren(`Tally ${tally}.`);
  const raise = () => {
    tally++;
    show();
  };
  /** @type {(id: string, type: string, handler: (event: Event) => unknown) => void} */
  const on = (id, type, handler) => document.getElementById(`bench-${id}`)?.addEventListener(type, handler);

  on('click', 'click', raise);
  on('request', 'click', () => fetch('/answer-in-100-ms').then(raise));
  on('left', 'pointerenter', (event) => event instanceof PointerEvent && event.buttons === 0 && raise());
  on('right', 'pointerenter', (event) => event instanceof PointerEvent && event.buttons === 0 && raise());
  on('field', 'input', ({ target }) => target instanceof HTMLInputElement && target.value.endsWith('!') && raise());
  on('tray', 'dragover', (event) => event.preventDefault());
  on('tray', 'drop', raise);
  show();
}
