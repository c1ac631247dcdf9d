import type { CueMatch } from "../../../text/cue-matcher.ts";
import { isQueryMark } from "../../../text/sentences.ts";
import { getFoldedWord } from "../../../text/tokens.ts";
import { assertionFlag, getCueFlags } from "./flags.ts";
import {
  type AssertionSentence,
  flagBackward,
  flagFollowing,
  flagNextMention,
  flagPreceding,
  flagRestOfClause,
} from "./scopes.ts";
import { separatorClasses, tokenClass } from "./token-classes.ts";

/** The maximum number of words between a cue and the word that disambiguates it. */
const maxContextDistance = 3;

/** Sets a cue's flags on the tokens in its scope. Cues are applied from left to right. */
export function applyCue(sentence: AssertionSentence, { cue, from, to }: CueMatch): void {
  const { tokens } = sentence;
  const cueFlags = getCueFlags(cue.effect);
  const isForwardScope = cue.scope === "either" ? startsNounPhrase(sentence, from, to) : cue.scope === "before";
  if (isForwardScope || isQueryMark(tokens, from)) flagPhrases(sentence, from, to, cueFlags);
  else if (cue.scope === "onward") flagRestOfClause(sentence, to, cueFlags);
  else if (cue.scope === "relative") flagRelative(sentence, from, to, cueFlags);
  else if (cue.scope === "prefix") flagNextMention(sentence, to, cueFlags);
  else if (cue.scope !== "clause") flagPreceding(sentence, from, getFoldedWord(tokens, to - 1).endsWith("s"), cueFlags);
  else if (!flagBackward(sentence, from, cueFlags)) flagRestOfClause(sentence, to, cueFlags);
}

/**
 * If `match` is a suspicion whose evidence is negated, returns it as a negation ("no sign to suggest A") or as a plain
 * hypothetical cue ("no flow in the vein suggesting A").
 */
export function demoteNegatedSuspicion(
  sentence: AssertionSentence,
  match: CueMatch,
  matches: readonly CueMatch[],
): CueMatch {
  if (match.cue.effect !== "suspected") return match;
  const { tokenClasses, terminatedFlags, flags } = sentence;
  const negation = matches.findLast(
    ({ cue, to }) => cue.effect === "negated" && cue.scope === "before" && to <= match.from,
  );
  if (negation === undefined) return match;
  const qualifiesEvidence = tokenClasses[match.from - 1] & (tokenClass.preposition | tokenClass.pronoun);
  const effect = qualifiesEvidence ? "negated" : "hypothetical";
  for (let token = match.from - 1; token >= negation.to; token--) {
    if (
      tokenClasses[token] & (tokenClass.and | tokenClass.comma | tokenClass.colon) ||
      terminatedFlags[token] & assertionFlag.hypothetical
    )
      break;
    if (flags[token] & assertionFlag.negated) return { ...match, cue: { ...match.cue, effect } };
  }
  return match;
}

function flagPhrases(sentence: AssertionSentence, from: number, to: number, cueFlags: number): void {
  const { flags, end, mentions } = sentence;
  flagFollowing(sentence, from, to, cueFlags);
  if (cueFlags === assertionFlag.negated) {
    // A long cue negates its own words too: "treatment" in "no treatment with A".
    for (const mention of mentions) if (mention.from > from && mention.to <= to) flags[mention.from] |= cueFlags;
    return;
  }
  if (!(flags[from] & assertionFlag.negated)) return;
  // In "no history of A, has B", the historical scope ends with the negation's scope.
  for (let token = to; token < end; token++) {
    if (!(flags[token] & assertionFlag.negated)) flags[token] &= ~cueFlags;
  }
}

/** Distinguishes "ruled out a fracture" and "possible acute gout" from "ruled out by CT" and "gout is possible". */
function startsNounPhrase({ tokenClasses, start, end }: AssertionSentence, from: number, to: number): boolean {
  if (to < end && tokenClasses[to] & (tokenClass.determiner | tokenClass.of)) return true;
  for (let token = to; token < Math.min(end, to + maxContextDistance + 1); token++) {
    if (tokenClasses[token] & tokenClass.mention) return true;
    if (!(tokenClasses[token] & (tokenClass.content | tokenClass.affirming))) break;
  }
  const hasNoSubject =
    from === start ||
    (tokenClasses[from - 1] & (tokenClass.determiner | tokenClass.preposition | separatorClasses)) !== 0;
  return hasNoSubject && to < end && (tokenClasses[to] & (tokenClass.content | tokenClass.colon)) !== 0;
}

/**
 * Applies a family cue only if the relative has the condition, and does not merely report it or accompany the patient.
 */
function flagRelative(sentence: AssertionSentence, from: number, to: number, cueFlags: number): void {
  const { tokenClasses, start, end } = sentence;
  let token = from - 1;
  let determinerClasses = 0;
  for (
    ;
    token >= Math.max(start, from - maxContextDistance) &&
    tokenClasses[token] & (tokenClass.determiner | tokenClass.content);
    token--
  ) {
    if (tokenClasses[token] & tokenClass.mention) break;
    determinerClasses |= tokenClasses[token];
  }
  const previousClasses = token >= start ? tokenClasses[token] : 0;
  if (previousClasses & (tokenClass.in | tokenClass.openingBracket) && flagBackward(sentence, token, cueFlags)) return;
  // "Born to a mother with A" attributes A to the relative; "brought by her mother for A" does not.
  const isIndefinite = (determinerClasses & (tokenClass.determiner | tokenClass.definite)) === tokenClass.determiner;
  if (previousClasses & tokenClass.preposition && !(previousClasses & (tokenClass.in | tokenClass.of)) && !isIndefinite)
    return;
  let next = to;
  while (next < end && tokenClasses[next] & tokenClass.verb && !(tokenClasses[next] & tokenClass.telling)) next++;
  if (next < end && tokenClasses[next] & tokenClass.telling) return;
  if (
    next === to &&
    previousClasses & tokenClass.mention &&
    (next === end || tokenClasses[next] & (separatorClasses | tokenClass.otherPunctuation))
  ) {
    flagBackward(sentence, from, cueFlags);
  } else flagRestOfClause({ ...sentence, end: findSubjectChange(sentence, to) }, to, cueFlags);
}

/** Returns the "she" of "her father had A, and she has B" or "like her father, she has B", or the sentence's end. */
function findSubjectChange({ tokenClasses, end }: AssertionSentence, from: number): number {
  let hasMention = false;
  for (let token = from + 1; token < end; token++) {
    const previousClasses = tokenClasses[token - 1];
    hasMention ||= (previousClasses & tokenClass.mention) !== 0;
    const startsClause = previousClasses & (tokenClass.and | tokenClass.comma) && (hasMention || token === from + 1);
    if (startsClause && tokenClasses[token] & tokenClass.subject) return token;
  }
  return end;
}
