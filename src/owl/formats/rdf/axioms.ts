import { findTermProperty, storeAnnotation } from "../../model/annotate.ts";
import { type Construct, grammar } from "../../model/grammar.ts";
import { owl, rdf, rdfs } from "../../model/namespaces.ts";
import { type Id, nothing, thing } from "../../model/syntax.ts";
import { RdfExpressionParser } from "./expressions.ts";
import {
  isLiteral,
  type RdfGraph,
  type RdfNode,
  type RdfStatement,
  RdfStructure,
  type RdfValue,
  rdfType,
} from "./graph.ts";

const swrl = "http://www.w3.org/2003/11/swrl#";
const builtInAnnotations = new Set(["comment", "seeAlso", "isDefinedBy"].map((name) => rdfs + name));

/** The construct for each binary predicate, and its counterpart for data properties and datatypes. */
const constructsByPredicate: ReadonlyMap<string, readonly [Construct, Construct?]> = new Map([
  [`${rdfs}subClassOf`, ["SubClassOf"]],
  [`${owl}equivalentClass`, ["EquivalentClasses", "DatatypeDefinition"]],
  [`${owl}disjointWith`, ["DisjointClasses"]],
  [`${rdfs}subPropertyOf`, ["SubObjectPropertyOf", "SubDataPropertyOf"]],
  [`${owl}equivalentProperty`, ["EquivalentObjectProperties", "EquivalentDataProperties"]],
  [`${owl}propertyDisjointWith`, ["DisjointObjectProperties", "DisjointDataProperties"]],
  [`${owl}inverseOf`, ["InverseObjectProperties"]],
  [`${rdfs}domain`, ["ObjectPropertyDomain", "DataPropertyDomain"]],
  [`${rdfs}range`, ["ObjectPropertyRange", "DataPropertyRange"]],
]);

const characteristicByType: ReadonlyMap<string, Construct> = new Map(
  (Object.keys(grammar) as Construct[])
    .filter((construct) => construct.endsWith("ObjectProperty"))
    .map((construct) => [owl + construct.replace("Object", ""), construct]),
);

/** Translates the triples of `graph` to axioms, and adds them to its ontology. */
export function addAxioms(graph: RdfGraph): void {
  const translator = new RdfAxiomTranslator(graph);
  for (const statement of graph.statements) translator.addStatement(statement);
  for (const structure of graph.reified) translator.addReified(structure);
  for (const [entity, structure] of graph.namedStructures) translator.addNamedStructure(entity, structure);
}

class RdfAxiomTranslator {
  private readonly graph: RdfGraph;
  private readonly expressions: RdfExpressionParser;

  constructor(graph: RdfGraph) {
    this.graph = graph;
    this.expressions = new RdfExpressionParser(graph);
  }

  addStatement({ subject, predicate, object, line }: RdfStatement): void {
    const expressions = this.expressions;
    expressions.startAxiom(line);
    const constructs = constructsByPredicate.get(predicate);
    if (constructs !== undefined)
      this.addBinary(constructs, expressions.parseExpression(subject), expressions.parseExpression(object));
    else if (predicate === rdfType) this.addType(subject, object);
    else if (predicate.startsWith(owl)) this.addOwlStatement(subject, predicate.slice(owl.length), object);
    else this.addAssertion(subject, this.graph.getVocabularyId(predicate), object);
  }

  addReified(structure: RdfStructure): void {
    const graph = this.graph;
    const subject = structure.get("annotatedSource");
    const predicate = graph.getText(structure.get("annotatedProperty"));
    const object = structure.get("annotatedTarget");
    if (subject === undefined || isLiteral(subject) || object === undefined) return;
    const { termProperty } = graph.getPredicateInfo(predicate);
    if (termProperty === undefined) this.addStatement({ subject, predicate, object, line: structure.line });
    else if (typeof subject === "number" && isLiteral(object)) {
      const sources = structure.getAll("xref").map((xref) => graph.getText(xref));
      storeAnnotation(graph.ontology, subject, termProperty, object, sources);
    }
  }

  addNamedStructure(entity: Id, structure: RdfStructure): void {
    const expressionPredicates = ["intersectionOf", "unionOf", "complementOf", "oneOf", "onProperty"];
    if (expressionPredicates.every((name) => structure.get(name) === undefined)) return;
    this.expressions.startAxiom(structure.line);
    this.addBinary(["EquivalentClasses", "DatatypeDefinition"], entity, this.expressions.parseExpression(structure));
  }

