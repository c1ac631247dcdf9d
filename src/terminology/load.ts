import { resolve } from "node:path";
import { limits } from "../core/limits.ts";
import { createEmptyFileError } from "../io/errors.ts";
import { isDirectoryOrZip } from "../io/magic-numbers.ts";
import { type EncodingOptions, openText } from "../io/read.ts";
import { peekSource } from "../io/source.ts";
import { isStoredFile, readStored } from "../io/stored.ts";
import { createMissingColumnHandler, isBinaryTable, openTable } from "../io/table/open.ts";
import type { Table } from "../io/table/table.ts";
import { detectFormat, headLength } from "../owl/formats/detect.ts";
import { createIdCollisionError, createInvalidVocabularyError, createTooManyNamesError } from "./errors.ts";
import { isConceptTable } from "./formats/athena/names.ts";
import { readConceptTable, readSynonymTable } from "./formats/athena/open.ts";
import { hasAthenaHeader, readAthenaTable } from "./formats/athena/table.ts";
import { vocabularyIndexFormat } from "./formats/index-file.ts";
import { isLinkedNameTable, readLinkedNames } from "./formats/learned-names.ts";
import { isLoincTable, readLoincTable } from "./formats/loinc.ts";
import { isNameLists, readNameLists } from "./formats/name-lists.ts";
import { findSiblingTable, isReleaseTable } from "./formats/release-tables.ts";
import type { VocabularyEntryBatches } from "./formats/releases.ts";
import { getVocabularyColumns, parseGroupName, readVocabularyTable } from "./formats/table.ts";
import type { LinkedName } from "./linked-names.ts";
import { addLinkedNames } from "./linked-names.ts";
import { parseVocabularies, type VocabularyFile, type VocabularyOptions } from "./options.ts";
import { abbreviationColumns, addShortForms, normalizeShortForm, readSenseInventory } from "./short-forms.ts";
import { Vocabulary, type VocabularyEntry } from "./vocabulary.ts";

const rethrowWithColumnHint = createMissingColumnHandler(
  "Name your own columns after the file, as in FILE,id=COLUMN,label=COLUMN.",
);

/** Loads the files of `options`. The built-in terminology is not one: see `loadTerminology`. */
export async function loadVocabulary(options: VocabularyOptions): Promise<Vocabulary> {
  let vocabulary = new Vocabulary();
  const { files, terminology } = parseVocabularies(options);
  const linkedNames: LinkedName[] = [];
  for (const file of files) {
    if (isReadWithConceptTable(file, files)) continue;
    if (!isStoredFile(file.path)) await addFile(vocabulary, linkedNames, file, options);
    else if (vocabulary.size === 0) vocabulary = openIndex(file);
    else vocabulary.addAll(openIndex(file), vocabulary.sources.length);
  }
  const hasBuiltin = terminology === "links";
  if (linkedNames.length > 0 && vocabulary.size === 0 && !hasBuiltin) {
    const hint = "Also give the vocabulary that has their concepts.";
    throw createInvalidVocabularyError(
      { file: files[0].path },
      "The table has only names learned from a corpus.",
      hint,
    );
  }
  addLinkedNames(vocabulary, linkedNames, hasBuiltin);
  for (const path of options.abbreviations ?? []) {
    addShortForms(vocabulary, await readSenseInventory(await openTable(path, abbreviationColumns, options)));
  }
  return vocabulary;
}

/** Maps each short form of `options.abbreviations` to its long forms, or to none if it has several senses. */
export async function loadShortForms(options: VocabularyOptions): Promise<Map<string, string[]>> {
  const longFormsByShortForm = new Map<string, string[]>();
  for (const path of options.abbreviations ?? []) {
    for (const [shortForm, senses] of await readSenseInventory(await openTable(path, abbreviationColumns, options)))
      longFormsByShortForm.set(normalizeShortForm(shortForm), senses.size === 1 ? [...senses.values()][0] : []);
  }
  return longFormsByShortForm;
}

/** Whether `file` is Athena's CONCEPT_SYNONYM, and `files` has the CONCEPT table whose reader also reads it. */
function isReadWithConceptTable(file: VocabularyFile, files: readonly VocabularyFile[]): boolean {
  const conceptPath = isSynonymTable(file) ? findSiblingTable(file.path, "CONCEPT") : undefined;
  return (
    conceptPath !== undefined &&
    files.some((other) => hasDefaultColumns(other) && resolve(other.path) === resolve(conceptPath))
  );
}

function isSynonymTable(file: VocabularyFile): boolean {
  return hasDefaultColumns(file) && isReleaseTable(file.path, "CONCEPT_SYNONYM");
}

