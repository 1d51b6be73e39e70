// Messages to and from the page's own world: see main/bridge.js.

/**
 * @param {string} name
 * @param {(event: any) => void} handler
 */
export function onMain(name, handler) {
  performance.addEventListener(`${channel}<${name}`, handler);
}

/**
 * The main world has answered, if it does, by the time that this returns.
 * @param {string} name
 * @param {Node} [node]
 */
export function tellMain(name, node) {
  performance.dispatchEvent(new FocusEvent(`${channel}>${name}`, { relatedTarget: node }));
}

/** Whether this document runs no listeners or timers, as in a sandbox without scripts. */
export function runsNoScripts() {
  const probe = new EventTarget();
  probe.addEventListener('probe', (event) => event.preventDefault());
  return probe.dispatchEvent(new Event('probe', { cancelable: true })); // true if nothing has cancelled it
}
