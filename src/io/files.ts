import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync, realpathSync, statSync } from "node:fs";
import { findPackageJSON } from "node:module";
import { dirname, extname, join, sep } from "node:path";
import { createReadError, mapSystemError } from "./errors.ts";

const packageDirectory = dirname(findPackageJSON("axiomine", import.meta.url) as string);

/** Returns the absolute path of a file in the axiomine package. */
export function getPackagePath(...segments: string[]): string {
  // `join` would normalize each path again, which adds 1 ms to start-up.
  return [packageDirectory, ...segments].join(sep);
}

export function getPackageVersion(): string {
  return JSON.parse(readFileSync(getPackagePath("package.json"), "utf8")).version;
}

/** Calls `read`, and converts a failed system call to AX101 for `path`. */
export function withReadErrors<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw mapSystemError(error, path, createReadError);
  }
}

export function readFileBytes(path: string): Uint8Array {
  return withReadErrors(path, () => readFileSync(path));
}

export function readRange(path: string, start: number, end: number): ArrayBuffer {
  const bytes = new Uint8Array(end - start);
  const descriptor = withReadErrors(path, () => openSync(path, "r"));
  try {
    const length = withReadErrors(path, () => readSync(descriptor, bytes, 0, bytes.length, start));
    return length === bytes.length ? bytes.buffer : bytes.buffer.slice(0, length);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Returns up to `byteCount` leading bytes of a regular file. Returns none for a pipe, because reading would consume
 * them.
 */
export function readFirstBytes(path: string, byteCount: number): Uint8Array {
  return isFile(path) ? new Uint8Array(readRange(path, 0, byteCount)) : new Uint8Array();
}

/** Like `readFirstBytes`, from the end of the file. */
export function readLastBytes(path: string, byteCount: number): Uint8Array {
  const size = getFileSize(path);
  return new Uint8Array(readRange(path, Math.max(0, size - byteCount), size));
}

export const compressionSuffixPattern = /\.(?:gz|bz2)$/i;

/** Returns the lower-case extension, without the dot and ignoring a compression suffix: "csv" for "Notes.CSV.gz". */
export function getExtension(path: string): string {
  return extname(path.toLowerCase().replace(compressionSuffixPattern, "")).slice(1);
}

export function isDirectory(path: string): boolean {
  return withReadErrors(path, () => statSync(path).isDirectory());
}

export function getFileSize(path: string): number {
  return withReadErrors(path, () => statSync(path).size);
}

/** Whether there is a regular file at the path. */
export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** Returns a string that changes when the regular file at `path` is modified, replaced or removed. */
export function getFileVersion(path: string): string {
  const stats = isFile(path) ? statSync(path) : undefined;
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
}

/** Returns the same value for every path to one regular file. */
export function getCanonicalPath(path: string): string {
  return isFile(path) ? realpathSync(path) : path;
}

/** Returns the paths of the non-hidden entries of `directory`, in a platform-independent order. */
export function listDirectory(directory: string): string[] {
  return withReadErrors(directory, () => readdirSync(directory))
    .filter((name) => !name.startsWith("."))
    .sort()
    .map((name) => join(directory, name));
}

/** Returns the non-hidden files in `directory` and its subdirectories, in a platform-independent order. */
export function listFilesRecursively(directory: string): string[] {
  const visited = new Set<string>();
  const walkDirectory = (path: string): string[] => {
    // A symbolic link may point to an ancestor directory.
    const realPath = withReadErrors(path, () => realpathSync(path));
    if (visited.has(realPath)) return [];
    visited.add(realPath);
    return listDirectory(path).flatMap((child) => (isDirectory(child) ? walkDirectory(child) : child));
  };
  return walkDirectory(directory);
}

export const standardInput = "-";
