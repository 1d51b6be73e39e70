import assert from 'node:assert/strict';
import { test } from 'node:test';
import { exceedsLimit } from '../src/main/loops.js';
import { addWait, parseStatus } from '../src/settle/status.js';

/** @param {Partial<Parameters<typeof exceedsLimit>[0]>} loop */
const exceeds = (loop, animating = false) =>
  exceedsLimit({ kind: 'timer', delay: 30, age: 100, turns: 1, byAction: true, ...loop }, () => animating);

test("an action's loop is waited for longer than a load's", () => {
  assert.equal(exceeds({ turns: 24 }), false);
  assert.equal(exceeds({ turns: 25 }), true);
  assert.equal(exceeds({ turns: 9, byAction: false }), true);
  assert.equal(exceeds({ kind: 'request', turns: 1000, age: 60_000 }), false);
});

test('slow timers are polling, whoever began them', () => {
  assert.equal(exceeds({ delay: 250, age: 700 }), false);
  assert.equal(exceeds({ delay: 251, age: 700 }), true);
});

test('a job in slices and an awaited frame get more turns', () => {
  assert.equal(exceeds({ delay: 0, turns: 50 }), false);
  assert.equal(exceeds({ kind: 'frame', delay: 0, turns: 4 }), true);
  assert.equal(exceeds({ kind: 'frame', delay: 0, turns: 24, awaited: true }), false);
  assert.equal(exceeds({ kind: 'frame', delay: 0, turns: 25, awaited: true }), true);
});

test('a loop that moves something counts for 750 ms', () => {
  assert.equal(exceeds({ kind: 'frame', delay: 0, turns: 40, age: 750 }, true), false);
  assert.equal(exceeds({ kind: 'frame', delay: 0, turns: 40, age: 751 }, true), true);
});

test('a status has flags, pending work and work that was left', () => {
  assert.deepEqual(parseStatus('101\n+request a request for /a b\n-a timer of 2000 ms'), {
    pending: new Map([['a request for /a b', 'request']]),
    left: ['a timer of 2000 ms'],
    ran: true,
    frameOwed: false,
    observing: true,
  });
});

test('time goes to each piece of pending work', () => {
  const waits = new Map();
  addWait(waits, parseStatus('000\n+timer a\n+request b').pending, 10);
  addWait(waits, parseStatus('000\n+request b').pending, 5);
  assert.deepEqual(
    [...waits.values()].map(({ kind, ms }) => `${kind} ${ms}`),
    ['timer 10', 'request 15'],
  );
});
