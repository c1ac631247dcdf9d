import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkProposals } from "../../src/curation/check-proposals.ts";
import { exportProposals } from "../../src/curation/export.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";
import { formatAxioms } from "../support/ontologies.ts";
import { createProposal, getAddedLines } from "../support/patches.ts";
import {
  createBaseObo,
  createBaseOfn,
  createEditFile,
  liverCellDefinition,
  liverCellOboLines,
  liverCellOfnAxiom,
  liverCellProposal,
} from "./support.ts";

const formatOboDefinition = (definition = liverCellDefinition) => `def: "${definition}" []`;
const formatOfnDefinition = (definition = liverCellDefinition) =>
  `AnnotationAssertion(obo:IAO_0000115 obo:X_9 "${definition}")`;

/** Runs `define`, then `apply`, on an edit file with `content`. */
async function defineAndApply(content: string) {
  const file = createEditFile(content);
  const proposals = await file.define();
  await file.apply(proposals);
  return { ...file, proposals };
}

test.for([
  {
    name: "escapes",
    content: createBaseObo({
      9: `def: "${liverCellDefinition} Called \\"LC\\"! Code a\\\\b." [LIB:p\\,q] / xref: http://example.org/w/Group\\:Cells`,
    }),
  },
  {
    name: "qualifiers",
    content: createBaseObo({
      2: 'synonym: "hepar" EXACT [LIB:7 {note="a, b"}, LIB:8] {source="LIB:9"} ! Latin',
      9: formatOboDefinition("A cell that is part of the hepar."),
    }),
  },
  {
    name: "a merged id",
    content: createBaseObo({
      2: "alt_id: X:20",
      20: "name: obsolete liver / is_obsolete: true / replaced_by: X:2",
      9: formatOboDefinition(),
    }),
  },
  { name: "a synonym with no scope", content: createBaseObo({ 3: 'synonym: "liver" []', 9: formatOboDefinition() }) },
])("an OBO file with $name gets the definition and keeps its bytes", async ({ content }) => {
  expect((await defineAndApply(content)).getAddedLines()).toEqual(liverCellOboLines);
});

test.for([
  ["the gut tube", { 21: "name: gut tube / is_obsolete: true / consider: X:5" }],
  ["the viscus", { 3: 'synonym: "viscus" BROAD []' }],
  ["the spleen", {}],
] as const)("no equivalence or restriction is patched for %s", async ([fillerText, extraClauses]) => {
  const { getAddedLines: getPatchLines } = await defineAndApply(
    createBaseObo({ ...extraClauses, 9: formatOboDefinition(`A cell that is part of ${fillerText}.`) }),
  );
  expect(getPatchLines().filter((line) => !line.startsWith("is_a: X:1 "))).toEqual([]);
});

test("a term that has a logical definition keeps it", async () => {
  const createContent = (filler: string) =>
    createBaseObo({ 9: `${formatOboDefinition()} / intersection_of: X:1 / intersection_of: X:100 ${filler}` });
  for (const filler of ["X:5", "X:2"])
    expect((await defineAndApply(createContent(filler))).getAddedLines()).toEqual([]);
  await expect(createEditFile(createContent("X:5")).apply([liverCellProposal])).rejects.toThrow(
    "AX456 X:9 already has another",
  );
  expect((await createEditFile(createContent("X:2")).apply([liverCellProposal])).diff).toBe("");
});

test("a functional-syntax file with CRLF, a comment and a custom axiom order gets one line, idempotently", async () => {
  const content = createBaseOfn(`# keep me\n${formatOfnDefinition()}`)
    .replace('"cell"', '"cell"^^xsd:string')
    .replace('"kidney"', '"kidney"@en')
    .replaceAll("\n", "\r\n");
  const { getAddedLines: getPatchLines, apply, proposals } = await defineAndApply(content);
  expect((await apply(proposals)).diff).toBe("");
  expect(getPatchLines()).toEqual([`${liverCellOfnAxiom}\r\n`]);
});

test("an IRI with an underscore in its prefix is patched as it is", async () => {
  const iri = "http://purl.obolibrary.org/obo/MY_ORG_0000002";
  const { path, proposals } = await defineAndApply(
    createBaseOfn(formatOfnDefinition()).replaceAll("obo:X_2", `<${iri}>`),
  );
  const ontology = await loadOntology([path]);
  expect(formatAxioms(ontology)).toEqual(["X:9 EquivalentTo X:1 and (X:100 some MY_ORG:0000002)"]);
  expect(ontology.expandId("MY_ORG:0000002")).toBe(iri);
  expect([...exportProposals(proposals, ontology, "tsv")].join("")).toContain("liver [MY_ORG:0000002]");
});

test("a class that is partly outside EL moves, and the report says that it is incomplete", async () => {
  const formatRestriction = (kind: string, filler: string) => `Object${kind}ValuesFrom(obo:X_100 obo:X_${filler})`;
  const file = createEditFile(
    createBaseOfn(
      `SubClassOf(obo:X_6 ObjectIntersectionOf(obo:X_1 ${formatRestriction("Some", "2")} ${formatRestriction("All", "40")}))`,
    ),
  );
  const report = checkProposals(await loadOntology([file.path]), [liverCellProposal]);
  expect(report.moved).toContainEqual(
    expect.objectContaining({ id: "X:6", parents: [{ id: "X:9", label: "test cell" }] }),
  );
  expect(await file.apply([liverCellProposal])).toMatchObject({
    complete: false,
    outsideProfile: [{ used: "partly", axioms: 1 }],
  });
  expect(file.getAddedLines()).toEqual([`${liverCellOfnAxiom}\n`]);
});

