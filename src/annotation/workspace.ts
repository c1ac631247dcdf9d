import { randomUUID } from "node:crypto";
import { join, resolve } from "node:path";
import { createBadRequestError, createNotFoundError, type Problem } from "../core/error.ts";
import type { JobManager } from "../core/jobs.ts";
import { limits } from "../core/limits.ts";
import { isFile } from "../io/files.ts";
import { PrivateDirectory } from "../io/private-directory.ts";
import type { TaggerOptions } from "../tagger/create.ts";
import type { TaggingService } from "../tagger/service/tagging-service.ts";
import type { LanguageCode } from "../text/languages/language.ts";
import { isEmptyDelta } from "./delta.ts";
import { computeEditDelta } from "./edits.ts";
import { createEditConflictError } from "./errors.ts";
import { type DownloadFormat, formatDownload } from "./export.ts";
import { minEvaluationNoteCount } from "./held-out.ts";
import { addNotes } from "./import.ts";
import type { Edit, Note, NoteChanges, NoteFilter, QueuePage, QueueQuery } from "./note.ts";
import { NoteTagger } from "./note-tagger.ts";
import type { ImportSummary, Project, WorkspaceSummary } from "./project.ts";
import { ProjectJobs, startAnnotationWorker } from "./project-jobs.ts";
import { checkNoteText, type ReadNotesOptions } from "./read-notes.ts";
import { AnnotationStore, databaseName } from "./store/store.ts";
import type { StoredNote } from "./store/stored-note.ts";

export interface WorkspaceOptions {
  readonly stateDirectory: string;
  readonly tagging: TaggingService;
  /** The options of `tagging`, with which training loads the same model and vocabularies. */
  readonly taggerOptions: TaggerOptions;
  readonly jobs: JobManager;
  readonly onWarning: (problem: Problem) => void;
}

export interface PastedNote extends Partial<Pick<Note, "name" | "lang" | "date">> {
  readonly text: string;
}

interface OpenWorkspace {
  readonly store: AnnotationStore;
  readonly tagger: NoteTagger;
  readonly projectJobs: ProjectJobs;
}

const uploadDirectory = "uploads";
/** A reader needs only the extensions of a file's name. */
const extensionsPattern = /(?:\.\w{1,10}){0,2}$/;

/** The annotation projects of a state directory. A method that changes one returns only after the change is on disk. */
export class AnnotationWorkspace {
  private readonly options: WorkspaceOptions;
  private readonly directory: PrivateDirectory;
  /** Unset until there is a project, so that a server that only reviews terms creates no database. */
  private openWorkspace: OpenWorkspace | undefined;

  /** Resumes any tagging that a restart interrupted. */
  constructor(options: WorkspaceOptions) {
    this.options = options;
    this.directory = new PrivateDirectory(resolve(options.stateDirectory, "annotations"));
    if (!isFile(this.directory.resolve(databaseName))) return;
    const { store, projectJobs } = this.open();
    this.directory.remove(uploadDirectory);
    for (const id of store.listProjectIds()) projectJobs.startTagging(id);
  }

  getSummary(): WorkspaceSummary {
    const projects = this.openWorkspace?.store.listProjectIds().map((id) => this.getProject(id)) ?? [];
    return { directory: this.directory.path, minEvaluationNoteCount, projects };
  }

  async createProject(name: string): Promise<Project> {
    return this.getProject(await this.open().store.addProject(name));
  }

  getProject(id: number): Project {
    const { store, projectJobs } = this.openProject(id);
    return { ...store.getProject(id), jobs: projectJobs.list(id) };
  }

  async renameProject(id: number, name: string): Promise<Project> {
    await this.openProject(id).store.renameProject(id, name);
    return this.getProject(id);
  }

  async deleteProject(id: number): Promise<WorkspaceSummary> {
    const { store, projectJobs } = this.openProject(id);
    projectJobs.cancelAll(id);
    await store.deleteAndPurge("projects", id);
    return this.getSummary();
  }

  queryQueue(projectId: number, query: QueueQuery): QueuePage {
    return this.openProject(projectId).store.queryQueue(projectId, query);
  }

  /** Returns the stored note if the project has one with the same name and text. */
  async addNote(projectId: number, { name, text, lang, date }: PastedNote): Promise<Note> {
    const { store } = this.openProject(projectId);
    checkNoteText(text);
    const id = name ?? `note-${store.getNextNoteId()}`;
    await addNotes(store, projectId, [{ id, text, lang, date, location: {} }]);
    return this.getNote(store.findNote(projectId, id, text)?.id ?? 0);
  }

  /** Stores the notes of `files`, and starts to tag them. The readers take paths, so the files are on disk meanwhile. */
  async importFiles(
    projectId: number,
    files: readonly File[],
    { lang, ...options }: ReadNotesOptions & Pick<Note, "lang">,
  ): Promise<ImportSummary> {
    const { store, projectJobs } = this.openProject(projectId);
    const directory = join(uploadDirectory, randomUUID());
    try {
      const uploads = await Array.fromAsync(files, async (file, index) => {
        const path = join(directory, `${index}${extensionsPattern.exec(file.name)?.[0]}`);
        return { name: file.name, path: this.directory.writeFile(path, await file.bytes(), { isDurable: false }) };
      });
      const { notes, refusals } = await startAnnotationWorker().runAndStop((thread) =>
        thread.call("readNotes", { files: uploads, options }),
      );
      const summary = await addNotes(store, projectId, notes, lang);
      projectJobs.startTagging(projectId);
      return { ...summary, refusals: [...refusals, ...summary.refusals], project: this.getProject(projectId) };
    } finally {
      this.directory.remove(directory);
    }
  }

