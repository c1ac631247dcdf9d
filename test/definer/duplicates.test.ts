import { expect, test } from "vitest";
import { createDefiner, loadOntology } from "../../src/index.ts";

const definer = createDefiner(await loadOntology(["examples/diseases.obo"]));

test.each([
  ["viral pneumonia", "viral pneumonia"],
  ["carcinoma of lung", "lung carcinoma"],
  ["infection", "infectious disease"],
  ["the meningitis", "meningitis"],
  ["meningitis.", "meningitis"],
])("the label %s with no text is a duplicate of %s, and not its subclass", (label, existingLabel) => {
  const [{ parents, problems }] = definer.define([{ label }]);
  expect(parents.map((parent) => parent.label)).not.toContain(existingLabel);
  expect(problems).toContainEqual({ code: "AX411", message: expect.stringContaining(existingLabel) });
});

test("a leading single letter is part of the label", () => {
  expect(definer.define([{ label: "A virus" }])[0].problems.map(({ code }) => code)).not.toContain("AX411");
});
