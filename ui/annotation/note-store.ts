import type { Edit, Note, NoteChanges, NoteEntity, NoteHeader, NoteRelation } from "../../src/annotation/note.ts";
import { fetchJson, postJson, ResponseError } from "../shell/api.ts";
import { Model } from "../shell/model.ts";
import { session } from "../shell/session.ts";
import {
  createRestoringUpdate,
  isApplied,
  isConflicting,
  listEntityIds,
  mapEditIds,
  type NoteContent,
  previewEdit,
  previewUpdate,
} from "./edits.ts";
import { NoteText } from "./note-text.ts";

/** A note as it is displayed: the server's state, with the unsaved edits applied. */
export interface NoteView {
  readonly header: NoteHeader;
  readonly entityById: ReadonlyMap<number, NoteEntity>;
  /** Sorted by start, and outer before inner. */
  readonly entities: readonly NoteEntity[];
  readonly relations: readonly NoteRelation[];
}

interface PendingEdit {
  edit: Edit;
  /** The id that an added entity or relation has until the server assigns one. */
  readonly temporaryId: number;
}

/** Another client changed or removed an entity that unsaved edits also change. */
export interface Conflict {
  /** The entity before either change. */
  readonly base: NoteEntity;
  readonly pendingEdits: readonly PendingEdit[];
}

export type SaveState = "saved" | "saving" | "failed" | "conflict";

/**
 * The replica of one stored note. An edit is displayed at once, and stays pending until the server confirms it.
 * Requests are sent one at a time, in the order of the user's actions.
 */
export class NoteStore extends Model {
  readonly text: NoteText;
  view: NoteView;
  /** Why the pending edits could not be saved. */
  errorMessage: string | undefined;
  /** Nothing is sent while there is one. */
  conflicts: readonly Conflict[] = [];
  isDeleted = false;
  /** The number of undo steps that precede another client's latest change. */
  ownUndoCount = Number.POSITIVE_INFINITY;
  private readonly saved: NoteContent;
  private pendingEdits: readonly PendingEdit[] = [];
  private readonly idByTemporaryId = new Map<number, number>();
  private lastTemporaryId = 0;
  private lastTask: Promise<unknown> = Promise.resolve();
  private taskCount = 0;
  private historyRequestCount = 0;

  constructor({ text, entities, relations, ...header }: Note) {
    super();
    this.text = new NoteText(text);
    this.saved = {
      header,
      entityById: new Map(entities.map((entity) => [entity.id, entity])),
      relationById: new Map(relations.map((relation) => [relation.id, relation])),
    };
    this.view = this.createView();
  }

  get unsavedCount(): number {
    return this.pendingEdits.length;
  }

  get saveState(): SaveState {
    if (this.conflicts.length > 0) return "conflict";
    if (this.unsavedCount > 0 && this.errorMessage !== undefined) return "failed";
    return this.unsavedCount + this.historyRequestCount > 0 ? "saving" : "saved";
  }

  /** Returns the server's id for a temporary `id` once it is known, and otherwise `id`. */
  readonly resolveId = (id: number): number => this.idByTemporaryId.get(id) ?? id;

  /** Returns the temporary id of the entity or relation that `edit` adds. */
  submitEdit(edit: Edit): number {
    const pendingEdit = { edit, temporaryId: --this.lastTemporaryId };
    this.pendingEdits = [...this.pendingEdits, pendingEdit];
    this.ownUndoCount++;
    this.updateView();
    this.enqueueTask(() => this.sendEdits(pendingEdit));
    return pendingEdit.temporaryId;
  }

  /** Sends the pending edits, and resolves to whether all are saved. */
  async saveEdits(): Promise<boolean> {
    await this.enqueueTask(() => this.sendEdits());
    return this.unsavedCount === 0;
  }

  /** Retries the pending edits, or else fetches other clients' changes. It does nothing during another request. */
  async syncWithServer(): Promise<void> {
    if (this.taskCount > 0) return;
    if (this.unsavedCount > 0) await this.saveEdits();
    // The session reports a lost connection.
    else await this.enqueueTask(() => this.fetchChanges()).catch(() => {});
  }

