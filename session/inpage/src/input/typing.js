// Follows a field while its content is replaced, and judges what has become of it. Texts are compared
// here, so that a secret field's content never leaves the page.

import { thicknessOf } from '../dom/boxes.js';
import { comesBefore, deepFocus, flatClosest, flatContains, flatParent } from '../dom/dom.js';
import { styleOf } from '../dom/facts.js';
import { centreOf, isWithin } from '../dom/geometry.js';
import { markupOf } from '../dom/markup.js';
import { isShown } from '../dom/visible.js';
import { Takes } from '../generated.js';
import { editorBoxOf } from '../dom/hit.js';
import { nameOf } from '../dom/names.js';
import { isSecret } from '../dom/secrets.js';
import { tidy } from '../dom/strings.js';
import { describeField, editorOf, isShortBox, isTextField, selectionOf, textOfField } from './fields.js';
import { fold, isBlankForm } from './text.js';

/** Rich text may keep only some blocks of its old text. This many characters show that, after one key and after all. */
const earlyRemnant = 3;
const finalRemnant = 20;
/** How many levels up the boxes of one split code or date meet. */
const widgetDepth = 4;
/** A field that is thinner than this is only there to catch keys. */
const thinnestField = 5;

/** @param {Element} el */
function dialogOf(el) {
  return flatClosest(el, (outer) => markupOf(outer).role.endsWith('dialog'));
}

/** Whether two fields are boxes of one split code or date, in that order. @param {Element} box @param {Element} next */
function isNextBox(box, next) {
  if (!isShortBox(box) || !isShortBox(next) || box.localName !== next.localName) return false;
  let widget = box;
  for (let up = 0; up < widgetDepth && !flatContains(widget, next); up++) widget = flatParent(widget) ?? widget;
  const [own, other] = [box.getBoundingClientRect(), next.getBoundingClientRect()];
  const follows = box.getRootNode() !== next.getRootNode() || comesBefore(box, next);
  return follows && flatContains(widget, next) && other.top < own.bottom + own.height && other.bottom > own.top;
}

/** Whether an element is the field drawn anew, or the editor that has opened on it. @param {Typing} typing @param {Element} next */
function isReplacement({ field, place, name, allowedText }, next) {
  const box = next.getBoundingClientRect();
  const samePlace = isWithin(centreOf(box), place) || isWithin(centreOf(place), box);
  if (!isTextField(field)) return samePlace || flatContains(field, next);
  if (!allowedText.includes(fold(textOfField(next)))) return false;
  if (!next.matches('input,textarea')) return !field.matches('input') && samePlace && !isShown(field);
  const shares = (/** @type {string} */ key) =>
    !!field.getAttribute(key) && field.getAttribute(key) === next.getAttribute(key);
  const alike =
    markupOf(field).type === markupOf(next).type && (shares('id') || shares('name') || nameOf(next) === name);
  return alike && (samePlace || !isShown(field));
}

/** The element that a key would type into: in rich text, the one around the selection. @param {Element} field */
export function receiverOfKeys(field) {
  const focus = deepFocus();
  if (!(focus instanceof HTMLElement) || !focus.isContentEditable || focus === field) return focus;
  const selection = selectionOf(focus);
  const around = selection?.rangeCount ? selection.getRangeAt(0).commonAncestorContainer : null;
  const el = around instanceof Element ? around : (around?.parentElement ?? focus);
  if (field instanceof HTMLElement && field.isContentEditable && field.contains(el)) return field;
  return flatClosest(el, (outer) => outer === focus || styleOf(outer).display !== 'inline');
}

/** Whether an element takes keys for a canvas or a cell: it is around that, or is a field that nobody sees. @param {Element} focus @param {Element} el */
function takesKeysFor(focus, el) {
  if (flatContains(focus, el)) return true;
  return markupOf(focus).takes === Takes.text && (styleOf(focus).opacity === '0' || thicknessOf(focus) < thinnestField);
}

/** One step's typing into one field, or into those that take over from it. */
export class Typing {
  /** The boxes or blocks that the field has taken over from. @type {Element[]} */
  earlier = [];
  /** What has the focus for a canvas or a cell. @type {Element | null} */
  proxy = null;
  /** Where a key went instead of the field. @type {Element | null} */
  strayedTo = null;
  /** @type {KeyboardEvent | null} */
  lastKey = null;
  /** The field's text before any key, and the letters of that which must not outlast the typing. */
  before = '';
  oldText = '';
  /** Whether the field has held some other text since, and whether an input event has come. */
  changed = false;
  sawInput = false;

  /** @param {Element} field @param {string} text what is to be typed */
  constructor(field, text) {
    this.field = field;
    /** What a replacement is known by: the field's box, dialog and name, and the letters that it may hold. */
    this.place = field.getBoundingClientRect();
    this.dialog = dialogOf(field);
    this.name = nameOf(field);
    this.allowedText = `${fold(textOfField(field))} ${fold(text)}`;
  }

  /** Call it once the field has been focused or clicked. It returns whether keys would reach it. @param {boolean} clicked */
  start(clicked) {
    const [el, editor, focus] = [this.field, editorOf(this.field), deepFocus()];
    if (editor && editor !== el && focus === editor) selectionOf(el)?.selectAllChildren(el);
    if (clicked && focus && takesKeysFor(focus, el)) this.proxy = focus;
    if (!this.keepsKeys(false) || (this.field !== focus && !this.proxy && !editorOf(this.field))) return false;
    this.before = textOfField(this.field);
    this.oldText = this.lettersOf(this.before);
    return true;
  }

  /** Whether the last key was a line break. The command for a new paragraph comes as a key without a name. */
  get afterBreak() {
    return this.lastKey?.key === '' || this.lastKey?.key === 'Enter';
  }

