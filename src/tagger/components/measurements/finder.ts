import { languageByCode } from "../../../text/languages/all.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import { LexemeFilter } from "../../../text/quantities/lexeme-filter.ts";
import type { Lexeme, Lexemes } from "../../../text/quantities/lexemes.ts";
import { skipHyphen } from "../../../text/quantities/numbers.ts";
import {
  createPhraseSet,
  createPhraseSets,
  createPhraseTrie,
  type PhraseMatch,
  type PhraseTrie,
} from "../../../text/quantities/phrase-trie.ts";
import { getQuantityParser } from "../../../text/quantities/quantities.ts";
import { LexemeScanner } from "../../../text/quantities/scanner.ts";
import type { UnitMatch, UnitParser } from "../../../text/quantities/units.ts";
import { gapKind } from "../../../text/tokens.ts";
import type { Measurement } from "../../entity.ts";
import type { TargetList } from "../../facts/targets.ts";
import { NumericParser } from "./numeric.ts";
import { canBeYear, createResult, type Result, resultKind, toReferenceRange } from "./result.ts";
import { canStartRomanGrade, canStartStage, parseRomanGrade, parseStage } from "./stages.ts";

type Interpretation = NonNullable<Measurement["interpretation"]>;

const listNames = [
  "negators",
  "changes",
  "references",
  "at",
  "from",
  "deltas",
  "dateCues",
  "yearCues",
  "months",
  "ordinalCues",
  "grades",
] as const;
/** The marks that follow a number in a laboratory report. */
const flagPhrases = { high: ["h|hh|↑|↑↑|⬆|↗"], low: ["l|ll|↓|↓↓|⬇|↘"], normal: ["n"] };
const arrowPhrases = { high: ["↑|↑↑|↑↑↑|⬆|↗"], low: ["↓|↓↓|↓↓↓|⬇|↘"] };
/** A negator applies to a qualitative word at most this many lexemes later. */
const maxNegationDistance = 3;

/** Finds the spans that may be results, in one language. An instance serves one word table. */
export class ResultFinder {
  private readonly units: UnitParser;
  private readonly numeric: NumericParser;
  private readonly interpretations: PhraseTrie<Interpretation>;

  private readonly flags: PhraseTrie<Interpretation> = createPhraseTrie(flagPhrases);
  private readonly phrases: Readonly<Record<(typeof listNames)[number], PhraseTrie<true>>>;
  private readonly dosageWords: PhraseTrie<true>;
  private readonly stageStarts = new LexemeFilter(canStartStage);
  private readonly gradeStarts = new LexemeFilter(canStartRomanGrade);
  private readonly resultStarts: LexemeScanner;

  constructor(lang: LanguageCode) {
    const data = { ...languageByCode[lang].measurements, months: languageByCode[lang].dates.months };
    this.units = getQuantityParser(lang).units;
    this.numeric = new NumericParser(getQuantityParser(lang), data);
    this.interpretations = createPhraseTrie(data.interpretations);
    for (const [name, phrases] of Object.entries(arrowPhrases))
      this.interpretations.add(phrases, name as Interpretation);

    this.phrases = createPhraseSets(data, listNames);
    const { routes, timesPerDay, periods } = languageByCode[lang].dosage;
    this.dosageWords = createPhraseSet(
      [routes.oral, routes.intravenous, routes.intramuscular, ...Object.values({ ...timesPerDay, ...periods })].flat(),
    );
    this.resultStarts = new LexemeScanner({
      phraseRules: [{ phrases: this.interpretations }, ...this.numeric.listStartRules()],
      isStart: (lexeme): boolean => isResultSymbol(lexeme) || canStartStage(lexeme) || canStartRomanGrade(lexeme),
      digitPrefixes: ".",
    });
  }

