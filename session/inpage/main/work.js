// Wraps the ways in which a page begins work, so that causes.js can follow it.
// A wrapper passes on the same arguments, results and errors as the built-in.

import { addListener, apply, defineProperty, sourceOf, wrap } from './bridge.js';
import { beginWork, endWork, isCaused, longestTimer, needsFrame, noteTicker, owners, resume } from './causes.js';
import { listenersOf } from './handlers.js';

/** @typedef {import('./causes.js').Work} Work */

/** A slower interval is a clock; a faster one may be an animation or a hover delay. */
const longestInterval = 250;
/** How long a history traversal may take to show up as a navigation. */
const traversalDelay = 100;

const then = Promise.prototype.then;
const resolved = Promise.resolve();
const nativeTimeout = window.setTimeout;
/** @type {any} */
const globals = window;

/**
 * Wraps a function that schedules a callback, and the ones that cancel it.
 * @param {string} name
 * @param {string[]} cancels
 * @param {(delay: number, stopsItself?: boolean) => Work | null} begin
 * @param {boolean} [repeats]
 */
function wrapScheduler(name, cancels, begin, repeats = false) {
  /** @type {Map<unknown, Work | null>} */
  const scheduled = new Map();
  wrap(window, name, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const delay = typeof args[1] === 'object' ? 0 : Number(args[1]) || 0;
    let work = begin(delay);
    const stopsItself = repeats && !!work && sourceOf(callback).includes('clearInterval');
    /** @this {unknown} @param {unknown[]} values */
    args[0] = function (...values) {
      const turn = work;
      resume(turn);
      scheduled.delete(id);
      work = repeats && turn ? begin(delay, stopsItself) : null;
      if (work) scheduled.set(id, work);
      endWork(turn);
      return apply(callback, this, values);
    };
    const id = apply(native, self, args);
    if (work) scheduled.set(id, work);
    return id;
  });
  for (const cancel of cancels) {
    wrap(window, cancel, (native, self, args) => {
      endWork(scheduled.get(args[0]));
      scheduled.delete(args[0]);
      return apply(native, self, args);
    });
  }
}

function wrapSchedulers() {
  /** @type {(longest: number) => (delay: number, stopsItself?: boolean) => Work | null} */
  const timer = (longest) => (delay, stopsItself) =>
    delay <= longest ? beginWork('timer', `a timer of ${delay} ms`, delay, stopsItself) : null;
  const clears = ['clearTimeout', 'clearInterval'];
  wrapScheduler('setTimeout', clears, timer(longestTimer));
  wrapScheduler('setInterval', clears, timer(longestInterval), true);
  wrapScheduler('requestAnimationFrame', ['cancelAnimationFrame'], () => {
    const work = beginWork('frame', 'a frame callback');
    if (!work) noteTicker();
    return work;
  });
  wrapScheduler('requestIdleCallback', ['cancelIdleCallback'], () => beginWork('frame', 'an idle callback'));
}

/**
 * Calls back when a page waits for a promise's value. Without its constructor, `await` goes through its `then` too.
 * @param {Promise<unknown>} promise
 * @param {() => void} awaited
 */
function whenAwaited(promise, awaited) {
  /** @param {unknown[]} args */
  const value = (...args) => {
    if (typeof args[0] === 'function') awaited();
    return apply(then, promise, args);
  };
  defineProperty(promise, 'constructor', { value: undefined, writable: true, configurable: true });
  defineProperty(promise, 'then', { value, writable: true, configurable: true });
}

/**
 * Wraps methods that return a promise. The page gets a promise derived from the
 * real one: a handler on the real one would hide its unhandled rejections.
 * @param {object | undefined} owner
 * @param {string} names
 * @param {(self: any, args: any[]) => Work | null} begin
 * @param {(args: any[]) => unknown} [isBeacon] whether a call is only work if the page waits for it
 */
