import { AxiomineError, type Problem, quoteExcerpt, type SourceLocation } from "../core/error.ts";
import { limits } from "../core/limits.ts";
import { createEmptyFileError } from "../io/errors.ts";

export function createUnknownPrefixError(location: SourceLocation, prefix: string): AxiomineError {
  return new AxiomineError({
    code: "AX303",
    ...location,
    message: `The prefix ${quoteExcerpt(`${prefix}:`)} is not declared.`,
    hint: "Declare it at the top of the file, or write the full IRI.",
  });
}

export function createExpressionTooDeepError(location: SourceLocation): AxiomineError {
  return new AxiomineError({
    code: "AX304",
    ...location,
    message: `An expression exceeds the nesting limit of ${limits.maxExpressionDepth} levels, or contains itself.`,
    hint: "Replace some of its subexpressions with named classes.",
  });
}

export function createSuspectedTruncationError(location: SourceLocation, evidence: string): AxiomineError {
  return new AxiomineError({
    code: "AX302",
    ...location,
    message: `The file appears truncated: its last line is unterminated, and ${evidence}.`,
    hint: "Copy or download it again. If it is complete, end it with a line break.",
  });
}

const supportedFormats =
  "OBO, functional or Manchester syntax, RDF/XML, Turtle, N-Triples, OWL/XML, OBO Graphs JSON or an RF2 release";

export function createEmptyOntologyError(file: string): AxiomineError {
  return createEmptyFileError(file, `an ontology in ${supportedFormats}`);
}

export function createUnknownFormatError(file: string): AxiomineError {
  return new AxiomineError({
    code: "AX306",
    file,
    line: 1,
    message: "This is not an ontology in a format that axiomine reads.",
    hint: `Give ${supportedFormats}.`,
  });
}

export function createMissingRf2FilesError(file: string): AxiomineError {
  return new AxiomineError({
    code: "AX306",
    file,
    message: "It contains no SNOMED CT RF2 files, such as sct2_Concept_Snapshot_INT_20250101.txt.",
    hint: "Give a release's directory or zip, or name an ontology file.",
  });
}

export function createMissingImportError(
  location: SourceLocation,
  iri: string,
  mappedTo: string | undefined,
): AxiomineError {
  return new AxiomineError({
    code: "AX307",
    ...location,
    message: `The import <${iri}> ${mappedTo === undefined ? "has no local copy" : `is mapped to ${mappedTo}, which is not a file here`}, and axiomine never downloads.`,
    hint: "Map it to a file in catalog-v001.xml, give that file as well, or skip it with --ignore-missing-imports.",
  });
}

export function createIncompleteDefinitionWarning(location: SourceLocation, id: string): Problem {
  return {
    code: "AX308",
    ...location,
    message: `The logical definition of ${id} has a conjunct that the JSON omits, so the rest is read as superclasses.`,
    hint: "Use the OWL file for the complete definition.",
  };
}

export function createDuplicateDefinitionsWarning(
  file: string | undefined,
  conceptCount: number,
  exampleId: string,
): Problem {
  return {
    code: "AX330",
    file,
    message: `${conceptCount.toLocaleString("en")} defined concepts, such as ${exampleId}, have the same inferred relationships as another concept, so they are read as primitive.`,
    hint: "Add the release's sct2_RelationshipConcreteValues file or its OWL reference set.",
  };
}

export function createUnknownClassError(id: string): AxiomineError {
  return new AxiomineError({
    code: "AX310",
    message: `The ontology has no class ${quoteExcerpt(id)}.`,
    hint: "Give a CURIE, an IRI or a label from the output of classify.",
  });
}

export function createAmbiguousLabelError(label: string, ids: readonly string[]): AxiomineError {
  return new AxiomineError({
    code: "AX310",
    message: `Several classes have the label ${quoteExcerpt(label)}: ${ids.join(", ")}.`,
    hint: "Give one of these ids.",
  });
}

export function createAxiomTooLargeError(location: SourceLocation): AxiomineError {
  return new AxiomineError({
    code: "AX304",
    ...location,
    message: `An axiom exceeds the limit of ${limits.maxAxiomLeaves.toLocaleString("en")} names and literals, or has a cyclic list.`,
    hint: "Split it.",
  });
}

export function createUnversionedInputError(file: string): AxiomineError {
  return new AxiomineError({
    code: "AX467",
    file,
    message: "--since cannot compare a directory, a zip or standard input.",
    hint: "Give the path of an ontology file in a git repository.",
  });
}

export function createUnreadableRevisionWarning(revision: string, { file, line, code, message }: Problem): Problem {
  return {
    code: "AX468",
    file,
    line,
    message: `The file is unreadable at revision ${quoteExcerpt(revision)}: ${code} ${message}`,
    hint: "Every term counts as changed, and every problem as new.",
  };
}
