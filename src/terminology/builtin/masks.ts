// A mask has one bit for each term of a query.

/** A query has at most this many terms. */
export const maxQueryLength = 30;

export function getHighestBit(mask: number): number {
  return 31 - Math.clz32(mask);
}

export function getLowestBit(mask: number): number {
  return getHighestBit(mask & -mask);
}

export function isBetweenBits(position: number, mask: number): boolean {
  return position > getLowestBit(mask) && position < getHighestBit(mask);
}

export function isProperSubset(mask: number, superset: number): boolean {
  return mask !== superset && (mask & superset) === mask;
}
