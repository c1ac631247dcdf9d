import { createSeededRandom } from "../random.ts";
import { type ConfusionCounts, computeScores, type Scores } from "./metrics.ts";

const resampleCount = 1000;
const tailFraction = 0.025;

/** A 95% confidence interval. */
export type Interval = readonly [low: number, high: number];

export type ScoreIntervals = Readonly<Record<Exclude<keyof Scores, "gold">, Interval>>;

/**
 * Returns a percentile interval for each metric. Whole `units`, such as documents, are resampled, because a unit's
 * outcomes are not independent. A unit lists its outcomes as integers below `outcomeCount`, and `computeMetrics`
 * receives the count of each.
 */
export function bootstrap<Name extends string>(
  units: readonly (readonly number[])[],
  outcomeCount: number,
  computeMetrics: (counts: Int32Array) => Record<Name, number>,
  seed = 1,
): Record<Name, Interval> {
  const random = createSeededRandom(seed);
  const counts = new Int32Array(outcomeCount);
  const samples = Array.from({ length: resampleCount }, () => {
    counts.fill(0);
    for (let draw = 0; draw < units.length; draw++) {
      const unit = units[Math.floor(random() * units.length)];
      for (let index = 0; index < unit.length; index++) counts[unit[index]]++;
    }
    return computeMetrics(counts);
  });
  const computeInterval = (name: Name): Interval => {
    const sorted = Float64Array.from(samples, (metrics) => metrics[name]).sort();
    return [sorted[tailFraction * resampleCount], sorted[resampleCount - 1 - tailFraction * resampleCount]];
  };
  const names = Object.keys(samples[0]) as Name[];
  return Object.fromEntries(names.map((name) => [name, computeInterval(name)])) as Record<Name, Interval>;
}

/** Returns confidence intervals for precision, recall and F1. */
export function computeScoreIntervals(countsByUnit: readonly ConfusionCounts[], seed?: number): ScoreIntervals {
  const units = countsByUnit.map(({ truePositives, falseNegatives, falsePositives }) =>
    [truePositives, falseNegatives, falsePositives].flatMap((count, outcome) => new Array<number>(count).fill(outcome)),
  );
  const computeMetrics = ([truePositives, falseNegatives, falsePositives]: Int32Array): Omit<Scores, "gold"> => {
    const { precision, recall, f1 } = computeScores({ truePositives, falseNegatives, falsePositives });
    return { precision, recall, f1 };
  };
  return bootstrap(units, 3, computeMetrics, seed);
}
