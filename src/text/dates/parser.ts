import { languageByCode } from "../languages/all.ts";
import type { LanguageCode } from "../languages/language.ts";
import { LexemeFilter } from "../quantities/lexeme-filter.ts";
import { foldLexeme, type Lexemes } from "../quantities/lexemes.ts";
import { createPhraseSets, createPhraseTrie, PhraseTrie } from "../quantities/phrase-trie.ts";
import { getQuantityParser, type QuantityParser } from "../quantities/quantities.ts";
import { LexemeScanner } from "../quantities/scanner.ts";
import { gapKind } from "../tokens.ts";
import { CalendarParser, isFullYear } from "./calendar-parser.ts";
import type { DateExpression, DateMatch, Direction, ExpressionMatch } from "./expression.ts";

interface Duration {
  readonly count: number;
  readonly unit: string;
  readonly end: number;
}

const prefixListNames = [
  "since",
  "until",
  "prepositions",
  "modifiers",
  "beforePast",
  "beforeFuture",
  "beforeOngoing",
  "last",
  "next",
  "this",
] as const;
const listNames = [...prefixListNames, "afterPast", "afterFuture", "vagueCounts", "fortnights"] as const;
/** The symbols that may continue a number or a numeric date. A superscript or a fraction starts with a digit. */
const numberSymbolPattern = /^[\d/.,^]/;
const maxModifierCount = 4;
/** A shorter name of a weekday is also a word: "sat". */
const minWeekdayLength = 4;
/** British notes write 3 days as "3/7", 3 weeks as "3/52" and 3 months as "3/12". */
const unitByDenominator: ReadonlyMap<string, string> = new Map([
  ["7", "d"],
  ["52", "wk"],
  ["12", "mo"],
]);

/** Finds absolute, partial and relative dates, in one language. An instance serves one word table. */
export class DateParser {
  private readonly quantities: QuantityParser;
  private readonly calendar: CalendarParser;
  /** Weekdays, seasons, holidays, and offsets such as "yesterday". */
  private readonly names = new PhraseTrie<DateExpression>();
  private readonly counts: PhraseTrie<string>;
  private readonly phrases: Readonly<Record<(typeof listNames)[number], PhraseTrie<true>>>;
  private readonly hasFractionDurations: boolean;
  private readonly coreStarts: LexemeScanner;
  /** The words of the phrases that may precede a date's number or name. */
  private readonly prefixWords: ReadonlySet<string>;

  constructor(lang: LanguageCode) {
    const { dates: data, dosage } = languageByCode[lang];
    const { names } = this;
    this.quantities = getQuantityParser(lang);
    this.calendar = new CalendarParser(this.quantities, data);
    this.counts = createPhraseTrie(data.counts);
    this.phrases = createPhraseSets(data, listNames);
    this.hasFractionDurations = dosage.hasFractionDurations;
    for (const [weekday, phrase] of data.weekdays.entries()) names.add([phrase], { form: "weekday", weekday });
    for (const [month, phrases] of Object.entries(data.seasons))
      names.add(phrases, { form: "season", month: Number(month) });
    for (const [key, phrases] of Object.entries(data.holidays)) {
      const [month, day] = key.split("-").map(Number);
      names.add(phrases, { form: "calendar", month, day });
    }
    for (const [key, phrases] of Object.entries(data.offsets)) {
      const [count, unit] = key.split(" ");
      names.add(phrases, { form: "offset", count: Number(count), unit });
    }
    names.add(data.vagueOffsets, { form: "offset", count: Number.NaN, unit: "wk" });
    this.coreStarts = this.createCoreScanner();
    this.prefixWords = new Set(
      foldLexeme(prefixListNames.flatMap((name) => data[name]).join(" ")).split(/[ |()]+/),
    ).add("'");
  }

