// Turns an annotator's edit into a delta. Only a change of language reads the whole note.

import { createNotFoundError } from "../core/error.ts";
import {
  type CorrectableField,
  createAssertion,
  flagNames,
  getPositionKey,
  valueNames,
} from "../tagger/annotated-record.ts";
import type { Assertion } from "../tagger/entity.ts";
import { createCodePointMap, getSpanExtent, type Span } from "../text/offsets.ts";
import {
  type EditDelta,
  type ItemWrite,
  isEmptyDelta,
  isSameContent,
  type StoredEntity,
  type StoredRelation,
} from "./delta.ts";
import { createEditConflictError, createInvalidEditError } from "./errors.ts";
import { markAsCorrected, mergeAttributes } from "./merge.ts";
import type { Edit, EntityUpdate, FlagName } from "./note.ts";
import type { NoteTagger } from "./note-tagger.ts";
import type { StoredNote } from "./store/stored-note.ts";

/** An entity that starts further before another, in code points, is not searched for as its outer entity. */
const maxOuterDistance = 1000;

/**
 * Returns the delta of `edit`, which a client made on `revision`. Throws AX700 if it changes an item that has changed
 * since. An edit that has no effect never conflicts, so that a request can be repeated.
 */
export async function computeEditDelta(
  note: StoredNote,
  revision: number,
  edit: Edit,
  tagger: NoteTagger,
): Promise<EditDelta> {
  const currentRevision = note.getSummary().revision;
  const isStale = (items: StoredNote["entities" | "relations"], id: number): boolean =>
    (items.getRevision(id) ?? 0) > revision;
  const isRemovedSince = (id: number): boolean => note.entities.get(id) === undefined && isStale(note.entities, id);
  if (revision > currentRevision || listRequiredEntityIds(edit).some(isRemovedSince))
    throw createEditConflictError(revision, currentRevision);
  const delta = await computeDelta(note, edit, tagger);
  const { lang, state, entities = [], relations = [] } = delta;
  const hasConflict =
    ((lang ?? state) !== undefined && revision < currentRevision) ||
    entities.some(([id]) => isStale(note.entities, id)) ||
    relations.some(([id]) => isStale(note.relations, id));
  if (hasConflict && !isEmptyDelta(delta)) throw createEditConflictError(revision, currentRevision);
  return delta;
}

function listRequiredEntityIds(edit: Edit): number[] {
  if (edit.type === "addRelation") return [edit.relation.source, edit.relation.target];
  return edit.type === "updateEntity" ? [edit.entityId] : [];
}

async function computeDelta(note: StoredNote, edit: Edit, tagger: NoteTagger): Promise<EditDelta> {
  switch (edit.type) {
    case "addEntity":
      return addEntity(note, edit.group, normalizeSpans(note, edit.spans), tagger);
    case "updateEntity":
      return updateEntity(note, edit.entityId, edit, tagger);
    case "removeEntity":
      return removeEntity(note, edit.entityId);
    case "addRelation":
      return addRelation(note, edit.relation);
    case "removeRelation": {
      if (note.relations.getRevision(edit.relationId) === undefined) throw createNotFoundError("relation");
      const relation = note.relations.get(edit.relationId);
      return relation === undefined ? {} : { entityId: relation.source, relations: [[edit.relationId, null]] };
    }
    case "setLanguage":
      return edit.lang === note.getSummary().lang ? {} : tagger.computeLanguageChange(note, edit.lang);
    case "setState":
      return edit.state === note.getSummary().state ? {} : { state: edit.state };
  }
}

async function addEntity(
  note: StoredNote,
  group: string,
  spans: readonly Span[],
  tagger: NoteTagger,
): Promise<EditDelta> {
  const existingId = findEntityId(note, { group, spans });
  if (existingId !== undefined) return { entityId: existingId };
  const entityId = note.entities.getNextId();
  const entity = markAsCorrected(await tagger.predictAttributes(note, entityId, { group, spans }), ["spans", "group"]);
  return { entityId, entities: [[entityId, inheritCorrectedFlags(note, entityId, entity)]] };
}

async function updateEntity(
  note: StoredNote,
  entityId: number,
  update: EntityUpdate,
  tagger: NoteTagger,
): Promise<EditDelta> {
  const stored = getEntity(note, entityId);
  const { group = stored.group } = update;
  const spans = update.spans === undefined ? stored.spans : normalizeSpans(note, update.spans);
  let entity = updateAttributes(note, stored, update);
  if (getPositionKey({ group, spans }) !== getPositionKey(stored)) {
    if (findEntityId(note, { group, spans }) !== undefined)
      throw createInvalidEditError("Another entity has these spans and this group.", "Remove one of the two instead.");
    const moved = markAsCorrected({ ...entity, group, spans, score: undefined }, [
      ...(group === stored.group ? [] : (["group"] as const)),
      ...(isSameContent(spans, stored.spans) ? [] : (["spans"] as const)),
    ]);
    const predicted = await tagger.predictAttributes(note, entityId, moved);
    entity = mergeAttributes(moved, inheritCorrectedFlags(note, entityId, predicted));
  }
  const clearedFlags = flagNames.filter((flag) => update.assertion?.[flag] === false);
  const writes: ItemWrite<StoredEntity>[] = isSameContent(entity, stored) ? [] : [[entityId, entity]];
  return { entityId, entities: [...writes, ...clearInnerFlags(note, entityId, entity, clearedFlags)] };
}

