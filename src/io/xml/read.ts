import { SaxesParser } from "saxes";
import type { SourceLocation } from "../../core/error.ts";
import { limits } from "../../core/limits.ts";
import { createMarkupTooDeepError, createSyntaxError, createTruncatedFileError } from "../errors.ts";
import { type PushParser, parseAll, type Source } from "../source.ts";
import { XmlEntityResolver } from "./entities.ts";

export type XmlAttributes = Readonly<Record<string, string>>;

export interface XmlAttribute {
  readonly name: string;
  readonly value: string;
}

export interface XmlHandler {
  /** Here and in `close`, `text` is the character data since the previous tag. */
  open(name: string, attributes: XmlAttributes, text: string): void;
  close(name: string, text: string): void;
}

/** Streams well-formed XML to a handler. Names keep their prefixes, since resolving them all doubles the time. */
export class XmlReader implements PushParser {
  /** The approximate number of characters written since the last tag. */
  pendingLength = 0;
  /** During `open`: the attributes in document order. Iterating over this is much faster than over their record. */
  attributeList: XmlAttribute[] = [];
  private readonly parser = new SaxesParser();
  private readonly entities = new XmlEntityResolver(this.parser.ENTITIES, () => this.getLocation());
  private readonly source: Source;

  constructor(source: Source) {
    this.source = source;
  }

  get line(): number {
    return this.parser.line;
  }

  readonly getLocation = (): SourceLocation => ({ file: this.source.name, line: this.line });

  write(chunk: string): void {
    this.pendingLength += chunk.length;
    this.entities.increaseBudget(chunk);
    this.parser.write(chunk);
  }

  async read(handler: XmlHandler): Promise<void> {
    const parser = this.parser;
    let depth = 0;
    let text = "";
    let isAtEnd = false;
    const addText = (fragment: string): void => {
      text += fragment;
    };
    parser.on("doctype", (doctype) => this.entities.declareEntities(doctype));
    parser.on("text", addText);
    parser.on("cdata", addText);
    parser.on("attribute", (attribute) => this.attributeList.push(attribute));
    parser.on("opentag", ({ name, attributes }) => {
      if (++depth > limits.maxMarkupDepth) throw createMarkupTooDeepError(this.getLocation());
      handler.open(name, attributes, text);
      text = "";
      this.attributeList = [];
      this.pendingLength = 0;
    });
    parser.on("closetag", ({ name }) => {
      depth--;
      handler.close(name, text);
      text = "";
    });
    parser.on("error", ({ message }) => {
      if (isAtEnd) throw createTruncatedFileError(this.getLocation(), "an XML element");
      throw createSyntaxError(
        this.getLocation(),
        `The XML is not well formed: ${message.replace(/^\d+:\d+: |\.$/g, "").slice(0, 100)}.`,
      );
    });
    await parseAll(this.source, this);
    isAtEnd = true;
    parser.close();
  }
}

export function getLocalName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

/** An absolute IRI stays exactly as it is written, which `new URL` would not ensure. */
export function resolveIri(reference: string, base: string): string {
  if (/^[a-z][a-z\d+.-]*:/i.test(reference)) return reference;
  if (reference === "" || reference.startsWith("#")) return base.replace(/#.*/, "") + reference;
  if (!URL.canParse(reference, base)) return reference;
  const { href } = new URL(reference, base);
  return /%/.test(base + reference) ? href : decodeURI(href);
}
