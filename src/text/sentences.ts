import { languages } from "./languages/all.ts";
import { continuesInCapitals, isLowerCaseWord, markWrappedLines } from "./lines.ts";
import { gapKind, getFlags, getFoldedWord, type Tokens } from "./tokens.ts";
import { tokenFlag } from "./words.ts";

/** In tokens. A longer sentence is split, which bounds the work per sentence. */
export const maxSentenceLength = 400;
const abbreviations = new Set(languages.flatMap((language) => language.abbreviations));

/** A genus that notes abbreviate with a full stop, before a species. */
const genusPattern = /^(?:staph|strep|strepto|pseudo|kleb|entero|myco|clostr)$/;
/** A species epithet, by its Latin ending. It tells "E. COLI" from "VITAMIN E. THE". */
const epithetPattern =
  /^(?:[a-z]{2,}(?:ae|ii|eus|osa|alis|ilis|idis|icans|genes|ingens)|coli|diff|faecium|difficile|pylori)$/;

/**
 * Returns the first token of each sentence of a note, then `tokens.count`. A list item, a heading or a form field is a
 * sentence. As a side effect, it marks the gaps of wrapped lines as `gapKind.wrap`.
 */
export function findSentenceBounds(tokens: Tokens): number[] {
  markWrappedLines(tokens);
  return findBounds(tokens, isNoteBoundary);
}

/** Like `findSentenceBounds`, for edited text that has no page layout, such as a definition. */
export function findProseBounds(tokens: Tokens): number[] {
  return findBounds(tokens, isProseBoundary);
}

/** `isBoundary` is called only at a line break, at a bullet and after terminal punctuation. */
function findBounds(tokens: Tokens, isBoundary: (tokens: Tokens, token: number) => boolean): number[] {
  const bounds = [0];
  let start = 0;
  const { count, gaps, flags } = tokens;
  for (let token = 1; token < count; token++) {
    const isCandidate =
      gaps[token] >= gapKind.lineBreak || flags[token - 1] & tokenFlag.terminal || flags[token] & tokenFlag.bullet;
    if (!(isCandidate && isBoundary(tokens, token)) && token - start < maxSentenceLength) continue;
    bounds.push(token);
    start = token;
  }
  if (count > 0) bounds.push(count);
  return bounds;
}

function isProseBoundary(tokens: Tokens, token: number): boolean {
  if (tokens.gaps[token] >= gapKind.lineBreak && !isLineContinuation(tokens, token)) return true;
  return (getFlags(tokens, token - 1) & tokenFlag.terminal) !== 0 && isAfterSentenceEnd(tokens, token);
}

function isNoteBoundary(tokens: Tokens, token: number): boolean {
  const gap = tokens.gaps[token];
  if (gap === gapKind.blankLine) return true;
  if (gap === gapKind.lineBreak) return isProseBoundary(tokens, token) && !continuesInCapitals(tokens, token);
  if (isBullet(tokens, token) && "•▪●◦■".includes(getFoldedWord(tokens, token))) return true;
  if (!isProseBoundary(tokens, token)) return false;
  return !isSpeciesEpithet(tokens, token) && !isAfterDotLeader(tokens, token) && !isQueryMark(tokens, token - 1);
}

/** Whether `token` is a question mark that qualifies the words after it, as in "pain, ?gout" and "Impression: ? gout". */
export function isQueryMark(tokens: Tokens, token: number): boolean {
  if (getFoldedWord(tokens, token) !== "?" || token + 1 >= tokens.count) return false;
  const { gaps } = tokens;
  if (gaps[token + 1] >= gapKind.wrap) return false;
  if (token === 0 || ":,".includes(getFoldedWord(tokens, token - 1))) return true;
  return (
    gaps[token] !== gapKind.none &&
    gaps[token + 1] === gapKind.none &&
    !(tokens.flags[token + 1] & tokenFlag.punctuation)
  );
}

/** Whether `token` follows four full stops or more, as in "Fever ...... no". */
function isAfterDotLeader({ text, ends }: Tokens, token: number): boolean {
  return text.endsWith("....", ends[token - 1]);
}

/** Whether `token` follows an abbreviated genus, as in "Staph. aureus" and "E. Coli". */
function isSpeciesEpithet(tokens: Tokens, token: number): boolean {
  if (token < 2) return false;
  const genus = getFoldedWord(tokens, token - 2);
  return (genus.length === 1 || genusPattern.test(genus)) && epithetPattern.test(getFoldedWord(tokens, token));
}

/** Whether `token` continues a wrapped line: it is lower case, or follows a word that cannot end a sentence. */
function isLineContinuation(tokens: Tokens, token: number): boolean {
  if (tokens.gaps[token] === gapKind.blankLine || isBullet(tokens, token)) return false;
  const previousFlags = getFlags(tokens, token - 1);
  if (previousFlags & (tokenFlag.connector | tokenFlag.comma)) return true;
  return isLowerCaseWord(tokens, token) && (previousFlags & tokenFlag.terminal) === 0;
}

/** Whether the terminal punctuation before `token` ends its sentence. */
function isAfterSentenceEnd(tokens: Tokens, token: number): boolean {
  const flags = getFlags(tokens, token);
  if (flags & tokenFlag.punctuation) return isBullet(tokens, token);
  if (token < 2 || (getFlags(tokens, token - 1) & tokenFlag.fullStop) === 0) return true;
  const previousWord = getFoldedWord(tokens, token - 2);
  const previousFlags = getFlags(tokens, token - 2);
  if (previousFlags & tokenFlag.number && /^\d/.test(getFoldedWord(tokens, token))) return false;
  if (abbreviations.has(previousWord)) return false;
  // An initial, as in "E. coli" and "i.v.", but not "vitamin D. The".
  const isInitial = previousWord.length === 1 && (previousFlags & tokenFlag.punctuation) === 0;
  return !isInitial || (flags & tokenFlag.capitalised && getFoldedWord(tokens, token).length > 1) === true;
}

export function isBullet(tokens: Tokens, token: number): boolean {
  return (getFlags(tokens, token) & tokenFlag.bullet) !== 0;
}
