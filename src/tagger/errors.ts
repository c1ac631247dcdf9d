import { constants } from "node:buffer";
import { AxiomineError, quoteExcerpt, type SourceLocation } from "../core/error.ts";
import { limits } from "../core/limits.ts";
import { createInvalidRowError } from "../io/table/errors.ts";

export function createInvalidAnnotationError(location: SourceLocation, message: string, hint: string): AxiomineError {
  return new AxiomineError({ code: "AX201", ...location, message, hint });
}

export function createInvalidCorpusError(file: string): AxiomineError {
  return new AxiomineError({
    code: "AX202",
    file,
    line: 1,
    message: "This is not an annotated corpus.",
    hint: "Give a directory of BRAT .txt and .ann files, a PubTator file or a CoNLL file.",
  });
}

export function createEmptyCorpusError(file: string): AxiomineError {
  return new AxiomineError({
    code: "AX203",
    file,
    message: "The corpus has no annotated entity.",
    hint: "Annotate entities, or give another corpus.",
  });
}

export function createLanguageMismatchError(
  file: string,
  modelLanguage: string,
  requestedLanguage: string,
): AxiomineError {
  return new AxiomineError({
    code: "AX205",
    file,
    message: `The model is for "${modelLanguage}", not "${requestedLanguage}".`,
    hint: "Omit --lang, or give another model.",
  });
}

export function createTooManyGroupsError(groupCount: number): AxiomineError {
  return new AxiomineError({
    code: "AX206",
    message: `The corpus has ${groupCount} entity types, over the limit of ${limits.maxEntityGroups}.`,
    hint: "Merge them. Concept ids belong in a vocabulary, not in the type.",
  });
}

export function createRtfError(location: SourceLocation = {}): AxiomineError {
  return new AxiomineError({
    code: "AX271",
    ...location,
    message: "The document's text is RTF markup.",
    hint: "Convert it to plain text or HTML.",
  });
}

export function createNoDocumentsError(file: string): AxiomineError {
  return new AxiomineError({
    code: "AX250",
    file,
    line: 1,
    message: "The input contains no readable document.",
    hint: "Give text, JSONL, CSV, TSV, xlsx, Parquet or PubTator files, or a directory of them.",
  });
}

export function createSkippedFilesWarning(directory: string, fileCount: number, exampleFile: string): AxiomineError {
  return new AxiomineError({
    code: "AX251",
    file: directory,
    message: `Skipped ${fileCount} ${fileCount === 1 ? "file" : "files"} of an unsupported type, such as ${exampleFile}.`,
    hint: "To tag such a file, give its path explicitly.",
  });
}

export function createMissingTextCellError(
  location: SourceLocation,
  cellCount: number,
  textIndex: number,
): AxiomineError {
  return createInvalidRowError(
    location,
    `The row ends before the text column: its last cell is in column ${cellCount}, and the text is in column ${textIndex + 1}.`,
    "Put quotes around a text that has line breaks.",
  );
}

/** The message gives `id` only if it is an integer, since any other id may be a fragment of a note. */
export function createInvalidNoteIdError(id: string): AxiomineError {
  const [integerPrefix] = /^-?\d*/.exec(id) as RegExpExecArray;
  const reason = /^-?\d+$/.test(id)
    ? `${quoteExcerpt(id)} exceeds 64 bits or 19 digits`
    : `has length ${id.length}, and no digit at offset ${integerPrefix.length}`;
  return new AxiomineError({
    code: "AX253",
    message: `An OMOP note_id must be an integer, but the document's id ${reason}.`,
    hint: "Name the column of note ids with --id-column, or name each file after its note id.",
  });
}

export function createTooManyNoteNlpRowsError(noteId: bigint, rowCount: number): AxiomineError {
  return new AxiomineError({
    code: "AX254",
    message: `Note ${noteId} has at least ${rowCount.toLocaleString("en")} NOTE_NLP rows; the limit is ${limits.maxOmopRowsPerNote.toLocaleString("en")}.`,
    hint: "Split the note.",
  });
}

export function createDuplicateNoteIdError(noteId: bigint): AxiomineError {
  return new AxiomineError({
    code: "AX265",
    message: `An earlier document has note_id ${noteId}, which must be unique in OMOP.`,
    hint: "Remove the duplicate, or name the column of note ids with --id-column.",
  });
}

