import { countBits } from "../../core/collections.ts";
import { termFlag } from "../terms/rules.ts";
import type { CodeSystem } from "./code-systems.ts";
import { getHighestBit, getLowestBit, isBetweenBits } from "./masks.ts";
import type { Match, Query } from "./query.ts";
import { encodeCategory } from "./statistics.ts";
import { getNameBit, getUsageBit, type Terminology } from "./terminology.ts";

/**
 * The index of each feature in the vector that describes how a name matches a mention. A feature is a count, a log-odds,
 * or 0 or 1. The first ten count the extra terms, which the mention has and the name lacks, by kind.
 */
export const feature = {
  /** It never changes the code: "left", "severe". */
  inert: 0,
  /** It seldom changes the code: "diffuse", a salt, a strength. */
  neutral: 1,
  /** "Acute" or "chronic". */
  course: 2,
  /** It belongs to another chapter than the name's code: "congenital", "eye drops". */
  decisive: 3,
  negated: 4,
  /** It is in another clause. */
  detached: 5,
  site: 6,
  /** It is a name by itself. */
  name: 7,
  known: 8,
  unknown: 9,

  bias: 10,
  /** The name has the mention's terms and no other. */
  complete: 11,
  /** The name has a term that the mention lacks. */
  missing: 12,
  missingStability: 13,
  /** The `NameStatistics` of the name, its concept and the extra terms. */
  nameSiteStability: 14,
  conceptSiteStability: 15,
  nameStability: 16,
  conceptStability: 17,
  termStability: 18,
  /** The concept's stability against qualifiers, and its site stability against words that may be unlisted sites. */
  qualifierStability: 19,
  hiddenSiteStability: 20,
  /** Extra terms that another name of the same category has. */
  sharesCategory: 21,
  /** The log of the fraction of each extra term's categories that are in the code's chapter. */
  chapterAffinity: 22,
  /** The name has only a site and a word such as "disease", and the mention says more. */
  generic: 23,
  /** The name has a site, and the mention has another. */
  otherSite: 24,
  /** The name is a status (chapter Z), and the mention says more. */
  status: 25,
  missesHead: 26,
  missesFirstClause: 27,
  /** The name's terms after the first, up to two. */
  length: 28,
  /** How much broader the name's terms are than the mention's. */
  distance: 29,
  /** The name is that of an organ's other diseases, and stands for a more precise lesion. */
  residual: 30,
  /** `distance` again, for a neoplasm's code, which depends on little but the organ. */
  neoplasmDistance: 31,
  correction: 32,
  foreign: 33,
  /** The name's terms that are next to the mention. */
  context: 34,
} as const;

export type FeatureName = keyof typeof feature;

export const featureNames = Object.keys(feature) as readonly FeatureName[];

const neutralFlagsBySystem: Readonly<Record<CodeSystem, number>> = {
  ICD10: termFlag.neutral | termFlag.scale | termFlag.number,
  ATC: termFlag.neutral | termFlag.drugQualifier | termFlag.number,
  LOINC: termFlag.measurementQualifier,
};
/** The ATC groups of drugs for local use. */
const topicalCodePattern = /^(?:A01|C05|D|G01|M02|N01B|P03|R01|S)/;

const features = new Float64Array(featureNames.length);

/** Returns the number of extra terms that may change the subcode. */
export function countInformativeTerms(vector: Float64Array): number {
  return (
    vector[feature.course] +
    vector[feature.decisive] +
    vector[feature.detached] +
    vector[feature.site] +
    vector[feature.name] +
    vector[feature.known] +
    vector[feature.unknown]
  );
}

/** Returns a feature vector that the next call overwrites, or undefined if the name cannot stand for the mention. */
export function computeFeatures(
  terminology: Terminology,
  query: Query,
  name: number,
  match: Match,
): Float64Array | undefined {
  const { terms, mentionMask, head } = query;
  const { mask, missingTermId, distance } = match;
  if ((mask & mentionMask) === 0) return undefined;
  const concept = terminology.getConcept(name);
  const code = terminology.getCode(concept);
  const contextCount = countBits(mask & ~mentionMask);
  // A history or a risk of a disorder has a Z code, but the assertion is what records it.
  if (contextCount > 0 && query.system === "ICD10" && code[0] === "Z") return undefined;
  features.fill(0);
  if (!addExtraTerms(terminology, query, mask, code)) return undefined;
  const informativeCount = countInformativeTerms(features);
  const missingCount = missingTermId < 0 ? 0 : 1;
  // With both an extra and a missing term, the name is a sibling of the mention.
  if (missingCount > 0 && informativeCount + features[feature.negated] + distance > 0) return undefined;
  addStabilities(terminology, name, concept, missingTermId);
  if (informativeCount > features[feature.course]) {
    features[feature.generic] = Number((mask & ~query.genericMask) === 0);
    features[feature.otherSite] = Number(features[feature.site] > 0 && (mask & query.siteMask) !== 0);
    features[feature.status] = Number(code[0] === "Z");
  }
  features[feature.bias] = 1;
  features[feature.complete] = Number(informativeCount + missingCount + distance === 0);
  features[feature.missing] = missingCount;
  features[feature.missesHead] = Number(head >= 0 && (mask & (1 << head)) === 0);
  features[feature.missesFirstClause] = Number(
    terms[getLowestBit(mask)].clause > terms[getLowestBit(mentionMask)].clause,
  );
  features[feature.length] = Math.max(0, Math.min(2, terminology.index.getTermCount(name) - 1 - missingCount));
  features[feature.distance] = distance;
  features[feature.residual] = match.residualCount;
  if (distance > 0 && isNeoplasm(code)) features[feature.neoplasmDistance] = distance;
  features[feature.correction] = match.correctionCount;
  features[feature.foreign] = Number(terminology.isForeign(name));
  features[feature.context] = contextCount;
  return features;
}

