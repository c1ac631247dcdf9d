import { type SpawnSyncReturns, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { realpathSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { AxiomineError, quoteExcerpt } from "../core/error.ts";
import { readBytes } from "./bytes.ts";
import { isFile, withReadErrors } from "./files.ts";
import { decodeText, type EncodingOptions, getEncoding, openText, type TextFiles } from "./read.ts";
import type { Source } from "./source.ts";

/** A partial clone would otherwise fetch a missing object from its remote. */
const gitEnvironment = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", GIT_LITERAL_PATHSPECS: "1" };

export const gitErrorCode = "AX465";

/** The files of one commit. A file that the commit lacks, such as an untracked one, is read from the working tree. */
export class GitCommit implements TextFiles {
  readonly hash: string;
  /** The directory of the constructor's `path`, as given and without symbolic links. */
  private readonly directory: string;
  private readonly realDirectory: string;
  private readonly root: string;

  /**
   * Finds the merge base of `revision` and HEAD, so that later commits on the branch `revision` are not taken for changes.
   * @param revision - A branch, tag or commit.
   * @param path - A file in the repository.
   * @throws AxiomineError AX465 if git fails, or AX466 if `revision` is not a commit.
   */
  constructor(revision: string, path: string) {
    this.directory = dirname(path);
    this.realDirectory = withReadErrors(path, () => realpathSync(this.directory));
    this.root = getGitOutput(this.realDirectory, ["rev-parse", "--show-toplevel"], path);
    const parsed = runGit(this.root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
    const hash = parsed.stdout.trim();
    if (parsed.status !== 0 || !/^[\da-f]+$/.test(hash)) throw createUnknownRevisionError(revision);
    // A shallow clone may have no common ancestor.
    this.hash = runGit(this.root, ["merge-base", hash, "HEAD"]).stdout.trim() || hash;
  }

  /** Whether `path` is in the repository's directory, and the commit has no file there. */
  isNewFile(path: string): boolean {
    return this.toRepositoryPath(path) !== undefined && this.findBlob(path) === undefined;
  }

  isFile(path: string): boolean {
    return isFile(path) || this.findBlob(path) !== undefined;
  }

  openText(path: string, options: EncodingOptions): Source {
    const blob = this.findBlob(path);
    if (blob === undefined) return openText(path, options);
    return decodeText(path, readBytes(path, this.readBlob(blob, path)), getEncoding(path, options));
  }

  private toRepositoryPath(path: string): string | undefined {
    const realPath = isFile(path) ? realpathSync(path) : join(this.realDirectory, relative(this.directory, path));
    const repositoryPath = relative(this.root, realPath);
    return isAbsolute(repositoryPath) || repositoryPath.split(sep)[0] === ".." ? undefined : repositoryPath;
  }

  private findBlob(path: string): string | undefined {
    const repositoryPath = this.toRepositoryPath(path);
    if (repositoryPath === undefined) return undefined;
    const entry = getGitOutput(this.root, ["ls-tree", this.hash, "--", repositoryPath], path);
    return /^100\d{3} blob (\w+)\t/.exec(entry)?.[1];
  }

  private async *readBlob(blob: string, path: string): AsyncGenerator<Uint8Array> {
    const child = spawn("git", ["cat-file", "blob", blob], {
      cwd: this.root,
      env: { ...process.env, ...gitEnvironment },
      stdio: ["ignore", "pipe", "ignore"],
    });
    const closed = once(child, "close");
    yield* child.stdout;
    const [status] = await closed;
    if (status !== 0) throw createGitError(path, `the clone lacks its content at commit ${this.hash.slice(0, 12)}`);
  }
}

function runGit(directory: string, args: readonly string[]): SpawnSyncReturns<string> {
  return spawnSync("git", args, { cwd: directory, env: { ...process.env, ...gitEnvironment }, encoding: "utf8" });
}

/** Returns git's standard output without its final line break. Throws AX465 for `path` if git fails. */
function getGitOutput(directory: string, args: readonly string[], path: string): string {
  const { error, status, stdout, stderr } = runGit(directory, args);
  if (status !== 0) throw createGitError(path, error?.message ?? stderr.split("\n")[0].replace(/^fatal: /, ""));
  return stdout.replace(/\n$/, "");
}

function createGitError(file: string, reason: string): AxiomineError {
  return new AxiomineError({
    code: gitErrorCode,
    file,
    message: `Git cannot read the file's history: ${reason}.`,
    hint: "--since needs git on the PATH, and a file in a clone that was made without --filter.",
  });
}

function createUnknownRevisionError(revision: string): AxiomineError {
  return new AxiomineError({
    code: "AX466",
    message: `The revision ${quoteExcerpt(revision)} is not a commit of the repository.`,
    hint: "Give a branch, tag or commit. In a shallow clone, fetch it first.",
  });
}
