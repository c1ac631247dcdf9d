import { languageByCode } from "../../../text/languages/all.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import type { Lexemes } from "../../../text/quantities/lexemes.ts";
import { createPhraseSet, PhraseTrie } from "../../../text/quantities/phrase-trie.ts";
import { gapKind } from "../../../text/tokens.ts";
import type { TargetList } from "../../facts/targets.ts";
import { canBeYear, type Result, resultKind } from "./result.ts";

/** What the words between two results show. A higher value is stronger evidence of a series. */
const linkStrength = { none: 0, filler: 1, separator: 2, time: 3, sequence: 4 } as const;
/** In lexemes, between two results. */
const maxLinkLength = 12;
/** Values with a larger ratio are probably in different units: "3200 g, then 3.5". */
const maxValueRatio = 100;

/** Recognizes the later values of one test, whose name is not repeated: "95 µmol/L, then 140". */
export class SeriesMatcher {
  /** The `linkStrength` of each phrase that may be between two values. */
  private readonly links = new PhraseTrie<number>();
  /** The words that may follow a value, other than `links`. Any other word is what the number counts. */
  private readonly followers: PhraseTrie<true>;

  constructor(lang: LanguageCode) {
    const { measurements, dates, quantities } = languageByCode[lang];
    const timeUnits = Object.values(quantities.units.time ?? {});
    this.links
      .add(["(|)|'|/|:", ...measurements.at, ...dates.prepositions, ...dates.modifiers], linkStrength.filler)
      .add([",|;", ...measurements.and], linkStrength.separator)
      .add([measurements.occasions, dates.months, dates.weekdays, ...timeUnits].flat(), linkStrength.time)
      .add(Object.values(dates.offsets).flat(), linkStrength.time)
      .add(["→|->|=>", ...measurements.sequences], linkStrength.sequence);
    this.followers = createPhraseSet(measurements.valueFollowers);
  }

  /**
   * Whether `result` is the next value of the test of `previous`. A separator alone does not show that, since the numbers
   * of a plain list may belong to different tests: "98.6, 72, 18".
   */
  isNextValue(lexemes: Lexemes, previous: Result, result: Result, targets: TargetList): boolean {
    if (result.kind !== previous.kind || result.kind > resultKind.pair) return false;
    const strength = this.measureLink(lexemes, previous, result);
    if (strength < linkStrength.time || !this.endsValue(lexemes, result)) return false;
    if (targets.overlaps(lexemes.getTokenRange(previous.suffixEnd, Math.min(lexemes.count, result.suffixEnd + 1))))
      return false;
    if (previous.unit !== undefined && result.unit !== undefined) return previous.unit.code === result.unit.code;
    return strength === linkStrength.sequence || (result.unit === undefined && !canBeYear(result));
  }

  /** Returns the highest `linkStrength` between two results, or `none` if any word between them is not a link. */
  private measureLink(lexemes: Lexemes, previous: Result, next: Result): number {
    if (next.start - previous.suffixEnd > maxLinkLength) return linkStrength.none;
    for (let index = previous.suffixEnd; index <= next.start; index++)
      if (lexemes.getGap(index) >= gapKind.lineBreak) return linkStrength.none;
    let strength: number = linkStrength.none;
    let lastStrength: number = linkStrength.none;
    for (let index = previous.suffixEnd; index < next.start;) {
      const link = lexemes.isDigits(index)
        ? { value: linkStrength.filler, end: index + 1 }
        : this.links.match(lexemes, index);
      if (link === undefined) return linkStrength.none;
      strength = Math.max(strength, link.value);
      lastStrength = link.value;
      index = link.end;
    }
    // The number directly after a time is a part of it: "day 3".
    return lastStrength === linkStrength.time ? linkStrength.none : strength;
  }

  private endsValue(lexemes: Lexemes, { unit, suffixEnd }: Result): boolean {
    if (unit !== undefined || !lexemes.isWord(suffixEnd) || lexemes.startsCell(suffixEnd)) return true;
    const strength = this.links.match(lexemes, suffixEnd)?.value ?? linkStrength.none;
    return strength > linkStrength.filler || this.followers.match(lexemes, suffixEnd) !== undefined;
  }
}

/** Whether `result` has no unit, and may be in that of the `previous` value of its series. */
export function canInheritUnit(previous: Result, result: Result): boolean {
  const ratio = Math.abs(result.numbers[0] / previous.numbers[0]);
  return result.unit === undefined && ratio < maxValueRatio && ratio > 1 / maxValueRatio;
}
