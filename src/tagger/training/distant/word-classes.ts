import { Vocabulary } from "../../../terminology/vocabulary.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import { getFlags, getFoldedWord, type Tokens } from "../../../text/tokens.ts";
import { tokenFlag, type WordTable } from "../../../text/words.ts";
import { entityPosition, WordProfiles } from "../../components/ner/profiles.ts";
import type { WordPriors } from "../../components/ner/word-priors.ts";

/** A letter for each class of word, so that a regular expression can match a phrase. */
export const wordClass = { noun: "N", adjective: "A", verb: "V", connector: "c", hyphen: "-", other: "." } as const;

/** In the order of `WordProfiles.syntacticClasses`, whose values start at 1. */
const contentClasses = [wordClass.noun, wordClass.adjective, wordClass.verb];

/** A unigram part-of-speech tagger: it gives each word its most likely class, regardless of context. */
export class WordClassTagger {
  private readonly profiles: WordProfiles;

  constructor(lang: LanguageCode, wordPriors: WordPriors, table: WordTable) {
    const model = { lang, wordPriors, groups: [], umlsGroups: [], positions: {} };
    this.profiles = new WordProfiles(model, table, new Vocabulary());
  }

  /** Returns one `wordClass` letter for each token. */
  tagTokens(tokens: Tokens): string {
    return Array.from({ length: tokens.count }, (_, token) => this.getWordClass(tokens, token)).join("");
  }

  private getWordClass(tokens: Tokens, token: number): string {
    const { profiles } = this;
    const word = tokens.words[token];
    if (!profiles.hasProfile(word)) profiles.computeProfile(word);
    if (profiles.positions[word] & entityPosition.content) return contentClasses[profiles.syntacticClasses[word] - 1];
    const text = getFoldedWord(tokens, token);
    const isConnector =
      getFlags(tokens, token) & (tokenFlag.connector | tokenFlag.apostrophe) || text === "d" || text === "l";
    if (isConnector) return wordClass.connector;
    return text === "-" ? wordClass.hyphen : wordClass.other;
  }
}

export function isContentClass(letter: string): boolean {
  return (contentClasses as readonly string[]).includes(letter);
}
