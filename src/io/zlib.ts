import type { Gunzip, ZlibOptions } from "node:zlib";

/** Loading node:zlib takes 3 ms, and tagging one sentence does not need it. */
const loadZlib = (): typeof import("node:zlib") => process.getBuiltinModule("node:zlib");

/** Returns the CRC-32 of `data`, continued from the CRC-32 `value` of the preceding data. */
export function crc32(data: string | Uint8Array, value = 0): number {
  return loadZlib().crc32(data, value);
}

export function createGunzip(options: ZlibOptions): Gunzip {
  return loadZlib().createGunzip(options);
}

/** Returns an empty array if `compressed` is not valid gzip. */
export function tryGunzip(compressed: Uint8Array, options: ZlibOptions): Uint8Array {
  try {
    return loadZlib().gunzipSync(compressed, options);
  } catch {
    return new Uint8Array();
  }
}

/** Like `tryGunzip`, for the first bytes of a file. */
export function tryGunzipHead(head: Uint8Array): Uint8Array {
  return tryGunzip(head, { finishFlush: loadZlib().constants.Z_SYNC_FLUSH });
}
