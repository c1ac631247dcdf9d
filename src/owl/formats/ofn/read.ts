import type { SourceLocation } from "../../../core/error.ts";
import { quoteExcerpt } from "../../../core/error.ts";
import { createSyntaxError, createTruncatedFileError } from "../../../io/errors.ts";
import {
  createDelimiterSet,
  getCharCodes,
  incompleteToken,
  internString,
  Scanner,
  TokenCache,
  whitespace,
} from "../../../io/scanner.ts";
import { countLineBreaks, normalizeLineEndings, type PushParser, parseAll, type Source } from "../../../io/source.ts";
import type { OntologyDocument } from "../../model/document.ts";
import { rdf } from "../../model/namespaces.ts";
import type { Ontology } from "../../model/ontology.ts";
import type { Id, Literal } from "../../model/syntax.ts";
import { OwlBuilder } from "./builder.ts";

/** Reads OWL functional syntax into the ontology. */
export async function readFunctional(source: Source, ontology: Ontology, document: OntologyDocument): Promise<void> {
  const parser = new FunctionalParser(ontology, document);
  await parseAll(normalizeLineEndings(source), parser);
  parser.end();
}

const [space, quote, hash, openParenthesis, closeParenthesis, lessThan, greaterThan, backslash] =
  getCharCodes(' "#()<>\\');

