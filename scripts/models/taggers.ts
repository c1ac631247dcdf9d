import { getDataPath, readGzippedLines } from "../../bench/data.ts";
import { encodeStored } from "../../src/io/container.ts";
import { readJsonLines } from "../../src/io/jsonl.ts";
import { openText } from "../../src/io/read.ts";
import { writeAtomically } from "../../src/io/write.ts";
import { createSeededRandom, shuffle } from "../../src/ml/random.ts";
import type { WordPriors } from "../../src/tagger/components/ner/word-priors.ts";
import type { AnnotatedDocument } from "../../src/tagger/entity.ts";
import { readCorpus } from "../../src/tagger/formats/corpus.ts";
import { getBundledTaggerPath, taggerModelFormat } from "../../src/tagger/formats/model-file.ts";
import { fitTagger } from "../../src/tagger/training/train.ts";
import { fitWordPriors } from "../../src/tagger/training/word-priors.ts";
import { loadTerminology } from "../../src/terminology/builtin/terminology.ts";
import { readVocabulary } from "../../src/terminology/load.ts";
import { Vocabulary, type VocabularyEntry } from "../../src/terminology/vocabulary.ts";
import { languageByCode } from "../../src/text/languages/all.ts";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import type { Span } from "../../src/text/offsets.ts";
import { loadCorpus } from "../corpus/load.ts";
import type { CorpusDocument } from "../corpus/schema.ts";

// Every source named here allows commercial use and derived works. docs/models/taggers.md credits them.
const rawSets = { fr: ["fr-abstracts", "fr-case-reports"], en: ["en-case-reports"] };
const openFrenchIds = /^(?:TA2|BDPM\.\w+|INSEE\.\w+):/;
const seed = 1;
/** The best of 3, 6 and 12 on our corpus's dev split. */
const epochCount = 6;
const runCount = 4;
/** The threshold with the best F1 on our corpus's dev split. */
const minScore = 0.42;

/** Tables of data/open with names for the word priors: the path, the group, the column and the rows to take. */
const openNameTables: Readonly<Record<LanguageCode | "both", readonly OpenNameTable[]>> = {
  both: [
    ["drugs/ruim-brands", "CHEM", "brand_display"],
    ["drugs/rxnorm-brands", "CHEM", "brand"],
    ["drugs/rxnorm-ingredients", "CHEM", "name"],
    ["drugs/orange-book", "CHEM", "trade_name"],
  ],
  en: [
    ["drugs/wikidata-atc", "CHEM", "name", (row): boolean => row.language === "en"],
    ["diseases/wikidata-2020", "DISO", "label_en"],
    // Main terms only. Chapters V to Z are causes and circumstances, not disorders.
    [
      "diseases/icd10cm-index-2025",
      "DISO",
      "path",
      (row): boolean => !row.path.includes(">") && /^[A-U]/.test(row.code),
    ],
  ],
  fr: [
    ["drugs/wikidata-atc", "CHEM", "name", (row): boolean => row.language === "fr"],
    ["diseases/wikidata-2022", "DISO", "label_fr"],
    ["diseases/orphanet-names", "DISO", "name", (row): boolean => row.language === "fr" && row.active === "true"],
    ["diseases/wikidata-related-terms", "DISO", "label_fr", (row): boolean => row.roles.includes("sympt")],
  ],
};
/** The built-in names cover the train split better than new text, since some were taken from it. */
const builtinNameFraction = 0.85;
const maxNameLength = 60;
/** One note in this many is repeated in upper case. */
const upperCaseInterval = 5;

type OpenNameTable = readonly [
  path: string,
  group: string,
  column: string,
  isSelected?: (row: Readonly<Record<string, string>>) => boolean,
];

/** Trains on no dev file, so the bundled models can be scored on any. */
export async function buildTaggers(): Promise<void> {
  const corpus = loadCorpus().filter(({ split }) => split === "train");
  for (const lang of ["en", "fr"] as const) {
    const names = await readOpenVocabulary(lang);
    const { vocabulary: builtin } = loadTerminology(lang);
    const builtinNames = Array.from({ length: builtin.size }, (_, name) => builtin.getEntry(name));
    const random = createSeededRandom(seed);
    const sample = createVocabulary(builtinNames.filter(() => random() < builtinNameFraction));
    const notes = corpus.filter((document) => document.lang === lang);
    const model = fitTagger(await createTrainingDocuments(lang, notes), {
      lang,
      wordPriors: await buildWordPriors(lang, [...names, ...builtinNames]),
      vocabularies: [new Vocabulary(), createVocabulary(names), sample, sample],
      alwaysNests: true,
      epochCount,
      runCount,
      seed,
    });
    await writeAtomically(
      getBundledTaggerPath(lang),
      encodeStored(taggerModelFormat, { ...model, usesTerminology: true, minScore }),
    );
  }
}

