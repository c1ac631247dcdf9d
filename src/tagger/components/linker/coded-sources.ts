import {
  ancestorLengths,
  type CodeSystem,
  codePatterns,
  codeSystems,
  getCategory,
  getCode,
} from "../../../terminology/builtin/code-systems.ts";
import type { CodeMatch, Coder } from "../../../terminology/builtin/coder.ts";
import type { Concepts } from "../../../terminology/concepts.ts";
import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import type { TextList } from "../../../text/text-list.ts";
import { Tokenizer } from "../../../text/tokens.ts";
import type { WordTable } from "../../../text/words.ts";
import type { ConceptLink } from "../../entity.ts";
import { createCodeLink } from "./code-linker.ts";

/** The prefixes that name a code system, as users and Athena write them, in order of preference. */
const standardPrefixes: Readonly<Record<CodeSystem, readonly string[]>> = {
  ICD10: ["CIM10:", "ICD10:", "ICD10CM:", "ICD10GM:", "CIM:"],
  ATC: ["ATC:"],
  LOINC: ["LOINC:"],
};
/** Any other prefix, or none, is recognized if this fraction of a sample of its concepts have the expected names. */
const minAgreement = 0.2;
const sampleSize = 40;
/** These match types do not establish that two names of a classification have the same code. */
const approximateKinds: readonly string[] = ["stem", "similar"];

interface SourceLink {
  readonly source: number;
  readonly link: ConceptLink;
}

/** The user's vocabularies whose ids are ICD-10, ATC or LOINC codes, to which the built-in names also apply. */
export class CodedSources {
  /** The systems whose codes the vocabularies have. */
  readonly systems: readonly CodeSystem[];
  private readonly vocabulary: Vocabulary;
  /** By source: the prefixes of each system's ids. */
  private readonly prefixesBySource: Readonly<Record<CodeSystem, readonly string[]>>[] = [];
  private readonly linksByMatch = new WeakMap<CodeMatch, readonly SourceLink[]>();

  constructor(vocabulary: Vocabulary, coder: Coder, table: WordTable) {
    this.vocabulary = vocabulary;
    const tokenizer = new Tokenizer(table);
    const { concepts } = vocabulary;
    for (const { source, start, end } of listSourceRanges(concepts)) {
      const sample = sampleRange(start, end);
      const usedPrefixes = collectPrefixes(concepts.ids, start, end);
      const firstPrefix = getPrefix(concepts.ids.get(start));
      const prefixes = { ...standardPrefixes };
      for (const system of codeSystems) {
        const isAgreeing = (concept: number): boolean => hasExpectedName(vocabulary, concept, system, coder, tokenizer);
        prefixes[system] = prefixes[system].filter((prefix) => usedPrefixes.has(prefix));
        if (!prefixes[system].includes(firstPrefix) && sample.filter(isAgreeing).length >= minAgreement * sample.length)
          prefixes[system] = [firstPrefix, ...prefixes[system]];
      }
      this.prefixesBySource[source] = prefixes;
    }
    this.systems = codeSystems.filter((system) =>
      this.prefixesBySource.some((prefixes) => prefixes[system].length > 0),
    );
  }

  /** Removes the ICD-10 and ATC links that are not of `system`: a drug is never a disease. */
  excludeOtherSystems(links: readonly ConceptLink[], system: CodeSystem | undefined): readonly ConceptLink[] {
    const isExcluded = ({ id }: ConceptLink): boolean =>
      (this.isInSystem(id, "ICD10") || this.isInSystem(id, "ATC")) && !(system && this.isInSystem(id, system));
    return links.some(isExcluded) ? links.filter((link) => !isExcluded(link)) : links;
  }

  /**
   * Returns `links` with the concept that has the code of `match` in each vocabulary. A vocabulary's own name for the
   * mention has priority, unless `match` also covers the mention's context. Its approximate matches are removed.
   */
  mergeLinks(links: readonly ConceptLink[], match: CodeMatch | undefined, system: CodeSystem): readonly ConceptLink[] {
    const isApproximate = ({ id, match }: ConceptLink): boolean =>
      system !== "LOINC" && approximateKinds.includes(match.kind) && this.isInSystem(id, system);
    if (match === undefined && !links.some(isApproximate)) return links;
    const merged = links.filter((link) => !isApproximate(link));
    if (match === undefined) return merged;
    const sources = merged.map(({ id }) => this.getSource(id));
    for (const { source, link } of this.linksByMatch.getOrInsertComputed(match, () => this.findLinks(match, system))) {
      const index = sources.indexOf(source);
      if (index < 0) merged.push(link);
      else if (merged[index].id !== link.id && this.isOverridden(merged[index], match, system)) merged[index] = link;
    }
    return merged.sort((a, b) => b.score - a.score);
  }

