import { AxiomineError, type ErrorRecord, type SourceLocation } from "../../../core/error.ts";

export function createInvalidWikipediaDumpError(location: SourceLocation, message: string): AxiomineError {
  return new AxiomineError({
    code: "AX260",
    ...location,
    message,
    hint: "Give a pages-articles XML dump or a langlinks SQL dump. Categories are read from the pages' text.",
  });
}

export function createInvalidDbpediaTypesError(location: SourceLocation): AxiomineError {
  return new AxiomineError({
    code: "AX261",
    ...location,
    message: "Invalid DBpedia instance-types file.",
    hint: "Give a complete instance-types file, with one triple on each line.",
  });
}

export function createInvalidCategoryMapError(location: SourceLocation, message: string): AxiomineError {
  return new AxiomineError({
    code: "AX262",
    ...location,
    message,
    hint: 'Give each category one row, with its group or with "none".',
  });
}

export function createNoSeedsError(message: string, hint: string): AxiomineError {
  return new AxiomineError({ code: "AX263", message, hint });
}

export function createSkippedRecordWarning({ error }: ErrorRecord): AxiomineError {
  return new AxiomineError({ code: "AX264", message: "Skipped a record of the raw text:", hint: error.message });
}
