import assert from 'node:assert/strict';
import { test } from 'node:test';
import { build } from 'esbuild';
import { explicitRole } from '../src/dom/aria.js';
import { candidatesFor } from '../src/query/role.js';
import { compilePattern, mayHoldTest, normalizeSpaces } from '../src/query/text.js';

test('white space is made one space, and what has no width is dropped', () => {
  assert.equal(normalizeSpaces(' Add\u00a0 to\n\tca\u00adrt\u200b '), 'Add to cart');
});

test('a pattern fits a text by its mode', () => {
  for (const [pattern, fits, misses] of [
    [{ mode: 'substring', text: 'to cart', ignoreCase: true }, 'Add TO\n cart now', 'tocart'],
    [{ mode: 'whole', text: 'Save' }, ' Sa\u00adve\n', 'save'],
    [{ mode: 'whole', text: 'a.b (c)' }, 'a.b (c)', 'axb c'],
    [{ mode: 'prefix', text: 'Save' }, ' Save all', 'Do Save'],
    [{ mode: 'suffix', text: 'all' }, 'Save all ', 'all done'],
    [{ mode: 'regexp', text: '^sav(e|ing)$', flags: 'gi' }, 'Saving', 'Saved'],
  ]) {
    const fitsPattern = compilePattern(pattern, false);
    assert.deepEqual([fits, fits, misses].map(fitsPattern), [true, true, false], pattern.text);
  }
});

test('in an attribute, white space counts as it stands', () => {
  assert.deepEqual(['a b', 'a  b', ' a b'].map(compilePattern({ mode: 'whole', text: 'a b' }, true)), [
    true,
    false,
    false,
  ]);
});

test('a search goes down wherever a match may be', () => {
  assert.deepEqual(['Save all', 'Open'].map(mayHoldTest({ mode: 'whole', text: 'Save' })), [true, false]);
  assert.ok(mayHoldTest({ mode: 'regexp', text: '^Save$' })('Open Save Close'));
});

test('a role attribute gives its first word that is a role, in any case', () => {
  assert.deepEqual(['fancy  BUTTON link', 'fancy', ''].map(explicitRole), ['button', '', '']);
});

test('a role is looked for on the tags that can have it, or else on all', () => {
  assert.deepEqual(['link', 'paragraph'].map(candidatesFor), ['a,area,[role]', '*']);
});

test("what exported tests carry needs none of dowser's own state", async () => {
  const options = { absWorkingDir: `${import.meta.dirname}/../src`, bundle: true, write: false, metafile: true };
  const { metafile } = await build({ ...options, entryPoints: ['query/parts.js'] });
  assert.deepEqual(
    Object.keys(metafile.inputs).filter((path) => !path.startsWith('query/')),
    ['dom/strings.js', 'dom/aria.js'],
  );
});
