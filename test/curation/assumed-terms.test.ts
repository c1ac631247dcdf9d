import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { AssumedTerms } from "../../src/curation/review/assumed-terms.ts";
import { internEntity } from "../../src/definer/axioms.ts";
import { createDefiner, loadOntology } from "../../src/index.ts";

const ontology = await loadOntology(["examples/diseases.obo"]);
const definer = createDefiner(ontology);
const parent = { id: "EX:0000007", label: "pneumonia", score: 1, evidence: [] };
const createTerm = (index: number, state: string) => {
  const id = `NEW:${index}`;
  return { id, label: id, kind: "subclass", parents: [parent], restrictions: [], state };
};
const isAssumed = ({ id }) =>
  definer.reasoner.isSubClassOf(internEntity(ontology, id), internEntity(ontology, parent.id));

test("withAssumptions assumes every accepted term except the current one, after any sequence of updates", async () => {
  const termIndex = fc.nat(29);
  const step = fc.tuple(
    fc.array(termIndex),
    fc.constantFrom("accepted", "pending", "applied"),
    termIndex,
    fc.boolean(),
  );
  const property = fc.property(fc.array(step), (steps) => {
    const assumed = new AssumedTerms(definer);
    const terms = Array.from({ length: 30 }, (_, index) => createTerm(index, "accepted"));
    assumed.update(terms);
    for (const [changedIndices, state, currentIndex, shouldRetract] of steps) {
      for (const index of changedIndices) terms[index] = createTerm(index, state);
      assumed.update(changedIndices.map((index) => terms[index]));
      const expected = terms.filter((term, index) => term.state === "accepted" && index !== currentIndex);
      expect(assumed.withAssumptions(terms[currentIndex], () => terms.filter(isAssumed))).toEqual(expected);
      if (shouldRetract) assumed.retractAll();
    }
    assumed.retractAll();
    expect(terms.filter(isAssumed)).toEqual([]);
  });
  await fc.assert(property, { seed: 1 });
});

test("iterating over the accepted terms re-assumes few of them at each step", () => {
  const assumed = new AssumedTerms(definer);
  const terms = Array.from({ length: 1000 }, (_, index) => createTerm(index, "accepted"));
  assumed.update(terms);
  const assume = vi.spyOn(definer.reasoner, "assume");
  for (const term of terms) assumed.withAssumptions(term, () => {});
  assumed.retractAll();
  expect(assume.mock.calls.flat(2).length / terms.length).toBeLessThan(50);
});
