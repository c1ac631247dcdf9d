import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { getDataPath } from "../../bench/data.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { nothing, thing } from "../../src/owl/model/syntax.ts";
import { Reasoner } from "../../src/owl/reasoner/reasoner.ts";

const directory = getDataPath("reasoner", "elk-tests");
const cases = readdirSync(directory)
  .filter((name) => name.endsWith(".owl"))
  .map((name) => name.slice(0, -4));

test("all of ELK's test cases are present", () => expect(cases).toHaveLength(66));

test.each(cases)("%s gives ELK's expected taxonomy", async (name) => {
  const ontology = await loadOntology([`${directory}/${name}.owl`]);
  const taxonomy = await loadOntology([`${directory}/${name}.taxonomy`]);
  const { syntax } = ontology;
  const reasoner = new Reasoner(ontology);

  // The expected subsumptions are the transitive closure of the taxonomy's edges.
  const edges = taxonomy.axioms.flatMap((axiom) => {
    const members = syntax.getOperands(syntax.copy(axiom, taxonomy.syntax));
    if (taxonomy.syntax.getKind(axiom) === "SubClassOf") return [members];
    return members.flatMap((sub) => members.map((other) => [sub, other]));
  });
  const classes = [...new Set([thing, nothing, ...ontology.listEntities("class"), ...edges.flat()])];
  const getExpectedSubsumers = (id: number) => {
    const subsumers = new Set([id, thing]);
    for (const reached of subsumers) for (const [sub, sup] of edges) if (sub === reached) subsumers.add(sup);
    return classes.filter((other) => subsumers.has(other) || subsumers.has(nothing));
  };
  const tabulateSubsumers = (getSubsumers: (id: number) => number[]) =>
    Object.fromEntries(
      classes.map((id) => [syntax.getText(id), getSubsumers(id).map((other) => syntax.getText(other))]),
    );
  expect(tabulateSubsumers((id) => classes.filter((other) => reasoner.isSubClassOf(id, other)))).toEqual(
    tabulateSubsumers(getExpectedSubsumers),
  );
});
