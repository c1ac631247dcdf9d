import { type Random, shuffle } from "../random.ts";

const binCount = 64;
const maxEdgeSampleSize = 50_000;

/** Features as small integers, so that the best split comes from a histogram instead of a sort. */
export interface BinnedRows {
  readonly width: number;
  readonly cells: Uint8Array;
  /** For each feature, the maximum value of each bin but the last. */
  readonly edges: readonly Float32Array[];
}

export interface TreeOptions {
  readonly maxLeafCount: number;
  /** The fraction of the features that one tree may split on. */
  readonly featureFraction: number;
  /** Shrinks the value of a leaf with few rows. */
  readonly l2Penalty: number;
}

export interface RegressionTreeNode {
  /** The Newton step for each output. */
  readonly values: readonly number[];
  split?: {
    readonly feature: number;
    readonly bin: number;
    readonly low: RegressionTreeNode;
    readonly high: RegressionTreeNode;
  };
}

export function binRows(features: Float32Array, width: number): BinnedRows {
  const edges = Array.from({ length: width }, (_, feature) => computeBinEdges(features, width, feature));
  const cells = new Uint8Array(features.length);
  for (let cell = 0; cell < cells.length; cell++) {
    const featureEdges = edges[cell % width];
    let bin = 0;
    for (let step = binCount >> 1; step > 0; step >>= 1) {
      if (bin + step <= featureEdges.length && featureEdges[bin + step - 1] < features[cell]) bin += step;
    }
    cells[cell] = bin;
  }
  return { width, cells, edges };
}

/**
 * Returns quantile edges. A frequent value, such as 0, takes one bin, and the other values divide the remaining bins.
 */
function computeBinEdges(features: Float32Array, width: number, feature: number): Float32Array {
  const rowCount = features.length / width;
  const length = Math.min(rowCount, maxEdgeSampleSize);
  const sorted = Float32Array.from(
    { length },
    (_, index) => features[Math.floor((index * rowCount) / length) * width + feature],
  );
  sorted.sort();
  const edges: number[] = [];
  let binStart = 0;
  for (let index = 1; index < length && edges.length < binCount - 1; index++) {
    const targetBinSize = (length - binStart) / (binCount - edges.length);
    const startsLongRun = sorted[index] === sorted[Math.min(length - 1, index + Math.ceil(targetBinSize))];
    if (sorted[index] === sorted[index - 1] || (index - binStart < targetBinSize && !startsLongRun)) continue;
    edges.push(sorted[index - 1]);
    binStart = index;
  }
  return Float32Array.from(edges);
}

/** A leaf that may yet be split. */
interface OpenLeaf {
  readonly node: RegressionTreeNode;
  readonly rows: Int32Array;
  /** Sums of derivatives, by sampled feature and then by bin. */
  readonly histogram: Float64Array;
  readonly bestSplit: { gain: number; featureIndex: number; bin: number };
}

/** Grows one tree, best split first. `derivatives` holds a gradient and a Hessian for each output of each row. */
export function growTree(
  binned: BinnedRows,
  rows: Int32Array,
  derivatives: Float32Array,
  outputCount: number,
  options: TreeOptions,
  random: Random,
): RegressionTreeNode {
  const allFeatures = Int32Array.from({ length: binned.width }, (_, feature) => feature);
  const sampledFeatures = shuffle(allFeatures, random).subarray(0, Math.ceil(options.featureFraction * binned.width));
  const grower = new HistogramTreeGrower(
    binned,
    derivatives,
    2 * outputCount,
    sampledFeatures.sort(),
    options.l2Penalty,
  );
  const openLeaves = [grower.createLeaf(rows, grower.buildHistogram(rows))];
  const root = openLeaves[0].node;
  while (openLeaves.length < options.maxLeafCount) {
    const bestLeaf = openLeaves.reduce((best, leaf) => (leaf.bestSplit.gain > best.bestSplit.gain ? leaf : best));
    if (bestLeaf.bestSplit.gain <= 0) break;
    openLeaves.splice(openLeaves.indexOf(bestLeaf), 1, ...grower.splitLeaf(bestLeaf));
  }
  return root;
}

class HistogramTreeGrower {
  private readonly binned: BinnedRows;
  private readonly derivatives: Float32Array;
  private readonly derivativesPerRow: number;
  private readonly sampledFeatures: Int32Array;
  private readonly l2Penalty: number;

