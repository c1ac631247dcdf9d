import { combineHashes } from "../../core/hash.ts";
import { LogisticRegression } from "../../ml/linear/logistic-regression.ts";
import { createSeededRandom, shuffle } from "../../ml/random.ts";
import { findTopKIndices } from "../../ml/top-k.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { cue } from "../parsing/cues.ts";
import { type FieldDoc, type FieldRange, modality } from "../parsing/field-doc.ts";
import { findHeadStem } from "../parsing/heads.ts";
import { noWord } from "../parsing/word-interner.ts";
import { type Hierarchy, isA, type RoleNumber } from "./hierarchy.ts";

/**
 * The classifier has a class for each of the most frequent roles. Other roles are proposed from their names and from
 * existing restrictions on the filler.
 */
const maxRoleCount = 31;
const leftContextSize = 5;
/** A filler's types are its smallest ancestors with at least these descendant counts. */
const typeSizes = [8, 60, 500, 4000];
/** One in this many mentions with no role is sampled, since they are the majority and the least informative. */
const noRoleStride = 3;

/** The token range that names a class, exactly or approximately. */
export interface Anchor extends FieldRange {
  readonly doc: FieldDoc;
  readonly target: Id;
  readonly isInner: boolean;
}

/** Returns hashed features of the words around a mention. `label` is the label of the term being defined. */
export function extractContextFeatures({ doc, from, to, isInner }: Anchor, label: FieldDoc): number[] {
  const { table, words } = doc.tokens;
  const getForm = (token: number): number =>
    token >= 0 && token < doc.tokenCount ? table.singularHashes[words[token]] : 0;
  const position = doc.field === "label" ? 3 : Math.min(2, doc.sentences[from]);
  const features = [
    combineHashes(combineHashes(1, position), 2 * Math.min(from, 3) + Number(isInner)),
    combineHashes(2, doc.getModality({ from, to })),
  ];
  features.push(combineHashes(combineHashes(3, position >> 1), getForm(to)));
  let phrase = combineHashes(4, Number(position === 3));
  for (let token = from - 1, length = 0; length < 3; token--) {
    if (doc.hasCue(token, cue.article)) continue;
    phrase = combineHashes(phrase, getForm(token));
    features.push(phrase);
    if (length++ === 0) features.push(combineHashes(phrase, findHeadStem(label)));
  }
  for (let token = from - 1, count = 0; doc.sentences[token] === doc.sentences[from]; token--) {
    if (doc.words[token] === noWord) continue;
    features.push(combineHashes(5, table.stemHashes[words[token]]));
    if (++count === leftContextSize) break;
  }
  return features;
}

/** Predicts the role of a mention, if any. It is trained on the ontology's definitions and axioms. */
export class RoleClassifier {
  /** The role of each class index. The index `roles.length` means "no role". */
  readonly roles: readonly RoleNumber[];
  private readonly hierarchy: Hierarchy;
  private readonly classIndexByRole: Int32Array;
  private readonly model: LogisticRegression;
  private readonly typesByClass: (readonly Id[] | undefined)[];
  private examples: { features: number[]; classIndex: number }[] = [];
  private noRoleCount = 0;
  /** For each role: the number of filler mentions, in total, under a hedge and under a negation. */
  private readonly modalityCounts: { total: number; hedged: number; negated: number }[];

  constructor(hierarchy: Hierarchy) {
    this.hierarchy = hierarchy;
    this.typesByClass = new Array(hierarchy.ontology.syntax.size);
    this.roles = [...new Set([isA, ...findTopKIndices(Float32Array.from(hierarchy.roleUseCounts), maxRoleCount)])];
    this.classIndexByRole = new Int32Array(hierarchy.roles.length).fill(-1);
    for (const [classIndex, role] of this.roles.entries()) this.classIndexByRole[role] = classIndex;
    this.model = new LogisticRegression(
      this.roles.length + 1,
      Math.min(17, 10 + Math.log2(1 + hierarchy.classes.length)) | 0,
    );
    this.modalityCounts = hierarchy.roles.map(() => ({ total: 0, hedged: 0, negated: 0 }));
  }

  /** Adds a training example: a mention in an existing term whose axioms give the class `roles`. */
  observe(anchor: Anchor, label: FieldDoc, roles: readonly RoleNumber[]): void {
    if (roles.length === 0 && this.noRoleCount++ % noRoleStride !== 0) return;
    const features = this.extractFeatures(anchor, label);
    if (roles.length === 0) this.examples.push({ features, classIndex: this.roles.length });
    for (const role of roles) {
      if (this.classIndexByRole[role] >= 0) this.examples.push({ features, classIndex: this.classIndexByRole[role] });
      const modalities = anchor.doc.getModality(anchor);
      this.modalityCounts[role].total++;
      if (modalities & modality.hedged) this.modalityCounts[role].hedged++;
      if (modalities & modality.negated) this.modalityCounts[role].negated++;
    }
  }

  /** Trains the model on the observed examples for one epoch. */
  fit(): void {
    const scratch = new Float32Array(this.model.classCount);
    for (const { features, classIndex } of shuffle(this.examples, createSeededRandom(1)))
      this.model.fitExample(features, classIndex, scratch);
    this.examples = [];
  }

  /** Returns a probability for each of `roles`, then for "no role". */
  classify(anchor: Anchor, label: FieldDoc): Float32Array {
    return this.model.predictProbabilities(this.extractFeatures(anchor, label));
  }

  /** Returns the index of `role` in the result of `classify`, or -1. */
  getClassIndex(role: RoleNumber): number {
    return this.classIndexByRole[role];
  }

  /** Returns the smoothed fraction of the filler mentions of `role` that have the modality. */
  getModalityFraction(role: RoleNumber, modalityName: "hedged" | "negated"): number {
    return this.modalityCounts[role][modalityName] / (this.modalityCounts[role].total + 4);
  }

  /** Returns the types of class `id`, most specific first. */
  getTypes(id: Id): readonly Id[] {
    this.typesByClass[id] ??= this.findTypes(id);
    return this.typesByClass[id];
  }

  private findTypes(id: Id): Id[] {
    const { hierarchy } = this;
    const ancestors = hierarchy
      .getAncestors(id)
      .toSorted((a, b) => hierarchy.getDescendantCount(a) - hierarchy.getDescendantCount(b));
    const root = ancestors[ancestors.length - 1];
    return typeSizes.map(
      (size) => ancestors.find((ancestor) => hierarchy.getDescendantCount(ancestor) >= size) ?? root,
    );
  }

  private extractFeatures(anchor: Anchor, label: FieldDoc): number[] {
    const features = extractContextFeatures(anchor, label);
    const [positionFeature, , , previousWordFeature] = features;
    const types = this.getTypes(anchor.target).map((type) => this.hierarchy.getRank(type));
    const rank = this.hierarchy.getRank(anchor.target);
    const inLabel = Number(anchor.doc.field === "label");
    features.push(combineHashes(6, rank), combineHashes(7 + inLabel, rank));
    for (const type of types) features.push(combineHashes(9, type));
    features.push(
      combineHashes(types[2], findHeadStem(label)),
      combineHashes(types[3], positionFeature),
      combineHashes(types[3], previousWordFeature),
    );
    return features;
  }
}