  /** Returns the results in text order. None is inside the name of one of `tests`. */
  findResults(lexemes: Lexemes, tests: TargetList): Result[] {
    const results: Result[] = [];
    const { count } = lexemes;
    for (
      let start = this.resultStarts.findNext(lexemes, 0, count);
      start < count;
      start = this.resultStarts.findNext(lexemes, start + 1, count)
    ) {
      const result = lexemes.startsToken(start) ? this.parseResult(lexemes, start, tests) : undefined;
      if (result === undefined || !canStartResult(lexemes, start, tests)) continue;
      if (typeof result === "number") start = result - 1;
      else {
        if (result.kind < resultKind.stage) result.suffixEnd = this.readSuffixes(lexemes, result);
        start = result.suffixEnd - 1;
        this.mergeQualifier(lexemes, results, result);
        results.push(result);
      }
    }
    return results;
  }

  private parseResult(lexemes: Lexemes, start: number, tests: TargetList): Result | number | undefined {
    if (!lexemes.isDigits(start)) {
      const qualitative = this.parseQualitative(lexemes, start) ?? parseSymbol(lexemes, start, tests);
      if (qualitative !== undefined) return qualitative;
      if (this.stageStarts.accepts(lexemes, start)) return parseStage(lexemes, start);
      if (this.gradeStarts.accepts(lexemes, start)) {
        const isGrade = followsTest(lexemes, start, tests) || this.phrases.grades.match(lexemes, start - 1);
        return isGrade ? parseRomanGrade(lexemes, start) : undefined;
      }
    }
    const result = this.numeric.parse(lexemes, start);
    return typeof result === "object" && this.hasExcludingCue(lexemes, result, tests) ? result.end : result;
  }

  private parseQualitative(lexemes: Lexemes, start: number): Result | number | undefined {
    const match = this.interpretations.match(lexemes, start);
    if (match === undefined) return undefined;
    if (this.phrases.changes.match(lexemes, start)) return match.end;
    // "High-grade" and "low-dose" are adjectives, but "HER2-positive" is a result.
    if (skipHyphen(lexemes, match.end) > match.end && (match.value === "high" || match.value === "low"))
      return match.end;
    let negator = start - 1;
    while (
      !this.phrases.negators.match(lexemes, negator) &&
      negator > start - maxNegationDistance &&
      !endsClause(lexemes, negator)
    )
      negator--;
    const isNegated = this.phrases.negators.match(lexemes, negator) !== undefined && !endsClause(lexemes, negator);
    // "Not elevated" may be normal or low.
    if (isNegated && match.value !== "positive") return match.end;
    const result = createResult(resultKind.qualitative, isNegated ? negator : start, match.end, []);
    result.interpretation = isNegated ? "negative" : match.value;
    return result;
  }

  /** Whether the word before a number makes it a date, an ordinal, a difference or a part of a name. */
  private hasExcludingCue(lexemes: Lexemes, result: Result, tests: TargetList): boolean {
    const { kind, start, end, numbers, unit } = result;
    const { from, deltas, dateCues, yearCues, months, ordinalCues } = this.phrases;
    if (lexemes.startsCell(start)) return isListMarker(lexemes, start, end);
    if (deltas.endsAt(lexemes, start) && !from.endsAt(lexemes, start)) return true;
    if (unit !== undefined) return unit.denominator === undefined && this.isDoseOrDelta(lexemes, start, unit);
    // "CK-20" is a name, but "Na-138 K-4.1" is two results.
    if (skipHyphen(lexemes, start - 1) === start && Number.isInteger(numbers[0]) && kind === resultKind.number)
      return !tests.contains(lexemes.getToken(start) - 2) || !isInHyphenatedRun(lexemes, start, end);
    if (kind === resultKind.pair) return numbers[0] <= 31 && numbers[1] <= 31 && dateCues.endsAt(lexemes, start);
    if (kind !== resultKind.number || !Number.isInteger(numbers[0])) return false;
    if (canBeYear(result) && (yearCues.endsAt(lexemes, start) || lexemes.getText(start - 1) === "(")) return true;
    return months.endsAt(lexemes, start) || ordinalCues.endsAt(lexemes, start);
  }

