import { combineHashes, hashText } from "../../../core/hash.ts";
import { SparseVector } from "../../../ml/linear/sparse-vector.ts";
import { gapKind, type Tokens } from "../../../text/tokens.ts";
import { tokenFlag } from "../../../text/words.ts";
import type { Doc, DocEntity } from "../../doc.ts";
import { getEntitySymbol, getTypeSymbol, reservedSymbol, UnitSequence } from "../../facts/units.ts";
import { getClassSymbol, getWordClasses, noClass, type WordClasses } from "../../facts/word-classes.ts";

/** The seed of the hashes of each feature template. models/facts-status.model depends on these values. */
const template = {
  type: 1,
  neighbour: 2,
  neighbourClass: 3,
  window: 4,
  cue: 5,
  cueWord: 6,
  cueDistance: 7,
  cuePath: 8,
  cueBarriers: 9,
  cueContext: 10,
  cueEdge: 11,
  cueBetween: 12,
  cuePair: 13,
  heading: 14,
  entityWord: 15,
  cueModifier: 16,
  sharedUnit: 17,
} as const;

/** The classes of the words that can state that a condition is resolved. */
const resolutionClasses = ["resolve", "improve", "stop", "complete", "longer"];
const resolutionCues: ReadonlySet<number> = new Set(resolutionClasses.map(getClassSymbol));
/** The classes of the words that can state a status, or end the scope of one that does. */
const cues: ReadonlySet<number> = new Set(
  [
    ...resolutionClasses,
    ...["start", "prescribe", "change", "direction", "switch", "allergy", "tolerate", "avoid", "continue", "not"],
  ].map(getClassSymbol),
);
const [filler, conjunction, negation, modal, conditional] = ["filler", "and", "not", "modal", "if"].map(getClassSymbol);
const drug = getTypeSymbol("drug");
const [comma, semicolon, colon] = [",", ";", ":"].map((mark) => hashText(mark));

/** In tokens. */
const maxCueDistance = 40;
const maxCuesPerSide = 3;
const maxModifierDistance = 4;
const windowLength = 6;
const maxExactPathLength = 4;
const maxHeadingLength = 8;
/** In tokens. A heading further from the entity is ignored. */
const maxHeadingDistance = 150;

function isResolutionCue(wordClass: number): boolean {
  return wordClass !== noClass && resolutionCues.has(wordClass);
}

/** Extracts the features of an entity's status: the nearest cues on each side, how they connect to it, and its heading. */
export class StatusFeatureExtractor {
  private readonly features = new SparseVector(256);
  private readonly units = new UnitSequence();
  private doc!: Doc;
  private tokens!: Tokens;
  private classes!: WordClasses;
  private entityType = 0;
  /** The tokens from the last window of `hasResolutionCue` up to this one have no resolution cue. */
  private scannedEnd = 0;

  /** Call it once for each `doc`, before the other methods. */
  load(doc: Doc): void {
    this.doc = doc;
    this.tokens = doc.tokens;
    this.classes = getWordClasses(doc.lang, doc.tokens.table);
    this.units.load(doc, []);
    this.scannedEnd = 0;
  }

  /**
   * Whether the entity's sentence has a word that can state a resolution, within `maxCueDistance`. Call it in text
   * order.
   */
  hasResolutionCue({ from, to }: DocEntity): boolean {
    const { bounds } = this.doc;
    const sentence = this.units.sentences[from];
    const end = Math.min(bounds[sentence + 1], to + maxCueDistance);
    let token = Math.max(this.scannedEnd, bounds[sentence], from - maxCueDistance);
    while (token < end && !isResolutionCue(this.getClass(token))) token++;
    this.scannedEnd = token;
    return token < end;
  }

  /** The next call overwrites the result. */
  extract(entity: DocEntity): SparseVector {
    const { from, to } = entity;
    this.features.count = 0;
    this.entityType = getEntitySymbol(entity);
    this.add(template.type, 0, this.units.symbols[from]);
    this.add(template.entityWord, 0, this.units.wordKeys[to - 1]);
    this.addWindow(from, -1);
    this.addWindow(to - 1, 1);
    const leftCue = this.addCues(from, -1);
    const rightCue = this.addCues(to - 1, 1);
    this.add(template.cuePair, leftCue, rightCue);
    this.addHeading(from, leftCue === noClass && rightCue === noClass);
    return this.features;
  }

