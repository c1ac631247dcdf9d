import { ensureCapacity } from "../../core/collections.ts";
import { hashText } from "../../core/hash.ts";
import { normalizeCase, stripAccents } from "../../core/normalize.ts";
import { gapKind, isColumnGap, type TokenRange, type Tokens } from "../tokens.ts";
import { tokenFlag, type WordTable } from "../words.ts";

/** A run of digits, a run of letters or one symbol. The token "q8h" has three. */
export interface Lexeme {
  /** Dense, and unique among the lexemes of one word table. */
  readonly id: number;
  readonly kind: "digits" | "word" | "symbol" | "end";
  /** In lower case, without accents. A superscript digit has the text of its digit, but is a symbol. */
  readonly text: string;
  readonly surface: string;
  /** `hashText` of `text`. */
  readonly hash: number;
  /** Whether it is the first lexeme of its word. */
  readonly startsWord: boolean;
}

const endLexeme: Lexeme = { id: 0, kind: "end", text: "", surface: "", hash: 0, startsWord: true };
const kindCode = { end: 0, symbol: 1, digits: 2, word: 3 } as const;
/** An entry is one integer: a lexeme's id, then `continuedBit`, then its `kindCode`. */
export const entryIdShift = 3;
/** Set if the next lexeme is in the same token. */
const continuedBit = 4;
const kindCodeMask = 3;
/** A longer token is an identifier or an encoded file, and is one lexeme. */
const maxSplitLength = 40;
/** The characters that split a word, or that `foldLexeme` and the word table fold differently. */
const splitCharacterPattern = /[\dµμº]/;
/** The "x" of "80mgx2" is a lexeme of its own. */
const lexemePattern = /\d+|º|[^\dº]{2,}(?=x\d)|[^\dº]+/gi;

