import type { DosageData, LanguageCode } from "../../../text/languages/language.ts";
import { LexemeFilter } from "../../../text/quantities/lexeme-filter.ts";
import type { Lexemes } from "../../../text/quantities/lexemes.ts";
import { skipHyphen } from "../../../text/quantities/numbers.ts";
import { createPhraseSet, createPhraseSets, PhraseTrie } from "../../../text/quantities/phrase-trie.ts";
import { getQuantityParser, type QuantityMatch, type QuantityParser } from "../../../text/quantities/quantities.ts";
import type { PhraseRule } from "../../../text/quantities/scanner.ts";
import type { UnitMatch } from "../../../text/quantities/units.ts";
import type { Dosage } from "../../entity.ts";
import { FrequencyParser, type FrequencyPart, parseFraction, toFrequencyPart } from "./frequencies.ts";

/**
 * An `amount` is a mass, a volume or a number of units; a `count` is tablets or drops; a `number` has no unit. An
 * `unknown` quantity ("875/125 mg") or a `product` ("2 x 500 mg") shows only that the dose cannot be computed.
 */
export interface QuantityPart {
  readonly type: "amount" | "count" | "number" | "rate" | "unknown" | "product";
  readonly value: number;
  readonly upperValue: number | undefined;
  readonly unit: string;
  /** Whether it opens a parenthesis, where it may restate the dose: "1 g (2 tablets)". */
  readonly isAside: boolean;
  readonly isSpelled: boolean;
}

export type Part =
  | QuantityPart
  | FrequencyPart
  /** One of the fields that need no computation. */
  | { readonly type: "field"; readonly fields: Omit<Dosage, "span">; readonly isWeak?: true }
  /** A `listed` time counts only after another one, and a `final` one only at the end of a phrase. */
  | { readonly type: "timeOfDay"; readonly name: string; readonly condition?: "listed" | "final" }
  | { readonly type: "weekday"; readonly isRecurring: boolean }
  /** The count is NaN in "in divided doses". */
  | { readonly type: "divided"; readonly count: number }
  /** A `limit` precedes a maximum, a `change` a new dose, and a `sequence` a later dosage. */
  | { readonly type: "limit" | "change" | "sequence" }
  /** "Up to" is a limit, or else an increase. */
  | { readonly type: "upTo" }
  | { readonly type: "continuous" | "alternation" };

export interface PartMatch {
  readonly value: Part;
  readonly end: number;
}

/** The units of "5/7", "2/52" and "3/12", which are durations in British notes. */
const unitByDenominator: ReadonlyMap<string, string> = new Map([
  ["7", "d"],
  ["52", "wk"],
  ["12", "mo"],
]);
const maxRangeRatio = 4;
const amountPattern = /^(?:[^/]+|[^/]+\/(?:kg|m2))$/;
const ratePattern = /^[^/]+(?:\/kg)?\/(?:h|min)$/;

/** Parses one part of a dosage, in one language. An instance serves one word table. */
export class PartParser {
  private readonly quantities: QuantityParser;
  private readonly frequencies: FrequencyParser;
  private readonly keywords = new PhraseTrie<Part>();
  private readonly phrases: Readonly<Record<(typeof phraseListNames)[number], PhraseTrie<true>>>;
  private readonly numberFollowers: LexemeFilter;
  private readonly hasFractionDurations: boolean;

  constructor(lang: LanguageCode, data: DosageData) {
    this.quantities = getQuantityParser(lang);
    this.frequencies = new FrequencyParser(this.quantities, data);
    this.hasFractionDurations = data.hasFractionDurations;
    this.phrases = createPhraseSets(data, phraseListNames);
    addKeywords(this.keywords, data);
    const followers = [this.keywords, this.frequencies, this.phrases.cycles, createPhraseSet(data.times)];
    this.numberFollowers = new LexemeFilter(
      (lexeme) => this.quantities.canContinue(lexeme) || followers.some((parser) => parser.hasPrefix(lexeme)),
    );
  }

  /** Returns the rules for the parts that do not start with a numeral, a point or a multiplication sign. */
  listStartRules(): PhraseRule[] {
    const { numbers } = this.quantities;
    const { dividedBefore, durationCues, changesFrom, articles } = this.phrases;
    const followers = new LexemeFilter((lexeme) => numbers.hasPrefix(lexeme) || articles.hasPrefix(lexeme));
    return [
      { phrases: this.keywords },
      { phrases: numbers.words, followers: this.numberFollowers },
      ...[dividedBefore, durationCues, changesFrom].map((phrases) => ({ phrases, followers })),
      ...this.frequencies.listStartRules(),
    ];
  }

  parse(lexemes: Lexemes, start: number): PartMatch | undefined {
    if (this.quantities.numbers.canStart(lexemes, start)) {
      const keyword = this.keywords.match(lexemes, start);
      const isArticle =
        lexemes.isWord(start) &&
        !this.numberFollowers.accepts(lexemes, this.quantities.numbers.words.skip(lexemes, start));
      return keyword || isArticle
        ? keyword
        : (this.frequencies.parse(lexemes, start) ?? this.parseQuantity(lexemes, start));
    }
    return (
      this.parseDivided(lexemes, start) ??
      this.keywords.match(lexemes, start) ??
      (this.frequencies.hasCue(lexemes, start) ? this.frequencies.parse(lexemes, start) : undefined) ??
      this.parseCuedDuration(lexemes, start) ??
      this.parseOldDose(lexemes, start)
    );
  }

