import { availableParallelism } from "node:os";
import { basename, join, resolve } from "node:path";
import { AnnotationWorkspace } from "../annotation/index.ts";
import { AxiomineError, type Problem } from "../core/error.ts";
import { JobManager, type JobSummary } from "../core/jobs.ts";
import type { ApplyOptions, OntologySummary } from "../curation/index.ts";
import { OntologyJobs, ReviewService, ReviewStore } from "../curation/index.ts";
import { getPackagePath, isDirectory, readFileBytes } from "../io/files.ts";
import type { LoadOptions } from "../owl/index.ts";
import type { TaggerOptions } from "../tagger/index.ts";
import { listTaggerInputFiles, TaggingService } from "../tagger/index.ts";

export interface AppContextOptions extends LoadOptions, Pick<ApplyOptions, "ontology" | "idRange" | "source"> {
  /** It is loaded with the other ontologies, and accepted terms are applied to it. */
  readonly editFile?: string;
  readonly definerModel?: string;
  /** DOSDP pattern files, or directories of them. */
  readonly patterns?: readonly string[];
  readonly tagger: TaggerOptions;
  /** The maximum number of tagging threads. */
  readonly workers?: number;
  /** The state directory. Default: a directory under `axiomine-review` that is named after the first ontology file. */
  readonly state?: string;
  readonly onWarning: (problem: Problem) => void;
}

export interface ServerStatus {
  readonly files: readonly string[];
  readonly editFile?: string;
  readonly idRange?: string;
  /** The state directory. */
  readonly state: string;
  readonly examples: boolean;
  /** The screen that the page opens on. */
  readonly startScreen: "tag" | "review";
  /** Absent until the ontology is loaded. */
  readonly ontology?: OntologySummary;
  /** The queue's revision. */
  readonly revision: number;
  readonly jobs: readonly JobSummary[];
}

/** The services that the routes use. */
export interface AppContext {
  readonly review: ReviewService;
  readonly ontologyJobs: OntologyJobs;
  readonly tagging: TaggingService;
  readonly workspace: AnnotationWorkspace;
  getStatus(): ServerStatus;
  /** Resolves once the files are loaded, and rejects if one is invalid. Requests need not wait for it. */
  readonly ready: Promise<unknown>;
}

const getExamplePath = (name: string): string => getPackagePath("examples", name);

/** Without an ontology it loads the example ontology. Notes are never linked to its made-up ids. */
export async function createAppContext(options: AppContextOptions): Promise<AppContext> {
  const { editFile, idRange, source, ignoreMissingImports, encodings, definerModel: model, onWarning } = options;
  const requestedFiles = [editFile ?? [], options.ontology ?? []].flat();
  const usesExamples = requestedFiles.length === 0;
  const files = usesExamples ? [getExamplePath("diseases.obo")] : requestedFiles;
  // Throws for a nonexistent path before the state directory is created.
  for (const path of [...files, ...(options.patterns ?? []), ...listTaggerInputFiles(options.tagger)])
    isDirectory(path);

  const stateDirectory =
    options.state ?? join("axiomine-review", usesExamples ? "examples" : basename(resolve(files[0])));
  const jobs = new JobManager();
  const review = new ReviewService(
    { files, ignoreMissingImports, encodings, model, patterns: options.patterns },
    await ReviewStore.open(stateDirectory, onWarning),
    jobs,
    { editFile, idRange },
  );
  const ontologyJobs = new OntologyJobs(review, editFile === undefined ? undefined : { file: editFile, source });
  const workerCount = options.workers ?? Math.min(4, Math.max(2, availableParallelism()));
  const taggerOptions = options.tagger;
  const tagging = new TaggingService(taggerOptions, workerCount, jobs);
  const workspace = new AnnotationWorkspace({ stateDirectory, tagging, taggerOptions, jobs, onWarning });
  process.once("exit", () => workspace.close());

  const ready = Promise.all([
    tagging.loaded,
    review.loadOntology().completion.then(({ error, result }) => {
      if (error !== undefined) throw new AxiomineError(error);
      for (const warning of result?.warnings ?? []) onWarning(warning);
    }),
  ]);
  if (usesExamples && review.queue.revision === 0) {
    await Promise.all([
      ready,
      ontologyJobs.startDefineJob({ bytes: readFileBytes(getExamplePath("terms.tsv")) }).completion,
    ]);
  }
  const staticStatus = {
    files: files.map((file) => basename(file)),
    editFile: editFile && basename(editFile),
    idRange,
    state: resolve(stateDirectory),
    examples: usesExamples,
    startScreen: usesExamples || options.tagger.vocabularies !== undefined ? ("tag" as const) : ("review" as const),
  };
  const getStatus = (): ServerStatus => {
    review.reloadIfChanged();
    return { ...staticStatus, ontology: review.ontology, revision: review.queue.revision, jobs: jobs.list() };
  };
  return { review, ontologyJobs, tagging, workspace, getStatus, ready };
}
