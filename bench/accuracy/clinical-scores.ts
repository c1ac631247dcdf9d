import { writeFileSync } from "node:fs";
import { toGoldRecord } from "../../scripts/corpus/export.ts";
import type { CorpusDocument } from "../../scripts/corpus/schema.ts";
import { formatJsonLines } from "../../src/io/jsonl.ts";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import { getCachePath, getDataPath } from "../data.ts";
import { runCommand } from "../measure.ts";

/** Percentages, and the number of gold items. */
export type ReferenceScores = Readonly<Record<"precision" | "recall" | "f1" | "gold", number>>;

/** Writes `documents` as the gold file of the corpus's dev split in `lang`, and returns its path. */
export function writeCorpusGold(lang: LanguageCode, documents: readonly CorpusDocument[]): string {
  const path = getCachePath(`corpus-${lang}.dev.jsonl`);
  writeFileSync(path, [...formatJsonLines(documents.map(toGoldRecord))].join(""));
  return path;
}

/** Returns the reference scorer's result for each metric that the gold file annotates. */
export function scoreRecords(goldPath: string, jsonLines: string): Partial<Record<string, ReferenceScores>> {
  const path = getCachePath("clinical-records.jsonl");
  writeFileSync(path, jsonLines);
  const scorer = getDataPath("..", "tools", "score-clinical");
  return JSON.parse(runCommand(["python3", scorer, goldPath, path, "--json"]));
}
