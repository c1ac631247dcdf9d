import { hashText } from "../../core/hash.ts";
import { stripAccents } from "../../core/normalize.ts";
import { stemWord } from "../../text/normal-form.ts";
import type { TokenRange } from "../../text/tokens.ts";
import { findHead, type TermOccurrence } from "../terms/normalizer.ts";
import { termFlag, wordFlag } from "../terms/rules.ts";
import { hashTypoCorrections } from "../typos.ts";
import type { CodeSystem } from "./code-systems.ts";
import { getHighestBit, getLowestBit } from "./masks.ts";
import type { Terminology } from "./terminology.ts";

/** A term by which a name may match a query term. */
interface Reading {
  readonly termId: number;
  /** 0 for the term itself, and more for a broader term. */
  readonly distance: number;
  readonly isCorrection: boolean;
  /** Whether a lesion is read as any disease. */
  readonly isResidual: boolean;
}

/** How the terms of a name match a query. */
export interface Match {
  mask: number;
  distance: number;
  correctionCount: number;
  residualCount: number;
  /** The id of the name's term that the query lacks, or -1. */
  missingTermId: number;
}

/** A mention's terms, with those of its context. */
export interface Query {
  readonly system: CodeSystem;
  readonly terms: readonly TermOccurrence[];
  /** The terms inside the mention. */
  readonly mentionMask: number;
  /** Those terms, and the adjacent sites. */
  readonly requiredMask: number;
  readonly siteMask: number;
  /** The sites and the neutral terms, such as "disease". */
  readonly genericMask: number;
  /** The index in `terms` of the mention's head, or -1 if it has only qualifiers. */
  readonly head: number;
  /** The ids of every reading of `terms`, and how each matches. */
  readonly termIds: number[];
  readonly matches: Match[];
}

const maxPrefixLength = 9;
const minRootLength = 5;
const minHeadLength = 7;

/** Builds queries, in which a term also stands for its broader terms, its root and its corrected spelling. */
export class QueryBuilder {
  private readonly terminology: Terminology;
  private readonly isHeadFirst: boolean;
  private readonly readingsByTerm = new Map<number, readonly Reading[]>();
  /** For the words whose term no name has. */
  private readonly readingsByUnknownWord = new Map<string, readonly Reading[]>();

  constructor(terminology: Terminology, isHeadFirst: boolean) {
    this.terminology = terminology;
    this.isHeadFirst = isHeadFirst;
  }

  /** `terms` are at most `maxQueryLength`. */
  buildQuery(terms: readonly TermOccurrence[], mention: TokenRange, system: CodeSystem): Query {
    let mentionMask = 0;
    let siteMask = 0;
    let genericMask = 0;
    for (let position = 0; position < terms.length; position++) {
      const { from, to, flags } = terms[position];
      if (from < mention.to && to > mention.from) mentionMask |= 1 << position;
      if (flags & termFlag.site) siteMask |= 1 << position;
      if (flags & (termFlag.site | termFlag.neutral)) genericMask |= 1 << position;
    }
    const requiredMask =
      mentionMask |
      findAdjacentSite(terms, getHighestBit(mentionMask), 1) |
      findAdjacentSite(terms, getLowestBit(mentionMask), -1);
    const head = findHead(terms, mentionMask, this.isHeadFirst);
    const query = { system, terms, mentionMask, requiredMask, siteMask, genericMask, head, termIds: [], matches: [] };
    for (let position = 0; position < terms.length; position++)
      addReadings(query, this.listReadings(terms[position]), 1 << position);
    return query;
  }

  private listReadings({ term, word, flags }: TermOccurrence): readonly Reading[] {
    const isKnown = word === "" || flags !== 0 || this.terminology.getUsage(term) !== 0;
    let readings = isKnown ? this.readingsByTerm.get(term) : this.readingsByUnknownWord.get(word);
    if (readings !== undefined) return readings;
    readings = this.expandTerm(term, 0, false);
    if (isKnown) this.readingsByTerm.set(term, readings);
    else {
      readings = readings.concat(this.analyseWord(word));
      this.readingsByUnknownWord.set(word, readings);
    }
    return readings;
  }

