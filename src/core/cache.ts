import { prefetchQueue } from "./prefetch.ts";

/** Each key is stored directly before its row, so that both share a CPU cache line. */
const keyWidth = 2;

/**
 * A fixed-size cache of integer rows, keyed by 64-bit hashes. Each key maps to exactly one slot and evicts that slot's
 * previous key.
 */
export class DirectMappedCache {
  readonly data: Int32Array;
  private readonly stride: number;
  private readonly shift: number;

  /** `slotCount` must be a power of two. */
  constructor(slotCount: number, rowWidth: number) {
    this.stride = keyWidth + rowWidth;
    this.data = new Int32Array(slotCount * this.stride);
    this.shift = 1 + Math.clz32(slotCount);
  }

  getSlot(high: number): number {
    return (high >>> this.shift) | 0;
  }

  /** Returns the offset in `data` of the row of `slot`. */
  getRowOffset(slot: number): number {
    return (Math.imul(slot, this.stride) + keyWidth) | 0;
  }

  /** Adds the key and the row of `slot` to `prefetchQueue`, which the caller must flush with `data`. */
  enqueuePrefetch(slot: number): void {
    prefetchQueue.addRow(Math.imul(slot, this.stride), this.stride);
  }

  hasKey(slot: number, low: number, high: number): boolean {
    const offset = Math.imul(slot, this.stride);
    return this.data[offset] === low && this.data[offset + 1] === high;
  }

  /** Stores the key in `slot`. Returns true on a cache miss, after which the caller must fill the row. */
  acquireSlot(slot: number, low: number, high: number): boolean {
    if (this.hasKey(slot, low, high)) return false;
    const { data } = this;
    const offset = Math.imul(slot, this.stride);
    data[offset] = low;
    data[offset + 1] = high;
    return true;
  }
}

/** A map of at most `maxSize` entries. Setting a key in a full cache evicts every entry first. */
export class BoundedCache<Key, Value extends object> {
  private readonly entries = new Map<Key, Value>();
  private readonly maxSize: number;

  constructor(maxSize: number) {
    this.maxSize = maxSize;
  }

  get(key: Key): Value | undefined {
    return this.entries.get(key);
  }

  /** Returns `value`, so that a lookup reads `cache.get(key) ?? cache.set(key, compute())`. */
  set(key: Key, value: Value): Value {
    if (this.entries.size >= this.maxSize) this.entries.clear();
    this.entries.set(key, value);
    return value;
  }
}
