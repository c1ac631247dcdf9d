/** `[start, end)`. In the library these are UTF-16 offsets, so that `text.slice` works; files count code points. */
export type Span = readonly [start: number, end: number];

/** Converts an offset in one text from one unit to the other. */
export type OffsetMap = (offset: number) => number;

const surrogatePair = /[\ud800-\udbff][\udc00-\udfff]/g;

/** Returns a function that converts a UTF-16 offset in `text` to a code point offset. */
export function createCodePointMap(text: string): OffsetMap {
  const pairStarts = Array.from(text.matchAll(surrogatePair), (pair) => pair.index);
  return (offset) => offset - countBelow(pairStarts, offset);
}

/** Returns a function that converts a code point offset in `text` to a UTF-16 offset. */
export function createUtf16Map(text: string): OffsetMap {
  const pairStarts = Array.from(
    text.matchAll(surrogatePair),
    (pair, earlierPairCount) => pair.index - earlierPairCount,
  );
  return (offset) => offset + countBelow(pairStarts, offset);
}

export function mapSpan([start, end]: Span, map: OffsetMap): Span {
  return [map(start), map(end)];
}

/** Returns the smallest span that contains all of `spans`, which must not be empty. */
export function getSpanExtent(spans: readonly Span[]): Span {
  return spans.reduce((extent, span) => [Math.min(extent[0], span[0]), Math.max(extent[1], span[1])]);
}

/** Returns the Jaccard index of two non-empty spans, or a number that is not positive if they are disjoint. */
export function computeOverlap(a: Span, b: Span): number {
  return (Math.min(a[1], b[1]) - Math.max(a[0], b[0])) / (Math.max(a[1], b[1]) - Math.min(a[0], b[0]));
}

/** Counts the values below `limit` among the first `length` of `sortedValues`, by binary search. */
export function countBelow(
  sortedValues: ArrayLike<number>,
  limit: number,
  length: number = sortedValues.length,
): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sortedValues[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
