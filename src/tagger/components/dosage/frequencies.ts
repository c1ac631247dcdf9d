import type { DosageData } from "../../../text/languages/language.ts";
import { LexemeFilter } from "../../../text/quantities/lexeme-filter.ts";
import type { Lexeme, Lexemes } from "../../../text/quantities/lexemes.ts";
import { skipHyphen } from "../../../text/quantities/numbers.ts";
import {
  createPhraseSet,
  createPhraseTrie,
  type PhraseMatch,
  type PhraseTrie,
} from "../../../text/quantities/phrase-trie.ts";
import type { QuantityMatch, QuantityParser } from "../../../text/quantities/quantities.ts";
import type { PhraseRule } from "../../../text/quantities/scanner.ts";

export type FrequencyPart =
  /** `times` administrations in `period` times `unit`. Either number is NaN if it is a range. */
  | { readonly type: "frequency"; readonly times: number; readonly period: number; readonly unit: string }
  /** "Per day" with no number of times. The dose before it is a day's total. */
  | { readonly type: "daily" }
  /** The amount at each time of day, as in "1-0-1". */
  | { readonly type: "schedule"; readonly amounts: readonly number[]; readonly unit: string | undefined };

interface Period {
  readonly length: number;
  readonly unit: string;
  readonly end: number;
}

const hoursPerDay = 24;
const maxScheduleLength = 4;

/** Converts a period that divides a day to a number of times per day. `times` is undefined if the text gives none. */
export function toFrequencyPart(times: number | undefined, period: number, unit: string): FrequencyPart {
  const isOneDay = (unit === "d" && period === 1) || (unit === "h" && period === hoursPerDay);
  if (isOneDay) return times === undefined ? { type: "daily" } : { type: "frequency", times, period: 1, unit: "d" };
  if (unit === "h" && hoursPerDay % period === 0)
    return { type: "frequency", times: ((times ?? 1) * hoursPerDay) / period, period: 1, unit: "d" };
  return { type: "frequency", times: times ?? 1, period, unit };
}

export function isMultiplicationSign({ text }: Lexeme): boolean {
  return text === "x" || text === "*";
}

/** Parses "1/2", "1/4" or "3/4". */
export function parseFraction(lexemes: Lexemes, start: number): PhraseMatch<number> | undefined {
  if (lexemes.getText(start + 1) !== "/" || lexemes.getText(start + 3) === "/") return undefined;
  const [numerator, denominator] = [lexemes.getText(start), lexemes.getText(start + 2)];
  const isFraction =
    denominator === "4" ? numerator === "1" || numerator === "3" : denominator === "2" && numerator === "1";
  return isFraction ? { value: Number(numerator) / Number(denominator), end: start + 3 } : undefined;
}

/** Parses the frequencies that contain a number or a period: "x2/j", "q8h", "twice a week", "1-0-1", "8h-20h". */
export class FrequencyParser {
  private readonly quantities: QuantityParser;
  private readonly counts: PhraseTrie<string>;
  private readonly periods: PhraseTrie<string>;
  private readonly times: PhraseTrie<true>;
  private readonly per: PhraseTrie<true>;
  private readonly every: PhraseTrie<true>;
  private readonly separators: PhraseTrie<true>;
  private readonly cycles: PhraseTrie<true>;
  private readonly elapsed: PhraseTrie<true>;
  private readonly multiplierIsDaily: boolean;

  constructor(quantities: QuantityParser, data: DosageData) {
    this.quantities = quantities;
    this.counts = createPhraseTrie(data.counts);
    this.periods = createPhraseTrie(data.periods);
    this.times = createPhraseSet(data.times);
    this.per = createPhraseSet(["/", ...data.per]);
    this.every = createPhraseSet(data.every);
    this.separators = createPhraseSet([",|-|/", ...data.and]);
    this.cycles = createPhraseSet(data.cycles);
    this.elapsed = createPhraseSet(data.elapsed);
    this.multiplierIsDaily = data.multiplierIsDaily;
  }

  /** Whether a frequency may start with `lexeme`, other than a number. */
  hasPrefix(lexeme: Lexeme): boolean {
    const { counts, per, every } = this;
    return isMultiplicationSign(lexeme) || counts.hasPrefix(lexeme) || per.hasPrefix(lexeme) || every.hasPrefix(lexeme);
  }

