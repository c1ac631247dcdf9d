import type { MeasurementData } from "../../../text/languages/language.ts";
import type { Lexemes } from "../../../text/quantities/lexemes.ts";
import type { DocEntity } from "../../doc.ts";
import type { Measurement } from "../../entity.ts";
import { type Result, resultKind } from "./result.ts";

/** The kinds of test whose results have their own notation. */
export type TestKind = keyof MeasurementData["tests"];
export type MeasurementFields = { -readonly [Name in keyof Omit<Measurement, "span">]: Measurement[Name] };

/** A systolic pressure under this number is in centimetres of mercury, as in French "13/8". */
const maxCentimetrePressure = 30;
/** A higher temperature is a typing error, such as "400C" for "40°C". */
const maxCelsius = 50;
/** A smaller denominator is that of a fraction: "1/2 pack". */
const minScaleMaximum = 3;
const minTitreDilution = 16;

/** Whether `interpretResult` may need the kind of the test. */
export function dependsOnTestKind({ kind, unit }: Result): boolean {
  return kind === resultKind.pair || unit !== undefined;
}

/** Returns the fields that `result` has as a result of `entity`, or undefined if it cannot be one. */
export function interpretResult(
  lexemes: Lexemes,
  result: Result,
  entity: DocEntity,
  testKind: TestKind | undefined,
): MeasurementFields | undefined {
  const { kind, numbers, text, comparator, interpretation, referenceRange } = result;
  let fields: MeasurementFields | undefined = {};
  if (kind === resultKind.pair) fields = interpretPair(lexemes, result, entity, testKind);
  else if (text !== undefined) fields.text = text;
  else if (kind === resultKind.dimensions) fields.dimensions = { values: numbers, unit: result.unit?.code ?? "" };
  else if (kind === resultKind.number && entity.domain === "condition" && isLength(result.unit))
    fields.dimensions = { values: numbers, unit: result.unit?.code ?? "" };
  else if (kind !== resultKind.qualitative) {
    if (kind === resultKind.number) fields.value = numbers[0];
    else fields.range = [numbers[0], numbers[1]];
    if (result.unit !== undefined) Object.assign(fields, interpretUnit(lexemes, result, entity, testKind));
    if (fields.unit === "Cel" && numbers[0] > maxCelsius) return undefined;
  }
  if (fields === undefined) return undefined;
  if (comparator !== undefined) fields.comparator = comparator;
  if (interpretation !== undefined) fields.interpretation = interpretation;
  if (referenceRange !== undefined) fields.referenceRange = referenceRange;
  return fields;
}

function isLength(unit: Result["unit"]): boolean {
  return unit?.dimension === "length" && unit.denominator === undefined;
}

function interpretPair(
  lexemes: Lexemes,
  { start, end, numbers: [first, second], unit }: Result,
  { group }: DocEntity,
  testKind: TestKind | undefined,
): MeasurementFields | undefined {
  if (testKind === "acuity") return { text: `${first}/${second}` };
  const isPlausiblePressure =
    group === "PHYS" && unit === undefined && first >= 70 && second >= 30 && first - second >= 15;
  if (first > second && (testKind === "bloodPressure" || unit?.code === "mm[Hg]" || isPlausiblePressure)) {
    if (testKind === "bloodPressure" && first < maxCentimetrePressure)
      return first < 5 ? undefined : { value: [10 * first, 10 * second], unit: "mm[Hg]" };
    return { value: [first, second], ...(unit?.dimension === "pressure" && { unit: unit.code }) };
  }
  if (first === 1 && second >= minTitreDilution && group !== "PHYS" && second !== 30) return { text: `1:${second}` };
  const hasLeadingZero = /^0\d/.test(lexemes.getText(start)) || /^0\d$/.test(lexemes.getText(end - 1));
  const isBeforeResult = lexemes.isDigits(lexemes.getText(end) === ":" ? end + 1 : end) && !lexemes.startsCell(end);
  const isScore =
    first <= second &&
    second >= minScaleMaximum &&
    Number.isInteger(second) &&
    unit === undefined &&
    group !== "CHEM" &&
    group !== "ANAT";
  return isScore && !hasLeadingZero && !isBeforeResult ? { value: first, scaleMaximum: second } : undefined;
}

/** Resolves the spellings that depend on the test: "39°", "G/L", and "L" or "H" as a flag. */
function interpretUnit(
  lexemes: Lexemes,
  { numbers: [value], unit }: Result,
  { group }: DocEntity,
  testKind: TestKind | undefined,
): MeasurementFields {
  if (unit?.code === undefined) return {};
  const { end } = unit;
  const isFlagLike = "LH".includes(lexemes.get(end - 1).surface) && unit.denominator === undefined;
  if (isFlagLike && testKind !== "volume" && group !== "DISO") return interpretFlag(lexemes, end - 1, group);
  const isCellCount = testKind === "cellCount" || group === "ANAT";
  if (unit.code === "mm3" && isCellCount) return { unit: "/mm3" };
  if (unit.code === "deg" && testKind === "temperature") return { unit: value > 60 ? "[degF]" : "Cel" };
  if (unit.code !== "g/L") return { unit: unit.code };
  if (isCellCount) return { unit: "10*9/L" };
  // "G/L" is grams only for a substance.
  return lexemes.get(end - 3).surface === "G" && group !== "CHEM" ? {} : { unit: "g/L" };
}

/** An "L" after a quantity that may be a volume is left out. */
function interpretFlag(lexemes: Lexemes, index: number, group: string): MeasurementFields {
  if (lexemes.getText(index) === "h") return { interpretation: "high" };
  return group === "CHEM" || group === "ANAT" || lexemes.startsCell(index) ? { interpretation: "low" } : {};
}
