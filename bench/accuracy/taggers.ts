import { deepStrictEqual } from "node:assert";
import { rmSync } from "node:fs";
import type { Scores } from "../../src/ml/evaluation/metrics.ts";
import { createTagger } from "../../src/tagger/create.ts";
import { EntityScorer, type EntityScores } from "../../src/tagger/evaluation/entities.ts";
import { readCorpus } from "../../src/tagger/formats/corpus.ts";
import { getBundledTaggerPath } from "../../src/tagger/formats/model-file.ts";
import { getCachePath, getDataPath } from "../data.ts";
import { createCliCommand, printTable, runCommand } from "../measure.ts";
import { computeCalibrationError, type ScoredPrediction } from "./calibration.ts";
import { perturbations } from "./perturbations.ts";
import { allFrenchOptions, meshEnglish } from "./vocabularies.ts";

const quaeroGenres = ["EMEA", "MEDLINE"];
const getQuaeroPath = (...segments: string[]): string => getDataPath("corpora", "quaero", ...segments);

export async function measureTaggerAccuracy(): Promise<void> {
  const frenchModel = getBundledTaggerPath("fr");
  const withVocabularies = trainModel(
    "quaero",
    "--lang",
    "fr",
    "--corpus",
    getQuaeroPath("train"),
    ...allFrenchOptions,
  );
  const settings: [string, string[]][] = [
    ["bundled model, no vocabulary", ["--model", frenchModel]],
    ["bundled model, with the vocabularies", ["--model", frenchModel, ...allFrenchOptions]],
    ["trained with the vocabularies", ["--model", withVocabularies, ...allFrenchOptions]],
  ];
  const rows = settings.flatMap(([name, options]) =>
    quaeroGenres.map((genre) => [
      `QUAERO ${genre}, ${name}`,
      // Without `--lang`, `tag` would detect some one-word titles as English.
      ...formatScoreCells(evaluateAndCrossCheck(getQuaeroPath("dev", genre), [...options, "--lang", "fr"])),
    ]),
  );
  for (const [name, options] of [
    ["bc5cdr", ["--vocab", meshEnglish]],
    ["ncbi-disease", ["--vocab", meshEnglish, "--one-group", "Disease"]],
  ] as const) {
    const getCorpusPath = (split: string): string => getDataPath("corpora", name, `${split}.pubtator`);
    const model = trainModel(name, "--lang", "en", "--corpus", getCorpusPath("train"), ...options);
    rows.push([
      `${name}, trained with mesh-en`,
      ...formatScoreCells(evaluateModel(getCorpusPath("dev"), ["--model", model, ...options])),
    ]);
  }
  const englishOptions = ["--model", getBundledTaggerPath("en")];
  const medMentions = getDataPath("corpora", "medmentions", "dev.conll");
  rows.push([
    "MedMentions, bundled model, no vocabulary",
    ...formatScoreCells(evaluateModel(medMentions, englishOptions)),
  ]);
  rows.push([
    "MedMentions, bundled model, with mesh-en",
    ...formatScoreCells(evaluateModel(medMentions, [...englishOptions, "--vocab", meshEnglish])),
  ]);
  printTable(["tag", "precision", "recall", "F1"], rows);
  await measureRobustness(frenchModel);
}

function trainModel(name: string, ...options: string[]): string {
  const model = getCachePath(`${name}.model`);
  runCommand(createCliCommand("train", "tagger", "--from", "scratch", ...options, "--out", model));
  return model;
}

function evaluateModel(corpus: string, options: readonly string[]): EntityScores {
  return JSON.parse(runCommand(createCliCommand("evaluate", "tagger", "--corpus", corpus, ...options, "--json")));
}

/**
 * Returns the scores of `evaluate`, after asserting that the reference scorer gives the same for the BRAT output of
 * `tag`.
 */
function evaluateAndCrossCheck(corpus: string, options: readonly string[]): EntityScores {
  const outputDirectory = getCachePath("tagged");
  rmSync(outputDirectory, { recursive: true, force: true });
  runCommand(createCliCommand("tag", corpus, ...options, "--format", "brat", "--out", outputDirectory));
  const reference = runCommand([
    "python3",
    getDataPath("..", "tools", "score-entities"),
    corpus,
    outputDirectory,
    "--json",
  ]);
  const scores = evaluateModel(corpus, options);
  deepStrictEqual({ ...scores.groups, all: scores.all }, JSON.parse(reference));
  return scores;
}

function formatScoreCells({ all }: { all: Scores }): string[] {
  return [all.precision, all.recall, all.f1].map((metric) => metric.toFixed(1));
}

/** Prints F1 and calibration error on QUAERO dev under spelling perturbations typical of real notes. */
async function measureRobustness(model: string): Promise<void> {
  const tagger = await createTagger({ model });
  const corpora = await Promise.all(quaeroGenres.map((genre) => readCorpus(getQuaeroPath("dev", genre))));
  const rows = Object.entries(perturbations).map(([name, perturb]) => [
    name,
    ...corpora.flatMap(({ documents }) => {
      const scorer = new EntityScorer();
      const predictions: ScoredPrediction[] = [];
      for (const document of documents.map(perturb)) {
        const { entities } = tagger.tag(document);
        scorer.addDocument(document.annotations, entities);
        const gold = new Set(document.annotations.map(({ group, spans }) => `${group} ${spans}`));
        for (const { group, spans, score } of entities)
          predictions.push({ score, isCorrect: gold.has(`${group} ${spans}`) });
      }
      return [scorer.computeScores().all.f1.toFixed(1), computeCalibrationError(predictions).toFixed(3)];
    }),
  ]);
  printTable(["QUAERO dev", ...quaeroGenres.flatMap((genre) => [`${genre} F1`, "calibration error"])], rows);
}
