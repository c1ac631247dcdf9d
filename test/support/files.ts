import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** Writes `files` to a temporary directory that is removed when the test finishes, and returns its path. */
export function createTempDirectory(files: Record<string, string | Uint8Array> = {}) {
  const directory = mkdtempSync(join(tmpdir(), "axiomine-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

export function createTempFile(name: string, content: string | Uint8Array) {
  return join(createTempDirectory({ [name]: content }), name);
}

/** Wraps `text` as a reader's input, split into chunks of `chunkSize` so that tests cross chunk boundaries. */
export function createTextSource(text: string, chunkSize = 7, name = "input") {
  async function* generateChunks() {
    for (let offset = 0; offset < text.length; offset += chunkSize) yield text.slice(offset, offset + chunkSize);
  }
  return { name, chunks: generateChunks() };
}

export async function collectItems<T>(items: AsyncIterable<T>) {
  const collected: T[] = [];
  for await (const item of items) collected.push(item);
  return collected;
}
