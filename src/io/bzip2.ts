import { createRequire } from "node:module";
import { createCorruptArchiveError } from "./errors.ts";

/** Returns the next `count` bits. */
type BitReader = ((count: number | null) => number) & { readonly bytesRead: number };

interface Bzip2Decoder {
  /** Returns the stream's block size, in units of 100,000 bytes. */
  header(readBits: BitReader): number;
  /** Decompresses a block. Returns the stream's running checksum, or null at the end of the stream. */
  decompress(
    readBits: BitReader,
    writeByte: (byte: number) => void,
    workBuffer: Int32Array,
    size: number,
    checksum: number,
  ): number | null;
}

// The library's stream decompresses all buffered input at once, at 8 bytes per output byte, so its internals are used
// instead.
const require = createRequire(import.meta.url);
const decoder: Bzip2Decoder = require("unbzip2-stream/lib/bzip2.js");
const createBitReader: (
  nextChunk: () => Uint8Array | undefined,
) => BitReader = require("unbzip2-stream/lib/bit_iterator.js");

const maxCompressedBlockBytes = 1_000_000;
const chunkSize = 1 << 18;

/** Decompresses one block at a time. Supports concatenated streams, as in Wikimedia's dumps. */
export async function* decompressBzip2(
  file: string,
  compressedChunks: AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  const pendingChunks: Uint8Array[] = [];
  const workBuffer = new Int32Array(900_000);
  let readBits: BitReader | undefined;
  let receivedByteCount = 0;
  let blockSize = 0;
  let checksum: number | null = null;

  function* decompressUntil(maxRemainingBytes: number): Generator<Uint8Array> {
    readBits ??= createBitReader(() => pendingChunks.shift());
    while (receivedByteCount - readBits.bytesRead > maxRemainingBytes) {
      const block = new ChunkBuffer();
      try {
        if (checksum === null) blockSize = 100_000 * decoder.header(readBits);
        checksum = decoder.decompress(readBits, block.writeByte, workBuffer, blockSize, checksum ?? 0);
      } catch {
        throw createCorruptArchiveError({ file });
      }
      yield* block.getChunks();
    }
  }

  for await (const chunk of compressedChunks) {
    pendingChunks.push(chunk);
    receivedByteCount += chunk.length;
    yield* decompressUntil(maxCompressedBlockBytes);
  }
  yield* decompressUntil(0);
  if (checksum !== null) throw createCorruptArchiveError({ file });
}

class ChunkBuffer {
  private readonly fullChunks: Uint8Array[] = [];
  private currentChunk = new Uint8Array(chunkSize);
  private length = 0;

  readonly writeByte = (byte: number): void => {
    this.currentChunk[this.length++] = byte;
    if (this.length < chunkSize) return;
    this.fullChunks.push(this.currentChunk);
    this.currentChunk = new Uint8Array(chunkSize);
    this.length = 0;
  };

  getChunks(): Uint8Array[] {
    return this.length === 0 ? this.fullChunks : [...this.fullChunks, this.currentChunk.subarray(0, this.length)];
  }
}
