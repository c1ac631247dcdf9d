import { languageByCode } from "../text/languages/all.ts";
import type { LanguageCode } from "../text/languages/language.ts";
import { type Tokens, tokenize } from "../text/tokens.ts";
import type { WordTable } from "../text/words.ts";
import { Lexicon } from "./lexicon.ts";
import { Respeller } from "./respeller.ts";

/** Generates paraphrases of a mention from the language's rewrite rules. */
export class Paraphraser {
  private readonly phrases = new Lexicon();
  private readonly replacementsByRule: (readonly string[])[] = [];
  private readonly respeller: Respeller;

  constructor(lang: LanguageCode, table: WordTable) {
    this.respeller = new Respeller(lang);
    const { paraphrases, longForms } = languageByCode[lang];
    for (const [phrase, replacements] of [...Object.entries(paraphrases), ...Object.entries(longForms)]) {
      this.phrases.add(tokenize(phrase.toLowerCase(), table));
      this.replacementsByRule.push(replacements);
    }
  }

  /** Each paraphrase respells or replaces one phrase of `mention`. */
  generateParaphrases(mention: Tokens): string[] {
    const { text, starts, ends, count } = mention;
    const paraphrases = this.respeller.listRespellings(text);
    const applyRule = (from: number, to: number, rule: number): void => {
      for (const replacement of this.replacementsByRule[rule])
        paraphrases.push(text.slice(0, starts[from]) + replacement + text.slice(ends[to - 1]));
    };
    for (let token = 0; token < count; token++) this.phrases.scanFrom(mention, token, count, applyRule);
    return paraphrases;
  }
}
