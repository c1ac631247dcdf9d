import { isSingleAcronym } from "../../../terminology/phrase.ts";
import { groupBitCount } from "../../../terminology/vocabulary.ts";
import { maxSentenceLength } from "../../../text/sentences.ts";
import { type Tokens, tokenize } from "../../../text/tokens.ts";
import { segmentTokens } from "../../doc.ts";
import { SpanCandidateGenerator } from "./candidate-generator.ts";
import type { WordProfiles } from "./profiles.ts";
import type { SpanCandidate } from "./span-list.ts";
import type { WordVectors } from "./word-vectors.ts";

/** The reranker is trained with vocabularies of at least this size, many of whose names are never annotated. */
const minGeneralVocabularySize = 30_000;
/** Corpora have few long entities, but a long name of any vocabulary is never matched by chance. */
const weightPerWord = 1.2;
const maxLengthWeight = 5;

/** The effect of a user's vocabulary on a candidate. */
export interface ListBoost {
  /** Added to the candidate's log-odds. */
  readonly weight: number;
  /** The list's group if the model has no equivalent, or the predicted group of an acronym's concept label. */
  readonly overrideGroup?: string;
}

/**
 * Boosts the names of small vocabularies, which are curated lists, so that they are found even where the model alone
 * would reject them. The smaller the vocabulary, the larger the boost.
 */
export class ListBooster {
  private readonly profiles: WordProfiles;
  /** By source. */
  private readonly weights: readonly number[];
  /** Bit masks of the groups of the small vocabularies, and of the model's groups. */
  private readonly listedGroups: number;
  private readonly modelGroups: number;

  private readonly vectors: WordVectors;
  /** A separate instance, since it processes a label while the candidates of a sentence are in use. */
  private generator: SpanCandidateGenerator | undefined = undefined;
  private readonly labelGroupByConcept = new Map<number, string | undefined>();

  constructor(vectors: WordVectors) {
    const { profiles } = vectors;
    this.vectors = vectors;
    const { sources } = profiles.vocabulary;
    this.profiles = profiles;
    this.weights = sources.map(({ nameCount }) =>
      Math.max(0, 0.8 * Math.log(minGeneralVocabularySize / Math.max(1, nameCount))),
    );
    this.listedGroups = sources.reduce(
      (mask, { groupMask }, source) => (this.weights[source] > 1 ? mask | groupMask : mask),
      0,
    );
    this.modelGroups = profiles.groupMasks.reduce((mask, groups) => mask | groups);
  }

  computeBoost(tokens: Tokens, { span, label, isBestLabel }: SpanCandidate): ListBoost | undefined {
    const { from, to, phraseGroups } = span;
    const { vocabulary, groupMasks } = this.profiles;
    const isNamed = (phraseGroups & (groupMasks[label] | Number(isBestLabel))) !== 0;
    let best: ListBoost | undefined =
      isNamed && to - from > 2 ? { weight: Math.min(maxLengthWeight, weightPerWord * (to - from - 2)) } : undefined;
    if ((phraseGroups & this.listedGroups) === 0) return best;
    for (const { name, matchType } of vocabulary.lexicon.lookUp(tokens, from, to)) {
      const weight = this.weights[vocabulary.getSource(name)];
      if (matchType === "stem" || vocabulary.isInOtherGroup(name) || weight <= Math.max(1, best?.weight ?? 0)) continue;
      const group = vocabulary.groupByName[name];
      const mask = group < groupBitCount ? 1 << group : 0;
      if (mask & groupMasks[label]) best = { weight };
      else if (isBestLabel && (mask & this.modelGroups) === 0)
        best = {
          weight,
          overrideGroup:
            vocabulary.groups[group] || (isSingleAcronym(tokens, from, to) ? this.predictLabelGroup(name) : undefined),
        };
    }
    return best;
  }

  /** The acronym "FA" is no evidence of its group, but a list without groups may also have "fibrillation atriale". */
  private predictLabelGroup(name: number): string | undefined {
    const { vocabulary, table, model } = this.profiles;
    const concept = vocabulary.conceptByName[name];
    if (!this.labelGroupByConcept.has(concept)) {
      const label = tokenize(vocabulary.getLabel(concept) ?? "", table);
      const isLongForm = label.count > 0 && label.count <= maxSentenceLength && !isSingleAcronym(label, 0, label.count);
      this.generator ??= new SpanCandidateGenerator(this.vectors);
      const candidates = isLongForm
        ? this.generator.generateCandidates(segmentTokens(label), [{ from: 0, to: label.count }])
        : [];
      const fullSpanCandidate = candidates.find(
        ({ span, isBestLabel }) => isBestLabel && span.to - span.from === label.count,
      );
      this.labelGroupByConcept.set(concept, fullSpanCandidate && model.groups[fullSpanCandidate.label - 1]);
    }
    return this.labelGroupByConcept.get(concept);
  }
}
