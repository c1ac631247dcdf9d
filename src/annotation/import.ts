import { setImmediate } from "node:timers/promises";
import type { Problem } from "../core/error.ts";
import { limits } from "../core/limits.ts";
import {
  type AnnotatedEntity,
  type AnnotatedRecord,
  compareEntities,
  createAssertion,
  flagNames,
  valueNames,
} from "../tagger/annotated-record.ts";
import type { LanguageCode } from "../text/languages/language.ts";
import { isSameContent, type StoredEntity } from "./delta.ts";
import { createImportConflictError, createTooManyNotesError } from "./errors.ts";
import { markAsCorrected } from "./merge.ts";
import type { ImportSummary } from "./project.ts";
import type { ImportedNote } from "./read-notes.ts";
import type { AnnotationStore } from "./store/store.ts";

/** A transaction ends after this time, so that the server answers other requests during a large import. */
const maxTransactionMs = 40;

/**
 * Adds `notes` to a project. A stored note with the same name and text is kept, unless it has no edit and the import
 * annotates it. `defaultLanguage` applies to the notes that state none.
 */
export async function addNotes(
  store: AnnotationStore,
  projectId: number,
  notes: readonly ImportedNote[],
  defaultLanguage?: LanguageCode,
): Promise<Omit<ImportSummary, "project">> {
  const noteCount = store.countNotes(projectId) + notes.length;
  if (noteCount > limits.maxProjectNotes) throw createTooManyNotesError(noteCount);
  const noteIds = new Set<number>();
  const refusals: Problem[] = [];
  let duplicateCount = 0;

  function importNote(note: ImportedNote): void {
    const existing = store.findNote(projectId, note.id, note.text);
    if (existing !== undefined) {
      if (note.entities === undefined || isStored(note, existing.toRecord())) return void duplicateCount++;
      if (existing.getSummary().isEdited) return void refusals.push(createImportConflictError(note.location).problem);
      store.deleteReplacedNote(existing.id);
      noteIds.delete(existing.id);
    }
    noteIds.add(addNote(store, projectId, { ...note, lang: note.lang ?? defaultLanguage }));
  }

  for (let index = 0; index < notes.length; await setImmediate()) {
    await store.runTransaction(() => {
      const deadline = performance.now() + maxTransactionMs;
      store.getProjectName(projectId);
      do importNote(notes[index++]);
      while (index < notes.length && performance.now() < deadline);
    });
  }
  return { noteIds: [...noteIds], duplicateCount, refusals };
}

function addNote(store: AnnotationStore, projectId: number, note: ImportedNote): number {
  const { id, text, lang, date, reviewState = "todo", entities, relations = [] } = note;
  const stored = store.addNote(projectId, {
    name: id,
    text,
    lang,
    date,
    state: reviewState,
    isEdited: entities !== undefined,
  });
  if (entities === undefined) return stored.id;
  const isComplete = lang !== undefined && entities.every(({ assertion, concepts }) => assertion && concepts);
  stored.applyDelta(
    {
      // The tagger completes the entities of revision 0 before they are read.
      entities: entities.map((entity, index) => [index + 1, normalizeEntity(entity) as StoredEntity]),
      relations: relations.map((relation, index) => [
        index + 1,
        { ...relation, source: relation.source + 1, target: relation.target + 1 },
      ]),
    },
    isComplete ? 1 : 0,
  );
  return stored.id;
}

/** Whatever another tool's file states about an entity is an annotator's work, and so counts as corrected. */
function normalizeEntity({ text: _, assertion, ...fields }: AnnotatedEntity): AnnotatedEntity {
  const entity = { ...fields, assertion: assertion && createAssertion((flag) => assertion[flag]) };
  if (entity.score !== undefined || entity.corrected?.length) return entity;
  return markAsCorrected(entity, [
    "spans",
    "group",
    ...(entity.concepts?.length ? (["concepts"] as const) : []),
    ...flagNames.filter((flag) => entity.assertion?.[flag]),
    ...valueNames.filter((name) => entity[name] !== undefined),
  ]);
}

/** Whether `stored` has the entities of `note`, and every value that `note` states. */
function isStored({ entities = [], relations = [], reviewState }: ImportedNote, stored: AnnotatedRecord): boolean {
  const order = Array.from(entities.keys()).sort((a, b) => compareEntities(entities[a], entities[b]));
  const hasValues = (entity: AnnotatedEntity, other: AnnotatedEntity): boolean =>
    Object.entries(entity).every(
      ([name, value]) => value === undefined || isSameContent(value, other[name as keyof object]),
    );
  const storedRelations = new Set(
    stored.relations?.map(({ type, source, target }) => `${type} ${order[source]} ${order[target]}`),
  );
  return (
    entities.length === stored.entities.length &&
    (reviewState ?? stored.reviewState) === stored.reviewState &&
    order.every((index, position) => hasValues(entities[index], stored.entities[position])) &&
    isSameContent(
      [...new Set(relations.map(({ type, source, target }) => `${type} ${source} ${target}`))].sort(),
      [...storedRelations].sort(),
    )
  );
}
