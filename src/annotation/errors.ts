import { AxiomineError, type SourceLocation } from "../core/error.ts";
import { limits } from "../core/limits.ts";

export function createEditConflictError(revision: number, currentRevision: number): AxiomineError {
  return new AxiomineError({
    code: "AX700",
    message: `The edit is based on revision ${revision}, and conflicts with a change up to revision ${currentRevision}. It was not saved.`,
    hint: "Load the note's changes, and repeat the edit if it still applies.",
  });
}

export function createTooManyNotesError(noteCount: number): AxiomineError {
  return new AxiomineError({
    code: "AX701",
    message: `The project would have at least ${noteCount.toLocaleString("en")} notes; the maximum is ${limits.maxProjectNotes.toLocaleString("en")}.`,
    hint: "Import a sample, or use several projects.",
  });
}

export function createImportTooLargeError(): AxiomineError {
  return new AxiomineError({
    code: "AX701",
    message: `The notes of one import exceed the maximum of ${limits.maxImportLength.toLocaleString("en")} characters.`,
    hint: "Import fewer notes at a time.",
  });
}

/** `noteNumber` counts the notes of a file from 1. It locates a note that has no `line`. */
export interface NoteLocation extends SourceLocation {
  readonly noteNumber?: number;
}

/** `reason` completes the sentence "The text of the note ...". */
export function createInvalidNoteError(
  { noteNumber, ...location }: NoteLocation,
  reason: string,
  hint: string,
): AxiomineError {
  const subject = noteNumber === undefined ? "the note" : `note ${noteNumber} in the file`;
  return new AxiomineError({ code: "AX702", ...location, message: `The text of ${subject} ${reason}.`, hint });
}

export function createInvalidEditError(message: string, hint: string): AxiomineError {
  return new AxiomineError({ code: "AX703", message, hint });
}

export function createImportConflictError({ file, line }: SourceLocation): AxiomineError {
  return new AxiomineError({
    code: "AX704",
    file,
    line,
    message: "The project already has this note, with other corrections.",
    hint: "Import it into another project, or first delete the stored note.",
  });
}

export function createUnpairedFileError(file: string): AxiomineError {
  return new AxiomineError({
    code: "AX705",
    file,
    message: "The import lacks a file of this BRAT note.",
    hint: "Import its .txt and .ann files together.",
  });
}

export function createTrainingRunningError(): AxiomineError {
  return new AxiomineError({
    code: "AX709",
    message: "A model is already being trained.",
    hint: "Wait for that job, or cancel it.",
  });
}

export function createOmittedRefusalsError(file: string, omittedCount: number): AxiomineError {
  return new AxiomineError({
    code: "AX710",
    file,
    message: `${omittedCount.toLocaleString("en")} more records were refused.`,
    hint: "Correct the listed ones, and import the file again.",
  });
}
