import { ensureCapacity } from "../../core/collections.ts";
import { combineHashes, hashText } from "../../core/hash.ts";
import type { TokenRange } from "../../text/tokens.ts";
import type { Doc, DocEntity } from "../doc.ts";
import { getTokenColumns, numberKey } from "./token-columns.ts";

/** A span that may be tied to an entity: a result, a dosage, a date, or another entity. */
export interface Candidate extends TokenRange {
  /** A small integer or a hash that the component chooses, such as one for numbers and another for qualitative words. */
  readonly kind: number;
  /** The indices of the task's types that can apply. Default: all. */
  readonly columns?: readonly number[];
}

/** The symbols that are not hashes. The bundled fact models depend on these values. */
export const reservedSymbol = { boundary: 1, number: numberKey, candidate: 3 } as const;

const symbolByType = new Map<string, number>();
/** The number of groups of input entities is unbounded. */
const maxCachedTypes = 1000;

/** Returns the symbol of an entity's domain, or else of its group. */
export function getEntitySymbol({ domain, group }: DocEntity): number {
  return getTypeSymbol(domain ?? group);
}

export function getTypeSymbol(type: string): number {
  return symbolByType.get(type) ?? addTypeSymbol(type);
}

function addTypeSymbol(type: string): number {
  if (symbolByType.size > maxCachedTypes) symbolByType.clear();
  return symbolByType.getOrInsert(type, combineHashes(1, hashText(type)));
}

/**
 * A `Doc` as a sequence of units. A unit is a candidate, an outermost entity, or any other token. The arrays are indexed
 * by token, and are valid until the next `load`.
 */
export class UnitSequence {
  /** The hash of the token's stem, or `reservedSymbol.number`. */
  wordKeys: Int32Array = new Int32Array(0);
  /** The symbol of the token's unit. It differs from the word key inside an entity or a candidate. */
  symbols: Int32Array = new Int32Array(0);
  /** The first token of the token's unit, and the token after its last. */
  starts: Int32Array = new Int32Array(0);
  ends: Int32Array = new Int32Array(0);
  /** The index of the token's sentence. */
  sentences: Int32Array = new Int32Array(0);
  /** The first later token that follows a line break or a column gap, or else `count`. */
  nextBreaks: Int32Array = new Int32Array(0);
  count = 0;
  /** Each element is its own index. */
  private indices: Int32Array = new Int32Array(0);

  load(doc: Doc, candidates: readonly TokenRange[]): void {
    const { count } = doc.tokens;
    const { wordKeys, sentences, nextBreaks } = getTokenColumns(doc);
    if (this.indices.length <= count) this.indices = ensureCapacity(this.indices, count + 1).map((_, index) => index);
    const { indices } = this;
    this.count = count;
    this.wordKeys = wordKeys;
    this.sentences = sentences;
    this.nextBreaks = nextBreaks;
    this.symbols = copyInto(wordKeys.subarray(0, count), this.symbols);
    this.starts = copyInto(indices.subarray(0, count), this.starts);
    this.ends = copyInto(indices.subarray(1, count + 1), this.ends);
    this.collapseEntities(doc.entities);
    for (const { from, to } of candidates) this.setUnit(from, to, reservedSymbol.candidate);
  }

  private collapseEntities(entities: readonly DocEntity[]): void {
    let end = 0;
    for (const entity of entities) {
      if (entity.to <= end) continue;
      this.setUnit(Math.max(end, entity.from), entity.to, getEntitySymbol(entity));
      end = entity.to;
    }
  }

  /** Whether `token` is in an entity or a candidate. */
  isCollapsed(token: number): boolean {
    return this.symbols[token] !== this.wordKeys[token];
  }

  /** Returns the symbol at `token`, or `reservedSymbol.boundary` if it is outside the sentence of `anchor`. */
  getSymbolNear(token: number, anchor: number): number {
    const isInSentence = token >= 0 && token < this.count && this.sentences[token] === this.sentences[anchor];
    return isInSentence ? this.symbols[token] : reservedSymbol.boundary;
  }

  private setUnit(from: number, to: number, symbol: number): void {
    const { symbols, starts, ends } = this;
    for (let token = from; token < to; token++) {
      symbols[token] = symbol;
      starts[token] = from;
      ends[token] = to;
    }
  }
}

/** Returns `buffer`, or a larger array, which starts with `values`. */
function copyInto(values: Int32Array, buffer: Int32Array): Int32Array {
  const copy = ensureCapacity(buffer, values.length);
  copy.set(values);
  return copy;
}
