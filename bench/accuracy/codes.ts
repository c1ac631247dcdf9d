// Scores ICD-10 categories and ATC codes end to end, with no vocabulary and with the official CIM-10 list.
import { writeFileSync } from "node:fs";
import { toGoldRecord } from "../../scripts/corpus/export.ts";
import { loadCorpus } from "../../scripts/corpus/load.ts";
import { formatJsonLines } from "../../src/io/jsonl.ts";
import { getCachePath, getDataPath } from "../data.ts";
import { createCliCommand, printTable, runCommand } from "../measure.ts";
import { scoreRecords } from "./clinical-scores.ts";
import { cim10 } from "./vocabularies.ts";

const setsByLanguage = { fr: ["notes-fr", "ciel-fr", "cepidc"], en: ["notes-en", "ciel-en"] };
const cim10Options = ["--vocab", `${cim10.group}=${cim10.path},prefix=${cim10.prefix}`];

export async function measureCodeAccuracy(): Promise<void> {
  const corpus = loadCorpus().filter(({ split }) => split === "dev");
  const rows: (string | number)[][] = [];
  for (const lang of ["fr", "en"] as const) {
    const corpusPath = getCachePath(`corpus-${lang}.dev.jsonl`);
    writeFileSync(
      corpusPath,
      [...formatJsonLines(corpus.filter((document) => document.lang === lang).map(toGoldRecord))].join(""),
    );
    const sets = [
      ...setsByLanguage[lang].map((name) => [name, getDataPath("clinical", `${name}.dev.jsonl.gz`)]),
      [`corpus-${lang}`, corpusPath],
    ];
    const vocabularies: Record<string, string[]> =
      lang === "fr" ? { "built-in": [], "CIM-10": cim10Options } : { "built-in": [] };
    for (const [name, path] of sets) {
      for (const [vocabulary, options] of Object.entries(vocabularies)) {
        const scores = scoreRecords(path, runCommand(createCliCommand("tag", path, "--lang", lang, ...options)));
        const scored = Object.entries({ icd10: scores.icd10, atc: scores.atc });
        rows.push(
          ...scored.flatMap(([metric, score]) =>
            score?.f1 ? [[name, metric, vocabulary, score.precision, score.recall, score.f1]] : [],
          ),
        );
      }
    }
  }
  printTable(["dev set", "codes", "vocabulary", "precision", "recall", "F1"], rows);
}
