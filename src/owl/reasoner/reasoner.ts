import { getOperandSort, grammar } from "../model/grammar.ts";
import type { Ontology } from "../model/ontology.ts";
import { type Id, isLeaf, nothing, type Syntax, thing, topRole } from "../model/syntax.ts";
import { buildProof, computeJustification, findReachableAxioms, type ProofStep } from "./explain.ts";
import { findProfileViolations, type ProfileViolation } from "./profile.ts";
import { isRoleAxiom } from "./roles.ts";
import { Saturation } from "./saturation.ts";
import {
  computeTaxonomyPosition,
  getNamedSubsumers,
  type TaxonomyPosition,
  unsatisfiablePosition,
} from "./taxonomy.ts";

/** The effect of additional axioms on the named classes. Pre-existing problems are not included. */
export interface Changes {
  /** The classes that become unsatisfiable. */
  readonly unsatisfiable: readonly Id[];
  /** The pairs of classes that become equivalent, each once. */
  readonly equivalent: readonly (readonly [Id, Id])[];
  /** The classes, including new ones, with the direct parents that did not subsume them before. */
  readonly moved: readonly { readonly subclass: Id; readonly parents: readonly Id[] }[];
  /** The new named superclasses, direct or indirect, by class. */
  readonly gained: ReadonlyMap<Id, readonly Id[]>;
}

/** The result of `Reasoner.assume`. */
export interface Assumption {
  readonly changes: Changes;
  /** Retracts these axioms, and any that were assumed after them. */
  retract(): void;
}

/** Classifies a snapshot of an ontology, and answers queries about any class expression of its `syntax`. */
export class Reasoner {
  private readonly syntax: Syntax;
  private readonly axioms: Id[];
  private readonly classes: Set<Id>;
  private saturation: Saturation;
  /** The function that retracts each active assumption, oldest first. */
  private readonly undoStack: (() => void)[] = [];

  /** @param ontology - The ontology to classify. Axioms that are added to it later are not used. */
  constructor(ontology: Ontology) {
    this.syntax = ontology.syntax;
    this.axioms = [...ontology.axioms];
    this.classes = new Set([thing, ...ontology.listEntities("class")]);
    this.saturation = this.classify();
  }

  /**
   * Tests the ontology's consistency.
   * @returns False if it is inconsistent, in which case every class is unsatisfiable.
   */
  isConsistent(): boolean {
    return this.isSatisfiable(thing);
  }

  /**
   * Tests whether a class expression can have instances.
   * @param expression - A class expression.
   * @returns False if it is a subclass of owl:Nothing.
   */
  isSatisfiable(expression: Id): boolean {
    return !this.isSubClassOf(expression, nothing);
  }

  /**
   * Tests a subsumption.
   * @param subclass - A class expression.
   * @param superclass - A class expression.
   * @returns True if the subsumption is entailed.
   */
  isSubClassOf(subclass: Id, superclass: Id): boolean {
    return this.withQuery(
      subclass,
      superclass,
      () => this.hasSubsumer(subclass, nothing) || this.isSubsumedBy(subclass, superclass),
    );
  }

  /**
   * Locates a class expression in the taxonomy.
   * @param expression - A class expression.
   * @returns Its satisfiability, direct parents and equivalent classes.
   */
  getTaxonomyPosition(expression: Id): TaxonomyPosition {
    return this.withQuery(expression, thing, () => {
      if (this.hasSubsumer(expression, nothing)) return unsatisfiablePosition;
      const { subsumers } = this.saturation;
      const superclasses = getNamedSubsumers(this.syntax, subsumers, expression);
      const isEquivalent = (other: Id): boolean =>
        this.syntax.isNamed(expression) ? this.hasSubsumer(other, expression) : this.isSubClassOf(other, expression);
      return computeTaxonomyPosition(superclasses, subsumers, isEquivalent);
    });
  }

