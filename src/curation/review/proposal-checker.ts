import { quoteExcerpt } from "../../core/error.ts";
import { axiomsOf, createExpression, internEntity } from "../../definer/axioms.ts";
import { sortByDependency } from "../../definer/decoding/batch.ts";
import type { Definer } from "../../definer/definer.ts";
import { problemCodes } from "../../definer/errors.ts";
import {
  getConjunctEntities,
  type LabeledEntity,
  listConjuncts,
  type Proposal,
  type ProposalProblem,
  type ProposedConjunct,
} from "../../definer/proposal.ts";
import { ConsistencyChecker } from "../../definer/validation/consistency-checker.ts";
import { quoteLabel } from "../../owl/model/manchester.ts";
import type { Id } from "../../owl/model/syntax.ts";
import type { Changes } from "../../owl/reasoner/reasoner.ts";
import { reviewCodes } from "../errors.ts";
import { createDuplicateTermProblem, createRedefinitionProblem, createUnknownEntityProblem } from "../patch/errors.ts";
import { ExactNameIndex } from "../patch/exact-name-index.ts";
import { matchesEntityName, normalizeName } from "../patch/submission.ts";
import type { AssumedTerms } from "./assumed-terms.ts";
import { formatConjunct } from "./rejections.ts";

/** The effect of a term's axioms on the ontology extended with the accepted terms. */
export interface ProposalCheckResult {
  /** A term with any problem cannot be accepted. */
  readonly problems: readonly ProposalProblem[];
  readonly warnings: readonly ProposalProblem[];
  /** The term's direct parents after classification. */
  readonly parents: readonly (LabeledEntity & { readonly inferred: boolean })[];
  readonly equivalents: readonly LabeledEntity[];
  /** Up to `maxReportedMoves` other classes that gain direct parents. New children of the term come first. */
  readonly moved: readonly (LabeledEntity & { readonly parents: readonly LabeledEntity[] })[];
  readonly movedCount: number;
}

const maxReportedMoves = 50;
const emptyClassification = { warnings: [], parents: [], equivalents: [], moved: [], movedCount: 0 };

export class ProposalChecker {
  readonly names: ExactNameIndex;
  private readonly definer: Definer;
  private readonly assumedTerms: AssumedTerms;
  private readonly consistencyChecker: ConsistencyChecker;

  constructor(definer: Definer, assumedTerms: AssumedTerms) {
    this.definer = definer;
    this.assumedTerms = assumedTerms;
    this.names = new ExactNameIndex(definer.ontology, "class");
    this.consistencyChecker = new ConsistencyChecker(definer.ontology, definer.reasoner, (id) =>
      quoteLabel(this.toEntity(id).label),
    );
  }

  /** `rejectedConjuncts` are the conjuncts that curators have rejected for the term. */
  checkProposal(proposal: Proposal, rejectedConjuncts: readonly ProposedConjunct[]): ProposalCheckResult {
    const { ontology, reasoner } = this.definer;
    const term = internEntity(ontology, proposal.id);
    const unknownEntityProblems = this.findUnknownEntities(proposal);
    if (unknownEntityProblems.length > 0) return { ...emptyClassification, problems: unknownEntityProblems };
    return this.assumedTerms.withAssumptions(proposal, () => {
      const isEntailed = (conjunct: ProposedConjunct): boolean =>
        reasoner.isSubClassOf(term, createExpression(ontology, conjunct));
      const notYetEntailed = rejectedConjuncts.filter((conjunct) => !isEntailed(conjunct));
      const violation = this.consistencyChecker.findViolation(proposal);
      const problems = [
        ...this.findStructuralProblems(proposal, term),
        ...(violation === undefined ? [] : [this.consistencyChecker.explain(proposal, violation, "It")]),
      ];
      if (violation?.kind === "unsatisfiable") return { ...emptyClassification, problems };
      return reasoner.whatIf(axiomsOf(ontology, proposal), (changes) => {
        const texts = new Set(notYetEntailed.filter(isEntailed).map((conjunct) => formatConjunct(ontology, conjunct)));
        const warnings = Array.from(texts, (text) => ({
          code: reviewCodes.rejected,
          message: `It implies ${text}, which was rejected.`,
        }));
        return { problems, warnings, ...this.classifyTerm(proposal, term, changes) };
      });
    });
  }

