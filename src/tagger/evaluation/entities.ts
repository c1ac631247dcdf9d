import { alignColumns, sanitizeForTerminal } from "../../io/terminal.ts";
import { computeScoreIntervals, type ScoreIntervals } from "../../ml/evaluation/bootstrap.ts";
import { formatIntervals, formatScores } from "../../ml/evaluation/format.ts";
import {
  type ConfusionCounts,
  computeScores,
  createConfusionCounts,
  type Scores,
} from "../../ml/evaluation/metrics.ts";
import type { AnnotatedDocument, EntityAnnotation } from "../entity.ts";
import type { FactScores } from "./facts.ts";

/** Exact-match scores of predicted entities against gold entities. */
export interface EntityScores {
  /** Micro-averaged over all groups. */
  readonly all: Scores;
  /** Confidence intervals of `all`, from a bootstrap over documents. */
  readonly intervals: ScoreIntervals;
  readonly groups: Readonly<Record<string, Scores>>;
  /** The number of predictions in each group that the corpus does not annotate. No score counts them. */
  readonly unscored: Readonly<Record<string, number>>;
  /**
   * By gold group, then by the group predicted for the same spans. "(none)" marks a false negative or a false positive.
   */
  readonly confusion: Readonly<Record<string, Readonly<Record<string, number>>>>;
}

const noEntity = "(none)";

/** Scores by exact match, as CLEF eHealth did: the same group and the same spans. Duplicates count once. */
export class EntityScorer {
  private readonly confusion = new Map<string, Map<string, number>>();
  private readonly countsByDocument: ConfusionCounts[] = [];
  private readonly countsByGroup = new Map<string, ConfusionCounts>();
  private readonly unscoredCounts = new Map<string, number>();

  /**
   * `unscored` are predictions in groups that the corpus does not annotate. They appear in `confusion` only, against
   * false negatives.
   */
  addDocument(
    gold: readonly EntityAnnotation[],
    predicted: readonly EntityAnnotation[],
    unscored: readonly EntityAnnotation[] = [],
  ): void {
    const [goldGroups, predictedGroups, unscoredGroups] = [gold, predicted, unscored].map(indexGroupsBySpans);
    for (const { group } of unscored) this.unscoredCounts.set(group, (this.unscoredCounts.get(group) ?? 0) + 1);
    const counts = createConfusionCounts();
    this.countsByDocument.push(counts);
    const addOutcome = (group: string, outcome: keyof ConfusionCounts): void => {
      counts[outcome]++;
      this.countsByGroup.getOrInsertComputed(group, createConfusionCounts)[outcome]++;
    };
    for (const spans of new Set([...goldGroups.keys(), ...predictedGroups.keys()])) {
      const unmatchedGroups = predictedGroups.get(spans) ?? new Set();
      const missed: string[] = [];
      for (const group of goldGroups.get(spans) ?? []) {
        addOutcome(group, unmatchedGroups.has(group) ? "truePositives" : "falseNegatives");
        if (unmatchedGroups.delete(group)) this.incrementConfusion(group, group);
        else missed.push(group);
      }
      for (const group of unmatchedGroups) addOutcome(group, "falsePositives");
      const incorrectGroups = [...unmatchedGroups, ...(unscoredGroups.get(spans) ?? [])];
      for (let index = 0; index < Math.max(missed.length, unmatchedGroups.size); index++) {
        this.incrementConfusion(missed[index] ?? noEntity, incorrectGroups[index] ?? noEntity);
      }
    }
  }

  private incrementConfusion(gold: string, predicted: string): void {
    const row = this.confusion.get(gold) ?? new Map<string, number>();
    this.confusion.set(gold, row.set(predicted, (row.get(predicted) ?? 0) + 1));
  }

