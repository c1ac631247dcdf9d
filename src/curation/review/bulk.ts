import { getDecisionScore, type QueueEntry } from "./decision.ts";
import { hasCuratorWork } from "./merge.ts";
import type { ReviewQueue } from "./queue.ts";
import type { Rejection } from "./rejections.ts";

/** Lower than every threshold. */
const ineligibleScore = -1;

/**
 * Returns the terms that are eligible for bulk acceptance, each with the highest threshold that includes it: the
 * minimum score of its conjuncts and of the new terms that it references, since it can only be accepted together with
 * those.
 *
 * Eligible terms are pending, unedited and have no problems. A term with any rejection needs manual review, since
 * another curator's rejection may have been added after it was proposed.
 */
export function computeBulkScores(queue: ReviewQueue, rejections: readonly Rejection[]): Map<QueueEntry, number> {
  const idsWithRejections = new Set(rejections.map(({ term }) => term.id));
  const scoresByEntry = new Map<QueueEntry, number>();
  const dependentsByEntry = new Map<QueueEntry, QueueEntry[]>();
  for (const entry of queue.getEntries()) {
    const { proposal, decision } = entry;
    if (proposal.problems.length > 0 || idsWithRejections.has(proposal.id) || hasCuratorWork(entry)) continue;
    scoresByEntry.set(entry, getDecisionScore(decision) ?? ineligibleScore);
    for (const dependency of queue.getUnacceptedDependencies(decision))
      dependentsByEntry.getOrInsert(dependency, []).push(entry);
  }
  const worklist = new Set(dependentsByEntry.keys());
  for (const entry of worklist) {
    worklist.delete(entry);
    const score = scoresByEntry.get(entry) ?? ineligibleScore;
    for (const dependent of dependentsByEntry.get(entry) ?? []) {
      if ((scoresByEntry.get(dependent) ?? ineligibleScore) <= score) continue;
      scoresByEntry.set(dependent, score);
      worklist.add(dependent);
    }
  }
  return scoresByEntry;
}
