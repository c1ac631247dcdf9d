import { toSingleLine } from "../../../io/table/write.ts";
import type { Ontology } from "../../../owl/model/ontology.ts";
import type { Id, Syntax } from "../../../owl/model/syntax.ts";
import {
  type Addition,
  annotationProperties,
  type LabelLookup,
  type MetadataAnnotation,
  metadataProperties,
  type NewAnnotation,
} from "../additions.ts";
import { compareText } from "./insertions.ts";

const tagOrder = `id is_anonymous name namespace alt_id def comment subset synonym xref builtin is_a intersection_of
  union_of equivalent_to disjoint_from relationship property_value is_obsolete replaced_by consider created_by
  creation_date`.split(/\s+/);

/** The metadata properties that have a dedicated tag. Any other is written as a `property_value`. */
export const metadataPropertiesByTag: ReadonlyMap<string, string> = new Map([
  ["namespace", metadataProperties.namespace],
  ["creation_date", metadataProperties.dates[0]],
]);

/** The sort key of a clause within its stanza. */
export interface ClauseKey {
  readonly tag: string;
  /** Its first one or two values, unescaped. */
  readonly values: readonly string[];
}

export interface NewClause extends ClauseKey {
  readonly line: string;
}

/** The order in which the OWL API saves a stanza's lines. */
export function compareClauses(a: ClauseKey, b: ClauseKey): number {
  const getRank = ({ tag }: ClauseKey): number => (tagOrder.includes(tag) ? tagOrder.indexOf(tag) : tagOrder.length);
  return (
    getRank(a) - getRank(b) ||
    (a.tag === "intersection_of" ? a.values.length - b.values.length : 0) ||
    compareValues(a.values[0], b.values[0]) ||
    compareValues(a.values[1], b.values[1])
  );
}

function compareValues(a = "", b = ""): number {
  return compareText(a.toLowerCase(), b.toLowerCase()) || compareText(a, b);
}

/** Whether `axiom` can be written exactly as clauses of a stanza. */
export function isOboExpressible(syntax: Syntax, axiom: Id): boolean {
  const isFlat = (conjunct: Id): boolean =>
    syntax.isNamed(conjunct) || syntax.getOperands(conjunct).every((id) => syntax.isNamed(id));
  const conjuncts = getAxiomConjuncts(syntax, axiom);
  return conjuncts.every(isFlat) && (syntax.getKind(axiom) === "SubClassOf" || conjuncts.length > 1);
}

function getAxiomConjuncts(syntax: Syntax, axiom: Id): Id[] {
  const [left, right] = syntax.getOperands(axiom);
  return syntax.getConjuncts(syntax.isNamed(left) ? right : left);
}

export interface OboStyle {
  /** Returns the id that the file uses for an IRI. */
  readonly formatId: (iri: string) => string;
  readonly getLabel: LabelLookup;
  /** The `source` qualifier of each logical clause. */
  readonly source?: string;
}

/** Writes the lines of `[Term]` stanzas as the OWL API does. */
export class OboWriter {
  private readonly syntax: Syntax;
  private readonly style: OboStyle;

  constructor({ syntax }: Ontology, style: OboStyle) {
    this.syntax = syntax;
    this.style = style;
  }

  formatEntityId(entity: Id): string {
    return this.style.formatId(this.syntax.getText(entity));
  }

  /** Returns the lines of a stanza, without the terminating blank line. */
  formatStanza(entity: Id, clauses: readonly NewClause[]): string[] {
    const comment = clauses.some(({ tag }) => tag === "name") ? "" : this.formatLabelComment([entity]);
    return ["[Term]", `id: ${escapeId(this.formatEntityId(entity))}${comment}`, ...clauses.map(({ line }) => line)];
  }

