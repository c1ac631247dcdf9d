import { writeFileSync } from "node:fs";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import { getCachePath, readGzippedLines } from "../data.ts";

const corpusNamesByLanguage = { fr: ["fr-case-reports", "fr-abstracts", "fr-leaflets"], en: ["en-case-reports"] };

/** Returns real texts of up to `megabytes` in total, without any repeated sentence, so that no cache of sentences helps. */
export function loadDistinctTexts(lang: LanguageCode, megabytes: number): string[] {
  const seenSentences = new Set<string>();
  const isNewSentence = (sentence: string): boolean => {
    const isNew = !seenSentences.has(sentence.trim());
    seenSentences.add(sentence.trim());
    return isNew;
  };
  let byteCount = 0;
  return corpusNamesByLanguage[lang]
    .flatMap((name) => readGzippedLines("raw", `${name}.jsonl.gz`))
    .map((line) =>
      (JSON.parse(line).text as string)
        .split(/(?<=[.!?]\s|\n)/)
        .filter(isNewSentence)
        .join(""),
    )
    .filter((text) => {
      byteCount += Buffer.byteLength(text);
      return text !== "" && byteCount <= megabytes * 1e6;
    });
}

export function countMegabytes(texts: readonly string[]): number {
  return Buffer.byteLength(texts.join("")) / 1e6;
}

/** Writes `texts` as JSONL in the cache directory, and returns the path. */
export function writeNotesFile(name: string, texts: readonly string[]): string {
  const path = getCachePath(`${name}.jsonl`);
  writeFileSync(path, texts.map((text, id) => `${JSON.stringify({ id: `${id}`, text })}\n`).join(""));
  return path;
}
