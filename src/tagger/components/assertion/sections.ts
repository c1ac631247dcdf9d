import type { CueMatch, CueMatcher } from "../../../text/cue-matcher.ts";
import type { Heading } from "../../../text/headings.ts";
import { gapKind, getFlags, getFoldedWord, type Tokens } from "../../../text/tokens.ts";
import { tokenFlag } from "../../../text/words.ts";
import { assertionFlag, getCueFlags, getTerminatedFlags } from "./flags.ts";

const maxLabelLength = 4;

/** Tracks the flags that the current section of a note sets, sentence by sentence. */
export class SectionTracker {
  /** The flags that the current section applies to all its mentions. */
  flags = 0;
  /** The end of the tokens that only name the current section. In "Traitement de _", the wildcard may be a finding. */
  nameEnd = 0;
  private readonly tokens: Tokens;
  private readonly headings: readonly Heading[];
  private readonly cues: CueMatcher;
  /** The index of the first heading that is not yet entered. */
  private nextIndex = 0;
  /** The first token after the heading. */
  private bodyStart = 0;
  /** The `gapKind` that ends the section, unless a list item follows it. */
  private closingGap: number = gapKind.lineBreak;

  constructor(tokens: Tokens, headings: readonly Heading[], cues: CueMatcher) {
    this.tokens = tokens;
    this.headings = headings;
    this.cues = cues;
  }

  /** Returns `end`, or the start of an earlier heading. A lower-case heading is not a sentence boundary. */
  findSegmentEnd(start: number, end: number): number {
    const index = this.getHeadingStart(this.nextIndex) === start ? this.nextIndex + 1 : this.nextIndex;
    return Math.min(end, this.getHeadingStart(index));
  }

  private getHeadingStart(index: number): number {
    return index < this.headings.length ? this.headings[index].start : this.tokens.count;
  }

  /** Advances to the sentence `[start, end)`, and returns its first token that is not part of a heading. */
  enterSentence(start: number, end: number): number {
    const { tokens } = this;
    if (this.getHeadingStart(this.nextIndex) === start) {
      const { cue, from, to, bodyStart } = this.headings[this.nextIndex++];
      this.openSection(getCueFlags(cue.effect), bodyStart);
      this.nameEnd = cue.phrase.includes("_") ? from + 1 : to;
      return Math.min(bodyStart, end);
    }
    if (start < this.nameEnd) return Math.min(this.bodyStart, end);
    if (this.flags === 0) return start;
    const startsItem = (getFlags(tokens, start) & (tokenFlag.punctuation | tokenFlag.number)) !== 0;
    const canClose = start > this.bodyStart && tokens.gaps[start] >= this.closingGap;
    if (canClose && !startsItem && !this.startsWithRelative(start, end)) this.flags = 0;
    else if (this.closingGap === gapKind.lineBreak && start > this.bodyStart && startsWithLabel(tokens, start, end)) {
      this.flags &= ~assertionFlag.historical;
    }
    return start;
  }

  /** A history section with no heading after it ends at a cue for the present, or for the patient. */
  closeAtCues(matches: readonly CueMatch[]): void {
    for (const { cue } of matches) {
      if (cue.effect !== "end") this.flags &= ~getTerminatedFlags(cue.effect);
    }
  }

  /** Opens a section for the list that a sentence such as "She denies:" introduces. */
  openList(flags: number, bodyStart: number): void {
    if (flags === 0) return;
    this.flags |= flags;
    this.bodyStart = bodyStart - 1;
    this.closingGap = gapKind.lineBreak;
  }

  /** A section ends with its heading's line if its body starts on that line, and otherwise with its paragraph. */
  private openSection(flags: number, bodyStart: number): void {
    this.flags = flags;
    this.bodyStart = bodyStart;
    this.closingGap = this.tokens.gaps[bodyStart] >= gapKind.lineBreak ? gapKind.blankLine : gapKind.lineBreak;
  }

  private startsWithRelative(start: number, end: number): boolean {
    return (
      (this.flags & assertionFlag.family) !== 0 && this.cues.match(this.tokens, start, end)?.cue.scope === "relative"
    );
  }
}

/** In a single-paragraph note, a label such as "ECG :" is a heading, even if no heading cue matches it. */
function startsWithLabel(tokens: Tokens, start: number, end: number): boolean {
  for (let token = start + 1; token < Math.min(end, start + maxLabelLength + 1); token++) {
    if (getFoldedWord(tokens, token) === ":") return (getFlags(tokens, token - 1) & tokenFlag.number) === 0;
  }
  return false;
}
