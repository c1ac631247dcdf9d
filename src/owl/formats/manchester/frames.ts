import type { Construct } from "../../model/grammar.ts";
import type { EntityType } from "../../model/ontology.ts";

export const entityTypeByFrame: ReadonlyMap<string, EntityType> = new Map([
  ["Class:", "class"],
  ["ObjectProperty:", "role"],
  ["DataProperty:", "dataProperty"],
  ["AnnotationProperty:", "annotationProperty"],
  ["Individual:", "individual"],
  ["Datatype:", "datatype"],
]);

/** The sections in which each item gives one axiom, whose operands are the frame's subject and the item. */
export const constructBySection: Readonly<Record<EntityType, Readonly<Partial<Record<`${string}:`, Construct>>>>> = {
  class: { "SubClassOf:": "SubClassOf", "EquivalentTo:": "EquivalentClasses", "DisjointWith:": "DisjointClasses" },
  role: {
    "Domain:": "ObjectPropertyDomain",
    "Range:": "ObjectPropertyRange",
    "SubPropertyOf:": "SubObjectPropertyOf",
    "EquivalentTo:": "EquivalentObjectProperties",
    "DisjointWith:": "DisjointObjectProperties",
    "InverseOf:": "InverseObjectProperties",
  },
  dataProperty: {
    "Domain:": "DataPropertyDomain",
    "Range:": "DataPropertyRange",
    "SubPropertyOf:": "SubDataPropertyOf",
    "EquivalentTo:": "EquivalentDataProperties",
    "DisjointWith:": "DisjointDataProperties",
  },
  annotationProperty: {},
  individual: { "SameAs:": "SameIndividual", "DifferentFrom:": "DifferentIndividuals" },
  datatype: { "EquivalentTo:": "DatatypeDefinition" },
};

/** The frames that are one axiom over a list. The second construct applies to a list of data properties. */
export const constructsByListFrame: ReadonlyMap<string, readonly [Construct, Construct?]> = new Map([
  ["EquivalentClasses:", ["EquivalentClasses"]],
  ["DisjointClasses:", ["DisjointClasses"]],
  ["EquivalentProperties:", ["EquivalentObjectProperties", "EquivalentDataProperties"]],
  ["DisjointProperties:", ["DisjointObjectProperties", "DisjointDataProperties"]],
  ["SameIndividual:", ["SameIndividual"]],
  ["DifferentIndividuals:", ["DifferentIndividuals"]],
] as const);
