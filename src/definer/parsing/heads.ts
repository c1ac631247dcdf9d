import { cue, isHeadFirst } from "./cues.ts";
import type { FieldDoc } from "./field-doc.ts";
import { isParticiple } from "./verbs.ts";

/**
 * Returns the first token of the genus phrase, after the term's label if `text` starts with it, and after "is a kind
 * of".
 */
export function findGenusStart(label: FieldDoc, text: FieldDoc): number {
  let start = 0;
  const labelWords = new Set(label.words);
  for (
    let token = 0, otherWordCount = 0;
    token < text.definingEnd && otherWordCount < 4 && !text.hasCue(token, cue.relative);
    token++
  ) {
    if (token > 0 && text.hasCue(token, cue.auxiliary)) {
      if (text.hasCue(token + 1, cue.article)) start = token + 1;
      break;
    }
    if (text.isContent(token) && !labelWords.has(text.words[token])) otherWordCount++;
  }
  const isSkippable = (token: number): boolean =>
    token < text.tokenCount && (text.hasCue(token, cue.article) || text.isPunctuation(token));
  while (isSkippable(start)) start++;
  if (text.hasCue(start, cue.kind) && text.hasCue(start + 1, cue.of)) start += 2;
  while (isSkippable(start)) start++;
  return start;
}

/** Returns the stem of the head noun of the phrase at `start`, or 0. */
export function findHeadStem(doc: FieldDoc, start = 0): number {
  let head = -1;
  for (let token = start; token < doc.definingEnd; token++) {
    if (head >= 0 && (isHeadFirst(doc.language) || !doc.extendsPhrase(token) || isParticiple(doc, token))) break;
    if (doc.isContent(token) && (head < 0 || doc.getTokenText(token).length > 3)) head = token;
  }
  return head < 0 ? 0 : doc.tokens.table.stemHashes[doc.tokens.words[head]];
}
