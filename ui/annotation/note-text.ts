import {
  countBelow,
  createCodePointMap,
  createUtf16Map,
  mapSpan,
  type OffsetMap,
  type Span,
} from "../../src/text/offsets.ts";

const wordPattern = /[\p{L}\p{M}\p{N}]+|\S/gu;
/**
 * A displayed line ends at a sentence boundary after 200 characters, or else at a line break, or else at the last space
 * within 1,000 characters.
 */
const linePattern =
  /[^\r\n]{200,1000}?[.!?] +(?=\p{Lu})|[^\r\n]{0,1000}(?:\r\n?|\n|$)|[^\r\n]{1,1000} |[^\r\n]{1000}/gu;

/** The index of a span's start (0) or end (1). */
export type Edge = 0 | 1;
export type Step = 1 | -1;

/** A note's text, with its words and displayed lines. Every offset is in code points, as in the API. */
export class NoteText {
  /** They cover the text, and include their line breaks. */
  readonly lines: readonly Span[];
  private readonly text: string;
  private readonly toUtf16: OffsetMap;
  private readonly toCodePoints: OffsetMap;
  private readonly lineStarts: readonly number[];
  /** The start offsets and the end offsets of the words. */
  private readonly wordEdges: readonly [starts: readonly number[], ends: readonly number[]];

  constructor(text: string) {
    this.text = text;
    this.toUtf16 = createUtf16Map(text);
    this.toCodePoints = createCodePointMap(text);
    const words = this.findMatches(wordPattern);
    this.wordEdges = [words.map(([start]) => start), words.map(([, end]) => end)];
    this.lines = this.findMatches(linePattern).filter(([start, end]) => start < end);
    this.lineStarts = this.lines.map(([start]) => start);
  }

  slice(span: Span): string {
    return this.text.slice(...mapSpan(span, this.toUtf16));
  }

  joinSpans(spans: readonly Span[]): string {
    return spans.map((span) => this.slice(span)).join(" ");
  }

  findLineIndex(offset: number): number {
    return countBelow(this.lineStarts, offset + 1) - 1;
  }

  /** Returns the first word that ends after `offset` (`step` 1), or the last one that starts before it (-1). */
  findWord(offset: number, step: Step): Span | undefined {
    const [starts, ends] = this.wordEdges;
    const index = step > 0 ? countBelow(ends, offset + 1) : countBelow(starts, offset) - 1;
    return index >= 0 && index < starts.length ? [starts[index], ends[index]] : undefined;
  }

  /** Returns the extent of the words that `span` overlaps, since the tagger is trained on complete words. */
  snapToWords([start, end]: Span): Span | undefined {
    const [firstWord, lastWord] = [this.findWord(start, 1), this.findWord(end, -1)];
    return start < end && firstWord && lastWord && firstWord[0] < end ? [firstWord[0], lastWord[1]] : undefined;
  }

  /** Returns `span` with one edge moved by a word or a character, or undefined if it cannot move or would be empty. */
  moveEdge(span: Span, edge: Edge, step: Step, unit: "word" | "character"): Span | undefined {
    const edges = this.wordEdges[edge];
    let offset = edges[step > 0 ? countBelow(edges, span[edge] + 1) : countBelow(edges, span[edge]) - 1];
    if (unit === "character") {
      const adjacentOffset = span[edge] + step;
      const characterOffset = adjacentOffset - edge;
      if (characterOffset >= 0 && /\S/.test(this.slice([characterOffset, characterOffset + 1])))
        offset = adjacentOffset;
    }
    const moved: Span = edge === 0 ? [offset, span[1]] : [span[0], offset];
    return offset !== undefined && moved[0] < moved[1] ? moved : undefined;
  }

  /** Returns the case-insensitive matches of `phrase` that start a word, extended to complete words. */
  findOccurrences(phrase: string): Span[] {
    const pattern = phrase
      .trim()
      .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
      .replace(/\s+/g, "\\s+");
    if (pattern === "") return [];
    return this.findMatches(new RegExp(`(?<![\\p{L}\\p{N}])${pattern}`, "giu")).map(
      (span) => this.snapToWords(span) ?? span,
    );
  }

  private findMatches(pattern: RegExp): Span[] {
    return Array.from(this.text.matchAll(pattern), ({ 0: match, index }) =>
      mapSpan([index, index + match.length], this.toCodePoints),
    );
  }
}

/** Returns `spans` in text order, with overlapping and adjacent ones merged. */
export function mergeSpans(spans: readonly Span[]): Span[] {
  const merged: [number, number][] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const previous = merged.at(-1);
    if (previous !== undefined && start <= previous[1]) previous[1] = Math.max(previous[1], end);
    else merged.push([start, end]);
  }
  return merged;
}
