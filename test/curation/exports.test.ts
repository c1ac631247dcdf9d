import { join } from "node:path";
import * as fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { type ExportFormat, exportProposals } from "../../src/curation/export.ts";
import { formatLogicCell, parseLogicCell } from "../../src/curation/formats/cells.ts";
import { loadProposals } from "../../src/curation/load.ts";
import { axiomsOf } from "../../src/definer/axioms.ts";
import { createDefiner } from "../../src/definer/create.ts";
import type { Proposal } from "../../src/definer/proposal.ts";
import { snomed } from "../../src/owl/model/namespaces.ts";
import { createTempDirectory } from "../support/files.ts";
import { formatAxioms, loadOntologyText } from "../support/ontologies.ts";
import { createProposal, normalizeName, specialCharacterTexts } from "../support/patches.ts";
import { createXlsx } from "../support/tables.ts";
import { createBaseObo, createBaseOfn, liverCellProposal } from "./support.ts";

const exportToText = async (proposals: Proposal[], format: ExportFormat, base = createBaseObo()) =>
  [...exportProposals(proposals, await loadOntologyText(base), format)].join("");
const parseTsv = (tsv: string) => Papa.parse<string[]>(tsv.replace(/\n$/, ""), { delimiter: "\t" }).data;
const loadFromContent = (name: string, content: string | Uint8Array) =>
  loadProposals(join(createTempDirectory({ [name]: content }), name));

const details = {
  definition: "Something unheard of.",
  references: ["PMID:1", "doi:10.1/x"],
  synonyms: [
    { text: "mystery", scope: "exact" },
    { text: "riddle", scope: "narrow" },
  ],
  contributors: ["https://orcid.org/0000-0002-1825-0097"],
  comment: "Check this.",
} as const;

test.for(["jsonl", "tsv", "ofn", "obo", "robot", "snomed"] as const)(
  "%s has every field of a new term, with or without axioms",
  async (format) => {
    const ontology = await loadOntologyText(createBaseObo());
    for (const parents of [undefined, ["abdomen"]]) {
      const proposals = createDefiner(ontology).define([{ label: "enigma", parents, ...details }], { minScore: 1 });
      expect(proposals[0].kind).toBe(parents ? "subclass" : "none");
      const text = [...exportProposals(proposals, ontology, format)].join("");
      const { definition, references, contributors, comment } = details;
      for (const expectedText of ["enigma", definition, ...references, "mystery", "riddle", ...contributors, comment]) {
        expect(text).toContain(expectedText);
      }
      if (parents) expect(text).toMatch(/X.5/);
    }
  },
);

test.for(["ofn", "obo"] as const)("%s reloads to the same labels and axioms", async (format) => {
  const nested = createProposal("X:9", "test cell", "[X:1] and [X:100] some ([X:2] and [X:100] some [X:5])", "[X:4]");
  const ontology = await loadOntologyText(
    await exportToText(
      [nested, ...specialCharacterTexts.map((text, index) => createProposal(`Y:${index}`, text, ""))],
      format,
    ),
  );
  expect(specialCharacterTexts.map((_, index) => ontology.label(ontology.find(`Y:${index}`) as number))).toEqual(
    specialCharacterTexts.map(normalizeName),
  );
  expect(formatAxioms(ontology)).toEqual([
    "X:9 EquivalentTo X:1 and (X:100 some (X:2 and (X:100 some X:5)))",
    "X:9 SubClassOf X:4",
  ]);
});

test.for(["tsv", "robot"] as const)("%s has rows of equal width, and no cell is a formula", async (format) => {
  const proposals = specialCharacterTexts.map((text, index) =>
    createProposal(`Y:${index}`, text, "", "[X:1]", { ...(index > 2 && details), comment: text }),
  );
  const rows = parseTsv(await exportToText([liverCellProposal, ...proposals], format));
  expect(new Set(rows.map((row) => row.length)).size).toBe(1);
  expect(rows.flat().filter((cell) => /^\s*[=+\-@]/.test(cell))).toEqual([]);
});

test("a row with the id of another term adds nothing to that term", async () => {
  expect(await exportToText([createProposal("X:2", "enigma", "", "", details)], "obo")).toBe("format-version: 1.2\n");
});

