// The input functions as Go calls them: with numbers for elements, and with the waits that need the main world.
// The modules that they wrap take plain elements, so that exported tests can carry those too.

import { deepFocus, idOf, isFrame, nodeOf } from '../dom/dom.js';
import { editorBoxOf } from '../dom/hit.js';
import { hoverTriggerOf } from '../dom/sheets.js';
import { pageVersion } from '../dom/watch.js';
import { State } from '../generated.js';
import { contextsOf } from '../list/context.js';
import { rowOf } from '../list/describe.js';
import { awaitKeyWork, nextFrame, settle } from '../settle/settle.js';
import { armGuard } from './guard.js';
import { forGo, onNode } from './numbers.js';
import * as aiming from './aim.js';
import * as fields from './fields.js';
import * as frames from './frames.js';
import * as keys from './keyguard.js';
import * as options from './options.js';
import * as scroll from './scroll.js';

/** Slate takes in a selection at most every 100 ms. */
const longestSelectionDelay = 150;

/** Says what an element is now, and where it can be reached or why it cannot. */
export const aim = onNode((el, request, count, kind, reach, hasContext) => {
  pageVersion();
  const row = rowOf(el, kind);
  const now = { row: row.encode(), contexts: hasContext ? contextsOf(row, reach) : null };
  if (row.states & State.hidden) return { ...now, problem: 'hidden', culprit: hoverTriggerOf(el) };
  const opening = aiming.findOpening(el, { ...request, count });
  if (opening.points && request.purpose) armGuard(request.purpose, el, request.throughControls);
  return { ...now, ...opening };
});

export const reveal = onNode(async (el, minimal) => {
  scroll.reveal(el, minimal);
  await nextFrame();
  await awaitKeyWork(true); // a long list draws the rows that have come into view a moment later
});

export const align = onNode(async (el, n) => {
  const moved = scroll.align(el, n);
  await nextFrame();
  return moved;
});

export const { restingPoint } = aiming;
export const aimThroughFrame = onNode(frames.aimThroughFrame);
export const inspectField = onNode((el) => fields.describeField(fields.fieldOf(el)));
export const setPicked = onNode(fields.setPicked);
export const approachValue = onNode(fields.approachValue);
export const sliderValue = onNode(fields.sliderValue);
export const holdKeys = onNode(keys.holdKeys);
export const pauseTyping = forGo(keys.pauseTyping);
export const chooseOptions = onNode(options.chooseOptions);

/** Makes the choice by script if the page kept the key from making it. */
export const finishChoosing = onNode((el, indexes) => keys.typing?.sawInput || options.selectExactly(el, indexes));

export const optionsOf = forGo((id) => {
  const el = nodeOf(id) ?? (keys.typing && options.redrawnSelect(keys.typing.field));
  return el && options.optionsOf(el);
});

/** The number of the element that has the focus, or 0 if that is in another document or nowhere. */
export function focusedNode() {
  const el = deepFocus();
  return el && document.hasFocus() && !isFrame(el) && (el !== document.body || fields.editorOf(el)) ? idOf(el) : 0;
}

/** Gives an editor time to learn of a new selection: it hears of it by the next frame, and may act on a timer. */
async function awaitSelection() {
  await nextFrame();
  await settle(longestSelectionDelay, false);
}

/** @param {boolean} slowly whether a plain field gets a frame too, which is when its select event comes */
export async function selectContent(slowly) {
  const { typing } = keys;
  if (!typing?.selectContent()) return false;
  if (!editorBoxOf(typing.field))
    await (slowly || fields.editorOf(typing.field) ? awaitSelection() : awaitKeyWork(true));
  return true;
}

export function awaitSelectAll() {
  keys.typing?.noteSelectAll();
  return awaitSelection();
}

export const checkFirstKey = forGo((typed) => keys.typing?.checkFirstKey(typed));
export const checkErasure = forGo(() => keys.typing?.checkErasure());
export const pasteText = forGo((text) => keys.typing?.paste(text));

/** Says how typing went, and turns the guard off. @param {string} typed */
export function checkTyping(typed) {
  const { typing } = keys;
  keys.releaseKeys();
  return { verdict: typing?.verdict(typed) ?? 'same', value: typing?.publicValue() };
}
