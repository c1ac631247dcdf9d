import { expect, test } from "vitest";
import { CandidateSet, type ConjunctCandidate } from "../../src/definer/candidates/candidates.ts";
import { Query } from "../../src/definer/candidates/query.ts";
import { readDefinerModel } from "../../src/definer/create.ts";
import { LiteralDefinition } from "../../src/definer/decoding/literal.ts";
import { selectConjuncts } from "../../src/definer/decoding/selection.ts";
import { findUnmappedRanges } from "../../src/definer/decoding/unmapped.ts";
import { isA } from "../../src/definer/ontology-index/hierarchy.ts";
import { OntologyIndex } from "../../src/definer/ontology-index/ontology-index.ts";
import { formatTerm, formatTypedef, loadOntologyText } from "./support.ts";

const oboText = [
  "format-version: 1.2\n\n",
  ...["cell", "ovary", "bladder", "mucosa", "CD19", "IgD"].map((name, index) => formatTerm(`X:${index}`, name)),
  formatTerm("X:10", "renal cell", "is_a: X:0"),
  formatTerm("X:11", "gastric mucosa", "is_a: X:3"),
  ...Array.from({ length: 60 }, (_, index) => formatTerm(`Y:${index}`, `sort${index}`, "is_a: X:0")),
  formatTerm("X:12", "defined class", "intersection_of: X:3 / intersection_of: X:102 X:5"),
  formatTypedef("X:100", "part of"),
  formatTypedef("X:101", "lacks marker"),
  formatTypedef("X:102", "has marker"),
].join("");

/** Runs the selection with `scores` as the ranker's score for each conjunct, such as "part of: ovary". */
async function runSelection(definition: string, scores: Record<string, number>) {
  const ontology = await loadOntologyText(oboText);
  const ontologyIndex = new OntologyIndex(ontology, "en");
  const { hierarchy } = ontologyIndex;
  const query = new Query(ontologyIndex, { label: "newcomer", definition, language: "en" });
  const candidates = new CandidateSet(query);
  const ranked = Object.entries(scores).map(([conjunct, score]) => {
    const [target, role] = conjunct.split(": ").reverse();
    const candidate = candidates.addPair(
      role === undefined ? isA : hierarchy.roles.findIndex((id) => id >= 0 && ontology.label(id) === role),
      hierarchy.classes.find((id) => ontology.label(id) === target) as number,
    ) as ConjunctCandidate;
    return Object.assign(candidate, { entailedProbability: score, statedProbability: 0.7 * score });
  });
  const literal = new LiteralDefinition(candidates, ranked, readDefinerModel(), 0.3);
  return { query, ranked, literal, ...selectConjuncts(query, literal, [], 0.3) };
}

/** Returns "asserted" or the exclusion reason for each conjunct of `scores`. */
async function getOutcomes(definition: string, scores: Record<string, number>) {
  const { ranked, selected, exclusionReasons } = await runSelection(definition, scores);
  return ranked.map((candidate) => (selected.includes(candidate) ? "asserted" : exclusionReasons.get(candidate)));
}

test("a parent with a probability below 0.5 does not replace the genus, however general the genus is", async () => {
  expect(await getOutcomes("A cell that hums.", { cell: 0.55, "renal cell": 0.49 })).toEqual(["asserted", "guess"]);
  expect(await getOutcomes("A cell that hums.", { cell: 0.55, "renal cell": 0.54 })).not.toContain("guess");
});

test("a probable parent that is more specific than the genus is asserted beside the equivalence", async () => {
  const definition = "A cell that is part of the bladder.";
  const scores = { cell: 0.95, "part of: bladder": 0.95 };
  const { defining, selected } = await runSelection(definition, { ...scores, "renal cell": 0.96 });
  expect([defining?.length, selected.length]).toEqual([2, 3]);
  expect((await getOutcomes(definition, { ...scores, "renal cell": 0.55 }))[2]).toBe("narrower");
});

test("a low-scoring filler does not replace the more general one that the text mentions", async () => {
  const scores = { "part of: mucosa": 0.6, "part of: gastric mucosa": 0.55 };
  expect(await getOutcomes("A cell in the mucosa.", scores)).toEqual(["asserted", "guess"]);
});

test("a text with an explicit negation gets no inferred absence restriction", async () => {
  const scores = { "lacks marker: CD19": 0.5, "lacks marker: IgD": 0.9 };
  expect(await getOutcomes("A cell that lacks CD19.", scores)).toEqual(["asserted", "guess"]);
  expect(await getOutcomes("A cell that hums.", { "lacks marker: IgD": 0.9 })).toEqual(["asserted"]);
});

test("a low-scoring modifier of another noun is not a filler", async () => {
  expect(await getOutcomes("A cell of the ovary vein.", { "part of: ovary": 0.55 })).toEqual(["fragment"]);
  expect(await getOutcomes("A cell of the ovary.", { "part of: ovary": 0.55 })).toEqual(["asserted"]);
});

test("a mentioned class gets its most probable role, even if curators would rarely state it", async () => {
  const scores = { "part of: ovary": 0.33, "lacks marker: ovary": 0.31, "part of: bladder": 0.33 };
  expect(await getOutcomes("A cell of the ovary.", scores)).toEqual(["asserted", "unusual", "unusual"]);
  expect(await getOutcomes("A cell of the nasal mucosa.", { "part of: mucosa": 0.33 })).toEqual(["unusual"]);
});

test.each([
  ["A cell that lacks CD19.", "lacks marker", []],
  ["A cell that does not express CD19.", "lacks marker", []],
  ["A cell that is CD19-negative.", "lacks marker", []],
  ["A cell that is CD19-positive and round.", "has marker", ["round"]],
  ["A cell that lacks surface CD19.", "lacks marker", ["lacks surface"]],
])("%j, with the role %s, leaves %j unmapped", async (definition, role, expected) => {
  const { query, selected, literal } = await runSelection(definition, { cell: 0.9, [`${role}: CD19`]: 0.9 });
  const ranges = findUnmappedRanges(query, selected, literal);
  expect(ranges.map((range) => definition.slice(...query.text.getSpan(range)))).toEqual(expected);
});
