import { on } from "node:events";
import type { MessagePort, Worker } from "node:worker_threads";
import { AxiomineError, createCancelledError, type Problem, toProblem } from "../core/error.ts";
import { type Progress, type ProgressCallback, throttleProgress } from "../core/progress.ts";
import { createWorkerError } from "./errors.ts";

/** Loaded on first use, so that a run without worker threads does not pay for it. */
const loadWorkerThreads = (): typeof import("node:worker_threads") => process.getBuiltinModule("node:worker_threads");

/** The functions of a worker script, by name. Inputs and results must be structured-cloneable. */
export type TaskTable = Record<string, (input: never, onProgress: ProgressCallback) => unknown>;

type TaskResponse = { readonly result: unknown } | { readonly problem: Problem };
type WorkerMessage = "ready" | { readonly progress: Progress } | TaskResponse;

const progressIntervalMs = 100;

/**
 * Makes V8 optimize a function after ten times as many calls as usual. Each thread compiles its own code, and when every
 * core has a busy thread, the compiler takes its time from them. This affects the whole process, so the library never
 * calls it.
 */
export function deferOptimization(): void {
  process.getBuiltinModule("node:v8").setFlagsFromString("--invocation-count-for-turbofan=30000");
}

/**
 * The entry point of a worker script. `createTasks` receives the `setup` given to the `WorkerThread`. Calls run one at
 * a time, in the order in which they were sent.
 */
export async function serveTasks<Setup>(createTasks: (setup: Setup) => TaskTable | Promise<TaskTable>): Promise<void> {
  const port = loadWorkerThreads().parentPort as MessagePort;
  const tasks = await createTasks(loadWorkerThreads().workerData);
  // Results are copied. Once a thread has transferred a buffer, V8 checks each use of any typed array on it, which
  // slows tagging by 8%.
  const sendMessage = (message: WorkerMessage): void => port.postMessage(message);
  sendMessage("ready");
  for await (const [{ name, input }] of on(port, "message")) {
    const onProgress = throttleProgress((progress) => sendMessage({ progress }), progressIntervalMs);
    try {
      sendMessage({ result: await tasks[name](input as never, onProgress) });
    } catch (error) {
      sendMessage({ problem: toProblem(error) });
    }
  }
}

interface PendingCall extends PromiseWithResolvers<unknown> {
  readonly size: number;
  readonly onProgress?: ProgressCallback;
}

/** A worker thread whose script calls `serveTasks`. */
export class WorkerThread<Tasks extends TaskTable> {
  /** True until the script has created its tasks, or the thread has stopped. */
  isStarting = true;
  /** The sum of the sizes of the pending calls. */
  load = 0;
  private readonly pendingCalls: PendingCall[] = [];
  private readonly worker: Worker;
  private stopReason: AxiomineError | undefined;

  constructor(scriptPath: string, setup?: unknown) {
    // Options of the host program, such as --input-type or a loader, do not suit our script.
    this.worker = new (loadWorkerThreads().Worker)(scriptPath, { workerData: setup, execArgv: [] })
      .on("message", (message: WorkerMessage) => this.handleMessage(message))
      .on("messageerror", (error) => this.stop(createWorkerError(describeFailure(error))))
      .on("error", (error: Error) => this.stop(createWorkerError(describeFailure(error))))
      .on("exit", (status) => this.stop(createWorkerError(`it exited with status ${status}`)));
    this.worker.unref();
  }

  get pendingCount(): number {
    return this.pendingCalls.length;
  }

  get isStopped(): boolean {
    return this.stopReason !== undefined;
  }

  /** Runs the task `name` on the thread. `size` is the call's contribution to `load`. */
  async call<Name extends keyof Tasks>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    onProgress?: ProgressCallback,
    size = 1,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    if (this.stopReason !== undefined) throw this.stopReason;
    this.worker.postMessage({ name, input });
    const pendingCall = { ...Promise.withResolvers(), size, onProgress };
    this.pendingCalls.push(pendingCall);
    this.load += size;
    this.worker.ref();
    return pendingCall.promise as never;
  }

  /** Terminates the thread, even during a task. Pending and later calls reject with `reason`. */
  async stop(reason: AxiomineError = createCancelledError("The work")): Promise<void> {
    if (this.stopReason !== undefined) return;
    this.stopReason = reason;
    this.isStarting = false;
    this.load = 0;
    for (const { reject } of this.pendingCalls.splice(0)) reject(reason);
    this.worker.ref();
    await this.worker.terminate();
  }

  /** Calls `callback` with this thread, and stops the thread when `callback` settles or `signal` aborts. */
  async runAndStop<Result>(callback: (thread: this) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    signal?.addEventListener("abort", () => this.stop());
    try {
      return await callback(this);
    } finally {
      void this.stop();
    }
  }

  private handleMessage(message: WorkerMessage): void {
    if (message === "ready") this.isStarting = false;
    else if ("progress" in message) this.pendingCalls[0]?.onProgress?.(message.progress);
    else this.settleCall(message);
  }

  private settleCall(response: TaskResponse): void {
    const pendingCall = this.pendingCalls.shift();
    if (pendingCall === undefined) return;
    this.load -= pendingCall.size;
    // An idle thread must not keep alive a program that has dropped its results.
    if (this.pendingCalls.length === 0) this.worker.unref();
    if ("problem" in response) pendingCall.reject(new AxiomineError(response.problem));
    else pendingCall.resolve(response.result);
  }
}

/** Omits the error's message, which may quote a note. */
function describeFailure({ code, name }: NodeJS.ErrnoException): string {
  return code === "ERR_WORKER_OUT_OF_MEMORY" ? "it ran out of memory" : `it failed with ${code ?? name}`;
}
