import { AxiomineError, createInvalidPredictionError, quoteExcerpt } from "../../core/error.ts";
import { getExtension } from "../../io/files.ts";
import { isJsonObject, readJsonLines } from "../../io/jsonl.ts";
import { openText, standardInput } from "../../io/read.ts";
import type { Source } from "../../io/source.ts";
import { createUtf16Map, mapSpan } from "../../text/offsets.ts";
import type { EntityAnnotation, FactAnnotation, TextDocument } from "../entity.ts";
import { type FactRecord, listFacts } from "../facts/annotations.ts";
import { attachmentTypes } from "../facts/tasks.ts";
import { type Corpus, type CorpusOptions, mapAnnotationGroups, readCorpus } from "../formats/corpus.ts";

interface Prediction {
  readonly entities: readonly EntityAnnotation[];
  readonly facts: readonly FactAnnotation[];
}

export interface PredictedEntities {
  /** Returns entities by start, outer before inner. A document that is not in the file has none. */
  tag(document: TextDocument): Prediction;
}

/** Reads predictions for the documents of `corpora` from `path`, and returns them behind a tagger's interface. */
export async function readPredictedEntities(
  path: string,
  corpora: readonly Corpus[],
  options: CorpusOptions,
): Promise<PredictedEntities> {
  const isJson = path === standardInput || ["jsonl", "ndjson", "json"].includes(getExtension(path));
  const records: readonly (PredictionRecord & { text?: string })[] = isJson
    ? await readPredictionRecords(openText(path, options))
    : (await readCorpus(path, options)).documents;
  const createMismatchError = (message: string): Error =>
    createInvalidPredictionError(
      { file: path },
      message,
      "Give predictions for the documents of the corpus, under their ids.",
    );
  // An id may occur twice in a corpus; its records are then matched in order. File names may have decomposed accents.
  const pendingDocumentsById = new Map<string, TextDocument[]>();
  for (const document of corpora.flatMap(({ documents }) => documents)) {
    pendingDocumentsById.getOrInsert(document.id.normalize(), []).push(document);
  }
  if (!records.some(({ id }) => pendingDocumentsById.has(id.normalize())))
    throw createMismatchError(`None of its ${records.length} documents has an id of the corpus.`);
  const predictionByDocument = new Map<TextDocument, Prediction>();
  for (const { id, text, annotations, facts = [] } of records.filter((record) =>
    pendingDocumentsById.has(record.id.normalize()),
  )) {
    const document = pendingDocumentsById.get(id.normalize())?.shift();
    if (document === undefined) throw createMismatchError(`The document ${quoteExcerpt(id)} is given twice.`);
    if (text !== undefined && text.trimEnd() !== document.text.trimEnd()) {
      throw createMismatchError(
        `The text of ${quoteExcerpt(id)} differs from the corpus text, so their offsets are not comparable.`,
      );
    }
    const prediction = isJson
      ? convertToUtf16({ entities: mapAnnotationGroups(annotations, options.oneGroup), facts }, document.text)
      : { entities: annotations, facts };
    predictionByDocument.set(document, { ...prediction, entities: sortAnnotations(prediction.entities) });
  }
  return { tag: (document) => predictionByDocument.get(document) ?? { entities: [], facts: [] } };
}

function convertToUtf16({ entities, facts }: Prediction, text: string): Prediction {
  const toOffset = createUtf16Map(text);
  return {
    entities: entities.map(({ group, spans }) => ({ group, spans: spans.map((span) => mapSpan(span, toOffset)) })),
    facts: facts.map(({ type, entity, target }) => ({
      type,
      entity: mapSpan(entity, toOffset),
      target: target && mapSpan(target, toOffset),
    })),
  };
}

function sortAnnotations(annotations: readonly EntityAnnotation[]): EntityAnnotation[] {
  const getEnd = ({ spans }: EntityAnnotation): number => spans[spans.length - 1][1];
  return annotations.toSorted((a, b) => a.spans[0][0] - b.spans[0][0] || getEnd(b) - getEnd(a));
}

export interface PredictionRecord {
  readonly id: string;
  /** With offsets in code points. */
  readonly annotations: readonly EntityAnnotation[];
  readonly facts?: readonly FactAnnotation[];
}

/** Reads the groups, spans and facts that `tag` prints. An error record has no entities. */
async function readPredictionRecords(source: Source): Promise<PredictionRecord[]> {
  const records: PredictionRecord[] = [];
  for await (const { line, value } of readJsonLines(source)) {
    if (value instanceof AxiomineError) throw value;
    const annotations = "error" in value ? [] : value.entities;
    if (value.id === undefined || !Array.isArray(annotations) || !annotations.every(isAnnotation)) {
      const hint = 'Write {"id", "entities": [{"group", "spans": [[start, end]]}]}.';
      throw createInvalidPredictionError(
        { file: source.name, line },
        "The line is not a document with its entities.",
        hint,
      );
    }
    const facts = readFacts(annotations, value.relations);
    records.push({ id: String(value.id), annotations, facts });
  }
  return records;
}

function isAnnotation(value: unknown): value is EntityAnnotation {
  if (!isJsonObject(value) || typeof value.group !== "string" || !Array.isArray(value.spans)) return false;
  return value.spans.length > 0 && value.spans.every(isSpan);
}

function isSpan(span: unknown): boolean {
  return Array.isArray(span) && span.length === 2 && span.every(Number.isInteger);
}

/** Another method's output may use the same keys for other purposes, so a fact in any other form is not a prediction. */
function readFacts(entities: FactRecord["entities"], relations: unknown): FactAnnotation[] {
  const isEntityIndex = (index: unknown): boolean => typeof index === "number" && entities[index] !== undefined;
  const validRelations = (Array.isArray(relations) ? relations : []).filter(
    (relation) => isEntityIndex(relation?.source) && isEntityIndex(relation.target),
  );
  return listFacts({ entities, relations: validRelations }).filter(({ type, target }) =>
    attachmentTypes.every((attachmentType) => attachmentType !== type || isSpan(target)),
  );
}
