import type { SourceLocation } from "../../core/error.ts";
import type { LabeledEntity, Proposal, ProposedConjunct } from "../../definer/proposal.ts";
import { createEnumCodec, migrateStored, type VersionedFormat } from "../../io/container.ts";
import { createNewerVersionError } from "../../io/errors.ts";
import { parseJsonObject } from "../../io/jsonl.ts";
import { createCorruptLogError } from "../errors.ts";
import {
  getRejectedConjuncts,
  type InputField,
  type QueuedProposal,
  type ReviewDecision,
  type ReviewedConjunct,
  type ReviewState,
  toReviewedProposal,
} from "../review/decision.ts";
import type { EntryUpdate } from "../review/merge.ts";
import {
  type AppliedTerm,
  type ReviewEvent,
  type ReviewQueue,
  type TermDecision,
  toQueueRow,
} from "../review/queue.ts";
import type { Rejection, RejectionJournal } from "../review/rejections.ts";

/** One log may have lines of several versions. */
const logFormat: VersionedFormat = {
  kind: "review log",
  version: 2,
  // Version 2 adds the events "updated", "removed" and "reverted", and fillers with no or several named classes.
  migrations: { 1: (stored: StoredEvent) => stored },
};

export function formatLogLine(event: ReviewEvent, revision: number): string {
  const header: StoredHeader = { version: logFormat.version, revision, at: new Date().toISOString() };
  return JSON.stringify({ ...header, ...serializeEvent(event) });
}

/** Applies one log line to `queue`. A missing, duplicated or reordered line is detected by its revision. */
export function replayLine(queue: ReviewQueue, line: string, location: Required<SourceLocation>): void {
  const stored = parseJsonObject(line) as (StoredHeader & StoredEvent) | undefined;
  if (stored === undefined || !Number.isInteger(stored.version)) throw createCorruptLogError(location);
  if (stored.version > logFormat.version) throw createNewerVersionError(location.file, logFormat.kind, stored.version);
  if (stored.revision !== queue.revision + 1) throw createCorruptLogError(location);
  try {
    const event = deserializeEvent(migrateStored(logFormat, stored, stored.version, location.file));
    const outcome = queue.computeOutcome(event);
    // A missing field must fail here, where the line number is known, and not when the page requests the entry.
    for (const entry of outcome.entries) {
      toQueueRow(entry);
      toReviewedProposal(entry);
      getRejectedConjuncts(entry);
    }
    queue.recordEvent(event, outcome);
  } catch {
    throw createCorruptLogError(location);
  }
}

export function formatJournal(journal: RejectionJournal): string {
  return JSON.stringify(serializeJournal(journal));
}

/** Returns undefined unless `text` is the journal of the event with this `revision`. */
export function parseJournal(text: string, revision: number): RejectionJournal | undefined {
  const stored = parseJsonObject(text) as StoredJournal | undefined;
  return stored?.revision === revision ? deserializeJournal(stored) : undefined;
}

// The `Stored` types are the file format. A change to one needs a new version and a migration. They embed proposals,
// conjuncts and entities unconverted: those are the public JSON of `define`.

interface StoredHeader {
  readonly version: number;
  readonly revision: number;
  readonly at: string;
}

type StoredEvent =
  | { readonly type: "proposed"; readonly proposals: readonly StoredProposal[] }
  | {
      readonly type: "decided";
      readonly decisions: readonly StoredTermDecision[];
      readonly overruled?: readonly StoredRejection[];
    }
  | { readonly type: "updated"; readonly updates: readonly StoredUpdate[] }
  | { readonly type: "removed"; readonly id: string }
  | { readonly type: "undone"; readonly undoes: number }
  | { readonly type: "applied"; readonly terms: readonly StoredAppliedTerm[] }
  | { readonly type: "reverted"; readonly ids: readonly string[] };

type StoredProposal = Proposal & { readonly givenParents?: readonly LabeledEntity[] };
type StoredConjunct = ProposedConjunct & { readonly rejected?: true };
type StoredTermDecision = StoredDecision & { readonly id: string };
type StoredReviewState = "pending" | "accepted" | "rejected" | "skipped" | "applied";
type StoredField =
  "label" | "definition" | "parents" | "synonyms" | "references" | "contributors" | "comment" | "trackerItems";

interface StoredDecision {
  readonly state: StoredReviewState;
  readonly kind: "equivalent" | "subclass";
  readonly conjuncts: readonly StoredConjunct[];
}

interface StoredUpdate {
  readonly previousId: string;
  readonly proposal: StoredProposal;
  readonly decision: StoredDecision;
  readonly changedFields?: readonly StoredField[];
}

interface StoredAppliedTerm {
  readonly id: string;
  readonly mintedId?: string;
}

interface StoredRejection {
  readonly term: LabeledEntity;
  readonly conjunct: ProposedConjunct;
  readonly extraCells?: Readonly<Record<string, string>>;
}

interface StoredJournal {
  readonly revision: number;
  readonly removed: readonly StoredRejection[];
  readonly added: readonly StoredRejection[];
}

