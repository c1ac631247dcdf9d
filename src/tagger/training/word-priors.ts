import type { HashedWeights } from "../../ml/linear/hashed-weights.ts";
import { SparseVector } from "../../ml/linear/sparse-vector.ts";
import type { Random } from "../../ml/random.ts";
import { isContent } from "../../terminology/phrase.ts";
import type { VocabularyEntry } from "../../terminology/vocabulary.ts";
import type { Language } from "../../text/languages/language.ts";
import { countBelow } from "../../text/offsets.ts";
import { Tokenizer, type Tokens } from "../../text/tokens.ts";
import { WordTable } from "../../text/words.ts";
import { extractSpellingFeatures, extractStemFeatures, maxWordFeatureCount } from "../components/ner/word-features.ts";
import {
  contentWord,
  createPartOfSpeechLookup,
  getGroupClass,
  groupClassCount,
  groupHeads,
  neighbourHeads,
  partsOfSpeech,
  punctuationWord,
  type WordPriors,
} from "../components/ner/word-priors.ts";
import type { AnnotatedDocument } from "../entity.ts";
import { WordCounts } from "./word-counts.ts";

const features = new SparseVector(maxWordFeatureCount);

export interface WordPriorSources {
  readonly language: Language;
  /** Names with UMLS groups, in this language or in one that has cognates with it. */
  readonly names: Iterable<VocabularyEntry>;
  /** Unlabelled text in this language. */
  readonly texts: Iterable<string>;
  /** Text with UMLS groups in another language. With text in this language, a tagger would overfit to these priors. */
  readonly foreignCorpus: readonly AnnotatedDocument[];
}

const softmaxOptions = { epochCount: 6, learningRate: 0.4, dropout: 0.15 };
/** The count for a word of the raw text that is in no name, or for an occurrence inside a longer mention. */
const weakCount = 0.2;
const { asName, inNames, inUse } = groupHeads;

export function fitWordPriors(sources: WordPriorSources, random: Random): WordPriors {
  const tokenizer = new Tokenizer(new WordTable());
  // The raw text is tokenized first, so that its words are in the table when `fitGroupPriors` adds negative examples.
  const neighbours = fitNeighbourPriors(sources, tokenizer, random);
  return { neighbours, groups: fitGroupPriors(sources, tokenizer, random) };
}

function fitNeighbourPriors(
  { language, texts }: WordPriorSources,
  tokenizer: Tokenizer,
  random: Random,
): HashedWeights {
  const { table } = tokenizer;
  const getPartOfSpeech = createPartOfSpeechLookup(language);
  const counts = new WordCounts(
    { ...softmaxOptions, maxFeatureCount: 30_000, headCount: 2, classCount: partsOfSpeech.length },
    (word) => table.foldedHashes[word],
  );
  for (const text of texts) {
    const { words, count } = tokenizer.tokenize(text);
    const tags = Array.from(words.subarray(0, count), (word) => getPartOfSpeech(table, word));
    for (let token = 0; token < count; token++) {
      if (tags[token] !== contentWord) continue;
      counts.getCounts(words[token], neighbourHeads.before)[tags[token - 1] ?? punctuationWord]++;
      counts.getCounts(words[token], neighbourHeads.after)[tags[token + 1] ?? punctuationWord]++;
    }
  }
  return counts.fit((word) => extractSpellingFeatures(table, word, features), random);
}

function fitGroupPriors(sources: WordPriorSources, tokenizer: Tokenizer, random: Random): HashedWeights {
  const { table } = tokenizer;
  const heads = sources.foreignCorpus.length > 0 ? [asName, inNames, inUse] : [asName, inNames];
  const counts = new WordCounts(
    { ...softmaxOptions, maxFeatureCount: 90_000, headCount: heads.length, classCount: groupClassCount },
    (word) => table.stemHashes[word],
  );
  for (const { name, group } of sources.names) countName(tokenizer.tokenize(name), getGroupClass(group), counts);
  for (const document of sources.foreignCorpus) countUses(tokenizer.tokenize(document.text), document, counts);
  for (const [foreign, translations] of Object.entries(sources.language.glossary)) {
    if (foreign.endsWith("-")) continue;
    const [word, ...english] = [foreign, ...translations].map((text) => tokenizer.tokenize(text).words[0]);
    for (const head of heads)
      addTranslationCounts(
        counts.getCounts(word, head),
        english.map((translation) => counts.getCounts(translation, head)),
      );
  }
  // A word that is in no name is a negative example.
  for (let word = 0; word < table.size; word++) {
    for (const head of [asName, inNames]) {
      const wordCounts = counts.getCounts(word, head);
      if (wordCounts.every((count) => count === 0)) wordCounts[getGroupClass()] = weakCount;
    }
  }
  return counts.fit((word) => extractStemFeatures(table, word, features), random);
}

function countName(tokens: Tokens, groupClass: number, counts: WordCounts): void {
  const words = tokens.words.subarray(0, tokens.count).filter((_, token) => isContent(tokens, token));
  for (const word of words) counts.getCounts(word, inNames)[groupClass] += 1 / words.length;
  if (words.length === 1) counts.getCounts(words[0], asName)[groupClass]++;
}

function countUses(tokens: Tokens, { annotations }: AnnotatedDocument, counts: WordCounts): void {
  const classByToken = new Int8Array(tokens.count);
  const weightByToken = new Float32Array(tokens.count).fill(1);
  for (const { group, spans } of annotations) {
    const [from, to] = spans[0].map((offset) => countBelow(tokens.starts, offset, tokens.count));
    classByToken.fill(getGroupClass(group), from, to);
    if (to - from > 1) weightByToken.fill(weakCount, from, to);
  }
  for (let token = 0; token < tokens.count; token++) {
    if (isContent(tokens, token))
      counts.getCounts(tokens.words[token], inUse)[classByToken[token]] += weightByToken[token];
  }
}

/** Adds the mean of a word's translations' counts to its `counts`. */
function addTranslationCounts(counts: Float32Array, countsByTranslation: readonly Float32Array[]): void {
  for (const translationCounts of countsByTranslation) {
    for (const [label, count] of translationCounts.entries()) counts[label] += count / countsByTranslation.length;
  }
}
