import { SparseVector, sumRows } from "./linear/sparse-vector.ts";
import { type Random, shuffle } from "./random.ts";

/** A binary classifier with one hidden ReLU layer. It has no biases: include an input that is always 1. */
export interface Network {
  readonly inputCount: number;
  /** A multiple of four. */
  readonly unitCount: number;
  /** A row of `unitCount` weights for each input, then a row of output weights. */
  readonly weights: Float32Array;
}

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

/** Also writes each hidden unit's pre-activation to `activations`. */
export function computeLogit(
  { inputCount, unitCount, weights }: Network,
  input: SparseVector,
  activations: Float32Array,
): number {
  sumRows(weights, unitCount, input, activations, 0);
  let logit = 0;
  for (let unit = 0; unit < unitCount; unit++) {
    // Twice the ReLU value, without a branch that would be mispredicted half the time.
    logit += weights[inputCount * unitCount + unit] * (activations[unit] + Math.abs(activations[unit]));
  }
  return logit / 2;
}

/** Sparse inputs and their labels, in flat arrays because a large corpus yields millions. */
export class NetworkExamples {
  readonly labels: boolean[] = [];
  private readonly starts: number[] = [0];
  private readonly indices: number[] = [];
  private readonly values: number[] = [];

  add(input: SparseVector, isPositive: boolean): void {
    for (let entry = 0; entry < input.count; entry++) {
      this.indices.push(input.indices[entry]);
      this.values.push(input.values[entry]);
    }
    this.starts.push(this.indices.length);
    this.labels.push(isPositive);
  }

  readInput(example: number, input: SparseVector): void {
    input.count = 0;
    for (let entry = this.starts[example]; entry < this.starts[example + 1]; entry++)
      input.add(this.indices[entry], this.values[entry]);
  }
}

export interface NetworkOptions {
  readonly inputCount: number;
  readonly unitCount: number;
  /** The total number of examples to process, over as many epochs as that takes. */
  readonly stepCount: number;
  readonly learningRate: number;
  readonly weightDecay: number;
  /** A warm start, with the same `unitCount`. Its inputs are the first inputs of the new network. */
  readonly initialNetwork?: Network;
}

const batchSize = 64;

/** Minimizes log loss with Adam and a learning rate that decays linearly to zero, so that scores are probabilities. */
export function fitNetwork(examples: NetworkExamples, options: NetworkOptions, random: Random): Network {
  const { inputCount, unitCount, stepCount, learningRate, weightDecay, initialNetwork } = options;
  const weights = Float32Array.from({ length: (inputCount + 1) * unitCount }, () => 0.4 * (random() - 0.5));
  if (initialNetwork !== undefined) {
    weights.fill(0).set(initialNetwork.weights.subarray(0, initialNetwork.inputCount * unitCount));
    weights.set(initialNetwork.weights.subarray(initialNetwork.inputCount * unitCount), inputCount * unitCount);
  }
  const network = { inputCount, unitCount, weights };
  const input = new SparseVector(inputCount);
  const activations = new Float32Array(unitCount);
  const [gradient, firstMoments, secondMoments] = [0, 1, 2].map(() => new Float64Array(weights.length));
  const order = Int32Array.from(examples.labels.keys());
  for (let step = 0; step < stepCount; step++) {
    if (step % order.length === 0) shuffle(order, random);
    const example = order[step % order.length];
    examples.readInput(example, input);
    const error = sigmoid(computeLogit(network, input, activations)) - Number(examples.labels[example]);
    accumulateGradient(network, activations, input, error, gradient);
    if ((step + 1) % batchSize !== 0) continue;
    const currentRate = learningRate * (1 - step / stepCount);
    const biasCorrection = 1 - 0.99 ** ((step + 1) / batchSize);
    for (let index = 0; index < weights.length; index++) {
      const weightGradient = gradient[index] / batchSize + weightDecay * weights[index];
      firstMoments[index] += 0.1 * (weightGradient - firstMoments[index]);
      secondMoments[index] += 0.01 * (weightGradient * weightGradient - secondMoments[index]);
      weights[index] -= (currentRate * firstMoments[index]) / (Math.sqrt(secondMoments[index] / biasCorrection) + 1e-6);
    }
    gradient.fill(0);
  }
  return network;
}

function accumulateGradient(
  network: Network,
  activations: Float32Array,
  input: SparseVector,
  error: number,
  gradient: Float64Array,
): void {
  const { inputCount, unitCount, weights } = network;
  const { indices, values, count } = input;
  for (let unit = 0; unit < unitCount; unit++) {
    if (activations[unit] <= 0) continue;
    gradient[inputCount * unitCount + unit] += error * activations[unit];
    const unitGradient = error * weights[inputCount * unitCount + unit];
    for (let entry = 0; entry < count; entry++)
      gradient[indices[entry] * unitCount + unit] += values[entry] * unitGradient;
  }
}
