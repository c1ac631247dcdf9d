import { isDeepStrictEqual } from "node:util";
import { problemCodes } from "../../definer/errors.ts";
import { type Evidence, listConjuncts, type ProposedConjunct, type TermDetails } from "../../definer/proposal.ts";
import {
  createPendingDecision,
  getConjunctKey,
  getGivenParents,
  getRejectedConjuncts,
  type InputField,
  inputFields,
  isEdited,
  type QueuedProposal,
  type QueueEntry,
  type ReviewDecision,
  type ReviewedConjunct,
  toGivenParent,
} from "./decision.ts";

/** A term of the queue after its input has changed. */
export interface EntryUpdate extends Pick<QueueEntry, "proposal" | "decision" | "changedFields"> {
  /** Its id before the update. A provisional key changes with the label. */
  readonly previousId: string;
}

/** Whether replacing the entry would lose a decision, an edit or a change that awaits review. */
export function hasCuratorWork(entry: QueueEntry): boolean {
  return entry.decision.state !== "pending" || entry.changedFields !== undefined || isEdited(entry);
}

/** Returns the fields of the curator's input that differ between two proposals for one term. */
export function findChangedFields(before: QueuedProposal, after: QueuedProposal): InputField[] {
  return inputFields.filter((field) => !isDeepStrictEqual(getInputValue(before, field), getInputValue(after, field)));
}

export function getTermDetails({
  references,
  synonyms,
  contributors,
  comment,
  trackerItems,
}: TermDetails): TermDetails {
  return { references, synonyms, contributors, comment, trackerItems };
}

/**
 * Merges the curator's work on `entry` into a new proposal. The result is pending. Edited conjuncts and rejections are
 * retained; conjuncts that were never edited are replaced by those of `proposal`, unless `keepsConjuncts` is set.
 */
export function mergeProposal(entry: QueueEntry, proposal: QueuedProposal, keepsConjuncts = false): EntryUpdate {
  const changes = new Set([...(entry.changedFields ?? []), ...findChangedFields(entry.proposal, proposal)]);
  const rejected = getRejectedConjuncts(entry).map((conjunct): ReviewedConjunct => ({ ...conjunct, rejected: true }));
  const { state } = entry.decision;
  const retainsConjuncts = keepsConjuncts || (state !== "applied" && state !== "rejected" && isEdited(entry));
  // A rejected term takes the new conjuncts, in addition to those that the curator added.
  const addedByCurator = state === "rejected" && isEdited(entry) ? withCurrentParents(entry, proposal).conjuncts : [];
  const { kind, conjuncts } = retainsConjuncts ? withCurrentParents(entry, proposal) : createPendingDecision(proposal);
  const rejectedByKey = new Map(rejected.map((conjunct) => [getConjunctKey(conjunct), conjunct]));
  const merged = new Map(
    [...conjuncts, ...addedByCurator, ...rejectedByKey.values()].map((conjunct) => [
      getConjunctKey(conjunct),
      conjunct,
    ]),
  );
  const losesDefiningConjunct = conjuncts.some(
    (conjunct) => !conjunct.rejected && conjunct.defining !== false && rejectedByKey.has(getConjunctKey(conjunct)),
  );
  return {
    previousId: entry.proposal.id,
    proposal,
    decision: {
      state: "pending",
      kind: losesDefiningConjunct ? "subclass" : kind,
      conjuncts: Array.from(merged.values(), (conjunct) => withCurrentEvidence(conjunct, entry.proposal, proposal)),
    },
    changedFields: inputFields.filter((field) => changes.has(field)),
  };
}

/** Returns a value that is equal for two proposals if the field differs only in the order of its items. */
function getInputValue(proposal: QueuedProposal, field: InputField): string | string[] {
  switch (field) {
    case "parents": {
      const unresolved = proposal.problems.filter(({ code }) => code === problemCodes.unknownParent);
      return [...getGivenParents(proposal).map(({ id }) => id), ...unresolved.map(({ message }) => message)].sort();
    }
    case "synonyms":
      return (proposal.synonyms ?? []).map(({ scope, text }) => `${scope} ${text}`).sort();
    case "references":
    case "contributors":
    case "trackerItems":
      return (proposal[field] ?? []).toSorted();
    default:
      return proposal[field] ?? "";
  }
}

/** Returns the entry's decision without the parents that are no longer given, and with those that are newly given. */
function withCurrentParents({ proposal: previous, decision }: QueueEntry, proposal: QueuedProposal): ReviewDecision {
  const [before, after] = [previous, proposal].map(getGivenParents);
  const removedIds = new Set(before.map(({ id }) => id)).difference(new Set(after.map(({ id }) => id)));
  const isRemoved = (conjunct: ReviewedConjunct): boolean =>
    !conjunct.rejected && removedIds.has(getConjunctKey(conjunct));
  const losesDefiningConjunct = decision.conjuncts.some(
    (conjunct) => isRemoved(conjunct) && conjunct.defining !== false,
  );
  const kind = losesDefiningConjunct ? "subclass" : decision.kind;
  const knownKeys = new Set([...before.map(({ id }) => id), ...decision.conjuncts.map(getConjunctKey)]);
  const added = after.filter(({ id }) => !knownKeys.has(id)).map((parent) => toGivenParent(parent, kind));
  return { ...decision, kind, conjuncts: [...decision.conjuncts.filter((conjunct) => !isRemoved(conjunct)), ...added] };
}

/** Spans into a text that has changed are replaced by those of the same conjunct in `proposal`, if it has one. */
function withCurrentEvidence<ConjunctType extends ProposedConjunct>(
  conjunct: ConjunctType,
  previous: QueuedProposal,
  proposal: QueuedProposal,
): ConjunctType {
  const current = [...listConjuncts(proposal), ...listConjuncts(proposal.considered)].find(
    (other) => getConjunctKey(other) === getConjunctKey(conjunct),
  );
  if (current === conjunct) return conjunct;
  const isStale = (item: Evidence): boolean => "span" in item && previous[item.field] !== proposal[item.field];
  const evidence = [
    ...conjunct.evidence.filter((item) => !isStale(item)),
    ...(current?.evidence.filter(isStale) ?? []),
  ];
  if (!("role" in conjunct) || conjunct.filler.restrictions === undefined) return { ...conjunct, evidence };
  const restrictions = conjunct.filler.restrictions.map((restriction) =>
    withCurrentEvidence(restriction, previous, proposal),
  );
  return { ...conjunct, evidence, filler: { ...conjunct.filler, restrictions } };
}
