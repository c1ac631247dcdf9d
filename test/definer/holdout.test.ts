import * as fc from "fast-check";
import { expect, test } from "vitest";
import { axiomsOf } from "../../src/definer/axioms.ts";
import { createDefiner } from "../../src/definer/create.ts";
import { Hierarchy } from "../../src/definer/ontology-index/hierarchy.ts";
import { createHoldout } from "../../src/definer/training/holdout.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { toManchester } from "../../src/owl/model/manchester.ts";

const ontology = await loadOntology(["examples/diseases.obo"]);

test("a held-out term is removed from the ontology, and its axioms become the gold", () => {
  const id = ontology.find("EX:0000016") as number;
  const { ontology: remaining, examples } = createHoldout(new Hierarchy(ontology), [id], "en");
  expect([remaining.find("EX:0000016"), ontology.axioms.length - remaining.axioms.length]).toEqual([undefined, 1]);
  const [{ term, gold }] = examples;
  const formatExpression = (expression) =>
    toManchester(remaining.syntax, expression, (entity) => remaining.label(entity) ?? "");
  expect(term).toMatchObject({ label: "viral pneumonia", definition: "A pneumonia caused by a virus." });
  expect(gold.conjuncts.map(formatExpression).sort()).toEqual(["causative agent some virus", "pneumonia"]);
  expect(formatExpression(gold.definition)).toBe("pneumonia and (causative agent some virus)");
});

test("the proposals for random texts are jointly consistent, and their spans match their text", async () => {
  const definer = createDefiner(ontology);
  const word = fc.constantFrom(
    ..."A|the|that|that affects|caused by|causative agent|finding site|and|or|not|often|non-|,|.|It|(|)|😀|'".split(
      "|",
    ),
    ..."pneumonia|disease|carcinoma|lung|liver|virus|bacteria|fever|term 0|term 1|term 2".split("|"),
  );
  const text = fc.array(word, { maxLength: 12 }).map((words) => words.join(" "));
  await fc.assert(
    fc.property(fc.array(text, { minLength: 1, maxLength: 3 }), (texts) => {
      const proposals = definer.define(texts.map((definition, index) => ({ label: `term ${index}`, definition })));
      const axioms = proposals.flatMap((proposal) => axiomsOf(ontology, proposal));
      expect(definer.reasoner.whatIf(axioms, (changes) => changes)).toMatchObject({
        unsatisfiable: [],
        equivalent: [],
      });
      for (const { definition, unmapped, kind } of proposals) {
        for (const { text, span } of unmapped) expect(definition.slice(...span)).toBe(text);
        if (kind === "equivalent") expect(definition.split(".")[0]).not.toMatch(/often|\bor\b|not/);
      }
    }),
    { numRuns: 400 },
  );
});
