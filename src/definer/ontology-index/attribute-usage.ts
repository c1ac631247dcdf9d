import type { Id } from "../../owl/model/syntax.ts";
import { type Hierarchy, isA, type RoleNumber } from "./hierarchy.ts";

/** A restriction, with the location of its filler in the term's label or text. */
export interface GroupMember {
  readonly role: RoleNumber;
  readonly position: number;
  /** The number of conjunctions and commas before `position`. */
  readonly clause: number;
}

/** How an ontology with SNOMED CT role groups uses its attributes: in which groups, and between which hierarchies. */
export class AttributeUsage {
  private readonly hierarchy: Hierarchy;
  /** The number of role groups that contain each role, and each pair of roles. */
  private readonly groupCountByRole: Int32Array;
  private readonly groupCountByPair = new Map<number, number>();
  /** The children of a root, such as "Body structure". */
  private readonly topLevelClasses: ReadonlySet<Id>;
  /** For each role, the top-level hierarchies of the terms that have it (`domain`) and of its fillers (`range`). */
  private readonly signatures: { domain: Set<Id>; range: Set<Id> }[];

  constructor(hierarchy: Hierarchy) {
    this.hierarchy = hierarchy;
    this.groupCountByRole = new Int32Array(hierarchy.roles.length);
    const roots = hierarchy.classes.filter((id) => hierarchy.getAncestors(id).length === 1);
    this.topLevelClasses = new Set(roots.flatMap((root) => hierarchy.getChildren(root)));
    this.signatures = hierarchy.roles.map(() => ({ domain: new Set(), range: new Set() }));
    if (hierarchy.roleGroups.length > 0) for (const id of hierarchy.classes) this.recordSignatures(id);
    for (const group of hierarchy.roleGroups) {
      for (const role of group) {
        this.groupCountByRole[role]++;
        for (const otherRole of group) {
          if (otherRole !== role)
            this.groupCountByPair.set(this.getPairKey(role, otherRole), this.getPairCount(role, otherRole) + 1);
        }
      }
    }
  }

  /**
   * Returns whether `parent` and `filler` are within the observed domain and range of `role`. An unused role is
   * unrestricted.
   */
  isAllowed(role: RoleNumber, filler: Id, parent: Id | undefined): boolean {
    const isUnderAny = (topLevelClasses: ReadonlySet<Id>, id: Id | undefined): boolean => {
      const topLevelAncestors = id === undefined ? [] : this.getTopLevelAncestors(id);
      return (
        topLevelClasses.size === 0 ||
        topLevelAncestors.length === 0 ||
        topLevelAncestors.some((topLevelClass) => topLevelClasses.has(topLevelClass))
      );
    };
    return isUnderAny(this.signatures[role].range, filler) && isUnderAny(this.signatures[role].domain, parent);
  }

  private recordSignatures(id: Id): void {
    const { hierarchy } = this;
    for (const conjunct of hierarchy.getConjuncts(id)) {
      const role = hierarchy.getRole(conjunct);
      if (role === isA) continue;
      for (const topLevelClass of this.getTopLevelAncestors(id)) this.signatures[role].domain.add(topLevelClass);
      for (const topLevelClass of this.getTopLevelAncestors(hierarchy.getTarget(conjunct)))
        this.signatures[role].range.add(topLevelClass);
    }
  }

  private getTopLevelAncestors(id: Id): Id[] {
    const { hierarchy } = this;
    return hierarchy.getAncestors(id).filter((ancestor) => this.topLevelClasses.has(ancestor));
  }

  /**
   * Returns a group number for each restriction, or undefined if its role is usually ungrouped. If a role occurs twice,
   * as in "abscess of lung and cyst of spleen", the members of one clause are grouped first, and then adjacent ones.
   */
  assignGroupNumbers(restrictions: readonly GroupMember[]): (number | undefined)[] {
    const { groupCountByRole } = this;
    const members = restrictions.filter(({ role }) => 2 * groupCountByRole[role] > this.hierarchy.roleUseCounts[role]);
    const isUsuallyGrouped = (role: RoleNumber, otherRole: RoleNumber): boolean =>
      2 * this.getPairCount(role, otherRole) >= Math.min(groupCountByRole[role], groupCountByRole[otherRole]);
    const canMerge = (first: readonly GroupMember[], second: readonly GroupMember[]): boolean =>
      first.every(({ role }) => second.every((other) => other.role !== role)) &&
      first.some(({ role }) => second.some((other) => isUsuallyGrouped(role, other.role)));
    const mergeGroups = (
      groups: readonly GroupMember[][],
      isAllowed: (first: GroupMember, second: GroupMember) => boolean,
    ): GroupMember[][] => {
      const merged: GroupMember[][] = [];
      for (const group of groups) {
        const earlier = merged.findLast((other) => isAllowed(other[0], group[0]) && canMerge(other, group));
        if (earlier === undefined) merged.push([...group]);
        else earlier.push(...group);
      }
      return merged;
    };
    const singletons = members.toSorted((a, b) => a.position - b.position).map((member) => [member]);
    const groups = mergeGroups(
      mergeGroups(singletons, (first, second) => first.clause === second.clause),
      () => true,
    );
    const numberByGroup = new Map<GroupMember[], number>();
    return restrictions.map((restriction) => {
      const group = groups.find((candidate) => candidate.includes(restriction));
      return group && numberByGroup.getOrInsert(group, numberByGroup.size + 1);
    });
  }

  private getPairCount(role: RoleNumber, otherRole: RoleNumber): number {
    return this.groupCountByPair.get(this.getPairKey(role, otherRole)) ?? 0;
  }

  private getPairKey(role: RoleNumber, otherRole: RoleNumber): number {
    return role * this.groupCountByRole.length + otherRole;
  }
}
