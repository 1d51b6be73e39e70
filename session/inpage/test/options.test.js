import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fold, isBlankForm, matchOption } from '../src/input/text.js';

test('an option is named by its whole label or value', () => {
  const options = [
    { label: 'Apple pie', value: 'p' },
    { label: 'Apple', value: '' },
  ];
  const matches = { Apple: 1, ' Apple \n pie': 0, p: 0, 'APPLE PIE': 0, App: -1, P: -1, '': -1 };
  for (const [text, index] of Object.entries(matches)) assert.equal(matchOption(options, text), index, text);
  assert.equal(matchOption([], 'Apple'), -1);
});

test('a label goes before a value, and a value before a label in another case', () => {
  const options = [{ label: 'ONE' }, { label: 'Two', value: 'one' }, { label: 'one' }];
  assert.equal(matchOption(options, 'one'), 2);
  assert.equal(matchOption(options.slice(0, 2), 'one'), 1);
});

test('a disabled option loses to its equal, but not to a worse match', () => {
  assert.equal(matchOption([{ label: 'A', disabled: true }, { label: 'A' }], 'A'), 1);
  assert.equal(matchOption([{ label: 'a' }, { label: 'A', disabled: true }], 'A'), 1);
});

test('folding leaves what a reformatted text keeps', () => {
  assert.equal(fold('+1 (555) Café-Ⅱ'), '1555cafeii');
});

test('a mask or a prefix is no content', () => {
  for (const text of ['', '0.00', '+44 ', '__/__', 'https://']) assert.ok(isBlankForm(text), text);
  for (const text of ['10', '+44 20', 'https://tea']) assert.ok(!isBlankForm(text), text);
});
