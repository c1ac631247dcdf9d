import { sigmoid } from "../../../../ml/network.ts";
import { Lexicon } from "../../../../terminology/lexicon.ts";
import { getFlags, tokenize } from "../../../../text/tokens.ts";
import { tokenFlag, type WordTable } from "../../../../text/words.ts";
import type { SegmentedText } from "../../../doc.ts";
import type { PredictedMention } from "../../../entity.ts";
import { WordClassTagger } from "../../../training/distant/word-classes.ts";
import { selectMentions } from "../selection.ts";
import { geographicGroup, type SvmTaggerModel } from "./model.ts";
import { createContextClassifier } from "./svms.ts";
import { extractContextFeatures, findLongestNames, findTermCandidates } from "./terms.ts";

/** Finds mentions with an `SvmTaggerModel`. Their scores rank them, but are not calibrated. */
export class SvmRecogniser {
  private readonly model: SvmTaggerModel;
  private readonly minScore: number;
  private readonly classes: WordClassTagger;
  private readonly gazetteer = new Lexicon();
  private readonly classifyContext: ReturnType<typeof createContextClassifier>;

  constructor(model: SvmTaggerModel, table: WordTable, minScore: number) {
    this.minScore = minScore;
    this.model = model;
    this.classes = new WordClassTagger(model.lang, model.wordPriors, table);
    this.classifyContext = createContextClassifier(model);
    for (const name of model.gazetteer) this.gazetteer.add(tokenize(name, table));
  }

  /** Sorted by start, and outer before inner: a geographic name may be nested in a term. */
  findMentions(segmented: SegmentedText): PredictedMention[] {
    const { lang, groups, window } = this.model;
    const classes = this.classes.tagTokens(segmented.tokens);
    const locations = findLongestNames(segmented, classes, this.gazetteer)
      .filter(({ from }) => getFlags(segmented.tokens, from) & tokenFlag.capitalised)
      .map((range) => ({ ...range, group: geographicGroup, score: 1 }));
    const terms = findTermCandidates(segmented, classes, lang).flatMap((range) => {
      const decision = this.classifyContext(extractContextFeatures(segmented, classes, range, window));
      return decision === undefined ? [] : { ...range, group: groups[decision.group], score: sigmoid(decision.score) };
    });
    const mentions = [...locations, ...terms]
      .filter(({ score }) => score >= this.minScore)
      .sort((a, b) => a.from - b.from);
    return selectMentions(mentions, true);
  }
}
