import { type EntityPosition, mapEntityOffsets } from "../tagger/annotated-record.ts";
import type { TaggingService } from "../tagger/service/tagging-service.ts";
import type { NoteBatch } from "../tagger/service/worker.ts";
import type { LanguageCode } from "../text/languages/language.ts";
import { getSpanExtent } from "../text/offsets.ts";
import type { NoteDelta, StoredEntity } from "./delta.ts";
import { mergeAttributes, type Prediction, replaceAnnotations, selectEntities, toStoredEntity } from "./merge.ts";
import type { Note } from "./note.ts";
import type { AnnotationStore } from "./store/store.ts";
import type { StoredNote } from "./store/stored-note.ts";

/** An entity's attributes are predicted with the other entities that are at most this many code points away. */
const neighbourDistance = 600;
/** The code points before an entity that the tagger also reads, for a section's heading or an abbreviation's definition. */
const leftContextLength = 5000;
/** A batch ends at this many characters, so that it delays an edit in the same thread by only milliseconds. */
const maxBatchLength = 30_000;
const maxBatchSize = 100;

/** Tags stored notes with the active models of their project. */
export class NoteTagger {
  private readonly store: AnnotationStore;
  private readonly tagging: TaggingService;

  constructor(store: AnnotationStore, tagging: TaggingService) {
    this.store = store;
    this.tagging = tagging;
  }

  /** Tags the next untagged notes of a project, and returns their number. */
  async tagNextBatch(projectId: number): Promise<number> {
    const notes: StoredNote[] = [];
    let length = 0;
    for (const id of this.store.listUntaggedNoteIds(projectId, maxBatchSize)) {
      const note = this.store.getNote(id);
      notes.push(note);
      length += note.text.length;
      if (length >= maxBatchLength) break;
    }
    if (notes.length > 0) await this.tagNotes(projectId, notes);
    return notes.length;
  }

  /** Tags `notes`, or completes their imported entities. It skips a note that changes or is deleted meanwhile. */
  async tagNotes(projectId: number, notes: readonly StoredNote[]): Promise<void> {
    const summaries = notes.map((note) => note.getSummary());
    const inputs = summaries.map(({ lang, date, isEdited }, index) => ({
      text: notes[index].text,
      lang,
      date,
      entities: isEdited ? notes[index].entities.listAll().map(([, entity]) => entity) : undefined,
    }));
    const modelPaths = this.listModelPaths(projectId);
    const predictions = await this.predict(projectId, inputs);
    const isApplied = await this.store.runTransaction(() => {
      if (`${modelPaths}` !== `${this.listModelPaths(projectId)}`) return false;
      for (const [index, note] of notes.entries()) {
        if (!note.isStored() || note.getSummary().revision !== summaries[index].revision) continue;
        const { lang, entities, relations } = predictions[index];
        const imported = inputs[index].entities;
        const delta =
          imported === undefined
            ? replaceAnnotations(note, entities.map(toStoredEntity), relations)
            : completeImportedEntities(note, imported, predictions[index]);
        note.applyDelta({ ...delta, lang });
      }
      return true;
    });
    if (isApplied) return;
    await this.tagNotes(
      projectId,
      notes.filter((note) => note.isStored() && !note.getSummary().isTagged),
    );
  }

  /** Returns the delta that retags `note` in `lang`, and keeps its corrections. */
  async computeLanguageChange(note: StoredNote, lang: LanguageCode): Promise<NoteDelta> {
    const { projectId, date } = note.getSummary();
    const input = { text: note.text, lang, date };
    const [prediction] = await this.predict(projectId, [input]);
    const entities = selectEntities(note, prediction);
    const [annotated] = await this.predict(projectId, [{ ...input, entities }]);
    const merged = entities.map((entity, index) => mergeAttributes(entity, toStoredEntity(annotated.entities[index])));
    return { ...replaceAnnotations(note, merged, annotated.relations), lang };
  }

  /** Returns the predicted attributes of the entity `id` at a new `position`. Its cost does not depend on the note's length. */
  async predictAttributes(note: StoredNote, id: number, position: EntityPosition): Promise<StoredEntity> {
    const { projectId, lang, date } = note.getSummary();
    const [entityStart, entityEnd] = getSpanExtent(position.spans);
    const [start, end] = [Math.max(0, entityStart - leftContextLength), entityEnd + neighbourDistance];
    const neighbours = note.entities
      .listInRange("start", entityStart - neighbourDistance, end)
      .flatMap(([otherId, entity]) => (otherId !== id && getSpanExtent(entity.spans)[1] <= end ? entity : []));
    const entities = [position, ...neighbours].map(({ group, spans }) =>
      mapEntityOffsets({ group, spans }, (offset) => offset - start),
    );
    const [prediction] = await this.predict(projectId, [{ text: note.sliceText([start, end]), lang, date, entities }]);
    return toStoredEntity(mapEntityOffsets(prediction.entities[0], (offset) => offset + start));
  }

  /** Starts to load what `predictAttributes` needs for `note`, so that its first edit is as fast as later ones. */
  preloadTagger(note: Note): void {
    const [entity] = note.entities;
    // An edit reports any error.
    if (entity !== undefined) this.predictAttributes(this.store.getNote(note.id), entity.id, entity).catch(() => {});
  }

  private predict(projectId: number, notes: NoteBatch["notes"]): Promise<Prediction[]> {
    return this.tagging.tagNotes({ notes, modelPaths: this.listModelPaths(projectId) });
  }

  private listModelPaths(projectId: number): string[] {
    return this.store.listModels(projectId).flatMap(({ isActive, path }) => (isActive ? path : []));
  }
}

/** Predicts the missing attributes of each entity that lacks an assertion or concepts. */
function completeImportedEntities(
  note: StoredNote,
  imported: readonly (EntityPosition & Partial<StoredEntity>)[],
  prediction: Prediction,
): NoteDelta {
  const ids = note.entities.listAll().map(([id]) => id);
  return {
    entities: imported.map((entity, index) => {
      const isComplete = entity.assertion !== undefined && entity.concepts !== undefined;
      return [
        ids[index],
        { ...(!isComplete && toStoredEntity(prediction.entities[index])), ...entity } as StoredEntity,
      ];
    }),
  };
}
