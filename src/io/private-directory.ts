import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Problem } from "../core/error.ts";
import { createPermissionsWarning, createWriteError, mapSystemError } from "./errors.ts";
import { privateDirectoryMode, privateFileMode } from "./permissions.ts";
import { restrictToOwner } from "./state-permissions.ts";

/** A directory whose files only its owner can access. The paths that its methods take are relative to it. */
export class PrivateDirectory {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  /** Creates the directory if it is missing, and removes other users' access to it and to its entries. */
  create(onWarning: (problem: Problem) => void): void {
    this.withErrors("", () => {
      mkdirSync(this.path, { recursive: true, mode: privateDirectoryMode });
      // Windows has access control lists instead of modes.
      if (process.platform === "win32") return;
      for (const path of [this.path, ...this.listNames("").map((name) => this.resolve(name))])
        if (!restrictToOwner(path)) onWarning(createPermissionsWarning(path));
    });
  }

  resolve(path: string): string {
    return join(this.path, path);
  }

  /** Writes a file to disk, creating its directories, and returns its full path. */
  writeFile(path: string, content: Uint8Array | string, { isDurable = true } = {}): string {
    return this.withErrors(path, (fullPath) => {
      mkdirSync(dirname(fullPath), { recursive: true, mode: privateDirectoryMode });
      writeFileSync(fullPath, content, { mode: privateFileMode, flush: isDurable });
      return fullPath;
    });
  }

  /** Returns no names if the subdirectory `path` does not exist. */
  listNames(path: string): string[] {
    return this.withErrors(path, (fullPath) => (existsSync(fullPath) ? readdirSync(fullPath) : []));
  }

  /** Removes a file or a subdirectory, if it exists. */
  remove(path: string): void {
    this.withErrors(path, (fullPath) => rmSync(fullPath, { recursive: true, force: true }));
  }

  private withErrors<Result>(path: string, callback: (fullPath: string) => Result): Result {
    try {
      return callback(this.resolve(path));
    } catch (error) {
      throw mapSystemError(error, this.resolve(path), createWriteError);
    }
  }
}
