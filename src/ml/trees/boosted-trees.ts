import { sigmoid } from "../network.ts";
import { createSeededRandom, type Random } from "../random.ts";
import { type BinnedRows, binRows, growTree, type TreeOptions } from "./tree-growth.ts";

/** Rows of dense features, each with a binary label for each output. */
export interface DenseTrainingSet {
  readonly width: number;
  readonly outputCount: number;
  /** In row-major order. */
  readonly features: Float32Array;
  readonly labels: Uint8Array;
  readonly weights: Float32Array;
}

/** Trees whose leaves add to the log-odds of several outputs. Plain data, so that it can be serialized. */
export interface BoostedTrees {
  readonly biases: Float32Array;
  /** A node reference is the index of an internal node, or the bitwise complement of a leaf's index. */
  readonly roots: Int32Array;
  readonly features: Uint16Array;
  readonly thresholds: Float32Array;
  /** Two references per node: the child for values at or below the threshold, then the child for values above it. */
  readonly branches: Int32Array;
  /** One value for each output of each leaf. */
  readonly leaves: Float32Array;
}

export interface BoostingOptions extends TreeOptions {
  readonly treeCount: number;
  readonly learningRate: number;
  /** The approximate fraction of the rows that is sampled for each tree. */
  readonly rowFraction: number;
  readonly seed: number;
  readonly onTree?: (completedCount: number) => void;
}

/** Newton boosting of the logistic loss. */
export function fitBoostedTrees(examples: DenseTrainingSet, options: BoostingOptions): BoostedTrees {
  const { outputCount, weights } = examples;
  const random = createSeededRandom(options.seed);
  const binned = binRows(examples.features, examples.width);
  const biases = Float32Array.from({ length: outputCount }, (_, output) => computePriorLogOdds(examples, output));
  const logOdds = Float32Array.from({ length: weights.length * outputCount }, (_, cell) => biases[cell % outputCount]);
  const derivatives = new Float32Array(2 * logOdds.length);
  const ensemble = new EnsembleBuilder(outputCount);
  for (let tree = 0; tree < options.treeCount; tree++) {
    const rows = sampleByGradient(examples, logOdds, derivatives, options.rowFraction, random);
    const root = ensemble.addTree(
      growTree(binned, rows, derivatives, outputCount, options, random),
      options.learningRate,
    );
    ensemble.addScores(root, binned, logOdds);
    options.onTree?.(tree + 1);
  }
  return ensemble.build(biases, binned);
}

function computePriorLogOdds({ labels, weights, outputCount }: DenseTrainingSet, output: number): number {
  const totals = [1, 1];
  for (let row = 0; row < weights.length; row++) totals[labels[row * outputCount + output]] += weights[row];
  return Math.log(totals[1] / totals[0]);
}

/**
 * Fills `derivatives` with each row's gradients and Hessians, and samples rows in proportion to their gradient's L1
 * norm. A sampled row is weighted by the inverse of its sampling probability, which keeps every sum unbiased.
 */
function sampleByGradient(
  { labels, weights, outputCount }: DenseTrainingSet,
  logOdds: Float32Array,
  derivatives: Float32Array,
  rowFraction: number,
  random: Random,
): Int32Array {
  const gradientNorms = new Float32Array(weights.length);
  let total = 0;
  for (let row = 0; row < weights.length; row++) {
    let gradientNorm = 0;
    for (let cell = row * outputCount; cell < (row + 1) * outputCount; cell++) {
      const probability = sigmoid(logOdds[cell]);
      derivatives[2 * cell] = weights[row] * (probability - labels[cell]);
      derivatives[2 * cell + 1] = weights[row] * probability * (1 - probability);
      gradientNorm += Math.abs(derivatives[2 * cell]);
    }
    gradientNorms[row] = gradientNorm;
    total += gradientNorm;
  }
  const rows = new Int32Array(weights.length);
  let count = 0;
  for (let row = 0; row < weights.length; row++) {
    const samplingProbability = Math.min(1, rowFraction * (0.1 + (gradientNorms[row] * weights.length) / total));
    if (!(random() < samplingProbability)) continue;
    rows[count++] = row;
    for (let cell = 2 * row * outputCount; cell < 2 * (row + 1) * outputCount; cell++)
      derivatives[cell] /= samplingProbability;
  }
  return rows.subarray(0, count);
}

/** Accumulates trees, with thresholds as bin indices until `build`. */
class EnsembleBuilder {
  private readonly outputCount: number;
  private readonly roots: number[] = [];
  private readonly features: number[] = [];
  private readonly bins: number[] = [];
  private readonly branches: number[] = [];
  private readonly leaves: number[] = [];

  constructor(outputCount: number) {
    this.outputCount = outputCount;
  }

  addTree(tree: ReturnType<typeof growTree>, learningRate: number): number {
    const addNode = (node: typeof tree): number => {
      if (node.split === undefined) {
        return ~(this.leaves.push(...node.values.map((value) => learningRate * value)) / this.outputCount - 1);
      }
      const index = this.features.push(node.split.feature) - 1;
      this.bins.push(node.split.bin);
      this.branches.push(0, 0);
      this.branches[2 * index] = addNode(node.split.low);
      this.branches[2 * index + 1] = addNode(node.split.high);
      return index;
    };
    const root = addNode(tree);
    this.roots.push(root);
    return root;
  }

  addScores(root: number, { cells, width }: BinnedRows, logOdds: Float32Array): void {
    const { features, bins, branches, leaves, outputCount } = this;
    for (let row = 0; row * width < cells.length; row++) {
      let node = root;
      while (node >= 0) node = branches[2 * node + +(cells[row * width + features[node]] > bins[node])];
      for (let output = 0; output < outputCount; output++)
        logOdds[row * outputCount + output] += leaves[~node * outputCount + output];
    }
  }

  build(biases: Float32Array, { edges }: BinnedRows): BoostedTrees {
    return {
      biases,
      roots: Int32Array.from(this.roots),
      features: Uint16Array.from(this.features),
      thresholds: Float32Array.from(this.bins, (bin, node) => edges[this.features[node]][bin]),
      branches: Int32Array.from(this.branches),
      leaves: Float32Array.from(this.leaves),
    };
  }
}
