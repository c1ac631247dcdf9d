import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { computePercent } from "../../src/ml/evaluation/metrics.ts";
import { minLinkScore } from "../../src/tagger/components/linker/link-result.ts";
import { readCorpus } from "../../src/tagger/formats/corpus.ts";
import { extractLinkedNames } from "../../src/tagger/training/train-tagger.ts";
import { addLinkedNames } from "../../src/terminology/linked-names.ts";
import { loadVocabulary } from "../../src/terminology/load.ts";
import type { Vocabulary } from "../../src/terminology/vocabulary.ts";
import { getCachePath, getDataPath } from "../data.ts";
import { printTable, runCommand } from "../measure.ts";
import { ensureScikitLearnEnv } from "../python.ts";
import { computeCalibrationError } from "./calibration.ts";
import { loadCodedMentions } from "./coded-mentions.ts";
import {
  type GoldLinkResult,
  type LinkDataset,
  linkGoldMentions,
  loadBc5cdrMentions,
  loadFrenchMeshLabels,
} from "./link-datasets.ts";
import { cim10, drugs, meshEnglish } from "./vocabularies.ts";

export async function measureLinkingAccuracy(): Promise<void> {
  const mesh = await loadVocabulary({ vocabularies: [meshEnglish] });
  const bc5cdr = await loadBc5cdrMentions("dev", mesh);
  const rows = [
    computeRow("French MeSH labels to mesh-en", await loadFrenchMeshLabels("dev", mesh), mesh),
    computeRow("BC5CDR, mesh-en alone", bc5cdr, mesh),
  ];
  // As `train tagger` does.
  const { documents } = await readCorpus(getDataPath("corpora", "bc5cdr", "train.pubtator"));
  addLinkedNames(mesh, extractLinkedNames(documents));
  rows.push(computeRow("BC5CDR, with the names of train", bc5cdr, mesh));
  printTable(
    [
      "link",
      "mentions",
      "TF-IDF trigrams",
      "best guess",
      "precision by default",
      "recall by default",
      "calibration error",
    ],
    rows,
  );

  const codes = await loadVocabulary({ vocabularies: [cim10, drugs] });
  const results = linkGoldMentions(loadCodedMentions(), codes, minLinkScore);
  printTable(
    ["case reports", "mentions", "with a code", "linked", "precision", "recall"],
    Object.entries({ "CIM-10": ["DISO"], ATC: ["CHEM"], both: ["DISO", "CHEM"] }).map(([name, groups]) => {
      const groupResults = results.filter(({ group }) => groups.includes(group));
      const { codable, linked, precision, recall } = computeLinkMetrics(groupResults, hasCorrectCode);
      return [name, groupResults.length, codable, linked, precision, recall];
    }),
  );
}

export function hasCorrectId({ ids, links }: GoldLinkResult): boolean {
  return ids.includes(links[0]?.id);
}

/** The category of a correct code also counts as correct. */
function hasCorrectCode({ ids, links }: GoldLinkResult): boolean {
  return links.length > 0 && links.every((link) => ids.some((id) => id.startsWith(link.id)));
}

export function computeLinkMetrics(
  results: readonly GoldLinkResult[],
  isCorrect: (result: GoldLinkResult) => boolean,
): Record<"codable" | "linked" | "precision" | "recall", number> {
  const correctCount = results.filter(isCorrect).length;
  const codable = results.filter(({ ids }) => ids.length > 0).length;
  const linked = results.filter(({ links }) => links.length > 0).length;
  return {
    codable,
    linked,
    precision: computePercent(correctCount, linked),
    recall: computePercent(correctCount, codable),
  };
}

function computeRow(name: string, dataset: LinkDataset, vocabulary: Vocabulary): (string | number)[] {
  const unthresholded = linkGoldMentions(dataset, vocabulary, 0);
  const results = linkGoldMentions(dataset, vocabulary, minLinkScore);
  const { precision, recall } = computeLinkMetrics(results, hasCorrectId);
  const scored = results.flatMap((result) =>
    result.links.map(({ score }) => ({ score, isCorrect: hasCorrectId(result) })),
  );
  return [
    name,
    unthresholded.length,
    computeTrigramAccuracy(unthresholded, vocabulary),
    computeLinkMetrics(unthresholded, hasCorrectId).recall,
    precision,
    recall,
    computeCalibrationError(scored).toFixed(3),
  ];
}

function computeTrigramAccuracy(
  results: readonly GoldLinkResult[],
  { lexicon, concepts, conceptByName }: Vocabulary,
): number {
  const input = getCachePath("trigrams.json");
  const mentions = [...new Set(results.map(({ text }) => text))];
  writeFileSync(input, JSON.stringify({ names: [...lexicon.names], mentions }));
  const python = ensureScikitLearnEnv();
  const nearest: number[] = JSON.parse(runCommand([python, join(import.meta.dirname, "trigrams.py"), input]));
  const idByMention = new Map(mentions.map((text, index) => [text, concepts.ids.get(conceptByName[nearest[index]])]));
  return computePercent(
    results.filter(({ text, ids }) => ids.includes(idByMention.get(text) ?? "")).length,
    results.length,
  );
}
