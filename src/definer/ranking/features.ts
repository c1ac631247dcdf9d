import { scopes } from "../../terminology/lexicon.ts";
import type { CandidateSet, ConjunctCandidate } from "../candidates/candidates.ts";
import type { Query } from "../candidates/query.ts";
import type { NameCoverage } from "../candidates/target.ts";
import { isA } from "../ontology-index/hierarchy.ts";
import { modality } from "../parsing/field-doc.ts";
import { isObjectMention } from "../parsing/verbs.ts";

type BaseFeature = (candidate: ConjunctCandidate, query: Query, candidates: CandidateSet) => number;

export interface NamedFeature<Compute> {
  readonly storedName: string;
  readonly compute: Compute;
}

/** Model files select a feature by `storedName`, so it never changes. A change to the value needs a new name. */
export function defineFeature<Compute>(storedName: string, compute: NoInfer<Compute>): NamedFeature<Compute> {
  return { storedName, compute };
}

/** The value of a feature that does not apply. */
export const notApplicable = -1;

/** How the ontology uses the conjunct and its class. */
const usageFeatures: readonly NamedFeature<BaseFeature>[] = [
  defineFeature("isParent", ({ role }) => Number(role === isA)),
  defineFeature("users", ({ assertingClasses }) => assertingClasses.length),
  defineFeature("descendants", ({ target }, { ontologyIndex }) =>
    ontologyIndex.hierarchy.getDescendantCount(target.id),
  ),
  defineFeature("ancestors", ({ target }, { ontologyIndex }) => ontologyIndex.hierarchy.getAncestors(target.id).length),
  defineFeature("fillerUses", ({ target }, { ontologyIndex }) => ontologyIndex.hierarchy.fillerUseCounts[target.id]),
  defineFeature("roleShareOfFiller", ({ role, assertingClasses, target }, { ontologyIndex }) =>
    role === isA ? notApplicable : assertingClasses.length / (ontologyIndex.hierarchy.fillerUseCounts[target.id] + 0.5),
  ),
  defineFeature(
    "roleUsesPerClass",
    ({ role }, { ontologyIndex: { hierarchy } }) => hierarchy.roleUseCounts[role] / hierarchy.classes.length,
  ),
  defineFeature("roleHedged", ({ role }, { ontologyIndex }) =>
    ontologyIndex.roleClassifier.getModalityFraction(role, "hedged"),
  ),
  defineFeature("roleNegated", ({ role }, { ontologyIndex }) =>
    ontologyIndex.roleClassifier.getModalityFraction(role, "negated"),
  ),
  defineFeature(
    "targetConjuncts",
    ({ target }, { ontologyIndex }) => ontologyIndex.hierarchy.getConjuncts(target.id).length,
  ),
  defineFeature(
    "targetIsDefined",
    ({ target }, { ontologyIndex }) => ontologyIndex.hierarchy.getDefinition(target.id).length,
  ),
  defineFeature("sameNamespace", ({ target }, { ontologyIndex, namespace }) =>
    Number(ontologyIndex.namespaces.getNamespace(target.id) === namespace),
  ),
  defineFeature("targetHasText", ({ target }, { ontologyIndex }) => Number(ontologyIndex.hasText(target.id))),
];

/** The coverage of the class's names by the term's words, in any order. */
const coverageFeatures: readonly NamedFeature<BaseFeature>[] = [
  defineFeature("labelInLabel", ({ target }) => target.label.inLabel),
  defineFeature("labelAnywhere", ({ target }) => target.label.anywhere),
  defineFeature("labelImplied", ({ target }) => target.label.implied),
  defineFeature("nameInLabel", ({ target }) => target.bestInLabel.inLabel),
  defineFeature(
    "shareOfLabel",
    ({ target: { bestInLabel } }, query) => (bestInLabel.inLabel * bestInLabel.weight) / query.labelWeight,
  ),
  defineFeature("nameEarly", ({ target }) => target.best.inLabelOrDefiningSentence),
  defineFeature("nameAnywhere", ({ target }) => target.best.anywhere),
  defineFeature("nameImplied", ({ target }) => target.best.implied),
  defineFeature("weakestWord", ({ target }) => target.best.minPresence),
  defineFeature("presentWeight", ({ target }) => target.best.weight - target.best.missingWeight),
  defineFeature("missingWeight", ({ target }) => target.best.missingWeight),
  defineFeature("nameLength", ({ target }) => target.best.words.length),
  defineFeature("nameScope", ({ target }, { ontologyIndex }) =>
    scopes.indexOf(ontologyIndex.names.finder.scopes[target.best.nameIndex]),
  ),
  defineFeature("sameLastWord", ({ target }, query) =>
    Number(target.bestInLabel.words.at(-1) === query.labelWords.at(-1)),
  ),
  defineFeature("sameFirstWord", ({ target }, query) => Number(target.bestInLabel.words[0] === query.labelWords[0])),
  defineFeature("lastWordPresence", ({ target }, { buffers }) => buffers.presence[target.label.words.at(-1) ?? 0]),
  defineFeature("wordPartCoverage", ({ target }, { buffers }) =>
    computeFraction(target.best.words, (word) => buffers.locations[word] + buffers.wordParts[word] > 0),
  ),
  defineFeature("missingImplied", ({ target }, query) => getMinMissingImplication(target.best, query)),
];

