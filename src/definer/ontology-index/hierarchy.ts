import { appendItem, emptyList, sortShortList } from "../../core/collections.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { type Conjuncts, partitionConjuncts, type Restriction, ToldIndex } from "../../owl/model/told.ts";
import { roleGroupIri } from "../axioms.ts";

/** A parent or a flat restriction, encoded as one number from a role and a target class to avoid allocation. */
export type Conjunct = number;

/** An index into `Hierarchy.roles`. */
export type RoleNumber = number;

/** The role of a parent. */
export const isA: RoleNumber = 0;

/** The told axioms of the non-obsolete classes, flattened to conjuncts and indexed by class and by conjunct. */
export class Hierarchy {
  readonly ontology: Ontology;
  readonly told: ToldIndex;
  readonly classes: readonly Id[];
  readonly roles: readonly Id[];
  /** The number of conjuncts with each role. */
  readonly roleUseCounts: Int32Array;
  /** For each class, the number of restrictions that have it as their filler. */
  readonly fillerUseCounts: Int32Array;
  /** The roles of each SNOMED CT role group. */
  readonly roleGroups: RoleNumber[][] = [];
  /** The roles that occur with a nested filler. */
  readonly nestingRoles = new Set<RoleNumber>();
  private readonly roleIndexById: Map<Id, RoleNumber>;
  private readonly superRoles: readonly (readonly RoleNumber[])[];
  /** For each class, its position from 1 in IRI order, or 0 if it is obsolete. */
  private readonly ranks: Int32Array;
  private readonly conjunctsByClass: (readonly Conjunct[])[];
  private readonly parentsByClass: (readonly Id[])[];
  private readonly definitions = new Map<Id, readonly Conjunct[]>();
  private readonly nestedRestrictions = new Map<Id, readonly Restriction[]>();
  private readonly assertingClassesByConjunct = new Map<Conjunct, Id[]>();
  private readonly restrictionsByFiller: (readonly Conjunct[])[];
  private readonly ancestors: (readonly Id[] | undefined)[];
  private readonly inheritedRestrictions: (readonly Conjunct[] | undefined)[];
  private readonly descendantCounts: Int32Array;
  /** Scratch flags of `findReachable`, which are 0 between calls. */
  private readonly isReached: Uint8Array;

  constructor(ontology: Ontology) {
    this.ontology = ontology;
    this.isReached = new Uint8Array(ontology.syntax.size);
    this.told = new ToldIndex(ontology);
    const isCurrent = (id: Id): boolean => !ontology.getTerm(id).obsolete;
    this.classes = ontology.sortByIri(ontology.listEntities("class").filter(isCurrent));
    this.ranks = new Int32Array(ontology.syntax.size);
    for (const [index, id] of this.classes.entries()) this.ranks[id] = index + 1;
    this.roles = [-1, ...ontology.sortByIri(ontology.listEntities("role").filter(isCurrent))];
    this.roleIndexById = new Map(this.roles.map((id, role) => [id, role]));
    this.superRoles = this.roles.map((id) =>
      this.findReachable(id, (role) => this.told.getSuperRoles(role)).flatMap(
        (role) => this.roleIndexById.get(role) ?? [],
      ),
    );
    this.roleUseCounts = new Int32Array(this.roles.length);
    this.fillerUseCounts = new Int32Array(ontology.syntax.size);
    this.ancestors = new Array(ontology.syntax.size);
    this.inheritedRestrictions = new Array(ontology.syntax.size);
    this.conjunctsByClass = new Array(ontology.syntax.size);
    this.parentsByClass = new Array(ontology.syntax.size);
    this.restrictionsByFiller = new Array(ontology.syntax.size);
    this.descendantCounts = new Int32Array(ontology.syntax.size);
    for (const id of this.classes) this.indexClass(id);
    for (const id of this.classes) this.incrementDescendantCounts(id);
  }

  createConjunct(role: RoleNumber, target: Id): Conjunct {
    return target * this.roles.length + role;
  }

  getRole(conjunct: Conjunct): RoleNumber {
    return conjunct % this.roles.length;
  }

  getTarget(conjunct: Conjunct): Id {
    return Math.floor(conjunct / this.roles.length);
  }

