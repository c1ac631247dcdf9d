import { sortShortList } from "../core/collections.ts";
import { hashText } from "../core/hash.ts";
import {
  computeIdfWeight,
  essentialWeightFraction,
  type FuzzyIndex,
  getDiscriminatorKey,
  getStemBit,
  maxSortedNameLength,
} from "./fuzzy-index.ts";
import type { NameStems } from "./name-stems.ts";
import { type SimilarStem, SpellingSearch } from "./spellings.ts";
import { addSubstitutes } from "./substitutes.ts";
import { hashTranspositions } from "./typos.ts";

/** One word of a query, resolved against the vocabulary. It can be cached for later queries. */
export interface QueryWord {
  readonly similarStems: readonly SimilarStem[];
  readonly weight: number;
  /** The total number of postings of `similarStems`. */
  readonly postingCount: number;
  readonly discriminatorKey: number;
}

export interface SimilarName {
  readonly name: number;
  /** The matched fraction of the query's weight and of the name's weight, from 0 to 1. */
  readonly queryCoverage: number;
  readonly nameCoverage: number;
  /** Whether the query and the name have the same numbers, letters and negations. */
  readonly hasSameDiscriminators: boolean;
}

interface FuzzySearchState {
  readonly words: readonly QueryWord[];
  readonly totalWeight: number;
  readonly minCoverage: number;
  /** The mask (see `getStemBit`) of every stem that is similar to a query word. */
  readonly stemMask: number;
  readonly results: SimilarName[];
}

const transpositionSimilarity = 0.9;
const translationSimilarity = 0.98;
/**
 * Spelling variants of a known word almost never raise a name's coverage above this, so a search with a higher
 * `minCoverage` skips them.
 */
const maxCoverageForRespelling = 0.75;

/**
 * Finds names whose words are spelling variants or substitutes of a query's words, weighted by inverse document
 * frequency.
 */
export class FuzzySearch {
  readonly index: FuzzyIndex;
  private readonly names: NameStems;
  private readonly spellings: SpellingSearch;
  /** Scratch buffers, by stem: the most similar query word, and that similarity. */
  private readonly queryWordByStem: Uint8Array;
  private readonly similarityByStem: Float32Array;
  /** Scratch buffer, by query word: its best similarity to a stem of the current name. */
  private readonly similarityByQueryWord = new Float32Array(maxSortedNameLength >> 1);

  constructor(names: NameStems, index: FuzzyIndex) {
    this.names = names;
    this.index = index;
    this.spellings = new SpellingSearch(names.texts, index.spellings);
    this.queryWordByStem = new Uint8Array(names.texts.size);
    this.similarityByStem = new Float32Array(names.texts.size);
  }

  /**
   * @param forms - A word's stem, then the stems of its translations.
   * @param minCoverage - The value that later `search` calls will use.
   */
  createQueryWord(forms: readonly string[], minCoverage: number): QueryWord {
    const knownStems: SimilarStem[] = [];
    for (let index = 0; index < forms.length; index++) {
      const stem = this.names.getStemIndex(hashText(forms[index]));
      if (stem >= 0) knownStems.push({ stem, similarity: index === 0 ? 1 : translationSimilarity });
    }
    // A spelling variant is probably a typo correction if the vocabulary lacks the word, and a different word
    // otherwise.
    const isKnown = knownStems.length > 0;
    const spellingVariants =
      isKnown && minCoverage > maxCoverageForRespelling ? [] : this.findSpellingVariants(forms[0]);
    const baseStems = isKnown ? knownStems : spellingVariants.slice(0, 1);
    const similarStems = knownStems.slice();
    for (const baseStem of baseStems) addSubstitutes(this.index.substitutes, baseStem, similarStems);
    for (const { stem, similarity } of spellingVariants)
      similarStems.push({ stem, similarity: isKnown ? 0.85 * similarity : Math.sqrt(similarity) });
    return {
      // Copy to drop the array's spare capacity, since the result is cached.
      similarStems: similarStems.slice(),
      weight: computeIdfWeight(this.countPostings(baseStems), this.names.nameCount),
      postingCount: this.countPostings(similarStems),
      discriminatorKey: getDiscriminatorKey(forms[0]),
    };
  }

