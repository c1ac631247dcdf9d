import {
  accessSync,
  constants,
  fstatSync,
  // Unlike node:fs/promises, it is loaded on first use, which a run that writes no file avoids.
  promises,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import {
  createConcurrentModificationError,
  createOutputIsInputError,
  createWriteError,
  mapSystemError,
} from "./errors.ts";
import { withFileLock } from "./lock.ts";
import { OutputPermissions, privateFileMode } from "./permissions.ts";
import { listMissingDirectories, withTempFile } from "./temp-file.ts";

export type FileContent = Uint8Array | Iterable<string> | AsyncIterable<string | Uint8Array>;

/**
 * Atomically replaces the file at `path` once all of `content` is on disk. It refuses to replace one of `inputs`, and
 * the result is no more readable than they are.
 */
export async function writeAtomically(
  path: string,
  content: FileContent,
  inputs: readonly string[] = [],
  commit: (tempPath: string, target: string) => Promise<void> = promises.rename,
): Promise<void> {
  try {
    const existing = checkOutput(path, inputs);
    // A device or a named pipe is written directly; renaming over it would destroy it.
    if (existing !== undefined && !existing.isFile()) return await promises.writeFile(path, content);
    const target = existing === undefined ? path : realpathSync(path);
    const permissions = new OutputPermissions(target, inputs);
    await withTempFile(target, async (tempPath) => {
      // Created synchronously, so that a signal cannot be handled while the creation is pending.
      writeFileSync(tempPath, "", { mode: privateFileMode });
      const file = await promises.open(tempPath, "r+");
      try {
        await promises.writeFile(file, content);
        await file.sync();
      } finally {
        await file.close();
      }
      permissions.applyTo(tempPath);
      await commit(tempPath, target);
      await syncDirectory(dirname(target));
    });
  } catch (error) {
    throw mapSystemError(error, path, createWriteError);
  }
}

/** Atomically replaces the file at `path` with `after`. Throws AX461 if its content is no longer `before`. */
export function replaceIfUnchanged(path: string, before: string, after: string): Promise<void> {
  const expected = Buffer.from(before);
  return writeAtomically(path, [after], [], (tempPath, target) =>
    withFileLock(target, () => {
      if (!readFileSync(target).equals(expected)) throw createConcurrentModificationError(path);
      renameSync(tempPath, target);
    }),
  );
}

/** A rename is durable only once its directory is synced, which not every platform allows. */
export async function syncDirectory(path: string): Promise<void> {
  await promises
    .open(path, "r")
    .then((directory) => directory.sync().finally(() => directory.close()))
    .catch(() => {});
}

/**
 * Throws if `path` is not writable, or is one of `inputs` under any name. Long operations call it before they start.
 * Returns the stats of the existing file, if there is one.
 */
export function checkOutput(path: string, inputs: readonly string[]): Stats | undefined {
  const existing = tryStat(path);
  const isSameFile = (input: Stats | undefined): boolean =>
    input?.ino === existing?.ino && input?.dev === existing?.dev;
  if (
    existing !== undefined &&
    inputs.some((input) => isSameFile(input === "-" ? statRedirectedInput() : tryStat(input)))
  )
    throw createOutputIsInputError(path);
  if (existing?.isDirectory()) throw createWriteError(path, "it is a directory");
  try {
    // A rename needs write permission only on the directory, so it would replace a read-only file.
    accessSync(
      existing === undefined ? dirname(listMissingDirectories(dirname(path))[0] ?? path) : path,
      constants.W_OK,
    );
  } catch (error) {
    throw mapSystemError(error, path, createWriteError);
  }
  return existing;
}

/** Returns the stats of the file redirected to standard input, as in `< notes.jsonl`. */
function statRedirectedInput(): Stats | undefined {
  const stats = fstatSync(0);
  return stats.isFile() ? stats : undefined;
}

function tryStat(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    // The next call that opens `path` reports the error.
    return undefined;
  }
}

export function removeFile(path: string): void {
  rmSync(path);
}
