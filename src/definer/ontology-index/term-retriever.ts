import { sampleEvenly } from "../../core/collections.ts";
import { combineHashes, hashText } from "../../core/hash.ts";
import { HashIndex } from "../../core/hash-index.ts";
import { TfIdfIndex } from "../../ml/tf-idf.ts";
import { findTopK } from "../../ml/top-k.ts";
import type { Id } from "../../owl/model/syntax.ts";
import type { FieldDoc } from "../parsing/field-doc.ts";
import { findGenusStart, findHeadStem } from "../parsing/heads.ts";
import { noWord, unknownWord, type Word, type WordInterner } from "../parsing/word-interner.ts";
import type { Conjunct, Hierarchy } from "./hierarchy.ts";
import type { NameIndex } from "./name-index.ts";

/** Co-occurrences are estimated from a sample of at most this many terms. */
const sampleSize = 160;
const maxDescendantSampleSize = 48;
const affixLength = 4;

/** How often an item occurs among the terms that have a given word or conjunct. */
export interface Cooccurrence {
  /** A conjunct, or a word. */
  readonly item: number;
  /** The smoothed fraction of those terms that have `item`. */
  readonly rate: number;
  readonly count: number;
}

/** Statistics of the classes that assert a conjunct. Each fraction is -1 if no class asserts it. */
export interface ConjunctProfile {
  readonly leafFraction: number;
  readonly textFraction: number;
  /**
   * The mean fraction of the target's label that they contain. If it is high, a term without those words is unlikely to
   * assert the conjunct.
   */
  readonly nameInLabel: number;
  readonly nameInText: number;
  /** The words that they have in common and that few other terms have. */
  readonly commonWords: readonly Cooccurrence[];
}

const emptyProfile: ConjunctProfile = {
  leafFraction: -1,
  textFraction: -1,
  nameInLabel: -1,
  nameInText: -1,
  commonWords: [],
};

/** The words by which terms are compared. */
export interface SearchWords {
  readonly label: readonly Word[];
  /** The words of the label and the definition. */
  readonly text: readonly Word[];
  /** The head nouns of the label and of the genus. `text` includes them. */
  readonly heads: readonly [label: Word, genus: Word];
}

export function extractSearchWords(label: FieldDoc, definition: FieldDoc, vocabulary: WordInterner): SearchWords {
  const toHeadWord = (stem: number): Word => (stem === 0 ? unknownWord : vocabulary.internHash(combineHashes(3, stem)));
  const heads = [
    toHeadWord(findHeadStem(label)),
    toHeadWord(findHeadStem(definition, findGenusStart(label, definition))),
  ] as const;
  const words = addWords(label, vocabulary, new Set());
  const labelWords = [...(heads[0] === unknownWord ? words : words.add(heads[0]))];
  if (definition.tokenCount === 0) return { label: labelWords, text: labelWords, heads };
  if (heads[1] !== unknownWord) words.add(heads[1]);
  return { label: labelWords, text: [...addWords(definition, vocabulary, words)], heads };
}

/** Adds to `result` the stems, stem bigrams and, for a label, the prefixes and suffixes of long words. */
function addWords(doc: FieldDoc, vocabulary: WordInterner, result: Set<Word>): Set<Word> {
  const { table, words: wordIds } = doc.tokens;
  let previous = 0;
  for (let token = 0; token < doc.tokenCount; token++) {
    if (doc.words[token] === noWord) {
      if (doc.getTokenText(token) === "," || doc.getTokenText(token) === ".") previous = 0;
      continue;
    }
    const stem = table.stemHashes[wordIds[token]];
    result.add(doc.words[token]);
    if (previous !== 0 && doc.sentences[token] < 2) result.add(vocabulary.internHash(combineHashes(previous, stem)));
    previous = stem;
    const text = table.foldedForms[wordIds[token]];
    if (doc.field !== "label" || text.length <= affixLength + 1) continue;
    result.add(vocabulary.internHash(combineHashes(1, hashText(text, 0, affixLength + 1))));
    result.add(vocabulary.internHash(combineHashes(2, hashText(text, text.length - affixLength - 1))));
  }
  return result;
}

