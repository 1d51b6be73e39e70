// Asks a page's world all that could tell dowser's browser from a bare one. probe() returns a line for each answer.

const lines = [];
const say = (what, answer) => lines.push(`${what}: ${answer}`.replaceAll('\n', ' | '));
const newFrame = (parent = document) => parent.body.appendChild(parent.createElement('iframe')).contentWindow;
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const describeError = (error) => `${error.name} ${error.message} ${Reflect.ownKeys(error)} ${error.stack}`;

/** Every property that can be reached from a window without running a getter, with each function's text. */
function describeWorld(name, world, print) {
  const seen = new Set();
  const queue = [[name, world]];
  for (const [path, object] of queue) {
    if (Object(object) !== object || seen.has(object) || (object !== world && Object.hasOwn(object, 'window')))
      continue;
    seen.add(object);
    const keys = Reflect.ownKeys(object);
    say(
      path,
      `${typeof object === 'function' ? print.call(object) : ''} ${keys.map(String)} ${Object.isExtensible(object)}`,
    );
    queue.push([`${path}.__proto__`, Object.getPrototypeOf(object)]);
    for (const key of keys) {
      const { value, get, set, ...flags } = Object.getOwnPropertyDescriptor(object, key);
      const at = `${path}.${String(key)}`;
      say(at, `${JSON.stringify(flags)} ${Object(value) === value ? typeof value : String(value)}`);
      queue.push([at, value], [`${at} get`, get], [`${at} set`, set]);
    }
  }
}

function probeFunctions() {
  describeWorld('window', window, Function.prototype.toString);
  const [first, second, removed] = [newFrame(), newFrame(), newFrame()];
  const inner = newFrame(first.document);
  const printers = [window, first, second, inner, removed].map((world) => world.Function.prototype.toString);
  removed.frameElement.remove();
  describeWorld('frame', first, printers[4]);
  for (const print of printers) {
    for (const world of [window, second, inner]) {
      say(
        'printed',
        [world.fetch, world.setTimeout, world.print, print].map((code) => print.call(code)),
      );
    }
    say(
      'own code',
      [() => 1, fetch.bind(), new Proxy(fetch, {})].map((code) => print.call(code)),
    );
  }
}

async function probeErrors() {
  const host = document.createElement('div');
  host.attachShadow({ mode: 'open' });
  for (const fail of [
    () => setTimeout(),
    () => setTimeout.call({}, () => {}),
    () => setTimeout(() => {}, Symbol()),
    () => requestAnimationFrame(1),
    () => new fetch(),
    () => class extends setTimeout {},
    () => fetch.caller,
    () => host.attachShadow({ mode: 'open' }),
    () => new XMLHttpRequest().send(),
    () => new XMLHttpRequest().open('GET', 'http://['),
    () => new MessageChannel().port1.postMessage(() => {}),
    () => Response.prototype.body,
    () => Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, 'src').set.call({}, ''),
    () => indexedDB.open(),
    () => navigator.geolocation.getCurrentPosition(),
    () => Function.prototype.toString.call({}),
    () => fetch('http://127.0.0.1:1/'),
    () => fetch(),
    () => fetch('/', { signal: AbortSignal.abort() }),
    () => new Response('{').json(),
    () => Response.prototype.text.call(null),
    () => crypto.subtle.digest('none', new Uint8Array()),
    () => new Image().decode(),
  ]) {
    try {
      say(fail, await fail());
    } catch (error) {
      say(fail, describeError(error));
    }
  }
  const heard = (type, cause) =>
    new Promise((resolve) => {
      addEventListener(type, resolve, { once: true });
      cause();
    });
  const uncaught = await heard('error', () => setTimeout(() => null.x));
  say('uncaught', `${uncaught.filename}:${uncaught.lineno} ${describeError(uncaught.error)}`);
  const unhandled = await heard('unhandledrejection', () => fetch('http://127.0.0.1:1/'));
  say('unhandled', describeError(unhandled.reason));
}