  /** It first waits until every note is tagged. */
  async exportNotes(projectId: number, format: DownloadFormat, filter: NoteFilter): Promise<AsyncIterable<Uint8Array>> {
    const { store, projectJobs } = this.openProject(projectId);
    await projectJobs.waitForTagging(projectId);
    const ids = store.listNoteIds(projectId, filter);
    if (format === "brat" && ids.length > limits.maxBratExportNotes) {
      const [count, maxCount] = [ids.length, limits.maxBratExportNotes].map((value) => value.toLocaleString("en"));
      throw createBadRequestError(
        `The zip would have ${count} notes; the maximum is ${maxCount}.`,
        "Download JSONL, or only the reviewed notes.",
      );
    }
    const notes = ids
      .values()
      .map((id) => store.getNote(id))
      .filter((note) => note.isStored());
    return formatDownload(
      notes.map((note) => note.toRecord()),
      format,
    );
  }

  async getNote(id: number): Promise<Note> {
    const { note, tagger } = this.openNote(id);
    const { projectId, isTagged } = note.getSummary();
    if (!isTagged) await tagger.tagNotes(projectId, [note]);
    const result = note.getNote();
    tagger.preloadTagger(result);
    return result;
  }

  async deleteNote(id: number): Promise<Project> {
    const { note, store } = this.openNote(id);
    const { projectId } = note.getSummary();
    await store.deleteAndPurge("notes", id);
    return this.getProject(projectId);
  }

  getChanges(id: number, revision: number): NoteChanges {
    return this.openNote(id).note.getChangesSince(revision);
  }

  /** Applies an edit that a client made on `revision`. Throws AX700 if it conflicts with a later change. */
  async editNote(id: number, revision: number, edit: Edit): Promise<NoteChanges> {
    const { note, store, tagger } = this.openNote(id);
    if (note.getSummary().revision === 0) await this.getNote(id);
    // Computing a delta may wait for the tagger. If the note changes meanwhile, the delta is computed again.
    for (;;) {
      const startRevision = note.getSummary().revision;
      const delta = await computeEditDelta(note, revision, edit, tagger);
      const isApplied = await store.runTransaction(() => {
        const isCurrent = note.getSummary().revision === startRevision;
        if (isCurrent && !isEmptyDelta(delta)) note.applyEdit(delta);
        return isCurrent;
      });
      if (isApplied) return { ...note.getChangesSince(revision), entityId: delta.entityId };
    }
  }

  /** Throws AX700 unless `revision` is current, so that a client never reverts an edit that it has not seen. */
  async applyHistoryStep(id: number, revision: number, direction: "undo" | "redo"): Promise<NoteChanges> {
    const { note, store } = this.openNote(id);
    const entityId = await store.runTransaction(() => {
      const currentRevision = note.getSummary().revision;
      if (revision !== currentRevision) throw createEditConflictError(revision, currentRevision);
      return note.applyHistoryStep(direction);
    });
    return { ...note.getChangesSince(revision), entityId };
  }

  startTraining(projectId: number, lang: LanguageCode): Project {
    this.openProject(projectId).projectJobs.startTraining(projectId, lang, this.options.taggerOptions);
    return this.getProject(projectId);
  }

  /** A `modelId` of null selects the server's own model. */
  async setActiveModel(projectId: number, lang: LanguageCode, modelId: number | null): Promise<Project> {
    const { store } = this.openProject(projectId);
    if (modelId !== null && !store.listModels(projectId).some((model) => model.id === modelId && model.lang === lang))
      throw createNotFoundError(`model for "${lang}"`);
    await store.setActiveModel(projectId, lang, modelId);
    return this.getProject(projectId);
  }

  async deleteModel(projectId: number, modelId: number): Promise<Project> {
    const { store } = this.openProject(projectId);
    if (!store.listModels(projectId).some(({ id }) => id === modelId)) throw createNotFoundError("model");
    await store.deleteModel(modelId);
    return this.getProject(projectId);
  }

  /** Starts to tag the notes that a cancelled or failed job left untagged. */
  resumeTagging(projectId: number): Project {
    this.openProject(projectId).projectJobs.startTagging(projectId);
    return this.getProject(projectId);
  }

  /** Starts to tag the notes without an edit again, with the active models. */
  async startRetagging(projectId: number): Promise<Project> {
    await this.openProject(projectId).store.markUneditedNotesAsUntagged(projectId);
    return this.resumeTagging(projectId);
  }

  /** Moves the log's content into the database file, so that a copy of that file is complete. */
  close(): void {
    this.openWorkspace?.store.close();
  }

  private open(): OpenWorkspace {
    if (this.openWorkspace === undefined) {
      const purgeInWorker = (path: string): Promise<void> =>
        startAnnotationWorker().runAndStop((thread) => thread.call("purgeDatabase", path));
      const store = new AnnotationStore(this.directory, purgeInWorker, this.options.onWarning);
      const tagger = new NoteTagger(store, this.options.tagging);
      this.openWorkspace = { store, tagger, projectJobs: new ProjectJobs(store, tagger, this.options.jobs) };
    }
    return this.openWorkspace;
  }

  /** Throws AX612 if the project does not exist. */
  private openProject(id: number): OpenWorkspace {
    if (this.openWorkspace === undefined) throw createNotFoundError("project");
    this.openWorkspace.store.getProjectName(id);
    return this.openWorkspace;
  }

  private openNote(id: number): OpenWorkspace & { readonly note: StoredNote } {
    if (this.openWorkspace === undefined) throw createNotFoundError("note");
    return { ...this.openWorkspace, note: this.openWorkspace.store.getNote(id) };
  }
}
