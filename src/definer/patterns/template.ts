import { getBagKeyTerm } from "../../terminology/phrase.ts";
import { cue } from "../parsing/cues.ts";
import type { FieldDoc, FieldRange } from "../parsing/field-doc.ts";
import type { Word } from "../parsing/word-interner.ts";

/** Later words are ignored, which bounds the number of ways to match a template. */
const maxSequenceLength = 40;
const maxMatchCount = 60;

/** The words of a label or a defining sentence, without punctuation and articles. Each array is indexed by position. */
export class WordSequence {
  readonly tokens: number[] = [];
  readonly stems: number[] = [];
  readonly words: Word[] = [];
  /** The lower-case forms. */
  readonly texts: string[] = [];
  private readonly bagKeySums = [0];

  constructor(doc: FieldDoc) {
    const { table, words } = doc.tokens;
    for (let token = 0; token < doc.definingEnd && this.length < maxSequenceLength; token++) {
      const bagKeyTerm = getBagKeyTerm(doc.tokens, token);
      if (bagKeyTerm === 0 && (doc.isPunctuation(token) || doc.hasCue(token, cue.article))) continue;
      this.bagKeySums.push((this.bagKeySums[this.length] + bagKeyTerm) | 0);
      this.tokens.push(token);
      this.stems.push(table.stemHashes[words[token]]);
      this.words.push(doc.words[token]);
      this.texts.push(table.lowercaseForms[words[token]]);
    }
  }

  get length(): number {
    return this.tokens.length;
  }

  /** Returns the key under which a lexicon has the names that consist of the words in `range`. */
  getBagKey({ from, to }: FieldRange): number {
    return (this.bagKeySums[to] - this.bagKeySums[from]) | 0;
  }

  /** Returns false if `range` starts or ends with a connector such as "of". */
  isPhrase({ from, to }: FieldRange): boolean {
    const sums = this.bagKeySums;
    return sums[from] !== sums[from + 1] && sums[to - 1] !== sums[to];
  }

  toTokenRange({ from, to }: FieldRange): FieldRange {
    return { from: this.tokens[from], to: this.tokens[to - 1] + 1 };
  }
}

/** The wording that the terms of a pattern share. */
export interface Template {
  /** Such as "abnormal {0} morphology", where the number is the index of a slot. */
  readonly text: string;
  /** The slots, in the order in which they occur. */
  readonly slots: readonly number[];
  /** The stems before each slot, and after the last. */
  readonly segments: readonly (readonly number[])[];
  /** The content words of `segments`. */
  readonly words: readonly Word[];
}

/** `ranges` has the range of `sequence` that each slot replaces. They must not overlap. */
export function createTemplate(sequence: WordSequence, ranges: readonly FieldRange[]): Template {
  const segments: number[][] = [[]];
  const [slots, words, texts]: [number[], Word[], string[]] = [[], [], []];
  for (let position = 0; position < sequence.length;) {
    const slot = ranges.findIndex(({ from }) => from === position);
    if (slot >= 0) {
      slots.push(slot);
      segments.push([]);
      texts.push(`{${slot}}`);
      position = ranges[slot].to;
      continue;
    }
    segments[slots.length].push(sequence.stems[position]);
    if (sequence.words[position] > 0) words.push(sequence.words[position]);
    texts.push(sequence.texts[position++]);
  }
  return { text: texts.join(" "), slots, segments, words };
}

/** Returns a key that is equal for templates that match the same sequences with the same slots. */
export function getTemplateKey({ segments, slots }: Template): string {
  return `${slots}:${segments.join("|")}`;
}

/** Returns the ways to match all of `sequence`, each as the range of every slot. */
export function matchTemplate({ segments, slots }: Template, sequence: WordSequence): FieldRange[][] {
  const matches: FieldRange[][] = [];
  const hasSegmentAt = (index: number, start: number): boolean =>
    segments[index].every((stem, offset) => sequence.stems[start + offset] === stem);
  const end = sequence.length - segments[slots.length].length;
  if (!hasSegmentAt(0, 0) || !hasSegmentAt(slots.length, end)) return matches;
  const ranges: FieldRange[] = [];
  const matchSlot = (index: number, from: number): void => {
    const isLast = index === slots.length - 1;
    for (let to = isLast ? end : from + 1; from < to && to <= end && matches.length < maxMatchCount; to++) {
      if (!hasSegmentAt(index + 1, to) || !sequence.isPhrase({ from, to })) continue;
      ranges[slots[index]] = { from, to };
      if (isLast) matches.push([...ranges]);
      else matchSlot(index + 1, to + segments[index + 1].length);
    }
  };
  matchSlot(0, segments[0].length);
  return matches;
}
