import { ClauseScanner } from "../../../owl/formats/obo/clause.ts";
import { OboIdResolver, toOboId } from "../../../owl/formats/obo/ids.ts";
import type { Ontology } from "../../../owl/model/ontology.ts";
import { type Addition, createLabelLookup, type MetadataAnnotation } from "../additions.ts";
import { createOmittedAnnotationWarning } from "../errors.ts";
import { compareText, countBefore, type EditFile, type Insertion } from "./insertions.ts";
import { addMetadata, isMetadataProperty } from "./metadata.ts";
import { type ClauseKey, compareClauses, metadataPropertiesByTag, type NewClause, OboWriter } from "./obo-style.ts";

interface StanzaRange {
  readonly isTerm: boolean;
  readonly id: string;
  /** The offsets of its heading, and of the line after its last clause. */
  readonly start: number;
  readonly end: number;
}

/**
 * Returns the insertions that add `additions` to an OBO file, each where the OWL API would save it. A comment that
 * cannot be added is reported in `ontology.warnings`.
 */
export function patchObo(
  ontology: Ontology,
  file: EditFile,
  additions: readonly Addition[],
  source?: string,
): Insertion[] {
  const { text } = file;
  const stanzas = findStanzas(file);
  const terms = stanzas.filter(({ isTerm }) => isTerm);
  const ids = new OboIdResolver(ontology, file.document);
  const stanzasByIri = new Map(terms.toReversed().map((stanza) => [ids.resolveIri(stanza.id), stanza]));
  const formatId = createIdFormatter(ontology, file, stanzasByIri);
  const writer = new OboWriter(ontology, { formatId, getLabel: createLabelLookup(ontology, additions), source });
  const existingStanzaInsertions: Insertion[] = [];
  const newStanzaInsertions: Insertion[] = [];
  const metadataByTerm = new Map(
    Array.from(stanzasByIri, ([iri, stanza]) => [iri, extractMetadata(ontology, file, stanza)]),
  );
  const additionsWithMetadata = addMetadata(ontology, additions, metadataByTerm);
  for (const addition of additionsWithMetadata.toSorted((a, b) =>
    compareText(writer.formatEntityId(a.entity), writer.formatEntityId(b.entity)),
  )) {
    const clauses = writer.createClauses(addition);
    const stanza = stanzasByIri.get(ontology.syntax.getText(addition.entity));
    if (stanza !== undefined) {
      const { location = {}, id } = addition.submission;
      const onOmittedComment = (): void =>
        void ontology.warnings.push(createOmittedAnnotationWarning(location, id, "comment"));
      existingStanzaInsertions.push(...insertIntoStanza(file, stanza, clauses, onOmittedComment));
    } else if (clauses.length > 0) {
      const lines = writer.formatStanza(addition.entity, clauses);
      const previous = terms[countBefore(terms, ({ id }) => id < writer.formatEntityId(addition.entity)) - 1];
      const next = terms[0] ?? stanzas[0];
      newStanzaInsertions.push(
        previous === undefined && next !== undefined
          ? { offset: next.start, lines: [...lines, ""] }
          : { offset: previous?.end ?? text.length, lines: ["", ...lines] },
      );
    }
  }
  // At equal offsets, a line that ends a stanza precedes a new stanza.
  return [...existingStanzaInsertions, ...newStanzaInsertions];
}

function findStanzas({ text, document }: EditFile): StanzaRange[] {
  const headings = [...text.matchAll(/(?<=^\uFEFF?|\n)[ \t]*\[\s*(\w+)/g)];
  const clause = new ClauseScanner(document.name);
  return headings.map(({ index: start, 1: type }, index) => {
    const lines = findClauseLines(text, start, headings[index + 1]?.index ?? text.length);
    const idLine = lines.find(({ line }) => /^id\s*:/.test(line));
    if (idLine !== undefined) clause.startLine(idLine.line, 0);
    return {
      isTerm: /^term$/i.test(type),
      id: idLine ? clause.readWord() : "",
      start,
      end: lines.at(-1)?.end ?? start,
    };
  });
}

function extractMetadata(ontology: Ontology, { text }: EditFile, { start, end }: StanzaRange): MetadataAnnotation[] {
  const lines = text
    .slice(start, end)
    .matchAll(/^(?:(namespace|creation_date):|property_value: *(\S*date) )\s*([^\s!]+)/gm);
  return Array.from(lines, ([, tag, id, value]) => ({
    property: metadataPropertiesByTag.get(tag) ?? ontology.expandId(id),
    text: value,
  })).filter(({ property }) => isMetadataProperty(property));
}

/** The `tag: value` lines between two offsets, trimmed, each with the offset after its line end. */
function findClauseLines(text: string, start: number, end: number): { line: string; end: number }[] {
  return Array.from(text.slice(start, end).matchAll(/[^\n]+\n?/g), ({ 0: line, index }) => ({
    line: line.trim(),
    end: start + index + line.length,
  })).filter(({ line }) => /^[^![]/.test(line));
}

const bareIdPattern = /\n(?:id|relationship|intersection_of|property_value): *([^\s:]+)(?=\s|$)/g;

/** A term keeps the id of its stanza, and a relation has its shorthand only if this file uses that. */
function createIdFormatter(
  ontology: Ontology,
  { text, document }: EditFile,
  terms: ReadonlyMap<string, StanzaRange>,
): (iri: string) => string {
  const usedIds = new Set(Array.from(text.matchAll(bareIdPattern), ([, id]) => id));
  const shorthands = new Map<string, string>();
  for (const [shorthand, relation] of ontology.shorthands) {
    if (usedIds.has(shorthand)) shorthands.set(ontology.syntax.getText(relation), shorthand);
  }
  return (iri) => terms.get(iri)?.id ?? shorthands.get(iri) ?? toOboId(iri, document.prefixes);
}

function insertIntoStanza(
  { text, document }: EditFile,
  stanza: StanzaRange,
  clauses: readonly NewClause[],
  onOmittedComment: () => void,
): Insertion[] {
  const clause = new ClauseScanner(document.name);
  const existingClauses = findClauseLines(text, stanza.start, stanza.end).map(({ line, end }) => ({
    ...parseClauseKey(clause, line),
    end,
  }));
  // Axioms and names are already deduplicated against the ontology, but the annotations of `isUnretained` are not.
  const isPresent = (newClause: NewClause): boolean => {
    const isEqual = (existing: ClauseKey): boolean => compareClauses(existing, newClause) === 0;
    if (newClause.tag !== "comment") return newClause.tag === "property_value" && existingClauses.some(isEqual);
    const hasComment = existingClauses.some(({ tag }) => tag === "comment");
    if (hasComment && !existingClauses.some(isEqual)) onOmittedComment();
    return hasComment;
  };
  return clauses
    .filter((newClause) => !isPresent(newClause))
    .map((newClause) => {
      const previous =
        existingClauses.findLast((existing) => compareClauses(existing, newClause) <= 0) ?? existingClauses[0];
      return { offset: previous.end, lines: [newClause.line] };
    });
}

function parseClauseKey(clause: ClauseScanner, line: string): ClauseKey {
  clause.startLine(line, 0);
  if (clause.tag === "comment") return { tag: clause.tag, values: [clause.readUnquoted()] };
  const hasQuotedValues = clause.tag === "synonym" || clause.tag === "property_value";
  const readValue = (): string =>
    hasQuotedValues && clause.peek() === '"' ? clause.readQuoted() : clause.readOptionalWord();
  return { tag: clause.tag, values: [readValue(), readValue()].filter(Boolean) };
}
