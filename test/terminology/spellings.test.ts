import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildSpellingIndex, computeEditDistance, SpellingSearch } from "../../src/terminology/spellings.ts";
import { TextList } from "../../src/text/text-list.ts";

function computeNaiveEditDistance(a: string, b: string): number {
  if (a === "" || b === "") return a.length + b.length;
  const substitutionCost = computeNaiveEditDistance(a.slice(1), b.slice(1)) + Number(a[0] !== b[0]);
  return Math.min(
    substitutionCost,
    computeNaiveEditDistance(a.slice(1), b) + 1,
    computeNaiveEditDistance(a, b.slice(1)) + 1,
  );
}

function findSimilarStems(text: string, stems: string[]) {
  const texts = new TextList();
  for (const stem of stems) texts.add(stem);
  return new SpellingSearch(texts, buildSpellingIndex(stems)).findSimilar(text).map(({ stem }) => stems[stem]);
}

test("computeEditDistance equals the naive Levenshtein distance, after any common prefix", async () => {
  const word = fc.string({ unit: fc.constantFrom(..."abc"), maxLength: 6 });
  await fc.assert(
    fc.property(word, word, word, (prefix, a, b) => {
      expect(computeEditDistance(prefix + a, prefix + b, prefix.length)).toBe(computeNaiveEditDistance(a, b));
    }),
  );
});

test.each([1, 2, 3, 4, 5, 6, 7, 8])("each of %i similarly spelled stems is found", (count) => {
  const stems = [..."abcdefgh"].slice(0, count).map((letter) => `pneumon${letter}`);
  expect(findSimilarStems("pneumonx", stems)).toEqual(stems);
});

test("an antonym is not a spelling variant", () => {
  expect(findSimilarStems("hipotenssion", ["hipertension", "hipotension"])).toEqual(["hipotension"]);
});
