import type { ProgressCallback } from "../../core/progress.ts";
import { addDefinitions, type DefinitionOptions } from "../../definer/definitions/load.ts";
import { writeDirectory } from "../../io/directory-output.ts";
import { getExtension } from "../../io/files.ts";
import { type EncodingOptions, openText } from "../../io/read.ts";
import { openTable } from "../../io/table/open.ts";
import { type EstimatorName, estimators } from "../../ml/estimators.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import { buildDataset, type DatasetOptions, type RoleDataset, type RoleTask } from "./dataset.ts";
import { createTaskReport, type RoleReport, runGrid, scorePredictions, type TaskReport } from "./experiment.ts";
import { defaultFeatures, type FeatureSet, noRoleTaskFeatures, parseFeatureSet } from "./features.ts";
import { generateExportFiles } from "./formats/export.ts";
import {
  groupPredictionsByMethod,
  type MethodPredictions,
  predictionColumns,
  readJsonPredictions,
  readTablePredictions,
} from "./formats/predictions.ts";

/** Options of `evaluateRoles`. */
export interface EvaluateRolesOptions extends DatasetOptions, DefinitionOptions {
  /** A file for `addDefinitions`. Default: the ontology's own definitions. */
  readonly definitions?: string;
  /** Names of feature sets, such as "char-3" or "words+syntax". */
  readonly features?: readonly string[];
  /** Default: all four. */
  readonly learners?: readonly EstimatorName[];
  /** Skips the second task, which adds a class for mentions with no role. */
  readonly onlyRoles?: boolean;
  /** The directory to which the instances, folds and features are written. */
  readonly export?: string;
  /**
   * A file of another method's predictions for the exported instances, which are scored instead of running the grid.
   */
  readonly predictions?: string;
  readonly onProgress?: ProgressCallback;
}

/**
 * Cross-validates classifiers that predict, from a definition's text, the role between its term and a mentioned class.
 * @param ontology - The ontology whose restrictions supply the labels.
 * @param options - The definitions, roles, feature sets, estimators and folds.
 * @returns The scores of each feature set and estimator.
 * @throws AxiomineError AX482 if there are too few instances, AX483 for an unknown role, AX484 for an unknown feature
 * set, or an error of `addDefinitions`.
 */
export async function evaluateRoles(ontology: Ontology, options: EvaluateRolesOptions = {}): Promise<RoleReport> {
  const { definitions, predictions, onProgress } = options;
  const features = [...new Set(options.features ?? defaultFeatures)].map(parseFeatureSet);
  const texts = definitions === undefined ? undefined : await addDefinitions(ontology, definitions, options);
  const dataset = buildDataset(ontology, texts, options);
  const methodPredictions =
    predictions === undefined ? undefined : await readMethodPredictions(predictions, dataset, options);
  if (options.export !== undefined) {
    await writeDirectory(options.export, ontology.files, async (addFile) => {
      for (const [name, content] of generateExportFiles(dataset, features)) addFile(name, content);
    });
  }
  const estimatorNames = [...new Set(options.learners ?? (Object.keys(estimators) as EstimatorName[]))];
  const evaluateTask = (task: RoleTask, featureSets: readonly FeatureSet[]): TaskReport =>
    methodPredictions === undefined
      ? runGrid(dataset, task, { features: featureSets, learners: estimatorNames, onProgress })
      : scoreMethodPredictions(dataset, task, methodPredictions);
  const hasSecondTask = methodPredictions?.some(({ task }) => task === dataset.withNoRole) ?? !options.onlyRoles;
  return {
    ...dataset.settings,
    ...evaluateTask(dataset.onlyRoles, features),
    leftOut: dataset.leftOut,
    ...(hasSecondTask && {
      withNoRole: evaluateTask(
        dataset.withNoRole,
        options.features ? features : noRoleTaskFeatures.map(parseFeatureSet),
      ),
    }),
  };
}

async function readMethodPredictions(
  path: string,
  dataset: RoleDataset,
  options: EncodingOptions,
): Promise<MethodPredictions[]> {
  const predictions = ["jsonl", "ndjson", "json"].includes(getExtension(path))
    ? readJsonPredictions(openText(path, options))
    : readTablePredictions(await openTable(path, predictionColumns, options));
  return groupPredictionsByMethod(path, predictions, dataset);
}

function scoreMethodPredictions(
  dataset: RoleDataset,
  task: RoleTask,
  methodPredictions: readonly MethodPredictions[],
): TaskReport {
  const results = methodPredictions
    .filter((entry) => entry.task === task)
    .map(({ method, predicted }) =>
      scorePredictions(dataset, task, { features: "predictions", weighted: false, learner: method }, predicted),
    );
  return createTaskReport(task, results);
}
