import { DirectMappedCache } from "../../../core/cache.ts";
import { updateHighHash } from "../../../core/fingerprints.ts";
import { prefetchQueue } from "../../../core/prefetch.ts";
import { SparseVector, sumRows } from "../../../ml/linear/sparse-vector.ts";
import { computeLogit, type Network } from "../../../ml/network.ts";
import type { RerankerFeatures } from "./reranker-features.ts";
import type { EntitySpan, SpanCandidate } from "./span-list.ts";

const phraseCacheSize = 1 << 15;

/**
 * Computes a candidate's log-odds. Most features depend only on its phrase and label, so their weighted sum is cached
 * as an extra input row of the network.
 */
export class SpanReranker {
  private readonly features: RerankerFeatures;
  private readonly network: Network;
  /** The memory of `network.weights`, for `prefetchQueue`. */
  private readonly packedWeights: Int32Array;
  private readonly rowCache = new DirectMappedCache(phraseCacheSize, 0);
  private readonly input: SparseVector;
  private readonly activations: Float32Array;

  constructor({ inputCount, unitCount, weights }: Network, features: RerankerFeatures) {
    this.features = features;
    this.network = { inputCount, unitCount, weights: new Float32Array(weights.length + phraseCacheSize * unitCount) };
    this.network.weights.set(weights);
    this.packedWeights = new Int32Array(this.network.weights.buffer);
    this.input = new SparseVector(inputCount);
    this.activations = new Float32Array(unitCount);
  }

  /** Prefetches what `scoreCandidate` reads. */
  prefetch(candidates: readonly SpanCandidate[]): void {
    const { rowCache, features } = this;
    const { unitCount } = this.network;
    for (let index = 0; index < candidates.length; index++)
      rowCache.enqueuePrefetch(rowCache.getSlot(hashCandidate(candidates[index])));
    prefetchQueue.flush(rowCache.data);
    const uncachedSpans: EntitySpan[] = [];
    for (let index = 0; index < candidates.length; index++) {
      const { span } = candidates[index];
      const high = hashCandidate(candidates[index]);
      const slot = rowCache.getSlot(high);
      prefetchQueue.addRow(this.getRow(slot) * unitCount, unitCount);
      if (!rowCache.hasKey(slot, span.low, high)) uncachedSpans.push(span);
    }
    prefetchQueue.flush(this.packedWeights);
    features.prefetchPriors(uncachedSpans);
  }

  /** Returns the logit. `index` and `asOutermost` are as for `RerankerFeatures.addContextFeatures`. */
  scoreCandidate(candidate: SpanCandidate, index: number, asOutermost: boolean): number {
    const { input } = this;
    const row = this.getPhraseRow(candidate);
    input.count = 0;
    input.add(row, 1);
    this.features.addContextFeatures(index, asOutermost, input);
    return computeLogit(this.network, input, this.activations);
  }

  private getPhraseRow(candidate: SpanCandidate): number {
    const { input, rowCache } = this;
    const { unitCount, weights } = this.network;
    const high = hashCandidate(candidate);
    const slot = rowCache.getSlot(high);
    const row = this.getRow(slot);
    if (rowCache.acquireSlot(slot, candidate.span.low, high)) {
      input.count = 0;
      this.features.addPhraseFeatures(candidate, input);
      sumRows(weights, unitCount, input, weights, row * unitCount);
    }
    return row;
  }

  /** Returns the row of the network that caches the sum for `slot`. */
  private getRow(slot: number): number {
    return this.network.inputCount + 1 + slot;
  }
}

/** Returns the high half of the fingerprint of the candidate's phrase and label. */
function hashCandidate({ span, label }: SpanCandidate): number {
  return updateHighHash(span.high ^ label, span.low);
}
