import { AxiomineError, type SourceLocation } from "../core/error.ts";
import { limits } from "../core/limits.ts";

export function createInvalidVocabularyError(location: SourceLocation, message: string, hint: string): AxiomineError {
  return new AxiomineError({ code: "AX204", ...location, message, hint });
}

export function createTooManyNamesError(file: string, nameCount: number): AxiomineError {
  return new AxiomineError({
    code: "AX207",
    file,
    message: `The vocabularies have at least ${nameCount} names; the maximum is ${limits.maxVocabularyNames}.`,
    hint: "Keep only the languages and sources that you need.",
  });
}

export function createIdCollisionError(file: string, id: string, groups: readonly string[]): AxiomineError {
  return new AxiomineError({
    code: "AX272",
    file,
    message: `The id "${id}" has the group ${groups[0]} in an earlier vocabulary and ${groups[1]} in this one.`,
    hint: "Give each vocabulary a prefix, as in --vocab FILE,prefix=ATC: the same one if they share their concepts.",
  });
}

export function createAmbiguousReleaseError(file: string, otherFile: string): AxiomineError {
  return new AxiomineError({
    code: "AX273",
    file,
    message: `${otherFile} is another copy of the same table.`,
    hint: "Give a path that contains only one of them.",
  });
}

export function createKeywordError(message: string, hint: string): AxiomineError {
  return new AxiomineError({ code: "AX421", message, hint });
}
