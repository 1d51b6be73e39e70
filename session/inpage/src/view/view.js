// Reads what the viewport shows: the words that a person can see, and the boxes
// of the elements that Go knows. It only measures, so the page cannot tell. The
// walk runs in short slices that Go asks for one by one, so that on a large
// page a step never queues behind it.

import { boxesOf } from '../dom/boxes.js';
import { deepHit, flatChildren, flatClosest, flatContains, flatParent, idOf, knownId, nodeOf } from '../dom/dom.js';
import { styleOf } from '../dom/facts.js';
import { hasRoom } from '../dom/geometry.js';
import { partsOf } from '../dom/hit.js';
import { labelsOf } from '../dom/names.js';
import { isSecret, secretMask } from '../dom/secrets.js';
import { mapFromFrame } from '../input/frames.js';

/** @typedef {{x: number, y: number, w: number, h: number}} ViewRect */
/** @typedef {{text: string, rect: ViewRect, secret?: boolean}} ViewLine */
/** @typedef {ViewLine & {ink: number[], bold: boolean, within: number}} ViewRun */
/** @typedef {{node: number, rect: ViewRect, within: number}} ViewBox */
/** @typedef {{width: number, height: number, runs: ViewRun[], boxes: ViewBox[], frames: number[]}} Scene */

const sliceMs = 3;
/** More than any terminal has room for. */
const mostRuns = 4000;
/** Past this many elements, the walk skips what lies outside the viewport without looking inside it. */
const mostWalkedInFull = 2000;
/** How far apart the hit tests are that find what is fixed on screen inside such an element. */
const fixedTestSpacing = 60;
/** Words on a line that are closer than this share one hit test. */
const coverTestSpacing = 64;
/** The centre of a box is tested for being covered, and then a point near each of two corners. */
const testedShares = [0.5, 0.1, 0.9];
/** The heaviest font weight that is not bold, and a field's line height in font sizes. */
const [mediumWeight, lineHeight] = [500, 1.2];
/** More characters than a terminal's line shows of a field. */
const longestFieldLine = 400;
/** The units in which text is measured. Scripts without spaces can wrap after any letter. */
const wordPattern =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[^\s\p{Co}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,40}/gu;

/** @type {Generator<undefined, Scene> | null} */
let pausedWalk = null;
/** Set while a walk takes in what is covered too. */
let withCovered = false;

/**
 * Works on the view for a few milliseconds, and returns it once it is whole.
 * @param {boolean} restart
 * @param {boolean} covered take in what is covered too, and in one go, so that a walk that is under way can go on
 * @returns {Scene | null}
 */
export function viewSlice(restart, covered) {
  const walk = (!restart && !covered && pausedWalk) || walkViewport();
  const deadline = covered ? Infinity : performance.now() + sliceMs;
  withCovered = covered;
  try {
    let next = walk.next();
    while (!next.done && performance.now() < deadline) next = walk.next();
    if (!covered) pausedWalk = next.done ? null : walk;
    return next.done ? next.value : null;
  } finally {
    withCovered = false;
  }
}

/**
 * Where some areas of a frame's document are in this one; null for those that cannot be seen from here.
 * @param {number} id the frame element's
 * @param {ViewRect[] | null} areas
 * @param {boolean} covered even those that are covered
 * @returns {(ViewRect | null)[]}
 */
export function placeInView(id, areas, covered) {
  const frame = nodeOf(id);
  if (!frame || !areas) return [];
  const corners = areas.flatMap(({ x, y, w, h }) => [
    { x, y },
    { x: x + w, y: y + h },
  ]);
  const mapped = mapFromFrame(id, corners);
  return Array.from({ length: mapped.length / 2 }, (_, i) => {
    const [a, b] = [mapped[2 * i], mapped[2 * i + 1]];
    const rect = { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), w: Math.abs(a.x - b.x), h: Math.abs(a.y - b.y) };
    return covered || isSeenAt(frame, rect.x + Math.min(rect.w, rect.h) / 2, rect.y + rect.h / 2) ? rect : null;
  });
}

/**
 * One element's children that are still to be walked, last first.
 * @typedef {object} ViewLevel
 * @property {Node[]} nodes
 * @property {Element | null} holder the element that draws the text among them, if that may be in sight
 * @property {number} within the nearest box around them
 */

/** @returns {Generator<undefined, Scene>} */
function* walkViewport() {
  /** @type {Scene} */
  const scene = { width: innerWidth, height: innerHeight, runs: [], boxes: [], frames: [] };
  const rgbOf = colourReader();
  /** @type {ViewLevel[]} */
  const stack = [{ nodes: [...document.children], holder: null, within: 0 }];
  let entered = 0;
  /** @type {Set<Element> | null} */
  let onScreen = null;
  for (let level = stack.at(-1); level && (withCovered || scene.runs.length < mostRuns); level = stack.at(-1)) {
    const node = level.nodes.pop();
    /** @type {Iterable<ViewLine | null>} */
    let lines = [];
    if (!node) {
      stack.pop();
    } else if (node instanceof Text && level.holder) {
      lines = linesOf(node, level.holder);
    } else if (node instanceof Element) {
      if (++entered === mostWalkedInFull) onScreen = yield* sampleScreen();
      level = enterElement(node, level, scene, onScreen);
      const own = level.holder === node && fieldLines(node);
      if (own) lines = own;
      else stack.push(level);
    }
    for (const line of lines) {
      if (line && level.holder) {
        const { color, fontWeight } = styleOf(level.holder);
        scene.runs.push({ ...line, ink: rgbOf(color), bold: Number(fontWeight) > mediumWeight, within: level.within });
      }
      yield;
    }
    yield;
  }
  return scene;
}

