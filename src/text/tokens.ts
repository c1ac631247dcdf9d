import { ensureCapacity } from "../core/collections.ts";
import { fingerprintSeed, updateHighHash, updateLowHash } from "../core/fingerprints.ts";
import { characterClass, classByCodeUnit, getCharacterClass } from "./characters.ts";
import { tokenFlag, type WordTable } from "./words.ts";

/**
 * The kind of white space between a token and the previous one. `findSentenceBounds` changes a `lineBreak` to `wrap` if
 * it stands for a space.
 */
export const gapKind = { none: 0, space: 1, wrap: 2, lineBreak: 3, blankLine: 4 } as const;

/**
 * A text as runs of letters and digits, and single punctuation characters. Since each punctuation character is a token,
 * "l'héparine" and the pre-tokenized "l ' héparine" give the same tokens. The arrays are indexed by token.
 */
export interface Tokens {
  readonly text: string;
  readonly table: WordTable;
  readonly count: number;
  /** Ids in `table`. */
  readonly words: Int32Array;
  /** UTF-16 offsets. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  readonly gaps: Uint8Array;
  /** A copy of each word's `WordTable.flags`, which saves a table lookup per token. */
  readonly flags: Uint16Array;
}

/** The tokens `[from, to)`. */
export interface TokenRange {
  readonly from: number;
  readonly to: number;
}

const [emptyUint8Array, emptyUint16Array, emptyInt32Array] = [new Uint8Array(0), new Uint16Array(0), new Int32Array(0)];

/** The text being tokenized. Indexing its UTF-16 code units is several times faster than `charCodeAt`. */
let codeUnits: Uint16Array = emptyUint16Array;
let codeUnitBuffer: Buffer = Buffer.alloc(0);
/** The result of `scanTokens`: a row of `scanField` for each token. */
let scannedTokens: Int32Array = emptyInt32Array;
/** By token: the high half of the word's fingerprint. */
let highHashes: Int32Array = emptyInt32Array;
const scanField = { lowHash: 0, start: 1, end: 2, gap: 3 } as const;
const scanRowWidth = 4;

/** Reuses its buffers: each call overwrites the previous result. The `tokenize` function returns independent tokens. */
export class Tokenizer {
  readonly table: WordTable;
  private words: Int32Array = emptyInt32Array;
  private starts: Int32Array = emptyInt32Array;
  private ends: Int32Array = emptyInt32Array;
  private gaps: Uint8Array = emptyUint8Array;
  private flags: Uint16Array = emptyUint16Array;

  constructor(table: WordTable) {
    this.table = table;
  }

  tokenize(text: string): Tokens {
    loadCodeUnits(text);
    const count = scanTokens(codeUnits, text.length, scannedTokens, highHashes);
    if (count > this.words.length) this.growBuffers(count);
    const { table, words, starts, ends, gaps, flags } = this;
    const rows = scannedTokens;
    for (let token = 0, row = 0; token < count; token++, row += scanRowWidth) {
      starts[token] = rows[row + scanField.start];
      ends[token] = rows[row + scanField.end];
      gaps[token] = rows[row + scanField.gap];
    }
    table.prefetchFingerprints(highHashes, count);
    this.internWords(count);
    const flagsByWord = table.flags;
    for (let token = 0; token < count; token++) flags[token] = flagsByWord[words[token]];
    return { text, table, count, words, starts, ends, gaps, flags };
  }

  /**
   * Returns the tokens `[from, to)` as a separate text, with one space for any gap. It does not retain `tokens.text`.
   */
  createExcerpt(tokens: Tokens, from: number, to: number): Tokens {
    const count = to - from;
    if (count > this.words.length) this.growBuffers(count);
    const { table, words, starts, ends, gaps, flags } = this;
    let text = "";
    for (let token = 0; token < count; token++) {
      words[token] = tokens.words[from + token];
      flags[token] = tokens.flags[from + token];
      gaps[token] = token === 0 ? gapKind.none : Math.min(gapKind.space, tokens.gaps[from + token]);
      if (gaps[token] === gapKind.space) text += " ";
      starts[token] = text.length;
      text += table.surfaces[words[token]];
      ends[token] = text.length;
    }
    return { text, table, count, words, starts, ends, gaps, flags };
  }

  private internWords(count: number): void {
    const { table, words, starts, ends } = this;
    const rows = scannedTokens;
    let newWord = table.size;
    for (let token = 0, row = 0; token < count; token++, row += scanRowWidth) {
      const word = table.internFingerprint(rows[row + scanField.lowHash], highHashes[token]);
      words[token] = word;
      if (word < newWord) continue;
      const surface = codeUnitBuffer.toString("utf16le", 2 * starts[token], 2 * ends[token]);
      table.add(surface, getCharacterClass(codeUnits, starts[token]) === characterClass.letterOrDigit);
      newWord++;
    }
  }

  private growBuffers(length: number): void {
    this.words = ensureCapacity(this.words, length);
    this.starts = ensureCapacity(this.starts, length);
    this.ends = ensureCapacity(this.ends, length);
    this.gaps = ensureCapacity(this.gaps, length);
    this.flags = ensureCapacity(this.flags, length);
  }
}

