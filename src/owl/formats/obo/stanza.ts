import { appendItem } from "../../../core/collections.ts";
import type { SynonymScope, Term } from "../../model/term.ts";
import type { ClauseScanner } from "./clause.ts";
import type { OboIdResolver } from "./ids.ts";
import type { OboLink } from "./logic.ts";

/** The content of a stanza's clauses so far. */
export interface ParsedStanza {
  readonly type: string;
  readonly line: number;
  readonly term: Term;
  readonly links: OboLink[];
  flags: readonly string[];
  id?: string;
}

type ClauseReader = (clause: ClauseScanner, stanza: ParsedStanza, ids: OboIdResolver) => void;

const scopeByKeyword = new Map<string, SynonymScope>([
  ["EXACT", "exact"],
  ["RELATED", "related"],
  ["BROAD", "broad"],
  ["NARROW", "narrow"],
]);

/** Each kind of line that links to other entities, and whether it has a second id. */
const linkTags = {
  is_a: "never",
  relationship: "always",
  intersection_of: "maybe",
  union_of: "never",
  equivalent_to: "never",
  disjoint_from: "never",
  instance_of: "never",
  domain: "never",
  range: "never",
  inverse_of: "never",
  transitive_over: "never",
  holds_over_chain: "always",
  equivalent_to_chain: "always",
} as const;

const annotationReaders: Readonly<Record<string, ClauseReader>> = {
  id(clause, stanza): void {
    if (stanza.id !== undefined) throw clause.createError("This second id has no [Term] or [Typedef] line above it.");
    stanza.id = clause.readWord();
    clause.readQualifiers();
  },
  name(clause, { term }): void {
    term.labels = appendItem(term.labels, { text: clause.readUnquoted(), language: "" });
  },
  def(clause, { term }): void {
    const definition = { text: clause.readQuoted(), language: "", sources: clause.readReferences() };
    term.definitions = appendItem(term.definitions, definition);
  },
  synonym: createSynonymReader(),
  exact_synonym: createSynonymReader("exact"),
  related_synonym: createSynonymReader("related"),
  broad_synonym: createSynonymReader("broad"),
  narrow_synonym: createSynonymReader("narrow"),
  xref: readXref,
  xref_analog: readXref,
  xref_unk: readXref,
  alt_id(clause, { term }): void {
    term.altIds = appendItem(term.altIds, clause.readWord());
  },
  is_obsolete(clause, { term }): void {
    term.obsolete = clause.readBoolean() || term.obsolete;
  },
  replaced_by(clause, { term }, ids): void {
    term.replacedBy = appendItem(term.replacedBy, ids.resolveEntity(clause.readWord()));
  },
  consider: readConsider,
  use_term: readConsider,
  property_value(clause, { links }): void {
    const first = clause.readWord();
    const second = clause.peek() === '"' ? clause.readQuoted() : clause.readOptionalWord();
    links.push({ tag: "property_value", first, second, qualifiers: undefined });
  },
};

const readerByTag = new Map<string, ClauseReader>([
  ...Object.entries(annotationReaders),
  ...Object.entries(linkTags).map(([tag, hasSecond]) => [tag, createLinkReader(tag, hasSecond)] as const),
]);

export function isLinkTag(tag: string): boolean {
  return Object.hasOwn(linkTags, tag);
}

/** Adds the content of `clause` to `stanza`. A clause with no name, text or logic is ignored. */
export function readClause(clause: ClauseScanner, stanza: ParsedStanza, ids: OboIdResolver): void {
  const read = readerByTag.get(clause.tag);
  if (read !== undefined) read(clause, stanza, ids);
  else if (stanza.type === "Typedef" && clause.tag.startsWith("is_") && clause.readBoolean()) {
    stanza.flags = appendItem(stanza.flags, clause.tag);
  }
}

function createLinkReader(tag: string, hasSecond: "always" | "maybe" | "never"): ClauseReader {
  return (clause, { links }): void => {
    const first = clause.readWord();
    const second = hasSecond === "always" ? clause.readWord() : hasSecond === "maybe" ? clause.readOptionalWord() : "";
    links.push({ tag, first, second, qualifiers: clause.readQualifiers() });
  };
}

/** OBO 1.2 may give the scope in the tag. */
function createSynonymReader(tagScope?: SynonymScope): ClauseReader {
  return (clause, { term }): void => {
    const text = clause.readQuoted();
    const scopeKeyword = clause.readSynonymScope();
    const scope =
      scopeByKeyword.get(scopeKeyword) ?? tagScope ?? scopeByKeyword.get(scopeKeyword.toUpperCase()) ?? "related";
    clause.readReferences();
    term.synonyms = appendItem(term.synonyms, { text, language: "", scope });
  };
}

function readXref(clause: ClauseScanner, { term }: ParsedStanza): void {
  term.xrefs = appendItem(term.xrefs, clause.readReference());
}

function readConsider(clause: ClauseScanner, { term }: ParsedStanza, ids: OboIdResolver): void {
  term.consider = appendItem(term.consider, ids.resolveEntity(clause.readWord()));
}
