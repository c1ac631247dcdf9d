/** A progress event of a long operation. */
export interface Progress {
  /** The current step, such as "Defining terms". */
  readonly stage: string;
  /** The number of completed items. Absent if the stage does not count items. */
  readonly done?: number;
  /** The number of items in the stage. Absent if it is not known in advance. */
  readonly total?: number;
}

/**
 * Receives the progress events of a long operation.
 * @param progress - The current stage and its item counts.
 */
export type ProgressCallback = (progress: Progress) => void;

/** Returns text such as "Defining terms: 40 of 600". */
export function formatProgress({ stage, done, total }: Progress): string {
  if (done === undefined) return stage;
  return total === undefined ? `${stage}: ${done}` : `${stage}: ${done} of ${total}`;
}

/**
 * Returns a callback that forwards at most one counted event per `intervalMs`, and none in the first `delayMs`. An event
 * without `done` occurs once per stage, so it is always forwarded. It uses no timer, which synchronous work would block.
 */
export function throttleProgress(callback: ProgressCallback, intervalMs: number, delayMs = 0): ProgressCallback {
  // The first use of `performance` loads ten of Node's modules.
  const getTimeMs = (): number => Number(process.hrtime.bigint()) / 1e6;
  let nextTime = getTimeMs() + delayMs;
  return (progress) => {
    if (progress.done !== undefined && getTimeMs() < nextTime) return;
    nextTime = getTimeMs() + intervalMs;
    callback(progress);
  };
}
