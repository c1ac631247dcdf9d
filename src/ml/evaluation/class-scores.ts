import { bootstrap, type Interval } from "./bootstrap.ts";
import { type ConfusionCounts, computePercent, computeScores, type Scores } from "./metrics.ts";

/** In percent. A macro score is the unweighted mean of the per-class scores. */
export interface OverallScores {
  readonly accuracy: number;
  readonly macroPrecision: number;
  readonly macroRecall: number;
  readonly macroF: number;
}

export interface ClassScores extends OverallScores {
  readonly intervals: Readonly<Record<keyof OverallScores, Interval>>;
  readonly classes: readonly Scores[];
  /** By gold class, then by predicted class. */
  readonly confusion: readonly (readonly number[])[];
}

export interface GoldLabels {
  readonly classCount: number;
  /** By item. */
  readonly labels: readonly number[];
  /** By item. The bootstrap resamples the items of a group together. */
  readonly groups: readonly number[];
}

/** Scores single-label predictions. `predicted` has a class index for each item. */
export function scoreClasses(
  { classCount, labels, groups }: GoldLabels,
  predicted: readonly number[],
  seed: number,
): ClassScores {
  const counts = new Int32Array(classCount * classCount);
  const units = new Map(groups.map((group): [number, number[]] => [group, []]));
  for (const [item, goldLabel] of labels.entries()) {
    const cell = goldLabel * classCount + predicted[item];
    counts[cell]++;
    units.get(groups[item])?.push(cell);
  }
  const countsByClass = computeConfusionCounts(counts, classCount);
  return {
    ...computeOverallScores(countsByClass),
    intervals: bootstrap(
      [...units.values()],
      counts.length,
      (resampledCounts) => computeOverallScores(computeConfusionCounts(resampledCounts, classCount)),
      seed,
    ),
    classes: countsByClass.map(computeScores),
    confusion: countsByClass.map((_, gold) => [...counts.subarray(gold * classCount, (gold + 1) * classCount)]),
  };
}

function computeConfusionCounts(counts: Int32Array, classCount: number): ConfusionCounts[] {
  return Array.from({ length: classCount }, (_, label) => {
    const truePositives = counts[label * classCount + label];
    const classCounts = { truePositives, falseNegatives: -truePositives, falsePositives: -truePositives };
    for (let otherLabel = 0; otherLabel < classCount; otherLabel++) {
      classCounts.falseNegatives += counts[label * classCount + otherLabel];
      classCounts.falsePositives += counts[otherLabel * classCount + label];
    }
    return classCounts;
  });
}

function computeOverallScores(countsByClass: readonly ConfusionCounts[]): OverallScores {
  const sumOverClasses = (getValue: (classCounts: ConfusionCounts) => number): number =>
    countsByClass.reduce((total, classCounts) => total + (getValue(classCounts) || 0), 0);
  // A resample may lack a rare class, which is then excluded from the macro averages.
  const presentClassCount = sumOverClasses(({ truePositives, falseNegatives, falsePositives }) =>
    Math.sign(truePositives + falseNegatives + falsePositives),
  );
  const averageOverClasses = (getValue: (classCounts: ConfusionCounts) => number): number =>
    computePercent(sumOverClasses(getValue), presentClassCount);
  return {
    accuracy: computePercent(
      sumOverClasses(({ truePositives }) => truePositives),
      sumOverClasses(({ truePositives, falseNegatives }) => truePositives + falseNegatives),
    ),
    macroPrecision: averageOverClasses(
      ({ truePositives, falsePositives }) => truePositives / (truePositives + falsePositives),
    ),
    macroRecall: averageOverClasses(
      ({ truePositives, falseNegatives }) => truePositives / (truePositives + falseNegatives),
    ),
    macroF: averageOverClasses(
      ({ truePositives, falseNegatives, falsePositives }) =>
        (2 * truePositives) / (2 * truePositives + falseNegatives + falsePositives),
    ),
  };
}
