import { ensureCapacity } from "../../../core/collections.ts";
import { addFeatures, type HashedWeights } from "../../../ml/linear/hashed-weights.ts";
import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import type { Tokens } from "../../../text/tokens.ts";
import type { WordTable } from "../../../text/words.ts";
import type { Domain } from "../../entity.ts";
import { extractWordFeatures, type GroupedMention, MentionFeatureExtractor, maxSpelledTokenCount } from "./features.ts";

/** The domain of each column of the weights. */
export const domainByLabel: readonly (Domain | undefined)[] = [undefined, "drug", "procedure", "measurement"];
const labelCount = domainByLabel.length;

/** The labels that a mention of each UMLS group may have. The classifier is not applied to other groups. */
export const labelsByGroup: ReadonlyMap<string, readonly number[]> = new Map(
  Object.entries<(Domain | undefined)[]>({
    CHEM: ["drug", "measurement", undefined],
    PROC: ["procedure", "measurement"],
    PHYS: [undefined, "measurement"],
    ANAT: [undefined, "measurement"],
  }).map(([group, domains]) => [group, domains.map((domain) => domainByLabel.indexOf(domain))]),
);

/** A linear classifier over hashed features. All `Tokens` passed to one classifier must share one word table. */
export class DomainClassifier {
  private readonly weights: HashedWeights;
  private readonly extractor = new MentionFeatureExtractor();
  private readonly scores = new Float32Array(labelCount);
  /** By word id, then label. */
  private wordScores: Float32Array = new Float32Array(0);
  private isScored: Uint8Array = new Uint8Array(0);

  constructor(weights: HashedWeights) {
    this.weights = weights;
  }

  /** Returns the domain of `mentions[index]`, or undefined if none applies. */
  classify(
    tokens: Tokens,
    mentions: readonly GroupedMention[],
    index: number,
    builtinNames: Vocabulary,
  ): Domain | undefined {
    const { from, to, group } = mentions[index];
    if (group === "DISO") return "condition";
    const labels = labelsByGroup.get(group);
    if (labels === undefined) return undefined;
    const { scores } = this;
    for (let label = 0; label < labelCount; label++) scores[label] = 0;
    addFeatures(this.weights, this.extractor.extract(tokens, mentions, index, builtinNames), scores, 0);
    for (let token = from; token < Math.min(to, from + maxSpelledTokenCount); token++)
      this.addWordScores(tokens.table, tokens.words[token]);
    let bestLabel = labels[0];
    for (const label of labels) if (scores[label] > scores[bestLabel]) bestLabel = label;
    return domainByLabel[bestLabel];
  }

  private addWordScores(table: WordTable, word: number): void {
    const offset = word * labelCount;
    if (word >= this.isScored.length || this.isScored[word] === 0) {
      this.isScored = ensureCapacity(this.isScored, table.size);
      this.wordScores = ensureCapacity(this.wordScores, table.size * labelCount);
      addFeatures(this.weights, extractWordFeatures(table, word), this.wordScores, offset);
      this.isScored[word] = 1;
    }
    for (let label = 0; label < labelCount; label++) this.scores[label] += this.wordScores[offset + label];
  }
}