/** Indexes the existing terms by their words. Co-occurrence statistics are computed lazily and cached. */
export class TermRetriever {
  /** The class id of each document. */
  readonly ids: readonly Id[];
  /** The document of each class, or -1. */
  readonly documents: Int32Array;
  readonly labels: TfIdfIndex;
  /** Indexes label and definition together. */
  readonly texts: TfIdfIndex;
  private readonly hierarchy: Hierarchy;
  private readonly names: NameIndex;
  private readonly hasTextByDocument: Uint8Array;
  private readonly impliedWords: (readonly Word[] | undefined)[];
  private readonly caches = {
    label: new Map(),
    text: new Map(),
    implied: new Map(),
    cooccurrence: new Map(),
    profile: new Map(),
    descendantSample: new Map(),
  };

  constructor(
    hierarchy: Hierarchy,
    names: NameIndex,
    vocabulary: WordInterner,
    terms: readonly (SearchWords & { id: Id })[],
  ) {
    this.hierarchy = hierarchy;
    this.names = names;
    this.ids = terms.map(({ id }) => id);
    this.documents = new Int32Array(hierarchy.ontology.syntax.size).fill(-1);
    for (const [document, id] of this.ids.entries()) this.documents[id] = document;
    this.hasTextByDocument = Uint8Array.from(terms, ({ label, text }) => Number(text !== label));
    this.impliedWords = new Array(terms.length);
    const buildIndex = (field: "label" | "text"): TfIdfIndex =>
      new TfIdfIndex(
        terms.map((term) => term[field]),
        vocabulary.size,
      );
    this.labels = buildIndex("label");
    this.texts = buildIndex("text");
  }

  /** Returns the conjuncts of the terms that have `word` in `field`. */
  getConjunctsForWord(word: Word, field: "label" | "text"): readonly Cooccurrence[] {
    return this.caches[field].getOrInsertComputed(word, () =>
      countCooccurrences(this.findDocuments(word, field), 12, (document) =>
        this.hierarchy.getConjuncts(this.ids[document]),
      ),
    );
  }

  /**
   * Returns the words implied by `word` in a label: those that its terms have only in their synonyms, or in the labels
   * of their parents and fillers. For example, "hepatic" implies "liver", and "carcinoma" implies "neoplasm".
   */
  getImpliedWords(word: Word): readonly Cooccurrence[] {
    return this.caches.implied.getOrInsertComputed(word, () =>
      countCooccurrences(this.findDocuments(word, "label"), 12, (document) => {
        this.impliedWords[document] ??= this.collectRelatedWords(this.ids[document]);
        return this.impliedWords[document];
      }),
    );
  }

  /** Returns the conjuncts that are asserted by the same classes as `conjunct`. */
  getCooccurringConjuncts(conjunct: Conjunct): readonly Cooccurrence[] {
    const { hierarchy } = this;
    return this.caches.cooccurrence.getOrInsertComputed(conjunct, () =>
      countCooccurrences(hierarchy.getAssertingClasses(conjunct), 30, (id) =>
        hierarchy.getConjuncts(id).filter((other) => other !== conjunct),
      ),
    );
  }

  /** Returns the documents of a sample of the classes that assert `conjunct` and of their descendants. */
  sampleDescendantDocuments(conjunct: Conjunct): readonly number[] {
    const { hierarchy } = this;
    return this.caches.descendantSample.getOrInsertComputed(conjunct, () => {
      const descendants = new Set(sampleEvenly(hierarchy.getAssertingClasses(conjunct), sampleSize));
      for (const id of descendants) {
        if (descendants.size > sampleSize) break;
        for (const child of sampleEvenly(hierarchy.getChildren(id), 8)) descendants.add(child);
      }
      return sampleEvenly([...descendants], maxDescendantSampleSize).map((id) => this.documents[id]);
    });
  }

