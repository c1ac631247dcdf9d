import type { QuantityData } from "../languages/language.ts";
import { gapKind } from "../tokens.ts";
import type { Lexeme, Lexemes } from "./lexemes.ts";
import { createPhraseSet, PhraseTrie } from "./phrase-trie.ts";

export interface NumberMatch {
  /** NaN if the digits have no single reading, as in "1.2.3", or "1.500" in French. */
  readonly value: number;
  /** Set if the number has one separator, before three digits. A unit may decide between the two readings. */
  readonly readings?: { readonly decimal: number; readonly grouped: number };
  /** Whether it is written in words. Such a number may be an article: "un", "one". */
  readonly isSpelled: boolean;
  /** The index of the lexeme after the number. */
  readonly end: number;
}

/** A longer run of digits is an identifier, and would lose precision. */
const maxDigitCount = 12;
const valueByFraction: ReadonlyMap<string, number> = new Map([
  ["1⁄2", 0.5],
  ["1⁄4", 0.25],
  ["3⁄4", 0.75],
]);

/** Parses an unsigned number in digits or in words, with one language's separators. */
export class NumberParser {
  /** The numbers in words, and the words that longer ones are composed of. */
  readonly words = new PhraseTrie<number>();
  private readonly data: QuantityData;
  private readonly conjunctions: PhraseTrie<true>;
  private readonly decimalWords: PhraseTrie<true>;
  private readonly halfSuffixes: PhraseTrie<true>;

  constructor(data: QuantityData) {
    this.data = data;
    for (const [value, phrases] of Object.entries(data.numberWords)) this.words.add(phrases, Number(value));
    this.conjunctions = createPhraseSet(data.numberConjunctions);
    this.decimalWords = createPhraseSet(data.decimalWords);
    this.halfSuffixes = createPhraseSet(data.halfSuffixes);
  }

  /** Whether a number may start with `lexeme`, other than digits. */
  hasPrefix(lexeme: Lexeme): boolean {
    return lexeme.text === "." || getFractionValue(lexeme) !== undefined || this.words.hasPrefix(lexeme);
  }

  /** A quick test that `parse` may succeed. */
  canStart(lexemes: Lexemes, start: number): boolean {
    const { kind, text } = lexemes.get(start);
    if (kind === "word") return this.words.match(lexemes, start) !== undefined;
    return kind === "digits" || (text === "." ? lexemes.isDigits(start + 1) : text.length > 1);
  }

  /** Whether `lexeme` may continue a number in words. */
  canContinue(lexeme: Lexeme): boolean {
    const { words, conjunctions, decimalWords } = this;
    return (
      lexeme.text === "-" || words.hasPrefix(lexeme) || conjunctions.hasPrefix(lexeme) || decimalWords.hasPrefix(lexeme)
    );
  }

  /** The caller decides whether a number may start at `start`, which it may not in "B12". */
  parse(lexemes: Lexemes, start: number): NumberMatch | undefined {
    const lexeme = lexemes.get(start);
    const { kind, text } = lexeme;
    if (kind === "digits")
      return (text === "10" ? parsePowerOfTen(lexemes, start) : undefined) ?? this.parseDigits(lexemes, start);
    if (kind === "word") return this.parseWords(lexemes, start);
    const fraction = getFractionValue(lexeme);
    if (fraction !== undefined) return { value: fraction, isSpelled: false, end: start + 1 };
    const isLeadingPoint = text === "." && (!lexemes.isAttached(start) || lexemes.isMark(start - 1, "(<>=:"));
    if (!isLeadingPoint || !isSeparator(lexemes, start)) return undefined;
    return { value: Number(`0.${lexemes.getText(start + 1)}`), isSpelled: false, end: start + 2 };
  }

  /** Returns the end of "and a half" at `start`, or `start`. */
  skipHalfSuffix(lexemes: Lexemes, start: number): number {
    return this.halfSuffixes.skip(lexemes, start);
  }

  private parseDigits(lexemes: Lexemes, start: number): NumberMatch {
    let digits = lexemes.getText(start);
    let end = start + 1;
    const canGroup = digits.length <= 3 && digits[0] !== "0";
    if (canGroup) while (isSpacedGroup(lexemes, end)) digits += lexemes.getText(end++);
    const firstSeparator = end;
    while (lexemes.isAttached(end) && isSeparator(lexemes, end)) end += 2;
    if (digits.length > maxDigitCount) return { value: Number.NaN, isSpelled: false, end };
    if (end === firstSeparator) {
      const fraction = getFractionValue(lexemes.get(end));
      return { value: Number(digits) + (fraction ?? 0), isSpelled: false, end: fraction ? end + 1 : end };
    }
    const isUngrouped = canGroup && firstSeparator === start + 1;
    if (end > firstSeparator + 2)
      return { value: isUngrouped ? readGroups(lexemes, start, end) : Number.NaN, isSpelled: false, end };
    const separator = lexemes.getText(end - 2);
    const fraction = lexemes.getText(end - 1);
    const decimal = Number(`${digits}.${fraction}`);
    if (!isUngrouped || fraction.length !== 3) return { value: decimal, isSpelled: false, end };
    const grouped = Number(digits + fraction);
    let value = Number.NaN;
    if (separator === this.data.thousandsSeparator) value = grouped;
    else if (separator === this.data.decimalSeparator) value = decimal;
    else if (fraction === "000") value = grouped;
    return { value, readings: { decimal, grouped }, isSpelled: false, end };
  }

