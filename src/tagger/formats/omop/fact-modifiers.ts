import type { Relation, Section } from "../../entity.ts";
import { listFactCells } from "../columns.ts";
import { formatDatedMeasurement } from "../fact-labels.ts";
import { capitalize, getExtent, type OutputDocument } from "../writer.ts";

/** The LOINC code of each section in FHIR's `doc-section-codes`. OMOP's concept id for it comes from Athena's tables. */
export const sectionIdByType: Readonly<Partial<Record<Section["type"], string>>> = {
  reason: "LOINC:29299-5",
  hpi: "LOINC:10164-2",
  history: "LOINC:11348-0",
  family: "LOINC:10157-6",
  social: "LOINC:29762-2",
  allergies: "LOINC:48765-2",
  medications: "LOINC:10160-0",
  ros: "LOINC:10187-3",
  exam: "LOINC:29545-1",
  results: "LOINC:30954-2",
  procedure: "LOINC:29554-3",
  course: "LOINC:8648-8",
  assessment: "LOINC:51848-0",
  plan: "LOINC:18776-5",
};

/** It leaves room for `Code` in the 2,000 characters of `term_modifiers`. */
const maxLength = 1500;

/**
 * Returns a function that formats the facts of the entity at an index of `document` as ";Name=value" pairs. The names are
 * those of the table of entities, in Pascal case. A relation's value is the `offset` of its target.
 */
export function createFactModifierFormatter(
  { entities, relations = [] }: OutputDocument,
  toOffset: (offset: number) => number,
): (index: number) => string {
  const relationsBySource = Map.groupBy(relations, ({ source }) => source);
  const getTargetCell = ({ type, target }: Relation): [string, number] => [
    type,
    toOffset(getExtent(entities[target])[0]),
  ];
  return (index) => {
    const entity = entities[index];
    const cells = listFactCells(entity);
    for (const relation of relationsBySource.get(index) ?? []) cells.push(getTargetCell(relation));
    for (const result of entity.otherMeasurements ?? []) cells.push(["other_result", formatDatedMeasurement(result)]);
    let modifiers = "";
    for (const [name, value] of cells) {
      const modifier = `;${name.split("_").map(capitalize).join("")}=${value}`;
      if (modifiers.length + modifier.length > maxLength) break;
      modifiers += modifier;
    }
    return modifiers;
  };
}
