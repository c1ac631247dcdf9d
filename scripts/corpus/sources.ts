import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { getDataPath } from "../../bench/data.ts";
import type { CorpusLanguage } from "./schema.ts";

/** The sets that may train a bundled model. `weight` is a set's relative share of the words of its language. */
const sources: { name: string; directory: string; lang: CorpusLanguage; weight: number }[] = [
  { name: "fr-case-reports", directory: "raw", lang: "fr", weight: 9 },
  { name: "fr-abstracts", directory: "raw", lang: "fr", weight: 1 },
  { name: "en-case-reports", directory: "raw", lang: "en", weight: 10 },
  { name: "aci-bench", directory: "open/notes", lang: "en", weight: 4 },
  { name: "mts-dialog", directory: "open/notes", lang: "en", weight: 4 },
  { name: "primock57", directory: "open/notes", lang: "en", weight: 2 },
];
const minWordCount = 10;
const maxWordCount = 600;

export interface PublicText {
  /** A short hash of `source` and `id`, by which a mention list names the document. */
  key: string;
  source: string;
  id: string;
  lang: CorpusLanguage;
  text: string;
}

export function countWords(text: string): number {
  return text.match(/\S+/g)?.length ?? 0;
}

export function computeKey(source: string, id: string): string {
  return hash("sha256", `key ${source}/${id}`).slice(0, 10);
}

/** Reads a gzipped UTF-8 file of the public data. */
export function readCompressedData(...parts: string[]): string {
  return gunzipSync(readFileSync(getDataPath(...parts))).toString();
}

/** Returns every public text by its key. */
export function loadPublicTexts(): Map<string, PublicText> {
  const texts = new Map<string, PublicText>();
  for (const { name, directory, lang } of sources) {
    for (const line of readCompressedData(directory, `${name}.jsonl.gz`).split("\n").filter(Boolean)) {
      const { id, text }: { id: string; text: string } = JSON.parse(line);
      const key = computeKey(name, id);
      texts.set(key, { key, source: name, id, lang, text });
    }
  }
  return texts;
}

/**
 * Returns the queue of writer `writer` (from 1) of `writerCount`. The queues of a language partition its distinct
 * texts, which are shuffled by key and interleaved by the weights of their sources.
 */
export function buildQueue(
  texts: PublicText[],
  lang: CorpusLanguage,
  writer: number,
  writerCount: number,
): PublicText[] {
  const distinctTexts = [...new Map(texts.map((item) => [item.text, item])).values()];
  const ranked: { item: PublicText; rank: number }[] = [];
  for (const { name, weight } of sources.filter((source) => source.lang === lang)) {
    let rank = 0;
    for (const item of distinctTexts.filter(({ source }) => source === name).sort((a, b) => (a.key < b.key ? -1 : 1))) {
      const wordCount = countWords(item.text);
      if (wordCount < minWordCount || wordCount > maxWordCount) continue;
      rank += wordCount / weight;
      ranked.push({ item, rank });
    }
  }
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .filter((_, index) => index % writerCount === writer - 1)
    .map(({ item }) => item);
}
