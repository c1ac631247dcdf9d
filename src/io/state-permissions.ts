import { appendFileSync, chmodSync, readdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { Problem } from "../core/error.ts";
import { createPermissionsWarning, createWriteError, mapSystemError } from "./errors.ts";

/** The names of the files that a server writes to its state directory, temporary files included. */
const stateFileName = /^(?:\.?(?:decisions\.jsonl|rejections\.tsv)|lock-|annotations$|\.git(?:ignore|attributes)$)/;

const groupAndOtherBits = 0o077;

/**
 * Creates the review log at `logPath` if it is missing, and makes it and its directory accessible to the owner alone.
 * A directory that also holds other files, as with `--state .`, keeps its mode.
 */
export function restrictStateAccess(logPath: string, onWarning: (problem: Problem) => void): void {
  // Windows has access control lists instead of modes, and they are inherited from the parent directory.
  if (process.platform === "win32") return;
  const directory = dirname(logPath);
  try {
    appendFileSync(logPath, "", { mode: 0o600 });
    const isDedicated = readdirSync(directory).every((name) => stateFileName.test(name));
    for (const path of isDedicated ? [directory, logPath] : [logPath]) {
      if (!restrictToOwner(path)) onWarning(createPermissionsWarning(path));
    }
  } catch (error) {
    throw mapSystemError(error, logPath, createWriteError);
  }
}

/** Returns false if `path` belongs to another user, or if its file system refuses the mode. */
export function restrictToOwner(path: string): boolean {
  const { mode } = statSync(path);
  try {
    if (mode & groupAndOtherBits) chmodSync(path, mode & ~groupAndOtherBits);
    return true;
  } catch {
    return false;
  }
}
