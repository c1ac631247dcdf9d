import { limits } from "../../../core/limits.ts";
import { createSyntaxError } from "../../../io/errors.ts";
import { createExpressionTooDeepError } from "../../errors.ts";
import type { Construct, Sort } from "../../model/grammar.ts";
import { rdf, xsd } from "../../model/namespaces.ts";
import { findOperandError } from "../../model/operands.ts";
import type { Id, Literal, Syntax } from "../../model/syntax.ts";
import type { ManchesterLexer, Token } from "./lexer.ts";

/** Gives names their meaning, which differs between a file and an expression that a user types. */
export interface EntityResolver {
  /** Returns the entity for the consumed token `name`. It may consume further tokens that qualify the name. */
  resolveName(name: Token): Id;
  isDataProperty(entity: Id): boolean;
}

/** The prefix of a construct's name. Class expressions and data ranges have the same operators. */
type Family = "Object" | "Data";

const quantifierByKeyword = new Map([
  ["some", "SomeValuesFrom"],
  ["only", "AllValuesFrom"],
  ["value", "HasValue"],
  ["Self", "HasSelf"],
  ["min", "MinCardinality"],
  ["max", "MaxCardinality"],
  ["exactly", "ExactCardinality"],
]);
const reservedWords = new Set([...quantifierByKeyword.keys(), "and", "or", "not", "that", "inverse"]);

const facetByKeyword = new Map([
  ["<", `${xsd}maxExclusive`],
  ["<=", `${xsd}maxInclusive`],
  [">", `${xsd}minExclusive`],
  [">=", `${xsd}minInclusive`],
  ["langRange", `${rdf}langRange`],
  ...["length", "minLength", "maxLength", "pattern", "totalDigits", "fractionDigits"].map(
    (name) => [name, xsd + name] as const,
  ),
]);

