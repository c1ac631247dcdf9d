import { ensureCapacity } from "../core/collections.ts";
import { languages } from "../text/languages/all.ts";
import type { Language } from "../text/languages/language.ts";
import { Tokenizer, type Tokens } from "../text/tokens.ts";
import { WordTable } from "../text/words.ts";
import { Concepts, type SerializedConcepts } from "./concepts.ts";
import { FuzzySearch } from "./fuzzy.ts";
import { buildFuzzyIndex, type FuzzyIndex } from "./fuzzy-index.ts";
import { otherGroup } from "./groups.ts";
import { Lexicon, type Scope, type SerializedLexicon, scopes } from "./lexicon.ts";
import { NameStems, type SerializedNameStems } from "./name-stems.ts";
import { computeBagKey } from "./phrase.ts";

/** One name of one concept. */
export interface VocabularyEntry {
  readonly id: string;
  readonly name: string;
  readonly group?: string;
  /** Default: the first name of an id is its label, and the others are exact synonyms. */
  readonly scope?: Scope;
  /** Less than 1 for an ambiguous name, such as an abbreviation with two senses. */
  readonly certainty?: number;
}

/** The number of names read from one vocabulary file, and the bit mask of their groups. */
export interface SourceSummary {
  nameCount: number;
  groupMask: number;
}

/** A vocabulary as plain data, which is stored in an index file and shared between threads. */
export interface SerializedVocabulary {
  readonly lexicon: SerializedLexicon;
  readonly stems: SerializedNameStems;
  readonly concepts: SerializedConcepts;
  readonly fuzzy: FuzzyIndex;
  readonly groups: string[];
  readonly sources: SourceSummary[];
  readonly conceptByName: Int32Array;
  readonly groupByName: Uint16Array;
  readonly scopeByName: Uint8Array;
  readonly certaintyByName: Float32Array;
  readonly phraseGroupMasks: Uint16Array;
  readonly bagGroupMasks: Uint16Array;
  readonly groupVotes: Float32Array;
}

/** The width of a group bit mask. Bit 0 is for a name with no group, or whose group index does not fit in the mask. */
export const groupBitCount = 16;

const shortenedNameCertainty = 0.96;

/** The user's concepts and their names, with group statistics for each name and stem. */
export class Vocabulary {
  readonly lexicon: Lexicon;
  readonly stems: NameStems;
  readonly concepts: Concepts;
  /** Group names by group index. Index 0 means no group. */
  readonly groups: string[];
  readonly sources: SourceSummary[];

  // Indexed by name index:
  conceptByName: Int32Array;
  groupByName: Uint16Array;
  scopeByName: Uint8Array;
  certaintyByName: Float32Array;
  /** The bit mask of the groups of this name and of the earlier names with the same phrase key. */
  phraseGroupMasks: Uint16Array;
  /** Like `phraseGroupMasks`, for the bag key. */
  bagGroupMasks: Uint16Array;

  private readonly groupIndexByName: Map<string, number>;
  /** Indexed by stem index, then by group bit. */
  private groupVotes: Float32Array;
  private tokenizer = new Tokenizer(new WordTable());
  private fuzzySearch: FuzzySearch | undefined;

  /** The arrays of the argument are not copied, so do not add names to a vocabulary that threads share. */
  constructor(serialized?: Omit<SerializedVocabulary, "fuzzy"> & Partial<SerializedVocabulary>) {
    this.lexicon = new Lexicon(serialized?.lexicon);
    this.stems = new NameStems(serialized?.stems);
    this.concepts = new Concepts(serialized?.concepts);
    this.groups = serialized?.groups ?? [""];
    this.sources = serialized?.sources ?? [];
    this.conceptByName = serialized?.conceptByName ?? new Int32Array(0);
    this.groupByName = serialized?.groupByName ?? new Uint16Array(0);
    this.scopeByName = serialized?.scopeByName ?? new Uint8Array(0);
    this.certaintyByName = serialized?.certaintyByName ?? new Float32Array(0);
    this.phraseGroupMasks = serialized?.phraseGroupMasks ?? new Uint16Array(0);
    this.bagGroupMasks = serialized?.bagGroupMasks ?? new Uint16Array(0);
    this.groupVotes = serialized?.groupVotes ?? new Float32Array(0);
    this.groupIndexByName = new Map(this.groups.map((group, groupIndex) => [group, groupIndex]));
    this.fuzzySearch = serialized?.fuzzy && new FuzzySearch(this.stems, serialized.fuzzy);
  }