  private isOverridden({ id, match: { kind, via } }: ConceptLink, match: CodeMatch, system: CodeSystem): boolean {
    if (approximateKinds.includes(kind)) return true;
    // Only the unit distinguishes the LOINC codes that share a name.
    return this.isInSystem(id, system) && (via !== undefined || match.via !== undefined || system === "LOINC");
  }

  private getSource(id: string): number {
    const { concepts } = this.vocabulary;
    return concepts.sourceByConcept[concepts.indexOf(id)];
  }

  private isInSystem(id: string, system: CodeSystem): boolean {
    return (
      this.systems.includes(system) &&
      codePatterns[system].test(getCode(id)) &&
      this.prefixesBySource[this.getSource(id)][system].includes(getPrefix(id))
    );
  }

  private findLinks(match: CodeMatch, system: CodeSystem): SourceLink[] {
    const { code } = match;
    const ancestors = ancestorLengths[system].map((length) => code.slice(0, length));
    return this.prefixesBySource.flatMap((prefixes, source) => {
      if (prefixes[system].length === 0) return [];
      const concept = this.findConcept(source, system, [code, code.replace(".", "")]);
      // A list of drugs often has no row for their classes.
      const member =
        concept ?? (system === "ATC" ? this.findConcept(source, system, listFirstMembers(code)) : undefined);
      const found = member ?? this.findConcept(source, system, ancestors);
      if (found === undefined) return [];
      const id = this.vocabulary.concepts.ids.get(found);
      const link =
        member === concept
          ? createCodeLink(match, id, this.vocabulary.getLabel(found) ?? match.label)
          : createCodeLink(match, getPrefix(id) + code, match.label);
      return { source, link };
    });
  }

  /** Returns the concept of the first of `codes` that the source has. */
  private findConcept(source: number, system: CodeSystem, codes: readonly string[]): number | undefined {
    const { concepts } = this.vocabulary;
    return codes
      .flatMap((code) => this.prefixesBySource[source][system].map((prefix) => concepts.indexOf(prefix + code)))
      .find((concept) => concept >= 0 && concepts.sourceByConcept[concept] === source);
  }
}

/** Returns the codes that the first substances of an ATC class would have. A substance has none. */
function listFirstMembers(code: string): string[] {
  if (code.length === 5) return ["01", "02", "03"].map((number) => code + number);
  return code.length === 3 || code.length === 4 ? [..."ABC"].flatMap((letter) => listFirstMembers(code + letter)) : [];
}

function getPrefix(id: string): string {
  return id.slice(0, id.indexOf(":") + 1);
}

/** Returns the distinct prefixes of the ids `[start, end)`. */
function collectPrefixes(ids: TextList, start: number, end: number): Set<string> {
  const prefixes = new Set<string>();
  let prefixBytes: Uint8Array = new Uint8Array(0);
  for (let concept = start; concept < end; concept++) {
    // Most ids have the prefix of the previous one, and need not be decoded.
    if (prefixBytes.length > 0 && ids.startsWith(concept, prefixBytes)) continue;
    const prefix = getPrefix(ids.get(concept));
    prefixes.add(prefix);
    if (prefix !== "") prefixBytes = Buffer.from(prefix);
  }
  return prefixes;
}

/** Returns the concepts `[start, end)` of each source. A source's concepts have consecutive indices. */
function listSourceRanges({ ids, sourceByConcept }: Concepts): { source: number; start: number; end: number }[] {
  const sources = sourceByConcept.subarray(0, ids.size);
  const ranges = [];
  for (let start = 0, end = 0; start < ids.size; start = end) {
    end = sources.lastIndexOf(sources[start]) + 1;
    ranges.push({ source: sources[start], start, end });
  }
  return ranges;
}

/** Returns at most `sampleSize` evenly spaced integers of `[start, end)`. */
function sampleRange(start: number, end: number): number[] {
  const count = Math.min(sampleSize, end - start);
  return Array.from({ length: count }, (_, index) => start + Math.floor((index * (end - start)) / count));
}

/** Whether the terminology codes the concept's first name in the category of the concept's id. */
function hasExpectedName(
  { concepts, lexicon }: Vocabulary,
  concept: number,
  system: CodeSystem,
  coder: Coder,
  tokenizer: Tokenizer,
): boolean {
  const code = getCode(concepts.ids.get(concept));
  if (!codePatterns[system].test(code)) return false;
  const tokens = tokenizer.tokenize(lexicon.names.get(concepts.firstNameByConcept[concept]));
  return coder
    .findCodes(tokens, { from: 0, to: tokens.count }, system)
    .some((match) => getCategory(system, match.code) === getCategory(system, code));
}
