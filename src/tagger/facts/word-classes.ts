import { ensureCapacity } from "../../core/collections.ts";
import { hashText } from "../../core/hash.ts";
import { stripAccents } from "../../core/normalize.ts";
import { languageByCode } from "../../text/languages/all.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import type { WordTable } from "../../text/words.ts";

/** The class of a word that fact-words.json does not list. */
export const noClass = -1;
const minPrefixLength = 3;

/** Returns the integer that stands for a class of fact-words.json, in every language. */
export function getClassSymbol(name: string): number {
  return hashText(`<${name}>`);
}

/** Maps words to their classes in a language's fact-words.json. An exact entry wins, then the longest prefix. */
export class WordClasses {
  private readonly table: WordTable;
  private readonly classByWord = new Map<string, number>();
  /** By their first `minPrefixLength` letters, longest first. */
  private readonly prefixesByStart = new Map<string, { readonly prefix: string; readonly symbol: number }[]>();
  /** By word id: its class, or 0 if it is not yet computed. */
  private cache: Int32Array = new Int32Array(0);

  constructor(lang: LanguageCode, table: WordTable) {
    this.table = table;
    for (const [name, words] of Object.entries(languageByCode[lang].factWords)) {
      const symbol = getClassSymbol(name);
      for (const word of stripAccents(words.join(" ")).split(" ")) {
        if (word.endsWith("*"))
          this.prefixesByStart
            .getOrInsert(word.slice(0, minPrefixLength), [])
            .push({ prefix: word.slice(0, -1), symbol });
        else this.classByWord.set(word, symbol);
      }
    }
    for (const prefixes of this.prefixesByStart.values()) prefixes.sort((a, b) => b.prefix.length - a.prefix.length);
  }

  /** Returns the class symbol of the word with the id `word`, or `noClass`. */
  get(word: number): number {
    if (word >= this.cache.length) this.cache = ensureCapacity(this.cache, this.table.size);
    this.cache[word] ||= this.classify(this.table.foldedForms[word]);
    return this.cache[word];
  }

  private classify(text: string): number {
    const symbol =
      this.classByWord.get(text) ??
      this.prefixesByStart.get(text.slice(0, minPrefixLength))?.find(({ prefix }) => text.startsWith(prefix))?.symbol;
    return symbol ?? noClass;
  }
}

const classesByTable = new WeakMap<WordTable, Map<LanguageCode, WordClasses>>();

/** Returns the classes of the words of `table`. Components share the result, and so its cache. */
export function getWordClasses(lang: LanguageCode, table: WordTable): WordClasses {
  const classesByLanguage = classesByTable.getOrInsertComputed(table, () => new Map());
  return classesByLanguage.getOrInsertComputed(lang, () => new WordClasses(lang, table));
}
