import { findTermProperty, hasDbXref, storeAnnotation, type TermProperty } from "../../model/annotate.ts";
import type { OntologyDocument } from "../../model/document.ts";
import { owl, rdf, rdfs, xsd } from "../../model/namespaces.ts";
import type { EntityType, Ontology } from "../../model/ontology.ts";
import type { Id, Literal } from "../../model/syntax.ts";

/** A blank node, with the triples of the expression, list or axiom that it encodes. */
export class RdfStructure {
  readonly line: number;
  // Most structures have two triples, which are stored inline. A name is the local name of a predicate.
  private firstName: string | undefined;
  private firstObject: RdfValue | undefined;
  private secondName: string | undefined;
  private secondObject: RdfValue | undefined;
  private otherTriples: { readonly name: string; readonly object: RdfValue }[] | undefined;

  constructor(line: number) {
    this.line = line;
  }

  add(name: string, object: RdfValue): void {
    if (this.firstName === undefined) {
      this.firstName = name;
      this.firstObject = object;
    } else if (this.secondName === undefined) {
      this.secondName = name;
      this.secondObject = object;
    } else if (this.otherTriples === undefined) this.otherTriples = [{ name, object }];
    else this.otherTriples.push({ name, object });
  }

  get(name: string): RdfValue | undefined {
    if (name === this.firstName) return this.firstObject;
    if (name === this.secondName) return this.secondObject;
    return this.otherTriples?.find((triple) => triple.name === name)?.object;
  }

  /** Returns a predicate that has two different non-literal objects, if there is one. */
  findConflict(): string | undefined {
    if (this.secondName !== undefined && this.isConflicting(this.secondName, this.secondObject)) return this.secondName;
    return this.otherTriples?.find(({ name, object }) => this.isConflicting(name, object))?.name;
  }

  getAll(name: string): RdfValue[] {
    const objects: RdfValue[] = [];
    if (name === this.firstName) objects.push(this.firstObject as RdfValue);
    if (name === this.secondName) objects.push(this.secondObject as RdfValue);
    for (const triple of this.otherTriples ?? []) if (triple.name === name) objects.push(triple.object);
    return objects;
  }

  private isConflicting(name: string, object: RdfValue | undefined): boolean {
    const earliestObject = this.get(name);
    return earliestObject !== object && !isLiteral(earliestObject);
  }
}

export type RdfNode = Id | RdfStructure;
export type RdfValue = RdfNode | Literal;

export function isLiteral(value: RdfValue | undefined): value is Literal {
  return typeof value === "object" && !(value instanceof RdfStructure);
}

/** A triple that may be an axiom. */
export interface RdfStatement {
  readonly subject: RdfNode;
  readonly predicate: string;
  readonly object: RdfValue;
  readonly line: number;
}

/** Predicates that build a structure, with their local names. */
const localNameByStructuralPredicate: ReadonlyMap<string, string> = new Map([
  ...["first", "rest"].map((name) => [rdf + name, name] as const),
  ...[
    ...["intersectionOf", "unionOf", "complementOf", "oneOf", "onProperty", "onClass", "onDataRange"],
    ...["someValuesFrom", "allValuesFrom", "hasValue", "hasSelf", "cardinality", "minCardinality", "maxCardinality"],
    ...["qualifiedCardinality", "minQualifiedCardinality", "maxQualifiedCardinality"],
    ...["onDatatype", "withRestrictions", "datatypeComplementOf", "members", "distinctMembers"],
    ...["sourceIndividual", "assertionProperty", "targetIndividual", "targetValue"],
    ...["annotatedSource", "annotatedProperty", "annotatedTarget"],
  ].map((name) => [owl + name, name] as const),
]);

const entityTypeByRdfType: ReadonlyMap<string, EntityType> = new Map([
  [`${owl}Class`, "class"],
  [`${rdfs}Class`, "class"],
  [`${owl}DeprecatedClass`, "class"],
  [`${owl}ObjectProperty`, "role"],
  [`${owl}DatatypeProperty`, "dataProperty"],
  [`${owl}AnnotationProperty`, "annotationProperty"],
  [`${owl}NamedIndividual`, "individual"],
  [`${rdfs}Datatype`, "datatype"],
]);

/** In OWL 1, each of these also declares an object property. */
const impliedRoles = new Set(["Transitive", "Symmetric", "InverseFunctional"].map((name) => `${owl}${name}Property`));

const deprecations = new Set([`${owl}DeprecatedClass`, `${owl}DeprecatedProperty`]);

const ignoredTypes = new Set([`${owl}Restriction`, `${owl}Axiom`, `${owl}Annotation`, `${rdf}List`]);

export const rdfType = `${rdf}type`;
export const nil = `${rdf}nil`;

/** The predicates that `RdfGraph` treats individually. */
type PredicateKeyword = "type" | "inverseOf" | "xref" | "imports" | "versionIri" | "facet";

const keywordByPredicate = new Map<string, PredicateKeyword>([
  [rdfType, "type"],
  [`${owl}inverseOf`, "inverseOf"],
  [hasDbXref, "xref"],
  [`${owl}imports`, "imports"],
  [`${owl}versionIRI`, "versionIri"],
]);

/** The meaning of a predicate, which is looked up once for all its triples. */
interface PredicateInfo {
  readonly iri: string;
  readonly structuralName: string | undefined;
  readonly keyword: PredicateKeyword | undefined;
  readonly termProperty: TermProperty | undefined;
}

function createPredicateInfo(iri: string): PredicateInfo {
  return {
    iri,
    structuralName: localNameByStructuralPredicate.get(iri),
    keyword: iri.startsWith(xsd) ? "facet" : keywordByPredicate.get(iri),
    termProperty: findTermProperty(iri),
  };
}