  /** Returns the clauses in sorted order. Axioms that OBO cannot express are omitted. */
  createClauses({ annotations, axioms, metadata = [] }: Addition): NewClause[] {
    const syntax = this.syntax;
    const logicalClauses = axioms
      .filter((axiom) => isOboExpressible(syntax, axiom))
      .flatMap((axiom) =>
        getAxiomConjuncts(syntax, axiom).map((conjunct) =>
          this.createLogicalClause(conjunct, syntax.getKind(axiom) !== "SubClassOf"),
        ),
      );
    const annotationClauses = [
      ...annotations.map((annotation) => this.createAnnotationClause(annotation)),
      ...metadata.map((annotation) => this.createMetadataClause(annotation)),
    ];
    return [...annotationClauses, ...logicalClauses].sort(compareClauses);
  }

  private createMetadataClause({ property, text }: MetadataAnnotation): NewClause {
    const tag = [...metadataPropertiesByTag].find(([, iri]) => iri === property)?.[0];
    if (tag !== undefined) return { tag, values: [text], line: `${tag}: ${escapeId(text)}` };
    const id = this.style.formatId(property);
    return { tag: "property_value", values: [id, text], line: `property_value: ${id} ${quoteText(text)} xsd:dateTime` };
  }

  private createLogicalClause(conjunct: Id, isDefining: boolean): NewClause {
    const entities = this.syntax.isNamed(conjunct) ? [conjunct] : this.syntax.getOperands(conjunct);
    const tag = isDefining ? "intersection_of" : entities.length === 1 ? "is_a" : "relationship";
    const values = entities.map((entity) => this.formatEntityId(entity));
    const { source } = this.style;
    const qualifier = source === undefined ? "" : ` {source=${quoteText(source)}}`;
    return {
      tag,
      values,
      line: `${tag}: ${values.map(escapeId).join(" ")}${qualifier}${this.formatLabelComment(entities)}`,
    };
  }

  /** Formats the label of the last entity, preceded by the relation's label if the relation's id is numeric. */
  private formatLabelComment(entities: readonly Id[]): string {
    const labelledEntities = entities.filter(
      (entity, index) => index === entities.length - 1 || /^[^:]+:\d+$/.test(this.formatEntityId(entity)),
    );
    const labels = labelledEntities.map(this.style.getLabel);
    return labels.at(-1) === undefined ? "" : ` ! ${toSingleLine(labels.filter(Boolean).join(" "))}`;
  }

  private createAnnotationClause({ field, text, sources = [], isIri, datatype }: NewAnnotation): NewClause {
    const createClause = (tag: string, valueText: string, values = [text]): NewClause => ({
      tag,
      values,
      line: `${tag}: ${valueText}`,
    });
    switch (field) {
      case "label":
        return createClause("name", escapeUnquotedText(text));
      case "comment":
        return createClause("comment", escapeUnquotedText(text));
      case "xref":
        return createClause("xref", escapeReference(text));
      case "definition":
        return createClause(
          "def",
          `${quoteText(text)} [${sources.toSorted(compareValues).map(escapeReference).join(", ")}]`,
        );
      case "contributor":
      case "tracker": {
        const property = this.style.formatId(annotationProperties[field]);
        return createClause(
          "property_value",
          `${property} ${isIri ? text : `${quoteText(text)} xsd:${datatype ?? "string"}`}`,
          [property, text],
        );
      }
      default:
        return createClause("synonym", `${quoteText(text)} ${field.toUpperCase()} []`, [text, field.toUpperCase()]);
    }
  }
}

/** OBO has no escape for a carriage return, or for the other characters that some parsers treat as line terminators. */
function escapeText(text: string, specialCharacters: RegExp): string {
  return text
    .replace(specialCharacters, "\\$&")
    .replace(/\r\n?|[\n\u0085\u2028\u2029]/g, "\\n")
    .replaceAll("\t", "\\t");
}

function quoteText(text: string): string {
  return `"${escapeText(text, /["\\]/g)}"`;
}

export function escapeUnquotedText(text: string): string {
  return escapeText(text, /["\\!{}]/g);
}

function escapeId(id: string): string {
  return escapeText(id, /[\\!{ ]/g);
}

function escapeReference(id: string): string {
  return escapeText(id, /["\\!{},\] ]|:(?<=:.*?:)/g);
}