  private addWindow(anchor: number, step: 1 | -1): void {
    const { units } = this;
    let wordHash = 0;
    let classHash = 0;
    for (let distance = 1, token = anchor + step; distance <= windowLength; distance++) {
      const isInSentence = this.isInSentence(token, anchor);
      const symbol = isInSentence ? this.getLexicalSymbol(token) : reservedSymbol.boundary;
      wordHash = combineHashes(wordHash, symbol);
      classHash = combineHashes(classHash, isInSentence ? this.getAbstractSymbol(token) : symbol);
      if (distance <= 2) this.add(template.neighbour, step, wordHash);
      if (distance <= 3) this.add(template.neighbourClass, step, classHash);
      if (!isInSentence) break;
      this.add(template.window, step, symbol);
      token = step > 0 ? units.ends[token] : units.starts[token] - 1;
    }
  }

  /** Adds the features of the nearest cues in the direction `step`. Returns the class of the first, or `noClass`. */
  private addCues(anchor: number, step: 1 | -1): number {
    let firstCue = noClass;
    let earlierCues = 0;
    let cueCount = 0;
    for (let distance = 1; distance <= maxCueDistance && cueCount < maxCuesPerSide; distance++) {
      const token = anchor + step * distance;
      if (!this.isInSentence(token, anchor)) break;
      if (!this.isCue(token)) continue;
      const modifier = this.findModifier(token);
      const wordClass = this.getClass(token) + modifier;
      const cue = combineHashes(wordClass, cueCount === 0 ? step : 2 * step);
      earlierCues = combineHashes(earlierCues, wordClass);
      this.add(template.cue, step, earlierCues);
      this.add(template.cueWord, cueCount === 0 ? step : 0, this.units.wordKeys[token] + modifier);
      if (cueCount === 0) this.add(template.cueModifier, step, modifier);
      // As in "penicillin allergy", the entity may be nested in another that contains the cue.
      if (this.units.starts[token] === this.units.starts[anchor]) this.add(template.sharedUnit, 0, wordClass);
      this.addCueContext(cue, token, step);
      this.addCuePath(cue, anchor, token, cueCount === 0);
      if (cueCount++ === 0) firstCue = wordClass;
    }
    return firstCue;
  }

  /** Returns the class of a word that negates the cue at `cueToken` or makes it conditional, or else 0. */
  private findModifier(cueToken: number): number {
    const { flags } = this.tokens;
    for (
      let token = cueToken - 1;
      token >= cueToken - maxModifierDistance && this.isInSentence(token, cueToken);
      token--
    ) {
      const wordClass = this.getClass(token);
      if (wordClass === negation || wordClass === modal || wordClass === conditional) return wordClass;
      const isPunctuation =
        (flags[token] & (tokenFlag.punctuation | tokenFlag.hyphenOrApostrophe)) === tokenFlag.punctuation;
      if (isPunctuation || wordClass === conjunction || this.units.isCollapsed(token)) break;
    }
    const start = this.doc.bounds[this.units.sentences[cueToken]];
    return this.getClass(start) === conditional ? conditional : 0;
  }

  /** Adds the symbols on each side of a cue. The far side tells whether the cue has another entity of its own. */
  private addCueContext(cue: number, token: number, step: 1 | -1): void {
    const far = this.findContentSymbol(token, step);
    const near = this.findContentSymbol(token, step > 0 ? -1 : 1);
    this.add(template.cueContext, cue, far);
    this.add(template.cueContext, cue + 1, near);
    this.add(template.cueContext, cue + 2, combineHashes(near, far));
  }

  /** Adds the path from `anchor` to the cue at `cueToken`, without the rest of the list that the entity is in. */
  private addCuePath(cue: number, anchor: number, cueToken: number, isNearest: boolean): void {
    const step = Math.sign(cueToken - anchor);
    let pathHash = 0;
    let length = 0;
    let previous = noClass;
    let first = noClass;
    let barriers = 0;
    for (let token = anchor + step; token !== cueToken; token += step) {
      const symbol = this.getAbstractSymbol(token);
      if (symbol === filler || symbol === previous || this.tokens.flags[token] & tokenFlag.apostrophe) continue;
      previous = symbol;
      if (first === noClass) first = symbol;
      barriers |= this.getBarrierBit(token, symbol);
      if (symbol === this.entityType) [pathHash, length] = [1, 0];
      else [pathHash, length] = [combineHashes(pathHash, symbol), length + 1];
      if (isNearest && Math.abs(token - anchor) <= 2 * windowLength) this.add(template.cueBetween, cue, symbol);
    }
    const distance = 32 - Math.clz32(Math.abs(cueToken - anchor));
    this.add(template.cueDistance, cue, distance);
    this.add(template.cueBarriers, cue, barriers);
    this.add(template.cueEdge, cue, first);
    if (length <= maxExactPathLength) this.add(template.cuePath, cue, pathHash);
  }

