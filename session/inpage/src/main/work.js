// Wraps the ways in which a page begins work, so that causes.js can follow it.
// A wrapper passes on the same arguments, results and errors as the built-in.

import {
  addListener,
  apply,
  getOwnPropertyDescriptor,
  indexOfText,
  precededBy,
  sourceOf,
  textBefore,
  withOwnMethods,
  withoutOwnFrames,
  wrap,
} from './bridge.js';
import {
  beginWork,
  completeWork,
  endWork,
  giveUp,
  isCaused,
  longestTimer,
  needsFrame,
  noteBackgroundFrame,
  owners,
  resume,
} from './causes.js';
import { listenersOf } from './handlers.js';

/** @typedef {import('./causes.js').Work} Work */

/** How long a history traversal may take to show up as a navigation. */
const traversalDelay = 100;

const requestDone = XMLHttpRequest.DONE;

export const nativeThen = Promise.prototype.then;
export const once = { __proto__: null, once: true };
const resolved = Promise.resolve();
export const nativeTimeout = window.setTimeout;
const { URL: NativeURL, Request: NativeRequest, Response: NativeResponse } = window;
/** @type {any} */
export const globals = window;

/**
 * Wraps functions that schedule a callback, and the ones that cancel it.
 * @param {Record<string, (callback: Function, delay: number) => Work | null>} schedulers how each begins its work
 * @param {string[]} cancels
 */
function wrapScheduler(schedulers, cancels) {
  /** @type {Map<unknown, Work>} */
  const scheduled = withOwnMethods(new Map());
  for (const [name, begin] of Object.entries(schedulers)) {
    wrap(window, name, (native, self, args) => {
      const callback = args[0];
      if (typeof callback !== 'function') return apply(native, self, args);
      const delay = typeof args[1] === 'number' || typeof args[1] === 'string' ? +args[1] || 0 : 0;
      /** @type {Work | null} */
      let work = null;
      const schedule = () => {
        work = begin(callback, delay);
        if (work) scheduled.set(id, work);
      };
      args[0] = precededBy(callback, () => {
        const turn = work;
        resume(turn);
        scheduled.delete(id);
        if (turn && name === 'setInterval') schedule();
        endWork(turn);
      });
      const id = apply(native, self, args);
      schedule();
      return id;
    });
  }
  for (const cancel of cancels) {
    wrap(window, cancel, (native, self, args) => {
      endWork(scheduled.get(args[0]));
      scheduled.delete(args[0]);
      return apply(native, self, args);
    });
  }
}

function wrapSchedulers() {
  wrapScheduler(
    {
      setTimeout: (_, delay) => beginWork('timer', `a timer of ${delay} ms`, delay),
      setInterval(callback, delay) {
        const kind = indexOfText(sourceOf(callback), 'clearInterval') < 0 ? 'interval' : 'countdown';
        return beginWork(kind, `a timer of ${delay} ms`, delay);
      },
    },
    ['clearTimeout', 'clearInterval'],
  );
  const requestAnimationFrame = () => {
    const work = beginWork('frame', 'a frame callback');
    if (!work || work.left) noteBackgroundFrame();
    return work;
  };
  wrapScheduler({ requestAnimationFrame }, ['cancelAnimationFrame']);
  wrapScheduler({ requestIdleCallback: () => beginWork('frame', 'an idle callback') }, ['cancelIdleCallback']);
}

/**
 * Wraps methods that return a promise. The page gets a promise derived from the
 * real one: a handler on the real one would hide its unhandled rejections.
 * @param {object | undefined} owner
 * @param {string} names
 * @param {(self: any, args: any[]) => Work | null} begin
 * @param {boolean} [keepPromise] give the page the real one: it may be fulfilled, and a derived one would come a microtask late
 */
export function wrapPromises(owner, names, begin, keepPromise = false) {
  for (const name of names.split(' ')) {
    wrap(owner, name, (native, self, args) => {
      const promise = apply(native, self, args);
      const work = begin(self, args);
      /** @param {unknown} value */
      const done = (value) => {
        completeWork(work);
        return value;
      };
      /** @param {unknown} error */
      const failed = (error) => {
        done(withoutOwnFrames(error));
        if (!keepPromise) throw error;
      };
      const derived = apply(nativeThen, promise, [done, failed]);
      return keepPromise ? promise : derived;
    });
  }
}

