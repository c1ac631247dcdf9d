// Usage: npm run fuzz -- [--seconds N] [--seed N] [TARGET]...
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Worker } from "node:worker_threads";
import { fuzzReader } from "./fuzz/fuzzer.ts";
import { fixturesDirectory, readers, type SampleReader } from "./fuzz/readers.ts";
import { reviewReaders, storedReaders } from "./fuzz/stored.ts";

const { values, positionals } = parseArgs({
  options: { seconds: { type: "string", default: "120" }, seed: { type: "string", default: "1" } },
  allowPositionals: true,
});
const allReaders = [...readers, ...storedReaders, ...reviewReaders];
const getParserName = ({ name }: SampleReader): string => name.split("/")[0];
const targets = [...new Set(allReaders.map(getParserName))];
const unknown = positionals.find((name) => !targets.includes(name));
if (unknown !== undefined) throw new Error(`Unknown target "${unknown}". Expected one of: ${targets.join(", ")}.`);

const reportedLocations = new Set<string>();
const directory = mkdtempSync(join(tmpdir(), "axiomine-fuzz-"));
cpSync(fixturesDirectory, directory, { recursive: true });

// An infinite loop would block this thread, so the watchdog runs on another.
const watchdogScript = `const { parentPort, workerData } = require("node:worker_threads");
  let timer;
  parentPort.on("message", (file) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      require("node:fs").writeSync(2, "Timed out after 60 seconds on " + workerData + "/samples/" + file + "\\n");
      process.kill(process.pid, "SIGKILL");
    }, 60_000);
  });`;
const watchdog = new Worker(watchdogScript, { eval: true, workerData: directory, execArgv: [] });
watchdog.unref();

console.log("| target | processor seconds | results | refusals | faults |\n| --- | --- | --- | --- | --- |");
for (const target of positionals.length === 0 ? targets : positionals) await fuzzTarget(target);
if (process.exitCode === undefined) rmSync(directory, { recursive: true });

/** Fuzzes the readers of the parser `target`, dividing the time budget between them. */
async function fuzzTarget(target: string): Promise<void> {
  const targetReaders = allReaders.filter((reader) => getParserName(reader) === target);
  const counts = { result: 0, rejection: 0, failure: 0 };
  const usage = process.cpuUsage();
  // CPU time, so that machine load does not reduce the number of inputs.
  const getCpuSeconds = (): number => {
    const { user, system } = process.cpuUsage(usage);
    return (user + system) / 1e6;
  };
  for (const [index, reader] of targetReaders.entries()) {
    for await (const outcome of fuzzReader(reader, directory, Number(values.seed))) {
      watchdog.postMessage(reader.file);
      counts[outcome.kind]++;
      if (outcome.failure !== undefined) reportFailure(target, outcome.failure, outcome.input);
      if (getCpuSeconds() >= (Number(values.seconds) * (index + 1)) / targetReaders.length) break;
    }
  }
  console.log(`| ${[target, getCpuSeconds().toFixed(0), ...Object.values(counts)].join(" | ")} |`);
}

/** Saves and reports the first `input` that fails at each code location. */
function reportFailure(target: string, failure: string, input: Buffer): void {
  process.exitCode = 1;
  const location = target + (failure.split("\n")[1] ?? failure);
  if (reportedLocations.has(location)) return;
  const inputPath = join(directory, `${target}-${reportedLocations.add(location).size}`);
  writeFileSync(inputPath, input);
  console.error(`${inputPath}: ${failure}`);
}
