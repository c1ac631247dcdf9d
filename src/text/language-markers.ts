import { stripAccents } from "../core/normalize.ts";
import { languageByCode, languages } from "./languages/all.ts";
import type { LanguageCode } from "./languages/language.ts";
import { gapKind, getFoldedWord, type Tokens } from "./tokens.ts";

// In log-odds. Writers often omit the space before a mark, and seldom add one that their language does not have.
const listedWordWeight = 1;
const spacedMarkWeight = 2;
const unspacedMarkWeight = 0.5;

const maxTokenCount = 100;
const spacedMarks = new Set(languages.flatMap((language) => language.spacedMarks));
const wordSetsByLanguage = new Map<LanguageCode, readonly ReadonlySet<string>[]>();

/**
 * Returns the evidence for `lang` from its function words, its cue words for facts, and its spacing of punctuation. It
 * decides a short text whose other words are spelled alike in several languages, such as "Allergies: none".
 */
export function scoreLanguageMarkers(tokens: Tokens, lang: LanguageCode): number {
  const wordSets = wordSetsByLanguage.getOrInsertComputed(lang, createWordSets);
  let wordScore = 0;
  // The spacing counts once, since a writer repeats it.
  let spacingScore = 0;
  for (let token = 0; token < Math.min(tokens.count, maxTokenCount); token++) {
    const word = getFoldedWord(tokens, token);
    // A single letter is more often a unit, an initial or a type than a word.
    if (word.length > 1) for (const wordSet of wordSets) if (wordSet.has(word)) wordScore += listedWordWeight;
    if (token === 0 || !spacedMarks.has(word)) continue;
    const isSpaced = tokens.gaps[token] !== gapKind.none;
    if (isSpaced === languageByCode[lang].spacedMarks.includes(word))
      spacingScore = Math.max(spacingScore, isSpaced ? spacedMarkWeight : unspacedMarkWeight);
  }
  return wordScore + spacingScore;
}

function createWordSets(lang: LanguageCode): ReadonlySet<string>[] {
  const { functionWords, factWords } = languageByCode[lang];
  return [functionWords, factWords].map((lists) => new Set(Object.values(lists).flat().map(stripAccents)));
}
