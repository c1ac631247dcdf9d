import { quoteExcerpt, type SourceLocation } from "../../../core/error.ts";
import { createSyntaxError } from "../../../io/errors.ts";
import { countLineBreaks, normalizeLineEndings, readAllText, type Source } from "../../../io/source.ts";
import { createUnknownPrefixError } from "../../errors.ts";
import { addAnnotation, hasDbXref, type OwlAnnotation } from "../../model/annotate.ts";
import type { OntologyDocument } from "../../model/document.ts";
import { type Construct, getOperandSort, grammar } from "../../model/grammar.ts";
import { standardPrefixes } from "../../model/namespaces.ts";
import type { EntityType, Ontology } from "../../model/ontology.ts";
import type { Id } from "../../model/syntax.ts";
import { type EntityResolver, ExpressionParser } from "./expressions.ts";
import { constructBySection, constructsByListFrame, entityTypeByFrame } from "./frames.ts";
import { ManchesterLexer, type Token } from "./lexer.ts";

/** Reads OWL 2 Manchester syntax into the ontology. */
export async function readManchester(source: Source, ontology: Ontology, document: OntologyDocument): Promise<void> {
  const text = await readAllText(normalizeLineEndings(source));
  // A restriction's construct depends on the type of its property, which a later frame may declare.
  new DocumentParser(text, ontology, document).declareDataProperties();
  new DocumentParser(text, ontology, document).parseDocument();
}

class DocumentParser implements EntityResolver {
  private readonly ontology: Ontology;
  private readonly document: OntologyDocument;
  private readonly lexer: ManchesterLexer;
  private readonly parser: ExpressionParser;

  constructor(text: string, ontology: Ontology, document: OntologyDocument) {
    const locateOffset = (offset: number): SourceLocation => ({
      file: document.name,
      line: 1 + countLineBreaks(text.slice(0, offset)),
    });
    this.ontology = ontology;
    this.document = document;
    this.lexer = new ManchesterLexer(text, locateOffset);
    this.parser = new ExpressionParser(this.lexer, ontology.syntax, this);
  }

  declareDataProperties(): void {
    const { lexer } = this;
    while (!lexer.isAtEnd) {
      if (lexer.acceptKeyword("Prefix:")) this.parsePrefix();
      else if (lexer.acceptKeyword("DataProperty:")) this.ontology.declare(this.parser.parseName(), "dataProperty");
      else lexer.advance();
    }
  }

  parseDocument(): void {
    while (!this.lexer.isAtEnd) this.parseFrame();
  }

  resolveName({ kind, text }: Token): Id {
    const { syntax, documents } = this.ontology;
    if (kind === "iri") return syntax.iri(text);
    if (kind === "label") {
      const message = `${quoteExcerpt(text)} is a quoted label, which has no IRI.`;
      throw createSyntaxError(this.lexer.getLocation(), message, "Write an IRI or a prefixed name.");
    }
    if (text.startsWith("_:")) return syntax.createAnonymous(`f${documents.length}-${text.slice(2)}`);
    const colon = text.indexOf(":");
    const prefix = text.slice(0, Math.max(colon, 0));
    const namespace = this.document.prefixes.get(prefix) ?? standardPrefixes.get(prefix);
    if (namespace === undefined) throw createUnknownPrefixError(this.lexer.getLocation(), prefix);
    return syntax.iri(namespace + text.slice(colon + 1));
  }

  isDataProperty(entity: Id): boolean {
    return this.ontology.hasType(entity, "dataProperty");
  }

  private parseFrame(): void {
    const { lexer, document } = this;
    const type = entityTypeByFrame.get(lexer.keyword);
    const listConstructs = constructsByListFrame.get(lexer.keyword);
    if (type !== undefined) this.parseEntityFrame(type);
    else if (listConstructs !== undefined) this.parseListFrame(...listConstructs);
    else if (lexer.acceptKeyword("Prefix:")) this.parsePrefix();
    else if (lexer.acceptKeyword("Rule:")) this.parseRule();
    else if (lexer.acceptKeyword("Ontology:")) {
      if (this.parser.isAtName) document.iri = this.parseIri();
      if (this.parser.isAtName) document.versionIri = this.parseIri();
    } else if (lexer.acceptKeyword("Import:")) {
      const { line } = lexer.getLocation();
      document.imports.push({ iri: this.parseIri(), line });
    } else if (this.acceptAnnotations().length === 0) {
      throw lexer.createUnexpectedTokenError('a frame such as "Class:", or a section of the current frame');
    }
  }

  private parsePrefix(): void {
    const { lexer } = this;
    if (!lexer.keyword.endsWith(":")) throw lexer.createUnexpectedTokenError("a prefix that ends in a colon");
    const prefix = lexer.advance().text.slice(0, -1);
    if (lexer.token.kind !== "iri") throw lexer.createUnexpectedTokenError("an IRI in angle brackets");
    this.ontology.declarePrefix(this.document, prefix, lexer.advance().text);
  }

  private parseIri(): string {
    return this.ontology.syntax.getText(this.parser.parseName());
  }

