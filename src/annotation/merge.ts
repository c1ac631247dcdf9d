// Combines the tagger's predictions with a note's stored annotations. A corrected field is never overwritten.

import {
  type CorrectableField,
  correctableFields,
  createAssertion,
  getPositionKey,
  valueNames,
} from "../tagger/annotated-record.ts";
import type { PartialEntity, TaggedDocument } from "../tagger/entity.ts";
import { type ItemWrite, isSameContent, type NoteDelta, type StoredEntity, type StoredRelation } from "./delta.ts";
import type { StoredNote } from "./store/stored-note.ts";

export type Prediction = TaggedDocument<PartialEntity>;

export function toStoredEntity({ text: _, ...entity }: PartialEntity): StoredEntity {
  return { ...entity, concepts: entity.concepts ?? [], assertion: entity.assertion ?? createAssertion(() => false) };
}

/** Returns `entity` with `fields` added to its corrected fields. */
export function markAsCorrected<E extends Pick<StoredEntity, "corrected">>(
  entity: E,
  fields: readonly CorrectableField[],
): E {
  const corrected = correctableFields.filter((field) => fields.includes(field) || entity.corrected?.includes(field));
  return corrected.length === 0 ? entity : { ...entity, corrected };
}

/** Returns `entity` with each attribute that is not corrected taken from `predicted`. */
export function mergeAttributes(entity: StoredEntity, predicted: StoredEntity): StoredEntity {
  const selectSource = (field: CorrectableField): StoredEntity =>
    entity.corrected?.includes(field) ? entity : predicted;
  return {
    ...entity,
    concepts: selectSource("concepts").concepts,
    assertion: createAssertion((flag) => selectSource(flag).assertion[flag]),
    section: predicted.section,
    ...Object.fromEntries(valueNames.map((name) => [name, selectSource(name)[name]])),
  };
}

/** Returns the corrected entities of `note`, and the entities of `prediction` that no correction rules out. */
export function selectEntities(note: StoredNote, prediction: Prediction): StoredEntity[] {
  const corrected = note.entities.listAll().flatMap(([, entity]) => (entity.corrected === undefined ? [] : entity));
  const excludedKeys = new Set([...corrected, ...note.listReplacedEntities()].map(getPositionKey));
  const predicted = prediction.entities.filter((entity) => !excludedKeys.has(getPositionKey(entity)));
  return [...corrected, ...predicted.map(toStoredEntity)];
}

/**
 * Returns the delta that gives `note` exactly `entities`, and the predicted `relations`, whose ends index `entities`.
 * An unchanged position keeps its id. A relation without a score is an annotator's, and is kept if its entities are.
 */
export function replaceAnnotations(
  note: StoredNote,
  entities: readonly StoredEntity[],
  relations: readonly StoredRelation[] = [],
): NoteDelta {
  const entityDiff = diffItems(note.entities.listAll(), entities, getPositionKey, note.entities.getNextId());
  const { ids } = entityDiff;
  const storedRelations = note.relations.listAll();
  const retainedIds = new Set(ids);
  const isRetained = ({ score, source, target }: StoredRelation): boolean =>
    score === undefined && retainedIds.has(source) && retainedIds.has(target);
  const relationByKey = new Map(
    [
      ...relations.map((relation) => ({ ...relation, source: ids[relation.source], target: ids[relation.target] })),
      ...storedRelations.map(([, relation]) => relation).filter(isRetained),
    ].map((relation) => [getRelationKey(relation), relation]),
  );
  for (const relation of note.listRemovedRelations()) {
    if (relationByKey.get(getRelationKey(relation))?.score !== undefined)
      relationByKey.delete(getRelationKey(relation));
  }
  const relationDiff = diffItems(
    storedRelations,
    [...relationByKey.values()],
    getRelationKey,
    note.relations.getNextId(),
  );
  return { entities: entityDiff.writes, relations: relationDiff.writes };
}

function getRelationKey({ type, source, target }: StoredRelation): string {
  return `${type} ${source} ${target}`;
}

/** Returns the id of each of `items`, and the writes that turn `stored` into `items`. */
function diffItems<Content>(
  stored: readonly (readonly [id: number, content: Content])[],
  items: readonly Content[],
  getKey: (content: Content) => string,
  firstNewId: number,
): { ids: number[]; writes: ItemWrite<Content>[] } {
  const unmatchedByKey = Map.groupBy(stored, ([, content]) => getKey(content));
  const writes: ItemWrite<Content>[] = [];
  let nextId = firstNewId;
  const ids = items.map((item) => {
    const [id, content] = unmatchedByKey.get(getKey(item))?.shift() ?? [nextId++];
    if (!isSameContent(content, item)) writes.push([id, item]);
    return id;
  });
  for (const [id] of [...unmatchedByKey.values()].flat()) writes.push([id, null]);
  return { ids, writes };
}
