import { expect, test } from "vitest";
import { createSeededRandom } from "../../../src/ml/random.ts";
import type { Construct } from "../../../src/owl/model/grammar.ts";
import { Ontology } from "../../../src/owl/model/ontology.ts";
import { nothing, thing } from "../../../src/owl/model/syntax.ts";
import { Reasoner } from "../../../src/owl/reasoner/reasoner.ts";
import { createNaiveReasoner } from "./reference.ts";

function createRandomOntology(seed: number) {
  const random = createSeededRandom(seed);
  const ontology = new Ontology();
  const { syntax } = ontology;
  const createIris = (prefix: string, count: number) => Array.from({ length: count }, (_, i) => syntax.iri(prefix + i));
  const [classes, roles, individuals] = [createIris("C", 9), createIris("r", 2 + (seed % 3)), createIris("i", 3)];
  const pickItem = <T>(items: T[]) => items[Math.floor(random() * items.length)];
  const [pickClass, pickRole, pickIndividual] = [classes, roles, individuals].map((ids) => () => pickItem(ids));
  const createExpression = (depth = 2): number => {
    const draw = random();
    if (depth === 0 || draw < 0.4) return draw < 0.01 ? thing : pickClass();
    if (draw < 0.8) return syntax.some(pickRole(), createExpression(depth - 1));
    return syntax.and([
      createExpression(depth - 1),
      createExpression(depth - 1),
      ...(draw > 0.96 ? [pickClass()] : []),
    ]);
  };
  const createChain = () =>
    syntax.create("ObjectPropertyChain", [pickRole(), pickRole(), ...(random() < 0.3 ? [pickRole()] : [])]);
  const templates: [number, Construct, ...(() => number)[]][] = [
    [16, "SubClassOf", pickClass, createExpression],
    [8, "SubClassOf", createExpression, createExpression],
    [8, "EquivalentClasses", pickClass, createExpression],
    [1, "DisjointClasses", pickClass, createExpression, createExpression],
    [2, "SubObjectPropertyOf", pickRole, pickRole],
    [3, "SubObjectPropertyOf", createChain, pickRole],
    [2, "TransitiveObjectProperty", pickRole],
    [1, "ReflexiveObjectProperty", pickRole],
    [1, "ObjectPropertyDomain", pickRole, createExpression],
    [2, "ObjectPropertyRange", pickRole, createExpression],
    [1, "ClassAssertion", createExpression, pickIndividual],
    [2, "ObjectPropertyAssertion", pickRole, pickIndividual, pickIndividual],
    [1, "SameIndividual", pickIndividual, pickIndividual],
    [1, "DifferentIndividuals", () => individuals[0], () => individuals[1]],
  ];
  const weighted = templates.flatMap((template) => Array.from({ length: template[0] }, () => template));
  const createAxioms = (count: number) =>
    Array.from({ length: count }, () => {
      const [, construct, ...operands] = pickItem(weighted);
      return syntax.create(
        construct,
        operands.map((operand) => operand()),
      );
    });
  for (const id of classes) ontology.declare(id, "class");
  for (const axiom of createAxioms(4 + (seed % 14))) ontology.add(axiom);
  return { ontology, syntax, classes, expression: createExpression, axioms: createAxioms };
}

const listSeeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);

test("agrees with a naive saturation on classes and expressions", () => {
  let completeCount = 0;
  for (const seed of listSeeds(1500)) {
    const { ontology, syntax, classes, expression: createExpression } = createRandomOntology(seed);
    const reasoner = new Reasoner(ontology);
    // Outside EL++, where a role chain violates the range restriction, the naive model is not even sound.
    if (reasoner.findProfileViolations().length > 0) continue;
    completeCount++;
    const concepts = [...classes, thing, nothing, createExpression(), createExpression(), createExpression()];
    const expected = createNaiveReasoner(syntax, ontology.axioms, concepts);
    const tabulateSubsumers = (isSubClassOf: typeof expected) =>
      concepts.map((sub) => concepts.filter((sup) => isSubClassOf(sub, sup)));
    expect(
      tabulateSubsumers((sub, sup) => reasoner.isSubClassOf(sub, sup)),
      `seed ${seed}`,
    ).toEqual(tabulateSubsumers(expected));
  }
  expect(completeCount).toBeGreaterThan(1200);
});

