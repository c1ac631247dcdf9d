import yauzl, { type Entry, type ZipFile } from "yauzl";
import { checkCompressionRatio } from "./bytes.ts";
import { createCorruptArchiveError, createUnsupportedZipError } from "./errors.ts";
import { decodeText, type EncodingOptions, getEncoding } from "./read.ts";
import type { ArchiveMember } from "./source.ts";
import { crc32 } from "./zlib.ts";

/** Lists the text files in a zip, which is read from `path` unless `bytes` is given. */
export async function listZipMembers(path: string, options: EncodingOptions, bytes?: Buffer): Promise<ArchiveMember[]> {
  const openZip = (): Promise<ZipFile> =>
    bytes === undefined ? yauzl.openPromise(path) : yauzl.fromBufferPromise(bytes);

  async function* readEntry(entry: Entry): AsyncGenerator<Uint8Array> {
    if (!entry.canDecodeFileData()) throw createUnsupportedZipError(path, entry.isEncrypted(), entry.compressionMethod);
    // yauzl fails on an entry that exceeds its declared size.
    checkCompressionRatio(path, entry.compressedSize, entry.uncompressedSize);
    yield* readVerifiedBytes(path, openZip, entry);
  }

  const members: ArchiveMember[] = [];
  try {
    for await (const entry of (await openZip()).eachEntry()) {
      const name = `${path}/${entry.fileName}`;
      members.push({
        name,
        size: entry.uncompressedSize,
        open: () => decodeText(name, readEntry(entry), getEncoding(name, options)),
      });
    }
  } catch {
    throw createCorruptArchiveError({ file: path });
  }
  return members;
}

/**
 * Yields the bytes of `entry` and verifies their CRC-32. The entry has its offset, so the zip is reopened without being
 * listed.
 */
async function* readVerifiedBytes(
  file: string,
  openZip: () => Promise<ZipFile>,
  entry: Entry,
): AsyncGenerator<Uint8Array> {
  let zip: ZipFile | undefined;
  let checksum = 0;
  try {
    zip = await openZip();
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
  } catch {
    throw createCorruptArchiveError({ file });
  } finally {
    zip?.close();
  }
  if (checksum !== entry.crc32) throw createCorruptArchiveError({ file });
}
