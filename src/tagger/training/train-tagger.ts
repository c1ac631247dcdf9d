import { resolve } from "node:path";
import { sumBy } from "../../core/collections.ts";
import { createUsageError } from "../../core/error.ts";
import { encodeStored } from "../../io/container.ts";
import { getCanonicalPath } from "../../io/files.ts";
import { checkOutputFile, createStoredKind } from "../../io/overwrite.ts";
import { checkOutput, writeAtomically } from "../../io/write.ts";
import { loadTerminology } from "../../terminology/builtin/terminology.ts";
import { formatLinkedNames, formatToponyms } from "../../terminology/formats/learned-names.ts";
import { umlsGroups } from "../../terminology/groups.ts";
import type { LinkedName } from "../../terminology/linked-names.ts";
import { loadVocabulary } from "../../terminology/load.ts";
import { Vocabulary } from "../../terminology/vocabulary.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import type { AnyTaggerModel } from "../components/ner/recognisers.ts";
import { checkLanguage, createTagger, listTaggerInputFiles } from "../create.ts";
import type { AnnotatedDocument } from "../entity.ts";
import { createEmptyCorpusError, createLanguageMismatchError } from "../errors.ts";
import { type CorpusOptions, readCorpora } from "../formats/corpus.ts";
import { getBundledTaggerPath, readTaggerModel, taggerModelFormat } from "../formats/model-file.ts";
import { learnedNamesOutput, seedTableOutput } from "../formats/output-kinds.ts";
import { decodeAnnotatedDocument } from "../input.ts";
import type { TaggerModel } from "../model.ts";
import type { TaggerConfig } from "../tagger.ts";
import { adaptComponents } from "./adapt.ts";
import {
  type DistantOptions,
  type DistantSources,
  formatSeedTable,
  hasDistantText,
  listDistantInputFiles,
  readDistantSources,
} from "./distant/sources.ts";
import { findToponyms, type SeedAccuracy, type SvmTaggerOptions, trainSvmTagger } from "./distant/svm.ts";
import { trainDistantTagger } from "./distant/train.ts";
import { fitTagger, listGroups, type TaggerTrainingConfig } from "./train.ts";

/** The options of `trainTagger`. */
export interface TrainTaggerOptions extends Partial<Omit<CorpusOptions, "lang">>, DistantOptions, SvmTaggerOptions {
  /** Where to write the model. */
  readonly out: string;
  /** Where to write the names learned from the corpora, as a vocabulary. Default: `out` plus `.names.tsv`. */
  readonly namesOut?: string;
  /** Find inner entities even though the corpus is flat. */
  readonly nested?: boolean;
  /**
   * A model to adapt: its file, or `bundled`, or `scratch` for none. Default: the bundled one if the corpus is small
   * and has its groups, as corrected output does.
   */
  readonly from?: string;
  /** The model to train from seeds: the span model, which is the default, or the paper's SVMs. */
  readonly recipe?: "spans" | "paper";
  /** Where to write the seeds from Wikipedia and DBpedia, as a vocabulary. */
  readonly seedsOut?: string;
}

/** The summary that `trainTagger` returns. */
export interface TrainedTagger {
  /** The number of documents in the annotated corpora. `entities` is the number of their annotations. */
  readonly documents: number;
  readonly entities: number;
  /** The number of notes of the annotation workspace that were not used, being unreviewed or in another language. */
  readonly skippedDocuments?: number;
  readonly groups: readonly string[];
  readonly nested: boolean;
  /** The model that was adapted, if one was: its file, or `bundled`. */
  readonly from?: string;
  readonly distant?: DistantReport;
  /** The table of learned names, if there are any. They quote the corpora, so the model contains none of them. */
  readonly names?: { readonly path: string; readonly count: number };
}

export interface DistantReport {
  readonly seeds: number;
  /** The number of seeds that are titles of Wikipedia articles. */
  readonly titles: number;
  readonly passages: number;
  readonly mentions: number;
  /** False if the corpora alone scored as well, in which case the model is trained on them alone. */
  readonly isUsed: boolean;
  /** Only for the paper's recipe. */
  readonly accuracy?: SeedAccuracy;
}

interface TrainingResult {
  readonly model: AnyTaggerModel;
  readonly distant?: DistantReport;
}

/**
 * Trains a model on annotated corpora, on seeds in unlabelled text, or on both, and writes it. The same input and seed
 * give the same bytes.
 * @param options - The language, the training data and the output paths.
 * @returns Counts of the training data, and the model's groups.
 * @throws AxiomineError - AX201 to AX203 for an invalid or empty corpus, AX205 if `from` is for another language, AX206
 * for too many entity types, AX260 to AX263 for invalid or missing seeds, or a usage error for conflicting options.
 */
