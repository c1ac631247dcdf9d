import { isUtf8 } from "node:buffer";
import type { FileMetaData, SchemaElement, SchemaTree } from "hyparquet";
import { isJsonObject, parseJsonObject } from "../jsonl.ts";
import { formatCellValue, invalidUtf8Cell } from "./cell.ts";
import type { CellType } from "./typed-cell.ts";

/** Above this, a FLOAT does not represent every integer. */
const maxSafeFloat32 = 2 ** 24;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

interface RangeIndex {
  readonly name: string;
  readonly start: number;
  readonly stop: number;
  readonly step: number;
}

/** The library's own decoder replaces invalid bytes with U+FFFD. */
export function decodeString(bytes: Uint8Array): string {
  return bytes && (isUtf8(bytes) ? decoder.decode(bytes) : invalidUtf8Cell);
}

/**
 * Returns the schema without the annotations that the library rejects (INTERVAL, BSON) or converts with loss (DECIMAL),
 * so that it returns their physical values. Nested byte arrays are annotated as strings.
 */
export function createPhysicalSchema(root: SchemaTree): SchemaElement[] {
  const visit = ({ element, children, path }: SchemaTree): SchemaElement[] => {
    const isPhysical =
      ["INTERVAL", "BSON"].includes(element.converted_type ?? "") || (path.length === 1 && isDecimal(element));
    const isUnannotated = element.type === "BYTE_ARRAY" && !element.converted_type && !element.logical_type;
    if (isPhysical) return [{ ...element, converted_type: undefined, logical_type: undefined }];
    if (isUnannotated && path.length > 1) return [{ ...element, converted_type: "UTF8" }];
    return [element, ...children.flatMap(visit)];
  };
  return visit(root);
}

/** Returns the function that converts the values of a top-level column, read with `createPhysicalSchema`, to cells. */
export function createCellFormatter(element: SchemaElement): (value: unknown) => string {
  const scale = element.logical_type?.type === "DECIMAL" ? element.logical_type.scale : (element.scale ?? 0);
  return (value) => {
    if (value === null || value === undefined || Number.isNaN(value)) return "";
    if (isDecimal(element)) return formatDecimal(value as Uint8Array | number | bigint, scale);
    if (value instanceof Uint8Array) return decodeString(value);
    if (Array.isArray(value) && value.includes(invalidUtf8Cell)) return invalidUtf8Cell;
    return element.type === "FLOAT" && typeof value === "number" ? formatFloat32(value) : formatCellValue(value);
  };
}

/** Returns undefined for an integer, a decimal or a date, whose type shows in its text. */
export function getDeclaredType(element: SchemaElement): CellType | undefined {
  const { type, logical_type, converted_type } = element;
  if (logical_type?.type === "TIMESTAMP") return logical_type.isAdjustedToUTC ? "instant" : "timestamp";
  if (type === "INT96" || converted_type?.startsWith("TIMESTAMP")) return "instant";
  if (type === "INT32" || type === "INT64" || isDecimal(element)) return undefined;
  return type === "BOOLEAN" ? "boolean" : type === "DOUBLE" || type === "FLOAT" ? "number" : "string";
}

function isDecimal({ converted_type, logical_type }: SchemaElement): boolean {
  return converted_type === "DECIMAL" || logical_type?.type === "DECIMAL";
}

/** `unscaled` is an integer, or its big-endian two's complement. Trailing zeros of the fraction are dropped. */
function formatDecimal(unscaled: Uint8Array | number | bigint, scale: number): string {
  const integer =
    unscaled instanceof Uint8Array
      ? BigInt.asIntN(8 * unscaled.length, BigInt(`0x0${unscaled.toHex()}`))
      : BigInt(unscaled);
  const digits = String(integer < 0n ? -integer : integer).padStart(scale + 1, "0");
  const pointIndex = digits.length - scale;
  const fraction = digits.slice(pointIndex).replace(/(?<!0)0+$/, "");
  return `${integer < 0n ? "-" : ""}${digits.slice(0, pointIndex)}${fraction && `.${fraction}`}`;
}

/** Returns the shortest decimal that rounds to `value`, or exponent notation if an integer may have lost digits. */
function formatFloat32(value: number): string {
  if (Math.abs(value) >= maxSafeFloat32) return value.toExponential().toUpperCase();
  let precision = 1;
  while (Math.fround(Number(value.toPrecision(precision))) !== value) precision++;
  return String(Number(value.toPrecision(precision)));
}

/** pandas stores an index of evenly spaced integers in the file's metadata, and writes no column for it. */
export function findRangeIndexes({ key_value_metadata, num_rows }: FileMetaData): RangeIndex[] {
  const indexes = parseJsonObject(key_value_metadata?.find(({ key }) => key === "pandas")?.value ?? "")?.index_columns;
  return (Array.isArray(indexes) ? indexes : [])
    .filter(isRangeIndex)
    .filter(({ start, stop, step }) => Math.ceil((stop - start) / step) === Number(num_rows));
}

function isRangeIndex(index: unknown): index is RangeIndex {
  if (!isJsonObject(index) || index.kind !== "range" || typeof index.name !== "string") return false;
  return [index.start, index.stop, index.step].every(Number.isSafeInteger);
}
