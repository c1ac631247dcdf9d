import Papa from "papaparse";
import { quoteExcerpt, type SourceLocation } from "../../../core/error.ts";
import { limits } from "../../../core/limits.ts";
import { createSyntaxError, createTruncatedFileError } from "../../../io/errors.ts";
import { readLineBatches, type Source } from "../../../io/source.ts";
import { isRoundedNumber } from "../../../io/table/cell.ts";
import { createRoundedIdError } from "../../../io/table/errors.ts";
import { findColumn, isDataRow } from "../../../io/table/table.ts";

export interface Rf2Row {
  /** `id effectiveTime active moduleId`, followed by the table-specific columns. */
  readonly cells: readonly string[];
  readonly file: string;
  readonly line: number;
}

/** The layout of a table file: as released, or as saved by a spreadsheet. */
interface Rf2Layout {
  readonly delimiter: string;
  /** A release quotes no cell, so in a release a quote is an ordinary character. */
  readonly isQuoted: boolean;
  readonly header: readonly string[];
  /** The requested columns. `columnIndexes` has the index of each in `header`. */
  readonly columns: readonly string[];
  readonly columnIndexes: readonly number[];
}

/** Calls `onRow` for each row of one RF2 file, with the cells of `columns` in that order. */
export async function readRows(
  source: Source,
  columns: readonly string[],
  onRow: (row: Rf2Row) => unknown,
): Promise<void> {
  const file = source.name;
  let layout: Rf2Layout | undefined;
  for await (const { firstLine, lines, isUnterminated } of readLineBatches(source)) {
    for (const [index, text] of lines.entries()) {
      if (text.startsWith("#")) continue;
      const location = { file, line: firstLine + index };
      const cells = layout && parseCells(text, layout, location, isUnterminated);
      if (cells !== undefined) onRow({ cells, file, line: location.line });
      layout ??= detectLayout(text, columns);
      if (layout === undefined && location.line > limits.maxRowsAboveHeader)
        throw createMissingHeaderError({ file, line: 1 }, columns);
    }
  }
  if (layout === undefined) throw createMissingHeaderError({ file, line: 1 }, columns);
}

/** Returns undefined for an empty row. */
function parseCells(
  text: string,
  layout: Rf2Layout,
  location: SourceLocation,
  isUnterminated = false,
): string[] | undefined {
  const { header, columns, columnIndexes } = layout;
  const rawCells = splitCells(text, layout);
  if (!isDataRow(rawCells, header)) return undefined;
  if (isUnterminated && isTruncatedRow(rawCells, layout)) throw createTruncatedFileError(location, "a row");
  const hint = "Use the file as it was released.";
  if (rawCells.length !== header.length) {
    throw createSyntaxError(
      location,
      `The row has ${rawCells.length} cells, but the header has ${header.length}.`,
      hint,
    );
  }
  const cells = columnIndexes.map((index) => rawCells[index]);
  if (cells[2] !== "0" && cells[2] !== "1")
    throw createSyntaxError(location, `"active" must be 0 or 1, but is ${quoteExcerpt(cells[2])}.`, hint);
  const roundedId = cells.find(
    (cell, index) => hasLostDigits(cell) && columns[index] !== "term" && columns[index] !== "value",
  );
  if (roundedId !== undefined) throw createRoundedIdError(location, roundedId);
  return cells;
}

export function isActive({ cells }: Rf2Row): boolean {
  return cells[2] === "1";
}

/** Returns undefined for a title above the header. Early releases omit "Id" from the name of a table's last column. */
function detectLayout(text: string, columns: readonly string[]): Rf2Layout | undefined {
  return ["\t", ";", ","]
    .map((delimiter) => {
      const isQuoted = delimiter !== "\t" || text.includes('"');
      const header = splitCells(text, { delimiter, isQuoted });
      const columnIndexes = columns.map((name) => findColumn(header, [name, name.replace(/Id$/, "")]));
      return { delimiter, isQuoted, header, columns, columnIndexes };
    })
    .find(({ columnIndexes }) => !columnIndexes.includes(-1));
}

function splitCells(text: string, { delimiter, isQuoted }: Pick<Rf2Layout, "delimiter" | "isQuoted">): string[] {
  if (!text.includes('"')) return text.split(delimiter);
  if (isQuoted) return Papa.parse<string[]>(text, { delimiter, newline: "\n" }).data[0];
  // In TSV, a spreadsheet quotes only the cells that contain a quote or a list separator.
  const isQuotedCell = (cell: string): boolean => /^"[^"]*(?:""[^"]*)*"$/.test(cell) && /[",;]/.test(cell.slice(1, -1));
  return text.split(delimiter).map((cell) => (isQuotedCell(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell));
}

function createMissingHeaderError(location: SourceLocation, columns: readonly string[]): Error {
  return createSyntaxError(
    location,
    "The RF2 table has no header row.",
    `Add a header with the columns ${columns.join(", ")}.`,
  );
}

/**
 * A release terminates its last line. An editor may not, so an unterminated line is truncated unless its last cell is
 * complete.
 */
function isTruncatedRow(cells: readonly string[], { header, columns, columnIndexes }: Rf2Layout): boolean {
  if (cells.length < header.length) return true;
  const lastCell = cells[cells.length - 1].trim();
  const column = columns[columnIndexes.indexOf(cells.length - 1)];
  if (column === "owlExpression")
    return !lastCell.endsWith(")") || lastCell.split("(").length !== lastCell.split(")").length;
  if (column !== undefined && (column !== columns.at(-1) || !column.endsWith("Id"))) return false;
  // An id ends in a partition and a check digit, and those of the metadata have 18 digits.
  const completeIdPattern = column === "targetComponentId" ? /^\d{3,}[01]0\d$/ : /^\d{18}$|^[1-8]\d{5}00\d$/;
  return /^\d*$/.test(lastCell) && !completeIdPattern.test(lastCell);
}

/** A spreadsheet keeps 15 digits, and shows the rest as an exponent or as zeros. */
function hasLostDigits(cell: string): boolean {
  return isRoundedNumber(cell) || (/^\d{15}0+$/.test(cell) && !hasValidCheckDigit(cell));
}

/** Verhoeff's permutation of the digits, which is applied once more at each position. */
const permutation = [1, 5, 7, 6, 2, 8, 3, 0, 9, 4];

/** The product in the dihedral group D5, where 0 to 4 are rotations and 5 to 9 reflections. */
function multiplyDihedral(a: number, b: number): number {
  const rotation = (a < 5 ? a + b : a - b + 10) % 5;
  return a < 5 === b < 5 ? rotation : rotation + 5;
}

/** Whether the SNOMED CT id `id` ends in a valid Verhoeff check digit. */
export function hasValidCheckDigit(id: string): boolean {
  let checksum = 0;
  for (const [position, character] of [...id].reverse().entries()) {
    let digit = Number(character);
    for (let remainingCount = position % 8; remainingCount > 0; remainingCount--) digit = permutation[digit];
    checksum = multiplyDihedral(checksum, digit);
  }
  return checksum === 0;
}
