import { AxiomineError, type Problem } from "../../core/error.ts";
import { createExpression } from "../../definer/axioms.ts";
import { TermBatch } from "../../definer/decoding/batch.ts";
import type { Definer } from "../../definer/definer.ts";
import { problemCodes } from "../../definer/errors.ts";
import { type LabeledEntity, listConjuncts, type Proposal } from "../../definer/proposal.ts";
import type { Id } from "../../owl/model/syntax.ts";
import type { Assumption } from "../../owl/reasoner/reasoner.ts";
import type { Addition } from "../patch/additions.ts";
import { findLogicViolations } from "../patch/consistency.ts";
import type { GroundingIndex } from "../patch/grounding-index.ts";
import { type PatchPlan, planPatch, sortByLine } from "../patch/plan.ts";
import type { Submission } from "../patch/submission.ts";
import { createRedundantConjunctWarning } from "./errors.ts";
import { EntityFormatter } from "./formatter.ts";
import { partitionExpressions } from "./propose.ts";

const maxReportedClassCount = 50;

interface ConjunctScore {
  readonly conjunct: string;
  /** The highest score of a proposed or considered conjunct that entails it, or null if none does. */
  readonly score: number | null;
}

interface CheckedTerm extends LabeledEntity {
  readonly conjuncts: readonly ConjunctScore[];
  readonly inferredParents: readonly LabeledEntity[];
}

/** If a name does not resolve, the reasoner does not run, and only `ok` and `problems` are set. */
export interface DraftCheckResult {
  /** Whether `problems` is empty. */
  readonly ok: boolean;
  readonly problems: readonly Problem[];
  readonly warnings?: readonly Problem[];
  readonly terms?: readonly CheckedTerm[];
  readonly unsatisfiable?: readonly LabeledEntity[];
  readonly unsatisfiableCount?: number;
  readonly duplicates?: readonly (readonly LabeledEntity[])[];
  /** The classes outside the batch that gain direct parents. */
  readonly moved?: readonly (LabeledEntity & { readonly newParents: readonly LabeledEntity[] })[];
  readonly movedCount?: number;
}

/** Runs the checks of `applyProposals` on a loaded ontology, and reports the batch's effect and scores. */
export function checkDrafts(definer: Definer, index: GroundingIndex, batch: readonly Submission[]): DraftCheckResult {
  const { ontology, reasoner } = definer;
  let plan: PatchPlan;
  try {
    plan = planPatch(ontology, batch, index);
  } catch (error) {
    if (!(error instanceof AxiomineError) || error.problem.causes === undefined) throw error;
    return { ok: false, problems: error.problem.causes };
  }
  const { additions } = plan;
  const labels = new Map(additions.map(({ entity, submission }) => [entity, submission.label]));
  const formatter = new EntityFormatter(definer, labels);
  const { toEntity } = formatter;
  const problems = sortByLine([...plan.problems, ...findLogicViolations(ontology, reasoner, additions)]);
  const proposals = proposeFromText(definer, additions, formatter);
  const warnings = sortByLine([
    ...plan.warnings,
    ...additions.flatMap(({ submission }, termIndex) => findSimilarNames(submission, proposals[termIndex])),
    ...findRedundantConjuncts(definer, additions, formatter),
  ]);
  const scores = additions.map(({ submission }, termIndex) =>
    scoreConjuncts(definer, submission, proposals[termIndex], formatter),
  );
  return reasoner.whatIf(
    additions.flatMap(({ axioms }) => axioms),
    ({ unsatisfiable, equivalent, moved }) => {
      const movedOthers = moved.filter(({ subclass }) => !labels.has(subclass));
      return {
        ok: problems.length === 0,
        problems,
        warnings,
        terms: additions.map(({ entity }, termIndex) => ({
          ...toEntity(entity),
          conjuncts: scores[termIndex],
          inferredParents: reasoner.getTaxonomyPosition(entity).parents.map(toEntity),
        })),
        unsatisfiable: unsatisfiable.slice(0, maxReportedClassCount).map(toEntity),
        unsatisfiableCount: unsatisfiable.length,
        duplicates: equivalent.slice(0, maxReportedClassCount).map((pair) => pair.map(toEntity)),
        moved: movedOthers
          .slice(0, maxReportedClassCount)
          .map(({ subclass, parents }) => ({ ...toEntity(subclass), newParents: parents.map(toEntity) })),
        movedCount: movedOthers.length,
      };
    },
  );
}

/** Tests each term against the ontology and the terms before it. Its own axioms would entail every conjunct. */
function findRedundantConjuncts(
  definer: Definer,
  additions: readonly Addition[],
  formatter: EntityFormatter,
): Problem[] {
  const { ontology, reasoner } = definer;
  const selectEntailed = (conjuncts: readonly Id[], premises: readonly Id[]): Id[] =>
    conjuncts.filter((conjunct, index) => {
      const others = ontology.syntax.and([...premises, ...conjuncts.toSpliced(index, 1)]);
      return reasoner.isSubClassOf(others, conjunct) && reasoner.isSatisfiable(others);
    });
  const assumptions: Assumption[] = [];
  try {
    return additions.flatMap(({ submission, entity, isNew, axioms }, index) => {
      if (axioms.length === 0) return [];
      const { defining, superclasses } = partitionExpressions(definer, submission);
      const redundant = [
        ...selectEntailed(defining, []),
        ...selectEntailed(superclasses, isNew ? defining : [entity, ...defining]),
      ];
      if (index < additions.length - 1) assumptions.push(reasoner.assume(axioms));
      return [...new Set(redundant)].map((conjunct) =>
        createRedundantConjunctWarning(submission.location ?? {}, formatter.formatExpression(conjunct)),
      );
    });
  } finally {
    assumptions[0]?.retract();
  }
}

/** Returns the proposal for each term's label and definition, which does not depend on the submitted axioms. */
function proposeFromText(definer: Definer, additions: readonly Addition[], formatter: EntityFormatter): Proposal[] {
  const terms = additions.map(({ entity, submission: { definition, location } }) => ({
    ...formatter.toEntity(entity),
    definition: definition || undefined,
    location,
  }));
  const batch = new TermBatch(definer.ontology, terms, definer.language);
  return batch.members.map((member) => definer.proposeUnchecked(member, batch, {}));
}

/** Unlike `planPatch`, the definer matches names that differ in inflection or word order. */
function findSimilarNames({ location }: Submission, { problems }: Proposal): Problem[] {
  return problems
    .filter(({ code }) => code === problemCodes.duplicate)
    .map(({ code, message }) => ({ code, ...location, message, hint: "Check that the two terms differ." }));
}

function scoreConjuncts(
  { ontology, reasoner }: Definer,
  submission: Submission,
  proposal: Proposal,
  formatter: EntityFormatter,
): ConjunctScore[] {
  const candidates = [...listConjuncts(proposal), ...listConjuncts(proposal.considered)]
    .map((conjunct) => ({ expression: createExpression(ontology, conjunct), score: conjunct.score }))
    .sort((a, b) => b.score - a.score);
  return listConjuncts(submission).map((conjunct) => {
    const expression = createExpression(ontology, conjunct);
    const best = candidates.find(
      (candidate) =>
        reasoner.isSubClassOf(candidate.expression, expression) && reasoner.isSatisfiable(candidate.expression),
    );
    return { conjunct: formatter.formatExpression(expression), score: best?.score ?? null };
  });
}
