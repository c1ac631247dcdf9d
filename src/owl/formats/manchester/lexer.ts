import { type AxiomineError, quoteExcerpt, type SourceLocation } from "../../../core/error.ts";
import { createSyntaxError } from "../../../io/errors.ts";

export interface Token {
  /** A `label` is in single quotes, and a `string` in double quotes. */
  readonly kind: "word" | "symbol" | "iri" | "label" | "string" | "end";
  /** Without delimiters and escapes. */
  readonly text: string;
}

const whitespacePattern = /\s+|#.*/y;
const wordPattern = /[^\s()[\]{},"<>]+/y;
/** A facet such as `<5` or `<= 5` does not start an IRI. */
const iriPattern = /<(?![\s=\d+-])[^\n<>"]*>/y;
const symbolPattern = /[<>]=?|[()[\]{},]/y;

/** Splits Manchester syntax into tokens, with one token of lookahead. */
export class ManchesterLexer {
  token: Token = { kind: "end", text: "" };
  private readonly text: string;
  private readonly locateOffset: (offset: number) => SourceLocation;
  private tokenStart = 0;
  private offset = 0;

  /** `locateOffset` converts an offset in `text` to the location of an error. */
  constructor(text: string, locateOffset: (offset: number) => SourceLocation) {
    this.text = text;
    this.locateOffset = locateOffset;
    this.advance();
  }

  get isAtEnd(): boolean {
    return this.token.kind === "end";
  }

  /** The text of the current token if it is unquoted, and so may be a keyword. Otherwise "". */
  get keyword(): string {
    return this.token.kind === "word" || this.token.kind === "symbol" ? this.token.text : "";
  }

  /** Whether the current token has the form of a frame or section keyword. `idprefix:`, in ODK's files, is a name. */
  get isAtHeading(): boolean {
    return /^[A-Z][A-Za-z]*:$/.test(this.keyword);
  }

  getLocation(): SourceLocation {
    return this.locateOffset(this.tokenStart);
  }

  /** Consumes the current token, and returns it. */
  advance(): Token {
    const { token } = this;
    const previousEnd = this.offset;
    while (this.consumePattern(whitespacePattern) !== undefined);
    this.tokenStart = this.offset < this.text.length ? this.offset : previousEnd;
    this.token = this.readToken();
    return token;
  }

  /** Consumes the current token if it is `keyword`, and returns whether it did. */
  acceptKeyword(keyword: string): boolean {
    if (this.keyword !== keyword) return false;
    this.advance();
    return true;
  }

  expectKeyword(keyword: string): void {
    if (!this.acceptKeyword(keyword)) throw this.createUnexpectedTokenError(`"${keyword}"`);
  }

  createUnexpectedTokenError(expected: string): AxiomineError {
    const actual = this.isAtEnd ? "the end of the input" : quoteExcerpt(this.token.text);
    return createSyntaxError(this.getLocation(), `Expected ${expected}, but found ${actual}.`);
  }

  private readToken(): Token {
    const character = this.text[this.offset];
    if (character === undefined) return { kind: "end", text: "" };
    if (character === '"' || character === "'")
      return { kind: character === '"' ? "string" : "label", text: this.readQuoted(character) };
    const word = this.consumePattern(wordPattern);
    if (word !== undefined) return { kind: "word", text: word };
    const iri = this.consumePattern(iriPattern);
    if (iri !== undefined) return { kind: "iri", text: iri.slice(1, -1) };
    return { kind: "symbol", text: this.consumePattern(symbolPattern) as string };
  }

  private readQuoted(quote: string): string {
    const { text } = this;
    const start = this.offset + 1;
    let end = start;
    while (end < text.length && text[end] !== quote) end += text[end] === "\\" ? 2 : 1;
    if (end >= text.length) throw createSyntaxError(this.getLocation(), `The quote ${quote} is not closed.`);
    this.offset = end + 1;
    return text.slice(start, end).replace(/\\(["'\\])/g, "$1");
  }

  private consumePattern(pattern: RegExp): string | undefined {
    const start = this.offset;
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) return undefined;
    this.offset = pattern.lastIndex;
    return this.text.slice(start, this.offset);
  }
}