const wordDelimiters = createDelimiterSet(`${whitespace}()"<`);
const iriDelimiters = createDelimiterSet("\n<>");
const literalSuffixPattern = /\s*(?:@([A-Za-z\d-]*)|\^\^?\s*(<[^\n<>]*>?|[^\s()"<]*))?/y;
const prefixDeclarationPattern = /\(\s*([^\s:()]*):\s*=\s*<([^\n<>]*)>\s*\)/y;

const plainLiteral = `${rdf}PlainLiteral`;

export class FunctionalParser implements PushParser {
  private readonly ontology: Ontology;
  private readonly document: OntologyDocument;
  private readonly builder: OwlBuilder;
  private readonly scanner = new Scanner();
  private readonly keywords = new TokenCache(this.scanner, internString);
  private entities = this.createEntityCache();
  private hasOntology = false;
  /** The location of the text, if it is embedded in a file of another format. */
  hostLocation: SourceLocation | undefined;

  constructor(ontology: Ontology, document: OntologyDocument) {
    this.ontology = ontology;
    this.document = document;
    this.builder = new OwlBuilder(ontology, document, () => this.getLocation());
  }

  /** Whether all that was written has been parsed, and no axiom is open. */
  get isBetweenAxioms(): boolean {
    return this.builder.depth <= 1 && this.pendingLength === 0;
  }

  get pendingLength(): number {
    return this.scanner.pendingLength;
  }

  get line(): number {
    return this.scanner.line;
  }

  write(chunk: string): void {
    const { scanner } = this;
    scanner.append(chunk);
    for (const { length } = scanner.text; scanner.offset < length;) {
      const end = this.readToken(scanner.offset);
      if (end === incompleteToken) return;
      scanner.offset = end;
    }
  }

  end(): void {
    this.write("\n");
    const { text, offset } = this.scanner;
    const rest = text.slice(offset);
    if (rest.startsWith('"')) throw createTruncatedFileError(this.getLocation(), "the string that starts here");
    if (rest !== "") throw createTruncatedFileError(this.getLocation(), quoteExcerpt(rest.trim()));
    if (this.builder.depth === 0 && this.hasOntology) return;
    const lastLine = this.line - countLineBreaks(text.slice(text.trimEnd().length));
    throw createTruncatedFileError(this.getLocation(lastLine), `${this.builder.keyword ?? "Ontology"}(…)`);
  }

  private getLocation(line = this.line): SourceLocation {
    return this.hostLocation ?? { file: this.document.name, line };
  }

  private readToken(offset: number): number {
    const code = this.scanner.codeUnits[offset];
    if (code <= space) return offset + 1;
    switch (code) {
      case closeParenthesis:
        this.builder.close();
        return offset + 1;
      case openParenthesis:
        this.builder.open("");
        return offset + 1;
      case hash:
        return this.scanner.skipPast("\n", offset);
      case quote:
        return this.readLiteral(offset);
      case lessThan:
        return this.readFullIri(offset);
      default:
        return this.readWord(offset);
    }
  }

  private readFullIri(offset: number): number {
    const { scanner } = this;
    const end = scanner.findDelimiter(iriDelimiters, offset + 1);
    if (scanner.codeUnits[end] !== greaterThan) {
      if (scanner.text.includes("\n", end)) throw createSyntaxError(this.getLocation(), 'An IRI has no closing ">".');
      return incompleteToken;
    }
    this.builder.add(this.entities.get(offset, end + 1));
    return end + 1;
  }

  private readWord(offset: number): number {
    const { scanner } = this;
    const end = scanner.findDelimiter(wordDelimiters, offset);
    // Only non-ASCII whitespace fails to start a word.
    if (end === offset) return offset + 1;
    const nextOffset = scanner.skipSpaces(end);
    if (nextOffset === scanner.text.length) return incompleteToken;
    const keyword = scanner.codeUnits[nextOffset] === openParenthesis ? this.keywords.get(offset, end) : undefined;
    if (keyword === undefined || keyword.includes(":")) {
      this.builder.add(this.entities.get(offset, end));
      return nextOffset;
    }
    if (keyword === "Prefix" && this.builder.depth === 0) return this.readPrefix(nextOffset);
    this.builder.open(keyword);
    this.hasOntology = true;
    return nextOffset + 1;
  }

  private createEntityCache(): TokenCache<Id> {
    return new TokenCache(this.scanner, (name) => this.resolveName(name));
  }

  private resolveName(name: string): Id {
    const { syntax } = this.ontology;
    if (name.startsWith("<")) return syntax.iri(name.slice(1, -1));
    if (name.startsWith("_:")) return this.builder.createAnonymous(name.slice(2));
    return /^\d+$/.test(name) ? syntax.createNumber(Number(name)) : syntax.iri(this.builder.expandPrefixedName(name));
  }

  private readPrefix(offset: number): number {
    const { text } = this.scanner;
    prefixDeclarationPattern.lastIndex = offset;
    const match = prefixDeclarationPattern.exec(text);
    if (match === null) {
      if (!/\)[^)\n]*\n/.test(text.slice(offset))) return incompleteToken;
      throw createSyntaxError(this.getLocation(), "This is not a prefix declaration.", "Write Prefix(name:=<IRI>).");
    }
    this.ontology.declarePrefix(this.document, match[1], match[2]);
    this.entities = this.createEntityCache();
    return prefixDeclarationPattern.lastIndex;
  }

  private readLiteral(offset: number): number {
    const { text, codeUnits } = this.scanner;
    let end = text.indexOf('"', offset + 1);
    while (end >= 0 && isEscaped(codeUnits, end)) end = text.indexOf('"', end + 1);
    if (end < 0) return incompleteToken;
    const raw = text.slice(offset + 1, end);
    const value = raw.includes("\\") ? raw.replace(/\\(["\\])/g, "$1") : raw;
    if (codeUnits[end + 1] !== closeParenthesis) return this.readLiteralSuffix(value, end + 1);
    this.builder.addLiteral({ text: value, language: "", datatype: undefined });
    return end + 1;
  }

  /** Reads the optional language tag or datatype of the literal whose text is `value`. */
  private readLiteralSuffix(value: string, offset: number): number {
    const { text } = this.scanner;
    literalSuffixPattern.lastIndex = offset;
    const [, language = "", type] = literalSuffixPattern.exec(text) as RegExpExecArray;
    if (literalSuffixPattern.lastIndex === text.length) return incompleteToken;
    const datatype = type?.startsWith("<") ? type.slice(1, -1) : type && this.builder.expandPrefixedName(type);
    this.builder.addLiteral(
      datatype === plainLiteral ? splitLanguageTag(value) : { text: value, language: language.toLowerCase(), datatype },
    );
    return literalSuffixPattern.lastIndex;
  }
}

/** `"foie@fr"^^rdf:PlainLiteral` is the long form of `"foie"@fr`. */
function splitLanguageTag(value: string): Literal {
  const tag = /@([A-Za-z\d-]*)$/.exec(value);
  return { text: value.slice(0, tag?.index), language: tag?.[1].toLowerCase() ?? "" };
}

function isEscaped(codeUnits: Uint16Array, offset: number): boolean {
  let start = offset;
  while (codeUnits[start - 1] === backslash) start--;
  return (offset - start) % 2 === 1;
}
