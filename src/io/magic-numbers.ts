import { isDirectory, readFirstBytes, standardInput } from "./files.ts";

/** The first bytes of a model, an index or a checkpoint. */
export const containerMagic = "AXIOMINE";

/** The possible first bytes of each format, decoded as Latin-1. */
const magicNumbers = {
  gzip: ["\x1f\x8b"],
  bzip2: Array.from("123456789", (blockSize) => `BZh${blockSize}`),
  /** Also xlsx. */
  zip: ["PK\x03\x04"],
  parquet: ["PAR1"],
  /** An xls file, or an encrypted xlsx file. */
  compoundFile: ["\xd0\xcf\x11\xe0"],
  container: [containerMagic],
};
const maxMagicLength = 8;

export type BinaryFormat = keyof typeof magicNumbers;

/** Returns the format whose magic number starts `bytes`, if there is one. */
export function detectBinaryFormat(bytes: Uint8Array): BinaryFormat | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, maxMagicLength));
  return (Object.keys(magicNumbers) as BinaryFormat[]).find((format) =>
    magicNumbers[format].some((magic) => head.startsWith(magic)),
  );
}

export function isZip(path: string): boolean {
  return detectBinaryFormat(readFirstBytes(path, maxMagicLength)) === "zip";
}

export function isDirectoryOrZip(path: string): boolean {
  return path !== standardInput && (isDirectory(path) || isZip(path));
}
