import { hashText } from "../../core/hash.ts";
import type { Random } from "../../ml/random.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { Tokenizer } from "../../text/tokens.ts";
import { WordTable } from "../../text/words.ts";
import { extractLanguageFeatures, isLanguageEvidence, type LanguageModel } from "../detection.ts";
import { WordCounts } from "./word-counts.ts";

export interface WeightedText {
  readonly text: string;
  /** What each occurrence of a word adds to its count. */
  readonly weight: number;
}

/** Fits a model of the language in which each word is most frequent. Each language should have the same total weight. */
export function fitLanguageModel(
  texts: ReadonlyMap<LanguageCode, Iterable<WeightedText>>,
  random: Random,
): LanguageModel {
  const languages = [...texts.keys()];
  const table = new WordTable();
  const tokenizer = new Tokenizer(table);
  const softmaxOptions = {
    headCount: 1,
    classCount: languages.length,
    epochCount: 10,
    learningRate: 0.2,
    dropout: 0.1,
    maxFeatureCount: 30_000,
  };
  // Words that differ only in case have the same features.
  const counts = new WordCounts(softmaxOptions, (word) => hashText(table.lowercaseForms[word]));
  for (const [index, lang] of languages.entries()) {
    for (const { text, weight } of texts.get(lang) ?? []) {
      const { words, count } = tokenizer.tokenize(text);
      for (const word of words.subarray(0, count))
        if (isLanguageEvidence(table, word)) counts.getCounts(word, 0)[index] += weight;
    }
  }
  return { languages, weights: counts.fit((word) => extractLanguageFeatures(table, word), random) };
}