  /** Encodes a named class or a restriction, unless its role is unknown. The target of a nested one is its filler. */
  encodeExpression(expression: Id): Conjunct | undefined {
    const { syntax } = this.ontology;
    if (syntax.isNamed(expression)) return this.createConjunct(isA, expression);
    const role = this.findRole(syntax.getOperand(expression, 0));
    return role === undefined ? undefined : this.createConjunct(role, syntax.getOperand(expression, 1));
  }

  findRole(entity: Id): RoleNumber | undefined {
    return this.roleIndexById.get(entity);
  }

  get hasDefinitions(): boolean {
    return this.definitions.size > 0;
  }

  has(id: Id): boolean {
    return this.ranks[id] > 0;
  }

  /**
   * Returns a number that identifies a non-obsolete class and, unlike `id`, does not depend on axiom order. Otherwise
   * 0.
   */
  getRank(id: Id): number {
    return this.ranks[id] ?? 0;
  }

  /** Returns the parents and restrictions of `id`, from both its equivalences and its superclasses. */
  getConjuncts(id: Id): readonly Conjunct[] {
    return this.conjunctsByClass[id] ?? emptyList;
  }

  /** Returns the conjuncts of the logical definition of `id`, or none unless they are all flat. */
  getDefinition(id: Id): readonly Conjunct[] {
    return this.definitions.get(id) ?? emptyList;
  }

  /** Returns the restrictions of `id` that have an anonymous filler, other than role groups. */
  getNestedRestrictions(id: Id): readonly Restriction[] {
    return this.nestedRestrictions.get(id) ?? emptyList;
  }

  getAssertingClasses(conjunct: Conjunct): readonly Id[] {
    return this.assertingClassesByConjunct.get(conjunct) ?? emptyList;
  }

  getChildren(id: Id): readonly Id[] {
    return this.getAssertingClasses(this.createConjunct(isA, id));
  }

  /** Returns the asserted restrictions that have `filler`. */
  getRestrictionsByFiller(filler: Id): readonly Conjunct[] {
    return this.restrictionsByFiller[filler] ?? emptyList;
  }

  /** Returns the number of descendants of `id`, including itself. */
  getDescendantCount(id: Id): number {
    return this.descendantCounts[id] ?? 0;
  }

  /** Returns `id`, then its ancestors, nearest first. */
  getAncestors(id: Id): readonly Id[] {
    this.ancestors[id] ??= this.findReachable(id, (child) => this.getParents(child));
    return this.ancestors[id];
  }

  getParents(id: Id): readonly Id[] {
    return this.parentsByClass[id] ?? emptyList;
  }

  /** Returns `role` and its super-roles. */
  getSuperRoles(role: RoleNumber): readonly RoleNumber[] {
    return this.superRoles[role];
  }

  /** Returns the restrictions of `id` and its ancestors. */
  getInheritedRestrictions(id: Id): readonly Conjunct[] {
    let restrictions = this.inheritedRestrictions[id];
    if (restrictions === undefined) {
      const uniqueRestrictions = new Set<Conjunct>();
      for (const ancestor of this.getAncestors(id)) {
        for (const conjunct of this.getConjuncts(ancestor))
          if (this.getRole(conjunct) !== isA) uniqueRestrictions.add(conjunct);
      }
      restrictions = [...uniqueRestrictions];
      this.inheritedRestrictions[id] = restrictions;
    }
    return restrictions;
  }

  /** Tests entailment by the told hierarchy, inherited restrictions and sub-roles. */
  entails(premise: Conjunct, conclusion: Conjunct): boolean {
    const [role, conclusionRole] = [this.getRole(premise), this.getRole(conclusion)];
    if (role === isA && conclusionRole !== isA) {
      return this.getInheritedRestrictions(this.getTarget(premise)).some((restriction) =>
        this.entails(restriction, conclusion),
      );
    }
    return (
      (role === conclusionRole || this.superRoles[role].includes(conclusionRole)) &&
      this.getAncestors(this.getTarget(premise)).includes(this.getTarget(conclusion))
    );
  }

