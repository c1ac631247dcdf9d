import type { Cue } from "../../../text/languages/cues.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import type { Tokens } from "../../../text/tokens.ts";
import type { WordTable } from "../../../text/words.ts";
import type { Assertion } from "../../entity.ts";
import type { AssertionModel } from "../../model.ts";
import { AssertionClassifier, type RuleOutput } from "./classifier.ts";
import { AssertionFeatureExtractor, type FeatureList } from "./features.ts";
import { assertionFlag, getCueFlags, getTerminatedFlags, nonEntityFlag } from "./flags.ts";
import type { Mention } from "./mentions.ts";
import { classifyAcrossPages } from "./pages.ts";

/** Returns the flags of an outermost mention, given its features and the rules' flags. */
export type FlagPredictor<M = Mention> = (features: FeatureList, ruleFlags: number, mention: M) => number;

export const flagCount = 4;
/** The flags of a group are decided together, since they exclude each other. */
const polarityGroup = assertionFlag.negated | assertionFlag.hypothetical | assertionFlag.nonfactual;
const contextGroup = assertionFlag.family | assertionFlag.historical;

/** Applies the cue rules, then lets a `FlagPredictor` revise their output. */
export class AssertionPredictor<M extends Mention = Mention> {
  private readonly rules: AssertionClassifier;
  private readonly extractor: AssertionFeatureExtractor;
  private readonly predictFlags: FlagPredictor<M>;

  /** Where one of `userCues` matches, the rules alone decide the flags that it concerns. */
  constructor(lang: LanguageCode, table: WordTable, predictFlags: FlagPredictor<M>, userCues: readonly Cue[] = []) {
    this.rules = new AssertionClassifier(lang, table, userCues);
    this.extractor = new AssertionFeatureExtractor(table);
    this.predictFlags = predictFlags;
  }

  /** The parameters and the result are those of `AssertionClassifier.classifyMentions`. */
  classifyMentions(
    tokens: Tokens,
    bounds: readonly number[],
    mentions: readonly M[],
    { marksNonEntities = true } = {},
  ): Assertion[] {
    return classifyAcrossPages(
      { tokens, bounds, mentions },
      (text) => this.reviseFlags(this.rules.applyRules(text, marksNonEntities)),
      (text) => this.rules.applyRules(text, marksNonEntities).flags,
    );
  }

  /** Returns the revised flags of each mention. */
  private reviseFlags(output: RuleOutput<M>): Uint8Array {
    const { extractor } = this;
    const { bounds, mentions, flags: ruleFlags } = output;
    const results = ruleFlags.slice();
    // The scope of an earlier user cue may be a list that extends over later sentences.
    let earlierUserFlags = 0;
    extractor.startDocument(output);
    for (let sentence = 1, index = 0; index < mentions.length; sentence++) {
      let endIndex = index;
      while (endIndex < mentions.length && mentions[endIndex].from < bounds[sentence]) endIndex++;
      extractor.enterSentence(bounds[sentence - 1], bounds[sentence]);
      if (endIndex > index) extractor.markSentence(index, endIndex);
      const userFlags = this.rules.userCues.size > 0 ? this.findUserFlags() : 0;
      earlierUserFlags |= userFlags;
      while (index < endIndex) {
        const lockedFlags = expandFlags(userFlags | (earlierUserFlags & ruleFlags[index]));
        index = this.reviseMention(output, results, index, lockedFlags);
      }
    }
    return results;
  }

  /** Revises the mention at `index` and those nested in it, which inherit its flags. Returns the next index. */
  private reviseMention(
    { mentions, flags: ruleFlags }: RuleOutput<M>,
    results: Uint8Array,
    index: number,
    lockedFlags: number,
  ): number {
    if (ruleFlags[index] === nonEntityFlag) return index + 1;
    let flags = this.predictFlags(this.extractor.extractFeatures(index), ruleFlags[index], mentions[index]);
    if (flags & assertionFlag.hypothetical && !this.isSuspected(ruleFlags[index])) flags |= assertionFlag.nonfactual;
    flags = (flags & ~lockedFlags) | (ruleFlags[index] & lockedFlags);
    const { to } = mentions[index];
    let inner = index;
    for (; inner < mentions.length && mentions[inner].to <= to; inner++) {
      if (ruleFlags[inner] === nonEntityFlag) continue;
      // A cue inside a name applies to the nested mention alone, as in "migraine without aura".
      const ownFlags = expandFlags(ruleFlags[inner] & ~ruleFlags[index]);
      results[inner] = (flags & ~ownFlags) | (ruleFlags[inner] & ownFlags);
    }
    return inner;
  }

