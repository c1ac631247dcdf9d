import { assertionFlag } from "./flags.ts";
import type { SentenceMentions } from "./mentions.ts";
import { separatorClasses, tokenClass } from "./token-classes.ts";

/** The state of scope resolution in a sentence. The arrays are indexed by token, and valid only in `[start, end)`. */
export interface AssertionSentence extends SentenceMentions {
  readonly start: number;
  readonly end: number;
  /** `wordClasses`, with the mentions and the cues marked. */
  readonly tokenClasses: Int32Array;
  /** The flags whose scopes stop at each token. */
  readonly terminatedFlags: Uint8Array;
  /** The flags set so far. */
  readonly flags: Uint8Array;
  readonly hasOpenLists: boolean;
}

/** Negation and uncertainty. Their scopes are narrower than those of the family and historical flags. */
export const polarityFlags = assertionFlag.negated | assertionFlag.hypothetical;
const punctuationClasses =
  tokenClass.otherPunctuation |
  tokenClass.comma |
  tokenClass.colon |
  tokenClass.openingBracket |
  tokenClass.closingBracket;

/** Flags the noun phrase, or list of noun phrases, that follows the cue `[from, to)`. */
export function flagFollowing(sentence: AssertionSentence, from: number, to: number, cueFlags: number): void {
  const { tokenClasses } = sentence;
  const start = skipFunctionWords(sentence, to);
  const end = findPhraseListEnd(sentence, from, start, cueFlags);
  const isOpenList = sentence.hasOpenLists && !isAfterAffirmedMention(sentence, from);
  let isOutOfScope = false;
  for (let token = start; token < end; token++) {
    if (tokenClasses[token] & tokenClass.openingBracket) {
      const closing = findClosingBracket(sentence, token);
      if (!isOutOfScope) setFlags(sentence, token, Math.min(closing, end), cueFlags);
      token = closing;
    } else if (tokenClasses[token] & separatorClasses) {
      if (cueFlags & polarityFlags && !isListContinuation(sentence, token, end, isOpenList && !isOutOfScope)) return;
      isOutOfScope = false;
    } else {
      isOutOfScope ||= startsExcludedPhrase(tokenClasses[token], cueFlags);
      if (!isOutOfScope) setFlags(sentence, token, token + 1, cueFlags);
    }
  }
}

/**
 * Whether the cue is inside a list of affirmed findings, as in "PMH: asthma, no allergies, gout". It then covers
 * one item, unless "or" closes its own list.
 */
function isAfterAffirmedMention({ tokenClasses, flags, start }: AssertionSentence, cueStart: number): boolean {
  const itemClasses = tokenClass.content | tokenClass.comma;
  let token = cueStart - 1;
  while (token >= start && tokenClasses[token] & itemClasses && !(flags[token] & polarityFlags)) token--;
  const isListStart = token < start || (tokenClasses[token] & tokenClass.colon) !== 0;
  return isListStart && token + 1 < cueStart && (tokenClasses[token + 1] & tokenClass.mention) !== 0;
}

/** "No mass in the liver" does not negate the liver, nor does "no cause of the fever" negate the fever. */
function startsExcludedPhrase(tokenClasses: number, cueFlags: number): boolean {
  if (cueFlags === assertionFlag.negated && tokenClasses & tokenClass.definite) return true;
  return (
    (cueFlags & polarityFlags) !== 0 &&
    (tokenClasses & (tokenClass.preposition | tokenClass.of)) === tokenClass.preposition
  );
}

/** Skips the words between a cue and its phrase, as in "not (have any)" and "suspicious (for a)". */
function skipFunctionWords({ tokenClasses, terminatedFlags, end }: AssertionSentence, from: number): number {
  let skippedClasses =
    tokenClass.verb |
    tokenClass.adverb |
    tokenClass.colon |
    tokenClass.of |
    tokenClass.preposition |
    tokenClass.determiner |
    tokenClass.otherPunctuation;
  let token = from;
  for (; token < end && tokenClasses[token] & skippedClasses && terminatedFlags[token] === 0; token++) {
    if (tokenClasses[token] & tokenClass.verb) skippedClasses &= ~tokenClass.preposition;
  }
  return token;
}

