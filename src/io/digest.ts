import { closeSync, openSync, readSync } from "node:fs";
import { isContainer } from "./container.ts";
import { isDirectory, isFile, listFilesRecursively, withReadErrors } from "./files.ts";
import { standardInput } from "./read.ts";
import { crc32 } from "./zlib.ts";

const readBuffer = Buffer.allocUnsafeSlow(1 << 20);

/**
 * Returns a CRC-32 of the content of the files and directories at `paths`, independent of modification times. Returns
 * undefined for a pipe, which can be read only once.
 */
export async function computeDigest(paths: readonly string[]): Promise<number | undefined> {
  let digest = 0;
  for (const path of paths.flatMap((path) =>
    path !== standardInput && isDirectory(path) ? listFilesRecursively(path) : path,
  )) {
    if (path === standardInput || !isFile(path)) return undefined;
    const descriptor = withReadErrors(path, () => openSync(path, "r"));
    const readBlock = (): Buffer =>
      readBuffer.subarray(
        0,
        withReadErrors(path, () => readSync(descriptor, readBuffer)),
      );
    try {
      for (let bytes = readBlock(), isFirst = true; bytes.length > 0; bytes = readBlock(), isFirst = false) {
        digest = crc32(bytes, digest);
        // A model or an index starts with the checksum of the rest.
        if (isFirst && isContainer(bytes)) break;
        // Yields to the event loop, so that SIGINT is handled.
        await new Promise(setImmediate);
      }
    } finally {
      closeSync(descriptor);
    }
    digest = crc32("\0", digest);
  }
  return digest;
}
