import { type TaskTable, WorkerThread } from "./threads.ts";

/** Up to `maxSize` worker threads that run the same script. Threads start on demand. */
export class WorkerPool<Tasks extends TaskTable> {
  readonly maxSize: number;
  private readonly scriptPath: string;
  private readonly createSetup: () => unknown;
  private setup: unknown;
  private workers: WorkerThread<Tasks>[] = [];

  /** `createSetup` returns the value for `serveTasks`. It is called once, when the first thread starts. */
  constructor(scriptPath: string, createSetup: () => unknown, maxSize: number) {
    this.scriptPath = scriptPath;
    this.createSetup = createSetup;
    this.maxSize = maxSize;
  }

  get size(): number {
    return this.workers.length;
  }

  /** Returns the least loaded thread. It first drops stopped threads, and starts one if all the others are busy. */
  getWorker(): WorkerThread<Tasks> {
    this.workers = this.workers.filter(({ isStopped }) => !isStopped);
    if (this.size < this.maxSize && this.workers.every(({ load }) => load > 0)) this.startWorker();
    return this.findWorker(() => true) as WorkerThread<Tasks>;
  }

  /** Returns the least loaded of the started threads that satisfy `predicate`. */
  findWorker(predicate: (worker: WorkerThread<Tasks>) => boolean): WorkerThread<Tasks> | undefined {
    return this.workers.filter(predicate).sort((a, b) => a.load - b.load)[0];
  }

  startAllWorkers(): void {
    while (this.size < this.maxSize) this.startWorker();
  }

  async stopAllWorkers(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.stop()));
  }

  private startWorker(): void {
    this.setup ??= this.createSetup();
    this.workers.push(new WorkerThread(this.scriptPath, this.setup));
  }
}

export interface MapOptions<Input, Result> {
  /** Returns the cost of an input, in characters of text. */
  readonly getSize: (input: Input) => number;
  /** The same task on the calling thread, for inputs that no worker has capacity for. Default: only workers run it. */
  readonly runLocally?: (input: Input) => Result;
  /** With `runLocally`: start workers only once the input has proved large, and never wait for one to start. */
  readonly isAdaptive?: boolean;
  /** An estimate of the total of `getSize`, with which a large input starts its workers at once. Default: 0. */
  readonly expectedSize?: number;
}

/** An input smaller than this is finished before a new thread has warmed up. */
const minParallelSize = 2_000_000;
/** With this much input still to come, a worker gains more time than its compiler takes from the other threads. */
const minRemainingSize = 5_000_000;
/** The queue of a worker: long enough that it is not idle while the calling thread runs a task or reads. */
const workerBacklog = { count: 2, size: 250_000 };
/** Per thread, how far reading may run ahead of the oldest unfinished input. */
const readAhead = { count: 3, size: 1_000_000 };

type TaskInput<Task extends TaskTable[string]> = Parameters<Task>[0];
type TaskResult<Task extends TaskTable[string]> = Awaited<ReturnType<Task>>;

/** Runs the task `name` on each input, and yields each input with its result, in order and as soon as it is done. */
export async function* mapInOrder<Tasks extends TaskTable, Name extends keyof Tasks>(
  pool: WorkerPool<Tasks>,
  name: Name,
  inputs: AsyncIterable<TaskInput<Tasks[Name]>>,
  options: MapOptions<TaskInput<Tasks[Name]>, TaskResult<Tasks[Name]>>,
): AsyncGenerator<readonly [TaskInput<Tasks[Name]>, TaskResult<Tasks[Name]>]> {
  const iterator = inputs[Symbol.asyncIterator]();
  const scheduler = new OrderedScheduler(pool, name, iterator, options);
  try {
    for (let next = await scheduler.takeResult(); next !== undefined; next = await scheduler.takeResult()) yield next;
  } finally {
    // Not awaited: it is queued behind a read, which may never end.
    iterator.return?.().catch(() => {});
  }
}

interface TaskSlot<Input, Result> {
  readonly input: Input;
  readonly size: number;
  result?: Result;
}

class OrderedScheduler<Tasks extends TaskTable, Input extends TaskInput<Tasks[keyof Tasks]>, Result> {
  private readonly pool: WorkerPool<Tasks>;
  private readonly taskName: keyof Tasks;
  private readonly inputs: AsyncIterator<Input>;
  private readonly options: MapOptions<Input, Result>;
  /** The inputs that were read and not yet yielded. */
  private readonly slots: TaskSlot<Input, Result>[] = [];
  private bufferedSize = 0;
  private readSize = 0;
  private readState: "idle" | "reading" | "ended" | { readonly input: Input } | { readonly error: unknown } = "idle";
  private workerError: Error | undefined;
  private wakeUp: (() => void) | undefined;

