import type { LanguageCode } from "../../text/languages/language.ts";
import type { Span } from "../../text/offsets.ts";
import { findProseBounds } from "../../text/sentences.ts";
import { getFlags, getFoldedWord, type Tokens } from "../../text/tokens.ts";
import { tokenFlag } from "../../text/words.ts";
import { cue } from "./cues.ts";
import { noWord, type Word, type WordInterner } from "./word-interner.ts";

/** Bit flags for the ways in which a text can mention a class without asserting it. */
export const modality = { hedged: 1, negated: 2, alternative: 4 } as const;

/** The tokens from `from` inclusive to `to` exclusive. */
export interface FieldRange {
  readonly from: number;
  readonly to: number;
}

/** A tokenized label or definition. Its arrays are indexed by token. */
export class FieldDoc {
  readonly field: "label" | "definition";
  readonly language: LanguageCode;
  readonly tokens: Tokens;
  readonly tokenCount: number;
  readonly words: Word[];
  readonly cues: number[];
  readonly sentences: number[];
  /** The end of the first sentence, which defines the term. */
  readonly definingEnd: number;
  /** Computed lazily, since most documents are only indexed. */
  private modalities: Uint8Array | undefined;

  /** `tokens` must use `vocabulary.table`. */
  constructor(field: FieldDoc["field"], tokens: Tokens, vocabulary: WordInterner, language: LanguageCode) {
    this.field = field;
    this.language = language;
    this.tokens = tokens;
    this.tokenCount = tokens.count;
    this.words = new Array(tokens.count);
    this.cues = new Array(tokens.count);
    this.sentences = new Array(tokens.count);
    const bounds = field === "label" ? [0, tokens.count] : findProseBounds(tokens);
    this.definingEnd = bounds[1] ?? 0;
    for (let token = 0, sentence = 0; token < tokens.count; token++) {
      if (token === bounds[sentence + 1]) sentence++;
      const cues = vocabulary.getCues(tokens, token, language);
      this.cues[token] = cues;
      this.words[token] = vocabulary.internToken(tokens, token, cues);
      this.sentences[token] = sentence;
    }
  }

  hasCue(token: number, cues: number): boolean {
    return token >= 0 && token < this.tokenCount && (this.cues[token] & cues) !== 0;
  }

  /** Returns whether `token` is a content word, such as a noun or a verb. */
  isContent(token: number): boolean {
    if (token < 0 || token >= this.tokenCount) return false;
    return this.words[token] !== noWord && !this.hasCue(token, cue.hedge | cue.negation | cue.functionWord);
  }

  isPunctuation(token: number): boolean {
    return (getFlags(this.tokens, token) & tokenFlag.punctuation) !== 0;
  }

  getTokenText(token: number): string {
    return token >= 0 && token < this.tokenCount ? getFoldedWord(this.tokens, token) : "";
  }

  getSpan({ from, to }: FieldRange): Span {
    return [this.tokens.starts[from], this.tokens.ends[to - 1]];
  }

  /** Returns whether `token` continues the adjacent phrase, as "capsule" does after "liver". */
  extendsPhrase(token: number): boolean {
    return this.isContent(token) || this.getTokenText(token) === "-" || this.getTokenText(token) === "'";
  }

  /**
   * Returns the modality flags of a range. A cue within the range is part of a name, as in "migraine without aura", and
   * is ignored.
   */
  getModality({ from, to }: FieldRange): number {
    const modalities = this.modalities ?? this.computeModalities();
    const isSuffixed = this.hasNegativeSuffix(to);
    const isAlternative =
      (modalities[from] | modalities[to - 1]) & modality.alternative && !this.hasDisjunctionInRange(from, to);
    return (
      (modalities[from] & ~modality.alternative) |
      (isSuffixed ? modality.negated : 0) |
      (isAlternative ? modality.alternative : 0)
    );
  }

  hasCueInRange(from: number, to: number, cues: number): boolean {
    for (let token = from; token < to; token++) if (this.cues[token] & cues) return true;
    return false;
  }

