import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Int64Set } from "../../src/core/int64-set.ts";

test("Int64Set agrees with Set", async () => {
  const sameBucketValues = fc.bigInt(-50n, 50n).map((value) => value * 4093n);
  const values = fc.array(fc.oneof(sameBucketValues, fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)), { size: "large" });
  await fc.assert(
    fc.property(values, (inserted) => {
      const set = new Int64Set();
      expect([...inserted, ...inserted].filter((value) => set.add(value))).toEqual([...new Set(inserted)]);
    }),
  );
});
