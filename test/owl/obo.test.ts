import * as fc from "fast-check";
import { expect, test } from "vitest";
import { toOboId } from "../../src/owl/formats/obo/ids.ts";
import { obo as purl } from "../../src/owl/model/namespaces.ts";
import { createOfnDocument, formatAxioms, getCanonicalContent, loadOntologyText } from "../support/ontologies.ts";

/** " / " separates lines. */
const createObo = (lines: string) => `format-version: 1.4\nontology: x\n${lines.replaceAll(" / ", "\n")}\n`;

async function parseTerm(lines: string) {
  const ontology = await loadOntologyText(createObo(`[Term] / id: X:1 / ${lines}`));
  return ontology.getTerm(ontology.find("X:1") as number);
}

test('escapes are decoded, and "!" inside quotes does not start a comment', async () => {
  const term = await parseTerm(
    String.raw`def: "Called \"LC\"! Code a\\b." [LIB:p\,q] / xref: http://example.org/w/Group\:Cells / name: a\Wb\! ! note`,
  );
  expect(term.definitions).toEqual([{ text: String.raw`Called "LC"! Code a\b.`, language: "", sources: ["LIB:p,q"] }]);
  expect(term.xrefs).toEqual(["http://example.org/w/Group:Cells"]);
  expect(term.labels[0].text).toBe("a b!");
});

test("any quoted text round-trips", async () => {
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: fc.constantFrom(...'a é"\\!{}[],\n😀') }), async (text) => {
      const escaped = text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");
      expect((await parseTerm(`def: "${escaped}" [] ! c`)).definitions[0].text).toBe(text);
    }),
    { numRuns: 40 },
  );
});

test("synonyms keep their scope, whatever follows it", async () => {
  const { synonyms } = await parseTerm(
    'synonym: "hepar" EXACT [LIB:7 {note="a, b"}, LIB:8] {source="LIB:9"} ! Latin / synonym: "liver" [] / ' +
      'synonym: "viscus" BROAD ABBREVIATION [] / narrow_synonym: "lobe" [] / synonym: "jecur" exact',
  );
  expect(synonyms.map(({ text, scope }) => `${text} ${scope}`)).toEqual([
    "hepar exact",
    "jecur exact",
    "liver related",
    "lobe narrow",
    "viscus broad",
  ]);
});

test("an alt_id that has an obsolete stanza does not make its replacement obsolete", async () => {
  const ontology = await loadOntologyText(
    createObo(
      "[Term] / id: X:2 / alt_id: X:20 / [Term] / id: X:20 / is_obsolete: true / replaced_by: X:2 / consider: X:5",
    ),
  );
  const [live, merged] = ["X:2", "X:20"].map((id) => ontology.find(id) as number);
  expect(ontology.getTerm(live)).toMatchObject({ obsolete: false, altIds: ["X:20"] });
  expect(ontology.getTerm(merged)).toMatchObject({ obsolete: true, replacedBy: [live] });
  expect(ontology.getTerm(merged).consider.map((id) => ontology.getId(id))).toEqual(["X:5"]);
});

test("shorthands, idspaces and underscores map to IRIs and back", async () => {
  const ontology = await loadOntologyText(
    createObo(
      "idspace: lab https://example.org/lab/ / [Term] / id: MY_ORG:2 / is_a: X:a_b / relationship: part_of lab:L2 / " +
        "relationship: near X:3 / [Typedef] / id: part_of / xref: BFO:0000050 / [Typedef] / id: near",
    ),
  );
  expect(formatAxioms(ontology)).toEqual([
    "MY_ORG:2 SubClassOf BFO:0000050 some lab:L2",
    "MY_ORG:2 SubClassOf X:a_b",
    "MY_ORG:2 SubClassOf http://purl.obolibrary.org/obo/x#near some X:3",
  ]);
  expect(ontology.expandId("lab:L2")).toBe("https://example.org/lab/L2");
  for (const id of ["lab:L2", "X:a_b", "MY_ORG:2"]) {
    expect(toOboId(ontology.expandId(id), ontology.documents[0].prefixes)).toBe(id);
  }
});