/** Where and how the class is mentioned. */
const mentionFeatures: readonly NamedFeature<BaseFeature>[] = [
  defineFeature("mentions", ({ target }) => target.mentions.length),
  defineFeature("labelMention", ({ target: { labelMention: mention } }) =>
    mention ? 2 * Number(!mention.isInner) + Number(!mention.isLoose) : notApplicable,
  ),
  defineFeature("wordsAfterInLabel", ({ target: { labelMention: mention } }, { label }) =>
    mention ? label.tokenCount - mention.to : notApplicable,
  ),
  defineFeature("wordsBeforeInLabel", ({ target }) => target.labelMention?.from ?? notApplicable),
  defineFeature("textMention", ({ target: { textMention: mention } }) =>
    mention ? 2 * Number(!mention.isInner) + Number(!mention.isLoose) : notApplicable,
  ),
  defineFeature("mentionScope", ({ target }) =>
    scopes.indexOf((target.textMention ?? target.labelMention)?.scope as "label"),
  ),
  defineFeature(
    "rivals",
    ({ target }) => (target.textMention ?? target.labelMention)?.competitorCount ?? notApplicable,
  ),
  defineFeature("position", ({ target }, { text, parse }) => {
    const anchor = target.textMention ?? target.anchors.find(({ doc }) => doc === text);
    return anchor === undefined ? 999 : anchor.from - parse.start;
  }),
  defineFeature("pastHead", ({ target: { textMention: mention } }, { parse }) =>
    mention ? mention.to - parse.headEnd : 999,
  ),
  defineFeature("sentence", ({ target }, { text }) => {
    const anchor = target.textMention ?? target.anchors.find(({ doc }) => doc === text);
    return anchor === undefined ? notApplicable : text.sentences[anchor.from];
  }),
  defineFeature("phraseGoesOn", ({ target: { textMention: mention } }, { text }) =>
    mention ? 2 * Number(text.extendsPhrase(mention.to)) + Number(text.extendsPhrase(mention.from - 1)) : notApplicable,
  ),
  defineFeature("hedged", (candidate) => computeModalityFraction(candidate, modality.hedged)),
  defineFeature("negated", (candidate) => computeModalityFraction(candidate, modality.negated)),
  defineFeature("alternative", (candidate) => computeModalityFraction(candidate, modality.alternative)),
  defineFeature("objectMentions", ({ target }, { parse }) =>
    computeFraction(target.mentions, (mention) => isObjectMention(mention, parse.start)),
  ),
  defineFeature("literal", ({ literalLevel }) => literalLevel),
  defineFeature("readingIsComplete", (_, { parse }) => Number(parse.isComplete)),
  defineFeature("roleName", ({ role }, _, { roleNameCoverage }) => roleNameCoverage[role]),
  defineFeature("roleNameBefore", computePrecedingRoleNameCoverage),
  defineFeature("roleInLabel", (candidate, query) => getRoleProbability(candidate, query, "label")),
  defineFeature("roleInText", (candidate, query) => getRoleProbability(candidate, query, "definition")),
  defineFeature("noRole", ({ target }) =>
    Math.min(2, ...target.roleProbabilities.map((probabilities) => probabilities[probabilities.length - 1])),
  ),
];