const stateCodec = createEnumCodec<ReviewState, StoredReviewState>({
  pending: "pending",
  accepted: "accepted",
  rejected: "rejected",
  skipped: "skipped",
  applied: "applied",
});

const fieldCodec = createEnumCodec<InputField, StoredField>({
  label: "label",
  definition: "definition",
  parents: "parents",
  synonyms: "synonyms",
  references: "references",
  contributors: "contributors",
  comment: "comment",
  trackerItems: "trackerItems",
});

function serializeEvent(event: ReviewEvent): StoredEvent {
  switch (event.type) {
    case "proposed":
      return { type: "proposed", proposals: event.proposals.map(serializeProposal) };
    case "decided":
      return {
        type: "decided",
        decisions: event.decisions.map(serializeTermDecision),
        overruled: event.overruled?.map(serializeRejection),
      };
    case "updated":
      return { type: "updated", updates: event.updates.map(serializeUpdate) };
    case "removed":
      return { type: "removed", id: event.id };
    case "undone":
      return { type: "undone", undoes: event.undoes };
    case "applied":
      return { type: "applied", terms: event.terms.map(serializeAppliedTerm) };
    case "reverted":
      return { type: "reverted", ids: event.ids };
  }
}

function deserializeEvent(stored: StoredEvent): ReviewEvent {
  switch (stored.type) {
    case "proposed":
      return { type: "proposed", proposals: stored.proposals.map(deserializeProposal) };
    case "decided":
      return {
        type: "decided",
        decisions: stored.decisions.map(deserializeTermDecision),
        overruled: stored.overruled?.map(deserializeRejection),
      };
    case "updated":
      return { type: "updated", updates: stored.updates.map(deserializeUpdate) };
    case "removed":
      return { type: "removed", id: stored.id };
    case "undone":
      return { type: "undone", undoes: stored.undoes };
    case "applied":
      return { type: "applied", terms: stored.terms.map(deserializeAppliedTerm) };
    case "reverted":
      return { type: "reverted", ids: stored.ids };
  }
}

function serializeProposal({ givenParents, ...proposal }: QueuedProposal): StoredProposal {
  return { ...proposal, givenParents };
}

function deserializeProposal({ givenParents, ...proposal }: StoredProposal): QueuedProposal {
  return givenParents === undefined ? proposal : { ...proposal, givenParents };
}

function serializeConjunct({ rejected, ...conjunct }: ReviewedConjunct): StoredConjunct {
  return { ...conjunct, rejected };
}

function deserializeConjunct({ rejected, ...conjunct }: StoredConjunct): ReviewedConjunct {
  return rejected === undefined ? conjunct : { ...conjunct, rejected };
}

function serializeTermDecision(decision: TermDecision): StoredTermDecision {
  return { id: decision.id, ...serializeDecision(decision) };
}

function deserializeTermDecision(stored: StoredTermDecision): TermDecision {
  return { id: stored.id, ...deserializeDecision(stored) };
}

function serializeDecision(decision: ReviewDecision): StoredDecision {
  return {
    state: stateCodec.serialize(decision.state),
    kind: decision.kind,
    conjuncts: decision.conjuncts.map(serializeConjunct),
  };
}

function deserializeDecision(stored: StoredDecision): ReviewDecision {
  return {
    state: stateCodec.deserialize(stored.state),
    kind: stored.kind,
    conjuncts: stored.conjuncts.map(deserializeConjunct),
  };
}

function serializeUpdate(update: EntryUpdate): StoredUpdate {
  return {
    previousId: update.previousId,
    proposal: serializeProposal(update.proposal),
    decision: serializeDecision(update.decision),
    changedFields: update.changedFields?.map(fieldCodec.serialize),
  };
}

function deserializeUpdate(stored: StoredUpdate): EntryUpdate {
  return {
    previousId: stored.previousId,
    proposal: deserializeProposal(stored.proposal),
    decision: deserializeDecision(stored.decision),
    changedFields: stored.changedFields?.map(fieldCodec.deserialize),
  };
}

function serializeAppliedTerm(term: AppliedTerm): StoredAppliedTerm {
  return { id: term.id, mintedId: term.mintedId };
}

function deserializeAppliedTerm(stored: StoredAppliedTerm): AppliedTerm {
  return { id: stored.id, mintedId: stored.mintedId };
}

function serializeRejection(rejection: Rejection): StoredRejection {
  return { term: rejection.term, conjunct: rejection.conjunct, extraCells: rejection.extraCells };
}

function deserializeRejection(stored: StoredRejection): Rejection {
  return { term: stored.term, conjunct: stored.conjunct, extraCells: stored.extraCells };
}

function serializeJournal(journal: RejectionJournal): StoredJournal {
  return {
    revision: journal.revision,
    removed: journal.removed.map(serializeRejection),
    added: journal.added.map(serializeRejection),
  };
}

function deserializeJournal(stored: StoredJournal): RejectionJournal {
  return {
    revision: stored.revision,
    removed: stored.removed.map(deserializeRejection),
    added: stored.added.map(deserializeRejection),
  };
}