test("the table round-trips like JSONL, also as CSV and xlsx", async () => {
  const logic = [
    "cell [X:1] and {part of [X:100] some [X:2] and [X:100] some [X:3]}",
    "[X:4] and {[X:100] some [X:5]}",
  ];
  const labels = specialCharacterTexts.filter((label) => !label.includes("\n"));
  const proposals = labels.map((label, index) =>
    createProposal(`Y:${index}`, label, logic[0], logic[1], { ...details, existing: true }),
  );
  const ontology = await loadOntologyText(createBaseObo());
  const tsv = await exportToText(proposals, "tsv");
  const files = {
    "p.jsonl": await exportToText(proposals, "jsonl"),
    "p.tsv": tsv,
    "p.csv": `\uFEFFReviewed on Monday\r\n${Papa.unparse(parseTsv(tsv), { delimiter: ";" })}`,
    "p.xlsx": await createXlsx({ Sheet1: parseTsv(tsv) }),
  };
  for (const [name, content] of Object.entries(files)) {
    const result = await loadFromContent(name, content);
    expect(result).toMatchObject({
      proposals: labels.map((label) => ({ label, existing: true, ...details })),
      warnings: [],
    });
    expect(result.proposals.map((proposal) => axiomsOf(ontology, proposal))).toEqual(
      proposals.map((proposal) => axiomsOf(ontology, proposal)),
    );
  }
});

test("a parents column is merged into the superclasses", async () => {
  const { proposals } = await loadFromContent(
    "p.tsv",
    "label\tSubClassOf\tparents\na\t[X:1]\thead and neck (adult)|X:2 ! liver\n",
  );
  expect(proposals[0].parents).toMatchObject([
    { id: "X:1" },
    { label: "head and neck (adult)" },
    { id: "X:2", label: "liver" },
  ]);
});

test("any label round-trips through a logic cell", async () => {
  const words = fc.constantFrom("and", "Some", "a", "5'", "'b", "c's", "(", "[x]", "{", ";", '"', "\\", "“", "‘", "é");
  const label = fc.array(words, { minLength: 1, maxLength: 5 }).map((tokens) => tokens.join(" "));
  const property = fc.property(label, label, (classLabel, roleLabel) => {
    const { parents, restrictions } = createProposal("", "", "[X:1] and [X:2] some [X:3]");
    const conjuncts = {
      parents: [{ ...parents[0], label: classLabel }],
      restrictions: [
        { ...restrictions[0], role: { id: "X:2", label: roleLabel }, filler: { id: "X:3", label: classLabel } },
      ],
    };
    expect(parseLogicCell(formatLogicCell(conjuncts), {})).toEqual(conjuncts);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a cell may be typed as in Protégé", () => {
  const typed = parseLogicCell("'T cell' AND ('part of' some 'Bowman's capsule'); ‘part of’ some X:2", {});
  expect(formatLogicCell(typed).replaceAll(" []", "")).toBe(
    "T cell and part of some Bowman's capsule and part of some X:2",
  );
});

test.for([
  ["p.tsv", "label\tsubclass of\na\tcell and\n", "p.tsv:2: AX451 Expected a label or an id at the end"],
  ["p.tsv", "label\tsubclass of\na\tcell [X:1] 0.27\n", 'p.tsv:2: AX451 Expected "and" before "0.27"'],
  ["p.tsv", `label\tsubclass of\na\t${"(".repeat(10_000)}\n`, "p.tsv:2: AX304"],
  ["p.tsv", "label\tdefinition\na\tb\n", "AX110"],
  ["p.jsonl", '{"id":"X:9","kind":"subclass","parents":[{"id":1}]}', 'p.jsonl:1: AX451 "id" must be a string'],
  ["p.jsonl", '{"id":"X:9","kind":"none"}\n{"id":"X:8","ki', "p.jsonl:2: AX112"],
  ["p.jsonl", "\n", "AX102"],
])("invalid proposals are reported with their location: %#", async ([name, content, message]) => {
  await expect(loadFromContent(name, content)).rejects.toThrow(message);
});

test("compositional grammar has groups, nesting, exact ids, and a focus concept in each expression", async () => {
  const [liver, site, side] = ["876543219999999105", "363698007", "272741003"].map((id) => snomed + id);
  const logic = `Disease [${snomed}64572001] and {Site [${site}] some ("Liver | lobe" [${liver}] and [${side}] some [${snomed}7771000])}`;
  const base = createBaseOfn(`SubClassOf(<${snomed}100001> <${snomed}404684003>)`);
  const proposals = [
    createProposal("NEW:a", "a\nb", logic, `[${side}] some [${liver}]`),
    createProposal(`${snomed}100001`, "", "", `[${site}] some [${liver}]`),
  ];
  expect(await exportToText(proposals, "snomed", base)).toBe(`# NEW:a |a b|
=== 64572001 |Disease| : { 363698007 |Site| = ( 876543219999999105 |Liver lobe| : 272741003 = 7771000 ) }
<<< 64572001 |Disease| : 272741003 = 876543219999999105

# 100001
<<< 404684003 : 363698007 = 876543219999999105

`);
});
