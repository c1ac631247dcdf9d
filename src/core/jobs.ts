import type { Problem } from "./error.ts";
import { createNotFoundError, toProblem } from "./error.ts";
import type { ProgressCallback } from "./progress.ts";
import { formatProgress, type Progress } from "./progress.ts";

export interface JobSummary extends Partial<Progress> {
  readonly id: number;
  /** The operation, such as "define". */
  readonly kind: string;
  readonly state: "running" | "done" | "failed" | "cancelled";
  /** The latest progress event as text, such as "Defining terms: 40 of 600". */
  readonly progress: string;
  /** `done` divided by `total`, if both are known. */
  readonly share?: number;
  readonly error?: Problem;
}

export interface Job<Result = unknown> extends JobSummary {
  readonly result?: Result;
}

export interface StartedJob<Result> {
  readonly job: JobSummary;
  /** Resolves whether the job succeeds, fails or is cancelled. */
  readonly completion: Promise<Job<Result>>;
}

type JobFunction<Result> = (onProgress: ProgressCallback, signal: AbortSignal) => Promise<Result>;

interface JobEntry {
  job: Job;
  readonly controller: AbortController;
}

/** Per kind, so that tag batches, which need no token, cannot evict the jobs of a review. */
const maxFinishedJobs = 50;

/** Runs background jobs and retains the results of the most recent ones. */
export class JobManager {
  private readonly entryById = new Map<number, JobEntry>();
  private lastId = 0;

  start<Result>(kind: Job["kind"], runJob: JobFunction<Result>): StartedJob<Result> {
    const id = ++this.lastId;
    const entry: JobEntry = { job: { id, kind, state: "running", progress: "" }, controller: new AbortController() };
    const updateJob = (change: Partial<Job>): Job<Result> => {
      if (entry.job.state === "running") entry.job = { ...entry.job, ...change };
      return entry.job as Job<Result>;
    };
    this.entryById.set(id, entry);
    const finishedJobs = this.list().filter((job) => job.kind === kind && job.state !== "running");
    for (const evictedJob of finishedJobs.slice(0, -maxFinishedJobs)) this.entryById.delete(evictedJob.id);
    const completion = runJob((progress) => updateJob(toProgressFields(progress)), entry.controller.signal).then(
      (result) => updateJob({ state: "done", result }),
      (error) => updateJob({ state: "failed", error: toProblem(error) }),
    );
    return { job: entry.job, completion };
  }

  list(): JobSummary[] {
    return Array.from(this.entryById.values(), ({ job: { result: _, ...summary } }) => summary);
  }

  get(id: number): Job {
    return this.getEntry(id).job;
  }

  /** Cancels a running job. A finished job is unchanged. */
  cancel(id: number): Job {
    const entry = this.getEntry(id);
    if (entry.job.state === "running") {
      entry.job = { ...entry.job, state: "cancelled" };
      entry.controller.abort();
    }
    return entry.job;
  }

  private getEntry(id: number): JobEntry {
    const entry = this.entryById.get(id);
    if (entry === undefined) throw createNotFoundError("job");
    return entry;
  }
}

/** Sets every field, so that no count of the previous stage remains. */
function toProgressFields({ stage, done, total }: Progress): Partial<Job> {
  const share = done === undefined || total === undefined ? undefined : done / Math.max(1, total);
  return { stage, done, total, share, progress: formatProgress({ stage, done, total }) };
}
