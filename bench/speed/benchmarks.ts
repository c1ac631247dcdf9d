import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { readVocabulary } from "../../src/terminology/load.ts";
import { ensureCondaProgram } from "../conda.ts";
import { getCachePath } from "../data.ts";
import { type CommandLine, createCliCommand, runCommand } from "../measure.ts";
import { ensureVirtualEnv } from "../python.ts";

/** Runs the job once, and returns its duration in seconds. */
export type Benchmark = () => number;

let inputCount = 0;

function createBenchmark(script: CommandLine, job: string, input: object): Benchmark {
  const file = getCachePath(`input-${inputCount++}.json`);
  writeFileSync(file, JSON.stringify(input));
  return () => Number(runCommand([...script, job, file]));
}

/** Creates a benchmark for a `job` of axiomine-jobs.ts, bundled like the library. */
export function createAxiomineBenchmark(
  job: string,
  texts: readonly string[],
  vocabularies: readonly string[] = [],
): Benchmark {
  const outfile = getCachePath("axiomine-jobs.js");
  const entryPoints = [join(import.meta.dirname, "axiomine-jobs.ts")];
  buildSync({
    entryPoints,
    outfile,
    bundle: true,
    minifySyntax: true,
    platform: "node",
    format: "esm",
    packages: "external",
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: false, verbatimModuleSyntax: true } },
  });
  return createBenchmark([process.execPath, outfile], job, { texts, vocabularies });
}

/** Creates a benchmark for a `job` of peers.py. Without `python`, the peer is installed on first use. */
export function createPeerBenchmark(job: string, input: object, python?: string): Benchmark {
  return createBenchmark(
    [python ?? (job === "spacy_ner" ? ensureSpacyEnv() : ensurePeersEnv()), join(import.meta.dirname, "peers.py")],
    job,
    input,
  );
}

function ensurePeersEnv(): string {
  const packages = ["gilda==1.6.1", "iamsystem==0.6.1", "python-crfsuite==0.9.12"];
  return ensureVirtualEnv("text-peers", packages, "3.14");
}

/** The French model is not on PyPI. */
function ensureSpacyEnv(): string {
  return ensureCondaProgram("spacy", "python", ["spacy=3.8", "spacy-model-fr_core_news_md=3.8"]);
}

/** Converts the vocabularies at `paths` to an index for axiomine, and to [id, name] pairs for the peers. */
export async function prepareVocabulary(
  name: string,
  paths: readonly string[],
): Promise<{ index: string; names: string[][] }> {
  const index = getCachePath(`${name}.index`);
  runCommand(createCliCommand("index", ...paths, "--out", index));
  const names: string[][] = [];
  for (const path of paths) {
    for await (const entries of readVocabulary({ path }))
      for (const entry of entries) names.push([entry.id, entry.name]);
  }
  return { index, names };
}
