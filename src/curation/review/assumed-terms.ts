import { axiomsOf, type ProposalLogic } from "../../definer/axioms.ts";
import type { Definer } from "../../definer/definer.ts";
import { getConjunctEntities, type LabeledEntity, listConjuncts, type Proposal } from "../../definer/proposal.ts";
import type { Id } from "../../owl/model/syntax.ts";
import type { Assumption } from "../../owl/reasoner/reasoner.ts";
import { normalizeName } from "../patch/submission.ts";
import { type QueueEntry, type ReviewState, toAssertedProposal } from "./decision.ts";

/** The fields of a queued term that the reasoner needs. */
export interface QueuedTerm extends ProposalLogic, Pick<Proposal, "label" | "existing"> {
  readonly state: ReviewState;
}

export function toQueuedTerm(entry: QueueEntry): QueuedTerm {
  const { id, label, existing, kind, parents, restrictions } = toAssertedProposal(entry);
  return { id, label, existing, kind, parents, restrictions, state: entry.decision.state };
}

/**
 * Keeps the accepted terms assumed in the reasoner, so that each check includes the batch so far. Checking an accepted
 * term retracts it and every later assumption. The terms are therefore assumed in layers of decreasing size and
 * decreasing queue distance from the current term, so that moving to the next term retracts few.
 */
export class AssumedTerms {
  private readonly definer: Definer;
  private readonly termsById = new Map<string, QueuedTerm>();
  private readonly queueIndexById = new Map<string, number>();
  private readonly layers: { readonly terms: readonly QueuedTerm[]; readonly assumption: Assumption }[] = [];
  /** Has an entry only for terms that are currently assumed. */
  private readonly layerIndexById = new Map<string, number>();
  /** The accepted terms that are in no layer. */
  private readonly unassumedTermsById = new Map<string, QueuedTerm>();
  /** The ids of the accepted new terms, by normalized label. */
  private readonly acceptedIdsByLabel = new Map<string, Set<string>>();

  constructor(definer: Definer) {
    this.definer = definer;
  }

  update(terms: readonly QueuedTerm[]): void {
    for (const term of terms) {
      const { id, state } = term;
      this.remove(id);
      if (!this.queueIndexById.has(id)) this.queueIndexById.set(id, this.queueIndexById.size);
      if (state !== "applied") this.termsById.set(id, term);
      if (state !== "accepted") continue;
      this.unassumedTermsById.set(id, term);
      if (!term.existing)
        this.acceptedIdsByLabel.getOrInsertComputed(normalizeName(term.label), () => new Set()).add(id);
    }
  }

  remove(id: string): void {
    this.retractTerm(id);
    const term = this.termsById.get(id);
    if (term?.state === "accepted") this.acceptedIdsByLabel.get(normalizeName(term.label))?.delete(id);
    this.termsById.delete(id);
    this.unassumedTermsById.delete(id);
  }

  /** Returns the id of another accepted new term that has the same label. */
  findAcceptedIdWithSameLabel({ id, label }: LabeledEntity): string | undefined {
    return this.acceptedIdsByLabel
      .get(normalizeName(label))
      ?.values()
      .find((otherId) => otherId !== id);
  }

  /** Returns the queued terms that are not in the ontology. */
  getNewTerms(): QueuedTerm[] {
    return [...this.termsById.values()].filter(({ existing }) => !existing);
  }

  findNewTerm(id: string): QueuedTerm | undefined {
    const term = this.termsById.get(id);
    return term?.existing ? undefined : term;
  }

  /** Calls `callback` with the other accepted terms, and the new terms that `currentTerm` depends on, assumed. */
  withAssumptions<Result>(currentTerm: ProposalLogic, callback: () => Result): Result {
    this.retractTerm(currentTerm.id);
    const getDistance = ({ id }: ProposalLogic): number =>
      Math.abs((this.queueIndexById.get(id) ?? 0) - (this.queueIndexById.get(currentTerm.id) ?? 0));
    const otherTerms = [...this.unassumedTermsById.values()].filter(({ id }) => id !== currentTerm.id);
    otherTerms.sort((a, b) => getDistance(a) - getDistance(b));
    while (otherTerms.length > 0) this.addLayer(otherTerms.splice(Math.floor(otherTerms.length / 4)));
    return this.definer.reasoner.whatIf(this.getAxioms(this.findUnacceptedDependencies(currentTerm)), callback);
  }

  /** Retracts every layer, which leaves only the ontology's axioms in the reasoner. */
  retractAll(): void {
    this.removeLayers(0);
  }

  private addLayer(terms: readonly QueuedTerm[]): void {
    for (const { id } of terms) {
      this.unassumedTermsById.delete(id);
      this.layerIndexById.set(id, this.layers.length);
    }
    this.layers.push({ terms, assumption: this.definer.reasoner.assume(this.getAxioms(terms)) });
  }

  private retractTerm(id: string): void {
    this.removeLayers(this.layerIndexById.get(id) ?? this.layers.length);
  }

  private removeLayers(startIndex: number): void {
    const removed = this.layers.splice(startIndex);
    removed[0]?.assumption.retract();
    for (const term of removed.flatMap(({ terms }) => terms)) {
      this.layerIndexById.delete(term.id);
      this.unassumedTermsById.set(term.id, term);
    }
  }

  /** Returns the new terms that `currentTerm` references, transitively, and that are not yet accepted. */
  private findUnacceptedDependencies(currentTerm: ProposalLogic): QueuedTerm[] {
    const visited = new Set<ProposalLogic>([currentTerm]);
    for (const term of visited) {
      for (const { id } of listConjuncts(term).flatMap((conjunct) => getConjunctEntities(conjunct))) {
        const dependency = this.findNewTerm(id);
        if (dependency !== undefined && id !== currentTerm.id && dependency.state !== "rejected")
          visited.add(dependency);
      }
    }
    return ([...visited].slice(1) as QueuedTerm[]).filter(({ state }) => state !== "accepted");
  }

  private getAxioms(terms: readonly ProposalLogic[]): Id[] {
    return terms.flatMap((term) => axiomsOf(this.definer.ontology, term));
  }
}
