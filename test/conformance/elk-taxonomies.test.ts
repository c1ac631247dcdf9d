import { expect, test } from "vitest";
import { getDataPath } from "../../bench/data.ts";
import { createElkCommand } from "../../bench/java.ts";
import { createCliCommand, runCommand } from "../../bench/measure.ts";
import { decompressOntology, writeSyntheticOntology } from "../../bench/reasoner/inputs.ts";
import { diffTaxonomies, parseAxiomineTaxonomy, parseElkTaxonomy } from "../../bench/reasoner/taxonomies.ts";
import { loadOntology } from "../../src/owl/load.ts";

const createLargeInput = (name: string) => () => decompressOntology("reasoner", "large", `${name}.gz`);

test.each([
  ["emap", createLargeInput("emap.ofn"), 13_731],
  ["fly_anatomy", createLargeInput("fly_anatomy.ofn"), 7_797],
  ["not_galen", createLargeInput("not_galen.ofn"), 3_100],
  ["galen-el", createLargeInput("galen-el.nt"), 23_136],
  ["cl-edit", () => getDataPath("ontologies", "cl", "cl-edit.owl"), 7_928],
  ["doid", () => decompressOntology("ontologies", "doid", "doid.owl.gz"), 17_374],
  ["a SNOMED-shaped ontology", () => writeSyntheticOntology(10_000), 10_000],
])("the taxonomy of %s equals ELK's", async (_, getInputPath, classCount) => {
  const path = getInputPath();
  const actual = parseAxiomineTaxonomy(runCommand(createCliCommand("classify", path)), await loadOntology([path]));
  // Runs this short finish sooner without the optimizing JIT compiler.
  const expected = parseElkTaxonomy(runCommand(createElkCommand(path, "-XX:TieredStopAtLevel=1")));
  expect(diffTaxonomies(actual, expected).slice(0, 10)).toEqual([]);
  expect(actual.size).toBe(classCount);
});
