import { AxiomineError, createCancelledError } from "../core/error.ts";
import type { JobManager, JobSummary, StartedJob } from "../core/jobs.ts";
import { getPackagePath } from "../io/files.ts";
import { WorkerThread } from "../io/threads.ts";
import type { TaggerOptions } from "../tagger/create.ts";
import { createNoReviewedNotesError } from "../tagger/errors.ts";
import type { LanguageCode } from "../text/languages/language.ts";
import { createTrainingRunningError } from "./errors.ts";
import { selectHeldOutIndexes } from "./held-out.ts";
import type { NoteTagger } from "./note-tagger.ts";
import type { AnnotationStore } from "./store/store.ts";
import type { AnnotationTasks } from "./worker.ts";

type JobKind = "tagNotes" | "train";

export function startAnnotationWorker(): WorkerThread<AnnotationTasks> {
  return new WorkerThread(getPackagePath("dist", "annotation-worker.js"));
}

/** Runs the background work of projects: tagging and training. */
export class ProjectJobs {
  private readonly store: AnnotationStore;
  private readonly tagger: NoteTagger;
  private readonly jobs: JobManager;
  private readonly latestByProject = new Map<number, Partial<Record<JobKind, StartedJob<void>>>>();

  constructor(store: AnnotationStore, tagger: NoteTagger, jobs: JobManager) {
    this.store = store;
    this.tagger = tagger;
    this.jobs = jobs;
  }

  /** Returns the project's latest job of each kind. */
  list(projectId: number): JobSummary[] {
    const ids = Object.values(this.latestByProject.get(projectId) ?? {}).map(({ job }) => job.id);
    return this.jobs.list().filter(({ id }) => ids.includes(id));
  }

  cancelAll(projectId: number): void {
    for (const { id } of this.list(projectId)) this.jobs.cancel(id);
  }

  /** Starts to tag the project's untagged notes. A job that is already running also tags the new ones. */
  startTagging(projectId: number): void {
    if (this.isRunning(projectId, "tagNotes") || this.store.countUntaggedNotes(projectId) === 0) return;
    this.start(projectId, "tagNotes", async (onProgress, signal) => {
      for (let done = 0; !signal.aborted; done += await this.tagger.tagNextBatch(projectId)) {
        const remainingCount = this.store.countUntaggedNotes(projectId);
        onProgress({ stage: "Tagging notes", done, total: done + remainingCount });
        if (remainingCount === 0) return;
      }
    });
  }

  /** Resolves once the project has no untagged note. */
  async waitForTagging(projectId: number): Promise<void> {
    while (this.store.countUntaggedNotes(projectId) > 0) {
      this.startTagging(projectId);
      const job = await this.latestByProject.get(projectId)?.tagNotes?.completion;
      if (job?.state !== "done") throw job?.error ? new AxiomineError(job.error) : createCancelledError("Tagging");
    }
  }

  /** Starts to adapt the server's model of `lang` to the project's reviewed notes. Only one training runs at a time. */
  startTraining(projectId: number, lang: LanguageCode, options: TaggerOptions): void {
    const { store } = this;
    if (this.jobs.list().some(({ kind, state }) => kind === "train" && state === "running"))
      throw createTrainingRunningError();
    const listReviewedNotes = (): number[] => store.listNoteIds(projectId, { state: "reviewed", lang });
    if (listReviewedNotes().length === 0) throw createNoReviewedNotesError(lang);
    this.start(projectId, "train", async (onProgress, signal) => {
      onProgress({ stage: "Loading the model" });
      const records = listReviewedNotes().map((id) => store.getNote(id).toRecord());
      const heldOutIndexes = selectHeldOutIndexes(records.map(({ text }) => text));
      const model = await startAnnotationWorker().runAndStop(
        (thread) => thread.call("train", { lang, records, heldOutIndexes, options }, onProgress),
        signal,
      );
      if (!signal.aborted) await store.addModel(projectId, { ...model, lang, noteCount: records.length });
    });
  }

  private isRunning(projectId: number, kind: JobKind): boolean {
    return this.list(projectId).some((job) => job.kind === kind && job.state === "running");
  }

  private start(projectId: number, kind: JobKind, runJob: Parameters<typeof this.jobs.start<void>>[1]): void {
    this.latestByProject.getOrInsert(projectId, {})[kind] = this.jobs.start(kind, runJob);
  }
}
