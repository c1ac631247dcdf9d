import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatConjunctLabels } from "../../src/curation/formats/pretty.ts";
import { createDefiner, loadPatterns } from "../../src/definer/index.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { runCli } from "../support/cli.ts";
import { createProposal } from "../support/patches.ts";
import { startServer } from "../support/server.ts";
import { createBaseObo, createEditFile } from "./support.ts";

const base = `${createBaseObo()}[Term]\nid: X:50\nname: organ\n\n[Term]\nid: X:51\nname: spleen\nis_a: X:50\n\n[Term]\nid: X:52\nname: lung\nis_a: X:50\n`;

const createPattern = (text, vars = "[organ]", extraLines = "") => `classes: {cell: "X:1", organ: "X:50"}
relations: {part of: "X:100"}
vars: {organ: "'organ'", kind: "owl:Thing"}
annotations:
equivalentTo: {text: "${text}", vars: ${vars}}
${extraLines}`;
const residentPattern = createPattern(
  "cell and 'part of' some ('part of' some %s)",
  "[organ]",
  'name: {text: "%s resident", vars: [organ]}\ndef: {text: "A cell that dwells within the %s.", vars: [organ]}\n',
);
const genericPattern = createPattern("'part of' some ('part of' some %s) and %s", "[organ, kind]");

function createProject(files = {}) {
  const file = createEditFile(base, { "patterns/resident.yaml": residentPattern, "tables/README": "", ...files });
  const [patterns, tables] = ["patterns", "tables"].map((name) => join(file.directory, name));
  return {
    ...file,
    apply: (proposals, options = {}) =>
      file.apply(proposals, { idRange: "X:20-29", dosdp: { patterns: [patterns], tables }, ...options }),
    readTable: (name) => readFileSync(join(tables, `${name}.tsv`), "utf8"),
    loadPatterns: async () => {
      const ontology = await loadOntology([file.path]);
      return { ontology, ...(await loadPatterns([patterns], ontology)) };
    },
  };
}

const createResident = (organ, label = `${organ} resident`) =>
  createProposal("NEW:a", label, `cell and part of some (part of some ${organ})`, "", { definition: "A resident." });

test("define follows a pattern that no term uses, by label or by text, within the variable's range", async () => {
  const { ontology, patterns } = await createProject().loadPatterns();
  const proposals = createDefiner(ontology, { declaredPatterns: patterns }).define([
    { label: "spleen resident" },
    { label: "pneumocyte", definition: "A cell that dwells within the lung." },
    { label: "digestion resident" },
  ]);
  expect(proposals.map(({ pattern, restrictions }) => pattern && restrictions.map(formatConjunctLabels))).toEqual([
    ["'part of' some ('part of' some spleen)"],
    ["'part of' some ('part of' some lung)"],
    undefined,
  ]);
  expect(proposals[0]).toMatchObject({ kind: "equivalent", parents: [{ id: "X:1", score: 0.8 }] });
  expect(createDefiner(ontology).define([{ label: "spleen resident" }])[0].pattern).toBeUndefined();
});

test("define follows neither of two patterns that have one name and different logic", async () => {
  const other = residentPattern.replace("('part of' some %s)", "%s");
  const { ontology, patterns } = await createProject({ "patterns/other.yaml": other }).loadPatterns();
  const [proposal] = createDefiner(ontology, { declaredPatterns: patterns }).define([{ label: "spleen resident" }]);
  expect(proposal.pattern).toBeUndefined();
});

test.each([
  ["no equivalence", "pattern_name: a\n", "no equivalentTo"],
  ["an unknown class", createPattern("X:77 and 'part of' some %s"), "X:77"],
  ["a union", createPattern("cell or 'part of' some %s"), '"and" and "some"'],
  ["a role variable", createPattern("%s some cell"), '"and" and "some"'],
  ["a syntax error", createPattern("cell and ('part of' some %s"), "Expected"],
  ["too few variables", createPattern("%s and 'part of' some %s"), "2 placeholders"],
])("warns of a pattern with %s", async (_, text, expected) => {
  const { patterns, warnings } = await createProject({ "patterns/other.yml": text }).loadPatterns();
  expect(patterns).toHaveLength(1);
  expect(warnings).toMatchObject([{ code: "AX470", message: expect.stringContaining(expected) }]);
});

test.each([
  ["a: 1\nb: [\n", /resident.yaml:\d: AX469/],
  ["vars: [a]\n", /AX469 .*vars/],
  ["a: *missing\n", /AX469/],
  ["a: &a [*a]\n", /AX469/],
  [`a: ${"[".repeat(20_000)}`, /AX469/],
  ["", /AX471/],
])("refuses invalid pattern file %#", async (text, expected) => {
  await expect(createProject({ "patterns/resident.yaml": text }).loadPatterns()).rejects.toThrow(expected);
});

