import { ensureCapacity } from "../../../core/collections.ts";
import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import { PhraseTable } from "../../../text/phrases.ts";
import { getText, Tokenizer, type Tokens } from "../../../text/tokens.ts";
import type { WordTable } from "../../../text/words.ts";
import type { DocEntity, SegmentedText, UnlinkedList } from "../../doc.ts";
import type { ConceptLink } from "../../entity.ts";
import { getGroupMask, type ModelScope } from "../../model.ts";
import { computeLinkResult, type MentionLinkResult, resolveTiedLinks } from "./link-result.ts";
import { ConceptRanker } from "./ranking.ts";

type MentionToLink = Pick<DocEntity, "from" | "to" | "group" | "score">;

const mentionWindowSize = 8;
export const anyGroup = -1;
const summaryFlag = { isConfident: 1, isTied: 2 } as const;

/** Links mentions to concepts, at most one from each source. Results are cached for each distinct mention. */
export class Linker {
  private readonly vocabulary: Vocabulary;
  private readonly scope: ModelScope;
  private readonly minScore: number;
  private readonly ranker: ConceptRanker;
  private readonly tokenizer: Tokenizer;
  /** The distinct groups of the mentions seen so far. */
  private readonly groups: string[] = [];
  /** The vocabulary's groups that are compatible with each of `groups`. */
  private readonly groupMasks: number[] = [];
  private readonly phrases = new PhraseTable();
  // By phrase id. The fields of each `MentionLinkResult` are stored in parallel arrays, for memory locality on cache hits.
  private readonly links: (readonly ConceptLink[])[] = [];
  private readonly texts: string[] = [];
  /** By phrase id: bits of `summaryFlag`, then each link's concept index plus 1, with one slot per source. */
  private summaries: Int32Array = new Int32Array(0);
  private readonly summaryWidth: number;
  private readonly tiedResultByPhrase = new Map<number, MentionLinkResult>();

  constructor(vocabulary: Vocabulary, scope: ModelScope, table: WordTable, minScore: number) {
    this.vocabulary = vocabulary;
    this.scope = scope;
    this.summaryWidth = 1 + vocabulary.sources.length;
    this.minScore = minScore;
    this.ranker = new ConceptRanker(vocabulary, scope.lang, table, minScore);
    this.tokenizer = new Tokenizer(table);
  }

  /** The number of cached mentions. */
  get size(): number {
    return this.phrases.size;
  }

  /**
   * Returns the links of each of `mentions`. An empty `group` matches any group. Mentions with no link are appended to
   * `unlinked`, with a short form replaced by its long form.
   */
  link(
    segmented: SegmentedText,
    mentions: readonly MentionToLink[],
    unlinked?: UnlinkedList,
  ): (readonly ConceptLink[])[] {
    const { tokens } = segmented;
    const phraseIds: number[] = [];
    const links: (readonly ConceptLink[])[] = [];
    for (const mention of mentions) {
      const longForm = this.findLongForm(segmented, mentions, mention);
      const phraseId = this.internMention(tokens, longForm ?? mention);
      phraseIds.push(phraseId);
      links.push(
        longForm === undefined
          ? this.links[phraseId]
          : withVia(this.links[phraseId], getText(tokens, longForm.from, longForm.to)),
      );
    }
    this.resolveTies(phraseIds, links);
    for (let index = 0; unlinked !== undefined && index < links.length; index++) {
      if (links[index].length === 0) unlinked.push(this.texts[phraseIds[index]], mentions[index].group);
    }
    return links;
  }

  private resolveTies(phraseIds: readonly number[], links: (readonly ConceptLink[])[]): void {
    let linkedConcepts: Set<number> | undefined;
    const isLinked = (concept: number): boolean => {
      linkedConcepts ??= this.collectLinkedConcepts(phraseIds);
      return linkedConcepts.has(concept);
    };
    for (let index = 0; index < phraseIds.length; index++) {
      if (!this.hasFlag(phraseIds[index], summaryFlag.isTied)) continue;
      links[index] = resolveTiedLinks(
        this.vocabulary,
        this.tiedResultByPhrase.get(phraseIds[index]) as MentionLinkResult,
        isLinked,
        this.minScore,
      );
    }
  }

