export interface ScoredPrediction {
  readonly score: number;
  readonly isCorrect: boolean;
}

/** The expected calibration error, over ten bins of equal width. */
export function computeCalibrationError(predictions: readonly ScoredPrediction[]): number {
  const gaps = new Array<number>(10).fill(0);
  for (const { score, isCorrect } of predictions)
    gaps[Math.min(9, Math.floor(10 * score))] += score - Number(isCorrect);
  return gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / predictions.length;
}
