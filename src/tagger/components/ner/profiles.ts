import { ensureCapacity } from "../../../core/collections.ts";
import { combineHashes, hashText } from "../../../core/hash.ts";
import { SparseVector } from "../../../ml/linear/sparse-vector.ts";
import { groupBitCount, type Vocabulary } from "../../../terminology/vocabulary.ts";
import { languageByCode } from "../../../text/languages/all.ts";
import { tokenFlag, type WordTable } from "../../../text/words.ts";
import { type BaseTaggerModel, getGroupMask } from "../../model.ts";
import { hashWordShape, maxWordFeatureCount, wordLevelFeatureCount } from "./word-features.ts";
import {
  contentWord,
  createPartOfSpeechLookup,
  getGroupClass,
  groupClassCount,
  groupHeads,
  partOfSpeechIndex,
  WordPriorPredictor,
} from "./word-priors.ts";

/** Bits for the positions in an entity that a word may take. A content word may take any. */
export const entityPosition = { first: 1, inner: 2, last: 4, content: 8 } as const;
const computedFlag = 16;

/** The word's frequency in names, then its noun, adjective and verb scores. */
export const wordPriorCount = 4;
/** The predictions from the word's spelling, then the vocabulary's vote. */
export const labelPriorCount = 4;
const votePriorIndex = 3;
/** A prior is stored as a byte, multiplied by this. */
export const priorScale = 16;

/**
 * Returns the key of a function word, number or punctuation. It separates the A of "vitamin A" from the article, and
 * the 2 of "type 2" from a dose.
 */
export function getClosedClassKey(table: WordTable, word: number): number {
  const flags = table.flags[word];
  if (flags & tokenFlag.number) return Math.min(2, table.foldedForms[word].length);
  return combineHashes(
    table.foldedHashes[word],
    table.foldedForms[word].length === 1 ? flags & tokenFlag.capitalised : 0,
  );
}

// A feature's value sets how fast its weights grow, so weak evidence gets a small one.
const subwordValue = 0.3;
const contextValue = 0.35;
const predictionValue = 2;
const minProbability = 0.05;

/** The context-independent features of each word, computed on first occurrence. The arrays are indexed by word id. */
export class WordProfiles {
  readonly model: BaseTaggerModel;
  readonly table: WordTable;
  readonly vocabulary: Vocabulary;
  /** For each label, the bit mask of the corresponding vocabulary groups. */
  readonly groupMasks: Int32Array;
  /** By group bit. Features name a group and never a vocabulary, so that one model works with any. */
  readonly groupHashes: Int32Array;
  /** The number of `priors` per word: `wordPriorCount`, then `labelPriorCount` for each group. */
  readonly priorsWidth: number;
  /** The features from the last `computeProfile`: as a word of a span, and as a word of its context. */
  readonly wordFeatures: SparseVector = new SparseVector(maxWordFeatureCount);
  readonly contextFeatures: SparseVector = new SparseVector(maxWordFeatureCount);

  positions: Uint8Array = new Uint8Array(0);
  /** A function word's key, or a content word's most likely part of speech. */
  syntacticClasses: Int32Array = new Int32Array(0);
  /** As `syntacticClasses`, combined with a content word's most likely group. */
  semanticClasses: Int32Array = new Int32Array(0);
  priors: Uint8Array = new Uint8Array(0);
  /** The memory of `priors`, for `prefetchQueue`. */
  packedPriors: Int32Array = new Int32Array(0);

  private readonly getPartOfSpeech: (table: WordTable, word: number) => number;
  private readonly predictor: WordPriorPredictor;
  /** For each of the model's groups, its class index in the predictor's output. */
  private readonly classByGroup: readonly number[];

  constructor(model: BaseTaggerModel, table: WordTable, vocabulary: Vocabulary) {
    this.model = model;
    this.table = table;
    this.vocabulary = vocabulary;
    this.getPartOfSpeech = createPartOfSpeechLookup(languageByCode[model.lang]);
    this.predictor = new WordPriorPredictor(model.wordPriors);
    this.groupHashes = Int32Array.from(vocabulary.groups.slice(0, groupBitCount), (group) => hashText(group));
    this.groupMasks = Int32Array.of(0, ...model.groups.map((group) => getGroupMask(model, vocabulary, group)));
    this.classByGroup = model.umlsGroups.map(getGroupClass);
    this.priorsWidth = wordPriorCount + labelPriorCount * model.groups.length;
  }

  hasProfile(word: number): boolean {
    return word < this.positions.length && this.positions[word] !== 0;
  }

