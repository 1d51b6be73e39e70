// Follows messages, as work.js does other work: those that a page sends itself, and those to its workers.

import { addListener, apply, onMessage, sendText, withOwnMethods, wrap } from './bridge.js';
import { beginWork, endWork, giveUp, isCaused, longestTimer, owners, waitAgain } from './causes.js';
import { followEvents, globals, nativeTimeout, once, nativeThen, wrapPromises } from './work.js';

/** Frameworks schedule their rendering by posting to a MessageChannel. */
export function wrapMessages() {
  /** @type {WeakMap<object, object>} */
  const peers = withOwnMethods(new WeakMap());
  /** @type {WeakMap<object, object>} */
  const firstPorts = withOwnMethods(new WeakMap());
  for (const name of ['port1', 'port2']) {
    wrap(MessageChannel.prototype, name, (native, self, args) => {
      const port = apply(native, self, args);
      const other = firstPorts.get(self);
      if (!other) firstPorts.set(self, port);
      else if (other !== port) peers.set(port, other).set(other, port);
      return port;
    });
  }
  /** @type {WeakSet<object>} */
  const workerPorts = withOwnMethods(new WeakSet());
  wrap(globals.SharedWorker?.prototype, 'port', (native, self, args) => {
    const port = apply(native, self, args);
    workerPorts.add(port);
    return port;
  });
  wrap(Worker.prototype, 'postMessage', postToWorker);
  onMessage('workers', () => owedAnswers.forEach((wait) => void wait()));
  onMessage('end', () => owedAnswers.clear());
  wrap(MessagePort.prototype, 'postMessage', (native, self, args) => {
    if (workerPorts.has(self)) return postToWorker(native, self, args);
    const result = apply(native, self, args);
    const work = beginWork('message', 'a message');
    const peer = peers.get(self);
    if (peer) owners.set(peer, work);
    return result;
  });
}

/** The workers that have let the wait for an answer run out, and said nothing since. @type {WeakSet<object>} */
const silentWorkers = withOwnMethods(new WeakSet());
/** The answers that are owed in this action, and how to wait for each anew. @type {Map<object, () => void>} */
const owedAnswers = withOwnMethods(new Map());

/**
 * Sends a worker a message. Its answer is waited for, unless the last one has failed to come.
 * @param {Function} native
 * @param {object} worker
 * @param {any[]} args
 * @param {any} [source] where the answer comes
 */
function postToWorker(native, worker, args, source = worker) {
  if (isCaused()) sendText('worker'); // its requests are seen from Go
  const result = apply(native, worker, args);
  const work = silentWorkers.has(source) ? null : followEvents(source, ['message'], "a worker's answer");
  if (!work) return result;
  let waits = 0;
  const wait = () => {
    waits++;
    waitAgain(work);
    apply(nativeTimeout, window, [() => --waits === 0 && giveUp(work) && silentWorkers.add(source), longestTimer]);
  };
  const answered = () => {
    silentWorkers.delete(source);
    owedAnswers.delete(source);
  };
  apply(addListener, source, ['message', answered, once]);
  if (!work.left) {
    owedAnswers.set(source, wait);
    wait();
  }
  return result;
}

/** An application may only start once its service worker is active, and has answered. */
export function wrapServiceWorkers() {
  const containers = globals.ServiceWorkerContainer?.prototype;
  const begin = () => beginWork('request', 'a service worker');
  /** @param {ServiceWorker | null} worker */
  const followStart = (worker) => {
    const work = worker && begin();
    if (!work) return;
    owners.set(worker, work);
    apply(addListener, worker, [
      'statechange',
      () => (worker.state === 'activated' || worker.state === 'redundant') && endWork(work),
    ]);
    apply(nativeTimeout, window, [() => giveUp(work), longestTimer]); // it may be filling a cache, or wait its turn
  };
  wrapPromises(containers, 'getRegistration getRegistrations register', begin);
  wrap(containers, 'register', (native, self, args) =>
    apply(nativeThen, apply(native, self, args), [
      (/** @type {ServiceWorkerRegistration} */ registration) => {
        followStart(registration.installing);
        return registration;
      },
    ]),
  );
  // If a port goes with the message, the answer comes there.
  wrap(globals.ServiceWorker?.prototype, 'postMessage', (native, self, args) =>
    args.length > 1 ? apply(native, self, args) : postToWorker(native, self, args, navigator.serviceWorker),
  );
}
