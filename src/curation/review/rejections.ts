import { axiomsOf, createExpression, internEntity } from "../../definer/axioms.ts";
import { createProvisionalKey, sortByDependency } from "../../definer/decoding/batch.ts";
import type { Definer } from "../../definer/definer.ts";
import {
  getConjunctEntities,
  type LabeledEntity,
  listConjuncts,
  type Proposal,
  type ProposedConjunct,
  partitionConjuncts,
} from "../../definer/proposal.ts";
import { filterConjuncts, toSubclassProposal } from "../../definer/validation/repair.ts";
import { quoteLabel, toManchester } from "../../owl/model/manchester.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import type { Assumption, Changes } from "../../owl/reasoner/reasoner.ts";
import { reviewCodes } from "../errors.ts";
import { toGivenParent } from "./decision.ts";
import { findLostParents } from "./given-parents.ts";

/** A curator's statement that `term` is not a subclass of `conjunct`. */
export interface Rejection {
  readonly term: LabeledEntity;
  readonly conjunct: ProposedConjunct;
  /** The cells of the columns that a team has added to the table, by column name. */
  readonly extraCells?: Readonly<Record<string, string>>;
}

/**
 * Returns the ids that a term's rejections may use. A rejection made before the id was minted has the provisional key.
 */
export function getRejectionKeys({ id, label }: LabeledEntity): string[] {
  return [...new Set([id, createProvisionalKey(label)])];
}

/** Formats a conjunct in Manchester syntax, with the labels stored in it. */
export function formatConjunct(ontology: Ontology, conjunct: ProposedConjunct): string {
  const entities = [...getConjunctEntities(conjunct), ...getConjunctEntities(conjunct, "role")];
  const labels = new Map(entities.map(({ id, label }) => [internEntity(ontology, id), quoteLabel(label || id)]));
  return toManchester(ontology.syntax, createExpression(ontology, conjunct), (entity) => labels.get(entity) ?? "");
}

/**
 * Returns the proposals without any conjunct that would entail a rejected subsumption: alone, with the term's other
 * conjuncts, or through other terms of the batch. `givenParents` is the result of `resolveGivenParents`; a given parent
 * that only a removed conjunct entailed is asserted.
 */
export function removeRejectedConjuncts(
  definer: Definer,
  proposals: readonly Proposal[],
  rejections: readonly Rejection[],
  givenParents: readonly (readonly LabeledEntity[])[] = [],
): Proposal[] {
  const filtered = [...proposals];
  if (rejections.length === 0) return filtered;
  const filter = new RejectionFilter(definer, proposals, rejections);
  try {
    for (const index of sortByDependency(proposals))
      filtered[index] = filter.filterAndAssume(proposals[index], givenParents[index] ?? []);
    return filtered.map((proposal) => filter.removeRejectedAlternatives(proposal));
  } finally {
    filter.retractAssumptions();
  }
}

/**
 * Assumes an axiom `term and conjunct SubClassOf probeClass` for each rejection. Any axiom that entails a rejected
 * subsumption then makes the term a subclass of its probe class, which the reasoner's changes report at no extra cost.
 */
class RejectionFilter {
  private readonly definer: Definer;
  private readonly rejectedExpressionsByTerm = new Map<Id, Id[]>();
  private readonly termsByProbeClass = new Map<Id, Id>();
  private readonly assumption: Assumption;

  constructor(definer: Definer, proposals: readonly Proposal[], rejections: readonly Rejection[]) {
    const { ontology, reasoner } = definer;
    const { syntax } = ontology;
    const idsByKey = new Map(
      proposals.flatMap((proposal) => getRejectionKeys(proposal).map((key) => [key, proposal.id])),
    );
    for (const { id } of proposals) idsByKey.set(id, id);
    const axioms = rejections.map(({ term, conjunct }, index) => {
      const [entity, expression] = [
        internEntity(ontology, idsByKey.get(term.id) ?? term.id),
        createExpression(ontology, conjunct),
      ];
      const probeClass = syntax.iri(`urn:axiomine:rejection:${index}`);
      this.rejectedExpressionsByTerm.getOrInsert(entity, []).push(expression);
      this.termsByProbeClass.set(probeClass, entity);
      return syntax.createSubClassOf(syntax.and([entity, expression]), probeClass);
    });
    this.definer = definer;
    this.assumption = reasoner.assume(axioms);
  }

