import { languageByCode } from "../../../text/languages/all.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import type { Lexemes } from "../../../text/quantities/lexemes.ts";
import { createPhraseSet, type PhraseTrie } from "../../../text/quantities/phrase-trie.ts";
import { LexemeScanner } from "../../../text/quantities/scanner.ts";
import { gapKind, type TokenRange } from "../../../text/tokens.ts";
import type { TargetList } from "../../facts/targets.ts";
import type { Candidate } from "../../facts/units.ts";
import { isMultiplicationSign } from "./frequencies.ts";
import { noPart, type Part, PartParser } from "./parts.ts";

/** Adjacent parts of a dosage, such as "100 mg PO twice daily". */
export interface DosagePhrase extends Candidate {
  readonly parts: readonly Part[];
}

/** A `qualifier` is only a dose level or a number of cycles. The bundled model depends on these values. */
export const phraseKind = { dose: 1, frequency: 2, other: 3, qualifier: 4 } as const;

interface LocatedPart {
  readonly part: Part;
  readonly start: number;
  readonly end: number;
}

/** In lexemes. */
const maxFillerLength = 8;
const maxPartCount = 24;
/** The parts that state nothing alone. */
const cueTypes: ReadonlySet<Part["type"]> = new Set([
  "number",
  "limit",
  "upTo",
  "change",
  "sequence",
  "continuous",
  "alternation",
]);

/** Finds the dosage phrases of a text, in one language. An instance serves one word table. */
export class PhraseFinder {
  private readonly parser: PartParser;
  private readonly partStarts: LexemeScanner;
  private readonly fillers: PhraseTrie<true>;
  private readonly separators: PhraseTrie<true>;
  private readonly gases: PhraseTrie<true>;
  private readonly grades: PhraseTrie<true>;
  private readonly of: PhraseTrie<true>;
  private readonly respectively: PhraseTrie<true>;

  constructor(lang: LanguageCode) {
    const data = languageByCode[lang].dosage;
    this.parser = new PartParser(lang, data);
    this.fillers = createPhraseSet(["'|.", ...data.fillers]);
    this.separators = createPhraseSet([",|:|-|(|)|=", ...data.and]);
    this.gases = createPhraseSet(data.gases);
    this.grades = createPhraseSet(languageByCode[lang].measurements.grades);
    this.of = createPhraseSet(data.of);
    this.respectively = createPhraseSet(data.respectively);
    this.partStarts = new LexemeScanner({
      phraseRules: [{ phrases: this.respectively }, ...this.parser.listStartRules()],
      isStart: isMultiplicationSign,
      digitPrefixes: ".",
    });
  }

  /** Whether the tokens `name` are a gas, whose "2 L" is a flow in litres per minute. */
  isGas(lexemes: Lexemes, name: TokenRange): boolean {
    return this.gases.match(lexemes, lexemes.getIndex(name.from)) !== undefined;
  }

  /** Returns the token after "of", if that word follows `phrase`. */
  findComplement(lexemes: Lexemes, phrase: TokenRange): number | undefined {
    const end = this.of.match(lexemes, lexemes.getIndex(phrase.to))?.end;
    return end && lexemes.getToken(lexemes.getText(end) === "'" ? end + 1 : end);
  }

  /** Appends the phrases that start in the tokens `range` to `phrases`. */
  findPhrases(lexemes: Lexemes, range: TokenRange, drugs: TargetList, phrases: DosagePhrase[]): void {
    const parts = this.findParts(lexemes, range, drugs);
    let run: LocatedPart[] = [];
    for (const [index, next] of parts.entries()) {
      const isJoined = run.length > 0 && run.length < maxPartCount && this.isJoined(lexemes, parts, index, drugs);
      if (!isJoined) {
        appendPhrase(lexemes, run, phrases);
        run = [];
      }
      if (isInContext(lexemes, next, run)) run.push(next);
    }
    appendPhrase(lexemes, run, phrases);
  }

  private findParts(lexemes: Lexemes, { from, to }: TokenRange, drugs: TargetList): LocatedPart[] {
    const parts: LocatedPart[] = [];
    const end = lexemes.getIndex(to);
    const { partStarts } = this;
    for (
      let start = partStarts.findNext(lexemes, lexemes.getIndex(from), end);
      start < end;
      start = partStarts.findNext(lexemes, start + 1, end)
    ) {
      if (this.respectively.match(lexemes, start)) dropListedDoses(lexemes, parts, drugs);
      if (parts.at(-1)?.end !== start && !canStartPart(lexemes, start)) continue;
      const match = this.parser.parse(lexemes, start);
      // The "IV" of "stage IV" is no route.
      if (
        match === undefined ||
        (match.value.type === "field" && lexemes.getText(start) === "iv" && this.grades.match(lexemes, start - 1))
      )
        continue;
      // An entity's name may contain a number, as "omega 3" does, or may wrongly include the start of the dose.
      if (match.value.type === "number" && drugs.overlaps(lexemes.getTokenRange(start, match.end))) continue;
      if (match.value !== noPart) parts.push({ part: match.value, start, end: match.end });
      start = match.end - 1;
    }
    return parts;
  }