  private createCoreScanner(): LexemeScanner {
    const { quantities, calendar, phrases } = this;
    const followers = new LexemeFilter(
      (lexeme) =>
        numberSymbolPattern.test(lexeme.text) ||
        quantities.canContinueDuration(lexeme) ||
        calendar.canFollowDay(lexeme),
    );
    return new LexemeScanner({
      phraseRules: [
        ...[this.names, calendar.months, phrases.fortnights].map((phrases) => ({ phrases })),
        ...[quantities.numbers.words, this.counts, phrases.vagueCounts].map((phrases) => ({ phrases, followers })),
      ],
      isStart: ({ text }): boolean => isFullYear(text),
      digitPrefixes: ".'",
      numeralFollowers: followers,
    });
  }

  /** Returns the dates in text order, without overlaps. */
  findDates(lexemes: Lexemes): DateMatch[] {
    const matches: DateMatch[] = [];
    // Prepositions are far more frequent than dates, so the scan looks for a date's core, and then backs up.
    for (let minStart = 0; minStart < lexemes.count;) {
      const core = this.findCore(lexemes, minStart);
      let start = core;
      while (start > minStart && this.prefixWords.has(lexemes.getText(start - 1))) start--;
      let match: DateMatch | undefined;
      for (; match === undefined && start <= core; start++)
        if (lexemes.startsToken(start)) match = this.parseOffset(lexemes, start) ?? this.parsePoint(lexemes, start);
      if (match !== undefined) matches.push(match);
      minStart = match?.end ?? core + 1;
    }
    return matches;
  }

  /** Returns the first index from `start` on of a name, a calendar date or a duration, or else `lexemes.count`. */
  private findCore(lexemes: Lexemes, start: number): number {
    const { coreStarts } = this;
    const { count } = lexemes;
    let index = coreStarts.findNext(lexemes, start, count);
    while (index < count && !this.isCore(lexemes, index)) index = coreStarts.findNext(lexemes, index + 1, count);
    return index;
  }

  private isCore(lexemes: Lexemes, index: number): boolean {
    return (
      (this.names.match(lexemes, index) ??
        this.calendar.parse(lexemes, index, true) ??
        this.parseDuration(lexemes, index)) !== undefined
    );
  }

  /** "3 weeks ago", "in 3 weeks", "depuis 3 semaines". */
  private parseOffset(lexemes: Lexemes, start: number): DateMatch | undefined {
    const { since, beforeOngoing, beforePast, afterPast, beforeFuture, afterFuture } = this.phrases;
    const ongoingEnd = Math.max(since.skip(lexemes, start), beforeOngoing.skip(lexemes, start));
    const pastEnd = Math.max(ongoingEnd, beforePast.skip(lexemes, start));
    const cueEnd = pastEnd > start ? pastEnd : beforeFuture.skip(lexemes, start);
    const duration = this.parseDuration(lexemes, cueEnd > start ? this.skipModifiers(lexemes, cueEnd) : start);
    if (duration === undefined) return undefined;
    const pastSuffixEnd = afterPast.skip(lexemes, duration.end);
    const end = Math.max(pastSuffixEnd, afterFuture.skip(lexemes, duration.end));
    if (cueEnd === start && end === duration.end) return undefined;
    const direction = pastEnd > start || pastSuffixEnd > duration.end ? -1 : 1;
    const expression = { form: "offset", count: direction * duration.count, unit: duration.unit } as const;
    return {
      expression,
      start,
      end,
      direction,
      boundary: ongoingEnd > start ? "start" : undefined,
      hasPreposition: false,
    };
  }

  private parseDuration(lexemes: Lexemes, start: number): Duration | undefined {
    const isDigits = lexemes.isDigits(start);
    // The digits end a decimal number or a range.
    if (isDigits && lexemes.isAttached(start) && lexemes.isDigits(start - 2)) return undefined;
    const idiom = isDigits ? this.parseFraction(lexemes, start) : this.parseCountWord(lexemes, start);
    if (idiom !== undefined || !this.quantities.canBeDuration(lexemes, start)) return idiom;
    const quantity = this.quantities.parse(lexemes, start, false);
    if (quantity?.unit?.dimension !== "time" || quantity.unit.code === undefined || quantity.unit.denominator)
      return undefined;
    return {
      count: quantity.upperValue === undefined ? quantity.value : Number.NaN,
      unit: quantity.unit.code,
      end: quantity.end,
    };
  }

