import { join } from "node:path";
import { expect, test } from "vitest";
import { formatProposals } from "../../src/curation/formats/pretty.ts";
import { RejectionTable, requiredRejectionColumns } from "../../src/curation/formats/rejections.ts";
import { getConjunctKey } from "../../src/curation/review/decision.ts";
import {
  axiomsOf,
  checkProposals,
  exportProposals,
  findExportWarnings,
  loadOntology,
  loadProposals,
} from "../../src/index.ts";
import { openTable } from "../../src/io/table/open.ts";
import { toManchester } from "../../src/owl/model/manchester.ts";
import { snomed } from "../../src/owl/model/namespaces.ts";
import { createTempDirectory } from "../support/files.ts";
import { formatAxioms, loadOntologyText } from "../support/ontologies.ts";
import { createProposal } from "../support/patches.ts";
import { createBaseObo, createBaseOfn, createEditFile, liverCellProposal } from "./support.ts";

const cases = [
  ["[X:100] some ([X:100] some [X:2])", "X:100 some (X:100 some X:2)"],
  ["[X:100] some ([X:1] and [X:3] and [X:100] some [X:2])", "X:100 some (X:1 and X:3 and (X:100 some X:2))"],
];

test.each(["jsonl", "tsv"].flatMap((format) => cases.map((row) => [format, ...row])))(
  "%s preserves an equivalence to %s",
  async (format, cell, expected) => {
    const ontology = await loadOntology([join(createTempDirectory({ "x.obo": createBaseObo() }), "x.obo")]);
    const text = [...exportProposals([createProposal("X:9", "test cell", cell)], ontology, format)].join("");
    const { proposals } = await loadProposals(join(createTempDirectory({ proposals: text }), "proposals"));
    const axioms = axiomsOf(ontology, proposals[0]);
    expect(axioms.map((axiom) => toManchester(ontology.syntax, axiom, (id) => ontology.getId(id)))).toEqual([
      `X:9 EquivalentTo ${expected}`,
    ]);
  },
);

test("an empty filler is rejected", async () => {
  const record = { id: "X:9", kind: "subclass", restrictions: [{ role: { id: "X:100" }, filler: {} }] };
  const directory = createTempDirectory({ proposals: JSON.stringify(record) });
  await expect(loadProposals(join(directory, "proposals"))).rejects.toThrow('"filler" must be an object with "id"');
});

test.each(["ofn", "obo"].flatMap((format) => cases.map((row) => [format, ...row])))(
  "%s reloads to an equivalence to %s, and only OBO gives a warning",
  async (format, cell, expected) => {
    const ontology = await loadOntologyText(createBaseObo());
    const proposals = [createProposal("X:9", "test cell", cell)];
    const exported = await loadOntologyText([...exportProposals(proposals, ontology, format)].join(""));
    expect(formatAxioms(exported)).toEqual([`X:9 EquivalentTo ${expected}`]);
    expect(findExportWarnings(proposals, ontology, format).map(({ code }) => code)).toEqual(
      format === "obo" ? ["AX360"] : [],
    );
    expect(findExportWarnings([liverCellProposal], ontology, format)).toEqual([]);
  },
);

test.each([...cases, ["[X:100] some [X:2]", "X:100 some X:2"]])(
  "apply adds an equivalence to %s once to functional syntax, and refuses it for OBO",
  async (cell, expected) => {
    const proposals = [createProposal("X:9", "test cell", cell)];
    const [ofn, obo] = [createEditFile(createBaseOfn()), createEditFile(createBaseObo())];
    await ofn.apply(proposals);
    expect(formatAxioms(await loadOntology([ofn.path]))).toEqual([`X:9 EquivalentTo ${expected}`]);
    expect((await ofn.apply(proposals)).addedLines).toBe(0);
    await expect(obo.apply(proposals)).rejects.toMatchObject({ problem: { causes: [{ code: "AX459" }] } });
    expect(obo.getAddedLines()).toEqual([]);
  },
);

test("a check classifies nested definitions, and finds a duplicate and a mislabelled inner class", async () => {
  const ontology = await loadOntologyText(createBaseOfn("SubClassOf(obo:X_2 obo:X_5)"));
  const createNested = (id: string, filler: string) =>
    createProposal(id, `term ${id}`, `[X:100] some ([X:1] and [X:100] some ${filler})`);
  const [general, specific] = [createNested("X:10", "[X:5]"), createNested("X:11", "[X:2]")];
  expect(checkProposals(ontology, [general, specific]).moved).toContainEqual(
    expect.objectContaining({ id: "X:11", parents: [{ id: "X:10", label: "term X:10" }] }),
  );
  expect(checkProposals(ontology, [specific, createNested("X:12", "[X:2]")]).refusals).toMatchObject([
    { code: "AX457" },
  ]);
  expect(() => checkProposals(ontology, [createNested("X:12", "kidney [X:2]")])).toThrow("AX450");
});

test("compositional grammar uses the root as a missing focus only with SNOMED CT's attributes", async () => {
  const ontology = await loadOntologyText(createBaseOfn());
  const serialize = (proposal) => [...exportProposals([proposal], ontology, "snomed")].join("");
  const foreign = createProposal("X:9", "test cell", cases[0][0], "[X:1]");
  expect(serialize(foreign)).toMatch(/^# X:9 \|test cell\|\n# omitted: an equivalence .*\n<<< X:1\n\n$/);
  expect(findExportWarnings([foreign], ontology, "snomed")).toMatchObject([{ code: "AX361" }]);
  const native = createProposal(
    "X:9",
    "test cell",
    `[${snomed}1] and [${snomed}2] some ([${snomed}3] some [${snomed}4])`,
  );
  expect(serialize(native)).toContain("=== 1 : 2 = ( 138875005 |SNOMED CT Concept| : 3 = 4 )\n");
  expect(findExportWarnings([native], ontology, "snomed")).toEqual([]);
});

test.each(cases)("the table of rejections preserves %s", async (cell) => {
  const [conjunct] = createProposal("X:9", "test cell", cell).restrictions;
  const table = new RejectionTable();
  table.add({ term: { id: "X:9", label: "test cell" }, conjunct });
  const path = join(createTempDirectory({ "rejections.tsv": table.serialize() }), "rejections.tsv");
  const { rejections } = await RejectionTable.read(await openTable(path, requiredRejectionColumns));
  expect(rejections.map((rejection) => getConjunctKey(rejection.conjunct))).toEqual([getConjunctKey(conjunct)]);
});

test("pretty puts each operand of a long filler on its own line, indented by depth", () => {
  const cell = `has part [R:1] some (amount [Q:1] and characteristic of [R:2] some (fructosamine [C:1] and part of [R:3] some
    circulating blood plasma [A:1]) and has modifier [R:4] some abnormal [Q:2])`;
  expect([...formatProposals([createProposal("X:9", "test", cell)], (_, text) => text)].join("")).toBe(`test  X:9
  EquivalentTo 'has part' some (amount                                1.00  given
                 and ('characteristic of' some (fructosamine
                   and ('part of' some 'circulating blood plasma')))
                 and ('has modifier' some abnormal))

`);
});
