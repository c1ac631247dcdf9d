import { combineHashes, hashText } from "../core/hash.ts";
import { getFlags, getFoldedWord, type Tokens } from "../text/tokens.ts";
import { tokenFlag } from "../text/words.ts";

/** Whether name matching ignores this token: a hyphen, a comma, or the s of "Crohn's". */
export function isIgnorable(tokens: Tokens, token: number): boolean {
  const flags = getFlags(tokens, token);
  return (flags & tokenFlag.nameSeparator) !== 0 || ((flags & tokenFlag.clitic) !== 0 && isPossessive(tokens, token));
}

function isPossessive(tokens: Tokens, token: number): boolean {
  return (
    token > 0 && (getFlags(tokens, token - 1) & tokenFlag.apostrophe) !== 0 && getFoldedWord(tokens, token) === "s"
  );
}

/** Whether the token is a content word: not punctuation, an article, "of" or an elided "d'". */
export function isContent(tokens: Tokens, token: number): boolean {
  const flags = getFlags(tokens, token);
  if (flags & tokenFlag.punctuation) return (flags & tokenFlag.plus) !== 0;
  if (flags & tokenFlag.connector) return (flags & tokenFlag.hasLowerCase) === 0 && hasLowerCaseContext(tokens, token);
  return (flags & tokenFlag.clitic) === 0 || !(isElided(tokens, token) || isPossessive(tokens, token));
}

/** The l of "l'arginine" is an article, unlike that of "L-arginine". */
export function isElided(tokens: Tokens, token: number): boolean {
  if ((getFlags(tokens, token) & tokenFlag.clitic) === 0 || token + 1 >= tokens.count) return false;
  return (getFlags(tokens, token + 1) & tokenFlag.apostrophe) !== 0 && getFoldedWord(tokens, token) !== "s";
}

/** Whether the token's keys are independent of the adjacent tokens. */
export function isContextIndependent(tokens: Tokens, token: number): boolean {
  const flags = getFlags(tokens, token);
  return (
    (flags & tokenFlag.clitic) === 0 && (flags & (tokenFlag.connector | tokenFlag.hasLowerCase)) !== tokenFlag.connector
  );
}

/** Returns two bits that encode every effect of the adjacent tokens on the token's keys. */
export function getContextBits(tokens: Tokens, token: number): number {
  return isContextIndependent(tokens, token)
    ? 0
    : Number(isIgnorable(tokens, token)) + 2 * Number(isContent(tokens, token));
}

/** Distinguishes the acronym in "LA dilatation" from the article in "CANCER DE LA PEAU". */
function hasLowerCaseContext(tokens: Tokens, token: number): boolean {
  const neighbour = token + 1 < tokens.count ? token + 1 : Math.max(0, token - 1);
  return neighbour === token || (getFlags(tokens, neighbour) & tokenFlag.hasLowerCase) !== 0;
}

export const emptyPhraseKey = 1;

/**
 * Returns the hash of a phrase's singular words, in order. It is computed incrementally, so prefix keys form a trie.
 */
export function computePhraseKey(tokens: Tokens, from: number, to: number): number {
  let key = emptyPhraseKey;
  for (let token = from; token < to; token++) {
    if (!isIgnorable(tokens, token)) key = combineHashes(key, tokens.table.singularHashes[tokens.words[token]]);
  }
  return key;
}

/** Returns the case-sensitive key of a name that is one short acronym: "ALL" is not "all". */
export function computeAcronymKey({ table, words }: Tokens, token: number): number {
  return hashText(table.surfaces[words[token]]);
}

export function isSingleAcronym(tokens: Tokens, from: number, to: number): boolean {
  return to - from === 1 && (getFlags(tokens, from) & tokenFlag.acronym) !== 0;
}

/** Returns the token's term in the sum that is a bag key. */
export function getBagKeyTerm(tokens: Tokens, token: number): number {
  return isContent(tokens, token) ? tokens.table.stemHashes[tokens.words[token]] : 0;
}

/**
 * Returns the order-independent hash of a phrase's stems. It is a sum, so prefix sums give it for any range in constant
 * time.
 */
export function computeBagKey(tokens: Tokens, from: number, to: number): number {
  let key = 0;
  for (let token = from; token < to; token++) key = (key + getBagKeyTerm(tokens, token)) | 0;
  return key;
}
