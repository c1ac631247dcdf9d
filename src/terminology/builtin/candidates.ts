import { countBits, sortShortList } from "../../core/collections.ts";
import type { NameMatch } from "../lexicon.ts";
import type { MatchType } from "../match-type.ts";
import { getHighestBit, getLowestBit, isProperSubset } from "./masks.ts";
import { computeFeatures, countInformativeTerms, feature } from "./match-features.ts";
import { computeLogOdds } from "./match-weights.ts";
import type { Match, Query } from "./query.ts";
import type { Terminology } from "./terminology.ts";

/** A name that may stand for a mention. */
export interface Candidate {
  readonly name: number;
  readonly code: string;
  readonly match: Match;
  /** Against no link. */
  readonly odds: number;
  /** Whether the name has a term that the query lacks. */
  readonly hasMissingTerm: boolean;
  /** Whether the name lacks a term of the mention that may change the subcode. */
  readonly lacksInformativeTerm: boolean;
  /** Whether the name lacks any term of the mention, or has a broader one. */
  readonly isBroader: boolean;
  /** Whether the code is a neoplasm's, and the name has broader terms than the mention. */
  readonly isBroaderNeoplasm: boolean;
}

/**
 * Returns the candidates for `query`, best first, and then in the order of the terminology. `lexicalMatches` are the
 * lexicon's names for the mention, closest first.
 */
export function findCandidates(
  terminology: Terminology,
  query: Query,
  lexicalMatches: readonly NameMatch[],
): Candidate[] {
  const { system, mentionMask } = query;
  const candidates: Candidate[] = [];
  let closestType: MatchType | undefined;
  for (const { name, matchType } of lexicalMatches) {
    if (matchType === "word order" || matchType === "stem" || !terminology.isInSystem(name, system)) continue;
    closestType ??= matchType;
    if (matchType === closestType) addCandidate(candidates, terminology, query, name, createMatch(mentionMask));
  }
  const hasExactName = candidates.length > 0;
  const hasContext = countBits(mentionMask) < query.terms.length;
  if (hasExactName && !hasContext) return candidates;
  for (const name of terminology.index.findContainedNames(query.termIds, system === "ICD10" && !hasExactName)) {
    if (!terminology.isInSystem(name, system)) continue;
    const match = matchName(terminology, query, name);
    // A name that equals the mention competes only with those that also match its context.
    if (!hasExactName || isProperSubset(mentionMask, match.mask))
      addCandidate(candidates, terminology, query, name, match);
  }
  if (candidates.length < 2) return candidates;
  return sortShortList(excludeSecondarySites(excludeDominated(candidates), query.head), compareCandidates);
}

function compareCandidates(a: Candidate, b: Candidate): number {
  return b.odds - a.odds || a.name - b.name;
}

/** Appends the name to `candidates`, unless it cannot stand for the mention. */
function addCandidate(
  candidates: Candidate[],
  terminology: Terminology,
  query: Query,
  name: number,
  match: Match,
): void {
  const features = computeFeatures(terminology, query, name, match);
  if (features === undefined) return;
  const informativeCount = countInformativeTerms(features);
  const otherCount = features[feature.inert] + features[feature.neutral] + features[feature.negated];
  candidates.push({
    name,
    code: terminology.getCode(terminology.getConcept(name)),
    match,
    odds: Math.exp(computeLogOdds(features, query.system)),
    hasMissingTerm: match.missingTermId >= 0,
    lacksInformativeTerm: informativeCount > 0,
    isBroader: informativeCount + otherCount + match.distance > 0,
    isBroaderNeoplasm: features[feature.neoplasmDistance] > 0,
  });
}

function createMatch(mask: number): Match {
  return { mask, distance: 0, correctionCount: 0, residualCount: 0, missingTermId: -1 };
}

function matchName({ index }: Terminology, { termIds, matches }: Query, name: number): Match {
  const { starts, items } = index.data.termIdsByName;
  const total = createMatch(0);
  for (let offset = starts[name]; offset < starts[name + 1]; offset++) {
    const position = termIds.indexOf(items[offset]);
    if (position < 0) {
      total.missingTermId = items[offset];
      continue;
    }
    const match = matches[position];
    total.mask |= match.mask;
    total.distance += match.distance;
    total.correctionCount += match.correctionCount;
    total.residualCount += match.residualCount;
  }
  return total;
}

function excludeDominated(candidates: readonly Candidate[]): Candidate[] {
  const retained: Candidate[] = [];
  for (const candidate of candidates) {
    let index = 0;
    while (index < candidates.length && !dominates(candidates[index], candidate)) index++;
    if (index === candidates.length) retained.push(candidate);
  }
  return retained;
}

/**
 * Whether `b` matches some of the terms of `a`, and less closely. A name with broader terms dominates only those that
 * are broader still: "cancer de l'estomac" dominates "cancer digestif" for a cancer of the pylorus.
 */
function dominates(a: Candidate, b: Candidate): boolean {
  if (a.hasMissingTerm) return false;
  const { mask, distance, residualCount } = a.match;
  const otherDistance = b.match.distance + (b.hasMissingTerm ? 1 : 0);
  if (mask === b.match.mask) return residualCount === 0 && distance < otherDistance;
  return isProperSubset(b.match.mask, mask) && (a.isBroaderNeoplasm || distance <= otherDistance);
}

/** In "cancer du sein métastases hépatiques", the primary site is the one next to the head, and it gives the code. */
function excludeSecondarySites(candidates: Candidate[], head: number): Candidate[] {
  const primary = candidates.find((candidate) => countBits(candidate.match.mask) > 1 && isPrimary(candidate, head));
  if (primary === undefined) return candidates;
  const { mask } = primary.match;
  return candidates.filter(
    (candidate) => candidate.code[0] !== "C" || isPrimary(candidate, head) || (candidate.match.mask & mask) === mask,
  );
}

/** Whether the candidate is a primary cancer whose terms are adjacent and include the head. */
function isPrimary({ code, match: { mask } }: Candidate, head: number): boolean {
  return (
    code[0] === "C" &&
    code < "C76" &&
    (mask & (1 << head)) !== 0 &&
    countBits(mask) === getHighestBit(mask) - getLowestBit(mask) + 1
  );
}
