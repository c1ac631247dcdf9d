import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { parseJsonLines, runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";

const ontology = ["--ontology", resolve("examples/diseases.obo")];
const runDefine = (table: string, ...options: string[]) =>
  runCli(["define", "terms.tsv", ...ontology, ...options], { cwd: createTempDirectory({ "terms.tsv": table }) });

test("one term gives a record whose offsets count code points", () => {
  const text = "😀 A pneumonia caused by bacteria, usually in winter.";
  const { stdout, status } = runCli(["define", ...ontology, "--label", "winter pneumonia", "--text", text]);
  const [proposal] = parseJsonLines(stdout);
  expect(status).toBe(0);
  expect(proposal).toMatchObject({ kind: "subclass", provisional: true, parents: [{ label: "pneumonia" }] });
  expect(proposal.restrictions).toMatchObject([{ role: { label: "causative agent" }, filler: { label: "bacteria" } }]);
  expect(proposal.restrictions[0].evidence).toContainEqual({ field: "definition", span: [24, 32] });
  expect(proposal.unmapped).toEqual([{ text: "usually in winter", span: [34, 51] }]);
});

test("a term keeps its other columns even if the definer abstains, and an unused column is reported once", () => {
  const header = "Name;Definition;Synonym;Synonym;Broad synonyms;References;ORCID;Batch\n";
  const row = "sonnet;A poem.;a, b|c;d;verse;PMID:1, DOI:10.1/x,y;orcid:0-1;7\n";
  const { stdout, stderr } = runDefine(header + row + row.replace("sonnet", "ode"));
  expect(parseJsonLines(stdout)[0]).toMatchObject({
    kind: "none",
    synonyms: [...["a, b", "c", "d"].map((text) => ({ text, scope: "exact" })), { text: "verse", scope: "broad" }],
    references: ["PMID:1", "DOI:10.1/x,y"],
    contributors: ["orcid:0-1"],
  });
  expect(stderr.match(/AX404.*"Batch"/g)).toHaveLength(1);
});

test.each([
  ["", /terms.tsv:1: AX102/],
  ["term id\tdefinition\nEX:1\tA cyst.\n", /terms.tsv:1: AX110.*"label"/],
  ["id\tlabel\nEX:7001\tone\nEX:7001\ttwo\n", /terms.tsv:3: AX402.*EX:7001.*line 2/],
  ["label\none\nOne\n", /terms.tsv:3: AX402/],
  ["id\tlabel\nnew term\tone\n", /terms.tsv:2: AX403/],
  ["label\tdefinition\n\tA cyst.\n", /terms.tsv:2: AX403/],
  ["label\tdefinition\ncyst\tA cyst.\n---\t---\n", /terms.tsv:3: AX403/],
  [`label\n${"long ".repeat(500)}\n`, /terms.tsv:2: AX403.*maximum/],
])("an invalid table gives a one-line error and status 2 (%#)", (table, message) => {
  expect(runDefine(table)).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});

test("define does not overwrite its input table", () => {
  expect(runDefine("label\ncyst\n", "--out", "terms.tsv")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("AX107"),
  });
});

test("functional syntax output loads with the ontology, and escapes any label", () => {
  const label = 'odd ") \\ {pneumonia}';
  const cwd = createTempDirectory();
  const term = ["--label", label, "--text", "A pneumonia caused by bacteria."];
  runCli(["define", ...ontology, ...term, "--format", "ofn", "--out", "new.ofn"], { cwd });
  const classes = parseJsonLines(runCli(["classify", ontology[1], "new.ofn"], { cwd }).stdout);
  const pneumococcal = classes.find((record) => record.label === "pneumococcal pneumonia");
  expect(pneumococcal.parents).toEqual([classes.find((record) => record.label === label).id]);
});

test("define reports that its check is incomplete when an import is missing", () => {
  const cwd = createTempDirectory({ "a.obo": "import: urn:example:gone\n\n[Term]\nid: X:1\nname: cell\n" });
  const command = ["define", "--ontology", "a.obo", "--label", "giant cell"];
  expect(runCli(command, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining("urn:example:gone") });
  expect(runCli([...command, "--ignore-missing-imports"], { cwd }).stderr).toMatch(/incomplete[\s\S]*urn:example:gone/);
});