  /** Fills the entry of `word` in each array, and `wordFeatures` and `contextFeatures`. */
  computeProfile(word: number): void {
    const { table, wordFeatures, contextFeatures } = this;
    if (word >= this.positions.length) this.growBuffers(word + 1);
    wordFeatures.count = contextFeatures.count = 0;
    const partOfSpeech = this.getPartOfSpeech(table, word);
    const shape = hashWordShape(table.surfaces[word]);
    wordFeatures.add(combineHashes(10, shape), 1);
    wordFeatures.add(
      combineHashes(combineHashes(14, shape), Math.min(10, table.foldedForms[word].length)),
      subwordValue,
    );
    contextFeatures.add(combineHashes(10, shape), contextValue);
    contextFeatures.add(combineHashes(11, partOfSpeech), 1);
    if (partOfSpeech === contentWord) {
      this.positions[word] =
        computedFlag | entityPosition.content | entityPosition.first | entityPosition.inner | entityPosition.last;
      this.predictor.predict(table, word);
      this.addSpellingFeatures(word);
      this.addPredictions(word);
      this.addVotes(word);
      return;
    }
    const key = getClosedClassKey(table, word);
    this.positions[word] = computedFlag | (this.model.positions[key] ?? 0);
    this.syntacticClasses[word] = this.semanticClasses[word] = key;
    wordFeatures.add(combineHashes(12, key), 1);
    contextFeatures.add(combineHashes(12, key), 1);
  }

  private addSpellingFeatures(word: number): void {
    const { table, wordFeatures, contextFeatures } = this;
    wordFeatures.add(0, 1);
    this.addWordFeatures(this.predictor.spellingFeatures, wordLevelFeatureCount.spelling);
    this.addWordFeatures(this.predictor.stemFeatures, wordLevelFeatureCount.stem);
    contextFeatures.add(combineHashes(2, table.singularHashes[word]), contextValue);
    const text = table.foldedForms[word];
    contextFeatures.add(combineHashes(4, hashText(text, Math.max(0, text.length - 2))), contextValue);
  }

  private addWordFeatures({ indices, count }: SparseVector, wordLevelCount: number): void {
    for (let index = 1; index < count; index++)
      this.wordFeatures.add(indices[index], index < wordLevelCount ? 1 : subwordValue);
  }

  private addPredictions(word: number): void {
    const { groupProbabilities, neighbourProbabilities } = this.predictor;
    this.addProbabilities(15, groupProbabilities);
    this.addProbabilities(16, neighbourProbabilities);

    // The word's part of speech follows from that of the word before it.
    const { content, determiner, preposition, pronoun, auxiliary, adverb } = partOfSpeechIndex;
    const before = neighbourProbabilities;
    const nounScore = before[determiner] + before[preposition];
    const adjectiveScore = 0.6 * before[content];
    const verbScore = 1.5 * (before[pronoun] + before[auxiliary] + before[adverb]);
    let syntacticClass = nounScore >= adjectiveScore ? 1 : 2;
    if (verbScore > Math.max(nounScore, adjectiveScore)) syntacticClass = 3;
    let groupClass = groupClassCount - 1;
    while (groupClass > 0 && groupProbabilities[groupHeads.inNames * groupClassCount + groupClass] <= 0.5) groupClass--;
    this.syntacticClasses[word] = syntacticClass;
    this.semanticClasses[word] = combineHashes(syntacticClass, groupClass);

    const offset = word * this.priorsWidth;
    this.setPrior(offset + 1, nounScore);
    this.setPrior(offset + 2, adjectiveScore);
    this.setPrior(offset + 3, verbScore);
    for (let group = 0; group < this.classByGroup.length; group++) {
      for (let head = 0; (head + 1) * groupClassCount <= groupProbabilities.length; head++) {
        this.setPrior(
          offset + wordPriorCount + group * labelPriorCount + head,
          groupProbabilities[head * groupClassCount + this.classByGroup[group]],
        );
      }
    }
  }

  private addProbabilities(kind: number, probabilities: Float32Array): void {
    for (let index = 0; index < probabilities.length; index++) {
      if (probabilities[index] >= minProbability) this.addPrediction(combineHashes(kind, index), probabilities[index]);
    }
  }

  private addPrediction(hash: number, probability: number): void {
    this.wordFeatures.add(hash, predictionValue * Math.sqrt(probability));
    if (probability >= 3 * minProbability) this.contextFeatures.add(hash, probability);
  }

  private addVotes(word: number): void {
    const votes = this.vocabulary.getGroupVotes(this.table.stemHashes[word]);
    if (votes === undefined) return;
    const offset = word * this.priorsWidth;
    // Smoothing by 0.2 stops a single long name from determining a word's group.
    let total = 0.2;
    for (let bit = 0; bit < groupBitCount; bit++) total += votes[bit];
    this.setPrior(offset, Math.log1p(total) / 4);
    for (let bit = 0; bit < groupBitCount; bit++) {
      const fraction = votes[bit] / total;
      if (fraction < minProbability) continue;
      this.addPrediction(combineHashes(17, this.groupHashes[bit]), fraction);
      for (let group = 0; group < this.classByGroup.length; group++) {
        if (this.groupMasks[group + 1] & (1 << bit))
          this.setPrior(offset + wordPriorCount + group * labelPriorCount + votePriorIndex, fraction);
      }
    }
  }

  private setPrior(offset: number, value: number): void {
    this.priors[offset] = value * priorScale + 0.25;
  }

  private growBuffers(length: number): void {
    this.positions = ensureCapacity(this.positions, length);
    this.syntacticClasses = ensureCapacity(this.syntacticClasses, this.positions.length);
    this.semanticClasses = ensureCapacity(this.semanticClasses, this.positions.length);
    this.priors = ensureCapacity(this.priors, this.positions.length * this.priorsWidth);
    this.packedPriors = new Int32Array(this.priors.buffer);
  }
}
