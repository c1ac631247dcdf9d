import { ensureCapacity } from "../core/collections.ts";
import { addFeatures, type HashedWeights } from "../ml/linear/hashed-weights.ts";
import { SparseVector } from "../ml/linear/sparse-vector.ts";
import { scoreLanguageMarkers } from "../text/language-markers.ts";
import type { LanguageCode } from "../text/languages/language.ts";
import type { Tokens } from "../text/tokens.ts";
import { tokenFlag, type WordTable } from "../text/words.ts";
import { extractSpellingFeatures, maxWordFeatureCount } from "./components/ner/word-features.ts";

/** A per-word language classifier. General-purpose detectors need a sentence, and a note may be two medical words. */
export interface LanguageModel {
  readonly languages: readonly LanguageCode[];
  readonly weights: HashedWeights;
}

const maxSampledTokenCount = 100;
/** The samples are read in this many passes over the text. */
const passCount = 4;
/** In log-odds. After a pass, a language with this lead over every other is the result. A word gives about 3. */
const decisiveLead = 40;
/** With a smaller lead, the words are about as likely in another language, so word lists and typography count too. */
const minReliableLead = 3;
const features = new SparseVector(maxWordFeatureCount);

export function isLanguageEvidence(table: WordTable, word: number): boolean {
  return (table.flags[word] & (tokenFlag.punctuation | tokenFlag.number)) === 0;
}

/** Returns the spelling features of `word`, and whether it has an accent. The next call overwrites the result. */
export function extractLanguageFeatures(table: WordTable, word: number): SparseVector {
  extractSpellingFeatures(table, word, features);
  features.add(table.lowercaseForms[word] === table.foldedForms[word] ? 1 : 2, 1);
  return features;
}

export class LanguageDetector {
  private readonly model: LanguageModel;
  /** By word id, then language. */
  private scores: Float32Array = new Float32Array(0);
  private isScored: Uint8Array = new Uint8Array(0);

  constructor(model: LanguageModel) {
    this.model = model;
  }

  /** All `Tokens` passed to one detector must share one word table. */
  detect(tokens: Tokens): LanguageCode {
    const { table, words, count } = tokens;
    const { languages, weights } = this.model;
    this.scores = ensureCapacity(this.scores, table.size * weights.width);
    this.isScored = ensureCapacity(this.isScored, table.size);
    const totals = languages.map(() => 0);
    const stride = Math.ceil(count / maxSampledTokenCount);
    for (let pass = 0; pass < passCount && computeLead(totals) < decisiveLead; pass++) {
      for (let sample = pass; sample * stride < count; sample += passCount) {
        // The offset within each stride varies, or a text with repeated lines could give the same word every time.
        const word = words[Math.min(count - 1, sample * stride + (sample % stride))];
        if (isLanguageEvidence(table, word)) this.addWordScores(table, word, totals);
      }
    }
    if (computeLead(totals) < minReliableLead)
      for (const [index, lang] of languages.entries()) totals[index] += scoreLanguageMarkers(tokens, lang);
    return languages[totals.indexOf(Math.max(...totals))];
  }

  private addWordScores(table: WordTable, word: number, totals: number[]): void {
    const { weights } = this.model;
    const offset = word * weights.width;
    if (this.isScored[word] === 0) addFeatures(weights, extractLanguageFeatures(table, word), this.scores, offset);
    this.isScored[word] = 1;
    for (let index = 0; index < totals.length; index++) totals[index] += this.scores[offset + index];
  }
}

/** Returns the highest of `totals` minus the second highest. */
function computeLead(totals: readonly number[]): number {
  let highest = -Infinity;
  let second = -Infinity;
  for (const total of totals) {
    second = Math.max(second, Math.min(highest, total));
    highest = Math.max(highest, total);
  }
  return highest - second;
}
