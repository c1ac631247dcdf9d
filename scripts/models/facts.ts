// The training procedure that the fact classifiers share. Each one's recipe is a call of `buildFactModel`.

import { encodeStored } from "../../src/io/container.ts";
import { writeAtomically } from "../../src/io/write.ts";
import { formatScores } from "../../src/ml/evaluation/format.ts";
import { computeScores, createConfusionCounts, type Scores } from "../../src/ml/evaluation/metrics.ts";
import type { HashedWeights } from "../../src/ml/linear/hashed-weights.ts";
import {
  crossValidateMultilabel,
  fitInverseTemperature,
  fitMultilabel,
  type MultilabelExample,
  type MultilabelOptions,
  type ScoredLabel,
} from "../../src/ml/linear/multilabel.ts";
import { type ComponentName, componentNames } from "../../src/tagger/components/registry.ts";
import { createTagger } from "../../src/tagger/create.ts";
import type { AnnotatedDocument, FactAnnotation, Status } from "../../src/tagger/entity.ts";
import { attachmentTypes, type FactTask, type FactType, factTypesByTask } from "../../src/tagger/facts/tasks.ts";
import { factModelFormat, getBundledFactPath } from "../../src/tagger/formats/model-file.ts";
import { extractFactExamples, type FactExample } from "../../src/tagger/training/facts.ts";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import { loadCorpus } from "../corpus/load.ts";
import type { CorpusDocument } from "../corpus/schema.ts";

export interface FactSource {
  readonly lang: LanguageCode;
  readonly documents: readonly AnnotatedDocument[];
  /** Whether the entities are the annotated ones or the bundled tagger's. */
  readonly entities: "gold" | "predicted";
  /** The types that the documents annotate. Default: all those of the task. */
  readonly types?: readonly FactType[];
}

export interface FactRecipe extends Partial<Omit<MultilabelOptions, "labelCount">> {
  readonly task: FactTask;
  /** The component that runs the task's classifier. */
  readonly component: ComponentName;
  readonly sources: readonly FactSource[];
}

const defaultOptions = { epochCount: 10, learningRate: 0.15, dropout: 0.3, maxFeatureCount: 30_000, seed: 1 };
export const foldCount = 4;

/** Returns the train split of the corpus, as a source for each language. */
export function loadCorpusSources(entities: FactSource["entities"]): FactSource[] {
  const documents = loadCorpus().filter(({ split }) => split === "train");
  return Array.from(
    Map.groupBy(documents, ({ lang }) => lang),
    ([lang, group]) => ({ lang, documents: group.map(toAnnotatedDocument), entities }),
  );
}

function toAnnotatedDocument({ id, text, date, entities, relations, modifiers }: CorpusDocument): AnnotatedDocument {
  const getSpan = (index: number): FactAnnotation["entity"] => entities[index].spans[0];
  const facts: FactAnnotation[] = [
    ...relations.map(({ type, source, target }) => ({ type, entity: getSpan(source), target: getSpan(target) })),
    ...entities.flatMap(({ status }, index) => (status ? { type: status as Status, entity: getSpan(index) } : [])),
    ...modifiers.flatMap((modifier) =>
      attachmentTypes.flatMap((type) => {
        const target = (modifier as Partial<(typeof entities)[number]>)[type]?.span;
        return target ? modifier.entities.map((index) => ({ type, entity: getSpan(index), target })) : [];
      }),
    ),
  ];
  return { id, text, date, annotations: entities.map(({ group, spans }) => ({ group, spans })), facts };
}

/** Fits the task's weights and writes the model. */
export async function buildFactModel(recipe: FactRecipe): Promise<void> {
  const types = factTypesByTask[recipe.task];
  const options = { ...defaultOptions, ...recipe, labelCount: types.length };
  const weights = fitCalibratedWeights(await extractFolds(recipe, options), types, options);
  await writeAtomically(getBundledFactPath(recipe.task), encodeStored(factModelFormat, weights));
}

/** Fits weights to all `folds`, calibrates them by cross-validation, and prints the out-of-fold scores of each column. */
export function fitCalibratedWeights(
  folds: readonly (readonly MultilabelExample[])[],
  columnNames: readonly string[],
  baseOptions: Omit<MultilabelOptions, "labelCount">,
): HashedWeights {
  const options = { ...baseOptions, labelCount: columnNames.length };
  const heldOut = crossValidateMultilabel(folds, options);
  console.log(formatScores(columnNames.map((name, column) => [name, scoreColumn(heldOut, column)])));
  const weights = fitMultilabel(folds.flat(), options);
  return { ...weights, scale: weights.scale * fitInverseTemperature(heldOut) };
}

/** A document's fold depends on its index alone, so two sources with the same documents put it in one fold. */
async function extractFolds(
  { task, component, sources }: FactRecipe,
  options: MultilabelOptions,
): Promise<FactExample[][]> {
  const folds: FactExample[][] = Array.from({ length: foldCount }, () => []);
  const unusedComponents: ComponentName[] = ["linker", ...componentNames.slice(componentNames.indexOf(component) + 1)];
  // The result must not depend on the model file that it replaces.
  const factModels = { [task]: fitMultilabel([], options) };
  for (const { lang, documents, entities, types = factTypesByTask[task] } of sources) {
    const disable: ComponentName[] = entities === "gold" ? ["ner", ...unusedComponents] : unusedComponents;
    const { resources } = await createTagger({ lang, disable });
    for (const [index, examples] of extractFactExamples(documents, new Set(types), {
      ...resources,
      factModels,
    }).entries())
      folds[index % foldCount].push(...examples.filter((example) => example.task === task));
  }
  return folds;
}

function scoreColumn(heldOut: readonly ScoredLabel[], scoredColumn: number): Scores {
  const counts = createConfusionCounts();
  for (const { column, logit, label } of heldOut) {
    if (column !== scoredColumn) continue;
    if (logit > 0) counts[label ? "truePositives" : "falsePositives"]++;
    else if (label) counts.falseNegatives++;
  }
  return computeScores(counts);
}
