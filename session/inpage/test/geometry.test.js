import assert from 'node:assert/strict';
import { test } from 'node:test';
import { distanceBetween, gapBetween, nearestInside, shifted, wayToMiddle } from '../src/input/geometry.js';

const box = { left: 10, top: 10, right: 110, bottom: 60 };

test('points are shifted and measured', () => {
  assert.deepEqual(shifted({ x: 1, y: 2 }, { x: 3, y: 4 }, -2), { x: -5, y: -6 });
  assert.equal(distanceBetween({ x: 1, y: 1 }, { x: 4, y: 5 }), 5);
});

test('the gap between boxes is the wider one, and negative if they overlap', () => {
  assert.equal(gapBetween(box, { left: 115, top: 90, right: 200, bottom: 99 }), 30);
  assert.equal(gapBetween(box, { left: 100, top: 20, right: 200, bottom: 99 }), -10);
});

test('a point is moved into a box only along the axes on which it is outside', () => {
  assert.deepEqual(nearestInside(box, { x: 50, y: 30 }, 4), { x: 50, y: 30 });
  assert.deepEqual(nearestInside(box, { x: 50, y: 900 }, 4), { x: 50, y: 56 });
  assert.deepEqual(nearestInside(box, { x: 11, y: -5 }, 4), { x: 14, y: 14 });
});

test('a pane is scrolled only for a place near an end, and then centres all the places', () => {
  assert.equal(wayToMiddle([130, 270], 100, 200, 20), 0);
  assert.equal(wayToMiddle([290], 100, 200, 20), 90);
  assert.equal(wayToMiddle([50, 150], 100, 200, 20), -100);
});
