import {
  type ConfusionCounts,
  computeScores,
  createConfusionCounts,
  type Scores,
} from "../../ml/evaluation/metrics.ts";
import { computeOverlap } from "../../text/offsets.ts";
import type { FactAnnotation } from "../entity.ts";
import { type FactType, factTypesByTask } from "../facts/tasks.ts";

/** By type of fact, for the types that the corpora annotate. */
export type FactScores = Readonly<Partial<Record<FactType, Scores>>>;

/** Matches facts one to one. Two match if they have the same type, and their entities overlap, as do their targets. */
export class FactScorer {
  private readonly countsByType = new Map<FactType, ConfusionCounts>();

  addDocument(
    gold: readonly FactAnnotation[],
    predicted: readonly FactAnnotation[],
    types: ReadonlySet<FactType>,
  ): void {
    for (const type of types) {
      const [goldFacts, predictedFacts] = [gold, predicted].map((facts) =>
        facts
          .filter((fact) => fact.type === type)
          .sort((a, b) => a.entity[0] - b.entity[0] || b.entity[1] - a.entity[1]),
      );
      const matchCount = countMatches(goldFacts, predictedFacts);
      const counts = this.countsByType.getOrInsertComputed(type, createConfusionCounts);
      counts.truePositives += matchCount;
      counts.falseNegatives += goldFacts.length - matchCount;
      counts.falsePositives += predictedFacts.length - matchCount;
    }
  }

  /** Returns undefined if no type is annotated. */
  computeScores(): FactScores | undefined {
    const entries = Object.values(factTypesByTask)
      .flat()
      .flatMap((type) => {
        const counts = this.countsByType.get(type);
        return counts === undefined ? [] : [[type, computeScores(counts)]];
      });
    return entries.length === 0 ? undefined : Object.fromEntries(entries);
  }
}

/** Both lists are sorted by the start of their entities. */
function countMatches(gold: readonly FactAnnotation[], predicted: readonly FactAnnotation[]): number {
  const matched = new Set<number>();
  let first = 0;
  for (const { entity, target } of gold) {
    while (first < predicted.length && predicted[first].entity[1] <= entity[0]) first++;
    for (let index = first; index < predicted.length && predicted[index].entity[0] < entity[1]; index++) {
      const fact = predicted[index];
      const hasSameTarget = !target || !fact.target || computeOverlap(target, fact.target) > 0;
      if (matched.has(index) || !hasSameTarget || computeOverlap(entity, fact.entity) <= 0) continue;
      matched.add(index);
      break;
    }
  }
  return matched.size;
}
