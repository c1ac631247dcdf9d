import { getSortedOperands } from "./functional.ts";
import type { Construct } from "./grammar.ts";
import type { Ontology } from "./ontology.ts";
import { type Id, isLeaf, type Syntax } from "./syntax.ts";

const infixByConstruct: Partial<Record<Construct, string>> = {
  ObjectIntersectionOf: "and",
  ObjectUnionOf: "or",
  ObjectSomeValuesFrom: "some",
  ObjectAllValuesFrom: "only",
  ObjectHasValue: "value",
  DataSomeValuesFrom: "some",
  DataAllValuesFrom: "only",
  DataHasValue: "value",
  ObjectPropertyChain: "o",
  SubClassOf: "SubClassOf",
  EquivalentClasses: "EquivalentTo",
  SubObjectPropertyOf: "SubPropertyOf",
  EquivalentObjectProperties: "EquivalentTo",
  InverseObjectProperties: "InverseOf",
  ObjectPropertyDomain: "Domain",
  ObjectPropertyRange: "Range",
  SubDataPropertyOf: "SubPropertyOf",
  DataPropertyDomain: "Domain",
  SameIndividual: "SameAs",
};

const createCardinalityFormatter =
  (keyword: string) =>
  ([count, property, filler = ""]: string[]): string =>
    `${property} ${keyword} ${count} ${filler}`.trimEnd();

const createPairOrListFormatter =
  (keyword: string, heading: string) =>
  (operands: string[]): string =>
    operands.length === 2 ? operands.join(` ${keyword} `) : `${heading}: ${operands.join(", ")}`;

const formatterByConstruct: Partial<Record<Construct, (operands: string[]) => string>> = {
  ObjectComplementOf: ([operand]) => `not ${operand}`,
  ObjectOneOf: (members) => `{${members.join(", ")}}`,
  ObjectHasSelf: ([role]) => `${role} Self`,
  ObjectInverseOf: ([role]) => `inverse ${role}`,
  ObjectMinCardinality: createCardinalityFormatter("min"),
  ObjectMaxCardinality: createCardinalityFormatter("max"),
  ObjectExactCardinality: createCardinalityFormatter("exactly"),
  DisjointClasses: createPairOrListFormatter("DisjointWith", "DisjointClasses"),
  DifferentIndividuals: createPairOrListFormatter("DifferentFrom", "DifferentIndividuals"),
  DisjointUnion: ([unionClass, ...operands]) => `${unionClass} DisjointUnionOf ${operands.join(", ")}`,
  TransitiveObjectProperty: ([role]) => `Transitive: ${role}`,
  ReflexiveObjectProperty: ([role]) => `Reflexive: ${role}`,
  ClassAssertion: ([type, individual]) => `${individual} Type ${type}`,
  ObjectPropertyAssertion: ([role, subject, object]) => `${subject} ${role} ${object}`,
  DataPropertyAssertion: ([property, subject, value]) => `${subject} ${property} ${value}`,
};

/** Returns a function that formats an entity as its label, quoted unless it is one word, or else as its id. */
export function createLabelFormatter(
  ontology: Ontology,
  getLabel: (entity: Id) => string | undefined,
): (entity: Id) => string {
  return (entity) => {
    const label = getLabel(entity);
    return label === undefined ? ontology.getId(entity) : quoteLabel(label);
  };
}

export function quoteLabel(label: string): string {
  return /^[\p{L}\p{N}_-]+$/u.test(label) ? label : `'${label.replace(/['\\]/g, "\\$&")}'`;
}

/** An entity, expression or axiom in Manchester syntax, such as `cell and ('part of' some liver)`. */
export function toManchester(syntax: Syntax, id: Id, formatEntity: (entity: Id) => string): string {
  const kind = syntax.getKind(id);
  if (isLeaf(kind)) return kind === "IRI" ? formatEntity(id) : syntax.getText(id);
  const omitsParentheses = /^(Sub|Equivalent|ClassAssertion)|Domain$|Range$/.test(kind);
  const operands = getSortedOperands(syntax, id).map((operand) => {
    const text = toManchester(syntax, operand, formatEntity);
    const operandKind = syntax.getKind(operand);
    return omitsParentheses || isLeaf(operandKind) || operandKind === "ObjectOneOf" ? text : `(${text})`;
  });
  if (infixByConstruct[kind] !== undefined) return operands.join(` ${infixByConstruct[kind]} `);
  return formatterByConstruct[kind]?.(operands) ?? `${kind}(${operands.join(", ")})`;
}
