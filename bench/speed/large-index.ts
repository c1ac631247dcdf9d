import { closeSync, existsSync, openSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { createSeededRandom } from "../../src/ml/random.ts";
import { getCachePath, getDataPath, readGzippedLines } from "../data.ts";
import { createCliCommand, measureUsage, type ProcessUsage, printTable } from "../measure.ts";

const sizesInMillions = (process.env.MILLIONS ?? "1").split(",").map(Number);
const namesPerConcept = 3;
/** The probability of a synthetic word, which keeps the number of distinct words growing as it does in UMLS. */
const novelWordProbability = 0.05;

/**
 * Writes a table of `count` names: those of MeSH and the French lists, then variants with one word replaced or
 * inserted.
 */
function writeSyntheticNames(count: number): string {
  const path = getCachePath(`names-${count}.tsv`);
  if (existsSync(path)) return path;
  const rows = ["mesh-fr", "open-fr", "mesh-en"].flatMap((name) =>
    readGzippedLines("vocab", `${name}.tsv.gz`).slice(1),
  );
  const random = createSeededRandom(1);
  const pickItem = <T>(items: readonly T[]): T => items[Math.floor(random() * items.length)];
  const pickWord = (): string => pickItem(pickItem(rows).split("\t")[1].replaceAll('"', "").split(" "));
  const file = openSync(`${path}.tmp`, "w");
  writeFileSync(file, ["id\tlabel\tgroup", ...rows, ""].join("\n"));
  for (let nameCount = rows.length; nameCount < count; nameCount += namesPerConcept) {
    const [, label, group] = pickItem(rows).replaceAll('"', "").split("\t");
    const lines = Array.from({ length: namesPerConcept }, () => {
      const words = label.split(" ");
      const word =
        random() < novelWordProbability * words.length ? pickWord().slice(0, 5) + pickWord().slice(-5) : pickWord();
      words.splice(Math.floor(random() * (words.length + 1)), Number(words.length > 2), word);
      return `X:${nameCount}\t${words.join(" ").trim() || label}\t${group}\n`;
    });
    writeFileSync(file, lines.join(""));
  }
  closeSync(file);
  renameSync(`${path}.tmp`, path);
  return path;
}

/** Measures end-to-end processes. Set MILLIONS=1,5 for more sizes. */
export async function measureLargeIndexSpeed(): Promise<void> {
  const index = getCachePath("large.index");
  const notes = ["fr-abstracts", "fr-case-reports"].map((name) => getDataPath("raw", `${name}.jsonl.gz`));
  const measureTagging = (...input: string[]): ProcessUsage =>
    measureUsage(createCliCommand("tag", ...input, "--vocab", index, "--out", devNull));
  const rows = sizesInMillions.map((size) => {
    const usages = [
      measureUsage(createCliCommand("index", writeSyntheticNames(size * 1e6), "--out", index)),
      measureTagging("--text", "Pas de thrombose veineuse ni d'hypertention."),
      measureTagging(...notes, "--workers", "1"),
      measureTagging(...notes, "--workers", "2"),
    ];
    const cells = usages.map(({ seconds, megabytes }) => `${seconds.toPrecision(3)} s, ${Math.round(megabytes)} MB`);
    return [`${size} million`, `${Math.round(statSync(index).size / 2 ** 20)} MB`, ...cells];
  });
  rmSync(index);
  printTable(["names", "file", "building", "opening, and one sentence", "7 MB of text", "the same, two workers"], rows);
}
