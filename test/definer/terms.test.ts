import { join } from "node:path";
import { expect, test } from "vitest";
import { loadTerms } from "../../src/definer/create.ts";
import { createTempDirectory } from "../support/files.ts";

test("a bare number is a PubMed id only under the heading PMID", async () => {
  const table = "label\tPMIDs\tsource\nliver cell\t11; 12,13|PMID: 14|doi:10.1/15\t16\n";
  const { terms } = await loadTerms(join(createTempDirectory({ "terms.tsv": table }), "terms.tsv"));
  expect(terms[0].references).toEqual(["PMID:11", "PMID:12", "PMID:13", "PMID: 14", "doi:10.1/15", "16"]);
});
