import type { HashedWeights } from "../../ml/linear/hashed-weights.ts";
import { fitSoftmax, type SoftmaxOptions } from "../../ml/linear/softmax.ts";
import type { SparseVector } from "../../ml/linear/sparse-vector.ts";
import type { Random } from "../../ml/random.ts";

/** Counts each word's classes for several output heads, and fits a model that predicts them for any word. */
export class WordCounts {
  private readonly options: SoftmaxOptions;
  private readonly getKey: (word: number) => number;
  private readonly rowByKey = new Map<number, { word: number; counts: Float32Array }>();

  /** Words with the same key share their counts. */
  constructor(options: SoftmaxOptions, getKey: (word: number) => number) {
    this.options = options;
    this.getKey = getKey;
  }

  /** Returns a mutable view of the counts of `word` for `head`, by class. */
  getCounts(word: number, head: number): Float32Array {
    const { headCount, classCount } = this.options;
    let row = this.rowByKey.get(this.getKey(word));
    if (row === undefined) {
      row = { word, counts: new Float32Array(headCount * classCount) };
      this.rowByKey.set(this.getKey(word), row);
    }
    return row.counts.subarray(head * classCount, (head + 1) * classCount);
  }

  fit(extractFeatures: (word: number) => SparseVector, random: Random): HashedWeights {
    const examples = Array.from(this.rowByKey.values(), ({ word, counts }) => {
      const { indices, count } = extractFeatures(word);
      return { features: indices.slice(0, count), counts };
    });
    return fitSoftmax(examples, this.options, random);
  }
}
