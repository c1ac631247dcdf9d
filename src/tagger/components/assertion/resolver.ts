import { ensureCapacity } from "../../../core/collections.ts";
import type { CueMatch } from "../../../text/cue-matcher.ts";
import type { Cue } from "../../../text/languages/cues.ts";
import { startsItem } from "../../../text/tokens.ts";
import { applyCue, demoteNegatedSuspicion } from "./apply.ts";
import { assertionFlag, getCueFlags, getTerminatedFlags } from "./flags.ts";
import type { FormField } from "./forms.ts";
import { findEnclosingMention, hasWordOfClass, isTest, type Mention, type SentenceMentions } from "./mentions.ts";
import { type AssertionSentence, polarityFlags } from "./scopes.ts";
import { tokenClass } from "./token-classes.ts";

/** A sentence whose cues have been applied. */
export interface ResolvedSentence {
  readonly sentence: AssertionSentence;
  /** The mentions of tests with a negative result, which are in its scope but not negated. */
  readonly negativeTests: readonly Mention[];
}

/** Applies the cues and the form fields of a sentence to its tokens. */
export class ScopeResolver {
  private readonly hasOpenLists: boolean;
  private readonly userCues: ReadonlySet<Cue>;
  private tokenClasses: Int32Array = new Int32Array(0);
  private terminatedFlags: Uint8Array = new Uint8Array(0);
  private flags: Uint8Array = new Uint8Array(0);

  constructor(hasOpenLists: boolean, userCues: ReadonlySet<Cue>) {
    this.hasOpenLists = hasOpenLists;
    this.userCues = userCues;
  }

  /** Resolves the sentence `[start, end)`. The next call overwrites the result. */
  resolve(
    input: SentenceMentions,
    start: number,
    end: number,
    matches: readonly CueMatch[],
    fields: readonly FormField[],
  ): ResolvedSentence {
    const sentence = this.createSentence(input, start, end);
    markMentions(sentence);
    for (const { label, answer, isNegative } of fields) {
      if (isNegative) sentence.flags.fill(assertionFlag.negated, label.from, label.to);
      sentence.terminatedFlags[answer.from] |= polarityFlags;
    }
    for (const match of matches) if (findEnclosingMention(sentence, match) === undefined) markCue(sentence, match);
    const negativeTests: Mention[] = [];
    for (const match of matches) if (hasFlagEffect(match)) this.applyMatch(sentence, match, matches, negativeTests);
    return { sentence, negativeTests };
  }

  private createSentence(
    { tokens, wordClasses, mentions }: SentenceMentions,
    start: number,
    end: number,
  ): AssertionSentence {
    if (tokens.count >= this.tokenClasses.length) {
      this.tokenClasses = ensureCapacity(this.tokenClasses, tokens.count + 1);
      this.terminatedFlags = new Uint8Array(this.tokenClasses.length);
      this.flags = new Uint8Array(this.tokenClasses.length);
    }
    const { tokenClasses, terminatedFlags, flags, hasOpenLists } = this;
    for (let token = start; token < end; token++) {
      tokenClasses[token] = wordClasses[token];
      terminatedFlags[token] = 0;
      flags[token] = 0;
    }
    return { tokens, wordClasses, mentions, start, end, tokenClasses, terminatedFlags, flags, hasOpenLists };
  }

  /** Applies `match`, and appends to `negativeTests` the tests that it gives a negative result. */
  private applyMatch(
    sentence: AssertionSentence,
    match: CueMatch,
    matches: readonly CueMatch[],
    negativeTests: Mention[],
  ): void {
    const { cue } = match;
    const enclosingMention = findEnclosingMention(sentence, match);
    if (enclosingMention !== undefined) {
      if (cue.effect === "negated")
        applyCue({ ...sentence, start: match.from, end: Math.min(enclosingMention.to, sentence.end) }, match);
      return;
    }
    const isResult =
      cue.scope !== "before" && hasWordOfClass(sentence, match, tokenClass.result) && !this.userCues.has(cue);
    const tests = isResult ? listAffirmedTests(sentence) : undefined;
    applyCue(sentence, demoteNegatedSuspicion(sentence, match, matches));
    if (tests !== undefined) for (const test of tests) if (isNegated(sentence, test)) negativeTests.push(test);
  }
}

