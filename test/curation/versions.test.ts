import { join } from "node:path";
import { expect, test } from "vitest";
import { loadProposals } from "../../src/index.ts";
import { runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";

test.each(["jsonl", "tsv"])("proposals as %s have a version, and a newer version is rejected", async (format) => {
  const term = ["--label", "viral meningitis", "--text", "A meningitis caused by a virus."];
  const { stdout } = runCli(["define", ...term, "--ontology", "examples/diseases.obo", "--format", format]);
  const directory = createTempDirectory({ same: stdout, newer: stdout.replace(/\d(\}?\n)$/, "9$1") });
  expect(await loadProposals(join(directory, "same"))).toMatchObject({
    proposals: [{ kind: "equivalent" }],
    warnings: [],
  });
  await expect(loadProposals(join(directory, "newer"))).rejects.toThrow(/AX121 .* version 9/);
});

test("proposals as one JSON array are rejected with a JSON error, not a table error", async () => {
  const directory = createTempDirectory({ "all.json": '[\n  {"id": "NEW:1"}\n]' });
  await expect(loadProposals(join(directory, "all.json"))).rejects.toThrow(/:1: AX112/);
});