test("evaluate definer scores against gold, ignoring a correct but too general prediction", () => {
  const createRestriction = (role: string, filler: string) => ({ role: { id: role }, filler: { id: filler } });
  const gold = [
    { id: "EX:7001", parents: [{ id: "EX:0000007" }], restrictions: [createRestriction("EX:0000901", "EX:0000205")] },
    { id: "EX:7002", parents: [{ id: "EX:0000005" }], restrictions: [createRestriction("EX:0000902", "EX:0000106")] },
  ];
  const cwd = createTempDirectory({
    "terms.tsv":
      "id\tlabel\tdefinition\nEX:7001\ta\tA pneumonia caused by bacteria.\nEX:7002\tb\tA carcinoma that arises from the kidney.\n",
    "gold.jsonl": gold.map((line) => JSON.stringify(line)).join("\n"),
    "bad.jsonl": '{"id": "EX:7001"}',
  });
  const runEvaluate = (file: string) =>
    runCli(["evaluate", "definer", ...ontology, "--terms", "terms.tsv", "--gold", file, "--json"], { cwd });
  expect(JSON.parse(runEvaluate("gold.jsonl").stdout).all).toEqual({ gold: 4, precision: 66.7, recall: 50, f1: 57.1 });
  expect(runEvaluate("bad.jsonl")).toMatchObject({ status: 2, stderr: expect.stringContaining("bad.jsonl:1: AX406") });
});

test("audit reports only the conjuncts of a definition that the axioms lack or contradict", () => {
  const added = `[Term]\nid: EX:7001\nname: fungal meningitis\ndef: "A meningitis caused by a fungus." []\nis_a: EX:0000011\n
[Term]\nid: EX:7002\nname: quiet gastritis\ndef: "A gastritis without fever." []\nis_a: EX:0000010\nrelationship: EX:0000903 EX:0000301\n`;
  const cwd = createTempDirectory({ "a.obo": readFileSync(ontology[1], "utf8") + added });
  const findings = parseJsonLines(runCli(["audit", "--ontology", "a.obo"], { cwd }).stdout);
  expect(findings.toSorted((a, b) => a.id.localeCompare(b.id))).toMatchObject([
    { id: "EX:7001", kind: "equivalent", restrictions: [{ filler: { label: "fungus" } }] },
    { id: "EX:7002", kind: "none", problems: [{ code: "AX418" }] },
  ]);
});

test("the extension of --out selects the format, and .xlsx is rejected", () => {
  const cwd = createTempDirectory({ "a.obo": readFileSync(ontology[1]) });
  const defineToFile = (out: string) =>
    runCli(["define", "--ontology", "a.obo", "--label", "carditis", "--out", out], { cwd });
  defineToFile("p.tsv");
  expect(readFileSync(join(cwd, "p.tsv"), "utf8")).toMatch(/^id\tstatus\tlabel/);
  expect(defineToFile("p.xlsx")).toMatchObject({ status: 2, stderr: expect.stringContaining("AX140") });
  runCli(["classify", "a.obo", "--out", "c.ofn"], { cwd });
  expect(readFileSync(join(cwd, "c.ofn"), "utf8")).toContain("SubClassOf(");
});

test("audit names the missing import that makes its check incomplete", () => {
  const cwd = createTempDirectory({
    "a.obo": "format-version: 1.2\nimport: urn:example:gone\n\n[Term]\nid: X:1\nname: cell\n",
  });
  const { stderr } = runCli(["audit", "--ontology", "a.obo", "--ignore-missing-imports"], { cwd });
  expect(stderr).toContain(
    "check is incomplete. Inferences may be missing because of:\n  missing import: urn:example:gone\n",
  );
});

test("audit states once that it has no findings", () => {
  const cwd = createTempDirectory({ "a.obo": "[Term]\nid: X:1\nname: cell\n" });
  const runAudit = (format: string) => runCli(["audit", "--ontology", "a.obo", "--format", format], { cwd });
  expect(runAudit("jsonl")).toMatchObject({ stdout: "", stderr: expect.stringMatching(/^No findings/) });
  expect(runAudit("markdown")).toMatchObject({ stdout: expect.stringContaining("No audited term"), stderr: "" });
});

test("a backtest's table gives each column a distinct name", () => {
  const { stdout } = runCli(["evaluate", "definer", ...ontology]);
  expect(stdout).toMatch(/^score at least +conjuncts +% entailed +precision +recall +F1 +whole terms +% correct$/m);
});