export function hasFlagEffect({ cue }: CueMatch): boolean {
  return getCueFlags(cue.effect) !== 0;
}

function isNegated({ flags }: AssertionSentence, { from }: Mention): boolean {
  return (flags[from] & assertionFlag.negated) !== 0;
}

function listAffirmedTests(sentence: AssertionSentence): Mention[] {
  return sentence.mentions.filter((mention) => !isNegated(sentence, mention) && isTest(sentence, mention));
}

function markMentions({ tokens, mentions, tokenClasses, terminatedFlags, end }: AssertionSentence): void {
  let outerEnd = 0;
  for (const { from, to } of mentions) {
    if (to <= outerEnd) continue;
    outerEnd = to;
    for (let token = from; token < to; token++)
      tokenClasses[token] = tokenClass.content | (tokenClasses[token] & tokenClass.affirming);
    // After a finding, a new item ends the scope, even one in lower case.
    if (to < end && startsItem(tokens, to) && !(tokenClasses[to] & (tokenClass.or | tokenClass.verb)))
      terminatedFlags[to] = polarityFlags;
  }
  for (const { from } of mentions) tokenClasses[from] |= tokenClass.mention;
}

function markCue({ tokenClasses, terminatedFlags }: AssertionSentence, { cue, from, to }: CueMatch): void {
  const isOr = to - from === 1 && (tokenClasses[from] & tokenClass.or) !== 0;
  if (isOr) return;
  const cueFlags = getCueFlags(cue.effect);
  // Each negation has a separate scope, so an "or" in the second does not close the list of the first.
  terminatedFlags[from] |=
    getTerminatedFlags(cue.effect) | (cue.scope === "prefix" ? 0 : cueFlags & assertionFlag.negated);
  // A link may start with a finding, as in "no allergy to A".
  const linkStart = tokenClasses[from] & tokenClass.mention ? from + 1 : from;
  if (cue.effect === "link") tokenClasses.fill(tokenClass.of | tokenClass.link, linkStart, to);
  else if (cueFlags !== 0) tokenClasses.fill(tokenClass.cue, from, to);
}

/** Returns the flags of the last cue if no mention follows it, as in "No history of:". */
export function getPendingFlags({ flags, mentions }: AssertionSentence, matches: readonly CueMatch[]): number {
  const match = matches.findLast(hasFlagEffect);
  if (match === undefined) return 0;
  const { cue, from, to } = match;
  const isPending = cue.scope === "before" && mentions.every((mention) => mention.from < to);
  return isPending ? getCueFlags(cue.effect) | flags[from] : 0;
}

/** Writes the flags of each mention to `results` at `offset`. A nested mention inherits those of the enclosing mention. */
export function writeMentionFlags(
  { sentence: { mentions, flags, tokenClasses, end }, negativeTests }: ResolvedSentence,
  sectionFlags: number,
  results: Uint8Array,
  offset: number,
): void {
  let outerEnd = 0;
  let outerFlags = 0;
  for (let index = 0; index < mentions.length; index++) {
    const { from, to } = mentions[index];
    // A mention that starts with its cue is in the scope from its second word on.
    let mentionFlags =
      flags[from] | (tokenClasses[from] & tokenClass.cue && from + 1 < Math.min(to, end) ? flags[from + 1] : 0);
    if (negativeTests.length > 0 && negativeTests.includes(mentions[index])) mentionFlags &= ~assertionFlag.negated;
    if (to > outerEnd) {
      outerEnd = to;
      outerFlags = mentionFlags;
    }
    const combinedFlags = sectionFlags | outerFlags | mentionFlags;
    // A relative's history is not the patient's history.
    results[offset + index] =
      combinedFlags & assertionFlag.family ? combinedFlags & ~assertionFlag.historical : combinedFlags;
  }
}
