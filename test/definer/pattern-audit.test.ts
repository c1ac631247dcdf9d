import { expect, test } from "vitest";
import { audit } from "../../src/index.ts";
import { declare, definePhenotype, extendPhenotypes } from "../support/phenotypes.ts";
import { formatLogic, loadOntologyText } from "./support.ts";

const auditWith = async (axioms: string) => audit(await loadOntologyText(extendPhenotypes(axioms), "a.ofn"));
const text = "Increased size of the spleen.";

test("terms that follow their patterns have no finding", async () => {
  expect(await auditWith(definePhenotype("P_99", "enlarged spleen", text, "P_1", "Q_3", "A_10"))).toEqual([]);
});

test.each([
  ["a text", `AnnotationAssertion(obo:IAO_0000115 obo:P_99 "${text}")\n`],
  ["no text", ""],
])("a term with %s that fits a pattern gets the whole definition that it lacks", async (_, annotation) => {
  const findings = await auditWith(declare("P_99", "enlarged spleen", "P_1") + annotation);
  expect(findings).toMatchObject([{ id: "P:99", existing: true, problems: [] }]);
  expect(formatLogic(findings[0])).toMatch(
    /^≡ 'has part' some \('increased size' .*'characteristic of' some spleen\).*\)$/,
  );
});

test("a pattern's definition that another term has is not proposed", async () => {
  expect(await auditWith(declare("P_99", "enlarged liver", "P_1"))).toEqual([]);
});

test.each([
  ["Q_3", "A_11", "spleen (A:10), but the logical definition has retina (A:11)"],
  ["Q_3", "A_100", "spleen (A:10), but the logical definition has organ (A:100)"],
  ["Q_4", "A_10", "'increased size' (Q:3), but the logical definition has 'decreased size' (Q:4)"],
])("enlarged spleen, defined by %s and %s, disagrees with its label", async (quality, organ, expected) => {
  const findings = await auditWith(definePhenotype("P_99", "enlarged spleen", text, "P_1", quality, organ));
  expect(findings).toMatchObject([
    { id: "P:99", kind: "none", problems: [{ code: "AX362", message: `The label implies ${expected}.` }] },
  ]);
  expect(findings[0].considered).toMatchObject({
    parents: [],
    restrictions: [{ filler: { label: "increased size" } }],
  });
});

test("a definition that differs from its pattern only in a role has no finding", async () => {
  const term = definePhenotype("P_99", "enlarged spleen", text, "P_1", "Q_3", "A_10").replace("R_2", "R_4");
  expect(await auditWith(declare("R_4", "characteristic of part of", undefined, "ObjectProperty") + term)).toEqual([]);
});