  /** Undoes or redoes one action, and resolves to the id of the entity that it concerned. */
  async stepHistory(direction: "undo" | "redo"): Promise<number | undefined> {
    const earlierEdits = this.pendingEdits;
    this.historyRequestCount++;
    this.notifyListeners();
    try {
      return await this.enqueueTask(async () => {
        const unsavedEdit = earlierEdits.findLast((pendingEdit) => this.pendingEdits.includes(pendingEdit));
        if (unsavedEdit === undefined) return this.sendHistoryStep(direction);
        if (direction === "undo") this.discardEdits([unsavedEdit]);
        return undefined;
      });
    } finally {
      this.historyRequestCount--;
      this.notifyListeners();
    }
  }

  /** Returns the two versions of a conflict's entity. A version is undefined if it removes the entity. */
  getVersions({ base, pendingEdits }: Conflict): Record<"local" | "remote", NoteEntity | undefined> {
    const remote = this.saved.entityById.get(base.id);
    let local = remote ?? base;
    for (const { edit } of pendingEdits) {
      if (edit.type === "removeEntity") return { local: undefined, remote };
      if (edit.type === "updateEntity") local = previewUpdate(local, edit, this.text);
    }
    return { local, remote };
  }

  resolveConflict(conflict: Conflict, selectedVersion: "local" | "remote"): void {
    const { base } = conflict;
    this.conflicts = this.conflicts.filter((other) => other !== conflict);
    if (selectedVersion === "remote") this.discardEdits(conflict.pendingEdits);
    else if (!this.saved.entityById.has(base.id)) this.restoreEntity(conflict);
    this.updateView();
    this.saveEdits();
  }

  /** Adds again the entity that another client removed, and redirects the pending edits to it. */
  private restoreEntity({ base }: Conflict): void {
    const temporaryId = --this.lastTemporaryId;
    const restoringEdits: Edit[] = [
      { type: "addEntity", group: base.group, spans: base.spans },
      { type: "updateEntity", entityId: temporaryId, ...createRestoringUpdate(base) },
    ];
    for (const pendingEdit of this.pendingEdits) {
      if (pendingEdit.edit.type !== "removeRelation")
        pendingEdit.edit = mapEditIds(pendingEdit.edit, (id) => (this.resolveId(id) === base.id ? temporaryId : id));
    }
    this.pendingEdits = [...restoringEdits.map((edit) => ({ edit, temporaryId })), ...this.pendingEdits];
  }

  private enqueueTask<Result>(runTask: () => Promise<Result>): Promise<Result> {
    this.taskCount++;
    const result = this.lastTask.then(runTask).finally(() => this.taskCount--);
    this.lastTask = result.catch(() => {});
    return result;
  }

  /** Sends the pending edits up to `lastEdit`, so that none overtakes an undo that the user requested before it. */
  private async sendEdits(lastEdit = this.pendingEdits.at(-1)): Promise<void> {
    try {
      while (lastEdit !== undefined && this.pendingEdits.includes(lastEdit) && this.conflicts.length === 0)
        await this.sendEdit(this.pendingEdits[0]);
    } catch (error) {
      this.errorMessage = (error as Error).message;
      this.notifyListeners();
    }
  }

  private async sendEdit(pendingEdit: PendingEdit): Promise<void> {
    const { id, revision } = this.saved.header;
    const edit = mapEditIds(pendingEdit.edit, this.resolveId);
    try {
      const changes = await postJson<NoteChanges>(`notes/${id}/edits`, { revision, edit });
      const newId = edit.type === "addRelation" ? findRelationId(changes, edit.relation) : changes.entityId;
      if (newId !== undefined && edit.type.startsWith("add")) this.idByTemporaryId.set(pendingEdit.temporaryId, newId);
      this.pendingEdits = this.pendingEdits.filter((other) => other !== pendingEdit);
      this.applyChanges(changes, 1);
    } catch (error) {
      // A server error, such as a full disk, may be temporary.
      if (!(error instanceof ResponseError) || error.status >= 500) throw error;
      await this.fetchChanges();
      if (this.isDeleted) return;
      if (isApplied(edit, this.saved)) this.discardEdits([pendingEdit]);
      else if (this.saved.header.revision === revision) {
        this.discardEdits([pendingEdit]);
        session.showNotice(`The correction was not saved. ${error.message}`, "bad");
      }
    }
  }

