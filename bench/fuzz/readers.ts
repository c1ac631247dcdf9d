import { join } from "node:path";
import { applyProposals } from "../../src/curation/apply.ts";
import { loadProposals } from "../../src/curation/load.ts";
import { resolveIdRanges } from "../../src/curation/patch/id-ranges.ts";
import { loadTerms } from "../../src/definer/create.ts";
import { addDefinitions } from "../../src/definer/definitions/load.ts";
import { loadPatterns } from "../../src/definer/dosdp/load.ts";
import { readGold, readPredictions } from "../../src/definer/formats/gold.ts";
import {
  predictionColumns,
  readJsonPredictions,
  readTablePredictions,
} from "../../src/experiments/roles/formats/predictions.ts";
import { openText } from "../../src/io/read.ts";
import { openTable } from "../../src/io/table/open.ts";
import { classify } from "../../src/owl/classify.ts";
import { loadOntology } from "../../src/owl/load.ts";
import { toFunctional } from "../../src/owl/model/functional.ts";
import { createTagger } from "../../src/tagger/create.ts";
import type { PartialEntity } from "../../src/tagger/entity.ts";
import { readPredictedEntities } from "../../src/tagger/evaluation/predictions.ts";
import { readCorpus } from "../../src/tagger/formats/corpus.ts";
import { loadCues } from "../../src/tagger/formats/cues.ts";
import { findDocumentFiles, readDocuments } from "../../src/tagger/formats/documents.ts";
import type { Tagger } from "../../src/tagger/tagger.ts";
import { readDbpediaTypes, type TypedArticle } from "../../src/tagger/training/wikipedia/dbpedia.ts";
import { openWiki } from "../../src/tagger/training/wikipedia/dumps.ts";
import { extractCategories, findInterlanguageTitle } from "../../src/tagger/training/wikipedia/pages.ts";
import { loadCategoryMap } from "../../src/tagger/training/wikipedia/seeds.ts";
import {
  conceptColumns,
  readOmopConcepts,
  relationshipColumns,
} from "../../src/terminology/formats/athena/mappings.ts";
import { readVocabulary } from "../../src/terminology/load.ts";
import { abbreviationColumns, readSenseInventory } from "../../src/terminology/short-forms.ts";

export const fixturesDirectory = join(import.meta.dirname, "../../test/fixtures");

/** The path of a reader's file, a resolver for the other samples, and their encodings. */
export interface ReaderInput {
  readonly path: string;
  readonly getSamplePath: (name: string) => string;
  readonly encodings?: Readonly<Record<string, string>>;
}

export interface SampleReader {
  /** Readers that share a parser are named "parser/variant". */
  readonly name: string;
  /** The sample's path, relative to the fixtures' `samples` directory. */
  readonly file: string;
  /** A "checksummed" file must either be rejected or give the same result after any change. */
  readonly kind: "table" | "text" | "binary" | "checksummed";
  /** Returns everything that was read, as plain data. */
  readonly read: (input: ReaderInput) => Promise<unknown>;
}

type ReadFunction = SampleReader["read"];

async function collectItems<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}

/** Wraps `read` so that it opens the sample `name` instead of the mutated file. */
function withEntryPath(name: string, read: ReadFunction): ReadFunction {
  return (input) => read({ ...input, path: input.getSamplePath(name) });
}

const readDocumentSample: ReadFunction = async (input) =>
  (await collectItems(readDocuments(findDocumentFiles([input.path]), input))).flat();
const readVocabularySample: ReadFunction = async (input) =>
  (await collectItems(readVocabulary({ path: input.path }, input))).flat();
const readProposalSample: ReadFunction = async (input) => (await loadProposals(input.path, input)).proposals;

let factTagger: Promise<Tagger<PartialEntity>> | undefined;

/** Runs the grammars of numbers, units, results, dosages and dates. The result has no offsets, which depend on line endings. */
const readFactSample: ReadFunction = async (input) => {
  factTagger ??= createTagger({ lang: "fr", disable: ["linker"] });
  const tagger = await factTagger;
  const documents = (await collectItems(readDocuments(findDocumentFiles([input.path]), input))).flat();
  return documents
    .flatMap((document) => ("text" in document ? tagger.tag({ ...document, date: "2026-03-14" }).entities : []))
    .flatMap(({ measurement, otherMeasurements, dosage, date }) =>
      [measurement, otherMeasurements, dosage, date].flatMap((fact) => fact ?? []),
    )
    .map((fact) => JSON.stringify(fact, (key, value) => (key === "span" ? undefined : value)));
};

