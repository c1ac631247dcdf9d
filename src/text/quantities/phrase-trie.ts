import { hashText } from "../../core/hash.ts";
import { HashIndex } from "../../core/hash-index.ts";
import { gapKind } from "../tokens.ts";
import { foldLexeme, type Lexeme, type Lexemes } from "./lexemes.ts";

export interface PhraseMatch<Value> {
  readonly value: Value;
  /** The index of the lexeme after the match. */
  readonly end: number;
}

const [apostropheHash, hyphenHash] = [hashText("'"), hashText("-")];

const firstLexemePattern = /\d+|[a-z]+|./;
const lexemePattern = new RegExp(firstLexemePattern, "g");
const rootId = 0;

/** The phrases that start with `firstWord`, and continue with `slots` from `nextSlot` on. */
interface PendingPhrase<Value> {
  readonly firstWord: string;
  readonly slots: readonly string[];
  readonly nextSlot: number;
  readonly value: Value;
}

interface TrieNode<Value> {
  value: Value | undefined;
  hasChildren: boolean;
  /** Set on a child of the root until its subtree is built, on first use, since a short text needs few subtrees. */
  pendingPhrases: PendingPhrase<Value>[] | undefined;
}

/**
 * Finds the longest listed phrase at a lexeme, ignoring case, accents and spacing. In a phrase, `a|b` matches either
 * word and `(a)` is optional. In the text, a hyphen or an apostrophe between two words counts as a space.
 */
export class PhraseTrie<Value> {
  /** The arguments of `add`. They are parsed at the first lookup, since a short text needs few tries. */
  private readonly unparsedLists: { readonly phrases: readonly string[]; readonly value: Value }[] = [];
  private readonly firstHashes: number[] = [];
  /** By node id. */
  private readonly nodes: TrieNode<Value>[] = [createNode()];
  /** The id of each child, by `getEdgeKey`. */
  private readonly edges = new HashIndex();
  /**
   * A Bloom filter of `firstHashes`, in two halves. Most lookups fail, and then read nothing but this object. It accepts
   * every hash until the phrases are parsed.
   */
  private lowFilter = 0;
  private highFilter = 0;

  /** Maps each of `phrases` to `value`, replacing any earlier value. */
  add(phrases: readonly string[], value: Value): this {
    this.unparsedLists.push({ phrases, value });
    this.lowFilter = -1;
    this.highFilter = -1;
    return this;
  }

  /** Returns the hash of each lexeme that starts a phrase. */
  listFirstHashes(): readonly number[] {
    if (this.unparsedLists.length > 0) this.parseLists();
    return this.firstHashes;
  }

  /** Whether a phrase starts with `lexeme`. */
  hasPrefix(lexeme: Lexeme): boolean {
    if (this.unparsedLists.length > 0) this.parseLists();
    return this.edges.get(lexeme.hash) !== 0;
  }

  match(lexemes: Lexemes, start: number): PhraseMatch<Value> | undefined {
    const hash = lexemes.getHash(start);
    const mayMatch = (this.lowFilter >>> hash) & (this.highFilter >>> (hash >>> 5)) & 1;
    return mayMatch === 0 ? undefined : this.findLongestMatch(lexemes, start, hash);
  }

  private findLongestMatch(lexemes: Lexemes, start: number, firstHash: number): PhraseMatch<Value> | undefined {
    const { nodes, edges } = this;
    if (this.unparsedLists.length > 0) this.parseLists();
    const firstId = edges.get(firstHash);
    if (firstId === 0) return undefined;
    if (nodes[firstId].pendingPhrases !== undefined) this.buildSubtree(nodes[firstId]);
    let value: Value | undefined;
    let end = start;
    for (let id = firstId, index = start + 1; id !== 0; index++) {
      const node = nodes[id];
      if (node.value !== undefined) {
        value = node.value;
        end = index;
      }
      if (!node.hasChildren || lexemes.getGap(index) === gapKind.blankLine) break;
      const hash = lexemes.getHash(index);
      const childId = edges.get(getEdgeKey(id, hash));
      const isSkipped =
        childId === 0 && (hash === apostropheHash || (hash === hyphenHash && lexemes.isAttached(index)));
      id = isSkipped ? edges.get(getEdgeKey(id, lexemes.getHash(++index))) : childId;
    }
    return value === undefined ? undefined : { value, end };
  }