function isNeoplasm(code: string): boolean {
  return code >= "C" && code < "D49";
}

/** Sets the stabilities of the name and its concept against the kinds of extra terms that have been counted. */
function addStabilities({ data }: Terminology, name: number, concept: number, missingTermId: number): void {
  const { statistics } = data;
  if (missingTermId >= 0) features[feature.missingStability] = statistics.stabilityByTermId[missingTermId];
  if (features[feature.site] > 0) {
    features[feature.nameSiteStability] = statistics.siteStabilityByName[name];
    features[feature.conceptSiteStability] = statistics.siteStabilityByConcept[concept];
  }
  if (features[feature.name] + features[feature.known] + features[feature.unknown] > 0) {
    features[feature.nameStability] = statistics.stabilityByName[name];
    features[feature.conceptStability] = statistics.stabilityByConcept[concept];
    features[feature.hiddenSiteStability] = statistics.siteStabilityByConcept[concept];
  }
  if (features[feature.neutral] + features[feature.course] > 0)
    features[feature.qualifierStability] = statistics.stabilityByConcept[concept];
}

/** Counts the terms outside `mask`. Returns false if one separates the mention from the context in `mask`. */
function addExtraTerms(terminology: Terminology, query: Query, mask: number, code: string): boolean {
  const { system, terms, mentionMask, requiredMask } = query;
  const firstClause = terms[getLowestBit(mask)].clause;
  const lastClause = terms[getHighestBit(mask)].clause;
  for (let position = 0; position < terms.length; position++) {
    const bit = 1 << position;
    const isRequired = (requiredMask & bit) !== 0;
    const isInGap = (mentionMask & bit) === 0 && isBetweenBits(position, mask | mentionMask);
    if (mask & bit || !(isRequired || isInGap)) continue;
    const { term, flags, clause } = terms[position];
    const kind = classifyExtraTerm(terminology, system, term, flags, code, clause < firstClause || clause > lastClause);
    if (isRequired) features[kind]++;
    if (kind === feature.inert || kind === feature.neutral || kind === feature.negated) continue;
    if (kind !== feature.course && isInGap) return false;
    if (isRequired && system === "ICD10") addTermStatistics(terminology, term, code);
  }
  return true;
}

function addTermStatistics({ index, data: { statistics } }: Terminology, term: number, code: string): void {
  const termId = index.getTermId(term);
  if (termId < 0) return;
  const { starts, items: categories } = statistics.categoriesByTermId;
  const category = encodeCategory(code);
  const chapterStart = category - (category % 100);
  let chapterCount = 0;
  for (let offset = starts[termId]; offset < starts[termId + 1]; offset++) {
    if (categories[offset] >= chapterStart && categories[offset] < chapterStart + 100) chapterCount++;
    if (categories[offset] === category) features[feature.sharesCategory]++;
  }
  const categoryCount = starts[termId + 1] - starts[termId];
  features[feature.termStability] += statistics.stabilityByTermId[termId];
  features[feature.chapterAffinity] += Math.log((chapterCount + 0.5) / (categoryCount + 2)) - Math.log(0.25);
}

/** Returns the feature that counts the extra term. */
function classifyExtraTerm(
  terminology: Terminology,
  system: CodeSystem,
  term: number,
  flags: number,
  code: string,
  isDetached: boolean,
): number {
  if (system === "ATC" && flags & termFlag.topical)
    return topicalCodePattern.test(code) ? feature.neutral : feature.decisive;
  if (flags & termFlag.inert && system !== "LOINC") return feature.inert;
  if (flags & neutralFlagsBySystem[system]) return feature.neutral;
  if (system === "ICD10" && flags & termFlag.decisive)
    return terminology.rules.isInChapters(term, code) ? feature.neutral : feature.decisive;
  if (flags & termFlag.negated) return feature.negated;
  if (isDetached) return feature.detached;
  if (flags & termFlag.course) return feature.course;
  if (flags & termFlag.site) return feature.site;
  const usage = terminology.getUsage(term);
  if (usage & getNameBit(system)) return feature.name;
  return usage & getUsageBit(system) ? feature.known : feature.unknown;
}
