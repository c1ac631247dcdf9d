import { sortShortList } from "../../../core/collections.ts";
import type { TokenRange } from "../../../text/tokens.ts";
import type { PredictedMention } from "../../entity.ts";

type ScoredRange = Omit<PredictedMention, "group">;

/**
 * Greedily selects the highest-scoring mentions that do not conflict. `mentions` are sorted by start. So is the result,
 * outer before inner.
 */
export function selectMentions<T extends ScoredRange>(mentions: readonly T[], canNest: boolean): T[] {
  const selected: T[] = [];
  for (let first = 0; first < mentions.length;) {
    let clusterEnd = mentions[first].to;
    let next = first + 1;
    for (; next < mentions.length && mentions[next].from < clusterEnd; next++)
      clusterEnd = Math.max(clusterEnd, mentions[next].to);
    if (next === first + 1) selected.push(mentions[first]);
    else for (const mention of selectAmongOverlapping(mentions.slice(first, next), canNest)) selected.push(mention);
    first = next;
  }
  return selected;
}

function selectAmongOverlapping<T extends ScoredRange>(mentions: T[], canNest: boolean): T[] {
  const selected: T[] = [];
  for (const mention of sortShortList(mentions, (a, b) => b.score - a.score)) {
    if (!selected.some((other) => hasConflict(mention, other, canNest))) selected.push(mention);
  }
  return sortShortList(selected, (a, b) => a.from - b.from || b.to - a.to);
}

export function hasConflict(a: TokenRange, b: TokenRange, canNest: boolean): boolean {
  if (a.to <= b.from || b.to <= a.from) return false;
  const isSameSpan = a.from === b.from && a.to === b.to;
  const isCrossing = (a.from - b.from) * (a.to - b.to) > 0;
  return !canNest || isSameSpan || isCrossing;
}
