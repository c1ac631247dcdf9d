import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { fuzzReader } from "../../bench/fuzz/fuzzer.ts";
import { fixturesDirectory, readers, type SampleReader } from "../../bench/fuzz/readers.ts";
import { reviewReaders, storedReaders } from "../../bench/fuzz/stored.ts";
import { createTempDirectory } from "../support/files.ts";

/** A short run; `npm run fuzz` runs for minutes. */
async function findFailures(reader: SampleReader, runCount: number) {
  const directory = createTempDirectory();
  cpSync(fixturesDirectory, directory, { recursive: true });
  const failures: (string | undefined)[] = [];
  for await (const { failure } of fuzzReader(reader, directory, 1)) if (failures.push(failure) === runCount) break;
  return failures.filter(Boolean);
}

test.each([...readers, ...storedReaders, ...reviewReaders])(
  "$name gives a result or a coded error for a corrupt file",
  async (reader) => {
    expect(await findFailures(reader, 30)).toEqual([]);
  },
);

test("the fuzzer detects a crash, and a checksummed file that gives a different result", async () => {
  let callCount = 0;
  const read = async () => (++callCount === 2 ? JSON.parse("{") : callCount);
  expect(await findFailures({ name: "faulty", file: "notes.csv", kind: "checksummed", read }, 2)).toEqual([
    expect.stringContaining("SyntaxError"),
    "A corrupt file gave a different result.",
  ]);
});
