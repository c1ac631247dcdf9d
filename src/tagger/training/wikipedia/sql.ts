import { createTruncatedFileError } from "../../../io/errors.ts";
import { readLineBatches, type Source } from "../../../io/source.ts";
import { createInvalidWikipediaDumpError } from "../distant/errors.ts";

export type SqlRow = Readonly<Record<string, string>>;

/** A quoted or bare value, and what follows it. */
const valuePattern = /(?:'((?:[^'\\]|\\.)*)'|([^,()']+))(,|\)[,;]?\(?)/sy;
const escapes: Readonly<Record<string, string>> = { 0: "\0", n: "\n", r: "\r", t: "\t", Z: "\x1a" };

/** Streams the rows of a MySQL dump of one table. The order of its columns varies, so it is read from the dump. */
export async function readSqlRows(source: Source, table: string, onRow: (row: SqlRow) => void): Promise<void> {
  const columns: string[] = [];
  let isInInsert = false;
  let line = 0;
  const readLine = (text: string): void => {
    const location = { file: source.name, line: ++line };
    const createdTable = /^CREATE TABLE `(\w+)`/.exec(text)?.[1];
    if (createdTable !== undefined && createdTable !== table)
      throw createInvalidWikipediaDumpError(location, `This is the ${createdTable} table; expected ${table}.`);
    const column = /^\s+`(\w+)` /.exec(text)?.[1];
    if (column !== undefined) columns.push(column);
    // Newer dumps put each row on a separate line.
    isInInsert ||= text.startsWith("INSERT INTO");
    if (!isInInsert || !text.includes("(")) return;
    if (columns.length === 0) throw createInvalidWikipediaDumpError(location, "The dump has rows but no CREATE TABLE.");
    if (!readRows(text, columns, onRow)) throw createTruncatedFileError(location, "a row");
    isInInsert = !text.endsWith(";");
  };
  for await (const { lines } of readLineBatches(source)) for (const text of lines) readLine(text.trimEnd());
  if (isInInsert) throw createTruncatedFileError({ file: source.name, line }, "a statement");
  if (columns.length === 0)
    throw createInvalidWikipediaDumpError({ file: source.name, line: 1 }, "This is not a Wikipedia dump.");
}

/** Returns whether the line consisted only of complete rows. */
function readRows(text: string, columns: readonly string[], onRow: (row: SqlRow) => void): boolean {
  let row: Record<string, string> = {};
  let column = 0;
  for (let offset = text.indexOf("(") + 1; offset < text.length;) {
    valuePattern.lastIndex = offset;
    const match = valuePattern.exec(text);
    if (match === null) return false;
    const [matchedText, quoted, unquoted, terminator] = match;
    offset += matchedText.length;
    row[columns[column++]] = unquoted ?? quoted.replace(/\\(.)/gs, (_, letter: string) => escapes[letter] ?? letter);
    if (terminator === ",") continue;
    if (column !== columns.length) return false;
    onRow(row);
    row = {};
    column = 0;
  }
  return column === 0;
}