/** Evidence from similar terms and from word co-occurrence. */
const neighbourFeatures: readonly NamedFeature<BaseFeature>[] = [
  defineFeature("closeVote", ({ closeVote }) => closeVote),
  defineFeature("wideVote", ({ wideVote }) => wideVote),
  defineFeature("textBlend", ({ textBlend }) => textBlend),
  defineFeature("labelBlend", ({ labelBlend }) => labelBlend),
  defineFeature("namedVote", ({ mentionVote }) => mentionVote),
  defineFeature(
    "namedBelow",
    ({ target }, _, { mentionedDescendantVotes }) => mentionedDescendantVotes.get(target.id) ?? 0,
  ),
  defineFeature(
    "namedBeside",
    ({ target }, _, { mentionedReferrerVotes }) => mentionedReferrerVotes.get(target.id) ?? 0,
  ),
  defineFeature("firstVoter", ({ firstVoterRank }) => firstVoterRank),
  defineFeature("roleVote", ({ role }, _, { roleVotes }) => roleVotes[role]),
  defineFeature("ancestorVote", ({ target }, _, { ancestorVotes }) => ancestorVotes.get(target.id) ?? 0),
  defineFeature(
    "typeVote",
    ({ target }, { ontologyIndex }, { ancestorVotes }) =>
      ancestorVotes.get(ontologyIndex.roleClassifier.getTypes(target.id)[2]) ?? 0,
  ),
  defineFeature("nearestSimilarity", (_, query) => getNearestSimilarity(query)),
  defineFeature("targetLabelCosine", ({ target }, { scorer }) => scorer.getLabelCosine(target.id)),
  defineFeature("targetTextCosine", ({ target }, { scorer }) => scorer.getTextCosine(target.id)),
  defineFeature("targetDescribesTerm", ({ target }, { scorer }) => scorer.getLabelCoverage(target.id)),
  defineFeature("userDescribesTerm", ({ describingCoverage }) => describingCoverage),
  defineFeature("userLabelCosine", ({ assertingClassSimilarity }) => assertingClassSimilarity.label),
  defineFeature("userTextCosine", ({ assertingClassSimilarity }) => assertingClassSimilarity.text),
  defineFeature("secondUser", ({ assertingClassSimilarity }) => assertingClassSimilarity.second),
  defineFeature("meanUser", ({ assertingClassSimilarity }) => assertingClassSimilarity.mean),
  defineFeature(
    "userBesideNearest",
    ({ assertingClassSimilarity }, query) => assertingClassSimilarity.best / (getNearestSimilarity(query) || 1),
  ),
  defineFeature("labelRate", ({ conjunct }, _, { predictions }) => predictions.label.get(conjunct)?.rate ?? 0),
  defineFeature("labelOverlap", ({ conjunct }, _, { predictions }) => predictions.label.get(conjunct)?.overlap ?? 0),
  defineFeature("labelSum", ({ conjunct }, _, { predictions }) => predictions.label.get(conjunct)?.sum ?? 0),
  defineFeature("textRate", ({ conjunct }, _, { predictions }) => predictions.text.get(conjunct)?.rate ?? 0),
  defineFeature("textOverlap", ({ conjunct }, _, { predictions }) => predictions.text.get(conjunct)?.overlap ?? 0),
  defineFeature("textSum", ({ conjunct }, _, { predictions }) => predictions.text.get(conjunct)?.sum ?? 0),
  defineFeature("analogy", ({ maxAnalogyStrength }) => maxAnalogyStrength),
  defineFeature("analogies", ({ totalAnalogyStrength }) => totalAnalogyStrength),
  defineFeature(
    "rewriteRate",
    ({
      role,
      target: {
        rewriteCounts: { total, countByRole },
      },
    }) => (total === 0 ? notApplicable : ((countByRole.get(role) ?? 0) + 0.1) / (total + 1)),
  ),
  defineFeature("rewriteCount", ({ target }) => target.rewriteCounts.total),
  defineFeature("labelLength", (_, query) => query.labelWords.length),
  defineFeature("textLength", (_, query) => query.text.tokenCount),
];

/**
 * The features that do not depend on other candidates. None refers to a specific word, class or role, so they transfer
 * to any ontology.
 */
export const baseFeatures: readonly NamedFeature<BaseFeature>[] = [
  ...usageFeatures,
  ...coverageFeatures,
  ...mentionFeatures,
  ...neighbourFeatures,
];

function computeFraction<Item>(items: readonly Item[], predicate: (item: Item) => boolean): number {
  let count = 0;
  for (const item of items) if (predicate(item)) count++;
  return items.length === 0 ? notApplicable : count / items.length;
}

function getNearestSimilarity({ nearest, scorer }: Query): number {
  return nearest.overall.length > 0 ? scorer.getSimilarity(nearest.overall[0]) : 0;
}

/** Returns the minimum implication strength among the name's words that the term lacks, or 2 if it lacks none. */
function getMinMissingImplication({ words }: NameCoverage, { buffers }: Query): number {
  let minImplication = 2;
  for (const word of words)
    if (buffers.locations[word] === 0) minImplication = Math.min(minImplication, buffers.implied[word]);
  return minImplication;
}

/** Returns the maximum fraction of the role's name that occurs in the 8 tokens before an anchor of the target. */
function computePrecedingRoleNameCoverage(
  { role, target }: ConjunctCandidate,
  { ontologyIndex }: Query,
  { roleNameCoverage }: CandidateSet,
): number {
  if (roleNameCoverage[role] === 0) return notApplicable;
  const [name] = ontologyIndex.links.roleWords[role];
  let maxCoverage = 0;
  for (const { doc, from } of target.anchors) {
    maxCoverage = Math.max(
      maxCoverage,
      computeFraction(name, (word) => doc.words.slice(Math.max(0, from - 8), from).includes(word)),
    );
  }
  return maxCoverage;
}

function computeModalityFraction({ target }: ConjunctCandidate, flag: number): number {
  return computeFraction(target.anchors, (anchor) => (anchor.doc.getModality(anchor) & flag) !== 0);
}

function getRoleProbability(
  { role, target }: ConjunctCandidate,
  { ontologyIndex }: Query,
  field: "label" | "definition",
): number {
  const classIndex = ontologyIndex.roleClassifier.getClassIndex(role);
  let maxProbability = notApplicable;
  for (let index = 0; classIndex >= 0 && index < target.roleProbabilities.length; index++) {
    if (target.anchors[index].doc.field === field)
      maxProbability = Math.max(maxProbability, target.roleProbabilities[index][classIndex]);
  }
  return maxProbability;
}
