import {
  createPendingDecision,
  getAlternatives,
  getConjunctKey,
  type QueueEntry,
  type ReviewDecision,
} from "../../src/curation/review/decision.ts";
import type { ProposedConjunct } from "../../src/definer/proposal.ts";

/* Each edit returns the resulting decision. An edited term is pending again. */

export type Edit = (entry: QueueEntry) => ReviewDecision;

/** Toggles the rejection of the conjunct at `index`. An index past the last conjunct adds that alternative. */
export function toggleConjunct(index: number): Edit {
  return (entry) => {
    const { proposal, decision } = entry;
    const conjunct = decision.conjuncts[index];
    if (conjunct === undefined) {
      const alternative = getAlternatives(proposal, decision)[index - decision.conjuncts.length];
      if (alternative === undefined) return decision;
      // The equivalence already covers the text without it, so it is added as a plain superclass.
      const defining =
        decision.kind === "equivalent" && isConsidered(entry, alternative) ? false : alternative.defining;
      return upsertConjunct({ ...alternative, objection: undefined, defining })(entry);
    }
    const conjuncts = decision.conjuncts.with(index, { ...conjunct, rejected: conjunct.rejected ? undefined : true });
    if (conjunct.defining === false) return { ...decision, state: "pending", conjuncts };
    // Without one of its defining conjuncts, an equivalence no longer covers the text.
    const { kind, conjuncts: proposed } = createPendingDecision(proposal);
    const retainedKeys = new Set(conjuncts.filter(({ rejected }) => !rejected).map(getConjunctKey));
    const isComplete =
      conjunct.rejected &&
      proposed.every((candidate) => candidate.defining === false || retainedKeys.has(getConjunctKey(candidate)));
    const isEquivalent = conjunct.rejected && (decision.kind === "equivalent" || (isComplete && kind === "equivalent"));
    return { state: "pending", kind: isEquivalent ? "equivalent" : "subclass", conjuncts };
  };
}

function isConsidered({ proposal: { considered } }: QueueEntry, conjunct: ProposedConjunct): boolean {
  return [...considered.parents, ...considered.restrictions].includes(conjunct);
}

/** Replaces the conjunct at `index`, or appends if `index` is undefined. Duplicates are removed. */
export function upsertConjunct(conjunct: ProposedConjunct, index?: number): Edit {
  return ({ decision }) => {
    const conjuncts =
      index === undefined ? [...decision.conjuncts, conjunct] : decision.conjuncts.with(index, conjunct);
    return {
      ...decision,
      state: "pending",
      conjuncts: conjuncts.filter(
        (candidate) => candidate === conjunct || getConjunctKey(candidate) !== getConjunctKey(conjunct),
      ),
    };
  };
}

/** Removes a conjunct without recording a rejection. */
export function removeConjunct(index: number): Edit {
  return ({ decision }) => {
    const { defining, rejected } = decision.conjuncts[index];
    const kind = defining === false || rejected ? decision.kind : "subclass";
    return { state: "pending", kind, conjuncts: decision.conjuncts.toSpliced(index, 1) };
  };
}

export function setKind(kind?: ReviewDecision["kind"]): Edit {
  return ({ decision }) => {
    const newKind = kind ?? (decision.kind === "equivalent" ? "subclass" : "equivalent");
    return newKind === decision.kind ? decision : { ...decision, state: "pending", kind: newKind };
  };
}
