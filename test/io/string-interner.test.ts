import * as fc from "fast-check";
import { expect, test } from "vitest";
import { StringInterner } from "../../src/io/string-interner.ts";

test("assigns the same ids as a Map, in any batches", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "\0", "é", "😀"), maxLength: 6 });
  await fc.assert(
    fc.property(fc.array(fc.array(fc.oneof(text, fc.string()))), (batches) => {
      const interner = new StringInterner();
      const expectedIds = new Map<string, number>();
      for (const batch of batches)
        expect([...interner.internBatch(batch)]).toEqual(
          batch.map((item) => expectedIds.getOrInsert(item, expectedIds.size)),
        );
      expect(interner.size).toBe(expectedIds.size);
    }),
  );
});

test("distinguishes IRIs that differ only in their last digits", () => {
  const iris = Array.from({ length: 200_000 }, (_, index) => `http://example.org/X_${index}`);
  expect(new StringInterner().internBatch(iris).at(-1)).toBe(iris.length - 1);
});
