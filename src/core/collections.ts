/** A shared empty list, because most lists in an ontology stay empty. */
export const emptyList: readonly never[] = Object.freeze([]);

/** Returns `list` with `item` appended. It mutates `list` unless that is empty. */
export function appendItem<Item>(list: readonly Item[], item: Item): readonly Item[] {
  if (list.length === 0) return [item];
  (list as Item[]).push(item);
  return list;
}

/** Up to this length, insertion sort is faster than the setup of `Array.prototype.sort`. */
const maxInsertionSortLength = 12;

/** Equivalent to `items.sort(compare)`, but faster on short lists. */
export function sortShortList<Item>(items: Item[], compare: (a: Item, b: Item) => number): Item[] {
  if (items.length > maxInsertionSortLength) return items.sort(compare);
  for (let unsortedIndex = 1; unsortedIndex < items.length; unsortedIndex++) {
    const item = items[unsortedIndex];
    let index = unsortedIndex;
    for (; index > 0 && compare(items[index - 1], item) > 0; index--) items[index] = items[index - 1];
    items[index] = item;
  }
  return items;
}

/** Returns at most `maxCount` evenly spaced items. */
export function sampleEvenly<Item>(items: ArrayLike<Item>, maxCount: number): readonly Item[] {
  if (items.length <= maxCount) return Array.isArray(items) ? items : Array.from(items);
  const sample: Item[] = [];
  for (let index = 0; index < maxCount; index++) sample.push(items[Math.floor((index * items.length) / maxCount)]);
  return sample;
}

export function sumBy<Item>(items: readonly Item[], getValue: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += getValue(item);
  return total;
}

/** Returns the maximum of 0 and `getValue` of each item. */
export function findMaxValue<Item>(items: readonly Item[], getValue: (item: Item) => number): number {
  let maxValue = 0;
  for (const item of items) maxValue = Math.max(maxValue, getValue(item));
  return maxValue;
}

type NumericArray = Uint8Array | Int16Array | Uint16Array | Int32Array | Float32Array;

/** Returns `array` if its length is at least `minLength`, otherwise a copy at least twice as long. */
export function ensureCapacity<T extends NumericArray>(array: T, minLength: number): T {
  if (minLength <= array.length) return array;
  const resized = new (array.constructor as new (length: number) => T)(Math.max(minLength, 2 * array.length));
  resized.set(array);
  return resized;
}

/** Returns the size of the bit set `bits`, a 32-bit integer. */
export function countBits(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
