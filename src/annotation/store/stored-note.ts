import { sumBy } from "../../core/collections.ts";
import { createNotFoundError } from "../../core/error.ts";
import type { Database } from "../../io/database.ts";
import { type AnnotatedRecord, compareEntities } from "../../tagger/annotated-record.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { createUtf16Map, getSpanExtent, mapSpan, type OffsetMap, type Span } from "../../text/offsets.ts";
import type { EditDelta, ItemWrite, NoteDelta, StoredEntity, StoredRelation } from "../delta.ts";
import type { Note, NoteChanges, NoteEntity, NoteHeader, NoteState, NoteSummary } from "../note.ts";
import { ItemTable } from "./item-table.ts";

export interface NoteRow {
  readonly id: number;
  readonly project_id: number;
  readonly name: string;
  readonly lang: LanguageCode | null;
  readonly date: string | null;
  readonly state: NoteState;
  readonly revision: number;
  readonly is_tagged: number;
  readonly is_edited: number;
  readonly entity_count: number;
  readonly uncertainty: number;
  readonly history_position: number;
}

interface HistoryRow {
  readonly entity_id: number | null;
  readonly undo: string;
  readonly redo: string;
}

export function toNoteSummary(row: NoteRow): NoteSummary {
  return {
    id: row.id,
    projectId: row.project_id,
    name: row.name,
    lang: row.lang ?? undefined,
    date: row.date ?? undefined,
    state: row.state,
    revision: row.revision,
    isTagged: row.is_tagged === 1,
    isEdited: row.is_edited === 1,
    entityCount: row.entity_count,
    uncertainty: row.uncertainty,
  };
}

/** One note of the database. It caches only the text, which never changes. Call the writing methods in a transaction. */
export class StoredNote {
  readonly id: number;
  readonly entities: ItemTable<StoredEntity, "start">;
  readonly relations: ItemTable<StoredRelation, "source" | "target">;
  private readonly database: Database;
  private cachedText: string | undefined;
  private toUtf16: OffsetMap | undefined;

  constructor(database: Database, id: number) {
    this.database = database;
    this.id = id;
    this.entities = new ItemTable(database, "entities", id, { start: ({ spans }): number => getSpanExtent(spans)[0] });
    this.relations = new ItemTable(database, "relations", id, {
      source: ({ source }): number => source,
      target: ({ target }): number => target,
    });
  }

  get text(): string {
    this.cachedText ??= this.database.getRow<{ text: string }>(
      "SELECT text FROM texts WHERE note_id = ?",
      this.id,
    )?.text;
    if (this.cachedText === undefined) throw createNotFoundError("note");
    return this.cachedText;
  }

  /** Returns the text of a span of code points. */
  sliceText(span: Span): string {
    this.toUtf16 ??= createUtf16Map(this.text);
    return this.text.slice(...mapSpan(span, this.toUtf16));
  }

  isStored(): boolean {
    return this.findRow() !== undefined;
  }

  /** Throws AX612 if the note does not exist. */
  getSummary(): NoteSummary {
    return toNoteSummary(this.getRow());
  }

  getNote(): Note {
    const entities = this.entities.listAll().map(([id, entity]) => this.toNoteEntity(id, entity));
    const relations = this.relations.listAll().map(([id, relation]) => ({ id, ...relation }));
    return { ...this.getHeader(), text: this.text, entities: entities.sort(compareEntities), relations };
  }

  getChangesSince(revision: number): NoteChanges {
    const [entities, relations] = [this.entities.listChangedSince(revision), this.relations.listChangedSince(revision)];
    const listRemovedIds = (writes: readonly ItemWrite<object>[]): number[] =>
      writes.flatMap(([id, content]) => (content === null ? id : []));
    return {
      note: this.getHeader(),
      entities: entities.flatMap(([id, entity]) => (entity === null ? [] : this.toNoteEntity(id, entity))),
      removedEntityIds: listRemovedIds(entities),
      relations: relations.flatMap(([id, relation]) => (relation === null ? [] : { id, ...relation })),
      removedRelationIds: listRemovedIds(relations),
    };
  }

  /** The record does not depend on ids, so equal annotations give equal records. */
  toRecord(): AnnotatedRecord {
    const { name, text, lang, date, state, entities, relations } = this.getNote();
    const indexById = new Map(entities.map(({ id }, index) => [id, index]));
    const getIndex = (id: number): number => indexById.get(id) as number;
    return {
      id: name,
      text,
      lang,
      date,
      reviewState: state,
      entities: entities.map(({ id: _, ...entity }) => entity),
      relations: relations
        .map(({ type, source, target, score }) => ({ type, source: getIndex(source), target: getIndex(target), score }))
        .sort((a, b) => a.source - b.source || a.target - b.target || a.type.localeCompare(b.type)),
    };
  }

