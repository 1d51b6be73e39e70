// Draws the numbers, the selection and the pointer over a document in a headed
// window. All of it is on one canvas in a closed shadow root: the page's styles
// cannot reach it, it takes no input, and drawing changes no DOM.

import { deepHit, nodeOf, overlayTag } from '../dom/dom.js';
import { visibleRectOf } from './view.js';

const colours = { number: '#ffd74a', selected: '#c01c8c', pointer: '#22e0f0' };
const outlineWidth = 3;
const badge = { height: 15, padding: 3, radius: 4 };

class Overlay {
  host = document.createElementNS('http://www.w3.org/1999/xhtml', overlayTag);
  canvas = document.createElement('canvas');
  /** Node ids, each with its number. @type {[number, number][]} */
  numbers = [];
  selected = 0;
  /** @type {{x: number, y: number, pressed: boolean} | null} */
  pointer = null;
  /** The numbers in view; null once they may have moved. @type {{number: number, node: number, rect: import('./view.js').ViewRect}[] | null} */
  marks = null;
  frame = 0;

  constructor() {
    this.host.inert = true;
    this.host.style.cssText = 'all: initial !important; display: contents !important';
    this.canvas.popover = 'manual';
    this.canvas.style.cssText = 'all: initial; position: fixed; left: 0; top: 0; pointer-events: none';
    this.host.attachShadow({ mode: 'closed' }).append(this.canvas);
    const options = { capture: true, passive: true };
    for (const type of ['scroll', 'resize', 'transitionend']) addEventListener(type, () => this.remeasure(), options);
    for (const type of ['pointermove', 'pointerdown', 'pointerup', 'pointerout', 'dragover', 'dragend']) {
      addEventListener(type, (event) => this.follow(/** @type {MouseEvent} */ (event)), options);
    }
  }

  /** @param {MouseEvent} event */
  follow(event) {
    if (!event.isTrusted) return;
    const gone = event.type === 'pointerout' && !event.relatedTarget;
    const pressed = event.type === 'dragover' || event.buttons !== 0;
    this.point(gone ? null : { x: event.clientX, y: event.clientY, pressed });
  }

  /** @param {Overlay['pointer']} pointer */
  point(pointer) {
    // Over a frame, the frame's own overlay has the pointer.
    this.pointer = pointer && !(deepHit(pointer.x, pointer.y) instanceof HTMLIFrameElement) ? pointer : null;
    this.frame ||= requestAnimationFrame(() => this.draw());
  }

  remeasure() {
    this.marks = null;
    this.frame ||= requestAnimationFrame(() => this.draw());
  }

  /** @param {Overlay['numbers']} numbers @param {number} selected */
  show(numbers, selected) {
    Object.assign(this, { numbers, selected, marks: null });
    if (!this.host.isConnected) document.documentElement.append(this.host);
    // Showing the canvas anew puts it last in the top layer, above any dialog that has opened.
    this.canvas.togglePopover(false);
    this.canvas.togglePopover(true);
    this.draw();
  }

  measure() {
    return this.numbers.flatMap(([node, number]) => {
      const el = nodeOf(node);
      const rect = el && visibleRectOf(el);
      return rect ? [{ node, number, rect }] : [];
    });
  }

  draw() {
    this.frame = 0;
    this.marks ??= this.measure();
    const { canvas } = this;
    // Setting the size also clears it.
    canvas.width = innerWidth * devicePixelRatio;
    canvas.height = innerHeight * devicePixelRatio;
    canvas.style.width = `${innerWidth}px`;
    const context = canvas.getContext('2d');
    if (!context) return;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = 'bold 12px sans-serif';
    context.textBaseline = 'middle';
    const selected = this.marks.find((mark) => mark.node === this.selected);
    if (selected) {
      const { x, y, w, h } = selected.rect;
      context.lineWidth = outlineWidth;
      context.strokeStyle = colours.selected;
      context.strokeRect(x - outlineWidth / 2, y - outlineWidth / 2, w + outlineWidth, h + outlineWidth);
    }
    for (const mark of this.marks) drawBadge(context, mark.number, mark.rect, colours.number, '#000');
    if (selected) drawBadge(context, selected.number, selected.rect, colours.selected, '#fff');
    if (this.pointer) drawPointer(context, this.pointer);
  }
}

/**
 * Draws a number on a box's top left corner.
 * @param {CanvasRenderingContext2D} context
 * @param {number} number
 * @param {import('./view.js').ViewRect} rect
 * @param {string} paper
 * @param {string} ink
 */
function drawBadge(context, number, rect, paper, ink) {
  const [w, h] = [context.measureText(String(number)).width + 2 * badge.padding, badge.height];
  const [x, y] = [Math.max(0, rect.x - w / 2), Math.max(0, rect.y - h / 2)];
  context.fillStyle = paper;
  context.beginPath();
  context.roundRect(x, y, w, h, badge.radius);
  context.fill();
  context.fillStyle = ink;
  context.fillText(String(number), x + badge.padding, y + h / 2 + 1);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {{x: number, y: number, pressed: boolean}} pointer
 */
function drawPointer(context, { x, y, pressed }) {
  const arrow = new Path2D(`M${x} ${y} v21 l5-5 l4 9 l4-2 l-4-8 h7 z`);
  context.fillStyle = pressed ? colours.selected : colours.pointer;
  context.strokeStyle = '#000';
  context.lineWidth = 1.5;
  context.fill(arrow);
  context.stroke(arrow);
}

/** @type {Overlay | undefined} */
let documentOverlay;

/**
 * @param {Overlay['numbers']} numbers
 * @param {number} selected a node id, or 0
 */
export function showOverlay(numbers, selected) {
  if (!(document.documentElement instanceof HTMLHtmlElement)) return;
  documentOverlay ??= new Overlay();
  documentOverlay.show(numbers, selected);
}

/**
 * Shows the pointer on its way to an element, of which the page gets no events.
 * @param {{x: number, y: number}} at
 */
export function showPointer(at) {
  documentOverlay?.point({ ...at, pressed: false });
}
