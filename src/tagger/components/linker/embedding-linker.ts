import { BoundedCache } from "../../../core/cache.ts";
import type { Encoder } from "../../../ml/encoder/encoder.ts";
import { findTopKIndices } from "../../../ml/top-k.ts";
import type { LabelVectors } from "../../../terminology/concepts.ts";
import { computeLabelCosine, encodeVocabulary, normalizeEncoderInput } from "../../../terminology/label-vectors.ts";
import type { EncoderOptions } from "../../../terminology/options.ts";
import { isContent, isSingleAcronym } from "../../../terminology/phrase.ts";
import { isDiscriminator } from "../../../terminology/substitutes.ts";
import { groupBitCount, type Vocabulary } from "../../../terminology/vocabulary.ts";
import { getAntonymId } from "../../../text/languages/antonyms.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import { getFoldedWord, Tokenizer, type Tokens } from "../../../text/tokens.ts";
import { WordTable } from "../../../text/words.ts";
import type { ConceptLink } from "../../entity.ts";
import { getGroupMask, type ModelScope } from "../../model.ts";
import { createLink, minLinkScore } from "./link-result.ts";
import { anyGroup } from "./linker.ts";
import { type CandidateConcept, ConceptRanker } from "./ranking.ts";

/** From each source, this many concepts are shortlisted by lexical match, and as many by embedding. */
const shortlistLength = 10;
/** The coefficients of a concept's log-odds against no link. */
const logOddsWeight = { embedding: 7, lexical: 5, noLink: 5.5 } as const;
const maxCachedMentions = 200_000;

/**
 * Links the mentions that lexical matching does not, by the cosine between their embeddings and those of the labels.
 */
export class EmbeddingLinker {
  private readonly vocabulary: Vocabulary;
  private readonly encoder: Encoder;
  private readonly vectors: LabelVectors;
  private readonly minScore: number;
  /** By concept: the cosine with the current mention. */
  private readonly cosines: Float32Array;
  private readonly linkCache = new BoundedCache<string, readonly ConceptLink[]>(maxCachedMentions);
  private tokenizer = new Tokenizer(new WordTable());
  private rankers: Partial<Record<LanguageCode, ConceptRanker>> = {};

  constructor(vocabulary: Vocabulary, encoder: Encoder, vectors: LabelVectors, minScore: number) {
    this.vocabulary = vocabulary;
    this.encoder = encoder;
    this.vectors = vectors;
    this.minScore = minScore;
    this.cosines = new Float32Array(vocabulary.concepts.ids.size);
  }

  /** Returns at most one link from each source, best first. An empty `group` matches any group. */
  async link(text: string, group: string, scope: ModelScope): Promise<readonly ConceptLink[]> {
    const groupMask = group === "" ? anyGroup : getGroupMask(scope, this.vocabulary, group);
    const key = `${scope.lang} ${groupMask} ${text}`;
    return this.linkCache.get(key) ?? this.linkCache.set(key, await this.linkUncached(text, groupMask, scope.lang));
  }

  private async linkUncached(text: string, groupMask: number, lang: LanguageCode): Promise<ConceptLink[]> {
    if (this.tokenizer.table.isFull) this.resetWordTable();
    const mention = this.tokenizer.tokenize(text);
    // The embedding of an acronym does not reflect its meaning.
    if (isSingleAcronym(mention, 0, mention.count)) return [];
    const links: ConceptLink[] = [];
    // Each mention is encoded alone, so that its links never depend on another mention.
    for await (const [, vector] of this.encoder.encode([normalizeEncoderInput(text)])) {
      links.push(...this.linkToEachSource(text, vector, groupMask, lang));
    }
    return links.filter(({ score }) => score >= this.minScore).sort((a, b) => b.score - a.score);
  }

