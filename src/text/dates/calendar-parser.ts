import type { DateData } from "../languages/language.ts";
import type { Lexeme, Lexemes } from "../quantities/lexemes.ts";
import { skipHyphen } from "../quantities/numbers.ts";
import { createPhraseSets, createPhraseTrie, PhraseTrie } from "../quantities/phrase-trie.ts";
import type { QuantityParser } from "../quantities/quantities.ts";
import { gapKind } from "../tokens.ts";
import type { DateExpression, ExpressionMatch } from "./expression.ts";

interface FieldMatch {
  readonly value: number;
  readonly end: number;
}

const listNames = ["ordinalSuffixes", "of", "rangeWords"] as const;
/** A shorter name of a month is also a word: "may", "OCT". */
const minMonthLength = 4;

/** Parses a date that names its year, month or day, in one language. */
export class CalendarParser {
  readonly months = new PhraseTrie<number>();
  private readonly quantities: QuantityParser;
  private readonly dayWords: PhraseTrie<string>;
  private readonly phrases: Readonly<Record<(typeof listNames)[number], PhraseTrie<true>>>;

  constructor(quantities: QuantityParser, data: DateData) {
    this.quantities = quantities;
    for (const [index, names] of data.months.entries()) this.months.add([names], index + 1);
    this.dayWords = createPhraseTrie(data.counts);
    this.phrases = createPhraseSets(data, listNames);
  }

  /** Whether the word `lexeme` may follow the day of a date. */
  canFollowDay(lexeme: Lexeme): boolean {
    return this.months.hasPrefix(lexeme) || Object.values(this.phrases).some((phrases) => phrases.hasPrefix(lexeme));
  }

  /** With `isCued`, a word before `start` shows that a date follows. */
  parse(lexemes: Lexemes, start: number, isCued: boolean): ExpressionMatch | undefined {
    if (lexemes.getText(start) === "'" && !lexemes.isAttached(start)) {
      const year = this.parseYear(lexemes, start, false);
      return year && { expression: { form: "calendar", year: year.value }, end: year.end };
    }
    if (!lexemes.isDigits(start))
      return this.parseDayFirst(lexemes, start) ?? this.parseMonthFirst(lexemes, start, isCued);
    if (continuesNumber(lexemes, start)) return undefined;
    return this.parseDayFirst(lexemes, start) ?? this.parseDigits(lexemes, start);
  }

  /** "3rd of March 2019", "03-Mar-19", and the first day of "3 to 10 March". */
  private parseDayFirst(lexemes: Lexemes, start: number, allowsRange = true): ExpressionMatch | undefined {
    const day = this.parseDay(lexemes, start);
    if (day === undefined || lexemes.startsCell(day.end)) return undefined;
    const rangeEnd = allowsRange ? this.phrases.rangeWords.skip(lexemes, day.end) : day.end;
    if (rangeEnd > day.end) {
      const last = this.parseDayFirst(lexemes, rangeEnd, false)?.expression;
      const isRange = last?.form === "calendar" && day.value < (last.day ?? 0);
      return isRange ? { expression: { ...last, day: day.value }, end: day.end } : undefined;
    }
    const monthStart = this.phrases.of.skip(lexemes, skipSeparator(lexemes, day.end));
    const month = this.months.match(lexemes, monthStart);
    if (month === undefined) return undefined;
    const year = this.parseYear(lexemes, month.end, lexemes.isAttached(monthStart));
    return {
      expression: { form: "calendar", year: year?.value, month: month.value, day: day.value, order: "dayFirst" },
      end: year?.end ?? month.end,
    };
  }

  /** "March", "March 2019", "March 3rd, 2019". */
  private parseMonthFirst(lexemes: Lexemes, start: number, isCued: boolean): ExpressionMatch | undefined {
    const month = this.months.match(lexemes, start);
    if (month === undefined) return undefined;
    const dayStart = month.end + Number(lexemes.getText(month.end) === "." && lexemes.getText(start).length <= 4);
    const canHaveDay = lexemes.isDigits(dayStart) && !lexemes.startsCell(dayStart);
    const number = canHaveDay ? this.parseDay(lexemes, dayStart) : undefined;
    const day = number && !this.isQuantity(lexemes, number.end) ? number : undefined;
    const year = this.parseYear(lexemes, day?.end ?? month.end, false);
    const last = year ?? day;
    const name = lexemes.get(start);
    // The French "sept" is also a number.
    const isName = isCued || (name.text.length >= minMonthLength && !this.quantities.numbers.words.hasPrefix(name));
    if (last === undefined && (!isName || this.quantities.units.parseTimeUnit(lexemes, month.end))) return undefined;
    return {
      expression: {
        form: "calendar",
        year: year?.value,
        month: month.value,
        day: day?.value,
        order: day && "monthFirst",
      },
      end: last?.end ?? month.end,
    };
  }

  private parseDay(lexemes: Lexemes, start: number): FieldMatch | undefined {
    const { kind, text } = lexemes.get(start);
    if (kind !== "digits") {
      const word = text.length > 2 ? this.dayWords.match(lexemes, start) : undefined;
      return word && { value: Number(word.value), end: word.end };
    }
    const value = Number(text);
    if (text.length > 2 || value < 1 || value > 31) return undefined;
    return { value, end: this.phrases.ordinalSuffixes.skip(lexemes, start + 1) };
  }

