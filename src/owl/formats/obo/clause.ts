import type { AxiomineError } from "../../../core/error.ts";
import { quoteExcerpt } from "../../../core/error.ts";
import { createSyntaxError } from "../../../io/errors.ts";

export type Qualifiers = Readonly<Record<string, string>>;

const escapes: Readonly<Record<string, string>> = { n: "\n", t: "\t", W: " " };

// Each pattern is sticky, and consumes a backslash together with the next character.
const wordPattern = /[^\s!{\\]*(?:\\.[^\s!{\\]*)*/y;
const scopePattern = /[^\s!{[]*/y;
const wordsBeforeListPattern = /[^!{[]*/y;
/** A brace opens qualifiers only before a `name=`: those of a chemical's name are part of it. */
const unquotedPattern = /[^!{\\]*(?:(?:\\.?|\{(?!\s*(?:[^\s=,{}"]{1,200}\s*=|\}\s*(?:!|$))))[^!{\\]*)*/y;
const quotedPattern = /"[^"\\]*(?:\\.[^"\\]*)*"/sy;
const referenceIdPattern = /[^,\]"{\\]*(?:\\.[^,\]"{\\]*)*/y;
const qualifierBlockPattern = /\{[^"}]*(?:"[^"\\]*(?:\\.[^"\\]*)*"[^"}]*)*\}/y;
const qualifierPattern = /(?<![^\s=,{"])([^\s=,{"]+)\s*=\s*(?:"([^"\\]*(?:\\.[^"\\]*)*)"|([^\s,}]*))/g;

function unescapeText(text: string): string {
  return text.includes("\\") ? text.replace(/\\(.)/g, (_, character) => escapes[character] ?? character) : text;
}

/** Scans one `tag: value {qualifiers} ! comment` line from left to right. */
export class ClauseScanner {
  readonly file: string;
  line = 0;
  tag = "";
  private text = "";
  private offset = 0;

  constructor(file: string) {
    this.file = file;
  }

  /** Starts scanning `text`, which must be trimmed. One instance is reused for an entire file. */
  startLine(text: string, line: number): void {
    this.line = line;
    const colon = text.indexOf(":");
    if (colon < 1) throw this.createError(`${quoteExcerpt(text)} is not a "tag: value" line.`);
    this.tag = text.slice(0, colon).trimEnd();
    this.text = text;
    this.offset = colon + 1;
  }

  createError(message: string): AxiomineError {
    return createSyntaxError(
      { file: this.file, line: this.line },
      message,
      "Correct the line, or download the complete file.",
    );
  }

  /** Skips whitespace, and returns the next character, or "" at the end of the line. */
  peek(): string {
    const text = this.text;
    while (this.offset < text.length && text.charCodeAt(this.offset) <= 32) this.offset++;
    return this.offset < text.length ? text[this.offset] : "";
  }

  readOptionalWord(): string {
    return unescapeText(this.consumePattern(wordPattern) ?? "");
  }

  readWord(): string {
    const text = this.readOptionalWord();
    if (text === "") throw this.createError(`The ${this.tag} line has no value.`);
    return text;
  }

  readBoolean(): boolean {
    const value = this.readWord().toLowerCase();
    if (value !== "true" && value !== "false")
      throw this.createError(`${this.tag} must be true or false, but is ${quoteExcerpt(value)}.`);
    return value === "true";
  }

  /** Reads up to the qualifiers or the comment. */
  readUnquoted(): string {
    return unescapeText((this.consumePattern(unquotedPattern) ?? "").trimEnd());
  }

  /** Returns the remainder of the line. */
  readRest(): string {
    return unescapeText(this.text.slice(this.offset).trim());
  }

  readQuoted(): string {
    const text = this.consumePattern(quotedPattern);
    if (text === undefined) throw this.createError(`The text of the ${this.tag} line must be between double quotes.`);
    return unescapeText(text.slice(1, -1));
  }

  /** Reads an id that may contain spaces, and discards its description. */
  readReference(): string {
    const text = this.readUnquoted();
    return text.includes('"') ? text.replace(/(?<!\s)\s+".*/s, "") : text;
  }

  /** Reads the ids in `[A:1 "description" {qualifiers}, B:2]`, if such a list is next. */
  readReferences(): string[] {
    const ids: string[] = [];
    if (this.peek() !== "[") return ids;
    do {
      this.offset++;
      if (this.peek() === "]") break;
      const id = unescapeText((this.consumePattern(referenceIdPattern) ?? "").trimEnd());
      if (id !== "") ids.push(id);
      if (this.peek() === '"') this.consumePattern(quotedPattern);
      if (this.peek() === "{") this.consumePattern(qualifierBlockPattern);
    } while (this.peek() === ",");
    if (this.peek() !== "]") throw this.createError('The list of references has no closing "]".');
    this.offset++;
    return ids;
  }

  /** Consumes a synonym's scope and type, and returns the first of these words. */
  readSynonymScope(): string {
    const scope = this.consumePattern(scopePattern) ?? "";
    if (this.peek() !== "[") this.consumePattern(wordsBeforeListPattern);
    return scope;
  }

  /** Reads the qualifiers, if any. Only a comment may follow them. */
  readQualifiers(): Qualifiers | undefined {
    const block = this.peek() === "{" ? this.consumePattern(qualifierBlockPattern) : undefined;
    const next = this.peek();
    if (next === "{") throw this.createError('The qualifiers have no closing "}".');
    if (next !== "" && next !== "!")
      throw this.createError(`${quoteExcerpt(this.readRest())} is unexpected on a ${this.tag} line.`);
    if (block === undefined) return undefined;
    return Object.fromEntries(
      Array.from(block.matchAll(qualifierPattern), ([, key, quotedValue, unquotedValue]) => [
        key,
        unescapeText(quotedValue ?? unquotedValue),
      ]),
    );
  }

  private consumePattern(pattern: RegExp): string | undefined {
    this.peek();
    const start = this.offset;
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) return undefined;
    this.offset = pattern.lastIndex;
    return this.text.slice(start, this.offset);
  }
}
