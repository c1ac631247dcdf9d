import { combineHashes, hashSuffix } from "../../../core/hash.ts";
import type { TokenRange, Tokens } from "../../../text/tokens.ts";
import { tokenFlag } from "../../../text/words.ts";
import type { Doc } from "../../doc.ts";
import { type Candidate, reservedSymbol, type UnitSequence } from "../../facts/units.ts";
import { getClassSymbol, getWordClasses, noClass, type WordClasses } from "../../facts/word-classes.ts";

/** The seed of the hashes of each feature template. models/facts-relation.model depends on these values. */
const template = {
  between: 1,
  pair: 2,
  path: 3,
  before: 4,
  after: 5,
  frame: 6,
  suffix: 7,
  nestedTarget: 8,
  hasNestedTarget: 9,
  counts: 10,
  edge: 11,
} as const;

const filler = getClassSymbol("filler");
const maxPathLength = 12;
const maxExactPathLength = 5;
const maxOuterLength = 5;
const suffixLength = 4;

/**
 * Extracts what relations add to the features of a pair: mostly those of the sentence as a sequence of word classes,
 * entity types and punctuation, which is the same for many wordings and for both languages.
 */
export class RelationFeatureExtractor {
  private features: number[] = [];
  private readonly units: UnitSequence;
  private readonly tokens: Tokens;
  private readonly classes: WordClasses;
  /** The hash of the target's kind and side. */
  private pairType = 0;

  /** `units` must be loaded with `doc`. */
  constructor({ lang, tokens }: Doc, units: UnitSequence) {
    this.units = units;
    this.tokens = tokens;
    this.classes = getWordClasses(lang, tokens.table);
  }

  /** `targets` are all those of the sentence. */
  extract(condition: TokenRange, target: Candidate, targets: readonly Candidate[]): readonly number[] {
    const isConditionFirst = condition.from <= target.from;
    const left = isConditionFirst ? condition : target;
    const right = isConditionFirst ? target : condition;
    this.features = [];
    if (left.to > right.from) return this.features;
    this.pairType = combineHashes(target.kind, Number(isConditionFirst));
    const { table, words } = this.tokens;
    const head = table.singularForms[words[condition.to - 1]];
    this.features.push(combineHashes(template.suffix, hashSuffix(head, suffixLength)));
    this.addCompetitors(condition, target, targets);
    const first = this.addPath(left.to, right.from);
    const before = this.addOuterContext(template.before, left.from, -1);
    const after = this.addOuterContext(template.after, right.to - 1, 1);
    this.add(template.frame, combineHashes(before, first));
    this.add(template.frame, combineHashes(first + 1, after));
    return this.features;
  }

  private addCompetitors(condition: TokenRange, target: Candidate, targets: readonly Candidate[]): void {
    let earlierCount = 0;
    let laterCount = 0;
    let hasNestedTarget = false;
    for (const other of targets) {
      if (other.kind !== target.kind || other === target) continue;
      if (other.from >= condition.from && other.to <= condition.to) hasNestedTarget = true;
      else if (other.from < condition.from) earlierCount++;
      else laterCount++;
    }
    this.add(template.hasNestedTarget, Number(hasNestedTarget));
    this.add(template.counts, 3 * Math.min(earlierCount, 2) + Math.min(laterCount, 2));
  }

  /** Returns the hash of the path if it is short, and otherwise its first symbol. */
  private addPath(from: number, to: number): number {
    let length = 0;
    let first = 0;
    let previous = 0;
    let pathHash = 0;
    for (let token = from; token < to && length < maxPathLength; token = this.units.ends[token]) {
      const symbol = this.getSymbol(token);
      if (symbol === noClass || symbol === previous) continue;
      this.add(template.between, symbol);
      this.add(template.pair, combineHashes(previous, symbol));
      pathHash = combineHashes(pathHash, symbol);
      if (length++ === 0) first = symbol;
      previous = symbol;
    }
    this.add(template.edge, previous);
    this.add(template.edge, combineHashes(first, previous));
    if (length <= maxExactPathLength) this.add(template.path, pathHash);
    return length <= 2 ? pathHash : first;
  }

  /** Adds the symbols next to `anchor` in the direction `step`, and returns the nearest. */
  private addOuterContext(seed: number, anchor: number, step: 1 | -1): number {
    const { units } = this;
    let nearest: number = reservedSymbol.boundary;
    let length = 0;
    for (
      let token = anchor + step;
      length < maxOuterLength;
      token = step > 0 ? units.ends[token] : units.starts[token] - 1
    ) {
      if (units.getSymbolNear(token, anchor) === reservedSymbol.boundary) break;
      const symbol = this.getSymbol(token);
      if (symbol === noClass) continue;
      this.add(seed, symbol);
      if (length === 0) nearest = symbol;
      if (length++ === 1) this.add(seed, combineHashes(nearest, symbol));
    }
    this.add(seed, nearest + 1);
    return nearest;
  }

  /** Returns the entity type, the punctuation mark or the word class at `token`, or `noClass` for a word to skip. */
  private getSymbol(token: number): number {
    const { units, tokens } = this;
    if (units.isCollapsed(token) || tokens.flags[token] & tokenFlag.punctuation) return units.symbols[token];
    const symbol = this.classes.get(tokens.words[token]);
    return symbol === filler ? noClass : symbol;
  }

  private add(seed: number, hash: number): void {
    this.features.push(combineHashes(this.pairType + seed, hash));
  }
}
