import type { Note } from "../../src/annotation/note.ts";
import type { Project, WorkspaceSummary } from "../../src/annotation/project.ts";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import { deleteResource, fetchJson, postJson } from "../shell/api.ts";
import { Model } from "../shell/model.ts";
import { session } from "../shell/session.ts";
import { NoteEditor } from "./editor.ts";
import { NoteQueue } from "./note-queue.ts";

const defaultProjectName = "My notes";
const projectStorageKey = "axiomine-project";
/** The number of notes that undo can return to after they were marked as reviewed. */
const maxReviewedEditorCount = 20;

/** The projects, and the project and the note that are open. */
class Workspace extends Model {
  readonly queue = new NoteQueue();
  /** Undefined until it is loaded. */
  summary: WorkspaceSummary | undefined;
  editor: NoteEditor | undefined;
  /** Whether the form for new notes is displayed instead of the note. */
  isComposing = false;
  private projectId: number | undefined;
  /** The notes that the user left by marking them as reviewed. */
  private reviewedEditors: readonly NoteEditor[] = [];
  /** The open note's revision when it was opened. */
  private openedRevision = 0;
  private lastAction: Promise<void> = Promise.resolve();
  private actionCount = 0;
  private isPolling = false;
  private lastRequestId = 0;
  private lastResponseId = 0;
  private readonly onEditorChange = (): void => this.notifyListeners();

  get project(): Project | undefined {
    return this.summary?.projects.find(({ id }) => id === this.projectId);
  }

  /** Whether the open note is about to be replaced. A key must then change neither it nor the unseen next note. */
  get isBusy(): boolean {
    return this.actionCount > 0;
  }

  /** Whether undo would return to the note that the user has just marked as reviewed. */
  get canReopenNote(): boolean {
    if (this.reviewedEditors.length === 0) return false;
    if (this.editor === undefined) return true;
    const { saveState, view } = this.editor.store;
    return saveState === "saved" && (view.header.revision === this.openedRevision || !view.header.canUndo);
  }

  /** Opens the note in the page's URL, or else the first note of the project that was last open. */
  load(): Promise<void> {
    return this.runAction(async () => {
      if (this.summary !== undefined) return;
      const noteId = /^#tag\/(\d+)$/.exec(location.hash)?.[1];
      const note = noteId ? await fetchJson<Note>(`notes/${noteId}`).catch(() => undefined) : undefined;
      await this.fetchSummary();
      await this.showProject(note?.projectId ?? Number(localStorage.getItem(projectStorageKey)), note);
    });
  }

  /** Retries unsaved edits, and fetches the changes that other tabs and background jobs have made. */
  async syncWithServer(): Promise<void> {
    if (this.summary === undefined || this.isPolling || this.isBusy) return;
    this.isPolling = true;
    await this.editor?.store.syncWithServer();
    // The session reports a lost connection.
    await this.refreshProject().catch(() => {});
    this.isPolling = false;
    if (this.isBusy) return;
    if (this.editor?.store.isDeleted || (this.projectId !== undefined && this.project === undefined)) {
      session.showNotice(`The ${this.project ? "note" : "project"} was deleted in another tab.`, "caution");
      await this.runAction(() => this.showProject(this.projectId));
    }
  }

  /** Fetches the projects, and the queue if the open project's counts have changed. */
  async refreshProject(): Promise<void> {
    const formatCounts = (project?: Project): string =>
      `${[project?.todoCount, project?.reviewedCount, project?.untaggedCount, project?.jobs.map(({ state }) => state)]}`;
    const previousProject = this.project;
    await this.fetchSummary();
    if (
      previousProject &&
      this.project?.id === previousProject.id &&
      this.project.models.length > previousProject.models.length
    )
      session.showNotice("The new model is ready, under Train.");
    if (this.project && formatCounts(this.project) !== formatCounts(previousProject)) await this.queue.fetchRows();
  }

  openProject(projectId: number): Promise<void> {
    return this.runNavigation(() => this.showProject(projectId));
  }

  createProject(name: string): Promise<void> {
    return this.runNavigation(() => this.addProject(name));
  }

  async renameProject({ id }: Project, name: string): Promise<void> {
    await postJson(`projects/${id}`, { name });
    await this.fetchSummary();
  }

  deleteProject({ id }: Project): Promise<void> {
    return this.runAction(async () => {
      await deleteResource(`projects/${id}`);
      await this.fetchSummary();
      if (id === this.projectId) await this.showProject(undefined);
    });
  }

  /** Returns the id of the open project, which is created at first use. */
  async ensureProject(): Promise<number> {
    if (this.project === undefined)
      await (this.summary?.projects.length ? this.showProject(undefined) : this.addProject(defaultProjectName));
    return this.projectId as number;
  }

  addNote(fields: { text: string; name?: string; lang?: LanguageCode }): Promise<void> {
    return this.runNavigation(async () => {
      const note = await postJson<Note>(`projects/${await this.ensureProject()}/notes`, fields);
      this.showEditor(new NoteEditor(note));
      this.refreshInBackground();
    });
  }