  /** Whether `parts[index]` continues the phrase of the part before it. */
  private isJoined(lexemes: Lexemes, parts: readonly LocatedPart[], index: number, drugs: TargetList): boolean {
    const [{ end }, { start }] = [parts[index - 1], parts[index]];
    if (start - end > maxFillerLength) return false;
    let hasSeparator = false;
    let hasLineBreak = false;
    for (let position = end; ;) {
      const gap = lexemes.getGap(position);
      if (gap === gapKind.blankLine) return false;
      hasLineBreak ||= gap === gapKind.lineBreak;
      if (position >= start) break;
      const isBar = lexemes.getText(position) === "|";
      const separatorEnd = isBar ? position + 1 : this.separators.skip(lexemes, position);
      hasSeparator ||= separatorEnd > position;
      const fillerEnd = Math.max(separatorEnd, this.fillers.skip(lexemes, position));
      if (fillerEnd === position || endsSentence(lexemes, position)) return false;
      position = fillerEnd;
    }
    if (hasLineBreak) return !hasDrugInLine(lexemes, start, drugs);
    return !(hasSeparator && this.leadsToDrug(lexemes, parts, index, drugs));
  }

  /** Whether the parts from `index` on directly precede a drug, as in ", 2 g IV ceftriaxone" or "and 20 mg of X". */
  private leadsToDrug(lexemes: Lexemes, parts: readonly LocatedPart[], index: number, drugs: TargetList): boolean {
    let last = index;
    while (last < index + maxPartCount && parts[last + 1]?.start === parts[last].end) last++;
    let next = this.of.skip(lexemes, parts[last].end);
    if (lexemes.getText(next) === "'") next++;
    return !lexemes.startsCell(next) && drugs.contains(lexemes.getToken(next));
  }
}

/** No part starts inside a word, a number or a code: "B12", "D-3", "12/03". */
function canStartPart(lexemes: Lexemes, start: number): boolean {
  if (!lexemes.startsToken(start)) return false;
  if (!lexemes.isDigits(start) || !lexemes.isAttached(start)) return true;
  return !(lexemes.isMark(start - 1, ".,/:") && lexemes.isDigits(start - 2));
}

/** A full stop after an abbreviation, as in "p.o. daily", does not end the phrase. */
function endsSentence(lexemes: Lexemes, index: number): boolean {
  if (lexemes.getText(index) !== ".") return false;
  const { surface, text } = lexemes.get(index + 1);
  return lexemes.getText(index - 1).length > 3 || (lexemes.getText(index - 2) !== "." && surface[0] !== text[0]);
}

function hasDrugInLine(lexemes: Lexemes, start: number, drugs: TargetList): boolean {
  const { gaps, count } = lexemes.tokens;
  const from = lexemes.getToken(start);
  let to = from + 1;
  while (to < count && to < from + 40 && gaps[to] < gapKind.wrap) to++;
  return drugs.overlaps({ from, to });
}

/** In "A and B, 10 mg and 20 mg respectively", the nearest drug is not the right one. */
function dropListedDoses(lexemes: Lexemes, parts: LocatedPart[], drugs: TargetList): void {
  const last = parts.at(-1);
  const lastDrug = last && drugs.entities[drugs.findNext(lexemes.getToken(last.start)) - 1];
  while (lastDrug && parts.length > 0 && lexemes.getToken(parts[parts.length - 1].start) >= lastDrug.to) parts.pop();
}

/** Whether a part that needs a context has it. `run` holds the parts before it in its phrase. */
function isInContext(lexemes: Lexemes, { part, start, end }: LocatedPart, run: readonly LocatedPart[]): boolean {
  const previous = run.at(-1);
  if (part.type === "field") return !part.isWeak || (previous !== undefined && previous.part.type !== "number");
  // "Per day" with no quantity before it follows an unknown one: "3 cartons per day".
  if (part.type === "daily") return previous !== undefined || end === start + 1;
  if (part.type !== "timeOfDay" || part.condition === undefined) return true;
  if (part.condition === "listed") return previous !== undefined;
  return previous !== undefined && (lexemes.startsCell(end) || !(lexemes.isWord(end) || lexemes.isDigits(end)));
}

function appendPhrase(lexemes: Lexemes, run: readonly LocatedPart[], phrases: DosagePhrase[]): void {
  const last = run.findLast(({ part }) => isContent(part));
  if (last === undefined) return;
  const first = run.find(({ part }) => isContent(part) || part.type === "number") as LocatedPart;
  const parts = run.map(({ part }) => part);
  let kind: number = phraseKind.other;
  if (parts.some((part) => "isAside" in part && part.type !== "number")) kind = phraseKind.dose;
  else if (parts.some((part) => isContent(part) && part.type !== "field")) kind = phraseKind.frequency;
  else if (parts.every((part) => part.type !== "field" || (part.fields.doseLevel ?? part.fields.cycleCount)))
    kind = phraseKind.qualifier;
  const { from, to } = lexemes.getTokenRange(first.start, last.end);
  phrases.push({ from, to, kind, parts });
}

function isContent({ type }: Part): boolean {
  return !cueTypes.has(type);
}
