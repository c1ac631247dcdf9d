import { formatProgress, type Progress, type ProgressCallback, throttleProgress } from "../core/progress.ts";

/** Displays the progress of a long task on standard error. */
export interface ProgressLine {
  readonly update: ProgressCallback;
  readonly clear: () => void;
}

/** Redraws one line on a terminal, and prints a line every 5 seconds otherwise. A short task prints nothing. */
export function createProgressLine(): ProgressLine {
  const { stderr } = process;
  const interval = stderr.isTTY ? 100 : 5000;
  let isDrawn = false;
  const drawLine = (progress: Progress): void => {
    isDrawn = stderr.isTTY;
    stderr.write(stderr.isTTY ? `\r\x1b[K${formatProgress(progress)}` : `${formatProgress(progress)}\n`);
  };
  return {
    update: throttleProgress(drawLine, interval, Math.max(interval, 500)),
    clear(): void {
      if (isDrawn) stderr.write("\r\x1b[K");
      isDrawn = false;
    },
  };
}

/** Runs `task` with a progress line, and clears the line even if it throws. */
export async function withProgress<T>(task: (update: ProgressCallback) => Promise<T>): Promise<T> {
  const line = createProgressLine();
  try {
    return await task(line.update);
  } finally {
    line.clear();
  }
}
