import { createEmptyFileError, createSyntaxError, createTruncatedFileError } from "../../io/errors.ts";
import { readLineBatches, type Source } from "../../io/source.ts";
import { copyString } from "../../owl/model/document.ts";
import { getSemanticTypeGroup, otherGroup } from "../groups.ts";
import type { VocabularyEntry } from "../vocabulary.ts";

/** Column indices in MRCONSO. */
const [cui, language, termStatus, stringType, isPreferred, name, suppress] = [0, 1, 2, 4, 6, 14, 16];

const languages = new Set(["ENG", "FRE"]);

/** Reads the English and French names in MRCONSO that are not suppressed, with their groups from MRSTY. */
export async function* readRrf(nameSource: Source, typeSource: Source | undefined): AsyncGenerator<VocabularyEntry[]> {
  const groupByCui = typeSource === undefined ? undefined : await readGroups(typeSource);
  const createEntries = (rows: readonly string[][]): VocabularyEntry[] => {
    if (rows.length === 0) return [];
    const [id, group] = [copyString(`UMLS:${rows[0][cui]}`), groupByCui?.get(rows[0][cui])];
    const label = rows.find((row) => row[termStatus] === "P" && row[stringType] === "PF" && row[isPreferred] === "Y");
    const texts = new Set([label ?? rows[0], ...rows].map((row) => row[name]));
    return Array.from(texts, (text) => ({ id, name: copyString(text), group }));
  };
  // The rows of one concept are contiguous.
  let conceptRows: string[][] = [];
  for await (const rows of readRrfRows(nameSource, "MRCONSO", 18)) {
    const entries: VocabularyEntry[][] = [];
    for (const row of rows.filter((cells) => cells[suppress] === "N" && languages.has(cells[language]))) {
      if (row[cui] !== conceptRows[0]?.[cui]) {
        entries.push(createEntries(conceptRows));
        conceptRows = [];
      }
      conceptRows.push(row);
    }
    yield entries.flat();
  }
  yield createEntries(conceptRows);
}

/** A concept with several types gets the group of the first that is in one of the ten groups. */
async function readGroups(typeSource: Source): Promise<Map<string, string>> {
  const groupByCui = new Map<string, string>();
  for await (const rows of readRrfRows(typeSource, "MRSTY", 6)) {
    for (const [concept, type] of rows) {
      if ((groupByCui.get(concept) ?? otherGroup) === otherGroup)
        groupByCui.set(concept, getSemanticTypeGroup(type) ?? otherGroup);
    }
  }
  return groupByCui;
}

/** RRF has no header and no quoting, and a `|` after every field. */
export async function* readRrfRows(source: Source, table: string, fieldCount: number): AsyncGenerator<string[][]> {
  let isEmpty = true;
  for await (const { firstLine, lines, isUnterminated: isUnfinished } of readLineBatches(source)) {
    const rows = lines.map((text) => text.trim().split("|"));
    const invalidIndex = rows.findIndex((cells) => cells.length !== fieldCount + 1 && cells.join("|") !== "");
    if (invalidIndex >= 0) {
      if (isUnfinished && rows[0].length <= fieldCount)
        throw createTruncatedFileError({ file: source.name, line: firstLine }, "a row");
      const message = `The row has ${rows[invalidIndex].length - 1} fields, but ${table} has ${fieldCount}.`;
      throw createSyntaxError(
        { file: source.name, line: firstLine + invalidIndex },
        message,
        "Use the complete, unmodified UMLS file.",
      );
    }
    const nonEmptyRows = rows.filter((cells) => cells.length > 1);
    isEmpty &&= nonEmptyRows.length === 0;
    yield nonEmptyRows;
  }
  if (isEmpty) throw createEmptyFileError(source.name, `the complete ${table} table`);
}
