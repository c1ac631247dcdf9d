import { limits } from "../core/limits.ts";
import { decodeStored, isContainer, type StoredFormat } from "./container.ts";
import { createInvalidStoredFileError } from "./errors.ts";
import { isFile, readFileBytes, readFirstBytes } from "./files.ts";
import { readIntoSharedMemory } from "./shared-memory.ts";
import { tryGunzip, tryGunzipHead } from "./zlib.ts";

/** Enough bytes of a gzip file to decompress its magic number. */
const headLength = 1024;

/** Reads a model or an index. A file of another kind, which may be very large, is rejected without being read. */
export function readStored<Value>(format: StoredFormat<Value>, path: string): Value {
  if (!isFile(path)) return decodeStored(format, readFileBytes(path), path);
  if (isContainer(readFirstBytes(path, headLength))) return decodeStored(format, readIntoSharedMemory(path), path);
  if (!isStoredFile(path)) throw createInvalidStoredFileError(path, format.kind, "unrecognized magic number");
  const compressed = readFileBytes(path);
  const maxOutputLength = Math.min(
    limits.maxRatioExemptBytes + limits.maxCompressionRatio * compressed.length,
    2 ** 32,
  );
  return decodeStored(format, tryGunzip(compressed, { maxOutputLength }), path);
}

/** Reads a file of this package. Its checksum is not verified, which would add a tenth to start-up: npm verifies its own. */
export function readBundled<Value>(format: StoredFormat<Value>, path: string): Value {
  return decodeStored(format, readIntoSharedMemory(path), path, { verifiesChecksum: false });
}

/** Whether `path` is a model or an index, gzipped or not. */
export function isStoredFile(path: string): boolean {
  const head = readFirstBytes(path, headLength);
  return isContainer(head) || isContainer(tryGunzipHead(head));
}
