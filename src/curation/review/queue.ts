import { createNotFoundError, quoteExcerpt } from "../../core/error.ts";
import {
  createFiller,
  getConjunctEntities,
  getFillerClasses,
  type LabeledEntity,
  listConjuncts,
  type ProposedConjunct,
  partitionConjuncts,
} from "../../definer/proposal.ts";
import { createEditConflictError, createUnacceptedDependencyError } from "../errors.ts";
import { isProvisional, normalizeName } from "../patch/submission.ts";
import {
  createPendingDecision,
  getDecisionScore,
  getRetainedConjuncts,
  isEdited,
  type QueuedProposal,
  type QueueEntry,
  type ReviewDecision,
  type ReviewState,
} from "./decision.ts";
import type { EntryUpdate } from "./merge.ts";
import type { Rejection } from "./rejections.ts";

export interface TermDecision extends ReviewDecision {
  readonly id: string;
}

export interface AppliedTerm {
  readonly id: string;
  readonly mintedId?: string;
}

/** A change to the queue. The review log is a sequence of these events. */
export type ReviewEvent =
  | { readonly type: "proposed"; readonly proposals: readonly QueuedProposal[] }
  | {
      readonly type: "decided";
      readonly decisions: readonly TermDecision[];
      /** The rows of the rejection table that accepting the terms deletes. An undo restores them. */
      readonly overruled?: readonly Rejection[];
    }
  | { readonly type: "updated"; readonly updates: readonly EntryUpdate[] }
  | { readonly type: "removed"; readonly id: string }
  | { readonly type: "undone"; readonly undoes: number }
  | { readonly type: "applied"; readonly terms: readonly AppliedTerm[] }
  /** The edit file no longer contains these applied terms. */
  | { readonly type: "reverted"; readonly ids: readonly string[] };

/** The entries that an event adds, replaces or removes. */
export interface EventOutcome {
  readonly entries: readonly QueueEntry[];
  readonly removedIds: readonly string[];
}

/** The summary of a term that the queue list displays. */
export interface QueueRow extends LabeledEntity {
  readonly state: ReviewState;
  readonly score: number | null;
  /** The codes of the problems that it was proposed with. */
  readonly problems: readonly string[];
  readonly edited: boolean;
  /** The ontology has the term already, as with an audit finding. */
  readonly existing?: true;
  readonly mintedId?: string;
  readonly revision: number;
}

type EntryFields = Omit<QueueEntry, "revision">;

interface QueueChanges {
  readonly entries?: readonly EntryFields[];
  readonly removedIds?: readonly string[];
}

/** Returns the replacement for a class, or undefined to keep it. */
type ClassRenamer = (entity: LabeledEntity) => LabeledEntity | undefined;

/** The change to one id. `before` is undefined for an id that is added, and `after` for one that is removed. */
interface EntryChange {
  readonly id: string;
  readonly before: QueueEntry | undefined;
  readonly after: QueueEntry | undefined;
}

export interface UndoableEvent {
  readonly type: "decided" | "updated" | "removed";
  readonly entryChanges: readonly EntryChange[];
  readonly overruled?: readonly Rejection[];
}

/** The summary of an event that is displayed before the curator undoes it. */
export interface UndoableChange extends Pick<UndoableEvent, "type"> {
  readonly revision: number;
  readonly termCount: number;
  readonly firstTerm: QueueRow;
}

/** The terms under review, in insertion order. An event's revision is its sequence number, starting at 1. */
export class ReviewQueue {
  revision = 0;
  /** The revisions of the undoable events since the last apply that are not undone, in ascending order. */
  readonly undoableRevisions = new Set<number>();
  /** A removed entry stays here, so that an undo restores its position. */
  private readonly entriesById = new Map<string, QueueEntry>();
  private readonly removalRevisions = new Map<string, number>();
  private readonly undoableEventsByRevision = new Map<number, UndoableEvent>();

