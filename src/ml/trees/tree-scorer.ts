import { sigmoid } from "../network.ts";
import type { BoostedTrees } from "./boosted-trees.ts";

/** One row per bit of an integer. */
const batchSize = 32;

const scorerByTrees = new WeakMap<BoostedTrees, TreeScorer>();

/** Returns the probability of each output for each row. `starts` are the rows' offsets in `cells`. */
export function predictProbabilities(
  trees: BoostedTrees,
  cells: Float32Array,
  starts: readonly number[],
): Float64Array {
  const scorer = scorerByTrees.get(trees) ?? new TreeScorer(trees);
  scorerByTrees.set(trees, scorer);
  return scorer.predict(cells, starts);
}

/** A set of rows is the bits of one integer, so a node sends all of its rows left or right in one step. */
class TreeScorer {
  private readonly trees: BoostedTrees;
  /**
   * The distinct thresholds, ascending for each feature. Feature `f` has those from `splitStarts[f]` to `splitStarts[f
   * + 1]`.
   */
  private readonly splitValues: Float32Array;
  private readonly splitStarts: Int32Array;
  /** By node: the index of its threshold in `splitValues`. */
  private readonly splitByNode: Int32Array;
  /** By split: the bit set of the rows whose value exceeds it. */
  private readonly rowsAboveSplit: Int32Array;
  /** Pairs of a node or leaf and the rows that have reached it. */
  private readonly queue: Int32Array;

  constructor(trees: BoostedTrees) {
    const { features, thresholds } = trees;
    const splitValues: number[] = [];
    const splitStarts: number[] = [];
    this.splitByNode = new Int32Array(features.length);
    for (const node of [...features.keys()].sort(
      (a, b) => features[a] - features[b] || thresholds[a] - thresholds[b],
    )) {
      const isNewFeature = splitStarts.length <= features[node];
      while (splitStarts.length <= features[node]) splitStarts.push(splitValues.length);
      if (isNewFeature || splitValues.at(-1) !== thresholds[node]) splitValues.push(thresholds[node]);
      this.splitByNode[node] = splitValues.length - 1;
    }
    this.trees = trees;
    this.splitValues = Float32Array.from(splitValues);
    this.splitStarts = Int32Array.from([...splitStarts, splitValues.length]);
    this.rowsAboveSplit = new Int32Array(splitValues.length);
    this.queue = new Int32Array(4 * (features.length + 1));
  }

  predict(cells: Float32Array, starts: readonly number[]): Float64Array {
    const { biases } = this.trees;
    const outputCount = biases.length;
    const sums = new Float64Array(starts.length * outputCount);
    for (let first = 0; first < starts.length; first += batchSize) {
      const rows = starts.slice(first, first + batchSize);
      this.compareWithSplits(cells, rows);
      this.addLeaves((2 ** rows.length - 1) | 0, sums.subarray(first * outputCount));
    }
    for (let index = 0; index < sums.length; index++) sums[index] = sigmoid(sums[index] + biases[index % outputCount]);
    return sums;
  }

  private compareWithSplits(cells: Float32Array, starts: readonly number[]): void {
    const { splitValues, splitStarts, rowsAboveSplit } = this;
    rowsAboveSplit.fill(0);
    for (let feature = 0; feature + 1 < splitStarts.length; feature++) {
      const first = splitStarts[feature];
      const end = splitStarts[feature + 1];
      for (let row = 0; first < end && row < starts.length; row++) {
        const value = cells[starts[row] + feature];
        if (!(value > splitValues[first])) continue;
        // A binary search with no branch to mispredict.
        let highestSplit = first;
        for (let rangeLength = end - first; rangeLength > 1; rangeLength -= rangeLength >> 1) {
          highestSplit += -Number(value > splitValues[highestSplit + (rangeLength >> 1)]) & (rangeLength >> 1);
        }
        rowsAboveSplit[highestSplit] |= 1 << row;
      }
      for (let split = end - 2; split >= first; split--) rowsAboveSplit[split] |= rowsAboveSplit[split + 1];
    }
  }

  private addLeaves(allRows: number, sums: Float64Array): void {
    const { splitByNode, rowsAboveSplit, queue } = this;
    const { roots, branches, leaves, biases } = this.trees;
    const outputCount = biases.length;
    for (let tree = 0; tree < roots.length; tree++) {
      queue[0] = roots[tree];
      queue[1] = allRows;
      for (let index = 0, end = 2; index < end; index += 2) {
        const node = queue[index];
        let rows = queue[index + 1];
        if (node >= 0) {
          const highRows = rows & rowsAboveSplit[splitByNode[node]];
          // A branch with no rows is written too, and then overwritten.
          queue[end] = branches[2 * node];
          queue[end + 1] = rows ^ highRows;
          end += 2 * Number(rows !== highRows);
          queue[end] = branches[2 * node + 1];
          queue[end + 1] = highRows;
          end += 2 * Number(highRows !== 0);
          continue;
        }
        for (; rows !== 0; rows &= rows - 1) {
          const row = 31 - Math.clz32(rows & -rows);
          for (let output = 0; output < outputCount; output++)
            sums[row * outputCount + output] += leaves[~node * outputCount + output];
        }
      }
    }
  }
}
