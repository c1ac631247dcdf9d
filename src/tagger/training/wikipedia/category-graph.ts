/** The group of a category that is excluded, with all its subcategories. */
export const noGroup = "none";

/** Wikipedia's categories. They are not a tree: a category may have many parents, and there are cycles. */
export class CategoryGraph {
  private readonly childrenByParent = new Map<string, string[]>();

  add(category: string, parents: readonly string[]): void {
    for (const parent of parents) {
      const siblings = this.childrenByParent.get(parent);
      if (siblings === undefined) this.childrenByParent.set(parent, [category]);
      else siblings.push(category);
    }
  }

  /**
   * Extends `groupByCategory` to subcategories, `depth` levels down. Each takes the group of the nearest mapped
   * category, or `noGroup` if the nearest ones disagree.
   */
  propagateGroups(groupByCategory: ReadonlyMap<string, string>, depth: number): Map<string, string> {
    const groups = new Map(groupByCategory);
    let level = groupByCategory;
    for (let step = 0; step < depth && level.size > 0; step++) {
      const nextLevel = new Map<string, string>();
      for (const [category, group] of level) {
        for (const child of this.childrenByParent.get(category) ?? []) {
          if (!groups.has(child)) nextLevel.set(child, (nextLevel.get(child) ?? group) === group ? group : noGroup);
        }
      }
      for (const [category, group] of nextLevel) groups.set(category, group);
      level = nextLevel;
    }
    return groups;
  }
}

export interface PageGroup {
  readonly group: string;
  /** The fraction of the page's categories that have this group. */
  readonly purity: number;
}

/** Returns the most frequent group among a page's `categories`, or undefined for a tie. */
export function findPageGroup(
  categories: readonly string[],
  groups: ReadonlyMap<string, string>,
): PageGroup | undefined {
  const plurality = findPluralityGroup(
    categories.map((category) => groups.get(category) ?? noGroup).filter((group) => group !== noGroup),
  );
  return plurality && { group: plurality.group, purity: plurality.count / categories.length };
}

/** Returns the most frequent of `groups`, or undefined for a tie. */
export function findPluralityGroup(groups: readonly string[]): { group: string; count: number } | undefined {
  const counts = new Map<string, number>();
  for (const group of groups) counts.set(group, (counts.get(group) ?? 0) + 1);
  const [first, second] = [...counts].sort((a, b) => b[1] - a[1]);
  return first === undefined || first[1] === second?.[1] ? undefined : { group: first[0], count: first[1] };
}
