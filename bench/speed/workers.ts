import { rmSync } from "node:fs";
import { generalFrenchPaths } from "../accuracy/vocabularies.ts";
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
import { ensureNotesFile } from "./synthetic-notes.ts";

const megabytes = Number(process.env.MEGABYTES ?? 30);

/** Measures end-to-end processes, from a JSONL file to a JSONL file, linking to an index. */
export async function measureWorkerSpeed(): Promise<void> {
  const [notes, index] = [ensureNotesFile(megabytes), getCachePath("general-french.index")];
  runCommand(createCliCommand("index", ...generalFrenchPaths, "--out", index));
  const outputPaths = [1, 2].map((workers) => getCachePath(`workers-${workers}.jsonl`));
  const benchmarks = outputPaths.map((outputPath, position) => (): number => {
    rmSync(outputPath, { force: true });
    return measureSeconds(() =>
      runCommand(createCliCommand("tag", notes, "--vocab", index, "--workers", `${position + 1}`, "--out", outputPath)),
    );
  });
  const times = runInterleaved(3, benchmarks);
  runCommand(["cmp", ...outputPaths]);
  for (const outputPath of outputPaths) rmSync(outputPath);
  printTable(
    [`${megabytes} MB of new notes, same output`, "time", "speed", "times one worker's, by round"],
    times.map((seconds, position) => [
      `--workers ${position + 1}`,
      formatSummary(summarizeSamples(seconds), "s"),
      `${(megabytes / summarizeSamples(seconds).median).toPrecision(3)} MB/s`,
      formatSummary(summarizeSamples(seconds.map((time, round) => times[0][round] / time)), "×"),
    ]),
  );
}
