// Scores assertions on gold spans: the default pipeline, its cue rules alone, and EDS-NLP or medspaCy.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { toGoldRecord } from "../../scripts/corpus/export.ts";
import { loadCorpus } from "../../scripts/corpus/load.ts";
import { computeScores, createConfusionCounts, type Scores } from "../../src/ml/evaluation/metrics.ts";
import { flagCount } from "../../src/tagger/components/assertion/predictor.ts";
import { createTagger } from "../../src/tagger/create.ts";
import type { Assertion, PartialEntity } from "../../src/tagger/entity.ts";
import { readBundledAssertionModel } from "../../src/tagger/formats/model-file.ts";
import { assertionNames } from "../../src/tagger/formats/writer.ts";
import { Tagger } from "../../src/tagger/tagger.ts";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import { createUtf16Map, mapSpan } from "../../src/text/offsets.ts";
import { getCachePath, readGzippedLines } from "../data.ts";
import { printTable, runCommand } from "../measure.ts";
import { clinicalPeerByLanguage, ensureClinicalPeerEnv } from "../python.ts";

interface GoldRecord {
  readonly id: string;
  readonly lang: LanguageCode;
  readonly text: string;
  /** Offsets are in code points. A flag is absent if the set does not annotate it. */
  readonly mentions: readonly (Partial<Assertion> & { start: number; end: number; domain?: string })[];
}

/** For each record, an assertion for each of its mentions. */
type AssertionPredictions = readonly (readonly Assertion[])[];

const clinicalSets = ["context", "maccrobat", "e3c-en", "notes-en", "e3c-fr", "notes-fr"];
const groupByDomain: Record<string, string> = {
  condition: "DISO",
  drug: "CHEM",
  procedure: "PROC",
  measurement: "PHYS",
};

function predictWithTagger(tagger: Tagger<PartialEntity>, records: readonly GoldRecord[]): AssertionPredictions {
  return records.map(({ id, text, mentions }) => {
    const toUtf16 = createUtf16Map(text);
    const entities = mentions.map(({ start, end, domain = "condition" }) => ({
      group: groupByDomain[domain],
      spans: [mapSpan([start, end], toUtf16)],
    }));
    return tagger.tag({ id, text, entities }).entities.map(({ assertion }) => assertion as Assertion);
  });
}

function predictWithPeer(lang: LanguageCode, records: readonly GoldRecord[]): AssertionPredictions {
  const { library, python } = ensureClinicalPeerEnv(lang);
  const input = getCachePath("assertion-documents.json");
  writeFileSync(input, JSON.stringify(records));
  return JSON.parse(runCommand([python, join(import.meta.dirname, "peers.py"), library, input]));
}

function scoreFlag(records: readonly GoldRecord[], predictions: AssertionPredictions, flag: keyof Assertion): Scores {
  const counts = createConfusionCounts();
  for (const [recordIndex, { mentions }] of records.entries()) {
    for (const [mentionIndex, mention] of mentions.entries()) {
      const isPredicted = predictions[recordIndex][mentionIndex][flag];
      if (mention[flag]) counts[isPredicted ? "truePositives" : "falseNegatives"]++;
      else if (isPredicted && flag in mention) counts.falsePositives++;
    }
  }
  return computeScores(counts);
}

const includesPeers = !process.argv.includes("--no-peers");
const recordsBySet = new Map<string, GoldRecord[]>(
  clinicalSets.map((set) => [set, readGzippedLines("clinical", `${set}.dev.jsonl.gz`).map((line) => JSON.parse(line))]),
);
for (const document of loadCorpus().filter(({ split }) => split === "dev")) {
  recordsBySet.getOrInsert(`corpus-${document.lang}`, []).push(toGoldRecord(document) as GoldRecord);
}

for (const lang of ["en", "fr"] as const) {
  const tagger = await createTagger({ lang, disable: ["ner", "linker"] });
  // With infinite margins, the classifier never overrides the rules.
  const margins = new Array<number>(flagCount).fill(Number.POSITIVE_INFINITY);
  const assertionModel = { ...readBundledAssertionModel(lang), setMargins: margins, clearMargins: margins };
  const rulesTagger = new Tagger<PartialEntity>({ ...tagger.resources, assertionModel });
  const rows = [...recordsBySet].flatMap(([set, records]) => {
    if (records[0].lang !== lang) return [];
    const systems = [predictWithTagger(tagger, records), predictWithTagger(rulesTagger, records)];
    if (includesPeers) systems.push(predictWithPeer(lang, records));
    return assertionNames.flatMap((flag) => {
      const scores = systems.map((predictions) => scoreFlag(records, predictions, flag));
      const metrics = [scores[0].precision, scores[0].recall, ...scores.map(({ f1 }) => f1)];
      return scores[0].gold === 0 ? [] : [[set, flag, scores[0].gold, ...metrics.map((metric) => metric.toFixed(1))]];
    });
  });
  const peerColumns = includesPeers ? [`${clinicalPeerByLanguage[lang].name} F1`] : [];
  printTable(["set", "flag", "gold", "precision", "recall", "F1", "rules alone F1", ...peerColumns], rows);
}
