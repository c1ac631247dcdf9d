import type { AxiomineError, SourceLocation } from "../../../core/error.ts";
import { limits } from "../../../core/limits.ts";
import { createSyntaxError } from "../../../io/errors.ts";
import { createAxiomTooLargeError, createExpressionTooDeepError } from "../../errors.ts";
import { type Construct, grammar } from "../../model/grammar.ts";
import { owl, rdf, rdfs, xsd } from "../../model/namespaces.ts";
import { findOperandError } from "../../model/operands.ts";
import { type Id, isLeaf, nothing, thing } from "../../model/syntax.ts";
import { isLiteral, nil, type RdfGraph, RdfStructure, type RdfValue } from "./graph.ts";

const listConstructs = [
  { name: "intersectionOf", objectConstruct: "ObjectIntersectionOf", dataConstruct: "DataIntersectionOf" },
  { name: "unionOf", objectConstruct: "ObjectUnionOf", dataConstruct: "DataUnionOf" },
  { name: "oneOf", objectConstruct: "ObjectOneOf", dataConstruct: "DataOneOf" },
] as const;

const unaryConstructs = [
  ["complementOf", "ObjectComplementOf"],
  ["datatypeComplementOf", "DataComplementOf"],
  ["inverseOf", "ObjectInverseOf"],
] as const;

const restrictions = [
  { name: "someValuesFrom", objectConstruct: "ObjectSomeValuesFrom", dataConstruct: "DataSomeValuesFrom" },
  { name: "allValuesFrom", objectConstruct: "ObjectAllValuesFrom", dataConstruct: "DataAllValuesFrom" },
  { name: "hasValue", objectConstruct: "ObjectHasValue", dataConstruct: "DataHasValue" },
] as const;

const cardinalities = [
  { name: "cardinality", objectConstruct: "ObjectExactCardinality", dataConstruct: "DataExactCardinality" },
  { name: "minCardinality", objectConstruct: "ObjectMinCardinality", dataConstruct: "DataMinCardinality" },
  { name: "maxCardinality", objectConstruct: "ObjectMaxCardinality", dataConstruct: "DataMaxCardinality" },
  { name: "qualifiedCardinality", objectConstruct: "ObjectExactCardinality", dataConstruct: "DataExactCardinality" },
  { name: "minQualifiedCardinality", objectConstruct: "ObjectMinCardinality", dataConstruct: "DataMinCardinality" },
  { name: "maxQualifiedCardinality", objectConstruct: "ObjectMaxCardinality", dataConstruct: "DataMaxCardinality" },
] as const;

const builtInData = new Set([
  `${rdfs}Literal`,
  ...["PlainLiteral", "XMLLiteral", "langString"].map((name) => rdf + name),
  ...["real", "rational", "topDataProperty", "bottomDataProperty"].map((name) => owl + name),
]);

/** Translates the blank nodes of a graph to expressions, by the OWL 2 mapping to RDF. */
export class RdfExpressionParser {
  private readonly graph: RdfGraph;
  private readonly anonymousByBlankNode = new Map<RdfStructure, Id>();
  private line = 1;
  private depth = 0;
  private leafCount = 0;

  constructor(graph: RdfGraph) {
    this.graph = graph;
  }

  /** Resets the state for the axiom on `line`. */
  startAxiom(line: number): void {
    this.line = line;
    this.leafCount = 0;
  }

  createConstruct(construct: Construct, operands: readonly Id[]): Id {
    const { syntax } = this.graph.ontology;
    const errorMessage = findOperandError(syntax, construct, operands);
    if (errorMessage !== undefined) throw createSyntaxError(this.getLocation(), errorMessage);
    return syntax.create(construct, operands);
  }

  /** Parses a class expression, property expression or data range. */
  parseExpression(value: RdfValue | undefined): Id {
    if (!(value instanceof RdfStructure)) return this.parseIndividual(value);
    if (++this.depth > limits.maxExpressionDepth) throw createExpressionTooDeepError(this.getLocation());
    const expression = this.parseBlankNode(value);
    this.depth--;
    return expression;
  }

  /** Parses an individual or a literal. */
  parseIndividual(value: RdfValue | undefined): Id {
    const { ontology, document } = this.graph;
    // Shared blank nodes can make an expression exponentially larger than its file.
    if (++this.leafCount > limits.maxAxiomLeaves) throw createAxiomTooLargeError(this.getLocation());
    if (value === undefined) throw this.createIncompleteError();
    if (typeof value === "number") return value;
    if (isLiteral(value)) return ontology.syntax.createLiteral(value);
    const name = `f${ontology.documents.indexOf(document)}-${this.anonymousByBlankNode.size}`;
    if (!this.anonymousByBlankNode.has(value))
      this.anonymousByBlankNode.set(value, ontology.syntax.createAnonymous(name));
    return this.anonymousByBlankNode.get(value) as Id;
  }

