import { ensureCapacity } from "../core/collections.ts";
import { combineHashes, hashText } from "../core/hash.ts";
import { HashIndex, type SerializedHashIndex } from "../core/hash-index.ts";
import type { EncoderIdentity } from "../ml/encoder/encoder.ts";
import { type SerializedTextList, TextList } from "../text/text-list.ts";

export interface SerializedConcepts {
  readonly ids: SerializedTextList;
  readonly indexByHash: SerializedHashIndex;
  readonly firstNameByConcept: Int32Array;
  readonly sourceByConcept: Uint16Array;
}

/** A vocabulary's concepts, indexed from 0. */
export class Concepts {
  readonly ids: TextList;
  firstNameByConcept: Int32Array;
  /**
   * The first vocabulary file that has the concept. Concepts of one source compete for a mention; concepts of different
   * sources may both be correct.
   */
  sourceByConcept: Uint16Array;
  /** Maps the hash of an id to its concept index plus 1. */
  private readonly indexByHash: HashIndex;

  constructor(serialized?: SerializedConcepts) {
    this.ids = new TextList(serialized?.ids);
    this.indexByHash = new HashIndex(serialized?.indexByHash);
    this.firstNameByConcept = serialized?.firstNameByConcept ?? new Int32Array(0);
    this.sourceByConcept = serialized?.sourceByConcept ?? new Uint16Array(0);
  }

  /**
   * Returns the concept index of `id`. For a new id, `name` and `source` are recorded as its first name and its source.
   */
  intern(id: string, name: number, source: number): number {
    const key = this.findKey(id);
    const entry = this.indexByHash.get(key);
    if (entry !== 0) return entry - 1;
    const concept = this.ids.add(id);
    this.indexByHash.set(key, concept + 1);
    this.firstNameByConcept = ensureCapacity(this.firstNameByConcept, concept + 1);
    this.sourceByConcept = ensureCapacity(this.sourceByConcept, concept + 1);
    this.firstNameByConcept[concept] = name;
    this.sourceByConcept[concept] = source;
    return concept;
  }

  /** Returns the concept index of `id`, or -1. */
  indexOf(id: string): number {
    return this.indexByHash.get(this.findKey(id)) - 1;
  }

  /** Returns the key of `id` in `indexByHash`, which is unused if the id is new. */
  private findKey(id: string): number {
    // Rehash on collision: a million ids have about a hundred colliding pairs.
    for (let key = hashText(id); ; key = combineHashes(key, 1)) {
      const entry = this.indexByHash.get(key);
      if (entry === 0 || this.ids.get(entry - 1) === id) return key;
    }
  }

  serialize(): SerializedConcepts {
    const { ids, indexByHash, firstNameByConcept, sourceByConcept } = this;
    return {
      ids: ids.serialize(),
      indexByHash: indexByHash.serialize(),
      firstNameByConcept: firstNameByConcept.subarray(0, ids.size),
      sourceByConcept: sourceByConcept.subarray(0, ids.size),
    };
  }
}

/** The embedding of the first name of each concept, as plain data that is stored in an index file. */
export interface LabelVectors {
  readonly encoder: EncoderIdentity;
  /** The encoder's input text, by concept. */
  readonly labels: SerializedTextList;
  /** One row per concept, quantized to a quarter of the size. A row times its scale is the embedding. */
  readonly rows: Int8Array;
  readonly scales: Float32Array;
}
