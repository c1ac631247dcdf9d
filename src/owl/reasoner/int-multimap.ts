import { ensureCapacity } from "../../core/collections.ts";
import type { Journal } from "./journal.ts";

/** Fewer copies touch fewer pages, and the unused part of a large array takes no memory. */
export const growthFactor = 4;

/**
 * A linked list of integers for each integer key, stored in one array. A list may grow during iteration. `getFirst` and
 * `getNext` return a cursor for `getValue`, or 0 at the end of the list.
 */
export class IntMultimap {
  private heads = new Int32Array(16);
  /** Pairs of a value and the offset of the next pair. Offset 0 terminates a list. */
  private cells = new Int32Array(16);
  private usedLength = 2;
  private readonly journal: Journal | undefined;

  constructor(journal?: Journal) {
    this.journal = journal;
  }

  getFirst(key: number): number {
    return key < this.heads.length ? this.heads[key] : 0;
  }

  getNext(cursor: number): number {
    return this.cells[cursor + 1];
  }

  getValue(cursor: number): number {
    return this.cells[cursor];
  }

  isEmpty(key: number): boolean {
    return this.getFirst(key) === 0;
  }

  toArray(key: number): number[] {
    const values: number[] = [];
    for (let cursor = this.getFirst(key); cursor !== 0; cursor = this.getNext(cursor))
      values.push(this.getValue(cursor));
    return values;
  }

  /** Returns the shortest of the lists of `keys`, in time that does not depend on the lengths of the others. */
  getShortestList(keys: readonly number[]): number[] {
    let cursors = keys.map((key) => this.getFirst(key));
    while (!cursors.includes(0)) cursors = cursors.map((cursor) => this.getNext(cursor));
    return this.toArray(keys[cursors.indexOf(0)]);
  }

  add(key: number, value: number): void {
    const cursor = this.usedLength;
    this.usedLength += 2;
    if (key >= this.heads.length) this.heads = ensureCapacity(this.heads, key + 1);
    if (cursor >= this.cells.length) this.cells = ensureCapacity(this.cells, growthFactor * cursor);
    this.cells[cursor] = value;
    this.cells[cursor + 1] = this.heads[key];
    this.heads[key] = cursor;
    if (this.journal?.isRecording) this.recordAddition(key);
  }

  private recordAddition(key: number): void {
    this.journal?.record(() => {
      this.heads[key] = this.getNext(this.heads[key]);
      this.usedLength -= 2;
    });
  }
}
