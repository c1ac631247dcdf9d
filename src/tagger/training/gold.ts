import { countBelow } from "../../text/offsets.ts";
import { tokenize } from "../../text/tokens.ts";
import type { WordTable } from "../../text/words.ts";
import { type SegmentedText, segmentTokens } from "../doc.ts";
import type { AnnotatedDocument } from "../entity.ts";

export interface GoldSpan {
  readonly from: number;
  readonly to: number;
  readonly label: number;
}

/** A document with its annotations as ranges of tokens. */
export class GoldDocument {
  readonly segmented: SegmentedText;
  /** Omits the entities that no token range can match: discontinuous ones, and those that split a word. */
  readonly spans: GoldSpan[] = [];
  private readonly spansByStart: GoldSpan[][] = [];
  /** By token: the longest entity that contains it. */
  private readonly outermostByToken: GoldSpan[] = [];
  /** By first token: the ends of its unlabelled spans. */
  private readonly unlabelledEnds: number[][] = [];

  constructor({ text, annotations, unlabelled = [] }: AnnotatedDocument, groups: readonly string[], table: WordTable) {
    const tokens = tokenize(text, table);
    this.segmented = segmentTokens(tokens);
    for (const { group, spans } of annotations) {
      const [start, end] = spans[0];
      const from = countBelow(tokens.starts, start, tokens.count);
      const to = countBelow(tokens.starts, end, tokens.count);
      const splitsWord = (from > 0 && tokens.ends[from - 1] > start) || tokens.ends[to - 1] > end;
      if (spans.length === 1 && from < to && !splitsWord) this.addSpan({ from, to, label: groups.indexOf(group) + 1 });
    }
    for (const span of unlabelled) {
      const [from, to] = span.map((offset) => countBelow(tokens.starts, offset, tokens.count));
      this.unlabelledEnds[from] = [...(this.unlabelledEnds[from] ?? []), to];
    }
  }

  private addSpan(span: GoldSpan): void {
    if (this.getLabels(span.from, span.to).includes(span.label)) return;
    this.spans.push(span);
    this.spansByStart[span.from] = [...(this.spansByStart[span.from] ?? []), span];
    for (let token = span.from; token < span.to; token++) {
      const other = this.outermostByToken[token];
      if (other === undefined || other.to - other.from < span.to - span.from) this.outermostByToken[token] = span;
    }
  }

  getLabels(from: number, to: number): number[] {
    return this.spansByStart[from]?.filter((span) => span.to === to).map(({ label }) => label) ?? [];
  }

  isUnlabelled(from: number, to: number): boolean {
    return this.unlabelledEnds[from]?.includes(to) ?? false;
  }

  /** Whether a longer entity contains the tokens `[from, to)`. */
  isInsideEntity(from: number, to: number): boolean {
    const outer = this.outermostByToken[from];
    return outer !== undefined && outer.to >= to && outer.to - outer.from > to - from;
  }
}
