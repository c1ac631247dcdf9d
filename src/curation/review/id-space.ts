import { quoteExcerpt } from "../../core/error.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import { createIdRangeError } from "../errors.ts";
import type { IdRange } from "../patch/minting.ts";

/** The id of an OBO stanza, or the subject of a label in functional syntax. */
const definedIdPattern = /^(?:id:|AnnotationAssertion\(rdfs:label)[ \t]+<?([^\s>]+)/gm;

/**
 * Throws if the ids of `range` differ in prefix or digit count from the ontology's own: the most frequent pattern among
 * the terms that `editText` defines or, without an edit file, the pattern of any class.
 */
export function checkIdSpace(ontology: Ontology, range: IdRange, editText: string | undefined): void {
  const normalizeId = (id: string): string => ontology.abbreviateIri(ontology.expandId(id));
  const ids =
    editText === undefined
      ? ontology.listEntities("class").map((entity) => ontology.getId(entity))
      : Array.from(editText.matchAll(definedIdPattern), ([, id]) => normalizeId(id));
  const groups = [
    ...Map.groupBy(
      ids.filter((id) => /\d$/.test(id)),
      toPattern,
    ),
  ];
  const patterns = groups.sort(([, a], [, b]) => b.length - a.length).map(([pattern]) => pattern);
  const requestedPattern = toPattern(normalizeId(range.prefix + "0".repeat(range.digits)));
  if (
    patterns.length === 0 ||
    (editText === undefined ? patterns.includes(requestedPattern) : patterns[0] === requestedPattern)
  )
    return;
  throw createIdRangeError(
    `The range has ids like ${quoteExcerpt(requestedPattern)}, and the ontology's own are like ${quoteExcerpt(patterns[0])}.`,
  );
}

/** Replaces each digit of the id's number with a zero. */
function toPattern(id: string): string {
  return id.replace(/(?<!\d)\d+$/, (digits) => "0".repeat(digits.length));
}
