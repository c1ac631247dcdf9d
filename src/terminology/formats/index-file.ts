import type { SerializedHashIndex } from "../../core/hash-index.ts";
import type { StoredFormat } from "../../io/container.ts";
import type { EncoderIdentity } from "../../ml/encoder/encoder.ts";
import type { Postings } from "../../ml/postings.ts";
import type { SerializedTextList } from "../../text/text-list.ts";
import type { LabelVectors, SerializedConcepts } from "../concepts.ts";
import type { FuzzyIndex } from "../fuzzy-index.ts";
import type { SerializedLexicon } from "../lexicon.ts";
import type { SerializedNameStems } from "../name-stems.ts";
import type { SpellingIndex } from "../spellings.ts";
import type { Substitutes } from "../substitutes.ts";
import type { SerializedVocabulary, SourceSummary } from "../vocabulary.ts";

export interface VocabularyIndex extends SerializedVocabulary {
  readonly vectors?: LabelVectors;
}

/**
 * The index is keyed by hashes of normal forms, so a change to the hash function or to normalization needs a new
 * version.
 */
export const vocabularyIndexFormat: StoredFormat<VocabularyIndex, StoredIndex> = {
  kind: "vocabulary index",
  version: 1,
  serialize: serializeIndex,
  deserialize: deserializeIndex,
};

// The `Stored` types are the file format. A change to one needs a new version and a migration.

interface StoredIndex {
  readonly lexicon: StoredLexicon;
  readonly stems: StoredStems;
  readonly concepts: StoredConcepts;
  readonly fuzzy: StoredFuzzyIndex;
  readonly groups: string[];
  readonly sources: readonly StoredSource[];
  readonly conceptOf: Int32Array;
  readonly groupOf: Uint16Array;
  /** 0: label, 1: exact, 2: narrow, 3: broad, 4: related. */
  readonly scopeOf: Uint8Array;
  readonly certaintyOf: Float32Array;
  readonly phraseGroups: Uint16Array;
  readonly bagGroups: Uint16Array;
  readonly votes: Float32Array;
  readonly vectors?: StoredVectors;
}

interface StoredLexicon {
  readonly names: StoredTexts;
  readonly phrases: StoredHashIndex;
  readonly bags: StoredHashIndex;
  readonly earlierInPhrase: Int32Array;
  readonly earlierInBag: Int32Array;
}

interface StoredStems {
  readonly texts: StoredTexts;
  readonly starts: Int32Array;
  readonly stems: Int32Array;
  readonly numbers: StoredHashIndex;
}

interface StoredConcepts {
  readonly ids: StoredTexts;
  readonly numbers: StoredHashIndex;
  readonly firstNameOf: Int32Array;
  readonly sourceOf: Uint16Array;
}

interface StoredFuzzyIndex {
  readonly byStem: StoredPostings;
  readonly essentials: Int32Array;
  readonly weights: Float32Array;
  readonly decisiveKeys: Int32Array;
  readonly spellings: StoredSpellings;
  readonly substitutes: StoredSubstitutes;
}

interface StoredSpellings {
  readonly byGram: StoredPostings;
  readonly lengths: Uint8Array;
}

interface StoredSubstitutes {
  readonly byStem: StoredPostings;
  readonly stems: Int32Array;
  readonly likenesses: Float32Array;
}

interface StoredSource {
  readonly size: number;
  readonly groups: number;
}

interface StoredVectors {
  readonly encoder: StoredEncoder;
  readonly labels: StoredTexts;
  readonly rows: Int8Array;
  readonly scales: Float32Array;
}

interface StoredEncoder {
  readonly name: string;
  readonly digest: number;
}

interface StoredTexts {
  readonly bytes: Uint8Array;
  readonly starts: Int32Array;
}

interface StoredHashIndex {
  readonly slots: Int32Array;
  readonly filter: Int32Array;
  readonly size: number;
}

interface StoredPostings {
  readonly starts: Int32Array;
  readonly items: Int32Array;
}

function serializeIndex(index: VocabularyIndex): StoredIndex {
  return {
    lexicon: serializeLexicon(index.lexicon),
    stems: serializeStems(index.stems),
    concepts: serializeConcepts(index.concepts),
    fuzzy: serializeFuzzyIndex(index.fuzzy),
    groups: index.groups,
    sources: index.sources.map(serializeSource),
    conceptOf: index.conceptByName,
    groupOf: index.groupByName,
    scopeOf: index.scopeByName,
    certaintyOf: index.certaintyByName,
    phraseGroups: index.phraseGroupMasks,
    bagGroups: index.bagGroupMasks,
    votes: index.groupVotes,
    vectors: index.vectors && serializeVectors(index.vectors),
  };
}

function deserializeIndex(stored: StoredIndex): VocabularyIndex {
  return {
    lexicon: deserializeLexicon(stored.lexicon),
    stems: deserializeStems(stored.stems),
    concepts: deserializeConcepts(stored.concepts),
    fuzzy: deserializeFuzzyIndex(stored.fuzzy),
    groups: stored.groups,
    sources: stored.sources.map(deserializeSource),
    conceptByName: stored.conceptOf,
    groupByName: stored.groupOf,
    scopeByName: stored.scopeOf,
    certaintyByName: stored.certaintyOf,
    phraseGroupMasks: stored.phraseGroups,
    bagGroupMasks: stored.bagGroups,
    groupVotes: stored.votes,
    vectors: stored.vectors && deserializeVectors(stored.vectors),
  };
}