export async function trainTagger(options: TrainTaggerOptions): Promise<TrainedTagger> {
  const { lang, out, seedsOut, seed = 1, corpora: paths = [] } = options;
  checkLanguage(lang);
  checkSources(options);
  const corpora = await readCorpora({ ...options, corpora: paths });
  const inputs = [
    ...corpora.flatMap(({ files }) => files),
    ...listTaggerInputFiles(options),
    ...listDistantInputFiles(options),
  ];
  checkOutputFile(out, createStoredKind(taggerModelFormat, "model"), inputs);
  if (seedsOut !== undefined) checkOutputFile(seedsOut, seedTableOutput, inputs);
  const gold = corpora.flatMap((corpus) => corpus.documents).map(decodeAnnotatedDocument);
  const entityCount = gold.reduce((sum, { annotations }) => sum + annotations.length, 0);
  if (paths.length > 0 && entityCount === 0) throw createEmptyCorpusError(paths.join(", "));

  const sources = hasDistantText(options) ? await readDistantSources(options) : undefined;
  const from = options.recipe === "paper" ? undefined : selectBaseModel(gold, options);
  const base = from === undefined ? undefined : readBaseModel(from, lang);
  const nameRows =
    options.recipe === "paper"
      ? formatToponyms(findToponyms(gold))
      : formatLinkedNames([...(base?.linkedNames ?? []), ...extractLinkedNames(gold)]);
  const namesOut = nameRows.length > 1 ? resolveNamesOutput(options, inputs) : undefined;
  const { model, distant }: TrainingResult =
    sources === undefined
      ? { model: fitTagger(gold, createTrainingConfig(options, await loadVocabulary(options), base)) }
      : await trainFromSeeds(sources, gold, options, base);
  const loadResources = async (): Promise<TaggerConfig> => (await createTagger({ ...options, lang })).resources;
  const adapted = await adaptComponents(model, corpora, { base, seed, loadResources });
  // A model may be adapted in place, and then retains its file mode.
  const baseFiles = from !== undefined && getCanonicalPath(from) !== getCanonicalPath(out) ? [from] : [];
  await writeAtomically(out, encodeStored(taggerModelFormat, adapted), [...inputs, ...baseFiles]);
  if (seedsOut !== undefined && sources !== undefined)
    await writeAtomically(seedsOut, formatSeedTable(sources.titles), [...inputs, out]);
  if (namesOut !== undefined) await writeAtomically(namesOut, nameRows, [...inputs, ...baseFiles]);
  const names = namesOut === undefined ? undefined : { path: namesOut, count: nameRows.length - 1 };
  const nested = "nesting" in model && model.nesting !== "flat";
  const skippedDocuments = sumBy(corpora, ({ skippedCount = 0 }) => skippedCount) || undefined;
  return {
    documents: gold.length,
    entities: entityCount,
    skippedDocuments,
    groups: model.groups,
    nested,
    from,
    distant,
    names,
  };
}

/** Returns the path of the table of learned names. It has no default if `out` is a device or a pipe. */
function resolveNamesOutput(
  { out, namesOut, seedsOut }: TrainTaggerOptions,
  inputs: readonly string[],
): string | undefined {
  if (namesOut === undefined && checkOutput(out, inputs)?.isFile() === false) return undefined;
  const path = namesOut ?? `${out}.names.tsv`;
  if ([out, seedsOut ?? out].some((output) => resolve(output) === resolve(path))) {
    throw createUsageError(`--names-out is the path of another output: ${path}.`, "Give it a distinct path.");
  }
  checkOutputFile(path, learnedNamesOutput, inputs);
  return path;
}

/** Throws a usage error for an option that would have no effect. */
function checkSources(options: TrainTaggerOptions): void {
  const { corpora, wikipedia, englishWikipedia, dbpedia, recipe, categories, seedsOut } = options;
  const { window, combiner, minClassScore, minDelta } = options;
  const needsText = !corpora?.length || dbpedia?.length || englishWikipedia?.length || recipe === "paper";
  if (needsText && !hasDistantText(options)) {
    throw createUsageError(
      "There is no text to find seeds in.",
      "Give --raw with --vocab, or --wikipedia, or only --corpus.",
    );
  }
  if ((options.from ?? "scratch") !== "scratch" && (!corpora?.length || recipe === "paper")) {
    throw createUsageError("--from requires --corpus and the default recipe.", "Give --corpus, or omit --from.");
  }
  if ((categories ?? seedsOut) !== undefined && !wikipedia?.length && !dbpedia?.length) {
    throw createUsageError(
      "--categories and --seeds-out are for Wikipedia and DBpedia.",
      "Give --wikipedia or --dbpedia.",
    );
  }
  if ((window ?? combiner ?? minClassScore ?? minDelta) !== undefined && recipe !== "paper") {
    throw createUsageError(
      "--window, --combiner, --min-class-score and --min-delta require --recipe paper.",
      "Add --recipe paper.",
    );
  }
}