function wrapPromises(owner, names, begin, isBeacon) {
  for (const name of names.split(' ')) {
    wrap(owner, name, (native, self, args) => {
      const promise = apply(native, self, args);
      const beacon = isBeacon?.(args);
      let work = beacon ? null : begin(self, args);
      let over = false;
      /** @param {unknown} value */
      const done = (value) => {
        over = true;
        resume(work);
        endWork(work);
        return value;
      };
      const derived = apply(then, promise, [
        done,
        (/** @type {unknown} */ error) => {
          throw done(error);
        },
      ]);
      if (beacon) {
        whenAwaited(derived, () => {
          work ??= over ? null : begin(self, args);
        });
      }
      return derived;
    });
  }
}

/** A query may hold a token, so a label has none. @param {unknown} url */
function requestLabel(url) {
  return `a request for ${typeof url === 'string' ? url.split(/[?#]/, 1)[0].slice(0, 200) : 'data'}`;
}

/** A stream is read to its end, unless it is one of events, which has none. */
function wrapStreams() {
  /** @type {WeakSet<object>} */
  const endless = new WeakSet();
  wrap(Response.prototype, 'body', (native, self, args) => {
    const body = apply(native, self, args);
    if (body && self.headers.get('content-type')?.startsWith('text/event-stream')) endless.add(body);
    return body;
  });
  for (const name of ['getReader', 'pipeThrough']) {
    wrap(ReadableStream.prototype, name, (native, self, args) => {
      const next = apply(native, self, args);
      if (endless.has(self)) endless.add(next);
      return next;
    });
  }
  wrapPromises(ReadableStreamDefaultReader.prototype, 'read', (reader) =>
    endless.has(reader) ? null : beginWork('request', 'a stream'),
  );
}

function wrapRequests() {
  wrapPromises(
    window,
    'fetch',
    (_, [resource]) => beginWork('request', requestLabel(resource?.url ?? resource?.href ?? resource)),
    ([, options]) => options?.keepalive,
  );
  wrapPromises(Response.prototype, 'json text blob arrayBuffer bytes formData', (response) =>
    beginWork('request', requestLabel(response?.url)),
  );
  wrapStreams();

  /** @type {WeakMap<object, string>} */
  const labels = new WeakMap();
  wrap(XMLHttpRequest.prototype, 'open', (native, self, args) => {
    const result = apply(native, self, args);
    endWork(owners.get(self));
    labels.set(self, requestLabel(args[1]?.href ?? args[1]));
    return result;
  });
  wrapEventWork(XMLHttpRequest.prototype, 'send', ['loadend'], (self) => labels.get(self) ?? '');
}

/**
 * Wraps methods whose work ends with an event, on the object or on what they return.
 * @param {object | undefined} owner
 * @param {string} names
 * @param {string[]} endings
 * @param {(self: any) => string} label
 */
function wrapEventWork(owner, names, endings, label) {
  for (const name of names.split(' ')) {
    wrap(owner, name, (native, self, args) => {
      const result = apply(native, self, args);
      const source = result ?? self;
      if (source.readyState === 4) return result; // a synchronous request is over already
      followEvents(source, endings, label(self));
      return result;
    });
  }
}

/**
 * Begins work that ends with an event.
 * @param {EventTarget} source
 * @param {string[]} endings
 * @param {string} label
 */
function followEvents(source, endings, label) {
  const work = beginWork('request', label);
  owners.set(source, work);
  const done = () => {
    resume(work);
    endWork(work);
  };
  if (work) for (const ending of endings) apply(addListener, source, [ending, done, { once: true }]);
  return work;
}

