import { languageByCode } from "../languages/all.ts";
import type { LanguageCode, QuantityData } from "../languages/language.ts";
import { gapKind } from "../tokens.ts";
import type { Lexeme, Lexemes } from "./lexemes.ts";
import { type NumberMatch, NumberParser, skipHyphen } from "./numbers.ts";
import { createPhraseSet, type PhraseTrie } from "./phrase-trie.ts";
import { type UnitMatch, UnitParser } from "./units.ts";

export interface QuantityMatch {
  /** The number, or the lower bound of a range. NaN if it is ambiguous. */
  readonly value: number;
  /** The upper bound of a range. */
  readonly upperValue: number | undefined;
  readonly unit: UnitMatch | undefined;
  readonly isSpelled: boolean;
  /** The index of the lexeme after the quantity. */
  readonly end: number;
}

/** Units that are never measured to three decimals, so that "12.500" and "12,500" before them are thousands. */
const integerUnitPattern = /^(?:\/(?:mm3|uL|mL)|\[iU\]|U|\{(?:copies|CFU)\}.*)$/;

/** Parses a number or a range, and its unit. */
export class QuantityParser {
  readonly numbers: NumberParser;
  readonly units: UnitParser;
  private readonly rangeWords: PhraseTrie<true>;
  private readonly hasDecimalComma: boolean;

  constructor(data: QuantityData) {
    this.numbers = new NumberParser(data);
    this.units = new UnitParser(data);
    this.rangeWords = createPhraseSet(["-", "~", ...data.rangeWords]);
    this.hasDecimalComma = data.decimalSeparator === ",";
  }

  /** Whether `lexeme` may follow a number word in a quantity. It tells "one" from an article. */
  canContinue(lexeme: Lexeme): boolean {
    return this.numbers.canContinue(lexeme) || this.units.hasPrefix(lexeme) || this.rangeWords.hasPrefix(lexeme);
  }

  /** Like `canContinue`, but the only units that it accepts are those of time. */
  canContinueDuration(lexeme: Lexeme): boolean {
    return (
      this.numbers.canContinue(lexeme) || this.units.timeUnits.hasPrefix(lexeme) || this.rangeWords.hasPrefix(lexeme)
    );
  }

  /** A quick test that `parse` may return a quantity whose unit is one of time. */
  canBeDuration(lexemes: Lexemes, start: number): boolean {
    const end = this.numbers.parse(lexemes, start)?.end;
    if (end === undefined) return false;
    return (
      (this.units.parseTimeUnit(lexemes, skipHyphen(lexemes, end)) ?? this.rangeWords.match(lexemes, end)) !== undefined
    );
  }

  /** `allowsPeriod` is as for `UnitParser.parse`. */
  parse(lexemes: Lexemes, start: number, allowsPeriod = true): QuantityMatch | undefined {
    const first = this.parseSingle(lexemes, start, allowsPeriod);
    if (first === undefined || lexemes.startsCell(first.end)) return first;
    const secondStart = this.rangeWords.skip(lexemes, first.end);
    if (secondStart === first.end || lexemes.startsCell(secondStart)) return first;
    const second = this.parseSingle(lexemes, secondStart, allowsPeriod);
    if (second === undefined || !(second.value > first.value) || second.isSpelled !== first.isSpelled) return first;
    if (first.unit !== undefined && first.unit.code !== second.unit?.code) return first;
    return {
      value: first.value,
      upperValue: second.value,
      unit: second.unit,
      isSpelled: second.isSpelled,
      end: second.end,
    };
  }

  /** Like `parse`, but it reads no range. */
  parseSingle(lexemes: Lexemes, start: number, allowsPeriod = true): QuantityMatch | undefined {
    const number = this.numbers.parse(lexemes, start);
    if (number === undefined) return undefined;
    const { isSpelled, end } = number;
    const unit = this.units.parse(lexemes, skipHyphen(lexemes, end), allowsPeriod);
    if (unit === undefined) {
      const splitUnit = this.parseSplitDecimalUnit(lexemes, start, end, allowsPeriod);
      const value = splitUnit === undefined ? number.value : Number.NaN;
      return { value, upperValue: undefined, unit: splitUnit, isSpelled, end: splitUnit?.end ?? end };
    }
    const halfEnd = this.numbers.skipHalfSuffix(lexemes, unit.end);
    const value = selectReading(number, unit) + (halfEnd > unit.end ? 0.5 : 0);
    return { value, upperValue: undefined, unit, isSpelled, end: halfEnd };
  }

  /** Returns the unit of "2, 5 mg", which is either one mistyped number or two numbers. */
  private parseSplitDecimalUnit(
    lexemes: Lexemes,
    start: number,
    end: number,
    allowsPeriod: boolean,
  ): UnitMatch | undefined {
    const separator = lexemes.getText(end);
    if (separator !== "." && !(separator === "," && this.hasDecimalComma)) return undefined;
    const isShort = end === start + 1 && lexemes.isDigits(start) && lexemes.getText(end + 1).length <= 2;
    if (!isShort || !lexemes.isDigits(end + 1) || lexemes.getGap(end + 1) > gapKind.wrap) return undefined;
    // "1. 5 mg" at the start of a line is a list item.
    if (lexemes.getGap(start) >= gapKind.lineBreak) return undefined;
    const unit = this.units.parse(lexemes, end + 2, allowsPeriod);
    return unit?.dimension === "mass" || unit?.dimension === "amount" || unit?.dimension === "length"
      ? unit
      : undefined;
  }
}

function selectReading({ value, readings }: NumberMatch, { code = "" }: UnitMatch): number {
  if (readings === undefined) return value;
  if (integerUnitPattern.test(code)) return readings.grouped;
  if (code === "kg") return readings.decimal;
  // "1,000 mg" in French and "1.000 mg" in English may follow the other language's convention.
  return value === readings.decimal && Number.isInteger(value) ? Number.NaN : value;
}

const parserByLanguage = new Map<LanguageCode, QuantityParser>();

/** Returns the parser of `lang`, which is compiled on first use and has no state. */
export function getQuantityParser(lang: LanguageCode): QuantityParser {
  return parserByLanguage.getOrInsertComputed(lang, () => new QuantityParser(languageByCode[lang].quantities));
}
