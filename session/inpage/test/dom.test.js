import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { pathBounds } from '../src/dom/clip.js';
import { hasRoom, isWithin, overlap, samplesOf } from '../src/dom/geometry.js';
import { splitSelectors, triggerSelector } from '../src/dom/sheets.js';
import { hasText, readable, tidy } from '../src/dom/strings.js';

const box = { left: 10, top: 20, right: 110, bottom: 70, width: 100, height: 50 };

test('the modules of dom import no other folder, and need no page to load', async () => {
  const folder = new URL('../src/dom/', import.meta.url);
  for (const file of readdirSync(folder)) {
    const url = new URL(file, folder);
    assert.doesNotMatch(readFileSync(url, 'utf8'), /from '\.\.\/\w+\//, file);
    await import(url.href);
  }
});

test('tidy collapses white space, and cuts between characters', () => {
  assert.equal(tidy(' a\n\tb  c '), 'a b c');
  assert.equal(tidy('abcd', 4), 'abcd');
  assert.equal(tidy('abcde', 4), 'abc…');
  assert.ok(tidy('ab😀cd', 4).isWellFormed());
  assert.equal(tidy(`${' '.repeat(1e5)}late`), 'late');
});

test("an icon font's glyph is no text", () => {
  assert.equal(readable('\uf0c9 Save'), 'Save');
  assert.equal(hasText(' \uf0c9\u{F0001}'), false);
  assert.equal(hasText('×'), true);
});

test('boxes that only touch have no room in common', () => {
  assert.equal(hasRoom(overlap(box, { ...box, left: 110, right: 200 })), false);
  assert.equal(hasRoom(overlap(box, { ...box, left: 109, right: 200 })), true);
});

test('samples start at the centre and stay inside, and only a fine grid nears the edges', () => {
  for (const grid of [1, 3, 7, 19]) {
    const points = samplesOf(box, grid);
    assert.deepEqual(points[0], { x: 60, y: 45 });
    assert.ok(points.every((point) => isWithin(point, box)));
    assert.equal(Math.min(...points.map(({ x }) => x)) === 12, grid > 3);
  }
});

test('a selector list is split only at its own commas', () => {
  assert.deepEqual(splitSelectors(String.raw`a:is(b, c), [d=","] , e\,f`), ['a:is(b, c)', '[d=","]', String.raw`e\,f`]);
});

test('a hover rule has a trigger only if it styles another element', () => {
  for (const [selector, trigger] of [
    ['nav li:hover > ul', 'nav li'],
    ['.menu:is(.group:hover *)', '.group'],
    ['a:hover', ''],
    [String.raw`.a\:hover b`, ''],
  ]) {
    assert.equal(triggerSelector(selector), trigger, selector);
  }
});

test('the bounds of a clip-path', () => {
  assert.deepEqual(pathBounds('inset(10px 50%)', box), { left: 60, top: 30, right: 60, bottom: 60 });
  assert.deepEqual(pathBounds('polygon(0 0, 50% 0, 0 100%)', box), { left: 10, top: 20, right: 60, bottom: 70 });
  assert.equal(hasRoom(pathBounds('circle(0px at 50% 50%)', box)), false);
  assert.equal(pathBounds('url("#shape")', box), null);
});
