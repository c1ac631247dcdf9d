// How a cue relates to the mentions that overlap it.

import type { CueMatch } from "../../../text/cue-matcher.ts";
import type { TokenRange, Tokens } from "../../../text/tokens.ts";
import { tokenFlag } from "../../../text/words.ts";
import { tokenClass } from "./token-classes.ts";

/** Without a `group`, only its words tell a test from a finding. */
export interface Mention extends TokenRange {
  readonly group?: string;
}

/** The mentions that start in one sentence of `tokens`. */
export interface SentenceMentions {
  readonly tokens: Tokens;
  /** By token: its `tokenClass` bits, before any mention or cue is marked. */
  readonly wordClasses: Int32Array;
  readonly mentions: readonly Mention[];
}

/** Whether the group is one of those that a test looks for. A negative result negates no other. */
function isFindingGroup({ group = "DISO" }: Mention): boolean {
  return group === "DISO" || group === "LIVB";
}

export function isTest(sentence: SentenceMentions, mention: Mention): boolean {
  return !isFindingGroup(mention) || hasWordOfClass(sentence, mention, tokenClass.test);
}

export function hasWordOfClass({ wordClasses }: SentenceMentions, { from, to }: TokenRange, classes: number): boolean {
  for (let token = from; token < to; token++) if (wordClasses[token] & classes) return true;
  return false;
}

/** Whether the tokens `[from, to)`, less a leading "of", are the mention of a finding. */
function isFinding({ tokens, wordClasses, mentions }: SentenceMentions, from: number, to: number): boolean {
  let start = from;
  while (start < to && (wordClasses[start] & tokenClass.of || tokens.flags[start] & tokenFlag.apostrophe)) start++;
  return mentions.some((inner) => inner.from === start && inner.to === to && isFindingGroup(inner));
}

/**
 * Returns the mention whose name contains the cue, which limits its scope: "without" in "migraine without aura". A
 * model may also include a real cue at a mention's boundary, as in "no fever" and "gout suspected".
 */
export function findEnclosingMention(sentence: SentenceMentions, { cue, from, to }: CueMatch): Mention | undefined {
  for (const mention of sentence.mentions) {
    if (mention.from > from) break;
    if (mention.to <= to) continue;
    if (mention.from < from || cue.scope !== "before") return mention;
    const isFunctionWord = (sentence.wordClasses[from] & (tokenClass.determiner | tokenClass.adverb)) !== 0;
    return isFunctionWord || isFinding(sentence, to, mention.to) ? undefined : mention;
  }
  return undefined;
}

/** Whether a mention is only a cue, as "negative for" is, or a cue and the mention that it negates, as "no fever" is. */
export function isNegationPhrase(sentence: SentenceMentions, mention: Mention, matches: readonly CueMatch[]): boolean {
  for (const match of matches) {
    if (match.from !== mention.from) continue;
    if (match.cue.effect !== "negated" || match.cue.scope !== "before") return false;
    if (findEnclosingMention(sentence, match) !== undefined) return false;
    return mention.to <= match.to || isFinding(sentence, match.to, mention.to);
  }
  return false;
}
