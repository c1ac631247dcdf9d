// An annotated record as BRAT files, without loss. The standard lines take precedence over the `Axiomine` notes, which
// hold the other fields, so that a file can be edited in brat.

import { createNotAnObjectError, type JsonObject, parseJsonObject } from "../../../io/jsonl.ts";
import { readAllText, type Source } from "../../../io/source.ts";
import { isRtf } from "../../../text/markup.ts";
import { createCodePointMap, createUtf16Map, getSpanExtent, mapSpan, type OffsetMap } from "../../../text/offsets.ts";
import {
  type AnnotatedEntity,
  type AnnotatedRecord,
  type AnnotatedRelation,
  annotatedEntitySchema,
  annotationsSchema,
  type CorrectableField,
  correctableFields,
  createAssertion,
  flagNames,
  mapEntityOffsets,
  noteMetadataSchema,
} from "../../annotated-record.ts";
import type { EntityAnnotation } from "../../entity.ts";
import { createRtfError } from "../../errors.ts";
import { attachmentTypes } from "../../facts/tasks.ts";
import { attributeSchemas, relationTypes, type Schema } from "../../schema.ts";
import { createParseContext } from "../annotated-jsonl.ts";
import { type ParseContext, parseValue } from "../parse-value.ts";
import { detailsNoteType, isAttachmentSpan, orientRelation, parseStatus } from "./facts.ts";
import { type BratAnnotations, type BratRelation, readBratAnnotations } from "./read.ts";
import { formatBratAnnotations, listFragments, replaceWhitespace } from "./write.ts";

export const metadataSuffix = ".meta.json";

const metadataSchema = {
  type: "object",
  fields: {
    id: { type: "string", optional: true },
    date: { type: "string", optional: true },
    ...noteMetadataSchema.fields,
  },
} as const satisfies Schema;

/** The content of an `Axiomine` note: the entity as it was written, and the relations that it is the source of. */
const detailsSchema = {
  type: "object",
  fields: { ...annotatedEntitySchema.fields, relations: annotationsSchema.fields.relations },
} as const satisfies Schema;

/** Returns the content of each of a record's files, by the suffix of its name. */
export function formatBratRecord(record: AnnotatedRecord): Record<string, string> {
  const { id, lang, date, reviewState, text, relations = [] } = record;
  const toUtf16 = createUtf16Map(text);
  const relationsBySource = Map.groupBy(relations, ({ source }) => source);
  const entities = record.entities.map(({ text: _, ...entity }, index) => {
    const { measurement, dosage, date, ...details } = entity;
    return { ...mapEntityOffsets(entity, toUtf16), details: { ...details, relations: relationsBySource.get(index) } };
  });
  return {
    ".txt": protectByteOrderMark(text),
    ".ann": formatBratAnnotations({ text, entities, relations }),
    [metadataSuffix]: `${JSON.stringify({ id, lang, date, reviewState })}\n`,
  };
}

/** A decoder strips a leading U+FEFF as a byte-order mark, so a text that starts with one needs a second. */
export function protectByteOrderMark(text: string): string {
  return text.replace(/^\ufeff/, "$&$&");
}

export interface BratSources {
  readonly text: Source;
  readonly annotations: Source;
  readonly metadata?: Source;
}

/** `id` applies if the metadata has none. Each entity has `concepts` and, unless it is unassessed, an `assertion`. */
export async function readBratRecord(id: string, sources: BratSources): Promise<AnnotatedRecord> {
  const text = await readAllText(sources.text);
  if (isRtf(text)) throw createRtfError({ file: sources.text.name });
  const metadata = sources.metadata && (await readMetadata(sources.metadata));
  const brat = await readBratAnnotations(sources.annotations, text);
  const context = createParseContext(text, { file: sources.annotations.name });
  return { id, ...metadata, text, ...convertAnnotations(brat, text, context) };
}

async function readMetadata(source: Source): Promise<Partial<AnnotatedRecord>> {
  const location = { file: source.name, line: 1 };
  const json = parseJsonObject(await readAllText(source));
  if (json === undefined) throw createNotAnObjectError(location);
  return parseValue(metadataSchema, json, "", createParseContext("", location));
}