function createVocabulary(names: readonly VocabularyEntry[]): Vocabulary {
  const vocabulary = new Vocabulary();
  for (const entry of names) vocabulary.add(entry);
  return vocabulary;
}

async function buildWordPriors(lang: LanguageCode, names: readonly VocabularyEntry[]): Promise<WordPriors> {
  const sources = {
    language: languageByCode[lang],
    names: [...names, ...[...openNameTables.both, ...openNameTables[lang]].flatMap(readOpenNames)],
    texts: await readRawTexts(lang),
    foreignCorpus: (await readCorpus(getDataPath("corpora", "medmentions/train.conll"))).documents,
  };
  return fitWordPriors(sources, createSeededRandom(seed));
}

/** The documents are shuffled, since folds are runs of adjacent ones. A copy follows its original into the same fold. */
async function createTrainingDocuments(
  lang: LanguageCode,
  notes: readonly CorpusDocument[],
): Promise<AnnotatedDocument[]> {
  const documents = notes.map(({ id, text, entities }): AnnotatedDocument => ({ id, text, annotations: entities }));
  const readQuaero = async (genre: string): Promise<readonly AnnotatedDocument[]> =>
    lang === "fr" ? (await readCorpus(getDataPath("corpora", "quaero/train", genre))).documents : [];
  const documentsWithCopies = [
    ...(lang === "fr" ? documents.map(unlabelInnerSpans) : documents).map((document, index) =>
      index % upperCaseInterval === 0 ? [document, convertToUpperCase(document)] : [document],
    ),
    // QUAERO is much smaller than our corpus, so its leaflets count twice and its titles three times.
    ...(await readQuaero("EMEA")).map((document) => [document, convertToUpperCase(document)]),
    ...(await readQuaero("MEDLINE")).map((document) => [document, document, convertToUpperCase(document)]),
  ];
  return shuffle(documentsWithCopies, createSeededRandom(seed)).flat();
}

/**
 * QUAERO labels "cancer" inside "cancer du côlon", and our corpus does not. Such spans become unlabelled instead of
 * negative, so that the two do not contradict each other.
 */
function unlabelInnerSpans(document: AnnotatedDocument): AnnotatedDocument {
  const labelledSpans = document.annotations.map(({ spans }) => spans[0]);
  const labelledKeys = new Set(labelledSpans.map(String));
  const innerSpans = labelledSpans.flatMap(([start, end]) => {
    const words = [...document.text.slice(start, end).matchAll(/[\p{L}\p{N}]+/gu)];
    return words.flatMap((first, index) =>
      words.slice(index).map((last): Span => [start + first.index, start + last.index + last[0].length]),
    );
  });
  return { ...document, unlabelled: innerSpans.filter((span) => !labelledKeys.has(String(span))) };
}

/** Also strips accents, and keeps every offset. */
function convertToUpperCase(document: AnnotatedDocument): AnnotatedDocument {
  const text = document.text.replace(/[a-zÀ-ÿœ]/g, (letter) => letter.normalize("NFD")[0].toUpperCase()[0]);
  return { ...document, text };
}

function readOpenNames([path, group, column, isSelected]: OpenNameTable): VocabularyEntry[] {
  const [header, ...lines] = readGzippedLines("open", `${path}.tsv.gz`).map((line) => line.split("\t"));
  const rows = lines.map((cells) => Object.fromEntries(header.map((name, index) => [name, cells[index] ?? ""])));
  const names = new Set(rows.filter((row) => isSelected?.(row) ?? true).map((row) => row[column]));
  return [...names]
    .filter((name) => name !== "" && name.length < maxNameLength)
    .map((name) => ({ id: name, name, group }));
}

async function readOpenVocabulary(lang: LanguageCode): Promise<VocabularyEntry[]> {
  const english = await readVocabularyEntries("mesh-en");
  return lang === "en"
    ? english
    : [...english, ...(await readVocabularyEntries("open-fr")).filter(({ id }) => openFrenchIds.test(id))];
}

async function readVocabularyEntries(name: string): Promise<VocabularyEntry[]> {
  const batches: (readonly VocabularyEntry[])[] = [];
  for await (const entries of readVocabulary({ path: getDataPath("vocab", `${name}.tsv.gz`) })) batches.push(entries);
  return batches.flat();
}

async function readRawTexts(lang: LanguageCode): Promise<string[]> {
  const texts: string[] = [];
  for (const set of rawSets[lang]) {
    for await (const { value } of readJsonLines(openText(getDataPath("raw", `${set}.jsonl.gz`)))) {
      if (value instanceof Error) throw value;
      texts.push(String(value.text));
    }
  }
  return texts;
}
