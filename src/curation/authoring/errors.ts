import { AxiomineError, type Problem, quoteExcerpt, type SourceLocation } from "../../core/error.ts";
import { limits } from "../../core/limits.ts";

export function createUnsupportedExpressionError(location: SourceLocation, construct: string): AxiomineError {
  return new AxiomineError({
    code: "AX376",
    ...location,
    message: `The expression uses ${construct}.`,
    hint: 'Use only named classes, "and", and "some" with a named relation.',
  });
}

export function createRedundantConjunctWarning(location: SourceLocation, conjunct: string): Problem {
  const message = `${conjunct} follows from the term's other conjuncts or existing axioms.`;
  return { code: "AX377", ...location, message, hint: "Remove it, unless the ontology's conventions require it." };
}

export function createNamedEquivalenceError(location: SourceLocation, text: string): AxiomineError {
  return new AxiomineError({
    code: "AX378",
    ...location,
    message: `equivalentTo is the single class ${quoteExcerpt(text)}, so the term would duplicate it.`,
    hint: "Add a restriction, or move the class to subClassOf.",
  });
}

export function createTooManyConjunctsError(location: SourceLocation, conjunctCount: number): AxiomineError {
  return new AxiomineError({
    code: "AX379",
    ...location,
    message: `The term has ${conjunctCount} conjuncts; the maximum is ${limits.maxToolBatchSize}.`,
    hint: "Add the rest in another call.",
  });
}
