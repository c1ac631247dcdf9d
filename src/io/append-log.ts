import { type FileHandle, open } from "node:fs/promises";
import { dirname } from "node:path";
import type { Problem, SourceLocation } from "../core/error.ts";
import { createStateInUseError, createTruncatedLogWarning, createWriteError, mapSystemError } from "./errors.ts";
import { parseJsonObject } from "./jsonl.ts";
import { syncDirectory } from "./write.ts";

const lineFeed = 0x0a;

/** An append-only file of JSON lines. A line is durable once `append` returns. */
export class AppendLog {
  private readonly path: string;
  private readonly file: FileHandle;
  private size = 0;

  private constructor(path: string, file: FileHandle) {
    this.path = path;
    this.file = file;
  }

  /** Opens or creates the file at `path`, and calls `onLine` with each complete line. */
  static async open(
    path: string,
    onLine: (line: string, location: Required<SourceLocation>) => void,
    onWarning: (problem: Problem) => void,
  ): Promise<AppendLog> {
    try {
      const log = new AppendLog(path, await open(path, "a+"));
      await log.replay(onLine, onWarning);
      if (log.size === 0) await syncDirectory(dirname(path));
      return log;
    } catch (error) {
      throw mapSystemError(error, path, createWriteError);
    }
  }

  /** Calls must not overlap. */
  async append(line: string): Promise<void> {
    // The lock cannot detect a process on another machine that shares the directory.
    const { size, nlink } = await this.file.stat();
    if (nlink === 0) throw createWriteError(this.path, "it was removed or replaced while the server ran");
    if (size !== this.size) throw createStateInUseError(dirname(this.path));
    try {
      await this.file.appendFile(`${line}\n`);
      await this.file.datasync();
      this.size += Buffer.byteLength(line) + 1;
    } catch (error) {
      // On a full disk, the line may have been partially written.
      await this.file.truncate(this.size);
      throw mapSystemError(error, this.path, createWriteError);
    }
  }

  private async replay(
    onLine: (line: string, location: Required<SourceLocation>) => void,
    onWarning: (problem: Problem) => void,
  ): Promise<void> {
    const bytes = await this.file.readFile();
    for (let line = 1; this.size < bytes.length; line++) {
      const end = bytes.indexOf(lineFeed, this.size);
      const text = bytes.toString("utf8", this.size, end < 0 ? bytes.length : end);
      const location = { file: this.path, line };
      if (end < 0 && parseJsonObject(text) === undefined) {
        onWarning(createTruncatedLogWarning(location));
        return this.file.truncate(this.size);
      }
      if (text.trim() !== "") onLine(text, location);
      if (end < 0) await this.file.appendFile("\n");
      this.size = (end < 0 ? bytes.length : end) + 1;
    }
  }
}
