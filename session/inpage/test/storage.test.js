import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decode, Encoder } from '../src/storage/storage.js';

/** @param {unknown} value */
async function throughJSON(value, encoder = new Encoder(new Set())) {
  return decode(JSON.parse(JSON.stringify(await encoder.encode(value))), []);
}

test('values that JSON lacks come back as they were', async () => {
  const values = [undefined, null, Number.NaN, -0, -1 / 0, 2n ** 70n, new Date(5), /a/gi, new Int16Array([1, -2])];
  const value = { values, map: new Map([[{ a: 1 }, new Set([1])]]), large: new Uint8Array(200_000).fill(7) };
  assert.deepEqual(await throughJSON(value), value);
});

test('a cycle stays one, and __proto__ stays a field', async () => {
  const value = JSON.parse('{"__proto__": 1}');
  value.self = value;
  const back = await throughJSON(value);
  assert.equal(back.self, back);
  assert.deepEqual(Object.keys(back), ['__proto__', 'self']);
});

test('an encoder says whether JSON would do, and what it has lost', async () => {
  const encoder = new Encoder(new Set());
  await encoder.encode({ a: [1, 'b', null] });
  assert.equal(encoder.plain, true);
  assert.deepEqual(await throughJSON([new URLSearchParams()], encoder), [{}]);
  assert.deepEqual([encoder.plain, ...encoder.lost], [false, 'URLSearchParams']);
});

test('a file keeps its content, and the containers after it their numbers', async () => {
  const shared = [1];
  const [file, first, second] = await throughJSON([new File(['hi'], 'a.txt'), shared, shared]);
  assert.deepEqual([file.name, await file.text(), first], ['a.txt', 'hi', [1]]);
  assert.equal(first, second);
});

test('a value in the older format is read', async () => {
  const map = { o: [], id: 3, map: [1, { o: [], id: 4, set: [{ ref: 1 }] }] };
  const blob = { o: [], id: 5, blob: { b: 'aGk=', type: 'text/plain' } };
  const value = decode({ o: [{ k: 'list', v: { a: [map, blob], id: 2 } }], id: 1 }, []);
  assert.ok(value.list[0].get(1).has(value));
  assert.equal(await value.list[1].text(), 'hi');
});
