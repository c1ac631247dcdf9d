import { isUtf8 } from "node:buffer";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { decodeStored, encodeStored } from "../../src/io/container.ts";
import { checkpointFormat } from "../../src/tagger/batch/checkpoint.ts";
import { cliPath, runCli } from "../support/cli.ts";
import { createTempDirectory } from "../support/files.ts";

const vocabulary = "id\tlabel\tgroup\nV:1\ttoux\tDISO\nV:2\tasthme\tDISO\n";
const findings = ["Pas de toux 😀.", "Asthme connu.", "Une pneumonie.", "Fracture du fémur.", "She has no fever."];
const patient = { person_id: 7, note_date: "2024-01-30" };
/** Tasks and checkpoints are sized by characters. White space costs almost nothing to tag. */
const padding = " ".repeat(3000);

/** Some records fail, some have an id that OMOP rejects, and ids repeat, which BRAT must disambiguate. */
const lines = Array.from({ length: 240 }, (_, index) => {
  const text = `${findings[index % 5]}\n${findings[index % 3]} Dose de ${index} mg.\n${padding}`;
  const record = index % 50 === 7 ? { id: index } : { id: index % 61 === 9 ? "x" : index % 200, text, ...patient };
  return `${JSON.stringify(record)}\n`;
});
const notes = lines.join("");
const oldOutput = '{"id":"old","lang":"fr","entities":[]}\n';
const files = { "n.jsonl": notes, "v.tsv": vocabulary };
/** The OMOP date is fixed, since two runs may straddle midnight. */
const formats = [
  ...["jsonl", "tsv", "html", "pretty", "brat", "fhir"],
  ...["omop", "omop-cdm"].map((format) => `${format} --omop-date 2024-01-31`),
  ...["parquet", "csv --out o.gz"].map((format) => `${format} --keep-column person_id`),
];
const createArgs = (options: string, input = "n.jsonl") =>
  `tag ${input} --vocab v.tsv --out o --errors e --unlinked u ${options}`.trim().split(" ");

/** Runs the CLI and returns the exit status, stderr, and every file, including hidden ones. */
function runAndSnapshot(cwd: string, args: string[], input?: string) {
  const { status, stderr } = runCli(args, { cwd, input });
  return {
    status,
    stderr: stderr.replace(/^(?:Tagging|Skipping|Finding).*\n/gm, ""),
    files: readDirectoryContents(cwd),
  };
}

function readDirectoryContents(cwd: string) {
  const names = fs.readdirSync(cwd, { recursive: true, encoding: "utf8" }).sort();
  const readEntry = (path: string) => (fs.statSync(path).isFile() ? readFileContent(path) : "directory");
  return Object.fromEntries(names.map((name) => [name, readEntry(join(cwd, name))]));
}

/** A binary file is decoded as Latin-1, which preserves every byte. */
function readFileContent(path: string) {
  const bytes = fs.readFileSync(path);
  return bytes.toString(isUtf8(bytes) ? "utf8" : "latin1");
}

/** Returns an environment that preloads `code` on every thread. */
function createPreloadEnv(code: string) {
  const script = join(createTempDirectory({ "preload.cjs": code }), "preload.cjs");
  return { ...process.env, NODE_OPTIONS: `--require ${JSON.stringify(script)}` };
}
const createWorkerPreloadEnv = (code: string) =>
  createPreloadEnv(`if (!require("node:worker_threads").isMainThread) ${code}`);

