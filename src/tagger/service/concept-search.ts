import { normalizeCase, stripAccents } from "../../core/normalize.ts";
import { codeSystems } from "../../terminology/builtin/code-systems.ts";
import { loadTerminology } from "../../terminology/builtin/terminology.ts";
import type { Vocabulary } from "../../terminology/vocabulary.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { countBelow } from "../../text/offsets.ts";
import type { TaggerConfig } from "../tagger.ts";

export interface ConceptSuggestion {
  readonly id: string;
  readonly label: string;
  /** The synonym that matched, if it is not the label. */
  readonly name?: string;
}

export interface ConceptQuery {
  /** The start of a code, or the starts of words of a name in any order. Case and accents are ignored. */
  readonly search: string;
  readonly lang: LanguageCode;
  readonly limit: number;
}

interface RankedSuggestion extends ConceptSuggestion {
  /** Lower is better. */
  readonly rank: number;
}

/** Keeps each block of a `WordPrefixIndex` far below the maximum string length. */
const linesPerBlock = 100_000;
/** Bounds the time of a query that most names match. */
const maxMatchCount = 20_000;
/** A match that starts at another word ranks like a name that is longer by this many characters. */
const innerMatchPenalty = 8;

const toWords = (text: string): string =>
  stripAccents(normalizeCase(text))
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
/** "ICD10:J18.9" gives "icd10 j189". */
const toCodeWords = (id: string): string => toWords(id.replaceAll(/[.-]/g, ""));

/** Finds lines by the prefixes of their words. A native substring search over joined lines needs no postings. */
class WordPrefixIndex {
  private readonly blocks: { readonly text: string; readonly starts: Int32Array }[] = [];

  /** `getLine` returns words that single spaces separate. */
  constructor(lineCount: number, getLine: (index: number) => string) {
    for (let first = 0; first < lineCount; first += linesPerBlock) {
      const length = Math.min(linesPerBlock, lineCount - first);
      const lines = Array.from({ length }, (_, index) => ` ${getLine(first + index)}\n`);
      const starts = new Int32Array(length + 1);
      for (const [index, line] of lines.entries()) starts[index + 1] = starts[index] + line.length;
      this.blocks.push({ text: lines.join(""), starts });
    }
  }

  /** Yields the index and the text of each line in which every word of `query` starts a word. */
  *findLines(query: string): Generator<[index: number, line: string]> {
    const prefixes = query.split(" ").map((word) => ` ${word}`);
    const longest = prefixes.reduce((best, prefix) => (prefix.length > best.length ? prefix : best));
    for (const [blockIndex, { text, starts }] of this.blocks.entries()) {
      for (let offset = text.indexOf(longest); offset >= 0;) {
        const index = countBelow(starts, offset + 1) - 1;
        const line = text.slice(starts[index], starts[index + 1] - 1);
        if (prefixes.every((prefix) => line.includes(prefix)))
          yield [blockIndex * linesPerBlock + index, line.slice(1)];
        offset = text.indexOf(longest, starts[index + 1]);
      }
    }
  }
}

const indexesByVocabulary = new WeakMap<Vocabulary, { names: WordPrefixIndex; ids: WordPrefixIndex }>();

/** Searches the user's vocabularies, and the built-in terminology if the tagger links to it. Codes rank before names. */
export function searchConcepts(
  { vocabulary, config }: TaggerConfig,
  { search, lang, limit }: ConceptQuery,
): ConceptSuggestion[] {
  if (toWords(search) === "") return [];
  const terminology = config.terminology === "links" ? loadTerminology(lang) : undefined;
  const matches = [vocabulary, terminology?.vocabulary ?? []]
    .flat()
    .flatMap((source) => searchVocabulary(source, search));
  // A category may have no row of its own.
  const code = search.trim().toUpperCase().replace(/^\w+:/, "");
  for (const system of codeSystems) {
    const label = terminology?.findLabel(system, code);
    if (label !== undefined) matches.push({ id: `${system}:${code}`, label, rank: Number.MIN_SAFE_INTEGER });
  }
  const bestById = new Map<string, ConceptSuggestion>();
  for (const { rank: _, ...suggestion } of matches.sort((a, b) => a.rank - b.rank)) {
    bestById.getOrInsert(suggestion.id, suggestion);
    if (bestById.size === limit) break;
  }
  return [...bestById.values()];
}

function searchVocabulary(vocabulary: Vocabulary, search: string): RankedSuggestion[] {
  const { concepts, lexicon, conceptByName } = vocabulary;
  const indexes = indexesByVocabulary.getOrInsertComputed(vocabulary, () => ({
    names: new WordPrefixIndex(vocabulary.size, (name) => toWords(lexicon.names.get(name))),
    ids: new WordPrefixIndex(concepts.ids.size, (concept) => toCodeWords(concepts.ids.get(concept))),
  }));
  const describeConcept = (concept: number): ConceptSuggestion => ({
    id: concepts.ids.get(concept),
    label: lexicon.names.get(concepts.firstNameByConcept[concept]),
  });
  const words = toWords(search);
  const nameMatches = indexes.names.findLines(words).map(([index, line]) => {
    const suggestion = describeConcept(conceptByName[index]);
    const name = lexicon.names.get(index);
    const rank = line.length + (line.startsWith(words) ? 0 : innerMatchPenalty);
    return { ...suggestion, ...(name !== suggestion.label && { name }), rank };
  });
  const isCode = /\d|:/.test(search);
  const codeMatches = indexes.ids.findLines(toCodeWords(search)).map(([concept, line]) => ({
    ...describeConcept(concept),
    rank: isCode ? -1 / line.length : Number.MAX_SAFE_INTEGER,
  }));
  return [...codeMatches.take(maxMatchCount), ...nameMatches.take(maxMatchCount)];
}