  private parseDivided(lexemes: Lexemes, start: number): PartMatch | undefined {
    const before = this.phrases.dividedBefore.match(lexemes, start);
    const count = before && this.quantities.parse(lexemes, before.end);
    if (count === undefined) return undefined;
    const numberEnd = count.unit === undefined ? count.end : count.end - 1;
    const after = this.phrases.dividedAfter.match(lexemes, numberEnd);
    return after && { value: { type: "divided", count: count.upperValue ? Number.NaN : count.value }, end: after.end };
  }

  private parseCuedDuration(lexemes: Lexemes, start: number): PartMatch | undefined {
    const cue = this.phrases.durationCues.match(lexemes, start);
    if (cue === undefined) return undefined;
    const article = this.phrases.articles.match(lexemes, cue.end);
    const unit = article && this.quantities.units.parse(lexemes, article.end, false);
    const quantity = unit
      ? { value: 1, upperValue: undefined, unit, isSpelled: true, end: unit.end }
      : this.quantities.parse(lexemes, cue.end, false);
    return this.parseFractionDuration(lexemes, cue.end) ?? (quantity && this.toDuration(lexemes, quantity, true));
  }

  private parseFractionDuration(lexemes: Lexemes, start: number): PartMatch | undefined {
    if (!this.hasFractionDurations || !lexemes.isDigits(start) || lexemes.getText(start + 1) !== "/") return undefined;
    const unit = unitByDenominator.get(lexemes.getText(start + 2));
    const value = Number(lexemes.getText(start));
    // Without a cue, "3/12" is more often a date.
    const isDate = lexemes.getText(start + 3) === "/" || (unit === "mo" && !lexemes.isWord(start - 1));
    if (unit === undefined || isDate || value > 14 || this.quantities.units.parse(lexemes, start + 3)) return undefined;
    return { value: { type: "field", fields: { duration: { value, unit } }, isWeak: true }, end: start + 3 };
  }

  private toDuration(lexemes: Lexemes, quantity: QuantityMatch, hasCue: boolean): PartMatch | undefined {
    const { value, upperValue, unit, end } = quantity;
    if (unit?.code === undefined || unit.dimension !== "time" || unit.denominator !== undefined) return undefined;
    const hasNoun = this.phrases.durationNouns.match(lexemes, end) !== undefined;
    const isClockTime = !hasCue && (unit.code === "h" || unit.code === "min" || unit.code === "a");
    if (isClockTime || this.phrases.elapsed.match(lexemes, skipHyphen(lexemes, end))) return { value: noPart, end };
    const fields = upperValue === undefined && value > 0 ? { duration: { value, unit: unit.code } } : {};
    return { value: hasCue || hasNoun ? { type: "field", fields } : { type: "field", fields, isWeak: true }, end };
  }

  /** Parses "from 10 mg to", before the new dose. */
  private parseOldDose(lexemes: Lexemes, start: number): PartMatch | undefined {
    const cue = this.phrases.changesFrom.match(lexemes, start);
    const old = cue && this.quantities.parseSingle(lexemes, cue.end, false);
    if (old === undefined || old.unit?.dimension === "time") return undefined;
    const period = this.frequencies.parse(lexemes, old.end) ?? this.keywords.match(lexemes, old.end);
    const to = this.phrases.to.match(lexemes, period?.value.type === "change" ? old.end : (period?.end ?? old.end));
    // Without "to", the quantity is an earlier dose or an increment.
    return to ? { value: { type: "change" }, end: to.end } : { value: noPart, end: period?.end ?? old.end };
  }

  private parseQuantity(lexemes: Lexemes, start: number): PartMatch | undefined {
    const fractionDuration = this.parseFractionDuration(lexemes, start);
    if (fractionDuration !== undefined) return fractionDuration;
    const quantity = this.parseFractionCount(lexemes, start) ?? this.quantities.parse(lexemes, start, false);
    if (quantity === undefined) return undefined;
    const { value, upperValue, unit, end } = quantity;
    if (unit?.dimension === "time") return this.toDuration(lexemes, quantity, false);
    const cycles = unit === undefined ? this.phrases.cycles.match(lexemes, end) : undefined;
    if (cycles !== undefined && upperValue === undefined && value >= 1)
      return { value: { type: "field", fields: { cycleCount: value } }, end: cycles.end };
    const isAside = lexemes.getText(start - 1) === "(";
    const compoundEnd = this.skipCompound(lexemes, quantity);
    // "5-325 mg" is the strengths of a combination, and not a range.
    const isPlausible = value > 0 && (upperValue === undefined || upperValue < maxRangeRatio * value);
    const compoundType = lexemes.getText(end) === "x" ? "product" : "unknown";
    const type = compoundEnd > end || !isPlausible ? compoundType : getQuantityType(unit);
    // Without a unit, "16/02" is a date.
    const isDate = compoundEnd > end && lexemes.getText(end) === "/" && /^0\d$/.test(lexemes.getText(end + 1));
    if (type === undefined || isDate) return { value: noPart, end: compoundEnd };
    return {
      value: { type, value, upperValue, unit: unit?.code ?? "", isAside, isSpelled: quantity.isSpelled },
      end: compoundEnd,
    };
  }

