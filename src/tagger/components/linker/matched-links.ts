import { emptyList, sortShortList } from "../../../core/collections.ts";
import { computeEditDistance } from "../../../terminology/spellings.ts";
import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import { getText } from "../../../text/tokens.ts";
import type { Doc, DocEntity } from "../../doc.ts";
import type { ConceptLink } from "../../entity.ts";
import { createLink } from "./link-result.ts";

/** Where the phrase matcher found no name, a weaker fuzzy link is most often wrong. */
const minFuzzyScore = 0.65;
const minMisspeltLength = 9;

/**
 * Returns the entity's links with those of its `nameMatches`, best first. A match replaces the link to its source if it
 * scores higher, or if it also covers words outside the entity.
 */
export function mergeMatchedLinks(
  vocabulary: Vocabulary,
  doc: Doc,
  { from, to, concepts: links = emptyList, nameMatches = emptyList }: DocEntity,
  matchedSources: readonly number[],
): readonly ConceptLink[] {
  if (links.length === 0 && nameMatches.length === 0) return links;
  const { concepts, conceptByName } = vocabulary;
  const getSource = ({ id }: ConceptLink): number =>
    vocabulary.sources.length === 1 ? 0 : concepts.sourceByConcept[concepts.indexOf(id)];
  const longForm = doc.abbreviations.find(from, to)?.long;
  const longText = longForm && getText(doc.tokens, longForm.from, longForm.to);
  const isUnreliable = ({ score, match: { kind, name, via } }: ConceptLink): boolean => {
    // A name nested in the long form is not the short form's: "fever" in "familial Mediterranean fever (FMF)".
    if (longText !== undefined && via !== undefined && via !== longText && longText.endsWith(via)) return true;
    // The matcher has rejected this word's stem: "clones" and "clonus".
    const isRejectedStem = kind === "stem" && via === undefined && to === from + 1 && nameMatches.length === 0;
    if (!isRejectedStem && (kind !== "similar" || score >= minFuzzyScore)) return false;
    // The matcher cannot refute a link to a long name that differs by one letter.
    return (
      name.length < minMisspeltLength ||
      computeEditDistance(getText(doc.tokens, from, to).toLowerCase(), name.toLowerCase()) > 1
    );
  };
  const merged = links.filter((link) => !isUnreliable(link) || !matchedSources.includes(getSource(link)));
  for (const { name, score, via } of nameMatches) {
    const index = merged.findIndex((link) => getSource(link) === vocabulary.getSource(name));
    if (index >= 0 && via === undefined && (merged[index].score >= score || isSameWords(merged[index]))) continue;
    const candidate = { concept: conceptByName[name], name, matchScore: score, kind: "similar", via } as const;
    merged[index < 0 ? merged.length : index] = createLink(vocabulary, candidate, score);
  }
  return sortShortList(merged, (a, b) => b.score - a.score);
}

/** Such a link has a low score only if its name is a loose synonym, or has another concept too. */
function isSameWords({ match: { kind, via } }: ConceptLink): boolean {
  return kind !== "similar" && kind !== "stem" && via === undefined;
}
