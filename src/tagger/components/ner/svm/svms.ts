import { combineHashes } from "../../../../core/hash.ts";
import {
  createLinearClassifier,
  type DecisionFunction,
  findBestClass,
  indexFeatures,
} from "../../../../ml/classifier.ts";
import { fitLinearSvm } from "../../../../ml/linear/linear-svm.ts";
import type { Random } from "../../../../ml/random.ts";
import type { OneVsRestSvms, SvmTaggerModel } from "./model.ts";

export interface ContextExample {
  /** Hashes. */
  readonly features: readonly number[];
  /** An index in the model's `groups`. */
  readonly group: number;
}

/** Each example is a positive for its group's SVM, and a negative for the others. */
export function fitOneVsRestSvms(
  examples: readonly ContextExample[],
  classCount: number,
  random: Random,
): OneVsRestSvms {
  const hashedRows = examples.map(({ features }) => features);
  const { rows, width } = indexFeatures(hashedRows);
  const labels = examples.map(({ group }) => group);
  const classifier = fitLinearSvm({ rows, values: new Float32Array(width).fill(1), labels, classCount }, random);
  // The classifier is linear, so its scores for no feature and for each one alone give its weights.
  const biases = Float32Array.from(classifier.decisionFunction([]));
  const weights = new Float32Array(width * classCount);
  for (let column = 0; column < width; column++) {
    weights.set(
      Array.from(classifier.decisionFunction([column]), (score, group) => score - biases[group]),
      column * classCount,
    );
  }
  return { features: Int32Array.from(new Set(hashedRows.flat())), weights, biases };
}

/** Returns a function from feature hashes to the score of each SVM. */
export function createSvmScorer({ features, weights, biases }: OneVsRestSvms): DecisionFunction {
  const columnByHash = new Map(Array.from(features, (hash, column) => [hash, column]));
  const classifier = createLinearClassifier(weights, biases);
  return (hashes) => classifier.decisionFunction([...new Set(hashes)].flatMap((hash) => columnByHash.get(hash) ?? []));
}

/** Returns the meta-classifier's input: `context`, and each binary score quantized to steps of 0.25. */
export function extractMetaFeatures(context: readonly number[], scores: ArrayLike<number>): number[] {
  const scoreFeatures = Array.from(scores, (score, group) =>
    combineHashes(group, Math.max(-6, Math.min(6, Math.floor(4 * score)))),
  );
  return [...context, ...scoreFeatures];
}

export interface SvmDecision {
  readonly group: number;
  /** The score of the group's binary SVM. */
  readonly score: number;
}

export type SvmEnsemble = Pick<SvmTaggerModel, "binary" | "meta" | "minClassScore" | "minDelta">;

/**
 * The classifier returns undefined if no SVM accepts the term, that SVM's group if one does, and otherwise the
 * combiner's choice.
 */
export function createContextClassifier(svms: SvmEnsemble): (context: readonly number[]) => SvmDecision | undefined {
  const scoreBinary = createSvmScorer(svms.binary);
  const scoreMeta = svms.meta && createSvmScorer(svms.meta);
  return (context) => {
    const scores = scoreBinary(context);
    const [bestScore, secondScore] = Array.from(scores)
      .filter((score) => score >= svms.minClassScore)
      .sort((a, b) => b - a);
    if (bestScore === undefined) return undefined;
    if (secondScore !== undefined && scoreMeta === undefined && bestScore - secondScore < svms.minDelta)
      return undefined;
    const group = findBestClass(
      secondScore === undefined || scoreMeta === undefined ? scores : scoreMeta(extractMetaFeatures(context, scores)),
    );
    return { group, score: scores[group] };
  };
}
