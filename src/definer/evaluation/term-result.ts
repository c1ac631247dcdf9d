import { type ConfusionCounts, createConfusionCounts } from "../../ml/evaluation/metrics.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import type { Reasoner } from "../../owl/reasoner/reasoner.ts";
import { createExpression, createExpressions, isRoleGroup, normalizeExpression, ungroupConjuncts } from "../axioms.ts";
import { type Conjunct, type Hierarchy, isA } from "../ontology-index/hierarchy.ts";
import { getNamespaceIri } from "../ontology-index/namespaces.ts";
import { listConjuncts, type Proposal, type ProposedConjunct, partitionConjuncts } from "../proposal.ts";
import { Entailment } from "../training/entailment.ts";
import type { GoldAxioms } from "../training/holdout.ts";

export const thresholds = [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95];

/** The fields of a proposal that are scored, whichever method produced it. */
export type Prediction = Pick<Proposal, "kind" | "parents" | "restrictions"> & Partial<Pick<Proposal, "similar">>;

/** The outcomes of the conjuncts of one term that have at least some score. */
export interface ConjunctOutcomes {
  readonly parents: ConfusionCounts;
  readonly restrictions: ConfusionCounts;
  readonly proposedCount: number;
  readonly correctCount: number;
}

/** The comparison of one term's prediction with its gold. */
export interface TermResult {
  /** Keyed by 0 and by each of `thresholds`. */
  readonly outcomesByThreshold: ReadonlyMap<number, ConjunctOutcomes>;
  /** The minimum score of the conjuncts, or undefined if there are none. */
  readonly score: number | undefined;
  /** The gold entails every conjunct, role groups included. */
  readonly isEntailed: boolean;
  readonly hasGoldEquivalence: boolean;
  /** The proposed equivalence: the minimum score of its conjuncts at any depth, and whether it equals the gold's. */
  readonly equivalence: { readonly score: number; readonly isExact: boolean } | undefined;
  /** A plain parent is in a namespace that neither the term nor a gold parent is in. */
  readonly hasForeignParent: boolean;
  /** The similarity of the nearest existing term, if the prediction has `similar`. */
  readonly nearestSimilarity: number | undefined;
}

const emptyPrediction: Prediction = { kind: "none", parents: [], restrictions: [] };

/**
 * Compares predictions with gold axioms in one ontology. Flat axioms are compared by told entailment. If either side has
 * a nested restriction, which is one conjunct, the reasoner's entailments count too.
 */
export class TermScorer {
  private readonly ontology: Ontology;
  private readonly entailment: Entailment;
  private readonly reasoner: Reasoner;

  constructor(hierarchy: Hierarchy, reasoner: Reasoner) {
    this.ontology = hierarchy.ontology;
    this.entailment = new Entailment(hierarchy);
    this.reasoner = reasoner;
  }

  scoreTerm(term: Id, gold: GoldAxioms, prediction: Prediction = emptyPrediction): TermResult {
    const { ontology } = this;
    const { syntax } = ontology;
    const conjuncts = listConjuncts(prediction);
    const isDefining = ({ defining }: ProposedConjunct): boolean =>
      prediction.kind === "equivalent" && defining !== false;
    const intersect = (operands: readonly ProposedConjunct[]): Id =>
      normalizeExpression(syntax, syntax.and(createExpressions(ontology, partitionConjuncts(operands))));
    const defining = conjuncts.filter(isDefining);
    const outcomesByThreshold = this.countOutcomes(ungroupConjuncts(syntax, gold.conjuncts), conjuncts);
    const { proposedCount, correctCount } = outcomesByThreshold.get(0) as ConjunctOutcomes;
    const hasGroups =
      gold.conjuncts.some((conjunct) => isRoleGroup(syntax, conjunct)) &&
      prediction.restrictions.some(({ group }) => group !== undefined);
    const goldNamespaces = [term, ...gold.conjuncts.filter((id) => syntax.isNamed(id))].map((id) =>
      getNamespaceIri(syntax.getText(id)),
    );
    return {
      outcomesByThreshold,
      score: conjuncts.length === 0 ? undefined : getMinScore(conjuncts),
      isEntailed:
        correctCount === proposedCount &&
        (!hasGroups || this.reasoner.isSubClassOf(syntax.and(gold.conjuncts), intersect(conjuncts))),
      hasGoldEquivalence: gold.definition !== undefined,
      equivalence:
        defining.length === 0
          ? undefined
          : { score: getMinScore(defining), isExact: intersect(defining) === gold.definition },
      hasForeignParent: prediction.parents.some(
        (parent) => !isDefining(parent) && !goldNamespaces.includes(getNamespaceIri(ontology.expandId(parent.id))),
      ),
      nearestSimilarity: prediction.similar && (prediction.similar[0]?.similarity ?? 0),
    };
  }