test.for(["src", "."])("an import through a catalog is used and not copied, from %s", (cwd) => {
  const liver = /.*obo:X_2\b.*\n/g;
  const edit = createBaseOfn(formatOfnDefinition(), "Import(<urn:example:organs>)\n");
  const organs = `Prefix(obo:=<http://purl.obolibrary.org/obo/>)\nOntology(\n${edit.match(liver)?.join("")})\n`;
  const directory = createTempDirectory({
    "src/edit.ofn": edit.replace(liver, ""),
    "src/imports/my organs.ofn": organs,
    "src/catalog-v001.xml": '<catalog><uri name="urn:example:organs" uri="imports/my%20organs.ofn"/></catalog>',
  });
  const [path, options] = [cwd === "src" ? "edit.ofn" : "src/edit.ofn", { cwd: join(directory, cwd) }];
  const input = runCli(["define", "-", "--ontology", path], { ...options, input: "id\tlabel\nX:9\t" }).stdout;
  expect(runCli(["apply", "-", "--to", path], { ...options, input }).status).toBe(0);
  const readFile = (name: string) => readFileSync(join(directory, "src", name), "utf8");
  expect(getAddedLines(edit.replace(liver, ""), readFile("edit.ofn"))).toEqual([`${liverCellOfnAxiom}\n`]);
  expect(readFile("imports/my organs.ofn")).toBe(organs);
});

test("with an import missing, nothing is fetched and nothing is patched", async () => {
  let requestCount = 0;
  const server = createServer((_, response) => response.end(String(++requestCount)));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const iri = `http://127.0.0.1:${(server.address() as AddressInfo).port}/extra.obo`;
  const file = createEditFile(createBaseObo({}, `import: ${iri}`));
  await expect(file.apply([liverCellProposal])).rejects.toThrow(new RegExp(`AX458.*${iri}`));
  const ontology = await loadOntology([file.path], { ignoreMissingImports: true });
  expect(checkProposals(ontology, [liverCellProposal])).toMatchObject({ complete: false, missingImports: [iri] });
  expect([requestCount, file.getAddedLines()]).toEqual([0, []]);
});

test("a filler outside its relation's range is rejected, with the three axioms of the justification", async () => {
  const file = createEditFile(
    createBaseOfn(
      "DisjointClasses(obo:X_40 obo:X_41) SubClassOf(obo:X_4 obo:X_41) ObjectPropertyRange(obo:X_102 obo:X_40)",
    ),
  );
  const { message } = await file.apply([createProposal("X:9", "", "X:1 and X:102 some X:4")]).catch((error) => error);
  for (const expectedText of [
    "'test cell' unsatisfiable",
    "X:40 DisjointWith X:41",
    "digestion SubClassOf X:41",
    "X:102 Range X:40",
  ]) {
    expect(message).toContain(expectedText);
  }
  expect(file.getAddedLines()).toEqual([]);
});

test.for([
  "@prefix obo: <http://purl.obolibrary.org/obo/> .\nobo:X_1 a <http://www.w3.org/2002/07/owl#Class> .\n",
  '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"/>\n',
])("an RDF edit file is rejected and left unchanged: %s", async (content) => {
  const file = createEditFile(content);
  await expect(file.apply([liverCellProposal])).rejects.toThrow(
    /only OBO and functional-syntax.*ofn, obo or robot.*robot merge/,
  );
  expect(file.read()).toBe(content);
});

test("a nested expression goes into functional syntax, and is never flattened into OBO", async () => {
  const nested = "A cell that is part of a duct that is part of the liver.";
  const duct = 'Declaration(Class(obo:X_6)) AnnotationAssertion(rdfs:label obo:X_6 "duct")';
  const { path, proposals } = await defineAndApply(createBaseOfn(`${duct}\n${formatOfnDefinition(nested)}`));
  const axiom = "X:9 EquivalentTo X:1 and (X:100 some (X:6 and (X:100 some X:2)))";
  expect(formatAxioms(await loadOntology([path]))).toEqual([axiom]);
  const obo = createEditFile(createBaseObo({ 6: "name: duct", 9: formatOboDefinition(nested) }));
  await expect(obo.apply(proposals)).rejects.toThrow("AX459");
  expect(obo.getAddedLines()).toEqual([]);
});

test.for([
  ["X:777", 'AX452 X:777 ("liver") is not a class'],
  ["X:3", 'AX453 X:3 is "kidney", not "liver"'],
])("a table that gives %s for the liver is rejected with its row number", ([id, message]) => {
  const { directory: cwd, getAddedLines: getPatchLines } = createEditFile(createBaseObo({ 9: formatOboDefinition() }), {
    "terms.tsv": "id\tlabel\nX:9\ttest cell\n",
  });
  const { stdout } = runCli(["define", "terms.tsv", "--ontology", "edit.owl", "--format", "tsv"], { cwd });
  writeFileSync(join(cwd, "edited.tsv"), stdout.replace("[X:2]", `[${id}]`));
  const { status, stderr } = runCli(["apply", "edited.tsv", "--to", "edit.owl"], { cwd });
  expect(stderr).toContain(`edited.tsv:2: ${message}`);
  expect([status, getPatchLines()]).toEqual([2, []]);
});