/**
 * Finds the elements at a grid of points, with all their ancestors.
 * @returns {Generator<undefined, Set<Element>>}
 */
function* sampleScreen() {
  /** @type {Set<Element>} */
  const found = new Set();
  for (let y = fixedTestSpacing / 2; y < innerHeight; y += fixedTestSpacing) {
    for (let x = fixedTestSpacing / 2; x < innerWidth; x += fixedTestSpacing) {
      for (let el = deepHit(x, y); el && !found.has(el); el = flatParent(el)) found.add(el);
      yield;
    }
  }
  return found;
}

/**
 * Adds an element's box to the scene, if it has one, and returns the level inside it.
 * @param {Element} el
 * @param {ViewLevel} outer
 * @param {Scene} scene
 * @param {Set<Element> | null} onScreen if given, the only elements outside the viewport that are worth entering
 * @returns {ViewLevel}
 */
function enterElement(el, outer, scene, onScreen) {
  // Asked first, since measuring what content-visibility skips would lay it out.
  const boxed = el.checkVisibility({ contentVisibilityAuto: true });
  if (!boxed && el.localName !== 'area' && styleOf(el).display !== 'contents') return { ...outer, nodes: [] };
  const box = el.getBoundingClientRect();
  const near = boxed && isNearViewport(box);
  if (!near && onScreen?.has(el) === false && hasRoom(box)) return { ...outer, nodes: [] };
  const isFrame = el.localName === 'iframe' || el.localName === 'frame';
  const node = isFrame ? idOf(el) : knownId(el);
  const rect = node && (near || !boxed || el instanceof HTMLInputElement) ? visibleRectOf(el) : null;
  if (rect) scene.boxes.push({ node, rect, within: outer.within });
  if (rect && isFrame) scene.frames.push(node);
  const drawn = near && el.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  return {
    nodes: flatChildren(el).reverse(),
    holder: boxed ? (drawn ? el : null) : outer.holder,
    within: rect ? node : outer.within,
  };
}

/** @param {DOMRect} box */
function isNearViewport(box) {
  return box.bottom >= 0 && box.top < innerHeight && box.right >= 0 && box.left < innerWidth;
}

/** Returns a function from any CSS colour, oklch() and the like too, to red, green and blue. */
function colourReader() {
  /** @type {Map<string, number[]>} */
  const known = new Map();
  const pixel = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  return (/** @type {string} */ colour) => {
    if (pixel && !known.has(colour)) {
      pixel.reset();
      pixel.fillStyle = colour;
      pixel.fillRect(0, 0, 1, 1);
      known.set(colour, [...pixel.getImageData(0, 0, 1, 1).data.subarray(0, 3)]);
    }
    return known.get(colour) ?? [0, 0, 0];
  };
}

/**
 * The part of an element that is in the viewport, if any of it can be seen. A
 * field that is hidden behind its label is seen as the label.
 * @param {Element} el
 * @returns {ViewRect | null}
 */
export function visibleRectOf(el) {
  const own = el.getBoundingClientRect();
  if (hasRoom(own) && !isNearViewport(own) && !labelsOf(el)) return null;
  for (const part of partsOf(el)) {
    for (const box of boxesOf(part)) {
      const [x, y] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [w, h] = [Math.min(box.right, innerWidth) - x, Math.min(box.bottom, innerHeight) - y];
      if (w > 1 && h > 1 && testedShares.some((share) => isSeenAt(part, x + w * share, y + h * share))) {
        return { x, y, w, h };
      }
    }
  }
  return null;
}

/**
 * Whether an element is drawn at a point with nothing opaque over it.
 * @param {Element} el
 * @param {number} x
 * @param {number} y
 */
function isSeenAt(el, x, y) {
  if (withCovered) return true;
  const hit = deepHit(x, y);
  if (!hit || flatContains(el, hit)) return hit !== null;
  if (styleOf(el).pointerEvents === 'none') {
    // Hit tests pass through it, so they cannot tell what lies over it. Only a fixed element is taken to.
    const layer = flatClosest(hit, (each) => styleOf(each).position === 'fixed' || flatContains(each, el));
    return !layer || flatContains(layer, el);
  }
  if (isOpaque(hit)) return false;
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  const top = root.elementsFromPoint(x, y).find((each) => flatContains(el, each) || isOpaque(each));
  return top !== undefined && flatContains(el, top);
}

