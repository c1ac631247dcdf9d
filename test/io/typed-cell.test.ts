import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findCommonType, isLiteralType, parseTypedCell } from "../../src/io/table/typed-cell.ts";

test.each([
  ["0", "integer"],
  ["-9223372036854775808", "bigInteger"],
  ["9223372036854775808", "string"],
  ["-0", "string"],
  ["12.0", "number"],
  ["038.9", "string"],
  ["1e5", "string"],
  ["2024-02-29", "date"],
  ["2023-02-29", "string"],
  ["NULL", undefined],
])("the cell %s has the type %s", (cell, expected) => {
  expect(parseTypedCell(cell)?.type).toBe(expected);
});

test("a cell keeps its text, and one with a literal type is valid JSON", () =>
  fc.assert(
    fc.asyncProperty(fc.string({ unit: fc.constantFrom(..."0019.-e"), minLength: 1 }), async (text) => {
      const cell = parseTypedCell(text);
      expect(cell.text).toBe(text);
      if (isLiteralType(cell.type)) expect(JSON.parse(text)).toBe(Number(text));
    }),
  ));

test.each([
  [["integer", "number"], "number"],
  [["integer", "bigInteger"], "bigInteger"],
  [["bigInteger", "number"], "string"],
  [["integer", "date"], "string"],
  [[], "string"],
])("a column of %j has the type %s", (types, expected) => {
  expect(findCommonType(new Set(types))).toBe(expected);
});
