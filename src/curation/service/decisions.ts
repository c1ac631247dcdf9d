import { quoteExcerpt } from "../../core/error.ts";
import { thresholds } from "../../definer/evaluation/term-result.ts";
import type { LabeledEntity } from "../../definer/proposal.ts";
import { createEditConflictError, createInvalidDecisionError, reviewCodes } from "../errors.ts";
import { computeBulkScores } from "../review/bulk.ts";
import {
  getConjunctKey,
  getGivenParents,
  getRejectedConjuncts,
  getRetainedConjuncts,
  type QueueEntry,
  type ReviewDecision,
  toAssertedProposal,
  toGivenParent,
} from "../review/decision.ts";
import type { ProposalCheckResult } from "../review/proposal-checker.ts";
import { getRejectionKeys } from "../review/rejections.ts";
import type { ReviewService } from "./review.ts";
import type { CommitResult } from "./store.ts";

/** Returns the effect of `decision`, which defaults to the term's current decision. */
export async function checkDecision(
  review: ReviewService,
  id: string,
  decision: ReviewDecision = review.queue.getEntry(id).decision,
): Promise<ProposalCheckResult> {
  const entry = review.queue.getEntry(id);
  const { proposal, mintedId } = entry;
  // `decision` may change the term's own rejections, so the stored ones are ignored.
  const ownRejectionKeys = new Set(getRejectedConjuncts(entry).map(getConjunctKey));
  const keys = getRejectionKeys(proposal);
  const storedRejections = (await review.store.rejections.read())
    .filter(({ term, conjunct }) => keys.includes(term.id) && !ownRejectionKeys.has(getConjunctKey(conjunct)))
    .map(({ conjunct }) => conjunct);
  const checkResult = await review.callWorker("checkProposal", {
    proposal: {
      ...toAssertedProposal({ proposal, decision }),
      ...(mintedId && { id: mintedId, provisional: undefined }),
    },
    rejected: [...storedRejections, ...decision.conjuncts.filter(({ rejected }) => rejected)],
  });
  const dependencyWarnings = review.queue.getUnacceptedDependencies(decision).map((dependency) => ({
    code: reviewCodes.unacceptedDependency,
    message: `It names the new term ${quoteExcerpt(dependency.proposal.label)}, which is ${dependency.decision.state}.`,
  }));
  return { ...checkResult, warnings: [...checkResult.warnings, ...dependencyWarnings] };
}

/**
 * `revision` is the entry's revision that the client last read. A term is accepted only if its check finds no
 * problem.
 */
export function recordDecision(
  review: ReviewService,
  id: string,
  revision: number,
  requested: ReviewDecision,
): Promise<CommitResult> {
  // The check runs inside the serialized commit, so that two concurrent requests cannot accept conflicting terms.
  return review.commit(async () => {
    const decision = await restoreGivenParents(review, review.getEditableEntry(id, revision), requested);
    if (decision.state === "accepted") {
      if (getRetainedConjuncts(decision).length === 0)
        throw createInvalidDecisionError(
          `There is nothing to accept: ${id} has no conjunct.`,
          "Add a conjunct, or skip the term.",
        );
      const [problem] = (await checkDecision(review, id, decision)).problems;
      if (problem !== undefined) throw createInvalidDecisionError(problem.message, "Edit the axiom, or reject it.");
    }
    return { type: "decided", decisions: [{ id, ...decision }] };
  });
}

/** Undoes the event with this `revision`, unless one of its terms has changed since. */
export function undoEvent(review: ReviewService, revision: number): Promise<CommitResult> {
  return review.commit(() => ({ type: "undone", undoes: revision }));
}

export async function getBulkCounts(review: ReviewService): Promise<{ threshold: number; terms: number }[]> {
  const scores = [...computeBulkScores(review.queue, await review.store.rejections.read()).values()];
  return thresholds.map((threshold) => ({ threshold, terms: scores.filter((score) => score >= threshold).length }));
}

/**
 * Accepts the terms whose bulk score is at least `minScore`. It excludes, as `heldBack`, each that conflicts with an
 * accepted or earlier term, and each that references an excluded term. It throws if `expectedCount` is given and is
 * not the number of terms at `minScore`.
 */
export async function acceptAboveThreshold(
  review: ReviewService,
  minScore: number,
  expectedCount?: number,
): Promise<CommitResult & { heldBack: LabeledEntity[] }> {
  const heldBack = new Set<QueueEntry>();
  const commit = await review.commit(async () => {
    const scores = computeBulkScores(review.queue, await review.store.rejections.read());
    const candidates = [...scores].filter(([, score]) => score >= minScore).map(([entry]) => entry);
    if (expectedCount !== undefined && expectedCount !== candidates.length)
      throw createEditConflictError(
        `The queue, which has ${candidates.length} terms at this score and not ${expectedCount},`,
      );
    for (const id of await review.callWorker("findConflicts", candidates.map(toAssertedProposal)))
      heldBack.add(review.queue.getEntry(id));
    const dependents = new Map<QueueEntry, QueueEntry[]>();
    for (const entry of candidates)
      for (const dependency of review.queue.getUnacceptedDependencies(entry.decision))
        dependents.getOrInsert(dependency, []).push(entry);
    for (const entry of heldBack) for (const dependent of dependents.get(entry) ?? []) heldBack.add(dependent);
    const accepted = candidates.filter((entry) => !heldBack.has(entry));
    return {
      type: "decided",
      decisions: accepted.map(({ proposal, decision }) => ({ id: proposal.id, ...decision, state: "accepted" })),
    };
  });
  return { ...commit, heldBack: Array.from(heldBack, ({ proposal: { id, label } }) => ({ id, label })) };
}

/** Adds each given parent that the entry's conjuncts entailed, and those of `decision` do not. */
async function restoreGivenParents(
  review: ReviewService,
  entry: QueueEntry,
  decision: ReviewDecision,
): Promise<ReviewDecision> {
  const { proposal } = entry;
  const listedKeys = new Set([...entry.decision.conjuncts, ...decision.conjuncts].map(getConjunctKey));
  const givenParents = getGivenParents(proposal).filter(({ id }) => !listedKeys.has(id));
  const retainedKeys = new Set(getRetainedConjuncts(decision).map(getConjunctKey));
  if (
    givenParents.length === 0 ||
    getRetainedConjuncts(entry.decision).every((conjunct) => retainedKeys.has(getConjunctKey(conjunct)))
  )
    return decision;
  const [before, after] = [toAssertedProposal(entry), toAssertedProposal({ proposal, decision })];
  const lostParents = await review.callWorker("findLostParents", { givenParents, before, after });
  return {
    ...decision,
    conjuncts: [...decision.conjuncts, ...lostParents.map((parent) => toGivenParent(parent, decision.kind))],
  };
}
