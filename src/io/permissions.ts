import { chmodSync, chownSync, existsSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { listFilesRecursively } from "./files.ts";

export const privateFileMode = 0o600;
export const privateDirectoryMode = 0o700;

const groupBits = 0o070;
const otherBits = 0o007;
const readBits = 0o044;
const searchBits = 0o011;

/**
 * Restricts an output to the users who can read all of its inputs. It counts each input's mode and group, and those of
 * the directories above it that are not also above the output. A pipe, whose source is unknown, counts as private.
 */
export class OutputPermissions {
  private allowsOthers = true;
  private allowsGroup = true;
  /** The group of the inputs that only their owner and group can read. */
  private requiredGroupId: number | undefined;
  private readonly visitedDirectories = new Set<string>();
  private readonly outputPath: string;

  /** `inputs` are files, directories, or `-` for standard input. Those that do not exist are ignored. */
  constructor(outputPath: string, inputs: readonly string[]) {
    this.outputPath = outputPath;
    let directory = dirname(resolve(outputPath));
    while (!existsSync(directory) && directory !== dirname(directory)) directory = dirname(directory);
    for (const ancestor of listAncestors(realpathSync(directory))) this.visitedDirectories.add(ancestor);
    for (const input of inputs) this.addInput(input === "-" ? "/dev/stdin" : input, input === "-");
  }

  /** Returns `mode` without the bits that an output in the group `groupId` may not have. */
  restrictMode(mode: number, groupId: number): number {
    const allowsGroup = this.allowsGroup && (this.requiredGroupId ?? groupId) === groupId;
    return mode & ~(allowsGroup ? 0 : groupBits) & ~(this.allowsOthers ? 0 : otherBits);
  }

  /**
   * Gives a temporary file or directory its final permissions: the owner, group and mode of the output that it replaces,
   * or else the umask's mode, restricted in either case.
   */
  applyTo(temporaryPath: string): void {
    const replaced = statSync(this.outputPath, { throwIfNoEntry: false });
    try {
      // Only root may change a file's owner.
      if (replaced !== undefined) chownSync(temporaryPath, process.getuid?.() === 0 ? replaced.uid : -1, replaced.gid);
    } catch {
      // The user is not in that group, or the file system has no owners.
    }
    const stats = statSync(temporaryPath);
    const defaultMode = (stats.isDirectory() ? 0o777 | (stats.mode & 0o2000) : 0o666) & ~process.umask();
    chmodSync(temporaryPath, this.restrictMode(replaced?.mode ?? defaultMode, stats.gid));
  }

  private addInput(path: string, isStandardInput = false): void {
    if (!this.allowsGroup) return;
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      for (const file of listFilesRecursively(path)) this.addInput(file);
    } else if (stats?.isFile() && stats.nlink > 0) {
      this.addRestriction(stats, readBits);
      this.addDirectories(dirname(realpathSync.native(path)));
    } else if (stats !== undefined || isStandardInput) {
      this.allowsGroup = this.allowsOthers = false;
    }
  }

  private addDirectories(parent: string): void {
    for (const directory of listAncestors(parent)) {
      if (this.visitedDirectories.has(directory)) return;
      this.visitedDirectories.add(directory);
      this.addRestriction(statSync(directory), searchBits);
    }
  }

  private addRestriction({ mode, gid }: Stats, requiredBits: number): void {
    if ((mode & requiredBits) === requiredBits) return;
    this.allowsOthers = false;
    this.requiredGroupId ??= gid;
    this.allowsGroup &&= (mode & requiredBits & groupBits) !== 0 && gid === this.requiredGroupId;
  }
}

/** Yields `directory` and each directory above it. */
function* listAncestors(directory: string): Generator<string> {
  yield directory;
  if (dirname(directory) !== directory) yield* listAncestors(dirname(directory));
}