  /** Whether a phrase of one or two lexemes ends directly before `end`. */
  endsAt(lexemes: Lexemes, end: number): boolean {
    return this.skip(lexemes, end - 1) === end || this.skip(lexemes, end - 2) === end;
  }

  /** Returns the end of the match at `start`, or `start` if there is none. */
  skip(lexemes: Lexemes, start: number): number {
    return this.match(lexemes, start)?.end ?? start;
  }

  /** Adds a child of the root for each first lexeme of `unparsedLists`, and rebuilds the filter. */
  private parseLists(): void {
    for (const { phrases, value } of this.unparsedLists.splice(0))
      for (const phrase of phrases) this.addPendingPhrases(phrase, value);
    this.lowFilter = this.firstHashes.reduce((bits, hash) => bits | (1 << hash), 0);
    this.highFilter = this.firstHashes.reduce((bits, hash) => bits | (1 << (hash >>> 5)), 0);
  }

  private addPendingPhrases(phrase: string, value: Value): void {
    const slots = foldLexeme(phrase).split(" ");
    for (let slot = 0; slot < slots.length && (slot === 0 || isOptional(slots[slot - 1])); slot++)
      for (const firstWord of listAlternatives(slots[slot])) {
        const node = this.nodes[this.addChild(rootId, (firstLexemePattern.exec(firstWord) as string[])[0])];
        node.pendingPhrases ??= [];
        node.pendingPhrases.push({ firstWord, slots, nextSlot: slot + 1, value });
      }
  }

  private buildSubtree(node: TrieNode<Value>): void {
    for (const { firstWord, slots, nextSlot, value } of node.pendingPhrases ?? []) {
      let ids = [this.addPath(rootId, firstWord)];
      for (const slot of slots.slice(nextSlot)) {
        const childIds = listAlternatives(slot).flatMap((word) => ids.map((id) => this.addPath(id, word)));
        ids = isOptional(slot) ? ids.concat(childIds) : childIds;
      }
      for (const id of ids) this.nodes[id].value = value;
    }
    node.pendingPhrases = undefined;
  }

  /** Adds a node for each lexeme of `word`, and returns the id of the last. */
  private addPath(startId: number, word: string): number {
    let id = startId;
    for (const text of word.match(lexemePattern) ?? []) id = this.addChild(id, text);
    return id;
  }

  /** Returns the id of the child for the lexeme `text`, which it creates if it is missing. */
  private addChild(parentId: number, text: string): number {
    const key = getEdgeKey(parentId, hashText(text));
    let id = this.edges.get(key);
    if (id === 0) {
      id = this.nodes.push(createNode()) - 1;
      this.nodes[parentId].hasChildren = true;
      this.edges.set(key, id);
      if (parentId === rootId) this.firstHashes.push(key);
    }
    return id;
  }
}

/** Returns a trie that maps the phrases of each entry to its key. */
export function createPhraseTrie<Key extends string>(
  phrasesByKey: Readonly<Partial<Record<Key, readonly string[]>>>,
): PhraseTrie<Key> {
  const trie = new PhraseTrie<Key>();
  for (const [key, phrases] of Object.entries(phrasesByKey)) trie.add(phrases as readonly string[], key as Key);
  return trie;
}

export function createPhraseSet(phrases: readonly string[]): PhraseTrie<true> {
  return new PhraseTrie<true>().add(phrases, true);
}

/** Returns a phrase set for each of the lists `names` of `data`. */
export function createPhraseSets<Name extends string>(
  data: Readonly<Record<NoInfer<Name>, readonly string[]>>,
  names: readonly Name[],
): Readonly<Record<Name, PhraseTrie<true>>> {
  return Object.fromEntries(names.map((name) => [name, createPhraseSet(data[name])])) as Record<Name, PhraseTrie<true>>;
}

function isOptional(slot: string): boolean {
  return slot.length > 2 && slot.startsWith("(") && slot.endsWith(")");
}

function listAlternatives(slot: string): string[] {
  return (isOptional(slot) ? slot.slice(1, -1) : slot).split("|");
}

function createNode<Value>(): TrieNode<Value> {
  return { value: undefined, hasChildren: false, pendingPhrases: undefined };
}

/** The key of an edge from the root is `lexemeHash` itself. */
function getEdgeKey(parentId: number, lexemeHash: number): number {
  return Math.imul(parentId, 0x9e3779b1) ^ lexemeHash;
}
