import { emptyList } from "../../../core/collections.ts";
import { quoteExcerpt } from "../../../core/error.ts";
import { createSyntaxError } from "../../../io/errors.ts";
import { readLineBatches, type Source } from "../../../io/source.ts";
import { createSuspectedTruncationError } from "../../errors.ts";
import { isAbsoluteIri } from "../../model/curies.ts";
import type { OntologyDocument } from "../../model/document.ts";
import { obo, oboInOwl } from "../../model/namespaces.ts";
import type { Ontology } from "../../model/ontology.ts";
import { Term } from "../../model/term.ts";
import { FunctionalParser } from "../ofn/read.ts";
import { ClauseScanner } from "./clause.ts";
import { OboIdResolver } from "./ids.ts";
import { OboAxiomTranslator, type OboFrame } from "./logic.ts";
import { isLinkTag, type ParsedStanza, readClause } from "./stanza.ts";

/** Reads OBO 1.2 or 1.4 into the ontology. The function that it returns adds the axioms. */
export async function readObo(source: Source, ontology: Ontology, document: OntologyDocument): Promise<() => void> {
  const reader = new OboReader(ontology, document);
  let unterminatedLine: string | undefined;
  for await (const { firstLine, lines, isUnterminated } of readLineBatches(source)) {
    if (isUnterminated) unterminatedLine = lines[0].trim();
    for (let index = 0; index < lines.length; index++) reader.readLine(lines[index].trim(), firstLine + index);
  }
  reader.endStanza();
  reader.endBareAxioms();
  return (): void => {
    if (unterminatedLine) reader.checkTruncation(unterminatedLine);
    reader.addAxioms();
  };
}

const bareAxiomPrefixes = `Prefix(:=<${obo}>) Prefix(oboInOwl:=<${oboInOwl}>) Prefix(dc:=<http://purl.org/dc/elements/1.1/>) `;

const entityTypeByStanzaType = { Term: "class", Typedef: "role", Instance: "individual" } as const;

class OboReader {
  private readonly ontology: Ontology;
  private readonly document: OntologyDocument;
  private readonly ids: OboIdResolver;
  private readonly clause: ClauseScanner;
  private readonly frames: OboFrame[] = [];
  private stanza: ParsedStanza | undefined;
  private bareAxioms: FunctionalParser | undefined;
  /** Whether the header has an `id` line with a term's CURIE, which means that a stanza heading is missing. */
  private hasTermIdInHeader = false;

  constructor(ontology: Ontology, document: OntologyDocument) {
    this.ontology = ontology;
    this.document = document;
    this.ids = new OboIdResolver(ontology, document);
    this.clause = new ClauseScanner(document.name);
  }

  readLine(text: string, line: number): void {
    if (text === "" || text[0] === "!") return;
    if (text[0] === "[") {
      this.startStanza(text, line);
      return;
    }
    this.clause.startLine(text, line);
    if (this.stanza === undefined) this.readHeader(this.clause);
    else readClause(this.clause, this.stanza, this.ids);
  }

  checkTruncation(lastLine: string): void {
    const ontology = this.ontology;
    const hasImports = ontology.documents.length > 1 && ontology.missingImports.length === 0;
    const isDefined = (id: string): boolean => ontology.find(id) !== undefined;
    const evidence = detectTruncation(
      lastLine,
      this.frames,
      this.document.imports.length === 0 || hasImports ? isDefined : undefined,
    );
    if (evidence !== undefined)
      throw createSuspectedTruncationError({ file: this.document.name, line: this.clause.line }, evidence);
  }

  addAxioms(): void {
    new OboAxiomTranslator(this.ontology, this.ids).addFrames(this.frames);
  }

  private readHeader(clause: ClauseScanner): void {
    const document = this.document;
    if (clause.tag === "ontology") {
      const name = clause.readUnquoted();
      this.ids.ontologyName = name;
      document.iri = isAbsoluteIri(name) ? name : `${obo}${name.replace(/\.(obo|owl)$/, "")}.owl`;
    } else if (clause.tag === "idspace") this.ontology.declarePrefix(document, clause.readWord(), clause.readWord());
    else if (clause.tag === "import") {
      const name = clause.readUnquoted();
      document.imports.push({ iri: /^[\w-]+$/.test(name) ? `${obo}${name}.owl` : name, line: clause.line });
    } else if (clause.tag === "owl-axioms") this.readOwlAxioms(clause.readRest(), clause.line);
    else if (clause.tag === "id") this.hasTermIdInHeader = /^[\w.-]+:(?!\/\/)/.test(clause.readOptionalWord());
    else if (this.isStanzaOnlyTag(clause.tag)) {
      throw clause.createError(`This ${clause.tag} has no [Term] or [Typedef] line above it.`);
    }
  }

