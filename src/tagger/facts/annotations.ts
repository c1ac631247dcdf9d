import { getSpanExtent } from "../../text/offsets.ts";
import type { AnnotatedDocument, FactAnnotation, PartialEntity, Relation } from "../entity.ts";
import { type AttachmentType, attachmentTypes, type FactType } from "./tasks.ts";

/** The fields of a record that state facts. */
export interface FactRecord {
  readonly entities: readonly Pick<PartialEntity, "spans" | "status" | AttachmentType>[];
  readonly relations?: readonly Omit<Relation, "score">[];
}

/** Returns a record's statuses, attachments and relations, in the form in which a corpus annotates them. */
export function listFacts({ entities, relations = [] }: FactRecord): FactAnnotation[] {
  const extents = entities.map(({ spans }) => getSpanExtent(spans));
  const facts: FactAnnotation[] = [];
  for (const [index, entity] of entities.entries()) {
    if (entity.status) facts.push({ type: entity.status, entity: extents[index] });
    for (const type of attachmentTypes)
      if (entity[type]) facts.push({ type, entity: extents[index], target: entity[type].span });
  }
  for (const { type, source, target } of relations)
    facts.push({ type, entity: extents[source], target: extents[target] });
  return facts;
}

/** A corpus annotates a type of fact if it has an instance of it. Otherwise its absence means nothing. */
export function findAnnotatedTypes(documents: readonly AnnotatedDocument[]): Set<FactType> {
  return new Set(documents.flatMap(({ facts = [] }) => facts.map(({ type }) => type)));
}
