import { languageByCode } from "../text/languages/all.ts";
import type { LanguageCode } from "../text/languages/language.ts";

const twoWordPattern = /^[a-zà-ü]{3,} [a-zà-ü]{3,}$/i;
/** Most rules need one of these characters, and most mentions have none. */
const symbolPattern = /[ß.\d-]/;

/** A word never starts with the German ß, which is typed for β. The dots of an acronym are optional. */
export function respellSymbols(text: string): string {
  return text.replace(/(?<![a-zäöü])ß/gi, "β").replace(/(?<=\b[A-Z])\.(?=[A-Z]\b)/g, "");
}

/** Lists the other ways to divide and punctuate the words of a name. */
export class Respeller {
  private readonly closedPrefixPattern: RegExp;

  constructor(lang: LanguageCode) {
    const prefixes = languageByCode[lang].prefixes.filter((prefix) => prefix.length > 3);
    this.closedPrefixPattern = new RegExp(`(?<=^| )(?:${prefixes.join("|")})(?=[a-zà-ü]{5})`, "i");
  }

  listRespellings(text: string): string[] {
    const respellings = [
      // A prefix is written with a hyphen as often as without.
      text.replace(this.closedPrefixPattern, "$&-"),
      // Two words may be one, broken by a space or an invisible character.
      twoWordPattern.test(text) ? text.replace(" ", "") : text,
    ];
    if (symbolPattern.test(text)) {
      // The second form also joins a word that is hyphenated at a line end.
      respellings.unshift(respellSymbols(text), text.replace(/(?<=[a-zé])- ?(?=[a-zé])/gi, ""));
      // "α1" is one word, and "alpha-1" two.
      respellings.push(
        text.replace(/(?<=alpha|b[eêé]ta|gamma|[α-ω])[- ](?=\d)/i, ""),
        text.replace(/(?<=alpha|b[eêé]ta|gamma|[α-ω])(?=\d)/i, "-"),
      );
    }
    return respellings.filter((respelling) => respelling !== text);
  }
}
