import type { Id } from "../../owl/model/syntax.ts";
import { type Conjunct, type Hierarchy, isA } from "../ontology-index/hierarchy.ts";

/**
 * Computes what a set of conjuncts entails by the told hierarchy, inherited restrictions, sub-roles and defined
 * classes. It defines correctness in both training and scoring. Property chains are not supported.
 */
export class Entailment {
  readonly hierarchy: Hierarchy;
  /** Each defined class is indexed by its rarest conjunct, so that a frequent genus adds no cost. */
  private readonly definedClassesByConjunct = new Map<Conjunct, Id[]>();

  constructor(hierarchy: Hierarchy) {
    this.hierarchy = hierarchy;
    for (const id of hierarchy.classes) {
      const definition = hierarchy.getDefinition(id);
      if (!definition.some((conjunct) => hierarchy.getRole(conjunct) === isA)) continue;
      const [rarest] = definition.toSorted(
        (a, b) => hierarchy.getAssertingClasses(a).length - hierarchy.getAssertingClasses(b).length,
      );
      this.definedClassesByConjunct.getOrInsert(rarest, []).push(id);
    }
  }

  computeClosure(conjuncts: Iterable<Conjunct>): Set<Conjunct> {
    const { hierarchy } = this;
    const facts = new Set<Conjunct>();
    let pending = [...conjuncts];
    while (pending.length > 0) {
      for (const conjunct of pending) this.addTold(conjunct, facts);
      pending = [...facts]
        .flatMap((fact) => this.definedClassesByConjunct.get(fact) ?? [])
        .filter((id) => hierarchy.getDefinition(id).every((operand) => facts.has(operand)))
        .map((id) => hierarchy.createConjunct(isA, id))
        .filter((conjunct) => !facts.has(conjunct));
    }
    return facts;
  }

  /** Returns the conjuncts that no other entails. Of two equivalent conjuncts, one is retained. */
  removeRedundant(conjuncts: Iterable<Conjunct>): Set<Conjunct> {
    const retained = new Set(conjuncts);
    for (const conjunct of retained) {
      if ([...retained].some((other) => other !== conjunct && this.hierarchy.entails(other, conjunct)))
        retained.delete(conjunct);
    }
    return retained;
  }

  private addTold(conjunct: Conjunct, facts: Set<Conjunct>): void {
    const { hierarchy } = this;
    if (facts.has(conjunct)) return;
    const [role, target] = [hierarchy.getRole(conjunct), hierarchy.getTarget(conjunct)];
    for (const superRole of hierarchy.getSuperRoles(role)) {
      for (const ancestor of hierarchy.getAncestors(target)) facts.add(hierarchy.createConjunct(superRole, ancestor));
    }
    if (role === isA)
      for (const restriction of hierarchy.getInheritedRestrictions(target)) this.addTold(restriction, facts);
  }
}
