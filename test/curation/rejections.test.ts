import * as fc from "fast-check";
import { expect, test } from "vitest";
import { RejectionTable, requiredRejectionColumns } from "../../src/curation/formats/rejections.ts";
import { getConjunctKey } from "../../src/curation/review/decision.ts";
import { removeRejectedConjuncts } from "../../src/curation/review/rejections.ts";
import { createDefiner, loadOntology } from "../../src/index.ts";
import { readDelimited } from "../../src/io/table/delimited.ts";
import { createTextSource } from "../support/files.ts";

const ontology = await loadOntology(["examples/diseases.obo"]);
const definer = createDefiner(ontology);
const parseRejectionTable = async (text: string) =>
  RejectionTable.read(await readDelimited(createTextSource(text), requiredRejectionColumns));

async function defineWithRejections(terms: Record<string, string>, ...rows: string[]) {
  const { rejections } = await parseRejectionTable(["id\tlabel\trejected", ...rows].join("\n"));
  const proposals = definer.define(Object.entries(terms).map(([label, definition]) => ({ label, definition })));
  return removeRejectedConjuncts(definer, proposals, rejections).map(({ kind, parents, restrictions, considered }) => ({
    kind,
    labels: [...parents, ...restrictions.map(({ filler }) => filler)].map(({ label }) => label),
    alternatives: considered.parents.map(({ label }) => label),
  }));
}

const bacterial = { "bacterial pneumonia": "A pneumonia caused by bacteria." };

test.for([
  ["the same conjunct", "causative agent [EX:0000901] some bacteria [EX:0000201]", ["pneumonia"]],
  ["a narrower filler", "[EX:0000901] some organism [EX:0000200]", ["pneumonia"]],
  ["a narrower parent", "inflammatory disease [EX:0000003]", ["bacteria"]],
  ["a parent that has the restriction", "finding site [EX:0000902] some lung [EX:0000102]", ["bacteria"]],
  ["two conjuncts that imply it only together", "infectious disease [EX:0000002]", ["pneumonia"]],
] as const)("a rejection excludes %s, from the alternatives too", async ([, rejected, labels]) => {
  expect(await defineWithRejections(bacterial, `\tBacterial  Pneumonia\t${rejected}`)).toEqual([
    { kind: "subclass", labels, alternatives: [] },
  ]);
});

test("a rejection of a narrower class, or for another term, changes nothing", async () => {
  const rows = ["\tbacterial pneumonia\tviral pneumonia [EX:0000016]", "\tother\tpneumonia [EX:0000007]"];
  expect(await defineWithRejections(bacterial, ...rows)).toEqual(await defineWithRejections(bacterial));
});

test("a rejection also applies through other terms of the batch", async () => {
  const terms = {
    "viral carditis": "A carditis caused by a virus.",
    carditis: "An inflammatory disease of the heart.",
  };
  expect((await defineWithRejections(terms))[0].labels).toContain("carditis");
  const [child, parent] = await defineWithRejections(terms, "\tviral carditis\tinflammatory disease [EX:0000003]");
  expect(child.labels).toEqual(["virus"]);
  expect(parent.labels).toContain("inflammatory disease");
});

test("no equivalence makes an existing term a subclass of a class that was rejected for it", async () => {
  const [{ id }] = definer.define([{ label: "bacterial pneumonia" }]);
  const [proposal] = await defineWithRejections(bacterial, `EX:0000025\tpneumococcal pneumonia\t[${id}]`);
  expect(proposal).toMatchObject({ kind: "subclass", labels: ["pneumonia", "bacteria"] });
  expect((await defineWithRejections(bacterial))[0].kind).toBe("equivalent");
});

test("a row without ids, or a merge conflict marker, is rejected with its line number", async () => {
  for (const row of ["EX:1\tx\tpneumonia", "<<<<<<< HEAD\t\t", "\t\t[EX:1]"]) {
    await expect(parseRejectionTable(`id\tlabel\trejected\n${row}\n`)).rejects.toThrow("input:2: AX605");
  }
});

test("the table round-trips any labels", async () => {
  const tokens = [..."'\"“”‘’[](){};\\\t\n=@ ,é", "and", "some", "a"];
  const label = fc.array(fc.constantFrom(...tokens), { maxLength: 6 }).map((drawn) => drawn.join(""));
  await fc.assert(
    fc.asyncProperty(label, label, label, async (term, role, filler) => {
      const conjunct = {
        role: { id: "X:2", label: role },
        filler: { id: "X:3", label: filler },
        score: 1,
        evidence: [],
      };
      const table = new RejectionTable();
      table.add({ term: { id: "X:1", label: term }, conjunct });
      const { rejections } = await parseRejectionTable(table.serialize());
      expect(rejections.map((rejection) => [rejection.term.id, getConjunctKey(rejection.conjunct)])).toEqual([
        ["X:1", getConjunctKey(conjunct)],
      ]);
    }),
    { numRuns: 500 },
  );
});
