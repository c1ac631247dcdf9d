import type { UnlinkedList } from "../../doc.ts";

export interface UnlinkedMention {
  /** In lower case. It is note text, so it must not be logged. */
  readonly text: string;
  readonly group: string;
  readonly count: number;
}

const maxEntryCount = 50_000;
/** A longer mention is not a plausible vocabulary name. */
const maxTextLength = 250;

/** Counts unlinked mentions. Above `maxEntryCount` entries, it evicts the less frequent half. */
export class UnlinkedMentionCounter {
  private entryByText = new Map<string, { text: string; group: string; count: number }>();

  add(mentions: Iterable<UnlinkedMention>): void {
    for (const { text, group, count } of mentions) this.addMention(text, group, count);
  }

  addList(list: UnlinkedList): void {
    for (let index = 0; index < list.length; index += 2) this.addMention(list[index].toLowerCase(), list[index + 1], 1);
  }

  /** Adding the result to an empty counter restores this counter's state. */
  listMentions(): UnlinkedMention[] {
    return Array.from(this.entryByText.values(), (mention) => ({ ...mention }));
  }

  listMostFrequent(maxCount: number): UnlinkedMention[] {
    return this.listMentions()
      .sort((a, b) => b.count - a.count)
      .slice(0, maxCount);
  }

  private addMention(text: string, group: string, count: number): void {
    const existing = this.entryByText.get(text);
    if (existing !== undefined) existing.count += count;
    else if (text.length <= maxTextLength) this.entryByText.set(text, { text, group, count });
    if (this.entryByText.size > maxEntryCount)
      this.entryByText = new Map(this.listMostFrequent(maxEntryCount / 2).map((mention) => [mention.text, mention]));
  }
}
