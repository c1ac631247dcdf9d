import { combineHashes, hashText } from "../../../core/hash.ts";
import type { UnitMatch } from "../../../text/quantities/units.ts";
import type { DocEntity } from "../../doc.ts";
import type { Measurement } from "../../entity.ts";

/** The bundled model depends on these values. */
export const resultKind = {
  number: 1,
  range: 2,
  /** Two numbers around a slash: a blood pressure, a score, an acuity, a date or the results of two tests. */
  pair: 3,
  dimensions: 4,
  /** A titre, a grade or a multiple of the normal value. */
  text: 5,
  stage: 6,
  qualitative: 7,
} as const;

/** A result as it is written. Its meaning may depend on the test, which `interpretResult` supplies. */
export interface Result {
  readonly kind: number;
  /** The lexemes `[start, end)`. */
  start: number;
  readonly end: number;
  /** The end of its flag and its reference range, or else `end`. */
  suffixEnd: number;
  readonly numbers: readonly number[];
  unit: UnitMatch | undefined;
  readonly text: string | undefined;
  comparator: Measurement["comparator"];
  interpretation: Measurement["interpretation"];
  referenceRange: Measurement["referenceRange"];
}

/** The results whose tests follow from the layout. Each has the tests that it is split between, or none if it is no result. */
export type Assignments = Map<Result, readonly (readonly [DocEntity, Result])[]>;

export function createResult(
  kind: number,
  start: number,
  end: number,
  numbers: readonly number[],
  unit?: UnitMatch,
  text?: string,
): Result {
  return {
    kind,
    start,
    end,
    suffixEnd: end,
    numbers,
    unit,
    text,
    comparator: undefined,
    interpretation: undefined,
    referenceRange: undefined,
  };
}

/** Returns a hash of the dimensions of the unit, or else of the interpretation. */
export function getUnitClass({ unit, interpretation }: Result): number {
  return combineHashes(hashText(unit?.dimension ?? interpretation ?? ""), hashText(unit?.denominator ?? ""));
}

/** Returns a small integer for the order of magnitude of the first number, and for whether it is an integer. */
export function getMagnitude({ numbers }: Result): number {
  if (numbers.length === 0) return -9;
  return 2 * Math.round(Math.log2(Math.abs(numbers[0]) + 1)) + Number(Number.isInteger(numbers[0]));
}

export function canBeYear({ numbers }: Result): boolean {
  return Number.isInteger(numbers[0]) && numbers[0] >= 1900 && numbers[0] < 2100;
}

/** Returns undefined unless `result` is a range or a bound. */
export function toReferenceRange({
  kind,
  numbers: [first, second],
  comparator,
}: Result): Measurement["referenceRange"] {
  if (kind === resultKind.range) return { low: first, high: second };
  if (kind !== resultKind.number || comparator === undefined) return undefined;
  return comparator.startsWith("<") ? { high: first } : { low: first };
}