  openNote(noteId: number): Promise<void> {
    return this.runNavigation(() => this.showNote(noteId));
  }

  openAdjacentNote(step: 1 | -1): Promise<void> {
    return this.runNavigation(async () => {
      const row = this.queue.findAdjacentRow(this.editor?.store.view.header.id, step);
      if (row !== undefined) await this.showNote(row.id);
    });
  }

  /** Marks the open note as reviewed, and opens the next to-do note once that is saved. */
  finishNote(): Promise<void> {
    const { editor, isBusy } = this;
    if (editor === undefined || isBusy) return this.lastAction;
    const { id, state } = editor.store.view.header;
    if (state === "todo") editor.store.submitEdit({ type: "setState", state: "reviewed" });
    return this.runAction(async () => {
      if (!(await editor.store.saveEdits())) return;
      const { reviewedEditors } = this;
      await this.showNote((await this.queue.fetchNextTodoRow(id))?.id);
      if (state === "todo") this.reviewedEditors = [...reviewedEditors, editor].slice(-maxReviewedEditorCount);
      this.refreshInBackground();
    });
  }

  /** Undoes the latest `finishNote`. */
  reopenNote(): Promise<void> {
    return this.runAction(async () => {
      const { reviewedEditors } = this;
      const editor = reviewedEditors.at(-1);
      if (editor === undefined) return;
      this.showEditor(editor);
      this.reviewedEditors = reviewedEditors.slice(0, -1);
      await editor.stepHistory("undo");
      this.refreshInBackground();
    });
  }

  deleteNote(noteId: number): Promise<void> {
    return this.runAction(async () => {
      const nextRow = this.queue.findAdjacentRow(noteId, 1) ?? this.queue.findAdjacentRow(noteId, -1);
      await deleteResource(`notes/${noteId}`);
      this.showEditor(undefined);
      await this.refreshProject();
      await this.showNote(nextRow?.id);
    });
  }

  /** Throws unless the open note's pending edits can be saved. */
  async requireSavedNote(): Promise<void> {
    if ((await this.editor?.store.saveEdits()) === false)
      throw new Error("The open note has corrections that are not saved yet.");
  }

  setComposing(isComposing: boolean): void {
    this.isComposing = isComposing;
    this.notifyListeners();
  }

  private refreshInBackground(): void {
    session.runAndReportErrors(() => this.refreshProject());
  }

  /** Runs the actions that replace the open note one at a time. */
  private runAction(action: () => Promise<void>): Promise<void> {
    this.actionCount++;
    this.notifyListeners();
    this.lastAction = this.lastAction.then(async () => {
      await session.runAndReportErrors(action);
      this.actionCount--;
      this.notifyListeners();
    });
    return this.lastAction;
  }

  /** Runs `action` only once the open note is saved, since its pending edits exist only in its editor. */
  private runNavigation(action: () => Promise<void>): Promise<void> {
    return this.runAction(async () => {
      await this.requireSavedNote();
      await action();
    });
  }

  private async fetchSummary(): Promise<void> {
    const requestId = ++this.lastRequestId;
    const summary = await fetchJson<WorkspaceSummary>("projects");
    if (requestId < this.lastResponseId) return;
    this.lastResponseId = requestId;
    if (JSON.stringify(summary) === JSON.stringify(this.summary)) return;
    this.summary = summary;
    this.notifyListeners();
  }

  private async addProject(name: string): Promise<void> {
    const { id } = await postJson<Project>("projects", { name });
    await this.fetchSummary();
    await this.showProject(id);
  }

  /** Shows the first project if there is none with `projectId`. */
  private async showProject(projectId: number | undefined, note?: Note): Promise<void> {
    const projects = this.summary?.projects ?? [];
    this.projectId = (projects.find(({ id }) => id === projectId) ?? projects.at(0))?.id;
    localStorage.setItem(projectStorageKey, `${this.projectId}`);
    this.showEditor(note && new NoteEditor(note));
    await this.queue.openProject(this.projectId);
    if (note === undefined) await this.showNote(this.queue.rows.at(0)?.id);
  }

  private async showNote(noteId: number | undefined): Promise<void> {
    this.showEditor(noteId === undefined ? undefined : new NoteEditor(await fetchJson<Note>(`notes/${noteId}`)));
  }

  private showEditor(editor: NoteEditor | undefined): void {
    this.editor?.listeners.delete(this.onEditorChange);
    editor?.listeners.add(this.onEditorChange);
    this.editor = editor;
    this.openedRevision = editor?.store.view.header.revision ?? 0;
    this.reviewedEditors = [];
    this.setComposing(false);
  }
}

export const workspace = new Workspace();

addEventListener("beforeunload", (event) => {
  if ((workspace.editor?.store.saveState ?? "saved") !== "saved") event.preventDefault();
});
