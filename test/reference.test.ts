import { globSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generateReference } from "../scripts/reference.ts";
import { runCli } from "./support/cli.ts";

const findErrorCodes = (text: string, pattern: RegExp) => [...new Set(text.match(pattern))].sort();

test("docs/errors.md lists the codes of the source, and no others", () => {
  const source = globSync(["src/**/*.ts", "python/src/**/*.py"])
    .map((path) => readFileSync(path, "utf8"))
    .join("\n");
  expect(findErrorCodes(readFileSync("docs/errors.md", "utf8"), /(?<=^- )AX\d+/gm)).toEqual(
    findErrorCodes(source, /(?<=")AX\d+/g),
  );
});

test("docs/errors.md has no duplicate code", () => {
  const codes = readFileSync("docs/errors.md", "utf8").match(/(?<=^- )AX\d+/gm);
  expect(codes).toEqual([...new Set(codes)]);
});

test("the generated reference pages are current: npm run docs:reference", async () => {
  for (const [path, expected] of Object.entries(await generateReference()))
    expect(readFileSync(path, "utf8"), path).toBe(expected);
});

test("the README and docs/ have at most 25,000 words", () => {
  const manual = globSync(["README.md", "docs/**/*.md"]).map((path) => readFileSync(path, "utf8"));
  expect(manual.join("\n").match(/\S+/g)?.length).toBeLessThanOrEqual(25_000);
});

function listCommandPaths(path: string[]): string[][] {
  const names =
    runCli([...path, "--help"])
      .stdout.split("\nCommands:\n")[1]
      ?.split("\n\n")[0]
      .match(/(?<=^ {2})(?!help)\w+/gm) ?? [];
  return [path, ...names.flatMap((name) => listCommandPaths([...path, name]))];
}

test("every command's help ends with an example", () => {
  const paths = listCommandPaths([]);
  expect(paths.length).toBeGreaterThan(15);
  for (const path of paths) {
    expect(runCli([...path, "--help"]).stdout).toMatch(new RegExp(`\nExamples?:\n  axiomine ${path.join(" ")}`));
  }
});
