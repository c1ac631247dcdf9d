import { cue, getVerbEndings, isHeadFirst } from "./cues.ts";
import type { FieldDoc, FieldRange } from "./field-doc.ts";

/** Returns whether `token` is a participle that starts a clause, such as "located" in "a bone located in the foot". */
export function isParticiple(doc: FieldDoc, token: number): boolean {
  return doc.hasCue(token + 1, cue.functionWord) && hasEnding(doc, token, "participle");
}

/**
 * Detects a verb by its position and suffix, since there is no syntactic parser: "that secretes", "and projects to",
 * "found in".
 */
export function isVerb(doc: FieldDoc, token: number): boolean {
  if (!doc.isContent(token)) return false;
  if (doc.hasCue(token - 1, cue.subject)) return true;
  if (doc.hasCue(token + 1, cue.of | cue.and | cue.or) || doc.getTokenText(token - 1) === "-") return false;
  if (isParticiple(doc, token)) return !doc.hasCue(token - 1, cue.article);
  // A plural noun is rarely followed directly by an article or another noun.
  const hasObject = doc.isContent(token + 1) || doc.hasCue(token + 1, cue.article | cue.direction);
  const startsClause = doc.hasCue(token - 1, cue.and) || doc.getTokenText(token - 1) === ",";
  return startsClause && hasObject && hasEnding(doc, token, "finite");
}

/**
 * Returns the stem of the verb whose object is the range `from` to `to`, or 0. In a label, the verb may follow, as in
 * "retina-projecting".
 */
export function findGoverningVerb(doc: FieldDoc, from: number, to: number): number {
  const { table, words } = doc.tokens;
  if (doc.getTokenText(to) === "-" && hasEnding(doc, to + 1, "participle")) return table.stemHashes[words[to + 1]];
  for (let token = from - 1; doc.sentences[token] === doc.sentences[from]; token--) {
    if (isVerb(doc, token)) return table.stemHashes[words[token]];
    const isWithinObject =
      doc.extendsPhrase(token) || doc.hasCue(token, cue.article | cue.of | cue.and | cue.direction);
    // In "that wraps cells in the bud", "the bud" is not the object of "wraps".
    if (!isWithinObject && !isVerb(doc, token - 1)) break;
  }
  return 0;
}

/** Returns the token before the noun phrase that has the word at `from`, after any article. */
export function findPrecedingPreposition(doc: FieldDoc, from: number): number {
  let token = from - 1;
  while (doc.hasCue(token, cue.article) || (doc.extendsPhrase(token) && !isVerb(doc, token))) token--;
  return token;
}

/**
 * Returns whether a mention denotes something that the term is related to, instead of the term: the object of a verb or
 * a preposition, or a modifier in the label. The object of "a form of" or "one of" is not such a mention.
 */
export function isObjectMention(
  { doc, from, to }: FieldRange & { readonly doc: FieldDoc },
  genusStart: number,
): boolean {
  if (doc.field === "label" && !isHeadFirst(doc.language) && doc.isContent(to)) return true;
  if (doc.field === "definition" && from <= genusStart) return false;
  const token = findPrecedingPreposition(doc, from);
  if (doc.hasCue(token, cue.of)) return !doc.hasCue(token - 1, cue.kind | cue.member);
  return doc.hasCue(token, cue.preposition | cue.direction) || (doc.field === "definition" && isVerb(doc, token));
}

export function hasEnding(doc: FieldDoc, token: number, form: "participle" | "finite"): boolean {
  const { table, words } = doc.tokens;
  return token < doc.tokenCount && getVerbEndings(doc.language)[form].test(table.lowercaseForms[words[token]]);
}
