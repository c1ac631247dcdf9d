// The entry point of the workspace's threads, built as dist/annotation-worker.js.

import { serveTasks } from "../io/threads.ts";
import { trainOnReviewedNotes } from "../tagger/training/reviewed-notes.ts";
import { type ImportedNotes, type ReadNotesOptions, readNotes, type UploadedFile } from "./read-notes.ts";
import { purgeDatabase } from "./store/purge.ts";

const annotationTasks = {
  readNotes: (input: { files: readonly UploadedFile[]; options: ReadNotesOptions }): Promise<ImportedNotes> =>
    readNotes(input.files, input.options),
  purgeDatabase,
  train: trainOnReviewedNotes,
};

export type AnnotationTasks = typeof annotationTasks;

await serveTasks(() => annotationTasks);
