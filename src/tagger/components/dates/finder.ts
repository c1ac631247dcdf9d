import { hashText } from "../../../core/hash.ts";
import type { DateMatch, Direction } from "../../../text/dates/expression.ts";
import { DateParser } from "../../../text/dates/parser.ts";
import { DateResolver } from "../../../text/dates/resolver.ts";
import { languageByCode } from "../../../text/languages/all.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import { countBelow, type Span } from "../../../text/offsets.ts";
import { getLexemes, type Lexemes } from "../../../text/quantities/lexemes.ts";
import { createPhraseTrie, type PhraseTrie } from "../../../text/quantities/phrase-trie.ts";
import type { TokenRange } from "../../../text/tokens.ts";
import type { Doc } from "../../doc.ts";
import type { EntityDate } from "../../entity.ts";
import type { Candidate } from "../../facts/units.ts";

export interface DateCandidate extends Candidate {
  readonly date: EntityDate;
  /** The index of its sentence. */
  readonly sentence: number;
  readonly hasPreposition: boolean;
}

/** In lexemes: how far from a date a word such as "will" applies. */
const [maxCueDistanceBefore, maxCueDistanceAfter] = [12, 4];

/** Finds and resolves the dates of a `Doc`, in one language. An instance serves one word table. */
export class DateFinder {
  private readonly parser: DateParser;
  private readonly tenseCues: PhraseTrie<"past" | "future">;
  private readonly isDayFirst: boolean;

  constructor(lang: LanguageCode) {
    const { pastCues, futureCues, isDayFirst } = languageByCode[lang].dates;
    this.parser = new DateParser(lang);
    this.tenseCues = createPhraseTrie({ past: pastCues, future: futureCues });
    this.isDayFirst = isDayFirst;
  }

  findCandidates(doc: Doc): DateCandidate[] {
    const lexemes = getLexemes(doc.tokens);
    const matches = removeQuantities(doc, lexemes, this.parser.findDates(lexemes));
    if (matches.length === 0) return [];
    const resolver = new DateResolver(doc.date, matches, this.isDayFirst);
    return matches.map((match) => {
      const { boundary, hasPreposition } = match;
      const range = lexemes.getTokenRange(match.start, match.end);
      const sentence = countBelow(doc.bounds, range.from + 1) - 1;
      const value = resolver.resolve(match, this.inferTense(doc, lexemes, match, sentence));
      const date = createDate(value, boundary, doc.getSourceSpan(range));
      return { from: range.from, to: range.to, kind: getKind(match), date, sentence, hasPreposition };
    });
  }

  /** The nearest word of the sentence that shows a tense decides, and otherwise the section. */
  private inferTense(doc: Doc, lexemes: Lexemes, { start, end }: DateMatch, sentence: number): Direction {
    const first = Math.max(lexemes.getIndex(doc.bounds[sentence]), start - maxCueDistanceBefore);
    const limit = Math.min(lexemes.getIndex(doc.bounds[sentence + 1]), end + maxCueDistanceAfter);
    let tense: string | undefined;
    for (let index = start - 1; !tense && index >= first; index--) tense = this.tenseCues.match(lexemes, index)?.value;
    for (let index = end; !tense && index < limit; index++) tense = this.tenseCues.match(lexemes, index)?.value;
    if (tense !== undefined) return tense === "past" ? -1 : 1;
    const type = findSectionType(doc, lexemes.getToken(start));
    if (type === "plan") return 1;
    return type === "hpi" || type === "history" || type === "results" ? -1 : 0;
  }
}

function createDate(value: string | undefined, boundary: DateMatch["boundary"], span: Span): EntityDate {
  if (boundary === undefined) return value === undefined ? { span } : { value, span };
  return value === undefined ? { boundary, span } : { value, boundary, span };
}

function findSectionType({ sections }: Doc, token: number): string | undefined {
  let low = 0;
  for (let high = sections.length; low < high;) {
    const middle = (low + high) >> 1;
    if (sections[middle].to <= token) low = middle + 1;
    else high = middle;
  }
  return sections[low]?.from <= token ? sections[low].type : undefined;
}

/** "6/10" and "2000" are no dates inside a result or a dosage, nor is the Monday of a weekly dose. */
function removeQuantities(doc: Doc, lexemes: Lexemes, matches: DateMatch[]): DateMatch[] {
  if (!matches.some(canBeQuantity)) return matches;
  const spans: Span[] = [];
  for (const { measurement, dosage, otherMeasurements } of doc.entities) {
    if (measurement !== undefined) spans.push(measurement.span);
    if (dosage !== undefined) spans.push(dosage.span);
    if (otherMeasurements !== undefined) for (const { span } of otherMeasurements) spans.push(span);
  }
  spans.sort((a, b) => a[0] - b[0]);
  let [index, spanEnd] = [0, 0];
  return matches.filter((match) => {
    if (!canBeQuantity(match)) return true;
    const range: TokenRange = lexemes.getTokenRange(match.start, match.end);
    const [start] = doc.getSourceSpan(range);
    for (; index < spans.length && spans[index][0] <= start; index++) spanEnd = Math.max(spanEnd, spans[index][1]);
    return spanEnd <= start;
  });
}

function canBeQuantity({ expression, hasPreposition }: DateMatch): boolean {
  if (expression.form === "numeric") return expression.year === undefined && !hasPreposition;
  return expression.form === "weekday" || (expression.form === "calendar" && expression.month === undefined);
}

function getKind({ expression, direction }: DateMatch): number {
  const { form } = expression;
  if (form === "offset") return hashText(`${form} ${direction}`);
  const hasYear = (form === "calendar" || form === "numeric") && expression.year !== undefined;
  return hashText(`${form} ${hasYear} ${form === "calendar" && expression.month !== undefined}`);
}
