// One row of a list, and how it is sent to Go (see rows.go).

import { idOf } from '../dom/dom.js';
import { Kind } from '../generated.js';

export class Row {
  /**
   * @param {Facts} facts
   * @param {number} kind
   * @param {string} role
   * @param {string} name
   */
  constructor(facts, kind, role, name) {
    this.facts = facts;
    this.el = facts.el;
    this.id = facts.id || idOf(facts.el);
    this.kind = kind;
    this.group = 0;
    /** For text, the number of the table's row, or the like, that it stands in. */
    this.line = 0;
    this.states = 0;
    this.takes = 0;
    /** How many ancestors up its context was found, or one of Context. */
    this.reach = 0;
    this.role = role;
    this.name = name;
    this.value = '';
    this.context = '';
    this.cover = '';
    this.item = '';
    /** It is too far from the window to be worth a hit test. */
    this.far = false;
  }

  /** @param {Row | undefined} other */
  equals(other) {
    return (
      other !== undefined &&
      this.id === other.id &&
      this.kind === other.kind &&
      this.group === other.group &&
      this.line === other.line &&
      this.states === other.states &&
      this.takes === other.takes &&
      this.reach === other.reach &&
      this.role === other.role &&
      this.name === other.name &&
      this.value === other.value &&
      this.context === other.context &&
      this.cover === other.cover &&
      this.item === other.item
    );
  }

  /** No field holds a tab or a line break: all text has been through tidy(). */
  encode() {
    const numbers = `${this.id}\t${this.kind}\t${this.group}\t${this.states}\t${this.takes}\t${this.reach}\t${this.line}`;
    return `${numbers}\t${this.role}\t${this.name}\t${this.value}\t${this.context}\t${this.cover}\t${this.item}`;
  }
}

/** @param {Row} row */
function rowKey(row) {
  return row.id * (Kind.frame + 1) + row.kind;
}

/**
 * Encodes rows as lines: "=START COUNT" copies a run of the old rows, and any other line is a row.
 * @param {Row[]} rows
 * @param {Row[]} old
 */
export function encodeChanges(rows, old) {
  const lines = [];
  /** @type {Map<number, number> | undefined} */
  let places;
  for (let i = 0, next = 0; i < rows.length;) {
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