function convertAnnotations(
  brat: BratAnnotations,
  text: string,
  context: ParseContext,
): Pick<AnnotatedRecord, "entities" | "relations"> {
  const [toCodePoint, toUtf16] = [createCodePointMap(text), createUtf16Map(text)];
  const annotations = brat.annotations.filter((annotation) => !isAttachmentSpan(annotation));
  const notesByAnnotation = Map.groupBy(brat.notes, ({ annotation }) => annotation);
  const attributesByAnnotation = Map.groupBy(brat.attributes, ({ annotation }) => annotation);
  const attachmentArcs = brat.relations.flatMap(orientRelation).filter(({ other }) => isAttachmentSpan(other));
  const arcsByAnnotation = Map.groupBy(attachmentArcs, ({ entity }) => entity);
  const writtenRelations: AnnotatedRelation[][] = [];
  const entities = annotations.map((annotation, index): AnnotatedEntity => {
    const field = `entities[${index}]`;
    const notes = notesByAnnotation.get(annotation) ?? [];
    const findJson = (isDetails: boolean): JsonObject | undefined =>
      notes
        .filter(({ type }) => (type === detailsNoteType) === isDetails)
        .map(parseNoteJson)
        .find(Boolean);
    const drawnAttachments = attachmentTypes.flatMap((type) => {
      const arc = arcsByAnnotation.get(annotation)?.find((candidate) => candidate.type === type);
      return arc === undefined ? [] : [[type, { span: mapSpan(getSpanExtent(arc.other.spans), toCodePoint) }]];
    });
    const entity: AnnotatedEntity = {
      ...convertEntity(annotation, toCodePoint),
      status: attributesByAnnotation.get(annotation)?.map(parseStatus).find(Boolean),
      ...parseValue(attachmentsSchema, findJson(false) ?? {}, field, context),
      ...Object.fromEntries(drawnAttachments),
    };
    const details = findJson(true);
    if (details === undefined) return entity;
    const { relations = [], ...written } = parseValue(detailsSchema, details, field, context);
    writtenRelations[index] = [...relations];
    return mergeDetails(entity, written, annotation, text, toUtf16);
  });
  return { entities, relations: convertRelations(brat.relations, annotations, writtenRelations) };
}

/** An arc keeps the direction and the score with which it was written. `writtenRelations` is indexed by source. */
function convertRelations(
  arcs: readonly BratRelation[],
  annotations: readonly EntityAnnotation[],
  writtenRelations: readonly (readonly AnnotatedRelation[])[],
): AnnotatedRelation[] {
  const indexByAnnotation = new Map(annotations.map((annotation, index) => [annotation, index]));
  return arcs.flatMap((arc) => {
    const type = relationTypes.find((name) => name === arc.type.toLowerCase());
    const [source, target] = [arc.source, arc.target].map((annotation) => indexByAnnotation.get(annotation));
    if (type === undefined || source === undefined || target === undefined) return [];
    const written = writtenRelations[source]?.find((relation) => relation.type === type && relation.target === target);
    const isReversed = written === undefined && orientRelation(arc)[0].entity !== arc.source;
    return isReversed ? { type, source: target, target: source } : { ...written, type, source, target };
  });
}

const attachmentsSchema = {
  type: "object",
  fields: { measurement: attributeSchemas.measurement, dosage: attributeSchemas.dosage, date: attributeSchemas.date },
} as const satisfies Schema;

/** An annotator may have written text around the JSON. */
function parseNoteJson({ content }: { content: string }): JsonObject | undefined {
  return parseJsonObject(content.slice(content.indexOf("{"), content.lastIndexOf("}") + 1));
}

function convertEntity(annotation: EntityAnnotation, toCodePoint: OffsetMap): AnnotatedEntity {
  const { group, spans, flags, conceptIds = [], conceptLabels = [] } = annotation;
  return {
    group,
    spans: spans.map((span) => mapSpan(span, toCodePoint)),
    concepts: conceptIds.map((id, index) => ({ id, label: conceptLabels[index] })),
    assertion: flags && createAssertion((flag) => flags.some((name) => name === flag)),
  };
}

/** Completes `entity` from the entity that was `written`. A field that was changed since then counts as corrected. */
function mergeDetails(
  entity: AnnotatedEntity,
  written: AnnotatedEntity,
  annotation: EntityAnnotation,
  text: string,
  toUtf16: OffsetMap,
): AnnotatedEntity {
  const writtenFragments = listFragments(
    text,
    written.spans.map((span) => mapSpan(span, toUtf16)),
  );
  const assertion =
    entity.assertion && createAssertion((flag) => (flag === "suspected" ? written : entity).assertion?.[flag]);
  const listIds = ({ concepts = [] }: AnnotatedEntity): string[] =>
    concepts.map(({ id }) => replaceWhitespace(id).replace(/^ID:/, ""));
  const isChanged: Partial<Record<CorrectableField, boolean>> = {
    spans: `${writtenFragments.toSorted(([a], [b]) => a - b)}` !== `${annotation.spans}`,
    group: replaceWhitespace(written.group).normalize() !== entity.group,
    concepts: `${listIds(written)}` !== `${listIds(entity)}`,
    status: written.status !== entity.status,
    ...Object.fromEntries(flagNames.map((flag) => [flag, written.assertion?.[flag] !== assertion?.[flag]])),
  };
  const corrected = correctableFields.filter((field) => isChanged[field] || written.corrected?.includes(field));
  return {
    ...written,
    ...Object.fromEntries(attachmentTypes.map((type) => [type, entity[type]])),
    ...(isChanged.spans && { spans: entity.spans, score: undefined }),
    ...(isChanged.group && { group: entity.group, score: undefined }),
    ...(isChanged.concepts && { concepts: entity.concepts }),
    ...(corrected.length > 0 && { corrected }),
    status: entity.status,
    assertion,
  };
}
