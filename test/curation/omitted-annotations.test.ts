import { expect, test } from "vitest";
import { createProposal } from "../support/patches.ts";
import { createBaseObo, createBaseOfn, createEditFile } from "./support.ts";

const editFiles = {
  OBO: createBaseObo({ 9: 'def: "A cell." [PMID:1] / comment: Seen in the liver.' }),
  "functional syntax": createBaseOfn(`AnnotationAssertion(rdfs:comment obo:X_9 "Seen in the liver.")
AnnotationAssertion(Annotation(<http://www.geneontology.org/formats/oboInOwl#hasDbXref> "PMID:1") obo:IAO_0000115 obo:X_9 "A cell.")`),
};

test.each(Object.entries(editFiles))("in %s, apply warns of a comment or reference that it omits", async (_, text) => {
  const applyDetails = async (comment: string, reference: string) => {
    const row = createProposal("X:9", "test cell", "", "[X:1]", { comment, references: [reference] });
    return (await createEditFile(text).apply([row])).warnings;
  };
  expect(await applyDetails("Seen in the liver.", "PMID: 1")).toEqual([]);
  expect(await applyDetails("Seen in the kidney.", "PMID:2")).toMatchObject(
    ["comment", "references"].map((column) => ({ code: "AX331", message: expect.stringContaining(`"${column}"`) })),
  );
});