/** Up to this text length, a copy loop is faster than a call to `Buffer.write`. */
const maxLoopCopyLength = 48;

/** Copies `text` and a sentinel space to `codeUnits`, and reserves a row of `scannedTokens` for each code unit. */
function loadCodeUnits(text: string): void {
  if (text.length >= codeUnits.length) {
    codeUnits = new Uint16Array(2 * text.length + 1);
    codeUnitBuffer = Buffer.from(codeUnits.buffer);
    scannedTokens = new Int32Array(codeUnits.length * scanRowWidth);
    highHashes = new Int32Array(codeUnits.length);
  }
  if (text.length > maxLoopCopyLength) codeUnitBuffer.write(text, "utf16le");
  else for (let offset = 0; offset < text.length; offset++) codeUnits[offset] = text.charCodeAt(offset);
  codeUnits[text.length] = 32;
}

/** Fills `rows` and `highs` with the tokens of the first `length` code units of `text`, and returns their number. */
function scanTokens(text: Uint16Array, length: number, rows: Int32Array, highs: Int32Array): number {
  const cachedClasses = classByCodeUnit;
  let count = 0;
  let gapBefore: number = gapKind.none;
  let nextClass = getCharacterClass(text, 0);
  for (let offset = 0; offset < length;) {
    if (nextClass !== characterClass.letterOrDigit && nextClass !== characterClass.symbol) {
      gapBefore = widenGap(gapBefore, nextClass === characterClass.lineBreak && !isCrLf(text, offset));
      nextClass = getCharacterClass(text, ++offset);
      continue;
    }
    const row = Math.imul(count, scanRowWidth);
    rows[row + scanField.gap] = gapBefore;
    rows[row + scanField.start] = offset;
    const continuationClass: number =
      nextClass === characterClass.letterOrDigit ? nextClass : characterClass.combiningMark;
    let low = fingerprintSeed;
    let high = low;
    do {
      // The inner loop reads the cache directly, since a loop without calls is compiled to much faster code.
      do {
        low = updateLowHash(low, text[offset]);
        high = updateHighHash(high, low);
      } while (cachedClasses[text[++offset]] === continuationClass);
      nextClass = getCharacterClass(text, offset);
    } while (nextClass === continuationClass || nextClass === characterClass.combiningMark);
    rows[row + scanField.lowHash] = low;
    highs[count++] = high;
    rows[row + scanField.end] = offset;
    gapBefore = gapKind.none;
  }
  return count;
}

function widenGap(previousGap: number, isLineBreak: boolean): number {
  if (!isLineBreak) return Math.max(previousGap, gapKind.space);
  return previousGap < gapKind.lineBreak ? gapKind.lineBreak : gapKind.blankLine;
}

function isCrLf(text: Uint16Array, offset: number): boolean {
  return text[offset] === 13 && text[offset + 1] === 10;
}

export function tokenize(text: string, table: WordTable): Tokens {
  return new Tokenizer(table).tokenize(text);
}

/** Returns `tokens` with arrays that their `Tokenizer` does not overwrite. */
export function copyTokens({ text, table, count, words, starts, ends, gaps, flags }: Tokens): Tokens {
  // A look-ahead past the end of an array would deoptimize its function.
  const length = count + 1;
  return {
    text,
    table,
    count,
    words: words.slice(0, length),
    starts: starts.slice(0, length),
    ends: ends.slice(0, length),
    gaps: gaps.slice(0, length),
    flags: flags.slice(0, length),
  };
}

/** Returns the text of the tokens `[from, to)`. Every token range is half-open. */
export function getText({ text, starts, ends }: Tokens, from: number, to: number): string {
  return text.slice(starts[from], ends[to - 1]);
}

const tab = 9;

/** Whether a tab or three spaces separate `token` from the previous token of its line. */
export function isColumnGap({ text, starts, ends, gaps }: Tokens, token: number): boolean {
  if (token === 0) return false;
  // The rare condition is first, so that its branch is predictable.
  const isWide = starts[token] - ends[token - 1] > 2 || text.charCodeAt(starts[token] - 1) === tab;
  return isWide && gaps[token] === gapKind.space;
}

/** Whether `token` starts an item within its line: it follows a column gap, or is a dash or a bar between spaces. */
export function startsInlineItem(tokens: Tokens, token: number): boolean {
  const { gaps, flags } = tokens;
  const isMarkAfterGap = (flags[token] & tokenFlag.punctuation) * gaps[token] !== 0;
  if (isMarkAfterGap && gaps[token + 1] !== gapKind.none && "-|".includes(getFoldedWord(tokens, token))) return true;
  return isColumnGap(tokens, token);
}

/** Whether `token` starts an inline item, or a line that is not a wrap. */
export function startsItem(tokens: Tokens, token: number): boolean {
  return tokens.gaps[token] >= gapKind.lineBreak || startsInlineItem(tokens, token);
}

export function getFlags({ flags }: Tokens, token: number): number {
  return flags[token];
}

export function getFoldedWord({ table, words }: Tokens, token: number): string {
  return table.foldedForms[words[token]];
}
