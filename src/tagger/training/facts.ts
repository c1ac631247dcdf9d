// Fact classifiers are trained on the predictions that the pipeline itself requests, so training and tagging share their
// candidates and features.

import { fitMultilabel, type MultilabelExample } from "../../ml/linear/multilabel.ts";
import { computeOverlap, getSpanExtent, type Span } from "../../text/offsets.ts";
import type { AnyTaggerModel } from "../components/ner/recognisers.ts";
import { createTagger } from "../create.ts";
import type { AnnotatedDocument, EntityAnnotation, PartialEntity } from "../entity.ts";
import { findAnnotatedTypes } from "../facts/annotations.ts";
import { type FactModels, type FactTask, type FactType, factTypesByTask } from "../facts/tasks.ts";
import type { Corpus } from "../formats/corpus.ts";
import { readBundledFactModel } from "../formats/model-file.ts";
import type { FactPrediction } from "../pipeline.ts";
import { Tagger, type TaggerConfig } from "../tagger.ts";

export interface FactExample extends MultilabelExample {
  readonly task: FactTask;
}

/**
 * Tags `documents`, and returns the examples of each. If `ner` is not in `resources.config`, the entities are the
 * annotated ones. Only `annotatedTypes` are labelled, and an entity that overlaps no annotation gives no example.
 */
export function extractFactExamples(
  documents: readonly AnnotatedDocument[],
  annotatedTypes: ReadonlySet<FactType>,
  resources: TaggerConfig,
): FactExample[][] {
  let addExample: (prediction: FactPrediction) => void;
  const tagger = new Tagger<PartialEntity>({
    ...resources,
    onFactPrediction: (prediction): void => addExample(prediction),
  });
  return documents.map((document) => {
    const { id, text, date, annotations, facts = [] } = document;
    const factsByEntity = Map.groupBy(facts, ({ entity }) => `${entity}`);
    const matchAnnotation = createAnnotationMatcher(annotations);
    const examples: FactExample[] = [];
    addExample = ({ task, features, doc, entity, target, columns }): void => {
      const types = factTypesByTask[task].map((type, column) =>
        annotatedTypes.has(type) && (columns?.includes(column) ?? true) ? type : undefined,
      );
      if (entity.isContext || !types.some(Boolean)) return;
      const annotatedSpan = matchAnnotation(entity.group, doc.getSourceSpan(entity));
      if (annotatedSpan === undefined) return;
      const targetSpan = target && doc.getSourceSpan(target);
      const trueTypes = (factsByEntity.get(`${annotatedSpan}`) ?? [])
        .filter((fact) => !fact.target || !targetSpan || computeOverlap(fact.target, targetSpan) > 0)
        .map(({ type }) => type);
      const labels = types.map((type) => type && (trueTypes.includes(type) ? 1 : 0));
      examples.push({ task, features: features.indices.slice(0, features.count), labels });
    };
    tagger.tag({
      id,
      text,
      date,
      entities: annotations.filter(({ spans }) => spans.every(([start, end]) => start < end)),
    });
    return examples;
  });
}

/** Returns a function that finds the extent of the annotation that overlaps a span most, preferably in `group`. */
function createAnnotationMatcher(
  annotations: readonly EntityAnnotation[],
): (group: string, span: Span) => Span | undefined {
  const extents = annotations.map(({ spans }) => getSpanExtent(spans));
  const extentByKey = new Map(extents.map((extent) => [`${extent}`, extent]));
  return (group, span) => {
    let best = extentByKey.get(`${span}`);
    if (best !== undefined) return best;
    let bestScore = 0;
    for (const [index, extent] of extents.entries()) {
      const overlap = computeOverlap(extent, span);
      const score = overlap > 0 ? overlap + Number(annotations[index].group === group) : 0;
      if (score > bestScore) [best, bestScore] = [extent, score];
    }
    return best;
  };
}

const adaptationOptions = { learningRate: 0.04, dropout: 0, maxFeatureCount: 200_000 };
/** A small corpus needs many epochs to fit a correction that occurs once, which would overfit a large one. */
const epochLimits = { min: 8, max: 40, updateCount: 50_000 };

/**
 * Returns `base`, with the weights of each task that `corpora` annotate adapted to them. A task that `base` lacks starts
 * from the bundled weights. `model` maps the corpora's groups to UMLS groups.
 */
export async function adaptFactModels(
  corpora: readonly Corpus[],
  model: AnyTaggerModel,
  base: FactModels | undefined,
  seed: number,
): Promise<FactModels | undefined> {
  const annotated = corpora.filter(({ documents }) => findAnnotatedTypes(documents).size > 0);
  if (annotated.length === 0) return base;
  const tagger = await createTagger({ lang: model.lang, disable: ["ner", "linker"] });
  const resources: TaggerConfig = { ...tagger.resources, getModel: (): AnyTaggerModel => model, factModels: base };
  const examples = annotated.flatMap(({ documents }) =>
    extractFactExamples(documents, findAnnotatedTypes(documents), resources).flat(),
  );
  const adapted = Array.from(
    Map.groupBy(examples, ({ task }) => task),
    ([task, taskExamples]) => {
      const { min, max, updateCount } = epochLimits;
      const weights = fitMultilabel(taskExamples, {
        ...adaptationOptions,
        epochCount: Math.max(min, Math.min(max, Math.round(updateCount / taskExamples.length))),
        labelCount: factTypesByTask[task].length,
        base: base?.[task] ?? readBundledFactModel(task),
        seed,
      });
      return [task, weights];
    },
  );
  return { ...base, ...Object.fromEntries(adapted) };
}