async function probeCallbacks() {
  for (const schedule of [setTimeout, setInterval, requestAnimationFrame, requestIdleCallback]) {
    await new Promise((resolve) => {
      const id = schedule(
        function called(...values) {
          if (schedule === setInterval) clearTimeout(id);
          say(schedule.name, `${this} ${values.map((value) => typeof value)} ${window.event} ${new Error().stack}`);
          resolve();
        },
        ...(schedule.name.startsWith('set') ? [0, 'a', 1] : []),
      );
    });
  }
}

async function probePromises() {
  for (const promise of [
    fetch('/slow'),
    fetch('/slow', { keepalive: true }),
    new Response('1').json(),
    new Blob([]).text(),
  ]) {
    say(
      'promise',
      `${Reflect.ownKeys(promise)} ${promise.constructor === Promise} ${Promise.resolve(promise) === promise}`,
    );
    await promise;
  }
}

async function probeOrder() {
  const order = [];
  const note = (what) => () => order.push(what);
  const stream = new ReadableStream({ start: (source) => source.enqueue(1) });
  stream.getReader().read().then(note('read'));
  Promise.resolve().then(note('first tick')).then(note('second tick'));
  setTimeout(note('later'), 20);
  setTimeout(() => queueMicrotask(note('in timer')));
  setTimeout(note('timer'));
  clearTimeout(setTimeout(note('cleared')));
  await sleep(30);
  const request = new XMLHttpRequest();
  for (const type of ['readystatechange', 'loadstart', 'load', 'loadend']) request.addEventListener(type, note(type));
  request.open('GET', '/slow');
  request.send();
  await new Promise((resolve) => request.addEventListener('loadend', resolve));
  const answer = fetch('/slow');
  answer.then(note('then')).then(note('chained'));
  await answer;
  note('awaited')();
  await sleep(0);
  say('order', order);
}

/** Nothing of the page's may be called more often: no getter of an argument, no built-in that it has replaced. */
async function probeSpies() {
  const calls = [];
  const spy = (object) => new Proxy(object, { get: (target, key) => calls.push(String(key)) && target[key] });
  const requested = fetch(spy({ toString: () => '/slow' }), spy({ keepalive: true }));
  setTimeout(() => {}, spy({ valueOf: () => 1 }));
  const undo = [];
  for (const owner of [Map, Set, WeakMap, WeakSet, String, Array, RegExp, Function].map((type) => type.prototype)) {
    for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      if (typeof value !== 'function' || key === 'constructor') continue;
      undo[undo.length] = () => (owner[key] = value);
      owner[key] = function (...values) {
        calls[calls.length] = key;
        return Reflect.apply(value, this, values);
      };
    }
  }
  Error.prepareStackTrace = () => (calls[calls.length] = 'prepareStackTrace');
  clearTimeout(setTimeout(() => {}));
  cancelAnimationFrame(requestAnimationFrame(() => {}));
  new MessageChannel().port1.postMessage(0);
  const fetched = fetch('/slow?x#y');
  for (let i = 0; i < undo.length; i++) undo[i]();
  delete Error.prepareStackTrace;
  await Promise.all([requested, fetched]);
  say('calls', calls);
}

async function probe() {
  const changes = new MutationObserver((records) => say('changed', records.length));
  changes.observe(document, { subtree: true, childList: true, attributes: true });
  for (const ask of [probeErrors, probeCallbacks, probePromises, probeOrder, probeSpies]) await ask();
  changes.disconnect();
  probeFunctions();
  say(
    'nodes',
    [document, document.documentElement, document.body].map((node) => Reflect.ownKeys(node).map(String)),
  );
  say('sheets', document.styleSheets.length + document.adoptedStyleSheets.length);
  say('storage', [localStorage.length, sessionStorage.length, document.cookie]);
  return lines.join('\n');
}

addEventListener('load', async () => {
  const report = await probe().catch((error) => `the probe failed: ${error.stack}`);
  fetch('/report', { method: 'POST', body: report });
});
