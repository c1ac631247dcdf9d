import { findMaxValue, sumBy } from "../../core/collections.ts";
import type { ConjunctCandidate } from "../candidates/candidates.ts";
import type { Cooccurrence } from "../ontology-index/term-retriever.ts";
import { areOpposite } from "../parsing/polarity.ts";
import { type ContextFeature, getStatedProbability, isSameKind, type RerankContext } from "./context.ts";
import { defineFeature, type NamedFeature } from "./features.ts";

/** The reranker's features that compare the term with the classes that assert a candidate: "users" in a stored name. */
export const profileFeatures: readonly NamedFeature<ContextFeature>[] = [
  defineFeature("leafShareOfUsers", (_, { profile }) => profile.leafFraction),
  defineFeature("textShareOfUsers", (_, { profile }) => profile.textFraction),
  defineFeature("usersHaveNameInLabel", (_, { profile }) => profile.nameInLabel),
  defineFeature("usersHaveNameInText", (_, { profile }) => profile.nameInText),
  defineFeature("commonWordsPresent", (_, { profile }, { candidates }) =>
    sumBy(profile.commonWords, ({ item, rate }) => rate * candidates.query.buffers.hasWord[item]),
  ),
  defineFeature("commonWordMissing", (_, { profile }, { candidates }) =>
    findMaxValue(profile.commonWords, ({ item, rate }) => rate * (1 - candidates.query.buffers.hasWord[item])),
  ),
  defineFeature("affinity", (candidate, _, { affinities }) => affinities.get(candidate) as number),
  defineFeature(
    "affinityBesideBest",
    (candidate, _, { affinities, shortlist }) =>
      (affinities.get(candidate) as number) /
      (0.01 +
        findMaxValue(shortlist, (other) => (isSameKind(candidate, other) ? (affinities.get(other) as number) : 0))),
  ),
  defineFeature("labelHeadRate", (candidate, _, context) => getHeadRate(candidate, context, "label")),
  defineFeature("genusHeadRate", (candidate, _, context) => getHeadRate(candidate, context, "text")),
  defineFeature("labelHeadBelow", (candidate, _, context) => getHeadEntailmentRate(candidate, context, "label")),
  defineFeature("genusHeadBelow", (candidate, _, context) => getHeadEntailmentRate(candidate, context, "text")),
  defineFeature("sharesHead", ({ target }, _, { candidates: { query } }) => {
    const { documents, labels } = query.ontologyIndex.retriever;
    return sumBy(
      [0, 1],
      (index) => (index + 1) * Number(labels.hasTerm(documents[target.id], query.searchWords.heads[index])),
    );
  }),
  defineFeature("opposite", ({ target }, _, { candidates: { query } }) =>
    Number(areOpposite(query.polarity, query.ontologyIndex.getPolarity(target.id))),
  ),
  defineFeature("oppositeUsers", (candidate, _, context) =>
    context.averageOverNearestAsserting(candidate, (id, { polarity, ontologyIndex }) =>
      Number(areOpposite(polarity, ontologyIndex.getPolarity(id))),
    ),
  ),
  defineFeature("usersShareLastWord", (candidate, _, context) =>
    context.averageOverNearestAsserting(candidate, (id, { labelWords, ontologyIndex }) =>
      Number(ontologyIndex.names.getLabelWords(id).at(-1) === labelWords.at(-1)),
    ),
  ),
  defineFeature("usersHaveWordsTermLacks", (candidate, _, context) =>
    context.averageOverNearestAsserting(candidate, (id, { buffers, ontologyIndex }) =>
      Number(
        candidate.target.label.words.some(
          (word) => buffers.presence[word] < 0.5 && ontologyIndex.names.getLabelWords(id).includes(word),
        ),
      ),
    ),
  ),
  defineFeature("usersShareProbableConjuncts", (candidate, { others }, context) => {
    const total = sumBy(others, getStatedProbability) + 0.05;
    return context.averageOverNearestAsserting(
      candidate,
      (id, { ontologyIndex: { hierarchy } }) =>
        sumBy(others, (other) => (hierarchy.getConjuncts(id).includes(other.conjunct) ? other.statedProbability : 0)) /
        total,
    );
  }),
];

function getHeadCooccurrences(
  { candidates: { query } }: RerankContext,
  field: "label" | "text",
): readonly Cooccurrence[] {
  return query.ontologyIndex.retriever.getConjunctsForWord(query.searchWords.heads[field === "label" ? 0 : 1], field);
}

/** Returns the fraction of the terms with the same head noun that assert `candidate`. */
function getHeadRate(candidate: ConjunctCandidate, context: RerankContext, field: "label" | "text"): number {
  return getHeadCooccurrences(context, field).find(({ item }) => item === candidate.conjunct)?.rate ?? 0;
}

/** Returns the fraction of the terms with the same head noun that assert a conjunct which entails `candidate`. */
function getHeadEntailmentRate(candidate: ConjunctCandidate, context: RerankContext, field: "label" | "text"): number {
  const { hierarchy } = context.candidates.query.ontologyIndex;
  return sumBy(getHeadCooccurrences(context, field), ({ item, rate }) =>
    hierarchy.entails(item, candidate.conjunct) ? rate : 0,
  );
}
