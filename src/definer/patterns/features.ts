import { findMaxValue, sampleEvenly, sumBy } from "../../core/collections.ts";
import { findTopK } from "../../ml/top-k.ts";
import type { Id } from "../../owl/model/syntax.ts";
import type { ConjunctCandidate } from "../candidates/candidates.ts";
import type { Query } from "../candidates/query.ts";
import type { SimilarityStats } from "../candidates/similarity.ts";
import { isA } from "../ontology-index/hierarchy.ts";
import { cue } from "../parsing/cues.ts";
import { defineFeature, type NamedFeature, notApplicable } from "../ranking/features.ts";
import type { PatternCandidate, PatternCandidateSet } from "./candidates.ts";
import { matchLevel, type SlotFiller } from "./fillers.ts";
import { findRolePath, isAtomic, listFlatConjuncts, listShapeClasses, type Pattern } from "./pattern.ts";
import type { PatternIndex } from "./pattern-index.ts";
import type { Template } from "./template.ts";

/** The data that the features of one term's candidates share. */
export class PatternContext {
  readonly candidates: PatternCandidateSet;
  readonly query: Query;
  readonly index: PatternIndex;
  /** The most probable parents, by the conjunct ranker. */
  readonly parents: readonly ConjunctCandidate[];
  readonly candidatesByKey: ReadonlyMap<string, PatternCandidate[]>;
  private readonly values = new Map<object, Map<object | undefined, number>>();
  private readonly similarities = new Map<Pattern, SimilarityStats>();

  constructor(candidates: PatternCandidateSet) {
    this.candidates = candidates;
    this.query = candidates.conjuncts.query;
    this.index = candidates.index;
    this.parents = findTopK(candidates.conjuncts.all, 3, ({ role, statedProbability }) =>
      role === isA ? statedProbability : 0,
    );
    this.candidatesByKey = Map.groupBy(candidates.all, ({ key }) => key);
  }

  /** Returns the result of `compute`, which is called once for each pair of `feature` and `key`. */
  memoize(feature: object, key: object | undefined, compute: () => number): number {
    return this.values.getOrInsertComputed(feature, () => new Map()).getOrInsertComputed(key, compute);
  }

  getInstanceSimilarity(pattern: Pattern): SimilarityStats {
    return this.similarities.getOrInsertComputed(pattern, () =>
      this.query.scorer.computeStats(this.index.statistics.sampleTerms(pattern)),
    );
  }

  /** Returns the mean of `getValue` over the probable parents, weighted by their probability. */
  averageOverParents(getValue: (parent: Id) => number): number {
    const total = sumBy(this.parents, ({ statedProbability }) => statedProbability) + 0.05;
    return sumBy(this.parents, ({ target, statedProbability }) => statedProbability * getValue(target.id)) / total;
  }

  getDefinedFraction(terms: readonly Id[]): number {
    return terms.length === 0
      ? notApplicable
      : sumBy(terms, (id) => Number(this.index.definitions.has(id))) / terms.length;
  }

  getSiblings(parent: Id): readonly Id[] {
    return sampleEvenly(this.query.ontologyIndex.hierarchy.getChildren(parent), 30);
  }
}

type PatternFeature = (candidate: PatternCandidate, context: PatternContext) => number;

function defineTermFeature(name: string, compute: (context: PatternContext) => number): NamedFeature<PatternFeature> {
  return defineFeature(name, (_, context) => context.memoize(compute, undefined, () => compute(context)));
}

function defineShapeFeature(
  name: string,
  compute: (pattern: Pattern, context: PatternContext) => number,
): NamedFeature<PatternFeature> {
  return defineFeature(name, ({ pattern }, context) =>
    context.memoize(compute, pattern, () => compute(pattern, context)),
  );
}

function defineTemplateFeature(
  name: string,
  compute: (template: Template, pattern: Pattern, context: PatternContext) => number,
): NamedFeature<PatternFeature> {
  return defineFeature(name, ({ template, pattern }, context) =>
    template === undefined ? notApplicable : compute(template, pattern, context),
  );
}

/** The value is the minimum over the slots. */
function defineSlotFeature(
  name: string,
  compute: (filler: SlotFiller, context: PatternContext, candidate: PatternCandidate, slot: number) => number,
): NamedFeature<PatternFeature> {
  return defineFeature(name, (candidate, context) =>
    candidate.fillers.reduce((min, filler, slot) => Math.min(min, compute(filler, context, candidate, slot)), Infinity),
  );
}