  /** Returns the rules for the frequencies that do not start with a number or a multiplication sign. */
  listStartRules(): PhraseRule[] {
    const { quantities, periods } = this;
    const followers = new LexemeFilter(
      (lexeme) =>
        quantities.numbers.hasPrefix(lexeme) || quantities.units.hasPrefix(lexeme) || periods.hasPrefix(lexeme),
    );
    return [{ phrases: this.counts }, { phrases: this.per, followers }, { phrases: this.every, followers }];
  }

  /** A quick test that `parse` may succeed where no number starts. */
  hasCue(lexemes: Lexemes, start: number): boolean {
    const cue = this.per.match(lexemes, start) ?? this.every.match(lexemes, start) ?? this.counts.match(lexemes, start);
    return cue !== undefined || isMultiplicationSign(lexemes.get(start));
  }

  parse(lexemes: Lexemes, start: number): PhraseMatch<FrequencyPart> | undefined {
    const list = lexemes.isWord(start)
      ? undefined
      : (this.parseSchedule(lexemes, start) ?? this.parseClockTimes(lexemes, start));
    if (list !== undefined) return list;
    const days = this.parseDaysPerWeek(lexemes, start);
    if (days !== undefined) return days;
    const multiplier = this.parseMultiplier(lexemes, start);
    const times = multiplier ?? this.parseTimes(lexemes, start);
    const period = this.parsePeriod(lexemes, times?.end ?? start);
    // "A month ago" and "an hour before bed" are not periods, but "a day before meals" is.
    if (
      period !== undefined &&
      (times !== undefined ||
        period.unit === "d" ||
        start + 2 !== period.end ||
        !this.elapsed.match(lexemes, period.end))
    ) {
      // "q24h" is one administration, but "per 24 h" is a total.
      const count = times?.value ?? (this.every.match(lexemes, start) ? 1 : undefined);
      return { value: toFrequencyPart(count, period.length, period.unit), end: period.end };
    }
    // "Twice nightly" and "3 applications locales par jour" must not be read as once.
    if (multiplier === undefined)
      return times && times.value !== 1 && lexemes.getText(times.end - 1) !== "x"
        ? { value: toFrequencyPart(Number.NaN, 1, "d"), end: times.end }
        : undefined;
    // In English, "x2" is two doses in all.
    const isDaily = this.multiplierIsDaily && multiplier.value <= 8;
    return { value: toFrequencyPart(isDaily ? multiplier.value : Number.NaN, 1, "d"), end: multiplier.end };
  }

  /** Parses "5 days a week" and "5 jours sur 7", which are not durations. */
  private parseDaysPerWeek(lexemes: Lexemes, start: number): PhraseMatch<FrequencyPart> | undefined {
    const count = this.quantities.numbers.parse(lexemes, start);
    const unit = count && count.value <= 7 ? this.quantities.units.parseTimeUnit(lexemes, count.end) : undefined;
    if (count === undefined || unit?.code !== "d") return undefined;
    const period = this.parsePeriod(lexemes, unit.end);
    const isOutOfSeven = lexemes.getText(unit.end + 1) === "7" && !this.quantities.units.parse(lexemes, unit.end + 2);
    if (period?.unit !== "wk" && !isOutOfSeven) return undefined;
    return { value: toFrequencyPart(count.value, period?.length ?? 1, "wk"), end: period?.end ?? unit.end + 2 };
  }

  /** Parses the "x2" of "x2/j", but not of "x2 days". */
  private parseMultiplier(lexemes: Lexemes, start: number): PhraseMatch<number> | undefined {
    const count = isMultiplicationSign(lexemes.get(start))
      ? this.quantities.parse(lexemes, start + 1, false)
      : undefined;
    if (count === undefined || count.unit !== undefined || this.cycles.match(lexemes, count.end)) return undefined;
    const isFraction = lexemes.getText(count.end) === "/" && lexemes.isDigits(count.end + 1);
    if (isFraction && !this.parsePeriod(lexemes, count.end)) return undefined;
    return { value: count.upperValue ? Number.NaN : count.value, end: this.times.skip(lexemes, count.end) };
  }

  private parseTimes(lexemes: Lexemes, start: number): PhraseMatch<number> | undefined {
    const word = this.counts.match(lexemes, start);
    if (word !== undefined) {
      // "Once or twice"
      const upper = this.periods.match(lexemes, word.end) ? undefined : this.counts.match(lexemes, word.end + 1);
      return upper ? { value: Number.NaN, end: upper.end } : { value: Number(word.value), end: word.end };
    }
    const count = this.quantities.parse(lexemes, start, false);
    if (count === undefined) return undefined;
    // "3f/j" has been read as degrees Fahrenheit.
    const times = this.times.match(lexemes, count.unit === undefined ? count.end : count.end - 1);
    return times && { value: count.upperValue || count.value > hoursPerDay ? Number.NaN : count.value, end: times.end };
  }

