import { removePageMarkers } from "../../../text/page-markers.ts";
import { findSentenceBounds } from "../../../text/sentences.ts";
import type { Tokens } from "../../../text/tokens.ts";
import type { Assertion } from "../../entity.ts";
import { getAssertion } from "./flags.ts";
import type { Mention } from "./mentions.ts";

/** A text with its mentions, which are sorted by start, and outer before inner. */
export interface MentionText<M extends Mention> {
  readonly tokens: Tokens;
  /** From `findSentenceBounds`. */
  readonly bounds: readonly number[];
  readonly mentions: readonly M[];
}

/** Returns the `assertionFlag` bits of each mention of `text`, or `nonEntityFlag`. */
type TextClassifier<M extends Mention> = (text: MentionText<M>) => Uint8Array;

/**
 * Returns the assertion of each mention. Scopes and sections continue past page headers and footers, so `classifyBody`
 * gets the text without them, and copies of the mentions. Only a mention within one needs `classifyWholeText`.
 */
export function classifyAcrossPages<M extends Mention>(
  text: MentionText<M>,
  classifyBody: TextClassifier<M>,
  classifyWholeText: TextClassifier<M> = classifyBody,
): Assertion[] {
  const body = removePageMarkers(text.tokens);
  if (body === undefined) return toAssertions(classifyBody(text));
  const { tokens, bodyIndices } = body;
  const mentions = text.mentions
    .map((mention, index) => ({ ...mention, from: bodyIndices[mention.from], to: bodyIndices[mention.to], index }))
    .filter(({ from, to }) => from < to);
  const bodyFlags = classifyBody({ tokens, bounds: findSentenceBounds(tokens), mentions });
  if (mentions.length === text.mentions.length) return toAssertions(bodyFlags);
  const flags = classifyWholeText(text);
  for (const [bodyIndex, { index }] of mentions.entries()) flags[index] = bodyFlags[bodyIndex];
  return toAssertions(flags);
}

function toAssertions(flags: Uint8Array): Assertion[] {
  const assertions: Assertion[] = [];
  for (let index = 0; index < flags.length; index++) assertions.push(getAssertion(flags[index]));
  return assertions;
}
