// The effect of an edit on a note, as far as the page can predict it before the server responds.

import {
  type Edit,
  type EntityUpdate,
  type FlagName,
  type NoteEntity,
  type NoteHeader,
  type NoteRelation,
  valueNames,
} from "../../src/annotation/note.ts";
import type { NoteText } from "./note-text.ts";

export interface NoteContent {
  header: NoteHeader;
  readonly entityById: Map<number, NoteEntity>;
  readonly relationById: Map<number, NoteRelation>;
}

const affirmedAssertion = { negated: false, hypothetical: false, family: false, historical: false };

/** Applies `edit` to `content`. An added entity or relation gets the id `newId`. */
export function previewEdit(content: NoteContent, edit: Edit, newId: number, text: NoteText): void {
  const { header, entityById, relationById } = content;
  if (edit.type === "addEntity") {
    const { group, spans } = edit;
    const entity = { id: newId, group, spans, text: text.joinSpans(spans), concepts: [], assertion: affirmedAssertion };
    entityById.set(newId, entity);
  } else if (edit.type === "updateEntity") {
    const entity = entityById.get(edit.entityId);
    if (entity !== undefined) entityById.set(entity.id, previewUpdate(entity, edit, text));
  } else if (edit.type === "removeEntity") entityById.delete(edit.entityId);
  else if (edit.type === "addRelation") relationById.set(newId, { id: newId, ...edit.relation });
  else if (edit.type === "removeRelation") relationById.delete(edit.relationId);
  else if (edit.type === "setState") content.header = { ...header, state: edit.state };
  else content.header = { ...header, lang: edit.lang };
}

export function previewUpdate(entity: NoteEntity, update: EntityUpdate, text: NoteText): NoteEntity {
  const { group = entity.group, spans = entity.spans, concepts = entity.concepts } = update;
  const { suspected, ...flags } = { ...entity.assertion, ...update.assertion };
  const values = valueNames
    .filter((name) => update[name] !== undefined)
    .map((name) => [name, update[name] ?? undefined]);
  return {
    ...entity,
    ...Object.fromEntries(values),
    group,
    spans,
    text: text.joinSpans(spans),
    concepts,
    assertion: suspected ? { ...flags, suspected } : flags,
  };
}

/** Returns the update that gives another entity the concepts, flags and values of `entity`. */
export function createRestoringUpdate(entity: NoteEntity): EntityUpdate {
  return {
    concepts: entity.concepts.map(({ id, label }) => ({ id, label })),
    assertion: entity.assertion,
    ...Object.fromEntries(valueNames.map((name) => [name, entity[name] ?? null])),
  };
}

/** Returns the ids of the existing entities that `edit` requires. */
export function listEntityIds(edit: Edit): number[] {
  if (edit.type === "addRelation") return [edit.relation.source, edit.relation.target];
  return "entityId" in edit ? [edit.entityId] : [];
}

/** Returns `edit` with each of its entity and relation ids replaced by the result of `resolveId`. */
export function mapEditIds(edit: Edit, resolveId: (id: number) => number): Edit {
  if (edit.type === "addRelation") {
    const { type, source, target } = edit.relation;
    return { ...edit, relation: { type, source: resolveId(source), target: resolveId(target) } };
  }
  if (edit.type === "removeRelation") return { ...edit, relationId: resolveId(edit.relationId) };
  return "entityId" in edit ? { ...edit, entityId: resolveId(edit.entityId) } : edit;
}

/**
 * Whether `edit` would overwrite another client's change of an entity from `base` to `remote`, which is undefined if
 * the entity was removed. Changes to different fields do not conflict.
 */
export function isConflicting(edit: Edit, base: NoteEntity, remote: NoteEntity | undefined): boolean {
  if (edit.type === "removeEntity") return remote !== undefined;
  if (remote === undefined) return true;
  if (edit.type !== "updateEntity") return false;
  const [baseValues, remoteValues] = [serializeFields(edit, base), serializeFields(edit, remote)];
  return serializeFields(edit, edit).some(
    (value, index) => remoteValues[index] !== baseValues[index] && remoteValues[index] !== value,
  );
}

/** Whether `content` already has the effect of `edit`, as it does if only the server's response was lost. */
export function isApplied(edit: Edit, { header, entityById, relationById }: NoteContent): boolean {
  if (edit.type === "removeEntity") return !entityById.has(edit.entityId);
  if (edit.type === "removeRelation") return !relationById.has(edit.relationId);
  if (edit.type === "setState") return header.state === edit.state;
  if (edit.type === "setLanguage") return header.lang === edit.lang;
  if (edit.type !== "updateEntity") return false;
  const entity = entityById.get(edit.entityId);
  return entity !== undefined && serializeFields(edit, entity).join() === serializeFields(edit, edit).join();
}

/** Returns, in a comparable form, the values that `source` has for the fields that `update` sets. */
function serializeFields(update: EntityUpdate, source: EntityUpdate): string[] {
  const values = [
    ...(["group", "spans", ...valueNames] as const)
      .filter((name) => update[name] !== undefined)
      .map((name) => source[name]),
    ...Object.keys(update.assertion ?? {}).map((flag) => source.assertion?.[flag as FlagName] === true),
    update.concepts && source.concepts?.map(({ id }) => id),
  ];
  return values.map((value) => JSON.stringify(value ?? null));
}