  /**
   * Adds axioms for the duration of a callback, then retracts them.
   * @param axioms - The axioms to assume.
   * @param callback - Called with their effect. Queries within it use `axioms`.
   * @returns The result of `callback`.
   */
  whatIf<Result>(axioms: readonly Id[], callback: (changes: Changes) => Result): Result {
    const { changes, retract } = this.assume(axioms);
    try {
      return callback(changes);
    } finally {
      retract();
    }
  }

  /**
   * Adds axioms until they are retracted. The cost is proportional to the changes, except that a new role inclusion,
   * chain or range requires reclassification.
   * @param axioms - The axioms to assume, which may name new classes.
   * @returns Their effect, and the function that retracts them.
   */
  assume(axioms: readonly Id[]): Assumption {
    const previousSaturation = this.saturation;
    const { length: axiomCount } = this.axioms;
    const newClasses = [...new Set(axioms.flatMap((axiom) => listClasses(this.syntax, axiom)))].filter(
      (id) => !this.classes.has(id),
    );
    const rollBack = previousSaturation.createCheckpoint();
    const undoAssumption = (): void => {
      rollBack();
      this.saturation = previousSaturation;
      this.axioms.length = axiomCount;
      for (const id of newClasses) this.classes.delete(id);
    };
    this.undoStack.push(undoAssumption);
    for (const axiom of axioms) this.axioms.push(axiom);
    for (const id of newClasses) this.classes.add(id);

    const gained = new Map<Id, Id[]>();
    const onSubsumer = (context: Id, subsumer: Id): void => {
      if (this.classes.has(context) && this.syntax.isNamed(subsumer)) gained.getOrInsert(context, []).push(subsumer);
    };
    if (axioms.some((axiom) => isRoleAxiom(this.syntax, axiom))) {
      this.saturation = this.classify(
        (id, subsumer) => previousSaturation.subsumers.has(id, subsumer) || onSubsumer(id, subsumer),
      );
    } else {
      previousSaturation.rules.add(axioms);
      saturateAll(previousSaturation, [thing, ...newClasses], onSubsumer);
    }
    const retract = (): void => {
      while (this.undoStack.includes(undoAssumption)) this.undoStack.pop()?.();
    };
    return { changes: this.computeChanges(gained), retract };
  }

  /**
   * Finds a justification of a subsumption.
   * @param subclass - A class expression.
   * @param superclass - A class expression.
   * @returns A minimal set of asserted or assumed axioms that entails it, or undefined if it is not entailed.
   */
  justify(subclass: Id, superclass: Id): Id[] | undefined {
    if (!this.isSubClassOf(subclass, superclass)) return undefined;
    const candidates = this.withQuery(subclass, superclass, () =>
      findReachableAxioms(this.syntax, this.saturation, this.axioms, subclass),
    );
    return computeJustification(this.syntax, candidates, this.syntax.createSubClassOf(subclass, superclass));
  }

  /**
   * Proves a subsumption.
   * @param subclass - A class expression.
   * @param superclass - A class expression.
   * @returns The steps from the axioms of `justify` to the subsumption, or undefined if it is not entailed.
   */
  prove(subclass: Id, superclass: Id): ProofStep[] | undefined {
    const axioms = this.justify(subclass, superclass);
    return axioms && buildProof(this.syntax, axioms, this.syntax.createSubClassOf(subclass, superclass));
  }

  /**
   * Lists the axioms outside the supported profile.
   * @returns Groups of axioms, largest first. If there are none, every result is complete.
   */
  findProfileViolations(): ProfileViolation[] {
    const { roles } = this.saturation.rules;
    return findProfileViolations(this.syntax, this.axioms, {
      getRanges: (role: Id): readonly Id[] => roles.getRanges(roles.intern(role)),
      isSubClassOf: (subclass: Id, superclass: Id): boolean => this.isSubClassOf(subclass, superclass),
    });
  }

  private classify(onSubsumer?: Saturation["onSubsumer"]): Saturation {
    const saturation = new Saturation(this.syntax, this.axioms);
    saturateAll(saturation, this.classes, onSubsumer);
    return saturation;
  }