  /**
   * A proposed conjunct is correct if the gold entails it, else a false positive. A gold conjunct is a true positive if
   * the correct conjuncts entail it, else a false negative. So an overly general conjunct has no effect on the scores.
   */
  private countOutcomes(gold: readonly Id[], conjuncts: readonly ProposedConjunct[]): Map<number, ConjunctOutcomes> {
    const { ontology, entailment } = this;
    const { hierarchy } = entailment;
    const { syntax } = ontology;
    const expressionByConjunct = new Map<Conjunct, Id>();
    const encode = (expression: Id): Conjunct[] => {
      const conjunct = hierarchy.encodeExpression(expression);
      if (conjunct !== undefined) expressionByConjunct.set(conjunct, expression);
      return conjunct === undefined ? [] : [conjunct];
    };
    const expected = [...entailment.removeRedundant(gold.flatMap(encode))];
    const proposed = conjuncts.map((conjunct) => ({
      score: conjunct.score,
      encoded: encode(normalizeExpression(syntax, createExpression(ontology, conjunct))),
    }));
    const isNested = [...expressionByConjunct.keys()].some(
      (conjunct) => !syntax.isNamed(hierarchy.getTarget(conjunct)),
    );
    const decode = (conjunct: Conjunct): Id => expressionByConjunct.get(conjunct) as Id;
    const selectEntailed = (premises: readonly Conjunct[], conclusions: readonly Conjunct[]): Conjunct[] => {
      const closure = entailment.computeClosure(premises);
      return conclusions.filter(
        (conjunct) =>
          closure.has(conjunct) ||
          (isNested && this.reasoner.isSubClassOf(syntax.and(premises.map(decode)), decode(conjunct))),
      );
    };
    const entailed = selectEntailed(
      gold.flatMap(encode),
      proposed.flatMap(({ encoded }) => encoded),
    );
    const recalledByCorrectCount = new Map<number, Conjunct[]>();
    return new Map(
      [0, ...thresholds].map((threshold) => {
        const retained = [...new Set(proposed.flatMap(({ score, encoded }) => (score >= threshold ? encoded : [])))];
        const correct = retained.filter((conjunct) => entailed.includes(conjunct));
        const recalled = recalledByCorrectCount.getOrInsertComputed(correct.length, () =>
          selectEntailed(correct, expected),
        );
        const counts = { parents: createConfusionCounts(), restrictions: createConfusionCounts() };
        const getCounts = (conjunct: Conjunct): ConfusionCounts =>
          hierarchy.getRole(conjunct) === isA ? counts.parents : counts.restrictions;
        for (const conjunct of expected)
          getCounts(conjunct)[recalled.includes(conjunct) ? "truePositives" : "falseNegatives"]++;
        for (const conjunct of retained) if (!correct.includes(conjunct)) getCounts(conjunct).falsePositives++;
        return [threshold, { ...counts, proposedCount: retained.length, correctCount: correct.length }];
      }),
    );
  }
}

/** Returns the minimum score of `conjuncts` at any depth. A nested restriction may have none. */
function getMinScore(conjuncts: readonly ProposedConjunct[]): number {
  return conjuncts.reduce(
    (minScore, conjunct) =>
      Math.min(minScore, conjunct.score ?? 1, "role" in conjunct ? getMinScore(conjunct.filler.restrictions ?? []) : 1),
    1,
  );
}