  /** Returns whether the word before `token` is negated by what follows it: "CD4-negative", "CD4(-)" or "CD4-". */
  hasNegativeSuffix(token: number): boolean {
    if (this.hasCue(token, cue.negativeSuffix))
      return !this.hasCue(token + 1, cue.complement) || this.isSymbol(token - 1);
    if (this.getTokenText(token) === "(") return this.isMinus(token + 1) && this.getTokenText(token + 2) === ")";
    if (!this.isMinus(token)) return false;
    if (this.hasCue(token + 1, cue.negativeSuffix)) return true;
    if (!this.isSymbol(token - 1) || !this.isAdjacent(token)) return false;
    // In "CD4-CD25+" the next marker has a sign too, unlike in "BCR-ABL1".
    if (this.isAdjacent(token + 1) && !this.isPunctuation(token + 1))
      return this.isSymbol(token + 1) && (this.getTokenText(token + 2) === "+" || this.hasNegativeSuffix(token + 2));
    // In "CD4- and CD8-positive" the hyphen is suspended.
    let next = token + 1;
    while (this.hasCue(next, cue.and | cue.or) || this.getTokenText(next) === ",") next++;
    const isSuspended =
      next > token + 1 && this.isMinus(next + 1) && this.isAdjacent(next + 2) && this.isContent(next + 2);
    return !isSuspended || this.hasNegativeSuffix(next + 1);
  }

  private isMinus(token: number): boolean {
    const text = this.getTokenText(token);
    return text === "-" || text === "−" || text === "⁻";
  }

  /** Returns whether `token` has the form of a gene symbol: it has a digit, or is an acronym. */
  private isSymbol(token: number): boolean {
    return (
      /\d/.test(this.getTokenText(token)) || (token >= 0 && (getFlags(this.tokens, token) & tokenFlag.acronym) !== 0)
    );
  }

  /** Returns whether no space precedes `token`. */
  private isAdjacent(token: number): boolean {
    return token < this.tokenCount && this.tokens.starts[token] === this.tokens.ends[token - 1];
  }

  /** A slash between words is a disjunction. Between symbols, as in "BCR/ABL1", it is not. */
  private isDisjunction(token: number): boolean {
    if (this.hasCue(token, cue.or)) return true;
    const isWord = (index: number): boolean => this.isContent(index) && !this.isSymbol(index);
    return (
      this.getTokenText(token) === "/" &&
      isWord(token - 1) &&
      isWord(token + (this.hasCue(token + 1, cue.article) ? 2 : 1))
    );
  }

  private hasDisjunctionInRange(from: number, to: number): boolean {
    for (let token = from; token < to; token++) if (this.isDisjunction(token)) return true;
    return false;
  }

  private computeModalities(): Uint8Array {
    this.modalities = new Uint8Array(this.tokenCount);
    for (let token = 0; token < this.tokenCount; token++)
      if (this.cues[token] > cue.stopWord || this.words[token] === noWord) this.propagateModality(token);
    return this.modalities;
  }

  private propagateModality(token: number): void {
    if (this.isDisjunction(token)) this.flagAlternatives(token);
    else if (this.hasCue(token, cue.negativePrefix)) {
      const next = token + (this.getTokenText(token + 1) === "-" ? 2 : 1);
      this.setModality(next, next + 1, modality.negated);
    } else if (this.hasCue(token, cue.hedge)) this.flagScope(token, modality.hedged);
    else if (this.hasCue(token, cue.negation) && this.getTokenText(token + 1) !== "only")
      this.flagScope(token, modality.negated);
    else if (
      this.hasCue(token, cue.presence) &&
      this.hasCue(token, cue.negativeSuffix) &&
      this.hasCue(token - 1, cue.auxiliary)
    ) {
      this.setModality(this.findClauseStart(token), token, modality.negated);
    }
    // In "CD4-negative in the thymus", the suffix has its operand already.
    if (this.hasCue(token, cue.negativeSuffix) && this.hasCue(token + 1, cue.complement) && !this.isMinus(token - 1))
      this.flagScope(token, modality.negated);
  }

  private flagScope(token: number, flag: number): void {
    // In "a usually benign tumour", only "benign" is hedged.
    const isAttributive = flag === modality.hedged && this.hasCue(token - 1, cue.article);
    let end = token + 1;
    while (end < this.tokenCount && !this.endsScope(token, end, flag) && !(isAttributive && end > token + 1)) end++;
    this.setModality(token + 1, end, flag);
    const isPredicate = this.hasCue(token, cue.auxiliary) || this.hasCue(token - 1, cue.auxiliary);
    const isPresenceOnly = end - token <= 4 && this.hasCue(end - 1, cue.presence);
    if (isPredicate && isPresenceOnly) this.setModality(this.findClauseStart(token), token, flag);
  }

  private endsScope(start: number, token: number, flag: number): boolean {
    const text = this.getTokenText(token);
    if (this.sentences[token] !== this.sentences[start] || text === ";" || text === ".") return true;
    if (this.hasCue(token, cue.contrast)) return true;
    if (text === ")") return !this.hasOpenParenthesis(start, token);
    const startsClause = this.hasCue(token + 1, cue.relative | cue.auxiliary);
    if (startsClause && (text === "," || this.hasCue(token, cue.and))) return true;
    return flag === modality.negated && this.hasCue(token, cue.relative);
  }