  private parseWords(lexemes: Lexemes, start: number): NumberMatch | undefined {
    const integer = this.parseIntegerWords(lexemes, start);
    if (integer === undefined) return undefined;
    const halfEnd = this.skipHalfSuffix(lexemes, integer.end);
    if (halfEnd > integer.end) return { value: integer.value + 0.5, isSpelled: true, end: halfEnd };
    let end = this.decimalWords.skip(lexemes, integer.end);
    if (end === integer.end) return integer;
    let fraction = "";
    for (let part = this.parseIntegerWords(lexemes, end); part; part = this.parseIntegerWords(lexemes, end)) {
      fraction += part.value;
      end = part.end;
    }
    return fraction === "" ? integer : { value: Number(`${integer.value}.${fraction}`), isSpelled: true, end };
  }

  /** Each word adds to the number if it fits in the previous word's zeros; "hundred" and "thousand" multiply it. */
  private parseIntegerWords(lexemes: Lexemes, start: number): NumberMatch | undefined {
    const first = this.words.match(lexemes, start);
    if (first === undefined) return undefined;
    let thousands = first.value === 1000 ? 1000 : 0;
    let value = first.value - thousands;
    let { value: last, end } = first;
    while (last >= 1) {
      const afterHyphen = skipHyphen(lexemes, end);
      const nextStart = this.conjunctions.skip(lexemes, afterHyphen);
      const next = this.words.match(lexemes, skipHyphen(lexemes, nextStart));
      if (next === undefined || next.value < 1 || lexemes.startsCell(end)) break;
      const isMultiplier = nextStart === afterHyphen && next.value > last;
      if (isMultiplier && next.value === 1000 && thousands === 0) [thousands, value] = [1000 * value, 0];
      else if (isMultiplier && next.value === 100 && value < 100) value *= 100;
      else if (next.value < getAddendLimit(last)) value += next.value;
      else break;
      last = next.value;
      end = next.end;
    }
    return { value: thousands + value, isSpelled: true, end };
  }
}

/** Returns the value of a symbol such as "½". */
export function getFractionValue({ kind, text }: Lexeme): number | undefined {
  return kind === "symbol" && text.length > 1 ? valueByFraction.get(text) : undefined;
}

/** Parses "10^5" and "10⁵". */
function parsePowerOfTen(lexemes: Lexemes, start: number): NumberMatch | undefined {
  const hasCaret = lexemes.getText(start + 1) === "^";
  const index = start + (hasCaret ? 2 : 1);
  const { kind, text } = lexemes.get(index);
  if (kind !== (hasCaret ? "digits" : "symbol") || !/^\d$/.test(text) || !lexemes.isAttached(index)) return undefined;
  // A second superscript digit would make the first a wrong exponent.
  const hasSecondDigit = lexemes.isAttached(index + 1) && /^\d$/.test(lexemes.getText(index + 1));
  return { value: hasSecondDigit ? Number.NaN : 10 ** Number(text), isSpelled: false, end: index + 1 };
}

/** Returns the bound on a number word that adds to the word `value`. French adds up to 19 to 60 and to 80. */
function getAddendLimit(value: number): number {
  if (value >= 100) return value;
  if (value === 60 || value === 80) return 20;
  return value >= 20 && value % 10 === 0 ? 10 : 0;
}

/** Returns `index + 1` if the lexeme is a hyphen with no space on either side, and otherwise `index`. */
export function skipHyphen(lexemes: Lexemes, index: number): number {
  return lexemes.getText(index) === "-" && lexemes.isAttached(index) && lexemes.isAttached(index + 1)
    ? index + 1
    : index;
}

/** Whether the lexeme is a point or a comma directly before digits. */
function isSeparator(lexemes: Lexemes, index: number): boolean {
  const text = lexemes.getText(index);
  return (text === "." || text === ",") && lexemes.isDigits(index + 1) && lexemes.isAttached(index + 1);
}

/**
 * Whether the lexeme continues a number, as in "14 200". After three digits it could be a second number, as in
 * "140 138", so it must then be a round group or follow a no-break space.
 */
function isSpacedGroup(lexemes: Lexemes, index: number): boolean {
  const { kind, text } = lexemes.get(index);
  if (kind !== "digits" || text.length !== 3 || lexemes.getGap(index) === gapKind.blankLine) return false;
  if (text[0] === "0") return true;
  // The digits before it end a date or a name in "8/12 121" and "IGF-1 498".
  const mark = lexemes.isAttached(index - 1) ? lexemes.getText(index - 2) : "";
  if (mark === "/" || (mark === "-" && lexemes.isWord(index - 3))) return false;
  const { text: source, starts, ends } = lexemes.tokens;
  const token = lexemes.getToken(index);
  if (lexemes.getGap(index) === gapKind.wrap) return text.endsWith("00") && lexemes.getText(index - 1).length < 3;
  if (starts[token] - ends[token - 1] !== 1 || lexemes.startsCell(index)) return false;
  if (source[ends[token - 1]] !== " ") return true;
  const isBeforeSlash = lexemes.getText(index + 1) === "/";
  if (isBeforeSlash && lexemes.isDigits(index + 2)) return false;
  return lexemes.getText(index - 1).length < 3 || text.endsWith("00") || isBeforeSlash;
}

/** Reads "1,200,000" or "1.234,5", in which the thousands separator is evident. Returns NaN for any other shape. */
function readGroups(lexemes: Lexemes, start: number, end: number): number {
  const thousandsSeparator = lexemes.getText(start + 1);
  let digits = lexemes.getText(start);
  for (let index = start + 1; index < end; index += 2) {
    const group = lexemes.getText(index + 1);
    if (lexemes.getText(index) !== thousandsSeparator)
      return index + 2 === end ? Number(`${digits}.${group}`) : Number.NaN;
    if (group.length !== 3 || digits.length >= maxDigitCount) return Number.NaN;
    digits += group;
  }
  return Number(digits);
}
