// How facts are written in BRAT. docs/train.md documents the names.

import { createUtf16Map, getSpanExtent, mapSpan, type OffsetMap } from "../../../text/offsets.ts";
import type { EntityAnnotation, FactAnnotation, Status } from "../../entity.ts";
import { type AttachmentType, attachmentTypes } from "../../facts/tasks.ts";
import { relationTypes, statuses } from "../../schema.ts";
import type { BratAnnotations, BratAttribute, BratNote, BratRelation } from "./read.ts";

/** By attachment: the type of the T line with which an annotator marks its span, and of the R line from the entity. */
const attachmentNames: Readonly<Record<AttachmentType, { spanType: string; relationType: string }>> = {
  measurement: { spanType: "MeasurementSpan", relationType: "has_measurement" },
  dosage: { spanType: "DosageSpan", relationType: "has_dosage" },
  date: { spanType: "DateSpan", relationType: "has_date" },
};
export const statusAttribute = "Status";
/** The type of the note that holds the fields of an entity that BRAT has no line for. */
export const detailsNoteType = "Axiomine";

const spanTypes = new Set(attachmentTypes.map((type) => attachmentNames[type].spanType.toLowerCase()));
const factTypeByRelation = new Map<string, FactAnnotation["type"]>([
  ...attachmentTypes.map((type) => [attachmentNames[type].relationType, type] as const),
  ...relationTypes.map((type) => [type, type] as const),
]);

/** Separates a file's entities from its facts. Any other relation, attribute or note is ignored. */
export function extractFacts(
  { annotations, relations, attributes, notes }: BratAnnotations,
  text: string,
): {
  annotations: EntityAnnotation[];
  facts: FactAnnotation[];
} {
  const statusFacts = attributes.flatMap((attribute) => {
    const type = parseStatus(attribute);
    return type === undefined ? [] : { type, entity: getSpanExtent(attribute.annotation.spans) };
  });
  const drawnFacts = relations.flatMap(orientRelation).map(({ type, entity, other }) => ({
    type,
    entity: getSpanExtent(entity.spans),
    target: getSpanExtent(other.spans),
  }));
  // A span that an annotator drew corrects the entity's note.
  const getKey = ({ type, entity }: FactAnnotation): string => `${type} ${entity}`;
  const drawnKeys = new Set(drawnFacts.map(getKey));
  const toUtf16 = createUtf16Map(text);
  const noteFacts = notes
    .filter(({ type }) => type !== detailsNoteType)
    .flatMap((note) => convertNote(note, toUtf16))
    .filter((fact) => !drawnKeys.has(getKey(fact)));
  return {
    annotations: annotations.filter((annotation) => !isAttachmentSpan(annotation)),
    facts: [...statusFacts, ...noteFacts, ...drawnFacts],
  };
}

/** Matches an attachment's type and span in the JSON of a note, which an annotator may have edited or extended. */
const attachmentPattern = new RegExp(
  `"(${attachmentTypes.join("|")})":\\{(?:[^{}]|\\{[^{}]*\\})*?"span":\\[(\\d+),(\\d+)\\]`,
  "g",
);

function convertNote({ content, annotation }: BratNote, toUtf16: OffsetMap): FactAnnotation[] {
  return Array.from(content.matchAll(attachmentPattern), ([, type, start, end]) => ({
    type: type as AttachmentType,
    entity: getSpanExtent(annotation.spans),
    target: mapSpan([Number(start), Number(end)], toUtf16),
  }));
}

export function parseStatus({ name, value }: BratAttribute): Status | undefined {
  const isStatus = name.toLowerCase() === statusAttribute.toLowerCase();
  return isStatus ? statuses.find((status) => status === value?.toLowerCase()) : undefined;
}

export function isAttachmentSpan({ group }: EntityAnnotation): boolean {
  return spanTypes.has(group.toLowerCase());
}

/** An annotator may draw an arc in either direction. */
export function orientRelation({
  type: name,
  source,
  target,
}: BratRelation): { type: FactAnnotation["type"]; entity: EntityAnnotation; other: EntityAnnotation }[] {
  const type = factTypeByRelation.get(name.toLowerCase());
  if (type === undefined) return [];
  const isReversed = isAttachmentSpan(source) || (target.group === "DISO" && source.group !== "DISO");
  const [entity, other] = isReversed ? [target, source] : [source, target];
  return [{ type, entity, other }];
}
