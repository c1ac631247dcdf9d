import type { DateData, MeasurementData } from "../../../text/languages/language.ts";
import { LexemeFilter } from "../../../text/quantities/lexeme-filter.ts";
import type { Lexemes } from "../../../text/quantities/lexemes.ts";
import { skipHyphen } from "../../../text/quantities/numbers.ts";
import { createPhraseSets, createPhraseTrie, type PhraseTrie } from "../../../text/quantities/phrase-trie.ts";
import type { QuantityMatch, QuantityParser } from "../../../text/quantities/quantities.ts";
import type { PhraseRule } from "../../../text/quantities/scanner.ts";
import type { UnitMatch } from "../../../text/quantities/units.ts";
import { gapKind } from "../../../text/tokens.ts";
import type { Measurement } from "../../entity.ts";
import { createResult, type Result, resultKind } from "./result.ts";

type Comparator = NonNullable<Measurement["comparator"]>;

const comparatorSymbols = { "<": ["<"], ">": [">"], "<=": ["<=|≤|⩽"], ">=": [">=|≥|⩾"] };
const listNames = ["from", "between", "and", "outOf", "by", "timesNormal", "months", "nonUnits"] as const;
const maxDimensionCount = 3;
const calendarUnits: UnitMatch["code"][] = ["d", "wk", "mo", "a"];

/** The minor unit that may follow a unit, as in "5 ft 5 in", and the number of minor units in one major unit. */
const minorUnits: ReadonlyMap<string | undefined, readonly [code: string, ratio: number]> = new Map([
  ["[ft_i]", ["[in_i]", 12]],
  ["[lb_av]", ["[oz_av]", 16]],
  ["[stone_av]", ["[lb_av]", 14]],
]);
/** The number of decimals that may follow a unit in place of a separator: "39°2", "1m75", "3 kg 250". */
const decimalCountByUnit: ReadonlyMap<string | undefined, number> = new Map([
  ["deg", 1],
  ["m", 2],
  ["kg", 3],
]);

/** Parses a numeric result, in one language. An instance serves one word table. */
export class NumericParser {
  private readonly quantities: QuantityParser;
  private readonly numberFollowers: LexemeFilter;
  private readonly comparators: PhraseTrie<Comparator>;
  private readonly phrases: Readonly<Record<(typeof listNames)[number], PhraseTrie<true>>>;

  constructor(quantities: QuantityParser, data: MeasurementData & Pick<DateData, "months">) {
    this.quantities = quantities;
    this.comparators = createPhraseTrie(data.comparators);
    for (const [comparator, symbols] of Object.entries(comparatorSymbols))
      this.comparators.add(symbols, comparator as Comparator);
    this.phrases = createPhraseSets(data, listNames);
    this.numberFollowers = new LexemeFilter(
      (lexeme) =>
        lexeme.kind !== "word" || quantities.canContinue(lexeme) || this.phrases.timesNormal.hasPrefix(lexeme),
    );
  }

  /** Returns the rules for the results that do not start with a numeral, a point or a sign. */
  listStartRules(): PhraseRule[] {
    return [
      { phrases: this.comparators },
      { phrases: this.phrases.between },
      { phrases: this.quantities.numbers.words, followers: this.numberFollowers },
    ];
  }

  /** Returns a result, or the end of a number that is not one, such as a date; or undefined if there is no number. */
  parse(lexemes: Lexemes, start: number): Result | number | undefined {
    const between = this.phrases.between.match(lexemes, start);
    if (between !== undefined) return this.parseBetween(lexemes, start, between.end);
    const comparator = this.comparators.match(lexemes, start);
    const isSigned = lexemes.isDigits(start + 1) && lexemes.isSymbol(start);
    if (comparator === undefined && !isSigned && !this.startsNumber(lexemes, start)) return undefined;
    // "->" and "=>" are arrows, and ">" at the start of a line is a bullet.
    const isArrow = lexemes.getText(start) === ">" && isArrowHead(lexemes, start);
    if (isArrow || (comparator && lexemes.getGap(comparator.end) >= gapKind.lineBreak)) return undefined;
    const signStart = comparator?.end ?? start;
    const sign = getSign(lexemes, signStart);
    const result = this.parseUnsigned(lexemes, sign === 0 ? signStart : signStart + 1);
    if (typeof result !== "object") return result;
    if (result.numbers.some(Number.isNaN) || (sign < 0 && result.kind !== resultKind.number)) return result.end;
    const signed = sign < 0 ? { ...result, numbers: [-result.numbers[0]] } : result;
    signed.start = start;
    signed.comparator = comparator?.value;
    return signed;
  }