  private hasOpenParenthesis(from: number, to: number): boolean {
    for (let token = to - 1; token > from && this.getTokenText(token) !== ")"; token--) {
      if (this.getTokenText(token) === "(") return true;
    }
    return false;
  }

  private findClauseStart(token: number): number {
    let start = token;
    const isBoundary = (index: number): boolean =>
      this.getTokenText(index) === ";" || this.hasCue(index, cue.contrast | cue.relative);
    while (start > 0 && this.sentences[start - 1] === this.sentences[token] && !isBoundary(start - 1)) start--;
    return start;
  }

  /** Flags the phrase after `orToken`, the phrase before it, and the earlier items of its comma-separated list. */
  private flagAlternatives(orToken: number): void {
    const isSkippable = (token: number): boolean =>
      this.hasCue(token, cue.functionWord) && !this.hasCue(token, cue.relative);
    let start = orToken + 1;
    while (isSkippable(start)) start++;
    let end = start;
    while (this.extendsPhrase(end)) end++;
    // In "located in the heart or located in the lung", the alternatives follow the repeated words.
    if (isSkippable(end) && !this.hasCue(end, cue.and | cue.or) && this.findLastBigram(end - 1, orToken) >= 0) {
      this.flagRepeatedItems(end - 1, orToken);
      while (isSkippable(end)) end++;
      while (this.extendsPhrase(end)) end++;
    }
    let before = orToken - (this.getTokenText(orToken - 1) === "/" ? 2 : 0);
    if (/^[,(]$/.test(this.getTokenText(before - 1))) before--;
    const first = this.findPhraseStart(before);
    // In "a benign or malignant tumour", the phrases share their noun.
    const hasSharedNoun = start === orToken + 1 && end - start > 1 && this.isTextStart(first);
    let wordEnd = start + 1;
    while (this.getTokenText(wordEnd) === "-") wordEnd += 2;
    this.setModality(start, hasSharedNoun ? wordEnd : end, modality.alternative);
    for (let from = first; from < before; from = this.findPhraseStart(before)) {
      this.setModality(from, before, modality.alternative);
      while (this.hasCue(from - 1, cue.article)) from--;
      if (this.getTokenText(from - 1) !== ",") break;
      before = from - 1;
      if (this.isTextStart(this.findPhraseStart(before))) break;
    }
  }

  /**
   * Flags the earlier items of "located in skin, located in hair or located in nail", which all start with the same
   * bigram.
   */
  private flagRepeatedItems(bigramStart: number, orToken: number): void {
    let end = this.getTokenText(orToken - 1) === "," ? orToken - 1 : orToken;
    for (let index = this.findLastBigram(bigramStart, end); index >= 0; index = this.findLastBigram(bigramStart, end)) {
      for (let token = index; token < end; token++) if (this.getTokenText(token) === ",") return;
      this.setModality(index + 2, end, modality.alternative);
      if (this.getTokenText(index - 1) !== ",") return;
      end = index - 1;
    }
  }

  /** Returns the last occurrence before `limit`, in the same sentence, of the bigram that starts at `token`, or -1. */
  private findLastBigram(token: number, limit: number): number {
    for (let index = limit - 2; this.sentences[index] === this.sentences[token]; index--) {
      if (
        this.getTokenText(index) === this.getTokenText(token) &&
        this.getTokenText(index + 1) === this.getTokenText(token + 1)
      )
        return index;
    }
    return -1;
  }

  private isTextStart(token: number): boolean {
    return token === 0 || (token === 1 && this.hasCue(0, cue.article));
  }

  private findPhraseStart(end: number): number {
    let start = end;
    while (this.extendsPhrase(start - 1)) start--;
    return start;
  }

  private setModality(from: number, to: number, flag: number): void {
    const modalities = this.modalities as Uint8Array;
    for (let token = from; token < Math.min(to, this.tokenCount); token++) modalities[token] |= flag;
  }
}

/**
 * Replaces source tags such as "[WP]", the "(n)" of "A(n)" and the underscore of "located_in" by spaces, preserving
 * offsets.
 */
export function maskMarkup(text: string): string {
  if (!/[[_]|\([ns]\)/.test(text)) return text;
  return text.replace(/\[(?<=(?:[\s.]|\p{L}{3}).)[^[\]]{1,80}\](?![\p{L}-])|\((?<=\p{L}.)[ns]\)|_/gu, (markup) =>
    " ".repeat(markup.length),
  );
}