  private addBinary([construct, dataConstruct]: readonly [Construct, Construct?], subject: Id, object: Id): void {
    if (grammar[construct].operandSorts[0] !== "class" && (this.isAnnotation(subject) || this.isAnnotation(object)))
      return;
    const isData = dataConstruct !== undefined && (this.expressions.isData(subject) || this.expressions.isData(object));
    this.addAxiom(isData ? dataConstruct : construct, [subject, object]);
  }

  private isAnnotation(id: Id): boolean {
    const { ontology } = this.graph;
    if (!ontology.syntax.isNamed(id) || ontology.hasType(id, "role") || ontology.hasType(id, "class")) return false;
    const iri = ontology.syntax.getText(id);
    return (
      ontology.hasType(id, "annotationProperty") || findTermProperty(iri) !== undefined || builtInAnnotations.has(iri)
    );
  }

  private addType(subject: RdfNode, object: RdfValue): void {
    const expressions = this.expressions;
    const type = this.graph.getText(object);
    const characteristic = characteristicByType.get(type);
    if (characteristic !== undefined) {
      const property = expressions.parseExpression(subject);
      this.addAxiom(expressions.isData(property) ? "FunctionalDataProperty" : characteristic, [property]);
    } else if (type === `${swrl}Imp`) this.addAxiom("DLSafeRule", [expressions.parseIndividual(subject)]);
    else if (
      object === thing ||
      object === nothing ||
      ![owl, rdf, rdfs, swrl].some((namespace) => type.startsWith(namespace))
    ) {
      this.addAxiom("ClassAssertion", [expressions.parseExpression(object), expressions.parseIndividual(subject)]);
    } else {
      const structure = subject instanceof RdfStructure ? subject : this.graph.namedStructures.get(subject);
      if (structure !== undefined) this.addStructure(type.slice(owl.length), structure);
    }
  }

  private addStructure(type: string, structure: RdfStructure): void {
    const expressions = this.expressions;
    const members = structure.get("members") ?? structure.get("distinctMembers");
    if (type === "AllDisjointClasses") this.addAxiom("DisjointClasses", expressions.parseExpressionList(members));
    else if (type === "AllDifferent") this.addAxiom("DifferentIndividuals", expressions.parseIndividualList(members));
    else if (type === "AllDisjointProperties") {
      const properties = expressions.parseExpressionList(members);
      const isData = properties.some((property) => expressions.isData(property));
      this.addAxiom(isData ? "DisjointDataProperties" : "DisjointObjectProperties", properties);
    } else if (type === "NegativePropertyAssertion") {
      const target = structure.get("targetIndividual") ?? structure.get("targetValue");
      this.addAxiom(isLiteral(target) ? "NegativeDataPropertyAssertion" : "NegativeObjectPropertyAssertion", [
        expressions.parseExpression(structure.get("assertionProperty")),
        expressions.parseIndividual(structure.get("sourceIndividual")),
        expressions.parseIndividual(target),
      ]);
    }
  }

  private addOwlStatement(subject: RdfNode, name: string, object: RdfValue): void {
    const expressions = this.expressions;
    if (name === "propertyChainAxiom") {
      const chain = expressions.createConstruct("ObjectPropertyChain", expressions.parseExpressionList(object));
      this.addAxiom("SubObjectPropertyOf", [chain, expressions.parseExpression(subject)]);
    } else if (name === "disjointUnionOf" || name === "hasKey") {
      this.addAxiom(name === "hasKey" ? "HasKey" : "DisjointUnion", [
        expressions.parseExpression(subject),
        ...expressions.parseExpressionList(object),
      ]);
    } else if (name === "sameAs" || name === "differentFrom") {
      const individuals = [expressions.parseIndividual(subject), expressions.parseIndividual(object)];
      this.addAxiom(name === "sameAs" ? "SameIndividual" : "DifferentIndividuals", individuals);
    }
  }

  /** A triple whose predicate is not declared as an object or data property is an annotation. */
  private addAssertion(subject: RdfNode, property: Id, object: RdfValue): void {
    if (!this.graph.ontology.hasType(property, isLiteral(object) ? "dataProperty" : "role")) return;
    const individuals = [this.expressions.parseIndividual(subject), this.expressions.parseIndividual(object)];
    this.addAxiom(isLiteral(object) ? "DataPropertyAssertion" : "ObjectPropertyAssertion", [property, ...individuals]);
  }

  private addAxiom(construct: Construct, operands: readonly Id[]): void {
    this.graph.ontology.add(this.expressions.createConstruct(construct, operands));
  }
}
