import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AxiomineError } from "../../src/core/error.ts";
import { createSeededRandom } from "../../src/ml/random.ts";
import { mutateSample } from "./mutations.ts";
import { type SampleReader, serializeResult } from "./readers.ts";

/** A sample takes a few milliseconds, and linear-time work on its longest mutation takes well under a second. */
const maxCpuSeconds = 2;

export interface FuzzOutcome {
  readonly kind: "result" | "rejection" | "failure";
  /** Describes the failure, if `kind` is "failure". */
  readonly failure?: string;
  readonly input: Buffer;
}

/** Runs `reader` on an endless sequence of mutations of its sample, in `directory`, which is a copy of the fixtures. */
export async function* fuzzReader(reader: SampleReader, directory: string, seed: number): AsyncGenerator<FuzzOutcome> {
  const getSamplePath = (name: string): string => join(directory, "samples", name);
  const path = getSamplePath(reader.file);
  const sample = readFileSync(path);
  const expected = serializeResult(await reader.read({ path, getSamplePath }));
  const tryRead = async (): Promise<Omit<FuzzOutcome, "input">> => {
    try {
      const result = await reader.read({ path, getSamplePath });
      const isMismatch = reader.kind === "checksummed" && serializeResult(result) !== expected;
      return isMismatch ? { kind: "failure", failure: "A corrupt file gave a different result." } : { kind: "result" };
    } catch (error) {
      if (error instanceof AxiomineError) return { kind: "rejection" };
      return { kind: "failure", failure: String((error as Error).stack).slice(0, 600) };
    }
  };
  const random = createSeededRandom(seed);
  try {
    for (;;) {
      const input = mutateSample(sample, random);
      writeFileSync(path, input);
      // CPU time, so that machine load causes no false failure.
      const startUsage = process.cpuUsage();
      const outcome = await tryRead();
      const isSlow = process.cpuUsage(startUsage).user > 1e6 * maxCpuSeconds;
      yield isSlow
        ? { kind: "failure", failure: `CPU time exceeded ${maxCpuSeconds} seconds.`, input }
        : { ...outcome, input };
    }
  } finally {
    writeFileSync(path, sample);
  }
}
