import { AxiomineError, type ErrorCode, type Problem, quoteExcerpt, type SourceLocation } from "../core/error.ts";
import { limits } from "../core/limits.ts";

export function createUnknownFeatureError(file: string, feature: string): AxiomineError {
  return new AxiomineError({
    code: "AX401",
    file,
    message: `This definer model uses the feature ${quoteExcerpt(feature)}, which this version of axiomine does not have.`,
    hint: "Upgrade axiomine, or run train definer again.",
  });
}

export function createDuplicateTermError(
  location: SourceLocation,
  name: string,
  firstLine: number | undefined,
): AxiomineError {
  return new AxiomineError({
    code: "AX402",
    ...location,
    message: `The term ${quoteExcerpt(name)} occurs twice${firstLine === undefined ? "" : `, first on line ${firstLine}`}.`,
    hint: "Keep one row for each term.",
  });
}

export function createInvalidTermError(location: SourceLocation, message: string, hint: string): AxiomineError {
  return new AxiomineError({ code: "AX403", ...location, message, hint });
}

export function createInvalidIdError(location: SourceLocation, id: string): AxiomineError {
  return createInvalidTermError(
    location,
    `${quoteExcerpt(id)} is not a valid id.`,
    "Give a CURIE or an IRI, or none for a new term.",
  );
}

export function createLabelTooLongError(location: SourceLocation, labelLength: number): AxiomineError {
  const message = `The label has ${labelLength.toLocaleString("en")} characters; the maximum is ${limits.maxLabelLength.toLocaleString("en")}.`;
  return createInvalidTermError(location, message, "Check that the columns are in the order of the header.");
}

export function createUnusedColumnsWarning(file: string, names: readonly string[]): Problem {
  return {
    code: "AX404",
    file,
    message: `Unused column${names.length > 1 ? "s" : ""}: ${names.map(quoteExcerpt).join(", ")}.`,
    hint: "The supported columns are id, label, definition, parents, references, synonyms, contributor, comment and tracker item.",
  };
}

export function createTooFewTermsError(
  file: string | undefined,
  purpose: string,
  termCount: number,
  minTermCount: number,
): AxiomineError {
  return new AxiomineError({
    code: "AX405",
    file,
    message: `The ontology has ${termCount} eligible leaf terms with a label and a parent; the minimum for ${purpose} is ${minTermCount}.`,
    hint: "Give a larger ontology. The define command has no minimum size.",
  });
}

export function createInvalidGoldError(location: SourceLocation, message: string): AxiomineError {
  return new AxiomineError({
    code: "AX406",
    ...location,
    message,
    hint: 'Give each term one line of {"id", "parents": [{"id"}], "restrictions": [{"role": {"id"}, "filler": {"id"}}]}.',
  });
}

export function createInconsistentOntologyError(file: string | undefined): AxiomineError {
  return new AxiomineError({
    code: "AX407",
    file,
    message: "The ontology is inconsistent, so no proposal can be checked against it.",
    hint: "Run axiomine check on it to see why.",
  });
}

/** The codes of a proposal's `problems`. */
export const problemCodes = {
  unsatisfiable: "AX410",
  duplicate: "AX411",
  alreadyDefined: "AX412",
  alreadyPresent: "AX413",
  excludedParent: "AX414",
  obsolete: "AX415",
  unknownParent: "AX416",
  idConflict: "AX417",
  contradiction: "AX418",
  missingFiller: "AX340",
  labelMismatch: "AX362",
} as const satisfies Record<string, ErrorCode>;

export function createNoDefinitionsError(file: string, expected: string): AxiomineError {
  return new AxiomineError({
    code: "AX481",
    file,
    message: "The file contains no definition.",
    hint: `Give ${expected}.`,
  });
}

export function createUnmappedDefinitionsError(
  file: string,
  definitionCount: number,
  exampleId: string,
  mapping: string | undefined,
): AxiomineError {
  return new AxiomineError({
    code: "AX480",
    file,
    message: `None of its ${definitionCount} definitions, such as that of ${quoteExcerpt(exampleId)}, maps to a term of the ontology.`,
    hint:
      mapping === undefined
        ? "Give an SSSOM file or MRCONSO.RRF as --mapping, or use ids that the terms have as cross-references."
        : `Check that ${mapping} has exact matches between these ids and the ontology's.`,
  });
}
