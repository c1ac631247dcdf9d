/// <reference lib="esnext.disposable" preserve="true" />

import { getPackagePath } from "../../io/files.ts";
import { WorkerThread } from "../../io/threads.ts";
import type { LoadOptions } from "../load.ts";
import { openRevision } from "./revision.ts";
import type { SerializedViolation } from "./violations.ts";
import type { BaselineSetup, BaselineTasks, Comparison } from "./worker.ts";

/** An ontology at a git revision. A thread loads it and compares it with the working tree, while the caller works. */
export class Baseline implements Disposable {
  readonly comparison: Promise<Comparison>;
  private readonly thread: WorkerThread<BaselineTasks>;

  /** Takes the arguments of `loadOntologyAtRevision`, and throws as `openRevision` does. */
  constructor(paths: readonly string[], revision: string, options: LoadOptions = {}) {
    openRevision(paths, revision);
    const setup: BaselineSetup = { paths, revision, options };
    this.thread = new WorkerThread(getPackagePath("dist", "baseline-worker.js"), setup);
    this.comparison = this.thread.call("compareRevisions", undefined);
    // The caller may fail before it awaits the comparison.
    this.comparison.catch(() => {});
  }

  /** Returns at least the revision's violations that involve one of `iris`. */
  findViolations(iris: readonly string[]): Promise<SerializedViolation[]> {
    return this.thread.call("findViolations", iris);
  }

  [Symbol.dispose](): void {
    void this.thread.stop();
  }
}