const unquotedLiteralPatterns = Object.entries({
  integer: /^[+-]?\d+$/,
  decimal: /^[+-]?\d+\.\d+$/,
  float: /^[+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?(?=f$)/i,
  boolean: /^(?:true|false)$/,
});

/** Parses the class expressions, data ranges, properties and literals of OWL 2 Manchester syntax. */
export class ExpressionParser {
  private readonly lexer: ManchesterLexer;
  private readonly syntax: Syntax;
  private readonly resolver: EntityResolver;
  private depth = 0;

  constructor(lexer: ManchesterLexer, syntax: Syntax, resolver: EntityResolver) {
    this.lexer = lexer;
    this.syntax = syntax;
    this.resolver = resolver;
  }

  /** Whether the current token is a name, as opposed to a keyword, a symbol or a string. */
  get isAtName(): boolean {
    const { kind, text } = this.lexer.token;
    return kind === "word" ? !reservedWords.has(text) && !this.lexer.isAtHeading : kind === "iri" || kind === "label";
  }

  parseOperand(sort: Sort): Id {
    switch (sort) {
      case "class":
        return this.parseUnion("Object");
      case "datatype":
        return this.parseUnion("Data");
      case "role":
      case "chain":
        return this.parseRole();
      case "literal":
        return this.syntax.createLiteral(this.parseLiteral());
      default:
        return this.parseName();
    }
  }

  parseName(): Id {
    if (!this.isAtName) throw this.lexer.createUnexpectedTokenError("a name");
    return this.resolver.resolveName(this.lexer.advance());
  }

  /** Parses one or more items with `separator` between them. */
  parseList<Item>(separator: string, parseItem: () => Item): Item[] {
    const items = [parseItem()];
    while (this.lexer.acceptKeyword(separator)) items.push(parseItem());
    return items;
  }

  /** Returns undefined, and consumes nothing, if the current token does not start a literal. */
  acceptLiteral(): Literal | undefined {
    const { lexer } = this;
    if (lexer.token.kind === "string") return this.parseLiteralSuffix(lexer.advance().text);
    for (const [type, pattern] of unquotedLiteralPatterns) {
      const text = pattern.exec(lexer.keyword)?.[0];
      if (text === undefined) continue;
      lexer.advance();
      return { text, language: "", datatype: xsd + type };
    }
    return undefined;
  }

  /** Interns a construct, or throws AX301 if `operands` are invalid for it. */
  createConstruct(construct: Construct, operands: readonly Id[]): Id {
    const errorMessage = findOperandError(this.syntax, construct, operands);
    if (errorMessage !== undefined) throw createSyntaxError(this.lexer.getLocation(), errorMessage);
    return this.syntax.create(construct, operands);
  }

  /** Calls `parse` one nesting level deeper, or throws AX304 at the limit. */
  parseNested<Result>(parse: () => Result): Result {
    if (++this.depth > limits.maxExpressionDepth) throw createExpressionTooDeepError(this.lexer.getLocation());
    const result = parse();
    this.depth--;
    return result;
  }

  private parseLiteral(): Literal {
    const literal = this.acceptLiteral();
    if (literal === undefined) throw this.lexer.createUnexpectedTokenError("a literal");
    return literal;
  }

  private parseLiteralSuffix(text: string): Literal {
    const { lexer } = this;
    if (lexer.keyword.startsWith("@")) return { text, language: lexer.advance().text.slice(1).toLowerCase() };
    if (!lexer.keyword.startsWith("^^")) return { text, language: "" };
    const name = lexer.advance().text.slice(2);
    const datatype = name === "" ? this.parseName() : this.resolver.resolveName({ kind: "word", text: name });
    return { text, language: "", datatype: this.syntax.getText(datatype) };
  }

  private parseUnion(family: Family): Id {
    const operands = this.parseList("or", () => this.parseIntersection(family));
    return operands.length === 1 ? operands[0] : this.createConstruct(`${family}UnionOf`, operands);
  }

  private parseIntersection(family: Family): Id {
    const operands = [this.parsePrimary(family)];
    while (this.lexer.acceptKeyword("and") || this.lexer.acceptKeyword("that"))
      operands.push(this.parsePrimary(family));
    return operands.length === 1 ? operands[0] : this.createConstruct(`${family}IntersectionOf`, operands);
  }

  private parsePrimary(family: Family): Id {
    const { lexer } = this;
    if (lexer.acceptKeyword("not")) return this.createConstruct(`${family}ComplementOf`, [this.parseFiller(family)]);
    if (lexer.acceptKeyword("{")) {
      const members = this.parseList(",", () => this.parseOperand(family === "Data" ? "literal" : "individual"));
      lexer.expectKeyword("}");
      return this.createConstruct(`${family}OneOf`, members);
    }
    if (lexer.acceptKeyword("(")) {
      const expression = this.parseNested(() => this.parseUnion(family));
      lexer.expectKeyword(")");
      return this.syntax.getKind(expression) === "ObjectInverseOf" ? this.parseRestriction(expression) : expression;
    }
    if (family === "Data") return this.parseDatatype();
    const operand = this.parseRole();
    // In `(inverse r) some C`, the restriction continues after the parenthesis.
    const isComplete = this.syntax.isNamed(operand) ? !quantifierByKeyword.has(lexer.keyword) : lexer.keyword === ")";
    return isComplete ? operand : this.parseRestriction(operand);
  }

  /** A parenthesis counts its own nesting level. */
  private parseFiller(family: Family): Id {
    return this.lexer.keyword === "(" ? this.parsePrimary(family) : this.parseNested(() => this.parsePrimary(family));
  }

  private parseRole(): Id {
    const { lexer } = this;
    if (!lexer.acceptKeyword("inverse")) return this.parseName();
    const hasParentheses = lexer.acceptKeyword("(");
    const role = this.parseName();
    if (hasParentheses) lexer.expectKeyword(")");
    return this.createConstruct("ObjectInverseOf", [role]);
  }

  private parseRestriction(property: Id): Id {
    const { lexer } = this;
    const quantifier = quantifierByKeyword.get(lexer.keyword);
    if (quantifier === undefined) throw lexer.createUnexpectedTokenError('a quantifier such as "some"');
    lexer.advance();
    if (quantifier === "HasSelf") return this.createConstruct("ObjectHasSelf", [property]);
    const family = this.resolver.isDataProperty(property) ? "Data" : "Object";
    const construct = `${family}${quantifier}` as Construct;
    if (quantifier === "HasValue")
      return this.createConstruct(construct, [
        property,
        this.parseOperand(family === "Data" ? "literal" : "individual"),
      ]);
    if (!quantifier.endsWith("Cardinality"))
      return this.createConstruct(construct, [property, this.parseFiller(family)]);
    if (!/^\d+$/.test(lexer.keyword)) throw lexer.createUnexpectedTokenError("a non-negative integer");
    const cardinality = this.syntax.createNumber(Number(lexer.advance().text));
    const hasFiller = this.isAtName || ["(", "{", "not", "inverse"].includes(lexer.keyword);
    return this.createConstruct(construct, [cardinality, property, ...(hasFiller ? [this.parseFiller(family)] : [])]);
  }

  private parseDatatype(): Id {
    const { lexer } = this;
    const datatype = this.parseName();
    if (!lexer.acceptKeyword("[")) return datatype;
    const facets = this.parseList(",", () => {
      const facet = facetByKeyword.get(lexer.keyword);
      if (facet === undefined) throw lexer.createUnexpectedTokenError('a facet such as ">="');
      lexer.advance();
      return [this.syntax.iri(facet), this.parseOperand("literal")];
    });
    lexer.expectKeyword("]");
    return this.createConstruct("DatatypeRestriction", [datatype, ...facets.flat()]);
  }
}
