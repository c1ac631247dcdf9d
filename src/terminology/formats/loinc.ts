import { checkRequiredValues, findColumn, forEachRow, type Table } from "../../io/table/table.ts";
import type { VocabularyEntry } from "../vocabulary.ts";

export const loincIdColumn = "LOINC_NUM";
export const loincLabelColumn = "LONG_COMMON_NAME";
/** RELATEDNAMES2 is not read: it has search keywords, such as "Random", and not names. */
const synonymColumns = ["SHORTNAME", "DisplayName", "CONSUMER_NAME"];

export function isLoincTable({ header }: Table): boolean {
  return [loincIdColumn, loincLabelColumn].every((name) => findColumn(header, [name]) >= 0);
}

/** Reads the names of each term of LOINC's table that is not deprecated. */
export async function readLoincTable(table: Table): Promise<VocabularyEntry[]> {
  const entries: VocabularyEntry[] = [];
  const columns = [loincIdColumn, loincLabelColumn, "STATUS", ...synonymColumns].map((name) => [name]);
  await forEachRow(table, columns, ([code, label, status, ...synonyms], location) => {
    if (status.toUpperCase() === "DEPRECATED") return;
    checkRequiredValues({ [loincIdColumn]: code, [loincLabelColumn]: label }, location);
    const id = code.startsWith("LOINC:") ? code : `LOINC:${code}`;
    for (const name of new Set([label, ...synonyms])) if (name !== "") entries.push({ id, name, group: "PROC" });
  });
  return entries;
}