  /** A number in words is a result only before the rest of a quantity or a mark, which excludes most articles at once. */
  private startsNumber(lexemes: Lexemes, start: number): boolean {
    if (!this.quantities.numbers.canStart(lexemes, start)) return false;
    if (!lexemes.isWord(start)) return true;
    return this.numberFollowers.accepts(lexemes, this.quantities.numbers.words.skip(lexemes, start));
  }

  private parseBetween(lexemes: Lexemes, start: number, numberStart: number): Result | undefined {
    const low = this.quantities.parse(lexemes, numberStart);
    if (low?.upperValue !== undefined)
      return createResult(resultKind.range, numberStart, low.end, [low.value, low.upperValue], low.unit);
    const and = low && this.phrases.and.match(lexemes, low.end);
    const high = and && this.quantities.parseSingle(lexemes, and.end);
    if (low === undefined || high === undefined || !(low.value < high.value)) return undefined;
    return createResult(resultKind.range, start, high.end, [low.value, high.value], high.unit);
  }

  private parseUnsigned(lexemes: Lexemes, start: number): Result | number | undefined {
    const quantity = this.parseQuantity(lexemes, start);
    if (quantity === undefined) return undefined;
    const { value, upperValue, unit, end } = quantity;
    const dateEnd = skipDateOrTime(lexemes, start);
    if (dateEnd > start) return dateEnd;
    const compound = quantity.isSpelled ? undefined : this.parseCompound(lexemes, start, quantity);
    if (compound !== undefined) return compound;
    const multiple = this.phrases.timesNormal.match(lexemes, end);
    if (multiple && unit === undefined && (multiple.end > end + 1 || lexemes.isAttached(end))) {
      const result = createResult(resultKind.text, start, multiple.end, [], undefined, `${value}xULN`);
      if (value > 1) result.interpretation = "high";
      return upperValue === undefined && value > 0 ? result : multiple.end;
    }
    if (!this.canBeResult(lexemes, quantity)) return value === 10 && lexemes.isDigits(end) ? end + 1 : end;
    if (upperValue !== undefined) return createResult(resultKind.range, start, end, [value, upperValue], unit);
    return createResult(resultKind.number, start, end, [value], unit);
  }

  /** "From 9 to 12 g/dL" is two results with one unit, and "2 à 17h" is a result and a time. Neither is a range. */
  private parseQuantity(lexemes: Lexemes, start: number): QuantityMatch | undefined {
    const quantity = this.quantities.parse(lexemes, start);
    if (quantity === undefined) return undefined;
    if (quantity.unit === undefined && lexemes.getText(quantity.end) === "k" && !lexemes.startsToken(quantity.end))
      return { ...quantity, value: Math.round(1000 * quantity.value), upperValue: undefined, end: quantity.end + 1 };
    if (quantity.upperValue === undefined) return quantity;
    if (quantity.unit?.code === "h") return this.quantities.parseSingle(lexemes, start);
    if (!this.phrases.from.endsAt(lexemes, start) || this.phrases.between.endsAt(lexemes, start)) return quantity;
    return { ...(this.quantities.parseSingle(lexemes, start) as QuantityMatch), unit: quantity.unit };
  }

