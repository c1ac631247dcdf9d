import { devNull } from "node:os";
import { generalFrenchOptions, generalFrenchPaths } from "../accuracy/vocabularies.ts";
import { createCliCommand, measureUsage, printTable } from "../measure.ts";
import { ensureNotesFile, ensureSingleDocumentFile, ensureSingleLineFile } from "./synthetic-notes.ts";

const maxMegabytes = Number(process.env.MEGABYTES ?? 100);

/** Measures the peak resident memory and CPU time of end-to-end processes, on one worker, linking to a vocabulary. */
export async function measureMemoryUsage(): Promise<void> {
  const inputs: [name: string, make: (megabytes: number) => string, sizes: number[]][] = [
    ["notes", ensureNotesFile, [10, maxMegabytes]],
    ["one document", ensureSingleDocumentFile, [5, 50]],
    ["one line with no full stop", ensureSingleLineFile, [0.5, 5]],
  ];
  const rows = inputs.flatMap(([name, writeInput, sizes]) =>
    sizes.map((megabytes) => {
      const usage = measureUsage(
        createCliCommand("tag", writeInput(megabytes), ...generalFrenchOptions, "--workers", "1", "--out", devNull),
      );
      return formatRow(`${name}, ${megabytes} MB`, usage);
    }),
  );
  const libraryScript = `import { tagToFile } from "axiomine";
    const [input, out, ...vocabularies] = process.argv.slice(1);
    await tagToFile([input], out, { vocabularies, workers: 1 });`;
  const libraryArgs = [ensureNotesFile(maxMegabytes), devNull, ...generalFrenchPaths];
  const libraryUsage = measureUsage([process.execPath, "--input-type=module", "-e", libraryScript, ...libraryArgs]);
  rows.push(formatRow(`notes, ${maxMegabytes} MB, through the library`, libraryUsage));
  printTable(["input", "peak memory", "processor time"], rows);
}

function formatRow(name: string, { megabytes, cpuSeconds }: ReturnType<typeof measureUsage>): string[] {
  return [name, `${Math.round(megabytes)} MB`, `${cpuSeconds.toPrecision(3)} s`];
}