  findEntry(id: string): QueueEntry | undefined {
    return this.removalRevisions.has(id) ? undefined : this.entriesById.get(id);
  }

  getEntry(id: string): QueueEntry {
    const entry = this.findEntry(id);
    if (entry === undefined) throw createNotFoundError("term in the queue");
    return entry;
  }

  /** Returns the entries that have changed after `sinceRevision`. */
  getEntries(sinceRevision = 0): QueueEntry[] {
    return [...this.entriesById.values()].filter(
      ({ proposal, revision }) => revision > sinceRevision && !this.removalRevisions.has(proposal.id),
    );
  }

  getRemovedIds(sinceRevision: number): string[] {
    return [...this.removalRevisions].flatMap(([id, revision]) => (revision > sinceRevision ? id : []));
  }

  getUndoableEvent(revision: number): UndoableEvent {
    const event = this.undoableEventsByRevision.get(revision);
    if (event === undefined) throw createNotFoundError("decision");
    return event;
  }

  /** Returns the latest change in `undoableRevisions` whose terms have not changed since. */
  findLastUndoable(): UndoableChange | undefined {
    const revision = [...this.undoableRevisions].findLast((candidate) => this.findStaleChange(candidate) === undefined);
    if (revision === undefined) return undefined;
    const { type, entryChanges } = this.getUndoableEvent(revision);
    const entries = entryChanges.flatMap(({ before, after }) => (type === "removed" ? before : after) ?? []);
    return { revision, type, termCount: entries.length, firstTerm: toQueueRow(entries[0]) };
  }

  /** Throws AX607 if an accepted entry references a new term that is not accepted. */
  getAcceptedEntries(): QueueEntry[] {
    const accepted = this.getEntries().filter(({ decision }) => decision.state === "accepted");
    for (const entry of accepted) {
      const dependency =
        this.getUnacceptedDependencies(entry.decision)[0]?.proposal ??
        getNamedClasses(entry.decision).find(({ id }) => isProvisional(id) && this.removalRevisions.has(id));
      if (dependency !== undefined)
        throw createUnacceptedDependencyError(quoteExcerpt(entry.proposal.label), quoteExcerpt(dependency.label));
    }
    return accepted;
  }

  /** Returns the new terms that `decision` references and that are neither accepted nor applied. */
  getUnacceptedDependencies(decision: ReviewDecision): QueueEntry[] {
    const ids = new Set(getNamedClasses(decision).map(({ id }) => id));
    return [...ids]
      .flatMap((id) => this.findEntry(id) ?? [])
      .filter(({ proposal, decision: { state } }) => !proposal.existing && state !== "accepted" && state !== "applied");
  }

  /**
   * Computes the effect of `event` without modifying the queue. Throws if the event is invalid in the current state.
   */
  computeOutcome(event: ReviewEvent): EventOutcome {
    const revision = this.revision + 1;
    const { entries = [], removedIds = [] } = this.computeChanges(event);
    return { entries: entries.map((entry) => ({ ...entry, revision })), removedIds };
  }

  recordEvent(event: ReviewEvent, { entries, removedIds }: EventOutcome = this.computeOutcome(event)): void {
    this.revision++;
    if (event.type === "decided" || event.type === "updated" || event.type === "removed") {
      const entryChanges = [
        ...entries.map((after) => ({ id: after.proposal.id, before: this.findEntry(after.proposal.id), after })),
        ...removedIds.map((id) => ({ id, before: this.getEntry(id), after: undefined })),
      ];
      const overruled = event.type === "decided" ? event.overruled : undefined;
      this.undoableEventsByRevision.set(this.revision, { type: event.type, entryChanges, overruled });
      this.undoableRevisions.add(this.revision);
    }
    if (event.type === "undone") this.undoableRevisions.delete(event.undoes);
    if (event.type === "applied") this.undoableRevisions.clear();
    for (const id of removedIds) this.removalRevisions.set(id, this.revision);
    for (const entry of entries) {
      this.entriesById.set(entry.proposal.id, entry);
      this.removalRevisions.delete(entry.proposal.id);
    }
  }

