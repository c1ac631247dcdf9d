import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { proposalsOutput } from "../../src/curation/export.ts";
import { reportOutput } from "../../src/curation/formats/batch-report.ts";
import { definerModelFormat } from "../../src/definer/formats/model-file.ts";
import { roleReportOutput } from "../../src/experiments/roles/formats/html.ts";
import { indexVocabularies, tagToFile } from "../../src/index.ts";
import { checkOutputFile, createStoredKind, type OutputKind } from "../../src/io/overwrite.ts";
import { taggerModelFormat } from "../../src/tagger/formats/model-file.ts";
import {
  errorRecordsOutput,
  taggedDocumentsOutput,
  unlinkedMentionsOutput,
} from "../../src/tagger/formats/output-kinds.ts";
import { vocabularyIndexFormat } from "../../src/terminology/formats/index-file.ts";
import { cliPath, parseJsonLines, runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";
import { createObo } from "../support/roles.ts";

const outputKinds: Record<string, OutputKind> = {
  taggedDocuments: taggedDocumentsOutput,
  errorRecords: errorRecordsOutput,
  unlinkedMentions: unlinkedMentionsOutput,
  proposals: proposalsOutput,
  reasonerReport: reportOutput,
  roleReport: roleReportOutput,
  taggerModel: createStoredKind(taggerModelFormat, "model"),
  definerModel: createStoredKind(definerModelFormat, "model"),
  vocabularyIndex: createStoredKind(vocabularyIndexFormat, "index"),
};

const inputFiles = {
  "1.txt": "Pas de toux.",
  "2.txt": "Asthme connu.",
  "edit.obo": fs.readFileSync("examples/diseases.obo", "utf8"),
  "mistakes.obo": fs.readFileSync("examples/mistakes.obo", "utf8"),
  "terms.tsv": fs.readFileSync("examples/terms.tsv", "utf8"),
  "roles.obo": createObo(({ text }) => `def: "${text}" []`),
  "new.tsv": "label\tsubclass of\nlobar pneumonia\tpneumonia\n",
  "tiny.conll": "She\tO\nhas\tO\nasthma\tB-Disease\n\n".repeat(20),
  "bad.jsonl": '{"id": "1"}\n{"id": "2", "text": "Toux."}\n',
};
const defineCommand = "define terms.tsv --ontology edit.obo";
const explainCommand = "explain edit.obo --sub pneumonia --super disease";

/** Returns helpers bound to a new directory that contains `inputFiles` and `extraFiles`. */
function createWorkspace(extraFiles = {}) {
  const cwd = createTempDirectory({ ...inputFiles, ...extraFiles });
  return {
    cwd,
    /** `command` may use shell syntax. */
    runCommand: (command: string, prefix = "") =>
      spawnSync("sh", ["-c", `umask 022; ${prefix} "$0" "$1" ${command}`, process.execPath, cliPath], {
        cwd,
        encoding: "utf8",
      }),
    readFile: (name: string) => fs.readFileSync(join(cwd, name), "utf8"),
    getMode: (name: string) => fs.statSync(join(cwd, name)).mode & 0o777,
  };
}

describe("the extension of an output", () => {
  test.each([
    ...["arrow", "XLSX", "jsonl.bz2", "json.gz", "json", "obo"].map((extension) => `tag 1.txt --out o.${extension}`),
    "tag 1.txt --format omop --out o.parquet",
    "tag 1.txt --errors o.csv",
    "tag 1.txt --unlinked o.jsonl",
    `${defineCommand} --out o.owl`,
    "audit --ontology edit.obo --out o.html",
    "classify edit.obo --out o.obo",
    "check edit.obo --out o.tsv",
    `${explainCommand} --out o.html`,
    "index edit.obo --out o.tsv",
    "train definer --ontology edit.obo --out o.zip",
    "train tagger --lang en --corpus tiny.conll --out o.json",
    "evaluate roles --ontology roles.obo --html o.pdf",
  ])("is rejected in %s", (command) => {
    const { cwd, runCommand } = createWorkspace();
    expect(runCommand(command)).toMatchObject({ status: 2, stderr: expect.stringMatching(/^o\.\S+ AX140 /) });
    expect(fs.readdirSync(cwd).sort()).toEqual(Object.keys(inputFiles).sort());
  });

  test.each([
    ["tag 1.txt", "o.HTM", "<!doctype"],
    ["tag 1.txt", "o.ndjson", '{"id"'],
    ["tag 1.txt", "o.csv", "id,lang,"],
    ["tag 1.txt", "o.parquet", "PAR1"],
    ["tag 1.txt", "o.tmp", '{"id"'],
    ["tag 1.txt --format omop", "o.csv", "note_nlp_id"],
    [explainCommand, "o.jsonl", '{"goal"'],
  ])("in %s --out %s gives a file that starts with %s", (command, out, expectedStart) => {
    const { runCommand, readFile } = createWorkspace();
    runCommand(`${command} --out ${out}`);
    expect(readFile(out).slice(0, expectedStart.length)).toBe(expectedStart);
  });

  test("has the same effect in the library", async () => {
    const { cwd, readFile } = createWorkspace();
    await tagToFile([join(cwd, "1.txt")], join(cwd, "o.tsv"));
    expect(readFile("o.tsv")).toMatch(/^id\tlang/);
    await expect(tagToFile([join(cwd, "1.txt")], join(cwd, "o.xlsx"))).rejects.toThrow("AX140");
    const vocabularies = [join(cwd, "edit.obo")];
    await expect(indexVocabularies({ vocabularies, out: join(cwd, "o.csv") })).rejects.toThrow("AX140");
  });
});

describe("an existing file", () => {
  test.each([
    ["tag --out *.txt", "1.txt"],
    ["tag --errors *.txt", "1.txt"],
    ["tag --unlinked *.txt", "1.txt"],
    ["tag 1.txt --out bad.jsonl", "bad.jsonl"],
    ["classify --format ofn --out edit.obo roles.obo", "edit.obo"],
    ["index --out 1.txt edit.obo", "1.txt"],
    ["define --label carditis --ontology edit.obo --out terms.tsv", "terms.tsv"],
    ["audit --ontology roles.obo --out edit.obo", "edit.obo"],
    ["train tagger --lang en --corpus tiny.conll --out 1.txt", "1.txt"],
  ])("is not replaced by %s", (command, name) => {
    const { runCommand, readFile } = createWorkspace();
    expect(runCommand(command)).toMatchObject({ status: 2, stderr: expect.stringContaining(`${name}: AX141`) });
    expect(readFile(name)).toBe(inputFiles[name]);
  });

  const withFormats = (command: string, kind: string, formats: string) =>
    formats.split(" ").map((format) => [`${command} --format ${format} --out o`, kind]);

  test.each([
    ...withFormats("tag 1.txt", "taggedDocuments", "jsonl tsv csv parquet html omop pretty"),
    ["tag bad.jsonl --out o", "taggedDocuments"],
    ["tag bad.jsonl --errors o", "errorRecords"],
    ["tag 1.txt --unlinked o", "unlinkedMentions"],
    ...withFormats(defineCommand, "proposals", "jsonl tsv obo ofn robot snomed pretty"),
    ...withFormats("define --label xyz --ontology edit.obo", "proposals", "snomed pretty"),
    ...withFormats("audit --ontology edit.obo", "proposals", "jsonl obo ofn robot snomed pretty"),
    ...withFormats("classify edit.obo", "reasonerReport", "jsonl tsv ofn pretty"),
    ...withFormats("check edit.obo", "reasonerReport", "jsonl pretty"),
    ...withFormats("check edit.obo mistakes.obo", "reasonerReport", "jsonl pretty"),
    ...withFormats("check edit.obo --with new.tsv", "reasonerReport", "jsonl pretty"),
    ...withFormats(explainCommand, "reasonerReport", "jsonl pretty"),
    ["index edit.obo --out o", "vocabularyIndex"],
    ["train tagger --lang en --corpus tiny.conll --out o", "taggerModel"],
    ["evaluate roles --ontology roles.obo --folds 2 --learner naive-bayes --features words --html o", "roleReport"],
  ])("from %s is private like its inputs, and is replaceable only as %s", (command, kind) => {
    const { cwd, runCommand, getMode } = createWorkspace();
    runCommand(command, "chmod 600 *;");
    expect(getMode("o")).toBe(0o600);
    expect(() => checkOutputFile(join(cwd, "o"), outputKinds[kind], [])).not.toThrow();
    if (fs.statSync(join(cwd, "o")).size === 0) return;
    const otherKind = kind === "proposals" ? "taggedDocuments" : "proposals";
    expect(() => checkOutputFile(join(cwd, "o"), outputKinds[otherKind], [])).toThrow("AX141");
  });

  test("that is a definer model is replaceable only by another", () => {
    const path = join(createTempDirectory({ o: fs.readFileSync("models/definer.model") }), "o");
    expect(() => checkOutputFile(path, outputKinds.definerModel, [])).not.toThrow();
    expect(() => checkOutputFile(path, outputKinds.taggerModel, [])).toThrow("AX141");
  });

  test("is replaced if it is empty, and by a rerun", () => {
    const { runCommand, readFile } = createWorkspace({ o: "" });
    expect(["1.txt", "2.txt"].map((input) => runCommand(`tag ${input} --out o`).status)).toEqual([0, 0]);
    expect(parseJsonLines(readFile("o"))).toMatchObject([{ id: "2" }]);
  });

  test("of proposals is backed up if a rerun would change it", () => {
    const { cwd, runCommand, readFile } = createWorkspace();
    runCommand(`${defineCommand} --out p.tsv`);
    const original = readFile("p.tsv");
    for (const edited of [
      original.replace("renal", "kidney"),
      `\ufeff${original.replaceAll("\n", "\r\n")}`,
      original,
    ]) {
      fs.writeFileSync(join(cwd, "p.tsv"), edited);
      const { status } = runCommand(`${defineCommand} --out p.tsv`);
      // A table that a spreadsheet has saved is no longer recognized as an output.
      expect([status, readFile("p.tsv")]).toEqual(edited.includes("\r") ? [2, edited] : [0, original]);
    }
    expect(fs.readdirSync(cwd).filter((name) => name.endsWith("~"))).toEqual(["p.tsv.~1~"]);
    expect(readFile("p.tsv.~1~")).toBe(original.replace("renal", "kidney"));
  });
});

describe("the mode of an output", () => {
  test.each([
    ["", "tag 1.txt 2.txt --out o", 0o644],
    ["", "tag --text toux --out o", 0o644],
    ["chmod 640 2.txt;", "tag 1.txt 2.txt --out o", 0o640],
    ["chmod 600 1.txt; touch o;", "tag 1.txt --out o", 0o600],
    ["touch o; chmod 600 o;", "tag 1.txt --out o", 0o600],
    ["mkdir -m 700 d; cp 1.txt d;", "tag d --out o", 0o600],
    ["chmod 600 terms.tsv;", `${defineCommand} --out o`, 0o600],
    ["chmod 600 1.txt;", "tag - --out o < 1.txt", 0o600],
    ["", "tag - --out o < 1.txt", 0o644],
    ["cat 1.txt |", "tag - --out o", 0o600],
  ])("after `%s %s` follows its inputs", (prefix, command, expectedMode) => {
    const { runCommand, getMode } = createWorkspace();
    runCommand(command, prefix);
    expect(getMode("o")).toBe(expectedMode);
  });

  test.each([
    ["chmod 600 1.txt;", [0o700, 0o600, 0o600]],
    ["chmod 600 1.txt; mkdir o;", [0o755, 0o600, 0o600]],
    ["", [0o755, 0o644, 0o644]],
  ])("in a BRAT directory after `%s` follows its inputs", (prefix, expectedModes) => {
    const { runCommand, getMode } = createWorkspace();
    runCommand("tag 1.txt --format brat --out o", prefix);
    expect(["o", "o/1.txt", "o/1.ann"].map(getMode)).toEqual(expectedModes);
  });

  test.skipIf(process.getuid?.() !== 0)("excludes a group other than the input's", () => {
    const { runCommand, getMode } = createWorkspace();
    runCommand("tag 1.txt --out o", "chmod 640 1.txt; chgrp 5678 1.txt;");
    expect(getMode("o")).toBe(0o600);
  });
});

describe("OMOP output", () => {
  test("has an error record for each repeated note_id, in any spelling and any file", () => {
    const { runCommand, readFile } = createWorkspace({ "n.csv": "id,text\n001,Asthme.\n7,Asthme.\n7.0,Asthme.\n" });
    const { status, stdout } = runCommand("tag 1.txt n.csv --format omop --errors e.jsonl");
    expect([status, stdout.match(/^\d+/gm)]).toEqual([1, ["1000", "7000"]]);
    expect(parseJsonLines(readFile("e.jsonl")).map(({ id, error }) => `${id} ${error.code}`)).toEqual([
      "001 AX265",
      "7.0 AX265",
    ]);
  });

  test.each([
    [
      "en",
      "Y",
      [
        "Probable pneumonia.",
        "Most likely due to pneumonia.",
        "Pneumonia is suspected.",
        "No rash but possible pneumonia.",
      ],
    ],
    [
      "en",
      "N",
      [
        "Rule out pneumonia.",
        "Call if pneumonia is suspected.",
        "Low suspicion for pneumonia.",
        "Pneumonia is less likely.",
        "Pneumonia cannot be excluded.",
        "There are no findings to suggest pneumonia.",
        "Risk of pneumonia.",
        "Probable pneumonia in her father.",
      ],
    ],
    ["fr", "Y", ["Pneumonie probable.", "Suspicion de pneumonie.", "Aspect évocateur de pneumonie."]],
    [
      "fr",
      "N",
      [
        "Pneumonie à éliminer.",
        "En cas de suspicion de pneumonie.",
        "Pneumonie peu probable.",
        "Pas de signe évoquant une pneumonie.",
      ],
    ],
  ])("in %s has term_exists %s for %j", (lang, expected, texts) => {
    const input = texts.map((text, id) => `${JSON.stringify({ id, text })}\n`).join("");
    const { stdout } = runCli(["tag", "-", "--lang", lang, "--format", "omop"], { input });
    const rows = stdout.split("\n").filter((row) => /,\d+,"pneumoni[ae]",/i.test(row));
    expect(rows.map((row) => /,([YN]),/.exec(row)?.[1])).toEqual(texts.map(() => expected));
    expect(rows.every((row) => /Hypothetical=true.*Uncertain=true/.test(row))).toBe(expected === "Y");
  });
});

test.runIf(process.platform === "linux").each([
  ["", 1],
  ["--dry-run", 2],
])("apply %s > /dev/full exits with %i", (option, expectedStatus) => {
  const { runCommand, readFile } = createWorkspace();
  const { status, stderr } = runCommand(
    `apply new.tsv --to edit.obo --id-range EX:0001000-0001999 ${option} > /dev/full`,
  );
  const isChanged = readFile("edit.obo") !== inputFiles["edit.obo"];
  expect([status, isChanged, stderr.includes("EX:0001000\t")]).toEqual([expectedStatus, status === 1, status === 1]);
});