const readCorpusSample: ReadFunction = async (input) =>
  (await readCorpus(input.path, input)).documents.map(({ id, text, annotations }) => [
    id,
    annotations.map(({ spans, ...rest }) => ({ ...rest, mention: spans.map((span) => text.slice(...span)) })),
  ]);

const readOntologySample: ReadFunction = async (input) => {
  const loaded = await loadOntology([input.path], input);
  return {
    axioms: loaded.axioms.map((axiom) => toFunctional(loaded.syntax, axiom)),
    terms: loaded.listEntities("class").map((id) => ({ ...loaded.getTerm(id), document: undefined })),
    classes: [...classify(loaded).records()],
  };
};

const patchEditFileSample: ReadFunction = async ({ path }) => {
  const parents = [{ id: "X:1", label: "", score: 1, evidence: [] }];
  const term = { id: "X:5", label: "new cell", definition: "", kind: "subclass" as const, parents, restrictions: [] };
  return (await applyProposals([term], path, { dryRun: true })).addedLines;
};

function createDefinitionReader(file: string, mapping?: string): ReadFunction {
  return async ({ getSamplePath, encodings }) => {
    const options = { encodings, mapping: mapping && getSamplePath(mapping) };
    return [
      ...(await addDefinitions(await loadOntology([getSamplePath("ontology.obo")]), getSamplePath(file), options)),
    ];
  };
}

const readAthenaSample: ReadFunction = async (input) =>
  readOmopConcepts(
    ["CIM10:R509", "SCTID:876543219999999105"],
    await openTable(input.getSamplePath("athena/CONCEPT.csv"), conceptColumns, input),
    await openTable(input.getSamplePath("athena/CONCEPT_RELATIONSHIP.csv"), relationshipColumns, input),
  );

const readGoldSample: ReadFunction = async (input) => {
  const ontology = await loadOntology([input.getSamplePath("ontology.obo")]);
  const gold = await readGold(openText(input.path, input), ontology);
  return [gold, await readPredictions(openText(input.path, input), ontology, gold)];
};

const readPatternSample: ReadFunction = async (input) => {
  const { patterns } = await loadPatterns(
    [input.path],
    await loadOntology([input.getSamplePath("ontology.obo")]),
    input,
  );
  return patterns.map(({ file: _, ...pattern }) => pattern);
};

const readPredictedEntitySample: ReadFunction = async (input) => {
  const gold = await readCorpus(input.getSamplePath("brat"));
  return (await readPredictedEntities(input.path, [gold], { ...input, corpora: [] })).tag(gold.documents[0]);
};

const readWikipediaSample: ReadFunction = async (input) => {
  const dumps = await openWiki([input.getSamplePath("pages.xml"), input.getSamplePath("langlinks.sql")], input);
  const pages: unknown[] = [];
  await dumps.forEachPage((page) => pages.push([page, extractCategories(page), findInterlanguageTitle(page, "en")]));
  return [pages, await dumps.readLanguageLinks("en")];
};

const readDbpediaSample: ReadFunction = async (input) => {
  const articles: TypedArticle[] = [];
  await readDbpediaTypes(openText(input.path, input), (article) => articles.push(article));
  return articles;
};

export function createReaders(
  kind: SampleReader["kind"],
  readers: Readonly<Record<string, readonly [string, ReadFunction]>>,
): SampleReader[] {
  return Object.entries(readers).map(([name, [file, read]]) => ({ name, file, kind, read }));
}

/**
 * Every reader of user-supplied files. Each entry is fuzzed, and tested with the encodings and line endings that
 * editors save.
 */
