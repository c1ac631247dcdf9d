export interface ConfusionCounts {
  truePositives: number;
  falseNegatives: number;
  falsePositives: number;
}

/** In percent, to one decimal. */
export interface Scores {
  /** The number of gold items. */
  readonly gold: number;
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
}

export function createConfusionCounts(): ConfusionCounts {
  return { truePositives: 0, falseNegatives: 0, falsePositives: 0 };
}

export function computeScores({ truePositives, falseNegatives, falsePositives }: ConfusionCounts): Scores {
  return {
    gold: truePositives + falseNegatives,
    precision: computePercent(truePositives, truePositives + falsePositives),
    recall: computePercent(truePositives, truePositives + falseNegatives),
    f1: computePercent(2 * truePositives, 2 * truePositives + falseNegatives + falsePositives),
  };
}

/** Rounds half to even, as Python does, so that the results match those of other scorers. */
export function computePercent(numerator: number, denominator: number): number {
  const value = (100 * numerator) / Math.max(1, denominator);
  const isExactHalf = (value * 4) % 2 === 1;
  return isExactHalf ? (2 * Math.round(value * 5)) / 10 : Number(value.toFixed(1));
}
