import { combineHashes, hashText } from "../../core/hash.ts";
import type { SparseVector } from "../../ml/linear/sparse-vector.ts";
import { gapKind, type TokenRange, type Tokens } from "../../text/tokens.ts";
import { tokenFlag } from "../../text/words.ts";
import type { Doc, DocEntity } from "../doc.ts";
import { FeatureBuilder } from "./feature-builder.ts";
import { type Candidate, getEntitySymbol, reservedSymbol, UnitSequence } from "./units.ts";

/** The seed of the hashes of each feature template. The bundled fact models depend on these values. */
const template = {
  extra: 1,
  types: 2,
  entityWord: 3,
  entityName: 4,
  candidateWord: 5,
  outerType: 6,
  leftContext: 7,
  rightContext: 8,
  distance: 9,
  path: 10,
  skeleton: 11,
  edge: 12,
  coreWord: 13,
  outerWord: 14,
  wordPair: 15,
  corePath: 16,
  coreEdge: 17,
  coreLength: 18,
  competitors: 19,
  punctuation: 20,
  layout: 21,
  nestedPosition: 22,
  leftWindow: 23,
} as const;

const direction = { entityFirst: 1, candidateFirst: 2, overlapping: 3 } as const;
/** Later units between a pair are ignored, which bounds the feature count. */
const maxPathLength = 40;
const maxExactPathLength = 6;
const maxNameLength = 5;
const leftWindowLength = 5;
/** In a skeleton, a run of longer words is one symbol, which leaves the punctuation and the function words. */
const maxFunctionWordLength = 4;
const [comma, semicolon, colon, openingBracket, closingBracket] = [",", ";", ":", "(", ")"].map((mark) =>
  hashText(mark),
);
export const maxExtraFeatureCount = 64;

/** Maps 0 to 4 to themselves, and larger counts to buckets of exponentially growing size. */
function getBucket(count: number): number {
  // The bit length of a square is `Math.floor(2 * Math.log2(count)) + 1`.
  return count < 5 ? count : 32 - Math.clz32(count * count);
}

/** Extracts the features of an entity and a candidate: their types and words, the path between them, and the layout. */
export class PairFeatureExtractor {
  readonly units = new UnitSequence();
  private readonly features = new FeatureBuilder(256);
  /** The symbols of the units between the pair, and the first token of each. */
  private readonly path = new Int32Array(maxPathLength);
  private readonly pathTokens = new Int32Array(maxPathLength);
  private pathLength = 0;
  /** Every feature of a pair is conjoined with its direction. */
  private direction = 0;
  /** The hash of the entity's type and the candidate's kind. */
  private types = 0;
  private languageHash = 0;

  /** Call it once for each `doc`, before `extract`. In a path, each of `candidates` counts as one unit. */
  load(doc: Doc, candidates: readonly TokenRange[]): void {
    this.units.load(doc, candidates);
    this.languageHash = hashText(doc.lang);
  }

  /** The next call overwrites the result. */
  extract({ tokens }: Doc, entity: DocEntity, candidate: Candidate, extraFeatures: readonly number[]): SparseVector {
    const isEntityFirst = entity.from <= candidate.from;
    const left = isEntityFirst ? entity : candidate;
    const right = isEntityFirst ? candidate : entity;
    this.types = combineHashes(getEntitySymbol(entity), candidate.kind);
    if (left.to > right.from) this.direction = direction.overlapping;
    else this.direction = isEntityFirst ? direction.entityFirst : direction.candidateFirst;
    this.add(template.types, 0);
    this.add(template.types, this.types);
    this.add(template.types, combineHashes(this.types, this.languageHash));
    for (let index = 0; index < Math.min(extraFeatures.length, maxExtraFeatureCount); index++)
      this.addUndirected(template.extra, extraFeatures[index]);
    this.addArguments(entity, candidate);
    if (this.direction === direction.overlapping) this.addNestedPosition(entity, candidate);
    else {
      this.addContext(left, right);
      this.readPath(left.to, right.from);
      this.addPath();
      this.addSkeleton(tokens);
      this.addPunctuation();
      this.addCore(this.units.symbols[left.to - 1], this.units.symbols[right.from]);
      this.addLayout(tokens, left, right);
    }
    return this.features.build();
  }

