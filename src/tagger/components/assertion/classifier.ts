import { type CueMatch, CueMatcher } from "../../../text/cue-matcher.ts";
import { getHeadingFinder, type Heading, type HeadingFinder } from "../../../text/headings.ts";
import { languageByCode } from "../../../text/languages/all.ts";
import { type Cue, expandCues } from "../../../text/languages/cues.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import type { Tokens } from "../../../text/tokens.ts";
import type { WordTable } from "../../../text/words.ts";
import type { Assertion } from "../../entity.ts";
import { getCueFlags, nonEntityFlag } from "./flags.ts";
import { type FormField, FormParser } from "./forms.ts";
import { isNegationPhrase, type Mention } from "./mentions.ts";
import { classifyAcrossPages, type MentionText } from "./pages.ts";
import { getPendingFlags, hasFlagEffect, ScopeResolver, writeMentionFlags } from "./resolver.ts";
import { SectionTracker } from "./sections.ts";
import { TokenClassifier, tokenClass } from "./token-classes.ts";

/** The input and the results of the rules, for one text. */
export interface RuleOutput<M extends Mention = Mention> extends MentionText<M> {
  /** By token: its `tokenClass` bits. They are valid until the next text. */
  readonly wordClasses: Int32Array;
  readonly headings: readonly Heading[];
  /** In text order. A sentence is omitted if its cues cannot affect a mention. */
  readonly cueMatches: CueMatch[];
  /** By mention: its `assertionFlag` bits, or `nonEntityFlag`. */
  readonly flags: Uint8Array;
  /** The indices of the mentions whose sentence has a form's answer. */
  readonly formMentions: Set<number>;
}

/** The state of one pass over a text. */
interface RulePass {
  readonly output: RuleOutput;
  readonly sections: SectionTracker;
  readonly forms: FormParser;
  readonly marksNonEntities: boolean;
}

/** Classifies each mention as negated, hypothetical, about a family member or historical, by cue rules. */
export class AssertionClassifier {
  readonly userCues: ReadonlySet<Cue>;
  private readonly cues: CueMatcher;
  private readonly headingFinder: HeadingFinder;
  private readonly tokenClassifier: TokenClassifier;
  private readonly resolver: ScopeResolver;

  /** `userCues` are added to the language's built-in cues, and override those with the same phrase. */
  constructor(lang: LanguageCode, table: WordTable, userCues: readonly Cue[] = []) {
    const language = languageByCode[lang];
    const allCues = [...expandCues(language.assertions), ...userCues.filter((cue) => (cue.lang ?? lang) === lang)];
    this.userCues = new Set(userCues);
    this.cues = new CueMatcher(
      allCues.filter((cue) => cue.scope !== "heading"),
      table,
    );
    this.headingFinder = getHeadingFinder(lang, table, userCues);
    this.tokenClassifier = new TokenClassifier(language, table);
    this.resolver = new ScopeResolver(language.assertions.hasOpenLists, this.userCues);
  }

  /**
   * `bounds` come from `findSentenceBounds`. `mentions` are sorted by start, and outer before inner. With
   * `marksNonEntities`, a mention that is only a heading or a negation cue gets `nonEntityAssertion`.
   */
  classifyMentions(
    tokens: Tokens,
    bounds: readonly number[],
    mentions: readonly Mention[],
    { marksNonEntities = true } = {},
  ): Assertion[] {
    return classifyAcrossPages({ tokens, bounds, mentions }, (text) => this.applyRules(text, marksNonEntities).flags);
  }

  applyRules<M extends Mention>(
    { tokens, bounds, mentions }: MentionText<M>,
    marksNonEntities: boolean,
  ): RuleOutput<M> {
    const wordClasses = this.tokenClassifier.classifyTokens(tokens);
    const headings = this.headingFinder.findHeadings(tokens, bounds);
    const flags = new Uint8Array(mentions.length);
    const formMentions = new Set<number>();
    const output = { tokens, bounds, mentions, wordClasses, headings, cueMatches: [], flags, formMentions };
    const sections = new SectionTracker(tokens, headings, this.cues);
    const pass = { output, sections, forms: new FormParser(tokens, wordClasses), marksNonEntities };
    for (let sentence = 1, start = 0, index = 0; index < mentions.length && sentence < bounds.length;) {
      const end = sections.findSegmentEnd(start, bounds[sentence]);
      const bodyStart = sections.enterSentence(start, end);
      for (; index < mentions.length && mentions[index].from < bodyStart; index++)
        flags[index] = this.getHeadingFlags(pass, mentions[index], bodyStart, end);
      if (bodyStart < end) index = this.classifySentence(pass, bodyStart, end, index);
      start = end;
      if (end === bounds[sentence]) sentence++;
    }
    return output;
  }

