import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generatePythonTypes } from "../scripts/python-types.ts";

test("the Python types match their schemas", () => {
  for (const [path, expected] of Object.entries(generatePythonTypes()))
    expect(readFileSync(path, "utf8"), "Run `npm run python:types`.").toBe(expected);
});