/** `changedSetting` is a singular noun phrase, such as "the input". `directory` contains the checkpoint. */
export function createResumeMismatchError(file: string, changedSetting: string, directory: string): AxiomineError {
  return new AxiomineError({
    code: "AX281",
    file,
    message: `Cannot resume: ${changedSetting} is not the same as in the interrupted run.`,
    hint: `Restore it, or remove ${directory} to discard the checkpoint and restart.`,
  });
}

export function createResultTooLongError(textLength: number): AxiomineError {
  return new AxiomineError({
    code: "AX283",
    message: `The document has ${textLength.toLocaleString("en")} characters, and its output exceeds the maximum string length of ${constants.MAX_STRING_LENGTH.toLocaleString("en")}.`,
    hint: "Split the document, or use --format jsonl.",
  });
}

export function createInvalidEntitiesError(
  location: SourceLocation,
  field: string,
  reason: string,
  unit: string,
): AxiomineError {
  return new AxiomineError({
    code: "AX294",
    ...location,
    message: `The field "${field}" ${reason}.`,
    hint: `With ner disabled, give "entities": [{"group": "DISO", "spans": [[start, end]]}], with offsets in ${unit}.`,
  });
}

export function createNoEntitiesFieldError(location: SourceLocation): AxiomineError {
  return new AxiomineError({
    code: "AX295",
    ...location,
    message:
      'With ner disabled, entities are read from the "entities" field of JSONL records, and this input is not JSONL.',
    hint: "Give JSONL, or enable ner.",
  });
}

export function createMissingFieldError(componentNames: readonly string[], field: string): AxiomineError {
  const quotedNames = componentNames.map((name) => `"${name}"`);
  return new AxiomineError({
    code: "AX296",
    message: `The component ${quotedNames[0]} requires "${field}", which no earlier component assigns.`,
    hint: `Enable the component that assigns it, or disable ${quotedNames.join(", ")} too.`,
  });
}

export function createInvalidNoteDateError(location: SourceLocation): AxiomineError {
  return new AxiomineError({
    code: "AX530",
    ...location,
    message: "The note's date is not a valid date with a year, a month and a day.",
    hint: "Write it as YYYY-MM-DD, or name another column with --date-column.",
  });
}

export function createAmbiguousNoteDateError(location: SourceLocation): AxiomineError {
  return new AxiomineError({
    code: "AX531",
    ...location,
    message: "The note's date may start with the day or with the month, and the other dates do not show which.",
    hint: "Write it as YYYY-MM-DD.",
  });
}

/** `subject` starts the message, as in "Plain text does not have". */
export function createMissingMetadataError(file: string | undefined, name: string, subject: string): AxiomineError {
  return new AxiomineError({
    code: "AX550",
    file,
    message: `${subject} the column or field ${quoteExcerpt(name)}.`,
    hint: "Give a table or JSONL that has it, or correct --keep-column or --person-column.",
  });
}

export function createMissingPersonError(): AxiomineError {
  return new AxiomineError({
    code: "AX551",
    message: "The note has no person id.",
    hint: "Fill it in, or name the column of person ids with --person-column.",
  });
}

/** The message does not quote the id, which may identify a patient. */
export function createInvalidPersonIdError(): AxiomineError {
  return new AxiomineError({
    code: "AX552",
    message: "An OMOP person_id must be an integer of at most 64 bits, and this note's is not.",
    hint: "Name the column of PERSON's ids with --person-column.",
  });
}

export function createMissingNoteDateError(): AxiomineError {
  return new AxiomineError({
    code: "AX553",
    message: "The note has no readable date, which OMOP's clinical tables require.",
    hint: "Fill it in as YYYY-MM-DD, or name the column of dates with --date-column.",
  });
}

export function createNoReviewedNotesError(lang: string | undefined, file?: string): AxiomineError {
  return new AxiomineError({
    code: "AX706",
    file,
    message: `There is no reviewed note${lang === undefined ? "" : ` in the language "${lang}"`}.`,
    hint: "Mark the corrected notes as reviewed.",
  });
}
