import { loadTerminology } from "../../../terminology/builtin/terminology.ts";
import { umlsGroups } from "../../../terminology/groups.ts";
import type { Doc, DocEntity } from "../../doc.ts";
import { getUmlsGroup } from "../../model.ts";
import type { Component, ComponentContext } from "../../pipeline.ts";
import { DomainClassifier } from "./classifier.ts";

const umlsGroupSet: ReadonlySet<string> = new Set(umlsGroups);

/** Assigns each entity's OMOP domain, from its UMLS group, its words and its context. */
export function createDomainComponent({ domainWeights, getModel }: ComponentContext): Component {
  const classifier = new DomainClassifier(domainWeights);
  return {
    name: "domain",
    requires: ["tokens", "entities"],
    assigns: ["domain"],
    process({ lang, tokens, entities }: Doc): void {
      // Input entities with UMLS groups need no tagger model, which is slow to load.
      const mentions = entities.every(hasUmlsGroup)
        ? entities
        : entities.map(({ from, to, group }) => ({ from, to, group: getUmlsGroup(getModel(lang), group) }));
      const { vocabulary } = loadTerminology(lang);
      for (let index = 0; index < entities.length; index++)
        entities[index].domain = classifier.classify(tokens, mentions, index, vocabulary);
    },
  };
}

function hasUmlsGroup({ group }: DocEntity): boolean {
  return umlsGroupSet.has(group);
}