export const readers: readonly SampleReader[] = [
  ...createReaders("table", {
    "table/notes": ["notes.csv", readDocumentSample],
    "table/vocabulary": ["vocabulary.tsv", readVocabularySample],
    "table/abbreviations": [
      "abbreviations.tsv",
      async (input): Promise<unknown> => readSenseInventory(await openTable(input.path, abbreviationColumns, input)),
    ],
    "table/cues": ["cues.tsv", (input): Promise<unknown> => loadCues([input.path], input)],
    "table/terms": ["terms.tsv", async (input): Promise<unknown> => (await loadTerms(input.path, input)).terms],
    "proposals/table": ["proposals.tsv", readProposalSample],
    "table/definitions": ["definitions.tsv", createDefinitionReader("definitions.tsv")],
    "table/sssom": ["mapping.tsv", createDefinitionReader("definitions.tsv", "mapping.tsv")],
    "table/categories": [
      "categories.tsv",
      (input): Promise<unknown> => loadCategoryMap({ ...input, categories: input.path }),
    ],
    "table/roles": [
      "role-predictions.tsv",
      async (input): Promise<unknown> =>
        collectItems(readTablePredictions(await openTable(input.path, predictionColumns, input))),
    ],
    "table/athena-concepts": ["athena/CONCEPT.csv", readAthenaSample],
    "table/athena-relationships": ["athena/CONCEPT_RELATIONSHIP.csv", readAthenaSample],
  }),
  ...createReaders("text", {
    "json/notes": ["notes.jsonl", readDocumentSample],
    quantities: ["facts.txt", readFactSample],
    "json/name-lists": ["names.json", readVocabularySample],
    "proposals/jsonl": ["proposals.jsonl", readProposalSample],
    "json/roles": [
      "role-predictions.jsonl",
      (input): Promise<unknown> => collectItems(readJsonPredictions(openText(input.path, input))),
    ],
    "json/entities": ["tagged.jsonl", readPredictedEntitySample],
    dosdp: ["pattern.yaml", readPatternSample],
    "json/answers": ["answers.jsonl", readGoldSample],
    "brat/text": ["brat/note.txt", withEntryPath("brat", readCorpusSample)],
    "brat/annotations": ["brat/note.ann", readCorpusSample],
    "brat/details": ["brat-record/note.ann", readCorpusSample],
    "brat/metadata": ["brat-record/note.meta.json", withEntryPath("brat-record", readCorpusSample)],
    "json/annotated": ["annotated.jsonl", readCorpusSample],
    pubtator: ["corpus.pubtator", readCorpusSample],
    conll: ["corpus.conll", readCorpusSample],
    "rrf/names": ["umls/MRCONSO.RRF", readVocabularySample],
    "rrf/mapping": ["umls/MRCONSO.RRF", createDefinitionReader("umls/MRDEF.RRF", "umls/MRCONSO.RRF")],
    "rrf/types": ["umls/MRSTY.RRF", withEntryPath("umls", readVocabularySample)],
    "rrf/definitions": ["umls/MRDEF.RRF", createDefinitionReader("umls/MRDEF.RRF")],
    "xml/icd10cm-tabular": ["icd10cm-tabular.xml", readVocabularySample],
    "xml/icd10cm-index": ["icd10cm-index.xml", readVocabularySample],
    "csv/loinc": ["loinc.csv", readVocabularySample],
    "xml/mesh-names": ["mesh.xml", readVocabularySample],
    "xml/mesh-definitions": ["mesh.xml", createDefinitionReader("mesh.xml", "mapping.tsv")],
    "rf2/descriptions": ["rf2/sct2_Description_Snapshot_INT.txt", withEntryPath("rf2", readOntologySample)],
    "rf2/relationships": ["rf2/sct2_StatedRelationship_Snapshot_INT.txt", withEntryPath("rf2", readOntologySample)],
    "rf2/axioms": ["rf2/sct2_sRefset_OWLExpressionSnapshot_INT.txt", withEntryPath("rf2", readOntologySample)],
    obo: ["ontology.obo", readOntologySample],
    functional: ["ontology.ofn", readOntologySample],
    manchester: ["ontology.omn", readOntologySample],
    "owl-xml": ["ontology.owx", readOntologySample],
    "rdf-xml": ["ontology.rdf", readOntologySample],
    turtle: ["ontology.ttl", readOntologySample],
    "obo-graphs": ["ontology.json", readOntologySample],
    "xml/catalog": ["catalog/catalog-v001.xml", withEntryPath("catalog/edit.ofn", readOntologySample)],
    idranges: ["x-idranges.owl", (input): Promise<unknown> => resolveIdRanges("éditeur", input.path, input)],
    "wikipedia-pages": ["pages.xml", readWikipediaSample],
    "wikipedia-links": ["langlinks.sql", readWikipediaSample],
    dbpedia: ["instance-types.ttl", readDbpediaSample],
  }),
  ...createReaders("binary", {
    "zip/xlsx": ["notes.xlsx", readDocumentSample],
    "parquet/plain": ["notes.parquet", readDocumentSample],
    "parquet/checksums": ["notes-with-checksums.parquet", readDocumentSample],
    bzip2: ["notes.jsonl.bz2", readDocumentSample],
    "zip/release": ["rf2.zip", readOntologySample],
    // `apply` preserves every byte of these files, so it does not transcode them.
    "edit-file/obo": ["ontology.obo", patchEditFileSample],
    "edit-file/functional": ["ontology.ofn", patchEditFileSample],
  }),
];

/** Serializes a reader's `result` without source locations, in Unicode NFC. */
export function serializeResult(result: unknown): string {
  const replacer = (key: string, value: unknown): unknown => {
    if (key === "location") return undefined;
    return value instanceof Map ? [...value] : value;
  };
  return JSON.stringify(result, replacer).normalize();
}
