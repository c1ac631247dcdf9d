import { AxiomineError, type ErrorCode, type Problem, quoteExcerpt, type SourceLocation } from "../core/error.ts";
import { limits } from "../core/limits.ts";

export function createCorruptLogError(location: SourceLocation): AxiomineError {
  const hint = "Restore the file, or truncate it before this line.";
  return new AxiomineError({ code: "AX603", ...location, message: "Invalid review log record.", hint });
}

export function createInvalidRejectionError(location: SourceLocation): AxiomineError {
  return new AxiomineError({
    code: "AX605",
    ...location,
    message: "A rejection needs a term, and a conjunct with the id of each entity.",
    hint: "Write, for example: part of [X:100] some liver [X:2]. After a merge, remove the conflict markers.",
  });
}

export function createStateDirectoryError(directory: string): AxiomineError {
  const hint = "Specify the state directory of serve.";
  return new AxiomineError({ code: "AX605", file: directory, message: "The directory has no rejections.tsv.", hint });
}

/** The codes that a review adds to a proposal's `problems`. */
export const reviewCodes = { rejected: "AX606", unacceptedDependency: "AX607" } as const satisfies Record<
  string,
  ErrorCode
>;

export function createUnacceptedDependencyError(label: string, dependencyLabel: string): AxiomineError {
  const message = `${label} names the new term ${dependencyLabel}, which is not accepted.`;
  return new AxiomineError({
    code: reviewCodes.unacceptedDependency,
    message,
    hint: "Accept it too, or remove the conjunct.",
  });
}

export function createEditConflictError(subject: string): AxiomineError {
  const message = `${subject} changed since it was read, possibly in another tab.`;
  return new AxiomineError({
    code: "AX614",
    message,
    hint: "Nothing was written. Review the current version, and retry.",
  });
}

export function createStaleDiffError(file: string): AxiomineError {
  const message = "The edit file has changed since the diff was made.";
  return new AxiomineError({ code: "AX614", file, message, hint: "Nothing was written. Show the diff again." });
}

export function createInvalidDecisionError(message: string, hint: string): AxiomineError {
  return new AxiomineError({ code: "AX615", message, hint });
}

export function createAppliedRowWarning(label: string, fields: readonly string[]): Problem {
  const message = `${label} is applied already, so the changes to its ${fields.join(", ")} are not imported.`;
  return { code: "AX620", message, hint: "Change the term in your editor." };
}

export function createIdRangeError(message: string): AxiomineError {
  const hint = "Enter a range such as CL:4052000-4052999, or a range's name in the idranges file.";
  return new AxiomineError({ code: "AX621", message, hint });
}

export function createJobLimitError(): AxiomineError {
  const message = `${limits.maxRunningJobs} jobs are running already.`;
  return new AxiomineError({ code: "AX617", message, hint: "Wait for one to finish, or cancel one." });
}

/** `labels` are those of the terms that have such an axiom. */
export function createOboHeaderWarning(labels: readonly string[]): Problem {
  return {
    code: "AX360",
    message: `An OBO stanza cannot express an axiom of ${formatTermLabels(labels)}, so it is in the owl-axioms header.`,
    hint: "ROBOT and Protégé read that header, but most other OBO parsers ignore it: use the format ofn for them.",
  };
}

/** `labels` are those of the terms that have such an axiom. */
export function createMissingFocusWarning(labels: readonly string[]): Problem {
  return {
    code: "AX361",
    message: `Compositional grammar cannot express an axiom of ${formatTermLabels(labels)}, so it is omitted: an intersection has no named class, and its relations are not from SNOMED CT.`,
    hint: "Use the format ofn or robot.",
  };
}

function formatTermLabels([first, ...others]: readonly string[]): string {
  if (others.length === 0) return quoteExcerpt(first);
  return `${quoteExcerpt(first)} and of ${others.length} other term${others.length > 1 ? "s" : ""}`;
}