  computeScores(seed?: number): EntityScores {
    const confusionGroups = [...this.confusion].flatMap(([gold, row]) => [gold, ...row.keys()]);
    const groups = [...new Set(confusionGroups)].filter((group) => group !== noEntity).sort();
    const labels = [...groups, noEntity];
    const getConfusionCount = (gold: string, predicted: string): number =>
      this.confusion.get(gold)?.get(predicted) ?? 0;
    const total = createConfusionCounts();
    for (const { truePositives: hits, falseNegatives: misses, falsePositives: errors } of this.countsByGroup.values()) {
      total.truePositives += hits;
      total.falseNegatives += misses;
      total.falsePositives += errors;
    }
    const getConfusionRow = (gold: string): Record<string, number> =>
      Object.fromEntries(labels.map((predicted) => [predicted, getConfusionCount(gold, predicted)]));
    return {
      all: computeScores(total),
      intervals: computeScoreIntervals(this.countsByDocument, seed),
      groups: Object.fromEntries(
        sortByKey(this.countsByGroup).map(([group, counts]) => [group, computeScores(counts)]),
      ),
      unscored: Object.fromEntries(sortByKey(this.unscoredCounts)),
      confusion: Object.fromEntries(labels.map((gold) => [gold, getConfusionRow(gold)])),
    };
  }
}

function sortByKey<Value>(map: ReadonlyMap<string, Value>): [string, Value][] {
  return [...map].sort(([a], [b]) => (a < b ? -1 : 1));
}

function indexGroupsBySpans(annotations: readonly EntityAnnotation[]): Map<string, Set<string>> {
  const groups = new Map<string, Set<string>>();
  for (const { group, spans } of annotations) {
    const key = spans.join(";");
    groups.set(key, (groups.get(key) ?? new Set<string>()).add(group));
  }
  return groups;
}

/** Returns the entities that no other entity contains. `entities` must be sorted by start, outer before inner. */
export function filterOutermost<T extends EntityAnnotation>(entities: readonly T[]): T[] {
  let maxEnd = 0;
  return entities.filter(({ spans }) => {
    const end = spans[spans.length - 1][1];
    const isOutermost = end > maxEnd;
    maxEnd = Math.max(maxEnd, end);
    return isOutermost;
  });
}

export interface StringScores {
  /** Scores of a document's entity strings, ignoring offsets and groups. */
  readonly selected: Scores;
  /** The same, but the group must also match. */
  readonly withGroup: Scores;
}

/** Scores entity strings, ignoring offsets. A string counts once per document. */
export class StringScorer {
  private readonly selected = createConfusionCounts();
  private readonly withGroup = createConfusionCounts();

  addDocument({ text, annotations }: AnnotatedDocument, predicted: readonly EntityAnnotation[]): void {
    const getEntityText = ({ spans }: EntityAnnotation): string => spans.map((span) => text.slice(...span)).join(" ");
    const getGroupAndText = (annotation: EntityAnnotation): string =>
      `${annotation.group}\t${getEntityText(annotation)}`;
    countMatches(annotations.map(getEntityText), predicted.map(getEntityText), this.selected);
    countMatches(annotations.map(getGroupAndText), predicted.map(getGroupAndText), this.withGroup);
  }

  computeScores(): StringScores {
    return { selected: computeScores(this.selected), withGroup: computeScores(this.withGroup) };
  }
}

function countMatches(gold: readonly string[], predicted: readonly string[], counts: ConfusionCounts): void {
  const missed = new Set(gold);
  for (const prediction of new Set(predicted)) counts[missed.delete(prediction) ? "truePositives" : "falsePositives"]++;
  counts.falseNegatives += missed.size;
}

export function formatEntityScores({
  all,
  intervals,
  groups,
  unscored,
  confusion,
  strings,
  facts,
}: EntityScores & { strings: StringScores; facts?: FactScores }): string {
  const labels = Object.keys(confusion);
  const matrix = alignColumns([
    ["gold \\ found", ...labels.map(sanitizeForTerminal)],
    ...labels.map((gold) => [
      sanitizeForTerminal(gold),
      ...labels.map((predicted) => String(confusion[gold][predicted] || ".")),
    ]),
  ]);
  const totals = { all, "strings only": strings.selected, "strings and groups": strings.withGroup };
  const unscoredCounts = Object.entries(unscored).map(([group, count]) => `${sanitizeForTerminal(group)} ${count}`);
  const unscoredLine =
    unscoredCounts.length === 0
      ? ""
      : `Not scored, in groups that the corpus does not annotate: ${unscoredCounts.join(", ")}\n`;
  const factTable = facts === undefined ? "" : `\nFacts, by overlap:\n${formatScores(Object.entries(facts))}`;
  return `${formatScores([...Object.entries(groups), ...Object.entries(totals)])}${formatIntervals(intervals)}${unscoredLine}\n${matrix}${factTable}`;
}
