import { formatJsonLines } from "../../../io/jsonl.ts";
import { createCodePointMap, mapSpan } from "../../../text/offsets.ts";
import type { RoleDataset } from "../dataset.ts";
import { buildFeatureMatrix } from "../experiment.ts";
import type { FeatureSet } from "../features.ts";
import { getRangeText } from "../instances.ts";

const version = 1;

/** Yields the name and content of each file that another method needs to use the same instances, folds and features. */
export function* generateExportFiles(
  dataset: RoleDataset,
  features: readonly FeatureSet[],
): Generator<[name: string, content: string]> {
  const { settings, withNoRole: task } = dataset;
  const metadata = { version, ...settings, roles: task.counts, features: features.map(({ name }) => name) };
  yield ["about.json", `${JSON.stringify(metadata, undefined, 2)}\n`];
  yield ["instances.jsonl", [...formatJsonLines(createInstanceRecords(dataset))].join("")];
  for (const featureSet of features) {
    const lines = buildFeatureMatrix(dataset, task, featureSet).rows.map((row, index) => {
      const cells = Array.from(Int32Array.from(row).sort(), (column) => ` ${column + 1}:1`);
      return `${task.labels[index]}${cells.join("")}\n`;
    });
    yield [`${featureSet.name}.svmlight`, lines.join("")];
  }
}

function createInstanceRecords({ hierarchy: { ontology }, withNoRole: task }: RoleDataset): object[] {
  return task.instances.map((instance, index) => {
    const { term, mention, text, sentence, between } = instance;
    return {
      id: index + 1,
      fold: task.folds[index] + 1,
      role: task.counts[task.labels[index]].id,
      term: ontology.getId(term),
      label: ontology.label(term),
      filler: ontology.getId(mention.target),
      mention: getRangeText(instance, mention),
      annotator: mention.isLoose ? "fuzzy" : "exact",
      between: getRangeText(instance, between),
      sentence: getRangeText(instance, sentence),
      definition: text,
      span: mapSpan(mention.doc.getSpan(mention), createCodePointMap(text)),
    };
  });
}