  /** Retains the conjuncts that entail no probe subsumption, in descending order of score, and assumes the result. */
  filterAndAssume(proposal: Proposal, givenParents: readonly LabeledEntity[]): Proposal {
    const { ontology, reasoner } = this.definer;
    const conjuncts = listConjuncts(proposal);
    if (!conjuncts.some((conjunct) => this.isRejected(proposal, conjunct))) {
      const { changes, retract } = reasoner.assume(axiomsOf(ontology, proposal));
      if (!this.hasProbeSubsumption(changes)) return proposal;
      retract();
    }
    const isAllowed = (candidate: Proposal): boolean =>
      !reasoner.whatIf(axiomsOf(ontology, candidate), this.hasProbeSubsumption);
    const retained = new Set<ProposedConjunct>();
    for (const conjunct of conjuncts.toSorted((a, b) => b.score - a.score)) {
      const candidate = toSubclassProposal(
        filterConjuncts(proposal, (other) => other === conjunct || retained.has(other)),
      );
      if (!this.isRejected(proposal, conjunct) && isAllowed(candidate)) retained.add(conjunct);
    }
    const reduced = filterConjuncts(proposal, (conjunct) => retained.has(conjunct));
    let allowed = isAllowed(reduced) ? reduced : toSubclassProposal(reduced);
    for (const parent of findLostParents(this.definer, givenParents, proposal, allowed)) {
      const conjunct = toGivenParent(parent, allowed.kind);
      const kind = allowed.kind === "none" ? "subclass" : allowed.kind;
      const candidate = { ...allowed, kind, parents: [...allowed.parents, conjunct] };
      if (!this.isRejected(proposal, conjunct) && isAllowed(candidate)) allowed = candidate;
    }
    reasoner.assume(axiomsOf(ontology, allowed));
    const removedTexts = conjuncts
      .filter((conjunct) => !retained.has(conjunct))
      .map((conjunct) => formatConjunct(ontology, conjunct));
    const message = `Left out, because of an earlier rejection: ${removedTexts.join("; ") || "the equivalence"}.`;
    return { ...allowed, problems: [...proposal.problems, { code: reviewCodes.rejected, message }] };
  }

  removeRejectedAlternatives(proposal: Proposal): Proposal {
    const considered = listConjuncts(proposal.considered).filter((conjunct) => !this.isRejected(proposal, conjunct));
    return { ...proposal, considered: partitionConjuncts(considered) };
  }

  retractAssumptions(): void {
    this.assumption.retract();
  }

  /** A rejected conjunct that is already entailed causes no new probe subsumption, so each is also tested directly. */
  private isRejected({ id }: Proposal, conjunct: ProposedConjunct): boolean {
    const { ontology, reasoner } = this.definer;
    const rejected = this.rejectedExpressionsByTerm.get(internEntity(ontology, id)) ?? [];
    return rejected.some((expression) => reasoner.isSubClassOf(createExpression(ontology, conjunct), expression));
  }

  private readonly hasProbeSubsumption = ({ moved }: Changes): boolean =>
    moved.some(({ subclass, parents }) => parents.some((parent) => this.termsByProbeClass.get(parent) === subclass));
}

export interface RejectionChange {
  readonly removed: readonly Rejection[];
  readonly added: readonly Rejection[];
}

/** The change that belongs to the log's event with this `revision`. */
export interface RejectionJournal extends RejectionChange {
  readonly revision: number;
}