/** How likely the term is to have any logical definition. */
const termFeatures = [
  defineTermFeature("definedFraction", ({ index }) => index.definitions.size / index.namespace.classes.length),
  defineTermFeature("definedNeighbours", (context) => context.getDefinedFraction(context.candidates.neighbours)),
  defineTermFeature("definedCloseNeighbours", (context) =>
    context.getDefinedFraction(context.candidates.neighbours.slice(0, 4)),
  ),
  defineTermFeature("definedNearest", (context) =>
    context.getDefinedFraction(context.candidates.neighbours.slice(0, 1)),
  ),
  defineTermFeature("nearestSimilarity", ({ candidates, query }) =>
    findMaxValue(candidates.neighbours, (id) => query.scorer.getSimilarity(id)),
  ),
  defineTermFeature("nearestUndefinedCosine", ({ candidates, query, index }) =>
    findMaxValue(candidates.neighbours, (id) => (index.definitions.has(id) ? 0 : query.scorer.getLabelCosine(id))),
  ),
  defineTermFeature("definedParents", (context) =>
    context.averageOverParents((id) => context.getDefinedFraction([id])),
  ),
  defineTermFeature("definedSiblings", (context) =>
    context.averageOverParents((id) => context.getDefinedFraction(context.getSiblings(id))),
  ),
  defineTermFeature("labelLength", ({ query }) => query.labelWords.length),
  defineTermFeature("isParseComplete", ({ query }) => Number(query.parse.isComplete)),
  defineTermFeature("hasHedge", ({ query: { text } }) => Number(text.hasCueInRange(0, text.definingEnd, cue.hedge))),
  defineTermFeature("maxMatchLevel", ({ candidates }) => findMaxValue(candidates.all, getMinLevel)),
];

/** How well the pattern suits the term, whatever its fillers. */
const shapeFeatures = [
  defineShapeFeature("instances", ({ instances }) => instances.length),
  defineShapeFeature("slots", ({ slotCount }) => slotCount),
  defineShapeFeature("isNested", ({ shape }) => Number(shape.restrictions.some(({ filler }) => !isAtomic(filler)))),
  defineShapeFeature("closeVote", (pattern, { candidates }) => candidates.votes.get(pattern)?.close ?? 0),
  defineShapeFeature("wideVote", (pattern, { candidates }) => candidates.votes.get(pattern)?.wide ?? 0),
  defineShapeFeature("nearestInstance", (pattern, { candidates }) => candidates.votes.get(pattern)?.maxSimilarity ?? 0),
  defineShapeFeature("instanceTextCosine", (pattern, context) => context.getInstanceSimilarity(pattern).mean),
  defineShapeFeature("instanceLabelCosine", (pattern, context) => context.getInstanceSimilarity(pattern).label),
  defineShapeFeature("parentIsInstance", (pattern, context) =>
    context.averageOverParents((id) => context.index.statistics.getInstanceFraction(pattern, [id])),
  ),
  defineShapeFeature("siblingInstances", (pattern, context) =>
    context.averageOverParents((id) => context.index.statistics.getInstanceFraction(pattern, context.getSiblings(id))),
  ),
  defineShapeFeature("missingWordRate", (pattern, { index, query }) =>
    findMaxValue([...index.statistics.getWordRates(pattern)], ([word, rate]) =>
      query.labelWords.includes(word) ? 0 : rate,
    ),
  ),
  defineShapeFeature("constantCoverage", ({ shape }, { candidates }) =>
    Math.min(
      2,
      ...listShapeClasses(shape)
        .filter((id) => id >= 0)
        .map((id) => candidates.conjuncts.getTargetClass(id).best.implied),
    ),
  ),
];

/** How reliably the label's template indicates the pattern. */
const templateFeatures = [
  defineTemplateFeature("templateWords", ({ words }) => words.length),
  defineTemplateFeature(
    "templateSpecificity",
    ({ words }, _, { candidates }) => words.length - (candidates.labelMatches[0]?.template.words.length ?? 0) + 10,
  ),
  defineTemplateFeature("templateInstances", (template, { labelTemplates }) => labelTemplates.get(template) ?? 0),
  defineTemplateFeature("templateShare", getTemplateShare),
  defineTemplateFeature(
    "resolvedMatches",
    (template, _, { index }) => index.statistics.getTemplateMatches(template).resolvedTerms.length,
  ),
  defineTemplateFeature("resolvedPrecision", getResolvedPrecision),
  defineTemplateFeature(
    "matchPrecision",
    (template, pattern, { index: { statistics } }) => statistics.getTemplatePrecision(template, pattern).all,
  ),
  defineTemplateFeature(
    "definedMatches",
    (template, _, { index }) => index.statistics.getTemplateMatches(template).definedFraction,
  ),
];

