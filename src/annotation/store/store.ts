import { hash } from "node:crypto";
import { join } from "node:path";
import { createNotFoundError, type Problem } from "../../core/error.ts";
import { Database } from "../../io/database.ts";
import type { PrivateDirectory } from "../../io/private-directory.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import type { NoteFilter, NoteSummary, QueuePage, QueueQuery } from "../note.ts";
import type { ModelEvaluation, Project, TrainedModel } from "../project.ts";
import { workspaceFormat } from "./format.ts";
import { purgeDatabase } from "./purge.ts";
import { foldForSearch, queryQueue } from "./queue.ts";
import { StoredNote } from "./stored-note.ts";

export const databaseName = "workspace.sqlite";
const modelDirectory = "models";

interface ModelRow {
  readonly id: number;
  readonly lang: LanguageCode;
  readonly created_at: string;
  readonly note_count: number;
  readonly is_active: number;
  readonly evaluation: string | null;
}

export interface NewNote extends Pick<NoteSummary, "name" | "lang" | "date" | "state" | "isEdited"> {
  readonly text: string;
}

export interface NewModel extends Pick<TrainedModel, "lang" | "noteCount"> {
  readonly bytes: Uint8Array;
  readonly evaluation?: ModelEvaluation;
}

const getModelFile = (id: number): string => join(modelDirectory, `${id}.model`);

export function computeTextDigest(text: string): string {
  return hash("sha256", text, "base64");
}

/** The projects, notes and models of a directory. */
export class AnnotationStore {
  private readonly directory: PrivateDirectory;
  private readonly database: Database;
  private readonly purgeInWorker: (path: string) => Promise<void>;
  /** Set while a worker holds the write lock. It never rejects. */
  private runningPurge: Promise<void> | undefined;

  /** `purgeInWorker` calls `purgeDatabase` in another thread. */
  constructor(
    directory: PrivateDirectory,
    purgeInWorker: (path: string) => Promise<void>,
    onWarning: (problem: Problem) => void,
  ) {
    this.purgeInWorker = purgeInWorker;
    this.directory = directory;
    directory.create(onWarning);
    // The state directory may be tracked, for its rejections.
    directory.writeFile(".gitignore", "*\n");
    this.database = new Database(directory.resolve(databaseName), workspaceFormat);
    this.removeUnusedModelFiles();
    if (this.database.getNumber("SELECT count(*) FROM pending_erasures") > 0) purgeDatabase(this.database.path);
  }

  /** Calls `callback` in a transaction, after any running purge. */
  runTransaction<Result>(callback: () => Result): Promise<Result> {
    return this.runWhenWritable(() => this.database.runTransaction(callback));
  }

  listProjectIds(): number[] {
    return this.listIds("SELECT id FROM projects ORDER BY id");
  }

  /** Throws AX612 if the project does not exist. */
  getProjectName(id: number): string {
    const row = this.database.getRow<{ name: string }>("SELECT name FROM projects WHERE id = ?", id);
    if (row === undefined) throw createNotFoundError("project");
    return row.name;
  }

  getProject(id: number): Omit<Project, "jobs"> {
    const name = this.getProjectName(id);
    type Counts = Record<"todoCount" | "reviewedCount" | "untaggedCount" | "uneditedCount" | LanguageCode, number>;
    const { fr, en, ...counts } = this.database.getRow<Counts>(
      `SELECT count(*) FILTER (WHERE state = 'todo') AS todoCount,
        count(*) FILTER (WHERE state = 'reviewed') AS reviewedCount,
        count(*) FILTER (WHERE state = 'reviewed' AND lang = 'fr') AS fr,
        count(*) FILTER (WHERE state = 'reviewed' AND lang = 'en') AS en,
        count(*) FILTER (WHERE NOT is_tagged) AS untaggedCount,
        count(*) FILTER (WHERE NOT is_edited) AS uneditedCount
      FROM notes WHERE project_id = ?`,
      id,
    ) as Counts;
    const groupRows = this.database.getRows<{ name: string }>(
      "SELECT name FROM project_groups WHERE project_id = ?",
      id,
    );
    const groups = groupRows.map((row) => row.name);
    return { id, name, ...counts, reviewedCountByLanguage: { fr, en }, groups, models: this.listModels(id) };
  }

  addProject(name: string): Promise<number> {
    return this.runStatement("INSERT INTO projects (name) VALUES (?)", name);
  }

  async renameProject(id: number, name: string): Promise<void> {
    await this.runStatement("UPDATE projects SET name = ? WHERE id = ?", name, id);
  }

  /** Deletes a project or a note, and resolves once no file has its content. Reads continue meanwhile, and writes wait. */
  deleteAndPurge(table: "projects" | "notes", id: number): Promise<void> {
    return this.runWhenWritable(async () => {
      this.database.runTransaction(() => {
        this.database.run(`DELETE FROM ${table} WHERE id = ?`, id);
        this.database.run("INSERT INTO pending_erasures DEFAULT VALUES");
      });
      this.removeUnusedModelFiles();
      const purge = this.purgeInWorker(this.database.path).finally(() => {
        this.runningPurge = undefined;
      });
      this.runningPurge = purge.catch(() => {});
      await purge;
    });
  }

  getNote(id: number): StoredNote {
    return new StoredNote(this.database, id);
  }