  private canBeResult(lexemes: Lexemes, { value, unit, isSpelled, end }: QuantityMatch): boolean {
    // Letters follow the digits in "2nd" and "85OOO".
    if (!lexemes.startsToken(end)) return false;
    if (unit !== undefined) {
      // "In the 90s"
      const isDecade = unit.code === "s" && value % 10 === 0 && value >= 50 && !lexemes.startsToken(end - 1);
      // A capital "H" after a space may be a flag.
      const isTime = unit.code === "h" && (lexemes.get(end - 1).surface !== "H" || lexemes.isAttached(end - 1));
      return !isDecade && !isTime && unit.dimension !== "form" && !calendarUnits.includes(unit.code);
    }
    if (isSpelled && (value <= 1 || (lexemes.isWord(end) && !this.phrases.and.match(lexemes, end)))) return false;
    // A karyotype: "46,XX"
    if (lexemes.getText(end) === "," && lexemes.isAttached(end + 1) && /^X[XY]*$/.test(lexemes.get(end + 1).surface))
      return false;
    // Plain text turns "10⁴/mL" into "10 4/mL".
    if (lexemes.getText(end) === "^" || (value === 10 && lexemes.isDigits(end) && lexemes.getText(end + 1) === "/"))
      return false;
    const next = skipHyphen(lexemes, end);
    if (next > end && lexemes.getText(next) !== ">") return false;
    return (
      lexemes.startsCell(end) || !(this.phrases.months.match(lexemes, end) ?? this.phrases.nonUnits.match(lexemes, end))
    );
  }

  /** Parses a result that has several numbers, or a suffix. */
  private parseCompound(lexemes: Lexemes, start: number, first: QuantityMatch): Result | number | undefined {
    const { value, unit, end } = first;
    const operator = lexemes.getText(end);
    if (lexemes.startsCell(end)) return undefined;
    if (operator === "+" && unit === undefined && lexemes.isAttached(end)) return parsePlus(lexemes, start, first);
    if (operator === ":" && value === 1 && lexemes.isAttached(end + 1)) {
      const dilution = this.quantities.numbers.parse(lexemes, end + 1);
      return (
        dilution &&
        createResult(resultKind.text, start, dilution.end, [dilution.value], undefined, `1:${dilution.value}`)
      );
    }
    if (first.upperValue === undefined && unit !== undefined && lexemes.isDigits(end))
      return this.parseMinorUnit(lexemes, start, first, unit);
    return this.parseSeries(lexemes, start, first);
  }

  private parseMinorUnit(lexemes: Lexemes, start: number, major: QuantityMatch, unit: UnitMatch): Result | undefined {
    const minor = this.quantities.parseSingle(lexemes, major.end) as QuantityMatch;
    const [minorCode, ratio = 1] = minorUnits.get(unit.code) ?? [];
    if (minorCode !== undefined && minor.unit?.code === minorCode)
      return createResult(resultKind.number, start, minor.end, [major.value * ratio + minor.value], minor.unit);
    const decimals = lexemes.getText(major.end);
    const isDecimals =
      decimals.length === decimalCountByUnit.get(unit.code) && Number.isInteger(major.value + minor.value);
    if (!isDecimals || (minor.unit !== undefined && minor.unit.code !== "Cel" && minor.unit.code !== "g"))
      return undefined;
    return createResult(resultKind.number, start, minor.end, [Number(`${major.value}.${decimals}`)], unit);
  }

