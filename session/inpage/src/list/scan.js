// Lists a document for Go, sending only what differs from the last list.

import { mainCanvas } from '../dom/boxes.js';
import { isClippedAway } from '../dom/clip.js';
import { allRoots, tagOf } from '../dom/dom.js';
import { scans } from '../dom/facts.js';
import { outOfView, placementOf } from '../dom/hit.js';
import { tellMain } from '../dom/link.js';
import { markupOf } from '../dom/markup.js';
import { readSheets, takeWantedSheets } from '../dom/sheets.js';
import { tidy } from '../dom/strings.js';
import { awaitChange, forgetIfUnwatched, pageVersion, parsing } from '../dom/watch.js';
import { Kind, State } from '../generated.js';
import { addContexts } from './context.js';
import { guessName } from './guess.js';
import { isFarOff } from './layout.js';
import { modalTest } from './modals.js';
import { encodeChanges } from './row.js';
import { fieldValue } from './values.js';
import { Walk } from './walk.js';

/** How many rows get a hit test. More than this on one screen are too small to tell apart anyway. */
const mostHitTests = 400;
const mostTextChecks = 1000;

/** @type {Row[]} */
let lastRows = [];

/** Walks the document until no walk meets a shadow root that the one before did not know. @param {boolean} containers */
function walkDocument(containers) {
  for (let roots = allRoots(); ;) {
    pageVersion();
    for (const root of roots) tellMain('handlers', root);
    readSheets();
    scans.running = ++scans.count;
    const walk = new Walk(containers);
    const rows = walk.run();
    const known = roots.length;
    roots = allRoots();
    if (roots.length <= known) return { rows, limit: walk.limit };
  }
}

/** @param {boolean} containers @param {boolean} inSight */
function readDocument(containers, inSight) {
  forgetIfUnwatched();
  try {
    const walked = walkDocument(containers);
    const placed = inSight ? placeRows(walked.rows) : walked.rows;
    const drawn = dropClipped(placed);
    const rows = inSight ? dropBehindModal(drawn, containers) : drawn;
    const controls = rows.filter((row) => row.kind === Kind.control);
    controls.forEach(guessName);
    addContexts(controls);
    return { rows, limit: walked.limit };
  } finally {
    scans.running = 0;
  }
}

/** Marks the rows that are off screen or covered, and drops those that are scaled to nothing. @param {Row[]} rows */
function placeRows(rows) {
  let hitTests = mostHitTests;
  return rows.filter((row) => {
    if (row.states & State.offscreen || (row.kind !== Kind.control && row.kind !== Kind.frame)) return true;
    row.far = isFarOff(row.el);
    const { offscreen, cover, tested, scaledAway } = row.far ? outOfView : placementOf(row.el, hitTests > 0);
    if (tested) hitTests--;
    if (offscreen) row.states |= State.offscreen;
    else if (cover) {
      row.states |= State.covered;
      row.cover = tagOf(cover);
    }
    return !scaledAway;
  });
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
function dropBehindModal(rows, containers) {
  const isBehind = modalTest(rows);
  if (!isBehind) return rows;
  return rows.filter((row) => {
    if (row.kind === Kind.control || row.kind === Kind.frame) return !isBehind(row);
    if (containers && row.kind !== Kind.group && isBehind(row)) row.states |= State.covered;
    return true;
  });
}

/** Returns a test of whether any of the fields on screen has changed without an event. @param {Row[]} rows */
function valueWatcher(rows) {
  const fields = rows.filter((row) => markupOf(row.el).type && !(row.states & State.offscreen)).map((row) => row.el);
  const read = () => fields.map((el) => `${fieldValue(el)}${/** @type {HTMLInputElement} */ (el).checked}`).join();
  const before = read();
  return fields.length ? () => read() !== before : null;
}

/**
 * See ScanRequest and Scanned in list.go.
 * @param {{held: number, containers: boolean, live: boolean, offscreen: boolean}} request
 */
export function scan({ held, containers, live, offscreen }) {
  const old = held === scans.count ? lastRows : [];
  const { rows, limit } = readDocument(containers, !offscreen);
  lastRows = rows;
  awaitChange(live ? valueWatcher(rows) : null);
  const parsed = parsing.unchecked && document.readyState !== 'loading';
  if (parsed) parsing.unchecked = false;
  return {
    number: scans.count,
    title: tidy(document.title),
    changes: encodeChanges(rows, old),
    limit,
    sheets: takeWantedSheets(),
    parsed,
    drawing: !!mainCanvas(),
  };
}

/** How many closed shadow roots are known. */
export function closedRootCount() {
  return allRoots().filter((root) => root instanceof ShadowRoot && root.mode === 'closed').length;
}