async function trainFromSeeds(
  { seeds, titles, texts }: DistantSources,
  gold: readonly AnnotatedDocument[],
  options: TrainTaggerOptions,
  base: TaggerModel | undefined,
): Promise<TrainingResult> {
  const counts = { seeds: seeds.size, titles: titles.size, passages: texts.length };
  if (options.recipe === "paper") {
    const { model, ...report } = trainSvmTagger(seeds, texts, gold, {
      ...options,
      ...createTrainingConfig(options, seeds),
    });
    return { model, distant: { ...counts, ...report, isUsed: true } };
  }
  // Without the titles, a gold corpus trains just as it would alone, so that the two can be compared.
  const vocabulary = gold.length > 0 && titles.size > 0 ? await loadVocabulary(options) : seeds;
  const { model, ...report } = trainDistantTagger(seeds, texts, gold, createTrainingConfig(options, vocabulary, base));
  return { model, distant: { ...counts, ...report } };
}

export function createTrainingConfig(
  { lang, nested = false, seed = 1, onProgress }: Omit<TrainTaggerOptions, "out">,
  vocabulary: Vocabulary,
  base?: TaggerModel,
): TaggerTrainingConfig {
  // Some training without the vocabulary keeps the model accurate with another one, or with none.
  const vocabularies = vocabulary.size === 0 ? [vocabulary] : [vocabulary, vocabulary, vocabulary, new Vocabulary()];
  if (base?.usesTerminology) vocabularies.push(loadTerminology(lang).vocabulary);
  return {
    lang,
    base,
    wordPriors: (base ?? readTaggerModel(getBundledTaggerPath(lang))).wordPriors,
    vocabularies,
    alwaysNests: nested,
    seed,
    onProgress,
  };
}

/** About the size of the French model's training corpus. From this size, training from scratch is as accurate. */
const minScratchEntityCount = 5000;
/** A corpus with fewer of the bundled groups was annotated for a narrower task. */
const minSharedGroupCount = 3;
/** A smaller corpus may lack groups by chance, and is too small to train on from scratch. */
const minNarrowTaskEntityCount = 200;

/** Returns the model to adapt to the corpus, as `--from` names it, or undefined to train from scratch. */
function selectBaseModel(
  corpus: readonly AnnotatedDocument[],
  { from }: { readonly from?: string },
): string | undefined {
  if (from !== undefined) return from === "scratch" ? undefined : from;
  const groups = listGroups(corpus);
  const entityCount = sumBy(corpus, ({ annotations }) => annotations.length);
  const sharedGroupCount = umlsGroups.filter((group) => groups.includes(group)).length;
  const isCorrectedOutput =
    corpus.some(({ reviewState }) => reviewState !== undefined) ||
    (entityCount < minScratchEntityCount && sharedGroupCount >= minSharedGroupCount) ||
    (entityCount < minNarrowTaskEntityCount && sharedGroupCount > 0 && sharedGroupCount === groups.length);
  return isCorrectedOutput ? "bundled" : undefined;
}

function readBaseModel(from: string, lang: LanguageCode): TaggerModel {
  const path = from === "bundled" ? getBundledTaggerPath(lang) : from;
  const model = readTaggerModel(path);
  if (model.lang !== lang) throw createLanguageMismatchError(path, model.lang, lang);
  if ("recipe" in model)
    throw createUsageError(
      `${path} was trained with --recipe paper, and cannot be adapted.`,
      "Give another model to --from.",
    );
  return model;
}

/** Returns each mention text that the corpus links to one concept, with its most frequent id. */
export function extractLinkedNames(corpus: readonly AnnotatedDocument[]): LinkedName[] {
  const idsByName = new Map<string, string[]>();
  for (const { text, annotations } of corpus) {
    for (const { spans, conceptIds } of annotations) {
      if (conceptIds?.length !== 1) continue;
      const name = spans.map((span) => text.slice(...span)).join(" ");
      const ids = idsByName.get(name) ?? [];
      idsByName.set(name, ids);
      ids.push(conceptIds[0]);
    }
  }
  return Array.from(idsByName, ([name, ids]) => {
    const candidates = [...new Set(ids)].map((id) => ({
      id,
      name,
      corpusFraction: ids.filter((otherId) => otherId === id).length / ids.length,
    }));
    return candidates.reduce((best, candidate) => (candidate.corpusFraction > best.corpusFraction ? candidate : best));
  });
}