  private computeChanges(event: ReviewEvent): QueueChanges {
    switch (event.type) {
      case "proposed":
        return { entries: event.proposals.map((proposal) => this.computeProposedEntry(proposal)) };
      case "decided":
        return { entries: event.decisions.map(({ id, ...decision }) => withDecision(this.getEntry(id), decision)) };
      case "updated":
        return this.computeUpdates(event.updates);
      case "removed":
        return { removedIds: [this.getEntry(event.id).proposal.id] };
      case "undone":
        return this.computeUndoChanges(event.undoes);
      case "applied":
        return { entries: this.computeAppliedEntries(event.terms) };
      case "reverted":
        return { entries: this.computeReversions(event.ids) };
    }
  }

  /**
   * A version 1 log also has this event for a term whose input changed after the curator's work, which is now an
   * "updated" event. Its later events depend on these outcomes.
   */
  private computeProposedEntry(proposal: QueuedProposal): EntryFields {
    const previousEntry = this.findEntry(proposal.id);
    const newEntry = { proposal, decision: createPendingDecision(proposal) };
    if (previousEntry === undefined || previousEntry.proposal.definition !== proposal.definition) return newEntry;
    const { state } = previousEntry.decision;
    if (state === "applied") return proposal.existing && proposal.kind !== "none" ? newEntry : previousEntry;
    if (state === "pending" && !isEdited(previousEntry) && previousEntry.changedFields === undefined) return newEntry;
    // The evidence spans of its conjuncts are offsets into the previous label.
    return previousEntry.proposal.label === proposal.label ? { ...previousEntry, proposal } : previousEntry;
  }

  /** Returns the updated terms, and all others that reference one whose id or label has changed. */
  private computeUpdates(updates: readonly EntryUpdate[]): QueueChanges {
    const relabelled = new Map<string, LabeledEntity>();
    for (const { previousId, proposal } of updates) {
      const { id, label, existing } = proposal;
      if (this.getEntry(previousId).proposal.label !== label && !existing) relabelled.set(previousId, { id, label });
    }
    const updated = new Map(updates.map(({ previousId, ...fields }) => [previousId, fields]));
    return {
      entries: this.replaceEntries(updated, ({ id }) => relabelled.get(id)),
      removedIds: updates.flatMap(({ previousId, proposal }) => (previousId === proposal.id ? [] : previousId)),
    };
  }

  private computeUndoChanges(revision: number): QueueChanges {
    const { type, entryChanges } = this.getUndoableEvent(revision);
    const staleChange = this.findStaleChange(revision);
    if (staleChange !== undefined)
      throw createEditConflictError(quoteExcerpt((staleChange.after ?? staleChange.before)?.proposal.label ?? ""));
    return {
      entries: entryChanges.flatMap(({ id, before }) => {
        if (before === undefined) return [];
        return type === "decided" ? { ...before, proposal: this.getEntry(id).proposal } : before;
      }),
      removedIds: entryChanges.flatMap(({ id, before }) => (before === undefined ? id : [])),
    };
  }

  private findStaleChange(revision: number): EntryChange | undefined {
    return this.getUndoableEvent(revision).entryChanges.find(
      ({ id, after }) => this.findEntry(id)?.decision !== after?.decision,
    );
  }

  /** Returns the terms that are now in the edit file, and all others that reference one by its provisional key. */
  private computeAppliedEntries(terms: readonly AppliedTerm[]): EntryFields[] {
    const applied = new Map<string, EntryFields>();
    for (const { id, mintedId } of terms) {
      const entry = this.getEntry(id);
      applied.set(id, { ...entry, mintedId, decision: { ...entry.decision, state: "applied" } });
    }
    return this.replaceEntries(applied, ({ id, label }) => {
      const mintedId = applied.get(id)?.mintedId;
      return mintedId === undefined ? undefined : { id: mintedId, label };
    });
  }

