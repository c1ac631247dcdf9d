import { ensureCapacity } from "../../core/collections.ts";
import { xsd } from "../model/namespaces.ts";
import { bottomRole, type Id, nothing, type Syntax, thing, topRole } from "../model/syntax.ts";
import { ConjunctionIndex } from "./conjunctions.ts";
import { IntMultimap } from "./int-multimap.ts";
import type { Journal } from "./journal.ts";
import { RoleHierarchy, type RoleNodeId } from "./roles.ts";

/** Is notified of rules that are added after their premises may have been derived. */
export interface RuleListener {
  onTold(subclass: Id, superclass: Id): void;
  onConjunction(conjunction: Id): void;
  onExistential(filler: Id, existential: Id): void;
}

/**
 * The axioms, indexed by the premise that triggers each one. An expression outside EL, or an inverse role, is treated
 * as an atomic name, which is sound and keeps the rest of its axiom usable.
 */
export class RuleIndex {
  readonly roles: RoleHierarchy;
  /** A → each B in a stated A ⊑ B. */
  readonly told: IntMultimap;
  readonly conjunctions: ConjunctionIndex;
  /** C → each ∃r.C that occurs as a premise. */
  readonly existentials: IntMultimap;
  /** Every ∃r.Self indexed so far. */
  private readonly selfRestrictions: Id[] = [];
  /** ∃r.C → r, which saves a lookup in the innermost loop. */
  private roleByConcept = new Int32Array(16);
  private isIndexedAsPremise = new Uint8Array(16);
  /** An auxiliary class that has a top-role link to every individual, and to which every class has such a link. */
  private readonly worldConcept: Id;
  private readonly syntax: Syntax;
  private readonly journal: Journal;
  listener: RuleListener | undefined = undefined;

  constructor(syntax: Syntax, axioms: readonly Id[], journal: Journal) {
    this.syntax = syntax;
    this.journal = journal;
    this.roles = new RoleHierarchy(syntax, axioms);
    this.told = new IntMultimap(journal);
    this.conjunctions = new ConjunctionIndex(syntax, journal);
    this.existentials = new IntMultimap(journal);
    this.worldConcept = syntax.createAnonymous("");
    this.addSubsumption(syntax.some(topRole, nothing), nothing);
    this.addSubsumption(syntax.some(bottomRole, thing), nothing);
    this.add(axioms);
  }

  getRole(existential: Id): RoleNodeId {
    return this.roleByConcept[existential];
  }

  /** Indexes the class and individual axioms among `axioms`. The role hierarchy is unchanged. */
  add(axioms: readonly Id[]): void {
    for (const axiom of axioms) this.addAxiom(axiom);
    this.indexPendingConjunctions();
  }

  /** Indexes the expressions of the query `subclass` ⊑ `superclass`. */
  addQuery(subclass: Id, superclass: Id): void {
    this.indexConclusion(subclass);
    this.indexPremise(superclass);
    this.indexPendingConjunctions();
  }

  private addAxiom(axiom: Id): void {
    const syntax = this.syntax;
    const first = syntax.getOperand(axiom, 0);
    const second = syntax.getOperand(axiom, 1);
    switch (syntax.getKind(axiom)) {
      case "SubClassOf":
        this.addSubsumption(first, second);
        break;
      case "EquivalentClasses":
        this.addEquivalence(syntax.getOperands(axiom));
        break;
      case "DisjointClasses":
        this.addDisjointness(syntax.getOperands(axiom));
        break;
      case "DisjointUnion": {
        const disjuncts = syntax.getOperands(axiom).slice(1);
        this.addEquivalence([first, syntax.create("ObjectUnionOf", disjuncts)]);
        this.addDisjointness(disjuncts);
        break;
      }
      case "ObjectPropertyDomain":
        this.addSubsumption(syntax.some(first, thing), second);
        break;
      case "ObjectPropertyRange":
        this.indexConclusion(second);
        break;
      case "ReflexiveObjectProperty":
        this.addSubsumption(thing, syntax.create("ObjectHasSelf", [first]));
        break;
      default:
        this.addAssertion(axiom, syntax.getOperands(axiom));
    }
  }