  private parseEntityFrame(type: EntityType): void {
    const { lexer, ontology, parser } = this;
    lexer.advance();
    // The OWL API writes a general class axiom as a frame whose subject is an expression.
    const subject = type === "datatype" ? parser.parseName() : parser.parseOperand(type);
    const isNamed = ontology.syntax.isNamed(subject);
    if (isNamed) ontology.declare(subject, type);
    for (;;) {
      const annotations = this.acceptAnnotations();
      if (isNamed) for (const annotation of annotations) addAnnotation(ontology, subject, annotation);
      if (annotations.length > 0) continue;
      const parseItem = this.findItemParser(type, lexer.keyword, subject);
      if (parseItem === undefined) return;
      lexer.advance();
      parser.parseList(",", () => {
        this.acceptAnnotations();
        parseItem();
      });
    }
  }

  /** Returns the function that parses one item of `section`, or undefined if a frame of `type` has no such section. */
  private findItemParser(type: EntityType, section: string, subject: Id): (() => void) | undefined {
    if (!section.endsWith(":")) return undefined;
    const { parser } = this;
    const construct = constructBySection[type][section as `${string}:`];
    if (construct !== undefined)
      return (): void =>
        this.addAxiom(construct, [subject, parser.parseOperand(getOperandSort(grammar[construct], 1))]);
    switch (`${type} ${section}`) {
      case "class DisjointUnionOf:":
        return (): void =>
          this.addAxiom("DisjointUnion", [subject, ...parser.parseList(",", () => parser.parseOperand("class"))]);
      case "class HasKey:":
        return (): void => this.parseKey(subject);
      case "role SubPropertyChain:":
        return (): void => {
          const roles = parser.parseList("o", () => parser.parseOperand("role"));
          this.addAxiom("SubObjectPropertyOf", [parser.createConstruct("ObjectPropertyChain", roles), subject]);
        };
      case "role Characteristics:":
        return (): void => this.parseCharacteristic("ObjectProperty", subject);
      case "dataProperty Characteristics:":
        return (): void => this.parseCharacteristic("DataProperty", subject);
      case "individual Types:":
        return (): void => this.addAxiom("ClassAssertion", [parser.parseOperand("class"), subject]);
      case "individual Facts:":
        return (): void => this.parseFact(subject);
      case "annotationProperty Domain:":
      case "annotationProperty Range:":
      case "annotationProperty SubPropertyOf:":
        return (): Id => parser.parseName();
      default:
        return undefined;
    }
  }

  private parseCharacteristic(propertyKind: "ObjectProperty" | "DataProperty", property: Id): void {
    const construct = (this.lexer.keyword + propertyKind) as Construct;
    if (!Object.hasOwn(grammar, construct))
      throw this.lexer.createUnexpectedTokenError('a characteristic such as "Functional"');
    this.lexer.advance();
    this.addAxiom(construct, [property]);
  }

  private parseFact(subject: Id): void {
    const { parser } = this;
    const polarity = this.lexer.acceptKeyword("not") ? "Negative" : "";
    const property = parser.parseOperand("role");
    const family = this.isDataProperty(property) ? "Data" : "Object";
    const value = parser.parseOperand(family === "Data" ? "literal" : "individual");
    this.addAxiom(`${polarity}${family}PropertyAssertion`, [property, subject, value]);
  }

  private parseKey(subject: Id): void {
    const { lexer, parser } = this;
    const properties = [parser.parseOperand("role")];
    while (lexer.acceptKeyword(",") || parser.isAtName || lexer.keyword === "inverse")
      properties.push(parser.parseOperand("role"));
    this.addAxiom("HasKey", [subject, parser.createConstruct("Opaque", properties)]);
  }

  /** A SWRL rule, which is an extension of the OWL API, is stored as its text, so that it can be counted. */
  private parseRule(): void {
    const { lexer } = this;
    this.acceptAnnotations();
    const texts: string[] = [];
    while (!lexer.isAtEnd && !lexer.isAtHeading) texts.push(lexer.advance().text);
    this.addAxiom("DLSafeRule", [this.ontology.syntax.createLiteral({ text: texts.join(" "), language: "" })]);
  }

  private parseListFrame(construct: Construct, dataConstruct?: Construct): void {
    this.lexer.advance();
    this.acceptAnnotations();
    const operands = this.parser.parseList(",", () => this.parser.parseOperand(getOperandSort(grammar[construct], 0)));
    this.addAxiom(this.isDataProperty(operands[0]) ? (dataConstruct ?? construct) : construct, operands);
  }

  /** Parses an `Annotations:` section. Returns an empty list if the current token does not start one. */
  private acceptAnnotations(): OwlAnnotation[] {
    const { parser } = this;
    if (!this.lexer.acceptKeyword("Annotations:")) return [];
    return parser.parseList(",", () => {
      const sources = parser
        .parseNested(() => this.acceptAnnotations())
        .flatMap(({ property, text }) => (property === hasDbXref ? text : []));
      const property = this.parseIri();
      const { text, language } = parser.acceptLiteral() ?? { text: this.parseIri(), language: "" };
      return { property, text, language, sources };
    });
  }

  private addAxiom(construct: Construct, operands: readonly Id[]): void {
    this.ontology.add(this.parser.createConstruct(construct, operands));
  }
}
