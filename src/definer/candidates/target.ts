import type { Id } from "../../owl/model/syntax.ts";
import { noRewriteCounts, type RewriteCounts } from "../ontology-index/label-rewrites.ts";
import type { Anchor } from "../ontology-index/role-classifier.ts";
import type { FieldDoc } from "../parsing/field-doc.ts";
import type { ClassMention } from "../parsing/mentions.ts";
import type { Word } from "../parsing/word-interner.ts";
import { type Query, wordLocation } from "./query.ts";

/** How much of one class name a term contains, as fractions of the name's weight. */
export interface NameCoverage {
  readonly nameIndex: number;
  readonly words: readonly Word[];
  readonly inLabel: number;
  readonly inLabelOrDefiningSentence: number;
  readonly anywhere: number;
  /** Weighted by presence, which includes the words that the term's words imply. */
  readonly implied: number;
  /** The minimum presence among the name's words. */
  readonly minPresence: number;
  readonly weight: number;
  readonly missingWeight: number;
}

const emptyCoverage: NameCoverage = {
  nameIndex: -1,
  words: [],
  inLabel: 0,
  inLabelOrDefiningSentence: 0,
  anywhere: 0,
  implied: 0,
  minPresence: 0,
  weight: 0,
  missingWeight: 0,
};

/** The minimum coverage at which a name with no mention gets an approximate anchor. */
const minAnchorCoverage = 0.45;

/** The lexical evidence in one term for one class, independent of the role. */
export class TargetClass {
  readonly id: Id;
  /**
   * The coverage of its label, of the name that the term covers best, and of the name that the term's label covers
   * best.
   */
  readonly label: NameCoverage = emptyCoverage;
  readonly best: NameCoverage = emptyCoverage;
  readonly bestInLabel: NameCoverage = emptyCoverage;
  readonly mentions: readonly ClassMention[];
  readonly labelMention: ClassMention | undefined;
  readonly textMention: ClassMention | undefined;
  /** Its mentions or, if it has none, the ranges around the rarest word of its name that the term contains. */
  readonly anchors: readonly Anchor[];
  /** The role classifier's output at each of the first four anchors. */
  readonly roleProbabilities: readonly Float32Array[];
  /** What the difference between the term's label and `bestInLabel` means in the existing terms. */
  readonly rewriteCounts: RewriteCounts;

  constructor(query: Query, id: Id) {
    const { names, roleClassifier } = query.ontologyIndex;
    this.id = id;
    for (let nameIndex = names.starts[id]; nameIndex < names.ends[id]; nameIndex++) {
      const coverage = computeCoverage(query, nameIndex);
      if (this.label === emptyCoverage) this.label = this.best = this.bestInLabel = coverage;
      if (scoreCoverage(coverage.implied, coverage) > scoreCoverage(this.best.implied, this.best)) this.best = coverage;
      if (scoreCoverage(coverage.inLabel, coverage) > scoreCoverage(this.bestInLabel.inLabel, this.bestInLabel))
        this.bestInLabel = coverage;
    }
    const { words, inLabel } = this.bestInLabel;
    this.rewriteCounts =
      inLabel === 0
        ? noRewriteCounts
        : query.ontologyIndex.rewrites.getCounts(
            query.labelWords.filter((word) => !words.includes(word)),
            words.filter((word) => !query.labelWords.includes(word)),
          );
    this.mentions = query.getMentions(id);
    const findFirstMention = (doc: FieldDoc): ClassMention | undefined =>
      this.mentions.find((mention) => mention.doc === doc && !mention.isInner) ??
      this.mentions.find((mention) => mention.doc === doc);
    this.labelMention = findFirstMention(query.label);
    this.textMention = findFirstMention(query.text);
    this.anchors = this.mentions.length > 0 ? this.mentions : this.findApproximateAnchors(query);
    this.roleProbabilities = this.anchors.slice(0, 4).map((anchor) => roleClassifier.classify(anchor, query.label));
  }

  private findApproximateAnchors(query: Query): Anchor[] {
    if (this.best.anywhere < minAnchorCoverage) return [];
    const { names } = query.ontologyIndex;
    const { words } = this.best;
    const rarestWord = words
      .filter((word) => query.buffers.locations[word] !== 0)
      .reduce((best, word) => (names.weights[word] > names.weights[best] ? word : best));
    return [query.label, query.text].flatMap((doc) => {
      let from = doc.words.indexOf(rarestWord);
      if (from < 0) return [];
      let to = from + 1;
      const skipHyphen = (token: number, direction: number): number =>
        doc.getTokenText(token) === "-" ? token + direction : token;
      while (words.includes(doc.words[skipHyphen(from - 1, -1)])) from = skipHyphen(from - 1, -1);
      while (words.includes(doc.words[skipHyphen(to, 1)])) to = skipHyphen(to, 1) + 1;
      return [{ doc, from, to, target: this.id, isInner: true }];
    });
  }
}

/** Breaks ties in coverage in favour of the name with the greater weight. */
function scoreCoverage(fraction: number, { weight }: NameCoverage): number {
  return fraction * (1 + 0.002 * weight);
}

function computeCoverage(
  { ontologyIndex: { names }, buffers: { locations, presence } }: Query,
  nameIndex: number,
): NameCoverage {
  const words = names.words[nameIndex];
  let [inLabel, inLabelOrDefiningSentence, anywhere, implied, minPresence, weight] = [0, 0, 0, 0, 1, 0];
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    const wordWeight = names.weights[word];
    if (locations[word] & wordLocation.label) inLabel += wordWeight;
    if (locations[word] & (wordLocation.label | wordLocation.definingSentence)) inLabelOrDefiningSentence += wordWeight;
    if (locations[word] !== 0) anywhere += wordWeight;
    implied += wordWeight * presence[word];
    minPresence = Math.min(minPresence, presence[word]);
    weight += wordWeight;
  }
  const denominator = weight || 1;
  return {
    nameIndex,
    words,
    inLabel: inLabel / denominator,
    inLabelOrDefiningSentence: inLabelOrDefiningSentence / denominator,
    anywhere: anywhere / denominator,
    implied: implied / denominator,
    minPresence,
    weight,
    missingWeight: weight - anywhere,
  };
}