  /** "Vitamin D 1000 IU daily" is a dosage, and "weight -3 kg" a difference. */
  private isDoseOrDelta(lexemes: Lexemes, start: number, { dimension, end }: UnitMatch): boolean {
    if (dimension !== "mass" && dimension !== "amount") return false;
    const isSigned = lexemes.isMark(start, "+-") || lexemes.getText(start - 1) === "+";
    return isSigned || this.dosageWords.match(lexemes, end) !== undefined;
  }

  /** Makes "raised at 12" and "normal (12)" one result, in place of two. */
  private mergeQualifier(lexemes: Lexemes, results: Result[], result: Result): void {
    const previous = results.at(-1);
    if (previous?.kind !== resultKind.qualitative || result.kind >= resultKind.stage) return;
    const linkEnd = lexemes.isMark(previous.end, "(:=")
      ? previous.end + 1
      : this.phrases.at.skip(lexemes, previous.end);
    if (linkEnd !== result.start || lexemes.getGap(result.start) >= gapKind.lineBreak) return;
    results.pop();
    result.interpretation ??= previous.interpretation;
  }

  /** Reads the flag and the reference range after `result`, in either order, and returns their end. */
  private readSuffixes(lexemes: Lexemes, result: Result): number {
    let end = result.end;
    const unit =
      result.unit === undefined && lexemes.isMark(end, "|;") ? this.units.parse(lexemes, end + 1) : undefined;
    if (unit !== undefined && this.flags.skip(lexemes, end + 1) !== unit.end) [result.unit, end] = [unit, unit.end];
    for (let count = 0; count < 2; count++) {
      const reference = result.referenceRange ? undefined : this.parseReferenceRange(lexemes, end, result);
      const flag = reference ? undefined : this.parseFlag(lexemes, end);
      if (reference !== undefined) result.referenceRange = reference.value;
      else if (flag === undefined) break;
      else result.interpretation ??= flag.value;
      end = (reference ?? flag)?.end ?? end;
    }
    return end;
  }

  private parseFlag(lexemes: Lexemes, start: number): PhraseMatch<Interpretation> | undefined {
    const flagStart = skipPunctuation(lexemes, start, "|([*,-");
    if (flagStart === undefined) return undefined;
    const isLetter = lexemes.isWord(flagStart);
    const mark = this.flags.match(lexemes, flagStart);
    const isMark = mark !== undefined && (!isLetter || lexemes.get(flagStart).surface !== lexemes.getText(flagStart));
    const flag = isMark ? mark : this.interpretations.match(lexemes, flagStart);
    if (flag === undefined || !lexemes.startsToken(flag.end)) return undefined;
    const next = lexemes.getText(flag.end);
    // A word after the flag makes it an adjective: "12, normal ECG".
    const isFinal =
      lexemes.startsCell(flag.end) ||
      ",.;|()[]*".includes(next) ||
      (isMark && !":=/'°".includes(next) && (!isLetter || next === "<" || lexemes.isDigits(flag.end)));
    if (!isFinal) return undefined;
    return { value: flag.value, end: next === ")" || next === "]" ? flag.end + 1 : flag.end };
  }

  /** Parses a range or a bound that follows a cue such as "normal", or is alone in brackets or in a later column. */
  private parseReferenceRange(
    lexemes: Lexemes,
    start: number,
    result: Result,
  ): PhraseMatch<Measurement["referenceRange"]> | undefined {
    const cueStart = skipPunctuation(lexemes, start, "|([,;");
    if (cueStart === undefined) return undefined;
    const cueEnd = this.phrases.references.skip(lexemes, cueStart);
    const rangeStart = cueEnd > cueStart ? (skipPunctuation(lexemes, cueEnd, ":=,.") ?? cueEnd) : cueStart;
    const range = this.numeric.parse(lexemes, rangeStart);
    if (typeof range !== "object") return undefined;
    const value = toReferenceRange(range);
    // A bound in a later column may be a result, unless a flag precedes it.
    const isColumn = lexemes.startsCell(cueStart) || lexemes.getText(cueStart - 1) === "|";
    const isSetOff =
      lexemes.isMark(cueStart - 1, "([") ||
      (isColumn && (range.kind === resultKind.range || (result.unit !== undefined && range.unit === undefined))) ||
      result.interpretation !== undefined;
    if (cueEnd === cueStart && (!isSetOff || value === undefined)) return undefined;
    const isSameUnit = range.unit === undefined || result.unit === undefined || range.unit.code === result.unit.code;
    return {
      value: isSameUnit ? value : undefined,
      end: lexemes.isMark(range.end, ")]") ? range.end + 1 : range.end,
    };
  }
}

