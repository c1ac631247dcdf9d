import type { TokenRange } from "../../text/tokens.ts";
import type { Doc, DocEntity } from "../doc.ts";
import { FactClassifier, type FactResources } from "./classifier.ts";
import { PairFeatureExtractor } from "./pair-features.ts";
import type { FactTask } from "./tasks.ts";
import type { Candidate, UnitSequence } from "./units.ts";

const noFeatures: readonly number[] = [];

/** Estimates the probability that a span, such as a result, a date or another entity, belongs to an entity. */
export class PairClassifier {
  private readonly classifier: FactClassifier;
  private readonly extractor = new PairFeatureExtractor();

  constructor(task: FactTask, resources: FactResources) {
    this.classifier = new FactClassifier(task, resources);
  }

  /** The units of the loaded `Doc`, from which a component may compute its own features. */
  get units(): UnitSequence {
    return this.extractor.units;
  }

  /** Call it once for each `doc`, before `predict`. In a path, each of `candidates` counts as one unit. */
  load(doc: Doc, candidates: readonly TokenRange[] = []): void {
    this.extractor.load(doc, candidates);
  }

  /**
   * Returns the probability of each of the task's types. The next call overwrites the result.
   * @param extraFeatures - Up to `maxExtraFeatureCount` integers that identify the component's own features.
   */
  predict(doc: Doc, entity: DocEntity, candidate: Candidate, extraFeatures = noFeatures): Float32Array {
    const features = this.extractor.extract(doc, entity, candidate, extraFeatures);
    return this.classifier.predict(features, doc, entity, candidate, candidate.columns);
  }
}