  getProfile(conjunct: Conjunct): ConjunctProfile {
    const { hierarchy, names, labels, texts } = this;
    if (hierarchy.getAssertingClasses(conjunct).length === 0) return emptyProfile;
    return this.caches.profile.getOrInsertComputed(conjunct, () => {
      const assertingClasses = sampleEvenly(hierarchy.getAssertingClasses(conjunct), 12);
      const computeMean = (getValue: (id: Id) => number): number =>
        assertingClasses.reduce((sum, id) => sum + getValue(id), 0) / assertingClasses.length;
      const name = names.getLabelWords(hierarchy.getTarget(conjunct));
      const sumWeights = (words: readonly Word[]): number => words.reduce((sum, word) => sum + names.weights[word], 0);
      const computeNameCoverage = (index: TfIdfIndex): number =>
        computeMean((id) => sumWeights(name.filter((word) => index.hasTerm(this.documents[id], word)))) /
        (sumWeights(name) || 1);
      const maxFrequency = 40 * hierarchy.getAssertingClasses(conjunct).length;
      const getDistinctiveWords = (id: Id): ArrayLike<Word> =>
        texts.getTerms(this.documents[id]).filter((word) => texts.getDocumentFrequency(word) < maxFrequency);
      return {
        leafFraction: computeMean((id) => Number(hierarchy.getDescendantCount(id) === 1)),
        textFraction: computeMean((id) => this.hasTextByDocument[this.documents[id]]),
        nameInLabel: computeNameCoverage(labels),
        nameInText: computeNameCoverage(texts),
        commonWords:
          assertingClasses.length > 1
            ? countCooccurrences(assertingClasses, 6, getDistinctiveWords).filter(({ count }) => count > 1)
            : [],
      };
    });
  }

  private findDocuments(word: Word, field: "label" | "text"): ArrayLike<number> {
    return word === unknownWord ? [] : (field === "label" ? this.labels : this.texts).getDocuments(word);
  }

  /** Returns the words of the synonyms, parents and fillers of `id` that are not in its label. */
  private collectRelatedWords(id: Id): Word[] {
    const { hierarchy, names } = this;
    const labelWords = names.getLabelWords(id);
    const words: Word[] = [];
    const addNewWords = (name: readonly Word[]): void => {
      for (const word of name) if (!labelWords.includes(word) && !words.includes(word)) words.push(word);
    };
    for (const conjunct of hierarchy.getConjuncts(id)) addNewWords(names.getLabelWords(hierarchy.getTarget(conjunct)));
    for (let name = names.starts[id] + 1; name < Math.min(names.ends[id], names.starts[id] + 6); name++) {
      addNewWords(names.words[name]);
    }
    return words;
  }
}

function countCooccurrences(
  terms: ArrayLike<number>,
  maxItemCount: number,
  getItems: (term: number) => ArrayLike<number>,
): Cooccurrence[] {
  const sample = sampleEvenly(terms, sampleSize);
  const indexByKey = new HashIndex();
  const [items, counts]: number[][] = [[], []];
  for (const term of sample) {
    const termItems = getItems(term);
    for (let index = 0; index < termItems.length; index++) {
      // Multiplying by an odd constant is a bijection that distributes the items over the hash index.
      const key = Math.imul(termItems[index], 0x9e3779b1);
      const itemNumber = indexByKey.get(key);
      if (itemNumber > 0) counts[itemNumber - 1]++;
      else {
        indexByKey.set(key, items.push(termItems[index]));
        counts.push(1);
      }
    }
  }
  return findTopK(counts.keys(), maxItemCount, (index) =>
    counts[index] > 0.02 * sample.length ? counts[index] : 0,
  ).map((index) => ({
    item: items[index],
    rate: counts[index] / (sample.length + 1),
    count: (counts[index] * terms.length) / sample.length,
  }));
}