/** How well the least suitable filler suits its slot. */
const slotFeatures = [
  defineSlotFeature("matchLevel", ({ level }) => level),
  defineSlotFeature("levelDeficit", ({ level, phrase }, { candidates }) =>
    phrase ? level - (candidates.fillerFinder.findExactFillers(phrase.field, phrase.range)[0]?.level ?? 0) : -9,
  ),
  defineSlotFeature(
    "isVerbatim",
    ({ target }, { query }) =>
      Number(target.labelMention?.isLoose === false) +
      Number(target.mentions.some(({ doc, isLoose }) => doc === query.text && !isLoose)) / 2,
  ),
  defineSlotFeature("aliasCount", ({ aliasCount }) => aliasCount),
  defineSlotFeature("phraseCoverage", ({ phraseCoverage }) => phraseCoverage),
  defineSlotFeature("nameCoverage", ({ nameCoverage }) => nameCoverage),
  defineSlotFeature("nameInLabel", ({ target }) => target.bestInLabel.inLabel),
  defineSlotFeature("labelInLabel", ({ target }) => target.label.inLabel),
  defineSlotFeature("labelAnywhere", ({ target }) => target.label.anywhere),
  defineSlotFeature("nameAnywhere", ({ target }) => target.best.anywhere),
  defineSlotFeature("nameImplied", ({ target }) => target.best.implied),
  defineSlotFeature("labelMention", ({ target: { labelMention } }) =>
    labelMention ? Number(!labelMention.isInner) : notApplicable,
  ),
  defineSlotFeature("textMention", ({ target: { textMention } }) =>
    textMention ? Number(!textMention.isInner) : notApplicable,
  ),
  defineSlotFeature("fillerTextCosine", ({ target }, { query }) => query.scorer.getTextCosine(target.id)),
  defineSlotFeature("fillerLabelCosine", ({ target }, { query }) => query.scorer.getLabelCosine(target.id)),
  defineSlotFeature("fillerUses", ({ target }, { index }) => index.getTermsUsing(target.id).length),
  defineSlotFeature("usageCosine", ({ usageCosine }) => usageCosine),
  defineSlotFeature("usageSimilarity", ({ usageSimilarity }) => usageSimilarity),
  defineSlotFeature("relevance", ({ relevance }) => relevance),
  defineSlotFeature("descendants", ({ target }, { query }) =>
    query.ontologyIndex.hierarchy.getDescendantCount(target.id),
  ),
  defineSlotFeature("isImportedLeaf", ({ target: { id } }, { index, query: { ontologyIndex } }) =>
    Number(
      ontologyIndex.namespaces.getNamespace(id) !== index.namespace &&
        ontologyIndex.hierarchy.getDescendantCount(id) +
          ontologyIndex.hierarchy.fillerUseCounts[id] +
          index.getTermsUsing(id).length ===
          1,
    ),
  ),
  defineSlotFeature("typeScore", ({ target }, { candidates }, { pattern }, slot) =>
    candidates.fillerFinder.getTypeScore(pattern, slot, target.id),
  ),
  defineSlotFeature("namespaceFraction", ({ target }, { candidates }, { pattern }, slot) =>
    candidates.fillerFinder.getNamespaceFraction(pattern, slot, target.id),
  ),
  defineSlotFeature(
    "slotVariety",
    (_, { index }, { pattern }, slot) => index.statistics.getSlotProfile(pattern, slot).distinctCount,
  ),
  defineSlotFeature("sameRolePath", computeSameRolePathFraction),
  defineSlotFeature("parentHasFiller", ({ target }, context) =>
    context.averageOverParents((id) => Number(context.index.definitions.get(id)?.classes.includes(target.id) ?? 0)),
  ),
];

