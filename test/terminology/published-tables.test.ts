import { join } from "node:path";
import { expect, test } from "vitest";
import { readVocabulary } from "../../src/terminology/load.ts";

async function readNames(fileName) {
  const path = join(import.meta.dirname, "../fixtures/samples", fileName);
  const batches = await Array.fromAsync(readVocabulary({ path }));
  return batches.flat().map(({ id, name, group }) => `${id} ${group} ${name}`);
}

test("ICD-10-CM's tabular list gives descriptions and inclusions, and no exclusions or placeholders", async () => {
  expect(await readNames("icd10cm-tabular.xml")).toEqual([
    "ICD10CM:K25 DISO Ulcer of the stomach",
    "ICD10CM:K25 DISO erosion of the stomach",
    "ICD10CM:K25.0 DISO Bleeding acute ulcer of the stomach",
    "ICD10CM:K25.0 DISO Bleeding stress ulcer",
  ]);
});

test("ICD-10-CM's index gives each path that has a code, in natural order", async () => {
  expect(await readNames("icd10cm-index.xml")).toEqual([
    "ICD10CM:K25 DISO stomach Ulcer",
    "ICD10CM:K25.0 DISO acute stomach Ulcer with bleeding",
  ]);
});

test("LOINC's table gives long and short names, and no keywords or deprecated terms", async () => {
  expect(await readNames("loinc.csv")).toEqual([
    "LOINC:1-8 PROC Examplase in Blood",
    "LOINC:1-8 PROC Exase Bld",
    "LOINC:3-4 PROC Examplase in Urine",
  ]);
});
