import { scopes } from "../../../terminology/lexicon.ts";
import { isContent } from "../../../terminology/phrase.ts";
import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import { tokenFlag } from "../../../text/words.ts";
import type { Doc } from "../../doc.ts";
import type { PredictedMention } from "../../entity.ts";

/** It is low because the recognizer saw the name, and rejected it. */
const exactNameScore = 0.6;
/** In tokens. */
const maxNameLength = 12;
/** In tokens. A name of this length is added around the shorter entities that the recognizer found in it. */
const minEnclosingLength = 4;

/**
 * Finds the names of two words or more that are in the UMLS group `umlsGroup` and that no entity of `group` overlaps,
 * unless they are long. Of overlapping names, it returns the first and longest.
 */
export function findOmittedNames(
  doc: Doc,
  vocabulary: Vocabulary,
  umlsGroup: string,
  group: string,
): PredictedMention[] {
  const { tokens, bounds, entities } = doc;
  const { lexicon, phraseGroupMasks, groups, groupByName, scopeByName } = vocabulary;
  const groupMask = vocabulary.getGroupMask(umlsGroup);
  const mentions: PredictedMention[] = [];
  if (groupMask === 0) return mentions;
  // The first entity that starts after the current token, and the maximum end of the earlier ones of `group`.
  let nextEntity = 0;
  let coveredEnd = 0;
  const overlapsEntity = (from: number, to: number): boolean => {
    for (; nextEntity < entities.length && entities[nextEntity].from <= from; nextEntity++)
      if (entities[nextEntity].group === group) coveredEnd = Math.max(coveredEnd, entities[nextEntity].to);
    for (let index = nextEntity; index < entities.length && entities[index].from < to; index++)
      if (entities[index].group === group) return true;
    return coveredEnd > from;
  };
  const isCloseName = ({ name }: { name: number }): boolean =>
    groups[groupByName[name]] === umlsGroup && scopeByName[name] <= scopes.indexOf("exact");
  let matchEnd = 0;
  const onMatch = (from: number, to: number, name: number): void => {
    if ((phraseGroupMasks[name] & groupMask) === 0) return;
    if (to - from < minEnclosingLength && overlapsEntity(from, to)) return;
    if (isContent(tokens, to - 1) && lexicon.lookUp(tokens, from, to).some(isCloseName)) matchEnd = to;
  };
  let sentence = 0;
  for (const from of doc.phraseStarts ?? Array(tokens.count).keys()) {
    if (from < matchEnd || !isContent(tokens, from)) continue;
    while (bounds[sentence] <= from) sentence++;
    // A comma may separate the words of a name, but in a note it separates items.
    const maxEnd = Math.min(bounds[sentence], from + maxNameLength);
    let limit = from + 1;
    while (limit < maxEnd && (tokens.flags[limit] & tokenFlag.comma) === 0) limit++;
    lexicon.scanMultiToken(tokens, from, limit, onMatch);
    if (matchEnd > from) mentions.push({ from, to: matchEnd, group, score: exactNameScore });
  }
  return mentions;
}
