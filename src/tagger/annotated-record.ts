// A note with its entities as annotators left them: the record of the workspace's downloads. Offsets are in code points.

import { createUtf16Map, getSpanExtent, mapSpan, type OffsetMap, type Span } from "../text/offsets.ts";
import type { AnnotatedDocument, Assertion } from "./entity.ts";
import { listFacts } from "./facts/annotations.ts";
import { conceptLinkSchema, entitySchema, type Infer, recordSchema, relationSchema, type Schema } from "./schema.ts";

export const reviewStates = ["todo", "reviewed"] as const;
export const flagNames = ["negated", "hypothetical", "family", "historical", "suspected"] as const;
/** The attributes that an annotator sets to a value or removes. */
export const valueNames = ["domain", "status", "measurement", "otherMeasurements", "dosage", "date"] as const;
export const correctableFields = ["spans", "group", "concepts", ...flagNames, ...valueNames] as const;
export type CorrectableField = (typeof correctableFields)[number];

const { id, label, score, match } = conceptLinkSchema.fields;

export const annotatedEntitySchema = {
  type: "object",
  fields: {
    ...entitySchema.fields,
    /** If an input has it, it must be what the spans select. */
    text: { type: "string", optional: true },
    /** A link that an annotator set has no `score` or `match`. */
    concepts: {
      type: "array",
      items: {
        type: "object",
        fields: { id, label, score: { ...score, optional: true }, match: { ...match, optional: true } },
      },
      optional: true,
    },
    /** The fields that an annotator set. */
    corrected: { type: "array", items: { type: "string", values: correctableFields }, optional: true },
  },
} as const satisfies Schema;

/** The fields of a record that BRAT has no line for. */
export const noteMetadataSchema = {
  type: "object",
  fields: {
    lang: { ...recordSchema.fields.lang, optional: true },
    reviewState: { type: "string", values: reviewStates, optional: true },
  },
} as const satisfies Schema;

export const annotationsSchema = {
  type: "object",
  fields: {
    ...noteMetadataSchema.fields,
    entities: { type: "array", items: annotatedEntitySchema },
    relations: {
      type: "array",
      items: { type: "object", fields: { ...relationSchema.fields, score: { ...score, optional: true } } },
      optional: true,
    },
  },
} as const satisfies Schema;

export type AnnotatedEntity = Infer<typeof annotatedEntitySchema>;
export type Concept = NonNullable<AnnotatedEntity["concepts"]>[number];
export type AnnotatedRelation = NonNullable<AnnotatedRecord["relations"]>[number];

export interface AnnotatedRecord extends Infer<typeof annotationsSchema> {
  readonly id: string;
  readonly text: string;
  /** As YYYY-MM-DD. */
  readonly date?: string;
}

/** Returns the assertion in which exactly the flags that satisfy `isSet` are set. `suspected` requires `hypothetical`. */
export function createAssertion(isSet: (flag: keyof Assertion) => boolean | undefined): Assertion {
  const [negated, hypothetical, family, historical, suspected] = flagNames.map((flag) => Boolean(isSet(flag)));
  return { negated, hypothetical, family, historical, ...(suspected && hypothetical && { suspected }) };
}

/** Returns a copy of `entity` with the offsets of its spans, and of its attributes' spans, converted by `map`. */
export function mapEntityOffsets<E extends Pick<AnnotatedEntity, "spans">>(entity: E, map: OffsetMap): E {
  const convertValue = (value: unknown, name: string): unknown => {
    if (name === "span") return mapSpan(value as Span, map);
    if (typeof value !== "object" || value === null || name === "concepts" || name === "assertion") return value;
    if (Array.isArray(value)) return value.map((item) => convertValue(item, name === "spans" ? "span" : ""));
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, convertValue(field, key)]));
  };
  return convertValue(entity, "") as E;
}

/** Orders entities by start, outer before inner, and then by group. */
export function compareEntities(...pair: [EntityPosition, EntityPosition]): number {
  const [a, b] = pair.map(({ spans }) => getSpanExtent(spans));
  return a[0] - b[0] || b[1] - a[1] || Number(pair[0].group > pair[1].group) - Number(pair[0].group < pair[1].group);
}

export type EntityPosition = Pick<AnnotatedEntity, "group" | "spans">;

/** Returns a string that is equal for two entities with the same group and spans. */
export function getPositionKey({ group, spans }: EntityPosition): string {
  return `${spans} ${group}`;
}

/** Converts a record to a document of a corpus, with UTF-16 offsets. */
export function toAnnotatedDocument(record: AnnotatedRecord): AnnotatedDocument {
  const { id, text, date, lang, reviewState, relations } = record;
  const toUtf16 = createUtf16Map(text);
  const entities = record.entities.map((entity) => mapEntityOffsets(entity, toUtf16));
  const annotations = entities.map(({ group, spans, concepts = [], assertion, corrected }) => ({
    group,
    spans,
    conceptIds: concepts.map((concept) => concept.id),
    flags: assertion && flagNames.filter((flag) => flag !== "suspected").filter((flag) => assertion[flag]),
    review: { assertion, concepts, corrected },
  }));
  return { id, text, date, lang, reviewState, annotations, facts: listFacts({ entities, relations }) };
}