function serializeLexicon(lexicon: SerializedLexicon): StoredLexicon {
  return {
    names: serializeTexts(lexicon.names),
    phrases: serializeHashIndex(lexicon.phrases),
    bags: serializeHashIndex(lexicon.bags),
    earlierInPhrase: lexicon.previousInPhrase,
    earlierInBag: lexicon.previousInBag,
  };
}

function deserializeLexicon(stored: StoredLexicon): SerializedLexicon {
  return {
    names: deserializeTexts(stored.names),
    phrases: deserializeHashIndex(stored.phrases),
    bags: deserializeHashIndex(stored.bags),
    previousInPhrase: stored.earlierInPhrase,
    previousInBag: stored.earlierInBag,
  };
}

function serializeStems(stems: SerializedNameStems): StoredStems {
  return {
    texts: serializeTexts(stems.texts),
    starts: stems.starts,
    stems: stems.stems,
    numbers: serializeHashIndex(stems.indexByHash),
  };
}

function deserializeStems(stored: StoredStems): SerializedNameStems {
  return {
    texts: deserializeTexts(stored.texts),
    starts: stored.starts,
    stems: stored.stems,
    indexByHash: deserializeHashIndex(stored.numbers),
  };
}

function serializeConcepts(concepts: SerializedConcepts): StoredConcepts {
  return {
    ids: serializeTexts(concepts.ids),
    numbers: serializeHashIndex(concepts.indexByHash),
    firstNameOf: concepts.firstNameByConcept,
    sourceOf: concepts.sourceByConcept,
  };
}

function deserializeConcepts(stored: StoredConcepts): SerializedConcepts {
  return {
    ids: deserializeTexts(stored.ids),
    indexByHash: deserializeHashIndex(stored.numbers),
    firstNameByConcept: stored.firstNameOf,
    sourceByConcept: stored.sourceOf,
  };
}

function serializeFuzzyIndex(index: FuzzyIndex): StoredFuzzyIndex {
  return {
    byStem: serializePostings(index.byStem),
    essentials: index.essentialMasks,
    weights: index.weights,
    decisiveKeys: index.discriminatorKeys,
    spellings: serializeSpellings(index.spellings),
    substitutes: serializeSubstitutes(index.substitutes),
  };
}

function deserializeFuzzyIndex(stored: StoredFuzzyIndex): FuzzyIndex {
  return {
    byStem: deserializePostings(stored.byStem),
    essentialMasks: stored.essentials,
    weights: stored.weights,
    discriminatorKeys: stored.decisiveKeys,
    spellings: deserializeSpellings(stored.spellings),
    substitutes: deserializeSubstitutes(stored.substitutes),
  };
}

function serializeSpellings(spellings: SpellingIndex): StoredSpellings {
  return { byGram: serializePostings(spellings.byTrigram), lengths: spellings.lengths };
}

function deserializeSpellings(stored: StoredSpellings): SpellingIndex {
  return { byTrigram: deserializePostings(stored.byGram), lengths: stored.lengths };
}

function serializeSubstitutes(substitutes: Substitutes): StoredSubstitutes {
  return {
    byStem: serializePostings(substitutes.byStem),
    stems: substitutes.stems,
    likenesses: substitutes.similarities,
  };
}

function deserializeSubstitutes(stored: StoredSubstitutes): Substitutes {
  return { byStem: deserializePostings(stored.byStem), stems: stored.stems, similarities: stored.likenesses };
}

function serializeSource(source: SourceSummary): StoredSource {
  return { size: source.nameCount, groups: source.groupMask };
}

function deserializeSource(stored: StoredSource): SourceSummary {
  return { nameCount: stored.size, groupMask: stored.groups };
}

function serializeVectors(vectors: LabelVectors): StoredVectors {
  return {
    encoder: serializeEncoder(vectors.encoder),
    labels: serializeTexts(vectors.labels),
    rows: vectors.rows,
    scales: vectors.scales,
  };
}

function deserializeVectors(stored: StoredVectors): LabelVectors {
  return {
    encoder: deserializeEncoder(stored.encoder),
    labels: deserializeTexts(stored.labels),
    rows: stored.rows,
    scales: stored.scales,
  };
}

function serializeEncoder(encoder: EncoderIdentity): StoredEncoder {
  return { name: encoder.name, digest: encoder.digest };
}

function deserializeEncoder(stored: StoredEncoder): EncoderIdentity {
  return { name: stored.name, digest: stored.digest };
}

function serializeTexts(texts: SerializedTextList): StoredTexts {
  return { bytes: texts.bytes, starts: texts.starts };
}

function deserializeTexts(stored: StoredTexts): SerializedTextList {
  return { bytes: stored.bytes, starts: stored.starts };
}

function serializeHashIndex(index: SerializedHashIndex): StoredHashIndex {
  return { slots: index.slots, filter: index.filter, size: index.size };
}

function deserializeHashIndex(stored: StoredHashIndex): SerializedHashIndex {
  return { slots: stored.slots, filter: stored.filter, size: stored.size };
}

function serializePostings(postings: Postings): StoredPostings {
  return { starts: postings.starts, items: postings.items };
}

function deserializePostings(stored: StoredPostings): Postings {
  return { starts: stored.starts, items: stored.items };
}
