import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { hashText } from "../core/hash.ts";

/** By default these end a process without running its exit handlers. */
const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** With its prefix and suffix, a name of this length stays under the file system limit of 255 bytes. */
const maxNameLength = 60;

const cleanupCallbacks = new Set<() => void>();
/** The directories created for temporary files, deepest first. */
const createdDirectories: string[] = [];
let tempFileCount = 0;

/**
 * Calls `callback` with a hidden temporary path next to `target`. Afterwards it removes that path and any directory
 * created only for it, also if the process exits or is interrupted.
 */
export function withTempFile(target: string, callback: (tempPath: string) => Promise<void>): Promise<void> {
  const tempPath = getHiddenSiblingPath(target, `${process.pid}-${tempFileCount++}.draft`);
  const removeTempFile = (): void => {
    if (existsSync(tempPath)) rmSync(tempPath, { recursive: true });
  };
  return withCleanup(dirname(tempPath), removeTempFile, () => callback(tempPath));
}

/** Removes the temporary files of `target` that the killed process `pid` left. */
export function removeStaleTempFiles(target: string, pid: number): void {
  const prefix = basename(getHiddenSiblingPath(target, `${pid}-`));
  // In a container each run may have the same pid, in which case this process has reused the temporary files.
  if (pid === process.pid || !existsSync(dirname(target))) return;
  for (const name of readdirSync(dirname(target))) {
    if (name.startsWith(prefix) && name.endsWith(".draft")) rmSync(join(dirname(target), name));
  }
}

export function getHiddenSiblingPath(target: string, suffix: string): string {
  const name = basename(target);
  const shortName = name.length > maxNameLength ? `${name.slice(0, maxNameLength)}${hashText(name) >>> 0}` : name;
  return join(dirname(target), `.${shortName}.${suffix}`);
}

/**
 * Creates `workingDirectory` and calls `callback`. `cleanup` is called exactly once, however the callback or the
 * process ends.
 */
export async function withCleanup(
  workingDirectory: string,
  cleanup: () => void,
  callback: () => Promise<void>,
): Promise<void> {
  if (cleanupCallbacks.size === 0) {
    process.on("exit", runAllCleanups);
    for (const signal of signals) process.prependListener(signal, onSignal);
  }
  cleanupCallbacks.add(cleanup);
  try {
    // A recursive mkdir never returns where the system keeps returning ENOENT, as it does under /proc.
    for (const directory of listMissingDirectories(workingDirectory)) {
      mkdirSync(directory);
      createdDirectories.unshift(directory);
    }
    await callback();
  } finally {
    runCleanup(cleanup);
  }
}

/** Returns those of `directory` and its ancestors that do not exist, outermost first. */
export function listMissingDirectories(directory: string): string[] {
  const path = resolve(directory);
  return existsSync(path) || path === dirname(path) ? [] : [...listMissingDirectories(dirname(path)), path];
}

function onSignal(signal: NodeJS.Signals): void {
  // A program that handles the signal decides for itself whether to exit.
  if (process.listenerCount(signal) > 1) return;
  runAllCleanups();
  process.kill(process.pid, signal);
}

function runAllCleanups(): void {
  for (const cleanup of cleanupCallbacks) runCleanup(cleanup);
}

function runCleanup(cleanup: () => void): void {
  if (cleanupCallbacks.delete(cleanup)) cleanup();
  if (cleanupCallbacks.size > 0) return;
  process.off("exit", runAllCleanups);
  for (const signal of signals) process.off(signal, onSignal);
  try {
    for (const directory of createdDirectories.splice(0)) rmdirSync(directory);
  } catch {
    // The directory is not empty: it contains a completed output.
  }
}
