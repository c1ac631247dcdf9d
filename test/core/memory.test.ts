import { constants, PerformanceObserver } from "node:perf_hooks";
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { createHeapLimiter } from "../../src/core/memory.ts";

async function countForcedCollections(run) {
  const entries = [];
  const observer = new PerformanceObserver((list) => entries.push(...list.getEntries()));
  observer.observe({ type: "gc" });
  run();
  await setImmediate();
  entries.push(...observer.takeRecords());
  observer.disconnect();
  return entries.filter(({ detail }) => detail.flags & constants.NODE_PERFORMANCE_GC_FLAGS_FORCED).length;
}

test("a stream whose heap does not grow forces no collection", async () => {
  const limitHeap = createHeapLimiter();
  const count = await countForcedCollections(() => {
    for (let batch = 0; batch < 200; batch++) limitHeap();
  });
  expect(count).toBe(0);
});

test("a stream that retains 400 MB forces collections at growing intervals", async () => {
  const limitHeap = createHeapLimiter();
  const retained = [];
  const count = await countForcedCollections(() => {
    for (let batch = 0; batch < 100; batch++) {
      retained.push(new Array(500_000).fill(batch));
      limitHeap();
    }
  });
  expect(count).toBeGreaterThan(0);
  expect(count).toBeLessThan(13);
});
