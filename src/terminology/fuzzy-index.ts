import { hashText } from "../core/hash.ts";
import { buildPostings, invertPostings, type Postings } from "../ml/postings.ts";
import type { NameStems } from "./name-stems.ts";
import { buildSpellingIndex, type SpellingIndex } from "./spellings.ts";
import { extractSubstitutes, isDiscriminator, type Substitutes } from "./substitutes.ts";

/** The per-stem data of a vocabulary that fuzzy search uses. */
export interface FuzzyIndex {
  /** The names that have the stem, shortest first. */
  readonly byStem: Postings;
  /**
   * By posting index in `byStem`: the mask of the name's essential stems (see `getStemBit`). It prunes most names
   * before they are scored.
   */
  readonly essentialMasks: Int32Array;
  readonly weights: Float32Array;
  readonly discriminatorKeys: Int32Array;
  readonly spellings: SpellingIndex;
  readonly substitutes: Substitutes;
}

/** Names with at least this many stems are not sorted by length. */
export const maxSortedNameLength = 255;

/** A stem is essential to a name if it has more than this fraction of the name's weight. */
export const essentialWeightFraction = 0.2;

export function buildFuzzyIndex(names: NameStems, conceptByName: Int32Array): FuzzyIndex {
  const { starts, stems, nameCount } = names;
  const texts = [...names.texts];
  const namesByLength = buildPostings(maxSortedNameLength + 1, (add) => {
    for (let name = 0; name < nameCount; name++) add(Math.min(maxSortedNameLength, names.getStemCount(name)), name);
  }).items;
  const byStem = invertPostings({ starts, items: stems }, texts.length, namesByLength);
  const weights = new Float32Array(texts.length).map((_, stem) =>
    computeIdfWeight(byStem.starts[stem + 1] - byStem.starts[stem], nameCount),
  );
  const essentialMaskByName = new Int32Array(nameCount).map((_, name) => computeEssentialMask(names, name, weights));
  return {
    byStem,
    essentialMasks: byStem.items.map((name) => essentialMaskByName[name]),
    weights,
    discriminatorKeys: new Int32Array(texts.map(getDiscriminatorKey)),
    spellings: buildSpellingIndex(texts),
    substitutes: extractSubstitutes(names, texts, conceptByName),
  };
}

function computeEssentialMask({ starts, stems }: NameStems, name: number, weights: Float32Array): number {
  let totalWeight = 0;
  for (let index = starts[name]; index < starts[name + 1]; index++) totalWeight += weights[stems[index]];
  let mask = 0;
  for (let index = starts[name]; index < starts[name + 1]; index++) {
    if (weights[stems[index]] > essentialWeightFraction * totalWeight) mask |= getStemBit(stems[index]);
  }
  return mask;
}

export function getStemBit(stem: number): number {
  return 1 << (stem & 31);
}

/** Returns the inverse document frequency of a stem that occurs in `frequency` of `nameCount` names. */
export function computeIdfWeight(frequency: number, nameCount: number): number {
  return Math.log(1 + (nameCount + 1000) / (frequency + 5));
}

/** Two phrases have the same discriminators (see `isDiscriminator`) if the sums of their keys are equal. */
export function getDiscriminatorKey(stem: string): number {
  return isDiscriminator(stem) ? hashText(stem) : 0;
}