  private hasFlag(phraseId: number, bit: number): boolean {
    return (this.summaries[phraseId * this.summaryWidth] & bit) !== 0;
  }

  private collectLinkedConcepts(phraseIds: readonly number[]): Set<number> {
    const { summaries, summaryWidth: width } = this;
    const concepts = new Set<number>();
    for (const phraseId of phraseIds) {
      for (let offset = phraseId * width + 1; offset < (phraseId + 1) * width && summaries[offset] !== 0; offset++) {
        concepts.add(summaries[offset] - 1);
      }
    }
    return concepts;
  }

  /** The document's definition of a short form overrides any vocabulary's. */
  private findLongForm(
    { tokens, abbreviations }: SegmentedText,
    mentions: readonly MentionToLink[],
    mention: MentionToLink,
  ): MentionToLink | undefined {
    const longForm = abbreviations.find(mention.from, mention.to)?.long;
    if (longForm === undefined) return undefined;
    // Letter alignment only estimates the start of the long form. An entity with the same end may be more accurate.
    const alignedForm = { from: longForm.from, to: longForm.to, group: mention.group };
    const forms = [alignedForm, ...findMentionsEndingAt(mentions, longForm.to, mention.group)];
    return forms.find((form) => this.hasFlag(this.internMention(tokens, form), summaryFlag.isConfident)) ?? alignedForm;
  }

  /** Returns the mention's phrase id, which is its cache key. A new mention is linked first. */
  private internMention(tokens: Tokens, { from, to, group }: MentionToLink): number {
    let groupIndex = 0;
    while (groupIndex < this.groups.length && this.groups[groupIndex] !== group) groupIndex++;
    if (groupIndex === this.groups.length) {
      this.groups.push(group);
      this.groupMasks.push(group === "" ? anyGroup : getGroupMask(this.scope, this.vocabulary, group));
    }
    const phraseId = this.phrases.intern(tokens, from, to, groupIndex);
    if (phraseId === this.links.length)
      this.linkAndCache(phraseId, this.tokenizer.createExcerpt(tokens, from, to), this.groupMasks[groupIndex]);
    return phraseId;
  }

  private linkAndCache(phraseId: number, mention: Tokens, groupMask: number): void {
    const { vocabulary } = this;
    const result = computeLinkResult(vocabulary, this.ranker.rank(mention, groupMask), this.minScore);
    let offset = phraseId * this.summaryWidth;
    this.summaries = ensureCapacity(this.summaries, offset + this.summaryWidth);
    this.summaries[offset] =
      (result.isConfident ? summaryFlag.isConfident : 0) |
      (result.sourceResults === undefined ? 0 : summaryFlag.isTied);
    for (const concept of result.concepts) this.summaries[++offset] = concept + 1;
    if (result.sourceResults !== undefined) this.tiedResultByPhrase.set(phraseId, result);
    this.links.push(result.links);
    this.texts.push(mention.text);
  }
}

export function withVia(links: readonly ConceptLink[], via: string): readonly ConceptLink[] {
  return links.map(({ id, label, score, match: { kind, name } }) => ({ id, label, score, match: { kind, name, via } }));
}

/** Returns the longest mention of `group` that ends at `end`, if any. `mentions` are sorted by start. */
function findMentionsEndingAt(mentions: readonly MentionToLink[], end: number, group: string): MentionToLink[] {
  let low = 0;
  for (let high = mentions.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (mentions[middle].from < end) low = middle + 1;
    else high = middle;
  }
  return mentions
    .slice(Math.max(0, low - mentionWindowSize), low)
    .filter((mention) => mention.to === end && mention.group === group)
    .slice(0, 1);
}
