import { type CueMatch, CueMatcher } from "./cue-matcher.ts";
import { languageByCode } from "./languages/all.ts";
import type { Cue, CueEffect } from "./languages/cues.ts";
import type { LanguageCode } from "./languages/language.ts";
import { gapKind, getFlags, getFoldedWord, isColumnGap, type Tokens } from "./tokens.ts";
import { tokenFlag, type WordTable } from "./words.ts";

/** `[from, to)` are the words of its name. */
export interface Heading extends CueMatch {
  /** The section type of headings.json. It is undefined for a user's cue. */
  readonly type: string | undefined;
  /** The first token, which may be a bullet or a number. */
  readonly start: number;
  /** The first token after the heading and its separator. */
  readonly bodyStart: number;
}

/** The maximum number of punctuation and number tokens on each side of a heading, as in "## 2.1". */
const maxBulletLength = 5;
/** In tokens: a date or a remark in brackets, between a heading and its colon. */
const maxQualifierLength = 10;
const noCues: readonly Cue[] = [];

/** Finds the section headings of a note in one language. An instance serves one word table. */
export class HeadingFinder {
  readonly userCues: readonly Cue[];
  private readonly matcher: CueMatcher;
  private readonly typeByCue = new Map<Cue, string>();
  private readonly abbreviationCues = new Set<Cue>();
  private readonly headingsByTokens = new WeakMap<Tokens, readonly Heading[]>();

  /** Those of `userCues` whose scope is `heading` are added, and override a built-in heading with the same phrase. */
  constructor(lang: LanguageCode, table: WordTable, userCues: readonly Cue[]) {
    for (const { type, effect = "none", phrases, abbreviations = [] } of languageByCode[lang].headings) {
      for (const phrase of [...phrases, ...abbreviations]) {
        const cue: Cue = { phrase, effect: effect as CueEffect, scope: "heading" };
        this.typeByCue.set(cue, type);
        if (abbreviations.includes(phrase)) this.abbreviationCues.add(cue);
      }
    }
    const userHeadings = userCues.filter((cue) => cue.scope === "heading" && (cue.lang ?? lang) === lang);
    this.matcher = new CueMatcher([...this.typeByCue.keys(), ...userHeadings], table);
    this.userCues = userCues;
  }

  /** Returns the headings in text order. `bounds` come from `findSentenceBounds`. The result is cached. */
  findHeadings(tokens: Tokens, bounds: readonly number[]): readonly Heading[] {
    return this.headingsByTokens.getOrInsertComputed(tokens, () => this.scanSentences(tokens, bounds));
  }

  private scanSentences(tokens: Tokens, bounds: readonly number[]): readonly Heading[] {
    const headings: Heading[] = [];
    const { gaps, count } = tokens;
    for (let sentence = 1, token = 0; sentence < bounds.length; sentence++) {
      const start = bounds[sentence - 1];
      const end = bounds[sentence];
      // A lower-case heading starts a line, but not a sentence.
      for (token = Math.max(start, token); token < end; token++) {
        if (token > start && gaps[token] < gapKind.wrap) continue;
        // The number of "2. Plan" is a sentence of its own.
        const isNumbering =
          token === start && end < count && gaps[end] < gapKind.wrap && skipBullet(tokens, start, end) === end;
        const heading = this.matchHeading(tokens, token, isNumbering ? bounds[sentence + 1] : end, token === start);
        if (heading === undefined) continue;
        headings.push(heading);
        token = heading.bodyStart - 1;
      }
    }
    return omitLetterHeadings(tokens, headings);
  }

