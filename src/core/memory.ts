import { sumBy } from "./collections.ts";
import { AxiomineError } from "./error.ts";

/** V8's `heap_size_limit` includes the young generation, which is at most this large by default. */
const maxYoungGenerationBytes = 96 * 2 ** 20;
/** A machine with little memory has a smaller young generation, so the old one is at least this fraction of the limit. */
const minOldGenerationFraction = 0.4;
/** Fractions of the heap. V8 may abort above 0.8, and a large table needs capacity to double. */
const [gcThresholdFraction, maxHeapFraction] = [0.8, 0.7];

const bytesPerCheck = 200_000;
/** A large heap may grow by a fraction of its size, so that collections take linear time if the caller retains results. */
const [minGrowthBytes, minGrowthFraction] = [24 * 2 ** 20, 0.25];

let uncheckedBytes = 0;
let forceGc: (() => void) | undefined;

/** Forces a garbage collection. Node has no other API for it. */
function collectGarbage(): void {
  if (forceGc === undefined) process.getBuiltinModule("node:v8").setFlagsFromString("--expose-gc");
  forceGc ??= process.getBuiltinModule("node:vm").runInNewContext("gc");
  forceGc?.();
}

/**
 * Returns a function to call between the batches of a stream. V8 lets the old generation grow to several times its live
 * size, so the function forces a collection once it has grown by `minGrowthBytes` since the last one. It does so no more
 * often, because a collection between batches discards the optimized code of every class that has no live instance.
 */
export function createHeapLimiter(): () => void {
  let previousBytes = Infinity;
  let collectedBytes = 0;
  return (): void => {
    const usedBytes = getOldGenerationBytes();
    if (usedBytes < previousBytes) collectedBytes = usedBytes;
    previousBytes = usedBytes;
    if (usedBytes - collectedBytes < Math.max(minGrowthBytes, minGrowthFraction * collectedBytes)) return;
    collectGarbage();
    previousBytes = Infinity;
  };
}

function getOldGenerationBytes(): number {
  const spaces = process.getBuiltinModule("node:v8").getHeapSpaceStatistics();
  return sumBy(spaces, (space) => (space.space_name.startsWith("new_") ? 0 : space.space_used_size));
}

/**
 * If objects from one allocation site were long-lived, as while a vocabulary loads, V8 allocates all later ones in the
 * old generation. A stream then needs more collections from `createHeapLimiter`. This affects the whole process, so the
 * library never calls it.
 */
export function disablePretenuring(): void {
  process.getBuiltinModule("node:v8").setFlagsFromString("--no-allocation-site-pretenuring");
}

/**
 * Records that about `byteCount` bytes may be retained, and checks the heap every `bytesPerCheck`. It is cheap enough
 * for any loop.
 */
export function trackAllocation(byteCount: number, file?: string): void {
  uncheckedBytes += byteCount;
  if (uncheckedBytes < bytesPerCheck) return;
  uncheckedBytes = 0;
  checkMemory(file);
}

/**
 * Throws AX109 if the heap is nearly full, or would be with `additionalBytes`. V8's own out-of-memory abort cannot be
 * caught.
 */
export function checkMemory(file?: string, additionalBytes = 0): void {
  const v8 = process.getBuiltinModule("node:v8");
  const limitBytes = v8.getHeapStatistics().heap_size_limit;
  const heapBytes = Math.max(limitBytes - maxYoungGenerationBytes, limitBytes * minOldGenerationFraction);
  const getUsedFraction = (): number => (v8.getHeapStatistics().used_heap_size + additionalBytes) / heapBytes;
  if (getUsedFraction() < gcThresholdFraction) return;
  // Much of the used heap may be garbage.
  collectGarbage();
  if (getUsedFraction() < maxHeapFraction) return;
  const megabytes = Math.round(heapBytes / 2 ** 20);
  throw new AxiomineError({
    code: "AX109",
    file,
    message: `The input needs more than the ${megabytes.toLocaleString("en")} MB of Node's heap limit.`,
    hint: `Raise the limit, as with NODE_OPTIONS=--max-old-space-size=${4 * megabytes}, or split the input.`,
  });
}
