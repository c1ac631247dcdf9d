import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { formatCodeSpan, formatMarkdownReport } from "../../src/io/markdown.ts";
import { loadOntologyAtRevision } from "../../src/owl/changes/revision.ts";
import { Baseline, checkChanges, loadOntology } from "../../src/owl/index.ts";
import { parseJsonLines, runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";

const createStanza = (id, name, ...lines) => `\n[Term]\nid: ${id}\nname: ${name}\n${lines.join("\n")}\n`;
const header = "format-version: 1.2\n";
const base =
  header +
  createStanza("X:1", "disease", "disjoint_from: X:2") +
  createStanza("X:2", "organ") +
  createStanza("X:3", "cyst", "is_a: X:1") +
  createStanza("X:4", "liver cyst", "is_a: X:3") +
  createStanza("X:5", "old fault", "is_a: X:1", "is_a: X:2") +
  createStanza("X:6", "retired", "is_obsolete: true") +
  createStanza("X:7", "old user", "is_a: X:6");

function createRepository(files) {
  const directory = createTempDirectory(files);
  const runGit = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.org", ...args], {
      cwd: directory,
      stdio: "pipe",
    });
  const commitAll = () => {
    runGit("add", ".");
    runGit("commit", "--no-gpg-sign", "--message", "Edit");
  };
  runGit("init", "--initial-branch", "main");
  commitAll();
  const writeFile = (name, content) => writeFileSync(join(directory, name), content);
  const compareWith = async (revision, ...names) => {
    const paths = names.map((name) => join(directory, name));
    using baseline = new Baseline(paths, revision);
    const report = await checkChanges(await loadOntology(paths), baseline);
    const { changedTerms, warnings } = await baseline.comparison;
    return {
      report,
      warnings: warnings.map(({ code }) => code),
      changed: changedTerms.sort(),
      findings: report.findings.map(({ kind, entities }) => `${kind} ${entities.map(({ id }) => id).join(" ")}`),
    };
  };
  return { directory, runGit, commitAll, writeFile, compareWith };
}

test("reports new problems, also in unchanged terms, and counts existing ones", async () => {
  const { writeFile, compareWith } = createRepository({ "a.obo": base });
  expect(await compareWith("HEAD", "a.obo")).toMatchObject({ changed: [], findings: [], report: { existing: 2 } });
  writeFile("a.obo", base.replace("name: cyst\n", "$&is_a: X:2\n") + createStanza("X:8", "new user", "is_a: X:6"));
  const { changed, findings, report } = await compareWith("HEAD", "a.obo");
  expect(changed).toEqual(["X:3", "X:8"]);
  expect(findings).toEqual(["unsatisfiable X:3", "unsatisfiable X:4", "obsolete-reference X:6"]);
  expect(report.findings[2].because.map(({ text }) => text)).toEqual(["'new user' SubClassOf retired"]);
});

test.each([
  ["a label", base.replace("name: cyst", "name: sac"), ["X:3"]],
  ["a text", base.replace("name: cyst\n", '$&def: "A sac." []\n'), ["X:3"]],
  ["a removed axiom", base.replace("is_a: X:3\n", ""), ["X:4"]],
  ["order and line endings", base.replace("is_a: X:1\nis_a: X:2", "is_a: X:2\nis_a: X:1").replaceAll("\n", "\r\n"), []],
])("finds the terms that differ in %s", async (_, text, expected) => {
  const { writeFile, compareWith } = createRepository({ "a.obo.gz": gzipSync(base) });
  writeFile("a.obo.gz", gzipSync(text));
  expect((await compareWith("HEAD", "a.obo.gz")).changed).toEqual(expected);
});

test("reports a class that joins an existing group of equivalent classes", async () => {
  const createTwin = (id) => createStanza(id, id, "intersection_of: X:1", "intersection_of: part_of X:2");
  const twins = base + createTwin("Y:1") + createTwin("Y:2");
  const { writeFile, compareWith } = createRepository({ "a.obo": twins });
  expect((await compareWith("HEAD", "a.obo")).findings).toEqual([]);
  writeFile("a.obo", twins + createTwin("Y:3"));
  expect((await compareWith("HEAD", "a.obo")).findings).toEqual(["equivalent Y:1 Y:2 Y:3"]);
});

test("reads imports at the revision, even one that was since renamed", async () => {
  const createMain = (name) => `${header}import: ${name}\n${createStanza("Y:1", "own", "is_a: X:3")}`;
  const { directory, writeFile, compareWith } = createRepository({
    "src dir/a.obo": createMain("old.obo"),
    "src dir/old.obo": base,
  });
  rmSync(join(directory, "src dir/old.obo"));
  writeFile("src dir/a.obo", createMain("new.obo"));
  writeFile("src dir/new.obo", base.replace("name: cyst\n", "$&is_a: X:2\n"));
  const { changed, findings } = await compareWith("HEAD", "src dir/a.obo");
  expect(changed).toEqual(["X:3"]);
  expect(findings).toEqual(["unsatisfiable X:3", "unsatisfiable X:4", "unsatisfiable Y:1"]);
});

