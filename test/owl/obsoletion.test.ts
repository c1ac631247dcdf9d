import { expect, test } from "vitest";
import { check } from "../../src/owl/check.ts";
import { oboInOwl } from "../../src/owl/model/namespaces.ts";
import { baseObo, defineCell, formatLogic, formatTerm } from "../definer/support.ts";
import { createOfnDocument, loadOntologyText } from "../support/ontologies.ts";

const labels = `AnnotationAssertion(rdfs:label :1 "cell") AnnotationAssertion(rdfs:label :2 "liver")
  AnnotationAssertion(rdfs:label :100 "part of")
  Declaration(Class(:1)) Declaration(Class(:2)) Declaration(ObjectProperty(:100))`;

test.each([
  'AnnotationAssertion(owl:deprecated :2 "True")',
  'AnnotationAssertion(owl:deprecated :2 " TRUE "^^xsd:boolean)',
  `SubClassOf(:2 <${oboInOwl}ObsoleteClass>)`,
  `SubObjectPropertyOf(:100 <${oboInOwl}ObsoleteProperty>)`,
])("no restriction uses an entity that is obsolete by %s", async (axiom) => {
  expect(formatLogic(await defineCell(createOfnDocument(`${labels} ${axiom}`)))).toBe("⊑ cell");
  expect(check(await loadOntologyText(createOfnDocument(`${labels} ${axiom}`))).findings).toEqual([]);
});

test("a class with owl:deprecated False is used as a filler", async () => {
  const proposal = await defineCell(createOfnDocument(`${labels} AnnotationAssertion(owl:deprecated :2 "False")`));
  expect(formatLogic(proposal)).toBe("≡ cell, 'part of' some liver");
});

test.each(["oboInOwl:ObsoleteClass", "ObsoleteClass"])("an OBO term with is_a: %s is obsolete", async (parent) => {
  expect(formatLogic(await defineCell(baseObo + formatTerm("X:2", "liver", `is_a: ${parent}`)))).toBe("⊑ cell");
});

const deprecations = [2, 101].map((id) => `AnnotationAssertion(owl:deprecated :${id} "true"^^xsd:boolean)`).join("");

async function findReferencedIds(text: string) {
  const { findings } = check(await loadOntologyText(text));
  return findings.map(({ kind, entities, because }) => `${kind} ${entities[0].id} ${because?.length}`);
}

test.each([
  ["SubClassOf(:1 :2) SubClassOf(:3 :2)", "X:2 2"],
  ["SubClassOf(:1 ObjectSomeValuesFrom(:100 ObjectIntersectionOf(:3 :2)))", "X:2 1"],
  ["EquivalentClasses(:2 ObjectSomeValuesFrom(:100 :3))", "X:2 1"],
  ["ObjectPropertyRange(:100 :2)", "X:2 1"],
  ["SubClassOf(:1 ObjectSomeValuesFrom(:101 :3))", "X:101 1"],
])("check reports the obsolete entity in %s", async (axioms, expected) => {
  expect(await findReferencedIds(createOfnDocument(deprecations + axioms))).toEqual([`obsolete-reference ${expected}`]);
});

test("check allows named parents of an obsolete class, and axioms about an obsolete property", async () => {
  const axioms = "SubClassOf(:2 :1) SubObjectPropertyOf(:101 :100) TransitiveObjectProperty(:101)";
  expect(await findReferencedIds(createOfnDocument(deprecations + axioms))).toEqual([]);
});

test("check reports an axiom that uses an alt_id", async () => {
  const text = baseObo + formatTerm("X:6", "duct", "alt_id: X:60") + formatTerm("X:7", "bile duct", "is_a: X:60");
  expect(await findReferencedIds(text)).toEqual(["obsolete-reference X:60 1"]);
});
