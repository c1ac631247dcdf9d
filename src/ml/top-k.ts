/** Retains the `k` items with the highest positive scores. The earlier item wins a tie. */
export class TopK<Item> {
  /** In descending order of score. */
  readonly items: Item[] = [];
  private threshold = 0;
  private readonly scores: number[] = [];
  private readonly k: number;

  constructor(k: number) {
    this.k = k;
  }

  /** Returns the threshold that the next score must exceed to be retained. */
  add(item: Item, score: number): number {
    if (score > this.threshold) this.insert(item, score);
    return this.threshold;
  }

  private insert(item: Item, score: number): void {
    const { items, scores, k } = this;
    let index = Math.min(items.length, k - 1);
    for (; index > 0 && scores[index - 1] < score; index--) {
      items[index] = items[index - 1];
      scores[index] = scores[index - 1];
    }
    items[index] = item;
    scores[index] = score;
    if (items.length === k) this.threshold = scores[k - 1];
  }
}

/** Returns the indices of the `k` highest positive values among the first `length` of `scores`, highest first. */
export function findTopKIndices(scores: Float32Array, k: number, length: number = scores.length): number[] {
  const topK = new TopK<number>(k);
  for (let index = 0; index < length; index++) topK.add(index, scores[index]);
  return topK.items;
}

/** Returns the `k` items with the highest positive scores, highest first. Scores are compared in single precision. */
export function findTopK<Item>(items: Iterable<Item>, k: number, getScore: (item: Item) => number): Item[] {
  const topK = new TopK<Item>(k);
  for (const item of items) topK.add(item, Math.fround(getScore(item)));
  return topK.items;
}
