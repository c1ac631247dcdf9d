// Scores results, dosages, dates, statuses and relations end to end, with default options.
import { loadCorpus } from "../../scripts/corpus/load.ts";
import type { CorpusDocument } from "../../scripts/corpus/schema.ts";
import { createTagger } from "../../src/tagger/create.ts";
import { relationTypes } from "../../src/tagger/schema.ts";
import { getDataPath } from "../data.ts";
import { createCliCommand, printTable, runCommand } from "../measure.ts";
import { computeCalibrationError } from "./calibration.ts";
import { scoreRecords, writeCorpusGold } from "./clinical-scores.ts";

const attributeMetrics = ["value", "unit", "interpretation", "dose", "timesPerDay", "route", "status", "date"];
const relationMetrics = ["measurement", "dosage", ...relationTypes].map((type) => `relation.${type}`);
const setNames = ["notes-fr", "notes-en", "e3c-fr", "e3c-en", "maccrobat", "ade"];

export async function measureFactAccuracy(): Promise<void> {
  const corpus = loadCorpus().filter(({ split }) => split === "dev");
  const goldPaths = new Map(setNames.map((name) => [name, getDataPath("clinical", `${name}.dev.jsonl.gz`)]));
  for (const [lang, documents] of Map.groupBy(corpus, ({ lang }) => lang))
    goldPaths.set(`corpus-${lang}`, writeCorpusGold(lang, documents));
  const rows = [...goldPaths].flatMap(([name, path]) => {
    const scores = scoreRecords(path, runCommand(createCliCommand("tag", path)));
    return [...attributeMetrics, ...relationMetrics].flatMap((metric) => {
      if (scores[metric] === undefined) return [];
      const { gold, precision, recall, f1 } = scores[metric];
      return [[name, metric, String(gold), ...[precision, recall, f1].map((score) => score.toFixed(1))]];
    });
  });
  printTable(["dev set", "metric", "gold", "precision", "recall", "F1"], rows);
  console.log(`Calibration error of relations: ${(await measureRelationCalibration(corpus)).toFixed(3)}`);
}

/** The entities are the gold ones, since a relation's score assumes that both are right. */
async function measureRelationCalibration(documents: readonly CorpusDocument[]): Promise<number> {
  const tagger = await createTagger({ disable: ["ner", "linker"] });
  const predictions = documents.flatMap((document) =>
    (tagger.tag(document).relations ?? []).map(({ type, source, target, score }) => ({
      score,
      isCorrect: document.relations.some(
        (gold) => gold.type === type && gold.source === source && gold.target === target,
      ),
    })),
  );
  return computeCalibrationError(predictions);
}
