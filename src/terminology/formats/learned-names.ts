import { checkRequiredValues, findColumn, forEachRow, type Table } from "../../io/table/table.ts";
import { formatTsvLine } from "../../io/table/write.ts";
import { createInvalidVocabularyError } from "../errors.ts";
import type { LinkedName } from "../linked-names.ts";

/** The column that distinguishes a table of linked names from any other vocabulary. */
const fractionColumn = "corpus_share";
const header = ["id", "name", fractionColumn];

/** Returns the header line, then one line for each distinct name. Of two entries with one name, the later is kept. */
export function formatLinkedNames(names: readonly LinkedName[]): string[] {
  const distinctNames = new Map(names.map((linkedName) => [linkedName.name, linkedName])).values();
  return [
    formatTsvLine(header),
    ...distinctNames.map(({ id, name, corpusFraction }) =>
      formatTsvLine([id, name, Number(corpusFraction.toPrecision(4))]),
    ),
  ];
}

/** Returns the lines of a plain vocabulary table of GEOG names, the header first. */
export function formatToponyms(names: readonly string[]): string[] {
  return [
    formatTsvLine(["id", "label", "group"]),
    ...names.map((name) => formatTsvLine([`place:${name}`, name, "GEOG"])),
  ];
}

export function isLinkedNameTable(table: Table): boolean {
  return findColumn(table.header, [fractionColumn]) >= 0;
}

/** An empty `corpus_share` is 1, so that the user can add rows. */
export async function readLinkedNames(table: Table): Promise<LinkedName[]> {
  const names: LinkedName[] = [];
  const columns = header.map((name) => [name]);
  await forEachRow(table, columns, ([id, name, fractionText], location) => {
    checkRequiredValues({ id, name }, location);
    const corpusFraction = Number(fractionText.replace(",", ".") || 1);
    if (!(corpusFraction > 0 && corpusFraction <= 1)) {
      throw createInvalidVocabularyError(
        location,
        `Invalid ${fractionColumn} ${corpusFraction}: expected a number greater than 0 and at most 1.`,
        "Correct it, or leave it empty.",
      );
    }
    names.push({ id: unescapeFormula(id), name: unescapeFormula(name), corpusFraction });
  });
  return names;
}

/** Removes the apostrophe that `tsvLine` writes before a formula character. */
function unescapeFormula(cell: string): string {
  return cell.replace(/^'(?=\s*[=+\-@])/, "");
}
