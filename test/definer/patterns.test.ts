import { beforeEach, describe, expect, test } from "vitest";
import { axiomsOf } from "../../src/definer/axioms.ts";
import { createDefiner } from "../../src/definer/create.ts";
import type { Definer } from "../../src/definer/definer.ts";
import { evaluateDefiner } from "../../src/definer/evaluation/evaluate.ts";
import { listConjuncts } from "../../src/definer/proposal.ts";
import { toManchester } from "../../src/owl/model/manchester.ts";
import type { Ontology } from "../../src/owl/model/ontology.ts";
import { organs, phenotypeOfn } from "../support/phenotypes.ts";
import { formatLogic, getProblemCodes, loadOntologyText } from "./support.ts";

let ontology: Ontology;
let definer: Definer;
beforeEach(async () => {
  ontology = await loadOntologyText(phenotypeOfn, "phenotypes.ofn");
  definer = createDefiner(ontology);
});

const defineTerm = (label: string, definition = "") => definer.define([{ label, definition }])[0];
const formatDefinition = (proposal) =>
  toManchester(ontology.syntax, axiomsOf(ontology, proposal)[0], (id) => ontology.label(id) ?? "term");

describe("a nested pattern", () => {
  test.each([
    ["enlarged spleen", "Increased size of the spleen.", "increased size"],
    ["small spleen", "", "decreased size"],
    ["abnormal spleen morphology", "Any anomaly of the organ that filters blood or stores it.", "morphology"],
    ["splenomegaly", "Increased size of the spleen.", "increased size"],
  ])("gives %s an equivalence with no named genus", (label, text, quality) => {
    expect(formatDefinition(defineTerm(label, text))).toContain(
      `has part some (${quality} and (characteristic of some spleen) and (has modifier some abnormal))`,
    );
    expect(defineTerm(label, text).kind).toBe("equivalent");
  });

  test("has the slot's span and the siblings that follow it as evidence", () => {
    const [{ evidence }] = defineTerm("enlarged spleen", "Increased size of the spleen.").restrictions;
    expect(evidence[0]).toEqual({ field: "label", span: [9, 15] });
    const siblingLabels = evidence.flatMap(({ like }) => (like ? ontology.label(ontology.find(like)) : []));
    expect(siblingLabels).toEqual(Array(3).fill(expect.stringMatching(/^enlarged /)));
  });

  test("names the phrase to import, and gives neither a fragment nor an imported parent", () => {
    const proposal = defineTerm("enlarged Harderian gland", "Increased size of the Harderian gland.");
    expect(proposal.problems).toMatchObject([{ code: "AX340", message: expect.stringContaining('"Harderian gland"') }]);
    expect(proposal.restrictions).toEqual([]);
    expect(proposal.parents.filter(({ id }) => !id.startsWith("P:"))).toEqual([]);
  });

  test.each([
    ["normal spleen morphology", "The spleen has its usual structure."],
    ["enlarged spleen or retina", "Increased size of the spleen or the retina."],
  ])("is not applied to %s", (label, text) => {
    expect(defineTerm(label, text).restrictions).toEqual([]);
  });

  test("reports a term that would repeat an existing definition", () => {
    expect(getProblemCodes(defineTerm("hepatomegaly", "Increased size of the liver."))).toContain("AX411");
  });

  test("keeps a conjunct that the others entail, as its siblings do", async () => {
    const redundantOfn = phenotypeOfn.replaceAll(
      /(?<=EquivalentClasses\(\S+ )(.*)\)\n/g,
      "ObjectIntersectionOf($1 ObjectSomeValuesFrom(obo:R_1 obo:Q_1)))\n",
    );
    const [proposal] = createDefiner(await loadOntologyText(redundantOfn, "a.ofn")).define([
      { label: "enlarged spleen" },
    ]);
    expect(proposal.restrictions.map(({ filler }) => filler.label).sort()).toEqual(["increased size", "quality"]);
    expect(proposal.pattern).toContain("'characteristic of' some {0}");
  });

  test("is described as data", () => {
    expect(definer.findPatterns("P:20")).toContainEqual({
      definition: expect.stringMatching(/^'has part' some \('increased size' and .*'characteristic of' some \{0\}/),
      labelTemplates: ["enlarged {0}"],
      textTemplates: ["increased size of {0}"],
      termCount: organs.length,
      examples: expect.arrayContaining([
        { id: "P:20", label: "enlarged liver", fillers: [{ id: "A:0", label: "liver" }] },
      ]),
    });
    expect(definer.findPatterns("P:404")).toEqual([]);
  });
});

describe("parents", () => {
  test.each([
    ["normal liver morphology", /abnormal|enlarged|small/],
    ["decreased liver weight", /enlarged/],
  ])("of %s do not have the opposite polarity", (label, opposite) => {
    expect(formatLogic(definer.define([{ label }], { minScore: 0.05 })[0])).not.toMatch(opposite);
  });

  test.each([
    ["abnormal gait width", "decreased gait width"],
    ["abnormal gait", "abnormal hindlimb gait"],
    ["abnormal spleen morphology", "enlarged spleen"],
  ])("include the row %s for the row %s, in either order, and not conversely", (parent, child) => {
    for (const labels of [
      [parent, child],
      [child, parent],
    ]) {
      const proposals = definer.define(labels.map((label) => ({ label })));
      const getParentLabels = (label: string) => proposals[labels.indexOf(label)].parents.map((other) => other.label);
      expect(getParentLabels(child)).toEqual([parent]);
      expect(getParentLabels(parent)).not.toContain(child);
    }
  });

  test("do not include a row of the opposite polarity", () => {
    const labels = ["decreased gait width", "increased gait width", "normal gait width", "abnormal gait width"];
    const proposals = definer.define(labels.map((label) => ({ label })));
    const getRowParents = (proposal) =>
      listConjuncts(proposal).flatMap(({ label }) => (labels.includes(label) ? label : []));
    expect(proposals.map(getRowParents)).toEqual([["abnormal gait width"], ["abnormal gait width"], [], []]);
  });
});

test("a backtest scores whole equivalences, and counts the classes that it does not test", async () => {
  expect(await evaluateDefiner(ontology)).toMatchObject({
    terms: 20,
    equivalences: { gold: 20, proposed: 20, correct: 20 },
    foreignParents: 0,
    omitted: { imported: 18, nonLeaf: 11, notSampled: 0 },
  });
});