  constructor(
    pool: WorkerPool<Tasks>,
    taskName: keyof Tasks,
    inputs: AsyncIterator<Input>,
    options: MapOptions<Input, Result>,
  ) {
    this.pool = pool;
    this.taskName = taskName;
    this.inputs = inputs;
    this.options = options;
  }

  /** Waits on the input and the workers at once, so that a slow input delays no result. */
  async takeResult(): Promise<readonly [Input, Result] | undefined> {
    for (;;) {
      const { readState, slots } = this;
      if (this.workerError !== undefined) throw this.workerError;
      if (slots.length > 0 && "result" in slots[0]) {
        const { input, size, result } = slots.shift() as Required<TaskSlot<Input, Result>>;
        this.bufferedSize -= size;
        return [input, result];
      }
      if (typeof readState === "object" && "input" in readState) {
        this.readState = "idle";
        await this.dispatchInput(readState.input);
        continue;
      }
      // A read error is thrown after the results that precede it, as it would be on one thread.
      if (slots.length === 0 && typeof readState === "object") throw readState.error;
      if (slots.length === 0 && readState === "ended") return undefined;
      await this.waitForEvent();
    }
  }

  private waitForEvent(): Promise<void> {
    if (this.readState === "idle" && this.canReadAhead()) this.readInput();
    // At the end of the input, this thread takes tasks from the back of the workers' queues, so that none is idle.
    const { runLocally, isAdaptive } = this.options;
    const isIdle =
      this.readState === "ended" && runLocally !== undefined && (isAdaptive || this.readSize > minParallelSize);
    const lastPendingSlot = isIdle ? this.slots.findLast((slot) => !("result" in slot)) : undefined;
    if (lastPendingSlot !== undefined && lastPendingSlot.size < workerBacklog.size)
      return this.runLocally(lastPendingSlot);
    return new Promise((resolve) => {
      this.wakeUp = resolve;
    });
  }

  private runLocally(slot: TaskSlot<Input, Result>): Promise<void> {
    slot.result = this.options.runLocally?.(slot.input);
    // Yields to the event loop, for the workers' replies and for signals.
    return new Promise((resolve) => setImmediate(resolve));
  }

  private canReadAhead(): boolean {
    // Every input is queued at a worker, where it delays the pool's other callers.
    if (this.options.runLocally === undefined) return this.slots.length < this.pool.maxSize * readAhead.count;
    const threadCount = 1 + this.pool.size;
    return this.slots.length < threadCount * readAhead.count || this.bufferedSize < threadCount * readAhead.size;
  }

  private async readInput(): Promise<void> {
    this.readState = "reading";
    try {
      const { done, value } = await this.inputs.next();
      this.readState = done ? "ended" : { input: value };
    } catch (error) {
      this.readState = { error };
    }
    this.wakeUp?.();
  }

  private async dispatchInput(input: Input): Promise<void> {
    const slot: TaskSlot<Input, Result> = { input, size: this.options.getSize(input) };
    const worker = this.selectWorker(slot.size);
    this.slots.push(slot);
    this.bufferedSize += slot.size;
    this.readSize += slot.size;
    if (worker === undefined) return this.runLocally(slot);
    worker.call(this.taskName, input, undefined, slot.size).then(
      (result) => {
        slot.result = result as Result;
        this.wakeUp?.();
      },
      (error: Error) => {
        this.workerError ??= error;
        this.wakeUp?.();
      },
    );
  }

  /** Returns undefined if the next input, whose cost is `size`, should run on this thread. */
  private selectWorker(size: number): WorkerThread<Tasks> | undefined {
    const { runLocally, isAdaptive, expectedSize = 0 } = this.options;
    if (runLocally === undefined) return this.pool.getWorker();
    const isLarge =
      expectedSize - this.readSize - size > minRemainingSize || this.readSize > (isAdaptive ? minParallelSize : 0);
    if (isLarge) this.pool.startAllWorkers();
    // The first input always runs locally, so that one document, however long, starts no thread.
    if (this.readSize === 0) return undefined;
    // A worker that has died stays eligible, so that the call reports its error.
    return this.pool.findWorker(
      ({ isStarting, pendingCount, load }) =>
        !(isStarting && isAdaptive) && (pendingCount < workerBacklog.count || load < workerBacklog.size),
    );
  }
}
