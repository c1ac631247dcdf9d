import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createRobotCommand } from "../../bench/java.ts";
import { runCommand } from "../../bench/measure.ts";
import { exportProposals } from "../../src/curation/export.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { createTempDirectory } from "../support/files.ts";
import { createOfnDocument, formatAxioms, getCanonicalContent } from "../support/ontologies.ts";
import { createProposal, normalizeName, specialCharacterTexts } from "../support/patches.ts";

const base = `Prefix(lab:=<https://example.org/lab/>)\n${createOfnDocument(`
Declaration(Class(:1)) Declaration(Class(lab:L2)) Declaration(Class(:4)) Declaration(Class(:6)) Declaration(Class(:9))
Declaration(ObjectProperty(:100)) Declaration(ObjectProperty(:104)) Declaration(ObjectProperty(<https://example.org/lab#near>))
AnnotationAssertion(rdfs:label :6 "Bowman's capsule") AnnotationAssertion(rdfs:label :9 "test cell")`)}`;

const orcid = "https://orcid.org/0000-0002-1825-0097";
const references = ["PMID:1", "doi:10.1000/a,b]c", "https://example.org/a|b"];
const proposals = [
  createProposal("X:9", "test cell", "[X:1] and [X:100] some [lab:L2] and [X:104] some [X:4]"),
  createProposal(
    "X:10",
    "capsule cell",
    "[X:1] and [X:100] some Bowman's capsule [X:6]",
    "[https://example.org/lab#near] some [X:4]",
  ),
  createProposal("X:11", "nested cell", "[X:1] and [X:100] some ([X:6] and [X:100] some [lab:L2])"),
  createProposal("X:13", "no genus", "[X:100] some ([X:1] and [X:6] and [X:104] some ([X:100] some [X:4]))"),
  createProposal("X:14", "one restriction", "[X:104] some [X:6]", "[X:100] some ([X:104] some [X:4])"),
  createProposal("X:15", "two restrictions", "[X:100] some [X:1] and [X:104] some [X:6]"),
  createProposal("X:12", "plain cell", "", "[X:1] and [X:10]", {
    contributors: [orcid, "A Curator"],
    comment: "Rare.",
  }),
  ...specialCharacterTexts.map((text, index) =>
    createProposal(`X:2${index}`, text, "", "", {
      definition: text,
      references: references.slice(0, index % 4),
      synonyms: [
        { text: `${text} 1`, scope: "exact" },
        { text: `${text} 2`, scope: "exact" },
        { text: `${text} 3`, scope: "broad" },
      ],
    }),
  ),
];

test.for(["robot", "obo", "ofn"] as const)("ROBOT reads the same terms and axioms from %s", async (format) => {
  const directory = createTempDirectory({ "base.ofn": base });
  const [input, exported, output] = ["base.ofn", `export.${format === "robot" ? "tsv" : format}`, "out.ofn"].map(
    (name) => join(directory, name),
  );
  writeFileSync(exported, [...exportProposals(proposals, await loadOntology([input]), format)].join(""));
  const prefixes = [...readFileSync(exported, "utf8").matchAll(/(--prefix) '(.*?)'/g)].flatMap((match) =>
    match.slice(1),
  );
  const command = format === "robot" ? ["template", ...prefixes, "--template"] : ["convert", "--input"];
  runCommand(createRobotCommand(...command, exported, "--output", output));

  const result = await loadOntology([output]);
  const liver = "https://example.org/lab/L2";
  expect(formatAxioms(result)).toEqual([
    "X:10 EquivalentTo X:1 and (X:100 some X:6)",
    "X:10 SubClassOf https://example.org/lab#near some X:4",
    `X:11 EquivalentTo X:1 and (X:100 some (X:6 and (X:100 some ${liver})))`,
    "X:12 SubClassOf X:1",
    "X:12 SubClassOf X:10",
    "X:13 EquivalentTo X:100 some (X:1 and X:6 and (X:104 some (X:100 some X:4)))",
    "X:14 EquivalentTo X:104 some X:6",
    "X:14 SubClassOf X:100 some (X:104 some X:4)",
    "X:15 EquivalentTo (X:100 some X:1) and (X:104 some X:6)",
    `X:9 EquivalentTo X:1 and (X:100 some ${liver}) and (X:104 some X:4)`,
  ]);
  const { terms } = getCanonicalContent(result);
  const toSortedJson = (items: object[]) => items.map((item) => JSON.stringify(item)).sort();
  for (const { id, label, definition, references = [], synonyms = [] } of proposals.slice(1)) {
    const sources = references.map((reference) => JSON.stringify(reference)).sort();
    expect(terms[result.expandId(id)]).toMatchObject({
      labels: toSortedJson([{ text: normalizeName(label), language: "" }]),
      definitions: toSortedJson(definition === "" ? [] : [{ text: definition, language: "", sources }]),
      synonyms: toSortedJson(synonyms.map(({ text, scope }) => ({ text: normalizeName(text), language: "", scope }))),
    });
  }
  const saved = readFileSync(output, "utf8");
  const findValues = (property: string) => saved.match(new RegExp(`(?<=${property}>? \\S+X_12>? ).*(?=\\))`, "g"));
  expect(findValues("(?:terms.)contributor")).toEqual([`<${orcid}>`, '"A Curator"']);
  expect(findValues("rdfs:comment")).toEqual(['"Rare."']);
});
