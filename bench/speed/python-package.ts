import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { getCachePath } from "../data.ts";
import {
  createCliCommand,
  formatSummary,
  measureSeconds,
  printTable,
  runCommand,
  runInterleaved,
  summarizeSamples,
} from "../measure.ts";
import { ensureClinicalPeerEnv, ensureVirtualEnv } from "../python.ts";
import { generateNotes } from "./synthetic-notes.ts";

const noteCount = Number(process.env.NOTES ?? 10_000);
const peerNoteCount = Math.min(noteCount, Number(process.env.PEER_NOTES ?? 300));
const roundCount = Number(process.env.ROUNDS ?? 3);

/** Compares `tag_frame` with the command line and with EDS-NLP, on distinct notes. */
export async function measurePythonSpeed(): Promise<void> {
  const [notesPath, outputPath] = [getCachePath("frame-notes.jsonl"), getCachePath("frame-output.jsonl")];
  const lines = generateNotes().map((text, id) => `${JSON.stringify({ note_id: id, note_text: text })}\n`);
  writeFileSync(notesPath, [...lines.take(noteCount)].join(""));
  const python = ensureVirtualEnv("frames", ["pandas==3.1.2", "polars==2.2.0", "pyarrow==27.0.0"]);
  process.env.PYTHONPATH = resolve(import.meta.dirname, "../../python/src");

  const entityCounts = new Set<number>();
  const runScript = (interpreter: string, job: string, count: number): { seconds: number; rowCount: number } =>
    JSON.parse(runCommand([interpreter, join(import.meta.dirname, "python_package.py"), job, notesPath, `${count}`]));
  const measureFrame = (job: string): number => {
    const { seconds, rowCount } = runScript(python, job, noteCount);
    entityCounts.add(rowCount);
    return noteCount / seconds;
  };
  const measureCommandLine = (): number => {
    const seconds = measureSeconds(() => runCommand(createCliCommand("tag", notesPath, "--out", outputPath)));
    const records = readFileSync(outputPath, "utf8").trimEnd().split("\n");
    entityCounts.add(records.reduce((sum, record) => sum + JSON.parse(record).entities.length, 0));
    rmSync(outputPath);
    return noteCount / seconds;
  };
  const peer = ensureClinicalPeerEnv("fr");
  const benchmarks = {
    "command line, to JSONL": measureCommandLine,
    "tag_frame, pandas": (): number => measureFrame("pandas"),
    "tag_frame, Polars": (): number => measureFrame("polars"),
    "tag_frame, pandas, workers=1": (): number => measureFrame("pandas_one_worker"),
    [`${peer.name}, ${peerNoteCount} notes`]: (): number =>
      peerNoteCount / runScript(peer.python, peer.library, peerNoteCount).seconds,
  };
  const speeds = runInterleaved(roundCount, Object.values(benchmarks)).map(summarizeSamples);
  if (entityCounts.size !== 1) throw new Error(`The numbers of entities differ: ${[...entityCounts]}.`);
  printTable(
    [`${noteCount} notes, ${[...entityCounts]} entities`, "speed", "of the command line's", `times ${peer.name}'s`],
    Object.keys(benchmarks).map((name, index) => [
      name,
      formatSummary(speeds[index], "notes/s"),
      `${Math.round((100 * speeds[index].median) / speeds[0].median)}%`,
      (speeds[index].median / speeds[speeds.length - 1].median).toFixed(1),
    ]),
  );
}