  private hasSubsumer(context: Id, concept: Id): boolean {
    return this.saturation.subsumers.has(context, concept);
  }

  /**
   * Evaluates a basic EL `expression` on the saturated `context` and its links. Other expressions must have been
   * indexed.
   */
  private isSubsumedBy(context: Id, expression: Id): boolean {
    if (this.hasSubsumer(context, expression)) return true;
    const syntax = this.syntax;
    const kind = syntax.getKind(expression);
    if (kind === "ObjectIntersectionOf")
      return syntax.getOperands(expression).every((operand) => this.isSubsumedBy(context, operand));
    if (kind !== "ObjectSomeValuesFrom") return false;
    const { links, outgoing, rules } = this.saturation;
    const role = rules.roles.intern(syntax.getOperand(expression, 0));
    return outgoing
      .getMembers(context)
      .filter((link) => rules.roles.isSubRole(links.roles[link], role))
      .some((link) => this.isSubsumedBy(links.targets[link], syntax.getOperand(expression, 1)));
  }

  /** Calls `callback` once the saturation covers the query. Classes and basic EL expressions need no new rules. */
  private withQuery<Result>(subclass: Id, superclass: Id, callback: () => Result): Result {
    const isBasicGoal = isBasicEl(this.syntax, superclass);
    if (isBasicGoal && this.saturation.subsumers.getSize(subclass) > 0) return callback();
    const needsRules = !isBasicGoal || !isBasicEl(this.syntax, subclass);
    const rollBack = needsRules ? this.saturation.createCheckpoint() : this.saturation.journal.createCheckpoint();
    try {
      this.saturation.rules.addQuery(subclass, isBasicGoal ? thing : superclass);
      this.saturation.saturate(subclass);
      return callback();
    } finally {
      rollBack();
    }
  }

  private computeChanges(gained: ReadonlyMap<Id, readonly Id[]>): Changes {
    const unsatisfiable: Id[] = [];
    const equivalent: [Id, Id][] = [];
    const moved: { subclass: Id; parents: Id[] }[] = [];
    for (const [subclass, superclasses] of [...gained].sort(([a], [b]) => a - b)) {
      if (superclasses.includes(nothing) && subclass !== thing) unsatisfiable.push(subclass);
      const position = this.getTaxonomyPosition(subclass);
      const parents = position.parents.filter((parent) => superclasses.includes(parent));
      if (parents.length > 0) moved.push({ subclass, parents });
      for (const other of position.equivalents) {
        const isNew = superclasses.includes(other) || gained.get(other)?.includes(subclass);
        const isAlreadyReported = other < subclass && gained.has(other);
        if (isNew && !isAlreadyReported) equivalent.push(subclass < other ? [subclass, other] : [other, subclass]);
      }
    }
    return { unsatisfiable, equivalent, moved, gained };
  }
}

function saturateAll(saturation: Saturation, contexts: Iterable<Id>, onSubsumer: Saturation["onSubsumer"]): void {
  saturation.onSubsumer = onSubsumer;
  for (const context of contexts) saturation.saturate(context);
  saturation.onSubsumer = undefined;
}

/** Whether `id` contains only names, intersections and existentials. */
function isBasicEl(syntax: Syntax, id: Id): boolean {
  const kind = syntax.getKind(id);
  if (kind === "IRI") return id !== topRole;
  const isEl = kind === "ObjectIntersectionOf" || kind === "ObjectSomeValuesFrom";
  return isEl && syntax.getOperands(id).every((operand) => isBasicEl(syntax, operand));
}

function listClasses(syntax: Syntax, construct: Id): Id[] {
  const kind = syntax.getKind(construct);
  if (isLeaf(kind)) return [];
  return syntax.getOperands(construct).flatMap((operand, index) => {
    if (!syntax.isNamed(operand)) return listClasses(syntax, operand);
    return getOperandSort(grammar[kind], index) === "class" && operand !== nothing ? operand : [];
  });
}
