import { closeSync, existsSync, openSync, renameSync, writeFileSync } from "node:fs";
import { createSeededRandom } from "../../src/ml/random.ts";
import { getCachePath, readGzippedLines } from "../data.ts";

const corpusFiles = ["fr-abstracts", "fr-case-reports"].map((name) => `${name}.jsonl.gz`);
const noteLength = 2000;
/** The probability, after each word, of continuing from another occurrence of that word. */
const jumpProbability = 0.3;
/** The probability that a long word's suffix is replaced by another word's. */
const novelWordProbability = 0.02;

/**
 * Generates French notes endlessly from runs of real text. Sentences and words keep being novel, so that caches do not
 * inflate throughput.
 */
export function* generateNotes(): Generator<string, never> {
  const texts = corpusFiles
    .flatMap((corpusFile) => readGzippedLines("raw", corpusFile))
    .map((line): string => JSON.parse(line).text);
  const words = texts.join("\n").split(/(?<=\s)(?=\S)/);
  const positionsByWord = new Map<string, number[]>();
  for (const [position, word] of words.entries())
    positionsByWord.get(word)?.push(position) ?? positionsByWord.set(word, [position]);
  const occurrences = words.map((word) => positionsByWord.get(word) as number[]);
  const random = createSeededRandom(1);
  const pickItem = <T>(items: readonly T[]): T => items[Math.floor(random() * items.length)];
  const longWords = [...positionsByWord.keys()].filter((word) => /^\p{Ll}{7,} $/u.test(word));
  for (let position = 0; ;) {
    let note = "";
    for (; note.length < noteLength; position = (position + 1) % words.length) {
      const word = words[position];
      note +=
        word.length > 7 && random() < novelWordProbability ? word.slice(0, 5) + pickItem(longWords).slice(-6) : word;
      if (random() < jumpProbability) position = pickItem(occurrences[position]);
    }
    yield note;
  }
}

/** Returns the path of a file of synthetic notes, created on first use. `formatNote` serializes each note. */
function ensureSyntheticFile(
  name: string,
  megabytes: number,
  formatNote: (text: string, noteId: number) => string,
): string {
  const path = getCachePath(`new-${megabytes}-${name}`);
  if (existsSync(path)) return path;
  const [texts, file] = [generateNotes(), openSync(`${path}.tmp`, "w")];
  for (let bytes = 0, noteId = 1; bytes < megabytes * 1e6; noteId++) {
    const chunk = Buffer.from(formatNote(texts.next().value, noteId));
    writeFileSync(file, chunk);
    bytes += chunk.length;
  }
  closeSync(file);
  renameSync(`${path}.tmp`, path);
  return path;
}

export function ensureNotesFile(megabytes: number): string {
  return ensureSyntheticFile("notes.jsonl", megabytes, (text, id) => `${JSON.stringify({ id, text })}\n`);
}

export function ensureSingleDocumentFile(megabytes: number): string {
  return ensureSyntheticFile("document.txt", megabytes, (text) => text);
}

export function ensureSingleLineFile(megabytes: number): string {
  return ensureSyntheticFile("line.txt", megabytes, (text) => text.replace(/[\s.?!…]+/g, " "));
}
