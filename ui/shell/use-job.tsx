import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Job, JobSummary } from "../../src/core/jobs.ts";
import { formatProblem } from "./api.ts";
import { Callout, JobProgress } from "./components.tsx";
import { session } from "./session.ts";

export interface DialogJob<Result> {
  readonly job: Job<Result> | undefined;
  /** The job's progress bar or error message. */
  readonly statusView: VNode | undefined;
  readonly isFinished: boolean;
  start(startJob: () => Promise<JobSummary>): void;
  reset(): void;
}

/** Tracks a job for a dialog. Closing the dialog cancels the job unless `outlivesDialog` is set. */
export function useJob<Result>(outlivesDialog = false): DialogJob<Result> {
  const [job, setJob] = useState<Job<Result>>();
  const [errorMessage, setErrorMessage] = useState<string>();
  const controllerRef = useRef<AbortController | undefined>(undefined);
  useEffect(() => () => controllerRef.current?.abort(), []);
  const reset = (): void => {
    controllerRef.current?.abort();
    setJob(undefined);
    setErrorMessage(undefined);
  };
  const start = async (startJob: () => Promise<JobSummary>): Promise<void> => {
    reset();
    controllerRef.current = new AbortController();
    const { signal } = controllerRef.current;
    try {
      const finishedJob = await session.waitForJob<Result>(await startJob(), (currentJob) => {
        if (!signal.aborted) setJob(currentJob);
        else if (!outlivesDialog && currentJob.state === "running") session.cancelJob(currentJob);
      });
      if (!signal.aborted && finishedJob.state !== "done")
        setErrorMessage(finishedJob.error ? formatProblem(finishedJob.error) : "Cancelled.");
    } catch (error) {
      setErrorMessage((error as Error).message);
    }
  };
  const progress = job?.state === "running" ? <JobProgress job={job} /> : undefined;
  const isFinished = errorMessage !== undefined || job?.state === "done";
  return {
    job,
    isFinished,
    statusView: errorMessage === undefined ? progress : <Callout tone="bad">{errorMessage}</Callout>,
    start,
    reset,
  };
}
