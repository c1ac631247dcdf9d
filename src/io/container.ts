import { createInvalidStoredFileError, createNewerVersionError, createOlderVersionError } from "./errors.ts";
import { containerMagic, detectBinaryFormat } from "./magic-numbers.ts";
import { crc32 } from "./zlib.ts";

/*
 * The binary file that holds a model or an index. Opening one copies nothing: its arrays are views of the bytes.
 *
 *   "AXIOMINE" | format version (u32) | CRC-32 of the rest (u32) | header length (u32) | header (JSON) | arrays
 *
 * Numbers are little-endian, and the header and each array are padded to a multiple of 8 bytes. In the header, each
 * typed array of the content is replaced by {"$array": type, "offset", "length"}.
 */

export interface VersionedFormat {
  /** The format's name in messages, such as "tagger model". */
  readonly kind: string;
  /** The version that is written. */
  readonly version: number;
  /** `migrations[n]` converts the stored form of version `n` to that of version `n + 1`. */
  readonly migrations?: Readonly<Record<number, (stored: never) => unknown>>;
}

/** Converts between a `Value` in memory and its `Stored` form: JSON, with typed arrays anywhere in it. */
export interface StoredFormat<Value, Stored = unknown> extends VersionedFormat {
  serialize(value: Value): Stored;
  /** Shares the typed arrays of `stored`. `file` is for error messages. */
  deserialize(stored: Stored, file: string): Value;
}

const arrayTypes = { Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array } as const;
type StoredArray = InstanceType<(typeof arrayTypes)[keyof typeof arrayTypes]>;

interface ArrayReference {
  readonly $array: keyof typeof arrayTypes;
  readonly offset: number;
  readonly length: number;
}

const versionOffset = 8;
const checksumOffset = 12;
const headerLengthOffset = 16;
const headerOffset = 20;

export function encodeStored<Value>(format: StoredFormat<Value>, input: NoInfer<Value>): Uint8Array {
  const { kind, version } = format;
  const arrays = new Map<number, StoredArray>();
  let arraysLength = 0;
  const header = JSON.stringify({ kind, content: format.serialize(input) }, (_, value: unknown) => {
    if (!ArrayBuffer.isView(value)) return value;
    const array = value as StoredArray;
    const offset = arraysLength;
    if (array.length > 0) arrays.set(offset, array);
    arraysLength += alignLength(array.byteLength);
    return { $array: array[Symbol.toStringTag], offset, length: array.length } satisfies ArrayReference;
  });
  const arraysOffset = alignLength(headerOffset + Buffer.byteLength(header));
  const bytes = Buffer.alloc(arraysOffset + arraysLength);
  bytes.write(containerMagic);
  bytes.writeUInt32LE(version, versionOffset);
  bytes.writeUInt32LE(bytes.write(header, headerOffset), headerLengthOffset);
  for (const [offset, { buffer, byteOffset, byteLength }] of arrays) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), arraysOffset + offset);
  }
  bytes.writeUInt32LE(computeChecksum(bytes), checksumOffset);
  return bytes;
}

export function isContainer(bytes: Uint8Array): boolean {
  return detectBinaryFormat(bytes) === "container";
}

/** Returns the value that `encodeStored` was given. The content is not validated. */
export function decodeStored<Value>(
  format: StoredFormat<Value>,
  stored: Uint8Array,
  file: string,
  { verifiesChecksum } = { verifiesChecksum: true },
): Value {
  const { kind, version } = format;
  if (!isContainer(stored) || stored.length < headerOffset)
    throw createInvalidStoredFileError(file, kind, "missing or truncated header");
  const aligned = stored.byteOffset % 8 === 0 ? stored : new Uint8Array(stored);
  const bytes = Buffer.from(aligned.buffer, aligned.byteOffset, aligned.length);
  const storedVersion = bytes.readUInt32LE(versionOffset);
  // A newer version may have another container layout, so it is refused before the checksum is verified.
  if (storedVersion > version) throw createNewerVersionError(file, kind, storedVersion);
  if (verifiesChecksum && bytes.readUInt32LE(checksumOffset) !== computeChecksum(bytes))
    throw createInvalidStoredFileError(file, kind, "CRC-32 mismatch");

  const headerEnd = headerOffset + bytes.readUInt32LE(headerLengthOffset);
  const arraysOffset = bytes.byteOffset + alignLength(headerEnd);
  const header = JSON.parse(bytes.toString("utf8", headerOffset, headerEnd));
  resolveArrayReferences(header, bytes.buffer as ArrayBuffer, arraysOffset);
  if (header.kind !== kind) throw createInvalidStoredFileError(file, kind, `the file's kind is "${header.kind}"`);
  return format.deserialize(migrateStored(format, header.content, storedVersion, file), file);
}

/** Replaces each `ArrayReference` inside `parent` with its array. A reviver would make `JSON.parse` much slower. */
function resolveArrayReferences(parent: Record<string, unknown>, buffer: ArrayBuffer, arraysOffset: number): void {
  for (const key of Object.keys(parent)) {
    const value = parent[key];
    if (typeof value !== "object" || value === null) continue;
    const { $array, offset, length } = value as ArrayReference;
    if ($array === undefined) resolveArrayReferences(value as Record<string, unknown>, buffer, arraysOffset);
    else parent[key] = new arrayTypes[$array](buffer, arraysOffset + offset, length);
  }
}

/** Converts `stored` from `storedVersion` to `format.version`. Throws if it is newer, or if a migration is missing. */
export function migrateStored<Stored>(
  format: VersionedFormat,
  stored: Stored,
  storedVersion: number,
  file: string,
): Stored {
  if (storedVersion > format.version) throw createNewerVersionError(file, format.kind, storedVersion);
  let migrated: unknown = stored;
  for (let version = storedVersion; version < format.version; version++) {
    const migrate = format.migrations?.[version];
    if (migrate === undefined) throw createOlderVersionError(file, format.kind, storedVersion);
    migrated = migrate(migrated as never);
  }
  return migrated as Stored;
}

/** Parses the version of a record in a text file. A record that a user added has none, and gets `format.version`. */
export function parseRecordVersion(format: VersionedFormat, version: unknown): number {
  return Number(version) >= 1 ? Number(version) : format.version;
}

/** Converts between the members of a string union and their `storedNames`. `deserialize` throws on an unknown name. */
export function createEnumCodec<Value extends string, Stored extends string>(
  storedNames: Readonly<Record<Value, Stored>>,
): { readonly serialize: (value: Value) => Stored; readonly deserialize: (stored: Stored) => Value } {
  const values = new Map(Object.entries(storedNames).map(([value, stored]) => [stored, value as Value]));
  return {
    serialize: (value) => storedNames[value],
    deserialize(stored): Value {
      const value = values.get(stored);
      if (value === undefined) throw new RangeError(`Unknown stored enum name: ${stored}`);
      return value;
    },
  };
}

function alignLength(length: number): number {
  return Math.ceil(length / 8) * 8;
}

function computeChecksum(bytes: Uint8Array): number {
  return crc32(bytes.subarray(headerLengthOffset));
}
