import { join } from "node:path";
import type { Problem } from "../../core/error.ts";
import { getConjunctEntities, type ProposedConjunct } from "../../definer/proposal.ts";
import { AppendLog } from "../../io/append-log.ts";
import { isFile } from "../../io/files.ts";
import { lockStateDirectory } from "../../io/lock.ts";
import { restrictStateAccess } from "../../io/state-permissions.ts";
import { writeAtomically } from "../../io/write.ts";
import { getRejectionRowKey } from "../formats/rejections.ts";
import { formatLogLine, replayLine } from "../formats/review-log.ts";
import { getConjunctKey, getRejectedConjuncts, getRetainedConjuncts, type QueueEntry } from "../review/decision.ts";
import { type EventOutcome, type ReviewEvent, ReviewQueue } from "../review/queue.ts";
import { getRejectionKeys, type Rejection, type RejectionChange } from "../review/rejections.ts";
import { RejectionFile } from "./rejections.ts";

/** Git tracks only the rejections, and merges them as the union of both sides' rows. */
const gitFiles = {
  ".gitattributes": "rejections.tsv merge=union\n",
  ".gitignore": "decisions.jsonl\nlock-*\n*.journal\n",
};

export interface CommitResult extends EventOutcome {
  readonly revision: number;
}

/** The queue of a state directory. It changes one event at a time, and only after that event is written to disk. */
export class ReviewStore {
  readonly queue: ReviewQueue;
  readonly rejections: RejectionFile;
  /** Called with each outcome once its event is in the log. */
  onCommit: (outcome: EventOutcome) => void = () => {};
  private readonly log: AppendLog;
  private lastCommit: Promise<unknown> = Promise.resolve();

  private constructor(queue: ReviewQueue, rejections: RejectionFile, log: AppendLog) {
    this.queue = queue;
    this.rejections = rejections;
    this.log = log;
  }

  static async open(directory: string, onWarning: (problem: Problem) => void): Promise<ReviewStore> {
    lockStateDirectory(directory);
    const queue = new ReviewQueue();
    const path = join(directory, "decisions.jsonl");
    restrictStateAccess(path, onWarning);
    const log = await AppendLog.open(path, (line, location) => replayLine(queue, line, location), onWarning);
    const rejections = new RejectionFile(directory);
    if (rejections.isOnDisk) await rejections.read();
    else {
      for (const [name, text] of Object.entries(gitFiles)) {
        if (!isFile(join(directory, name))) await writeAtomically(join(directory, name), [text]);
      }
      await rejections.applyChange([], queue.getEntries().flatMap(getEntryRejections));
    }
    await rejections.resolveJournal(queue.revision);
    return new ReviewStore(queue, rejections, log);
  }

  /**
   * Commits are serialized, so the queue does not change between the call of `createEvent` and the recording of its
   * event.
   */
  commit(createEvent: () => ReviewEvent | Promise<ReviewEvent>): Promise<CommitResult> {
    const result = this.lastCommit.then(async () => this.writeEvent(await createEvent()));
    this.lastCommit = result.catch(() => {});
    return result;
  }

  private async writeEvent(requested: ReviewEvent): Promise<CommitResult> {
    const { queue, rejections } = this;
    const outcome = queue.computeOutcome(requested);
    if (outcome.entries.length + outcome.removedIds.length === 0) return { revision: queue.revision, ...outcome };
    // A write that failed may have left a journal.
    await rejections.resolveJournal(queue.revision);
    const overruled = requested.type === "decided" ? await this.findOverruledRows(outcome.entries) : [];
    const event = overruled.length > 0 ? { ...requested, overruled } : requested;
    const revision = queue.revision + 1;
    if (event.type !== "proposed") await rejections.writeJournal(revision, await this.computeChange(event, outcome));
    await this.log.append(formatLogLine(event, revision));
    queue.recordEvent(event, outcome);
    this.onCommit(outcome);
    await rejections.resolveJournal(revision);
    return { revision, ...outcome };
  }

  /** Returns the rows that reject a conjunct which one of `entries` accepts. */
  private findOverruledRows(entries: readonly QueueEntry[]): Promise<Rejection[]> {
    const accepted = entries.filter(({ decision }) => decision.state === "accepted");
    return this.rejections.findRows(
      accepted.flatMap(({ proposal, decision }) =>
        getRejectionKeys(proposal).flatMap((id) =>
          getRetainedConjuncts(decision).map((conjunct) => ({ term: { ...proposal, id }, conjunct })),
        ),
      ),
    );
  }

  private async computeChange(event: ReviewEvent, { entries, removedIds }: EventOutcome): Promise<RejectionChange> {
    const { queue } = this;
    // The rejections of a removed term still apply if it is added again.
    const previousIds = [
      ...entries.map(({ proposal }) => proposal.id),
      ...(event.type === "removed" ? [] : removedIds),
    ];
    const before = previousIds.flatMap((id) => queue.findEntry(id) ?? []).flatMap(getEntryRejections);
    const after = entries.flatMap(getEntryRejections);
    const [keysBefore, keysAfter] = [before, after].map((rejections) => new Set(rejections.map(getRejectionRowKey)));
    const overruled = event.type === "decided" ? (event.overruled ?? []) : [];
    const restored = event.type === "undone" ? (queue.getUndoableEvent(event.undoes).overruled ?? []) : [];
    const removed = [...before, ...overruled].filter((rejection) => !keysAfter.has(getRejectionRowKey(rejection)));
    // A row that the curator deleted from the file comes back only with a new decision on its term.
    const added = after.filter(
      (rejection) => event.type === "decided" || !keysBefore.has(getRejectionRowKey(rejection)),
    );
    // A row that is rewritten because of a new id keeps its extra cells: its conjunct or its labels are the same.
    const rewritten = event.type === "decided" || added.length === 0 ? [] : await this.rejections.findRows(removed);
    const withExtraCells = (rejection: Rejection): Rejection => {
      const { term, conjunct } = rejection;
      const isRelabelled = removedIds.length > 0 && queue.findEntry(term.id) === undefined;
      const row = rewritten.find((oldRow) =>
        isRelabelled
          ? removedIds.includes(oldRow.term.id) && getConjunctKey(oldRow.conjunct) === getConjunctKey(conjunct)
          : oldRow.term.id === term.id && getLabels(oldRow.conjunct) === getLabels(conjunct),
      );
      return { ...rejection, extraCells: row?.extraCells };
    };
    return { removed, added: [...restored, ...added.map(withExtraCells)] };
  }
}

function getLabels(conjunct: ProposedConjunct): string {
  return [...getConjunctEntities(conjunct, "role"), ...getConjunctEntities(conjunct)]
    .map(({ label }) => label)
    .join("\n");
}

function getEntryRejections(entry: QueueEntry): Rejection[] {
  const { id, label } = entry.proposal;
  return getRejectedConjuncts(entry).map((conjunct) => ({ term: { id, label }, conjunct }));
}
