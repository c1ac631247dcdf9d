import * as fc from "fast-check";
import { expect, test } from "vitest";
import { BoundedCache, DirectMappedCache } from "../../src/core/cache.ts";
import { sortShortList } from "../../src/core/collections.ts";

test("sortShortList matches toSorted for any length, and is stable", async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(5), { maxLength: 30, size: "max" }), (keys) => {
      const items = keys.map((key, index) => ({ key, index }));
      const compareByKey = (a, b) => a.key - b.key;
      expect(sortShortList([...items], compareByKey)).toEqual(items.toSorted(compareByKey));
    }),
  );
});

test("a DirectMappedCache hit returns the row of the requested key, despite slot collisions", async () => {
  let hitCount = 0;
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.integer({ min: 1, max: 3 }), fc.nat(7)), { size: "medium" }), (keys) => {
      const cache = new DirectMappedCache(4, 2);
      for (const [low, high] of keys) {
        const slot = cache.getSlot(high << 29);
        const row = cache.data.subarray(cache.getRowOffset(slot), cache.getRowOffset(slot) + 2);
        if (cache.acquireSlot(slot, low, high << 29)) row.set([low, high]);
        else hitCount++;
        expect([...row]).toEqual([low, high]);
      }
    }),
  );
  expect(hitCount).toBeGreaterThan(100);
});

test("a BoundedCache holds maxSize entries, and evicts them all on the next insertion", () => {
  const cache = new BoundedCache<string, number[]>(2);
  expect(cache.set("a", [1])).toEqual([1]);
  cache.set("b", [2]);
  expect([cache.get("a"), cache.get("b")]).toEqual([[1], [2]]);
  cache.set("c", [3]);
  expect([cache.get("a"), cache.get("b"), cache.get("c")]).toEqual([undefined, undefined, [3]]);
});
