import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { loadOntology } from "../src/owl/load.ts";
import { getCachePath, getDataPath } from "./data.ts";
import { createElkCommand, createRobotCommand } from "./java.ts";
import {
  type CommandLine,
  createCliCommand,
  printTable,
  runCommand,
  runInterleaved,
  summarizeSamples,
} from "./measure.ts";
import { decompressOntology, writeSyntheticOntology } from "./reasoner/inputs.ts";
import { diffTaxonomies, parseAxiomineTaxonomy, parseElkTaxonomy } from "./reasoner/taxonomies.ts";

// Measures end-to-end process time, from start to printed taxonomy. Usage: node bench/reasoner.ts [--rounds N]
// [ONTOLOGY]...

const inputs: Record<string, () => string> = {
  "galen-el": () => decompressOntology("reasoner", "large", "galen-el.nt.gz"),
  "cl-edit": () => getDataPath("ontologies", "cl", "cl-edit.owl"),
  doid: () => decompressOntology("ontologies", "doid", "doid.owl.gz"),
  "snomed-shaped": () => writeSyntheticOntology(350_000),
};

const timeoutSeconds = 400;

interface ReasonerUsage {
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly megabytes: number;
}

/**
 * Runs `command` under GNU time, with stdout redirected to the file `output`. Returns undefined if it fails or times
 * out.
 */
function measureWithGnuTime(command: CommandLine, output: string): ReasonerUsage | undefined {
  const report = getCachePath("time.txt");
  const descriptor = openSync(output, "w");
  const timeArgs = ["-f", "%e %U %S %M", "-o", report, "timeout", String(timeoutSeconds), ...command];
  const { status, stderr } = spawnSync("time", timeArgs, { stdio: ["ignore", descriptor, "pipe"], encoding: "utf8" });
  closeSync(descriptor);
  if (status !== 0) {
    console.error(`${command.join(" ")} exited with status ${status}. ${stderr}`);
    return undefined;
  }
  const [seconds, user, system, kilobytes] = readFileSync(report, "utf8").split(" ").map(Number);
  return { seconds, cpuSeconds: user + system, megabytes: kilobytes / 1024 };
}

function computeMedianUsage(usages: readonly (ReasonerUsage | undefined)[]): ReasonerUsage | undefined {
  if (!usages.every((usage) => usage !== undefined)) return undefined;
  const getMedian = (field: keyof ReasonerUsage): number =>
    summarizeSamples(usages.map((usage) => usage[field])).median;
  return { seconds: getMedian("seconds"), cpuSeconds: getMedian("cpuSeconds"), megabytes: getMedian("megabytes") };
}

/** Konclude reads neither catalogs nor N-Triples, so it gets one merged file, made beforehand. */
function createKoncludeCommand(name: string, path: string): CommandLine {
  const merged = path.endsWith(".ofn") ? path : getCachePath(`${name}.owx`);
  if (merged !== path) runCommand(createRobotCommand("merge", "--input", path, "--output", merged));
  // Without a limit, Konclude allocates all available memory.
  return [
    "prlimit",
    `--as=${Math.floor(totalmem() / 2)}`,
    "Konclude",
    "classification",
    "-w",
    "AUTO",
    "-i",
    merged,
    "-o",
    getCachePath("konclude.owx"),
  ];
}

function formatUsage(usage: ReasonerUsage | undefined): string {
  if (usage === undefined) return "did not finish";
  return `${usage.seconds.toFixed(2)} s, ${usage.cpuSeconds.toFixed(1)} CPU s, ${usage.megabytes.toFixed(0)} MB`;
}

const missing = ["time", "Konclude", "javac", "mvn"].filter((program) => spawnSync("which", [program]).status !== 0);
if (missing.length > 0) {
  console.error(`Missing: ${missing.join(", ")}. Run: apt-get install time konclude default-jdk-headless maven`);
  process.exit(2);
}

const { values, positionals } = parseArgs({
  options: { rounds: { type: "string", default: "3" } },
  allowPositionals: true,
});
const rows: string[][] = [];
for (const name of positionals.length > 0 ? positionals : Object.keys(inputs)) {
  const path = inputs[name]();
  const commands = [
    createCliCommand("classify", path, "--format", "jsonl"),
    createElkCommand(path),
    createKoncludeCommand(name, path),
  ];
  const outputs = ["axiomine", "elk", "konclude"].map((reasoner) => getCachePath(`${reasoner}.out`));
  const benchmarks = commands.map(
    (command, index) => (): ReasonerUsage | undefined => measureWithGnuTime(command, outputs[index]),
  );
  const [axiomineUsage, elkUsage, koncludeUsage] = runInterleaved(Number(values.rounds), benchmarks).map(
    computeMedianUsage,
  );
  const getRatio = (peerUsage: ReasonerUsage | undefined, field: keyof ReasonerUsage): number =>
    (peerUsage?.[field] ?? Number.NaN) / (axiomineUsage?.[field] ?? Number.NaN);
  const taxonomy = parseAxiomineTaxonomy(readFileSync(outputs[0], "utf8"), await loadOntology([path]));
  const differenceCount = diffTaxonomies(taxonomy, parseElkTaxonomy(readFileSync(outputs[1], "utf8"))).length;
  rows.push([
    `${name} (${taxonomy.size.toLocaleString("en")} classes)`,
    ...[axiomineUsage, elkUsage, koncludeUsage].map(formatUsage),
    `${getRatio(elkUsage, "seconds").toFixed(1)}x`,
    `${getRatio(koncludeUsage, "seconds").toFixed(2)}x`,
    `${(100 / getRatio(elkUsage, "megabytes")).toFixed(0)}%`,
    String(differenceCount),
  ]);
}
console.log(
  `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}\n`,
);
printTable(
  [
    "ontology",
    "axiomine",
    "ELK",
    "Konclude",
    "speed over ELK",
    "speed over Konclude",
    "memory of ELK's",
    "classes that differ from ELK",
  ],
  rows,
);
