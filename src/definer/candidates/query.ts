import { emptyList } from "../../core/collections.ts";
import type { Id } from "../../owl/model/syntax.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import type { Namespace } from "../ontology-index/namespaces.ts";
import type { OntologyIndex } from "../ontology-index/ontology-index.ts";
import { extractSearchWords, type SearchWords } from "../ontology-index/term-retriever.ts";
import { type DefinitionParse, parseDefinition } from "../parsing/definition-parser.ts";
import type { FieldDoc } from "../parsing/field-doc.ts";
import { type ClassMention, type MentionFinder, resolveMentions } from "../parsing/mentions.ts";
import { computePolarity, type Polarity } from "../parsing/polarity.ts";
import { noWord, unknownWord, type Word } from "../parsing/word-interner.ts";
import { findWordPartStems } from "../parsing/word-parts.ts";
import { type NearestTerms, SimilarityScorer } from "./similarity.ts";

/** Bit flags for the locations at which a word occurs in a term. */
export const wordLocation = { label: 1, definingSentence: 2, laterSentence: 4 } as const;

/** The presence weight of a word at each location. */
const presenceByLocation = { label: 1, definingSentence: 0.8, laterSentence: 0.6 } as const;

/** The presence weight of a word that only a part of another word means. */
const wordPartStrength = { label: 0.75, definingSentence: 0.55 } as const;

export interface QueryInput {
  readonly label: string;
  readonly definition: string;
  readonly language: LanguageCode;
  /** The term itself, which is excluded as a neighbour, parent and filler. */
  readonly id?: Id;
  /** Finds the other new terms of its batch. */
  readonly batchFinder?: MentionFinder;
}

/** Vocabulary-sized arrays that are reused by successive queries. */
class QueryBuffers {
  /** The `wordLocation` flags of each word. */
  readonly locations: Uint8Array;
  /** 1 for each of the term's search words. */
  readonly hasWord: Uint8Array;
  /** 1 for each word that a part of one of the term's words means. */
  readonly wordParts: Uint8Array;
  readonly implied: Float32Array;
  readonly presence: Float32Array;
  /** The words whose `presence` is not 0. */
  readonly presentWords: Word[] = [];
  readonly scorer: SimilarityScorer;
  private searchWords: readonly Word[] = [];

  constructor({ vocabulary, retriever }: OntologyIndex) {
    this.locations = new Uint8Array(vocabulary.size);
    this.hasWord = new Uint8Array(vocabulary.size);
    this.wordParts = new Uint8Array(vocabulary.size);
    this.implied = new Float32Array(vocabulary.size);
    this.presence = new Float32Array(vocabulary.size);
    this.scorer = new SimilarityScorer(retriever);
  }

  /** Clears the previous term's data, and sets the next term's `searchWords`. */
  reset(searchWords: readonly Word[]): void {
    for (const word of this.presentWords.splice(0))
      this.locations[word] = this.wordParts[word] = this.implied[word] = this.presence[word] = 0;
    for (const word of this.searchWords) this.hasWord[word] = 0;
    for (const word of searchWords) this.hasWord[word] = 1;
    this.searchWords = searchWords;
  }

  raisePresence(word: Word, presence: number): void {
    if (this.presence[word] === 0) this.presentWords.push(word);
    this.presence[word] = Math.max(this.presence[word], presence);
  }
}

const buffersByIndex = new WeakMap<OntologyIndex, QueryBuffers>();

/** One term, parsed and compared with the existing terms. `buffers` and `scorer` are valid until the next query. */
export class Query {
  readonly ontologyIndex: OntologyIndex;
  readonly id: Id | undefined;
  readonly namespace: Namespace;
  readonly label: FieldDoc;
  readonly text: FieldDoc;
  readonly buffers: QueryBuffers;
  /** The distinct stems of the label, and their total weight. */
  readonly labelWords: readonly Word[];
  readonly labelWeight: number;
  readonly searchWords: SearchWords;
  /** The mentions in the label, then those in the definition. */
  readonly mentions: readonly ClassMention[];
  readonly parse: DefinitionParse;
  /** The polarity of the label, and that of the label and the genus phrase together. */
  readonly labelPolarity: Polarity;
  readonly polarity: Polarity;
  readonly scorer: SimilarityScorer;
  readonly nearest: NearestTerms;
  /** Those of `nearest.overall` that are in `namespace`. */
  readonly siblings: readonly Id[];
  private readonly mentionsByTarget = new Map<Id, ClassMention[]>();

