// Scores the bundled taggers' entities on clinical text, with default options, beside EDS-NLP and medspaCy.
import { join } from "node:path";
import { loadCorpus } from "../../scripts/corpus/load.ts";
import type { CorpusDocument } from "../../scripts/corpus/schema.ts";
import { createTagger } from "../../src/tagger/create.ts";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import type { Span } from "../../src/text/offsets.ts";
import { getDataPath } from "../data.ts";
import { createCliCommand, printTable, runCommand } from "../measure.ts";
import { ensureClinicalPeerEnv } from "../python.ts";
import { computeCalibrationError } from "./calibration.ts";
import { scoreRecords, writeCorpusGold } from "./clinical-scores.ts";
import { meshEnglish } from "./vocabularies.ts";

const setsByLanguage = { fr: ["e3c-fr", "notes-fr"], en: ["e3c-en", "maccrobat", "notes-en"] };
const metrics = ["condition.exact", "condition.overlap", "drug.overlap", "measurement.overlap", "procedure.overlap"];

export async function measureClinicalAccuracy(): Promise<void> {
  const corpus = loadCorpus().filter(({ split }) => split === "dev");
  const rows: string[][] = [];
  for (const lang of ["fr", "en"] as const) {
    const documents = corpus.filter((document) => document.lang === lang);
    const corpusPath = writeCorpusGold(lang, documents);
    const names = [...setsByLanguage[lang], `corpus-${lang}`];
    const paths = [...setsByLanguage[lang].map((name) => getDataPath("clinical", `${name}.dev.jsonl.gz`)), corpusPath];
    const peer = ensureClinicalPeerEnv(lang);
    const peerScript = join(import.meta.dirname, "clinical_peers.py");
    const peerOutputs: string[] = JSON.parse(runCommand([peer.python, peerScript, lang, meshEnglish, ...paths]));
    for (const [index, path] of paths.entries()) {
      rows.push([names[index], "axiomine", ...listF1Cells(path, runCommand(createCliCommand("tag", path)))]);
      rows.push([names[index], peer.name, ...listF1Cells(path, peerOutputs[index])]);
    }
    console.log(`Calibration error on corpus-${lang}: ${(await measureCalibration(lang, documents)).toFixed(3)}`);
  }
  printTable(["dev set", "system", ...metrics], rows);
}

/** Returns the reference scorer's F1 for each of `metrics`, or an empty cell if the gold file does not annotate it. */
function listF1Cells(goldPath: string, jsonLines: string): string[] {
  const scores = scoreRecords(goldPath, jsonLines);
  return metrics.map((metric) => scores[metric]?.f1.toFixed(1) ?? "");
}

/** Leaves out entities inside a gold one, since the French model also nests as QUAERO does. */
async function measureCalibration(lang: LanguageCode, documents: readonly CorpusDocument[]): Promise<number> {
  const tagger = await createTagger({ lang });
  const predictions = documents.flatMap(({ id, text, entities: gold }) => {
    const goldKeys = new Set(gold.map(({ group, spans }) => `${group} ${spans}`));
    const isInsideGold = ([start, end]: Span): boolean =>
      gold.some(({ spans: [[from, to]] }) => from <= start && end <= to && end - start < to - from);
    return tagger
      .tag({ id, text })
      .entities.filter(({ spans }) => !isInsideGold(spans[0]))
      .map(({ group, spans, score }) => ({ score, isCorrect: goldKeys.has(`${group} ${spans}`) }));
  });
  return computeCalibrationError(predictions);
}
