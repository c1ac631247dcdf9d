import type { SourceLocation } from "../../core/error.ts";
import { clearMissingValue, isRoundedNumber } from "../../io/table/cell.ts";
import { splitList } from "../../io/table/list.ts";
import {
  type ColumnNames,
  createMultiColumnReader,
  createRowReader,
  type Table,
  type TableRow,
} from "../../io/table/table.ts";
import { createInvalidVocabularyError } from "../errors.ts";
import { umlsGroups } from "../groups.ts";
import type { VocabularyEntry } from "../vocabulary.ts";
import { loincIdColumn, loincLabelColumn } from "./loinc.ts";

export interface VocabularyColumns {
  /** The name of the id column. Default: detected from the header. */
  readonly idColumn?: string;
  /** The name of the label column. Default: detected from the header. */
  readonly labelColumn?: string;
}

const idColumnNames: ColumnNames = [
  "id",
  "code",
  "subject_id",
  "concept_code",
  "concept_id",
  "cui",
  "identifiant",
  "code CIM",
  "code CIM10",
  "code ATC",
  "code CCAM",
  loincIdColumn,
];
const labelColumnNames: ColumnNames = [
  "label",
  "name",
  "term",
  "concept_name",
  "libellé",
  "terme",
  "nom",
  "long",
  "translation_value",
  "intitulé",
  loincLabelColumn,
];

/** How classifications and ontologies mark a withdrawn code in its label. */
const withdrawnLabelPattern = /^(?:\*\*\* ?SU\d\d ?\*\*\*|obsolete[ _:]|obsolète )/i;
const robotColumnPattern = /^(?:|LABEL|A[LT]? .+)$/;
const truthyPattern = /^(?:true|yes|vrai|oui|[1xydu])$/i;

export function getVocabularyColumns({ idColumn, labelColumn }: VocabularyColumns): [ColumnNames, ColumnNames] {
  return [
    idColumn === undefined ? idColumnNames : [idColumn],
    labelColumn === undefined ? labelColumnNames : [labelColumn],
  ];
}

/**
 * Reads one name per row, and further names from synonym and abbreviation columns. Rows of obsolete ids are skipped.
 */
export async function* readVocabularyTable(
  table: Table,
  columns: VocabularyColumns,
): AsyncGenerator<VocabularyEntry[]> {
  const hint = "Choose one after the file's name, as in FILE,id=COLUMN,label=COLUMN.";
  const getRequiredValues = createRowReader(table, getVocabularyColumns(columns), hint);
  const getOptionalValues = createRowReader(table, [["group", "groupe"], ["predicate_id"]]);
  const getNameLists = createMultiColumnReader(table, [
    ...["synonyms", "synonymes", "synonym", "synonyme"],
    ...["abbreviations", "abréviations", "abbreviation", "abréviation"],
  ]);
  const getObsoleteFlags = createMultiColumnReader(table, ["obsolete", "is_obsolete", "deprecated", "invalid_reason"]);
  const parseRow = (row: TableRow): VocabularyEntry[] => {
    const [id, name] = getRequiredValues(row);
    const optionalValues = getOptionalValues(row);
    const groupName = clearMissingValue(optionalValues[0]);
    const predicate = clearMissingValue(optionalValues[1]);
    // A ROBOT template has a second header, and a table of translations also holds definitions.
    const isNonNameRow =
      (id === "ID" && robotColumnPattern.test(name)) || (predicate !== "" && !/label|synonym/i.test(predicate));
    if (
      isNonNameRow ||
      withdrawnLabelPattern.test(name) ||
      getObsoleteFlags(row).some((flag) => truthyPattern.test(flag))
    )
      return [];
    checkRow(id, name, { file: table.file, line: row.line });
    const group = parseGroupName(groupName);
    const entries = [{ id, name, group }];
    for (const cell of getNameLists(row)) {
      for (const synonym of splitList(cell)) entries.push({ id, name: synonym, group });
    }
    return entries;
  };
  for await (const rows of table.batches) yield rows.flatMap(parseRow);
}

function checkRow(id: string, name: string, location: SourceLocation): void {
  if (id === "" || name === "") {
    throw createInvalidVocabularyError(
      location,
      `The row has no ${id === "" ? "id" : "label"}.`,
      "Fill it in, or remove the row.",
    );
  }
  if (isRoundedNumber(id)) {
    const hint = "Import the column as text, and save the table again.";
    throw createInvalidVocabularyError(location, `A spreadsheet has rounded the id to ${id}.`, hint);
  }
  if (name.includes("\n") && name.includes("\t")) {
    throw createInvalidVocabularyError(
      location,
      "An unclosed quote merges the following rows into this label.",
      "Close it, or remove it.",
    );
  }
}

/**
 * Returns the UMLS group that `text` names in any letter case, else the custom group as written, or undefined if it is
 * blank.
 */
export function parseGroupName(text: string): string | undefined {
  const name = text.trim();
  if (name === "") return undefined;
  if ((umlsGroups as readonly string[]).includes(name)) return name;
  const normalized = name.normalize("NFKC").toUpperCase().replace(/\.$/, "");
  return (umlsGroups as readonly string[]).includes(normalized) ? normalized : name;
}
