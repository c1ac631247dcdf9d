import { ensureCapacity } from "../../core/collections.ts";
import { growthFactor } from "./int-multimap.ts";
import type { Journal } from "./journal.ts";

const minTableLength = 8;

/** Returns the slot of the table at `start` that contains `cell`, or else the free slot in which to insert it. */
function probeTable(cells: Int32Array, start: number, mask: number, cell: number): number {
  for (let offset = Math.imul(cell, 0x9e3779b1) >>> 9; ; offset++) {
    const slot = (start + (offset & mask)) | 0;
    const occupant = cells[slot];
    if (occupant === cell || occupant === 0) return slot;
  }
}

/** A set of integers for each integer key: small hash tables with linear probing, packed into one array. */
export class IntSetMap {
  /** Three numbers for each key: its table's offset, the table's length minus 1, and its member count. */
  private tables = new Int32Array(3 * 16);
  /** Each member plus one, so that 0 is a free slot. Cell 0 stays free: it is the table of every empty set. */
  private cells = new Int32Array(16);
  private usedLength = 1;
  /** The offsets of freed tables, by the leading zeros of their length. */
  private readonly freeTables: number[][] = Array.from({ length: 32 }, () => []);
  private scratch = new Int32Array(16);
  private readonly journal: Journal;

  constructor(journal: Journal) {
    this.journal = journal;
  }

  getSize(key: number): number {
    return 3 * key < this.tables.length ? this.tables[3 * key + 2] : 0;
  }

  has(key: number, member: number): boolean {
    return 3 * key < this.tables.length && this.cells[this.findSlot(key, member + 1)] !== 0;
  }

  /** Returns false if `member` was already present. */
  add(key: number, member: number): boolean {
    const slot = 3 * key < this.tables.length ? this.findSlot(key, member + 1) : 0;
    if (this.cells[slot] !== 0) return false;
    if (slot === 0 || 3 * (this.tables[3 * key + 2] + 1) > 2 * this.tables[3 * key + 1]) {
      this.grow(key);
      this.cells[this.findSlot(key, member + 1)] = member + 1;
    } else this.cells[slot] = member + 1;
    this.tables[3 * key + 2]++;
    if (this.journal.isRecording) this.recordAddition(key, member);
    return true;
  }

  /** Returns the members of `key`, in an array that the next call overwrites. */
  getMembers(key: number): Int32Array {
    const size = this.getSize(key);
    this.scratch = ensureCapacity(this.scratch, size + 1);
    const [cells, members] = [this.cells, this.scratch];
    for (let position = size === 0 ? 0 : this.tables[3 * key], count = 0; count < size; position++) {
      members[count] = cells[position] - 1;
      // Adds 1 for a full slot without a branch, which the processor could not predict.
      count += -cells[position] >>> 31;
    }
    return members.subarray(0, size);
  }

  private findSlot(key: number, cell: number): number {
    return probeTable(this.cells, this.tables[3 * key], this.tables[3 * key + 1], cell);
  }

  private grow(key: number): void {
    if (3 * key >= this.tables.length) this.tables = ensureCapacity(this.tables, 3 * key + 3);
    const start = this.tables[3 * key];
    const length = this.tables[3 * key + 1] + 1;
    const newLength = Math.max(2 * length, minTableLength);
    const newStart = this.freeTables[Math.clz32(newLength)].pop() ?? this.allocate(newLength);
    this.tables[3 * key] = newStart;
    this.tables[3 * key + 1] = newLength - 1;
    if (start === 0) return;
    const { cells } = this;
    for (let position = start; position < start + length; position++) {
      const cell = cells[position];
      cells[position] = 0;
      if (cell !== 0) cells[probeTable(cells, newStart, newLength - 1, cell)] = cell;
    }
    this.freeTables[Math.clz32(length)].push(start);
  }

  private allocate(length: number): number {
    this.usedLength += length;
    if (this.usedLength > this.cells.length) this.cells = ensureCapacity(this.cells, growthFactor * this.usedLength);
    return this.usedLength - length;
  }

  private reinsertCell(key: number, position: number): void {
    const cell = this.cells[position];
    this.cells[position] = 0;
    this.cells[this.findSlot(key, cell)] = cell;
  }

  private recordAddition(key: number, member: number): void {
    this.journal.record(() => this.delete(key, member));
  }

  private delete(key: number, member: number): void {
    const start = this.tables[3 * key];
    const getNextPosition = (position: number): number => start + ((position - start + 1) & this.tables[3 * key + 1]);
    const slot = this.findSlot(key, member + 1);
    this.cells[slot] = 0;
    this.tables[3 * key + 2]--;
    // Linear probing may have displaced the following cells past this slot.
    for (let position = getNextPosition(slot); this.cells[position] !== 0; position = getNextPosition(position))
      this.reinsertCell(key, position);
  }
}
