import { expect, onTestFinished, test, vi } from "vitest";
import { formatProgress, throttleProgress } from "../../src/core/progress.ts";

test("throttleProgress forwards one counted event per interval, and every uncounted event", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const lines: string[] = [];
  const onProgress = throttleProgress((progress) => lines.push(formatProgress(progress)), 100, 200);
  for (let done = 0; done < 8; done++) {
    onProgress({ stage: "Defining terms", done, total: 8 });
    vi.advanceTimersByTime(50);
  }
  onProgress({ stage: "Reading lines", done: 3 });
  onProgress({ stage: "Checking 2 of 3 files" });
  expect(lines).toEqual([
    "Defining terms: 4 of 8",
    "Defining terms: 6 of 8",
    "Reading lines: 3",
    "Checking 2 of 3 files",
  ]);
});
