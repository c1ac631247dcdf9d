import { sortShortList } from "../../core/collections.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { Lexicon, type Scope, scopes } from "../../terminology/lexicon.ts";
import { getBagKeyTerm } from "../../terminology/phrase.ts";
import type { Tokens } from "../../text/tokens.ts";
import { Tokenizer } from "../../text/tokens.ts";
import type { WordTable } from "../../text/words.ts";
import { cue } from "./cues.ts";
import type { FieldDoc, FieldRange } from "./field-doc.ts";

/** The maximum token count of a phrase that is matched in any word order. */
const maxBagLength = 9;

/** An occurrence of a class name in a label or a definition. */
export interface ClassMention extends FieldRange {
  readonly doc: FieldDoc;
  readonly target: Id;
  readonly scope: Scope;
  /** It matches the name's stems as a bag, but not its exact word sequence. */
  readonly isLoose: boolean;
  /** It is nested in a longer mention. */
  isInner: boolean;
  /** The number of other classes that match the same range equally well. */
  competitorCount: number;
}

/**
 * Returns whether the mention denotes the class itself. A broad synonym or a single shared stem is only an approximate
 * match.
 */
export function isExact({ scope, isLoose, from, to }: ClassMention): boolean {
  return (scope === "label" || scope === "exact") && (!isLoose || to - from > 1);
}

/** Returns whether the mention is its whole field, apart from a leading article and a trailing period. */
export function coversField({ doc, from, to }: ClassMention): boolean {
  // A single letter is part of the name, as in "A band".
  const start = Number(doc.hasCue(0, cue.article) && doc.getTokenText(0).length > 1);
  const end = doc.tokenCount - Number(doc.getTokenText(doc.tokenCount - 1) === ".");
  return from <= start && to >= end;
}

/** Finds classes by their names. */
export class MentionFinder {
  readonly lexicon: Lexicon = new Lexicon();
  /** Indexed by name. */
  readonly classIds: Id[] = [];
  readonly scopes: Scope[] = [];
  private readonly tokenizer: Tokenizer;

  constructor(table: WordTable) {
    this.tokenizer = new Tokenizer(table);
  }

  /** Returns the name's tokens, which the next call overwrites. */
  add(classId: Id, name: string, scope: Scope): Tokens {
    this.classIds.push(classId);
    this.scopes.push(scope);
    const tokens = this.tokenizer.tokenize(name);
    this.lexicon.add(tokens);
    return tokens;
  }

  /** Returns every mention that starts before `limit`, unordered and with `isInner` not yet set. */
  find(doc: FieldDoc, limit: number = doc.tokenCount): ClassMention[] {
    const { lexicon } = this;
    const { tokens } = doc;
    const mentions: ClassMention[] = [];
    const addPhrase = (from: number, to: number, lastNameIndex: number): void => {
      if (doc.hasCue(to - 1, cue.functionWord) && to - from === 1) return;
      for (let nameIndex = lastNameIndex; nameIndex >= 0; nameIndex = lexicon.getPreviousInPhrase(nameIndex)) {
        mentions.push(this.createMention(doc, from, to, nameIndex, false));
      }
    };
    for (let from = 0; from < limit; from++) {
      if (doc.isPunctuation(from) || doc.hasCue(from, cue.article)) continue;
      lexicon.scanFrom(tokens, from, doc.tokenCount, addPhrase);
      if (doc.isContent(from)) this.addBagMatches(doc, from, mentions);
    }
    return mentions;
  }

  private addBagMatches(doc: FieldDoc, from: number, mentions: ClassMention[]): void {
    const { lexicon } = this;
    let key = 0;
    for (let token = from; token < Math.min(doc.tokenCount, from + maxBagLength); token++) {
      if (doc.isPunctuation(token) && !doc.extendsPhrase(token)) return;
      key = (key + getBagKeyTerm(doc.tokens, token)) | 0;
      if (!doc.isContent(token)) continue;
      for (let nameIndex = lexicon.getLastInBag(key); nameIndex >= 0; nameIndex = lexicon.getPreviousInBag(nameIndex)) {
        mentions.push(this.createMention(doc, from, token + 1, nameIndex, true));
      }
    }
  }

  private createMention(doc: FieldDoc, from: number, to: number, nameIndex: number, isLoose: boolean): ClassMention {
    return {
      doc,
      from,
      to,
      target: this.classIds[nameIndex],
      scope: this.scopes[nameIndex],
      isLoose,
      isInner: false,
      competitorCount: 0,
    };
  }
}

/** Sorts `mentions` in place by start, longest first, and returns the best matches for each range. */
export function resolveMentions(mentions: ClassMention[]): ClassMention[] {
  sortShortList(mentions, (a, b) => a.from - b.from || b.to - a.to || getMatchDistance(a) - getMatchDistance(b));
  const resolved: ClassMention[] = [];
  let maxEnd = 0;
  for (let index = 0; index < mentions.length;) {
    const best = mentions[index];
    const ties: ClassMention[] = [];
    for (; index < mentions.length && mentions[index].from === best.from && mentions[index].to === best.to; index++) {
      const mention = mentions[index];
      const isTie = getMatchDistance(mention) >> 1 === getMatchDistance(best) >> 1;
      if (isTie && !ties.some(({ target }) => target === mention.target)) ties.push(mention);
    }
    for (const tie of ties) {
      tie.isInner = best.to <= maxEnd;
      tie.competitorCount = ties.length - 1;
      resolved.push(tie);
    }
    maxEnd = Math.max(maxEnd, best.to);
  }
  return resolved;
}

/** Lower is a better match. Matches that differ only in the lowest bit are tied. */
function getMatchDistance({ scope, isLoose }: ClassMention): number {
  const rank = scopes.indexOf(scope);
  return (rank > 1 ? 4 : 0) + (isLoose ? 2 : 0) + (rank === 0 || rank === 2 ? 0 : 1);
}
