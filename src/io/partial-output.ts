import * as fs from "node:fs";
import { join } from "node:path";
import { decodeStored, encodeStored, type StoredFormat } from "./container.ts";
import { createInvalidStoredFileError, createOutputLockedError } from "./errors.ts";
import { Lock } from "./lock.ts";
import { type OutputPermissions, privateDirectoryMode, privateFileMode } from "./permissions.ts";
import { getHiddenSiblingPath } from "./temp-file.ts";

export interface Checkpoint<State> {
  /** The byte length of each log, by log name. */
  readonly lengths: Readonly<Record<string, number>>;
  readonly state: State;
}

/**
 * A hidden directory next to an output, which stores it until it is complete and survives a killed run. It contains
 * append-only logs and a checkpoint, which records a state and the length of each log in that state.
 */
export class PartialOutput<State> {
  readonly lock: Lock;
  readonly directory: string;
  private readonly format: StoredFormat<Checkpoint<State>>;
  private readonly logByName = new Map<string, { readonly descriptor: number; length: number }>();

  /** `displayName` is the name of the output in error messages. */
  constructor(target: string, displayName: string, format: StoredFormat<Checkpoint<State>>) {
    this.directory = getHiddenSiblingPath(target, "partial");
    this.format = format;
    this.lock = new Lock(this.directory, (pid) => createOutputLockedError(displayName, pid));
  }

  /**
   * Creates the directory, or takes over that of an interrupted run. Returns that run's process id, if it was killed.
   */
  open(): number | undefined {
    if (!fs.existsSync(this.directory)) fs.mkdirSync(this.directory, { mode: privateDirectoryMode });
    return this.lock.acquire();
  }

  getPath(name: string): string {
    return join(this.directory, name);
  }

  has(name: string): boolean {
    return fs.existsSync(this.getPath(name));
  }

  /** Truncates each log to its length in the checkpoint, and returns the checkpoint's state. */
  restore(): State {
    const file = this.getPath("checkpoint");
    const { lengths, state } = decodeStored(this.format, fs.readFileSync(file), file);
    for (const [name, length] of Object.entries(lengths)) {
      if (!this.has(name) || fs.statSync(this.getPath(name)).size < length)
        throw createInvalidStoredFileError(
          file,
          this.format.kind,
          `the log "${name}" is missing or shorter than ${length} bytes`,
        );
      fs.truncateSync(this.getPath(name), length);
      this.append(name, "");
    }
    return state;
  }

  /** Removes the files of an earlier run. */
  clear(): void {
    this.closeLogs();
    fs.rmSync(this.getPath("checkpoint"), { force: true });
    for (const name of fs.readdirSync(this.directory)) {
      if (!this.lock.isLockFile(name)) fs.rmSync(this.getPath(name), { recursive: true });
    }
  }

  append(name: string, content: string | Uint8Array): void {
    let log = this.logByName.get(name);
    if (log === undefined) {
      const descriptor = fs.openSync(this.getPath(name), "a", privateFileMode);
      log = { descriptor, length: fs.fstatSync(descriptor).size };
      this.logByName.set(name, log);
    }
    fs.writeFileSync(log.descriptor, content);
    log.length += Buffer.byteLength(content);
  }

  /**
   * Writes a checkpoint of `state` and the current log lengths. The caller may keep appending while they are flushed.
   */
  async save(state: State): Promise<void> {
    const lengths = Object.fromEntries(Array.from(this.logByName, ([name, { length }]) => [name, length]));
    const checkpoint = encodeStored(this.format, { lengths, state });
    this.lock.assertHeld();
    // Only flushing is asynchronous: a file created while `close` removes the directory would make the removal fail.
    fs.writeFileSync(this.getPath("next-checkpoint"), checkpoint, { mode: privateFileMode });
    for (const name of [...Object.keys(lengths), "next-checkpoint"]) await this.flush(name);
    fs.renameSync(this.getPath("next-checkpoint"), this.getPath("checkpoint"));
  }

  /** Removes a log that no checkpoint covers, if it exists. It must not be open. */
  remove(name: string): void {
    fs.rmSync(this.getPath(name), { force: true });
  }

  /** Flushes the logs `names` and closes every log, so that they can be renamed. */
  async finishLogs(names: readonly string[]): Promise<void> {
    for (const name of names) await this.flush(name);
    this.lock.assertHeld();
    this.closeLogs();
  }

  /** Atomically renames the log `name` to `target`. */
  async publish(name: string, target: string, permissions: OutputPermissions): Promise<void> {
    await this.finishLogs([name]);
    permissions.applyTo(this.getPath(name));
    fs.renameSync(this.getPath(name), target);
  }

  /** Releases the directory. It is removed unless `keep` is set and it has a checkpoint. */
  close({ keep }: { readonly keep: boolean }): void {
    this.closeLogs();
    if (this.lock.isHeldByOtherProcess || !fs.existsSync(this.directory)) return;
    if (keep && this.has("checkpoint")) this.lock.release();
    else fs.rmSync(this.directory, { recursive: true, force: true });
  }

  private async flush(name: string): Promise<void> {
    const file = await fs.promises.open(this.getPath(name), "r+");
    try {
      await file.datasync();
    } finally {
      await file.close();
    }
  }

  private closeLogs(): void {
    for (const { descriptor } of this.logByName.values()) fs.closeSync(descriptor);
    this.logByName.clear();
  }
}
