import { type UnlinkedMention, UnlinkedMentionCounter } from "../components/linker/unlinked.ts";
import type { TaggedBatch } from "./batches.ts";

/** The counts of a tagging run. */
export interface TagSummary {
  /** The number of documents, including those that failed. */
  readonly documents: number;
  readonly failures: number;
  readonly mentions: number;
  /** The number of mentions linked to no concept. */
  readonly unlinked: number;
  /** For OMOP output: the mention count of each code that maps to no standard concept. */
  readonly unmapped: readonly (readonly [code: string, count: number])[];
  /** For OMOP output: whether a row id exceeds 32 bits. */
  readonly needsBigint: boolean;
}

/** A TagRunStats as plain data, for a checkpoint. */
export interface TagRunStatsSnapshot extends TagSummary {
  readonly unlinkedMentions?: readonly UnlinkedMention[];
}

/** Accumulates batches in input order, so that the result does not depend on thread scheduling. */
export class TagRunStats {
  documentCount = 0;
  /** Undefined unless unlinked mentions have been listed since the first document. */
  unlinkedMentions: UnlinkedMentionCounter | undefined;
  private counts = { failures: 0, mentions: 0, unlinked: 0, needsBigint: false };
  private unmappedCountByCode = new Map<string, number>();

  constructor(listsUnlinked: boolean) {
    if (listsUnlinked) this.unlinkedMentions = new UnlinkedMentionCounter();
  }

  add(documentCount: number, { failures, mentionCount, unlinkedCount, unlinked, omopStats: omop }: TaggedBatch): void {
    const { counts, unmappedCountByCode } = this;
    this.documentCount += documentCount;
    counts.failures += failures.length;
    counts.mentions += mentionCount;
    counts.unlinked += unlinkedCount;
    counts.needsBigint ||= omop?.needsBigint === true;
    for (const [code, count] of omop?.unmapped ?? [])
      unmappedCountByCode.set(code, (unmappedCountByCode.get(code) ?? 0) + count);
    this.unlinkedMentions?.addList(unlinked);
  }

  getSummary(): TagSummary {
    return { documents: this.documentCount, ...this.counts, unmapped: [...this.unmappedCountByCode] };
  }

  createSnapshot(): TagRunStatsSnapshot {
    return { ...this.getSummary(), unlinkedMentions: this.unlinkedMentions?.listMentions() };
  }

  restore({ documents: documentCount, unmapped, unlinkedMentions, ...counts }: TagRunStatsSnapshot): void {
    this.documentCount = documentCount;
    this.counts = counts;
    this.unmappedCountByCode = new Map(unmapped);
    if (unlinkedMentions === undefined) this.unlinkedMentions = undefined;
    else this.unlinkedMentions?.add(unlinkedMentions);
  }
}
