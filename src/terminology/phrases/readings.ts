import { ensureCapacity } from "../../core/collections.ts";
import { stemWord } from "../../text/normal-form.ts";
import { hashTypoCorrections } from "../typos.ts";
import type { NameIndex, TermSet } from "./name-index.ts";
import type { PhraseTerm } from "./reader.ts";
import type { RelatedTerm, SenseAnalyser, WordSense } from "./senses.ts";

export const typoFactor = 0.85;
const minTypoLength = 7;

/**
 * The readings of one sentence's words, listed by term. A reading is an indexed term that a word may stand for, with the
 * factor by which that reduces a match's score. The factor is 0 for a term that the word only implies.
 */
export class SentenceReadings implements TermSet {
  termIds: number[] = [];
  /** By reading, which is numbered from 1: the word's position in the sentence. */
  positions: Int32Array = new Int32Array(0);
  /** By reading: the next reading of the same term, or 0. Their positions ascend. */
  nextReadings: Int32Array = new Int32Array(0);
  /** By term id: its first reading, or 0. */
  readonly firstReadings: Int32Array;
  /** By reading: its index in `cachedTermIds` and `cachedFactors`. */
  private cacheOffsets: Int32Array = new Int32Array(0);
  private readonly index: NameIndex;
  private readonly analyser: SenseAnalyser;
  /** The readings of every sense so far, each list followed by -1. The first list is empty, and is shared. */
  private readonly cachedTermIds: number[] = [-1];
  private readonly cachedFactors: number[] = [0];
  /** By sense id: the start of its list in `cachedTermIds`, plus 1. */
  private cacheStarts: Int32Array = new Int32Array(0);

  constructor(index: NameIndex, analyser: SenseAnalyser) {
    this.index = index;
    this.analyser = analyser;
    this.firstReadings = new Int32Array(index.termCount);
  }

  /** Replaces the readings with those of `terms`. */
  load(terms: readonly PhraseTerm[]): void {
    const { firstReadings, cachedTermIds } = this;
    for (const termId of this.termIds) firstReadings[termId] = 0;
    this.termIds = [];
    let reading = 0;
    for (let position = terms.length - 1; position >= 0; position--) {
      for (let offset = this.getCacheStart(terms[position]); cachedTermIds[offset] >= 0; offset++) {
        const termId = cachedTermIds[offset];
        if (++reading >= this.positions.length) this.growBuffers(reading + 1);
        if (firstReadings[termId] === 0) this.termIds.push(termId);
        this.positions[reading] = position;
        this.cacheOffsets[reading] = offset;
        this.nextReadings[reading] = firstReadings[termId];
        firstReadings[termId] = reading;
      }
    }
  }

  hasTerm(termId: number): boolean {
    return this.firstReadings[termId] !== 0;
  }

  getFactor(reading: number): number {
    return this.cachedFactors[this.cacheOffsets[reading]];
  }

  /** Whether a word at one of `positions` implies the term. */
  isImplied(termId: number, positions: readonly number[]): boolean {
    for (let reading = this.firstReadings[termId]; reading !== 0; reading = this.nextReadings[reading])
      if (this.getFactor(reading) === 0 && positions.includes(this.positions[reading])) return true;
    return false;
  }

  private growBuffers(length: number): void {
    this.positions = ensureCapacity(this.positions, length);
    this.nextReadings = ensureCapacity(this.nextReadings, length);
    this.cacheOffsets = ensureCapacity(this.cacheOffsets, length);
  }

  private getCacheStart({ sense, senseId }: PhraseTerm): number {
    if (senseId >= this.cacheStarts.length) this.cacheStarts = ensureCapacity(this.cacheStarts, senseId + 1);
    this.cacheStarts[senseId] ||= this.cacheReadings(sense) + 1;
    return this.cacheStarts[senseId] - 1;
  }

  /** Returns the start of the sense's list. */
  private cacheReadings({ term, word }: WordSense): number {
    const { analyser, cachedTermIds, cachedFactors } = this;
    const start = cachedTermIds.length;
    const addReading = ({ term, factor }: RelatedTerm): void => {
      const termId = this.index.getTermId(term);
      if (termId < 0 || (factor > 0 && cachedTermIds.includes(termId, start))) return;
      cachedTermIds.push(termId);
      cachedFactors.push(factor);
    };
    addReading({ term, factor: 1 });
    for (const related of analyser.listRelatedTerms(term)) addReading(related);
    const correction = cachedTermIds.length === start ? this.correctTypo(word) : undefined;
    if (correction !== undefined) addReading({ term: correction, factor: typoFactor });
    for (const implied of analyser.listImpliedTerms(term)) addReading({ term: implied, factor: 0 });
    if (cachedTermIds.length === start) return 0;
    cachedTermIds.push(-1);
    cachedFactors.push(0);
    return start;
  }

  /** Returns the only indexed term of which `word` is a likely misspelling. */
  private correctTypo(word: string): number | undefined {
    if (word.length < minTypoLength) return undefined;
    let correction: number | undefined;
    for (const hash of hashTypoCorrections(stemWord(word))) {
      const term = this.analyser.rules.getStemTerm(hash);
      if (this.index.getTermId(term) < 0) continue;
      if (correction !== undefined && correction !== term) return undefined;
      correction = term;
    }
    return correction;
  }
}
