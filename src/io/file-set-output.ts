import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";
import { createWriteError } from "./errors.ts";
import { getCanonicalPath, isDirectory } from "./files.ts";
import { checkOutputFile, type OutputKind } from "./overwrite.ts";
import { OutputPermissions, privateDirectoryMode } from "./permissions.ts";

/**
 * An output directory with a fixed set of files, which are published together. In an existing directory they replace
 * only earlier files of `kind`, and other files are left alone.
 */
export class FileSetOutput {
  /** The temporary directory is created next to this path, which puts it on the output's file system. */
  readonly tempSiblingPath: string;
  private readonly path: string;
  private readonly kind: OutputKind;
  private readonly permissionsByName: ReadonlyMap<string, OutputPermissions>;
  private readonly directoryPermissions: OutputPermissions;

  /** Throws if one of `names` cannot be written in the directory `path`. */
  constructor(path: string, names: readonly string[], kind: OutputKind, inputs: readonly string[]) {
    if (existsSync(path) && !isDirectory(path)) throw createWriteError(path, "it is not a directory");
    for (const name of names) checkOutputFile(join(path, name), kind, inputs);
    this.path = path;
    this.kind = kind;
    this.tempSiblingPath = existsSync(path) ? join(path, "files") : resolve(path);
    this.permissionsByName = new Map(names.map((name) => [name, new OutputPermissions(join(path, name), inputs)]));
    this.directoryPermissions = new OutputPermissions(path, inputs);
  }

  open(tempDirectory: string): void {
    mkdirSync(tempDirectory, { recursive: true, mode: privateDirectoryMode });
  }

  /** Synchronous, so that SIGINT cannot be handled between two files. */
  publish(tempDirectory: string): void {
    for (const [name, permissions] of this.permissionsByName) {
      // A file may have appeared at the path during the run.
      checkOutputFile(join(this.path, name), this.kind, []);
      permissions.applyTo(join(tempDirectory, name));
    }
    if (existsSync(this.path)) {
      for (const name of this.permissionsByName.keys())
        renameSync(join(tempDirectory, name), getCanonicalPath(join(this.path, name)));
    } else {
      this.directoryPermissions.applyTo(tempDirectory);
      renameSync(tempDirectory, this.path);
    }
  }
}