  /**
   * Returns the names whose query coverage and name coverage are both at least `minCoverage`. The result may have
   * duplicates.
   */
  search(query: readonly QueryWord[], minCoverage: number): SimilarName[] {
    if (query.length > this.similarityByQueryWord.length) return [];
    const words = sortShortList(query.slice(), (a, b) => a.postingCount - b.postingCount);
    const totalWeight = words.reduce((sum, { weight }) => sum + weight, 0);
    let stemMask = minCoverage < 1 - essentialWeightFraction ? -1 : 0;
    for (let index = 0; index < words.length; index++) {
      for (const { stem, similarity } of words[index].similarStems) {
        stemMask |= getStemBit(stem);
        if (similarity <= this.similarityByStem[stem]) continue;
        this.similarityByStem[stem] = similarity;
        this.queryWordByStem[stem] = index;
      }
    }
    const search: FuzzySearchState = { words, totalWeight, minCoverage, stemMask, results: [] };
    // Once `remainingWeight` is too low, a name that has none of the earlier words cannot reach `minCoverage`.
    let remainingWeight = totalWeight;
    for (const { similarStems, weight } of words) {
      for (const { stem, similarity } of similarStems) {
        if (remainingWeight - (1 - similarity) * weight >= minCoverage * totalWeight)
          this.scoreNamesWithStem(stem, search);
      }
      remainingWeight -= weight;
    }
    for (const { similarStems } of words) for (const { stem } of similarStems) this.similarityByStem[stem] = 0;
    return search.results;
  }

  /** Two swapped letters change most trigrams of a word, so those variants are looked up directly. */
  private findSpellingVariants(form: string): SimilarStem[] {
    const variants: SimilarStem[] = [];
    for (const hash of hashTranspositions(form)) {
      const stem = this.names.getStemIndex(hash);
      if (stem >= 0) variants.push({ stem, similarity: transpositionSimilarity });
    }
    for (const variant of this.spellings.findSimilar(form)) variants.push(variant);
    return variants;
  }

  private countPostings(stems: readonly SimilarStem[]): number {
    const { starts } = this.index.byStem;
    return stems.reduce((sum, { stem }) => sum + starts[stem + 1] - starts[stem], 0);
  }

  private scoreNamesWithStem(
    stem: number,
    { words, totalWeight, minCoverage, stemMask, results }: FuzzySearchState,
  ): void {
    const { starts, stems } = this.names;
    const { weights, byStem, essentialMasks } = this.index;
    const { similarityByQueryWord, similarityByStem, queryWordByStem } = this;
    for (let posting = byStem.starts[stem], end = byStem.starts[stem + 1]; posting < end; posting++) {
      posting = findNextCandidate(essentialMasks, posting, end, ~stemMask);
      if (posting === end) return;
      const name = byStem.items[posting];
      if (minCoverage * (starts[name + 1] - starts[name] - 1) > words.length) return;
      for (let index = 0; index < words.length; index++) similarityByQueryWord[index] = 0;
      let nameWeight = 0;
      let matchedNameWeight = 0;
      let matchedQueryWeight = 0;
      for (let offset = starts[name]; offset < starts[name + 1]; offset++) {
        const nameStem = stems[offset];
        nameWeight += weights[nameStem];
        if (similarityByStem[nameStem] === 0) continue;
        const gain = Math.max(0, similarityByStem[nameStem] - similarityByQueryWord[queryWordByStem[nameStem]]);
        similarityByQueryWord[queryWordByStem[nameStem]] += gain;
        matchedNameWeight += gain * weights[nameStem];
        matchedQueryWeight += gain * words[queryWordByStem[nameStem]].weight;
      }
      if (matchedQueryWeight >= minCoverage * totalWeight && matchedNameWeight >= minCoverage * nameWeight) {
        results.push({
          name,
          queryCoverage: matchedQueryWeight / totalWeight,
          nameCoverage: matchedNameWeight / nameWeight,
          hasSameDiscriminators: this.hasSameDiscriminators(name, words),
        });
      }
    }
  }

  private hasSameDiscriminators(name: number, words: readonly QueryWord[]): boolean {
    const { starts, stems } = this.names;
    let difference = 0;
    for (const word of words) difference = (difference + word.discriminatorKey) | 0;
    for (let offset = starts[name]; offset < starts[name + 1]; offset++)
      difference = (difference - this.index.discriminatorKeys[stems[offset]]) | 0;
    return difference === 0;
  }
}

/** Skips the postings of names with an essential stem that the query lacks, which is nearly all of them. */
function findNextCandidate(essentialMasks: Int32Array, from: number, end: number, missingStemMask: number): number {
  let posting = from;
  while (posting < end && (essentialMasks[posting] & missingStemMask) !== 0) posting++;
  return posting;
}