  /** Parses numbers that are joined by slashes or by "x". */
  private parseSeries(lexemes: Lexemes, start: number, first: QuantityMatch): Result | number | undefined {
    if (this.skipOperator(lexemes, first.end) === first.end) return undefined;
    const items = [first];
    for (let last = first; items.length <= maxDimensionCount; items.push(last)) {
      const nextStart = this.skipOperator(lexemes, last.end);
      const next = nextStart > last.end && !lexemes.startsCell(nextStart) && this.quantities.parse(lexemes, nextStart);
      // A spaced slash between unlike quantities separates two results.
      if (!next || next.isSpelled || (last.unit && last.unit.dimension !== next.unit?.dimension)) break;
      last = next;
    }
    if (items.length === 1) return undefined;
    const { unit, end } = items[items.length - 1];
    const numbers = items.map(({ value }) => value);
    const isUniform = items.every((item) => item.upperValue === undefined && (item.unit ?? unit)?.code === unit?.code);
    if (!isUniform || !lexemes.startsToken(end) || items.length > maxDimensionCount) return end;
    // A descending "140-90" is a pair only as a blood pressure.
    if (lexemes.getText(first.end) === "-" && unit?.dimension !== "pressure") return end;
    if (unit?.dimension === "length") return createResult(resultKind.dimensions, start, end, numbers, unit);
    const isSlash = lexemes.isMark(first.end, "/\\-") || this.phrases.outOf.match(lexemes, first.end) !== undefined;
    return isSlash && items.length === 2 ? createResult(resultKind.pair, start, end, numbers, unit) : end;
  }

  private skipOperator(lexemes: Lexemes, index: number): number {
    const text = lexemes.getText(index);
    if (text === "/" || text === "\\" || text === "x" || text === "*" || skipHyphen(lexemes, index) > index)
      return index + 1;
    return Math.max(this.phrases.outOf.skip(lexemes, index), this.phrases.by.skip(lexemes, index));
  }
}

function isArrowHead(lexemes: Lexemes, index: number): boolean {
  if (lexemes.getGap(index) >= gapKind.lineBreak) return true;
  const previous = lexemes.getText(index - 1);
  return lexemes.isAttached(index) && (previous === "-" || previous === "=" || lexemes.isDigits(index - 1));
}

/** Returns -1 or 1 if the lexeme is the sign of a number, and 0 if it is anything else, such as a dash or a bullet. */
function getSign(lexemes: Lexemes, index: number): number {
  const text = lexemes.getText(index);
  if ((text !== "-" && text !== "+") || !lexemes.isDigits(index + 1) || !lexemes.isAttached(index + 1)) return 0;
  if (lexemes.getGap(index) >= gapKind.lineBreak) return 0;
  if (lexemes.isAttached(index) && !lexemes.isMark(index - 1, "(=:<>")) return 0;
  return text === "-" ? -1 : 1;
}

/** Returns the end of "12/03/2024", "2024-03-12", "03/2024", "14:30" or "14h30", or else `start`. */
function skipDateOrTime(lexemes: Lexemes, start: number): number {
  const separator = lexemes.getText(start + 1);
  if (!lexemes.isDigits(start) || !lexemes.isDigits(start + 2) || !lexemes.isAttached(start + 2)) return start;
  const second = lexemes.getText(start + 2);
  if (separator === "h" || separator === ":")
    return second.length === 2 && lexemes.getText(start) !== "1" ? start + 3 : start;
  if (separator !== "/" && separator !== "-") return start;
  if (
    lexemes.getText(start + 3) === separator &&
    lexemes.isDigits(start + 4) &&
    lexemes.getText(start + 4).length % 2 === 0
  )
    return lexemes.isWord(start + 5) && lexemes.getText(start + 5).endsWith("m") ? start : start + 5;
  return separator === "/" && /^(?:19|20)\d\d$/.test(second) ? start + 3 : start;
}

/** Parses the grade "2+", and the sum of a Gleason score, "3+4=7". */
function parsePlus(lexemes: Lexemes, start: number, { value, end }: QuantityMatch): Result | number {
  if (!lexemes.isDigits(end + 1) || !lexemes.isAttached(end + 1))
    return value <= 4 ? createResult(resultKind.text, start, end + 1, [], undefined, `${value}+`) : end + 1;
  if (lexemes.getText(end + 2) === "=" && lexemes.isDigits(end + 3))
    return createResult(resultKind.number, start, end + 4, [Number(lexemes.getText(end + 3))]);
  return createResult(resultKind.text, start, end + 2, [], undefined, `${value}+${lexemes.getText(end + 1)}`);
}
