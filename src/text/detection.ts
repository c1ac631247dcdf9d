import { languageByCode, languages } from "./languages/all.ts";
import type { LanguageCode } from "./languages/language.ts";

/** Returns the evidence that `word` gives for `candidates[candidateIndex]`. */
export type WordScorer<Word> = (word: Word, candidateIndex: number) => number;

/** Returns the candidate with the highest sum of `scoreWord` over `words`. The earlier candidate wins a tie. */
export function detectLanguage<Word>(
  words: readonly Word[],
  candidates: readonly LanguageCode[],
  scoreWord: WordScorer<Word>,
): LanguageCode {
  const totals = candidates.map((_, index) => words.reduce((total, word) => total + scoreWord(word, index), 0));
  return candidates[totals.indexOf(Math.max(...totals))];
}

const functionWordsByLanguage = new Map<LanguageCode, ReadonlySet<string>>();

/** Returns the language with the most function words in `text`. `defaultLanguage` wins a tie. Needs no model. */
export function detectLanguageByFunctionWords(text: string, defaultLanguage: LanguageCode): LanguageCode {
  const candidates = [...new Set([defaultLanguage, ...languages.map(({ code }) => code)])];
  const functionWords = candidates.map((code) =>
    functionWordsByLanguage.getOrInsertComputed(
      code,
      () => new Set(Object.values(languageByCode[code].functionWords).flat()),
    ),
  );
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  return detectLanguage(words, candidates, (word, index) => Number(functionWords[index].has(word)));
}