/** Skips up to three of `marks`. Returns undefined if the line ends first. */
function skipPunctuation(lexemes: Lexemes, start: number, marks: string): number | undefined {
  for (let index = start; lexemes.getGap(index) < gapKind.lineBreak; index++)
    if (index === start + 3 || !lexemes.isMark(index, marks)) return index;
  return undefined;
}

/** Whether the lexemes are the "2" of a line that starts with "2. Review" or "2) Review". */
function isListMarker(lexemes: Lexemes, start: number, end: number): boolean {
  const isMarked = end === start + 1 && lexemes.isMark(end, ".)") && lexemes.getGap(end + 1) === gapKind.space;
  return isMarked && lexemes.getGap(start) >= gapKind.lineBreak;
}

/** Whether only a space separates the pair "name-number", whose number is `[start, end)`, from a number or another pair. */
function isInHyphenatedRun(lexemes: Lexemes, start: number, end: number): boolean {
  const previous = lexemes.getIndex(lexemes.getToken(start - 2)) - 1;
  const nextNameEnd = lexemes.isWord(end) ? lexemes.getIndex(lexemes.getToken(end) + 1) : -1;
  return (
    lexemes.isDigits(previous) || lexemes.getText(previous) === "*" || skipHyphen(lexemes, nextNameEnd) > nextNameEnd
  );
}

function endsClause(lexemes: Lexemes, index: number): boolean {
  return lexemes.isMark(index, ",.;:()") || lexemes.startsCell(index + 1);
}

/** No result starts after a slash, or in the name of a test, such as "CA 19-9". */
function canStartResult(lexemes: Lexemes, start: number, tests: TargetList): boolean {
  if (lexemes.isAttached(start) && lexemes.isMark(start - 1, "/^*") && lexemes.isDigits(start)) return false;
  return !tests.contains(lexemes.getToken(start));
}

/** Whether the lexeme follows the name of a test, with at most one mark between them. */
function followsTest(lexemes: Lexemes, index: number, tests: TargetList): boolean {
  const previous = lexemes.getToken(index) - (lexemes.isMark(index - 1, ":|(=") ? 2 : 1);
  return lexemes.getGap(index) < gapKind.lineBreak && tests.contains(previous);
}

function isResultSymbol({ text, surface }: Lexeme): boolean {
  return text === "+" || text === "-" || surface === "N";
}

/** Parses "+", "+++", "-" or "N" after a test. Between two names, "+" and "-" are separators. */
function parseSymbol(lexemes: Lexemes, start: number, tests: TargetList): Result | undefined {
  if (!isResultSymbol(lexemes.get(start)) || !followsTest(lexemes, start, tests)) return undefined;
  const { surface, text } = lexemes.get(start);
  let end = start + 1;
  while (text === "+" && lexemes.getText(end) === "+") end++;
  const isFinal = lexemes.isMark(end, ",.;)|") || (lexemes.startsCell(end) && !lexemes.isDigits(end));
  const isSuffix = lexemes.isAttached(start) && !lexemes.isAttached(end) && lexemes.isWord(end);
  if (!isFinal && !isSuffix && end === start + 1) return undefined;
  const result = createResult(resultKind.qualitative, start, end, []);
  if (surface === "N") result.interpretation = "normal";
  else result.interpretation = text === "+" ? "positive" : "negative";
  return result;
}
