import { AxiomineError, type Problem } from "../../core/error.ts";
import { getExtension, isDirectory, listDirectory } from "../../io/files.ts";
import { type EncodingOptions, openText } from "../../io/read.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import { createNoPatternError, createUnusedPatternWarning } from "./errors.ts";
import { createDeclaredPattern, type DeclaredPattern } from "./pattern.ts";

/**
 * Reads DOSDP pattern files.
 * @param paths - YAML files, or directories of them.
 * @param ontology - The ontology that has the patterns' classes and roles.
 * @param options - The encodings of the files.
 * @returns The patterns, and an AX470 warning for each that cannot define a term of `ontology`.
 * @throws AxiomineError AX469 if a file is invalid, or AX471 if no pattern is usable.
 */
export async function loadPatterns(
  paths: readonly string[],
  ontology: Ontology,
  options: EncodingOptions = {},
): Promise<{ patterns: DeclaredPattern[]; warnings: Problem[] }> {
  const { readPatternFile } = await import("./file.ts");
  const files = paths.flatMap((path) =>
    isDirectory(path) ? listDirectory(path).filter((file) => /^ya?ml$/.test(getExtension(file))) : path,
  );
  const [patterns, warnings]: [DeclaredPattern[], Problem[]] = [[], []];
  for (const file of new Set(files)) {
    const content = await readPatternFile(openText(file, options));
    try {
      patterns.push(createDeclaredPattern(ontology, file, content));
    } catch (error) {
      if (!(error instanceof AxiomineError)) throw error;
      warnings.push(createUnusedPatternWarning(file, error.problem.message));
    }
  }
  if (patterns.length === 0) throw createNoPatternError(paths[0], warnings);
  return { patterns, warnings };
}
