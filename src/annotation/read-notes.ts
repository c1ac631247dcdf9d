// Reads the files of an import, with the readers of `tag` and `train tagger`.

import { basename } from "node:path";
import { AxiomineError, type Problem, parseErrorRecord } from "../core/error.ts";
import { limits } from "../core/limits.ts";
import { getExtension } from "../io/files.ts";
import { openMainInput } from "../io/read.ts";
import { type ArchiveMember, readAllText } from "../io/source.ts";
import type { AnnotatedEntity, AnnotatedRecord } from "../tagger/annotated-record.ts";
import { createNoDocumentsError, createRtfError } from "../tagger/errors.ts";
import { parseAnnotatedJson } from "../tagger/formats/annotated-jsonl.ts";
import { metadataSuffix, readBratRecord } from "../tagger/formats/brat/record.ts";
import { type DocumentOptions, readDocuments, stripExtension } from "../tagger/formats/documents.ts";
import { isRtf } from "../text/markup.ts";
import {
  createImportTooLargeError,
  createInvalidNoteError,
  createOmittedRefusalsError,
  createTooManyNotesError,
  createUnpairedFileError,
  type NoteLocation,
} from "./errors.ts";

export type ReadNotesOptions = Pick<DocumentOptions, "encoding" | "idColumn" | "textColumn" | "dateColumn">;

export interface UploadedFile {
  /** The name that the client gave it. */
  readonly name: string;
  readonly path: string;
}

/** A note without `entities` is to be tagged. */
export interface ImportedNote extends Omit<AnnotatedRecord, "entities">, Partial<Pick<AnnotatedRecord, "entities">> {
  readonly location: NoteLocation;
}

export interface ImportedNotes {
  readonly notes: readonly ImportedNote[];
  readonly refusals: readonly Problem[];
}

type TextFile = Pick<ArchiveMember, "name" | "open">;

const maxRefusalsPerFile = 20;
const bratSuffixPattern = /\.(?:txt|ann|meta\.json)$/i;
/** The readers' hints name options of the command line. */
const hintByCode: Readonly<Record<string, string>> = {
  AX104: "If it is text, choose its encoding, and import it again.",
  AX110: "Name its text column, and import it again.",
};

/** An invalid file or record is listed in `refusals`, and the others are still read. Throws AX701 past a limit. */
export async function readNotes(files: readonly UploadedFile[], options: ReadNotesOptions): Promise<ImportedNotes> {
  const reader = new NoteReader(files, options);
  // BRAT's files are read together, at the position of the first.
  const annotatedNames = new Set(files.filter(({ name }) => /\.(?:ann|meta\.json)$/i.test(name)).map(getBratName));
  const bratFiles = files.filter((file) => bratSuffixPattern.test(file.name) && annotatedNames.has(getBratName(file)));
  const bratFileSet = new Set(bratFiles);
  for (const file of files) {
    if (file === bratFiles[0])
      await reader.readBratFiles(
        bratFiles.map(({ path }) => ({ name: path, open: () => openMainInput(path, options) })),
      );
    if (!bratFileSet.has(file) && !isBratConfiguration(file.name)) await reader.readFile(file);
  }
  return reader.getResult();
}

/** Throws AX702 or AX271 unless `text` can be stored and tagged. */
export function checkNoteText(text: string, location: NoteLocation = {}): void {
  if (text.length > limits.maxNoteLength) {
    const [length, maxLength] = [text.length, limits.maxNoteLength].map((count) => count.toLocaleString("en"));
    throw createInvalidNoteError(location, `has ${length} characters; the maximum is ${maxLength}`, "Split it.");
  }
  if (text.trim() === "") throw createInvalidNoteError(location, "is empty", "Give it a text, or omit it.");
  if (text.includes("\0")) throw createInvalidNoteError(location, "has a NUL character", "Remove that character.");
  if (isRtf(text)) throw createRtfError({ file: location.file, line: location.line });
}

function getBratName({ name }: { readonly name: string }): string {
  return name.replace(bratSuffixPattern, "");
}

/** brat and macOS add such files to a directory. */
function isBratConfiguration(name: string): boolean {
  return /^\.|\.conf$/.test(basename(name)) || name.endsWith("/");
}

class NoteReader {
  private readonly notes: ImportedNote[] = [];
  private readonly problems: Problem[] = [];
  private readonly files: readonly UploadedFile[];
  private readonly options: ReadNotesOptions;
  private totalLength = 0;

  constructor(files: readonly UploadedFile[], options: ReadNotesOptions) {
    this.files = files;
    this.options = options;
  }

  /** Replaces each temporary path with the file's name. */
  getResult(): ImportedNotes {
    const nameByPath = new Map(this.files.map(({ path, name }) => [path, name]));
    const restoreName = (path = ""): string => {
      const [, archive = path, member = ""] = /^(.*?\.zip)(\/.*)/i.exec(nameByPath.has(path) ? "" : path) ?? [];
      return (nameByPath.get(archive) ?? basename(archive)) + member;
    };
    const refusals = Map.groupBy(this.problems, ({ file }) => restoreName(file))
      .entries()
      .flatMap(([file, problems]) => {
        const listed = problems
          .slice(0, maxRefusalsPerFile)
          .map((problem) => ({ ...problem, file, hint: hintByCode[problem.code] ?? problem.hint }));
        const omittedCount = problems.length - listed.length;
        return omittedCount === 0 ? listed : [...listed, createOmittedRefusalsError(file, omittedCount).problem];
      });
    const notes = this.notes.map((note) => ({
      ...note,
      location: { ...note.location, file: restoreName(note.location.file) },
    }));
    return { notes, refusals: [...refusals] };
  }

