import { ensureCapacity } from "../../../core/collections.ts";
import { PhraseTable } from "../../../text/phrases.ts";
import type { Tokens } from "../../../text/tokens.ts";
import type { PredictedMention } from "../../entity.ts";

const maxCacheSize = 60_000;
/** A mention is stored as its start and end within the sentence, its group's index, and its score. */
const mentionWidth = 4;

/** Caches each sentence's mentions, since notes contain many templates and much copied text. */
export class SentenceCache {
  private sentences = new PhraseTable();
  /** Sentence `n` has the range from `starts[n]` to `starts[n + 1]` of `mentions`. */
  private starts: Int32Array = new Int32Array(1);
  private mentions: Float32Array = new Float32Array(0);
  private readonly groups: string[] = [];

  /** The number of sentences. The next new sentence gets this id. */
  get size(): number {
    return this.sentences.size;
  }

  /** Empties a full cache, which invalidates its ids. */
  evictIfFull(): void {
    if (this.sentences.size > maxCacheSize) this.sentences = new PhraseTable();
  }

  /** Returns the id of a sentence. For each new id, in order, the caller must then call `storeMentions`. */
  intern(tokens: Tokens, from: number, to: number): number {
    return this.sentences.intern(tokens, from, to);
  }

  /** Appends the mentions of `sentence`, which starts at the token `start`, to `output`. */
  appendMentions(sentence: number, start: number, output: PredictedMention[]): void {
    const { starts, mentions, groups } = this;
    for (let offset = starts[sentence]; offset < starts[sentence + 1]; offset += mentionWidth) {
      const from = start + (mentions[offset] | 0);
      output.push({
        from,
        to: start + (mentions[offset + 1] | 0),
        group: groups[mentions[offset + 2] | 0],
        score: mentions[offset + 3],
      });
    }
  }

  storeMentions(sentence: number, start: number, mentions: readonly PredictedMention[]): void {
    let offset = this.starts[sentence];
    const end = offset + mentionWidth * mentions.length;
    if (end > this.mentions.length) this.mentions = ensureCapacity(this.mentions, end);
    for (const { from, to, group, score } of mentions) {
      const groupIndex = this.groups.indexOf(group);
      this.mentions[offset++] = from - start;
      this.mentions[offset++] = to - start;
      this.mentions[offset++] = groupIndex < 0 ? this.groups.push(group) - 1 : groupIndex;
      this.mentions[offset++] = score;
    }
    if (sentence + 2 > this.starts.length) this.starts = ensureCapacity(this.starts, sentence + 2);
    this.starts[sentence + 1] = offset;
  }
}
