import { expect, test } from "vitest";
import { Reasoner } from "../../../src/owl/reasoner/reasoner.ts";
import { createOfnDocument, loadOntologyText } from "../../support/ontologies.ts";

/** In `axioms`, `some` and `and` abbreviate ObjectSomeValuesFrom and ObjectIntersectionOf. */
async function createReasoner(axioms: string) {
  const ontology = await loadOntologyText(
    createOfnDocument(axioms.replaceAll("some(", "ObjectSomeValuesFrom(").replaceAll("and(", "ObjectIntersectionOf(")),
  );
  const reasoner = new Reasoner(ontology);
  const getId = (name: string) => ontology.find(name.includes(":") ? name : `X:${name}`) as number;
  return {
    ontology,
    reasoner,
    getId,
    violations: reasoner.findProfileViolations().map(({ kind, used, axioms }) => `${axioms.length} ${kind} ${used}`),
  };
}

test.each([
  ["a union as a premise", "SubClassOf(:A some(:r :C)) SubClassOf(some(:r ObjectUnionOf(:C :D)) :B)", []],
  ["a complement as a conclusion", "SubClassOf(:A and(:C ObjectComplementOf(:C))) SubClassOf(:B :B)", []],
  ["Self", "SubClassOf(:A ObjectHasSelf(:r)) ObjectPropertyRange(:r :B)", []],
  [
    "Self under a super-role",
    "SubClassOf(:A ObjectHasSelf(:r)) SubObjectPropertyOf(:r :s) SubClassOf(ObjectHasSelf(:s) :B)",
    ["1 ObjectHasSelf partly"],
  ],
  ["has-value", "SubClassOf(:A ObjectHasValue(:r :i)) ClassAssertion(:C :i) SubClassOf(some(:r :C) :B)", []],
  [
    "an asserted range",
    "SubClassOf(:A ObjectHasValue(:r :j)) ObjectPropertyAssertion(:s :i :j) ObjectPropertyRange(:s :C) SubClassOf(some(:r :C) :B)",
    [],
  ],
  [
    "a negative assertion",
    "ObjectPropertyAssertion(:r :i :j) NegativeObjectPropertyAssertion(:r :i :j) DisjointClasses(:A :B)",
    [],
  ],
  [
    "a cycle",
    "SubClassOf(:A :C) SubClassOf(:C :B) SubClassOf(:B :A) SubObjectPropertyOf(:r :s) SubObjectPropertyOf(:s :r)",
    [],
  ],
  [
    "the EL part of an axiom",
    "SubClassOf(:A and(:C some(:r :D) ObjectAllValuesFrom(:r :E))) EquivalentClasses(:B and(:C some(:r :D)))",
    ["1 ObjectAllValuesFrom partly"],
  ],
  [
    "an axiom among ignored ones",
    "SubClassOf(:A :B) InverseObjectProperties(:r :s) FunctionalObjectProperty(:r) FunctionalObjectProperty(:s)",
    ["2 FunctionalObjectProperty none", "1 InverseObjectProperties none"],
  ],
  [
    "a chain that violates the range restriction",
    "SubClassOf(:A :B) SubObjectPropertyOf(ObjectPropertyChain(:r :s) :r) ObjectPropertyRange(:r :C)",
    ["1 RangeOfChain partly"],
  ],
])("A is a subclass of B by %s", async (_, axioms, expectedViolations) => {
  const { reasoner, getId, violations } = await createReasoner(axioms);
  expect(reasoner.isSubClassOf(getId("A"), getId("B"))).toBe(true);
  expect(reasoner.prove(getId("A"), getId("B"))?.length).toBeGreaterThan(0);
  expect(violations).toEqual(expectedViolations);
});

test("a property chain applies only in its declared order", async () => {
  const { ontology, reasoner, getId } = await createReasoner(`SubObjectPropertyOf(ObjectPropertyChain(:in :partOf) :in)
    SubClassOf(:liver some(:partOf :abdomen)) SubClassOf(:6 and(:cell some(:in :liver))) SubClassOf(:7 and(:cell some(:partOf some(:in :abdomen))))`);
  const { syntax } = ontology;
  const term = syntax.iri("urn:new");
  const definition = syntax.equivalent(term, syntax.and([getId("cell"), syntax.some(getId("in"), getId("abdomen"))]));
  expect(reasoner.whatIf([definition], ({ moved }) => moved)).toEqual([
    { subclass: getId("6"), parents: [term] },
    { subclass: term, parents: [getId("cell")] },
  ]);
});

test("the justification of an unsatisfiable new class includes the range axiom", async () => {
  const { ontology, reasoner, getId } = await createReasoner(
    "DisjointClasses(:40 :41) SubClassOf(:4 :41) ObjectPropertyRange(:102 :40) SubClassOf(:1 :40)",
  );
  const { syntax } = ontology;
  const term = syntax.iri("urn:new");
  const definition = syntax.equivalent(term, syntax.and([getId("1"), syntax.some(getId("102"), getId("4"))]));
  reasoner.whatIf([definition], ({ unsatisfiable }) => {
    expect(unsatisfiable).toEqual([term]);
    expect(reasoner.justify(term, getId("owl:Nothing"))?.sort()).toEqual(
      [...ontology.axioms.slice(0, 3), definition].sort(),
    );
  });
});

test("DisjointClasses of many classes does not create a rule per pair", async () => {
  const classes = Array.from({ length: 20_000 }, (_, index) => `:${index}`).join(" ");
  const { reasoner, getId } = await createReasoner(`DisjointClasses(${classes}) SubClassOf(:A and(:17 :19000))`);
  expect([reasoner.isSatisfiable(getId("A")), reasoner.isSatisfiable(getId("17"))]).toEqual([false, true]);
});
