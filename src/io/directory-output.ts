import * as fs from "node:fs";
import { join, resolve } from "node:path";
import { createOutputConflictError, createOutputIsInputError, createWriteError, mapSystemError } from "./errors.ts";
import { OutputPermissions, privateDirectoryMode } from "./permissions.ts";
import { withTempFile } from "./temp-file.ts";

/**
 * An output directory whose files are published together once all are written. Existing files are never modified: a new
 * file is rejected if an existing file of that name is one of `inputs` or has different content.
 */
export class DirectoryOutput {
  /**
   * The temporary directory is created next to this path. Inside an existing directory, it is guaranteed to be on the
   * same file system.
   */
  readonly tempSiblingPath: string;
  private readonly path: string;
  private readonly isNew: boolean;
  private readonly inputs: readonly string[];
  private readonly permissions: OutputPermissions;
  private fileMode = 0;
  private inputPaths: Set<string> | undefined;

  constructor(path: string, inputs: readonly string[]) {
    this.path = path;
    this.inputs = inputs;
    this.isNew = !fs.existsSync(path);
    this.tempSiblingPath = this.isNew ? resolve(path) : join(path, "files");
    this.permissions = new OutputPermissions(this.tempSiblingPath, inputs);
  }

  /** Creates `tempDirectory` if it is missing, and removes the files in it for which `shouldRetain` is false. */
  open(tempDirectory: string, shouldRetain: (name: string) => boolean = () => false): void {
    fs.mkdirSync(tempDirectory, { recursive: true, mode: privateDirectoryMode });
    this.fileMode = this.permissions.restrictMode(0o666, fs.statSync(tempDirectory).gid);
    for (const name of fs.readdirSync(tempDirectory)) if (!shouldRetain(name)) fs.rmSync(join(tempDirectory, name));
  }

  add(tempDirectory: string, name: string, content: string): void {
    const file = join(this.path, name);
    if (this.isNew || !fs.existsSync(file))
      fs.writeFileSync(join(tempDirectory, name), content, { mode: this.fileMode });
    else if (this.isInput(file)) throw createOutputIsInputError(file);
    else if (!fs.readFileSync(file).equals(Buffer.from(content))) throw createOutputConflictError(file);
  }

  /** Synchronous, so that SIGINT cannot be handled between two files. */
  publish(tempDirectory: string): void {
    if (this.isNew) {
      this.permissions.applyTo(tempDirectory);
      fs.renameSync(tempDirectory, this.path);
      return;
    }
    const names = fs.readdirSync(tempDirectory);
    // A file may have been created since `add` checked, especially between an interrupted run and its resumption.
    for (const name of names.filter((fileName) => fs.existsSync(join(this.path, fileName)))) {
      this.add(tempDirectory, name, fs.readFileSync(join(tempDirectory, name), "utf8"));
    }
    for (const name of names) fs.renameSync(join(tempDirectory, name), join(this.path, name));
  }

  private isInput(file: string): boolean {
    this.inputPaths ??= new Set(this.inputs.flatMap((input) => (fs.existsSync(input) ? fs.realpathSync(input) : [])));
    return this.inputPaths.has(fs.realpathSync(file));
  }
}

/** Writes to the directory `path` either all of the files that `writeFiles` adds, or none. */
export async function writeDirectory(
  path: string,
  inputs: readonly string[],
  writeFiles: (addFile: (name: string, content: string) => void) => Promise<void>,
): Promise<void> {
  try {
    const output = new DirectoryOutput(path, inputs);
    await withTempFile(output.tempSiblingPath, async (tempDirectory) => {
      output.open(tempDirectory);
      await writeFiles((name, content) => output.add(tempDirectory, name, content));
      output.publish(tempDirectory);
    });
  } catch (error) {
    throw mapSystemError(error, path, createWriteError);
  }
}
