/**
 * How a writer escapes a quote inside a quoted cell.
 * - `doubled`: `""`, as in RFC 4180, pandas, Excel and PostgreSQL's CSV.
 * - `spark`: `\"`, and `\\` for a backslash.
 * - `r`: `\"`, and a backslash is not escaped, as in R's `write.table`.
 * - `none`: no cell is quoted, as in PostgreSQL's text format.
 */
export type Quoting = "doubled" | "spark" | "r" | "none";

export interface ParsedRecord {
  readonly quoting: Quoting;
  readonly cells: string[];
  /** The offset after the record's line break. */
  readonly end: number;
  readonly hasEscapedQuote: boolean;
  /** Whether an unquoted cell contains a quote, which no writer that quotes cells produces. */
  readonly hasBareQuote: boolean;
}

export type ParseResult = ParsedRecord | "unclosed" | "invalid";

/** Parses the record at offset `start`. `text` ends at a line break or at the end of the file. */
export function parseRecord(text: string, start: number, delimiter: string, quoting: Quoting): ParseResult {
  const cells: string[] = [];
  let [hasEscapedQuote, hasBareQuote] = [false, false];
  let lineEnd = findLineEnd(text, start);
  // Concatenated files have a byte-order mark before each header.
  for (let offset = text[start] === "\ufeff" ? start + 1 : start; ; offset++) {
    if (text[offset] === '"' && quoting !== "none") {
      const quoted = parseQuotedCell(text, offset, delimiter, quoting);
      if (typeof quoted === "string") return quoted;
      const { cell } = quoted;
      cells.push(cell);
      hasEscapedQuote ||= cell.includes('"');
      offset = quoted.end;
      lineEnd = findLineEnd(text, Math.max(offset, lineEnd));
    } else {
      const cell = sliceUntil(text.slice(offset, lineEnd), delimiter);
      cells.push(cell);
      hasBareQuote ||= quoting !== "none" && cell.includes('"');
      offset += cell.length;
      if (offset === lineEnd) cells[cells.length - 1] = stripCarriageReturns(cell);
    }
    if (offset === lineEnd) {
      return { quoting, cells, end: Math.min(lineEnd + 1, text.length), hasEscapedQuote, hasBareQuote };
    }
  }
}

/** Parses the cell whose opening quote is at `start`. `end` is the offset of the delimiter or line break after it. */
function parseQuotedCell(
  text: string,
  start: number,
  delimiter: string,
  quoting: Quoting,
): { cell: string; end: number } | "unclosed" | "invalid" {
  const close = findClosingQuote(text, start + 1, quoting);
  if (close < 0) return "unclosed";
  let end = close + 1;
  while (text[end] === " " || text[end] === "\r") end++;
  if (end < text.length && text[end] !== delimiter && text[end] !== "\n") return "invalid";
  const cell = unescapeCell(text.slice(start + 1, close), quoting);
  return cell === undefined ? "invalid" : { cell, end };
}

function sliceUntil(text: string, delimiter: string): string {
  const index = text.indexOf(delimiter);
  return index < 0 ? text : text.slice(0, index);
}

export function findLineEnd(text: string, start: number): number {
  const index = text.indexOf("\n", start);
  return index < 0 ? text.length : index;
}

/** Python on Windows often writes two CRs before each LF. */
export function stripCarriageReturns(line: string): string {
  return line.endsWith("\r") ? line.slice(0, line.endsWith("\r\r") ? -2 : -1) : line;
}

function findClosingQuote(text: string, start: number, quoting: Quoting): number {
  for (let index = text.indexOf('"', start); index >= 0; index = text.indexOf('"', index + 1)) {
    if (quoting === "doubled") {
      if (text[index + 1] !== '"') return index;
      index++;
      continue;
    }
    let backslashCount = 0;
    while (text[index - backslashCount - 1] === "\\") backslashCount++;
    if (quoting === "spark" ? backslashCount % 2 === 0 : backslashCount === 0) return index;
  }
  return -1;
}

/** Returns undefined if `content` has an escape sequence that `quoting` does not define. */
function unescapeCell(content: string, quoting: Quoting): string | undefined {
  if (quoting === "doubled") return content.replaceAll('""', '"');
  if (!content.includes("\\")) return content;
  if (quoting === "r") return content.replaceAll('\\"', '"');
  return content.replace(/\\["\\]/g, "").includes("\\") ? undefined : content.replace(/\\(["\\])/g, "$1");
}
