import { ensureCapacity } from "../core/collections.ts";

export interface SerializedTextList {
  /** UTF-8. Text `n` is the range from `starts[n]` to `starts[n + 1]`. */
  readonly bytes: Uint8Array;
  readonly starts: Int32Array;
}

const maxBytesPerCodeUnit = 3;

/** Strings in two flat arrays, so that millions of them add no garbage collection cost and threads can share them. */
export class TextList implements Iterable<string> {
  size: number;
  private bytes: Buffer;
  private starts: Int32Array;

  constructor({ bytes, starts }: SerializedTextList = { bytes: new Uint8Array(0), starts: new Int32Array(1) }) {
    this.bytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    this.starts = starts;
    this.size = starts.length - 1;
  }

  /** Appends `text` and returns its index. */
  add(text: string): number {
    const start = this.starts[this.size];
    const minCapacity = start + maxBytesPerCodeUnit * text.length;
    if (minCapacity > this.bytes.length)
      this.bytes = Buffer.concat([this.bytes], Math.max(minCapacity, 2 * this.bytes.length));
    this.starts = ensureCapacity(this.starts, this.size + 2);
    this.starts[this.size + 1] = start + this.bytes.write(text, start);
    return this.size++;
  }

  get(index: number): string {
    return this.bytes.toString(undefined, this.starts[index], this.starts[index + 1]);
  }

  /** Whether text `index` starts with the UTF-8 bytes `prefix`. */
  startsWith(index: number, prefix: Uint8Array): boolean {
    const start = this.starts[index];
    if (start + prefix.length > this.starts[index + 1]) return false;
    for (let offset = 0; offset < prefix.length; offset++)
      if (this.bytes[start + offset] !== prefix[offset]) return false;
    return true;
  }

  *[Symbol.iterator](): Generator<string> {
    for (let index = 0; index < this.size; index++) yield this.get(index);
  }

  serialize(): SerializedTextList {
    const { buffer, byteOffset } = this.bytes;
    return {
      bytes: new Uint8Array(buffer, byteOffset, this.starts[this.size]),
      starts: this.starts.subarray(0, this.size + 1),
    };
  }
}
