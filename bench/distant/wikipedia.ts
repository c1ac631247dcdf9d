import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { writeAtomically } from "../../src/io/write.ts";
import { getCachePath } from "../data.ts";
import { createCliCommand, measureUsage, printTable } from "../measure.ts";
import { generateDump } from "./dump.ts";

/**
 * Trains from a generated dump of each size in `megabytes`, and checks that the seeds are exactly the expected
 * articles. Then runs `train categories` with a corpus that mentions each of those articles.
 */
export async function measureDumps(megabytes: readonly number[]): Promise<void> {
  const [dump, seeds, model, corpus] = ["xml", "tsv", "model", "conll"].map((extension) =>
    getCachePath(`dump.${extension}`),
  );
  const measureTraining = (...args: string[]): string => {
    const usage = measureUsage(createCliCommand("train", ...args, "--wikipedia", dump));
    return `${Math.round(usage.cpuSeconds)} s, ${Math.round(usage.megabytes)} MB`;
  };
  const rows: (string | number)[][] = [];
  for (const size of megabytes) {
    const expected = new Map<string, string>();
    await writeAtomically(dump, joinIntoBlocks(generateDump(size * 1e6, expected)));
    writeFileSync(corpus, Array.from(expected, ([title, group]) => `${title}\tB-${group}\n\n`).join(""));
    const usages = [
      measureTraining("tagger", "--lang", "en", "--seeds-out", seeds, "--out", model),
      measureTraining("categories", "--corpus", corpus),
    ];
    rmSync(dump);
    const seedRows = readFileSync(seeds, "utf8")
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => line.split("\t"));
    const correctCount = seedRows.filter(([, title, group]) => expected.get(title) === group).length;
    rows.push([`${size} MB`, expected.size, correctCount, seedRows.length - correctCount, ...usages]);
  }
  printTable(["dump", "seeds expected", "found", "wrong", "`train tagger`", "`train categories`"], rows);
}

function* joinIntoBlocks(pages: Iterable<string>): Generator<string> {
  let block = "";
  for (const page of pages) {
    block += page;
    if (block.length < 1e6) continue;
    yield block;
    block = "";
  }
  yield block;
}
