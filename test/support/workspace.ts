import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { AnnotationWorkspace, type Edit, type Note } from "../../src/annotation/index.ts";
import { JobManager } from "../../src/core/jobs.ts";
import { TaggingService } from "../../src/tagger/index.ts";
import { createTempDirectory } from "./files.ts";

let tagging: TaggingService | undefined;

/** Opens a workspace in this process, until the test finishes. The tests of a file share one tagging thread. */
export function openWorkspace(stateDirectory = createTempDirectory()) {
  const jobs = new JobManager();
  tagging ??= new TaggingService({}, 1, jobs);
  const workspace = new AnnotationWorkspace({ stateDirectory, tagging, taggerOptions: {}, jobs, onWarning: () => {} });
  onTestFinished(async () => {
    while (jobs.list().some(({ state }) => state === "running")) await setTimeout(10);
    workspace.close();
  });
  return { workspace, stateDirectory, jobs, tagging };
}

/** Opens a workspace with one project. */
export async function createProject() {
  const context = openWorkspace();
  const { workspace } = context;
  const { id: projectId } = await workspace.createProject("test");
  const waitForJobs = async () => {
    while (workspace.getProject(projectId).jobs.some(({ state }) => state === "running")) await setTimeout(10);
    return workspace.getProject(projectId);
  };
  return {
    ...context,
    projectId,
    waitForJobs,
    addNote: async (text: string, lang?: "fr" | "en") =>
      openTab(workspace, await workspace.addNote(projectId, { text, lang })),
    importFiles: (files: Record<string, string | Uint8Array>, options = {}, id = projectId) =>
      workspace.importFiles(
        id,
        Object.entries(files).map(([name, content]) => new File([content as string], name)),
        options,
      ),
    download: async (format: "brat" | "jsonl", id = projectId) =>
      Buffer.concat(await Array.fromAsync(await workspace.exportNotes(id, format, {}))),
  };
}

/** A client's copy of a note, which it updates only from the changes in responses. */
export function openTab(workspace: AnnotationWorkspace, note: Note) {
  const entityById = new Map(note.entities.map((entity) => [entity.id, entity]));
  const relationById = new Map(note.relations.map((relation) => [relation.id, relation]));
  const applyChanges = (changes) => {
    tab.header = changes.note;
    for (const entity of changes.entities) entityById.set(entity.id, entity);
    for (const id of changes.removedEntityIds) entityById.delete(id);
    for (const relation of changes.relations) relationById.set(relation.id, relation);
    for (const id of changes.removedRelationIds) relationById.delete(id);
    return changes;
  };
  const tab = {
    id: note.id,
    header: note,
    entityById,
    relationById,
    findEntity: (text: string) => entityById.values().find((entity) => entity.text === text),
    findSpans: (text: string): [number, number][] => {
      const start = [...note.text.slice(0, note.text.lastIndexOf(text))].length;
      return [[start, start + [...text].length]];
    },
    edit: async (edit: Edit) => applyChanges(await workspace.editNote(note.id, tab.header.revision, edit)),
    update: (text: string, fields: object) =>
      tab.edit({ type: "updateEntity", entityId: tab.findEntity(text).id, ...fields }),
    undo: async () => applyChanges(await workspace.applyHistoryStep(note.id, tab.header.revision, "undo")),
    redo: async () => applyChanges(await workspace.applyHistoryStep(note.id, tab.header.revision, "redo")),
  };
  return tab;
}

/** Returns the paths of the files under `directory` whose bytes contain `text`. */
export function findFilesContaining(directory: string, text: string) {
  return readdirSync(directory, { recursive: true, encoding: "utf8" }).filter((name) => {
    const path = join(directory, name);
    return statSync(path).isFile() && readFileSync(path).includes(text);
  });
}
