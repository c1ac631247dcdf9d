import { combineHashes, hashText } from "../../../core/hash.ts";
import type { TextDocument } from "../../entity.ts";

/** In characters: long enough to contain an abbreviation and its uses, and short enough for a varied sample. */
const chunkLength = 1200;

/**
 * A bottom-k sample of the chunks of any amount of text, in bounded memory. It retains the chunks with the lowest
 * seeded hashes, so it deduplicates chunks and does not depend on the order of the text.
 */
export class TextSample {
  private readonly maxWordCount: number;
  private readonly seed: number;
  private chunkByRank = new Map<number, TextDocument>();
  private wordCount = 0;
  /** A chunk with a higher rank cannot be in the sample. */
  private maxRank = Infinity;

  constructor(maxWordCount: number, seed: number) {
    this.maxWordCount = maxWordCount;
    this.seed = seed;
  }

  /** Each chunk has the id of its document. */
  add({ id, text }: TextDocument): void {
    for (const chunk of splitIntoChunks(text)) {
      const rank = combineHashes(hashText(chunk), this.seed);
      if (rank > this.maxRank || this.chunkByRank.has(rank)) continue;
      // A slice would retain its whole document.
      this.chunkByRank.set(rank, structuredClone({ id, text: chunk }));
      this.wordCount += countWords(chunk);
      if (this.wordCount > 2 * this.maxWordCount) this.evictExcessChunks();
    }
  }

  getDocuments(): TextDocument[] {
    this.evictExcessChunks();
    return [...this.chunkByRank.values()];
  }

  private evictExcessChunks(): void {
    const ranked = [...this.chunkByRank].sort(([a], [b]) => a - b);
    this.chunkByRank = new Map();
    this.wordCount = 0;
    for (const [rank, chunk] of ranked) {
      this.chunkByRank.set(rank, chunk);
      this.wordCount += countWords(chunk.text);
      if (this.wordCount < this.maxWordCount) continue;
      this.maxRank = rank;
      return;
    }
  }
}

export function countWords(text: string): number {
  return text.match(/[\p{L}\p{N}]+/gu)?.length ?? 0;
}

/** Splits after a sentence or a line, or otherwise at a space. */
function* splitIntoChunks(text: string): Generator<string> {
  for (let start = 0; start < text.length;) {
    const lookahead = text.slice(start + chunkLength, start + 2 * chunkLength);
    const boundary =
      /(?<=[.!?])\s(?=\p{Lu})|\n/u.exec(lookahead) ?? (lookahead.length < chunkLength ? null : /\s/.exec(lookahead));
    const end = start + chunkLength + (boundary?.index ?? lookahead.length);
    const chunk = text.slice(start, end).trim();
    if (/\p{L}/u.test(chunk)) yield chunk;
    start = end;
  }
}
