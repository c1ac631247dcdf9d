import { AxiomineError, createInvalidPredictionError, quoteExcerpt, type SourceLocation } from "../../../core/error.ts";
import { createEmptyFileError } from "../../../io/errors.ts";
import { getField, readJsonLines } from "../../../io/jsonl.ts";
import type { Source } from "../../../io/source.ts";
import { formatCellValue } from "../../../io/table/cell.ts";
import { createRowReader, normalizeCell, type Table } from "../../../io/table/table.ts";
import type { RoleDataset, RoleTask } from "../dataset.ts";

export const predictionColumns = [["id"], ["predicted", "prediction", "role"]];

export interface RolePrediction {
  readonly location: SourceLocation;
  readonly id: string;
  readonly role: string;
  /** Empty if the file has only one method. */
  readonly method: string;
}

const allColumns = [...predictionColumns, ["method"]];

export async function* readTablePredictions(table: Table): AsyncGenerator<RolePrediction> {
  const getValues = createRowReader(table, allColumns);
  for await (const rows of table.batches) {
    for (const row of rows) {
      const [id, role, method] = getValues(row);
      yield { location: { file: table.file, line: row.line }, id, role, method };
    }
  }
}

export async function* readJsonPredictions(source: Source): AsyncGenerator<RolePrediction> {
  for await (const { line, value } of readJsonLines(source)) {
    if (value instanceof AxiomineError) throw value;
    const [id, role, method] = allColumns.map((names) => normalizeCell(formatCellValue(getField(value, names))));
    yield { location: { file: source.name, line }, id, role, method };
  }
}

export interface MethodPredictions {
  readonly method: string;
  readonly task: RoleTask;
  /** A class for each instance of the task. */
  readonly predicted: readonly number[];
}

/** Each method must predict either every instance that has a role, or every instance. */
export async function groupPredictionsByMethod(
  file: string,
  predictions: AsyncIterable<RolePrediction>,
  dataset: RoleDataset,
): Promise<MethodPredictions[]> {
  const { onlyRoles, withNoRole } = dataset;
  const classIndexByName = new Map(
    withNoRole.counts.flatMap(({ id, label }, index) =>
      [label, id].map((name) => [normalizeCell(name).toLowerCase(), index] as const),
    ),
  );
  const sameOptionsHint = "Give the files, --role and --seed that were used for the export.";
  const predictionsByMethod = new Map<string, Map<number, number>>();
  for await (const { location, id, role, method } of predictions) {
    const [instanceIndex, classIndex] = [Number(id) - 1, classIndexByName.get(role.toLowerCase())];
    const classByInstance = predictionsByMethod.get(method) ?? new Map<number, number>();
    if (withNoRole.instances[instanceIndex] === undefined)
      throw createInvalidPredictionError(location, `There is no instance ${quoteExcerpt(id)}.`, sameOptionsHint);
    if (classByInstance.has(instanceIndex))
      throw createInvalidPredictionError(
        location,
        `Instance ${id} has two predictions.`,
        "Add a method column to distinguish methods.",
      );
    if (classIndex === undefined)
      throw createInvalidPredictionError(
        location,
        `${quoteExcerpt(role)} is not one of the roles.`,
        "Use an id from about.json.",
      );
    predictionsByMethod.set(method, classByInstance.set(instanceIndex, classIndex));
  }
  if (predictionsByMethod.size === 0) throw createEmptyFileError(file, "an id and a role for each instance");
  return Array.from(predictionsByMethod, ([method, classByInstance]) => {
    const isOnlyRolesTask = [...classByInstance].every(
      ([instanceIndex, classIndex]) => instanceIndex < onlyRoles.instances.length && classIndex < onlyRoles.classCount,
    );
    const task = isOnlyRolesTask ? onlyRoles : withNoRole;
    const missingIndex = task.instances.findIndex((_, instanceIndex) => !classByInstance.has(instanceIndex));
    if (missingIndex >= 0) {
      const hint = 'Predict every instance, or predict only those that have a role and never use "none".';
      throw createInvalidPredictionError(
        { file },
        `Instance ${missingIndex + 1} has no prediction${method && ` from ${quoteExcerpt(method)}`}.`,
        hint,
      );
    }
    return {
      method: method || "yours",
      task,
      predicted: task.instances.map((_, instanceIndex) => classByInstance.get(instanceIndex) as number),
    };
  });
}
