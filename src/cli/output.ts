import { once } from "node:events";
import { formatProblem, type Problem } from "../core/error.ts";
import type { OutputKind } from "../io/overwrite.ts";
import { checkOutputFile } from "../io/overwrite.ts";
import { writeAtomically } from "../io/write.ts";

export const exitStatus = { success: 0, problemsFound: 1, invalidInput: 2 } as const;

export type OutputChunks = Iterable<string> | AsyncIterable<string | Uint8Array>;

/** Validates an optional output path before the work starts. */
export async function checkOutputOption(
  path: string | undefined,
  kind: OutputKind,
  inputs: readonly string[],
): Promise<void> {
  if (path !== undefined) checkOutputFile(path, kind, inputs);
}

/** Writes `chunks` to `out`, which must not be one of `inputs`, or to standard output if `out` is undefined. */
export async function writeOutput(
  chunks: OutputChunks,
  out: string | undefined,
  inputs: readonly string[],
): Promise<void> {
  if (out === undefined) {
    for await (const block of coalesceChunks(chunks)) {
      if (!process.stdout.write(block)) await once(process.stdout, "drain");
    }
    return;
  }
  await writeAtomically(out, coalesceChunks(chunks), inputs);
}

/**
 * Joins the chunks of a synchronous iterable into fewer writes. Those of an async iterable are passed through
 * unbuffered.
 */
async function* coalesceChunks(chunks: OutputChunks): AsyncGenerator<string | Uint8Array> {
  if (Symbol.asyncIterator in chunks) return yield* chunks;
  let block = "";
  for (const chunk of chunks) {
    block += chunk;
    if (block.length < 1 << 16) continue;
    yield block;
    block = "";
  }
  yield block;
}

export function shouldUseColour(out: string | undefined): boolean {
  if (out !== undefined || process.env.NO_COLOR) return false;
  return process.env.FORCE_COLOR ? process.env.FORCE_COLOR !== "0" : process.stdout.isTTY === true;
}

export function printWarning(problem: Problem): void {
  console.error(`warning: ${formatProblem(problem)}`);
}
