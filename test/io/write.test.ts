import { chmodSync, chownSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { writeDirectory } from "../../src/io/directory-output.ts";
import { getExtension, listFilesRecursively } from "../../src/io/files.ts";
import { Lock } from "../../src/io/lock.ts";
import { writeAtomically } from "../../src/io/write.ts";
import { createTempDirectory } from "../support/files.ts";

const listNames = (directory: string) => readdirSync(directory, { recursive: true }).sort();

function* generateThenThrow() {
  yield "half";
  throw new Error("stopped");
}

test("a failed write leaves the old file and no temporary file", async () => {
  const directory = createTempDirectory({ out: "old" });
  await expect(writeAtomically(join(directory, "out"), generateThenThrow())).rejects.toThrow("stopped");
  expect(listNames(directory)).toEqual(["out"]);
  expect(readFileSync(join(directory, "out"), "utf8")).toBe("old");
});

test("a write creates parent directories, preserves a file's mode, and follows a symlink", async () => {
  const directory = createTempDirectory({ private: "old" });
  chmodSync(join(directory, "private"), 0o600);
  symlinkSync("private", join(directory, "link"));
  await writeAtomically(join(directory, "link"), ["n", "ew"]);
  await writeAtomically(join(directory, "a/b/c"), Uint8Array.of(65));
  expect(lstatSync(join(directory, "link")).isSymbolicLink()).toBe(true);
  expect(statSync(join(directory, "private")).mode & 0o777).toBe(0o600);
  expect(["private", "a/b/c"].map((name) => readFileSync(join(directory, name), "utf8"))).toEqual(["new", "A"]);
});

test.each(["in", "sub/../in", "soft", "hard"])("an input is not replaced under the name %s", async (name) => {
  const directory = createTempDirectory({ in: "kept", "sub/other": "" });
  symlinkSync("in", join(directory, "soft"));
  linkSync(join(directory, "in"), join(directory, "hard"));
  await expect(writeAtomically(`${directory}/${name}`, ["x"], [join(directory, "in")])).rejects.toThrow("AX107");
});

test.each(["", "file/out"])("a path that cannot be a file, %j, is rejected", async (name) => {
  await expect(writeAtomically(join(createTempDirectory({ file: "" }), name), ["x"])).rejects.toThrow("AX106");
});

test.each(["new/deep", "old"])("the directory %s is written atomically", async (name) => {
  const root = createTempDirectory({ "old/kept": "" });
  const writeFiles = (shouldFail: boolean) =>
    writeDirectory(join(root, name), [], async (addFile) => {
      addFile("a", "A");
      if (shouldFail) throw new Error("stopped");
    });
  await expect(writeFiles(true)).rejects.toThrow("stopped");
  expect(listFilesRecursively(root)).toEqual([join(root, "old/kept")]);
  expect(listNames(root)).toEqual(["old", "old/kept"]);
  await writeFiles(false);
  await writeFiles(false);
  expect(readFileSync(join(root, name, "a"), "utf8")).toBe("A");
});

test("writeDirectory overwrites neither a file that differs nor an input", async () => {
  const directory = createTempDirectory({ b: "corrected" });
  const createWriter = (content: string) => async (addFile) => {
    addFile("a", "A");
    addFile("b", content);
  };
  await expect(writeDirectory(directory, [], createWriter("new"))).rejects.toThrow("AX255");
  await expect(writeDirectory(directory, [join(directory, "b")], createWriter("corrected"))).rejects.toThrow("AX107");
  expect(listNames(directory)).toEqual(["b"]);
});

test("a directory's files are listed in order, without duplicates or hidden files", () => {
  const directory = createTempDirectory({ b: "", "a/z": "", ".git/x": "", B: "" });
  symlinkSync("..", join(directory, "a/loop"));
  expect(listFilesRecursively(directory).map((path) => relative(directory, path))).toEqual(["B", "a/z", "b"]);
});

test("getExtension ignores .gz and case", () => {
  expect(["a.CSV.gz", "v1.2/notes", "a.b.txt"].map(getExtension)).toEqual(["csv", "", "txt"]);
});

test.runIf(process.platform === "linux")("a directory that cannot be created is rejected", async () => {
  await expect(writeAtomically("/proc/none/out", ["x"])).rejects.toThrow("AX106");
  await expect(writeDirectory("/proc/none/out", [], async () => {})).rejects.toThrow("AX106");
});

test("a name as long as a file system allows can be written", async () => {
  const directory = createTempDirectory();
  await writeAtomically(join(directory, "n".repeat(255)), ["x"]);
  expect(listNames(directory)).toEqual(["n".repeat(255)]);
});

test("a lock has one holder, even within a process, and a stale lock file is taken over", () => {
  const directory = createTempDirectory({ [`lock-${process.pid}-0`]: "" });
  const [first, second] = [1, 2].map(() => new Lock(directory, (pid) => new Error(`held by ${pid}`)));
  expect(first.acquire()).toBe(process.pid);
  expect(() => second.acquire()).toThrow(`held by ${process.pid}`);
  expect([first.isHeldByOtherProcess, second.isHeldByOtherProcess]).toEqual([false, true]);
  first.release();
  expect(second.acquire()).toBeUndefined();
  expect(() => first.assertHeld()).toThrow("held by");
});

test("a waiting contender acquires a lock when its holder releases it, or times out", async () => {
  const directory = createTempDirectory();
  const [holder, contender] = [1, 2].map(() => new Lock(directory, () => new Error("held")));
  holder.acquire();
  await expect(contender.acquireWithin(0)).rejects.toThrow("held");
  const acquired = contender.acquireWithin(Number.POSITIVE_INFINITY);
  expect(() => contender.assertHeld()).toThrow("held");
  holder.release();
  await acquired;
  expect(() => holder.acquire()).toThrow("held");
});

test("the lock file of a process that is not found is held for the lease, and only under its own name", () => {
  const directory = createTempDirectory({ [`a-${process.pid}-0`]: "" });
  const createLock = (name: string, leaseMs: number) => new Lock(directory, () => new Error("held"), { name, leaseMs });
  expect(() => createLock("a", Number.POSITIVE_INFINITY).acquire()).toThrow("held");
  expect(createLock("b", Number.POSITIVE_INFINITY).acquire()).toBeUndefined();
  expect(createLock("a", 0).acquire()).toBe(process.pid);
});

test.skipIf(process.getuid?.() !== 0)("a file that root replaces keeps its owner and its group", async () => {
  const file = join(createTempDirectory({ shared: "old" }), "shared");
  chownSync(file, 1234, 5678);
  await writeAtomically(file, ["new"]);
  expect(statSync(file)).toMatchObject({ uid: 1234, gid: 5678 });
});
