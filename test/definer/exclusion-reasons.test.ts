import { beforeEach, expect, test } from "vitest";
import { audit } from "../../src/curation/audit.ts";
import { formatConjunctLabels } from "../../src/curation/formats/pretty.ts";
import { createDefiner } from "../../src/definer/create.ts";
import type { Definer } from "../../src/definer/definer.ts";
import { listConjuncts } from "../../src/definer/proposal.ts";
import {
  formatLogic,
  formatTerm,
  formatTypedef,
  getProblemCodes,
  getUnmappedTexts,
  loadOntologyText,
} from "./support.ts";

const organs = "liver kidney lung heart capsule tongue stomach bladder thymus pancreas ovary retina".split(" ");
const cells = "fibroblast macrophage pericyte adipocyte neuron melanocyte".split(" ");

/** Each cell type in each organ but the last two, always with the same verb and role. */
const trainingObo = [
  "format-version: 1.2\n\n",
  formatTerm("X:1", "cell"),
  formatTerm("X:2", "organ"),
  formatTerm("X:4", "wall", "is_a: X:2"),
  formatTerm("X:5", "stomach wall", "is_a: X:4"),
  formatTerm("X:6", "glial cell", "is_a: X:1"),
  formatTerm("X:7", "wrapping glial cell", 'synonym: "glial cell" BROAD [] / is_a: X:6'),
  ...organs.map((name, index) => formatTerm(`O:${index}`, name, "is_a: X:2")),
  ...cells.map((name, index) => formatTerm(`C:${index}`, name, "is_a: X:1")),
  ...organs.slice(0, -2).flatMap((organ, organIndex) =>
    cells.map((cell, cellIndex) => {
      const logic = `intersection_of: C:${cellIndex} / intersection_of: X:100 O:${organIndex}`;
      return formatTerm(
        `T:${organIndex}0${cellIndex}`,
        `${organ} ${cell}`,
        `def: "A ${cell} that resides in the ${organ}." [] / ${logic}`,
      );
    }),
  ),
  formatTypedef("X:100", "part of"),
].join("");

let definer: Definer;
beforeEach(async () => {
  definer = createDefiner(await loadOntologyText(trainingObo));
});

function defineTerm(label: string, definition: string, minScore?: number) {
  const [proposal] = definer.define([{ label, definition }], { minScore });
  const exclusionReasons = listConjuncts(proposal.considered).map((conjunct) => [
    formatConjunctLabels(conjunct),
    conjunct.objection,
  ]);
  return { proposal, logic: formatLogic(proposal), exclusionReasons: Object.fromEntries(exclusionReasons) };
}

test("a role is asserted under its associated verb, and excluded under another verb", () => {
  expect(defineTerm("special neuron", "A neuron that resides in the retina.").logic).toContain("'part of' some retina");
  for (const [label, text] of [
    ["special neuron", "A neuron that projects to the retina."],
    ["special neuron", "A neuron that is large and sends axons to the retina."],
    ["retina-projecting neuron", "A neuron that innervates the retina."],
  ]) {
    expect(defineTerm(label, text, 0.05)).toMatchObject({ exclusionReasons: { "'part of' some retina": "verb" } });
  }
});

test('the head of "the capsule of the ovary" is excluded as a fragment', () => {
  const { logic, exclusionReasons } = defineTerm(
    "ovary capsule fibroblast",
    "A fibroblast of the capsule of the ovary.",
    0.001,
  );
  expect(logic).toContain("'part of' some ovary");
  expect(exclusionReasons["'part of' some capsule"]).toBe("fragment");
});

test.each([
  ["special cell", "A precursor of a neuron."],
  ["neuron precursor", "A precursor of a neuron."],
  ["special cell", "A cell that is surrounded by a neuron."],
  ["special cell", "A cell that touches a neuron."],
])("the related class in %s: %j is not a parent", (label, text) => {
  expect(
    defineTerm(label, text, 0.05)
      .proposal.parents.map((parent) => parent.label)
      .join(),
  ).not.toContain("neuron");
});

test.each(["A form of neuron.", "Any one of the neurons."])("the object in %j may be a parent", (text) => {
  const { proposal, exclusionReasons } = defineTerm("special thing", text, 0.01);
  expect([...proposal.parents, ...proposal.considered.parents].map(({ label }) => label)).toContain("neuron");
  expect(exclusionReasons.neuron).not.toBe("verb");
});

test("a negation in the text overrides the pattern of the label", () => {
  expect(defineTerm("retina neuron", "A small neuron.").logic).toBe("≡ neuron, 'part of' some retina");
  expect(defineTerm("retina neuron", "A neuron that is not in the retina.", 0.05).logic).not.toContain("retina");
});

