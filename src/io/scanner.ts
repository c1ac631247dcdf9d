import { FingerprintInterner, fingerprintSeed, updateHighHash, updateLowHash } from "../core/fingerprints.ts";

/** Returned instead of a token's end offset if the token may continue in the next chunk. */
export const incompleteToken = -1;

/** The characters that `\s` matches. */
export const whitespace: string =
  " \t\n\v\f\r\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff";

/** A table with 1 for each code unit that ends a scan. */
export type DelimiterSet = Uint8Array;

/** Returns the set of `characters` and NUL, which follows the text of a `Scanner`. */
export function createDelimiterSet(characters: string): DelimiterSet {
  const delimiters = new Uint8Array(1 << 16);
  for (const code of getCharCodes(`\0${characters}`)) delimiters[code] = 1;
  return delimiters;
}

export function getCharCodes(characters: string): number[] {
  return Array.from(characters, (character) => character.charCodeAt(0));
}

/** The unparsed part of a stream of text, for a lexer. */
export class Scanner {
  text = "";
  /** The code units of `text`, then NUL. V8 has many string representations, so an array is faster to read. */
  codeUnits: Uint16Array = new Uint16Array(1);
  /** The text before this offset has been parsed. It never decreases within a chunk. */
  offset = 0;
  private codeUnitBuffer = Buffer.from(this.codeUnits.buffer);
  /** The number of the line that ends at the offset `lineEnd`. */
  private lineNumber = 1;
  private lineEnd = 0;

  get pendingLength(): number {
    return this.text.length - this.offset;
  }

  /** The line number of `offset`. */
  get line(): number {
    for (; this.lineEnd < this.offset; this.lineNumber++) this.findLineEnd(this.lineEnd + 1);
    return this.lineNumber;
  }

  /** Discards the parsed text, and appends `chunk`. */
  append(chunk: string): void {
    this.lineNumber = this.line;
    this.text = this.text.slice(this.offset) + chunk;
    this.offset = 0;
    if (this.text.length >= this.codeUnits.length) {
      this.codeUnits = new Uint16Array(2 * this.text.length);
      this.codeUnitBuffer = Buffer.from(this.codeUnits.buffer);
    }
    this.codeUnitBuffer.write(this.text, "utf16le");
    this.codeUnits[this.text.length] = 0;
    this.findLineEnd(0);
  }

  /** Returns the offset of the first of `delimiters` at or after `start`, or else the length of `text`. */
  findDelimiter(delimiters: DelimiterSet, start: number): number {
    const { codeUnits } = this;
    let offset = start;
    while (delimiters[codeUnits[offset]] === 0) offset++;
    return offset;
  }

  /** Returns the offset after the first `terminator` at or after `start`, or else `incompleteToken`. */
  skipPast(terminator: string, start: number): number {
    const offset = this.text.indexOf(terminator, start);
    return offset < 0 ? incompleteToken : offset + terminator.length;
  }

  /** Returns the first offset at or after `start` that has neither a space nor a control character. */
  skipSpaces(start: number): number {
    const { codeUnits } = this;
    let offset = start;
    while (codeUnits[offset] <= 32 && codeUnits[offset] !== 0) offset++;
    return offset;
  }

  private findLineEnd(start: number): void {
    const offset = this.text.indexOf("\n", start);
    this.lineEnd = offset < 0 ? this.text.length : offset;
  }
}

/** Parses each distinct token once. A lookup creates no string. */
export class TokenCache<Value> {
  private readonly interner = new FingerprintInterner();
  private readonly values: Value[] = [];
  private readonly scanner: Scanner;
  private readonly parseToken: (text: string) => Value;

  /** If `parseToken` throws, the cache must not be used again. */
  constructor(scanner: Scanner, parseToken: (text: string) => Value) {
    this.scanner = scanner;
    this.parseToken = parseToken;
  }

  /** Returns the value of the scanner's text from `start` to `end`. */
  get(start: number, end: number): Value {
    const { codeUnits } = this.scanner;
    let low = fingerprintSeed;
    let high = fingerprintSeed;
    for (let offset = start; offset < end; offset += 2) {
      const pair = codeUnits[offset] | (offset + 1 < end ? codeUnits[offset + 1] << 16 : 0);
      // A product's low bits do not depend on the pair's second code unit, so the high bits are folded into them.
      low = updateLowHash(low ^ (low >>> 15), pair);
      high = updateHighHash(high, low);
    }
    const id = this.interner.internFingerprint(low, high);
    if (id === this.values.length) this.values.push(this.parseToken(this.scanner.text.slice(start, end)));
    return this.values[id];
  }
}

/**
 * Returns V8's unique copy of `text`, which it compares by address. Creating one is slow, so this suits a small
 * vocabulary, such as keywords.
 */
export function internString(text: string): string {
  return Object.keys({ __proto__: null, [text]: true })[0];
}
