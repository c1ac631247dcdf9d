import { prefetchQueue } from "./prefetch.ts";

export interface SerializedHashIndex {
  /** Open addressing over pairs of (hash, value), where a value of 0 is a free slot. */
  readonly slots: Int32Array;
  /**
   * A Bloom filter with two bits per hash. Most lookups miss, and the filter is small enough to stay in the CPU cache.
   */
  readonly filter: Int32Array;
  readonly size: number;
}

const slotsPerFilterWord = 16;

/** Maps 32-bit hashes to 32-bit values in one flat array. A missing hash reads as 0. */
export class HashIndex {
  private slots: Int32Array;
  private filter: Int32Array;
  private size: number;

  constructor(serialized?: SerializedHashIndex) {
    this.slots = serialized?.slots ?? new Int32Array(64);
    this.filter = serialized?.filter ?? new Int32Array(64 / slotsPerFilterWord);
    this.size = serialized?.size ?? 0;
  }

  serialize(): SerializedHashIndex {
    return { slots: this.slots, filter: this.filter, size: this.size };
  }

  get(hash: number): number {
    return this.passesFilter(hash) ? this.slots[this.findSlot(hash) + 1] : 0;
  }

  /** Prefetches what `get` reads for the first `count` of `hashes`. */
  prefetch(hashes: Int32Array, count: number): void {
    const { filter, slots } = this;
    for (let index = 0; index < count; index++) prefetchQueue.add(hashes[index] & (filter.length - 1));
    prefetchQueue.flush(filter);
    for (let index = 0; index < count; index++)
      if (this.passesFilter(hashes[index])) prefetchQueue.add(hashes[index] & (slots.length - 2));
    prefetchQueue.flush(slots);
  }

  /** `value` must not be 0. */
  set(hash: number, value: number): void {
    const slot = this.findSlot(hash);
    if (this.slots[slot + 1] === 0) this.size++;
    this.slots[slot] = hash;
    this.slots[slot + 1] = value;
    this.filter[hash & (this.filter.length - 1)] |= getFilterBits(hash);
    if (4 * this.size > this.slots.length) this.grow();
  }

  private passesFilter(hash: number): boolean {
    const { filter } = this;
    const bits = getFilterBits(hash);
    return (filter[hash & (filter.length - 1)] & bits) === bits;
  }

  private findSlot(hash: number): number {
    const { slots } = this;
    const mask = slots.length - 2;
    let slot = hash & mask;
    while (slots[slot + 1] !== 0 && slots[slot] !== hash) slot = (slot + 2) & mask;
    return slot;
  }

  private grow(): void {
    const oldSlots = this.slots;
    this.slots = new Int32Array(2 * oldSlots.length);
    this.filter = new Int32Array(this.slots.length / slotsPerFilterWord);
    this.size = 0;
    for (let slot = 0; slot < oldSlots.length; slot += 2) {
      if (oldSlots[slot + 1] !== 0) this.set(oldSlots[slot], oldSlots[slot + 1]);
    }
  }
}

/** Returns the two Bloom filter bits of `hash`, chosen by the bits that do not select the filter word. */
function getFilterBits(hash: number): number {
  return (1 << (hash >>> 27)) | (1 << (hash >>> 22));
}