  private addArguments(entity: DocEntity, candidate: Candidate): void {
    const { wordKeys, symbols, starts, ends } = this.units;
    let name = 0;
    for (let token = entity.from; token < Math.min(entity.to, entity.from + maxNameLength); token++) {
      name = combineHashes(name, wordKeys[token]);
      this.addUndirected(template.entityWord, wordKeys[token]);
    }
    this.add(template.entityName, name);
    for (let token = candidate.from; token < Math.min(candidate.to, candidate.from + maxNameLength); token++)
      this.addUndirected(template.candidateWord, wordKeys[token]);
    if (starts[entity.from] < entity.from || ends[entity.from] > entity.to)
      this.add(template.outerType, combineHashes(1, symbols[entity.from]));
    if (starts[candidate.from] < candidate.from || ends[candidate.from] > candidate.to)
      this.add(template.outerType, combineHashes(2, symbols[candidate.from]));
  }

  private addNestedPosition(entity: TokenRange, candidate: TokenRange): void {
    const { wordKeys } = this.units;
    const position = 3 * Math.sign(candidate.from - entity.from) + Math.sign(candidate.to - entity.to);
    this.add(template.nestedPosition, combineHashes(this.types, position));
    if (candidate.from > entity.from) this.add(template.leftContext, wordKeys[candidate.from - 1]);
    if (candidate.to < entity.to) this.add(template.rightContext, wordKeys[candidate.to]);
  }

  /** Adds the units before `left` and after `right`, in their sentences. */
  private addContext(left: TokenRange, right: TokenRange): void {
    const { units } = this;
    let leftHash = 0;
    for (let distance = 1, token = left.from - 1; distance <= leftWindowLength; distance++) {
      const symbol = units.getSymbolNear(token, left.from);
      leftHash = combineHashes(leftHash, symbol);
      if (distance <= 2) this.add(template.leftContext, leftHash);
      if (symbol === reservedSymbol.boundary) break;
      this.add(template.leftWindow, symbol);
      token = units.starts[token] - 1;
    }
    const next = units.getSymbolNear(right.to, right.to - 1);
    this.add(template.rightContext, next);
    if (next === reservedSymbol.boundary) return;
    this.add(template.rightContext, combineHashes(next, units.getSymbolNear(units.ends[right.to], right.to)));
  }

  private readPath(from: number, to: number): void {
    const { symbols, ends } = this.units;
    let length = 0;
    for (let token = from; token < to && length < maxPathLength; token = ends[token]) {
      this.pathTokens[length] = token;
      this.path[length++] = symbols[token];
    }
    this.pathLength = length;
  }

  private addPath(): void {
    const { path, pathLength: length, types } = this;
    for (let index = 1; index < length; index++)
      this.add(template.wordPair, combineHashes(path[index - 1], path[index]));
    this.add(template.distance, getBucket(length));
    this.add(template.distance, combineHashes(types, getBucket(length)));
    if (length <= maxExactPathLength) {
      const pathHash = this.hashPath(0, length);
      this.add(template.path, pathHash);
      this.add(template.path, combineHashes(types, pathHash));
    }
    if (length === 0) return;
    this.add(template.edge, combineHashes(1, path[0]));
    this.add(template.edge, combineHashes(2, path[length - 1]));
    if (length > 1) {
      this.add(template.edge, combineHashes(combineHashes(3, path[0]), path[1]));
      this.add(template.edge, combineHashes(combineHashes(4, path[length - 2]), path[length - 1]));
    }
  }

  private addSkeleton({ starts, ends, flags }: Tokens): void {
    const { path, pathTokens, pathLength: length, units } = this;
    if (length > 2 * maxExactPathLength) return;
    let skeletonHash = 0;
    let isInWordRun = false;
    for (let index = 0; index < length; index++) {
      const token = pathTokens[index];
      const isContentWord =
        !units.isCollapsed(token) &&
        (flags[token] & tokenFlag.punctuation) === 0 &&
        ends[token] - starts[token] > maxFunctionWordLength;
      if (!(isContentWord && isInWordRun))
        skeletonHash = combineHashes(skeletonHash, isContentWord ? 0 : path[index]) + 1;
      isInWordRun = isContentWord;
    }
    this.add(template.skeleton, skeletonHash);
  }