  get size(): number {
    return this.lexicon.names.size;
  }

  /** Built lazily. */
  get fuzzy(): FuzzySearch {
    this.fuzzySearch ??= new FuzzySearch(this.stems, buildFuzzyIndex(this.stems, this.conceptByName));
    return this.fuzzySearch;
  }

  add(entry: VocabularyEntry, source = 0): void {
    const scope = this.addName(entry, source);
    const name = shortenName(entry.name);
    if (name === undefined) return;
    this.addName({ ...entry, name, scope, certainty: (entry.certainty ?? 1) * shortenedNameCertainty }, source);
  }

  /** Adds the names of another vocabulary, whose sources are numbered from `firstSource` on. */
  addAll(other: Vocabulary, firstSource: number): void {
    for (let name = 0; name < other.size; name++)
      this.addName(other.getEntry(name), firstSource + other.getSource(name));
  }

  getEntry(name: number): Required<VocabularyEntry> {
    return {
      id: this.concepts.ids.get(this.conceptByName[name]),
      name: this.lexicon.names.get(name),
      group: this.groups[this.groupByName[name]],
      scope: scopes[this.scopeByName[name]],
      certainty: this.certaintyByName[name],
    };
  }

  /** Whether the name's terminology classifies it outside the ten UMLS groups. */
  isInOtherGroup(name: number): boolean {
    return this.groups[this.groupByName[name]] === otherGroup;
  }

  /** Returns the source index of the name's concept. */
  getSource(name: number): number {
    return this.concepts.sourceByConcept[this.conceptByName[name]];
  }

  /** Returns undefined if the concept's first name is a synonym, as in a list of brands. */
  getLabel(concept: number): string | undefined {
    const name = this.concepts.firstNameByConcept[concept];
    return scopes[this.scopeByName[name]] === "label" ? this.lexicon.names.get(name) : undefined;
  }

  /** Returns the bit mask of `group`, or 0 if no name has that group. */
  getGroupMask(group: string): number {
    const groupIndex = this.groupIndexByName.get(group);
    return groupIndex === undefined || groupIndex >= groupBitCount ? 0 : 1 << groupIndex;
  }

  /** Returns the group bit mask of the names that have the stems of tokens `from` to `to`, in any order. */
  getBagGroupMask(tokens: Tokens, from: number, to: number): number {
    const name = this.size === 0 ? -1 : this.lexicon.getLastInBag(computeBagKey(tokens, from, to));
    return name < 0 ? 0 : this.bagGroupMasks[name];
  }

  /**
   * Returns the weighted count of names that contain the stem, by group bit. Each name's weight of 1 is divided among
   * its stems.
   */
  getGroupVotes(stemHash: number): Float32Array | undefined {
    const stem = this.stems.getStemIndex(stemHash);
    return stem < 0 ? undefined : this.groupVotes.subarray(stem * groupBitCount, (stem + 1) * groupBitCount);
  }

  serialize(): SerializedVocabulary {
    const { size, stems, groups, sources } = this;
    return {
      lexicon: this.lexicon.serialize(),
      stems: stems.serialize(),
      concepts: this.concepts.serialize(),
      fuzzy: this.fuzzy.index,
      groups,
      sources,
      conceptByName: this.conceptByName.subarray(0, size),
      groupByName: this.groupByName.subarray(0, size),
      scopeByName: this.scopeByName.subarray(0, size),
      certaintyByName: this.certaintyByName.subarray(0, size),
      phraseGroupMasks: this.phraseGroupMasks.subarray(0, size),
      bagGroupMasks: this.bagGroupMasks.subarray(0, size),
      groupVotes: this.groupVotes.subarray(0, stems.texts.size * groupBitCount),
    };
  }

