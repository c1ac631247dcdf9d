const closingBrackets: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };
const stringLiteral = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/gs;

/** Splits `cell` at each match of `separator` outside brackets, so that `t(9;22)` is one item. Drops empty items. */
export function splitList(cell: string, separator = /[|;\n]/g): string[] {
  if (cell === "") return [];
  const hasBrackets = /[([{]/.test(cell);
  const items = hasBrackets
    ? (parseArrayLiteral(cell) ?? splitOutsideBrackets(cell, separator))
    : cell.split(separator);
  return items.map((item) => item.trim()).filter(Boolean);
}

/** Parses a list of strings as Parquet's reader and pandas write it: `["a","b"]` or `['a', 'b']`. */
function parseArrayLiteral(cell: string): string[] | undefined {
  if (!/^\[["'\]]/.test(cell) || !/^\[[\s,]*\]$/.test(cell.replace(stringLiteral, ""))) return undefined;
  return (cell.match(stringLiteral) ?? []).map((literal) => literal.slice(1, -1).replace(/\\(["'\\])/g, "$1"));
}

function splitOutsideBrackets(cell: string, separator: RegExp): string[] {
  const spans = findBracketedSpans(cell);
  const items: string[] = [];
  let [start, spanIndex] = [0, 0];
  for (const { index, 0: match } of cell.matchAll(separator)) {
    while (spanIndex < spans.length && spans[spanIndex][1] < index) spanIndex++;
    if (spanIndex < spans.length && spans[spanIndex][0] < index) continue;
    items.push(cell.slice(start, index));
    start = index + match.length;
  }
  return [...items, cell.slice(start)];
}

/** Returns the offsets of the outermost matching pairs, in order. An unmatched bracket is an ordinary character. */
function findBracketedSpans(cell: string): [number, number][] {
  const spans: [number, number][] = [];
  const openOffsets: number[] = [];
  for (const { index, 0: bracket } of cell.matchAll(/[()[\]{}]/g)) {
    const start = openOffsets.at(-1);
    if (bracket in closingBrackets) openOffsets.push(index);
    else if (start !== undefined && closingBrackets[cell[start]] === bracket) {
      openOffsets.pop();
      while (spans.length > 0 && spans[spans.length - 1][0] > start) spans.pop();
      spans.push([start, index]);
    }
  }
  return spans;
}
