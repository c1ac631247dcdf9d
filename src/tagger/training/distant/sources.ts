import { createErrorRecord, createUsageError } from "../../../core/error.ts";
import { formatTsvLine } from "../../../io/table/write.ts";
import { loadTerminology } from "../../../terminology/builtin/terminology.ts";
import { otherGroup } from "../../../terminology/groups.ts";
import { loadVocabulary } from "../../../terminology/load.ts";
import { parseVocabularies, type VocabularyOptions } from "../../../terminology/options.ts";
import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import { decodeMarkup, isRtf } from "../../../text/markup.ts";
import type { TextDocument } from "../../entity.ts";
import { createRtfError } from "../../errors.ts";
import { type DocumentFile, type DocumentOptions, findDocumentFiles, readDocuments } from "../../formats/documents.ts";
import { stripTitleQualifier } from "../wikipedia/pages.ts";
import type { WikipediaOptions } from "../wikipedia/seeds.ts";
import { createNoSeedsError, createSkippedRecordWarning } from "./errors.ts";
import { TextSample } from "./sample.ts";

export interface DistantOptions extends WikipediaOptions, VocabularyOptions, DocumentOptions {
  /** Unlabelled text, in any form that `tag` reads. */
  readonly raw?: readonly string[];
  /** The number of words to sample, divided equally among the paths of `raw` and Wikipedia. Default: 100,000. */
  readonly sampleWords?: number;
  readonly seed?: number;
}

/** The inputs of distant supervision. */
export interface DistantSources {
  /** The vocabularies, plus `titles`. */
  readonly seeds: Vocabulary;
  /** By article title: the group from Wikipedia and DBpedia. */
  readonly titles: ReadonlyMap<string, string>;
  readonly texts: readonly TextDocument[];
}

export function hasDistantText({ raw = [], wikipedia = [] }: DistantOptions): boolean {
  return raw.length + wikipedia.length > 0;
}

/** Returns every file that distant supervision reads, except the vocabularies. */
export function listDistantInputFiles(options: DistantOptions): string[] {
  const { raw = [], wikipedia = [], englishWikipedia = [], dbpedia = [], categories = [] } = options;
  return [findDocumentFiles(raw).map(({ path }) => path), wikipedia, englishWikipedia, dbpedia, categories].flat();
}

export async function readDistantSources(options: DistantOptions): Promise<DistantSources> {
  const { raw = [], wikipedia = [], englishWikipedia = [], dbpedia = [], sampleWords = 100_000, seed = 1 } = options;
  if (sampleWords < 1)
    throw createUsageError(
      `--sample-words is ${sampleWords}; the minimum is 1.`,
      "Give --sample-words a positive integer.",
    );
  const seeds = await loadVocabulary(options);
  if (options.vocabularies !== undefined && parseVocabularies(options).terminology === "links")
    seeds.addAll(loadTerminology(options.lang).vocabulary, seeds.sources.length);
  const createSample = (): TextSample => new TextSample(sampleWords / (raw.length + Math.sign(wikipedia.length)), seed);
  const texts: TextDocument[][] = [];
  for (const path of raw)
    texts.push(await sampleDocuments(findDocumentFiles([path], options), createSample(), options));

  let titles = new Map<string, string>();
  if (wikipedia.length + englishWikipedia.length + dbpedia.length > 0) {
    const wikipediaSample = createSample();
    titles = await (await import("../wikipedia/seeds.ts")).readWikiSeeds(options, wikipediaSample);
    if (titles.size === 0) {
      throw createNoSeedsError(
        `No article in the language "${options.lang}" has a group.`,
        "Check --lang, map more with --categories, or lower --min-purity.",
      );
    }
    texts.push(wikipediaSample.getDocuments());
  }
  const source = seeds.sources.length;
  for (const [title, group] of titles)
    seeds.add({ id: getTitleId(title), name: stripTitleQualifier(title), group }, source);
  if (seeds.groups.every((group) => group === "" || group === otherGroup)) {
    throw createNoSeedsError(
      "No seed has a group.",
      "Give a vocabulary with a group column, or name one as in --vocab DISO=FILE.",
    );
  }
  return { seeds, titles, texts: texts.flat() };
}

/** Yields `titles` as the lines of a vocabulary table. */
export function* formatSeedTable(titles: ReadonlyMap<string, string>): Generator<string> {
  yield formatTsvLine(["id", "label", "group"]);
  for (const [title, group] of titles) yield formatTsvLine([getTitleId(title), stripTitleQualifier(title), group]);
}

function getTitleId(title: string): string {
  return `wikipedia:${title.replaceAll(" ", "_")}`;
}

async function sampleDocuments(
  files: readonly DocumentFile[],
  sample: TextSample,
  options: DistantOptions,
): Promise<TextDocument[]> {
  for await (const batch of readDocuments(files, options)) {
    for (const record of batch) {
      if ("error" in record) options.onWarning?.(createSkippedRecordWarning(record).problem);
      else if (isRtf(record.text))
        options.onWarning?.(createSkippedRecordWarning(createErrorRecord(record.id, createRtfError())).problem);
      else sample.add({ id: record.id, text: decodeMarkup(record.text)?.text ?? record.text });
    }
  }
  return sample.getDocuments();
}
