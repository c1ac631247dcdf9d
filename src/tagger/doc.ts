import type { PhraseMatch } from "../terminology/phrases/matcher.ts";
import type { LanguageCode } from "../text/languages/language.ts";
import type { PlainText } from "../text/markup.ts";
import { countBelow, type Span } from "../text/offsets.ts";
import { findSentenceBounds } from "../text/sentences.ts";
import { getText, type TokenRange, type Tokens } from "../text/tokens.ts";
import { Abbreviations } from "./abbreviations.ts";
import type { PartialEntity, PredictedMention, Relation, Section } from "./entity.ts";
import type { AttributeName } from "./schema.ts";

/** A document's tokens, sentences and abbreviations. No model is needed to compute them. */
export interface SegmentedText {
  readonly tokens: Tokens;
  /** The first token of each sentence, then the number of tokens. */
  readonly bounds: readonly number[];
  readonly abbreviations: Abbreviations;
}

export function segmentTokens(tokens: Tokens): SegmentedText {
  const bounds = findSentenceBounds(tokens);
  return { tokens, bounds, abbreviations: new Abbreviations(tokens, bounds) };
}

/**
 * The fields of a `SegmentedText` are always set. "entities", "sections" and "relations" are fields of the `Doc`, and
 * an attribute is a field of each entity.
 */
export type DocField = keyof SegmentedText | "entities" | "sections" | "relations" | AttributeName;

/** The `span` of an attribute is in the source text: see `Doc.getSourceSpan`. */
export type EntityAttributes = { -readonly [Name in AttributeName]?: PartialEntity[Name] };

/** An entity as components see it: a range of tokens, to which they assign attributes. */
export interface DocEntity extends TokenRange, EntityAttributes {
  readonly group: string;
  readonly score?: number;
  /** Whether it belongs to an adjacent chunk, in which case this `Doc` does not output it. */
  readonly isContext: boolean;
  /** The names of the user's vocabularies that `ner` matched, at most one for each source. The linker links them. */
  readonly nameMatches?: readonly PhraseMatch[];
  /** Set if the entity comes from the input record. A component must not remove such an entity. */
  readonly input?: {
    /** Its index in the input record's `entities`. */
    readonly index: number;
    /** The text of its spans, without markup. It may start or end inside a token. */
    readonly text: string;
    /** The tokens that each span overlaps. `from` and `to` enclose them all. */
    readonly fragments: readonly TokenRange[];
  };
}

export interface DocSection extends TokenRange {
  readonly type: Section["type"];
}

/** It refers to its entities by identity, so it stays valid if a later component removes other entities. */
export interface DocRelation extends Pick<Relation, "type" | "score"> {
  readonly source: DocEntity;
  readonly target: DocEntity;
}

/**
 * The text, then the group, of each unlinked mention, in order. It is flat so that it is fast to copy between threads.
 */
export type UnlinkedList = string[];

/**
 * What components read and annotate: a document without its markup, or one chunk of a long document. Its tokens are
 * valid until the pipeline has processed it.
 */
export class Doc implements SegmentedText {
  readonly lang: LanguageCode;
  readonly tokens: Tokens;
  readonly bounds: readonly number[];
  readonly abbreviations: Abbreviations;
  /** Sorted by start, and outer before inner. */
  entities: DocEntity[] = [];
  /** In text order, without overlaps. */
  sections: DocSection[] = [];
  relations: DocRelation[] = [];
  /** The note's date, as YYYY-MM-DD. */
  date: string | undefined = undefined;
  /** The type of the section that the previous chunk ended in. Its heading may precede this chunk's left context. */
  continuedSection: Section["type"] | undefined = undefined;
  /** The vocabulary sources whose names `ner` matched as sets of terms. */
  matchedSources: readonly number[] | undefined = undefined;
  /** The tokens at which a user's name of several tokens may start, in order. Undefined if `ner` did not search for them. */
  phraseStarts: number[] | undefined = undefined;
  /** If it is set, the linker appends to it. */
  unlinked: UnlinkedList | undefined = undefined;
  private readonly chunk: Chunk;
  private readonly plain: PlainText | undefined;

  /** `tokens` are those of `chunk.text`. `plain` is undefined if the document has no markup. */
  constructor(lang: LanguageCode, tokens: Tokens, chunk: Chunk, plain: PlainText | undefined) {
    this.lang = lang;
    this.tokens = tokens;
    ({ bounds: this.bounds, abbreviations: this.abbreviations } = segmentTokens(tokens));
    this.chunk = chunk;
    this.plain = plain;
  }

