import { AxiomineError } from "../../core/error.ts";
import { standardInput } from "../../io/files.ts";
import { GitCommit, gitErrorCode } from "../../io/git.ts";
import { isDirectoryOrZip } from "../../io/magic-numbers.ts";
import type { EncodingOptions } from "../../io/read.ts";
import { createUnreadableRevisionWarning, createUnversionedInputError } from "../errors.ts";
import { loadOntologyFrom } from "../load.ts";
import { Ontology } from "../model/ontology.ts";

/**
 * Finds the commit that `loadOntologyAtRevision` reads.
 * @throws AxiomineError AX465 if git fails, AX466 if `revision` is unknown, or AX467 if a path is not an ontology file.
 */
export function openRevision(paths: readonly string[], revision: string): GitCommit {
  const unversionedPath = paths.find((path) => path === standardInput || isDirectoryOrZip(path));
  if (unversionedPath !== undefined) throw createUnversionedInputError(unversionedPath);
  return new GitCommit(revision, paths[0]);
}

/**
 * Reads the files, catalogs and imports of an ontology as they were at a git revision.
 * @param paths - Ontology files. The first selects the repository, and one outside it counts as unchanged.
 * @param revision - A branch, tag or commit. Its merge base with HEAD is read.
 * @param options - The encodings of the files.
 * @returns The ontology. If a file was invalid, it is empty and has the warning AX468, so a repair can be checked too.
 * @throws AxiomineError as `openRevision` does.
 */
export async function loadOntologyAtRevision(
  paths: readonly string[],
  revision: string,
  { encodings }: EncodingOptions = {},
): Promise<Ontology> {
  const commit = openRevision(paths, revision);
  const existingPaths = paths.filter((path) => !commit.isNewFile(path));
  try {
    const ontology = await loadOntologyFrom(commit, existingPaths, { encodings, ignoreMissingImports: true });
    // These describe files that have since been replaced.
    ontology.warnings.length = 0;
    return ontology;
  } catch (error) {
    if (!(error instanceof AxiomineError) || error.problem.code === gitErrorCode) throw error;
    const ontology = new Ontology();
    ontology.warnings.push(createUnreadableRevisionWarning(revision, error.problem));
    return ontology;
  }
}