  /** Returns the scope assigned to the name. */
  private addName({ id, name: text, group = "", scope, certainty = 1 }: VocabularyEntry, source: number): Scope {
    const name = this.size;
    if (name === this.conceptByName.length) this.grow(name + 1);
    if (!this.groupIndexByName.has(group)) this.groupIndexByName.set(group, this.groups.push(group) - 1);
    const concept = this.concepts.intern(id, name, source);
    const resolvedScope = scope ?? (this.concepts.firstNameByConcept[concept] === name ? "label" : "exact");
    this.conceptByName[name] = concept;
    this.groupByName[name] = this.groupIndexByName.get(group) as number;
    this.scopeByName[name] = scopes.indexOf(resolvedScope);
    this.certaintyByName[name] = certainty;
    if (this.tokenizer.table.isFull) this.tokenizer = new Tokenizer(new WordTable());
    const tokens = this.tokenizer.tokenize(text);
    this.lexicon.add(tokens);
    this.stems.add(tokens);
    this.updateGroupStats(name);
    this.fuzzySearch = undefined;
    return resolvedScope;
  }

  /** Adds the name's group to the masks of its keys, the votes of its stems and the summary of its source. */
  private updateGroupStats(name: number): void {
    const { lexicon, stems, sources } = this;
    const bit = this.groupByName[name] < groupBitCount ? this.groupByName[name] : 0;
    const previousInPhrase = lexicon.getPreviousInPhrase(name);
    const previousInBag = lexicon.getPreviousInBag(name);
    this.phraseGroupMasks[name] = (1 << bit) | (previousInPhrase < 0 ? 0 : this.phraseGroupMasks[previousInPhrase]);
    this.bagGroupMasks[name] = (1 << bit) | (previousInBag < 0 ? 0 : this.bagGroupMasks[previousInBag]);
    this.groupVotes = ensureCapacity(this.groupVotes, stems.texts.size * groupBitCount);
    for (let index = stems.starts[name]; index < stems.starts[name + 1]; index++) {
      this.groupVotes[stems.stems[index] * groupBitCount + bit] += 1 / stems.getStemCount(name);
    }
    const source = this.getSource(name);
    while (sources.length <= source) sources.push({ nameCount: 0, groupMask: 0 });
    sources[source].nameCount++;
    sources[source].groupMask |= 1 << bit;
  }

  private grow(minLength: number): void {
    this.conceptByName = ensureCapacity(this.conceptByName, minLength);
    this.groupByName = ensureCapacity(this.groupByName, minLength);
    this.scopeByName = ensureCapacity(this.scopeByName, minLength);
    this.certaintyByName = ensureCapacity(this.certaintyByName, minLength);
    this.phraseGroupMasks = ensureCapacity(this.phraseGroupMasks, minLength);
    this.bagGroupMasks = ensureCapacity(this.bagGroupMasks, minLength);
  }
}

const buildAlternation = (getWords: (language: Language) => readonly string[]): string =>
  `(?:${languages.flatMap(getWords).join("|")})`;

/** Matches words in brackets, but not the "(III)" of an ion or the "(A)" of "poly(A)". */
const parentheticalPattern = /,? [([](?=[^()[\]]*[a-zé]{4})[^()[\]]*[)\]]/g;
const implicitWordPattern = new RegExp(` ${buildAlternation((language) => language.tacitWords)}(?=[ ,]|$)`, "i");
/** Also matches the few words after a comma that the suffix qualifies, as in ", site unspecified". */
const unspecifiedSuffixPattern = new RegExp(
  `(?:, [^,]{0,25}?|,)? ${buildAlternation((language) => language.unspecifiers)}(?: (?:as|comme) .*)?$`,
  "i",
);

/**
 * Returns a classification's name without the qualifiers that clinicians omit, or undefined if it has none.
 * "Hypertension essentielle (primitive)" and "Anémie, sans précision" lose their suffixes.
 */
function shortenName(name: string): string | undefined {
  const withoutParentheticals = name.replace(parentheticalPattern, "");
  // A single remaining word is too general: "Kyste (articulaire)" does not mean any cyst.
  if (withoutParentheticals !== name && !withoutParentheticals.includes(" ")) return undefined;
  const shortened = withoutParentheticals.replace(unspecifiedSuffixPattern, "").replace(implicitWordPattern, "");
  return shortened === name || shortened.length < 4 ? undefined : shortened;
}