test("qualifiers change the axiom, and a metadata relationship is not an axiom", async () => {
  const ontology = await loadOntologyText(
    createObo(
      '[Term] / id: X:1 / is_a: X:2 {gci_relation="R:1", gci_filler="X:3"} / relationship: R:1 X:4 {all_only="true"} / ' +
        'relationship: R:1 X:5 {cardinality="2"} / relationship: excluded_subClassOf X:9 / ' +
        "intersection_of: X:2 / intersection_of: R:1 X:6 / [Typedef] / id: excluded_subClassOf / is_metadata_tag: true / " +
        "[Typedef] / id: R:1 / is_transitive: true / transitive_over: R:2",
    ),
  );
  expect(formatAxioms(ontology)).toEqual([
    "R:1 o R:2 SubPropertyOf R:1",
    "Transitive: R:1",
    "X:1 EquivalentTo X:2 and (R:1 some X:6)",
    "X:1 SubClassOf R:1 exactly 2 X:5",
    "X:1 SubClassOf R:1 only X:4",
    "X:1 and (R:1 some X:3) SubClassOf X:2",
  ]);
  expect(ontology.getTerm(ontology.find("X:1") as number).excludedParents.map((id) => ontology.getId(id))).toEqual([
    "X:9",
  ]);
});

test("line endings, a byte-order mark and blank lines change nothing", async () => {
  const clean = createObo('[Term] / id: X:1 / name: a / def: "b" [] / [Term] / id: X:2 / is_a: X:1');
  const expected = getCanonicalContent(await loadOntologyText(clean));
  for (const text of [
    clean.replaceAll("\n", "\r\n"),
    clean.replaceAll("\n", "\r"),
    `\uFEFF${clean.trim()}`,
    clean.replaceAll("\n", " \n\n"),
  ]) {
    expect(getCanonicalContent(await loadOntologyText(text))).toEqual(expected);
  }
});

test.each([
  ['[Term] / id: X:1 / def: "cut sh', /:5: AX301 .*double quotes/],
  ['[Term] / id: X:1 / def: "text" [PMID:1', /:5: AX301 .*has no closing "\]"/],
  ['[Term] / id: X:1 / is_a: X:2 {source="a', /:5: AX301 .*have no closing "}"/],
  ["[Term] / id: X:1 / relationship: part_of", /:5: AX301 .*has no value/],
  ["[Term] / id: X:1 / is_a: X:2 X:3", /:5: AX301 "X:3" is unexpected/],
  ["[Term] / id: X:1 / <<<<<<< HEAD", /:5: AX301 .*not a "tag: value" line/],
  ["[Term] / id: X:1 / id: X:2", /:5: AX301 .*second id/],
  ["[Term] / name: a", /:3: AX301 .*no id/],
  ["[Ter", /:3: AX301 .*stanza header/],
])("%s is rejected with its line number", (lines, message) =>
  expect(loadOntologyText(createObo(lines))).rejects.toThrow(message),
);

test("truncation that leaves a valid line is detected from undeclared parents", async () => {
  const stanzas = Array.from({ length: 30 }, (_, index) => `[Term] / id: X:${index} / is_a: X:99 / name: term`).join(
    " / ",
  );
  await expect(loadOntologyText(createObo(stanzas).slice(0, -3))).rejects.toThrow(/:122: AX302 .*X:99/);
});

const leadingStanzas = Array.from(
  { length: 12 },
  (_, index) => `[Term] / id: X:${index + 10} / name: term / is_a: OTHER:1`,
);
const createOboEndingIn = (line: string) => createObo(`${leadingStanzas.join(" / ")} / ${line}`).trimEnd();

test.each([
  'def: "A text."',
  'synonym: "hepar" EXA',
  "xref: MES",
  "is_a: X:",
  "is_a: X:1",
  "relationship: part_of UBER",
  "relationship: part_of X:1",
  "[Term] / id: X:2",
])("a file that ends at %s is rejected as truncated, unless a line break follows", async (line) => {
  await expect(loadOntologyText(createOboEndingIn(line))).rejects.toThrow("AX302");
  await loadOntologyText(`${createOboEndingIn(line)}\n`);
});

test.each(['def: "A text." []', "xref: MESH:D1", "is_a: X:10 ! term", "is_a: OTHER:2", "[Typedef] / id: near"])(
  "a complete file may end in %s with no line break",
  async (line) =>
    expect(getCanonicalContent(await loadOntologyText(createOboEndingIn(line)))).toEqual(
      getCanonicalContent(await loadOntologyText(`${createOboEndingIn(line)}\n`)),
    ),
);

test("a very long word among qualifiers is scanned in linear time", async () => {
  const line = `relationship: R:1 X:5 {${"a".repeat(1_000_000)}, cardinality="2"}`;
  expect(formatAxioms(await loadOntologyText(createObo(`[Term] / id: X:1 / ${line}`)))).toEqual([
    "X:1 SubClassOf R:1 exactly 2 X:5",
  ]);
});

