import { sortShortList } from "../../core/collections.ts";
import { type Id, type Syntax, thing } from "../model/syntax.ts";
import type { IntSetMap } from "./int-set-map.ts";

/** The position of a class expression among the named classes. An unsatisfiable one has no parents or equivalents. */
export interface TaxonomyPosition {
  readonly satisfiable: boolean;
  /** The direct superclasses, with every member of a group of equivalents, and without owl:Thing. */
  readonly parents: readonly Id[];
  readonly equivalents: readonly Id[];
}

export const unsatisfiablePosition: TaxonomyPosition = { satisfiable: false, parents: [], equivalents: [] };

export function getNamedSubsumers(syntax: Syntax, subsumers: IntSetMap, context: Id): Id[] {
  const named: Id[] = [];
  const members = subsumers.getMembers(context);
  for (let index = 0; index < members.length; index++) {
    if (members[index] !== context && syntax.isNamed(members[index])) named.push(members[index]);
  }
  return named;
}

/** Selects the direct parents and the equivalents of a satisfiable class from all of its `superclasses`. */
export function computeTaxonomyPosition(
  superclasses: readonly Id[],
  subsumers: IntSetMap,
  isEquivalent: (other: Id) => boolean,
): TaxonomyPosition {
  const equivalents: Id[] = [];
  const parents: Id[] = [];
  for (const candidate of superclasses) {
    if (hasStrictSubclass(subsumers, candidate, parents)) continue;
    if (isEquivalent(candidate)) equivalents.push(candidate);
    else if (candidate !== thing) {
      let keptCount = 0;
      for (const parent of parents) if (!isStrictSubclass(subsumers, candidate, parent)) parents[keptCount++] = parent;
      while (parents.length > keptCount) parents.pop();
      parents.push(candidate);
    }
  }
  return {
    satisfiable: true,
    parents: sortShortList(parents, compareIds),
    equivalents: sortShortList(equivalents, compareIds),
  };
}

function hasStrictSubclass(subsumers: IntSetMap, superclass: Id, classes: readonly Id[]): boolean {
  for (const id of classes) if (isStrictSubclass(subsumers, id, superclass)) return true;
  return false;
}

/** A strict subclass has all the subsumers of its superclass, and more. */
function isStrictSubclass(subsumers: IntSetMap, subclass: Id, superclass: Id): boolean {
  return subsumers.getSize(subclass) > subsumers.getSize(superclass) && subsumers.has(subclass, superclass);
}

function compareIds(a: Id, b: Id): number {
  return a - b;
}