  /** ROBOT writes ontology annotations as header lines, `name`, `domain` and `range` among them. */
  private isStanzaOnlyTag(tag: string): boolean {
    return tag === "name" || tag === "domain" || tag === "range" ? this.hasTermIdInHeader : isLinkTag(tag);
  }

  /** ROBOT writes a complete document on one line. The specification has bare axioms, which may span several lines. */
  private readOwlAxioms(text: string, line: number): void {
    const isDocument = /^(Prefix|Ontology)\s*\(/.test(text);
    const parser =
      (!isDocument && this.bareAxioms) ||
      new FunctionalParser(this.ontology, { ...this.document, prefixes: new Map() });
    parser.hostLocation = { file: this.document.name, line };
    if (!isDocument && this.bareAxioms === undefined) parser.write(`${bareAxiomPrefixes}Ontology(`);
    parser.write(`${text}\n`);
    if (isDocument) parser.end();
    else this.bareAxioms = parser;
  }

  endBareAxioms(): void {
    this.bareAxioms?.write(")");
    this.bareAxioms?.end();
  }

  private startStanza(text: string, line: number): void {
    this.endStanza();
    const type = text === "[Term]" ? "Term" : /^\[\s*(\w+)\s*\]\s*(!.*)?$/.exec(text)?.[1];
    if (type === undefined) {
      throw createSyntaxError(
        { file: this.document.name, line },
        `${quoteExcerpt(text)} is not a stanza header, such as [Term].`,
      );
    }
    const normalizedType = type === "Term" ? type : type[0].toUpperCase() + type.slice(1).toLowerCase();
    this.stanza = {
      type: normalizedType,
      line,
      term: new Term(this.document),
      links: [],
      flags: emptyList,
      id: undefined,
    };
  }

  endStanza(): void {
    if (this.stanza === undefined) return;
    const { type, line, id, term, links, flags } = this.stanza;
    if (type !== "Term" && type !== "Typedef" && type !== "Instance") return;
    const location = { file: this.document.name, line };
    if (id === undefined)
      throw createSyntaxError(location, `This [${type}] has no id.`, "Add one, or download the complete file.");
    if (links.filter(({ tag }) => tag === "intersection_of").length === 1) {
      throw createSyntaxError(
        location,
        `${id} has a single intersection_of line.`,
        "Add the other conjuncts of its definition.",
      );
    }
    if (type === "Typedef") this.ids.declareRelation(id, term.xrefs);
    const entity = this.ids.resolveEntity(id);
    this.ontology.declare(
      entity,
      flags.includes("is_metadata_tag") ? "annotationProperty" : entityTypeByStanzaType[type],
    );
    this.ontology.addTerm(entity, term);
    this.frames.push({ type, id, links, flags });
  }
}

/**
 * A file with at most this many stanzas may be a hand-written excerpt, and need not define the terms that it
 * references.
 */
const maxExcerptFrameCount = 10;

/** Matches a line that ends before a required element: a list of references, or the local part of an id. */
const incompleteLinePattern = /^(?:(?:def|synonym):[^\]]*|(?:xref|alt_id): *[^\s:]*:?)$/;

/**
 * OBO has no end marker, and editors may omit the final line break. So truncation is reported only if content is also
 * missing, which the result describes. `isDefined` is omitted if other files may define some terms.
 */
function detectTruncation(
  lastLine: string,
  frames: readonly OboFrame[],
  isDefined?: (id: string) => boolean,
): string | undefined {
  const lastFrame = frames.at(-1);
  if (lastFrame === undefined) return undefined;
  const prefix = lastFrame.id.slice(0, lastFrame.id.indexOf(":") + 1);
  const isTerm = lastFrame.type === "Term" && prefix !== "";
  const isIdIncomplete = isTerm && /^(?:is_a: *|(?:relationship|intersection_of): *\S+ +)[^\s:]*:?$/.test(lastLine);
  if (isIdIncomplete || incompleteLinePattern.test(lastLine)) return "a required value is missing";
  if (frames.length <= maxExcerptFrameCount) return undefined;
  if (lastFrame.type === "Term" && lastLine.startsWith("id:")) return "its stanza has only an id";
  const referencedIds = frames
    .flatMap(({ links }) => links.filter(({ tag }) => tag !== "property_value"))
    .map(({ first, second }) => second || first);
  const undefinedId = isDefined && prefix !== "" && referencedIds.find((id) => id.startsWith(prefix) && !isDefined(id));
  return undefinedId ? `no stanza defines ${undefinedId}` : undefined;
}