test("train definer is deterministic for a seed, and define accepts the model", () => {
  const createStanza = (id: string, name: string, extraClauses = "") =>
    `[Term]\nid: ${id}\nname: ${name}\n${extraClauses}\n`;
  const grid = Array.from({ length: 225 }, (_, index) => [index % 15, Math.floor(index / 15)]);
  const terms = grid.map(([kind, site], index) =>
    createStanza(
      `T:${index}`,
      `site${site} kind${kind}`,
      `def: "A kind${kind} near site${site}." []\nis_a: K:${kind}\nrelationship: R:1 S:${site}\n`,
    ),
  );
  const classes = grid
    .slice(0, 15)
    .flatMap(([index]) => [createStanza(`K:${index}`, `kind${index}`), createStanza(`S:${index}`, `site${index}`)]);
  const cwd = createTempDirectory({
    "a.obo": [...classes, ...terms.slice(1), "[Typedef]\nid: R:1\nname: adjoins\n"].join(""),
  });
  const runTraining = (out: string, file = "a.obo") =>
    runCli(["train", "definer", "--ontology", file, "--out", out], { cwd });
  expect([runTraining("one.model").status, runTraining("two.model").status]).toEqual([0, 0]);
  expect(readFileSync(join(cwd, "one.model")).equals(readFileSync(join(cwd, "two.model")))).toBe(true);

  // The same texts, read from a table of definitions, produce the same model.
  const texts = grid.slice(1).map(([kind, site], index) => `T:${index + 1}\tA kind${kind} near site${site}.\n`);
  writeFileSync(join(cwd, "texts.tsv"), `id\tdefinition\n${texts.join("")}`);
  writeFileSync(join(cwd, "bare.obo"), readFileSync(join(cwd, "a.obo"), "utf8").replace(/^def: .*\n/gm, ""));
  runCli(["train", "definer", "--ontology", "bare.obo", "--definitions", "texts.tsv", "--out", "table.model"], {
    cwd,
  });
  expect(readFileSync(join(cwd, "table.model")).equals(readFileSync(join(cwd, "one.model")))).toBe(true);

  const term = ["--label", "site0 kind0", "--text", "A kind0 near site0."];
  const [proposal] = parseJsonLines(
    runCli(["define", "--ontology", "a.obo", "--model", "one.model", ...term], { cwd }).stdout,
  );
  expect(proposal).toMatchObject({ parents: [{ id: "K:0" }], restrictions: [{ filler: { id: "S:0" } }] });
  expect(runTraining("small.model", ontology[1])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("AX405"),
  });
});

test.each([
  ["define --label carditis --state . --out rejections.tsv", "rejections.tsv"],
  ["audit --definitions texts.tsv --out texts.tsv", "texts.tsv"],
  ["train definer --definitions texts.tsv --out texts.tsv", "texts.tsv"],
])("%s does not overwrite its input", (command, name) => {
  const files = { "rejections.tsv": "id\tlabel\trejected\n", "texts.tsv": "id\tdefinition\nEX:0000103\tAn organ.\n" };
  const cwd = createTempDirectory({ ...files, "o.obo": readFileSync("examples/diseases.obo") });
  expect(runCli([...command.split(" "), "--ontology", "o.obo"], { cwd }).stderr).toContain("AX107");
  expect(readFileSync(join(cwd, name), "utf8")).toBe(files[name]);
});

test.for(["robot", "obo", "ofn"])("--id-range assigns unused ids to new terms in a %s export", (format) => {
  const args = ["define", "examples/terms.tsv", "--ontology", "examples/diseases.obo", "--format", format];
  const { status, stdout } = runCli([...args, "--id-range", "EX:0000900-0000999"]);
  expect(status).toBe(0);
  expect(stdout).not.toContain("NEW");
  expect(stdout).toMatch(/EX[:_]0000900/);
});

test("evaluate definer gives no credit for a fragment of a nested equivalence", () => {
  const [site, cause] = [{ id: "EX:0000902" }, { id: "EX:0000901" }];
  const goldFiller = {
    classes: ["EX:0000103"],
    restrictions: [{ role: cause.id, filler: { classes: ["EX:0000202"], restrictions: [] } }],
  };
  const equivalent = { classes: [], restrictions: [{ role: site.id, filler: goldFiller }] };
  const fillers = [
    { id: "EX:0000103", restrictions: [{ role: cause, filler: { id: "EX:0000202" } }] },
    { id: "EX:0000103" },
  ];
  const toLines = (createRecord) =>
    fillers.map((filler, index) => JSON.stringify({ id: `EX:700${index}`, ...createRecord(filler) })).join("\n");
  const cwd = createTempDirectory({
    "gold.jsonl": toLines(() => ({ parents: [], equivalent })),
    "p.jsonl": toLines((filler) => ({ kind: "equivalent", restrictions: [{ role: site, filler }] })),
  });
  const { stdout } = runCli(
    ["evaluate", "definer", ...ontology, "--predictions", "p.jsonl", "--gold", "gold.jsonl", "--json"],
    { cwd },
  );
  const { equivalences, restrictions, thresholds } = JSON.parse(stdout);
  expect(equivalences).toMatchObject({ gold: 2, proposed: 2, correct: 1 });
  expect(restrictions.recall).toBe(50);
  expect(thresholds[0]).toMatchObject({ terms: 2, termsRight: 50 });
});
