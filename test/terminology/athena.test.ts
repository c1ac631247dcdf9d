import { join } from "node:path";
import { expect, test } from "vitest";
import { fixturesDirectory } from "../../bench/fuzz/readers.ts";
import { openTable } from "../../src/io/table/open.ts";
import {
  conceptColumns,
  readOmopConcepts,
  relationshipColumns,
} from "../../src/terminology/formats/athena/mappings.ts";

test("a SNOMED CT concept is found by its IRI and by its prefixed id", async () => {
  const directory = join(fixturesDirectory, "samples", "athena");
  const ids = ["http://snomed.info/id/876543219999999105", "SCTID:876543219999999105"];
  const concepts = await readOmopConcepts(
    ids,
    await openTable(join(directory, "CONCEPT.csv"), conceptColumns),
    await openTable(join(directory, "CONCEPT_RELATIONSHIP.csv"), relationshipColumns),
  );
  expect(ids.map((id) => concepts.get(id)?.standardIds)).toEqual([[2000000002], [2000000002]]);
});
