import type { Id } from "../../owl/model/syntax.ts";
import { isA } from "../ontology-index/hierarchy.ts";
import type { OntologyIndex } from "../ontology-index/ontology-index.ts";
import { cue, isHeadFirst } from "../parsing/cues.ts";
import type { FieldDoc } from "../parsing/field-doc.ts";
import { areOpposite, computePolarity } from "../parsing/polarity.ts";
import { noWord } from "../parsing/word-interner.ts";
import type { Query } from "./query.ts";

const maxLabelWordCount = 12;
/** Words that more labels than this have in common are too generic to relate two of them. */
const maxBucketSize = 50;
/**
 * The probability of a parent before the ontology's own examples of a rewrite are counted: where the term's label only
 * adds a modifier or narrows "abnormal" to a direction, and otherwise.
 */
const priorProbability = { specialization: 0.8, other: 0.05 };

interface NewLabel {
  readonly entity: Id;
  readonly doc: FieldDoc;
  readonly stems: readonly number[];
}

/** Finds a term's parents among the other new terms by their labels, which the ranker has no data on. */
export class BatchParentFinder {
  private readonly ontologyIndex: OntologyIndex;
  /** Each label under every bag of its stems that lacks at most two of them. */
  private readonly labelsByKey = new Map<number, NewLabel[]>();

  constructor(ontologyIndex: OntologyIndex, terms: Iterable<{ readonly entity: Id; readonly label: string }>) {
    this.ontologyIndex = ontologyIndex;
    for (const { entity, label } of terms) {
      const doc = ontologyIndex.parseField("label", label);
      const newLabel = { entity, doc, stems: listStems(doc) };
      for (const key of listDeletionKeys(newLabel.stems)) this.labelsByKey.getOrInsert(key, []).push(newLabel);
    }
  }

  /** Returns the probability that each new term with a similar label subsumes the term of `query`. */
  findParents(query: Query): Map<Id, number> {
    const stems = listStems(query.label);
    const buckets = listDeletionKeys(stems).map((key) => this.labelsByKey.get(key) ?? []);
    const labels = new Set(buckets.filter((bucket) => bucket.length <= maxBucketSize).flat());
    return new Map(
      [...labels]
        .filter(({ entity, doc }) => entity !== query.id && !areOpposite(query.polarity, computePolarity(doc)))
        .map((parent) => [parent.entity, this.estimateProbability(query.label, stems, parent)]),
    );
  }

  private estimateProbability(label: FieldDoc, stems: readonly number[], parent: NewLabel): number {
    const { vocabulary, rewrites } = this.ontologyIndex;
    const removed = stems.filter((stem) => !parent.stems.includes(stem));
    const added = parent.stems.filter((stem) => !stems.includes(stem));
    if (removed.length === 0) return 0;
    const toWords = (hashes: readonly number[]): number[] => hashes.map((hash) => vocabulary.internHash(hash));
    const { total, countByRole } = rewrites.getCounts(toWords(removed), toWords(added));
    const getHead = (words: readonly number[]): number | undefined => words.at(isHeadFirst(label.language) ? 0 : -1);
    const hasCueIn = (doc: FieldDoc, subset: readonly number[], cues: number): boolean =>
      doc.cues.some((flags, token) => (flags & cues) !== 0 && subset.includes(getStem(doc, token)));
    const hasPreposition = (doc: FieldDoc): boolean => doc.hasCueInRange(0, doc.tokenCount, cue.functionWord);
    const isModification =
      added.length === 0 && (isHeadFirst(label.language) || hasPreposition(label) === hasPreposition(parent.doc));
    const isDirection =
      added.length === 1 && hasCueIn(parent.doc, added, cue.deviation) && hasCueIn(label, removed, cue.change);
    const isSpecialization =
      (isDirection ? removed.length === 1 : isModification && getHead(stems) === getHead(parent.stems)) &&
      !hasCueIn(label, removed, cue.negation | cue.negativePrefix | cue.negativeSuffix);
    return (
      ((countByRole.get(isA) ?? 0) + priorProbability[isSpecialization ? "specialization" : "other"]) / (total + 1)
    );
  }
}

function getStem({ tokens }: FieldDoc, token: number): number {
  return tokens.table.stemHashes[tokens.words[token]];
}

/** Returns hashes instead of words, since every word that the ontology lacks is `unknownWord`. */
function listStems(doc: FieldDoc): number[] {
  return [...new Set(doc.words.flatMap((word, token) => (word === noWord ? [] : getStem(doc, token))))];
}

/** Returns the key of each non-empty bag that lacks at most two of `stems`. */
function listDeletionKeys(stems: readonly number[]): number[] {
  if (stems.length === 0 || stems.length > maxLabelWordCount) return [];
  const total = stems.reduce((sum, stem) => (sum + stem) | 0, 0);
  const deletions = stems.flatMap((stem, index) => [stem, ...stems.slice(0, index).map((other) => stem + other)]);
  return [total, ...deletions.map((deletion) => (total - deletion) | 0)].filter((key) => key !== 0);
}