  constructor(ontologyIndex: OntologyIndex, { label, definition, language, id, batchFinder }: QueryInput) {
    this.ontologyIndex = ontologyIndex;
    this.id = id;
    this.namespace = ontologyIndex.namespaces.getNamespace(id);
    this.label = ontologyIndex.parseField("label", label, language);
    this.text = ontologyIndex.parseField("definition", definition, language);
    this.buffers = buffersByIndex.get(ontologyIndex) ?? new QueryBuffers(ontologyIndex);
    buffersByIndex.set(ontologyIndex, this.buffers);
    this.labelWords = [...new Set(this.label.words)].filter((word) => word !== noWord);
    this.labelWeight = this.labelWords.reduce((sum, word) => sum + ontologyIndex.names.getWeight(word), 0) || 1;
    this.searchWords = extractSearchWords(this.label, this.text, ontologyIndex.vocabulary);
    const findMentions = (doc: FieldDoc): ClassMention[] =>
      resolveMentions(
        [...ontologyIndex.names.finder.find(doc), ...(batchFinder?.find(doc) ?? [])].filter(
          ({ target }) => target !== id,
        ),
      );
    const textMentions = findMentions(this.text);
    this.mentions = [...findMentions(this.label), ...textMentions];
    for (const mention of this.mentions) this.mentionsByTarget.getOrInsert(mention.target, []).push(mention);
    this.parse = parseDefinition(ontologyIndex, this.label, this.text, textMentions);
    this.labelPolarity = computePolarity(this.label);
    this.polarity = new Set([
      ...this.labelPolarity,
      ...computePolarity(this.text, { from: this.parse.start, to: this.parse.headEnd }),
    ]);
    this.fillWordBuffers();
    this.scorer = this.buffers.scorer;
    this.nearest = this.scorer.setQuery(this.searchWords, id);
    this.siblings = this.nearest.overall.filter(
      (other) => ontologyIndex.namespaces.getNamespace(other) === this.namespace,
    );
  }

  getMentions(target: Id): readonly ClassMention[] {
    return this.mentionsByTarget.get(target) ?? emptyList;
  }

  private addWordParts(doc: FieldDoc, strength: number): void {
    for (let token = 0; token < doc.definingEnd; token++) {
      if (!doc.isContent(token)) continue;
      for (const stem of findWordPartStems(doc.getTokenText(token), doc.language)) {
        const word = this.ontologyIndex.vocabulary.internHash(stem);
        if (word === unknownWord) continue;
        this.buffers.raisePresence(word, strength);
        this.buffers.wordParts[word] = 1;
      }
    }
  }

  private fillWordBuffers(): void {
    const { buffers, text } = this;
    const addWord = (word: Word, location: keyof typeof wordLocation): void => {
      if (word <= 0) return;
      buffers.raisePresence(word, presenceByLocation[location]);
      buffers.locations[word] |= wordLocation[location];
    };
    buffers.reset(this.searchWords.text);
    for (const word of this.labelWords) addWord(word, "label");
    for (const [token, word] of text.words.entries()) {
      addWord(word, token < text.definingEnd ? "definingSentence" : "laterSentence");
    }
    this.addWordParts(this.label, wordPartStrength.label);
    this.addWordParts(text, wordPartStrength.definingSentence);
    const addImpliedWords = (word: Word, strength: number): void => {
      for (const { item, rate } of this.ontologyIndex.retriever.getImpliedWords(word)) {
        if (rate * strength < 0.05) break;
        buffers.raisePresence(item, Math.sqrt(rate) * strength);
        buffers.implied[item] = Math.max(buffers.implied[item], rate * strength);
      }
    };
    for (const word of this.searchWords.label) addImpliedWords(word, 1);
    for (const word of text.words.slice(0, text.definingEnd)) if (word !== noWord) addImpliedWords(word, 0.5);
  }
}
