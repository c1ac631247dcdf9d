import { umlsGroups } from "../../../terminology/groups.ts";
import type { Doc, DocEntity } from "../../doc.ts";
import { findBestColumn } from "../../facts/classifier.ts";
import { PairClassifier } from "../../facts/pair-classifier.ts";
import { type Candidate, getTypeSymbol, type UnitSequence } from "../../facts/units.ts";
import { getUmlsGroup } from "../../model.ts";
import type { Component, ComponentContext } from "../../pipeline.ts";
import { relationTypes } from "../../schema.ts";
import { RelationFeatureExtractor } from "./features.ts";

interface TargetType {
  /** The indices in `relationTypes` of the relations that it may have. */
  readonly columns: readonly number[];
  /** In tokens. The corpus has almost no relation over a longer distance. */
  readonly maxDistance: number;
}

/** An entity that a condition may be related to. */
interface Target extends TargetType, Omit<Candidate, "columns"> {
  readonly entity: DocEntity;
}

const [site, cause, treatment] = relationTypes.keys();
/** By domain, or by UMLS group for an entity without one. */
const targetTypes: ReadonlyMap<string, TargetType> = new Map([
  ["drug", { columns: [cause, treatment], maxDistance: 40 }],
  ["procedure", { columns: [treatment], maxDistance: 20 }],
  ["ANAT", { columns: [site], maxDistance: 25 }],
  ["LIVB", { columns: [cause], maxDistance: 8 }],
  ["CHEM", { columns: [cause], maxDistance: 20 }],
]);
const siteOwners = ["condition", "procedure"].map(getTypeSymbol);
const umlsGroupSet: ReadonlySet<string> = new Set(umlsGroups);
/** A condition is paired with at most this many targets on each side, which keeps the time linear. */
const maxNeighbourCount = 6;
/** By column. F1 is highest at a threshold of about half its value. */
const minProbabilities = [0.4, 0.3, 0.3];

/** Relates each outermost condition to the sites, causes and treatments that its sentence states. */
export function createRelationsComponent(context: ComponentContext): Component {
  const classifier = new PairClassifier("relation", context);

  /** Returns the entities that have a type of target and are not nested in another of that type. */
  function listTargets({ lang }: Doc, entities: readonly DocEntity[]): Target[] {
    const targets: Target[] = [];
    for (const entity of entities) {
      const { from, to, domain, group } = entity;
      const type = domain ?? (umlsGroupSet.has(group) ? group : getUmlsGroup(context.getModel(lang), group));
      const targetType = targetTypes.get(type);
      if (targetType === undefined) continue;
      const { columns, maxDistance } = targetType;
      if (!targets.some((outer) => outer.columns === columns && to <= outer.to))
        targets.push({ from, to, kind: getTypeSymbol(type), entity, columns, maxDistance });
    }
    return targets;
  }

  function relateCondition(
    doc: Doc,
    extractor: RelationFeatureExtractor,
    source: DocEntity,
    targets: readonly Target[],
  ): void {
    let next = 0;
    while (next < targets.length && targets[next].from < source.from) next++;
    const end = Math.min(targets.length, next + maxNeighbourCount);
    for (let index = Math.max(0, next - maxNeighbourCount); index < end; index++) {
      const target = targets[index];
      if (!isCandidatePair(classifier.units, source, target)) continue;
      const probabilities = classifier.predict(doc, source, target, extractor.extract(source, target, targets));
      const column = findBestColumn(probabilities, target.columns);
      if (probabilities[column] < minProbabilities[column]) continue;
      const score = Math.round(100 * probabilities[column]) / 100;
      doc.relations.push({ type: relationTypes[column], source, target: target.entity, score });
    }
  }

  return {
    name: "relations",
    requires: ["tokens", "bounds", "entities", "domain"],
    assigns: ["relations"],
    process(doc: Doc): void {
      const { bounds, entities } = doc;
      classifier.load(doc);
      const extractor = new RelationFeatureExtractor(doc, classifier.units);
      for (let sentence = 1, start = 0, end = 0; end < entities.length; sentence++, start = end) {
        while (end < entities.length && entities[end].from < bounds[sentence]) end++;
        if (end - start < 2) continue;
        const sentenceEntities = entities.slice(start, end);
        const conditions = listOutermostConditions(sentenceEntities);
        if (conditions.length === 0) continue;
        const targets = listTargets(doc, sentenceEntities);
        for (const condition of conditions) relateCondition(doc, extractor, condition, targets);
      }
    },
  };
}

function listOutermostConditions(entities: readonly DocEntity[]): DocEntity[] {
  const conditions: DocEntity[] = [];
  for (const entity of entities)
    if (entity.domain === "condition" && entity.to > (conditions.at(-1)?.to ?? 0)) conditions.push(entity);
  return conditions;
}

/** A site inside another condition or a procedure belongs to that one: "chest" in "fever and chest pain". */
function isCandidatePair({ symbols }: UnitSequence, source: DocEntity, target: Target): boolean {
  const distance = Math.max(target.from - source.to, source.from - target.to);
  if (distance < 0) return true;
  return distance <= target.maxDistance && !(target.columns[0] === site && siteOwners.includes(symbols[target.from]));
}
