import type { ProgressCallback } from "../../core/progress.ts";
import { RoleClassifier } from "../../definer/ontology-index/role-classifier.ts";
import {
  type Classifier,
  computeClassWeightedSets,
  findBestClass,
  indexFeatures,
  type TrainingSet,
} from "../../ml/classifier.ts";
import { type EstimatorName, estimators } from "../../ml/estimators.ts";
import { type ClassScores, scoreClasses } from "../../ml/evaluation/class-scores.ts";
import { crossValidate } from "../../ml/evaluation/folds.ts";
import type { Scores } from "../../ml/evaluation/metrics.ts";
import { createSeededRandom } from "../../ml/random.ts";
import type { RoleCount, RoleDataset, RoleTask } from "./dataset.ts";
import type { FeatureSet } from "./features.ts";
import { noRole } from "./instances.ts";

/** One combination of feature set, weighting and estimator. */
export interface GridCell {
  readonly features: string;
  readonly weighted: boolean;
  readonly learner: string;
}

/** The cross-validated scores of one cell of the grid. */
export interface RoleResult extends GridCell, Omit<ClassScores, "classes"> {
  /** By role id. The confusion matrix has the same order. */
  readonly roles: Readonly<Record<string, Scores>>;
}

export interface TaskReport {
  readonly instances: number;
  readonly roles: readonly RoleCount[];
  /** The results of the feature sets that use only the filler's context. */
  readonly results: readonly RoleResult[];
  /** The results of the feature sets that use the filler itself, which often determines the role. */
  readonly fillerResults: readonly RoleResult[];
}

/** The result of `evaluateRoles`: the dataset settings, and the results of each task. */
export interface RoleReport extends TaskReport, Readonly<RoleDataset["settings"]> {
  /** The roles that are excluded from the task. */
  readonly leftOut: readonly RoleCount[];
  /** The same task with one more class, for mentions that fill no role. */
  readonly withNoRole?: TaskReport;
}

export interface ExperimentGrid {
  readonly features: readonly FeatureSet[];
  readonly learners: readonly EstimatorName[];
  readonly onProgress?: ProgressCallback;
}

/** Returns a row for each instance. Columns are only numbered here, so no statistics leak from a test fold. */
export function buildFeatureMatrix(
  { hierarchy }: RoleDataset,
  task: RoleTask,
  { extract }: FeatureSet,
): ReturnType<typeof indexFeatures> {
  const classifier = new RoleClassifier(hierarchy);
  return indexFeatures(task.instances.map((instance) => extract(instance, classifier)));
}

export function scorePredictions(
  { settings }: RoleDataset,
  task: RoleTask,
  cell: GridCell,
  predicted: readonly number[],
): RoleResult {
  const { classes, confusion, ...overall } = scoreClasses(task, predicted, settings.seed);
  const roles = Object.fromEntries(task.counts.map(({ id }, classIndex) => [id, classes[classIndex]]));
  return { ...cell, ...overall, roles, confusion };
}

export function createTaskReport(
  task: RoleTask,
  results: readonly RoleResult[],
  fillerResults: readonly RoleResult[] = [],
): TaskReport {
  return { instances: task.instances.length, roles: task.counts, results, fillerResults };
}

/** Cross-validates each feature set, boolean and weighted, with each estimator, and then the classifier of `define`. */
export function runGrid(dataset: RoleDataset, task: RoleTask, grid: ExperimentGrid): TaskReport {
  const evaluateSet = (featureSet: FeatureSet): RoleResult[] =>
    crossValidateFeatureSet(dataset, task, featureSet, grid);
  const results = grid.features.filter(({ usesFiller }) => !usesFiller).flatMap(evaluateSet);
  const fillerResults = grid.features.filter(({ usesFiller }) => usesFiller).flatMap(evaluateSet);
  return createTaskReport(task, results, [...fillerResults, crossValidateRoleClassifier(dataset, task)]);
}

function crossValidateFeatureSet(
  dataset: RoleDataset,
  task: RoleTask,
  featureSet: FeatureSet,
  grid: ExperimentGrid,
): RoleResult[] {
  const { rows, width } = buildFeatureMatrix(dataset, task, featureSet);
  const values = new Float32Array(width).fill(1);
  let done = 0;
  const predicted = crossValidate(task.folds, (trainingIndices) => {
    grid.onProgress?.({
      stage: `Cross-validating ${task.classCount} classes from ${featureSet.name}`,
      done: ++done,
      total: dataset.settings.folds,
    });
    const unweightedSet: TrainingSet = {
      rows: trainingIndices.map((instanceIndex) => rows[instanceIndex]),
      labels: trainingIndices.map((instanceIndex) => task.labels[instanceIndex]),
      classCount: task.classCount,
      values,
    };
    const fitEstimator = (name: EstimatorName, examples: TrainingSet): Classifier =>
      estimators[name].fit(examples, createSeededRandom(dataset.settings.seed));
    const booleanClassifiers = grid.learners.map((name) => fitEstimator(name, unweightedSet));
    const { byNorm, bySum } = computeClassWeightedSets(unweightedSet);
    // A weighted feature splits the rows as the boolean one does, so the same forest is used for both.
    const weightedClassifiers = grid.learners.map((name, index) =>
      name === "random-forest"
        ? booleanClassifiers[index]
        : fitEstimator(name, name === "naive-bayes" ? bySum : byNorm),
    );
    const classifiers = [...booleanClassifiers, ...weightedClassifiers];
    return (instanceIndex): number[] => classifiers.map((classifier) => classifier.predict(rows[instanceIndex]));
  });
  return [false, true]
    .flatMap((weighted) => grid.learners.map((learner) => ({ features: featureSet.name, weighted, learner })))
    .map((cell, index) =>
      scorePredictions(
        dataset,
        task,
        cell,
        predicted.map((predictions) => predictions[index]),
      ),
    );
}

/** Cross-validates the RoleClassifier that `define` uses, trained only on the training folds. */
function crossValidateRoleClassifier(dataset: RoleDataset, task: RoleTask): RoleResult {
  const predicted = crossValidate(task.folds, (trainingIndices) => {
    const classifier = new RoleClassifier(dataset.hierarchy);
    for (const { mention, label, role } of trainingIndices.map((instanceIndex) => task.instances[instanceIndex])) {
      classifier.observe(mention, label, role === noRole ? [] : [role]);
    }
    classifier.fit();
    const classIndices = task.roles.map((role) =>
      role === noRole ? classifier.roles.length : classifier.getClassIndex(role),
    );
    return (instanceIndex): number => {
      const probabilities = classifier.classify(
        task.instances[instanceIndex].mention,
        task.instances[instanceIndex].label,
      );
      return findBestClass(classIndices.map((classIndex) => probabilities[classIndex] ?? 0));
    };
  });
  return scorePredictions(
    dataset,
    task,
    { features: "define", weighted: false, learner: "logistic-regression" },
    predicted,
  );
}
