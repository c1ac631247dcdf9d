/** The syntactic category of an operand or result in an expression or axiom. */
export type Sort =
  | "class"
  | "role"
  | "dataProperty"
  | "annotationProperty"
  | "individual"
  | "datatype"
  | "literal"
  | "number"
  | "chain"
  | "any"
  | "axiom";

export interface ConstructSignature {
  readonly resultSort: Sort;
  /** The sort of each operand. The last one also applies to any further operands. */
  readonly operandSorts: readonly Sort[];
  readonly minArity: number;
  readonly maxArity: number;
}

function createFixedSignature(resultSort: Sort, ...operandSorts: Sort[]): ConstructSignature {
  return { resultSort, operandSorts, minArity: operandSorts.length, maxArity: operandSorts.length };
}

function createVariadicSignature(resultSort: Sort, ...operandSorts: Sort[]): ConstructSignature {
  return { resultSort, operandSorts, minArity: operandSorts.length, maxArity: Infinity };
}

function createCardinalitySignature(property: Sort, filler: Sort): ConstructSignature {
  return { resultSort: "class", operandSorts: ["number", property, filler], minArity: 2, maxArity: 3 };
}

/** The logical constructs of OWL 2, under their names in functional syntax. */
export const grammar = {
  ObjectIntersectionOf: createVariadicSignature("class", "class"),
  ObjectUnionOf: createVariadicSignature("class", "class"),
  ObjectComplementOf: createFixedSignature("class", "class"),
  ObjectOneOf: createVariadicSignature("class", "individual"),
  ObjectSomeValuesFrom: createFixedSignature("class", "role", "class"),
  ObjectAllValuesFrom: createFixedSignature("class", "role", "class"),
  ObjectHasValue: createFixedSignature("class", "role", "individual"),
  ObjectHasSelf: createFixedSignature("class", "role"),
  ObjectMinCardinality: createCardinalitySignature("role", "class"),
  ObjectMaxCardinality: createCardinalitySignature("role", "class"),
  ObjectExactCardinality: createCardinalitySignature("role", "class"),
  DataSomeValuesFrom: createFixedSignature("class", "dataProperty", "datatype"),
  DataAllValuesFrom: createFixedSignature("class", "dataProperty", "datatype"),
  DataHasValue: createFixedSignature("class", "dataProperty", "literal"),
  DataMinCardinality: createCardinalitySignature("dataProperty", "datatype"),
  DataMaxCardinality: createCardinalitySignature("dataProperty", "datatype"),
  DataExactCardinality: createCardinalitySignature("dataProperty", "datatype"),

  ObjectInverseOf: createFixedSignature("role", "role"),
  ObjectPropertyChain: createVariadicSignature("chain", "role"),

  DataIntersectionOf: createVariadicSignature("datatype", "datatype"),
  DataUnionOf: createVariadicSignature("datatype", "datatype"),
  DataComplementOf: createFixedSignature("datatype", "datatype"),
  DataOneOf: createVariadicSignature("datatype", "literal"),
  DatatypeRestriction: createVariadicSignature("datatype", "datatype", "any"),

  SubClassOf: createFixedSignature("axiom", "class", "class"),
  EquivalentClasses: createVariadicSignature("axiom", "class"),
  DisjointClasses: createVariadicSignature("axiom", "class"),
  DisjointUnion: createVariadicSignature("axiom", "class", "class"),

  SubObjectPropertyOf: createFixedSignature("axiom", "chain", "role"),
  EquivalentObjectProperties: createVariadicSignature("axiom", "role"),
  DisjointObjectProperties: createVariadicSignature("axiom", "role"),
  InverseObjectProperties: createFixedSignature("axiom", "role", "role"),
  ObjectPropertyDomain: createFixedSignature("axiom", "role", "class"),
  ObjectPropertyRange: createFixedSignature("axiom", "role", "class"),
  FunctionalObjectProperty: createFixedSignature("axiom", "role"),
  InverseFunctionalObjectProperty: createFixedSignature("axiom", "role"),
  ReflexiveObjectProperty: createFixedSignature("axiom", "role"),
  IrreflexiveObjectProperty: createFixedSignature("axiom", "role"),
  SymmetricObjectProperty: createFixedSignature("axiom", "role"),
  AsymmetricObjectProperty: createFixedSignature("axiom", "role"),
  TransitiveObjectProperty: createFixedSignature("axiom", "role"),

  SubDataPropertyOf: createFixedSignature("axiom", "dataProperty", "dataProperty"),
  EquivalentDataProperties: createVariadicSignature("axiom", "dataProperty"),
  DisjointDataProperties: createVariadicSignature("axiom", "dataProperty"),
  DataPropertyDomain: createFixedSignature("axiom", "dataProperty", "class"),
  DataPropertyRange: createFixedSignature("axiom", "dataProperty", "datatype"),
  FunctionalDataProperty: createFixedSignature("axiom", "dataProperty"),
  DatatypeDefinition: createFixedSignature("axiom", "datatype", "datatype"),

  SameIndividual: createVariadicSignature("axiom", "individual"),
  DifferentIndividuals: createVariadicSignature("axiom", "individual"),
  ClassAssertion: createFixedSignature("axiom", "class", "individual"),
  ObjectPropertyAssertion: createFixedSignature("axiom", "role", "individual", "individual"),
  NegativeObjectPropertyAssertion: createFixedSignature("axiom", "role", "individual", "individual"),
  DataPropertyAssertion: createFixedSignature("axiom", "dataProperty", "individual", "literal"),
  NegativeDataPropertyAssertion: createFixedSignature("axiom", "dataProperty", "individual", "literal"),

  // Keys and SWRL rules are kept only so that they can be counted.
  HasKey: createVariadicSignature("axiom", "class", "any"),
  DLSafeRule: createVariadicSignature("axiom", "any"),
  Opaque: { resultSort: "any", operandSorts: ["any"], minArity: 0, maxArity: Infinity },
} as const satisfies Record<string, ConstructSignature>;

export type Construct = keyof typeof grammar;

export function getOperandSort({ operandSorts }: ConstructSignature, index: number): Sort {
  return operandSorts[Math.min(index, operandSorts.length - 1)];
}

/** Constructs whose operands are a set: order and duplicates are insignificant. */
export const setConstructs: ReadonlySet<Construct> = new Set<Construct>([
  "ObjectIntersectionOf",
  "ObjectUnionOf",
  "ObjectOneOf",
  "DataIntersectionOf",
  "DataUnionOf",
  "DataOneOf",
  "EquivalentClasses",
  "EquivalentObjectProperties",
  "EquivalentDataProperties",
  "SameIndividual",
]);

/**
 * Constructs whose operands are a multiset. Duplicates are significant: a class that is disjoint with itself is empty.
 */
export const bagConstructs: ReadonlySet<Construct> = new Set<Construct>([
  "DisjointClasses",
  "DisjointObjectProperties",
  "DisjointDataProperties",
  "DifferentIndividuals",
  "InverseObjectProperties",
]);
