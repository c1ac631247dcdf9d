import { type CodeSystem, codeSystems, getSystemIndex } from "./code-systems.ts";
import { type FeatureName, featureNames } from "./match-features.ts";

/**
 * The coefficients of a name's log-odds against no link, in a multinomial logit over a mention's candidates. Those of
 * ICD-10 are rounded maximum-likelihood estimates: see docs/benchmarks/tagging.md.
 */
const weightsBySystem: Readonly<Record<CodeSystem, Partial<Record<FeatureName, number>>>> = {
  ICD10: {
    neutral: -0.5,
    course: -0.1,
    decisive: -3.2,
    negated: -0.1,
    detached: -0.7,
    site: -0.1,
    name: -1,
    known: -0.8,
    unknown: -0.8,
    bias: 1.3,
    complete: 0.6,
    missing: -1.1,
    missingStability: 0.4,
    nameSiteStability: 0.6,
    conceptSiteStability: 0.5,
    nameStability: 0.6,
    conceptStability: 0.1,
    termStability: 0.3,
    qualifierStability: 0.5,
    hiddenSiteStability: 0.3,
    sharesCategory: 1.8,
    chapterAffinity: 0.1,
    generic: -1,
    otherSite: -1,
    status: -3.5,
    missesHead: -0.1,
    missesFirstClause: -0.6,
    length: 0.9,
    distance: -1.4,
    residual: -0.7,
    neoplasmDistance: 0.5,
    correction: -0.6,
    foreign: -0.7,
    context: -0.7,
  },
  ATC: {
    bias: 4,
    neutral: -0.2,
    course: -0.2,
    decisive: -5,
    negated: -1,
    detached: -0.5,
    site: -2.5,
    name: -5,
    known: -4.5,
    unknown: -2.5,
    missesHead: -0.5,
    missesFirstClause: -1,
    correction: -2,
    foreign: -0.5,
  },
  LOINC: {
    bias: 4,
    neutral: -1,
    course: -9,
    decisive: -9,
    negated: -9,
    detached: -1.5,
    site: -9,
    name: -9,
    known: -9,
    unknown: -9,
    missesFirstClause: -1,
    correction: -2,
    foreign: -0.5,
  },
};

const weightVectors = codeSystems.map((system) =>
  Float64Array.from(featureNames, (name) => weightsBySystem[system][name] ?? 0),
);

export function computeLogOdds(features: Float64Array, system: CodeSystem): number {
  const weights = weightVectors[getSystemIndex(system)];
  let logOdds = 0;
  for (let index = 0; index < weights.length; index++) logOdds += weights[index] * features[index];
  return logOdds;
}