  private indexClass(id: Id): void {
    const { syntax } = this.ontology;
    const toldConjuncts = this.told.getConjuncts(id);
    for (const restriction of toldConjuncts.restrictions)
      if (!syntax.isNamed(restriction.filler)) this.indexNestedRestriction(id, restriction);
    const conjuncts = this.sortConjuncts([...new Set(this.flatten(toldConjuncts))]);
    if (conjuncts.length === 0) return;
    this.conjunctsByClass[id] = conjuncts;
    for (const conjunct of conjuncts) {
      const role = this.getRole(conjunct);
      const target = this.getTarget(conjunct);
      if (role !== isA && !this.assertingClassesByConjunct.has(conjunct))
        this.restrictionsByFiller[target] = appendItem(this.getRestrictionsByFiller(target), conjunct);
      this.assertingClassesByConjunct.getOrInsert(conjunct, []).push(id);
      this.roleUseCounts[role]++;
      if (role === isA) this.parentsByClass[id] = appendItem(this.getParents(id), target);
      else this.fillerUseCounts[target]++;
    }
    for (const definition of this.told.getDefinitions(id)) {
      const operands = partitionConjuncts(syntax, definition);
      if (operands.others.length > 0 || !operands.restrictions.every(({ filler }) => syntax.isNamed(filler))) continue;
      const flattened = this.flatten(operands);
      if (flattened.length === operands.parents.length + operands.restrictions.length)
        this.definitions.set(id, this.sortConjuncts([...flattened]));
    }
  }

  /** Sorts in place by role, then by target, so that no score depends on axiom order. */
  private sortConjuncts(conjuncts: Conjunct[]): Conjunct[] {
    return sortShortList(
      conjuncts,
      (a, b) => this.getRole(a) - this.getRole(b) || this.ranks[this.getTarget(a)] - this.ranks[this.getTarget(b)],
    );
  }

  /**
   * Uses the parent's ancestor list where there is one parent. Most classes are such leaves, and caching their lists
   * would waste memory.
   */
  private incrementDescendantCounts(id: Id): void {
    const parents = this.getParents(id);
    this.descendantCounts[id]++;
    for (const ancestor of this.getAncestors(parents.length === 1 ? parents[0] : id))
      if (ancestor !== id) this.descendantCounts[ancestor]++;
  }

  /** Replaces a role group by its members, and omits nested restrictions, since a fragment of one means something else. */
  flatten({ parents, restrictions }: Conjuncts): readonly Conjunct[] {
    const { syntax } = this.ontology;
    let flattened: readonly Conjunct[] = emptyList;
    const addConjunct = (role: RoleNumber | undefined, target: Id): void => {
      if (role !== undefined && this.has(target)) flattened = appendItem(flattened, this.createConjunct(role, target));
    };
    for (const parent of parents) addConjunct(isA, parent);
    for (const { role, filler } of restrictions) {
      if (syntax.isNamed(filler)) addConjunct(this.findRole(role), filler);
      else if (syntax.getText(role) === roleGroupIri)
        for (const member of this.flatten(partitionConjuncts(syntax, filler)))
          flattened = appendItem(flattened, member);
    }
    return flattened;
  }

  private indexNestedRestriction(id: Id, restriction: Restriction): void {
    const { syntax } = this.ontology;
    const role = this.findRole(restriction.role);
    if (syntax.getText(restriction.role) === roleGroupIri) {
      const members = this.flatten(partitionConjuncts(syntax, restriction.filler));
      this.roleGroups.push(members.map((member) => this.getRole(member)));
    } else if (role !== undefined) {
      this.nestingRoles.add(role);
      this.nestedRestrictions.set(id, appendItem(this.getNestedRestrictions(id), restriction));
    }
  }

  /** Returns `start`, then every id reachable through `getSuccessors`, in breadth-first order. */
  private findReachable(start: Id, getSuccessors: (id: Id) => readonly Id[]): Id[] {
    const { isReached } = this;
    const reached = [start];
    for (let index = 0; index < reached.length; index++) {
      const successors = getSuccessors(reached[index]);
      for (let offset = 0; offset < successors.length; offset++) {
        const successor = successors[offset];
        if (isReached[successor] === 0 && successor !== start) reached.push(successor);
        isReached[successor] = 1;
      }
    }
    for (const id of reached) isReached[id] = 0;
    return reached;
  }
}
