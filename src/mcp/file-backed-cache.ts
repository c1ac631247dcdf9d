import { getFileVersion } from "../io/files.ts";

/** Caches a value that is loaded from files, until one of them changes. Calls of `getValue` must not overlap. */
export class FileBackedCache<Value> {
  private readonly loadValue: () => Promise<{ value: Value; files: readonly string[] }>;
  private versionsByFile: ReadonlyMap<string, string>;
  private value: Value | undefined;

  /** `loadValue` returns every file that it read, which may be more than `files`. */
  constructor(files: readonly string[], loadValue: () => Promise<{ value: Value; files: readonly string[] }>) {
    this.versionsByFile = new Map(files.map((file) => [file, ""]));
    this.loadValue = loadValue;
  }

  /** A failed load is not cached, so the next call retries it. */
  async getValue(): Promise<Value> {
    // Versions are read before loading, so that a change during the load causes another.
    const versions = new Map(this.versionsByFile.keys().map((file) => [file, getFileVersion(file)]));
    const isCurrent = versions.entries().every(([file, version]) => this.versionsByFile.get(file) === version);
    if (isCurrent && this.value !== undefined) return this.value;
    this.value = undefined;
    const { value, files } = await this.loadValue();
    this.versionsByFile = new Map(files.map((file) => [file, versions.get(file) ?? getFileVersion(file)]));
    this.value = value;
    return value;
  }
}
