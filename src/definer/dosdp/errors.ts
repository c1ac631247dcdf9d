import { AxiomineError, type Problem, type SourceLocation } from "../../core/error.ts";

export function createInvalidPatternError(location: SourceLocation, reason: string): AxiomineError {
  return new AxiomineError({
    code: "AX469",
    ...location,
    message: `Invalid DOSDP pattern: ${reason}.`,
    hint: "Correct the file.",
  });
}

/** `reason` is a sentence. */
export function createUnusedPatternWarning(file: string, reason: string): Problem {
  return { code: "AX470", file, message: reason, hint: "The pattern is not used." };
}

export function createNoPatternError(file: string, causes: readonly Problem[]): AxiomineError {
  return new AxiomineError({
    code: "AX471",
    file,
    message: "No usable DOSDP pattern was found.",
    hint: "Give this ontology's .yaml pattern files, or their directory.",
    causes,
  });
}
