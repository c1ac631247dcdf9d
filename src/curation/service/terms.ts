import { quoteExcerpt } from "../../core/error.ts";
import { createProvisionalKey } from "../../definer/decoding/batch.ts";
import { getConjunctEntities, listConjuncts, type TermToDefine } from "../../definer/proposal.ts";
import { createInvalidDecisionError } from "../errors.ts";
import { getGivenParents, type QueuedProposal, type QueueEntry } from "../review/decision.ts";
import { findChangedFields, getTermDetails, hasCuratorWork, mergeProposal } from "../review/merge.ts";
import { getNamedClasses } from "../review/queue.ts";
import { getRejectionKeys } from "../review/rejections.ts";
import type { ReviewService } from "./review.ts";
import type { CommitResult } from "./store.ts";

/** Returns the record that `define --state` prints, without modifying the queue. */
export async function defineTerm(review: ReviewService, term: TermToDefine): Promise<string> {
  const rejections = await review.store.rejections.read();
  return review.callWorker("defineTerm", { term, rejections });
}

/**
 * Adds a term to the queue. For a term that is already queued, only a non-empty `term.definition` is applied, and
 * the result then has `undoRevision`. Its details, given parents and the curator's edits are preserved.
 */
export async function addTerm(
  review: ReviewService,
  term: TermToDefine,
): Promise<QueueEntry & { undoRevision?: number }> {
  let id = term.id ?? createProvisionalKey(term.label);
  let isUpdate = false;
  const { revision } = await review.commit(async () => {
    const proposal = await review.callWorker("propose", {
      term,
      context: [],
      otherTerms: listNewTerms(review),
      rejections: await review.store.rejections.read(),
    });
    id = proposal.id;
    const entry = review.queue.findEntry(id);
    if (entry === undefined || (entry.decision.state === "applied" && proposal.existing))
      return { type: "proposed", proposals: [proposal] };
    const { label, definition } = entry.proposal;
    if (!term.definition || term.definition === definition) return { type: "proposed", proposals: [] };
    review.getEditableEntry(id, entry.revision);
    isUpdate = true;
    return {
      type: "updated",
      updates: [mergeProposal(entry, await redefineTerm(review, entry, label, term.definition))],
    };
  });
  return { ...review.queue.getEntry(id), undoRevision: isUpdate ? revision : undefined };
}

/** Returns the queue's new terms, which other terms may refer to, except those that are rejected or already applied. */
export function listNewTerms(review: ReviewService, excludedId?: string): TermToDefine[] {
  return review.queue
    .getEntries()
    .filter(
      ({ proposal, decision: { state } }) =>
        !proposal.existing && proposal.id !== excludedId && state !== "rejected" && state !== "applied",
    )
    .map(({ proposal: { id, provisional, label, synonyms } }) => ({
      id: provisional ? undefined : id,
      label,
      synonyms,
    }));
}

/** Changes a new term's label, and its provisional key with it, in every term of the queue. */
export function relabelTerm(review: ReviewService, id: string, revision: number, label: string): Promise<CommitResult> {
  return review.commit(async () => {
    const entry = review.getEditableEntry(id, revision);
    if (entry.proposal.existing)
      throw createInvalidDecisionError(
        `${id} is an existing term, so its label comes from the ontology.`,
        "Change it in your editor.",
      );
    const newId = entry.proposal.provisional ? createProvisionalKey(label) : id;
    if (newId !== id && review.queue.findEntry(newId) !== undefined)
      throw createInvalidDecisionError(
        `The queue already has a term labelled ${quoteExcerpt(label)}.`,
        "Remove one of the two.",
      );
    const proposal = await redefineTerm(review, entry, label, entry.proposal.definition);
    if (findChangedFields(entry.proposal, proposal).length === 0) return { type: "updated", updates: [] };
    const { changedFields } = entry;
    return {
      type: "updated",
      updates: [{ ...mergeProposal(entry, proposal, hasCuratorWork(entry)), changedFields }],
    };
  });
}

/** Removes a term from the queue. Its rejections stay in the table. */
export function removeTerm(review: ReviewService, id: string, revision: number): Promise<CommitResult> {
  return review.commit(() => {
    const { proposal } = review.getEditableEntry(id, revision);
    const isDependent = ({ proposal: otherProposal, decision }: QueueEntry): boolean =>
      otherProposal.id !== id &&
      decision.state !== "rejected" &&
      getNamedClasses(decision).some((entity) => entity.id === id);
    const dependent = proposal.existing ? undefined : review.queue.getEntries().find(isDependent);
    if (dependent !== undefined)
      throw createInvalidDecisionError(
        `${quoteExcerpt(dependent.proposal.label)} names this term.`,
        "Edit or remove that term first.",
      );
    return { type: "removed", id };
  });
}

/** Defines the entry's term again with another label or definition, and with the rest of its input unchanged. */
async function redefineTerm(
  review: ReviewService,
  { proposal }: QueueEntry,
  label: string,
  definition: string,
): Promise<QueuedProposal> {
  const getInputId = ({ id, provisional }: QueuedProposal): string | undefined => (provisional ? undefined : id);
  const givenParents = getGivenParents(proposal);
  const namedIds = new Set(
    [...listConjuncts(proposal).flatMap((conjunct) => getConjunctEntities(conjunct)), ...givenParents].map(
      ({ id }) => id,
    ),
  );
  const context = [...namedIds]
    .flatMap((id) => review.queue.findEntry(id)?.proposal ?? [])
    .filter((otherProposal) => otherProposal.id !== proposal.id && !otherProposal.existing)
    .map((otherProposal) => ({
      id: getInputId(otherProposal),
      label: otherProposal.label,
      definition: otherProposal.definition,
    }));
  const parents = givenParents.map(({ id }) => id);
  const term = { ...getTermDetails(proposal), id: getInputId(proposal), label, definition, parents };
  const keys = getRejectionKeys(proposal);
  const rejections = (await review.store.rejections.read()).map((rejection) =>
    keys.includes(rejection.term.id)
      ? { ...rejection, term: { id: term.id ?? createProvisionalKey(label), label } }
      : rejection,
  );
  return review.callWorker("propose", { term, context, otherTerms: listNewTerms(review, proposal.id), rejections });
}
