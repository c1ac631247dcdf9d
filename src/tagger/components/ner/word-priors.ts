import { hashText } from "../../../core/hash.ts";
import { HashIndex } from "../../../core/hash-index.ts";
import { stripAccents } from "../../../core/normalize.ts";
import { addFeatures, type HashedWeights } from "../../../ml/linear/hashed-weights.ts";
import { softmax } from "../../../ml/linear/softmax.ts";
import { SparseVector } from "../../../ml/linear/sparse-vector.ts";
import { umlsGroups } from "../../../terminology/groups.ts";
import type { Language } from "../../../text/languages/language.ts";
import { tokenFlag, type WordTable } from "../../../text/words.ts";
import { extractSpellingFeatures, extractStemFeatures, maxWordFeatureCount } from "./word-features.ts";

/**
 * Classifiers that predict properties of any word from its spelling, trained on open vocabularies and unlabelled text.
 * An annotated corpus is too small to train them, so every model starts from them.
 */
export interface WordPriors {
  /** The word's group as a complete name, as part of a name, and as annotated in running text. */
  readonly groups: HashedWeights;
  /** The part of speech before the word, and the one after it. They distinguish nouns, adjectives and verbs. */
  readonly neighbours: HashedWeights;
}

export const groupHeads = { asName: 0, inNames: 1, inUse: 2 } as const;
export const neighbourHeads = { before: 0, after: 1 } as const;

/** No group, then each UMLS group. */
export const groupClassCount = umlsGroups.length + 1;

export function getGroupClass(group = ""): number {
  return (umlsGroups as readonly string[]).indexOf(group) + 1;
}

export const partsOfSpeech = [
  "content",
  "number",
  "punctuation",
  "determiner",
  "preposition",
  "conjunction",
  "pronoun",
  "auxiliary",
  "adverb",
] as const;

export const partOfSpeechIndex = Object.fromEntries(partsOfSpeech.map((name, index) => [name, index])) as Readonly<
  Record<(typeof partsOfSpeech)[number], number>
>;
export const { content: contentWord, punctuation: punctuationWord } = partOfSpeechIndex;

/** Returns a function that gives a word's index in `partsOfSpeech`. */
export function createPartOfSpeechLookup({ functionWords }: Language): (table: WordTable, word: number) => number {
  const partOfSpeechByWord = new Map<string, number>();
  for (const [name, words] of Object.entries(functionWords)) {
    for (const word of words)
      partOfSpeechByWord.set(stripAccents(word), (partsOfSpeech as readonly string[]).indexOf(name));
  }
  // Most words fail this test, which is faster than a lookup by string.
  const functionWordHashes = new HashIndex();
  for (const word of partOfSpeechByWord.keys()) functionWordHashes.set(hashText(word), 1);
  return (table, word) => {
    const flags = table.flags[word];
    if (flags & tokenFlag.punctuation) return punctuationWord;
    if (flags & tokenFlag.number) return partOfSpeechIndex.number;
    if (flags & tokenFlag.acronym || functionWordHashes.get(table.foldedHashes[word]) === 0) return contentWord;
    return partOfSpeechByWord.get(table.foldedForms[word]) ?? contentWord;
  };
}

/** Holds the predictions for one word at a time: a probability for each class of each output head. */
export class WordPriorPredictor {
  readonly groupProbabilities: Float32Array;
  readonly neighbourProbabilities: Float32Array;
  /** The inputs from which `groupProbabilities` and `neighbourProbabilities` were predicted. */
  readonly stemFeatures: SparseVector = new SparseVector(maxWordFeatureCount);
  readonly spellingFeatures: SparseVector = new SparseVector(maxWordFeatureCount);
  private readonly priors: WordPriors;

  constructor(priors: WordPriors) {
    this.priors = priors;
    this.groupProbabilities = new Float32Array(priors.groups.width);
    this.neighbourProbabilities = new Float32Array(priors.neighbours.width);
  }

  predict(table: WordTable, word: number): void {
    predictHeads(
      this.priors.groups,
      extractStemFeatures(table, word, this.stemFeatures),
      groupClassCount,
      this.groupProbabilities,
    );
    predictHeads(
      this.priors.neighbours,
      extractSpellingFeatures(table, word, this.spellingFeatures),
      partsOfSpeech.length,
      this.neighbourProbabilities,
    );
  }
}

function predictHeads(
  weights: HashedWeights,
  features: SparseVector,
  classCount: number,
  probabilities: Float32Array,
): void {
  addFeatures(weights, features, probabilities.fill(0), 0);
  for (let offset = 0; offset + classCount <= weights.width; offset += classCount)
    softmax(probabilities, offset, classCount);
}
