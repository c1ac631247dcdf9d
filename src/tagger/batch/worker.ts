// The entry point of a worker thread, built as dist/tag-worker.js.
import { serveTasks } from "../../io/threads.ts";
import { createSyncBatchTagger } from "./batches.ts";
import { fromSharedTagger } from "./shared-tagger.ts";
import type { BatchTasks, TagWorkerSetup } from "./threads.ts";

await serveTasks(
  async ({ tagger, job }: TagWorkerSetup): Promise<BatchTasks> => ({
    tagBatch: await createSyncBatchTagger(fromSharedTagger(tagger), job),
  }),
);
