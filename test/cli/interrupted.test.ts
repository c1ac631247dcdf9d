import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { cliPath } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";
import { createObo } from "../support/roles.ts";

const files = {
  "edit.obo": readFileSync("examples/diseases.obo"),
  "roles.obo": createObo(({ text }) => `def: "${text}" []`),
  "new.tsv": "id\tlabel\tsubclass of\nEX:0009999\tlobar pneumonia\tpneumonia\n",
  "tiny.conll": "She\tO\nhas\tO\nasthma\tB-Disease\n\n".repeat(20),
  old: "",
  // Simulates a slow disk, so that the signal arrives while the temporary file is being flushed.
  "interrupt.mjs": `import { open } from "node:fs/promises";
    const file = await open("old");
    Object.getPrototypeOf(file).sync = () => new Promise((resolve) => {
      process.kill(process.pid, process.env.SIGNAL);
      setTimeout(resolve, 30_000);
    });
    await file.close();`,
};

const readDirectoryContents = (directory: string) =>
  readdirSync(directory, { recursive: true, encoding: "utf8" })
    .sort()
    .map((name) => [name, statSync(join(directory, name)).isFile() && readFileSync(join(directory, name), "latin1")]);

const writingCommands = [
  ["apply new.tsv --to edit.obo", "SIGINT"],
  ["train tagger --lang en --corpus tiny.conll --out new/deep/model", "SIGINT"],
  ["classify edit.obo --out old", "SIGTERM"],
  ["index edit.obo --out old", "SIGINT"],
  ["define --label carditis --ontology edit.obo --out old", "SIGHUP"],
];

test.each([
  ...writingCommands.map(([command]) => command),
  "tag --text asthma --out old",
  "tag --text asthma --format brat --out new/brat",
  "evaluate roles --ontology roles.obo --folds 2 --export new/roles",
])("on a full disk, %s changes nothing", (command) => {
  const cwd = createTempDirectory(files);
  const before = readDirectoryContents(cwd);
  // With a file size limit of 0, each write fails as it does on a full disk.
  const args = ["-c", 'ulimit -f 0 && exec "$@"', "sh", process.execPath, cliPath, ...command.split(" ")];
  const { status, stderr } = spawnSync("sh", args, { cwd, encoding: "utf8" });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/: AX106 Cannot write it: .*\n$/)]);
  expect(readDirectoryContents(cwd)).toEqual(before);
});

test.each(writingCommands)("%s changes nothing when it receives %s while writing", async (command, SIGNAL) => {
  const cwd = createTempDirectory(files);
  const before = readDirectoryContents(cwd);
  const args = ["--import", pathToFileURL(join(cwd, "interrupt.mjs")).href, cliPath, ...command.split(" ")];
  const child = spawn(process.execPath, args, { cwd, env: { ...process.env, SIGNAL }, stdio: "ignore" });
  expect(await once(child, "exit")).toEqual([null, SIGNAL]);
  expect(readDirectoryContents(cwd)).toEqual(before);
});
