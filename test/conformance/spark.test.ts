import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parquetReadObjects } from "hyparquet";
import { parquetWriteBuffer } from "hyparquet-writer";
import Papa from "papaparse";
import { beforeAll, expect, test } from "vitest";
import { readGzippedLines } from "../../bench/data.ts";
import { ensureSparkEnv } from "../../bench/spark.ts";
import { runCli } from "../support/cli.ts";
import { startSpark } from "../support/spark.ts";

const edgeCaseNote = `😀 "Toux",\r\n\\"\0\\.\u2028Pas de fièvre\\\nHypertension artérielle sous ramipril.`;
const reports = readGzippedLines("raw", "fr-case-reports.jsonl.gz").map((line) => JSON.parse(line).text);
const texts = [edgeCaseNote, null, ...reports.slice(0, 400)];
const ids = texts.map((_, index) => (index === 0 ? 2n ** 62n + 1n : BigInt(index)));
const options = ["--vocab", "codes.index", "--omop-vocab", "athena"];
const date = "2024-01-31";
const getToday = () => new Date().toLocaleDateString("sv");

const cwd = mkdtempSync(join(tmpdir(), "axiomine-"));
let spark: Awaited<ReturnType<typeof startSpark>>;
let singleRun: string[];

beforeAll(async () => {
  writeNotes("notes.parquet", ids, texts);
  runCli(["index", resolve("examples/codes.tsv"), "--out", "codes.index"], { cwd });
  cpSync("examples/athena", join(cwd, "athena"), { recursive: true });
  createRuntimeArchives();
  const { stdout } = runCli(["tag", "notes.parquet", "--format", "omop", "--omop-date", date, ...options], { cwd });
  singleRun = Papa.parse<object>(stdout.trimEnd(), { header: true }).data.map(serializeRow).sort();
  expect(singleRun.length).toBeGreaterThan(10_000);
  spark = await startSpark();
  return () => {
    spark.stop();
    rmSync(cwd, { recursive: true });
  };
});

function writeNotes(name: string, noteIds: unknown[], noteTexts: unknown[], idType: "INT64" | "DOUBLE" = "INT64") {
  const columnData = [
    { name: "note_id", data: noteIds, type: idType },
    { name: "note_text", data: noteTexts, type: "STRING" as const },
  ];
  writeFileSync(join(cwd, name), new Uint8Array(parquetWriteBuffer({ columnData })));
}

/** Creates the archives of docs/scale.md, with the package laid out as npm would install it. */
function createRuntimeArchives() {
  const installed = join(cwd, "runtime/node_modules/axiomine");
  mkdirSync(installed, { recursive: true });
  for (const name of ["package.json", "dist", "models"]) symlinkSync(resolve(name), join(installed, name));
  for (const name of ["papaparse", "zod"]) symlinkSync(resolve("node_modules", name), join(installed, "..", name));
  symlinkSync(process.execPath, join(cwd, "runtime/node"));
  for (const name of ["runtime", "athena"])
    execFileSync("tar", ["-C", name, "-I", "gzip -1", "-chf", `${name}.tgz`, "."], { cwd });
}

function submitJob(notes: string, out: string, partitions: number, extraArgs: string[] = [], settings: string[] = []) {
  const distributionArgs = ["--archives", "runtime.tgz#runtime,athena.tgz#athena", "--files", "codes.index"];
  const jobArgs = [resolve("examples/spark/tag_notes.py"), join(cwd, notes), join(cwd, out)];
  return spark.submit(cwd, [
    ...settings,
    ...distributionArgs,
    ...jobArgs,
    "--partitions",
    `${partitions}`,
    ...options,
    ...extraArgs,
  ]);
}

function serializeRow(row: object) {
  const formatCell = (cell: unknown) => (cell instanceof Date ? cell.toJSON().slice(0, 10) : String(cell ?? ""));
  return JSON.stringify(Object.entries(row).map(([column, cell]) => [column, formatCell(cell)]));
}

