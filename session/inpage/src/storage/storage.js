// Reads and writes an origin's local storage and IndexedDB, in the shape of Playwright's state files.
//
// A record's key or value is written as it is if JSON holds it, and else "encoded". A leaf is then an object with
// a tag, such as {bi: "9"}, and a container an array that starts with its type: ["o", key, value, …], and likewise
// "a" for an Array, "m" for a Map and "s" for a Set. {ref: n} is the n-th container. Playwright writes a Blob as an empty
// object. Here that object holds the content under the key "__proto__", which Playwright passes over.

/**
 * @typedef {{name: string, keyPath?: string, keyPathArray?: string[]}} Keyed
 * @typedef {Keyed & {multiEntry: boolean, unique: boolean}} Index
 * @typedef {{key?: any, keyEncoded?: any, value?: any, valueEncoded?: any}} StoredRecord
 * @typedef {Keyed & {autoIncrement: boolean, records: StoredRecord[], indexes: Index[]}} Store
 * @typedef {{name: string, version: number, stores: Store[]}} Database
 */

/** The most JSON that one database may come to. The browser takes no message of over 100 MB. */
const largestDatabase = 48 << 20;

/** @type {Record<string, new (buffer: ArrayBuffer) => ArrayBufferView>} */
const arrayTypes = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

/** The values that JSON lacks, and null, by their names. @type {Map<string, unknown>} */
const constants = new Map([
  ...[undefined, null, Number.NaN, 1 / 0, -1 / 0].map((value) => /** @type {const} */ ([String(value), value])),
  ['-0', -0],
]);

const ordinaryField = { enumerable: true, writable: true, configurable: true };

/** Uint8Array's own methods for base64 need Chromium 140, and an attached browser may be older. @param {Uint8Array} bytes */
const toBase64 = (bytes) => btoa(new TextDecoder('utf-16').decode(new Uint16Array(bytes)));

/** @param {string} text */
const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

/** Encodes one key or value. */
export class Encoder {
  /** Whether JSON would have held all of it. */
  plain = true;
  /** @type {Map<object, number>} */
  ids = new Map();

  /** @param {Set<string>} lost gets the types that the format cannot hold */
  constructor(lost) {
    this.lost = lost;
  }

  /** @param {any} value @returns {Promise<unknown>} */
  async encode(value) {
    const tagged = this.tag(value);
    this.plain &&= !tagged || value === null;
    if (tagged || typeof value !== 'object') return tagged ?? value;
    this.ids.set(value, this.ids.size + 1);
    if (Array.isArray(value)) return ['a', ...(await this.encodeAll(value))];
    if (Object.getPrototypeOf(value) === Object.prototype)
      return ['o', ...(await this.encodeAll(Object.entries(value).flat()))];
    this.plain = false;
    if (value instanceof Map) return ['m', ...(await this.encodeAll([...value].flat()))];
    if (value instanceof Set) return ['s', ...(await this.encodeAll(value))];
    if (value instanceof Blob) {
      const { type, name, lastModified } = /** @type {File} */ (value);
      const b = toBase64(new Uint8Array(await value.arrayBuffer()));
      return ['o', '__proto__', { blob: { b, type, name, lastModified } }];
    }
    this.lost.add(value.constructor.name);
    return ['o'];
  }

  /** @param {Iterable<unknown>} values */
  async encodeAll(values) {
    const encoded = [];
    for (const value of values) encoded.push(await this.encode(value));
    return encoded;
  }

  /** Encodes a value that holds no others, unless it needs no tag. @param {any} value */
  tag(value) {
    for (const [v, constant] of constants) if (Object.is(value, constant)) return { v };
    if (typeof value === 'bigint') return { bi: String(value) };
    if (typeof value !== 'object') return undefined;
    if (this.ids.has(value)) return { ref: this.ids.get(value) };
    if (value instanceof Date) return { d: value.toJSON() };
    if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
    if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack ?? '' } };
    if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
    const k = Object.keys(arrayTypes).find((k) => value.constructor === arrayTypes[k]);
    return k && { ta: { b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k } };
  }
}

/** @param {any} node @param {unknown[]} made the containers so far @returns {any} */
export function decode(node, made) {
  if (typeof node !== 'object' || node === null) return node;
  if ('ref' in node) return made[node.ref - 1];
  if ('v' in node) return constants.get(node.v);
  if ('d' in node) return new Date(node.d ?? Number.NaN);
  if ('bi' in node) return BigInt(node.bi);
  if (node.r) return new RegExp(node.r.p, node.r.f);
  if (node.e) return Object.assign(new Error(node.e.m), { name: node.e.n, stack: node.e.s });
  if (node.ab) return fromBase64(node.ab.b).buffer;
  if (node.ta) return new arrayTypes[node.ta.k](fromBase64(node.ta.b).buffer);
  return decodeContainer(Array.isArray(node) ? node : fromOlderFormat(node), made);
}

/** Older states, dowser's and Playwright's, have a container as an object with a tag. @param {any} node */
function fromOlderFormat({ a, o, map, set, blob }) {
  if (blob) return ['o', '__proto__', { blob }];
  if (map) return ['m', ...map];
  if (set) return ['s', ...set];
  return a ? ['a', ...a] : ['o', ...o.flatMap((/** @type {any} */ { k, v }) => [k, v])];
}