  private getBarrierBit(token: number, symbol: number): number {
    if (symbol === this.entityType) return 1;
    if (symbol === comma) return 2;
    if (symbol === conjunction) return 4;
    if (symbol === semicolon || this.tokens.gaps[token] >= gapKind.lineBreak) return 8;
    return this.units.isCollapsed(token) ? 16 : 0;
  }

  /** Adds the cues of the heading of the entity's paragraph or list: a short line without an entity, or a label. */
  private addHeading(from: number, hasNoCue: boolean): void {
    const { bounds } = this.doc;
    for (let sentence = this.units.sentences[from]; sentence >= 0; sentence--) {
      const start = bounds[sentence];
      if (from - start > maxHeadingDistance) return;
      const end = this.findHeadingEnd(start, Math.min(from, bounds[sentence + 1]), bounds[sentence + 1] <= from);
      for (let token = start; token < end; token++) {
        if (!this.isCue(token)) continue;
        const wordClass = this.getClass(token);
        this.add(template.heading, Number(hasNoCue), wordClass);
        this.add(template.heading, 2 + Number(end === bounds[sentence + 1]), wordClass);
      }
      if (end > start || (this.tokens.gaps[start] === gapKind.blankLine && !this.followsHeading(sentence))) return;
    }
  }

  /** Whether the previous sentence ends in a colon, or is a paragraph that may be a heading. */
  private followsHeading(sentence: number): boolean {
    if (sentence === 0) return false;
    const [start, end] = [this.doc.bounds[sentence - 1], this.doc.bounds[sentence]];
    if (this.units.wordKeys[end - 1] === colon) return true;
    return (
      (start === 0 || this.tokens.gaps[start] === gapKind.blankLine) && this.findHeadingEnd(start, end, true) === end
    );
  }

  /** Returns the end of the heading that the tokens `[start, end)` begin with, or `start` if there is none. */
  private findHeadingEnd(start: number, end: number, isWholeSentence: boolean): number {
    const { units, tokens } = this;
    if (isWholeSentence && units.wordKeys[end - 1] === colon) return Math.min(end, start + 2 * maxHeadingLength);
    for (let token = start; token < Math.min(end, start + maxHeadingLength); token++) {
      if (units.symbols[token] === this.entityType) return start;
      if (units.wordKeys[token] === colon) return token + 1;
    }
    const isLine =
      isWholeSentence && tokens.gaps[end] >= gapKind.lineBreak && !(tokens.flags[end - 1] & tokenFlag.terminal);
    return isLine && end - start <= maxHeadingLength ? end : start;
  }

  /** Returns the abstract symbol of the nearest token in the direction `step` that is not a filler. */
  private findContentSymbol(anchor: number, step: 1 | -1): number {
    for (let token = anchor + step; this.isInSentence(token, anchor); token += step) {
      const symbol = this.getAbstractSymbol(token);
      if (symbol !== filler && !(this.tokens.flags[token] & tokenFlag.apostrophe)) return symbol;
    }
    return reservedSymbol.boundary;
  }

  /** A cue retains its word even if it is tagged as an entity, as "allergy" may be. */
  private getLexicalSymbol(token: number): number {
    return this.isCue(token) ? this.units.wordKeys[token] : this.units.symbols[token];
  }

  /** Returns the entity type, the punctuation mark, the number symbol or the word class at `token`. */
  private getAbstractSymbol(token: number): number {
    const { units, tokens } = this;
    const isWord =
      !units.isCollapsed(token) && (tokens.flags[token] & (tokenFlag.punctuation | tokenFlag.number)) === 0;
    return isWord || this.isCue(token) ? this.getClass(token) : units.symbols[token];
  }

  /** A drug's name is no cue, even if it starts like one, as "Augmentin" does. */
  private isCue(token: number): boolean {
    const wordClass = this.getClass(token);
    return wordClass !== noClass && cues.has(wordClass) && this.units.symbols[token] !== drug;
  }

  private getClass(token: number): number {
    return this.classes.get(this.tokens.words[token]);
  }

  private isInSentence(token: number, anchor: number): boolean {
    return this.units.getSymbolNear(token, anchor) !== reservedSymbol.boundary;
  }

  private add(seed: number, first: number, second: number): void {
    this.features.add(combineHashes(combineHashes(seed, first), second), 1);
  }
}