  /** Returns the terms that are accepted again, and all others that reference one by its minted id. */
  private computeReversions(ids: readonly string[]): EntryFields[] {
    const reverted = new Map<string, EntryFields>();
    const proposalsByMintedId = new Map<string, LabeledEntity>();
    for (const id of ids) {
      const { mintedId, ...entry } = this.getEntry(id);
      reverted.set(id, { ...entry, decision: { ...entry.decision, state: "accepted" } });
      if (mintedId !== undefined) proposalsByMintedId.set(mintedId, entry.proposal);
    }
    return this.replaceEntries(reverted, ({ id, label }) => {
      const proposal = proposalsByMintedId.get(id);
      // The edit file may now use the minted id for another class.
      return proposal && normalizeName(proposal.label) === normalizeName(label)
        ? { id: proposal.id, label }
        : undefined;
    });
  }

  /** Returns `replacements`, then every other entry in which `rename` replaces a class, with `rename` applied to all. */
  private replaceEntries(replacements: ReadonlyMap<string, EntryFields>, rename: ClassRenamer): EntryFields[] {
    if (replacements.size === 0) return [];
    const otherEntries = this.getEntries().filter(({ proposal }) => !replacements.has(proposal.id));
    return [
      ...Array.from(replacements.values(), (entry) => renameClasses(entry, rename) ?? entry),
      ...otherEntries.flatMap((entry) => renameClasses(entry, rename) ?? []),
    ];
  }
}

/** Returns the classes that the non-rejected conjuncts reference. */
export function getNamedClasses(decision: ReviewDecision): LabeledEntity[] {
  return getRetainedConjuncts(decision).flatMap((conjunct) => getConjunctEntities(conjunct));
}

function withDecision(entry: QueueEntry, decision: ReviewDecision): QueueEntry {
  const { changedFields: _, ...fields } = entry;
  return { ...(decision.state === "pending" ? entry : fields), decision };
}

/** Returns undefined if `rename` replaces no class of the entry. */
function renameClasses(entry: EntryFields, rename: ClassRenamer): EntryFields | undefined {
  const { proposal, decision } = entry;
  const [proposed, considered] = [listConjuncts(proposal), listConjuncts(proposal.considered)];
  const classes = [...proposed, ...considered, ...decision.conjuncts].flatMap((conjunct) =>
    getConjunctEntities(conjunct),
  );
  if (![...classes, ...(proposal.givenParents ?? [])].some(rename)) return undefined;
  const renameEntity = <EntityType extends LabeledEntity>(entity: EntityType): EntityType => ({
    ...entity,
    ...rename(entity),
  });
  const renameConjunct = <ConjunctType extends ProposedConjunct>(conjunct: ConjunctType): ConjunctType => {
    if (!("role" in conjunct)) return renameEntity(conjunct as ConjunctType & LabeledEntity);
    const { filler } = conjunct;
    return {
      ...conjunct,
      filler: createFiller(getFillerClasses(filler).map(renameEntity), filler.restrictions?.map(renameConjunct)),
    };
  };
  return {
    ...entry,
    proposal: {
      ...proposal,
      ...partitionConjuncts(proposed.map(renameConjunct)),
      considered: partitionConjuncts(considered.map(renameConjunct)),
      ...(proposal.givenParents && { givenParents: proposal.givenParents.map(renameEntity) }),
    },
    decision: { ...decision, conjuncts: decision.conjuncts.map(renameConjunct) },
  };
}

export function toQueueRow(entry: QueueEntry): QueueRow {
  const { proposal, decision, revision } = entry;
  return {
    id: proposal.id,
    label: proposal.label,
    state: decision.state,
    score: getDecisionScore(decision),
    problems: [...new Set(proposal.problems.map(({ code }) => code))],
    edited: isEdited(entry),
    existing: proposal.existing,
    mintedId: entry.mintedId,
    revision,
  };
}