  /** Parses "1/2 tablet" and "1 1/2 tablets". */
  private parseFractionCount(lexemes: Lexemes, start: number): QuantityMatch | undefined {
    const hasInteger = lexemes.getText(start).length === 1 && lexemes.isDigits(start) && lexemes.isDigits(start + 1);
    const fraction = parseFraction(lexemes, hasInteger ? start + 1 : start);
    if (fraction === undefined) return undefined;
    const unit = this.quantities.units.parse(lexemes, fraction.end, false);
    if (unit !== undefined && unit.dimension !== "form") return undefined;
    const value = fraction.value + (hasInteger ? Number(lexemes.getText(start)) : 0);
    return { value, upperValue: undefined, unit, isSpelled: false, end: unit?.end ?? fraction.end };
  }

  /** Returns the end of a quantity with several numbers, such as "875/125 mg", "5 mg/5 mL" or "2 x 500 mg". */
  private skipCompound(lexemes: Lexemes, first: QuantityMatch): number {
    let end = first.end;
    for (;;) {
      const operator = lexemes.getText(end);
      const isJoined = operator === "-" ? lexemes.isAttached(end) : operator === "/" || operator === "+";
      if (!isJoined && !(operator === "x" && first.unit === undefined)) return end;
      const next = this.quantities.parseSingle(lexemes, end + 1, false);
      if (next === undefined || next.isSpelled || next.unit?.dimension === "time") return end;
      if (next.unit === undefined && (operator === "x" || first.unit !== undefined)) return end;
      end = next.end;
    }
  }
}

const phraseListNames = [
  "dividedBefore",
  "dividedAfter",
  "durationCues",
  "durationNouns",
  "elapsed",
  "articles",
  "changesFrom",
  "to",
  "cycles",
] as const;

/** Text that looks like a part and is not one, such as "3 days ago" or "0.9%". */
export const noPart: Part = { type: "field", fields: {}, isWeak: true };

/** Returns undefined for a unit that no dose has. */
function getQuantityType(unit: UnitMatch | undefined): QuantityPart["type"] | undefined {
  if (unit === undefined) return "number";
  const { code = "", dimension, denominator } = unit;
  if (dimension === "form") return denominator === undefined ? "count" : undefined;
  if (dimension !== "mass" && dimension !== "amount" && dimension !== "volume") return undefined;
  if (code === "kg" || code === "[lb_av]") return undefined;
  if (amountPattern.test(code)) return "amount";
  if (ratePattern.test(code)) return "rate";
  return code.endsWith("/mL") ? "unknown" : undefined;
}

function addKeywords(keywords: PhraseTrie<Part>, data: DosageData): void {
  for (const [route, phrases] of Object.entries(data.routes))
    keywords.add(phrases, { type: "field", fields: { route: route as Dosage["route"] } });
  for (const [level, phrases] of Object.entries(data.levels))
    keywords.add(phrases, { type: "field", fields: { doseLevel: level as Dosage["doseLevel"] } });
  for (const [times, phrases] of Object.entries(data.timesPerDay))
    keywords.add(phrases, { type: "frequency", times: Number(times), period: 1, unit: "d" });
  for (const [period, phrases] of Object.entries(data.periods))
    keywords.add(phrases, toFrequencyPart(undefined, Number.parseInt(period, 10), period.split(" ")[1]));
  for (const [name, phrases] of Object.entries(data.timesOfDay)) keywords.add(phrases, { type: "timeOfDay", name });
  for (const [name, phrases] of Object.entries(data.listedTimesOfDay))
    keywords.add(phrases, { type: "timeOfDay", name, condition: "listed" });
  for (const [name, phrases] of Object.entries(data.finalTimesOfDay))
    keywords.add(phrases, { type: "timeOfDay", name, condition: "final" });
  keywords
    .add(data.occasions, noPart)
    .add(data.weekdays, { type: "weekday", isRecurring: false })
    .add(data.recurringWeekdays, { type: "weekday", isRecurring: true })
    .add(data.alternations, { type: "alternation" })
    .add(data.divided, { type: "divided", count: Number.NaN })
    .add(data.asNeeded, { type: "field", fields: { asNeeded: true } })
    .add(data.conditions, { type: "field", fields: { asNeeded: true }, isWeak: true })
    .add(data.continuous, { type: "continuous" })
    .add(data.upTo, { type: "upTo" })
    .add(data.limits, { type: "limit" })
    .add(data.changesTo, { type: "change" })
    .add(data.sequences, { type: "sequence" });
}