  /**
   * Returns an entity with no attribute assigned. Every field is present, so that assigning one does not change the
   * object's shape, which would slow down each later access.
   */
  createEntity(
    { from, to, group }: Omit<PredictedMention, "score">,
    score: number,
    nameMatches?: readonly PhraseMatch[],
  ): DocEntity {
    return {
      from,
      to,
      group,
      score,
      isContext: this.isContext(from),
      nameMatches,
      input: undefined,
      concepts: undefined,
      assertion: undefined,
      domain: undefined,
      section: undefined,
      status: undefined,
      measurement: undefined,
      otherMeasurements: undefined,
      dosage: undefined,
      date: undefined,
    } satisfies Record<keyof DocEntity, unknown>;
  }

  /** Whether the token belongs to an adjacent chunk. */
  isContext(token: number): boolean {
    return !this.containsOffset(this.tokens.starts[token] + this.chunk.offsetDelta);
  }

  /** Returns the tokens that are not context. */
  getOutputRange(): TokenRange {
    const { starts, count } = this.tokens;
    const start = this.chunk.start - this.chunk.offsetDelta;
    return { from: countBelow(starts, start, count), to: countBelow(starts, start + maxChunkLength, count) };
  }

  /** Whether this chunk outputs an entity that starts at `offset` of the document without markup. */
  containsOffset(offset: number): boolean {
    return offset >= this.chunk.start && offset < this.chunk.start + maxChunkLength;
  }

  /** Returns the offsets of a range of tokens in the whole source text, markup included. */
  getSourceSpan({ from, to }: TokenRange): Span {
    const { tokens, chunk, plain } = this;
    const span: Span = [tokens.starts[from] + chunk.offsetDelta, tokens.ends[to - 1] + chunk.offsetDelta];
    return plain === undefined ? span : plain.toSourceSpan(span);
  }

  /** Returns the tokens that overlap a span of the document without markup, or undefined if this chunk has none. */
  findTokenRange([start, end]: Span): TokenRange | undefined {
    const { starts, ends, count } = this.tokens;
    const { contextStart, offsetDelta } = this.chunk;
    if (end <= contextStart) return undefined;
    const from = countBelow(ends, Math.max(start, contextStart) - offsetDelta + 1, count);
    const to = countBelow(starts, end - offsetDelta, count);
    return from < to ? { from, to } : undefined;
  }
}

/** Orders ranges by start, and outer before inner. */
export function compareTokenRanges(a: TokenRange, b: TokenRange): number {
  return a.from - b.from || b.to - a.to;
}

/** A longer document is processed in chunks, since the buffers indexed by word or by token grow with the text. */
export const maxChunkLength = 300_000;
/** The characters of context on each side of a chunk, which cover the rest of a sentence and a section heading. */
const contextLength = 5000;
const maxDefinitionsLength = 20_000;

/** At most `maxChunkLength` characters of a document, with their context. */
export interface Chunk {
  readonly text: string;
  /** The document's offset at which the chunk starts. */
  readonly start: number;
  /** The document's offset at which its left context starts. */
  readonly contextStart: number;
  /** An offset in `text` plus `offsetDelta` is the offset in the document. */
  readonly offsetDelta: number;
}

/**
 * Returns the chunk at `start`. Its text begins with the abbreviation definitions of `previous`, so that they stay
 * defined.
 */
export function createChunk(document: string, start: number, previous: SegmentedText | undefined): Chunk {
  const definitions = previous === undefined ? "" : formatDefinitions(previous);
  const contextStart = Math.max(0, start - contextLength);
  const text = definitions + document.slice(contextStart, start + maxChunkLength + contextLength);
  return { text, start, contextStart, offsetDelta: contextStart - definitions.length };
}

/** If they exceed `maxDefinitionsLength`, the earliest are dropped. */
function formatDefinitions({ tokens, abbreviations }: SegmentedText): string {
  let definitions = "";
  for (const { long, short } of abbreviations.all.toReversed()) {
    const definition = `${getText(tokens, long.from, long.to)} (${getText(tokens, short.from, short.to)}).\n\n`;
    if (definitions.length + definition.length <= maxDefinitionsLength) definitions = definition + definitions;
  }
  return definitions;
}