function wrapLocalWork() {
  const local = () => beginWork('request', 'work in the browser');
  wrapPromises(Blob.prototype, 'text arrayBuffer bytes', local);
  wrapPromises(HTMLImageElement.prototype, 'decode', local);
  wrapPromises(
    globals.SubtleCrypto?.prototype,
    'digest encrypt decrypt sign verify deriveKey deriveBits importKey',
    local,
  );
  wrapPromises(globals.Clipboard?.prototype, 'writeText write', local);
  wrapPromises(globals.Scheduler?.prototype, 'postTask', (_, [, options]) => {
    const delay = Number(options?.delay) || 0;
    return delay <= longestTimer ? beginWork('timer', 'a scheduled task', delay) : null;
  });
  wrapEventWork(
    FileReader.prototype,
    'readAsText readAsDataURL readAsArrayBuffer',
    ['loadend'],
    () => 'reading a file',
  );
  const database = () => 'a database';
  wrapEventWork(IDBFactory.prototype, 'open', ['success', 'error', 'blocked'], database);
  wrapEventWork(IDBDatabase.prototype, 'transaction', ['complete', 'abort'], database);
  wrap(Document.prototype, 'startViewTransition', (native, self, args) => {
    const transition = apply(native, self, args);
    const work = beginWork('request', 'a view transition');
    const done = () => endWork(work);
    if (work) apply(then, transition.finished, [done, done]);
    return transition;
  });
  for (const name of ['back', 'forward', 'go']) {
    wrap(History.prototype, name, (native, self, args) => {
      const work = beginWork('timer', 'a step through history', traversalDelay);
      if (work) apply(nativeTimeout, window, [() => endWork(work), traversalDelay]);
      return apply(native, self, args);
    });
  }
}

/** Frameworks schedule their rendering by posting to a MessageChannel. */
function wrapMessages() {
  /** @type {WeakMap<object, object>} */
  const peers = new WeakMap();
  /** @type {WeakMap<object, object>} */
  const firstPorts = new WeakMap();
  for (const name of ['port1', 'port2']) {
    wrap(MessageChannel.prototype, name, (native, self, args) => {
      const port = apply(native, self, args);
      const other = firstPorts.get(self);
      if (!other) firstPorts.set(self, port);
      else if (other !== port) peers.set(port, other).set(other, port);
      return port;
    });
  }
  wrap(MessagePort.prototype, 'postMessage', (native, self, args) => {
    const result = apply(native, self, args);
    const work = beginWork('message', 'a message');
    const peer = peers.get(self);
    if (peer) owners.set(peer, work);
    return result;
  });
}

/** An image is waited for only if the page waits for it: one without a listener is content, or a beacon. */
function wrapImages() {
  wrap(HTMLImageElement.prototype, 'src', (native, self, args) => {
    apply(native, self, args);
    if (!isCaused()) return;
    apply(then, resolved, [
      () => {
        if (self.complete || self.loading === 'lazy' || !('load' in listenersOf(self))) return;
        followEvents(self, ['load', 'error'], requestLabel(self.src));
      },
    ]);
  });
}

/** A worker's answer is waited for, until one has failed to come. */
function wrapWorkers() {
  /** @type {WeakSet<object>} */
  const silent = new WeakSet();
  wrap(Worker.prototype, 'postMessage', (native, self, args) => {
    const result = apply(native, self, args);
    const work = silent.has(self) ? null : followEvents(self, ['message'], 'a worker');
    if (work) apply(nativeTimeout, window, [() => endWork(work) && silent.add(self), longestTimer]);
    return result;
  });
}

/** Scroll events and layout observers only fire on the next frame. */
function wrapFrameWork() {
  for (const owner of [window, Element.prototype]) {
    for (const name of ['scroll', 'scrollTo', 'scrollBy', 'scrollIntoView']) {
      wrap(owner, name, (native, self, args) => {
        needsFrame.owed ||= isCaused();
        return apply(native, self, args);
      });
    }
  }
  for (const observer of [IntersectionObserver, ResizeObserver]) {
    wrap(observer.prototype, 'observe', (native, self, args) => {
      needsFrame.observing = true;
      return apply(native, self, args);
    });
  }
}

export function wrapWork() {
  wrapSchedulers();
  wrapRequests();
  wrapLocalWork();
  wrapMessages();
  wrapWorkers();
  wrapImages();
  wrapFrameWork();
}