/** Returns the form of `surface` that a lexeme's `text` has. */
export function foldLexeme(surface: string): string {
  if (!/[^ -@[-_a-~]/.test(surface)) return surface;
  return stripAccents(normalizeCase(surface.replace(/[µμ]/g, "u").replace(/[º˚]/g, "°").replaceAll("×", "x")));
}

/** The lexemes of a text, on which the grammars of numbers, units and dates run. Any index may be read. */
export class Lexemes {
  count = 0;
  tokens: Tokens;
  /** The entry of the lexeme at each index. */
  entries: Int32Array = new Int32Array(1);
  private tokenByLexeme: Int32Array = new Int32Array(0);
  private lexemeByToken: Int32Array = new Int32Array(0);
  /** The entry of each word's first lexeme. A word is split once, into lexemes with consecutive ids. */
  private firstEntryByWord: Int32Array = new Int32Array(0);
  private wordCount = 0;
  private readonly lexemeById: Lexeme[] = [endLexeme];
  /** A copy of each lexeme's `hash`, which is denser in memory. */
  private hashById: Int32Array = new Int32Array(1);

  constructor(tokens: Tokens) {
    this.tokens = tokens;
    this.load(tokens);
  }

  /** One more than the largest lexeme id. */
  get idCount(): number {
    return this.lexemeById.length;
  }

  /** Replaces the content. `tokens` must have the same word table as before. */
  load(tokens: Tokens): void {
    const { table, text } = tokens;
    this.firstEntryByWord = ensureCapacity(this.firstEntryByWord, table.size);
    for (; this.wordCount < table.size; this.wordCount++) {
      const firstId = this.idCount;
      this.splitWord(table, this.wordCount);
      this.firstEntryByWord[this.wordCount] = this.createEntry(firstId);
    }
    // Each lexeme has at least one character.
    this.entries = ensureCapacity(this.entries, text.length);
    this.tokenByLexeme = ensureCapacity(this.tokenByLexeme, text.length);
    this.lexemeByToken = ensureCapacity(this.lexemeByToken, tokens.count + 1);
    this.tokens = tokens;
    this.count = this.splitTokens(tokens.words, tokens.count);
    this.lexemeByToken[tokens.count] = this.count;
  }

  /** Returns the number of lexemes. */
  private splitTokens(words: Int32Array, tokenCount: number): number {
    const { firstEntryByWord, entries, tokenByLexeme, lexemeByToken } = this;
    let count = 0;
    for (let token = 0; token < tokenCount; token++) {
      lexemeByToken[token] = count;
      for (let entry = firstEntryByWord[words[token]]; ; entry = this.createEntry((entry >> entryIdShift) + 1)) {
        tokenByLexeme[count] = token;
        entries[count++] = entry;
        if ((entry & continuedBit) === 0) break;
      }
    }
    return count;
  }

  private createEntry(id: number): number {
    const isContinued = id + 1 < this.idCount && !this.lexemeById[id + 1].startsWord;
    return (id << entryIdShift) | (isContinued ? continuedBit : 0) | kindCode[this.lexemeById[id].kind];
  }

  private splitWord(table: WordTable, word: number): void {
    const surface = table.surfaces[word];
    if (table.flags[word] & tokenFlag.punctuation) this.addLexeme("symbol", foldLexeme(surface), surface, true);
    else if (surface.length > maxSplitLength || !splitCharacterPattern.test(surface))
      this.addLexeme("word", table.foldedForms[word], surface, true, table.foldedHashes[word]);
    else
      for (const [index, part] of (surface.match(lexemePattern) as string[]).entries()) {
        if (/^\d/.test(part)) this.addLexeme("digits", part, part, index === 0);
        else this.addLexeme(part === "º" ? "symbol" : "word", foldLexeme(part), part, index === 0);
      }
  }

  private addLexeme(
    kind: Lexeme["kind"],
    text: string,
    surface: string,
    startsWord: boolean,
    hash = hashText(text),
  ): void {
    const id = this.idCount;
    this.lexemeById.push({ id, kind, text, surface, hash, startsWord });
    if (id === this.hashById.length) this.hashById = ensureCapacity(this.hashById, id + 1);
    this.hashById[id] = hash;
  }

  get(index: number): Lexeme {
    return this.lexemeById[this.getId(index)];
  }

  getId(index: number): number {
    return index >= 0 && index < this.count ? this.entries[index] >> entryIdShift : 0;
  }

  getById(id: number): Lexeme {
    return this.lexemeById[id];
  }

  /** Returns `hashText` of the lexeme's text, or 0 outside the text. */
  getHash(index: number): number {
    return index >= 0 && index < this.count ? this.hashById[this.entries[index] >> entryIdShift] : 0;
  }

  getText(index: number): string {
    return this.get(index).text;
  }

  isDigits(index: number): boolean {
    return this.getKindCode(index) === kindCode.digits;
  }

  isWord(index: number): boolean {
    return this.getKindCode(index) === kindCode.word;
  }

  isSymbol(index: number): boolean {
    return this.getKindCode(index) === kindCode.symbol;
  }

  /** Whether the lexeme is one of the symbols in `marks`. An end of the text counts as any mark. */
  isMark(index: number, marks: string): boolean {
    return this.getKindCode(index) <= kindCode.symbol && marks.includes(this.getText(index));
  }

  private getKindCode(index: number): number {
    return index >= 0 && index < this.count ? this.entries[index] & kindCodeMask : kindCode.end;
  }

  /** Returns the `gapKind` before the lexeme. Both ends of the text count as blank lines. */
  getGap(index: number): number {
    if (index <= 0 || index >= this.count) return gapKind.blankLine;
    return this.entries[index - 1] & continuedBit ? gapKind.none : this.tokens.gaps[this.tokenByLexeme[index]];
  }

  /** Whether no white space precedes the lexeme. */
  isAttached(index: number): boolean {
    return this.getGap(index) === gapKind.none;
  }

  /** Whether a column gap, or a line break that is not a wrap, precedes the lexeme. */
  startsCell(index: number): boolean {
    const gap = this.getGap(index);
    return gap >= gapKind.lineBreak || (gap === gapKind.space && isColumnGap(this.tokens, this.tokenByLexeme[index]));
  }

  startsToken(index: number): boolean {
    return index >= this.count || this.lexemeByToken[this.tokenByLexeme[index]] === index;
  }

  getToken(index: number): number {
    return index < this.count ? this.tokenByLexeme[index] : this.tokens.count;
  }

  /** Returns the index of the first lexeme of `token`, which may be `tokens.count`. */
  getIndex(token: number): number {
    return this.lexemeByToken[token];
  }

  /** Returns the tokens that overlap the lexemes `[start, end)`. */
  getTokenRange(start: number, end: number): TokenRange {
    return { from: this.tokenByLexeme[start], to: this.tokenByLexeme[end - 1] + 1 };
  }
}

const lexemesByTable = new WeakMap<WordTable, Lexemes>();

/** Splits `tokens` once for all callers. The result is overwritten by the next text that has the same word table. */
export function getLexemes(tokens: Tokens): Lexemes {
  const lexemes = lexemesByTable.getOrInsertComputed(tokens.table, () => new Lexemes(tokens));
  if (lexemes.tokens !== tokens) lexemes.load(tokens);
  return lexemes;
}