  readFile({ name, path }: UploadedFile): Promise<void> {
    return this.collectErrors(path, async () => {
      if (getExtension(path) === "zip") return this.readArchive(path);
      const file = { path, name: stripExtension(basename(name)), isInDirectory: false };
      const onWarning = (problem: Problem): void => void this.problems.push(problem);
      // A column choice concerns tables, and must not make the plain texts of the same import fail.
      const { encoding } = this.options;
      const options = getExtension(path) === "txt" && this.files.length > 1 ? { encoding } : this.options;
      let noteNumber = 0;
      for await (const batch of readDocuments([file], { ...options, onWarning, keepsJson: true })) {
        for (const document of batch) {
          noteNumber++;
          await this.collectErrors(path, () => {
            if ("error" in document) throw new AxiomineError(parseErrorRecord(document, path));
            const { id, text, date, json } = document;
            const location = json?.location ?? { file: path, noteNumber };
            const hasEntities = json !== undefined && (json.record.entities ?? null) !== null;
            this.addNote({
              ...(hasEntities ? parseAnnotatedJson(document, json.record, location) : { id, text, date }),
              location,
            });
          });
        }
      }
    });
  }

  /** Reads each .txt file, with its .ann file and metadata if they are in `files`. */
  async readBratFiles(files: readonly TextFile[]): Promise<void> {
    const firstIndex = this.notes.length;
    const nameByPath = new Map(this.files.map(({ path, name }) => [path, name]));
    const getClientName = ({ name }: TextFile): string => getBratName({ name: nameByPath.get(name) ?? name });
    for (const [name, noteFiles] of Map.groupBy(files, getClientName)) {
      const [text, annotations, metadata] = [".txt", ".ann", metadataSuffix].map((suffix) =>
        noteFiles.find((file) => file.name.toLowerCase().endsWith(suffix)),
      );
      const location = { file: (annotations ?? noteFiles[0]).name };
      await this.collectErrors(location.file, async () => {
        if (text === undefined || (metadata && !annotations)) throw createUnpairedFileError(location.file);
        const id = basename(name);
        if (annotations === undefined) return this.addNote({ id, text: await readAllText(text.open()), location });
        const record = await readBratRecord(id, {
          text: text.open(),
          annotations: annotations.open(),
          metadata: metadata?.open(),
        });
        // brat needs an empty .ann file for each text that is not yet annotated.
        const isAnnotated = record.entities.length > 0 || metadata !== undefined;
        this.addNote({ ...record, entities: isAnnotated ? record.entities : undefined, location });
      });
    }
    for (const note of omitUnannotatedFields(this.notes.splice(firstIndex))) this.notes.push(note);
  }

  private async readArchive(path: string): Promise<void> {
    const { encoding } = this.options;
    const { listZipMembers } = await import("../io/zip.ts");
    const allMembers = await listZipMembers(path, { encodings: encoding === undefined ? {} : { [path]: encoding } });
    const members = allMembers.filter(({ name }) => !isBratConfiguration(name));
    if (members.length === 0) throw createNoDocumentsError(path);
    if (members.some(({ size }) => size > limits.maxImportLength)) throw createImportTooLargeError();
    for (const { name } of members.filter((member) => !bratSuffixPattern.test(member.name)))
      this.problems.push({
        ...createNoDocumentsError(name).problem,
        hint: "Only .txt and .ann files are read from a zip. Extract this one, and import it.",
      });
    await this.readBratFiles(members.filter(({ name }) => bratSuffixPattern.test(name)));
  }

  private addNote(note: ImportedNote): void {
    checkNoteText(note.text, note.location);
    this.totalLength += note.text.length;
    if (this.totalLength > limits.maxImportLength) throw createImportTooLargeError();
    if (this.notes.push(note) > limits.maxProjectNotes) throw createTooManyNotesError(this.notes.length);
  }

  private async collectErrors(path: string, callback: () => void | Promise<void>): Promise<void> {
    try {
      await callback();
    } catch (error) {
      if (!(error instanceof AxiomineError) || error.problem.code === "AX701") throw error;
      // An error without a file concerns the options.
      if (error.problem.file === undefined && error.problem.code === "AX100") throw error;
      this.problems.push({ ...error.problem, file: error.problem.file ?? path });
    }
  }
}

/**
 * BRAT cannot distinguish an affirmed or unlinked entity from one whose flags or links are not annotated. They count as
 * annotated if any entity of `notes` has one, or if the workspace wrote the note.
 */
function omitUnannotatedFields(notes: readonly ImportedNote[]): ImportedNote[] {
  const isFromWorkspace = ({ entities = [] }: ImportedNote): boolean =>
    entities.some(({ score, corrected }) => (score ?? corrected) !== undefined);
  const foreignEntities = notes.flatMap((note) => (isFromWorkspace(note) ? [] : (note.entities ?? [])));
  const hasFlags = foreignEntities.some(({ assertion = {} }) => Object.values(assertion).includes(true));
  const hasLinks = foreignEntities.some(({ concepts }) => concepts?.length);
  const omitFields = (entity: AnnotatedEntity): AnnotatedEntity => ({
    ...entity,
    assertion: hasFlags ? entity.assertion : undefined,
    concepts: hasLinks ? entity.concepts : undefined,
  });
  return notes.map((note) => (isFromWorkspace(note) ? note : { ...note, entities: note.entities?.map(omitFields) }));
}
