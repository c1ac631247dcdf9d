import { hashText } from "../../core/hash.ts";
import { languageByCode } from "../../text/languages/all.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { stemWord } from "../../text/normal-form.ts";

const partsByLanguage = new Map<LanguageCode, { pattern: RegExp; stems: number[] }[]>();

/** Returns the stem hashes of what the parts of a folded word mean: "pyomyositis" gives pus, muscle and inflammation. */
export function findWordPartStems(word: string, language: LanguageCode): number[] {
  const parts = partsByLanguage.getOrInsertComputed(language, () =>
    Object.entries(languageByCode[language].definitions.wordParts).map(([source, meaning]) => ({
      pattern: new RegExp(source),
      stems: meaning.split(" ").map((text) => hashText(stemWord(text))),
    })),
  );
  return parts.filter(({ pattern }) => pattern.test(word)).flatMap(({ stems }) => stems);
}