  private addPunctuation(): void {
    const { path, pathLength: length } = this;
    if (length === 0) return;
    let commaCount = 0;
    let bracketBalance = 0;
    let separatorBits = 0;
    for (let index = 0; index < length; index++) {
      const symbol = path[index];
      if (symbol === comma) commaCount++;
      else if (symbol === openingBracket) bracketBalance++;
      else if (symbol === closingBracket) bracketBalance--;
      else if (symbol === semicolon) separatorBits |= 1;
      else if (symbol === colon) separatorBits |= 2;
    }
    this.add(template.punctuation, 4 * Math.min(commaCount, 3) + separatorBits);
    this.add(template.punctuation, 100 + Math.sign(bracketBalance));
  }

  /**
   * The core of a path lies between the last unit of the left type and the next unit of the right type. It is the same
   * for every pair of two lists: "due to" in "rash and fever due to A or B".
   */
  private addCore(leftSymbol: number, rightSymbol: number): void {
    const { path, pathLength: length } = this;
    let from = 0;
    let leftCount = 0;
    let rightCount = 0;
    for (let index = 0; index < length; index++) {
      if (path[index] === rightSymbol) rightCount++;
      if (path[index] !== leftSymbol) continue;
      leftCount++;
      from = index + 1;
    }
    let to = from;
    while (to < length && path[to] !== rightSymbol) to++;
    for (let index = 0; index < length; index++)
      this.add(index >= from && index < to ? template.coreWord : template.outerWord, path[index]);
    const lists = 3 * classifyList(from, leftCount) + classifyList(length - to, rightCount);
    const competitors = 4 * Math.min(leftCount, 3) + Math.min(rightCount, 3);
    this.add(template.competitors, competitors);
    this.add(template.competitors, combineHashes(this.types, competitors));
    this.add(template.coreLength, combineHashes(lists, getBucket(to - from)));
    if (to - from <= maxExactPathLength) {
      const coreHash = this.hashPath(from, to);
      this.add(template.corePath, coreHash);
      this.add(template.corePath, combineHashes(lists + 1, coreHash));
    }
    if (from === to) return;
    this.add(template.coreEdge, combineHashes(lists, path[from]));
    this.add(template.coreEdge, combineHashes(-1 - lists, path[to - 1]));
  }

  /** Adds the sentence boundaries, line breaks, bullets and table columns between the pair. */
  private addLayout(tokens: Tokens, left: TokenRange, right: TokenRange): void {
    const { gaps, flags } = tokens;
    let lineCount = 0;
    let columnCount = 0;
    let breakBits = 0;
    const { nextBreaks, sentences } = this.units;
    const lastToken = Math.min(right.from, left.to + 4 * maxPathLength);
    for (let token = nextBreaks[left.to - 1]; token <= lastToken; token = nextBreaks[token]) {
      if (gaps[token] < gapKind.lineBreak) {
        columnCount++;
        continue;
      }
      lineCount++;
      if (gaps[token] === gapKind.blankLine) breakBits |= 1;
      if (flags[token] & tokenFlag.bullet) breakBits |= 2;
    }
    const sentenceCount = sentences[right.from] - sentences[left.to - 1];
    const breaks = 16 * getBucket(sentenceCount) + 4 * Math.min(lineCount, 3) + breakBits;
    const startsLine = left.from === 0 || gaps[left.from] >= gapKind.lineBreak;
    const endsLine = right.to === tokens.count || gaps[right.to] >= gapKind.lineBreak;
    this.add(template.layout, combineHashes(breaks, Math.min(columnCount, 3)));
    this.add(template.layout, combineHashes(breaks, 4 + 2 * Number(startsLine) + Number(endsLine)));
    if (breaks > 0) this.add(template.layout, combineHashes(breaks, this.types));
  }

  private hashPath(from: number, to: number): number {
    let hash = 0;
    for (let index = from; index < to; index++) hash = combineHashes(hash, this.path[index]);
    return hash;
  }

  private add(seed: number, hash: number): void {
    this.features.add(4 * seed + this.direction, hash);
  }

  private addUndirected(seed: number, hash: number): void {
    this.features.add(4 * seed, hash);
  }
}

/** Returns 0 if there is no unit, 1 if the items are as dense as in a list, and otherwise 2. */
function classifyList(unitCount: number, itemCount: number): number {
  if (unitCount === 0) return 0;
  return unitCount <= 3 * itemCount ? 1 : 2;
}