  constructor(
    binned: BinnedRows,
    derivatives: Float32Array,
    derivativesPerRow: number,
    sampledFeatures: Int32Array,
    l2Penalty: number,
  ) {
    this.binned = binned;
    this.derivatives = derivatives;
    this.derivativesPerRow = derivativesPerRow;
    this.sampledFeatures = sampledFeatures;
    this.l2Penalty = l2Penalty;
  }

  buildHistogram(rows: Int32Array): Float64Array {
    const { sampledFeatures, derivatives, derivativesPerRow } = this;
    const { cells, width } = this.binned;
    const histogram = new Float64Array(sampledFeatures.length * binCount * derivativesPerRow);
    for (let index = 0; index < rows.length; index++) {
      const start = rows[index] * width;
      for (let derivative = 0; derivative < derivativesPerRow; derivative += 2) {
        const gradient = derivatives[rows[index] * derivativesPerRow + derivative];
        const hessian = derivatives[rows[index] * derivativesPerRow + derivative + 1];
        for (let featureIndex = 0; featureIndex < sampledFeatures.length; featureIndex++) {
          const cell =
            (featureIndex * binCount + cells[start + sampledFeatures[featureIndex]]) * derivativesPerRow + derivative;
          histogram[cell] += gradient;
          histogram[cell + 1] += hessian;
        }
      }
    }
    return histogram;
  }

  createLeaf(rows: Int32Array, histogram: Float64Array): OpenLeaf {
    const { derivativesPerRow, l2Penalty } = this;
    const totals = new Float64Array(derivativesPerRow);
    for (let cell = 0; cell < binCount * derivativesPerRow; cell++) totals[cell % derivativesPerRow] += histogram[cell];
    const values = Array.from(
      { length: derivativesPerRow / 2 },
      (_, index) => -totals[2 * index] / (totals[2 * index + 1] + l2Penalty),
    );
    const unsplitScore = values.reduce((sum, value, index) => sum - value * totals[2 * index], 0);
    const bestSplit = { gain: 0, featureIndex: 0, bin: 0 };
    const low = new Float64Array(derivativesPerRow);
    for (let featureIndex = 0; featureIndex < this.sampledFeatures.length; featureIndex++) {
      low.fill(0);
      for (let bin = 0; bin < this.binned.edges[this.sampledFeatures[featureIndex]].length; bin++) {
        let gain = -unsplitScore;
        for (
          let derivative = 0, cell = (featureIndex * binCount + bin) * derivativesPerRow;
          derivative < derivativesPerRow;
          derivative += 2
        ) {
          low[derivative] += histogram[cell + derivative];
          low[derivative + 1] += histogram[cell + derivative + 1];
          const high = totals[derivative] - low[derivative];
          gain += (low[derivative] * low[derivative]) / (low[derivative + 1] + l2Penalty);
          gain += (high * high) / (totals[derivative + 1] - low[derivative + 1] + l2Penalty);
        }
        if (gain > bestSplit.gain + 1e-6) Object.assign(bestSplit, { gain, featureIndex, bin });
      }
    }
    return { node: { values }, rows, histogram, bestSplit };
  }

  /** Only the smaller child's histogram is built. The larger child's is obtained by subtraction. */
  splitLeaf({ node, rows, histogram, bestSplit }: OpenLeaf): [OpenLeaf, OpenLeaf] {
    const feature = this.sampledFeatures[bestSplit.featureIndex];
    const { cells, width } = this.binned;
    let lowCount = 0;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      if (cells[row * width + feature] > bestSplit.bin) continue;
      rows[index] = rows[lowCount];
      rows[lowCount++] = row;
    }
    const isLowSmaller = 2 * lowCount < rows.length;
    const [lowRows, highRows] = [rows.subarray(0, lowCount), rows.subarray(lowCount)];
    const smallerHistogram = this.buildHistogram(isLowSmaller ? lowRows : highRows);
    for (let cell = 0; cell < histogram.length; cell++) histogram[cell] -= smallerHistogram[cell];
    const low = this.createLeaf(lowRows, isLowSmaller ? smallerHistogram : histogram);
    const high = this.createLeaf(highRows, isLowSmaller ? histogram : smallerHistogram);
    node.split = { feature, bin: bestSplit.bin, low: low.node, high: high.node };
    return [low, high];
  }
}
