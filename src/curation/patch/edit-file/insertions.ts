import type { OntologyDocument } from "../../../owl/model/document.ts";

export interface EditFile {
  readonly text: string;
  readonly document: OntologyDocument;
}

/** Lines to insert into a text. */
export interface Insertion {
  /** The start of a line, unless the file has no line break at the required position. */
  readonly offset: number;
  readonly lines: readonly string[];
}

/** An insertion as the exact characters to add. */
export interface Splice {
  readonly offset: number;
  readonly text: string;
}

/** The insertions into one file. `text` is "" if the file is new. */
export interface FileChange {
  readonly path: string;
  readonly text: string;
  readonly splices: readonly Splice[];
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Counts the items for which `isBefore` holds, by binary search. `items` must be approximately sorted. */
export function countBefore<Item>(items: readonly Item[], isBefore: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Returns the splices in offset order, with the line endings of `text`. Insertions at one offset keep their order. */
export function toSplices(text: string, insertions: readonly Insertion[]): Splice[] {
  const lineEnd = text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
  const textByOffset = new Map<number, string>();
  for (const { offset, lines } of insertions.toSorted((a, b) => a.offset - b.offset)) {
    const prefix = textByOffset.get(offset) ?? (text[offset - 1] === "\n" ? "" : lineEnd);
    textByOffset.set(offset, prefix + lines.map((line) => line + lineEnd).join(""));
  }
  return Array.from(textByOffset, ([offset, text]) => ({ offset, text }));
}

export function applySplices(text: string, splices: readonly Splice[]): string {
  const chunks = splices.map(
    ({ offset, text: insertedText }, index) => text.slice(splices[index - 1]?.offset ?? 0, offset) + insertedText,
  );
  return chunks.join("") + text.slice(splices.at(-1)?.offset ?? 0);
}