test("apply writes a definition to the most specific pattern's new table, and the rest to the edit file, once", async () => {
  const project = createProject({ "patterns/generic.yaml": genericPattern });
  const proposals = [createResident("spleen")];
  const { diff } = await project.apply(proposals, { dryRun: true });
  expect(diff).toMatch(/^--- \/dev\/null\n\+\+\+ .*resident.tsv\n@@ -0,0 \+1,2 @@\n/m);
  expect(existsSync(join(project.directory, "tables/resident.tsv"))).toBe(false);
  await project.apply(proposals);
  expect(project.readTable("resident")).toBe(
    "defined_class\tdefined_class_name\torgan\torgan_label\tdefined_class_definition\nX:20\tspleen resident\tX:51\tspleen\tA resident.\n",
  );
  expect(project.getAddedLines().join("")).toContain('name: spleen resident\ndef: "A resident." []\n');
  expect(project.read()).not.toContain("intersection_of");
  expect((await project.apply(proposals)).addedLines).toBe(0);
  await expect(project.apply([createResident("spleen", "twin")])).rejects.toThrow("AX457");
});

test("a row follows its table's columns, ids and line ends, and takes no id that the table has", async () => {
  const obo = "http://purl.obolibrary.org/obo/";
  const table = `organ\tnotes\tdefined_class\tdefined_class_label\r\n${obo}X_52\t\t${obo}X_20\tlung resident`;
  const project = createProject({ "tables/resident.tsv": table });
  const { warnings } = await project.apply([createResident("spleen", "=1+1")]);
  expect(project.readTable("resident")).toBe(`${table}\r\n${obo}X_51\t\t${obo}X_21\t'=1+1\r\n`);
  expect(warnings.map(({ code }) => code)).toContain("AX473");
});

test("a definition that fits no pattern goes to the edit file", async () => {
  const project = createProject();
  await project.apply([createProposal("NEW:a", "spleen cell", "cell and part of some spleen")]);
  expect(project.read()).toContain("intersection_of: X:100 X:51");
  await expect(project.apply([createResident("digestion")])).rejects.toThrow("AX459");
});

test("a range whose class is not imported admits any filler", async () => {
  const project = createProject({ "patterns/resident.yaml": residentPattern.replace("X:50", "X:77") });
  await project.apply([createResident("digestion")]);
  expect(project.readTable("resident")).toContain("\tX:4\tdigestion\t");
});

test("apply refuses a table that is not tab-separated", async () => {
  const project = createProject({ "tables/resident.tsv": "defined_class,organ\n" });
  await expect(project.apply([createResident("spleen")])).rejects.toThrow("AX472");
  expect(project.read()).toBe(base);
});

test("the commands take a term from its label to a row", () => {
  const { directory, readTable } = createProject();
  const runCommand = (line) => runCli([...line.split(" "), "--patterns", "patterns"], { cwd: directory });
  expect(runCommand("define --ontology edit.owl --label lung-resident --out out.tsv").status).toBe(0);
  expect(runCommand("apply out.tsv --to edit.owl").stderr).toContain("AX100");
  expect(runCommand("apply out.tsv --to edit.owl --tables tables --id-range X:20-29").status).toBe(0);
  expect(readTable("resident")).toContain("X:20\tlung-resident\tX:52\tlung\t\n");
});

test("serve follows --patterns, and prints the warning for an unusable one", async () => {
  const { directory } = createProject({ "patterns/unusable.yaml": residentPattern.replace('"X:1"', '"X:999"') });
  const server = await startServer(["--ontology", "edit.owl", "--patterns", "patterns"], { cwd: directory });
  expect(await server.post("/api/define", { label: "lung resident" })).toMatchObject({ kind: "equivalent" });
  await server.runJob("define", "label\nspleen resident\n");
  expect((await server.getTerm("spleen resident")).proposal.kind).toBe("equivalent");
  expect((await server.get("/api/status")).ontology.warnings).toMatchObject([{ code: "AX470" }]);
});

test.each(["serve", "mcp"])("%s refuses a --patterns path that does not exist", (command) => {
  const { directory } = createProject();
  const { stderr } = runCli([command, "--ontology", "edit.owl", "--patterns", "missing"], { cwd: directory });
  expect(stderr).toMatch(/missing.*AX1\d\d|AX1\d\d.*missing/);
});
