import { hashText } from "../../../core/hash.ts";
import { HashIndex } from "../../../core/hash-index.ts";
import type { FuzzySearch, QueryWord } from "../../../terminology/fuzzy.ts";
import { isContent } from "../../../terminology/phrase.ts";
import { isDiscriminator } from "../../../terminology/substitutes.ts";
import { languageByCode } from "../../../text/languages/all.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import { stemWord } from "../../../text/normal-form.ts";
import { getFoldedWord, type Tokens } from "../../../text/tokens.ts";
import { tokenFlag, type WordTable } from "../../../text/words.ts";

/** The minimum lengths of the two parts into which a compound is split for translation. */
const minSuffixLength = 4;
const minPrefixLength = 3;

/** Converts mentions from one word table to fuzzy search queries, in which each word has its English translations. */
export class FuzzyQueryBuilder {
  /** By stem. A prefix keeps its hyphen. */
  private readonly translations = new Map<string, string[]>();
  /** The `hashText` of each key of `translations`. It rejects a suffix before that is sliced. */
  private readonly translatedHashes = new HashIndex();
  /** Omitted from queries, since a name in another language or word order lacks them. */
  private readonly stopWords: ReadonlySet<string>;
  private readonly fuzzy: FuzzySearch;
  private readonly minOverlap: number;
  /** By stem, after its prefix if it has one. */
  private readonly queryWordByStem = new Map<string, QueryWord>();
  /** For words with no prefix. A stop word is null. */
  private readonly queryWordById: (QueryWord | null | undefined)[] = [];

  constructor(lang: LanguageCode, fuzzy: FuzzySearch, minOverlap: number) {
    this.minOverlap = minOverlap;
    this.fuzzy = fuzzy;
    const { determiner, preposition } = languageByCode[lang].functionWords;
    this.stopWords = new Set([...determiner, ...preposition].filter((word) => !isDiscriminator(stemWord(word))));
    for (const [word, englishForms] of Object.entries(languageByCode[lang].glossary)) {
      const key = word.endsWith("-") ? word : stemWord(word);
      this.translations.set(key, [...(this.translations.get(key) ?? []), ...englishForms.map(stemWord)]);
      this.translatedHashes.set(hashText(key), 1);
    }
  }

  buildQuery(mention: Tokens): QueryWord[] {
    const { table, words, count } = mention;
    const query: QueryWord[] = [];
    for (let token = 0; token < count; token++) {
      const isHyphenated =
        token + 2 < count &&
        (mention.flags[token + 1] & tokenFlag.punctuation) !== 0 &&
        getFoldedWord(mention, token + 1) === "-";
      const prefix = isHyphenated ? this.translations.get(`${getFoldedWord(mention, token)}-`)?.[0] : undefined;
      if (prefix !== undefined) token += 2;
      else if (!isContent(mention, token)) continue;
      const word =
        prefix === undefined
          ? this.getUnprefixedQueryWord(table, words[token])
          : this.getQueryWord(table.stemForms[words[token]], prefix);
      if (word !== null) query.push(word);
    }
    return query;
  }

  private getUnprefixedQueryWord(table: WordTable, id: number): QueryWord | null {
    while (this.queryWordById.length <= id) this.queryWordById.push(undefined);
    const cached = this.queryWordById[id];
    if (cached !== undefined) return cached;
    this.queryWordById[id] = this.stopWords.has(table.lowercaseForms[id])
      ? null
      : this.getQueryWord(table.stemForms[id], "");
    return this.queryWordById[id];
  }

  private getQueryWord(stem: string, prefix: string): QueryWord {
    return this.queryWordByStem.getOrInsertComputed(prefix === "" ? stem : `${prefix}-${stem}`, () =>
      this.fuzzy.createQueryWord(
        this.listStemForms(stem).map((form) => prefix + form),
        this.minOverlap,
      ),
    );
  }

  /** A compound is translated by its suffix: "microchirurgie" is "microsurgery". */
  private listStemForms(stem: string): string[] {
    if (this.translations.size === 0) return [stem];
    for (
      let splitOffset = 0;
      splitOffset === 0 || splitOffset + minSuffixLength <= stem.length;
      splitOffset = Math.max(minPrefixLength, splitOffset + 1)
    ) {
      if (this.translatedHashes.get(hashText(stem, splitOffset)) === 0) continue;
      const englishForms = this.translations.get(stem.slice(splitOffset));
      if (englishForms !== undefined)
        return [stem, ...englishForms.map((suffix) => stem.slice(0, splitOffset) + suffix)];
    }
    return [stem];
  }
}