  countNotes(projectId: number): number {
    return this.database.getNumber("SELECT count(*) FROM notes WHERE project_id = ?", projectId);
  }

  /** Returns the notes in the order of their import. */
  listNoteIds(projectId: number, { state, lang }: NoteFilter): number[] {
    return this.listIds(
      "SELECT id FROM notes WHERE project_id = ?1 AND (?2 IS NULL OR state = ?2) AND (?3 IS NULL OR lang = ?3) ORDER BY id",
      projectId,
      state,
      lang,
    );
  }

  queryQueue(projectId: number, query: QueueQuery): QueuePage {
    return queryQueue(this.database, projectId, query);
  }

  findNote(projectId: number, name: string, text: string): StoredNote | undefined {
    const sql = "SELECT id FROM notes WHERE project_id = ? AND digest = ? AND name = ?";
    const [id] = this.listIds(sql, projectId, computeTextDigest(text), name);
    return id === undefined ? undefined : this.getNote(id);
  }

  /** Adds an untagged note. Call it in a transaction. */
  addNote(projectId: number, { name, text, lang, date, state, isEdited }: NewNote): StoredNote {
    const id = this.database.run(
      "INSERT INTO notes (project_id, name, digest, lang, date, state, is_edited) VALUES (?, ?, ?, ?, ?, ?, ?)",
      projectId,
      name,
      computeTextDigest(text),
      lang,
      date,
      state,
      isEdited,
    );
    this.database.run("INSERT INTO texts VALUES (?, ?)", id, text);
    this.database.run("INSERT INTO search (rowid, words) VALUES (?, ?)", id, foldForSearch(`${name}\n${text}`));
    return this.getNote(id);
  }

  /** Deletes a note that another with the same text replaces, so that there is nothing to purge. Call it in a transaction. */
  deleteReplacedNote(id: number): void {
    this.database.run("DELETE FROM notes WHERE id = ?", id);
  }

  /** Returns a number that is greater than the id of every note so far. */
  getNextNoteId(): number {
    return this.database.getNumber("SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'notes'");
  }

  listUntaggedNoteIds(projectId: number, limit: number): number[] {
    return this.listIds(
      "SELECT id FROM notes WHERE project_id = ? AND NOT is_tagged ORDER BY id LIMIT ?",
      projectId,
      limit,
    );
  }

  countUntaggedNotes(projectId: number): number {
    return this.database.getNumber("SELECT count(*) FROM notes WHERE project_id = ? AND NOT is_tagged", projectId);
  }

  async markUneditedNotesAsUntagged(projectId: number): Promise<void> {
    await this.runStatement("UPDATE notes SET is_tagged = 0 WHERE project_id = ? AND NOT is_edited", projectId);
  }

  /** Newest first. */
  listModels(projectId: number): TrainedModel[] {
    return this.database
      .getRows<ModelRow>("SELECT * FROM models WHERE project_id = ? ORDER BY id DESC", projectId)
      .map((row) => ({
        id: row.id,
        lang: row.lang,
        createdAt: row.created_at,
        noteCount: row.note_count,
        isActive: row.is_active === 1,
        path: this.directory.resolve(getModelFile(row.id)),
        evaluation: row.evaluation === null ? undefined : JSON.parse(row.evaluation),
      }));
  }

  addModel(projectId: number, { lang, noteCount, bytes, evaluation }: NewModel): Promise<void> {
    return this.runTransaction(() => {
      const id = this.database.run(
        "INSERT INTO models (project_id, lang, created_at, note_count, evaluation) VALUES (?, ?, ?, ?, ?)",
        projectId,
        lang,
        new Date().toISOString(),
        noteCount,
        evaluation && JSON.stringify(evaluation),
      );
      this.directory.writeFile(getModelFile(id), bytes);
    });
  }

  /** A `modelId` of null selects the server's own model. */
  async setActiveModel(projectId: number, lang: LanguageCode, modelId: number | null): Promise<void> {
    await this.runStatement(
      "UPDATE models SET is_active = (id IS ?) WHERE project_id = ? AND lang = ?",
      modelId,
      projectId,
      lang,
    );
  }

  deleteModel(modelId: number): Promise<void> {
    return this.runWhenWritable(() => {
      this.database.run("DELETE FROM models WHERE id = ?", modelId);
      this.removeUnusedModelFiles();
    });
  }

  close(): void {
    this.database.close();
  }

  /** Every write goes through this method, since SQLite would block the thread while it waits for the write lock. */
  private async runWhenWritable<Result>(callback: () => Result | Promise<Result>): Promise<Result> {
    while (this.runningPurge !== undefined) await this.runningPurge;
    return callback();
  }

  private runStatement(...statement: Parameters<Database["run"]>): Promise<number> {
    return this.runWhenWritable(() => this.database.run(...statement));
  }

  private removeUnusedModelFiles(): void {
    this.database.runTransaction(() => {
      const usedFiles = new Set(this.listIds("SELECT id FROM models").map(getModelFile));
      const names = this.directory.listNames(modelDirectory).filter((name) => /^\d+\.model$/.test(name));
      for (const file of names.map((name) => join(modelDirectory, name)))
        if (!usedFiles.has(file)) this.directory.remove(file);
    });
  }

  private listIds(sql: string, ...parameters: (string | number | undefined)[]): number[] {
    return this.database.getRows<{ id: number }>(sql, ...parameters).map(({ id }) => id);
  }
}
