import { ensureCapacity } from "../core/collections.ts";
import { HashIndex, type SerializedHashIndex } from "../core/hash-index.ts";
import { type SerializedTextList, TextList } from "../text/text-list.ts";
import type { Tokens } from "../text/tokens.ts";
import { isContent } from "./phrase.ts";

export interface SerializedNameStems {
  readonly texts: SerializedTextList;
  readonly starts: Int32Array;
  readonly stems: Int32Array;
  readonly indexByHash: SerializedHashIndex;
}

/** The content words of each name, as stem indices. */
export class NameStems {
  readonly texts: TextList;
  /** Name `n` has the stems from `starts[n]` to `starts[n + 1]` in `stems`. */
  starts: Int32Array;
  stems: Int32Array;
  nameCount: number;
  private readonly indexByHash: HashIndex;

  constructor(serialized?: SerializedNameStems) {
    this.texts = new TextList(serialized?.texts);
    this.starts = serialized?.starts ?? new Int32Array(1);
    this.stems = serialized?.stems ?? new Int32Array(0);
    this.nameCount = this.starts.length - 1;
    this.indexByHash = new HashIndex(serialized?.indexByHash);
  }

  /** Returns the index of the stem with this hash, or -1. */
  getStemIndex(hash: number): number {
    return this.indexByHash.get(hash) - 1;
  }

  getStemCount(name: number): number {
    return this.starts[name + 1] - this.starts[name];
  }

  add(tokens: Tokens): void {
    const { table, words } = tokens;
    let offset = this.starts[this.nameCount];
    this.stems = ensureCapacity(this.stems, offset + tokens.count);
    for (let token = 0; token < tokens.count; token++) {
      if (!isContent(tokens, token)) continue;
      const hash = table.stemHashes[words[token]];
      let stem = this.getStemIndex(hash);
      if (stem < 0) {
        stem = this.texts.add(table.stemForms[words[token]]);
        this.indexByHash.set(hash, stem + 1);
      }
      this.stems[offset++] = stem;
    }
    this.starts = ensureCapacity(this.starts, ++this.nameCount + 1);
    this.starts[this.nameCount] = offset;
  }

  serialize(): SerializedNameStems {
    const { texts, starts, stems, nameCount, indexByHash } = this;
    return {
      texts: texts.serialize(),
      starts: starts.subarray(0, nameCount + 1),
      stems: stems.subarray(0, starts[nameCount]),
      indexByHash: indexByHash.serialize(),
    };
  }
}
