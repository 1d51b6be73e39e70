// Lists a document for Go, sending only what differs from the last list.

import { isClippedAway } from './clip.js';
import { allRoots, nodeOf, tagOf } from '../dom/dom.js';
import { isFarOff } from './extent.js';
import { factsOf, markupOf, scans } from '../dom/facts.js';
import { State, Takes } from '../generated.js';
import { guessName } from './guess.js';
import { glanceAt } from '../dom/hit.js';
import { tellMain } from '../dom/link.js';
import { tidy } from '../dom/names.js';
import { mainCanvas } from '../view/reading.js';
import { isSecret } from '../dom/secrets.js';
import { drawnText, fieldValue, isListed, Kind, rowOf } from './rows.js';
import { modalTest } from './shades.js';
import { readSheets, takeWantedSheets } from '../dom/sheets.js';
import { addContexts } from './twins.js';
import { Walk } from './walk.js';
import { awaitChange, distrustIfUnwatched, pageVersion, parsing } from '../dom/watch.js';

/** @typedef {import('./rows.js').Row} Row */

/** How many rows get a hit test. More than this on one screen are too small to tell apart anyway. */
const mostGlances = 400;
const mostTextChecks = 1000;
const longestDetail = 20_000;

/** @type {Row[]} */
let lastRows = [];

/** Walks the document until no walk meets a shadow root that the one before did not know. @param {boolean} containers */
function walkDocument(containers) {
  for (let roots = allRoots(); ; ) {
    pageVersion();
    for (const root of roots) tellMain('handlers', root);
    readSheets();
    scans.running = ++scans.count;
    const walk = new Walk(containers);
    const rows = walk.run();
    const known = roots.length;
    roots = allRoots();
    if (roots.length <= known) return { rows, limits: [...walk.limits] };
  }
}

/** @param {boolean} containers @param {boolean} inSight */
function readDocument(containers, inSight) {
  distrustIfUnwatched();
  try {
    const walked = walkDocument(containers);
    const placed = inSight ? placeRows(walked.rows) : walked.rows;
    const drawn = dropClipped(placed);
    const rows = inSight ? dropShaded(drawn, containers) : drawn;
    const controls = rows.filter((row) => row.kind === Kind.control);
    controls.forEach(guessName);
    addContexts(controls);
    return { rows, limits: walked.limits };
  } finally {
    scans.running = 0;
  }
}

/** Marks the rows that are off screen or covered, and drops those that only a look shows to be no use. @param {Row[]} rows */
function placeRows(rows) {
  /** @type {Set<Row>} */
  const useless = new Set();
  let glances = mostGlances;
  for (const row of rows) {
    if (row.states & State.offscreen || (row.kind !== Kind.control && row.kind !== Kind.frame)) continue;
    row.far = isFarOff(row.el);
    if (row.far) {
      row.states |= State.offscreen;
      continue;
    }
    const { offscreen, cover, tested, roomless } = glanceAt(row.el, glances > 0);
    if (tested) glances--;
    // It is scaled to nothing, or is the picture of the checkbox that lies over it.
    if (roomless || (cover && !row.name && row.role === 'clickable' && markupOf(cover).type)) useless.add(row);
    else if (offscreen) row.states |= State.offscreen;
    else if (cover) {
      row.states |= State.covered;
      row.cover = tagOf(cover);
    }
  }
  return useless.size ? rows.filter((row) => !useless.has(row)) : rows;
}

/** Drops the rows near the window that are clipped away. @param {Row[]} rows */
function dropClipped(rows) {
  let far = false;
  let texts = mostTextChecks;
  return rows.filter((row) => {
    if (row.kind === Kind.group) return true;
    // Text is taken to be as far off as the control before it.
    if (row.kind === Kind.control) far = row.far;
    else if (far || row.far || --texts < 0) return true;
    return row.far || !isClippedAway(row.el, (row.states & State.offscreen) !== 0);
  });
}