  /** Where the rules found no uncertainty, a suspicion needs a sentence whose only polarity cues are suspicions. */
  private isSuspected(ruleFlags: number): boolean {
    if (ruleFlags & polarityGroup) return (ruleFlags & polarityGroup) === assertionFlag.hypothetical;
    const cueFlags = this.extractor.matches.reduce((flags, { cue }) => flags | getCueFlags(cue.effect), 0);
    return (cueFlags & polarityGroup) === assertionFlag.hypothetical;
  }

  /** Returns the flags that the user cues of the current sentence and heading concern. */
  private findUserFlags(): number {
    const { matches, heading } = this.extractor;
    let flags = 0;
    for (const { cue } of heading === undefined ? matches : [heading, ...matches]) {
      if (!this.rules.userCues.has(cue)) continue;
      flags |= getCueFlags(cue.effect) || getTerminatedFlags(cue.effect) || polarityGroup | contextGroup;
    }
    return flags;
  }
}

/** Returns every flag of the groups that intersect `flags`. */
function expandFlags(flags: number): number {
  return (flags & polarityGroup ? polarityGroup : 0) | (flags & contextGroup ? contextGroup : 0);
}

/** Returns the logit above which the flag of `column` is set. */
export function getThreshold(
  model: Pick<AssertionModel, "setMargins" | "clearMargins">,
  column: number,
  ruleFlags: number,
): number {
  return ruleFlags & (1 << column) ? -model.clearMargins[column] : model.setMargins[column];
}

/** Returns the slot of the feature `hash` among `slotCount`, which is a power of two. */
export function getSlot(hash: number, slotCount: number): number {
  return hash >>> getSlotShift(slotCount);
}

function getSlotShift(slotCount: number): number {
  return Math.clz32(slotCount) + 1;
}

/** Writes the logit of each flag to `logits`. */
export function computeLogits(
  { weights, scale }: AssertionModel,
  { hashes, count }: FeatureList,
  logits: Float32Array,
): void {
  // Each byte is biased to be unsigned, so that two 16-bit sums fit in an integer. They hold up to 257 features.
  const shift = getSlotShift(weights.length);
  let evenSums = 0;
  let oddSums = 0;
  for (let index = 0; index < count; index++) {
    const row = weights[hashes[index] >>> shift] ^ 0x80808080;
    evenSums = (evenSums + (row & 0x00ff00ff)) | 0;
    oddSums = (oddSums + ((row >> 8) & 0x00ff00ff)) | 0;
  }
  const bias = 0x80 * count;
  logits[0] = scale * ((evenSums & 0xffff) - bias);
  logits[1] = scale * ((oddSums & 0xffff) - bias);
  logits[2] = scale * ((evenSums >>> 16) - bias);
  logits[3] = scale * ((oddSums >>> 16) - bias);
}

export function createFlagPredictor(model: AssertionModel): FlagPredictor {
  const scores = new Float32Array(flagCount);
  return (features, ruleFlags) => {
    computeLogits(model, features, scores);
    for (let column = 0; column < flagCount; column++) scores[column] -= getThreshold(model, column, ruleFlags);
    let flags = 0;
    for (let column = 0; column < flagCount; column++) if (scores[column] > 0) flags |= 1 << column;
    if (flags & assertionFlag.negated && flags & assertionFlag.hypothetical) {
      flags &= scores[0] >= scores[1] ? ~assertionFlag.hypothetical : ~assertionFlag.negated;
    }
    return flags & assertionFlag.family ? flags & ~assertionFlag.historical : flags;
  };
}
