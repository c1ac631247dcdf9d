import { limits } from "../core/limits.ts";
import { createRecordTooLongError } from "./errors.ts";

/** A stream of decoded text. Real files exceed V8's maximum string length. */
export interface Source {
  /** The name of the source in error messages. */
  readonly name: string;
  /** Can be read once. */
  readonly chunks: AsyncIterable<string>;
}

/** A text file in a directory or zip. */
export interface ArchiveMember {
  readonly name: string;
  readonly size: number;
  open(): Source;
}

/** Bytes for a reader that seeks. */
export interface RandomAccess {
  readonly byteLength: number;
  slice(start: number, end?: number): ArrayBuffer;
}

/**
 * Returns at least the first `minLength` characters (or all, if there are fewer), and a source that still begins with
 * them.
 */
export async function peekSource(source: Source, minLength: number): Promise<{ head: string; source: Source }> {
  const iterator = source.chunks[Symbol.asyncIterator]();
  let head = "";
  while (head.length < minLength) {
    const next = await iterator.next();
    if (next.done) break;
    head += next.value;
  }
  async function* generateChunks(): AsyncGenerator<string> {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: (): AsyncIterator<string> => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, source: { name: source.name, chunks: generateChunks() } };
}

/** Returns `source` with each CR replaced by LF if its first line ends in a bare CR, as on classic Mac OS. */
export function normalizeLineEndings(source: Source): Source {
  return { name: source.name, chunks: replaceBareCarriageReturns(source.chunks) };
}

async function* replaceBareCarriageReturns(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let hasBareReturns: boolean | undefined;
  let buffered = "";
  for await (const chunk of chunks) {
    const text = buffered + chunk;
    // A CR at the end of a chunk may be half of a CRLF, before which Python on Windows often puts a second.
    const firstLineEnding = hasBareReturns === undefined ? /\r{0,2}\n|\r(?!\r?$)/.exec(text)?.[0] : undefined;
    if (firstLineEnding !== undefined) hasBareReturns = firstLineEnding === "\r";
    buffered = hasBareReturns === undefined && text.endsWith("\r") ? text : "";
    if (buffered === "") yield hasBareReturns ? text.replaceAll("\r", "\n") : text;
  }
  if (buffered !== "") yield buffered.replaceAll("\r", "\n");
}

/** An incremental parser, which buffers the incomplete record at the end of each chunk. */
export interface PushParser {
  write(chunk: string): void;
  readonly pendingLength: number;
  /** The line number of the incomplete record. */
  readonly line: number;
}

/**
 * Writes `source` to `parser`, and yields after each write. A long incomplete record is reparsed only once its length
 * has doubled, which keeps the time linear.
 */
export async function* parseChunks(source: Source, parser: PushParser): AsyncGenerator<void> {
  let buffered = "";
  for await (const chunk of source.chunks) {
    buffered += chunk;
    if (buffered.length < Math.min(parser.pendingLength, limits.maxRecordLength - parser.pendingLength)) continue;
    parser.write(buffered);
    buffered = "";
    if (parser.pendingLength > limits.maxRecordLength)
      throw createRecordTooLongError({ file: source.name, line: parser.line });
    yield;
  }
  parser.write(buffered);
}

export async function parseAll(source: Source, parser: PushParser): Promise<void> {
  for await (const _ of parseChunks(source, parser));
}

export async function readAllText(source: Source): Promise<string> {
  let text = "";
  for await (const chunk of source.chunks) {
    text += chunk;
    if (text.length > limits.maxRecordLength) throw createRecordTooLongError({ file: source.name });
  }
  return text;
}

export interface LineBatch {
  /** The number, from 1, of `lines[0]`. */
  readonly firstLine: number;
  readonly lines: readonly string[];
  /** Set on the last line of a file that does not end in a line break, such as a truncated file. */
  readonly isUnterminated?: true;
}

/** Yields lines without their terminators, in batches, because an await per line costs more than reading it. */
export async function* readLineBatches(source: Source): AsyncGenerator<LineBatch> {
  let firstLine = 1;
  let partialLine = "";
  for await (const chunk of normalizeLineEndings(source).chunks) {
    const lines = chunk.split("\n");
    lines[0] = partialLine + lines[0];
    if (lines[0].length > limits.maxRecordLength)
      throw createRecordTooLongError({ file: source.name, line: firstLine });
    partialLine = lines.pop() ?? "";
    if (lines.length > 0) yield { firstLine, lines: lines.map(stripCarriageReturn) };
    firstLine += lines.length;
  }
  if (partialLine !== "") yield { firstLine, lines: [stripCarriageReturn(partialLine)], isUnterminated: true };
}

function stripCarriageReturn(line: string): string {
  return line.endsWith("\r") ? line.slice(0, -1) : line;
}

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let index = text.indexOf("\n"); index >= 0; index = text.indexOf("\n", index + 1)) count++;
  return count;
}
