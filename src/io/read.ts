import { resolve, sep } from "node:path";
import { trackAllocation } from "../core/memory.ts";
import { getDisplayName, readBytes } from "./bytes.ts";
import {
  createInvalidEncodingError,
  createNulCharacterError,
  createUnknownEncodingError,
  createUtf8MismatchError,
} from "./errors.ts";
import { isFile, standardInput } from "./files.ts";
import { countLineBreaks, type Source } from "./source.ts";

export { standardInput };

/** A binary file starts with at most this many characters that are valid text. */
const maxSignatureLength = 8;

export interface EncodingOptions {
  /** The encoding of the operation's main input, where it has no byte-order mark. Default: UTF-8. */
  readonly encoding?: string;
  /** Encodings by the path of a file, or of the directory or zip that contains it. */
  readonly encodings?: Readonly<Record<string, string>>;
}

/** Opens a file of the operation's main input. */
export function openMainInput(path: string, options: EncodingOptions = {}): Source {
  return decodeText(getDisplayName(path), readBytes(path), getEncoding(path, options) ?? options.encoding);
}

/** Opens any other text file. Like `openMainInput`, it accepts `-` for standard input, and gzip or bzip2 files. */
export function openText(path: string, { encodings }: EncodingOptions = {}): Source {
  return openMainInput(path, { encodings });
}

/** Read access to text files by path: those on disk, or those of a git commit. */
export interface TextFiles {
  isFile(path: string): boolean;
  openText(path: string, options: EncodingOptions): Source;
}

export const diskFiles: TextFiles = { isFile, openText };

/** Opens a file that may hold bytes that are not text, as the binary columns of an SQL dump do. */
export function openLossyText(path: string): Source {
  async function* generateChunks(): AsyncGenerator<string> {
    let decoder: InstanceType<typeof TextDecoder> | undefined;
    for await (const bytes of readBytes(path)) {
      decoder ??= new TextDecoder(getBomEncoding(bytes) ?? "utf-8");
      yield decoder.decode(bytes, { stream: true });
    }
  }
  return { name: path, chunks: generateChunks() };
}

export function getEncoding(path: string, { encodings = {} }: EncodingOptions): string | undefined {
  const containsPath = (ancestorPath: string): boolean => (resolve(path) + sep).startsWith(resolve(ancestorPath) + sep);
  const [nearestPath] = Object.keys(encodings)
    .filter(containsPath)
    .sort((a, b) => resolve(b).length - resolve(a).length);
  return nearestPath && encodings[nearestPath];
}

export function decodeText(name: string, bytes: AsyncIterable<Uint8Array>, encoding = "utf-8"): Source {
  let canonicalName: string;
  try {
    canonicalName = new TextDecoder(encoding).encoding;
  } catch {
    throw createUnknownEncodingError(encoding);
  }
  const checkedBytes = canonicalName === "utf-8" ? bytes : rejectUtf8(name, bytes, canonicalName);
  return { name, chunks: decodeChunks(name, checkedBytes, encoding) };
}

/**
 * Passes `bytes` on, unless they are UTF-8 that `encoding` would decode to other text without an error. The first
 * chunk on which the two encodings differ decides.
 */
async function* rejectUtf8(
  file: string,
  bytes: AsyncIterable<Uint8Array>,
  encoding: string,
): AsyncGenerator<Uint8Array> {
  // U+01C0 to U+027F are not evidence: in windows-1252 their bytes are Ç, È or É before a no-break space or a quote.
  const evidence = encoding.startsWith("utf-16") ? /./ : /[^\0-\x7f\u01c0-\u027f]/;
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let mayBeUtf8: boolean | undefined;
  for await (const chunk of bytes) {
    mayBeUtf8 ??= getBomEncoding(chunk) === undefined;
    let text = "";
    try {
      if (mayBeUtf8) text = decoder.decode(chunk, { stream: true });
    } catch {
      mayBeUtf8 = false;
    }
    mayBeUtf8 &&= !text.includes("\0");
    if (mayBeUtf8 && evidence.test(text))
      throw createUtf8MismatchError(file, encoding, formatEncodingOption(file, "utf-8"));
    yield chunk;
  }
}

/** Returns the value of `--encoding` that gives `file` this encoding, quoted for a shell if needed. */
function formatEncodingOption(file: string, encoding: string): string {
  const option = file === getDisplayName(standardInput) ? encoding : `${file}=${encoding}`;
  return /[\s'()&]/.test(option) ? `"${option}"` : option;
}

/** Returns the encoding that a byte-order mark at the start of `bytes` declares. */
function getBomEncoding([first, second, third]: Uint8Array): string | undefined {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  return first === 0xef && second === 0xbb && third === 0xbf ? "utf-8" : undefined;
}

async function* decodeChunks(file: string, bytes: AsyncIterable<Uint8Array>, encoding: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let line = 1;
  const decodeChunk = (chunk: Uint8Array, stream: boolean): string => {
    const isFirst = decoder === undefined;
    decoder ??= new TextDecoder(getBomEncoding(chunk) ?? encoding, { fatal: true });
    try {
      const text = decoder.decode(chunk, { stream });
      // NUL is valid UTF-8, but it indicates a binary file, UTF-16 without a byte-order mark, or corruption.
      if (!text.includes("\0")) return text;
    } catch {}
    const [validPrefix, afterNul] = decodeValidPrefix(chunk, decoder.encoding, isFirst).split("\0", 2);
    const location = { file, line: line + countLineBreaks(validPrefix) };
    if (afterNul !== undefined && (!isFirst || validPrefix.length > maxSignatureLength))
      throw createNulCharacterError(location);
    const likelyEncoding = chunk[1] === 0 ? "utf-16le" : "windows-1252";
    throw createInvalidEncodingError(
      location,
      decoder.encoding.toUpperCase(),
      formatEncodingOption(file, likelyEncoding),
    );
  };
  for await (const chunk of bytes) {
    const text = decodeChunk(chunk, true);
    line += countLineBreaks(text);
    trackAllocation(text.length, file);
    yield text;
  }
  yield decodeChunk(new Uint8Array(), false);
}

/**
 * Returns the text before the first invalid byte in `chunk`. Unless `isFirst`, it may start with continuation bytes.
 */
function decodeValidPrefix(chunk: Uint8Array, encoding: string, isFirst: boolean): string {
  let start = 0;
  while (!isFirst && encoding === "utf-8" && start < 3 && chunk[start] >> 6 === 2) start++;
  const decoder = new TextDecoder(encoding, { fatal: true });
  let text = "";
  try {
    for (let offset = start; offset < chunk.length; offset++)
      text += decoder.decode(chunk.subarray(offset, offset + 1), { stream: true });
  } catch {}
  return text;
}
