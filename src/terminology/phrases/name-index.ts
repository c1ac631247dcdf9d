import { HashIndex } from "../../core/hash-index.ts";
import { buildPostings, type Postings } from "../../ml/postings.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { Tokenizer } from "../../text/tokens.ts";
import { WordTable } from "../../text/words.ts";
import { isSingleAcronym } from "../phrase.ts";
import type { Vocabulary } from "../vocabulary.ts";
import { PhraseReader } from "./reader.ts";
import { SenseAnalyser, type WordSense } from "./senses.ts";

/** A name as a set of terms. */
export interface IndexedName {
  /** Its index in the vocabulary. */
  readonly name: number;
  readonly senses: readonly WordSense[];
  /** By index in `senses`. */
  readonly termIds: readonly number[];
  /** The first term that is not a site. A heading gives only sites, so this one occurs in the sentence. */
  readonly anchorTermId: number;
  /** Whether it has a comma or a conjunction, as "cleft lip and palate" does. */
  readonly hasSeparator: boolean;
}

/** A set of term ids. */
export interface TermSet {
  /** Without duplicates. */
  readonly termIds: readonly number[];
  hasTerm(termId: number): boolean;
}

/** Text does not paraphrase a longer name. */
const maxTermCount = 8;

/** Finds the names of a vocabulary whose terms all occur in a sentence. An entry is the index of an indexed name. */
export class NameIndex {
  private readonly senses: readonly WordSense[];
  /** Maps a term to its id plus 1. */
  private readonly idByTerm = new HashIndex();
  private readonly nameByEntry: number[] = [];
  private readonly hasSeparatorByEntry: boolean[] = [];
  private readonly senseIdsByEntry: Postings;
  private readonly termIdsByEntry: Postings;
  /** Under its rarest term, each name has two items: its second rarest term, which rejects most names, and its entry. */
  private readonly postings: Postings;
  /** By entry, for the names that have been found. */
  private readonly foundNames: (IndexedName | undefined)[];

  /** Indexes the names of `source`, except acronyms, which need their context. */
  constructor(vocabulary: Vocabulary, source: number, lang: LanguageCode) {
    const tokenizer = new Tokenizer(new WordTable());
    const reader = new PhraseReader(new SenseAnalyser(lang), tokenizer.table);
    const starts = [0];
    const senseIds: number[] = [];
    for (let name = 0; name < vocabulary.size; name++) {
      if (vocabulary.getSource(name) !== source) continue;
      const tokens = tokenizer.tokenize(vocabulary.lexicon.names.get(name));
      if (isSingleAcronym(tokens, 0, tokens.count)) continue;
      const terms = reader.readTerms(tokens, 0, tokens.count);
      if (terms.length === 0 || terms.length > maxTermCount) continue;
      // Without its stop words, "fracture type" would match any fracture.
      if (terms.length === 1 && terms[0].to - terms[0].from < tokens.count) continue;
      this.nameByEntry.push(name);
      this.hasSeparatorByEntry.push(terms[terms.length - 1].segment > 0);
      for (const { senseId } of terms) senseIds.push(senseId);
      starts.push(senseIds.length);
    }
    this.senses = reader.senses;
    this.senseIdsByEntry = { starts: new Int32Array(starts), items: new Int32Array(senseIds) };
    const counts: number[] = [];
    const termIds = this.senseIdsByEntry.items.map((senseId) => {
      const { term } = this.senses[senseId];
      let termId = this.getTermId(term);
      if (termId < 0) {
        termId = counts.push(0) - 1;
        this.idByTerm.set(term, termId + 1);
      }
      counts[termId]++;
      return termId;
    });
    this.termIdsByEntry = { starts: this.senseIdsByEntry.starts, items: termIds };
    this.postings = listByRarestTerm(this.termIdsByEntry, counts);
    this.foundNames = new Array(this.nameByEntry.length).fill(undefined);
  }

  get termCount(): number {
    return this.postings.starts.length - 1;
  }

  /** Returns -1 if no name has `term`. */
  getTermId(term: number): number {
    return this.idByTerm.get(term) - 1;
  }

  /** Returns the names that have no term outside `query`. */
  findContainedNames(query: TermSet): IndexedName[] {
    const { starts, items } = this.postings;
    const found: IndexedName[] = [];
    for (const termId of query.termIds) {
      for (let offset = starts[termId], end = starts[termId + 1]; offset < end; offset += 2) {
        if (query.hasTerm(items[offset]) && this.isContained(items[offset + 1], query))
          found.push(this.getName(items[offset + 1]));
      }
    }
    return found;
  }

  private isContained(entry: number, query: TermSet): boolean {
    const { starts, items } = this.termIdsByEntry;
    for (let offset = starts[entry]; offset < starts[entry + 1]; offset++)
      if (!query.hasTerm(items[offset])) return false;
    return true;
  }

  private getName(entry: number): IndexedName {
    this.foundNames[entry] ??= this.createName(entry);
    return this.foundNames[entry];
  }

  private createName(entry: number): IndexedName {
    const { starts, items } = this.senseIdsByEntry;
    const senses: WordSense[] = [];
    const termIds: number[] = [];
    for (let offset = starts[entry]; offset < starts[entry + 1]; offset++) {
      senses.push(this.senses[items[offset]]);
      termIds.push(this.termIdsByEntry.items[offset]);
    }
    const anchorTermId = termIds.find((_, index) => senses[index].role !== "site") ?? termIds[0];
    return {
      name: this.nameByEntry[entry],
      senses,
      termIds,
      anchorTermId,
      hasSeparator: this.hasSeparatorByEntry[entry],
    };
  }
}

/** Returns `NameIndex.postings`. `counts` has the number of occurrences of each term id. */
function listByRarestTerm({ starts, items }: Postings, counts: readonly number[]): Postings {
  /** Returns `excluded` if the entry has no other term. */
  const findRarest = (entry: number, excluded: number): number => {
    let rarest = excluded;
    for (let offset = starts[entry]; offset < starts[entry + 1]; offset++) {
      const termId = items[offset];
      if (termId !== excluded && (rarest === excluded || counts[termId] < counts[rarest])) rarest = termId;
    }
    return rarest;
  };
  return buildPostings(counts.length, (add) => {
    for (let entry = 0; entry < starts.length - 1; entry++) {
      const rarest = findRarest(entry, -1);
      add(rarest, findRarest(entry, rarest));
      add(rarest, entry);
    }
  });
}
