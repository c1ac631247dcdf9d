import { constants, copyFileSync, existsSync, readFileSync } from "node:fs";
import { extname } from "node:path";
import { createOutputExtensionError, createOverwriteError, createWriteError, mapSystemError } from "./errors.ts";
import { isFile, readFirstBytes, readLastBytes } from "./files.ts";
import { containerMagic, detectBinaryFormat } from "./magic-numbers.ts";
import { checkOutput } from "./write.ts";
import { tryGunzipHead } from "./zlib.ts";

/** A kind of output file. An output replaces only a file of its own kind. */
export interface OutputKind {
  /** Completes "an earlier ..." in an error message. */
  readonly description: string;
  /** Set if the kind has a single format, with which the file's extension must agree. */
  readonly format?: string;
  /** One of these matches the first bytes of each file of this kind, gunzipped and decoded as UTF-8. */
  readonly signatures: readonly RegExp[];
  /** Matches the last bytes of a file whose first bytes do not show its origin. */
  readonly footerSignature?: RegExp;
}

/** Returns the output kind of a `StoredFormat`, whose `kind` opens the container's JSON header. */
export function createStoredKind({ kind }: { readonly kind: string }, format: string): OutputKind {
  return { description: kind, format, signatures: [new RegExp(`^${containerMagic}.{1,12}\\{"kind":"${kind}"`, "s")] };
}

const signatureByteCount = 1 << 14;

/**
 * Validates an output path that the user gave, before the work starts. Beyond `checkOutput`, it throws if the extension
 * contradicts the kind's format, or if the path holds a non-empty file of another kind.
 */
export function checkOutputFile(path: string, kind: OutputKind, inputs: readonly string[]): void {
  const { description, format, signatures, footerSignature } = kind;
  const existing = checkOutput(path, inputs);
  if (format !== undefined) resolveOutputFormat(path, [format], format);
  // The shell may have opened the file behind /dev/stdout for appending or logging; naming it is deliberate.
  if (!existing?.isFile() || existing.size === 0 || /^\/dev\/(?:std(?:out|err)|fd\/\d+)$/.test(path)) return;
  const head = decodeHead(readFirstBytes(path, signatureByteCount));
  if (signatures.some((signature) => signature.test(head))) return;
  if (footerSignature?.test(Buffer.from(readLastBytes(path, signatureByteCount)).toString())) return;
  throw createOverwriteError(path, description);
}

function decodeHead(bytes: Uint8Array): string {
  // A corrupt file gives no bytes, and so matches no signature.
  const head = detectBinaryFormat(bytes) === "gzip" ? tryGunzipHead(bytes) : bytes;
  return Buffer.from(head).toString("utf8", 0, signatureByteCount);
}

/**
 * Copies the file at `path` to the first unused `path.~N~`, as `cp --backup=numbered` does, and returns that path.
 * Does nothing if the file is missing, is empty or already holds `newContent`.
 */
export function backUpIfDifferent(path: string, newContent: string): string | undefined {
  try {
    if (!isFile(path) || ["", newContent].includes(readFileSync(path, "utf8"))) return undefined;
    let number = 1;
    while (existsSync(`${path}.~${number}~`)) number++;
    const backupPath = `${path}.~${number}~`;
    copyFileSync(path, backupPath, constants.COPYFILE_EXCL);
    return backupPath;
  } catch (error) {
    throw mapSystemError(error, path, createWriteError);
  }
}

/** The names of formats, which then have their `standardExtensions`, or a registry that gives each one's extensions. */
export type OutputFormats<Format extends string> =
  readonly Format[] | Readonly<Record<Format, { readonly extensions: readonly string[] }>>;

const standardExtensions: ReadonlyMap<string, readonly string[]> = new Map([
  ["jsonl", ["jsonl", "ndjson"]],
  ["tsv", ["tsv", "tab"]],
  ["html", ["html", "htm"]],
  ["markdown", ["md"]],
  ["ofn", ["ofn"]],
  ["obo", ["obo"]],
  ["model", ["model"]],
  ["index", ["index"]],
]);
/** A path with one of these extensions can only have the format that it names, whatever `--format` says. */
const binaryExtensions = `gz bz2 xz zst lz4 br zip tar tgz 7z parquet pq arrow feather orc avro xlsx xlsm xls ods
  doc docx odt rtf pdf sqlite db duckdb pkl pickle rds sav dta sas7bdat png jpg`.split(/\s+/);
const textExtensions = "csv json yaml yml xml owl owx omn rdf ttl nt jsonld sql md ann conll pubtator".split(" ");

/**
 * Returns the format in which to write `path`: `requested` if given, otherwise the one of `formats` that its extension
 * names, otherwise `fallback`. Throws if the extension names another file format. One that names none, such as `.tmp`,
 * is ignored.
 */
export function resolveOutputFormat<Format extends string>(
  path: string,
  formats: OutputFormats<Format>,
  fallback: NoInfer<Format>,
  requested?: NoInfer<Format>,
): Format {
  const extension = extname(path).slice(1).toLowerCase();
  const selectable = listFormatExtensions(formats).filter(([, extensions]) => extensions.length > 0);
  const namedFormat = selectable.find(([, extensions]) => extensions.includes(extension))?.[0];
  const format = requested ?? namedFormat;
  if (namedFormat !== undefined && format === namedFormat) return namedFormat;
  if (!binaryExtensions.includes(extension)) {
    if (format !== undefined) return format;
    if (![...standardExtensions.values(), textExtensions].flat().includes(extension)) return fallback;
  }
  throw createOutputExtensionError(
    path,
    extension,
    selectable.map(([format]) => format),
  );
}

function listFormatExtensions<Format extends string>(formats: OutputFormats<Format>): [Format, readonly string[]][] {
  if (Array.isArray(formats)) return formats.map((format) => [format, standardExtensions.get(format) ?? []]);
  return Object.entries<{ extensions: readonly string[] }>(formats as never).map(([format, { extensions }]) => [
    format as Format,
    extensions,
  ]);
}
