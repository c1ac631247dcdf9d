import { addFeatures, type HashedWeights } from "../../ml/linear/hashed-weights.ts";
import { getPaddedWidth, type SparseVector } from "../../ml/linear/sparse-vector.ts";
import { sigmoid } from "../../ml/network.ts";
import type { TokenRange } from "../../text/tokens.ts";
import type { Doc, DocEntity } from "../doc.ts";
import { readBundledFactModel } from "../formats/model-file.ts";
import type { PipelineResources } from "../pipeline.ts";
import { type FactTask, factTypesByTask } from "./tasks.ts";

export type FactResources = Pick<PipelineResources, "factModels" | "onFactPrediction">;

/** A calibrated logistic regression over hashed features for each type of fact of one task. */
export class FactClassifier {
  private readonly task: FactTask;
  private readonly resources: FactResources;
  private readonly probabilities: Float32Array;
  /** The bundled weights are read at the first prediction. */
  private weights: HashedWeights | undefined;

  constructor(task: FactTask, resources: FactResources) {
    this.task = task;
    this.resources = resources;
    this.probabilities = new Float32Array(getPaddedWidth(factTypesByTask[task].length));
    this.weights = resources.factModels?.[task];
  }

  /**
   * Returns the probability of each of the task's types. The next call overwrites the result. The other parameters
   * identify the fact that `features` describe, so that training can label it.
   */
  predict(
    features: SparseVector,
    doc: Doc,
    entity: DocEntity,
    target?: TokenRange,
    columns?: readonly number[],
  ): Float32Array {
    const { task, probabilities } = this;
    this.resources.onFactPrediction?.({ task, features, doc, entity, target, columns });
    this.weights ??= readBundledFactModel(task);
    addFeatures(this.weights, features, probabilities.fill(0), 0);
    for (let column = factTypesByTask[task].length - 1; column >= 0; column--)
      probabilities[column] = sigmoid(probabilities[column]);
    return probabilities;
  }
}

/** Returns the item of `columns` that has the highest probability. */
export function findBestColumn(probabilities: Float32Array, columns: readonly number[]): number {
  let best = columns[0];
  for (const column of columns) if (probabilities[column] > probabilities[best]) best = column;
  return best;
}
