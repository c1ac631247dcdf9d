import { countBits } from "../../core/collections.ts";
import { HashIndex, type SerializedHashIndex } from "../../core/hash-index.ts";
import { buildPostings, createPostingsFromLists, type Postings } from "../../ml/postings.ts";

/** Names as sets of terms, as plain data. A term's id is its index in this index. */
export interface SerializedTermIndex {
  /** Maps a term to its id plus 1. */
  readonly idByTerm: SerializedHashIndex;
  /** A name's head comes first. */
  readonly termIdsByName: Postings;
  /** Each name is listed under its rarest term, and under its second rarest if it may lack one. */
  readonly namesByTermId: Postings;
  /** By index in `namesByTermId.items`: the name's `computeTermMask`, which rejects most names without reading them. */
  readonly termMasks: Int32Array;
}

/** A shorter name that lacks a term has too little left to identify it. */
const minLengthWithMissingTerm = 3;

/** Finds the names whose terms occur in a query. */
export class TermIndex {
  readonly data: SerializedTermIndex;
  private readonly idByTerm: HashIndex;

  constructor(data: SerializedTermIndex) {
    this.data = data;
    this.idByTerm = new HashIndex(data.idByTerm);
  }

  get termCount(): number {
    return this.data.namesByTermId.starts.length - 1;
  }

  /** Returns -1 if no name has `term`. */
  getTermId(term: number): number {
    return this.idByTerm.get(term) - 1;
  }

  getTermCount(name: number): number {
    const { starts } = this.data.termIdsByName;
    return starts[name + 1] - starts[name];
  }

  /**
   * Returns the names that have no term outside `termIds`. If `allowsMissingTerm`, a long name may have one, other than
   * its head.
   */
  findContainedNames(termIds: readonly number[], allowsMissingTerm = false): number[] {
    const { namesByTermId, termMasks } = this.data;
    const { starts, items } = namesByTermId;
    const absentMask = ~computeTermMask(termIds);
    const maxMissingCount = allowsMissingTerm ? 1 : 0;
    const names: number[] = [];
    for (const termId of termIds) {
      for (let posting = starts[termId], end = starts[termId + 1]; posting < end; posting++) {
        if (countBits(termMasks[posting] & absentMask) > maxMissingCount) continue;
        const name = items[posting];
        if (this.isContained(name, termIds, allowsMissingTerm) && !names.includes(name)) names.push(name);
      }
    }
    return names;
  }

  private isContained(name: number, termIds: readonly number[], allowsMissingTerm: boolean): boolean {
    const { starts, items } = this.data.termIdsByName;
    let mayLackTerm = allowsMissingTerm && this.getTermCount(name) >= minLengthWithMissingTerm;
    for (let offset = starts[name]; offset < starts[name + 1]; offset++) {
      if (termIds.includes(items[offset])) continue;
      if (!mayLackTerm || offset === starts[name]) return false;
      mayLackTerm = false;
    }
    return true;
  }
}

/** Returns a 32-bit Bloom filter of `termIds`. */
function computeTermMask(termIds: readonly number[]): number {
  let mask = 0;
  for (const termId of termIds) mask |= 1 << (termId & 31);
  return mask;
}

/** Each name's head comes first. A name with no terms is never found. */
export function buildTermIndex(termsByName: readonly (readonly number[])[]): TermIndex {
  const idByTerm = new HashIndex();
  const nameCounts: number[] = [];
  const internTerm = (term: number): number => {
    if (idByTerm.get(term) === 0) idByTerm.set(term, nameCounts.push(0));
    const termId = idByTerm.get(term) - 1;
    nameCounts[termId]++;
    return termId;
  };
  const termIdsByName = termsByName.map((terms) => [...new Set(terms)].map(internTerm));
  const namesByTermId = buildPostings(nameCounts.length, (add) => {
    for (const [name, termIds] of termIdsByName.entries()) {
      const byRarity = termIds.toSorted((a, b) => nameCounts[a] - nameCounts[b]);
      for (const termId of byRarity.slice(0, termIds.length >= minLengthWithMissingTerm ? 2 : 1)) add(termId, name);
    }
  });
  return new TermIndex({
    idByTerm: idByTerm.serialize(),
    termIdsByName: createPostingsFromLists(termIdsByName),
    namesByTermId,
    termMasks: namesByTermId.items.map((name) => computeTermMask(termIdsByName[name])),
  });
}
