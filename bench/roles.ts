// Runs the paper's grid with axiomine and with scikit-learn, on the same instances, folds and features.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import type { RoleReport } from "../src/index.ts";
import { getCachePath } from "./data.ts";
import { type CommandLine, createCliCommand, printTable, runCommand } from "./measure.ts";
import { ensureScikitLearnEnv } from "./python.ts";
import { threeRolesArgs } from "./roles/inputs.ts";

const features = ["words", "word-1-3", "char-3", "char-2-4", "union", "text"].flatMap((name) => ["--features", name]);
const maxScoreDeficit = 2;
const minSpeedup = 2;

/** Runs `command` and measures CPU seconds, which machine load affects less than wall-clock time. */
function runTimed(command: CommandLine): { output: string; seconds: number } {
  const log = getCachePath("roles-times");
  const output = runCommand(["bash", "-c", '"$@" && times > "$0"', log, ...command]);
  const childTimes = readFileSync(log, "utf8")
    .split("\n")[1]
    .matchAll(/(\d+)m([\d.]+)s/g);
  return { output, seconds: [...childTimes].reduce((sum, [, m, s]) => sum + 60 * Number(m) + Number(s), 0) };
}

const python = ensureScikitLearnEnv();
const [exportDirectory, predictions] = [getCachePath("roles"), getCachePath("roles-predictions.tsv")];
rmSync(exportDirectory, { recursive: true, force: true });
runCommand(
  createCliCommand(
    ...threeRolesArgs,
    ...features,
    "--only-roles",
    "--learner",
    "naive-bayes",
    "--export",
    exportDirectory,
  ),
);

// Idle BLAS threads spin, which would count against the peer.
const peerRun = runTimed([
  "env",
  "OMP_NUM_THREADS=1",
  python,
  resolve(import.meta.dirname, "roles/peer.py"),
  exportDirectory,
]);
writeFileSync(predictions, peerRun.output);
const axiomineRun = runTimed(createCliCommand(...threeRolesArgs, ...features, "--only-roles", "--json"));
const axiomineReport: RoleReport = JSON.parse(axiomineRun.output);
const peerReport: RoleReport = JSON.parse(
  runCommand(createCliCommand(...threeRolesArgs, "--predictions", predictions, "--json")),
);

const rows = new Map<string, string[]>();
let minMargin = Infinity;
for (const { features, weighted, learner, accuracy, macroF } of axiomineReport.results) {
  const name = `${features} ${weighted ? "weighted" : "boolean"}`;
  const peerResult = peerReport.results.find((result) => result.learner === `${name} ${learner}`);
  if (peerResult === undefined) throw new Error(`scikit-learn gave no result for ${name} ${learner}.`);
  rows.set(name, [...(rows.get(name) ?? [name]), `${macroF.toFixed(1)} (${peerResult.macroF.toFixed(1)})`]);
  minMargin = Math.min(minMargin, macroF - peerResult.macroF, accuracy - peerResult.accuracy);
}
const ratio = peerRun.seconds / axiomineRun.seconds;
printTable(
  ["macro-F (scikit-learn's)", ...new Set(axiomineReport.results.map(({ learner }) => learner))],
  [...rows.values()],
);
printTable(
  ["instances", "least lead in accuracy or macro-F", "axiomine, CPU s", "scikit-learn, CPU s", "ratio"],
  [
    [
      axiomineReport.instances,
      ...[minMargin, axiomineRun.seconds, peerRun.seconds, ratio].map((metric) => metric.toFixed(1)),
    ],
  ],
);
if (minMargin < -maxScoreDeficit || ratio < minSpeedup) process.exitCode = 1;
