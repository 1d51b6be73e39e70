import assert from 'node:assert/strict';
import { test } from 'node:test';
import { State } from '../src/generated.js';

test('each state has a bit of its own, and none is left out', () => {
  const bits = Object.values(State).sort((a, b) => a - b);
  assert.deepEqual(
    bits,
    bits.map((_, i) => 1 << i),
  );
});