  private addAssertion(axiom: Id, operands: readonly Id[]): void {
    const syntax = this.syntax;
    const [predicate, subject, object] = operands;
    switch (syntax.getKind(axiom)) {
      case "ClassAssertion":
        this.addSubsumption(this.createNominal(subject), predicate);
        break;
      case "SameIndividual":
        this.addEquivalence(operands.map((individual) => this.createNominal(individual)));
        break;
      case "DifferentIndividuals":
        this.addDisjointness(operands.map((individual) => this.createNominal(individual)));
        break;
      case "ObjectPropertyAssertion":
        for (const range of this.roles.getRanges(this.roles.intern(predicate)))
          this.addSubsumption(this.createNominal(object), range);
        this.addSubsumption(this.createNominal(subject), syntax.some(predicate, this.createNominal(object)));
        break;
      case "NegativeObjectPropertyAssertion":
        this.addDisjointness([this.createNominal(subject), syntax.some(predicate, this.createNominal(object))]);
        break;
      case "DataPropertyAssertion":
        this.addSubsumption(this.createNominal(subject), syntax.create("DataHasValue", [predicate, object]));
    }
  }

  private addSubsumption(subclass: Id, superclass: Id): void {
    this.indexPremise(subclass);
    this.indexConclusion(superclass);
    this.addToldSubsumer(subclass, superclass);
  }

  private addEquivalence(classes: readonly Id[]): void {
    for (let index = 1; index < classes.length; index++) {
      this.addSubsumption(classes[0], classes[index]);
      this.addSubsumption(classes[index], classes[0]);
    }
  }

  /** Makes the two halves disjoint, recursively, which takes n log n rules where pairs would take n². */
  private addDisjointness(classes: readonly Id[]): void {
    if (classes.length < 2) return;
    const halves = [classes.slice(0, classes.length >> 1), classes.slice(classes.length >> 1)];
    this.addSubsumption(this.syntax.and(halves.map((half) => this.syntax.create("ObjectUnionOf", half))), nothing);
    for (const half of halves) this.addDisjointness(half);
  }

  private addToldSubsumer(subclass: Id, superclass: Id): void {
    this.told.add(subclass, superclass);
    this.listener?.onTold(subclass, superclass);
  }

  private createNominal(individual: Id): Id {
    return this.syntax.create("ObjectOneOf", [individual]);
  }

  /** Indexes a positive occurrence of `concept`. */
  private indexConclusion(concept: Id): void {
    const syntax = this.syntax;
    switch (syntax.getKind(concept)) {
      case "ObjectIntersectionOf":
        for (let index = 0; index < syntax.getArity(concept); index++)
          this.indexConclusion(syntax.getOperand(concept, index));
        break;
      case "ObjectSomeValuesFrom":
        this.indexConclusion(syntax.getOperand(concept, 1));
        break;
      case "ObjectComplementOf":
        this.addDisjointness([concept, syntax.getOperand(concept, 0)]);
        break;
      case "DataHasValue":
      case "ObjectHasSelf":
      case "ObjectHasValue":
      case "ObjectOneOf":
        this.indexPremise(concept);
    }
  }

  /** Indexes a negative occurrence of `concept`, which must be composed from its operands. */
  private indexPremise(concept: Id): void {
    const syntax = this.syntax;
    if (syntax.isNamed(concept) || !this.markIndexed(concept)) return;
    switch (syntax.getKind(concept)) {
      case "ObjectIntersectionOf":
        for (const operand of syntax.getOperands(concept)) this.indexPremise(operand);
        this.conjunctions.add(concept);
        break;
      case "ObjectSomeValuesFrom":
        this.indexExistential(concept);
        break;
      case "ObjectUnionOf":
        this.indexUnion(concept, syntax.getOperands(concept));
        break;
      case "ObjectOneOf":
        this.indexNominals(concept, syntax.getOperands(concept));
        break;
      case "ObjectHasValue":
        this.addEquivalence([
          concept,
          syntax.some(syntax.getOperand(concept, 0), this.createNominal(syntax.getOperand(concept, 1))),
        ]);
        break;
      case "DataHasValue": {
        const [property, literal] = syntax.getOperands(concept);
        const canonical = canonicalizeNumber(syntax, literal);
        if (canonical !== literal) this.addEquivalence([concept, syntax.create("DataHasValue", [property, canonical])]);
        break;
      }
      case "ObjectHasSelf":
        this.indexSelfRestriction(concept);
    }
  }

