import type { Doc, DocEntity } from "../../doc.ts";
import { FactClassifier, findBestColumn } from "../../facts/classifier.ts";
import type { Component, ComponentContext } from "../../pipeline.ts";
import { statuses } from "../../schema.ts";
import { StatusFeatureExtractor } from "./features.ts";

const conditionColumns = [statuses.indexOf("resolved")];
const drugColumns = [...statuses.keys()].filter((column) => !conditionColumns.includes(column));
const minProbability = 0.5;

/** Assigns the status that the text states of a drug or a condition. A nested entity of the same domain inherits it. */
export function createStatusComponent(context: ComponentContext): Component {
  const classifier = new FactClassifier("status", context);
  const extractor = new StatusFeatureExtractor();

  function assignStatus(doc: Doc, entity: DocEntity): void {
    const isDrug = entity.domain === "drug";
    if (!isDrug && !extractor.hasResolutionCue(entity)) return;
    const columns = isDrug ? drugColumns : conditionColumns;
    const probabilities = classifier.predict(extractor.extract(entity), doc, entity, undefined, columns);
    const column = findBestColumn(probabilities, columns);
    if (probabilities[column] >= minProbability) entity.status = statuses[column];
  }

  return {
    name: "status",
    requires: ["tokens", "bounds", "entities", "domain"],
    assigns: ["status"],
    process(doc: Doc): void {
      extractor.load(doc);
      const outerByDomain: Partial<Record<"drug" | "condition", DocEntity>> = {};
      for (const entity of doc.entities) {
        const { domain } = entity;
        if (domain !== "drug" && domain !== "condition") continue;
        const outer = outerByDomain[domain];
        if (outer !== undefined && entity.to <= outer.to) entity.status = outer.status;
        else {
          outerByDomain[domain] = entity;
          assignStatus(doc, entity);
        }
      }
    },
  };
}
