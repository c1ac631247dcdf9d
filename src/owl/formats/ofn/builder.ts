import { appendItem, emptyList } from "../../../core/collections.ts";
import type { SourceLocation } from "../../../core/error.ts";
import { quoteExcerpt } from "../../../core/error.ts";
import { limits } from "../../../core/limits.ts";
import { createSyntaxError } from "../../../io/errors.ts";
import { createExpressionTooDeepError, createUnknownPrefixError } from "../../errors.ts";
import { findTermProperty, storeAnnotation, type TermProperty } from "../../model/annotate.ts";
import type { OntologyDocument } from "../../model/document.ts";
import { type Construct, grammar } from "../../model/grammar.ts";
import { standardPrefixes } from "../../model/namespaces.ts";
import type { EntityType, Ontology } from "../../model/ontology.ts";
import { findOperandError } from "../../model/operands.ts";
import { type Id, isLeaf, type Literal } from "../../model/syntax.ts";

export const entityTypeByKeyword: ReadonlyMap<string, EntityType> = new Map([
  ["Class", "class"],
  ["ObjectProperty", "role"],
  ["DataProperty", "dataProperty"],
  ["AnnotationProperty", "annotationProperty"],
  ["NamedIndividual", "individual"],
  ["Datatype", "datatype"],
]);

/** Constructs whose content is not stored. */
const ignoredKeywords = [
  "Declaration",
  "SubAnnotationPropertyOf",
  "AnnotationPropertyDomain",
  "AnnotationPropertyRange",
];
const nonLogicalKeywords = [
  "Ontology",
  "Import",
  "Annotation",
  "AnnotationAssertion",
  ...ignoredKeywords,
  ...entityTypeByKeyword.keys(),
];

/** A keyword, with its meaning. */
interface Keyword {
  readonly name: string;
  readonly construct: Construct | undefined;
  readonly isAxiom: boolean;
  readonly entityType: EntityType | undefined;
}

function createKeyword(name: string): Keyword {
  const construct = name in grammar ? (name as Construct) : undefined;
  const isAxiom = construct !== undefined && grammar[construct].resultSort === "axiom";
  return { name, construct, isAxiom, entityType: entityTypeByKeyword.get(name) };
}

const opaqueKeyword = createKeyword("Opaque");
const keywordByName: ReadonlyMap<string, Keyword> = new Map(
  [...Object.keys(grammar), ...nonLogicalKeywords]
    .filter((name) => name !== opaqueKeyword.name)
    .map((name) => [name, createKeyword(name)]),
);

function isAnnotation({ name }: Keyword): boolean {
  return name === "AnnotationAssertion" || name === "Annotation";
}

interface ConstructFrame {
  readonly keyword: Keyword;
  readonly operands: Id[];
  /** The value of an annotation, which is not interned. */
  literal: Literal | undefined;
  sources: readonly string[];
}

/** Builds an ontology from the nested constructs that functional syntax and OWL/XML share. */
export class OwlBuilder {
  private readonly frames: ConstructFrame[] = [];
  private readonly ontology: Ontology;
  private readonly document: OntologyDocument;
  private readonly getLocation: () => SourceLocation;
  private readonly termPropertyById = new Map<Id, TermProperty | undefined>();
  /** Keys and rules have their own syntax, which is stored but not interpreted. */
  private opaqueDepth = Infinity;

  constructor(ontology: Ontology, document: OntologyDocument, getLocation: () => SourceLocation) {
    this.ontology = ontology;
    this.document = document;
    this.getLocation = getLocation;
  }

  get depth(): number {
    return this.frames.length;
  }

  get keyword(): string | undefined {
    return this.frames.at(-1)?.keyword.name;
  }

  expandPrefixedName(prefixedName: string): string {
    const colon = prefixedName.indexOf(":");
    if (colon < 0)
      throw createSyntaxError(
        this.getLocation(),
        `${quoteExcerpt(prefixedName)} is neither an IRI nor a prefixed name.`,
      );
    const prefix = prefixedName.slice(0, colon);
    const namespace = this.document.prefixes.get(prefix) ?? standardPrefixes.get(prefix);
    if (namespace === undefined) throw createUnknownPrefixError(this.getLocation(), prefix);
    return namespace + prefixedName.slice(colon + 1);
  }

  /** The name of an anonymous individual is local to its file. */
  createAnonymous(name: string): Id {
    return this.ontology.syntax.createAnonymous(`f${this.ontology.documents.length}-${name}`);
  }