/** Drops the controls behind a modal, and marks the other rows there if they are to be shown. @param {Row[]} rows @param {boolean} containers */
function dropShaded(rows, containers) {
  const isBehind = modalTest(rows);
  if (!isBehind) return rows;
  return rows.filter((row) => {
    if (row.kind === Kind.control || row.kind === Kind.frame) return !isBehind(row);
    if (containers && row.kind !== Kind.group && isBehind(row)) row.states |= State.covered;
    return true;
  });
}

/** @param {Row} row */
function rowKey(row) {
  return row.id * 8 + row.kind;
}

/**
 * Encodes rows as lines: "=START COUNT" copies a run of the old rows, and any other line is a row.
 * @param {Row[]} rows
 * @param {Row[]} old
 */
function encodeChanges(rows, old) {
  const lines = [];
  /** @type {Map<number, number> | undefined} */
  let places;
  for (let i = 0, next = 0; i < rows.length; ) {
    let from = next;
    if (old.length && (from >= old.length || rowKey(old[from]) !== rowKey(rows[i]))) {
      places ??= new Map(old.map((row, place) => [rowKey(row), place]));
      from = places.get(rowKey(rows[i])) ?? -1;
    }
    let count = 0;
    while (from >= 0 && rows[i + count]?.equals(old[from + count])) count++;
    lines.push(count ? `=${from} ${count}` : rows[i].encode());
    i += count || 1;
    if (from >= 0) next = from + (count || 1);
  }
  return lines.join('\n');
}

/** Returns a test of whether any of the fields on screen has changed without an event. @param {Row[]} rows */
function valueWatcher(rows) {
  const fields = rows.filter((row) => markupOf(row.el).type && !(row.states & State.offscreen)).map((row) => row.el);
  const read = () => fields.map((el) => `${fieldValue(el)}${/** @type {HTMLInputElement} */ (el).checked}`).join();
  const before = read();
  return fields.length ? () => read() !== before : null;
}

/**
 * @param {number} held the number of the scan whose rows Go holds
 * @param {boolean} containers
 * @param {boolean} live whether someone is watching for changes
 * @param {boolean} inSight whether the frame that holds this document can be seen
 */
export function scan(held, containers, live, inSight) {
  const old = held === scans.count ? lastRows : [];
  const { rows, limits } = readDocument(containers, inSight);
  lastRows = rows;
  awaitChange(live ? valueWatcher(rows) : null);
  const unchecked = parsing.unchecked && document.readyState !== 'loading';
  if (unchecked) parsing.unchecked = false;
  const sheets = takeWantedSheets();
  return {
    scan: scans.count,
    drawing: !!mainCanvas(),
    title: tidy(document.title),
    limits,
    unchecked,
    sheets,
    rows: encodeChanges(rows, old),
  };
}

/** How many closed shadow roots are known. */
export function closedRootCount() {
  return allRoots().filter((root) => root instanceof ShadowRoot && root.mode === 'closed').length;
}

/** @param {Element} el */
function rangeOf(el) {
  const native = el instanceof HTMLInputElement;
  const [min, max] = native ? [el.min, el.max] : [el.getAttribute('aria-valuemin'), el.getAttribute('aria-valuemax')];
  return `${min || 0} to ${max || 100}`;
}

/**
 * The fields of page.Detail, or null for a node that has left the page.
 * @param {number} id
 * @param {number} kind
 */
export function detailOf(id, kind) {
  const el = nodeOf(id);
  if (!el) return null;
  pageVersion();
  const row = rowOf(el, kind);
  const box = el.getBoundingClientRect();
  const secret = isSecret(el, row.name);
  return {
    row: row.encode(),
    tag: tagOf(el),
    why: isListed(el)
      ? factsOf(el).why
      : markupOf(el).control || (kind === Kind.text ? 'has text' : 'holds other elements'),
    box: { x: box.x, y: box.y, w: box.width, h: box.height },
    href: el instanceof HTMLAnchorElement || el instanceof HTMLAreaElement ? el.href : '',
    text: secret ? '' : tidy(drawnText(el), longestDetail),
    value: secret || !row.takes ? '' : fieldValue(el),
    options: el instanceof HTMLSelectElement ? [...el.options].map((option) => tidy(option.label)) : [],
    range: row.takes === Takes.range ? rangeOf(el) : '',
  };
}
