import { devNull } from "node:os";
import { componentNames } from "../../src/tagger/components/registry.ts";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import { generalFrenchPaths, meshEnglish } from "../accuracy/vocabularies.ts";
import { getCachePath } from "../data.ts";
import {
  type CommandLine,
  createCliCommand,
  formatSummary,
  measureSeconds,
  printTable,
  runCommand,
  runInterleaved,
  summarizeSamples,
} from "../measure.ts";
import { ensureClinicalPeerEnv } from "../python.ts";
import { type Benchmark, createAxiomineBenchmark, createPeerBenchmark, prepareVocabulary } from "./benchmarks.ts";
import { countMegabytes, loadDistinctTexts, writeNotesFile } from "./distinct-texts.ts";
import { createReleaseCommand, releaseName } from "./release.ts";

const roundCount = Number(process.env.ROUNDS ?? 3);
const vocabularyPaths = {
  fr: generalFrenchPaths,
  en: [meshEnglish],
};
const releasedComponents: readonly string[] = ["ner", "assertion", "linker"];

/** Runs a job once, and returns its speed in MB/s. */
type Throughput = () => number;

function toThroughput(texts: readonly string[], benchmark: Benchmark): Throughput {
  return () => countMegabytes(texts) / benchmark();
}

/** A peer's throughput does not depend on the input's size, so it gets one document in every `interval`. */
function createPeerThroughput(
  job: string,
  texts: readonly string[],
  interval: number,
  input: object,
  python?: string,
): Throughput {
  const sample = texts.filter((_, index) => index % interval === 0);
  return toThroughput(sample, createPeerBenchmark(job, { texts: sample, ...input }, python));
}

function printThroughputs(
  title: string,
  baselines: Readonly<Record<string, Throughput>>,
  contenders: Readonly<Record<string, Throughput>>,
): void {
  const jobs = { ...baselines, ...contenders };
  const speeds = runInterleaved(roundCount, Object.values(jobs)).map(summarizeSamples);
  printTable(
    [title, "speed", ...Object.keys(baselines).map((name) => `times ${name}`)],
    Object.keys(jobs).map((name, row) => [
      name,
      formatSummary(speeds[row], "MB/s"),
      ...Object.keys(baselines).map((_, column) =>
        name in contenders ? (speeds[row].median / speeds[column].median).toFixed(2) : "",
      ),
    ]),
  );
}

/** axiomine runs as a whole process, from JSONL to JSONL. The peer is timed in memory, after loading. */
async function compareLanguage(lang: LanguageCode): Promise<void> {
  const texts = loadDistinctTexts(lang, 10);
  const tagArgs = ["tag", writeNotesFile(`distinct-${lang}`, texts), "--workers", "1", "--out", devNull];
  const measureProcess = (command: CommandLine): Throughput =>
    toThroughput(texts, () => measureSeconds(() => runCommand(command)));
  const { index, names } = await prepareVocabulary(`general-${lang}`, vocabularyPaths[lang]);
  const releaseIndex = getCachePath(`general-${lang}-release.index`);
  runCommand(createReleaseCommand("index", ...vocabularyPaths[lang], "--out", releaseIndex));
  const disableArgs = componentNames.flatMap((name) => (releasedComponents.includes(name) ? [] : ["--disable", name]));
  const peer = ensureClinicalPeerEnv(lang);
  printThroughputs(
    `${lang}, ${countMegabytes(texts).toFixed(1)} MB, one thread`,
    {
      [releaseName]: measureProcess(createReleaseCommand(...tagArgs, "--vocab", releaseIndex)),
      [peer.name]: createPeerThroughput(peer.library, texts, 25, lang === "en" ? { names } : {}, peer.python),
    },
    {
      "entities, links and assertions": measureProcess(createCliCommand(...tagArgs, "--vocab", index, ...disableArgs)),
      "every component": measureProcess(createCliCommand(...tagArgs, "--vocab", index)),
      "every component, built-in terminology": measureProcess(createCliCommand(...tagArgs)),
    },
  );
}

/** Compares `tag` with the previous release, and with the clinical pipeline of each language. */
export async function measureTaggerSpeed(): Promise<void> {
  for (const lang of ["fr", "en"] as const) await compareLanguage(lang);
}

/** Compares single stages with the peers that do only that. Every side is timed in memory, after loading. */
export async function measureStageSpeed(): Promise<void> {
  const texts = loadDistinctTexts("fr", 10);
  const { index, names } = await prepareVocabulary("general-fr", vocabularyPaths.fr);
  printThroughputs(
    "named entity recognition",
    { spaCy: createPeerThroughput("spacy_ner", texts, 40, {}) },
    { axiomine: toThroughput(texts, createAxiomineBenchmark("recognize", texts)) },
  );
  printThroughputs(
    "dictionary matching",
    { IAMsystem: createPeerThroughput("iamsystem_exact", texts, 10, { names }) },
    { axiomine: toThroughput(texts, createAxiomineBenchmark("match", texts, [index])) },
  );
}
