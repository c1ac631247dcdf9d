import { ensureCapacity } from "../../../core/collections.ts";
import { type CodeSystem, codeSystems, getSystemIndex } from "../../../terminology/builtin/code-systems.ts";
import type { Coder } from "../../../terminology/builtin/coder.ts";
import { getUsageBit } from "../../../terminology/builtin/terminology.ts";
import { termFlag, wordFlag } from "../../../terminology/terms/rules.ts";
import { gapKind, getFoldedWord, isColumnGap, type TokenRange, type Tokens } from "../../../text/tokens.ts";
import { tokenFlag } from "../../../text/words.ts";

/** The most content words on each side of a mention that may complete its name. */
const maxWordCount = 4;
const maxTokenCount = 10;
const boundaryFlags = termFlag.separator | termFlag.negator | termFlag.clauseNegator;
const modifierFlags = termFlag.site | termFlag.course | termFlag.decisive | termFlag.scale | termFlag.topical;

/** A window ends at a word, may contain fillers, and never contains a boundary. */
const contextRole = { word: 1, filler: 2, boundary: 3 } as const;
const roleMask = 3;
/** Marks a number or a single letter, which is a word after "hépatite" or "type". */
const typeValueBit = 4;

/**
 * Extends mentions by the words of their phrase that a name may also have, since an entity often omits its site or its
 * type: "fracture" in "fracture du col du fémur".
 */
export class ContextWindowFinder {
  private readonly coder: Coder;
  /** By word id, then by system: a `contextRole` and `typeValueBit`. 0 until it is computed. */
  private roles: Uint8Array = new Uint8Array(0);

  constructor(coder: Coder) {
    this.coder = coder;
  }

  findWindow(tokens: Tokens, mention: TokenRange, system: CodeSystem): TokenRange {
    return {
      from: this.findLastToken(tokens, mention.from, -1, system),
      to: this.findLastToken(tokens, mention.to - 1, 1, system) + 1,
    };
  }

  private findLastToken(tokens: Tokens, start: number, step: 1 | -1, system: CodeSystem): number {
    let lastToken = start;
    let wordCount = 0;
    for (let token = start + step; token >= 0 && token < tokens.count; token += step) {
      const role = this.getRole(tokens, token, system);
      if (role === contextRole.boundary || wordCount === maxWordCount || Math.abs(token - start) > maxTokenCount) break;
      const gapToken = step > 0 ? token : token + 1;
      if (tokens.gaps[gapToken] >= gapKind.lineBreak || isColumnGap(tokens, gapToken)) break;
      if (role === contextRole.filler) continue;
      lastToken = token;
      wordCount++;
    }
    return lastToken;
  }

  private getRole(tokens: Tokens, token: number, system: CodeSystem): number {
    if (tokens.flags[token] & tokenFlag.punctuation)
      return joinsWords(tokens, token, system) ? contextRole.filler : contextRole.boundary;
    const index = tokens.words[token] * codeSystems.length + getSystemIndex(system);
    if (index >= this.roles.length) this.roles = ensureCapacity(this.roles, tokens.table.size * codeSystems.length);
    this.roles[index] ||= this.computeRole(tokens, token, system) | (isTypeValue(tokens, token) ? typeValueBit : 0);
    const role = this.roles[index];
    return role & typeValueBit && this.coder.normalizer.hasWordFlag(tokens, token - 1, wordFlag.letterHead)
      ? contextRole.word
      : role & roleMask;
  }

  /** Returns the role of the token's word, out of context. */
  private computeRole(tokens: Tokens, token: number, system: CodeSystem): number {
    const { normalizer, terminology } = this.coder;
    const flags = normalizer.getTokenTermFlags(tokens, token);
    if (tokens.flags[token] & tokenFlag.number || flags & boundaryFlags) return contextRole.boundary;
    if (flags & termFlag.stopWord || tokens.flags[token] & tokenFlag.clitic) return contextRole.filler;
    if (flags & modifierFlags || terminology.getUsage(normalizer.getTokenTerm(tokens, token)) & getUsageBit(system))
      return contextRole.word;
    const isFiller = flags & termFlag.neutral || normalizer.hasWordFlag(tokens, token, wordFlag.prefix);
    return isFiller ? contextRole.filler : contextRole.boundary;
  }
}

function isTypeValue(tokens: Tokens, token: number): boolean {
  return (tokens.flags[token] & tokenFlag.number) !== 0 || getFoldedWord(tokens, token).length === 1;
}

/** Whether the punctuation is a hyphen, an apostrophe or a slash between drugs, with no space on either side. */
function joinsWords(tokens: Tokens, token: number, system: CodeSystem): boolean {
  const isJoiner =
    (tokens.flags[token] & tokenFlag.hyphenOrApostrophe) !== 0 ||
    (system === "ATC" && getFoldedWord(tokens, token) === "/");
  return isJoiner && tokens.gaps[token] === gapKind.none && tokens.gaps[token + 1] === gapKind.none;
}
