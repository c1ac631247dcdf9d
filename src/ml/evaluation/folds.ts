import { type Random, shuffle } from "../random.ts";

/** Returns a fold for each item. The items of a group share a fold, and the folds' group counts differ by at most 1. */
export function assignGroupedFolds(groups: readonly number[], foldCount: number, random: Random): number[] {
  const foldByGroup = new Map(shuffle([...new Set(groups)], random).map((group, index) => [group, index % foldCount]));
  return groups.map((group) => foldByGroup.get(group) as number);
}

/** Returns an out-of-fold prediction for each item. `fit` receives the indices of the items in the other folds. */
export function crossValidate<Output>(
  folds: readonly number[],
  fit: (trainingItems: readonly number[]) => (item: number) => Output,
): Output[] {
  const items = [...folds.keys()];
  const predictions = new Array<Output>(items.length);
  for (const fold of new Set(folds)) {
    const predict = fit(items.filter((item) => folds[item] !== fold));
    for (const item of items) if (folds[item] === fold) predictions[item] = predict(item);
  }
  return predictions;
}
