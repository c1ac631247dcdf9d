import { writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { getCachePath, readGzippedLines } from "../data.ts";
import {
  createCliCommand,
  formatSummary,
  measureSeconds,
  printTable,
  runCommand,
  runInterleaved,
  summarizeSamples,
} from "../measure.ts";

const reportCount = 40;

/** Measures end-to-end process time, on one thread. */
export function measureEncoderSpeed(index: string, encoderDirectory: string): void {
  const notes = getCachePath("encoder-notes.jsonl");
  const lines = readGzippedLines("raw", "fr-case-reports.jsonl.gz").slice(0, reportCount);
  writeFileSync(notes, lines.join("\n"));
  const kilobytes = lines.reduce((sum, line) => sum + Buffer.byteLength(JSON.parse(line).text), 0) / 1000;
  const inputs = {
    "one sentence": ["--text", "Piqûres d'abeilles multiples."],
    [`${reportCount} case reports, ${Math.round(kilobytes)} kB`]: [notes],
  };
  const rows = Object.entries(inputs).map(([name, input]) => {
    const benchmarks = [[], ["--encoder", encoderDirectory]].map((options) => {
      const command = createCliCommand(
        "tag",
        ...input,
        "--vocab",
        index,
        ...options,
        "--workers",
        "1",
        "--out",
        devNull,
      );
      return (): number => measureSeconds(() => runCommand(command));
    });
    const [baseline, encoded] = runInterleaved(3, benchmarks).map(summarizeSamples);
    return [
      name,
      formatSummary(baseline, "s"),
      formatSummary(encoded, "s"),
      (encoded.median / baseline.median).toFixed(0),
    ];
  });
  printTable(["tag", "no encoder", "encoder", "times as long"], rows);
}