test("the taxonomy gives each class its direct parents", () => {
  for (const seed of listSeeds(300)) {
    const { ontology, classes, expression: createExpression } = createRandomOntology(seed);
    const reasoner = new Reasoner(ontology);
    const isStrictSubclass = (sub: number, sup: number) =>
      reasoner.isSubClassOf(sub, sup) && !reasoner.isSubClassOf(sup, sub);
    for (const id of [...classes, createExpression()].filter((id) => reasoner.isSatisfiable(id))) {
      const ancestors = classes.filter((other) => isStrictSubclass(id, other));
      expect(reasoner.getTaxonomyPosition(id), `seed ${seed}`).toEqual({
        satisfiable: true,
        parents: ancestors.filter((parent) => !ancestors.some((other) => isStrictSubclass(other, parent))),
        equivalents: [thing, ...classes].filter(
          (c) => c !== id && reasoner.isSubClassOf(id, c) && !isStrictSubclass(id, c),
        ),
      });
    }
  }
});

test("whatIf agrees with reasoning from scratch, and restores the reasoner's state", () => {
  for (const seed of listSeeds(600)) {
    const { ontology, classes, axioms: createAxioms } = createRandomOntology(seed);
    const reasoner = new Reasoner(ontology);
    const getPositions = (source: Reasoner) => classes.map((id) => source.getTaxonomyPosition(id));
    const before = getPositions(reasoner);
    const original = new Reasoner(ontology);
    reasoner.whatIf(createAxioms(3), () => reasoner.assume(createAxioms(2)));
    expect(getPositions(reasoner), `seed ${seed}`).toEqual(before);

    const added = createAxioms(1 + (seed % 3));
    const { changes, retract } = reasoner.assume(added);
    for (const axiom of added) ontology.add(axiom);
    const after = getPositions(new Reasoner(ontology));
    expect(getPositions(reasoner), `seed ${seed}`).toEqual(after);
    expect(changes.unsatisfiable).toEqual(classes.filter((_, i) => before[i].satisfiable && !after[i].satisfiable));
    expect(changes.moved).toEqual(
      classes
        .map((subclass, i) => ({
          subclass,
          parents: after[i].parents.filter((p) => !original.isSubClassOf(subclass, p)),
        }))
        .filter(({ parents }) => parents.length > 0),
    );
    expect(changes.equivalent.map(String).sort()).toEqual(
      classes
        .flatMap((id, i) =>
          after[i].equivalents.filter((c) => c < id && !before[i].equivalents.includes(c)).map((c) => `${c},${id}`),
        )
        .sort(),
    );
    retract();
    expect(getPositions(reasoner)).toEqual(before);
  }
});

test("a justification is minimal and entails its goal, and each step of its proof is entailed", () => {
  let proofCount = 0;
  for (const seed of listSeeds(200)) {
    const { ontology, syntax, classes } = createRandomOntology(seed);
    const reasoner = new Reasoner(ontology);
    const empty = new Reasoner(Object.assign(new Ontology(), { syntax }));
    const isEntailed = (goal: number, axioms: number[]) =>
      empty.whatIf(axioms, () => empty.isSubClassOf(syntax.getOperand(goal, 0), syntax.getOperand(goal, 1)));
    for (const superclass of [...classes.slice(1), nothing]) {
      const goal = syntax.createSubClassOf(classes[0], superclass);
      const proof = reasoner.prove(classes[0], superclass);
      expect(proof !== undefined).toBe(reasoner.isSubClassOf(classes[0], superclass));
      if (proof === undefined) continue;
      proofCount++;
      const stated = proof.filter((step) => step.isStated).map((step) => step.axiom);
      expect(stated.toSorted(), `seed ${seed}`).toEqual(reasoner.justify(classes[0], superclass)?.sort());
      expect(stated.every((axiom) => ontology.has(axiom))).toBe(true);
      expect(
        stated.some((axiom) =>
          isEntailed(
            goal,
            stated.filter((other) => other !== axiom),
          ),
        ),
      ).toBe(false);
      expect(proof.at(-1)?.axiom).toBe(goal);
      for (const { axiom, from } of proof.filter((step) => !step.isStated)) {
        expect(
          isEntailed(
            axiom,
            from.map((stepIndex) => proof[stepIndex].axiom),
          ),
        ).toBe(true);
      }
    }
  }
  expect(proofCount).toBeGreaterThan(200);
});
