import { expect, test } from "vitest";
import { exportFormats, exportProposals } from "../../src/curation/export.ts";
import { loadProposals } from "../../src/curation/load.ts";
import { createDefiner, loadTerms } from "../../src/definer/create.ts";
import { createTempFile } from "../support/files.ts";
import { loadOntologyText } from "../support/ontologies.ts";
import { createProposal } from "../support/patches.ts";
import { createBaseObo, createBaseOfn, createEditFile } from "./support.ts";

const trackerItems = ["https://example.org/issues/1", "https://example.org/issues/2#note"];

test("a table's tracker items reach every export, and are read back", async () => {
  const table = createTempFile("terms.tsv", `Label\tTerm tracker item\nenigma\t${trackerItems.join(", ")}\n`);
  const { terms, warnings } = await loadTerms(table);
  expect(warnings).toEqual([]);
  const ontology = await loadOntologyText(createBaseObo());
  const proposals = createDefiner(ontology).define(terms);
  for (const format of exportFormats) {
    const text = [...exportProposals(proposals, ontology, format)].join("");
    for (const item of trackerItems) expect(text).toContain(item);
    if (format === "jsonl" || format === "tsv")
      expect((await loadProposals(createTempFile(`out.${format}`, text))).proposals).toMatchObject([{ trackerItems }]);
  }
});

test.each([
  ["OBO", createBaseObo(), `property_value: IAO:0000233 "${trackerItems[0]}" xsd:anyURI\n`],
  ["functional syntax", createBaseOfn(), `"${trackerItems[0]}"^^<http://www.w3.org/2001/XMLSchema#anyURI>)`],
])("apply adds a tracker item to %s once", async (_, text, expected) => {
  const file = createEditFile(text);
  const proposals = [createProposal("NEW:a", "enigma", "", "cell", { trackerItems })];
  await file.apply(proposals, { idRange: "X:20-29" });
  expect(file.read()).toContain(expected);
  expect((await file.apply(proposals, { idRange: "X:20-29" })).addedLines).toBe(0);
  const existing = [createProposal("X:20", "enigma", "", "", { trackerItems: [...trackerItems, "#3"] })];
  expect((await file.apply(existing)).addedLines).toBe(1);
});
