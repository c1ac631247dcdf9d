import type { HashedWeights } from "../ml/linear/hashed-weights.ts";
import type { Network } from "../ml/network.ts";
import type { LinkedName } from "../terminology/linked-names.ts";
import type { Vocabulary } from "../terminology/vocabulary.ts";
import type { LanguageCode } from "../text/languages/language.ts";
import type { TokenRange } from "../text/tokens.ts";
import type { WordPriors } from "./components/ner/word-priors.ts";
import type { Assertion, ConceptLink } from "./entity.ts";
import type { FactModels } from "./facts/tasks.ts";

/** A model's language and entity types. */
export interface ModelScope {
  readonly lang: LanguageCode;
  /** The corpus's entity types. A span's label is 0 for no entity, or an index in this list plus 1. */
  readonly groups: readonly string[];
  /** For each of `groups`, the most similar UMLS group, which is the name that vocabularies use. */
  readonly umlsGroups: readonly string[];
}

/** One logistic regression per flag. Column `n` is for the `assertionFlag` with the value `1 << n`. */
export interface AssertionModel {
  /**
   * A row of four signed bytes, one per column, for each of a power of two of slots. Features that hash to the same slot
   * share its row: without keys to compare, a lookup is several times faster than in `HashedWeights`.
   */
  readonly weights: Int32Array;
  /** A weight is its signed byte times `scale`. */
  readonly scale: number;
  /** By column: the logit above which a flag that the rules did not set is set. */
  readonly setMargins: readonly number[];
  /** By column: the negated logit above which a flag that the rules set is cleared. */
  readonly clearMargins: readonly number[];
}

/** The fields of a model that are computed before its weights are trained. */
export interface BaseTaggerModel extends ModelScope {
  readonly wordPriors: WordPriors;
  /** By `getClosedClassKey`: the positions in an entity that a function word or punctuation may take, as a bit mask. */
  readonly positions: Readonly<Record<number, number>>;
}

/** The candidate generator's weights: a linear score for each label of each span. */
export interface SpanWeights {
  /** For a word as the first, the last, the only, and any word of a span. */
  readonly word: HashedWeights;
  /** For a word just before a span, just after it, and one further on each side. */
  readonly context: HashedWeights;
  /** For features of the entire span. */
  readonly span: HashedWeights;
}

/**
 * - `nested`: trained on a corpus with nested entities.
 * - `flat`: trained on a flat corpus, and gives flat output.
 * - `peeled`: trained on a flat corpus, and finds inner entities by searching each entity recursively.
 */
export type Nesting = "nested" | "flat" | "peeled";

export type CorrectedLink = Pick<ConceptLink, "id" | "label">;

/** Its token indices are relative to the start of its sentence. */
export interface SentenceEntity extends TokenRange {
  readonly group: string;
}

/** The records are keyed by `getEntityKey`. */
export interface SentenceCorrection {
  /** If set, all the entities that start in the sentence. */
  entities?: readonly SentenceEntity[];
  readonly assertions: Record<string, Assertion>;
  readonly links: Record<string, readonly CorrectedLink[]>;
}

/** What annotators corrected, keyed by the hashes of corrections.ts. */
export interface Corrections {
  /** By `getSentenceKey`. */
  readonly sentences: Readonly<Record<string, SentenceCorrection>>;
  /** By `getMentionKey`: the links of a mention in any sentence. An empty array leaves it unlinked. */
  readonly links: Readonly<Record<string, readonly CorrectedLink[]>>;
}

export interface TaggerModel extends BaseTaggerModel {
  readonly nesting: Nesting;
  readonly spanWeights: SpanWeights;
  /** Gives the probability of a candidate, given the overlapping candidates and the rest of the document. */
  readonly reranker: Network;
  /** Whether it was trained with the built-in terminology's names as features, which it uses if there is no vocabulary. */
  readonly usesTerminology: boolean;
  /** Mentions of the corpus, with their concepts. Training leaves it empty; a model from axiomine 0.3 may have some. */
  readonly linkedNames: readonly LinkedName[];
  /** The default minimum score of a reported entity. */
  readonly minScore: number;
  /** Set if the training corpus had flags. Otherwise the bundled assertion model applies. */
  readonly assertionModel?: AssertionModel;
  /** Has the tasks that the training corpus annotated. The bundled weights apply to the others. */
  readonly factModels?: FactModels;
  /** Set if the training corpus had reviewed notes of the annotation workspace. */
  readonly corrections?: Corrections;
}

/** Returns the bit mask of the groups of `vocabulary` that correspond to the model's `group`. */
export function getGroupMask(scope: ModelScope, vocabulary: Vocabulary, group: string): number {
  return vocabulary.getGroupMask(group) | vocabulary.getGroupMask(getUmlsGroup(scope, group));
}

/** Returns the UMLS group that is most similar to the model's `group`, or `group` itself if the model lacks it. */
export function getUmlsGroup({ groups, umlsGroups }: ModelScope, group: string): string {
  return umlsGroups[groups.indexOf(group)] ?? group;
}