/** Reads one of a call's options, without running a getter for a second time. @param {any} options @param {string} name */
export function optionOf(options, name) {
  return typeof options === 'object' && options ? getOwnPropertyDescriptor(options, name)?.value : undefined;
}

/** A query may hold a token, so a label has none. @param {any} resource */
function requestLabel(resource) {
  let url = resource;
  try {
    if (resource instanceof NativeURL) url = resource.href;
    else if (resource instanceof NativeRequest || resource instanceof NativeResponse) url = resource.url;
  } catch {
    // It only has the prototype of one.
  }
  return `a request for ${(typeof url === 'string' && textBefore(textBefore(url, '?'), '#')) || 'data'}`;
}

/**
 * A keepalive request may be a beacon, which the page does not wait for. In no-cors mode it could not
 * read the answer, so it is one. Otherwise the request is waited for as long as a timer is.
 * @param {unknown} _
 * @param {any[]} args
 */
function beginFetch(_, args) {
  const keepalive = optionOf(args[1], 'keepalive');
  if (keepalive && optionOf(args[1], 'mode') === 'no-cors') return null;
  const work = beginWork('request', requestLabel(args[0]));
  if (work && keepalive) apply(nativeTimeout, window, [() => giveUp(work), longestTimer]);
  return work;
}

/** A stream is read to its end, unless it is one of events, which has none. */
function wrapStreams() {
  /** @type {WeakSet<object>} */
  const endless = withOwnMethods(new WeakSet());
  wrap(Response.prototype, 'body', (native, self, args) => {
    const body = apply(native, self, args);
    if (body && indexOfText(self.headers.get('content-type') ?? '', 'text/event-stream') === 0) endless.add(body);
    return body;
  });
  for (const name of ['getReader', 'pipeThrough']) {
    wrap(ReadableStream.prototype, name, (native, self, args) => {
      const next = apply(native, self, args);
      if (endless.has(self)) endless.add(next);
      return next;
    });
  }
  wrapPromises(
    ReadableStreamDefaultReader.prototype,
    'read',
    (reader) => (endless.has(reader) ? null : beginWork('request', 'a stream')),
    true,
  );
}

function wrapRequests() {
  wrapPromises(window, 'fetch', beginFetch);
  wrapPromises(Response.prototype, 'json text blob arrayBuffer bytes formData', (response) =>
    beginWork('request', requestLabel(response)),
  );
  wrapStreams();

  /** @type {WeakMap<object, string>} */
  const labels = withOwnMethods(new WeakMap());
  wrap(XMLHttpRequest.prototype, 'open', (native, self, args) => {
    const result = apply(native, self, args);
    endWork(owners.get(self));
    labels.set(self, requestLabel(args[1]));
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
      if (source.readyState === requestDone) return result; // a synchronous request is over already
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
export function followEvents(source, endings, label) {
  const work = beginWork('request', label);
  owners.set(source, work);
  const done = () => completeWork(work);
  if (work) for (let i = 0; i < endings.length; i++) apply(addListener, source, [endings[i], done, once]);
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
  wrapPromises(window, 'createImageBitmap', local);
  wrapPromises(globals.CacheStorage?.prototype, 'open match has keys delete', local);
  wrapPromises(globals.Cache?.prototype, 'match matchAll add addAll put keys delete', local);
  wrapPromises(globals.Clipboard?.prototype, 'writeText write', local);
  wrapPromises(globals.Scheduler?.prototype, 'postTask', (_, args) => {
    const delay = optionOf(args[1], 'delay');
    return beginWork('timer', 'a scheduled task', typeof delay === 'number' ? delay : 0);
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
    if (work) apply(nativeThen, transition.finished, [done, done]);
    return transition;
  });
  for (const name of ['back', 'forward', 'go']) {
    wrap(History.prototype, name, (native, self, args) => {
      const work = beginWork('timer', 'a move through history', traversalDelay);
      if (work) apply(nativeTimeout, window, [() => endWork(work), traversalDelay]);
      return apply(native, self, args);
    });
  }
}

/** An image is waited for only if the page waits for it: one without a listener is content, or a beacon. */
function wrapImages() {
  wrap(HTMLImageElement.prototype, 'src', (native, self, args) => {
    apply(native, self, args);
    if (!isCaused()) return;
    apply(nativeThen, resolved, [
      () => {
        if (self.complete || self.loading === 'lazy' || !('load' in listenersOf(self))) return;
        followEvents(self, ['load', 'error'], requestLabel(self.src));
      },
    ]);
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
  wrapImages();
  wrapFrameWork();
}
