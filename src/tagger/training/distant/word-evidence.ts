import { otherGroup } from "../../../terminology/groups.ts";
import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import type { WordTable } from "../../../text/words.ts";
import {
  getGroupClass,
  groupClassCount,
  WordPriorPredictor,
  type WordPriors,
} from "../../components/ner/word-priors.ts";

/** Most rare words of a vocabulary are chemicals, so spelling alone overpredicts that group. */
const chemicalDiscount = 0.7;

/** Scores a word against each group of the seeds, without context, whether or not it is a seed itself. */
export class WordEvidence {
  private readonly seeds: Vocabulary;
  private readonly table: WordTable;
  private readonly predictor: WordPriorPredictor;
  private readonly scoresByWord: (readonly number[])[] = [];

  constructor(seeds: Vocabulary, wordPriors: WordPriors, table: WordTable) {
    this.seeds = seeds;
    this.table = table;
    this.predictor = new WordPriorPredictor(wordPriors);
  }

  /** Returns a score in [0, 1] by seed group index: the mean of the spelling predictions and the seeds' vote. */
  getScores(word: number): readonly number[] {
    this.scoresByWord[word] ??= this.computeScores(word);
    return this.scoresByWord[word];
  }

  private computeScores(word: number): number[] {
    const { seeds, table, predictor } = this;
    predictor.predict(table, word);
    const headCount = Math.floor(predictor.groupProbabilities.length / groupClassCount);
    const votes = seeds.getGroupVotes(table.stemHashes[word]);
    // Add-one smoothing stops a single name from determining a word's group.
    const totalVotes = votes?.reduce((sum, vote) => sum + vote, 1) ?? 1;
    return seeds.groups.map((group, groupIndex) => {
      if (groupIndex === 0 || group === otherGroup) return 0;
      const vote = (votes?.[groupIndex] ?? 0) / totalVotes;
      const groupClass = getGroupClass(group);
      if (groupClass === 0) return vote / (headCount + 1);
      let sum = vote;
      for (let head = 0; head < headCount; head++)
        sum += predictor.groupProbabilities[head * groupClassCount + groupClass];
      return ((group === "CHEM" ? chemicalDiscount : 1) * sum) / (headCount + 1);
    });
  }
}