  private markIndexed(concept: Id): boolean {
    this.isIndexedAsPremise = ensureCapacity(this.isIndexedAsPremise, concept + 1);
    if (this.isIndexedAsPremise[concept] === 1) return false;
    this.isIndexedAsPremise[concept] = 1;
    this.journal.record(() => this.isIndexedAsPremise.fill(0, concept, concept + 1));
    return true;
  }

  private indexPendingConjunctions(): void {
    for (const conjunction of this.conjunctions.indexPending()) this.listener?.onConjunction(conjunction);
  }

  private indexExistential(existential: Id): void {
    const [role, filler] = this.syntax.getOperands(existential);
    this.roleByConcept = ensureCapacity(this.roleByConcept, existential + 1);
    this.roleByConcept[existential] = this.roles.intern(role);
    this.indexPremise(filler);
    // The top role is reflexive and transitive: C ⊑ ∃U.C, and ∃U.∃U.C ⊑ ∃U.C.
    if (role === topRole) this.addToldSubsumer(filler, existential);
    const trigger = role === topRole ? existential : filler;
    this.existentials.add(trigger, existential);
    this.listener?.onExistential(trigger, existential);
  }

  // r ⊑ s  ⟹  ∃r.Self ⊑ ∃s.Self
  private indexSelfRestriction(self: Id): void {
    const getSelfRole = (concept: Id): RoleNodeId => this.roles.intern(this.syntax.getOperand(concept, 0));
    for (const other of this.selfRestrictions) {
      if (this.roles.isSubRole(getSelfRole(self), getSelfRole(other))) this.addToldSubsumer(self, other);
      if (this.roles.isSubRole(getSelfRole(other), getSelfRole(self))) this.addToldSubsumer(other, self);
    }
    this.selfRestrictions.push(self);
    this.journal.record(() => this.selfRestrictions.pop());
  }

  private indexUnion(union: Id, operands: readonly Id[]): void {
    for (const operand of operands) {
      this.indexPremise(operand);
      this.addToldSubsumer(operand, union);
    }
  }

  /** Every individual exists, so it is reachable from any element by the top role: ⊤ ⊑ ∃U.∃U.{a}. */
  private indexNominals(oneOf: Id, individuals: readonly Id[]): void {
    if (individuals.length > 1) {
      this.indexUnion(
        oneOf,
        individuals.map((individual) => this.createNominal(individual)),
      );
      return;
    }
    if (this.told.isEmpty(this.worldConcept)) this.addToldSubsumer(thing, this.syntax.some(topRole, this.worldConcept));
    this.addToldSubsumer(this.worldConcept, this.syntax.some(topRole, oneOf));
  }
}

/** Returns one literal for all xsd:integer and xsd:decimal forms of a number, such as 250 and 250.0, or else `literal`. */
function canonicalizeNumber(syntax: Syntax, literal: Id): Id {
  const match = /^"([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?"\^\^<(.*)>$/.exec(syntax.getText(literal));
  if (match === null) return literal;
  const [, sign, integerDigits, fractionDigits = "", datatype] = match;
  if (datatype !== `${xsd}integer` && datatype !== `${xsd}decimal`) return literal;
  const fraction = fractionDigits.replace(/(?<!0)0+$/, "");
  const magnitude = (integerDigits.replace(/^0+/, "") || "0") + (fraction && `.${fraction}`);
  const text = sign === "-" && magnitude !== "0" ? `-${magnitude}` : magnitude;
  return syntax.createLiteral({ text, language: "", datatype: `${xsd}decimal` });
}
