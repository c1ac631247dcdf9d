import { sortShortList } from "../../../core/collections.ts";
import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import type { ConceptLink } from "../../entity.ts";
import type { CandidateConcept } from "./ranking.ts";

/** A link with a lower probability is not reported. */
export const minLinkScore = 0.5;
/** A candidate whose `matchScore` is this much lower is e times less likely. */
const softmaxTemperature = 0.01;
const resolvedTieScore = 0.8;

/** The result of linking a mention to one source. */
interface SourceResult {
  readonly best: CandidateConcept;
  readonly score: number;
  /** The candidates that score about as high as `best`, itself included. Document context may resolve the tie. */
  readonly tied: readonly CandidateConcept[];
}

/** The result of linking a mention, independent of its document. */
export interface MentionLinkResult {
  readonly links: readonly ConceptLink[];
  /** The concept index of each of `links`. */
  readonly concepts: readonly number[];
  readonly isConfident: boolean;
  /** One for each source, best first. Undefined unless a source has a tie to resolve. */
  readonly sourceResults: readonly SourceResult[] | undefined;
}

const emptyResult: MentionLinkResult = { links: [], concepts: [], isConfident: false, sourceResults: undefined };

/** `candidates` are sorted best first. */
export function computeLinkResult(
  vocabulary: Vocabulary,
  candidates: readonly CandidateConcept[],
  minScore: number,
): MentionLinkResult {
  if (candidates.length === 0) return emptyResult;
  const sourceResults: SourceResult[] = [];
  for (let source = 0; source < vocabulary.sources.length; source++) {
    const sourceCandidates = candidates.filter(({ name }) => vocabulary.getSource(name) === source);
    if (sourceCandidates.length > 0) sourceResults.push(scoreSourceCandidates(vocabulary, sourceCandidates));
  }
  sortShortList(sourceResults, (a, b) => b.score - a.score);
  const links: ConceptLink[] = [];
  const concepts: number[] = [];
  let isTied = false;
  for (const { best, score, tied } of sourceResults) {
    isTied ||= score < minScore && tied.length > 0;
    if (score < minScore) continue;
    links.push(createLink(vocabulary, best, score));
    concepts.push(best.concept);
  }
  if (links.length === 0 && !isTied) return emptyResult;
  // `slice` drops the array's spare capacity, since the links are cached.
  return {
    links: links.slice(),
    concepts,
    isConfident: sourceResults[0].score >= minLinkScore,
    sourceResults: isTied ? sourceResults : undefined,
  };
}

/** Resolves each tie in which exactly one candidate is linked elsewhere in the document. The best link comes first. */
export function resolveTiedLinks(
  vocabulary: Vocabulary,
  { links, sourceResults = [] }: MentionLinkResult,
  isLinked: (concept: number) => boolean,
  minScore: number,
): readonly ConceptLink[] {
  let resolvedLinks = links;
  for (const { score, tied } of sourceResults) {
    const linkedCandidates = score < minScore ? tied.filter(({ concept }) => isLinked(concept)) : [];
    if (linkedCandidates.length === 1)
      resolvedLinks = [...resolvedLinks, createLink(vocabulary, linkedCandidates[0], resolvedTieScore)];
  }
  return resolvedLinks === links ? links : resolvedLinks.toSorted((a, b) => b.score - a.score);
}

function scoreSourceCandidates(
  { concepts: { ids } }: Vocabulary,
  candidates: readonly CandidateConcept[],
): SourceResult {
  const best = candidates[0];
  const tied: CandidateConcept[] = [];
  let normalizer = 0;
  for (const candidate of candidates) {
    if (candidate !== best && isSubcode(ids.get(candidate.concept), ids.get(best.concept))) continue;
    normalizer += Math.exp((candidate.matchScore - best.matchScore) / softmaxTemperature);
    if (candidate.matchScore > best.matchScore - 5 * softmaxTemperature && candidate.kind !== "similar")
      tied.push(candidate);
  }
  return { best, score: Math.min(99, Math.floor((100 * best.matchScore) / normalizer + 1e-6)) / 100, tied };
}

/** In ICD and ATC a longer code refines a shorter one, so the two do not compete. */
function isSubcode(id: string, parentId: string): boolean {
  return id.length > parentId.length && id.startsWith(parentId) && /(?:^|:)[A-Z]\d\d[.\dA-Z+]{1,4}$/.test(id);
}

export function createLink(
  vocabulary: Vocabulary,
  { concept, name: nameIndex, kind, via }: CandidateConcept,
  score: number,
): ConceptLink {
  const name = vocabulary.lexicon.names.get(nameIndex);
  return {
    id: vocabulary.concepts.ids.get(concept),
    label: vocabulary.getLabel(concept) ?? name,
    score,
    match: via === undefined ? { kind, name } : { kind, name, via },
  };
}
