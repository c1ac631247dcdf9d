import { HashIndex } from "../../core/hash-index.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import type { Tokens } from "../../text/tokens.ts";
import { tokenFlag, WordTable } from "../../text/words.ts";
import { cue, getCuesByWord } from "./cues.ts";

/** A stem, a pair of stems or an affix, numbered from 1. */
export type Word = number;

/** Represents every word that does not occur in the ontology. */
export const unknownWord: Word = 0;

/** Represents punctuation and function words. */
export const noWord: Word = -1;

/** Assigns consecutive integers to the words of one ontology, so that per-word data can be stored in arrays. */
export class WordInterner {
  readonly table: WordTable = new WordTable();
  /** The hash of each word. */
  readonly hashes: number[] = [0];
  private readonly wordByHash: HashIndex = new HashIndex();
  private readonly cuesByLanguage: Record<LanguageCode, number[]> = { en: [], fr: [] };
  private isFrozen = false;

  get size(): number {
    return this.hashes.length;
  }

  /** After this call, new words map to `unknownWord`. */
  freeze(): void {
    this.isFrozen = true;
  }

  internHash(hash: number): Word {
    const existingWord = this.wordByHash.get(hash);
    if (existingWord !== 0 || this.isFrozen) return existingWord;
    this.wordByHash.set(hash, this.hashes.length);
    return this.hashes.push(hash) - 1;
  }

  /** Returns the token's cue flags. A capital letter or an acronym, as in "hepatitis A" or "OR", has none. */
  getCues({ words, table }: Tokens, token: number, language: LanguageCode): number {
    const cuesByWord = this.cuesByLanguage[language];
    while (cuesByWord.length <= words[token])
      cuesByWord.push(getCuesByWord(language).get(table.lowercaseForms[cuesByWord.length]) ?? 0);
    const cues = cuesByWord[words[token]];
    if (cues === 0 || table.flags[words[token]] & tokenFlag.hasLowerCase) return cues;
    const isAfterOpeningPunctuation = token === 1 && (table.flags[words[0]] & tokenFlag.punctuation) !== 0;
    const isSentenceStart = token === 0 || isAfterOpeningPunctuation || table.foldedForms[words[token - 1]] === ".";
    return isSentenceStart && table.foldedForms[words[token]].length === 1 ? cues : 0;
  }

  /** Returns the token's stem, or `noWord`. A negation counts as a word, since "without" distinguishes two names. */
  internToken({ words, table }: Tokens, token: number, cues: number): Word {
    const isStopWord = table.flags[words[token]] & tokenFlag.punctuation || cues & cue.functionWord;
    return isStopWord && !(cues & (cue.negation | cue.negativePrefix))
      ? noWord
      : this.internHash(table.stemHashes[words[token]]);
  }
}
