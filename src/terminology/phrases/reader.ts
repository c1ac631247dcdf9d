import { ensureCapacity } from "../../core/collections.ts";
import { hashText } from "../../core/hash.ts";
import { getFoldedWord, startsInlineItem, type TokenRange, type Tokens } from "../../text/tokens.ts";
import { tokenFlag, type WordTable } from "../../text/words.ts";
import { TermNormalizer, type TermOccurrence } from "../terms/normalizer.ts";
import { termFlag } from "../terms/rules.ts";
import type { SenseAnalyser, Separator, WordSense } from "./senses.ts";

/** A content term of a sentence or a name. */
export interface PhraseTerm extends TokenRange {
  readonly sense: WordSense;
  /** The index of `sense` in `PhraseReader.senses`. */
  readonly senseId: number;
  /** Counts the separators before the term. */
  readonly segment: number;
  /** The separator that starts the term's segment. */
  readonly separator: Separator | undefined;
  /** Whether a stop word, such as "of", precedes it. */
  readonly followsStopWord: boolean;
}

const semicolon: WordSense = {
  term: hashText(";"),
  role: "blocker",
  word: "",
  form: 0,
  isAdjective: false,
  isNoun: false,
};

/*
 * A word's analysis is cached as one nonzero integer, its entry. A separator's is negative. Any other has the id of the
 * word's first sense, plus 1, above the number of its senses, whose ids are consecutive.
 */
const separators: readonly Separator[] = ["conjunction", "comma", "attacher"];
const senseCountBits = 2;
const senseCountMask = (1 << senseCountBits) - 1;

/** Reads sentences and names as sequences of terms. Unlike `TermNormalizer.normalize`, it leaves a negated term unchanged. */
export class PhraseReader {
  /** The senses of the words that have been read. */
  readonly senses: WordSense[] = [];
  private readonly analyser: SenseAnalyser;
  private readonly normalizer: TermNormalizer;
  private readonly semicolonEntry: number;
  private entryByWordId: Int32Array = new Int32Array(0);
  /** By the term of a phrase, or by a rewritten word. */
  private readonly rewrittenEntries = new Map<number | string, number>();

  constructor(analyser: SenseAnalyser, table: WordTable) {
    this.analyser = analyser;
    this.normalizer = new TermNormalizer(analyser.rules, table);
    this.semicolonEntry = this.createEntry([semicolon]);
  }

  /** Returns the content terms of the tokens `[from, to)`, in order. */
  readTerms(tokens: Tokens, from: number, to: number): PhraseTerm[] {
    const terms: PhraseTerm[] = [];
    let segment = 0;
    let segmentStart = 0;
    let separator: Separator | undefined;
    let followsStopWord = false;
    for (const occurrence of this.normalizer.replacePhrases(this.normalizer.splitWords(tokens, from, to))) {
      if (occurrence.flags & termFlag.stopWord) {
        followsStopWord = true;
        continue;
      }
      const entry = this.getEntry(tokens, occurrence);
      if (entry < 0 || entry === this.semicolonEntry || startsItem(tokens, occurrence.from, from)) {
        if (terms.length > segmentStart) segment++;
        segmentStart = terms.length;
        separator = entry < 0 ? separators[~entry] : "comma";
        followsStopWord = false;
      }
      if (entry < 0) continue;
      const firstSenseId = (entry >> senseCountBits) - 1;
      for (let senseId = firstSenseId; senseId < firstSenseId + (entry & senseCountMask); senseId++) {
        const sense = this.senses[senseId];
        terms.push({ sense, senseId, from: occurrence.from, to: occurrence.to, segment, separator, followsStopWord });
        followsStopWord = false;
      }
    }
    return terms;
  }

  private getEntry(tokens: Tokens, occurrence: TermOccurrence): number {
    const { wordId } = occurrence;
    if (wordId < 0) return this.getRewrittenEntry(occurrence);
    if (wordId >= this.entryByWordId.length) this.entryByWordId = ensureCapacity(this.entryByWordId, wordId + 1);
    this.entryByWordId[wordId] ||= this.createTokenEntry(tokens, occurrence);
    return this.entryByWordId[wordId];
  }

  private createTokenEntry(tokens: Tokens, occurrence: TermOccurrence): number {
    const { word, from } = occurrence;
    if (word !== "")
      return this.createEntry(this.analyser.analyseWord(occurrence, this.normalizer.getTokenTerm(tokens, from)));
    const punctuation = getFoldedWord(tokens, from);
    return punctuation === ";" ? this.semicolonEntry : this.createEntry(punctuation === ":" ? "attacher" : "comma");
  }

  /** Returns the entry of a phrase's term, or of a word that the normalizer has joined, split or respelled. */
  private getRewrittenEntry(occurrence: TermOccurrence): number {
    const { analyser } = this;
    const { term, word } = occurrence;
    const key = word === "" ? term : word;
    const cached = this.rewrittenEntries.get(key);
    if (cached !== undefined) return cached;
    const analysis = word === "" ? [analyser.analysePhrase(occurrence)] : analyser.analyseWord(occurrence, term);
    return this.rewrittenEntries.getOrInsert(key, this.createEntry(analysis));
  }

  private createEntry(analysis: readonly WordSense[] | Separator): number {
    if (typeof analysis === "string") return ~separators.indexOf(analysis);
    const firstSenseId = this.senses.length;
    this.senses.push(...analysis);
    return ((firstSenseId + 1) << senseCountBits) | analysis.length;
  }
}

/** Whether a column gap or a spaced dash precedes `token`, after `start`. */
function startsItem(tokens: Tokens, token: number, start: number): boolean {
  if (token === start) return false;
  const followsMark = (tokens.flags[token - 1] & tokenFlag.punctuation) !== 0;
  return startsInlineItem(tokens, followsMark ? token - 1 : token);
}
