import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createOutputLockedError, createStateInUseError, createWriteError, mapSystemError } from "./errors.ts";
import { privateFileMode } from "./permissions.ts";
import { getHiddenSiblingPath } from "./temp-file.ts";

/** A lock file's name is the lock's name, the process id, the process start time and a random suffix. */
const ownerPattern = /^-([1-9]\d*)-(\w+)/;

export interface LockOptions {
  /** The prefix of the lock files' names. Default: "lock". */
  readonly name?: string;
  /** A lock file younger than this is held even if its process is not found, as in another container. Default: 0. */
  readonly leaseMs?: number;
}

interface LockFile {
  readonly path: string;
  readonly pid: number;
  readonly startTime: string;
}

/**
 * A lock between processes. Each contender creates its own file in `directory` and then lists the others, so two can
 * never both succeed, and the file of a killed process is safe to remove.
 */
export class Lock {
  private readonly directory: string;
  private readonly createConflictError: (pid?: number) => Error;
  private readonly name: string;
  private readonly leaseMs: number;
  private readonly lockFilePath: string;

  constructor(directory: string, createConflictError: (pid?: number) => Error, options: LockOptions = {}) {
    this.directory = directory;
    this.createConflictError = createConflictError;
    this.name = options.name ?? "lock";
    this.leaseMs = options.leaseMs ?? 0;
    const suffix = Math.random().toString(36).slice(2);
    this.lockFilePath = join(directory, `${this.name}-${process.pid}-${getStartTime(process.pid)}-${suffix}`);
  }

  /** Acquires the lock or throws the conflict error. Returns the id of a process that died holding it, if one did. */
  acquire(): number | undefined {
    const { holder, deadPid } = this.tryAcquire();
    if (holder !== undefined) throw this.createConflictError(holder.pid);
    return deadPid;
  }

  /** Acquires the lock once it is free. Throws the conflict error after `timeoutMs`. */
  async acquireWithin(timeoutMs: number): Promise<void> {
    const deadline = performance.now() + timeoutMs;
    for (let { holder } = this.tryAcquire(); holder !== undefined; { holder } = this.tryAcquire()) {
      if (performance.now() >= deadline) throw this.createConflictError(holder.pid);
      // Two simultaneous contenders both withdraw, so each retries after a random delay.
      await process.getBuiltinModule("node:timers/promises").setTimeout(10 + 20 * Math.random());
    }
  }

  get isHeldByOtherProcess(): boolean {
    return this.listOtherLockFiles().length > 0;
  }

  /** Throws if the lock was taken over. That can happen: a process in another machine or container looks dead. */
  assertHeld(): void {
    if (!existsSync(this.lockFilePath)) throw this.createConflictError(this.listOtherLockFiles()[0]?.pid);
  }

  release(): void {
    rmSync(this.lockFilePath, { force: true });
  }

  /** Whether `fileName`, in the lock's directory, is a lock file of any process. */
  isLockFile(fileName: string): boolean {
    return fileName.startsWith(this.name) && ownerPattern.test(fileName.slice(this.name.length));
  }

  private tryAcquire(): { holder?: LockFile; deadPid?: number } {
    writeFileSync(this.lockFilePath, "", { mode: privateFileMode });
    const otherLockFiles = this.listOtherLockFiles();
    const holder = otherLockFiles.find((lockFile) => this.isHeld(lockFile));
    if (holder !== undefined) {
      this.release();
      return { holder };
    }
    for (const { path } of otherLockFiles) rmSync(path, { force: true });
    return { deadPid: otherLockFiles[0]?.pid };
  }

  private isHeld({ path, pid, startTime }: LockFile): boolean {
    if (getStartTime(pid) === startTime) return true;
    const stats = statSync(path, { throwIfNoEntry: false });
    // A file that has gone since the listing may be created again, so it must not be removed as stale.
    if (stats === undefined) return this.leaseMs > 0;
    return Math.abs(Date.now() - stats.mtimeMs) < this.leaseMs;
  }

  private listOtherLockFiles(): LockFile[] {
    const fileNames = existsSync(this.directory) ? readdirSync(this.directory) : [];
    return fileNames.flatMap((fileName) => {
      if (!this.isLockFile(fileName) || fileName === basename(this.lockFilePath)) return [];
      const [, pid, startTime] = ownerPattern.exec(fileName.slice(this.name.length)) as RegExpExecArray;
      return { path: join(this.directory, fileName), pid: Number(pid), startTime };
    });
  }
}

/** A file lock is held for one read and one rename, which take far less time. */
const fileLeaseMs = 10_000;

/** Calls `callback` while holding a lock on the file `path`. Throws AX282 if another holder does not release it. */
export async function withFileLock(path: string, callback: () => void): Promise<void> {
  const name = basename(getHiddenSiblingPath(path, "lock"));
  const lock = new Lock(dirname(path), (pid) => createOutputLockedError(path, pid), { name, leaseMs: fileLeaseMs });
  await lock.acquireWithin(3 * fileLeaseMs);
  try {
    callback();
  } finally {
    // An error here would report a replaced file as unchanged. A lock file that remains is stale once we exit.
    try {
      lock.release();
    } catch {}
  }
}

/** Creates a server's state directory if it is missing, and locks it until the process exits. */
export function lockStateDirectory(directory: string): void {
  const lock = new Lock(directory, (pid) => createStateInUseError(directory, pid));
  try {
    mkdirSync(directory, { recursive: true });
    lock.acquire();
  } catch (error) {
    throw mapSystemError(error, directory, createWriteError);
  }
  process.once("exit", () => lock.release());
}

/**
 * Returns the start time of process `pid` where the platform reports it, since pids are reused. Returns undefined if it
 * is not running.
 */
function getStartTime(pid: number): string | undefined {
  try {
    if (process.platform !== "linux") return String(process.kill(pid, 0));
    const [state, ...fields] = readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ");
    return state === "Z" ? undefined : fields[18];
  } catch (error) {
    // Another user's process may not be signalled, but it runs.
    return (error as NodeJS.ErrnoException).code === "EPERM" ? "true" : undefined;
  }
}
