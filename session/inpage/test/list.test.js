import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Kind } from '../src/generated.js';
import { identifiersIn, phraseOf } from '../src/list/guess.js';
import { encodeChanges, Row } from '../src/list/row.js';

const button = (id, name = `B${id}`) => new Row({ id }, Kind.control, 'button', name);

test('only the rows that differ are sent', () => {
  const old = [1, 2, 3, 4].map((id) => button(id));
  const renamed = button(2, 'New');
  assert.equal(encodeChanges(old, old), '=0 4');
  assert.equal(encodeChanges([old[3], old[0], renamed, old[2]], old), `=3 1\n=0 1\n${renamed.encode()}\n=2 1`);
  assert.equal(encodeChanges([renamed], []), renamed.encode());
});

test('an identifier is split into words, unless a tool has made it up', () => {
  assert.deepEqual(identifiersIn('zoomIn main-menu HTMLView css-abc a1b2c3'), [
    ['zoom', 'in'],
    ['main', 'menu'],
    ['html', 'view'],
  ]);
});

test('a phrase is the last words that say what a control is for', () => {
  assert.equal(phraseOf(['app', 'bar', 'zoom', 'in', 'button']), 'bar zoom in');
  assert.equal(phraseOf(['btn', 'primary', 'xl']), '');
});
