import { AxiomineError, type Problem } from "../core/error.ts";
import { type ApplyOptions, AuthoringSession } from "../curation/index.ts";
import { createDefinerFromFiles } from "../definer/index.ts";
import { type LoadOptions, loadOntology } from "../owl/index.ts";
import { createTagger, listTaggerInputFiles, type Tagger, type TaggerOptions } from "../tagger/index.ts";
import { FileBackedCache } from "./file-backed-cache.ts";

export interface WorkspaceOptions extends Omit<ApplyOptions, "dryRun">, LoadOptions {
  readonly editFile?: string;
  readonly definerModel?: string;
  /** DOSDP pattern files, or directories of them. */
  readonly patterns?: readonly string[];
  /** A state directory of `serve`, whose rejections are not proposed again. */
  readonly state?: string;
  readonly tagger: TaggerOptions;
  readonly onWarning: (warning: Problem) => void;
}

/** The ontology and the tagger. Each is loaded on first use, and again after one of its files changes. */
export class Workspace {
  readonly options: WorkspaceOptions;
  readonly sessionCache: FileBackedCache<AuthoringSession>;
  readonly taggerCache: FileBackedCache<Tagger>;
  private lastTask: Promise<unknown> = Promise.resolve();

  constructor(options: WorkspaceOptions) {
    const { editFile, ontology: otherFiles = [], tagger } = options;
    const ontologyFiles = editFile === undefined ? otherFiles : [editFile, ...otherFiles];
    const taggerFiles = listTaggerInputFiles(tagger);
    this.options = options;
    this.sessionCache = new FileBackedCache(ontologyFiles, async () => {
      if (ontologyFiles.length === 0) throw createNoOntologyError();
      const ontology = await loadOntology(ontologyFiles, options);
      const { definer, warnings } = await createDefinerFromFiles(ontology, { ...options, model: options.definerModel });
      for (const warning of [...ontology.warnings, ...warnings]) options.onWarning(warning);
      return { value: new AuthoringSession(definer), files: ontology.files };
    });
    this.taggerCache = new FileBackedCache(taggerFiles, async () => ({
      value: await createTagger(tagger),
      files: taggerFiles,
    }));
  }

  /** Runs tasks one at a time, so that each sees what the previous one wrote. */
  enqueueTask<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.lastTask.then(task);
    this.lastTask = Promise.allSettled([result]);
    return result;
  }
}

function createNoOntologyError(): AxiomineError {
  return new AxiomineError({
    code: "AX375",
    message: "The server has no ontology.",
    hint: "Restart axiomine mcp with --ontology FILE or --edit-file FILE.",
  });
}