/** Returns the token at which a new statement starts. */
function findPhraseListEnd(sentence: AssertionSentence, cueStart: number, from: number, cueFlags: number): number {
  const { tokenClasses, terminatedFlags, end } = sentence;
  const terminatorClasses =
    tokenClass.pronoun | tokenClass.closingBracket | (cueFlags & polarityFlags ? tokenClass.colon : 0);
  let lastSeparator = -1;
  for (let token = from; token < end; token++) {
    if (terminatedFlags[token] & cueFlags || tokenClasses[token] & terminatorClasses) return token;
    // In "there was no fever and cough was mild", the last item is the next verb's subject.
    if (tokenClasses[token] & tokenClass.verb)
      return lastSeparator >= 0 && isAfterVerb(sentence, cueStart) ? lastSeparator : token;
    if (tokenClasses[token] & (tokenClass.and | tokenClass.comma)) lastSeparator = token;
    if (tokenClasses[token] & tokenClass.openingBracket) token = findClosingBracket(sentence, token);
  }
  return end;
}

function isAfterVerb({ tokenClasses, terminatedFlags, start }: AssertionSentence, cueStart: number): boolean {
  for (
    let token = cueStart - 1;
    token >= start && !(tokenClasses[token] & separatorClasses) && terminatedFlags[token] === 0;
    token--
  ) {
    if (tokenClasses[token] & tokenClass.verb) return true;
  }
  return false;
}

/** Whether the item after the separator at `token` is still in a negated or hypothetical scope. */
function isListContinuation(
  { tokenClasses }: AssertionSentence,
  token: number,
  end: number,
  isOpenList: boolean,
): boolean {
  const nextClasses = token + 1 < end ? tokenClasses[token + 1] : 0;
  if (tokenClasses[token] & tokenClass.or || nextClasses & (separatorClasses | tokenClass.of)) return true;
  let isClosedByOr = false;
  for (let later = token; later < end && !isClosedByOr; later++)
    isClosedByOr = (tokenClasses[later] & tokenClass.or) !== 0;
  // An affirming word that is part of a name, as in "no A, severe B or C", is weaker evidence than "or".
  if (nextClasses & tokenClass.affirming) return (nextClasses & tokenClass.mention) !== 0 && isClosedByOr;
  if (nextClasses & (tokenClass.definite | tokenClass.preposition)) return false;
  if (isOpenList && !(nextClasses & tokenClass.determiner)) return true;
  return (tokenClasses[token] & tokenClass.comma) !== 0 && isClosedByOr;
}

/** Flags the subject of the cue at `from`, as in "A and B were ruled out", or the noun that it modifies. */
export function flagPreceding(sentence: AssertionSentence, from: number, isPlural: boolean, cueFlags: number): void {
  const { tokenClasses, start } = sentence;
  const skippedClasses = tokenClass.verb | tokenClass.adverb | punctuationClasses;
  let end = from;
  let predicateClasses = 0;
  for (; end > start && tokenClasses[end - 1] & skippedClasses & ~tokenClass.closingBracket; end--)
    predicateClasses |= tokenClasses[end - 1];
  // In "A was later ruled out", one unlisted word between the verb and the cue is an adverb.
  if (end === from && isUnlistedAdverb(sentence, from - 1)) {
    flagPreceding(sentence, from - 1, isPlural, cueFlags);
    return;
  }
  const isList = isPlural || (predicateClasses & tokenClass.plural) !== 0;
  let isOutOfScope = false;
  for (
    let token = findSubjectStart(sentence, end, isList, (predicateClasses & tokenClass.verb) !== 0, cueFlags);
    token < end;
    token++
  ) {
    if (tokenClasses[token] & (separatorClasses | tokenClass.link)) isOutOfScope = false;
    isOutOfScope ||= isAdjunctPreposition(tokenClasses[token]);
    if (isOutOfScope) continue;
    // A finding that was suspected and then ruled out is no longer hypothetical.
    if (cueFlags === assertionFlag.negated) sentence.flags[token] &= ~assertionFlag.hypothetical;
    setFlags(sentence, token, token + 1, cueFlags);
  }
}

function isUnlistedAdverb({ tokenClasses, start }: AssertionSentence, token: number): boolean {
  return (
    token > start && tokenClasses[token] === tokenClass.content && (tokenClasses[token - 1] & tokenClass.verb) !== 0
  );
}

