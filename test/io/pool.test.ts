import { expect, test } from "vitest";
import { getPackagePath } from "../../src/io/files.ts";
import { mapInOrder, WorkerPool } from "../../src/io/pool.ts";

test.each([
  { title: "a large input starts its workers before its first task", size: 1000, expectedSize: 1e7, expectedCount: 1 },
  { title: "a small input starts no worker", size: 1000, expectedSize: 1e6, expectedCount: 0 },
  { title: "one large task starts no worker", size: 1e7, expectedSize: 1e7, expectedCount: 0 },
])("$title", async ({ size, expectedSize, expectedCount }) => {
  const pool = new WorkerPool(getPackagePath("dist", "tag-worker.js"), () => undefined, 1);
  const inputs = (async function* () {
    yield size;
  })();
  const options = { getSize: (input) => input, runLocally: () => pool.size, isAdaptive: true, expectedSize };
  const results = await Array.fromAsync(mapInOrder(pool, "unused", inputs, options));
  await pool.stopAllWorkers();
  expect(results).toEqual([[size, expectedCount]]);
});