  private matchHeading(tokens: Tokens, start: number, end: number, startsSentence: boolean): Heading | undefined {
    const first = startsSentence ? skipBullet(tokens, start, end) : start;
    const match = first < end ? this.matcher.match(tokens, first, end) : undefined;
    if (match === undefined) return undefined;
    const { cue, from, to } = match;
    const startsLine = start === 0 || tokens.gaps[start] >= gapKind.wrap;
    const isWrapped = !startsSentence && tokens.gaps[start] === gapKind.wrap;
    // A wrapped sentence may end with a heading's words, alone on their line.
    if (isWrapped && to < tokens.count && getFlags(tokens, to) & tokenFlag.terminal) return undefined;
    let bodyStart = findSeparatorEnd(tokens, to, startsLine);
    if (bodyStart < 0 && startsLine && !isWrapped) bodyStart = findQualifierEnd(tokens, to);
    if (bodyStart < 0 && startsLine && !isWrapped && this.abbreviationCues.has(cue) && !isBeforeConnector(tokens, to))
      bodyStart = to;
    return bodyStart < 0 ? undefined : { cue, from, to, type: this.typeByCue.get(cue), start, bodyStart };
  }
}

/** One letter is a heading in a SOAP note, but not in "P: 80" or in the "A: patent" of a primary survey. */
function omitLetterHeadings({ starts, ends }: Tokens, headings: readonly Heading[]): readonly Heading[] {
  const isLetter = ({ from, to }: Heading): boolean => ends[to - 1] - starts[from] === 1;
  if (!headings.some(isLetter)) return headings;
  const isSoapNote = new Set(headings.filter(isLetter).map(({ type }) => type)).size > 1;
  return headings.filter((heading) => isSoapNote || heading.type === undefined || !isLetter(heading));
}

function skipBullet(tokens: Tokens, start: number, end: number): number {
  const limit = Math.min(end, start + maxBulletLength);
  let token = start;
  while (token < limit && getFlags(tokens, token) & (tokenFlag.punctuation | tokenFlag.number)) token++;
  return token;
}

/** Returns the end of the colon after a name that ends at `to`. With `startsLine`, a dash, a column or a line end counts too. Else -1. */
function findSeparatorEnd(tokens: Tokens, to: number, startsLine: boolean): number {
  let dashEnd = startsLine && to < tokens.count && isColumnGap(tokens, to) ? to : -1;
  for (let token = to; token <= to + maxBulletLength; token++) {
    if (token === tokens.count || tokens.gaps[token] >= gapKind.lineBreak) return startsLine ? token : -1;
    const word = getFoldedWord(tokens, token);
    if (word === ":") return token + 1;
    if (!(getFlags(tokens, token) & tokenFlag.punctuation)) break;
    if (startsLine && token === to && "-|".includes(word) && tokens.gaps[token + 1] === gapKind.space)
      dashEnd = token + 1;
  }
  return dashEnd;
}

/** Returns the end of " du 12/03 :" or " (per wife):" at `to`, or -1. */
function findQualifierEnd(tokens: Tokens, to: number): number {
  const isNumber = (token: number): boolean => token < tokens.count && (getFlags(tokens, token) & tokenFlag.number) > 0;
  const isRemark = getFoldedWord(tokens, to) === "(";
  if (!isRemark && !isNumber(to) && !(isBeforeConnector(tokens, to) && isNumber(to + 1))) return -1;
  let hasWord = false;
  for (let token = to + 1; token <= to + maxQualifierLength; token++) {
    if (token === tokens.count || tokens.gaps[token] >= gapKind.lineBreak)
      return (isRemark ? getFoldedWord(tokens, token - 1) === ")" : !hasWord && token > to + 2) ? token : -1;
    if (getFoldedWord(tokens, token) === ":") return token + 1;
    hasWord ||= (getFlags(tokens, token) & (tokenFlag.punctuation | tokenFlag.number)) === 0;
  }
  return -1;
}

function isBeforeConnector(tokens: Tokens, to: number): boolean {
  return (getFlags(tokens, to) & tokenFlag.connector) !== 0;
}

const findersByTable = new WeakMap<WordTable, Map<LanguageCode, HeadingFinder>>();

/** Components share the result, and so the headings of each text. */
export function getHeadingFinder(lang: LanguageCode, table: WordTable, userCues = noCues): HeadingFinder {
  const finderByLanguage = findersByTable.getOrInsertComputed(table, () => new Map());
  const cues = userCues.length === 0 ? noCues : userCues;
  if (finderByLanguage.get(lang)?.userCues !== cues) finderByLanguage.set(lang, new HeadingFinder(lang, table, cues));
  return finderByLanguage.get(lang) as HeadingFinder;
}