function isAdjunctPreposition(tokenClasses: number): boolean {
  return (tokenClasses & (tokenClass.preposition | tokenClass.of | tokenClass.for)) === tokenClass.preposition;
}

function findSubjectStart(
  sentence: AssertionSentence,
  end: number,
  isList: boolean,
  hasVerb: boolean,
  cueFlags: number,
): number {
  const { tokenClasses, terminatedFlags, start } = sentence;
  let firstSeparator = -1;
  for (let token = end - 1; token >= start; token--) {
    if (
      terminatedFlags[token] & cueFlags ||
      tokenClasses[token] & (tokenClass.pronoun | tokenClass.openingBracket | tokenClass.colon)
    )
      return token + 1;
    // In "CT showed A, and B and C were ruled out", the first item is the earlier verb's object.
    if (tokenClasses[token] & tokenClass.verb) return Math.max(firstSeparator, token) + 1;
    if (!hasVerb && isAdjunctPreposition(tokenClasses[token])) return token + 1;
    if (tokenClasses[token] & (tokenClass.and | tokenClass.comma)) {
      if (!isList) return token + 1;
      firstSeparator = token;
    }
    if (tokenClasses[token] & tokenClass.link) firstSeparator = token;
    if (tokenClasses[token] & tokenClass.closingBracket) token = findOpeningBracket(sentence, token);
  }
  return start;
}

/** Flags the rest of the clause, including verbs. */
export function flagRestOfClause(sentence: AssertionSentence, from: number, cueFlags: number): void {
  const { tokenClasses, terminatedFlags, end } = sentence;
  let token = from < end && tokenClasses[from] & tokenClass.otherPunctuation ? from + 1 : from;
  for (
    ;
    token < end && !(terminatedFlags[token] & cueFlags) && !(tokenClasses[token] & tokenClass.closingBracket);
    token++
  ) {
    if (tokenClasses[token] & tokenClass.openingBracket) token = findClosingBracket(sentence, token);
  }
  setFlags(sentence, from, Math.min(token, end), cueFlags);
}

/**
 * Flags the mentions before a time or person phrase, as in "A and B in her father". Returns false if there are none.
 */
export function flagBackward(sentence: AssertionSentence, to: number, cueFlags: number): boolean {
  const { tokenClasses, terminatedFlags, start } = sentence;
  let hasMention = false;
  let token = to - 1;
  for (; token >= start && !(terminatedFlags[token] & cueFlags); token--) {
    if (
      hasMention &&
      tokenClasses[token] & (tokenClass.verb | tokenClass.pronoun | tokenClass.comma | tokenClass.openingBracket)
    )
      break;
    if (tokenClasses[token] & tokenClass.closingBracket) token = findOpeningBracket(sentence, token);
    hasMention ||= (tokenClasses[token] & tokenClass.mention) !== 0;
  }
  setFlags(sentence, token + 1, to, cueFlags);
  return hasMention;
}

/** Flags the mention that starts at `from`, or just past a hyphen there. */
export function flagNextMention(sentence: AssertionSentence, from: number, cueFlags: number): void {
  const token = sentence.tokenClasses[from] & tokenClass.otherPunctuation ? from + 1 : from;
  setFlags(sentence, token, Math.min(token + 1, sentence.end), cueFlags);
}

function setFlags({ flags }: AssertionSentence, from: number, to: number, cueFlags: number): void {
  for (let token = from; token < to; token++) {
    // "No sign that suggests A" negates A.
    if (!(cueFlags & assertionFlag.hypothetical) || !(flags[token] & assertionFlag.negated)) flags[token] |= cueFlags;
  }
}

/** Returns the index of the matching bracket, or `opening` if there is none. */
function findClosingBracket({ tokenClasses, end }: AssertionSentence, opening: number): number {
  for (let token = opening + 1; token < end; token++) {
    if (tokenClasses[token] & tokenClass.closingBracket) return token;
  }
  return opening;
}

function findOpeningBracket({ tokenClasses, start }: AssertionSentence, closing: number): number {
  for (let token = closing - 1; token >= start; token--) {
    if (tokenClasses[token] & tokenClass.openingBracket) return token;
  }
  return closing;
}
