import { createUtf16Map, mapSpan, type OffsetMap, type Span } from "../../text/offsets.ts";

/** Converts a corpus's code point spans to UTF-16 spans of a text. */
export class AnnotatedText {
  private readonly text: string;
  private readonly rawOffsetMap: OffsetMap;
  private normalizedOffsetMap: OffsetMap | undefined;

  constructor(text: string) {
    this.text = text;
    this.rawOffsetMap = createUtf16Map(text);
  }

  /**
   * Returns `spans` in UTF-16, or undefined if they do not select `mention`. The text may have been converted to CRLF
   * line endings or decomposed accents since it was annotated, so offsets into the normalized text are also tried.
   */
  locate(spans: readonly Span[], mention: string): Span[] | undefined {
    const offsetMaps: OffsetMap[] = [
      this.rawOffsetMap,
      (offset): number => {
        this.normalizedOffsetMap ??= createNormalizedOffsetMap(this.text);
        return this.normalizedOffsetMap(offset);
      },
    ];
    const expected = mention.normalize().trim();
    let approximateMatch: Span[] | undefined;
    for (const offsetMap of offsetMaps) {
      const mappedSpans = spans.map((span) => mapSpan(span, offsetMap));
      if (!mappedSpans.every(([start, end]) => start >= 0 && start < end && end <= this.text.length)) continue;
      const selected = mappedSpans.map((span) => this.text.slice(...span).normalize()).join(" ");
      if (selected === expected) return mappedSpans;
      if (stripSpacesAndQuotes(selected) === stripSpacesAndQuotes(expected)) approximateMatch ??= mappedSpans;
    }
    return approximateMatch;
  }
}

/**
 * Maps the code point offsets that `text` would have with LF line endings and composed accents to its UTF-16 offsets.
 */
export function createNormalizedOffsetMap(text: string): OffsetMap {
  const starts: number[] = [];
  for (const { 0: character, index } of text.matchAll(/\r\n|\P{M}\p{M}*|\p{M}/gu)) {
    const length = character === "\r\n" ? 1 : [...character.normalize()].length;
    for (let count = 0; count < length; count++) starts.push(index);
  }
  starts.push(text.length);
  return (offset) => starts[offset] ?? Number.NaN;
}

/** A mention has a space in place of a line break, and PubTator's corpora replace its quotes with spaces. */
function stripSpacesAndQuotes(text: string): string {
  return text.replace(/[\s\x85"]/g, "");
}
