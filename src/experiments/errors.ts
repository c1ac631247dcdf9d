import { AxiomineError, quoteExcerpt } from "../core/error.ts";

export function createTooFewInstancesError(
  file: string | undefined,
  instanceCount: number,
  foldCount: number,
): AxiomineError {
  return new AxiomineError({
    code: "AX482",
    file,
    message: `Definitions mention a filler ${instanceCount} times, too few to cross-validate two roles in ${foldCount} folds.`,
    hint: "Give more definitions with --definitions, more roles, or fewer --folds.",
  });
}

export function createUnknownRoleError(name: string): AxiomineError {
  return new AxiomineError({
    code: "AX483",
    message: `The ontology has no role ${quoteExcerpt(name)}.`,
    hint: "Give its id or its label.",
  });
}

export function createUnknownFeatureSetError(name: string): AxiomineError {
  return new AxiomineError({
    code: "AX484",
    message: `Unknown feature set ${quoteExcerpt(name)}.`,
    hint: "Use words, word-N, word-N-M, char-N, char-N-M, union, syntax, semantics, text, mention or types, and + to join them.",
  });
}