  /**
   * Whether the next key would reach the field or one that may take over from it.
   * @param {boolean} coming whether that key is here, so that a further box or block is now in use
   */
  keepsKeys(coming) {
    const { field } = this;
    const next = receiverOfKeys(field);
    if (!next || this.strayedTo) return false;
    if (next === field) return true;
    if (isTextField(next) && dialogOf(next) === this.dialog) {
      const newBlock = this.afterBreak && editorOf(next) && !fold(textOfField(next));
      const continues = isTextField(field) && field.isConnected && (newBlock || isNextBox(field, next));
      if (continues && !coming) return true;
      if (continues) this.earlier.push(field);
      if (continues && next instanceof HTMLInputElement) next.select();
      if (continues || isReplacement(this, next)) {
        Object.assign(this, { field: next, proxy: null, place: next.getBoundingClientRect() });
        return true;
      }
    }
    return next === this.proxy;
  }

  /** Notes whether the field's text has changed, and a key that is about to reach it. */
  noteKey(key = this.lastKey) {
    this.changed ||= ![this.before, ''].includes(textOfField(this.field));
    this.lastKey = key;
  }

  /** A text, folded. In a code editor, digits may be the numbers of its lines. @param {string} text */
  lettersOf(text) {
    return editorBoxOf(this.field) ? fold(text).replace(/\d/g, '') : fold(text);
  }

  /** Selects the field's content and nothing around it, and returns whether there may be any. */
  selectContent() {
    const { field } = this;
    const editor = editorOf(field);
    if (editorBoxOf(field)) return true;
    if (textOfField(field) === '' && !editor?.contains(field.querySelector('img'))) {
      // A click leaves the caret after the invisible character that keeps an empty block open.
      if (editor && field.lastChild instanceof Text)
        selectionOf(field)?.collapse(field.lastChild, field.lastChild.length);
      return false;
    }
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
    else if (editor) selectionOf(field)?.selectAllChildren(field);
    return true;
  }

  /** A page that handles select-all itself decides what is replaced: a terminal keeps its screen. */
  noteSelectAll() {
    if (this.lastKey?.defaultPrevented && editorBoxOf(this.field)) this.oldText = '';
  }

  /** Says whether the first key has left old text in the field, and what field that is by now. @param {string} typed */
  checkFirstKey(typed) {
    const { field, oldText } = this;
    const rest = fold(textOfField(field)).replace(fold(typed), '');
    // A plain field may put its own signs around the key; rich text has none.
    const remains = editorOf(field)
      ? rest !== '' && oldText.includes(rest.slice(-earlyRemnant))
      : rest.length >= Math.max(oldText.length - 1, 1);
    const movedOn = isShortBox(field) && !field.matches(':focus');
    const survives = remains && oldText !== '' && isTextField(field) && !movedOn && !editorBoxOf(field);
    return { field: describeField(field), survives };
  }

  /** How many characters an erasure has left in the field. What it has removed once is not old text if it comes back. */
  checkErasure() {
    const text = textOfField(this.field);
    if (fold(text) === '' || (!editorOf(this.field) && isBlankForm(text))) this.oldText = '';
    return this.oldText ? text.length : 0;
  }

  /** Offers the field a text as a paste, and returns whether the page cancelled or stopped the event. @param {string} text */
  paste(text) {
    if (!this.keepsKeys(true)) return false;
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
    const bubbled = new Set();
    const note = () => bubbled.add(event);
    addEventListener('paste', note);
    const taken = !this.field.dispatchEvent(event) || !bubbled.size;
    removeEventListener('paste', note);
    this.sawInput ||= taken;
    return taken;
  }

  /** What the field and its earlier boxes hold. */
  get value() {
    return [...this.earlier, this.field].map(textOfField).join(' ');
  }

  /** The value, unless it is a secret. */
  publicValue() {
    return [...this.earlier, this.field].some((box) => isSecret(box)) ? null : tidy(this.value);
  }

  /**
   * How typing went. inpage.Verdict says what each answer means.
   * @param {string} typed
   * @returns {'same' | 'other' | 'kept' | 'undone' | 'ignored' | 'taken' | 'unknown'}
   */
  verdict(typed) {
    this.keepsKeys(false); // the page may have drawn the field anew
    const { field, earlier, before, oldText, changed, sawInput, value } = this;
    if (!field.isConnected) return 'same';
    // A code editor draws only the lines in view.
    if (describeField(field).code && value.includes('\n') && fold(typed).includes(fold(value))) return 'same';
    const bare = (/** @type {string} */ text) =>
      earlier.length ? text.replace(/\s/g, '') : tidy(text, text.length + 1);
    if (bare(value) === bare(typed)) return 'same';
    const [now, wanted] = [this.lettersOf(value), this.lettersOf(typed)];
    if (oldText && now !== wanted && !wanted.includes(oldText) && value !== before) {
      if (now.includes(oldText) && now.replace(oldText, '').includes(wanted)) return 'kept';
      const remnant = now.replace(wanted, '').slice(-finalRemnant);
      if (editorOf(field) && now.includes(wanted) && oldText.includes(remnant)) return 'kept';
    }
    if (!isTextField(field)) {
      if (fold(value).includes(fold(typed)) && value !== before) return 'same';
      if (!field.matches('canvas,:has(canvas)')) return 'ignored';
      return this.lastKey?.defaultPrevented ? 'taken' : 'unknown';
    }
    if (editorBoxOf(field)) return sawInput || value !== before ? 'same' : 'ignored';
    if (value === '' && !changed) return 'ignored';
    if (value !== before || earlier.length || (sawInput && wanted && now.includes(wanted))) return 'other';
    if (!changed) return 'ignored';
    return before ? 'undone' : 'other';
  }
}