  private parseFraction(lexemes: Lexemes, start: number): Duration | undefined {
    if (!this.hasFractionDurations || lexemes.getText(start + 1) !== "/" || lexemes.getText(start + 3) === "/")
      return undefined;
    const unit = unitByDenominator.get(lexemes.getText(start + 2));
    return unit === undefined ? undefined : { count: Number(lexemes.getText(start)), unit, end: start + 3 };
  }

  /** "A month", "a few days", "a fortnight". */
  private parseCountWord(lexemes: Lexemes, start: number): Duration | undefined {
    const fortnightEnd = this.phrases.fortnights.skip(lexemes, start);
    if (fortnightEnd > start) return { count: 2, unit: "wk", end: fortnightEnd };
    const word = this.phrases.vagueCounts.match(lexemes, start) ?? this.counts.match(lexemes, start);
    const unit = word && this.quantities.units.parseTimeUnit(lexemes, word.end);
    return (
      word && unit && { count: word.value === true ? Number.NaN : Number(word.value), unit: unit.code, end: unit.end }
    );
  }

  /** Parses a calendar date or a name, with its preposition and modifiers. */
  private parsePoint(lexemes: Lexemes, first: number): DateMatch | undefined {
    const { since, until, prepositions, last, next } = this.phrases;
    const sinceEnd = since.skip(lexemes, first);
    const untilEnd = until.skip(lexemes, first);
    const prepositionEnd = Math.max(sinceEnd, untilEnd, prepositions.skip(lexemes, first));
    // "Avant-hier" starts with a preposition.
    const start = this.names.match(lexemes, first) ? first : this.skipModifiers(lexemes, prepositionEnd);
    if (start > first && lexemes.getGap(start) >= gapKind.lineBreak) return undefined;
    const lastEnd = last.skip(lexemes, start);
    const nextEnd = next.skip(lexemes, start);
    const coreStart = Math.max(lastEnd, nextEnd, this.phrases.this.skip(lexemes, start));
    const isCued = prepositionEnd > first || coreStart > start || (start > first && lexemes.isWord(first));
    const match =
      this.parseCore(lexemes, start, isCued) ??
      (coreStart > start ? this.parseCore(lexemes, coreStart, true) : undefined);
    // The number after a preposition starts an offset in "from 3/12 ago".
    if (match === undefined || this.phrases.afterPast.match(lexemes, match.end)) return undefined;
    const { expression, end } = match;
    let direction: Direction = 0;
    if (lastEnd > start || last.skip(lexemes, end) > end) direction = -1;
    else if (nextEnd > start || next.skip(lexemes, end) > end) direction = 1;
    else if (coreStart > start && expression.form === "weekday") direction = 1;
    const boundary = sinceEnd > first ? "start" : untilEnd > first ? "end" : undefined;
    return { expression, start, end, direction, boundary, hasPreposition: prepositionEnd > first };
  }

  private parseCore(lexemes: Lexemes, start: number, isCued: boolean): ExpressionMatch | undefined {
    const name = this.names.match(lexemes, start);
    if (name === undefined) return this.calendar.parse(lexemes, start, isCued);
    const { value: expression, end } = name;
    if (expression.form === "season" && lexemes.isDigits(end)) return this.calendar.parse(lexemes, end, true);
    if (expression.form !== "weekday") return { expression, end };
    const date = this.calendar.parse(lexemes, end + Number(lexemes.getText(end) === ","), false);
    if (date !== undefined && !lexemes.startsCell(end)) return date;
    return isCued || lexemes.getText(start).length >= minWeekdayLength ? { expression, end } : undefined;
  }

  /** A name such as "l'été" may start with a modifier. */
  private skipModifiers(lexemes: Lexemes, start: number): number {
    let index = start;
    for (let count = 0; count < maxModifierCount; count++) {
      const end = this.phrases.modifiers.skip(lexemes, index);
      if (end === index || this.names.match(lexemes, index) !== undefined) break;
      index = end;
    }
    return index;
  }
}