/** The evidence for the filled definition as a whole. */
const definitionFeatures: readonly NamedFeature<PatternFeature>[] = [
  defineFeature("isDuplicate", ({ key }, { index, query }) =>
    Number((index.findDefinedTerm(key) ?? query.id) !== query.id),
  ),
  defineFeature("textTemplate", ({ key }, { candidates }) => candidates.textTemplateFractions.get(key) ?? 0),
  defineFeature("derivations", ({ key }, { candidatesByKey }) => candidatesByKey.get(key)?.length ?? 0),
  defineFeature("bestResolvedPrecision", ({ key }, context) =>
    findMaxValue(context.candidatesByKey.get(key) ?? [], (other) =>
      other.template && getMinLevel(other) >= matchLevel.alias
        ? getResolvedPrecision(other.template, other.pattern, context)
        : 0,
    ),
  ),
  defineFeature("unexplainedLabel", computeUnexplainedFraction),
  defineFeature("minConjunctProbability", (candidate, context) =>
    Math.min(2, ...findFlatConjuncts(candidate, context).map((conjunct) => conjunct?.entailedProbability ?? 0)),
  ),
  defineFeature("minStatedProbability", (candidate, context) =>
    Math.min(2, ...findFlatConjuncts(candidate, context).map((conjunct) => conjunct?.statedProbability ?? 0)),
  ),
  defineFeature("minLiteralLevel", (candidate, context) =>
    Math.min(3, ...findFlatConjuncts(candidate, context).map((conjunct) => conjunct?.literalLevel ?? 0)),
  ),
];

/** No feature refers to a specific word, class or role, so they transfer to any ontology. */
export const patternFeatures: readonly NamedFeature<PatternFeature>[] = [
  ...termFeatures,
  ...shapeFeatures,
  ...templateFeatures,
  ...slotFeatures,
  ...definitionFeatures,
];

function getMinLevel({ fillers }: PatternCandidate): number {
  return Math.min(...fillers.map(({ level }) => level));
}

/** Returns the fraction of the uses of `template` that are for `pattern`. */
function getTemplateShare(template: Template, pattern: Pattern, { index }: PatternContext): number {
  const total = sumBy(
    index.getPatternsWithTemplate(template),
    ({ labelTemplates }) => labelTemplates.get(template) ?? 0,
  );
  return (pattern.labelTemplates.get(template) ?? 0) / total;
}

function getResolvedPrecision(template: Template, pattern: Pattern, { index }: PatternContext): number {
  return index.statistics.getTemplatePrecision(template, pattern).resolved;
}

/** Of the existing definitions that have the filler, returns the fraction that reach it through the same roles. */
function computeSameRolePathFraction(
  { target }: SlotFiller,
  { index }: PatternContext,
  { pattern }: PatternCandidate,
  slot: number,
): number {
  const terms = sampleEvenly(index.getTermsUsing(target.id), 8);
  if (terms.length === 0) return notApplicable;
  const path = findRolePath(pattern.shape, ~slot) ?? [];
  const hasSamePath = (term: Id): boolean => {
    const shape = index.definitions.get(term)?.shape;
    const otherPath = shape && findRolePath(shape, target.id);
    return otherPath?.length === path.length && otherPath.every((role, depth) => role === path[depth]);
  };
  return terms.filter(hasSamePath).length / terms.length;
}

/** Returns the fraction of the label's weight that is in no class's name, and that the pattern's labels rarely have. */
function computeUnexplainedFraction(
  { definition, pattern }: PatternCandidate,
  { candidates, query, index }: PatternContext,
): number {
  const names = listShapeClasses(definition).map((id) => candidates.conjuncts.getTargetClass(id).bestInLabel.words);
  const rates = index.statistics.getWordRates(pattern);
  const unexplainedWeight = sumBy(query.labelWords, (word) =>
    names.some((words) => words.includes(word))
      ? 0
      : query.ontologyIndex.names.getWeight(word) * (1 - Math.min(1, 2 * Math.sqrt(rates.get(word) ?? 0))),
  );
  return unexplainedWeight / query.labelWeight;
}

/** Returns the conjunct ranker's candidate, if any, for each parent and flat restriction at the top level. */
function findFlatConjuncts(
  { definition }: PatternCandidate,
  { candidates, query }: PatternContext,
): (ConjunctCandidate | undefined)[] {
  return listFlatConjuncts(query.ontologyIndex.hierarchy, definition).map((conjunct) =>
    candidates.conjuncts.find(conjunct),
  );
}