  open(name: string): void {
    const keyword = keywordByName.get(name) ?? (this.depth > this.opaqueDepth ? opaqueKeyword : undefined);
    if (keyword === undefined)
      throw createSyntaxError(this.getLocation(), `${quoteExcerpt(`${name}(`)} is not part of OWL 2.`);
    if ((keyword.name === "Ontology") !== (this.depth === 0)) {
      throw createSyntaxError(
        this.getLocation(),
        `${keyword.name} is not allowed here: axioms must be inside one Ontology.`,
      );
    }
    if (this.depth > limits.maxExpressionDepth) throw createExpressionTooDeepError(this.getLocation());
    if (keyword.name === "HasKey" || keyword.name === "DLSafeRule") this.opaqueDepth = this.depth;
    this.frames.push({ keyword, operands: [], literal: undefined, sources: emptyList });
  }

  add(operand: Id): void {
    const frame = this.getCurrentFrame();
    if (this.depth > 1) frame.operands.push(operand);
    else if (!this.ontology.syntax.isNamed(operand) || frame.operands.push(operand) > 2) {
      throw createSyntaxError(
        this.getLocation(),
        "This token is outside any axiom.",
        'Check the "(" and ")" around it.',
      );
    } else this.document[frame.operands.length === 1 ? "iri" : "versionIri"] = this.ontology.syntax.getText(operand);
  }

  addLiteral(literal: Literal): void {
    const frame = this.getCurrentFrame();
    if (isAnnotation(frame.keyword) && frame.literal === undefined) frame.literal = literal;
    else this.add(this.ontology.syntax.createLiteral(literal));
  }

  close(): void {
    const frame = this.getCurrentFrame();
    const { keyword, operands } = frame;
    this.frames.pop();
    if (this.depth === this.opaqueDepth) this.opaqueDepth = Infinity;
    if (keyword.construct !== undefined) this.closeConstruct(keyword.construct, keyword.isAxiom, operands);
    else if (isAnnotation(keyword)) this.closeAnnotation(frame);
    else if (keyword.entityType !== undefined) this.ontology.declare(this.requireSingleIri(frame), keyword.entityType);
    else if (keyword.name === "Import") {
      this.document.imports.push({
        iri: this.ontology.syntax.getText(this.requireSingleIri(frame)),
        line: this.getLocation().line,
      });
    }
  }

  private getCurrentFrame(): ConstructFrame {
    if (this.depth === 0)
      throw createSyntaxError(this.getLocation(), "This token is outside the Ontology.", 'Check the ")" above it.');
    return this.frames[this.depth - 1];
  }

  private requireSingleIri({ keyword, operands }: ConstructFrame): Id {
    if (operands.length === 1 && this.ontology.syntax.isNamed(operands[0])) return operands[0];
    throw createSyntaxError(this.getLocation(), `${keyword.name} takes one IRI.`);
  }

  private closeAnnotation({ keyword, operands, literal, sources }: ConstructFrame): void {
    const { syntax } = this.ontology;
    const expectedOperandCount = keyword.name === "Annotation" ? 2 : 3;
    if (
      operands.length + (literal === undefined ? 0 : 1) !== expectedOperandCount ||
      !operands.every((id) => isLeaf(syntax.getKind(id)))
    ) {
      throw createSyntaxError(
        this.getLocation(),
        `${keyword.name} takes a property, ${expectedOperandCount === 3 ? "a subject, " : ""}and a value.`,
      );
    }
    const value = literal ?? { text: syntax.getText(operands[expectedOperandCount - 1]), language: "" };
    const property = this.getTermProperty(operands[0]);
    if (expectedOperandCount === 3) {
      this.checkNestingLevel(keyword.name, true);
      if (property !== undefined) storeAnnotation(this.ontology, operands[1], property, value, sources);
    } else if (property?.field === "xrefs")
      this.getCurrentFrame().sources = appendItem(this.getCurrentFrame().sources, value.text);
  }

  private getTermProperty(property: Id): TermProperty | undefined {
    const { termPropertyById } = this;
    if (!termPropertyById.has(property))
      termPropertyById.set(property, findTermProperty(this.ontology.syntax.getText(property)));
    return termPropertyById.get(property);
  }

  private closeConstruct(construct: Construct, isAxiom: boolean, operands: readonly Id[]): void {
    const { syntax } = this.ontology;
    const errorMessage = findOperandError(syntax, construct, operands);
    if (errorMessage !== undefined) throw createSyntaxError(this.getLocation(), errorMessage);
    this.checkNestingLevel(construct, isAxiom);
    if (isAxiom) this.ontology.add(syntax.create(construct, operands));
    else this.add(syntax.create(construct, operands));
  }

  private checkNestingLevel(keyword: string, isAxiom: boolean): void {
    if (isAxiom === (this.depth === 1)) return;
    throw createSyntaxError(this.getLocation(), `${keyword} is not allowed here.`, 'Check the "(" and ")" before it.');
  }
}