/** @param {any[]} node @param {unknown[]} made */
function decodeContainer([type, ...items], made) {
  /** A container is numbered before its content is read, which may refer to it. @type {<T>(container: T) => T} */
  const begin = (container) => {
    made.push(container);
    return container;
  };
  const blob = items[1]?.blob;
  if (type === 'o' && items[0] === '__proto__' && blob) {
    const parts = [fromBase64(blob.b)];
    return begin('name' in blob ? new File(parts, blob.name, blob) : new Blob(parts, blob));
  }
  /** @type {any} */
  const container = begin(type === 'a' ? [] : type === 's' ? new Set() : type === 'm' ? new Map() : {});
  const values = items.map((item) => decode(item, made)).values();
  for (const first of values) {
    if (type === 'a') container.push(first);
    else if (type === 's') container.add(first);
    else if (type === 'm') container.set(first, values.next().value);
    // An assignment to "__proto__" would make no field.
    else Object.defineProperty(container, first, { value: values.next().value, ...ordinaryField });
  }
  return container;
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
    request.addEventListener('blocked', () => reject(new Error('a page has an older version of the database open')));
  });
}

/** @param {IDBObjectStore | IDBIndex} keyed @returns {Keyed} */
function describeKeyed({ name, keyPath }) {
  return Array.isArray(keyPath) ? { name, keyPathArray: keyPath } : { name, keyPath: keyPath ?? undefined };
}

/** @param {'key' | 'value'} field @param {unknown} value @param {Set<string>} lost */
async function recordField(field, value, lost) {
  const encoder = new Encoder(lost);
  const encoded = await encoder.encode(value);
  return encoder.plain && value !== null ? { [field]: value } : { [`${field}Encoded`]: encoded };
}

/** @param {IDBObjectStore} store @param {Set<string>} lost @returns {Promise<Store>} */
async function readStore(store, lost) {
  // The transaction ends at the first wait for anything else, so all is asked for at once.
  const indexes = [...store.indexNames]
    .map((name) => store.index(name))
    .map((index) => ({ ...describeKeyed(index), multiEntry: index.multiEntry, unique: index.unique }));
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  const records = [];
  for (const [i, value] of values.entries()) {
    const key = store.keyPath === null ? await recordField('key', keys[i], lost) : {};
    records.push({ ...key, ...(await recordField('value', value, lost)) });
  }
  return { ...describeKeyed(store), autoIncrement: store.autoIncrement, records, indexes };
}

/** The local storage, and the names of the databases. */
export async function readOrigin() {
  const items = Object.keys(localStorage).sort();
  return {
    localStorage: items.map((name) => ({ name, value: localStorage.getItem(name) })),
    databases: (await indexedDB.databases()).map(({ name }) => name).sort(),
  };
}

/**
 * A database, unless it is too large, and the types of value in it that cannot be written.
 * @param {string} name
 * @returns {Promise<{database?: Database, lost: string[]}>}
 */
export async function readDatabase(name) {
  const db = await resultOf(indexedDB.open(name));
  try {
    const names = [...db.objectStoreNames];
    const transaction = names.length > 0 ? db.transaction(names) : null;
    /** @type {Set<string>} */
    const lost = new Set();
    const stores = transaction ? await Promise.all(names.map((n) => readStore(transaction.objectStore(n), lost))) : [];
    const database = { name, version: db.version, stores };
    const fits = new Blob([JSON.stringify(database)]).size <= largestDatabase;
    return fits ? { database, lost: [...lost] } : { lost: [] };
  } finally {
    db.close();
  }
}

/** @param {{name: string, value: string}[] | null} items */
export function writeItems(items) {
  for (const { name, value } of items ?? []) localStorage.setItem(name, value);
}

/** Puts a database's records in, over those with the same keys, and makes what is missing. @param {Database} database */
export async function writeDatabase({ name, version, stores }) {
  const present = (await indexedDB.databases()).find((db) => db.name === name)?.version ?? 0;
  const opening = indexedDB.open(name, Math.max(version, present));
  opening.onupgradeneeded = () => {
    for (const store of stores) makeStore(/** @type {IDBTransaction} */ (opening.transaction), store);
  };
  const db = await resultOf(opening);
  try {
    for (const store of stores) await fillStore(db, store);
  } finally {
    db.close();
  }
}

/** @param {IDBTransaction} upgrade @param {Store} wanted */
function makeStore(upgrade, { name, keyPath, keyPathArray, autoIncrement, indexes }) {
  const store = upgrade.db.objectStoreNames.contains(name)
    ? upgrade.objectStore(name)
    : upgrade.db.createObjectStore(name, { keyPath: keyPathArray ?? keyPath, autoIncrement });
  for (const index of indexes.filter((index) => !store.indexNames.contains(index.name))) {
    store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
  }
}

/** @param {IDBDatabase} db @param {Store} store */
function fillStore(db, { name, records }) {
  const transaction = db.transaction(name, 'readwrite');
  for (const { key, keyEncoded, value, valueEncoded } of records) {
    transaction.objectStore(name).put(value ?? decode(valueEncoded, []), key ?? decode(keyEncoded, []));
  }
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}
