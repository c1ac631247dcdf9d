import type { Ontology } from "../../owl/model/ontology.ts";
import { createIdRangeOptionError } from "./errors.ts";

export interface IdRange {
  /** The text before the number: the start of a CURIE, such as "CL:", or of an IRI. */
  readonly prefix: string;
  readonly digits: number;
  readonly first: number;
  /** Inclusive. */
  readonly last: number;
}

/** Parses `CL:4052000-4052999` or `CL:4052000-CL:4052999`. The first id sets the number of digits. */
export function parseIdRange(text: string): IdRange | undefined {
  const match = /^([^\s<>"{}|\\^`!]*?[:_/#][A-Za-z_]*)(\d{1,15})\s*(?:-|–|\.\.)\s*(?:\1)?(\d{1,15})$/.exec(text.trim());
  if (match === null) return undefined;
  const [, start, first, last] = match;
  if (Number(last) < Number(first)) throw createIdRangeOptionError(`The range ${text} ends before it starts.`);
  const prefix = start.includes(":") ? start : start.replace(/_$/, ":");
  return { prefix, digits: first.length, first: Number(first), last: Number(last) };
}

/** Returns the IRI prefix of the range's ids. */
function getNamespace(ontology: Ontology, { prefix }: IdRange): string {
  return ontology.expandId(`${prefix}0`).slice(0, -1);
}

/**
 * Returns the first `count` unused ids of `ranges`. An id is in use if it occurs in an axiom, a term, an `alt_id`, a
 * cross-reference, or anywhere in `editText`, including comments.
 */
export function mintIds(ontology: Ontology, ranges: readonly IdRange[], count: number, editText: string): string[] {
  const usedIds = new Set<string>();
  for (const entity of ontology.listEntities("class")) {
    const { altIds, xrefs } = ontology.getTerm(entity);
    for (const id of [...altIds, ...xrefs]) usedIds.add(id);
  }
  for (const [, prefix, number] of editText.matchAll(/(?<![A-Za-z_])([A-Za-z][A-Za-z_]*)[:_](\d+)/g)) {
    usedIds.add(`${prefix}:${number}`);
  }
  const ids = new Set<string>();
  for (const range of ranges) {
    const namespace = getNamespace(ontology, range);
    for (let number = range.first; number <= range.last && ids.size < count; number++) {
      const iri = namespace + String(number).padStart(range.digits, "0");
      if (ontology.syntax.findIri(iri) !== undefined || usedIds.has(iri)) continue;
      const id = ontology.abbreviateIri(iri);
      if (!usedIds.has(id)) ids.add(id);
    }
  }
  if (ids.size < count)
    throw createIdRangeOptionError(`The range has ${ids.size} free ids, and the batch needs ${count}.`);
  return [...ids];
}
