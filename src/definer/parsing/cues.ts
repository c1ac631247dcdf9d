import { languageByCode, languages } from "../../text/languages/all.ts";
import type { DefinitionData, LanguageCode } from "../../text/languages/language.ts";

/** Bit flags for the function of a word in a definition. The keys must match `words` in each definitions.json. */
export const cue = {
  functionWord: 1,
  /** A link phrase such as "that is part of the" has the same meaning without it. */
  stopWord: 2,
  hedge: 4,
  negation: 8,
  /** Negates only the word after it. */
  negativePrefix: 16,
  /** Negates the word before it. */
  negativeSuffix: 32,
  or: 64,
  and: 128,
  relative: 256,
  contrast: 512,
  /** States only that its subject is present: "fever is often present". */
  presence: 1024,
  /** "A kind of". */
  kind: 2048,
  article: 4096,
  auxiliary: 8192,
  /** A pronoun that refers to the term at the start of a later sentence. */
  pronoun: 16384,
  of: 32768,
  /** A verb comes next. */
  subject: 65536,
  /** Introduces a second object of a verb: "sends axons to the midbrain". */
  direction: 131072,
  /** States only that the preceding word is present: "CD4-positive". */
  positiveSuffix: 262144,
  /** The subset of `direction` that introduces an origin instead of a destination. */
  origin: 524288,
  /** Introduces what a negative suffix denies: "absent from the liver". */
  complement: 1048576,
  /** A preposition whose object is something other than its subject: "surrounded by a cell". */
  preposition: 2097152,
  /** "One of": like `kind`, the object of its "of" is a superclass. */
  member: 4194304,
  /** A deviation in any direction, and in one direction: "abnormal", "decreased". */
  deviation: 8388608,
  change: 16777216,
} as const;

export function isHeadFirst(language: LanguageCode): boolean {
  return languageByCode[language].definitions.isHeadFirst;
}

type VerbEndings = Readonly<Record<keyof DefinitionData["verbEndings"], RegExp>>;

const verbEndingsByLanguage = Object.fromEntries(
  languages.map(({ code, definitions: { verbEndings } }): [LanguageCode, VerbEndings] => [
    code,
    { participle: new RegExp(verbEndings.participle), finite: new RegExp(verbEndings.finite) },
  ]),
);

export function getVerbEndings(language: LanguageCode): VerbEndings {
  return verbEndingsByLanguage[language];
}

const cuesByLanguage = new Map<LanguageCode, Map<string, number>>();

/** Returns the cue flags of each lower-case word that has any. */
export function getCuesByWord(language: LanguageCode): ReadonlyMap<string, number> {
  const cached = cuesByLanguage.get(language);
  if (cached !== undefined) return cached;
  const cues = new Map<string, number>();
  const addCue = (words: readonly string[], flag: number): void => {
    for (const word of words) cues.set(word, (cues.get(word) ?? 0) | flag);
  };
  const { functionWords, definitions } = languageByCode[language];
  addCue(Object.values(functionWords).flat(), cue.functionWord);
  addCue(functionWords.auxiliary, cue.auxiliary);
  for (const [name, words] of Object.entries(definitions.words)) {
    addCue(words, cue[name as keyof typeof cue]);
  }
  cuesByLanguage.set(language, cues);
  return cues;
}
