import { ensureCapacity, sortShortList } from "../core/collections.ts";
import { hashText } from "../core/hash.ts";
import { createPostingsFromLists, invertPostings, type Postings } from "../ml/postings.ts";
import { getAntonymId } from "../text/languages/antonyms.ts";
import type { TextList } from "../text/text-list.ts";

/** A stem index, and the stem's similarity to the query word, from 0 to 1. */
export interface SimilarStem {
  readonly stem: number;
  readonly similarity: number;
}

const trigramBucketCount = 1 << 16;
/** The minimum fraction of trigrams that two stems must share to be compared. */
const minTrigramOverlap = 0.45;
const minSimilarity = 0.5;
const maxNeighbourCount = 8;

export interface SpellingIndex {
  readonly byTrigram: Postings;
  /** By stem. */
  readonly lengths: Uint8Array;
}

export function buildSpellingIndex(stems: readonly string[]): SpellingIndex {
  const byTrigram = invertPostings(createPostingsFromLists(stems.map(hashTrigrams)), trigramBucketCount);
  return { byTrigram, lengths: new Uint8Array(stems.map((text) => Math.min(255, text.length))) };
}

/** Finds the stems whose spelling is similar to a query's. */
export class SpellingSearch {
  private readonly texts: TextList;
  private readonly index: SpellingIndex;
  /** Scratch buffer, by stem: the number of trigrams shared with the query. */
  private readonly sharedTrigramCounts: Uint8Array;
  /** Scratch buffer: the stems that share enough trigrams. */
  private readonly candidates: Int32Array;

  constructor(texts: TextList, index: SpellingIndex) {
    this.texts = texts;
    this.index = index;
    this.sharedTrigramCounts = new Uint8Array(texts.size);
    this.candidates = new Int32Array(texts.size);
  }

  findSimilar(text: string): SimilarStem[] {
    const { sharedTrigramCounts, candidates } = this;
    const trigrams = hashTrigrams(text);
    if (trigrams.length === 0) return [];
    const minSharedCount = Math.max(2, Math.ceil(minTrigramOverlap * trigrams.length)) | 0;
    let candidateCount = 0;
    for (const key of trigrams) candidateCount = this.countTrigram(key, minSharedCount, candidateCount);
    const results: SimilarStem[] = [];
    for (let index = 0; index < candidateCount; index++) {
      const stem = candidates[index];
      if (2 * sharedTrigramCounts[stem] < minTrigramOverlap * (trigrams.length + this.index.lengths[stem])) continue;
      const candidateText = this.texts.get(stem);
      const similarity = computeSpellingSimilarity(text, candidateText);
      // "Hypotension" is not a typo for "hypertension", however well the rest of a name matches.
      if (similarity >= minSimilarity && !areAntonyms(text, candidateText)) results.push({ stem, similarity });
    }
    sharedTrigramCounts.fill(0);
    return sortShortList(results, (a, b) => b.similarity - a.similarity || a.stem - b.stem).slice(0, maxNeighbourCount);
  }

  /**
   * Counts the trigram `key`, and appends each stem whose count reaches `minSharedCount` to `candidates`, which has
   * `initialCount` stems. Returns the new number of candidates.
   */
  private countTrigram(key: number, minSharedCount: number, initialCount: number): number {
    const { sharedTrigramCounts, candidates } = this;
    const { starts, items } = this.index.byTrigram;
    const end = starts[key + 1];
    let candidateCount = initialCount;
    let index = starts[key];
    // V8 does not unroll loops, and unrolling by four halves the time.
    for (; index + 3 < end; index += 4) {
      if (++sharedTrigramCounts[items[index]] === minSharedCount) candidates[candidateCount++] = items[index];
      if (++sharedTrigramCounts[items[index + 1]] === minSharedCount) candidates[candidateCount++] = items[index + 1];
      if (++sharedTrigramCounts[items[index + 2]] === minSharedCount) candidates[candidateCount++] = items[index + 2];
      if (++sharedTrigramCounts[items[index + 3]] === minSharedCount) candidates[candidateCount++] = items[index + 3];
    }
    for (; index < end; index++)
      if (++sharedTrigramCounts[items[index]] === minSharedCount) candidates[candidateCount++] = items[index];
    return candidateCount;
  }
}

function areAntonyms(a: string, b: string): boolean {
  const antonymId = getAntonymId(a);
  return antonymId !== 0 && antonymId === -getAntonymId(b);
}

/** Returns no trigrams for a short word or a code, where one edit gives a different word. */
function hashTrigrams(text: string): number[] {
  const trigrams: number[] = [];
  if (text.length < 4 || /\d/.test(text)) return trigrams;
  const padded = `^${text}$`;
  for (let start = 0; start < text.length; start++)
    trigrams.push(hashText(padded, start, start + 3) & (trigramBucketCount - 1));
  return trigrams;
}

/**
 * A difference in the first four characters costs one more edit, since "hyper" and "hypo", or "dys" and "a", differ
 * there.
 */
function computeSpellingSimilarity(a: string, b: string): number {
  let prefixLength = 0;
  while (prefixLength < a.length && a[prefixLength] === b[prefixLength]) prefixLength++;
  const cost = computeEditDistance(a, b, prefixLength) + (prefixLength < 4 ? 1 : 0);
  return 1 - (cost + 0.5) / Math.max(a.length, b.length);
}

/** One row of the matrix of `computeEditDistance`, reused between calls. */
let rowBuffer: Int32Array = new Int32Array(0);

/** Returns the Levenshtein distance between `a` and `b`, from offset `start`. */
export function computeEditDistance(a: string, b: string, start = 0): number {
  let aEnd = a.length;
  let bEnd = b.length;
  // Skip the common suffix, which costs nothing. Most words that share trigrams have one.
  for (; aEnd > start && bEnd > start && a[aEnd - 1] === b[bEnd - 1]; aEnd--) bEnd--;
  rowBuffer = ensureCapacity(rowBuffer, bEnd + 1);
  const cells = rowBuffer;
  for (let j = start; j <= bEnd; j++) cells[j] = j - start;
  for (let i = start; i < aEnd; i++) {
    const codeUnit = a.charCodeAt(i);
    let diagonal = cells[start]++;
    let left = diagonal + 1;
    for (let j = start; j < bEnd; j++) {
      const above = cells[j + 1];
      left = Math.min(diagonal + Number(codeUnit !== b.charCodeAt(j)), above + 1, left + 1);
      cells[j + 1] = left;
      diagonal = above;
    }
  }
  return cells[bEnd];
}
