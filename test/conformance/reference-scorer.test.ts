import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getDataPath } from "../../bench/data.ts";
import { runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";

test.each(["EMEA", "MEDLINE"])("evaluate tagger gives the reference scorer's scores on QUAERO %s", (genre) => {
  const corpus = getDataPath("corpora", "quaero", "dev", genre);
  const outputDirectory = join(createTempDirectory(), "tagged");
  expect(runCli(["tag", corpus, "--format", "brat", "--out", outputDirectory]).status).toBe(0);
  const reference = execFileSync("python3", [
    getDataPath("..", "tools", "score-entities"),
    corpus,
    outputDirectory,
    "--json",
  ]);
  const { groups, all } = JSON.parse(runCli(["evaluate", "tagger", "--corpus", corpus, "--json"]).stdout);
  expect({ ...groups, all }).toEqual(JSON.parse(reference.toString()));
  expect(all.gold).toBeGreaterThan(2000);
});
