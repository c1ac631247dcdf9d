// The entry point of the thread behind `Baseline`. It is built as dist/baseline-worker.js.
import type { Problem } from "../../core/error.ts";
import { serveTasks } from "../../io/threads.ts";
import { type LoadOptions, loadOntology } from "../load.ts";
import { findChangedTerms } from "../model/diff.ts";
import type { Ontology } from "../model/ontology.ts";
import { loadOntologyAtRevision } from "./revision.ts";
import { findViolationsInvolving, type SerializedViolation } from "./violations.ts";

export interface BaselineSetup {
  readonly paths: readonly string[];
  readonly revision: string;
  readonly options: LoadOptions;
}

export interface Comparison {
  /** The ids of the terms that changed since the revision. */
  readonly changedTerms: string[];
  readonly warnings: readonly Problem[];
}

export type BaselineTasks = {
  compareRevisions(): Promise<Comparison>;
  findViolations(iris: readonly string[]): Promise<SerializedViolation[]>;
};

await serveTasks(({ paths, revision, options }: BaselineSetup): BaselineTasks => {
  let baselinePromise: Promise<Ontology> | undefined;
  const loadBaseline = (): Promise<Ontology> => {
    baselinePromise ??= loadOntologyAtRevision(paths, revision, options);
    return baselinePromise;
  };
  return {
    async compareRevisions(): Promise<Comparison> {
      const baseline = await loadBaseline();
      // Parsing the working tree again is faster than receiving it from the main thread.
      const ontology = await loadOntology(paths, options);
      const changedTerms = findChangedTerms(ontology, baseline).map((entity) => ontology.getId(entity));
      return { changedTerms, warnings: baseline.warnings };
    },
    findViolations: async (iris) => findViolationsInvolving(await loadBaseline(), iris),
  };
});