  /** A mention in a heading is negated by a value such as "Allergies: none". */
  private getHeadingFlags(pass: RulePass, mention: Mention, bodyStart: number, end: number): number {
    const valueMatch = this.cues.match(pass.output.tokens, bodyStart - 1, end);
    const flags = valueMatch !== undefined && valueMatch.to > bodyStart ? getCueFlags(valueMatch.cue.effect) : 0;
    return flags === 0 && pass.marksNonEntities && mention.from < pass.sections.nameEnd ? nonEntityFlag : flags;
  }

  /** Sets the flags of the mentions from `firstIndex` on that start in `[start, end)`. Returns the next index. */
  private classifySentence(pass: RulePass, start: number, end: number, firstIndex: number): number {
    const { output, sections } = pass;
    const { tokens, wordClasses, mentions, flags } = output;
    let endIndex = firstIndex;
    while (endIndex < mentions.length && mentions[endIndex].from < end) endIndex++;
    const introducesList = (wordClasses[end - 1] & tokenClass.colon) !== 0;
    if (endIndex === firstIndex && sections.flags === 0 && !introducesList) return endIndex;

    const fields = pass.forms.findFields(start, end);
    const matches = this.findCues(output, start, end, firstIndex, fields);
    sections.closeAtCues(matches);
    if (fields.length === 0 && !matches.some(hasFlagEffect)) {
      for (let index = firstIndex; index < endIndex; index++) flags[index] = sections.flags;
      return endIndex;
    }
    const input = { tokens, wordClasses, mentions: mentions.slice(firstIndex, endIndex) };
    const resolved = this.resolver.resolve(input, start, end, matches, fields);
    writeMentionFlags(resolved, sections.flags, flags, firstIndex);
    for (let index = firstIndex; index < endIndex; index++) {
      if (fields.length > 0) output.formMentions.add(index);
      if (pass.marksNonEntities && isNegationPhrase(resolved.sentence, mentions[index], matches))
        flags[index] = nonEntityFlag;
    }
    if (introducesList) sections.openList(getPendingFlags(resolved.sentence, matches), end);
    return endIndex;
  }

  /** Returns the cues of the sentence, whose first mention is at `firstIndex`, and appends them to `cueMatches`. */
  private findCues(
    output: RuleOutput,
    start: number,
    end: number,
    firstIndex: number,
    fields: readonly FormField[],
  ): CueMatch[] {
    const matches: CueMatch[] = [];
    for (let token = start; ;) {
      const longest = this.cues.findNext(output.tokens, token, end);
      if (longest === undefined) return matches;
      const match = this.findHiddenNegation(output, longest, firstIndex) ?? longest;
      token = match.to;
      if (fields.length > 0 && overlapsAnswer(match, fields)) continue;
      matches.push(match);
      output.cueMatches.push(match);
    }
  }

  /** A pseudo-negation is a negation if a finding starts inside it and extends beyond it: "no difficulty swallowing". */
  private findHiddenNegation(
    { tokens, mentions }: RuleOutput,
    { cue, from, to }: CueMatch,
    firstIndex: number,
  ): CueMatch | undefined {
    if (cue.effect !== "none" || this.userCues.has(cue)) return undefined;
    for (let index = firstIndex; index < mentions.length && mentions[index].from < to; index++) {
      if (mentions[index].from <= from || mentions[index].to <= to) continue;
      const match = this.cues.match(tokens, from, mentions[index].from);
      return match?.cue.effect === "negated" ? match : undefined;
    }
    return undefined;
  }
}

/** The "no" of "Fever: no Cough: yes" is a form's answer, and has no scope. */
function overlapsAnswer({ from, to }: CueMatch, fields: readonly FormField[]): boolean {
  return fields.some(({ answer }) => to > answer.from && from < answer.to);
}
