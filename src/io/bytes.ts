import { createReadStream, readFileSync, statSync } from "node:fs";
import { pipeline } from "node:stream";
import { limits } from "../core/limits.ts";
import {
  createCompressionRatioError,
  createCorruptArchiveError,
  createFileTooLargeError,
  createReadError,
  mapSystemError,
} from "./errors.ts";
import { compressionSuffixPattern, getFileSize, readRange, standardInput } from "./files.ts";
import { detectBinaryFormat } from "./magic-numbers.ts";
import type { RandomAccess } from "./source.ts";
import { createGunzip } from "./zlib.ts";

/** Small enough that a chunk's text is collected in the young generation, which keeps the heap of a long run small. */
const chunkSize = 1 << 16;
const gunzipOptions = { highWaterMark: chunkSize, chunkSize };
/** Each read is a round trip to another thread, so it fetches several chunks. */
const readSize = 8 * chunkSize;
/** Enough bytes for the magic number of gzip or bzip2, or a byte-order mark. */
const magicLength = 4;

/** Returns the name of `path` in error messages. */
export function getDisplayName(path: string): string {
  return path === standardInput ? "standard input" : path;
}

/** Yields the bytes of the file at `path`, or else `content`, decompressed if it is gzip or bzip2. */
export async function* readBytes(
  path: string,
  content: AsyncIterable<Uint8Array> = readRawChunks(path),
): AsyncGenerator<Uint8Array> {
  const file = getDisplayName(path);
  const rawChunks = mergeLeadingChunks(content);
  let compressedLength = 0;
  async function* prependChunk(first: Uint8Array): AsyncGenerator<Uint8Array> {
    compressedLength = first.length;
    yield first;
    for await (const chunk of rawChunks) {
      compressedLength += chunk.length;
      yield chunk;
    }
  }
  try {
    const first = await rawChunks.next();
    if (first.done) return;
    let uncompressedLength = 0;
    for await (const chunk of await decompressChunks(file, first.value, prependChunk(first.value))) {
      uncompressedLength += chunk.length;
      checkCompressionRatio(file, compressedLength, uncompressedLength);
      yield chunk;
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code?.startsWith("Z_")) throw createCorruptArchiveError({ file });
    throw mapSystemError(error, file, createReadError);
  } finally {
    // Not awaited, because it may be blocked on a slow pipe.
    rawChunks.return(undefined).catch(() => {});
  }
}

/** Creating a stream takes longer than tagging a short note, so a small file is read synchronously. */
async function* readRawChunks(path: string): AsyncGenerator<Uint8Array> {
  if (path === standardInput) return yield* process.stdin;
  const stats = statSync(path);
  if (stats.isFile() && stats.size <= readSize) yield* splitBlock(readFileSync(path));
  else for await (const block of createReadStream(path, { highWaterMark: readSize })) yield* splitBlock(block);
}

function* splitBlock(block: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < block.length; start += chunkSize) yield block.subarray(start, start + chunkSize);
}

/** Throws AX108 for a decompression bomb. */
export function checkCompressionRatio(file: string, compressedLength: number, uncompressedLength: number): void {
  if (
    uncompressedLength > limits.maxRatioExemptBytes &&
    uncompressedLength > limits.maxCompressionRatio * compressedLength
  )
    throw createCompressionRatioError(file, compressedLength, uncompressedLength);
}

async function decompressChunks(
  file: string,
  firstChunk: Uint8Array,
  bytes: AsyncIterable<Uint8Array>,
): Promise<AsyncIterable<Uint8Array>> {
  const format = detectBinaryFormat(firstChunk);
  // A failure destroys the gunzip stream, so it is thrown in the loop that reads it.
  if (format === "gzip") return pipeline(bytes, createGunzip(gunzipOptions), () => {});
  return format === "bzip2" ? (await import("./bzip2.ts")).decompressBzip2(file, bytes) : bytes;
}

/** Makes the first chunk at least `magicLength` bytes long, because a pipe may deliver one byte at a time. */
async function* mergeLeadingChunks(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let head: Uint8Array | undefined = new Uint8Array();
  for await (const chunk of chunks) {
    const bytes: Uint8Array = head?.length ? Buffer.concat([head, chunk]) : chunk;
    head = head !== undefined && bytes.length < magicLength ? bytes : undefined;
    if (head === undefined) yield bytes;
  }
  if (head?.length) yield head;
}

/** Returns the entire decompressed content of the file at `path`, for formats that cannot be streamed. */
export async function readAllBytes(path: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of readBytes(path)) {
    length += chunk.length;
    if (length > limits.maxBufferedBytes) throw createFileTooLargeError(path, length);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function openRandomAccess(path: string): Promise<RandomAccess> {
  if (compressionSuffixPattern.test(path)) return new Uint8Array(await readAllBytes(path)).buffer;
  const byteLength = getFileSize(path);
  return {
    byteLength,
    slice: (start, end = byteLength) => readRange(path, start, Math.min(end, byteLength)),
  };
}
