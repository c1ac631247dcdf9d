import Papa from "papaparse";
import { limits } from "../../core/limits.ts";
import { createEmptyFileError } from "../errors.ts";
import {
  countLineBreaks,
  normalizeLineEndings,
  type PushParser,
  parseChunks,
  peekSource,
  type Source,
} from "../source.ts";
import { DialectParser } from "./dialect.ts";
import { createInvalidRowError } from "./errors.ts";
import { findLineEnd, parseRecord, stripCarriageReturns } from "./quoting.ts";
import {
  type ColumnNames,
  createMissingHeaderError,
  findHeader,
  isBlank,
  isDataRow,
  type Table,
  type TableRow,
} from "./table.ts";

const delimiters = ["\t", ",", ";", "|"];
const headLength = 1 << 16;
const specialCharacterPattern = /["\ufeff]/g;

interface HeaderRow extends TableRow {
  readonly delimiter: string;
  /** The offset in the text of the first row after the header. */
  readonly end: number;
  readonly isQuoted: boolean;
}

/**
 * Reads CSV or TSV. The delimiter is the one with which a header row contains `requiredColumns`. `preambleLineCount`
 * lines are known to precede the header. `hasFreeText`: one cell may contain both tabs and line breaks, as a note does.
 */
export async function readDelimited(
  input: Source,
  requiredColumns: readonly ColumnNames[],
  preambleLineCount = 0,
  hasFreeText = false,
): Promise<Table> {
  const { head, source } = await peekSource(normalizeLineEndings(input), headLength);
  if (isBlank(head)) throw createEmptyFileError(source.name, "a table with a header");
  const rowsByDelimiter = delimiters.map((delimiter) => parseLeadingRows(head, delimiter, preambleLineCount));
  const [header] = rowsByDelimiter
    .flatMap((rows) => findHeader(rows, requiredColumns) ?? [])
    .sort((a, b) => b.cells.length - a.cells.length);
  if (header === undefined) throw createMissingHeaderError(source.name, rowsByDelimiter.flat(), requiredColumns);
  return {
    file: source.name,
    header: header.cells.map((name) => name.trim()),
    batches: readRows(source, header, hasFreeText),
  };
}

/**
 * Parses a row from the start of each leading line, so that an unmatched quote in a title cannot consume the header.
 */
function parseLeadingRows(head: string, delimiter: string, preambleLineCount: number): HeaderRow[] {
  const rows: HeaderRow[] = [];
  let nextOffset = 0;
  for (const [index, line] of head.split("\n", preambleLineCount + limits.maxRowsAboveHeader + 1).entries()) {
    const start = nextOffset;
    nextOffset += line.length + 1;
    if (index < preambleLineCount) continue;
    const parseRow = (text: string): Papa.ParseResult<string[]> =>
      Papa.parse(text.slice(0, headLength), { delimiter, newline: "\n", preview: 1, fastMode: false });
    // A header cell with a line break continues on the next lines.
    const wrapped = line.split('"').length % 2 === 0 ? parseRow(head.slice(start)) : undefined;
    const isWrapped = wrapped?.errors.length === 0;
    const { data } = isWrapped ? wrapped : parseRow(`${line}\n`);
    const end = isWrapped ? start + wrapped.meta.cursor : nextOffset;
    rows.push({
      line: index + 1,
      cells: data[0] ?? [],
      delimiter,
      end,
      isQuoted: line.startsWith('"') && line.trimEnd().endsWith('"'),
    });
  }
  return rows;
}

async function* readRows(source: Source, header: HeaderRow, hasFreeText: boolean): AsyncGenerator<TableRow[]> {
  const splitter = new RowSplitter(source.name, header, hasFreeText);
  for await (const _ of parseChunks(source, splitter)) yield splitter.rows.splice(0);
  splitter.end();
  yield splitter.rows;
}

/** Splits text into the rows after the header, and tracks the line number. The first chunk must contain the header. */
class RowSplitter implements PushParser {
  readonly rows: TableRow[] = [];
  line = 1;
  private readonly file: string;
  private readonly header: HeaderRow;
  /** Whether a space follows each delimiter, as in hand-written tables. */
  private readonly isSpaced: boolean;
  private readonly dialect: DialectParser;
  /** Whether each row starts with a name that the header has no column for. Undefined before the first row. */
  private hasRowNames: boolean | undefined;
  private pending = "";

  constructor(file: string, header: HeaderRow, hasFreeText: boolean) {
    const { delimiter, cells, isQuoted } = header;
    this.dialect = new DialectParser({ delimiter, header: cells, isHeaderQuoted: isQuoted, hasFreeText });
    this.file = file;
    this.header = header;
    this.isSpaced = header.cells.length > 1 && header.cells.slice(1).every((name) => name.startsWith(" "));
  }

  get pendingLength(): number {
    return this.pending.length;
  }

  write(chunk: string): void {
    const start = this.line === 1 ? this.header.end : 0;
    if (start > 0) this.line += countLineBreaks(chunk.slice(0, start - 1)) + 1;
    this.pending += chunk.slice(start);
    this.consumeLines(this.pending.slice(0, this.pending.lastIndexOf("\n") + 1), false);
  }

  end(): void {
    this.consumeLines(this.pending, true);
  }

  private consumeLines(lines: string, isLast: boolean): void {
    // A long first row is needed in full to detect row names.
    const isFirstRowOpen =
      this.hasRowNames === undefined &&
      this.header.isQuoted &&
      !isLast &&
      parseRecord(lines, 0, this.header.delimiter, "r") === "unclosed";
    if (lines === "" || isFirstRowOpen) return;
    this.hasRowNames ??= this.header.isQuoted && startsWithRowName(lines, this.header);
    this.dialect.columnCount = this.header.cells.length + Number(this.hasRowNames);
    let offset = this.consumeUnquotedRows(lines, 0);
    while (offset < lines.length) {
      const record = this.dialect.parse(lines, offset, isLast, { file: this.file, line: this.line });
      if (record === undefined) break;
      if (this.hasRowNames && record.cells.length === this.dialect.columnCount) record.cells.shift();
      this.addRow(record.cells, lines[offset] !== '"');
      this.line += countLineBreaks(lines.slice(offset, record.end));
      offset = this.consumeUnquotedRows(lines, record.end);
    }
    this.pending = this.pending.slice(offset);
  }

  /** Adds the lines from `start` up to the first with a quote or a byte-order mark, and returns that line's offset. */
  private consumeUnquotedRows(text: string, start: number): number {
    specialCharacterPattern.lastIndex = start;
    const specialOffset = specialCharacterPattern.exec(text)?.index ?? text.length;
    let offset = start;
    while (offset < text.length) {
      const end = findLineEnd(text, offset);
      if (end > specialOffset) break;
      const line = stripCarriageReturns(text.slice(offset, end));
      // These lines end the data of a PostgreSQL dump and a Markdown code block.
      if (line !== "\\." && line !== "```") this.addRow(line.split(this.header.delimiter), true);
      this.line++;
      offset = end + 1;
    }
    return offset;
  }

  private addRow(cells: string[], isUnquoted: boolean): void {
    const { line } = this;
    if (!isDataRow(cells, this.header.cells)) return;
    const columnCount = this.header.cells.length;
    if (cells.length > columnCount && !cells.slice(columnCount).every(isBlank)) {
      throw createInvalidRowError(
        { file: this.file, line },
        `The row has ${cells.length} cells, but the header has ${columnCount}.`,
        "Put quotes around a cell that contains the delimiter.",
      );
    }
    for (let index = 1; this.isSpaced && index < cells.length; index++)
      cells[index] = cells[index].replace(/^ (?:"([^"]*)"$)?/, "$1");
    this.rows.push({ line, cells, isUnquoted });
  }
}

/**
 * By default, R's `write.table` starts each row with a quoted name and gives the header one cell fewer. It quotes every
 * other cell too, except numbers, dates, logicals and `NA`.
 */
function startsWithRowName(text: string, { delimiter, cells }: HeaderRow): boolean {
  const record = parseRecord(text, 0, delimiter, "r");
  if (text[0] !== '"' || typeof record === "string" || record.cells.length !== cells.length + 1) return false;
  const unquoted = text
    .slice(0, record.end)
    .replaceAll('\\"', "")
    .replace(/"[^"]*"/g, "0");
  return unquoted.split(delimiter).every((cell) => /^(?:-?\d[\d.,:e+ -]*|NA|TRUE|FALSE)\s*$/.test(cell));
}