/** Only a field whose value changes becomes corrected. */
function updateAttributes(note: StoredNote, stored: StoredEntity, update: EntityUpdate): StoredEntity {
  let entity = update.assertion === undefined ? stored : setFlags(stored, update.assertion);
  const setField = (name: CorrectableField, value: unknown): void => {
    entity = markAsCorrected({ ...entity, [name]: value }, [name]);
  };
  const concepts = update.concepts && [
    ...new Map(update.concepts.map(({ id, label }) => [id, { id, label }])).values(),
  ];
  if (
    concepts !== undefined &&
    !isSameContent(
      concepts,
      stored.concepts.map(({ id, label }) => ({ id, label })),
    )
  )
    setField("concepts", concepts);
  for (const name of valueNames) {
    const value = update[name];
    if (value !== undefined && !isSameContent(value ?? undefined, stored[name])) setField(name, value ?? undefined);
  }
  const others = update.otherMeasurements ?? [];
  for (const fact of [update.measurement, update.dosage, update.date, ...others, ...others.map(({ date }) => date)])
    if (fact) checkSpan(note, fact.span);
  return entity;
}

function setFlags(entity: StoredEntity, flags: NonNullable<EntityUpdate["assertion"]>): StoredEntity {
  const requested = { ...flags, ...(flags.suspected && { hypothetical: true }) };
  const assertion = createAssertion((flag) => requested[flag] ?? entity.assertion[flag]);
  const changedFlags = flagNames.filter((flag) => assertion[flag] !== entity.assertion[flag]);
  // A corrected `suspected` must not be lost by a new prediction of `hypothetical`.
  const isSuspectedSet = changedFlags.includes("suspected") && assertion.suspected;
  return markAsCorrected({ ...entity, assertion }, isSuspectedSet ? [...changedFlags, "hypothetical"] : changedFlags);
}

function clearInnerFlags(
  note: StoredNote,
  outerId: number,
  outer: StoredEntity,
  flags: readonly FlagName[],
): ItemWrite<StoredEntity>[] {
  const [start, end] = getSpanExtent(outer.spans);
  const cleared = Object.fromEntries(flags.map((flag) => [flag, false]));
  return note.entities
    .listInRange("start", start, end)
    .filter(
      ([id, entity]) => id !== outerId && containsEntity(outer, entity) && flags.some((flag) => entity.assertion[flag]),
    )
    .map(([id, entity]) => [id, setFlags(entity, cleared)]);
}

/** The tagger would give an inner entity the flags that it predicts for the outer one, and not the corrected ones. */
function inheritCorrectedFlags(note: StoredNote, id: number, entity: StoredEntity): StoredEntity {
  const [start] = getSpanExtent(entity.spans);
  const outerEntities = note.entities
    .listInRange("start", start - maxOuterDistance, start)
    .flatMap(([otherId, other]) => (otherId !== id && containsEntity(other, entity) ? other : []));
  const selectAssertion = (flag: FlagName): Assertion =>
    (outerEntities.findLast(({ corrected }) => corrected?.includes(flag)) ?? entity).assertion;
  return { ...entity, assertion: createAssertion((flag) => selectAssertion(flag)[flag]) };
}

function removeEntity(note: StoredNote, entityId: number): EditDelta {
  if (note.entities.getRevision(entityId) === undefined) throw createNotFoundError("entity");
  if (note.entities.get(entityId) === undefined) return {};
  const relationIds = (["source", "target"] as const).flatMap((end) =>
    note.relations.listInRange(end, entityId).map(([id]) => id),
  );
  return { entityId, entities: [[entityId, null]], relations: [...new Set(relationIds)].map((id) => [id, null]) };
}

function addRelation(note: StoredNote, relation: StoredRelation): EditDelta {
  const { type, source, target } = relation;
  for (const id of [source, target]) getEntity(note, id);
  if (source === target)
    throw createInvalidEditError("The relation's source and target are the same entity.", "Select another target.");
  const isDuplicate = note.relations
    .listInRange("source", source)
    .some(([, other]) => other.type === type && other.target === target);
  return { entityId: source, relations: isDuplicate ? [] : [[note.relations.getNextId(), relation]] };
}

function getEntity(note: StoredNote, id: number): StoredEntity {
  const entity = note.entities.get(id);
  if (entity === undefined) throw createNotFoundError("entity");
  return entity;
}

function findEntityId(note: StoredNote, position: Pick<StoredEntity, "group" | "spans">): number | undefined {
  const candidates = note.entities.listInRange("start", getSpanExtent(position.spans)[0]);
  return candidates.find(([, entity]) => getPositionKey(entity) === getPositionKey(position))?.[0];
}

function containsEntity(outer: StoredEntity, inner: StoredEntity): boolean {
  return inner.spans.every(([start, end]) => outer.spans.some((span) => span[0] <= start && end <= span[1]));
}

/** Sorts `spans`, and trims their white space. Throws AX703 if one is out of range or blank, or if two overlap. */
function normalizeSpans(note: StoredNote, spans: readonly Span[]): Span[] {
  const trimmed = spans.map((span): Span => {
    checkSpan(note, span);
    const text = note.sliceText(span);
    if (text.trim() === "")
      throw createInvalidEditError(`The span [${span.join(", ")}] selects only white space.`, "Select a word.");
    return [span[0] + text.length - text.trimStart().length, span[1] - text.length + text.trimEnd().length];
  });
  trimmed.sort((a, b) => a[0] - b[0]);
  if (trimmed.some(([start], index) => index > 0 && start < trimmed[index - 1][1]))
    throw createInvalidEditError("The spans of the entity overlap.", "Give disjoint spans.");
  return trimmed;
}

function checkSpan(note: StoredNote, [start, end]: Span): void {
  if (start < end && note.sliceText([end - 1, end]) !== "") return;
  const textLength = createCodePointMap(note.text)(note.text.length);
  throw createInvalidEditError(
    `The span is [${start}, ${end}], but 0 <= start < end <= ${textLength} is required.`,
    "Give [start, end) in code points of the text.",
  );
}
