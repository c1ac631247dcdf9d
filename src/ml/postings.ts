/** A list of integers for each 0-based key, concatenated in one array. */
export interface Postings {
  /** Key `k` has the items from `starts[k]` to `starts[k + 1]`. */
  readonly starts: Int32Array;
  readonly items: Int32Array;
}

/** `visit` is called twice, to count and then to fill, and must add the same pairs each time. */
export function buildPostings(keyCount: number, visit: (add: (key: number, item: number) => void) => void): Postings {
  const starts = new Int32Array(keyCount + 1);
  visit((key) => starts[key + 1]++);
  for (let key = 0; key < keyCount; key++) starts[key + 1] += starts[key];
  const items = new Int32Array(starts[keyCount]);
  const nextOffsets = starts.slice();
  visit((key, item) => {
    items[nextOffsets[key]++] = item;
  });
  return { starts, items };
}

/** The key of each list is its index in `lists`. */
export function createPostingsFromLists(lists: readonly (readonly number[])[]): Postings {
  const starts = new Int32Array(lists.length + 1);
  for (let key = 0; key < lists.length; key++) starts[key + 1] = starts[key] + lists[key].length;
  const items = new Int32Array(starts[lists.length]);
  for (let key = 0, offset = 0; key < lists.length; key++) for (const item of lists[key]) items[offset++] = item;
  return { starts, items };
}

/** Returns, for each item below `itemCount`, the keys that list it, in the order of `keys`. Default: ascending. */
export function invertPostings({ starts, items }: Postings, itemCount: number, keys?: Int32Array): Postings {
  const keyCount = keys?.length ?? starts.length - 1;
  return buildPostings(itemCount, (add) => {
    for (let index = 0; index < keyCount; index++) {
      const key = keys === undefined ? index : keys[index];
      for (let offset = starts[key]; offset < starts[key + 1]; offset++) add(items[offset], key);
    }
  });
}

export function getPostingList({ starts, items }: Postings, key: number): Int32Array {
  return items.subarray(starts[key], starts[key + 1]);
}
