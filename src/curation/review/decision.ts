import { problemCodes } from "../../definer/errors.ts";
import {
  getFillerClasses,
  type LabeledEntity,
  listConjuncts,
  type Proposal,
  type ProposedConjunct,
  type ProposedParent,
  partitionConjuncts,
} from "../../definer/proposal.ts";
import { toSubclassProposal } from "../../definer/validation/repair.ts";

/** A skipped term is deferred, and no rejection is recorded for it. An applied term is in the edit file. */
export type ReviewState = "pending" | "accepted" | "rejected" | "skipped" | "applied";

export type ReviewedConjunct = ProposedConjunct & { readonly rejected?: true };

/** The review state of a proposal, with the curator's edits to its conjuncts. */
export interface ReviewDecision {
  readonly state: ReviewState;
  readonly kind: "equivalent" | "subclass";
  readonly conjuncts: readonly ReviewedConjunct[];
}

export interface QueuedProposal extends Proposal {
  /** The parents that the term's row gives, including those that other conjuncts entail. */
  readonly givenParents?: readonly LabeledEntity[];
}

/** The fields of a term that the curator supplies. */
export const inputFields = [
  "label",
  "definition",
  "parents",
  "synonyms",
  "references",
  "contributors",
  "comment",
  "trackerItems",
] as const;

export type InputField = (typeof inputFields)[number];

/** A term in the queue. Its spans are in code points, as in every file and response. */
export interface QueueEntry {
  readonly proposal: QueuedProposal;
  readonly decision: ReviewDecision;
  /** The revision of the event that last changed the entry. */
  readonly revision: number;
  /** The id minted for a provisional key when the term was applied. */
  readonly mintedId?: string;
  /** The fields that changed after the curator had worked on the term. The next accept, reject or skip clears them. */
  readonly changedFields?: readonly InputField[];
}

/** A proposal without `givenParents`, as in a version 1 log, has only the evidence of its conjuncts. */
export function getGivenParents(proposal: QueuedProposal): readonly LabeledEntity[] {
  const parents = [...proposal.parents, ...proposal.considered.parents];
  return proposal.givenParents ?? parents.filter(({ evidence }) => evidence.some((item) => "given" in item));
}

/** If `kind` is "equivalent", the parent is a plain superclass in addition to the equivalence. */
export function toGivenParent({ id, label }: LabeledEntity, kind: Proposal["kind"]): ProposedParent {
  return { id, label, score: 1, evidence: [{ given: true }], ...(kind === "equivalent" && { defining: false }) };
}

export function createPendingDecision(proposal: Proposal): ReviewDecision {
  const kind = proposal.kind === "equivalent" ? "equivalent" : "subclass";
  return { state: "pending", kind, conjuncts: listConjuncts(proposal) };
}

/** Returns a key that is equal for structurally equal conjuncts, regardless of scores, labels and evidence. */
export function getConjunctKey(conjunct: ProposedConjunct): string {
  if (!("role" in conjunct)) return conjunct.id;
  const nested = (conjunct.filler.restrictions ?? []).map(getConjunctKey).sort();
  const classIds = getFillerClasses(conjunct.filler)
    .map(({ id }) => id)
    .sort();
  return `${conjunct.role.id} (${[...classIds, ...nested].join(" ")})`;
}

function getDefinitionKey(conjuncts: readonly ProposedConjunct[]): string {
  return conjuncts
    .filter(({ defining }) => defining !== false)
    .map(getConjunctKey)
    .sort()
    .join();
}

export function getRetainedConjuncts({ conjuncts }: ReviewDecision): ProposedConjunct[] {
  return conjuncts.filter(({ rejected }) => !rejected);
}

/**
 * Rejecting a proposal rejects each of its conjuncts, except those that the curator supplied. A label mismatch (AX362)
 * asserts none, so rejecting it rejects the conjuncts that the label implies.
 */
export function getRejectedConjuncts({
  proposal,
  decision,
}: Pick<QueueEntry, "proposal" | "decision">): ProposedConjunct[] {
  const { state, conjuncts } = decision;
  const isProposed = ({ evidence }: ProposedConjunct): boolean => !evidence.some((item) => "given" in item);
  const rejected = conjuncts.filter((conjunct) => conjunct.rejected || (state === "rejected" && isProposed(conjunct)));
  if (state !== "rejected" || !proposal.problems.some(({ code }) => code === problemCodes.labelMismatch))
    return rejected;
  return [...rejected, ...getAlternatives(proposal, decision)];
}

/** Returns the considered or replaced conjuncts that are not in the decision, in descending order of score. */
export function getAlternatives(proposal: Proposal, { conjuncts }: ReviewDecision): ProposedConjunct[] {
  const usedKeys = new Set(conjuncts.map(getConjunctKey));
  return [...listConjuncts(proposal), ...listConjuncts(proposal.considered)]
    .filter((conjunct) => !usedKeys.has(getConjunctKey(conjunct)))
    .sort((a, b) => b.score - a.score);
}

/** Returns the proposal with the decision's kind and non-rejected conjuncts. */
export function toAssertedProposal({ proposal, decision }: Pick<QueueEntry, "proposal" | "decision">): Proposal {
  const retained = getRetainedConjuncts(decision);
  const { givenParents: _, pattern, ...fields } = proposal;
  const followsPattern =
    pattern !== undefined && getDefinitionKey(retained) === getDefinitionKey(listConjuncts(proposal));
  const fullProposal = {
    ...fields,
    ...(followsPattern && { pattern }),
    kind: decision.kind,
    ...partitionConjuncts(retained),
  };
  return decision.kind === "equivalent" && retained.some(({ defining }) => defining !== false)
    ? fullProposal
    : toSubclassProposal(fullProposal);
}

/** Like `toAssertedProposal`, but `considered` also includes the conjuncts that the curator replaced. */
export function toReviewedProposal(entry: QueueEntry): Proposal {
  return {
    ...toAssertedProposal(entry),
    considered: partitionConjuncts(getAlternatives(entry.proposal, entry.decision)),
  };
}

/** Whether the decision's kind or conjuncts differ from the proposal's. */
export function isEdited({ proposal, decision }: QueueEntry): boolean {
  const { kind, conjuncts } = createPendingDecision(proposal);
  const getSignature = (conjunct: ReviewedConjunct): string =>
    [getConjunctKey(conjunct), conjunct.rejected, conjunct.defining, "role" in conjunct && conjunct.group].join();
  const isChanged = (conjunct: ReviewedConjunct, index: number): boolean =>
    conjunct !== conjuncts[index] && getSignature(conjunct) !== getSignature(conjuncts[index]);
  return decision.kind !== kind || decision.conjuncts.length !== conjuncts.length || decision.conjuncts.some(isChanged);
}

/** Returns the minimum score of the non-rejected conjuncts, or null if there are none. */
export function getDecisionScore(decision: ReviewDecision): number | null {
  const scores = getRetainedConjuncts(decision).map(({ score }) => score);
  return scores.length === 0 ? null : Math.min(...scores);
}
