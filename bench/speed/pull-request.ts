import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { getCachePath, getDataPath } from "../data.ts";
import { createRobotCommand } from "../java.ts";
import { type CommandLine, createCliCommand, measureSeconds, printTimeComparison, runCommand } from "../measure.ts";

const editedTermCount = 10;

/** Commits MP to a new repository, then gives some terms another term's logical definition. Returns the file's path. */
function createEditedRepository(): string {
  const directory = getCachePath("pull-request");
  rmSync(directory, { recursive: true, force: true });
  mkdirSync(directory);
  const file = join(directory, "mp.ofn");
  const text = gunzipSync(readFileSync(getDataPath("nested", "mp", "base.ofn.gz"))).toString();
  writeFileSync(file, text);
  const identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org"];
  for (const args of [["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "Add MP"]])
    runCommand(["git", "-C", directory, ...identity, ...args]);
  const definitions = [...text.matchAll(/^EquivalentClasses\((MP:\d+) (Object.*)\)$/gm)];
  const step = Math.floor(definitions.length / editedTermCount);
  let editedText = text;
  for (let index = 0; index < editedTermCount; index++) {
    const [[line, id], [, , otherExpression]] = definitions.slice(index * step);
    editedText = editedText.replace(line, `EquivalentClasses(${id} ${otherExpression})`);
  }
  writeFileSync(file, editedText);
  return file;
}

/** Compares a pull request's `check` and `audit` with `robot reason`. The edit has faults, so `check` classifies twice. */
export async function measurePullRequestSpeed(): Promise<void> {
  const file = createEditedRepository();
  const options = ["--since", "HEAD", "--format", "markdown"];
  const check = createCliCommand("check", file, ...options);
  const audit = createCliCommand("audit", "--ontology", file, ...options);
  const robot = createRobotCommand("reason", "--reasoner", "ELK", "--input", file);
  const measureCommand = (command: CommandLine, status = 0): number =>
    measureSeconds(() => runCommand(command, [status]));
  printTimeComparison(`MP, ${editedTermCount} terms changed`, {
    "`check --since`, then `audit --since`": () => measureCommand(check, 1) + measureCommand(audit),
    "`check --since`": () => measureCommand(check, 1),
    "`robot reason`": () => measureCommand(robot),
  });
}
