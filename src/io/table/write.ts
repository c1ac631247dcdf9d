/** Formats one TSV line. Each string stays one text cell, and is not evaluated as a formula by a spreadsheet. */
export function formatTsvLine(cells: readonly (string | number | boolean)[]): string {
  return `${cells.map((cell) => (typeof cell === "string" ? formatTsvCell(cell) : cell)).join("\t")}\n`;
}

export function formatTsvCell(text: string): string {
  const escaped = escapeFormula(toSingleLine(text));
  return escaped.includes('"') ? quoteCell(escaped) : escaped;
}

/** Like `formatTsvCell`. A semicolon is quoted too, since spreadsheets in many locales split on it. */
export function formatCsvCell(text: string): string {
  const escaped = escapeFormula(toSingleLine(text));
  return /[",;]/.test(escaped) ? quoteCell(escaped) : escaped;
}

/** Prefixes an apostrophe if a spreadsheet would evaluate `text`. */
export function escapeFormula(text: string): string {
  return /^\s*[=+\-@]/.test(text) ? `'${text}` : text;
}

export function quoteCell(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

/** Replaces each line break, tab or other control character with a space, which preserves offsets into `text`. */
export function toSingleLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]/gu, " ");
}
