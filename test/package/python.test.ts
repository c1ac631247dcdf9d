import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory } from "../support/files.ts";

test("pip installs the Python package from a fresh clone, and it runs without the clone", () => {
  const cwd = createTempDirectory();
  const runCommand = (program: string, ...args: string[]) => execFileSync(program, args, { cwd, encoding: "utf8" });
  const python = join(cwd, "environment/bin/python");
  runCommand("git", "clone", "--quiet", resolve("."), "clone");
  runCommand("python3", "-m", "venv", "environment");
  runCommand(python, "-m", "pip", "install", "--quiet", "./clone/python");
  rmSync(join(cwd, "clone"), { recursive: true });
  // HTML entities, a CSV vocabulary, worker threads and the export each load other files.
  const program = `
import axiomine
with axiomine.Tagger(vocab=${JSON.stringify(resolve("examples/codes.tsv"))}, workers=2) as tagger:
    print({record["entities"][0]["concepts"][0]["id"] for record in tagger.tag_many(["<p>La fi&egrave;vre.</p>"] * 50)})
with axiomine.Definer(${JSON.stringify(resolve("examples/diseases.obo"))}) as definer:
    print("! meningitis" in definer.export([definer.define("viral meningitis", "A meningitis caused by a virus.")], "obo"))`;
  expect(runCommand(python, "-c", program)).toBe("{'CIM10:R509'}\nTrue\n");
});