test("ignores the later commits of the base branch", async () => {
  const { runGit, commitAll, writeFile, compareWith } = createRepository({ "a.obo": base });
  runGit("branch", "topic");
  writeFile("a.obo", base.replace("is_a: X:1\nis_a: X:2", "is_a: X:1"));
  commitAll();
  runGit("switch", "topic");
  expect(await compareWith("main", "a.obo")).toMatchObject({ changed: [], findings: [] });
});

test("counts every problem as new if the file was missing or invalid", async () => {
  const { writeFile, compareWith } = createRepository({ "a.obo": "not an ontology" });
  for (const name of ["a.obo", "b.obo"]) writeFile(name, base);
  const findings = ["unsatisfiable X:5", "obsolete-reference X:6"];
  expect(await compareWith("HEAD", "a.obo")).toMatchObject({ findings, warnings: ["AX468"] });
  expect(await compareWith("HEAD", "b.obo")).toMatchObject({ findings, warnings: [] });
});

test("refuses an unknown revision, an option as a revision, a directory, and a file in no repository", async () => {
  const { directory, compareWith } = createRepository({ "a.obo": base });
  for (const revision of ["missing", "", "--all", "-h", `--output=${directory}/out`, "^HEAD", "HEAD..HEAD", "HEAD; ls"])
    await expect(compareWith(revision, "a.obo")).rejects.toThrow("AX466");
  expect(readdirSync(directory).sort()).toEqual([".git", "a.obo"]);
  await expect(loadOntologyAtRevision([directory], "HEAD")).rejects.toThrow("AX467");
  const unversioned = join(createTempDirectory({ "a.obo": base }), "a.obo");
  await expect(loadOntologyAtRevision([unversioned], "HEAD")).rejects.toThrow("AX465");
});

test("does not fetch the content that a partial clone lacks", async () => {
  const { directory, runGit, commitAll, writeFile } = createRepository({ "a.obo": base });
  writeFile("a.obo", base + createStanza("X:8", "new"));
  commitAll();
  runGit("config", "uploadpack.allowFilter", "true");
  const clone = createTempDirectory();
  execFileSync("git", ["clone", "--quiet", "--filter=blob:none", `file://${directory}`, clone], {
    env: { ...process.env, GIT_NO_LAZY_FETCH: "0" },
  });
  await expect(loadOntologyAtRevision([join(clone, "a.obo")], "HEAD^")).rejects.toThrow("AX465");
});

test("check --since sets the exit status, and writes Markdown in which a label stays text", () => {
  const { directory, writeFile } = createRepository({ "a.obo": base });
  const runCheck = (...args) => runCli(["check", "a.obo", "--since", "main", ...args], { cwd: directory });
  expect(runCheck("--out", "report.md").status).toBe(0);
  writeFile("a.obo", base + createStanza("X:8", "``` @team <b>#1", "is_a: X:1", "is_a: X:2"));
  expect(runCheck("--out", "report.md").status).toBe(1);
  const report = readFileSync(join(directory, "report.md"), "utf8");
  expect(report).toContain("**1 new problem** in 8 classes, with 1 term changed. Not listed: 2 existing problems.");
  expect(report).toContain("**Unsatisfiable class:** ```` ``` @team <b>#1 ```` (`X:8`)\n\n````text\n");
  expect(parseJsonLines(runCheck().stdout).at(-1)).toMatchObject({ problems: 1, changed: 1, existing: 2 });
});

test("audit is limited to changed terms, or to a branch", () => {
  const text = readFileSync("examples/diseases.obo", "utf8");
  const older =
    text + createStanza("EX:0000701", "liver carcinoma", 'def: "A carcinoma of the liver." []', "is_a: EX:0000005");
  const { directory, writeFile } = createRepository({ "a.obo": older });
  const stanza = createStanza(
    "EX:0000702",
    "bacterial hepatitis",
    'def: "A hepatitis caused by a bacterium." []',
    "is_a: EX:0000008",
  );
  writeFile("a.obo", older + stanza);
  const runAudit = (...args) => runCli(["audit", "--ontology", "a.obo", ...args], { cwd: directory });
  const listIds = (...args) => parseJsonLines(runAudit(...args).stdout).map(({ id }) => id);
  expect(listIds("--since", "main")).toEqual(["EX:0000702"]);
  const carcinomas = listIds("--under", "carcinoma");
  expect(carcinomas).toContain("EX:0000701");
  expect(carcinomas).not.toContain("EX:0000702");
  expect(runAudit("--since", "main", "--format", "markdown").stdout).toMatch(
    /\*\*1 term\*\*.*`bacterial hepatitis` \(`EX:0000702`\)\n\n```text\n.*'causative agent' some bacteria/s,
  );
  expect(runAudit("--under", "no such class").stderr).toContain("AX310");
});

test("a Markdown report fits a comment, and a code span stays on one line", () => {
  const report = formatMarkdownReport("check", "", Array(1000).fill({ heading: "a", body: "b".repeat(100) }));
  expect(report.length).toBeLessThan(65_536);
  expect(report).toMatch(/```\n\n\d+ more omitted/);
  expect(formatCodeSpan("a\n\n# b")).toBe("`a  # b`");
});