test.each([
  ["N-{2-[(ethyl)amino]}acetamide", "N-{2-[(ethyl)amino]}acetamide"],
  ['bis{tri}amine {source="X:2"} ! note', "bis{tri}amine"],
  ["cell { source = X:2 }", "cell"],
  ["cell {}", "cell"],
])("the name %s is %s", async (value, name) => {
  expect((await parseTerm(`name: ${value}`)).labels[0].text).toBe(name);
});

test("deprecated tag names are read", async () => {
  const { xrefs, consider } = await parseTerm("xref_unk: Y:1 / use_term: X:2");
  expect([xrefs, consider.length]).toEqual([["Y:1"], 1]);
});

test("owl-axioms may be bare axioms, over several lines", async () => {
  const lines = "owl-axioms: SubClassOf(:X_1 / owl-axioms: :X_2) SubClassOf(:X_2 :X_3) / [Term] / id: X:1";
  expect(formatAxioms(await loadOntologyText(createObo(lines)))).toEqual(["X:1 SubClassOf X:2", "X:2 SubClassOf X:3"]);
  await expect(loadOntologyText(createObo("owl-axioms: SubClassOf(:X_1 :X_2 / [Term] / id: X:1"))).rejects.toThrow(
    ":3: AX302",
  );
});

test("an import may be the id of an OBO ontology", async () => {
  const { missingImports } = await loadOntologyText(createObo("import: go"), { ignoreMissingImports: true });
  expect(missingImports).toEqual(["http://purl.obolibrary.org/obo/go.owl"]);
});

test.each([
  ["EX:lung_disease", "EX_#lung_disease", "EX:lung_disease"],
  ["MY_ORG:a_b", "MY_ORG_#a_b", "MY_ORG:a_b"],
  ["EX:a+b(c)", "EX_a%2Bb%28c%29", `${purl}EX_a+b(c)`],
  ["EX:a/b", "EX_a%2Fb", `${purl}EX_a/b`],
])("the id %s has the IRI %s, and the stored id %s resolves to it", async (id, name, storedId) => {
  const ontology = await loadOntologyText(createObo(`[Term] / id: ${id}`));
  const [entity] = ontology.listEntities("class");
  expect(ontology.syntax.getText(entity)).toBe(purl + name);
  expect(ontology.getId(entity)).toBe(id);
  for (const spelling of [id, storedId]) expect(ontology.find(spelling)).toBe(entity);
});

test("IRIs that abbreviate to the same CURIE get distinct ids, and only ROBOT's is written as the CURIE", async () => {
  const iris = ["X_#a_b", "X#_a_b", "X_a_b"].map((name) => purl + name);
  const ontology = await loadOntologyText(
    createOfnDocument(iris.map((iri) => `Declaration(Class(<${iri}>))`).join("")),
  );
  expect(iris.map((iri) => ontology.expandId(ontology.abbreviateIri(iri)))).toEqual(iris);
  expect(iris.map((iri) => toOboId(iri, new Map()))).toEqual(["X:a_b", iris[1], iris[2]]);
  const legacyOntology = await loadOntologyText(createOfnDocument(`Declaration(Class(<${iris[1]}>))`));
  expect(legacyOntology.expandId("X:a_b")).toBe(iris[1]);
});

test.each([
  ["near / xref: BFO:1 / xref: RO:2 / xref: RO:3", "RO:2", "BFO:1"],
  ["near / xref: BFO:1 / xref: BFO:2 / xref: Z:3", "BFO:2", "BFO:1"],
  ["R:1 / xref: RO:2", "RO:2", "R:1"],
  ["R:1 / xref: BFO:2", "R:1", "R:1"],
])("the Typedef %s is %s, and the stored id %s resolves to it", async (lines, id, storedId) => {
  const ontology = await loadOntologyText(createObo(`[Typedef] / id: ${lines}`));
  expect(ontology.listEntities("role").map((role) => ontology.getId(role))).toEqual([id]);
  expect(ontology.find(storedId)).toBe(ontology.find(id));
});

test("ontology annotations in the header are accepted, but a term with no stanza heading is rejected", async () => {
  const header = "name: My ontology / domain: anatomy / range: x / def: A text / is_obsolete: true";
  expect(formatAxioms(await loadOntologyText(createObo(`${header} / [Term] / id: X:1 / is_a: X:2`)))).toEqual([
    "X:1 SubClassOf X:2",
  ]);
  await expect(loadOntologyText(createObo("id: X:1 / name: liver"))).rejects.toThrow(
    /:4: AX301 This name has no \[Term\]/,
  );
});