  private async sendHistoryStep(direction: "undo" | "redo"): Promise<number | undefined> {
    const { id, revision } = this.saved.header;
    const changes = await postJson<NoteChanges>(`notes/${id}/${direction}`, { revision });
    if (changes.note.revision > revision)
      this.ownUndoCount = Math.max(0, this.ownUndoCount + (direction === "undo" ? -1 : 1));
    this.applyChanges(changes, 1);
    return changes.entityId;
  }

  private async fetchChanges(): Promise<void> {
    const { id, revision } = this.saved.header;
    try {
      const changes = await fetchJson<NoteChanges>(`notes/${id}/changes`, { revision: `${revision}` });
      if (changes.note.revision !== revision) this.applyChanges(changes, 0);
    } catch (error) {
      if (!(error instanceof ResponseError && error.status === 404)) throw error;
      this.isDeleted = true;
      this.discardEdits(this.pendingEdits);
    }
  }

  /** `ownRevisionCount` is the number of revisions in `changes` that this client made. */
  private applyChanges(changes: NoteChanges, ownRevisionCount: number): void {
    const { header, entityById, relationById } = this.saved;
    if (changes.note.revision > header.revision + ownRevisionCount) {
      this.conflicts = this.findConflicts(changes);
      this.ownUndoCount = this.unsavedCount + ownRevisionCount;
      if (this.conflicts.length === 0) session.showNotice("This note was updated with changes made elsewhere.");
    }
    this.saved.header = changes.note;
    for (const id of changes.removedEntityIds) entityById.delete(id);
    for (const id of changes.removedRelationIds) relationById.delete(id);
    for (const entity of changes.entities) entityById.set(entity.id, entity);
    for (const relation of changes.relations) relationById.set(relation.id, relation);
    this.errorMessage = undefined;
    this.updateView();
  }

  private findConflicts({ entities, removedEntityIds }: NoteChanges): Conflict[] {
    const remoteById = new Map(entities.map((entity) => [entity.id, entity]));
    return [...remoteById.keys(), ...removedEntityIds].flatMap((id) => {
      const base = this.saved.entityById.get(id);
      if (base === undefined) return [];
      const pendingEdits = this.pendingEdits.filter(
        ({ edit }) =>
          listEntityIds(edit).map(this.resolveId).includes(id) && isConflicting(edit, base, remoteById.get(id)),
      );
      return pendingEdits.length > 0 ? [{ base, pendingEdits }] : [];
    });
  }

  private discardEdits(discardedEdits: readonly PendingEdit[]): void {
    const isRetained = (pendingEdit: PendingEdit): boolean => !discardedEdits.includes(pendingEdit);
    this.pendingEdits = this.pendingEdits.filter(isRetained);
    this.conflicts = this.conflicts.filter(({ pendingEdits }) => pendingEdits.some(isRetained));
    this.ownUndoCount = Math.max(0, this.ownUndoCount - discardedEdits.length);
    if (this.unsavedCount === 0) this.errorMessage = undefined;
    this.updateView();
  }

  private updateView(): void {
    this.view = this.createView();
    this.notifyListeners();
  }

  /** An unchanged entity keeps its identity, so that its block is not rendered again. */
  private createView(): NoteView {
    const { header, entityById, relationById } = this.saved;
    const content = { header, entityById: new Map(entityById), relationById: new Map(relationById) };
    for (const { edit, temporaryId } of this.pendingEdits)
      previewEdit(content, mapEditIds(edit, this.resolveId), temporaryId, this.text);
    return {
      header: content.header,
      entityById: content.entityById,
      entities: [...content.entityById.values()].sort(compareEntities),
      relations: [...content.relationById.values()].filter(
        ({ source, target }) => content.entityById.has(source) && content.entityById.has(target),
      ),
    };
  }
}

function compareEntities({ spans: a }: NoteEntity, { spans: b }: NoteEntity): number {
  return a[0][0] - b[0][0] || b[b.length - 1][1] - a[a.length - 1][1];
}

function findRelationId(
  { relations }: NoteChanges,
  { type, source, target }: Omit<NoteRelation, "id">,
): number | undefined {
  return relations.find(
    (relation) => relation.type === type && relation.source === source && relation.target === target,
  )?.id;
}