test("a role is not asserted in the opposite direction", async () => {
  const stanzas = ["blast", "stem", "bud"].map((name, index) =>
    formatTerm(
      `T:99${index}`,
      `${name} cell`,
      `def: "A cell that develops from a ${cells[index]}." [] / is_a: X:1 / relationship: X:101 C:${index}`,
    ),
  );
  definer = createDefiner(
    await loadOntologyText(trainingObo + stanzas.join("") + formatTypedef("X:101", "develops from")),
  );
  expect(defineTerm("special cell", "A cell that develops from a neuron.").logic).toContain(
    "'develops from' some neuron",
  );
  expect(defineTerm("special cell", "A cell that develops into a neuron.", 0.01).logic).not.toContain(
    "'develops from' some neuron",
  );
});

test.each([
  ["big ovary neuron", "A big neuron of the ovary."],
  ["special fibroblast", "A fibroblast that resides in the capsule of the ovary."],
])("%s is not equivalent to a flat pattern that says less than it does", (label, text) => {
  expect(defineTerm(label, text).proposal.kind).toBe("subclass");
});

test("a duplicate is not made a subclass of the term that it duplicates", () => {
  const { proposal, logic } = defineTerm("liver pericyte", "A small pericyte.");
  expect(getProblemCodes(proposal)).toEqual(["AX411"]);
  expect(logic).not.toContain("liver pericyte");
});

test("a more specific class that only has the genus's words in common does not replace it", () => {
  const { logic, exclusionReasons } = defineTerm("special glial cell", "A glial cell that hums.", 0.001);
  expect(logic).toBe("⊑ 'glial cell'");
  expect(exclusionReasons["'wrapping glial cell'"]).toBe("guess");
});

test("a term whose text mentions no parent gets a fallback parent", () => {
  const { proposal } = defineTerm("liver lodger", "Whatever resides in the liver.");
  expect(proposal.parents).toMatchObject([{ label: "cell" }]);
});

test("unmapped spans are split at clause boundaries", () => {
  const { proposal } = defineTerm("odd neuron", "A neuron that is part of the claustrum and hums old and new tunes.");
  expect(getUnmappedTexts(proposal)).toEqual(["claustrum", "hums old and new tunes"]);
  const { proposal: negatedProposal } = defineTerm("odd neuron", "A neuron with spikes and no tunes.");
  expect(getUnmappedTexts(negatedProposal)).toEqual(["spikes", "no tunes"]);
});

test("every alternative above the score threshold has an exclusion reason", () => {
  const terms = organs.flatMap((organ, index) => [
    { label: `big ${organ} neuron`, definition: `A big neuron of the ${organ}.` },
    { label: `neuron ${index}`, definition: `A neuron that often resides in the ${organ}.` },
  ]);
  const highScoring = definer
    .define(terms)
    .flatMap(({ considered }) => listConjuncts(considered).filter((conjunct) => conjunct.score > 0.3));
  expect(highScoring.length).toBeGreaterThan(0);
  expect(highScoring.filter(({ objection }) => objection === undefined)).toEqual([]);
});

test("an audit reports a class only if the term contains every word of its name", async () => {
  const getFindings = async (location: string) => {
    const stanza = formatTerm(
      "T:9",
      `odd pericyte`,
      `def: "A pericyte that resides in the ${location}." [] / is_a: C:2`,
    );
    const findings = audit(await loadOntologyText(trainingObo + stanza), { minScore: 0.05 });
    return findings
      .filter(({ id }) => id === "T:9")
      .map(formatLogic)
      .join();
  };
  expect(await getFindings("stomach wall")).toContain("'stomach wall'");
  expect(await getFindings("stomach lining")).not.toContain("'stomach wall'");
});

test("an audit ranks an inconsistent stated genus first, and drops an inconsistent inferred parent", async () => {
  const getFindings = async (genus: string) => {
    const stanzas = [
      formatTerm("X:8", "gliding cell", "is_a: X:1 / disjoint_from: C:2"),
      formatTerm("T:8", "plain neuron", 'def: "A neuron that resides in the retina." [] / is_a: C:4'),
      formatTerm("T:9", "gliding oddity", `def: "A ${genus} that hums." [] / is_a: C:2`),
    ];
    const findings = audit(await loadOntologyText(trainingObo + stanzas.join("")), { minScore: 0.05 });
    return findings.map((finding) => [finding.id, ...getProblemCodes(finding)].join(" "));
  };
  expect(await getFindings("gliding cell")).toEqual(["T:9 AX410", "T:8"]);
  expect(await getFindings("gliding round cell")).toEqual(["T:8"]);
});
