import { stripAccents } from "../core/normalize.ts";

/*
 * Four increasingly normalized forms of a word. They are the same for every language, because a vocabulary does not
 * declare its language, and so that French words match their English cognates.
 *
 * "Hépatiques" → lowercase "hépatiques" → folded "hepatiques" → singular "hepatique" → stem "hepat"
 */

const maxSuffixLength = 5;

/**
 * Returns the match of `pattern`, which is global and ends in `$`, in the last `maxSuffixLength` characters of `word`.
 */
function matchSuffix(word: string, pattern: RegExp): RegExpExecArray | null {
  pattern.lastIndex = Math.max(0, word.length - maxSuffixLength);
  return pattern.exec(word);
}

const pluralSuffix = /(?:(?<=.[^e])aux|(?<=[ao]u|eu)x|(?<=..)ies?|(?<=ss|[^a]us|x|sh)es?|s)$/g;

/** Returns the form that the folded `word` shares with its plural. It need not be a real word. */
export function singularize(word: string): string {
  const suffix =
    word.length >= 4 && "sxe".includes(word[word.length - 1]) ? matchSuffix(word, pluralSuffix)?.[0] : undefined;
  if (suffix === undefined) return word;
  const base = word.slice(0, -suffix.length);
  if (suffix === "aux") return `${base}al`;
  if (suffix[0] === "i") return `${base}y`;
  // "abscesses" and "abscess" both lose every final s, as "virus" must because it looks like a plural.
  return base.endsWith("s") ? base.replace(/(?<!s)s+$/, "") : base;
}

interface RewriteRule {
  readonly pattern: RegExp;
  readonly replacement: string;
}

const spellingRules: readonly RewriteRule[] = [
  { pattern: /ph/g, replacement: "f" },
  { pattern: /(?<=[ctr])h/g, replacement: "" },
  { pattern: /y/g, replacement: "i" },
  { pattern: /qu|k/g, replacement: "c" },
  { pattern: /[ao]e(?=.)/g, replacement: "e" },
  { pattern: /z/g, replacement: "s" },
];
const anySpellingRule = new RegExp(spellingRules.map(({ pattern }) => pattern.source).join("|"));
/** It is collapsed after the spelling rules, which may create one. */
const doubleLetter = /([a-z])\1/g;

/** The rule with the longest match applies, and of those the first. */
const suffixRules: readonly RewriteRule[] = [
  { pattern: /(?<=..)(?:eur|our|(?<=t)rice)/, replacement: "or" },
  { pattern: /(?<=..)if/, replacement: "iv" },
  { pattern: /(?<=..)os[ei]/, replacement: "os" },
  {
    pattern: /(?<=....)(?:ical|i?a(?:le?|ire|ri?)|ice?|i?[eo]u|i?[ae]ne?|i?um|i?[aeiou]|ee|ed|ele?)/,
    replacement: "",
  },
  { pattern: /(?<=...)e/, replacement: "" },
];
/** It has a capture group for each rule. */
const anySuffixRule = new RegExp(`(?:${suffixRules.map(({ pattern }) => `(${pattern.source})`).join("|")})$`, "g");

/**
 * Returns the stem that `singularWord` shares with its adjective and its cognates. -itis, -oma and -osis stay distinct.
 */
export function stemSingular(singularWord: string): string {
  if (singularWord.length < 4 || /\d/.test(singularWord)) return singularWord;
  let word = singularWord;
  if (anySpellingRule.test(word)) {
    for (const { pattern, replacement } of spellingRules) {
      pattern.lastIndex = 0;
      if (pattern.test(word)) word = word.replace(pattern, replacement);
    }
  }
  if (doubleLetter.test(word)) word = word.replace(doubleLetter, "$1");
  const match = matchSuffix(word, anySuffixRule);
  if (match === null) return word;
  return word.slice(0, match.index) + suffixRules[match.indexOf(match[0], 1) - 1].replacement;
}

export function stemWord(lowercaseWord: string): string {
  return stemSingular(singularize(stripAccents(lowercaseWord)));
}
