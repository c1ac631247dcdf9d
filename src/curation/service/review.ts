import { createCancelledError, quoteExcerpt } from "../../core/error.ts";
import type { JobManager, StartedJob } from "../../core/jobs.ts";
import { getFileVersion, getPackagePath } from "../../io/files.ts";
import { WorkerThread } from "../../io/threads.ts";
import { createEditConflictError, createInvalidDecisionError } from "../errors.ts";
import { toQueuedTerm } from "../review/assumed-terms.ts";
import { type QueueEntry, type ReviewDecision, toAssertedProposal } from "../review/decision.ts";
import type { EventOutcome, ReviewEvent, ReviewQueue } from "../review/queue.ts";
import type { OntologySource } from "./ontology-tasks.ts";
import type { OntologySummary } from "./query-tasks.ts";
import type { CommitResult, ReviewStore } from "./store.ts";
import type { ReviewTasks } from "./worker.ts";

export type ReviewThread = WorkerThread<ReviewTasks>;

export function startReviewThread(): ReviewThread {
  return new WorkerThread(getPackagePath("dist", "review-worker.js"));
}

export interface ReviewOptions {
  /** A term is applied if this file contains it. Without it, the states in the log are authoritative. */
  readonly editFile?: string;
  /** The default for `resolveIdRange`. */
  readonly idRange?: string;
}

/** A queue and the thread that holds its ontology. It keeps the two consistent with each other and with the files. */
export class ReviewService {
  readonly source: OntologySource;
  readonly store: ReviewStore;
  readonly jobs: JobManager;
  readonly options: ReviewOptions;
  /** Undefined until the ontology is loaded. */
  ontology: OntologySummary | undefined;
  private loading: Promise<unknown> = Promise.resolve();
  private queryThread!: ReviewThread;
  /** The version of each file that the ontology was loaded from. */
  private versionsByFile = new Map<string, string>();

  constructor(source: OntologySource, store: ReviewStore, jobs: JobManager, options: ReviewOptions) {
    this.source = source;
    this.store = store;
    this.jobs = jobs;
    this.options = options;
    store.onCommit = (outcome): void => this.notifyQueryThread(outcome);
  }

  get queue(): ReviewQueue {
    return this.store.queue;
  }

  /** Reloads the ontology from its files. Queries wait until it is loaded. */
  loadOntology(): StartedJob<OntologySummary> {
    for (const { id, kind } of this.jobs.list()) if (kind === "load") this.jobs.cancel(id);
    this.queryThread?.stop(createCancelledError("The old ontology's reasoner"));
    const queryThread = startReviewThread();
    this.queryThread = queryThread;
    this.ontology = undefined;
    this.versionsByFile = getFileVersions([...this.source.files, ...this.versionsByFile.keys()]);
    const started = this.jobs.start("load", async (onProgress, signal) => {
      signal.addEventListener("abort", () => queryThread.stop(createCancelledError("Loading the ontology")));
      const { files, ...summary } = await queryThread.call("load", this.source, onProgress);
      this.versionsByFile = new Map([...getFileVersions(files), ...this.versionsByFile]);
      if (this.options.editFile !== undefined) await this.updateAppliedStates();
      if (queryThread === this.queryThread) this.ontology = summary;
      return summary;
    });
    this.loading = started.completion;
    this.notifyQueryThread({ entries: this.queue.getEntries(), removedIds: [] });
    return started;
  }

  /** Prevents checks against an ontology whose files an editor, or git, has changed since it was loaded. */
  reloadIfChanged(): void {
    if ([...this.versionsByFile].some(([file, version]) => getFileVersion(file) !== version)) this.loadOntology();
  }

  /** Returns the accepted entries, once the states agree with the edit file as it is now. */
  async getAcceptedEntries(): Promise<QueueEntry[]> {
    if (this.options.editFile !== undefined) {
      this.reloadIfChanged();
      let loading: Promise<unknown>;
      do {
        loading = this.loading;
        await loading;
      } while (loading !== this.loading);
    }
    return this.queue.getAcceptedEntries();
  }

  /** Calls a task on the thread that holds the ontology. A call that a reload interrupts is retried. */
  readonly callWorker: ReviewThread["call"] = (name, input) => {
    this.reloadIfChanged();
    const { queryThread } = this;
    return queryThread
      .call(name, input)
      .catch((error) => (queryThread === this.queryThread ? Promise.reject(error) : this.callWorker(name, input)));
  };

  commit(createEvent: () => ReviewEvent | Promise<ReviewEvent>): Promise<CommitResult> {
    return this.store.commit(createEvent);
  }

  /** Returns the entry, unless it has changed since `revision` or is applied. */
  getEditableEntry(id: string, revision: number): QueueEntry {
    const entry = this.queue.getEntry(id);
    if (entry.revision !== revision) throw createEditConflictError(quoteExcerpt(entry.proposal.label));
    if (entry.decision.state === "applied")
      throw createInvalidDecisionError(`The term ${id} is applied already.`, "Change it in your editor.");
    return entry;
  }

  /** Sets an applied term to "accepted" if the loaded files lack it, and an accepted one to "applied" if they have it. */
  private async updateAppliedStates(): Promise<void> {
    const getEntries = (state: ReviewDecision["state"]): QueueEntry[] =>
      this.queue.getEntries().filter(({ decision }) => decision.state === state);
    await this.commit(async () => {
      const entries = getEntries("applied");
      const terms = entries.map((entry) => ({ ...toAssertedProposal(entry), id: entry.mintedId ?? entry.proposal.id }));
      const missingIds = await this.callWorker("findMissingTerms", terms);
      const missing = entries.filter((_, index) => missingIds.has(terms[index].id));
      return { type: "reverted", ids: missing.map(({ proposal }) => proposal.id) };
    });
    await this.commit(async () => {
      const ids = await this.callWorker("findAppliedTerms", getEntries("accepted").map(toAssertedProposal));
      return {
        type: "applied",
        terms: Array.from(ids, ([id, foundId]) => ({ id, mintedId: foundId === id ? undefined : foundId })),
      };
    });
  }

  /** Errors are ignored: the thread that replaces a stopped one receives the whole queue. */
  private notifyQueryThread({ entries, removedIds }: EventOutcome): void {
    this.queryThread.call("updateTerms", { terms: entries.map(toQueuedTerm), removedIds }).catch(() => {});
  }
}

function getFileVersions(files: readonly string[]): Map<string, string> {
  return new Map(files.map((file) => [file, getFileVersion(file)]));
}