  /**
   * Returns the ids of the `proposals` that conflict with the accepted terms or with earlier proposals, in dependency
   * order.
   */
  findConflicts(proposals: readonly Proposal[]): string[] {
    const newLabels = new Set<string>();
    const tryAssumeProposal = (proposal: Proposal): boolean => {
      const label = normalizeName(proposal.label);
      const term = internEntity(this.definer.ontology, proposal.id);
      if (!proposal.existing && newLabels.has(label)) return false;
      if (this.findUnknownEntities(proposal).length > 0 || this.findStructuralProblems(proposal, term).length > 0)
        return false;
      if (!this.consistencyChecker.tryAccept(proposal)) return false;
      if (!proposal.existing) newLabels.add(label);
      return true;
    };
    return this.assumedTerms.withAssumptions({ id: "", kind: "none", parents: [], restrictions: [] }, () => {
      try {
        return sortByDependency(proposals).flatMap((index) =>
          tryAssumeProposal(proposals[index]) ? [] : proposals[index].id,
        );
      } finally {
        this.consistencyChecker.retractAll();
      }
    });
  }

  private classifyTerm(
    proposal: Proposal,
    term: Id,
    changes: Changes,
  ): Omit<ProposalCheckResult, "problems" | "warnings"> {
    const { ontology, reasoner, language } = this.definer;
    const { hierarchy } = this.definer.getOntologyIndex(language);
    const toldParents = [
      ...proposal.parents.map(({ id }) => internEntity(ontology, id)),
      ...hierarchy.getParents(term),
    ];
    const { parents, equivalents } = reasoner.getTaxonomyPosition(term);
    const moved = changes.moved
      .filter(({ subclass }) => subclass !== term && !equivalents.includes(subclass))
      .sort((a, b) => Number(b.parents.includes(term)) - Number(a.parents.includes(term)));
    return {
      parents: parents.map((parent) => ({ ...this.toEntity(parent), inferred: !toldParents.includes(parent) })),
      equivalents: equivalents.map(this.toEntity),
      moved: moved
        .slice(0, maxReportedMoves)
        .map(({ subclass, parents }) => ({ ...this.toEntity(subclass), parents: parents.map(this.toEntity) })),
      movedCount: moved.length,
    };
  }

  private findUnknownEntities(proposal: Proposal): ProposalProblem[] {
    const { ontology } = this.definer;
    const isActive = ({ id, label }: LabeledEntity, type: "class" | "role"): boolean => {
      const entity = internEntity(ontology, id);
      if (!ontology.hasType(entity, type)) return type === "class" && this.assumedTerms.findNewTerm(id) !== undefined;
      return !ontology.getTerm(entity).obsolete && (label === id || matchesEntityName(ontology, entity, label));
    };
    return (["class", "role"] as const).flatMap((type) =>
      listConjuncts(proposal)
        .flatMap((conjunct) => getConjunctEntities(conjunct, type))
        .filter((entity) => !isActive(entity, type))
        .map(({ id, label }) =>
          toProposalProblem(createUnknownEntityProblem({}, `${id} (${quoteExcerpt(label)})`, `live ${type}`)),
        ),
    );
  }

  /** Returns the problems for which `apply` would reject the proposal although it is logically consistent. */
  private findStructuralProblems(proposal: Proposal, term: Id): ProposalProblem[] {
    const { ontology, language } = this.definer;
    const { told } = this.definer.getOntologyIndex(language).hierarchy;
    const problems = proposal.problems.filter(({ code }) => code === problemCodes.idConflict);
    const [sameLabelClass] = proposal.provisional ? this.names.findByLabel(proposal.label) : [];
    if (sameLabelClass !== undefined)
      problems.push(toProposalProblem(createDuplicateTermProblem({}, "label", ontology.getId(sameLabelClass))));
    const sameLabelAcceptedId = proposal.existing ? undefined : this.assumedTerms.findAcceptedIdWithSameLabel(proposal);
    if (sameLabelAcceptedId !== undefined)
      problems.push(toProposalProblem(createDuplicateTermProblem({}, "label", sameLabelAcceptedId)));
    const isNewEquivalence = proposal.kind === "equivalent" && !ontology.has(axiomsOf(ontology, proposal)[0]);
    if (isNewEquivalence && told.getDefinitions(term).length > 0)
      problems.push(toProposalProblem(createRedefinitionProblem({}, proposal.id)));
    for (const { id, label } of proposal.parents) {
      const parent = internEntity(ontology, id);
      if (parent === term) problems.push({ code: problemCodes.duplicate, message: "It would be its own parent." });
      if (!ontology.getTerm(term).excludedParents.includes(parent)) continue;
      const message = `excluded_subClassOf rules out the parent ${quoteLabel(label)}.`;
      problems.push({ code: problemCodes.excludedParent, message });
    }
    return problems;
  }

  private readonly toEntity = (entity: Id): LabeledEntity => {
    const { ontology, language } = this.definer;
    const id = ontology.getId(entity);
    return { id, label: ontology.label(entity, language) ?? this.assumedTerms.findNewTerm(id)?.label ?? id };
  };
}

function toProposalProblem({ code, message }: ProposalProblem): ProposalProblem {
  return { code, message };
}
