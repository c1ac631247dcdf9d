import { type Id, type NodeKind, type Syntax, thing, topRole } from "../model/syntax.ts";

/** The axioms that are outside the supported profile for the same reason. The reasoner remains sound. */
export interface ProfileViolation {
  /** The unsupported construct, usually by its name in functional syntax. */
  readonly kind: string;
  /** "partly" if the rest of each axiom was used, and "none" if nothing of it was. */
  readonly used: "partly" | "none";
  readonly axioms: readonly Id[];
}

/** The reasoner queries that the profile check of some axioms needs. */
export interface RangeOracle {
  getRanges(role: Id): readonly Id[];
  isSubClassOf(subclass: Id, superclass: Id): boolean;
}

/** Whether an expression is a premise, a conclusion, or both. */
type Polarity = "premise" | "conclusion" | "both";

/** The polarity of an axiom's first operand, and that of its other operands. */
type OperandPolarities = readonly [first: Polarity, later: Polarity];

/** The reasoner uses no other axioms. */
const polaritiesByKind: Partial<Record<NodeKind, OperandPolarities>> = {
  SubClassOf: ["premise", "conclusion"],
  EquivalentClasses: ["both", "both"],
  DisjointClasses: ["premise", "premise"],
  DisjointUnion: ["both", "both"],
  SubObjectPropertyOf: ["premise", "conclusion"],
  EquivalentObjectProperties: ["both", "both"],
  TransitiveObjectProperty: ["conclusion", "conclusion"],
  ReflexiveObjectProperty: ["conclusion", "conclusion"],
  ObjectPropertyDomain: ["premise", "conclusion"],
  ObjectPropertyRange: ["premise", "conclusion"],
  ClassAssertion: ["conclusion", "conclusion"],
  SameIndividual: ["both", "both"],
  DifferentIndividuals: ["premise", "premise"],
  ObjectPropertyAssertion: ["conclusion", "conclusion"],
  NegativeObjectPropertyAssertion: ["premise", "premise"],
  DataPropertyAssertion: ["conclusion", "conclusion"],
};

/** Groups the axioms whose consequences may not all be derived by their first unsupported construct. */
export function findProfileViolations(syntax: Syntax, axioms: readonly Id[], oracle: RangeOracle): ProfileViolation[] {
  const violationByKind = new Map<string, ProfileViolation & { axioms: Id[] }>();
  const checker = new ProfileChecker(syntax, oracle);
  for (const axiom of axioms) {
    const polarities = polaritiesByKind[syntax.getKind(axiom)];
    const used = polarities === undefined ? "none" : "partly";
    const kind = polarities === undefined ? syntax.getKind(axiom) : checker.findAxiomViolation(axiom, polarities);
    if (kind === undefined) continue;
    if (!violationByKind.has(kind)) violationByKind.set(kind, { kind, used, axioms: [] });
    violationByKind.get(kind)?.axioms.push(axiom);
  }
  return [...violationByKind.values()].sort((a, b) => b.axioms.length - a.axioms.length || (a.kind < b.kind ? -1 : 1));
}

class ProfileChecker {
  private readonly syntax: Syntax;
  private readonly oracle: RangeOracle;

  constructor(syntax: Syntax, oracle: RangeOracle) {
    this.syntax = syntax;
    this.oracle = oracle;
  }

  findAxiomViolation(axiom: Id, [firstPolarity, restPolarity]: OperandPolarities): string | undefined {
    const kind = this.syntax.getKind(axiom);
    if (kind === "DisjointUnion" && this.syntax.getArity(axiom) > 2) return kind;
    const violation = this.findOperandViolation(axiom, firstPolarity, restPolarity);
    return (
      violation ?? (kind === "SubObjectPropertyOf" && this.isChainRangeViolated(axiom) ? "RangeOfChain" : undefined)
    );
  }

  /** EL++ requires that the last role of a chain have all the ranges of the role that the chain implies. */
  private isChainRangeViolated(axiom: Id): boolean {
    const [chain, role] = this.syntax.getOperands(axiom);
    if (this.syntax.getKind(chain) !== "ObjectPropertyChain") return false;
    const lastRoleRange = this.syntax.and([
      thing,
      ...this.oracle.getRanges(this.syntax.getOperands(chain).at(-1) as Id),
    ]);
    return !this.oracle.getRanges(role).every((range) => this.oracle.isSubClassOf(lastRoleRange, range));
  }

  private findOperandViolation(
    id: Id,
    firstPolarity: Polarity,
    restPolarity: Polarity = firstPolarity,
  ): string | undefined {
    let violation: string | undefined;
    for (let index = 0; violation === undefined && index < this.syntax.getArity(id); index++) {
      violation = this.findViolation(this.syntax.getOperand(id, index), index === 0 ? firstPolarity : restPolarity);
    }
    return violation;
  }

  private findViolation(id: Id, polarity: Polarity): string | undefined {
    const kind = this.syntax.getKind(id);
    switch (kind) {
      case "IRI":
        return id === topRole && polarity !== "conclusion" ? "topObjectProperty" : undefined;
      case "Anonymous":
        return polarity === "conclusion" ? undefined : "AnonymousIndividual";
      case "Literal":
        return undefined;
      case "ObjectIntersectionOf":
      case "ObjectSomeValuesFrom":
      case "ObjectPropertyChain":
        return this.findOperandViolation(id, polarity);
      case "ObjectUnionOf":
      case "ObjectOneOf":
        return polarity === "premise" ? this.findOperandViolation(id, polarity) : kind;
      case "ObjectComplementOf":
        return polarity === "conclusion" ? this.findOperandViolation(id, "premise") : kind;
      case "ObjectHasSelf":
      case "DataHasValue":
        return polarity === "conclusion" ? this.findOperandViolation(id, polarity) : kind;
      case "ObjectHasValue": {
        // The range would hold of the individual only if the class has members.
        const hasRange = polarity !== "premise" && this.oracle.getRanges(this.syntax.getOperand(id, 0)).length > 0;
        return hasRange ? kind : this.findOperandViolation(id, polarity);
      }
      default:
        return kind;
    }
  }
}