function hasDefaultColumns({ idColumn, labelColumn }: VocabularyFile): boolean {
  return idColumn === undefined && labelColumn === undefined;
}

function openIndex({ path, ...settings }: VocabularyFile): Vocabulary {
  if (Object.values(settings).some(Boolean)) {
    throw createInvalidVocabularyError(
      { file: path },
      "An index takes no group, prefix or column.",
      "Give those to `axiomine index`.",
    );
  }
  return new Vocabulary(readStored(vocabularyIndexFormat, path));
}

/** Names learned from a corpus go to `linkedNames`, since their concepts may be in a later file. */
async function addFile(
  vocabulary: Vocabulary,
  linkedNames: LinkedName[],
  file: VocabularyFile,
  options: EncodingOptions,
): Promise<void> {
  const { size, sources } = vocabulary;
  const source = sources.length;
  const linkedNameCount = linkedNames.length;
  for await (const entries of readVocabulary(file, options)) {
    for (const entry of entries) {
      if (isLinkedName(entry)) linkedNames.push(entry);
      else {
        vocabulary.add(entry, source);
        if (source > 0) checkIdCollision(vocabulary, entry, source, file.path);
      }
    }
    if (vocabulary.size > limits.maxVocabularyNames) throw createTooManyNamesError(file.path, vocabulary.size);
  }
  if (vocabulary.size === size && linkedNames.length === linkedNameCount) {
    throw createInvalidVocabularyError(
      { file: file.path, line: 1 },
      "The vocabulary has no names.",
      "Give a vocabulary with a row for each name.",
    );
  }
}

function isLinkedName(entry: VocabularyEntry): entry is LinkedName {
  return "corpusFraction" in entry;
}

/** Throws AX272 if the id of the entry just added has no prefix and has a different group in an earlier file. */
function checkIdCollision(vocabulary: Vocabulary, { id, group }: VocabularyEntry, source: number, path: string): void {
  const name = vocabulary.size - 1;
  if (!group || vocabulary.getSource(name) === source || id.includes(":")) return;
  const earlierEntry = vocabulary.getEntry(vocabulary.concepts.firstNameByConcept[vocabulary.conceptByName[name]]);
  if (earlierEntry.group !== "" && earlierEntry.group !== group)
    throw createIdCollisionError(path, id, [earlierEntry.group, group]);
}

/** Yields the file's names in batches, with its group and prefix applied. */
export async function* readVocabulary(
  file: VocabularyFile,
  options: EncodingOptions = {},
): AsyncGenerator<readonly VocabularyEntry[]> {
  const group = parseGroupName(file.group ?? "");
  const prefix = file.prefix === undefined ? "" : file.prefix.replace(/:?$/, ":");
  for await (const entries of await readEntries(file, options).catch(rethrowWithColumnHint)) {
    yield group === undefined && prefix === ""
      ? entries
      : entries.map((entry) => ({
          ...entry,
          id: entry.id.startsWith(prefix) ? entry.id : prefix + entry.id,
          group: entry.group ?? group,
        }));
  }
}

async function readEntries(file: VocabularyFile, options: EncodingOptions): Promise<VocabularyEntryBatches> {
  const columns = getVocabularyColumns(file);
  if (isSynonymTable(file)) return readSynonymTable(file, options);
  if (isBinaryTable(file.path)) return readTableEntries(await openTable(file.path, columns, options), file, options);
  if (isDirectoryOrZip(file.path))
    return (await import("./formats/releases.ts")).readRelease(file.path, options, file.prefix !== undefined);
  const { head, source } = await peekSource(openText(file.path, options), headLength);
  if (head.trim() === "") throw createEmptyFileError(source.name, "a table of ids and labels, or an ontology");
  const format = detectFormat(head);
  if (format !== undefined) return (await import("./formats/releases.ts")).readTerminology(source, format, options);
  if (isNameLists(head)) return [await readNameLists(source)];
  if (hasAthenaHeader(head)) return readTableEntries(await readAthenaTable(source, columns), file, options);
  const { readDelimited } = await import("../io/table/delimited.ts");
  return readTableEntries(await readDelimited(source, columns), file, options);
}

async function readTableEntries(
  table: Table,
  file: VocabularyFile,
  options: EncodingOptions,
): Promise<VocabularyEntryBatches> {
  if (hasDefaultColumns(file) && isConceptTable(table)) return readConceptTable(table, file, options);
  if (hasDefaultColumns(file) && isLinkedNameTable(table)) return [await readLinkedNames(table)];
  if (hasDefaultColumns(file) && isLoincTable(table)) return [await readLoincTable(table)];
  return readVocabularyTable(table, file);
}