  private linkToEachSource(text: string, vector: Float32Array, groupMask: number, lang: LanguageCode): ConceptLink[] {
    const { vocabulary, tokenizer } = this;
    this.rankers[lang] ??= new ConceptRanker(vocabulary, lang, tokenizer.table, 0);
    const lexicalCandidates = this.rankers[lang].rank(tokenizer.tokenize(text), groupMask);
    const features = extractConflictFeatures(tokenizer.tokenize(text));
    return vocabulary.sources.flatMap((_, source) => {
      const lexicalShortlist = lexicalCandidates
        .filter(({ name }) => vocabulary.getSource(name) === source)
        .slice(0, shortlistLength);
      const embeddingShortlist = this.findNearestConcepts(vector, groupMask, source).filter(({ concept }) =>
        lexicalShortlist.every((candidate) => candidate.concept !== concept),
      );
      const candidates = [...lexicalShortlist, ...embeddingShortlist].filter(
        ({ name }) =>
          !hasLexicalConflict(
            features,
            extractConflictFeatures(tokenizer.tokenize(vocabulary.lexicon.names.get(name))),
          ),
      );
      return candidates.length === 0 ? [] : this.selectBestLink(candidates, vector);
    });
  }

  private findNearestConcepts(vector: Float32Array, groupMask: number, source: number): CandidateConcept[] {
    const { cosines, vectors } = this;
    const { concepts, groupByName } = this.vocabulary;
    for (let concept = 0; concept < cosines.length; concept++) {
      const group = groupByName[concepts.firstNameByConcept[concept]];
      const isGroupCompatible = group === 0 || group >= groupBitCount || (groupMask & (1 << group)) !== 0;
      cosines[concept] =
        isGroupCompatible && concepts.sourceByConcept[concept] === source
          ? computeLabelCosine(vectors, concept, vector)
          : 0;
    }
    return findTopKIndices(cosines, shortlistLength).map((concept) => ({
      concept,
      name: concepts.firstNameByConcept[concept],
      matchScore: 0,
      kind: "meaning",
      via: undefined,
    }));
  }

  private selectBestLink(candidates: readonly CandidateConcept[], vector: Float32Array): ConceptLink {
    const odds = candidates.map(({ concept, matchScore }) => {
      // Related concepts have moderate cosines too, so the fourth power discounts all but high ones.
      const similarity = Math.max(0, computeLabelCosine(this.vectors, concept, vector)) ** 4;
      return Math.exp(
        logOddsWeight.embedding * similarity + logOddsWeight.lexical * Math.sqrt(matchScore) - logOddsWeight.noLink,
      );
    });
    const maxOdds = Math.max(...odds);
    const probability = maxOdds / odds.reduce((sum, value) => sum + value, 1);
    return createLink(
      this.vocabulary,
      { ...candidates[odds.indexOf(maxOdds)], kind: "meaning" },
      Math.floor(100 * probability) / 100,
    );
  }

  private resetWordTable(): void {
    this.tokenizer = new Tokenizer(new WordTable());
    this.rankers = {};
  }
}

/** Features in which two synonyms cannot differ, however similar their embeddings are. */
export interface ConflictFeatures {
  /** The name's numbers and single letters, and whether it has a word such as "sans" or "other". */
  readonly discriminators: string;
  /** The `getAntonymId` of each word, except where the name has both members of a pair. */
  readonly antonymIds: readonly number[];
}

const numberOrLetter = /\d|^.$|^[ivx]+$/;

function extractConflictFeatures(name: Tokens): ConflictFeatures {
  const antonymIds = new Set<number>();
  const discriminators = new Set<string>();
  for (let token = 0; token < name.count; token++) {
    if (!isContent(name, token)) continue;
    const word = getFoldedWord(name, token);
    antonymIds.add(getAntonymId(word));
    if (numberOrLetter.test(word)) discriminators.add(word);
    else if (isDiscriminator(name.table.stemForms[name.words[token]])) discriminators.add("not");
  }
  return {
    discriminators: [...discriminators].sort().join(),
    antonymIds: [...antonymIds].filter((antonymId) => !antonymIds.has(-antonymId)),
  };
}

function hasLexicalConflict(a: ConflictFeatures, b: ConflictFeatures): boolean {
  return a.discriminators !== b.discriminators || a.antonymIds.some((antonymId) => b.antonymIds.includes(-antonymId));
}

export async function createEmbeddingLinker(
  vocabulary: Vocabulary,
  encoderDirectory: string,
  options: EncoderOptions,
): Promise<EmbeddingLinker> {
  const { encoder, vectors } = await encodeVocabulary(vocabulary, encoderDirectory, options);
  return new EmbeddingLinker(vocabulary, encoder, vectors, minLinkScore);
}