  /** Applies `delta` as the next revision, or as `revision`. Returns the delta that reverts it. */
  applyDelta(delta: NoteDelta, revision?: number): NoteDelta {
    const row = this.getRow();
    const newRevision = revision ?? row.revision + 1;
    const entities = this.entities.write(delta.entities ?? [], newRevision);
    const relations = this.relations.write(delta.relations ?? [], newRevision);
    const [added, removed] = [delta.entities ?? [], entities].map((writes) =>
      writes.flatMap(([, entity]) => entity ?? []),
    );
    const computeChange = (getValue: (entity: StoredEntity) => number): number =>
      sumBy(added, getValue) - sumBy(removed, getValue);
    this.database.run(
      `UPDATE notes SET revision = ?, is_tagged = ?, lang = ?, state = ?, entity_count = entity_count + ?,
        scored_count = scored_count + ?, score_sum = round(score_sum + ?, 6) WHERE id = ?`,
      newRevision,
      newRevision > 0,
      delta.lang ?? row.lang,
      delta.state ?? row.state,
      computeChange(() => 1),
      computeChange(({ score }) => Number(score !== undefined)),
      computeChange(({ score = 0 }) => score),
      this.id,
    );
    for (const group of new Set(added.map((entity) => entity.group)))
      this.database.run("INSERT OR IGNORE INTO project_groups VALUES (?, ?)", row.project_id, group);
    return { lang: delta.lang && (row.lang ?? undefined), state: delta.state && row.state, entities, relations };
  }

  /** Applies `edit` as a step of the history, which replaces the steps that were undone. */
  applyEdit({ entityId, ...delta }: EditDelta): void {
    const position = this.getRow().history_position + 1;
    const [undo, redo] = [this.applyDelta(delta), delta].map((step) => JSON.stringify(step));
    this.database.run("DELETE FROM history WHERE note_id = ? AND position >= ?", this.id, position);
    this.database.run("INSERT INTO history VALUES (?, ?, ?, ?, ?)", this.id, position, entityId, undo, redo);
    this.database.run("UPDATE notes SET history_position = ?, is_edited = 1 WHERE id = ?", position, this.id);
  }

  /** Undoes or redoes one step, if there is one. Returns the id of the entity that it concerned. */
  applyHistoryStep(direction: "undo" | "redo"): number | undefined {
    const position = this.getRow().history_position;
    const step = this.findStep(direction === "undo" ? position : position + 1);
    if (step === undefined) return undefined;
    this.applyDelta(JSON.parse(step[direction]));
    const newPosition = position + (direction === "undo" ? -1 : 1);
    this.database.run("UPDATE notes SET history_position = ? WHERE id = ?", newPosition, this.id);
    return step.entity_id ?? undefined;
  }

  /** Returns each entity that an annotator removed or changed, as it was before. */
  listReplacedEntities(): StoredEntity[] {
    return this.listUndoDeltas().flatMap(({ entities = [] }) => entities.flatMap(([, entity]) => entity ?? []));
  }

  listRemovedRelations(): StoredRelation[] {
    return this.listUndoDeltas().flatMap(({ relations = [] }) => relations.flatMap(([, relation]) => relation ?? []));
  }

  /** Returns the delta that reverts each applied edit of an entity or a relation. */
  private listUndoDeltas(): NoteDelta[] {
    const sql = "SELECT undo FROM history WHERE note_id = ? AND position <= ? AND entity_id IS NOT NULL";
    const rows = this.database.getRows<HistoryRow>(sql, this.id, this.getRow().history_position);
    return rows.map(({ undo }) => JSON.parse(undo));
  }

  private getHeader(): NoteHeader {
    const row = this.getRow();
    const position = row.history_position;
    return { ...toNoteSummary(row), canUndo: position > 0, canRedo: this.findStep(position + 1) !== undefined };
  }

  private toNoteEntity(id: number, entity: StoredEntity): NoteEntity {
    return { id, text: entity.spans.map((span) => this.sliceText(span)).join(" "), ...entity };
  }

  private findStep(position: number): HistoryRow | undefined {
    return this.database.getRow("SELECT * FROM history WHERE note_id = ? AND position = ?", this.id, position);
  }

  private findRow(): NoteRow | undefined {
    return this.database.getRow("SELECT * FROM notes WHERE id = ?", this.id);
  }

  private getRow(): NoteRow {
    const row = this.findRow();
    if (row === undefined) throw createNotFoundError("note");
    return row;
  }
}
