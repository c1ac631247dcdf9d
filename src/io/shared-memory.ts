import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { withReadErrors } from "./files.ts";

const maxBytesPerRead = 1 << 30;

/** Reads the regular file at `path` into memory that worker threads can share. */
export function readIntoSharedMemory(path: string): Uint8Array {
  return withReadErrors(path, () => {
    const descriptor = openSync(path, "r");
    try {
      const bytes = new Uint8Array(new SharedArrayBuffer(fstatSync(descriptor).size));
      let length = 0;
      for (let readByteCount = 1; readByteCount > 0 && length < bytes.length; length += readByteCount) {
        readByteCount = readSync(descriptor, bytes, length, Math.min(maxBytesPerRead, bytes.length - length), length);
      }
      return bytes.subarray(0, length);
    } finally {
      closeSync(descriptor);
    }
  });
}

/** Returns `data` with each typed array in shared memory, so that sending it to a thread copies none of them. */
export function copyToSharedMemory<T>(data: T): T {
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map(copyToSharedMemory) as T;
  if (!ArrayBuffer.isView(data)) {
    return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, copyToSharedMemory(value)])) as T;
  }
  if (data.buffer instanceof SharedArrayBuffer) return data;
  const bytes = new Uint8Array(new SharedArrayBuffer(data.byteLength));
  bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  return new (data.constructor as new (buffer: SharedArrayBuffer) => T)(bytes.buffer);
}
