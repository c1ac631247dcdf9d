import { styleText } from "node:util";

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "blue" | "magenta" | "cyan";

/** Styles text for a terminal, or leaves it plain. */
export type Colorizer = (style: Style, text: string) => string;

export function createColorizer(useColor: boolean): Colorizer {
  return (style, text) => (useColor ? styleText(style, text, { validateStream: false }) : text);
}

/** Replaces line breaks, control characters and bidirectional overrides in `text` with spaces. */
export function sanitizeForTerminal(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, " ");
}

/** Formats `rows` as a table, with the first column left-aligned and the others right-aligned. */
export function alignColumns(rows: readonly (readonly string[])[]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const padCell = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => `${row.map(padCell).join("  ").trimEnd()}\n`).join("");
}
