/*
 * A load that misses the CPU cache takes about 200 ns, but the misses of a loop of a few instructions overlap, and take
 * under 20 ns each. So code that is about to make many scattered loads first makes them in such a loop. Prefetching
 * never changes a result.
 */

const queueCapacity = 8192;
/** The number of integers in a cache line. */
const lineWidth = 16;

/** Collects offsets into one array, and then loads them all. If it overflows, it drops the earliest. */
class PrefetchQueue {
  /** Stores the loaded values, so that the compiler does not eliminate the loads. */
  checksum = 0;
  private readonly offsets = new Int32Array(queueCapacity);
  private count = 0;

  add(offset: number): void {
    this.offsets[this.count++ & (queueCapacity - 1)] = offset;
  }

  /** Adds every cache line of the `width` integers from `offset` on. */
  addRow(offset: number, width: number): void {
    const last = (offset + width - 1) | 0;
    for (let line = offset; line < last; line += lineWidth) this.add(line);
    this.add(last);
  }

  /** Loads `array` at each offset, and empties the queue. */
  flush(array: Int32Array): void {
    const { offsets } = this;
    const count = Math.min(this.count, queueCapacity);
    let checksum = 0;
    for (let index = 0; index < count; index++) checksum ^= array[offsets[index]];
    this.checksum = checksum;
    this.count = 0;
  }
}

/** Shared: call `flush` before any other code that prefetches. */
export const prefetchQueue: PrefetchQueue = new PrefetchQueue();

/** Loads the start of each row of `matrix` that the first `count` of `rows` give. */
export function prefetchRows(matrix: Int32Array, width: number, rows: Int32Array, count: number): void {
  let checksum = 0;
  for (let index = 0; index < count; index++) checksum ^= matrix[rows[index] * width];
  prefetchQueue.checksum = checksum;
}
