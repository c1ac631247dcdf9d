import type { Problem } from "../../core/error.ts";
import { createEmptyFileError } from "../../io/errors.ts";
import { checkCellValue, checkNotRounded, clearMissingValue } from "../../io/table/cell.ts";
import { splitList } from "../../io/table/list.ts";
import { type ColumnNames, findColumn, findColumns, type Table, type TableRow } from "../../io/table/table.ts";
import type { SynonymScope } from "../../owl/model/term.ts";
import { createUnusedColumnsWarning } from "../errors.ts";
import type { TermToDefine } from "../proposal.ts";

const withPlurals = (...names: string[]): string[] => names.flatMap((name) => [name, `${name}s`]);

/** The accepted header names of each column, in English and French. */
const columns = {
  id: ["id", "term id", "curie", "iri", "identifier", "identifiant"],
  label: ["label", "name", "term", "term label", "term name", "preferred label", "libellé", "nom", "terme"],
  definition: [
    "definition",
    "def",
    "text",
    "text definition",
    "textual definition",
    "term definition",
    "description",
    "texte",
  ],
  parents: withPlurals("parent", "is_a", "parent id", "parent term", "parent label", "superclass", "subclass of"),
  references: withPlurals(
    "reference",
    "definition source",
    "definition xref",
    "def xref",
    "dbxref",
    "xref",
    "source",
    "pmid",
  ),
  exact: withPlurals("synonym", "exact synonym", "synonyme"),
  related: withPlurals("related synonym"),
  broad: withPlurals("broad synonym"),
  narrow: withPlurals("narrow synonym"),
  contributors: withPlurals("contributor", "orcid", "contributeur", "creator"),
  comment: withPlurals("comment", "commentaire"),
  trackerItems: withPlurals(
    "tracker item",
    "term tracker item",
    "tracker",
    "issue",
    "issue url",
    "github issue",
    "ticket",
  ),
} satisfies Record<string, ColumnNames>;

type TermColumn = keyof typeof columns;

const synonymScopes: readonly SynonymScope[] = ["exact", "related", "broad", "narrow"];

export const requiredTermColumns: readonly ColumnNames[] = [columns.label];

export const definitionColumns: readonly ColumnNames[] = [columns.id, [...columns.definition, "scope note"]];

export interface TermTable {
  readonly terms: readonly TermToDefine[];
  readonly warnings: readonly Problem[];
}

/** `isVerbatim`: axiomine wrote the table, so `NA` is text and no row is a ROBOT template's second header. */
export async function readTerms({ file, header, batches }: Table, isVerbatim = false): Promise<TermTable> {
  // A spreadsheet may give a list one column for each item, all under one name.
  const findColumnIndices = (column: TermColumn): number[] => {
    const isList = !["id", "label", "definition", "comment"].includes(column);
    return isList
      ? findColumns(header, columns[column])
      : [findColumn(header, columns[column])].filter((index) => index >= 0);
  };
  const indicesByColumn = Object.fromEntries(
    Object.keys(columns).map((column) => [column, findColumnIndices(column as TermColumn)]),
  );
  const pubMedIndices = findColumns(header, withPlurals("pmid"));
  let templates: readonly string[] | undefined;
  const readCell = ({ line, cells }: TableRow, columnIndex: number): string => {
    const cell = cells[columnIndex]?.trim() ?? "";
    const value = isVerbatim || indicesByColumn.label.includes(columnIndex) ? cell : clearMissingValue(cell);
    checkCellValue(value, header[columnIndex], { file, line });
    const separator = /\sSPLIT=(.+)/.exec(templates?.[columnIndex] ?? "")?.[1];
    const text =
      separator === undefined ? value : splitList(value, new RegExp(RegExp.escape(separator), "g")).join("|");
    // Values in a PMID column often omit the prefix.
    return pubMedIndices.includes(columnIndex)
      ? text.replace(/(?<=^|[|,;\n]\s?)\d+(?=\s*(?:$|[|,;\n]))/g, "PMID:$&")
      : text;
  };
  const terms: TermToDefine[] = [];
  for await (const rows of batches) {
    for (const row of rows) {
      const { line, cells } = row;
      if (terms.length === 0 && !isVerbatim && isRobotTemplateRow(cells)) {
        templates = cells;
        // Under a template such as `SC 'part of' some %`, a cell is a filler and not a parent.
        indicesByColumn.parents = indicesByColumn.parents.filter((index) =>
          /^(?:S?C %(?: SPLIT=.+)?)?$/.test(cells[index]?.trim() ?? ""),
        );
        continue;
      }
      const term = parseTerm((column) => indicesByColumn[column].map((columnIndex) => readCell(row, columnIndex)));
      checkNotRounded([term.id ?? "", ...(term.parents ?? [])], { file, line });
      terms.push({ ...term, location: { file, line } });
    }
  }
  if (terms.length === 0) throw createEmptyFileError(file, "a row for each term, below the header");
  const used = new Set(Object.values(indicesByColumn).flat());
  const unused = header.filter((name, columnIndex) => name !== "" && !used.has(columnIndex));
  return { terms, warnings: unused.length > 0 ? [createUnusedColumnsWarning(file, unused)] : [] };
}

/** Whether `cells` are the template strings that a ROBOT template has below its header. */
function isRobotTemplateRow(cells: readonly string[]): boolean {
  const templates = cells.map((cell) => cell.trim());
  const isTemplate = (cell: string): boolean => /^(?:LABEL$|>*A[LTI]? \S+:\S|(?:SC|EC|C) .*%)/.test(cell);
  return templates.includes("ID") ? templates.some(isTemplate) : templates.includes("LABEL");
}

function parseTerm(getCells: (column: TermColumn) => string[]): TermToDefine {
  const getScalar = (column: TermColumn): string | undefined => getCells(column)[0] || undefined;
  const getList = (column: TermColumn, separator?: RegExp): string[] => [
    ...new Set(getCells(column).flatMap((cell) => splitList(cell, separator))),
  ];
  const toNonEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);
  // Names contain commas and DOIs contain semicolons, so these are separators only before another id.
  const nameSeparator = /[|;\n]|,\s*(?=[A-Za-z_]+:\S)/g;
  const idSeparator = /[|\n]|[,;]\s+|[,;\s](?=[A-Za-z][\w.]*:\S)/g;
  return {
    id: getScalar("id"),
    label: getScalar("label") ?? "",
    definition: getScalar("definition"),
    parents: toNonEmpty(getList("parents", nameSeparator)),
    references: toNonEmpty(getList("references", idSeparator)),
    synonyms: toNonEmpty(synonymScopes.flatMap((scope) => getList(scope).map((text) => ({ text, scope })))),
    contributors: toNonEmpty(getList("contributors", nameSeparator)),
    comment: getScalar("comment"),
    trackerItems: toNonEmpty(getList("trackerItems", /[|\n]|[,;]\s+|[,;\s](?=https?:)/g)),
  };
}