  private parsePeriod(lexemes: Lexemes, start: number): Period | undefined {
    const every = this.every.match(lexemes, start);
    const cueEnd = every?.end ?? this.per.skip(lexemes, start);
    const unit = cueEnd > start ? this.quantities.units.parseTimeUnit(lexemes, cueEnd) : undefined;
    if (unit !== undefined) return unit.code === "s" ? undefined : { length: 1, unit: unit.code, end: unit.end };
    // "A 5-day course" has no period.
    const allowsNumber =
      cueEnd === start || every !== undefined || lexemes.getText(start).length > 2 || !lexemes.isWord(start);
    const length = allowsNumber ? this.quantities.parse(lexemes, cueEnd, false) : undefined;
    const adverb = this.periods.match(lexemes, length ? skipHyphen(lexemes, length.end) : cueEnd);
    if (adverb !== undefined) return toAdverbPeriod(lexemes, adverb, length);
    const value = length?.upperValue ? Number.NaN : (length?.value ?? 1);
    if (length === undefined || cueEnd === start) return undefined;
    if (length.unit === undefined)
      return lexemes.getText(start) === "q" ? { length: value, unit: "h", end: length.end } : undefined;
    const { code, dimension } = length.unit;
    return dimension === "time" && code !== undefined ? { length: value, unit: code, end: length.end } : undefined;
  }

  private parseSchedule(lexemes: Lexemes, start: number): PhraseMatch<FrequencyPart> | undefined {
    let amount = parseFraction(lexemes, start) ?? this.quantities.numbers.parse(lexemes, start);
    if (amount === undefined || lexemes.getText(amount.end) !== "-") return undefined;
    const amounts: number[] = [];
    let end = start;
    while (amount !== undefined && amounts.length <= maxScheduleLength) {
      // A leading zero marks a date.
      if (/^0\d/.test(lexemes.getText(amount.end - 1)) && lexemes.getText(amount.end - 2) === "-") return undefined;
      amounts.push(amount.value);
      end = amount.end;
      if (lexemes.getText(end) !== "-" || lexemes.startsCell(end)) break;
      amount = parseFraction(lexemes, end + 1) ?? this.quantities.numbers.parse(lexemes, end + 1);
    }
    if (amounts.length < 3 || amounts.length > maxScheduleLength) return undefined;
    const unit = this.quantities.units.parse(lexemes, end, false);
    const isCounts = amounts.every((value) => value <= 4);
    if (unit === undefined && !isCounts && !amounts.includes(0)) return undefined;
    return { value: { type: "schedule", amounts, unit: unit?.code }, end: unit?.end ?? end };
  }

  /** Parses two or more times of day, such as "7h, 11h et 15h30". One alone may be a single dose. */
  private parseClockTimes(lexemes: Lexemes, start: number): PhraseMatch<FrequencyPart> | undefined {
    let count = 0;
    let end = start;
    for (let index = start; isClockTime(lexemes, index); index = this.separators.skip(lexemes, end)) {
      const hasMinutes = lexemes.isDigits(index + 2) && lexemes.isAttached(index + 2);
      end = index + (hasMinutes ? 3 : 2);
      count++;
    }
    return count < 2 ? undefined : { value: toFrequencyPart(count, 1, "d"), end };
  }
}

/** "6-hourly" is every 6 hours, "2 daily" is two tablets, and "2 weekly" may be either. */
function toAdverbPeriod(
  lexemes: Lexemes,
  { value, end }: PhraseMatch<string>,
  factor: QuantityMatch | undefined,
): Period | undefined {
  const [length, unit] = value.split(" ");
  if (factor === undefined) return { length: Number(length), unit, end };
  if (factor.unit !== undefined || unit === "d") return undefined;
  const isAmbiguous = factor.upperValue !== undefined || (unit !== "h" && lexemes.getText(factor.end) !== "-");
  return { length: isAmbiguous ? Number.NaN : factor.value * Number(length), unit, end };
}

function isClockTime(lexemes: Lexemes, index: number): boolean {
  if (!lexemes.isDigits(index) || Number(lexemes.getText(index)) > hoursPerDay) return false;
  const suffix = lexemes.getText(index + 1);
  return suffix === "h" || suffix === "am" || suffix === "pm" || (suffix === ":" && lexemes.isDigits(index + 2));
}
