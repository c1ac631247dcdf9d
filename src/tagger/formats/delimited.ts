import { isLiteralType, type TypedCell } from "../../io/table/typed-cell.ts";
import { formatCsvCell, formatTsvCell } from "../../io/table/write.ts";
import { type ColumnValue, listEntityRows, listTableColumnNames } from "./columns.ts";
import type { TaggedWriter } from "./writer.ts";

const dialects = {
  csv: { separator: ",", formatText: formatCsvCell },
  tsv: { separator: "\t", formatText: formatTsvCell },
};

/** One line for each entity: the document's id, `entityColumns`, then the input's `keepColumns`. */
export function createDelimitedWriter(
  format: keyof typeof dialects,
  keepColumns: readonly string[] = [],
): TaggedWriter {
  const { separator, formatText } = dialects[format];
  const formatCell = (cell: TypedCell | null): string =>
    cell === null ? "" : isLiteralType(cell.type) ? cell.text : formatText(cell.text);
  const formatValue = (value: ColumnValue): string | number | boolean => {
    if (value === null) return "";
    return typeof value === "object"
      ? formatText(value.join("|"))
      : typeof value === "string"
        ? formatText(value)
        : value;
  };
  return {
    header: `${listTableColumnNames(keepColumns).map(formatText).join(separator)}\n`,
    formatDocument(document): string {
      const { id, metadata } = document;
      // A negative integer is no formula, so it needs no apostrophe.
      const idCell = /^-\d+$/.test(id) ? id : formatText(id);
      const keptCells = (metadata?.keptCells ?? []).map((cell) => separator + formatCell(cell)).join("");
      let lines = "";
      for (const row of listEntityRows(document))
        lines += `${idCell}${separator}${row.map(formatValue).join(separator)}${keptCells}\n`;
      return lines;
    },
  };
}