  /** Returns the readings of `term` and of its broader terms, other than those that no name has. */
  private expandTerm(term: number, distance: number, isCorrection: boolean): Reading[] {
    const { rules, index } = this.terminology;
    const readings: Reading[] = [];
    const ownId = index.getTermId(term);
    if (ownId >= 0) readings.push({ termId: ownId, distance, isCorrection, isResidual: false });
    const broaderTerms = rules.getBroaderTerms(term);
    for (let rank = 0; rank < broaderTerms.length; rank++) {
      const termId = index.getTermId(broaderTerms[rank]);
      const isResidual = (rules.getFlags(broaderTerms[rank]) & ~rules.getFlags(term) & termFlag.neutral) !== 0;
      if (termId >= 0) readings.push({ termId, distance: distance + 1 + rank / 4, isCorrection, isResidual });
    }
    return readings;
  }

  /** Returns the readings of a word that no name has: its parts, or else its one likely correction. */
  private analyseWord(word: string): Reading[] {
    const { rules } = this.terminology;
    const folded = stripAccents(word);
    for (let length = 2; length <= Math.min(maxPrefixLength, folded.length - minRootLength); length++) {
      const flags = rules.flagsByWord.get(hashText(folded, 0, length));
      if ((flags & wordFlag.prefix) === 0) continue;
      const [prefix, root] = [folded.slice(0, length), folded.slice(length)].map((part) => rules.getWordTerm(part));
      if (this.terminology.getUsage(root) === 0) continue;
      if (flags & wordFlag.transparentPrefix) return this.expandTerm(root, 1, false);
      const areSites = (rules.getFlags(prefix) & rules.getFlags(root) & termFlag.site) !== 0;
      // Any other prefix changes the root's meaning, and is not a misspelling.
      return areSites ? [...this.expandTerm(prefix, 1, false), ...this.expandTerm(root, 1.25, false)] : [];
    }
    // A compound is a kind of its last part: "chondrofibrosarcome".
    for (
      let end = folded.indexOf("o", 3);
      end >= 0 && end < folded.length - minHeadLength;
      end = folded.indexOf("o", end + 1)
    ) {
      const head = rules.getWordTerm(folded.slice(end + 1));
      if (this.terminology.getUsage(head) !== 0) return this.expandTerm(head, 1, false);
    }
    let correction: number | undefined;
    for (const stemHash of hashTypoCorrections(stemWord(word))) {
      const term = rules.getStemTerm(stemHash);
      if (term === correction || this.terminology.getUsage(term) === 0) continue;
      if (correction !== undefined) return [];
      correction = term;
    }
    return correction === undefined ? [] : this.expandTerm(correction, 0, true);
  }
}

/** Adds the readings of the query's term whose bit is `mask`. Only ICD-10 has names for broader terms. */
function addReadings(
  { system, mentionMask, termIds, matches }: Query,
  readings: readonly Reading[],
  mask: number,
): void {
  for (const { termId, distance, isCorrection, isResidual } of readings) {
    if ((distance > 0 && system !== "ICD10") || (isCorrection && (mask & mentionMask) === 0)) continue;
    const match = {
      mask,
      distance,
      correctionCount: Number(isCorrection),
      residualCount: Number(isResidual),
      missingTermId: -1,
    };
    const index = termIds.indexOf(termId);
    if (index >= 0) matches[index] = mergeMatches(matches[index], match, mentionMask);
    else matches[termIds.push(termId) - 1] = match;
  }
}

/** Of two occurrences of a term, one inside the mention excludes one outside it, and a closer one a broader one. */
function mergeMatches(earlier: Match, later: Match, mentionMask: number): Match {
  const isEarlierInside = (earlier.mask & mentionMask) !== 0;
  if (isEarlierInside !== ((later.mask & mentionMask) !== 0)) return isEarlierInside ? earlier : later;
  if (earlier.distance !== later.distance) return later.distance < earlier.distance ? later : earlier;
  return { ...earlier, mask: earlier.mask | later.mask };
}

/**
 * Returns the bit of the site that only qualifiers separate from the term `start`, in the direction `step`, as in "abcès
 * profond de la cuisse". Returns 0 if there is none.
 */
function findAdjacentSite(terms: readonly TermOccurrence[], start: number, step: 1 | -1): number {
  for (let position = start + step; position >= 0 && position < terms.length; position += step) {
    const { flags } = terms[position];
    if ((flags & (termFlag.neutral | termFlag.course)) === 0) return flags & termFlag.site ? 1 << position : 0;
  }
  return 0;
}
