import { combineHashes } from "../../../../core/hash.ts";
import type { Lexicon } from "../../../../terminology/lexicon.ts";
import type { LanguageCode } from "../../../../text/languages/language.ts";
import { countBelow } from "../../../../text/offsets.ts";
import type { TokenRange } from "../../../../text/tokens.ts";
import type { SegmentedText } from "../../../doc.ts";
import { isContentClass } from "../../../training/distant/word-classes.ts";

/** Noun phrases, over the letters of `wordClass`. */
const termPatterns: Record<LanguageCode, RegExp> = {
  fr: /N(?:-[NA])*(?:A(?:-[NA])*){0,2}(?:c{1,3}NA?)?/g,
  en: /(?:[AN]-?){0,3}N/g,
};

/** Returns the maximal noun phrases of each sentence. As with most term extractors, they are not nested. */
export function findTermCandidates({ bounds }: SegmentedText, classes: string, lang: LanguageCode): TokenRange[] {
  return bounds.slice(1).flatMap((end, sentence) => {
    const start = bounds[sentence];
    const matches = classes.slice(start, end).matchAll(termPatterns[lang]);
    return Array.from(matches, ({ index, 0: { length } }) => ({ from: start + index, to: start + index + length }));
  });
}

/** The longest names of the lexicon in each sentence, from left to right. */
export function findLongestNames({ tokens, bounds }: SegmentedText, classes: string, lexicon: Lexicon): TokenRange[] {
  const ranges: TokenRange[] = [];
  for (let sentence = 1; sentence < bounds.length; sentence++) {
    for (let from = bounds[sentence - 1]; from < bounds[sentence];) {
      let to = from;
      if (isContentClass(classes[from])) {
        lexicon.scanFrom(tokens, from, bounds[sentence], (_, end) => {
          to = end;
        });
      }
      if (to > from) ranges.push({ from, to });
      from = Math.max(to, from + 1);
    }
  }
  return ranges;
}

/** The hashes of the `window` content words on each side of a term, within its sentence. The term itself is masked. */
export function extractContextFeatures(
  { tokens, bounds }: SegmentedText,
  classes: string,
  { from, to }: TokenRange,
  window: number,
): number[] {
  const sentence = countBelow(bounds, from + 1, bounds.length);
  const collectWords = (first: number, limit: number, step: number): number[] => {
    const words: number[] = [];
    for (let token = first; step * (limit - token) > 0 && words.length < window; token += step) {
      if (isContentClass(classes[token]))
        words.push(combineHashes(step, tokens.table.singularHashes[tokens.words[token]]));
    }
    return words;
  };
  return [...collectWords(from - 1, bounds[sentence - 1] - 1, -1), ...collectWords(to, bounds[sentence], 1)];
}
