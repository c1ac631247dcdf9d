import { isJsonObject } from "../../io/jsonl.ts";
import type { Infer, Schema } from "../schema.ts";

export interface ParseContext {
  /** The length of the text that spans refer to, in code points. */
  readonly textLength: number;
  /** `field` is a path such as "entities[2].spans[0]". */
  readonly createError: (field: string, reason: string) => Error;
}

/** Returns `value` without the fields that `schema` lacks. Throws if it does not satisfy `schema`. Null is absent. */
export function parseValue<S extends Schema>(schema: S, value: unknown, field: string, context: ParseContext): Infer<S>;
export function parseValue(schema: Schema, value: unknown, field: string, context: ParseContext): unknown {
  const expectation = findViolation(schema, value, context.textLength);
  if (expectation !== undefined)
    throw context.createError(field, value === undefined ? "is missing" : `is not ${expectation}`);
  if (schema.type === "array")
    return (value as unknown[]).map((item, index) => parseValue(schema.items, item, `${field}[${index}]`, context));
  if (schema.type !== "object") return value;
  const result: Record<string, unknown> = {};
  for (const [name, fieldSchema] of Object.entries(schema.fields)) {
    const fieldValue = (value as Record<string, unknown>)[name] ?? undefined;
    if (fieldValue !== undefined || !fieldSchema.optional)
      result[name] = parseValue(fieldSchema, fieldValue, field === "" ? name : `${field}.${name}`, context);
  }
  return result;
}

/** Returns a description of the expected value, unless `value` is one. It does not check items or fields. */
function findViolation(schema: Schema, value: unknown, textLength: number): string | undefined {
  const check = (isValid: boolean, expectation: string): string | undefined => (isValid ? undefined : expectation);
  switch (schema.type) {
    case "string":
      return schema.values === undefined
        ? check(typeof value === "string", "a string")
        : check(schema.values.includes(value as string), `one of ${schema.values.join(", ")}`);
    case "boolean":
      return schema.constant ? check(value === true, "true") : check(typeof value === "boolean", "a boolean");
    case "probability":
      return check(typeof value === "number" && value >= 0 && value <= 1, "a number from 0 to 1");
    case "number":
      return check(Number.isFinite(value), "a number");
    case "index":
      return check(Number.isInteger(value) && (value as number) >= 0, "an index");
    case "numberOrPair":
      return check(Number.isFinite(value) || isNumberPair(value), "a number or a pair of numbers");
    case "range":
      return check(isNumberPair(value), "a pair of numbers");
    case "span":
      return check(
        isNumberPair(value) && value.every(Number.isInteger) && isInRange(value, textLength),
        `[start, end] with 0 <= start < end <= ${textLength}`,
      );
    case "array":
      return check(
        Array.isArray(value) && value.length >= (schema.minItems ?? 0),
        schema.minItems ? "a non-empty array" : "an array",
      );
    case "object":
      return check(isJsonObject(value), "an object");
  }
}

function isNumberPair(value: unknown): value is [number, number] {
  return Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);
}

function isInRange([start, end]: [number, number], textLength: number): boolean {
  return start >= 0 && start < end && end <= textLength;
}