  getListItems(list: RdfValue | undefined): RdfValue[] {
    const items: RdfValue[] = [];
    for (let rest = list; rest instanceof RdfStructure || this.graph.getText(rest) !== nil;) {
      const cell = typeof rest === "number" ? this.graph.namedStructures.get(rest) : rest;
      const first = cell instanceof RdfStructure ? cell.get("first") : undefined;
      if (first === undefined) throw this.createIncompleteError();
      if (items.push(first) > limits.maxAxiomLeaves) throw createAxiomTooLargeError(this.getLocation());
      rest = (cell as RdfStructure).get("rest");
    }
    return items;
  }

  parseExpressionList(list: RdfValue | undefined): Id[] {
    return this.getListItems(list).map((item) => this.parseExpression(item));
  }

  parseIndividualList(list: RdfValue | undefined): Id[] {
    return this.getListItems(list).map((item) => this.parseIndividual(item));
  }

  /** Whether `id` is a data property, a data range or a literal. */
  isData(id: Id): boolean {
    const { ontology } = this.graph;
    const kind = ontology.syntax.getKind(id);
    if (kind !== "IRI") return isLeaf(kind) ? kind === "Literal" : grammar[kind].resultSort === "datatype";
    if (ontology.hasType(id, "class") || ontology.hasType(id, "role")) return false;
    const iri = ontology.syntax.getText(id);
    const isBuiltIn = iri.startsWith(xsd) || builtInData.has(iri);
    return isBuiltIn || ontology.hasType(id, "dataProperty") || ontology.hasType(id, "datatype");
  }

  private parseBlankNode(structure: RdfStructure): Id {
    const conflict = structure.findConflict();
    if (conflict !== undefined) {
      throw createSyntaxError(
        this.getLocation(),
        `An expression in this axiom has two values for owl:${conflict}.`,
        "Keep one.",
      );
    }
    const property = structure.get("onProperty");
    if (property !== undefined) return this.parseRestriction(structure, this.parseExpression(property));
    for (const { name, objectConstruct, dataConstruct } of listConstructs) {
      const list = structure.get(name);
      if (list === undefined) continue;
      const operands = name === "oneOf" ? this.parseIndividualList(list) : this.parseExpressionList(list);
      if (operands.length === 0) return name === "intersectionOf" ? thing : nothing;
      return this.createConstruct(this.isData(operands[0]) ? dataConstruct : objectConstruct, operands);
    }
    for (const [name, construct] of unaryConstructs) {
      const operand = structure.get(name);
      if (operand !== undefined) return this.createConstruct(construct, [this.parseExpression(operand)]);
    }
    const datatype = this.parseExpression(structure.get("onDatatype"));
    const facets = this.getListItems(structure.get("withRestrictions")).map((facet) =>
      facet instanceof RdfStructure ? facet : undefined,
    );
    return this.createConstruct("DatatypeRestriction", [
      datatype,
      ...facets.flatMap((facet) => [
        this.parseExpression(facet?.get("facet")),
        this.parseExpression(facet?.get("bound")),
      ]),
    ]);
  }

  private parseRestriction(structure: RdfStructure, property: Id): Id {
    for (const { name, objectConstruct, dataConstruct } of restrictions) {
      const value = structure.get(name);
      if (value === undefined) continue;
      const filler = name === "hasValue" ? this.parseIndividual(value) : this.parseExpression(value);
      return this.createConstruct(this.isData(filler) || this.isData(property) ? dataConstruct : objectConstruct, [
        property,
        filler,
      ]);
    }
    if (structure.get("hasSelf") !== undefined) return this.createConstruct("ObjectHasSelf", [property]);
    for (const { name, objectConstruct, dataConstruct } of cardinalities) {
      const count = structure.get(name);
      if (count === undefined) continue;
      const filler = structure.get("onClass") ?? structure.get("onDataRange");
      const operands = [property, ...(filler === undefined ? [] : [this.parseExpression(filler)])];
      const number = this.graph.ontology.syntax.createNumber(Number(this.graph.getText(count)));
      return this.createConstruct(operands.some((id) => this.isData(id)) ? dataConstruct : objectConstruct, [
        number,
        ...operands,
      ]);
    }
    throw this.createIncompleteError();
  }

  private getLocation(): SourceLocation {
    return { file: this.graph.document.name, line: this.line };
  }

  private createIncompleteError(): AxiomineError {
    const hint = "Add its missing triples, or download the complete file.";
    return createSyntaxError(this.getLocation(), "This axiom has an expression or list that is incomplete.", hint);
  }
}
