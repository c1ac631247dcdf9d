import type { ConjunctCandidate } from "../candidates/candidates.ts";
import type { Query } from "../candidates/query.ts";
import { isA } from "../ontology-index/hierarchy.ts";
import { cue } from "../parsing/cues.ts";
import { type FieldDoc, type FieldRange, modality } from "../parsing/field-doc.ts";
import { hasEnding, isVerb } from "../parsing/verbs.ts";
import { isExhaustive, type LiteralDefinition } from "./literal.ts";

/** Returns the ranges of the defining sentence whose meaning no selected conjunct expresses. */
export function findUnmappedRanges(
  query: Query,
  selected: readonly ConjunctCandidate[],
  literal: LiteralDefinition,
): FieldRange[] {
  const { text, parse } = query;
  const isMapped = new Uint8Array(text.tokenCount).fill(1, 0, parse.start);
  const setMapped = ({ from, to }: FieldRange): void => void isMapped.fill(1, from, to);
  const asserted = new Set(selected);
  for (const candidate of asserted)
    for (const nestedCandidate of literal.nested.get(candidate) ?? []) asserted.add(nestedCandidate);
  for (const link of parse.unresolvedLinks) setMapped(link);
  for (const [clause, candidate] of literal.candidateByClause) {
    const { link, roles, filler } = clause;
    const { hierarchy } = query.ontologyIndex;
    if (![...asserted].some(({ conjunct }) => hierarchy.entails(conjunct, candidate.conjunct))) continue;
    setMapped({
      from: roles.some((role) => isExhaustive(clause, role, query)) ? link.from : filler.from,
      to: filler.to,
    });
  }
  const isCovered = isMapped.slice();
  for (const candidate of asserted) {
    for (const { from, to } of findCandidateRanges(candidate, query)) {
      isCovered.fill(1, from, to);
      if (to <= parse.headEnd || (candidate.role !== isA && endsName(text, from, to))) setMapped({ from, to });
    }
  }
  [...asserted].flatMap((candidate) => findPolarityRanges(candidate, query)).forEach(setMapped);
  // "Liver" does not map any token of "liver capsule".
  for (const phrase of findCoveredPhrases(text, isCovered)) setMapped(phrase);
  return collectUnmappedRanges(text, isMapped);
}

/**
 * Returns the ranges that state whether a restriction's filler is present: "-positive", "lacks", "does not express".
 */
function findPolarityRanges({ role, target }: ConjunctCandidate, { text, ontologyIndex }: Query): FieldRange[] {
  if (role === isA) return [];
  const isAbsence = (ontologyIndex.getRoleModalities(role) & modality.negated) !== 0;
  return target.mentions
    .filter(({ doc }) => doc === text)
    .flatMap(({ from, to }) => {
      const suffix = text.getTokenText(to) === "-" ? to + 1 : to;
      if (text.hasCue(suffix, isAbsence ? cue.negativeSuffix : cue.positiveSuffix)) return { from, to: suffix + 1 };
      const negationToken = [from - 1, from - 2].find((token) => text.hasCue(token, cue.negation));
      const isDirect =
        negationToken === from - 1 ||
        text.hasCue(from - 1, cue.article | cue.of) ||
        text.hasCue(from - 3, cue.auxiliary);
      return isAbsence && negationToken !== undefined && isDirect ? { from: negationToken, to: from } : [];
    });
}

/** Yields the phrases of the defining sentence in which `isCovered` is set for every word. */
function* findCoveredPhrases(text: FieldDoc, isCovered: Uint8Array): Generator<FieldRange> {
  for (let from = 0, to = 0; from < text.definingEnd; from = ++to) {
    while (text.extendsPhrase(to)) to++;
    if (isCovered.subarray(from, to).every((flag, offset) => flag === 1 || text.isPunctuation(from + offset)))
      yield { from, to };
  }
}

/** A multi-word name is rarely the prefix of a longer one, and a participle starts a new clause. */
function endsName(text: FieldDoc, from: number, to: number): boolean {
  return to - from > 1 || !text.isContent(to) || hasEnding(text, to, "participle");
}

function findCandidateRanges(
  { role, target }: ConjunctCandidate,
  { text, mentions, ontologyIndex }: Query,
): FieldRange[] {
  if (role !== isA) return target.anchors.filter(({ doc }) => doc === text);
  const ancestors = ontologyIndex.hierarchy.getAncestors(target.id);
  const ancestorMentions = mentions.filter((mention) => mention.doc === text && ancestors.includes(mention.target));
  const sharedWordRanges = text.words.flatMap((word, from) =>
    target.best.words.includes(word) ? { from, to: from + 1 } : [],
  );
  return [...ancestorMentions, ...sharedWordRanges].filter((range) => text.getModality(range) === 0);
}

function startsClause(text: FieldDoc, token: number): boolean {
  if (text.hasCue(token, cue.and))
    return isVerb(text, token + 1) || text.hasCue(token + 1, cue.auxiliary | cue.negation);
  return /^[,;:()]$/.test(text.getTokenText(token)) || text.hasCue(token, cue.relative);
}

function collectUnmappedRanges(text: FieldDoc, isMapped: Uint8Array): FieldRange[] {
  const ranges: { from: number; to: number }[] = [];
  let currentRange: { from: number; to: number } | undefined;
  for (let token = 0; token < text.definingEnd; token++) {
    if (isMapped[token] || startsClause(text, token)) currentRange = undefined;
    else if (text.isContent(token) || text.hasCue(token, cue.hedge | cue.negation)) {
      if (currentRange === undefined) ranges.push({ from: token, to: token });
      currentRange = ranges[ranges.length - 1];
      currentRange.to = token + 1;
    }
  }
  return ranges;
}
