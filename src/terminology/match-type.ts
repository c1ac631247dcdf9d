import { languages } from "../text/languages/all.ts";
import { getFlags, type Tokens } from "../text/tokens.ts";
import { tokenFlag, type WordTable } from "../text/words.ts";
import { isContent, isIgnorable, isSingleAcronym } from "./phrase.ts";

/**
 * Match types, from strictest to loosest. Each names the largest difference between a mention and the name that it
 * matches.
 */
export const matchTypes = ["exact", "case", "accents", "punctuation", "plural", "word order", "stem"] as const;

export type MatchType = (typeof matchTypes)[number];

/**
 * Returns how the mention in tokens `from` to `to` matches `name`, or undefined if it does not. Both must use the same
 * word table. Hash keys only select candidates; this function verifies them.
 */
export function getMatchType(tokens: Tokens, from: number, to: number, name: Tokens): MatchType | undefined {
  const { table } = tokens;
  const allWords = {
    mention: filterWords(tokens, from, to, isAnyToken),
    name: filterWords(name, 0, name.count, isAnyToken),
  };
  const isCaseInsensitiveMatch = hasSameForms(allWords, table.lowercaseForms);
  if (isCaseInsensitiveMatch && hasSameSpelling(allWords, table)) return "exact";
  if (isSingleAcronym(name, 0, name.count) || isDifferentWordByAccent(allWords, table)) return undefined;
  if (isCaseInsensitiveMatch) return "case";
  if (hasSameForms(allWords, table.foldedForms)) return "accents";
  const significantWords = {
    mention: filterWords(tokens, from, to, isSignificant),
    name: filterWords(name, 0, name.count, isSignificant),
  };
  if (hasSameForms(significantWords, table.foldedForms)) return "punctuation";
  // The last letter of "AIDS" or "MS" is not a plural suffix, and an acronym has no stem.
  if (isSingleAcronym(tokens, from, to) && (getFlags(tokens, from) & tokenFlag.hasLowerCase) === 0) return undefined;
  if (hasSameForms(significantWords, table.singularForms)) return "plural";
  const contentWords = {
    mention: filterWords(tokens, from, to, isContent),
    name: filterWords(name, 0, name.count, isContent),
  };
  if (hasSameFormsInAnyOrder(contentWords, table.singularForms)) return "word order";
  return hasSameFormsInAnyOrder(contentWords, table.stemForms) ? "stem" : undefined;
}

/** Word ids. */
interface WordSequencePair {
  readonly mention: readonly number[];
  readonly name: readonly number[];
}

const isAnyToken = (): boolean => true;
const isSignificant = (tokens: Tokens, token: number): boolean => !isIgnorable(tokens, token);

function filterWords(
  tokens: Tokens,
  from: number,
  to: number,
  predicate: (tokens: Tokens, token: number) => boolean,
): number[] {
  const words: number[] = [];
  for (let token = from; token < to; token++) if (predicate(tokens, token)) words.push(tokens.words[token]);
  return words;
}

/** Compares NFC forms, since an accented letter may be precomposed or decomposed. */
function hasSameSpelling({ mention, name }: WordSequencePair, { surfaces, flags }: WordTable): boolean {
  return mention.every((word, index) => {
    const other = name[index];
    return (
      word === other || (flags[word] === flags[other] && surfaces[word].normalize() === surfaces[other].normalize())
    );
  });
}

function hasSameForms({ mention, name }: WordSequencePair, forms: readonly string[]): boolean {
  if (mention.length !== name.length) return false;
  for (let index = 0; index < name.length; index++)
    if (mention[index] !== name[index] && forms[mention[index]] !== forms[name[index]]) return false;
  return true;
}

function hasSameFormsInAnyOrder({ mention, name }: WordSequencePair, forms: readonly string[]): boolean {
  if (mention.length === 0 || mention.length !== name.length) return false;
  const unmatched = name.slice();
  for (const word of mention) {
    const index = unmatched.findIndex((other) => other >= 0 && forms[other] === forms[word]);
    if (index < 0) return false;
    unmatched[index] = -1;
  }
  return true;
}

const accentedWords = new Set(languages.flatMap((language) => language.accentedWords));

/**
 * Accents may be omitted or mistyped, but a final é changes the word: "côté" is not "côte", nor "raté" "rate". So does
 * the accent of one of `accentedWords`: "tâche" is not "tache".
 */
function isDifferentWordByAccent(
  { mention, name }: WordSequencePair,
  { surfaces, lowercaseForms: lowered, foldedForms: folded, singularForms: singulars }: WordTable,
): boolean {
  if (mention.length !== 1 || name.length !== 1) return false;
  const mentionWord = mention[0];
  const nameWord = name[0];
  if (lowered[mentionWord] === lowered[nameWord] || singulars[mentionWord] !== singulars[nameWord]) return false;
  if (accentedWords.has(lowered[mentionWord]) && lowered[nameWord] === folded[nameWord])
    return surfaces[nameWord] !== surfaces[nameWord].toUpperCase();
  const nameHasFinalAccent = /és?$/.test(lowered[nameWord]);
  if (/és?$/.test(lowered[mentionWord]) === nameHasFinalAccent) return false;
  if (nameHasFinalAccent) return lowered[mentionWord] !== folded[mentionWord];
  const nameMayLackAccents =
    surfaces[nameWord] === surfaces[nameWord].toUpperCase() || /ites?$/.test(lowered[nameWord]);
  return lowered[nameWord] !== folded[nameWord] || !nameMayLackAccents;
}
