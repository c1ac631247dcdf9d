import { emptyList } from "../../core/collections.ts";
import type { OntologyDocument } from "./document.ts";
import type { Id } from "./syntax.ts";

export interface LocalizedText {
  readonly text: string;
  /** A language tag in lower case, such as "en-gb", or "" if the file has none. */
  readonly language: string;
}

export type SynonymScope = "exact" | "related" | "broad" | "narrow";

export interface Synonym extends LocalizedText {
  readonly scope: SynonymScope;
}

export interface Definition extends LocalizedText {
  /** References, such as "PMID:1". */
  readonly sources: readonly string[];
}

/** The annotations of an entity. */
export class Term {
  labels: readonly LocalizedText[] = emptyList;
  synonyms: readonly Synonym[] = emptyList;
  definitions: readonly Definition[] = emptyList;
  xrefs: readonly string[] = emptyList;
  /** Former ids that were merged into this term, as written in the file. */
  altIds: readonly string[] = emptyList;
  obsolete = false;
  replacedBy: readonly Id[] = emptyList;
  consider: readonly Id[] = emptyList;
  /** Parents that curators have rejected with `excluded_subClassOf`. */
  excludedParents: readonly Id[] = emptyList;
  /** The suffix of the fully specified name of a SNOMED CT concept, such as "disorder". */
  semanticTag: string | undefined = undefined;
  /** The first document that annotates the entity. */
  readonly document: OntologyDocument | undefined;

  constructor(document?: OntologyDocument) {
    this.document = document;
  }

  merge(other: Term): void {
    this.labels = union(this.labels, other.labels);
    this.synonyms = union(this.synonyms, other.synonyms);
    this.definitions = union(this.definitions, other.definitions);
    this.xrefs = union(this.xrefs, other.xrefs);
    this.altIds = union(this.altIds, other.altIds);
    this.obsolete ||= other.obsolete;
    this.replacedBy = union(this.replacedBy, other.replacedBy);
    this.consider = union(this.consider, other.consider);
    this.excludedParents = union(this.excludedParents, other.excludedParents);
  }
}

function union<Item>(items: readonly Item[], otherItems: readonly Item[]): readonly Item[] {
  if (otherItems.length === 0) return items;
  return [...new Map([...items, ...otherItems].map((item) => [JSON.stringify(item), item])).values()];
}

/** Orders by text, then by language tag, then by synonym scope, each by code unit. */
export function compareLocalizedTexts(
  a: LocalizedText & Partial<Synonym>,
  b: LocalizedText & Partial<Synonym>,
): number {
  if (a.text !== b.text) return a.text < b.text ? -1 : 1;
  return `${a.language} ${a.scope}` < `${b.language} ${b.scope}` ? -1 : 1;
}

/** Whether `tag` is `language` or one of its variants: "en-gb" is in "en". */
export function isInLanguage(tag: string, language: string): boolean {
  return tag === language || tag.startsWith(`${language}-`);
}

/** Whether `text` is untagged, or tagged with `language` or one of its variants. */
export function isUsableIn(text: LocalizedText, language: string): boolean {
  return text.language === "" || isInLanguage(text.language, language);
}

/** Returns the first of `texts` in `language`, or else an untagged one, an English one, or the first. */
export function selectByLanguage<Text extends LocalizedText>(
  texts: readonly Text[],
  language: string,
): Text | undefined {
  if (texts.length < 2) return texts[0];
  return (
    texts.find((text) => text.language === language) ??
    texts.find((text) => isInLanguage(text.language, language)) ??
    texts.find((text) => text.language === "") ??
    texts.find((text) => isInLanguage(text.language, "en")) ??
    texts[0]
  );
}
