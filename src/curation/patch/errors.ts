import { AxiomineError, type Problem, quoteExcerpt, type SourceLocation } from "../../core/error.ts";
import { limits } from "../../core/limits.ts";

export function createBatchRejectedError(file: string | undefined, causes: readonly Problem[]): AxiomineError {
  return new AxiomineError({
    code: "AX450",
    file,
    message: `The batch is refused, for ${causes.length === 1 ? "the reason" : `the ${causes.length} reasons`} above.`,
    hint: "Nothing was written.",
    causes,
  });
}

export function createInvalidProposalError(location: SourceLocation, message: string, hint: string): AxiomineError {
  return new AxiomineError({ code: "AX451", ...location, message, hint });
}

export function createUnknownEntityProblem(location: SourceLocation, name: string, type: string): Problem {
  const message = `${name} is not a ${type} of the ontology or of this batch.`;
  return { code: "AX452", ...location, message, hint: "Correct it, or run define again if the ontology has changed." };
}

export function createObsoleteEntityProblem(location: SourceLocation, id: string, status: string): Problem {
  return { code: "AX452", ...location, message: `${id} ${status}.`, hint: "Use a current id, or run define again." };
}

export function createAmbiguousNameProblem(location: SourceLocation, name: string, ids: readonly string[]): Problem {
  const message = `${quoteExcerpt(name)} names ${ids.join(" and ")}.`;
  return { code: "AX452", ...location, message, hint: "Add the id that you mean, in square brackets." };
}

export function createLabelMismatchProblem(
  location: SourceLocation,
  id: string,
  label: string,
  actualLabel: string,
): Problem {
  const message = `${id} is ${quoteExcerpt(label)}, not ${quoteExcerpt(actualLabel)}.`;
  return { code: "AX453", ...location, message, hint: "Correct the id or the label." };
}

export function createDuplicateTermProblem(
  location: SourceLocation,
  field: "label" | "text and logic",
  owner: string,
): Problem {
  const message = `The new term has the ${field} of ${owner}.`;
  const hint = "Remove the row, or give it that id. If that is another ontology's term, give the row an id of its own.";
  return { code: "AX454", ...location, message, hint };
}

export function createDuplicateTextWarning(location: SourceLocation, text: string, owner: string): Problem {
  const message = `${quoteExcerpt(text)} also belongs to ${owner}.`;
  return { code: "AX455", ...location, message, hint: "Check that the two terms differ." };
}

export function createRedefinitionProblem(location: SourceLocation, id: string): Problem {
  const message = `${id} already has another logical definition.`;
  return {
    code: "AX456",
    ...location,
    message,
    hint: "Make the row's conjuncts superclasses, or edit the term by hand.",
  };
}

export function createLogicViolationProblem(
  location: SourceLocation,
  message: string,
  explanation: readonly string[] = [],
): Problem {
  const justification = explanation.length > 0 ? ` Because: ${explanation.join("; ")}.` : "";
  return { code: "AX457", ...location, message: message + justification, hint: "Change or remove the row." };
}

export function createUncheckableBatchError(location: SourceLocation, reason: string, hint: string): AxiomineError {
  return new AxiomineError({ code: "AX458", ...location, message: `The batch cannot be checked. ${reason}`, hint });
}

export function createOboNestingProblem(location: SourceLocation, axiom: string): Problem {
  const message = `An OBO stanza cannot express ${axiom}.`;
  return {
    code: "AX459",
    ...location,
    message,
    hint: "Put it in an OWL component, by applying the row to a functional-syntax file with --ontology set to this one.",
  };
}

export function createIdRangeOptionError(message: string, location: SourceLocation = {}): AxiomineError {
  const hint = "Give --id-range a range such as CL:4052000-4052999, or its owner's name in the idranges file.";
  return new AxiomineError({ code: "AX462", ...location, message, hint });
}

export function createUnchangedDefinitionWarning(location: SourceLocation, id: string): Problem {
  const message = `${id} keeps its text definition, which differs from the row's.`;
  return { code: "AX463", ...location, message, hint: "apply only adds lines: replace the text in your editor." };
}

export function createOmittedAnnotationWarning(
  location: SourceLocation,
  id: string,
  column: "comment" | "references",
): Problem {
  const message = `${id} already has a ${column === "comment" ? "different comment" : "text definition"}, so the row's "${column}" value is not written.`;
  return { code: "AX331", ...location, message, hint: "apply only adds lines: add the value in your ontology editor." };
}

export function createMissingParentWarning(location: SourceLocation, label: string): Problem {
  return {
    code: "AX464",
    ...location,
    message: `The new term ${quoteExcerpt(label)} has no parent.`,
    hint: "Add a parent.",
  };
}

export function createEditFileTooLargeError(file: string, byteCount: number): AxiomineError {
  return new AxiomineError({
    code: "AX460",
    file,
    message: `The file size is ${byteCount.toLocaleString("en")} bytes; the maximum for an edit file is ${limits.maxBufferedBytes.toLocaleString("en")}.`,
    hint: "Export with --format ofn, and use robot merge.",
  });
}

export function createUnsupportedEditFileError(file: string): AxiomineError {
  return new AxiomineError({
    code: "AX460",
    file,
    message: "apply patches only OBO and functional-syntax files, in UTF-8 and not compressed.",
    hint: "For any other, export with --format ofn, obo or robot, and use robot merge or robot template.",
  });
}
