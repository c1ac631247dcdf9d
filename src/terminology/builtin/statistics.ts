import { createPostingsFromLists, getPostingList, type Postings } from "../../ml/postings.ts";
import type { CodeSystem } from "./code-systems.ts";
import type { TermIndex } from "./term-index.ts";

/**
 * What the terminology's own names show about adding a word to a name. A stability is the log-odds that the category is
 * unchanged: "sarcoïdose" is stable, and "fracture" is not.
 */
export interface NameStatistics {
  /** For an added site. */
  readonly siteStabilityByName: Float32Array;
  readonly siteStabilityByConcept: Float32Array;
  /** For any other added word. */
  readonly stabilityByName: Float32Array;
  readonly stabilityByConcept: Float32Array;
  /** By the id of the added term. */
  readonly stabilityByTermId: Float32Array;
  /** The ICD-10 categories whose names have the term, as `encodeCategory` numbers them. */
  readonly categoriesByTermId: Postings;
}

export interface CategorizedName {
  readonly system: CodeSystem;
  readonly concept: number;
  readonly category: string;
}

/** Returns a number whose hundreds are the letter of an ICD-10 code, and whose other digits are its category's. */
export function encodeCategory(code: string): number {
  return 100 * code.charCodeAt(0) + 10 * Number(code[1]) + Number(code[2]);
}

/** Counts, for each key, the longer names that keep the category and those that change it. */
class ChangeCounts {
  private readonly sameCounts: Float32Array;
  private readonly changedCounts: Float32Array;

  constructor(keyCount: number) {
    this.sameCounts = new Float32Array(keyCount);
    this.changedCounts = new Float32Array(keyCount);
  }

  add(key: number, isSame: boolean): void {
    (isSame ? this.sameCounts : this.changedCounts)[key]++;
  }

  /** With add-one smoothing, so a key with no count has log-odds of 0. */
  computeLogOdds(): Float32Array {
    return this.sameCounts.map((sameCount, key) => Math.log((sameCount + 1) / (this.changedCounts[key] + 1)));
  }
}

/** Compares each ICD-10 name of `names`, which are those of `index`, with every name that has one or two terms less. */
export function estimateStatistics(
  index: TermIndex,
  names: readonly CategorizedName[],
  siteTermIds: ReadonlySet<number>,
): NameStatistics {
  const conceptCount = names.reduce((count, { concept }) => Math.max(count, concept + 1), 0);
  const createCounts = (): { byName: ChangeCounts; byConcept: ChangeCounts } => ({
    byName: new ChangeCounts(names.length),
    byConcept: new ChangeCounts(conceptCount),
  });
  const [siteCounts, otherCounts] = [createCounts(), createCounts()];
  const termCounts = new ChangeCounts(index.termCount);
  const categoriesByTermId = Array.from({ length: index.termCount }, () => new Set<number>());
  const { termIdsByName } = index.data;
  for (const [longer, { system, category }] of names.entries()) {
    const termIds = system === "ICD10" ? [...getPostingList(termIdsByName, longer)] : [];
    for (const termId of termIds) categoriesByTermId[termId].add(encodeCategory(category));
    for (const shorter of index.findContainedNames(termIds)) {
      const addedCount = termIds.length - index.getTermCount(shorter);
      if (addedCount === 0 || addedCount > 2 || names[shorter].system !== system) continue;
      const addedIds = termIds.filter((termId) => !getPostingList(termIdsByName, shorter).includes(termId));
      const isSame = names[shorter].category === category;
      const { byName, byConcept } = addedIds.some((termId) => siteTermIds.has(termId)) ? siteCounts : otherCounts;
      byName.add(shorter, isSame);
      byConcept.add(names[shorter].concept, isSame);
      if (addedCount === 1) termCounts.add(addedIds[0], isSame);
    }
  }
  return {
    siteStabilityByName: siteCounts.byName.computeLogOdds(),
    siteStabilityByConcept: siteCounts.byConcept.computeLogOdds(),
    stabilityByName: otherCounts.byName.computeLogOdds(),
    stabilityByConcept: otherCounts.byConcept.computeLogOdds(),
    stabilityByTermId: termCounts.computeLogOdds(),
    categoriesByTermId: createPostingsFromLists(categoriesByTermId.map((categories) => [...categories])),
  };
}
