import type { Lexicon } from "../../../terminology/lexicon.ts";
import { gapKind, getFoldedWord, type Tokens } from "../../../text/tokens.ts";
import { tokenFlag } from "../../../text/words.ts";
import type { DocEntity } from "../../doc.ts";

/** A compound's inner disorder starts at most this many tokens after the compound does. */
const maxPrefixLength = 3;

/**
 * Returns the entities that are part of a longer name with another meaning, such as one of `compounds`, and so must not
 * be linked on their own. `entities` are sorted by start, and outer before inner.
 */
export function findFragments(tokens: Tokens, entities: readonly DocEntity[], compounds: Lexicon): Set<DocEntity> {
  const fragments = new Set<DocEntity>();
  /** The maximum end of the entities that start before the current one. */
  let outerEnd = 0;
  let previousEnd = 0;
  for (let index = 0; index < entities.length; index++) {
    const entity = entities[index];
    const { from, to } = entity;
    if (index > 0 && entities[index - 1].from < from) outerEnd = previousEnd;
    previousEnd = Math.max(previousEnd, to);
    // "Non-smoker" is a negated entity, but "non-Hodgkin lymphoma" has no Hodgkin lymphoma.
    const isOpposite = (outerEnd >= to || to - from > 1) && followsNon(tokens, from, outerEnd);
    if (
      isOpposite ||
      followsAnti(tokens, from) ||
      (entity.group === "DISO" && isInCompound(compounds, tokens, from, to))
    )
      fragments.add(entity);
  }
  return fragments;
}

function isInCompound(compounds: Lexicon, tokens: Tokens, from: number, to: number): boolean {
  let isContained = false;
  const onMatch = (matchFrom: number, matchTo: number): void => {
    isContained ||= matchTo >= to && matchTo - matchFrom > to - from;
  };
  for (let start = Math.max(0, from - maxPrefixLength); start <= from; start++) {
    compounds.scanFrom(tokens, start, tokens.count, onMatch);
  }
  return isContained;
}

/** Whether a word and a hyphen precede `token`. */
function followsHyphen({ flags }: Tokens, token: number): boolean {
  const mask = tokenFlag.hyphenOrApostrophe | tokenFlag.apostrophe;
  return token > 1 && (flags[token - 1] & mask) === tokenFlag.hyphenOrApostrophe;
}

/** Whether "non-" precedes `token`, or "non" does inside an entity that ends at `outerEnd`. */
function followsNon(tokens: Tokens, token: number, outerEnd: number): boolean {
  if (followsHyphen(tokens, token))
    return tokens.gaps[token - 1] === gapKind.none && getFoldedWord(tokens, token - 2) === "non";
  return token > 0 && outerEnd > token && getFoldedWord(tokens, token - 1) === "non";
}

/** "Anti-vitamine K" has no vitamin K. */
function followsAnti(tokens: Tokens, token: number): boolean {
  return followsHyphen(tokens, token) && getFoldedWord(tokens, token - 2) === "anti";
}
