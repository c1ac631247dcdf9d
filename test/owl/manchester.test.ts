import * as fc from "fast-check";
import { expect, test } from "vitest";
import { limits } from "../../src/core/limits.ts";
import { loadOntology, parseOntology } from "../../src/owl/load.ts";
import { toFunctional } from "../../src/owl/model/functional.ts";
import { toManchester } from "../../src/owl/model/manchester.ts";
import { createTextSource } from "../support/files.ts";
import { createOfnDocument, getCanonicalContent, loadOntologyText } from "../support/ontologies.ts";

const header = "Prefix: : <http://purl.obolibrary.org/obo/X_>\nOntology:\n";
const parseManchester = (frames: string) =>
  parseOntology(createTextSource(`${header}${frames}\nDataProperty: d DataProperty: e`, 4096), "manchester");
const parseFunctional = (axioms: string) => parseOntology(createTextSource(createOfnDocument(axioms), 4096), "ofn");

test("the sample has the same content as its functional syntax", async () => {
  const [actual, expected] = await Promise.all(
    ["omn", "ofn"].map((extension) => loadOntology([`test/fixtures/samples/ontology.${extension}`])),
  );
  expect(getCanonicalContent(actual)).toEqual(getCanonicalContent(expected));
});

test.each([
  [
    "Class: A SubClassOf: B or not r some C and D",
    "SubClassOf(:A ObjectUnionOf(:B ObjectIntersectionOf(:D ObjectComplementOf(ObjectSomeValuesFrom(:r :C)))))",
  ],
  [
    "Class: A EquivalentTo: B that r max 1 and r Self",
    "EquivalentClasses(:A ObjectIntersectionOf(:B ObjectMaxCardinality(1 :r) ObjectHasSelf(:r)))",
  ],
  ["Prefix: b: <http://purl.obolibrary.org/obo/X_B> Class: A SubClassOf: b:", "SubClassOf(:A :B)"],
  ["Class: r some A SubClassOf: B", "SubClassOf(ObjectSomeValuesFrom(:r :A) :B)"],
  ['Class: A DisjointWith: Annotations: p "x", p "y" B, C', "DisjointClasses(:A :B) DisjointClasses(:A :C)"],
  [
    "Class: A SubClassOf: d some xsd:integer[<5,>=2]",
    'SubClassOf(:A DataSomeValuesFrom(:d DatatypeRestriction(xsd:integer xsd:maxExclusive "5"^^xsd:integer xsd:minInclusive "2"^^xsd:integer)))',
  ],
  [
    "ObjectProperty: r Characteristics: Transitive, Functional InverseOf: s Domain: A",
    "TransitiveObjectProperty(:r) FunctionalObjectProperty(:r) InverseObjectProperties(:r :s) ObjectPropertyDomain(:r :A)",
  ],
  [
    "Individual: i Facts: r j, not d 1.5f SameAs: k",
    'ObjectPropertyAssertion(:r :i :j) NegativeDataPropertyAssertion(:d :i "1.5"^^xsd:float) SameIndividual(:i :k)',
  ],
  [
    "DisjointProperties: d, e EquivalentProperties: r, s",
    "DisjointDataProperties(:d :e) EquivalentObjectProperties(:r :s)",
  ],
])("reads %s", async (frames, axioms) => {
  const expected = getCanonicalContent(await parseFunctional(axioms)).axioms;
  expect(getCanonicalContent(await parseManchester(frames)).axioms).toEqual(expected);
});

test("reads a definition's references, and obsoletion", async () => {
  const ontology = await parseManchester(`Class: A Annotations:
    Annotations: <http://www.geneontology.org/formats/oboInOwl#hasDbXref> "PMID:1"
    <http://purl.obolibrary.org/obo/IAO_0000115> "Class: # it's", owl:deprecated true`);
  expect(ontology.getTerm(ontology.find("X:A") as number)).toMatchObject({
    definitions: [{ text: "Class: # it's", sources: ["PMID:1"] }],
    obsolete: true,
  });
});

test("a formatted class expression parses to the same expression", async () => {
  const createCall = (name: string, ...operands: fc.Arbitrary<string>[]) =>
    fc.tuple(...operands).map((texts) => `${name}(${texts.join(" ")})`);
  const role = fc.constantFrom(":r", ":s", "ObjectInverseOf(:r)");
  const literal = fc.string().map((text) => `"${text.replace(/["\\]/g, "\\$&")}"@en`);
  const { expression } = fc.letrec<{ expression: string }>((tie) => ({
    expression: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(":A", ":B", "owl:Thing", "ObjectOneOf(:i :j)", "ObjectMaxCardinality(1 :r)"),
      createCall("ObjectHasSelf", role),
      createCall("ObjectHasValue", role, fc.constant(":i")),
      createCall("DataHasValue", fc.constant(":d"), literal),
      createCall("ObjectComplementOf", tie("expression")),
      createCall("ObjectIntersectionOf", tie("expression"), tie("expression")),
      createCall("ObjectUnionOf", tie("expression"), tie("expression")),
      createCall("ObjectSomeValuesFrom", role, tie("expression")),
      createCall("ObjectAllValuesFrom", role, tie("expression")),
      createCall("ObjectExactCardinality", fc.constant("2"), role, tie("expression")),
    ),
  }));
  const property = fc.asyncProperty(expression, async (functionalText) => {
    const { syntax, axioms } = await parseFunctional(`SubClassOf(:Z ${functionalText})`);
    const text = toManchester(syntax, syntax.getOperand(axioms[0], 1), (entity) => `<${syntax.getText(entity)}>`);
    const actual = await parseManchester(`Class: Z SubClassOf: ${text}`);
    expect(toFunctional(actual.syntax, actual.axioms[0])).toBe(toFunctional(syntax, axioms[0]));
  });
  await fc.assert(property, { seed: 22, numRuns: 200 });
});

test.each(["(", "not ", "r some ", "r some ("])("nesting of %j past the limit is rejected", (opening) =>
  expect(parseManchester(`Class: A SubClassOf: ${opening.repeat(100_000)}B`)).rejects.toThrow(/:3: AX304/),
);

test("nesting up to the limit is accepted", async () => {
  const ontology = await parseManchester(`Class: A SubClassOf: ${"r some ".repeat(limits.maxExpressionDepth)}B`);
  expect(ontology.axioms).toHaveLength(1);
});

test.each([
  ["Class: A\nSubClassOf: (B and C\n", /:4: AX301 Expected "\)", but found the end/],
  ["Class: A\nSubclassOf: B", /:4: AX301 .*found "SubclassOf:"/],
  ["Class: y:A", /:3: AX303/],
  ['Class: A Annotations: rdfs:label "a\n\n', /:3: AX301 The quote " is not closed/],
  ["Class: 'a cell'", /:3: AX301 .*quoted label/],
  [`Class: A ${"Annotations: ".repeat(1000)}`, /:3: AX304/],
])("invalid frame %# is rejected with its line", (frames, message) =>
  expect(loadOntologyText(header + frames)).rejects.toThrow(message),
);
