import { languageByCode } from "../../text/languages/all.ts";
import { getAntonymId } from "../../text/languages/antonyms.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { cue } from "./cues.ts";
import type { FieldDoc, FieldRange } from "./field-doc.ts";

/** Shorter words are often unrelated to their apparent negation, as "it" is to "unit". */
const minNegatedWordLength = 4;

/**
 * The words of a phrase that have an opposite. Each is a key, prefixed by "+" or "-": the index of a pair of antonyms,
 * or a word that a negative prefix can precede.
 */
export type Polarity = ReadonlySet<string>;

const signedKeysByLanguage = new Map<LanguageCode, Map<string, string[]>>();

function getSignedKeys(language: LanguageCode): Map<string, string[]> {
  return signedKeysByLanguage.getOrInsertComputed(language, () => {
    const keysByWord = new Map<string, string[]>();
    for (const [index, pair] of languageByCode[language].definitions.opposites.entries())
      for (const [side, words] of pair.entries())
        for (const word of words) keysByWord.getOrInsert(word, []).push(`${side === 0 ? "+" : "-"}#${index}`);
    return keysByWord;
  });
}

export function computePolarity(doc: FieldDoc, { from, to }: FieldRange = { from: 0, to: doc.tokenCount }): Polarity {
  const { negatingPrefixes } = languageByCode[doc.language].definitions;
  const keys = new Set<string>();
  for (let token = from; token < to; token++) {
    if (!doc.isContent(token)) continue;
    const word = doc.getTokenText(token);
    for (const key of getSignedKeys(doc.language).get(word) ?? []) keys.add(key);
    const antonymId = getAntonymId(word);
    if (antonymId !== 0) keys.add(`${antonymId > 0 ? "+" : "-"}${Math.abs(antonymId)}#`);
    const prefix = negatingPrefixes.find(
      (text) => word.startsWith(text) && word.length >= text.length + minNegatedWordLength,
    );
    const isNegated = doc.hasCue(token - (doc.getTokenText(token - 1) === "-" ? 2 : 1), cue.negativePrefix);
    keys.add(prefix === undefined ? `${isNegated ? "-" : "+"}${word}` : `-${word.slice(prefix.length)}`);
  }
  return keys;
}

/** Returns whether the phrases are on opposite sides of some pair. A phrase with both sides has neither. */
export function areOpposite(first: Polarity, second: Polarity): boolean {
  for (const key of first) {
    const opposite = `${key[0] === "+" ? "-" : "+"}${key.slice(1)}`;
    if (second.has(opposite) && !first.has(opposite) && !second.has(key)) return true;
  }
  return false;
}
