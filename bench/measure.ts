import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { getCachePath } from "./data.ts";

export type CommandLine = readonly [program: string, ...args: string[]];

/** Returns the command line that runs the built CLI with `args`. */
export function createCliCommand(...args: string[]): CommandLine {
  return [process.execPath, resolve(import.meta.dirname, "../dist/cli.js"), ...args];
}

/**
 * Runs a command and returns its stdout. Throws unless the exit status is in `allowedStatuses` (`check` exits with 1 if
 * it finds a problem).
 */
export function runCommand([program, ...args]: CommandLine, allowedStatuses: readonly (number | null)[] = [0]): string {
  const { status, stdout, stderr, error } = spawnSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 30 });
  if (!allowedStatuses.includes(status)) throw new Error(`${program} ${args.join(" ")} failed: ${error ?? stderr}`);
  return stdout;
}

export interface ProcessUsage {
  readonly seconds: number;
  readonly cpuSeconds: number;
  /** Peak resident memory. */
  readonly megabytes: number;
}

/** Runs an `axiomine` command line with a preloaded script that reports its resource usage on exit. */
export function measureUsage([node, ...args]: CommandLine, allowedStatuses?: readonly number[]): ProcessUsage {
  const file = getCachePath("usage.json");
  const reportScript = `import { writeFileSync } from "node:fs";
    process.on("exit", () => writeFileSync(${JSON.stringify(file)}, JSON.stringify(process.resourceUsage())));`;
  const seconds = measureSeconds(() =>
    runCommand(
      [node, "--import", `data:text/javascript,${encodeURIComponent(reportScript)}`, ...args],
      allowedStatuses,
    ),
  );
  const { maxRSS, userCPUTime, systemCPUTime }: NodeJS.ResourceUsage = JSON.parse(readFileSync(file, "utf8"));
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
}

export function measureSeconds(callback: () => unknown): number {
  const start = performance.now();
  callback();
  return (performance.now() - start) / 1000;
}

export interface SampleSummary {
  readonly median: number;
  readonly min: number;
  readonly max: number;
}

export function summarizeSamples(values: readonly number[]): SampleSummary {
  const sorted = values.toSorted((a, b) => a - b);
  return { median: sorted[sorted.length >> 1], min: sorted[0], max: sorted[sorted.length - 1] };
}

/**
 * Runs `benchmarks` round-robin for `roundCount` rounds, so that drift in machine speed affects all of them equally.
 */
export function runInterleaved<T>(roundCount: number, benchmarks: readonly (() => T)[]): T[][] {
  const results = benchmarks.map((): T[] => []);
  for (let round = 0; round < roundCount; round++) {
    for (const [index, benchmark] of benchmarks.entries()) results[index].push(benchmark());
  }
  return results;
}

export function formatSummary({ median, min, max }: SampleSummary, unit: string): string {
  return `${median.toPrecision(3)} ${unit} (${min.toPrecision(3)}–${max.toPrecision(3)})`;
}

export function printTable(header: readonly string[], rows: readonly (readonly (string | number)[])[]): void {
  for (const row of [header, header.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
  console.log();
}

/** Prints each benchmark's time in seconds over `roundCount` rounds, and its ratio to the first benchmark's time. */
export function printTimeComparison(
  title: string,
  benchmarks: Readonly<Record<string, () => number>>,
  roundCount = 3,
): void {
  const times = runInterleaved(roundCount, Object.values(benchmarks)).map(summarizeSamples);
  printTable(
    [title, "time", "times axiomine's"],
    Object.keys(benchmarks).map((name, index) => [
      name,
      formatSummary(times[index], "s"),
      (times[index].median / times[0].median).toFixed(1),
    ]),
  );
}