/** @param {Element} el */
function isOpaque(el) {
  const { backgroundColor, backgroundImage, opacity } = styleOf(el);
  const painted = backgroundColor !== 'rgba(0, 0, 0, 0)' || backgroundImage !== 'none';
  return opacity !== '0' && (painted || /^(img|video|canvas|iframe)$/.test(el.localName));
}

/**
 * Yields the visible lines of a text node, and null between words.
 * @param {Text} node
 * @param {Element} holder
 * @returns {Generator<ViewLine | null>}
 */
function* linesOf(node, holder) {
  const text = node.data;
  if (!/\S/.test(text) || styleOf(holder).getPropertyValue('-webkit-text-security') !== 'none') return;
  const range = new Range();
  /** @type {(start: number, end: number) => Range} */
  const span = (start, end) => {
    // The page may have shortened the text between two slices.
    range.setStart(node, Math.min(start, node.length));
    range.setEnd(node, Math.min(end, node.length));
    return range;
  };
  const words = new RegExp(wordPattern);
  words.lastIndex = firstInViewport(text.length, span);
  /** @type {ViewLine | null} */
  let line = null;
  let tested = { x: 0, y: Number.NaN, seen: false };
  for (let word = words.exec(text); word; word = words.exec(text)) {
    const letters = span(word.index, words.lastIndex);
    const box = withCovered ? letters.getBoundingClientRect() : letters.getClientRects()[0];
    if (!box) continue;
    if (box.top >= innerHeight) break;
    const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
    if (y !== tested.y || Math.abs(x - tested.x) > coverTestSpacing) tested = { x, y, seen: isSeenAt(holder, x, y) };
    const space = /\s/.test(text[word.index - 1] ?? '') ? ' ' : '';
    if (tested.seen && line && (!withCovered || box.height <= line.rect.h) && growLine(line, box)) {
      line.text += space + word[0];
      yield null;
    } else {
      yield line;
      line = tested.seen ? { text: word[0], rect: { x: box.left, y: box.top, w: box.width, h: box.height } } : null;
    }
  }
  yield line;
}

/**
 * Skips the part of a long text that is above the viewport.
 * @param {number} length
 * @param {(start: number, end: number) => Range} span
 */
function firstInViewport(length, span) {
  const sample = 200;
  let [low, high] = [0, length];
  while (high - low > 2 * sample) {
    const middle = (low + high) >> 1;
    if (span(middle - sample, middle).getBoundingClientRect().bottom < 0) low = middle;
    else high = middle;
  }
  return low;
}

/**
 * Widens a line to take in a word that is next to it, on either side.
 * @param {ViewLine} line
 * @param {DOMRect} box
 */
function growLine({ rect }, box) {
  const [left, right] = [Math.min(rect.x, box.left), Math.max(rect.x + rect.w, box.right)];
  if (Math.abs(box.top - rect.y) > rect.h / 3 || right - left - rect.w - box.width > rect.h) return false;
  rect.x = left;
  rect.w = right - left;
  return true;
}

/**
 * What a form control shows, which is in no text node; null for any other element.
 * @param {Element} el
 * @returns {string | null}
 */
function fieldText(el) {
  const typedIn = el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement;
  if (isSecret(el) && (typedIn ? el.value : el.textContent)) return secretMask;
  if (el instanceof HTMLOptionElement) return el.label;
  if (el instanceof HTMLSelectElement) return el.multiple || el.size > 1 ? null : (el.selectedOptions[0]?.label ?? '');
  if (!typedIn) return null;
  if (el instanceof HTMLInputElement) {
    if (el.type === 'checkbox') return el.checked ? '[x]' : '[ ]';
    if (el.type === 'radio') return el.checked ? '(•)' : '( )';
    if (el.type === 'file') return el.files?.[0]?.name ?? '';
    if (/^(range|color|image)$/.test(el.type)) return '';
  }
  return el.value || el.placeholder;
}

/**
 * @param {Element} el
 * @returns {ViewLine[] | null}
 */
function fieldLines(el) {
  const text = fieldText(el);
  if (text === null) return null;
  const box = el.getBoundingClientRect();
  if (withCovered) {
    return [{ text, secret: text === secretMask, rect: { x: box.x, y: box.y, w: box.width, h: box.height } }];
  }
  const style = styleOf(el);
  const h = Math.min(Number.parseFloat(style.fontSize) * lineHeight, box.height);
  const indent = el.clientLeft + Number.parseFloat(style.paddingLeft);
  const top = el instanceof HTMLTextAreaElement ? Number.parseFloat(style.paddingTop) : (box.height - h) / 2;
  const room = el instanceof HTMLTextAreaElement ? Math.max(1, Math.floor((box.height - top) / h)) : 1;
  return text
    .split('\n', room)
    .map((line, i) => ({
      text: line.slice(0, longestFieldLine),
      rect: { x: box.left + indent, y: box.top + top + i * h, w: box.width - 2 * indent, h },
    }))
    .filter(({ text, rect }) => text && isSeenAt(el, rect.x + Math.min(rect.w, h) / 2, rect.y + h / 2));
}
