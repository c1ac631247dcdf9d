import { expect, test } from "vitest";
import { checkCorpus } from "../../scripts/corpus/load.ts";

test("the committed corpus is valid on the public texts", () => {
  const { documents, errors } = checkCorpus();
  expect(errors).toEqual([]);
  expect(documents.some(({ source }) => source !== "fictitious")).toBe(true);
});