  /** Parses a year, after the punctuation or the "of" at `index`. Two digits need an apostrophe, or `isCompact`. */
  private parseYear(lexemes: Lexemes, index: number, isCompact: boolean): FieldMatch | undefined {
    const mark = lexemes.getText(index);
    const start = mark.length === 1 && ".,'-/".includes(mark) ? index + 1 : this.phrases.of.skip(lexemes, index);
    const { kind, text } = lexemes.get(start);
    if (kind !== "digits" || lexemes.startsCell(start) || this.isQuantity(lexemes, start + 1)) return undefined;
    const isShortYear = text.length === 2 && lexemes.isAttached(start) && (isCompact || mark === "'");
    return isShortYear || isFullYear(text) ? { value: Number(text), end: start + 1 } : undefined;
  }

  /** Parses a run of numbers that one separator joins. */
  private parseDigits(lexemes: Lexemes, start: number): ExpressionMatch | undefined {
    const digits = lexemes.getText(start);
    if (!isFullYear(digits) && !joinsDigits(lexemes, start + 1)) return undefined;
    const separator = lexemes.getText(start + 1);
    const fields = [digits];
    let end = start + 1;
    for (; fields.length <= 3 && joinsDigits(lexemes, end) && lexemes.getText(end) === separator; end += 2)
      fields.push(lexemes.getText(end + 1));
    // The first year of "2019-2021".
    if (fields.length === 2 && fields.every(isFullYear))
      return { expression: { form: "calendar", year: Number(fields[0]) }, end };
    const expression = interpretFields(fields, separator);
    if (expression === undefined || (fields.length < 3 && this.isQuantity(lexemes, end))) return undefined;
    return { expression, end };
  }

  /** Whether decimals or a unit follow the digits that end at `end`. */
  private isQuantity(lexemes: Lexemes, end: number): boolean {
    if (lexemes.startsCell(end)) return false;
    if (joinsDigits(lexemes, end) && lexemes.getText(end) !== "-") return true;
    const unit = this.quantities.units.parse(lexemes, end);
    // A unit of one letter is more often a word, as in "en 2019 l'examen" and "in 2019 a scan".
    return unit !== undefined && (lexemes.isAttached(end) || /^(?:.{2,}|[g%/])$/.test(lexemes.getText(end)));
  }
}

function interpretFields(fields: readonly string[], separator: string): DateExpression | undefined {
  const first = Number(fields[0]);
  if (fields.length === 1) return { form: "calendar", year: first };
  if (fields.length > 3 || separator === "," || separator === ":") return undefined;
  if (isFullYear(fields[0])) return interpretYearFirst(fields, separator);
  if (fields[0].length > 2 || first < 1) return undefined;
  const second = Number(fields[1]);
  if (fields.length === 2 && (isFullYear(fields[1]) || (separator === "/" && second > 31 && second < 100)))
    return first <= 12 ? { form: "calendar", year: second, month: first } : undefined;
  if (fields[1].length > 2 || second < 1 || Math.min(first, second) > 12 || Math.max(first, second) > 31)
    return undefined;
  return interpretDayAndMonth(fields, separator);
}

function interpretYearFirst(fields: readonly string[], separator: string): DateExpression | undefined {
  const [year, month, day] = fields.map(Number);
  const isIso = fields.length === 3 ? fields[2].length <= 2 : separator !== "." && fields[1].length === 2;
  return isIso && month >= 1 && month <= 12 ? { form: "calendar", year, month, day } : undefined;
}

function interpretDayAndMonth(fields: readonly string[], separator: string): DateExpression | undefined {
  const [first, second, year] = fields.map(Number);
  if (fields.length === 2) return separator === "/" ? { form: "numeric", first, second } : undefined;
  if (fields[2].length !== 2 && !isFullYear(fields[2])) return undefined;
  // No locale writes the month first with points.
  return separator === "." && second <= 12
    ? { form: "calendar", year, month: second, day: first, order: "dayFirst" }
    : { form: "numeric", first, second, year };
}

export function isFullYear(digits: string): boolean {
  return digits.length === 4 && (digits.startsWith("19") || digits.startsWith("20"));
}

/** Whether the lexeme is a separator between two runs of digits, with no space. */
function joinsDigits(lexemes: Lexemes, index: number): boolean {
  return (
    lexemes.isDigits(index + 1) &&
    lexemes.isAttached(index) &&
    lexemes.isAttached(index + 1) &&
    lexemes.isMark(index, "/-.,:")
  );
}

/** Whether the digits at `start` are the rest of a word or of a number: "B12", "1.5". */
function continuesNumber(lexemes: Lexemes, start: number): boolean {
  if (lexemes.getGap(start) !== gapKind.none) return false;
  return !lexemes.startsToken(start) || (lexemes.isDigits(start - 2) && joinsDigits(lexemes, start - 1));
}

function skipSeparator(lexemes: Lexemes, index: number): number {
  return lexemes.getText(index) === "/" && lexemes.isAttached(index + 1) ? index + 1 : skipHyphen(lexemes, index);
}
