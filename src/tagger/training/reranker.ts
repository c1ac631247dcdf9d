import { SparseVector } from "../../ml/linear/sparse-vector.ts";
import { computeLogit, fitNetwork, type Network, type NetworkExamples, sigmoid } from "../../ml/network.ts";
import type { Random } from "../../ml/random.ts";
import { SpanCandidateGenerator } from "../components/ner/candidate-generator.ts";
import { computeLongFormScores } from "../components/ner/long-forms.ts";
import type { WordProfiles } from "../components/ner/profiles.ts";
import { getRerankerFeatureCount, RerankerFeatures } from "../components/ner/reranker-features.ts";
import { WordVectors } from "../components/ner/word-vectors.ts";
import type { SpanWeights } from "../model.ts";
import type { CorpusSegment } from "./folds.ts";

const maxStepCount = 400_000;
const scratchLearningRate = 0.01;
const adaptationSchedule = { learningRate: 0.0007, epochCount: 10 };

export function addRerankerExamples(
  segments: readonly CorpusSegment[],
  profiles: WordProfiles,
  weights: SpanWeights,
  examples: NetworkExamples,
): void {
  const vectors = new WordVectors(profiles, weights);
  const generator = new SpanCandidateGenerator(vectors);
  const input = new SparseVector(getRerankerFeatureCount(profiles.model.groups.length));
  const features = new RerankerFeatures(vectors);
  for (const { document, segmented } of segments) {
    const { bounds } = segmented;
    const longForms = computeLongFormScores(segmented, generator);
    for (let sentence = 1; sentence < bounds.length; sentence++) {
      const candidates = generator.generateCandidates(segmented, [
        { from: bounds[sentence - 1], to: bounds[sentence] },
      ]);
      features.setCandidates(candidates, longForms);
      for (const [index, { span, label }] of candidates.entries()) {
        const { from, to } = span;
        if (document.isUnlabelled(from, to)) continue;
        input.count = 0;
        features.addPhraseFeatures(candidates[index], input);
        features.addContextFeatures(index, false, input);
        examples.add(input, document.getLabels(from, to).includes(label));
      }
    }
  }
}

/** `scratchEpochCount` is the maximum number of epochs if there is no `initialNetwork`. */
export function fitReranker(
  examples: NetworkExamples,
  groupCount: number,
  scratchEpochCount: number,
  random: Random,
  initialNetwork?: Network,
): Network {
  const { learningRate, epochCount } =
    initialNetwork === undefined
      ? { learningRate: scratchLearningRate, epochCount: scratchEpochCount }
      : adaptationSchedule;
  const stepCount = Math.min(maxStepCount, epochCount * examples.labels.length);
  return fitNetwork(
    examples,
    {
      inputCount: getRerankerFeatureCount(groupCount),
      unitCount: 16,
      weightDecay: 0.0005,
      learningRate,
      stepCount,
      initialNetwork,
    },
    random,
  );
}

export function computeRerankerF1(
  reranker: Network,
  examples: NetworkExamples,
  goldEntityCount: number,
  minScore: number,
): number {
  const input = new SparseVector(reranker.inputCount);
  const activations = new Float32Array(reranker.unitCount);
  const accepted = examples.labels.filter((_, example) => {
    examples.readInput(example, input);
    return sigmoid(computeLogit(reranker, input, activations)) >= minScore;
  });
  return (2 * accepted.filter(Boolean).length) / Math.max(1, accepted.length + goldEntityCount);
}