/** The meaning of an object of rdf:type. */
interface TypeInfo {
  /** The type that it declares for its subject. */
  readonly entityType: EntityType | undefined;
  readonly mayBeAxiom: boolean;
  readonly isOntology: boolean;
  readonly isDeprecation: boolean;
}

function createTypeInfo(iri: string): TypeInfo {
  return {
    entityType: impliedRoles.has(iri) ? "role" : entityTypeByRdfType.get(iri),
    mayBeAxiom: !entityTypeByRdfType.has(iri) && !ignoredTypes.has(iri),
    isOntology: iri === `${owl}Ontology`,
    isDeprecation: deprecations.has(iri),
  };
}

/**
 * Receives the triples of one file, in any order. Declarations and annotations are added to the ontology immediately.
 * Axioms are deferred, because their meaning depends on declarations that may come later, or in another file.
 */
export class RdfGraph {
  readonly ontology: Ontology;
  readonly document: OntologyDocument;
  readonly statements: RdfStatement[] = [];
  /** Reified triples, for which either the triple or its annotations are needed. */
  readonly reified: RdfStructure[] = [];
  /** The structures that have an IRI, which OWL 1 allowed. */
  readonly namedStructures = new Map<Id, RdfStructure>();
  private readonly predicateByIri = new Map<string, PredicateInfo>();
  private readonly typeByIri = new Map<string, TypeInfo>();
  private readonly idByVocabularyIri = new Map<string, Id>();

  constructor(ontology: Ontology, document: OntologyDocument) {
    this.ontology = ontology;
    this.document = document;
  }

  add(subject: RdfNode, predicateIri: string, object: RdfValue, line: number): void {
    const predicate = this.getPredicateInfo(predicateIri);
    const { structuralName, keyword } = predicate;
    if (structuralName !== undefined) this.addStructuralTriple(subject, structuralName, object, line);
    else if (keyword === "type") this.addType(subject, object, line);
    else if (typeof subject === "number") this.addEntityTriple(subject, predicate, object, line);
    else if (keyword === "inverseOf" || keyword === "xref") subject.add(keyword, object);
    else if (keyword === "facet") {
      subject.add("facet", this.getVocabularyId(predicateIri));
      subject.add("bound", object);
    } else this.deferUnlessAnnotation(subject, predicate, object, line);
  }

  /** Returns the head of an RDF collection of `items`. */
  createList(items: readonly RdfValue[], line: number): RdfNode {
    return items.reduceRight<RdfNode>((rest, first) => {
      const cell = new RdfStructure(line);
      cell.add("first", first);
      cell.add("rest", rest);
      return cell;
    }, this.getVocabularyId(nil));
  }

  /** Like `Syntax.iri`, but faster for a string that recurs, such as a predicate. */
  getVocabularyId(iri: string): Id {
    return this.idByVocabularyIri.get(iri) ?? this.idByVocabularyIri.getOrInsert(iri, this.ontology.syntax.iri(iri));
  }

  getPredicateInfo(iri: string): PredicateInfo {
    return this.predicateByIri.get(iri) ?? this.predicateByIri.getOrInsert(iri, createPredicateInfo(iri));
  }

  getText(value: RdfValue | undefined): string {
    return typeof value === "number" ? this.ontology.syntax.getText(value) : isLiteral(value) ? value.text : "";
  }

  private addStructuralTriple(subject: RdfNode, name: string, object: RdfValue, line: number): void {
    const structure =
      typeof subject === "number" ? (this.namedStructures.get(subject) ?? new RdfStructure(line)) : subject;
    if (typeof subject === "number") this.namedStructures.set(subject, structure);
    structure.add(name, object);
    if (name !== "annotatedProperty") return;
    const { termProperty } = this.getPredicateInfo(this.getText(object));
    const hasSources = termProperty?.field === "definitions" && !this.ontology.unusedFields.has("definitions");
    if (termProperty === undefined || hasSources) this.reified.push(structure);
  }

  private addType(subject: RdfNode, object: RdfValue, line: number): void {
    const iri = this.getText(object);
    const type = this.typeByIri.get(iri) ?? this.typeByIri.getOrInsert(iri, createTypeInfo(iri));
    if (type.mayBeAxiom) this.statements.push({ subject, predicate: rdfType, object, line });
    if (typeof subject !== "number") return;
    if (type.entityType !== undefined) this.ontology.declare(subject, type.entityType);
    if (type.isOntology) this.document.iri ??= this.getText(subject);
    if (type.isDeprecation) this.ontology.getOrCreateTerm(subject).obsolete = true;
  }

  private addEntityTriple(subject: Id, predicate: PredicateInfo, object: RdfValue, line: number): void {
    if (predicate.termProperty === undefined) this.deferUnlessAnnotation(subject, predicate, object, line);
    else if (!(object instanceof RdfStructure)) {
      const value = isLiteral(object) ? object : { text: this.getText(object), language: "" };
      storeAnnotation(this.ontology, subject, predicate.termProperty, value);
    }
  }

  private deferUnlessAnnotation(
    subject: RdfNode,
    { iri, keyword }: PredicateInfo,
    object: RdfValue,
    line: number,
  ): void {
    const { ontology, document } = this;
    if (keyword === "imports") document.imports.push({ iri: this.getText(object), line });
    else if (keyword === "versionIri") document.versionIri = this.getText(object);
    else {
      const property = this.getVocabularyId(iri);
      if (!ontology.hasType(property, "annotationProperty") || ontology.hasType(property, "role"))
        this.statements.push({ subject, predicate: iri, object, line });
    }
  }
}
