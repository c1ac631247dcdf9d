// JSONL whose records have both a text and its entities.

import type { SourceLocation } from "../../core/error.ts";
import type { JsonObject } from "../../io/jsonl.ts";
import { createCodePointMap, createUtf16Map, mapSpan } from "../../text/offsets.ts";
import {
  type AnnotatedEntity,
  type AnnotatedRecord,
  annotationsSchema,
  mapEntityOffsets,
} from "../annotated-record.ts";
import type { InputDocument } from "../entity.ts";
import { createInvalidEntitiesError } from "../errors.ts";
import { createNormalizedOffsetMap } from "./annotated-text.ts";
import { type ParseContext, parseValue } from "./parse-value.ts";

export function formatAnnotatedJson(record: AnnotatedRecord): string {
  const { id, lang, date, reviewState, text, entities, relations } = record;
  return `${JSON.stringify({ id, lang, date, reviewState, text, entities, relations })}\n`;
}

/** Returns `document` with the annotations of its JSON record. Throws AX294, which names the invalid field. */
export function parseAnnotatedJson(
  { id, text, date }: InputDocument,
  json: JsonObject,
  location: SourceLocation,
): AnnotatedRecord {
  const context = createParseContext(text, location);
  const annotations = parseValue(annotationsSchema, json, "", context);
  const { entities, relations = [] } = annotations;
  const blankIndex = entities.findIndex(({ group }) => group.trim() === "");
  if (blankIndex >= 0) throw context.createError(`entities[${blankIndex}].group`, "is not a non-empty string");
  const danglingIndex = relations.findIndex(({ source, target }) => Math.max(source, target) >= entities.length);
  if (danglingIndex >= 0)
    throw context.createError(`relations[${danglingIndex}]`, `has an index that is not less than ${entities.length}`);
  const trimmed = entities.map((entity) => ({ ...entity, group: entity.group.trim() }));
  return { id, text, date, ...annotations, entities: alignEntities(trimmed, text, context) };
}

/**
 * Checks that the spans of each entity that has a `text` select it. If the note's accents were decomposed or its line
 * endings converted since it was annotated, all offsets are converted.
 */
function alignEntities(
  entities: readonly AnnotatedEntity[],
  text: string,
  context: ParseContext,
): readonly AnnotatedEntity[] {
  const toUtf16 = createUtf16Map(text);
  const normalizeMention = (mention: string): string => mention.normalize().replace(/\s/g, "");
  const isMisaligned = ({ text: mention, spans }: AnnotatedEntity): boolean =>
    mention !== undefined &&
    normalizeMention(mention) !== normalizeMention(spans.map((span) => text.slice(...mapSpan(span, toUtf16))).join(""));
  const index = entities.findIndex(isMisaligned);
  if (index < 0) return entities;
  const [fromNormalized, toCodePoint] = [createNormalizedOffsetMap(text), createCodePointMap(text)];
  const converted = entities.map((entity) => mapEntityOffsets(entity, (offset) => toCodePoint(fromNormalized(offset))));
  if (converted.some(isMisaligned))
    throw context.createError(`entities[${index}].text`, "is not what its spans select");
  return parseValue(annotationsSchema.fields.entities, converted, "entities", context);
}

export function createParseContext(text: string, location: SourceLocation): ParseContext {
  return {
    textLength: createCodePointMap(text)(text.length),
    createError: (field, reason) => createInvalidEntitiesError(location, field, reason, "code points"),
  };
}