async function readOutputRows(out: string) {
  const partFiles = readdirSync(join(cwd, out)).filter((name) => name.endsWith(".parquet"));
  const readPartFile = (name: string) =>
    parquetReadObjects({ file: new Uint8Array(readFileSync(join(cwd, out, name))).buffer });
  return (await Promise.all(partFiles.map(readPartFile))).flat().map(serializeRow).sort();
}

test("two workers give the rows of a single run, ids included, and a failed note is reported", async () => {
  writeNotes("one-bad.parquet", [...ids, null], [...texts, "Toux."]);
  const days = [getToday()];
  const job = submitJob("one-bad.parquet", "complete", 3);
  expect(await job.status, job.log).toBe(1);
  expect(job.log).toMatch(/AX253 .*\nFailed notes: 1\./);
  for (const executor of [0, 1]) expect(job.log).toMatch(new RegExp(`Finished task .*\\(executor ${executor}\\)`));
  const rows = await readOutputRows("complete");
  const day = [...days, getToday()].find((candidate) => rows[0].includes(`"${candidate}"`));
  expect(rows).toEqual(singleRun.map((row) => row.replace(`"${date}"`, `"${day}"`)));
});

test("another partition count gives the rows of a single run, even if an executor is killed while tagging", async () => {
  // The tagging command blocks until it is released, so that its task cannot finish before the kill.
  const preloadPath = join(cwd, "pause.cjs");
  const pause = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20)";
  writeFileSync(
    preloadPath,
    `while (process.argv.includes("--format=omop") && !require("node:fs").existsSync(__filename + ".released")) ${pause};`,
  );
  const settings = ["--conf", `spark.executorEnv.NODE_OPTIONS=--require ${preloadPath}`];
  const job = submitJob("notes.parquet", "killed", 4, ["--omop-date", date], settings);
  let executors: number[] = [];
  for (; executors.length === 0; await setTimeout(50)) {
    expect(job.child.exitCode, job.log).toBeNull();
    executors = spark.findExecutorsRunning("--format=omop");
  }
  process.kill(executors[0], "SIGKILL");
  writeFileSync(`${preloadPath}.released`, "");
  expect(await job.status, job.log).toBe(0);
  expect(job.log).toMatch(/Lost task .*ExecutorLostFailure/);
  expect(await readOutputRows("killed")).toEqual(singleRun);
});

test("a duplicate note id is reported for any partitioning", async () => {
  writeNotes("repeated.parquet", [1n, 1n, 2n], ["Toux.", "Toux.", "Asthme."]);
  const job = submitJob("repeated.parquet", "repeated", 3);
  expect(await job.status, job.log).toBe(1);
  expect(job.log).toMatch(/AX265 .*\nFailed notes: 1\./);
  expect(await readOutputRows("repeated")).toHaveLength(2);
});

test("ids stored as doubles give the rows of a single run", async () => {
  writeNotes("doubles.parquet", [7, 12_345_678, 2 ** 60], ["Toux.", "Asthme.", "Fièvre."], "DOUBLE");
  const { stdout } = runCli(["tag", "doubles.parquet", "--format", "omop", "--omop-date", date, ...options], { cwd });
  const expected = Papa.parse<{ note_id: string }>(stdout.trimEnd(), { header: true }).data;
  expect(expected.map((row) => row.note_id)).toEqual(["7", "12345678"]);
  const job = submitJob("doubles.parquet", "doubles", 1, ["--omop-date", date]);
  expect(await job.status, job.log).toBe(1);
  expect(job.log).toContain("Failed notes: 1.");
  expect(await readOutputRows("doubles")).toEqual(expected.map(serializeRow).sort());
});

test("the Python package's tests of Spark pass", () => {
  const python = ensureSparkEnv();
  const env = {
    ...process.env,
    PYTHONPATH: resolve("python/src"),
    PYSPARK_PYTHON: python,
    SPARK_LOCAL_IP: "127.0.0.1",
  };
  const args = ["-m", "pytest", "-k", "spark", "tests/test_spark.py", "tests/test_docs.py"];
  const { status, stdout } = spawnSync(python, args, { cwd: "python", env, encoding: "utf8" });
  expect(status, stdout).toBe(0);
  expect(stdout).not.toContain("skipped");
});
