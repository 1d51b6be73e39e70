// Reads the main world's report of an action's work, and times that work for the trace.

/** @param {string} status three flags, then a line a piece of work: "+KIND LABEL" if it is waited for, else "-LABEL" */
export function parseStatus(status) {
  const [flags, ...lines] = status.split('\n');
  const [ran, frameOwed, observing] = [...flags].map((flag) => flag === '1');
  const [waited, left] = ['+', '-'].map((sign) => lines.filter((l) => l[0] === sign).map((l) => l.slice(1)));
  const pending = new Map(waited.map((line) => [line.slice(line.indexOf(' ') + 1), line.split(' ', 1)[0]]));
  return { pending, left, ran, frameOwed, observing };
}

/**
 * Adds a stretch of time to each piece of work that was pending.
 * @param {Map<string, {kind: string, label: string, ms: number}>} waits
 * @param {Map<string, string>} pending the kind of each label
 * @param {number} ms
 */
export function addWait(waits, pending, ms) {
  for (const [label, kind] of pending) waits.set(label, { kind, label, ms: (waits.get(label)?.ms ?? 0) + ms });
}