describe("--workers", () => {
  test.each(formats)("changes no byte of %s, of the other files or of the messages", (format) => {
    const [serial, parallel] = [1, 3].map((workerCount) =>
      runAndSnapshot(createTempDirectory(files), createArgs(`--format ${format} --workers ${workerCount}`)),
    );
    expect([serial.status, serial.files.u]).toEqual([1, expect.stringContaining("pneumonie")]);
    expect(parallel).toEqual(serial);
  });

  test("invalid input fails after the same results for any worker count", () => {
    const cwd = createTempDirectory({ ...files, "bad.csv": "a,b\n" });
    const [serial, parallel] = ["1", "2"].map((workerCount) =>
      runCli(["tag", "n.jsonl", "bad.csv", "--workers", workerCount], { cwd }),
    );
    expect([serial.status, serial.stdout.split("\n").length]).toEqual([2, lines.length + 1]);
    expect(parallel.stdout).toBe(serial.stdout);
  });

  test("each record of a slow pipe is output as soon as it arrives", async () => {
    const child = spawn(process.execPath, [cliPath, "tag", "-", "--workers", "2"]);
    for (const id of ["1", "2", "3"]) {
      child.stdin.write(`${JSON.stringify({ id, text: "Toux." })}\n`);
      expect(JSON.parse(await once(child.stdout, "data"))).toMatchObject({ id });
    }
    child.stdin.end();
    expect(await once(child, "exit")).toEqual([0, null]);
  });

  test.each(["process.exit(3)", "throw new Error('Dupont')"])(
    "a worker that executes %s aborts the run",
    async (code) => {
      const cwd = createTempDirectory();
      const args = [cliPath, "tag", "-", "--workers", "2", "--out", "o"];
      const child = spawn(process.execPath, args, { cwd, env: createWorkerPreloadEnv(code) });
      const stderr = child.stderr.toArray();
      // The pipe stays open.
      child.stdin.on("error", () => {}).write(lines.slice(10, 50).join(""));
      expect(await once(child, "exit")).toEqual([2, null]);
      expect((await stderr).join("")).toMatch(
        /^AX280 A worker thread stopped: it (exited with status 3|failed with Error)\./,
      );
      expect(fs.readdirSync(cwd)).toEqual([]);
    },
  );

  test("by default a large input uses one thread per core, and a small input uses no worker", () => {
    const env = createPreloadEnv(`require("node:os").availableParallelism = () => 3;
      process.on("worker", () => console.error("thread"));`);
    const cwd = createTempDirectory({ large: notes.repeat(5), small: notes });
    const [large, small] = ["large", "small"].map((input) => runCli(["tag", input], { cwd, env }));
    expect([large, small].map(({ stderr }) => stderr.match(/^thread/gm)?.length)).toEqual([2, undefined]);
    const stripErrorRecords = (output: string) => output.replace(/.*"error".*\n/g, "");
    expect(stripErrorRecords(large.stdout)).toBe(stripErrorRecords(small.stdout).repeat(5));
  });

  test("the library gives the same results for any worker count, and the same file as the CLI", () => {
    const program = `import assert from "node:assert";
      import { createTagger, tagFiles, tagToFile } from "${pathToFileURL(join(cliPath, "../index.js"))}";
      const options = { vocabularies: ["v.tsv"] };
      async function collectResults(workers) {
        const [tagger, results] = [await createTagger(options), []];
        for await (const result of tagFiles(tagger, ["n.jsonl"], { workers })) results.push(result);
        return results;
      }
      assert.deepStrictEqual(await collectResults(2), await collectResults(1));
      const abandoned = tagFiles(await createTagger(), ["n.jsonl"], { workers: 2 });
      for (let count = 0; count < 100; count++) await abandoned.next();
      console.log((await tagToFile(["n.jsonl"], "o", { ...options, workers: 2 })).documents);`;
    const cwd = createTempDirectory(files);
    const { stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", program], { cwd });
    expect([`${stdout}`, `${stderr}`]).toEqual([`${lines.length}\n`, ""]);
    expect(readDirectoryContents(cwd).o).toBe(runCli(["tag", "n.jsonl", "--vocab", "v.tsv"], { cwd }).stdout);
  });
});

describe("--resume", () => {
  /**
   * Runs with a fake clock that makes every checkpoint due, and executes `faultCode` in the middle of the third write
   * after the first checkpoint that contains documents. Checkpoints are saved without delay, so that the injection
   * point is deterministic.
   */
  function runInterrupted(args: string[], faultCode: string, input?: string, cwd = createTempDirectory(files)) {
    const env = createPreloadEnv(`const fs = require("node:fs");
      const { renameSync, writeFileSync } = fs;
      let clock = 0, checkpointCount = 0, writeCount = 0;
      performance.now = () => (clock += 2000);
      fs.renameSync = (from, to) => { renameSync(from, to); checkpointCount++; };
      const open = fs.promises.open;
      fs.promises.open = async (path, mode) => !path.includes(".partial") ? open(path, mode) :
        { datasync() {}, close() {} };
      fs.writeFileSync = (file, content, options) => {
        const isLog = typeof file === "number";
        if (!isLog || checkpointCount < 2 || ++writeCount !== 3) return writeFileSync(file, content, options);
        writeFileSync(file, content.slice(0, 10));
        ${faultCode};
      };`);
    return { cwd, ...runCli([...args, "--workers", "1"], { cwd, env, input }) };
  }
  const killCode = 'process.kill(process.pid, "SIGKILL")';
  const getCheckpointPath = (cwd: string) =>
    join(cwd, fs.existsSync(join(cwd, ".o.gz.partial")) ? ".o.gz.partial" : ".o.partial", "checkpoint");
  const readCheckpoint = (cwd: string) => decodeStored(checkpointFormat, fs.readFileSync(getCheckpointPath(cwd)), "");

  test.each(formats)("after kill -9 gives the same %s output as an uninterrupted run", (format) => {
    const args = createArgs(`--format ${format}`);
    const { cwd, status } = runInterrupted(args, killCode);
    expect([status, fs.readdirSync(cwd).filter((name) => name.startsWith("o"))]).toEqual([null, []]);
    expect(readCheckpoint(cwd)).toMatchObject({
      state: { stats: { documents: expect.toSatisfy((count) => count > 50) } },
    });
    const resumed = runAndSnapshot(cwd, [...args, "--resume", "--workers", "2"]);
    expect(resumed).toEqual(runAndSnapshot(createTempDirectory(files), args));
    expect(resumed.files.e.includes("AX265")).toBe(format.startsWith("omop"));
  });

  test("discards the Parquet file of a run that was killed during the conversion", () => {
    const args = createArgs("--format parquet");
    const { cwd } = runInterrupted(args, killCode);
    fs.writeFileSync(join(cwd, ".o.partial", "parquet"), "PAR1");
    expect(runAndSnapshot(cwd, args)).toEqual(runAndSnapshot(createTempDirectory(files), args));
  });

  test("keeps the date on which an OMOP run started", () => {
    const args = createArgs("--format omop");
    const createClockEnv = (time: string) => ({
      ...createPreloadEnv(`const now = Temporal.Instant.from("${time}").toZonedDateTimeISO(Temporal.Now.timeZoneId());
        Temporal.Now.plainDateISO = () => now.toPlainDate();`),
      TZ: "Europe/Paris",
    });
    const uninterrupted = createTempDirectory(files);
    runCli(args, { cwd: uninterrupted, env: createClockEnv("2031-03-04T23:30Z") });
    expect(readDirectoryContents(uninterrupted).o).toContain(",2031-03-05,");

    const { cwd } = runInterrupted(args, killCode);
    const { state } = readCheckpoint(cwd);
    runCli([...args, "--resume", "--workers", "2"], { cwd, env: createClockEnv("2031-03-04T23:30Z") });
    expect(readDirectoryContents(cwd).o).toBe(
      readDirectoryContents(uninterrupted).o.replaceAll("2031-03-05", state.omopDate),
    );
  });

  test("does not retag saved documents, even if the input's modification time has changed", () => {
    const { cwd } = runInterrupted(createArgs(""), killCode);
    fs.writeFileSync(join(cwd, ".o.partial", "output"), "!", { flag: "r+" });
    fs.writeFileSync(join(cwd, "n.jsonl"), notes);
    expect(runAndSnapshot(cwd, createArgs("--resume")).files.o).toMatch(/^!"id":"0"/);
  });

  test("is the default, and saved work that cannot be resumed is preserved, readable by its owner only", () => {
    const { cwd } = runInterrupted(createArgs(""), killCode);
    const savedFiles = fs
      .readdirSync(cwd, { recursive: true, encoding: "utf8" })
      .filter((name) => name.startsWith("."));
    expect(savedFiles.filter((name) => fs.statSync(join(cwd, name)).mode & 0o077)).toEqual([]);
    fs.writeFileSync(join(cwd, ".o.partial", "output"), "!", { flag: "r+" });
    expect(runCli(createArgs("--lang fr"), { cwd }).stderr).toMatch(/AX281 .* remove \.o\.partial/);
    expect(runAndSnapshot(cwd, createArgs("")).files.o).toMatch(/^!"id":"0"/);
  });

  test("detects a BRAT file that was not flushed to disk", () => {
    const args = createArgs("--format brat");
    const { cwd } = runInterrupted(args, killCode);
    fs.truncateSync(join(cwd, ".o.partial", "output", "0.ann"));
    expect(runCli([...args, "--resume"], { cwd }).stderr).toContain("AX120");
    expect(runAndSnapshot(cwd, args)).toEqual(runAndSnapshot(createTempDirectory(files), args));
  });

  test("rejects a changed input, vocabulary, model or option, and preserves the checkpoint", () => {
    const { cwd } = runInterrupted(createArgs(""), killCode);
    const getResumeError = (options: string, changed = {}) => {
      for (const [name, content] of Object.entries({ ...files, ...changed }))
        fs.writeFileSync(join(cwd, name), content);
      const { status, stderr } = runCli(createArgs(`--resume ${options}`), { cwd });
      return `${status} ${/^o: AX281 Cannot resume: (.*) is not .*\n$/.exec(stderr)?.[1]}`;
    };
    expect(getResumeError("", { "n.jsonl": notes.replace("239 mg", "238 mg") })).toBe("2 the input");
    expect(getResumeError("", { "v.tsv": vocabulary.replace("V:2", "V:3") })).toBe("2 a vocabulary or other table");
    expect(getResumeError(`--model ${join(cliPath, "../../models/tagger-fr.model")}`)).toBe("2 the model");
    for (const option of ["--format tsv", "--min-score 0.9", "--lang fr"])
      expect(getResumeError(option)).toBe("2 an option");
    expect(readCheckpoint(cwd)).toBeDefined();
    expect(runAndSnapshot(cwd, createArgs("--resume"))).toEqual(
      runAndSnapshot(createTempDirectory(files), createArgs("")),
    );
  });

  test("compares standard input with what it has tagged", () => {
    const { cwd } = runInterrupted(createArgs("", "-"), killCode, notes);
    for (const otherInput of [notes.replace("Dose de 1 mg", "Dose de 2 mg"), lines[0]]) {
      expect(runAndSnapshot(cwd, createArgs("--resume", "-"), otherInput).stderr).toMatch(
        /^o: AX281 Cannot resume: the input/,
      );
    }
    expect(runAndSnapshot(cwd, createArgs("--resume", "-"), notes)).toEqual(
      runAndSnapshot(createTempDirectory(files), createArgs("", "-"), notes),
    );
  });

  test("rejects a newer or corrupt checkpoint, and a run without --resume replaces a corrupt one", () => {
    const { cwd } = runInterrupted(createArgs(""), killCode);
    const original = fs.readFileSync(getCheckpointPath(cwd));
    const newer = encodeStored({ ...checkpointFormat, version: checkpointFormat.version + 1 }, readCheckpoint(cwd));
    fs.truncateSync(join(cwd, ".o.partial", "output"), 5);
    expect(runCli(createArgs("--resume"), { cwd }).stderr).toContain("AX120");
    fs.writeFileSync(getCheckpointPath(cwd), newer);
    expect(runCli(createArgs(""), { cwd }).stderr).toContain("AX281 Cannot resume: the version");
    fs.writeFileSync(getCheckpointPath(cwd), original);
    expect(runAndSnapshot(cwd, createArgs(""))).toEqual(
      runAndSnapshot(createTempDirectory(files), createArgs("--resume")),
    );
  });

  test.each([
    ["Ctrl-C", 'process.kill(process.pid, "SIGINT"); writeFileSync(file, content.slice(10))', /^Stopped with \d+ doc/m],
    ["a full disk", 'writeFileSync("/dev/full", "x")', /--resume\.\no: AX106 Cannot write it: no space/],
  ])("%s leaves the old output, and only the files needed to resume", (_, faultCode, message) => {
    // A signal during the last task would not stop the run.
    const longFiles = { ...files, "n.jsonl": notes.repeat(2) };
    const { cwd, stderr } = runInterrupted(
      createArgs(""),
      faultCode,
      undefined,
      createTempDirectory({ ...longFiles, o: oldOutput }),
    );
    expect(stderr).toMatch(message);
    expect([fs.readdirSync(cwd).sort(), readDirectoryContents(cwd).o]).toEqual([
      [".o.partial", "n.jsonl", "o", "v.tsv"],
      oldOutput,
    ]);
    expect(runAndSnapshot(cwd, createArgs("--resume"))).toEqual(
      runAndSnapshot(createTempDirectory(longFiles), createArgs("")),
    );
  });

  test("a second run does not interfere with one that is writing", async () => {
    const cwd = createTempDirectory(files);
    const child = spawn(process.execPath, [cliPath, "tag", "-", "--out", "o"], { cwd });
    await expect.poll(() => fs.existsSync(getCheckpointPath(cwd)), { timeout: 20_000 }).toBe(true);
    expect(runCli(["tag", "n.jsonl", "--out", "o"], { cwd }).stderr).toMatch(
      `o: AX282 Another run, process ${child.pid},`,
    );
    child.stdin.end(lines[0]);
    expect(await once(child, "exit")).toEqual([0, null]);
  });
});
