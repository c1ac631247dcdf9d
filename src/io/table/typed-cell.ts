import { clearMissingValue } from "./cell.ts";

/**
 * `integer` fits a double exactly, and `bigInteger` needs 64 bits. A `timestamp` is a local time, and an `instant` is in
 * UTC. `json` is an object or an array.
 */
export type CellType =
  "string" | "integer" | "bigInteger" | "number" | "boolean" | "date" | "timestamp" | "instant" | "json";

/** A value of a table or a JSON record. It is held as text, so that copying it loses no digit. */
export interface TypedCell {
  readonly type: CellType;
  readonly text: string;
}

const integerPattern = /^(?:0|-?[1-9]\d{0,18})$/;
const literalTypes: ReadonlySet<CellType> = new Set(["integer", "bigInteger", "number", "boolean"]);

/** Whether the text of a cell of `type` is a JSON number or boolean. */
export function isLiteralType(type: CellType): boolean {
  return literalTypes.has(type);
}

/**
 * Returns null for a missing value. Without `declaredType`, the type is inferred only where converting back gives the
 * same text, so `007` and `1.10` are strings.
 */
export function parseTypedCell(cell: string, declaredType?: CellType): TypedCell | null {
  const text = cell.trim();
  if (declaredType === "string") return cell === "" ? null : { type: "string", text: cell };
  if (clearMissingValue(text) === "") return null;
  if (declaredType !== undefined && !text.endsWith("Infinity")) return { type: declaredType, text };
  const type = inferCellType(text);
  return { type, text: type === "string" ? cell : text };
}

function inferCellType(text: string): CellType {
  if (integerPattern.test(text)) {
    if (Number.isSafeInteger(Number(text))) return "integer";
    return BigInt.asIntN(64, BigInt(text)) === BigInt(text) ? "bigInteger" : "string";
  }
  if (/^-?\d+\.\d+$/.test(text)) return String(Number(text)) === text.replace(/\.0$/, "") ? "number" : "string";
  const isDate = /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);
  return isDate ? "date" : "string";
}

/** Converts a JSON value, whose numbers may be the results of `JSON.rawJSON`. */
export function convertJsonValue(value: unknown): TypedCell | null {
  if (value === null || value === undefined) return null;
  if (typeof value === "string") return { type: "string", text: value };
  const text = JSON.stringify(value);
  if (typeof value === "boolean") return { type: "boolean", text };
  if (text[0] === "{" || text[0] === "[") return { type: "json", text };
  return { type: /^-?\d+$/.test(text) ? inferCellType(text) : "number", text };
}

/** The types that can share a column, each set under the type that holds its values exactly. */
const commonTypes: readonly (readonly [CellType, ...CellType[]])[] = [
  ["string"],
  ["bigInteger", "integer"],
  ["number", "integer"],
  ["boolean"],
  ["date"],
  ["timestamp"],
  ["instant"],
];

/** Returns the type of a column that has cells of `cellTypes`. */
export function findCommonType(cellTypes: ReadonlySet<CellType>): CellType {
  return commonTypes.find((types) => cellTypes.isSubsetOf(new Set(types)))?.[0] ?? "string";
}
