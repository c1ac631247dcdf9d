import { prefetchQueue } from "./prefetch.ts";

/*
 * A fingerprint is a 64-bit hash, held in two 32-bit integers. A million keys have a collision once in thirty million
 * runs, so equal fingerprints are treated as equal keys, and a lookup reads at most one cache line.
 */

/** The initial value of both halves. It is random per run, so that collisions cannot be crafted. */
export const fingerprintSeed: number = (Math.random() * 2 ** 32) | 0;

export function updateLowHash(low: number, symbol: number): number {
  return Math.imul(low ^ symbol, 0x9e3779b1);
}

/** `low` must already be updated with the symbol. */
export function updateHighHash(high: number, low: number): number {
  return (Math.imul(high ^ (high >>> 15), 0x2c1b3c6d) + low) | 0;
}

const slotWidth = 3;

/** Assigns consecutive ids, from 0, to fingerprints. */
export class FingerprintInterner {
  size = 0;
  /** An open-addressing table of (low, high, id + 1). */
  private slots: Int32Array = new Int32Array(64 * slotWidth);
  /** The top bits of a fingerprint are the best mixed, so they select its slot. */
  private shift = 32 - 6;

  /** Returns the id of a fingerprint. A new fingerprint gets the id `size`. */
  internFingerprint(low: number, high: number): number {
    const slot = this.findSlot(low, high);
    const storedValue = this.slots[slot + 2];
    return storedValue === 0 ? this.insert(slot, low, high) : storedValue - 1;
  }

  /** Prefetches the slots of `count` fingerprints, given their high halves. */
  prefetch(highs: Int32Array, count: number): void {
    for (let index = 0; index < count; index++) prefetchQueue.add(this.getFirstSlot(highs[index]));
    prefetchQueue.flush(this.slots);
  }

  private getFirstSlot(high: number): number {
    return Math.imul(high >>> this.shift, slotWidth);
  }

  private findSlot(low: number, high: number): number {
    const { slots } = this;
    let slot = this.getFirstSlot(high);
    while ((slots[slot] !== low || slots[slot + 1] !== high) && slots[slot + 2] !== 0) {
      slot = slot + slotWidth === slots.length ? 0 : slot + slotWidth;
    }
    return slot;
  }

  private insert(slot: number, low: number, high: number): number {
    this.writeSlot(slot, low, high, ++this.size);
    if (2 * slotWidth * this.size > this.slots.length) this.grow();
    return this.size - 1;
  }

  private writeSlot(slot: number, low: number, high: number, value: number): void {
    this.slots[slot] = low;
    this.slots[slot + 1] = high;
    this.slots[slot + 2] = value;
  }

  private grow(): void {
    const oldSlots = this.slots;
    this.slots = new Int32Array(2 * oldSlots.length);
    this.shift--;
    for (let offset = 0; offset < oldSlots.length; offset += slotWidth) {
      if (oldSlots[offset + 2] !== 0)
        this.writeSlot(
          this.findSlot(oldSlots[offset], oldSlots[offset + 1]),
          oldSlots[offset],
          oldSlots[offset + 1],
          oldSlots[offset + 2],
        );
    }
  }
}
