import { isUtf8 } from "node:buffer";
import { AxiomineError, createBadRequestError, createCancelledError, createErrorRecord } from "../../core/error.ts";
import type { JobManager } from "../../core/jobs.ts";
import { getPackagePath } from "../../io/files.ts";
import { mapInOrder, WorkerPool } from "../../io/pool.ts";
import { WorkerThread } from "../../io/threads.ts";
import type { TaggerOptions } from "../create.ts";
import type { InputDocument, PartialEntity, TaggedDocument } from "../entity.ts";
import type { ConceptQuery, ConceptSuggestion } from "./concept-search.ts";
import type { JsonlChunk, NoteBatch, RequestOptions, ServiceSetup, TagTasks } from "./worker.ts";

/**
 * A batch is sent to the threads in chunks of about this size, so that a single-note request waits only milliseconds.
 */
const chunkByteCount = 1 << 16;
const lineFeed = 0x0a;
const scriptPath = getPackagePath("dist", "tag-service-worker.js");

/** Tags the server's notes in lazily started threads. It retains no text. */
export class TaggingService {
  /** Resolves once the models and vocabularies are loaded, and rejects if a file is invalid. */
  readonly loaded: Promise<WorkerPool<TagTasks>>;
  private readonly jobs: JobManager;

  constructor(options: TaggerOptions, maxThreadCount: number, jobs: JobManager) {
    this.loaded = createPool(options, maxThreadCount);
    this.jobs = jobs;
  }

  /** Returns the record that `tag` prints. */
  async tag(document: InputDocument, options: RequestOptions): Promise<string> {
    return (await this.loaded).getWorker().call("tag", { document, ...options });
  }

  async tagNotes(batch: NoteBatch): Promise<TaggedDocument<PartialEntity>[]> {
    return (await this.loaded).getWorker().call("tagNotes", batch);
  }

  async searchConcepts(query: ConceptQuery): Promise<ConceptSuggestion[]> {
    return (await this.loaded).getWorker().call("searchConcepts", query);
  }

  /**
   * Tags JSONL into JSONL, in order, as a job. Cancelling the output stream cancels the job. Output that is truncated
   * for any other reason ends with an error record.
   */
  tagBatch(body: Uint8Array, options: RequestOptions): { job: number; output: ReadableStream<Uint8Array> } {
    if (!isUtf8(body)) throw createBadRequestError("The body is not UTF-8.", "Send JSONL in UTF-8.");
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
    const writer = writable.getWriter();
    const { job, completion } = this.jobs.start("tag", async (onProgress, signal) => {
      const stage = "Tagging notes";
      const total = countLines(body);
      onProgress({ stage, done: 0, total });
      const results = mapInOrder(await this.loaded, "tagLines", splitBody(body, options), {
        getSize: ({ bytes }) => bytes.length,
      });
      for await (const [{ bytes, firstLine }, blocks] of results) {
        for (const block of blocks) await writer.write(block).catch(cancelJob);
        onProgress({ stage, done: firstLine - 1 + countLines(bytes), total });
        if (signal.aborted) return;
      }
    });
    const cancelJob = (): void => void this.jobs.cancel(job.id);
    const closeOutput = async ({ state, error }: Awaited<typeof completion>): Promise<void> => {
      const batchError = error === undefined ? createCancelledError("The batch") : new AxiomineError(error);
      if (state !== "done") await writer.write(Buffer.from(`${JSON.stringify(createErrorRecord("", batchError))}\n`));
      await writer.close();
    };
    // A write fails only if the reader has disconnected.
    completion.then(closeOutput).catch(() => {});
    return { job: job.id, output: readable };
  }
}

async function createPool(options: TaggerOptions, maxThreadCount: number): Promise<WorkerPool<TagTasks>> {
  const setup: ServiceSetup = { options: { ...options, workers: maxThreadCount } };
  if (options.encoder === undefined) {
    const shared = await new WorkerThread<TagTasks>(scriptPath, setup).runAndStop((thread) =>
      thread.call("exportTagger", undefined),
    );
    return new WorkerPool(scriptPath, (): ServiceSetup => ({ shared }), maxThreadCount);
  }
  // An encoder cannot be shared between threads, and has `workers` threads of its own.
  const pool = new WorkerPool<TagTasks>(scriptPath, () => setup, 1);
  await pool.getWorker().call("load", undefined);
  return pool;
}

/** Splits `body` at line ends into chunks of about `chunkByteCount`. */
async function* splitBody(body: Uint8Array, options: RequestOptions): AsyncGenerator<JsonlChunk> {
  for (let start = 0, end = 0, firstLine = 1; start < body.length; start = end) {
    end = body.indexOf(lineFeed, start + chunkByteCount - 1) + 1 || body.length;
    // A copy, since posting a view would clone its entire buffer.
    const bytes = new Uint8Array(body.subarray(start, end));
    yield { bytes, firstLine, ...options };
    firstLine += countLines(bytes);
  }
}

function countLines({ buffer, byteOffset, length }: Uint8Array): number {
  // Buffer's indexOf is faster than Uint8Array's.
  const bytes = Buffer.from(buffer, byteOffset, length);
  let lineCount = 0;
  for (let offset = 0; offset < length; lineCount++) offset = bytes.indexOf(lineFeed, offset) + 1 || length;
  return lineCount;
}
