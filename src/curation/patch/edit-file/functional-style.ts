import { toSingleLine } from "../../../io/table/write.ts";
import type { Prefixes } from "../../../owl/model/curies.ts";
import { compareStructure, toFunctional } from "../../../owl/model/functional.ts";
import { xsd } from "../../../owl/model/namespaces.ts";
import { type Id, quoteString, type Syntax } from "../../../owl/model/syntax.ts";
import {
  type Addition,
  annotationProperties,
  type MetadataAnnotation,
  metadataProperties,
  type NewAnnotation,
} from "../additions.ts";
import { compareText } from "./insertions.ts";

/** The sort key of a statement within the block of its class. */
export type StatementKey =
  | { readonly keyword: "AnnotationAssertion"; readonly property: string; readonly value: string }
  | { readonly keyword: string; readonly axiom: Id };

export type NewStatement = StatementKey & { readonly line: string };

const keywordOrder = ["AnnotationAssertion", "EquivalentClasses", "SubClassOf", "DisjointClasses", "DisjointUnion"];

export function isClassAxiom(keyword: string): boolean {
  return keywordOrder.includes(keyword);
}

/** Writes the statements about a class as the OWL API does. */
export class FunctionalWriter {
  private readonly syntax: Syntax;
  private readonly prefixes: Prefixes;
  private readonly source: string | undefined;

  /** `source` is added as an annotation to each logical axiom. */
  constructor(syntax: Syntax, prefixes: Prefixes, source?: string) {
    this.syntax = syntax;
    this.prefixes = prefixes;
    this.source = source;
  }

  formatIri(iri: string): string {
    return toFunctional(this.syntax, this.syntax.iri(iri), this.prefixes);
  }

  formatDeclaration(type: string, iri: string): string {
    return `Declaration(${type}(${this.formatIri(iri)}))`;
  }

  formatHeading(iri: string, label: string | undefined): string {
    return `# Class: ${this.formatIri(iri)} (${toSingleLine(label ?? this.formatIri(iri))})`;
  }

  /** Returns the statements in sorted order. */
  createStatements({ entity, annotations, axioms, metadata = [] }: Addition): NewStatement[] {
    const subject = this.formatIri(this.syntax.getText(entity));
    return [
      ...annotations.map((annotation) => this.createAnnotationStatement(subject, annotation)),
      ...metadata.map((annotation) => this.createMetadataStatement(subject, annotation)),
      ...axioms.map((axiom) => this.createAxiomStatement(axiom)),
    ].sort((a, b) => this.compareStatements(a, b));
  }

  /** The IRIs of the annotation properties that the statements use, apart from those built into OWL. */
  getUsedProperties(additions: readonly Addition[]): string[] {
    const usedFields = additions.flatMap(({ annotations, axioms }) => [
      ...annotations.flatMap(({ field, sources }) => (sources?.length ? [field, "xref" as const] : field)),
      ...(this.source !== undefined && axioms.length > 0 ? ["source" as const] : []),
    ]);
    const fields = [...new Set(usedFields)].filter((field) => field !== "label" && field !== "comment");
    return fields.map((field) => annotationProperties[field]).sort();
  }

  compareStatements(a: StatementKey, b: StatementKey): number {
    if ("property" in a && "property" in b) {
      return compareText(a.property, b.property) || compareText(a.value, b.value);
    }
    const keywordDifference = keywordOrder.indexOf(a.keyword) - keywordOrder.indexOf(b.keyword);
    return keywordDifference || ("axiom" in a && "axiom" in b ? compareStructure(this.syntax, a.axiom, b.axiom) : 0);
  }

  private createAnnotationStatement(
    subject: string,
    { field, text, language, sources = [], isIri, datatype }: NewAnnotation,
  ): NewStatement {
    const property = annotationProperties[field];
    const suffix = datatype === undefined ? language && `@${language}` : `^^${this.formatIri(xsd + datatype)}`;
    const value = isIri ? this.formatIri(text) : quoteString(text) + suffix;
    const axiomAnnotations = sources
      .map((source) => this.formatAxiomAnnotation(annotationProperties.xref, source))
      .join("");
    const line = `AnnotationAssertion(${axiomAnnotations}${this.formatIri(property)} ${subject} ${value})`;
    return { keyword: "AnnotationAssertion", property, value: getValueSortKey(text, isIri === true), line };
  }

  private createMetadataStatement(subject: string, { property, text }: MetadataAnnotation): NewStatement {
    const type = property === metadataProperties.namespace ? "" : `^^${this.formatIri(`${xsd}dateTime`)}`;
    const line = `AnnotationAssertion(${this.formatIri(property)} ${subject} ${quoteString(text)}${type})`;
    return { keyword: "AnnotationAssertion", property, value: getValueSortKey(text, false), line };
  }

  private createAxiomStatement(axiom: Id): NewStatement {
    const keyword = this.syntax.getKind(axiom);
    const axiomAnnotation =
      this.source === undefined ? "" : this.formatAxiomAnnotation(annotationProperties.source, this.source);
    const operands = toFunctional(this.syntax, axiom, this.prefixes).slice(keyword.length + 1);
    return { keyword, axiom, line: `${keyword}(${axiomAnnotation}${operands}` };
  }

  private formatAxiomAnnotation(property: string, text: string): string {
    return `Annotation(${this.formatIri(property)} ${quoteString(text)}) `;
  }
}

/** Among the values of one property, IRIs come before literals. */
export function getValueSortKey(text: string, isIri: boolean): string {
  return (isIri ? "0" : "1") + text;
}
